// Save games.

#include "game.h"

static const char* const duellists = R"(
wily: 1
keys: { rival: entity, coins: int, price: { type: int, ask: {} } }
actions: { bow: {}, fight: { whom: entity }, pay: { sum: int } }
trees:
  duellist: { sequence: [{ do: bow }, { do: fight, with: { whom: rival } }] }
  buyer: { do: pay, with: { sum: price } }
)";

SCENARIO(a_save_finds_its_actors_in_another_run_whatever_their_order) {
    FWilySave saved;
    {
        // The knight was put in the level just now, and this is play in the editor.
        Game game(duellists, EWorldType::PIE);
        UScriptedAgent *knight = game.agent("Knight", "duellist"), *rogue = game.agent("Rogue_0", "duellist");
        knight->GetOwner()->is_placed = true;
        game.subsystem()->SetSaveName(rogue->GetOwner(), "rogue");
        knight->SetActor("rival", rogue->GetOwner());
        rogue->SetInt("coins", 9);
        rogue->SetGroup(4);
        game.play();
        knight->FinishAction(knight->started.Ticket, true);
        game.play();
        EXPECT(game.subsystem()->SaveWorld(saved));
    }
    calls.clear();
    Game game;
    UScriptedAgent* newcomer = game.agent("Newcomer", "duellist");
    UScriptedAgent *rogue = game.agent("Rogue_7", "duellist"), *knight = game.agent("Knight", "duellist");
    knight->GetOwner()->flags = RF_WasLoaded;
    game.subsystem()->SetSaveName(rogue->GetOwner(), "rogue");
    game.subsystem()->OnRestored.bind([](bool has_succeeded) { note_call(has_succeeded ? "restored" : "failed"); });
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT_CALLS("Knight+fight(whom=Rogue_7) Rogue_7+bow restored Newcomer+bow");
    EXPECT(rogue->GetInt("coins") == 9 && rogue->Group == 4 && newcomer->GetInt("coins") == 0);
}

SCENARIO(a_restore_restarts_actions_and_ignores_replies_from_before_it) {
    Game game(duellists);
    UScriptedAgent *knight = game.agent("Knight", "duellist"), *buyer = game.agent("Buyer", "buyer");
    knight->GetOwner()->is_placed = buyer->GetOwner()->is_placed = true;
    knight->SetActor("rival", buyer->GetOwner());
    TArray<FWilyQuery> queries;
    buyer->OnAsked.bind([&](const FWilyQuery& query) { queries.Add(query); });
    game.play();
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    const int64 old_ticket = knight->started.Ticket;
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT_CALLS("Knight+bow Knight-bow Knight+bow");

    knight->FinishAction(old_ticket, true);
    buyer->AnswerQuery(queries[0], UWilyValues::FromInt(1));
    game.play();
    EXPECT_CALLS("");
    buyer->AnswerQuery(queries[1], UWilyValues::FromInt(2));
    game.play();
    EXPECT_CALLS("Buyer+pay(sum=2)");
}

SCENARIO(a_spawned_actor_with_no_save_name_is_warned_of_and_starts_afresh) {
    Game game(duellists);
    UScriptedAgent* rogue = game.agent("Rogue", "duellist");
    rogue->SetInt("coins", 9);
    game.play();
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved) && take_logged("Warning", "Rogue was spawned and has no save name") == 1);
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT(take_logged("Warning", "Rogue has no actor to return to") == 1);
    EXPECT(rogue->GetInt("coins") == 0 && game.agent_count() == 1);
}

SCENARIO(a_damaged_save_and_a_name_given_twice_are_refused) {
    Game game(duellists);
    UScriptedAgent* knight = game.agent("Knight", "duellist");
    game.subsystem()->SetSaveName(knight->GetOwner(), "hero");
    game.play();
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    knight->SetInt("coins", 3);
    saved.Bytes[saved.Bytes.Num() / 2] ^= 1;
    game.subsystem()->OnRestored.bind([](bool has_succeeded) { note_call(has_succeeded ? "restored" : "failed"); });
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT_CALLS("Knight+bow failed");
    EXPECT(take_logged("Error", "save") == 1 && knight->GetInt("coins") == 3);

    game.subsystem()->SetSaveName(game.spawn("Double"), "hero");
    EXPECT(!game.subsystem()->SaveWorld(saved) && take_logged("Error", "Two actors have the save name `hero`") == 1);
}
