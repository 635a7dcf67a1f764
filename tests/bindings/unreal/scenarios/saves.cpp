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

SCENARIO(a_brain_that_was_taken_away_stays_away_after_a_restore) {
    Game before(duellists), after;
    UScriptedAgent *slain = before.agent("Knight", "duellist"), *loaded = after.agent("Knight", "duellist");
    slain->GetOwner()->is_placed = loaded->GetOwner()->is_placed = true;
    before.play();
    slain->SetBrain("");
    FWilySave saved;
    EXPECT(before.subsystem()->SaveWorld(saved));
    calls.clear();
    after.subsystem()->RestoreWorld(saved);
    after.play();
    EXPECT_CALLS("");
    EXPECT(loaded->Brain.IsEmpty() && after.agent_count() == 0);
}

SCENARIO(an_agent_whose_saved_brain_is_gone_takes_its_components) {
    Game before("wily: 1\ntrees: { idler: { wait: forever } }"), after(duellists);
    before.agent("Knight", "idler")->GetOwner()->is_placed = true;
    after.agent("Knight", "duellist")->GetOwner()->is_placed = true;
    before.play();
    FWilySave saved;
    EXPECT(before.subsystem()->SaveWorld(saved));
    after.subsystem()->RestoreWorld(saved);
    after.play();
    EXPECT_CALLS("Knight+bow");
    EXPECT(take_logged("Warning", "lost its brain `idler`") == 1);
}

SCENARIO(a_brain_can_be_set_after_a_restore_in_an_override) {
    Game before(duellists), after;
    UScriptedAgent *first = before.agent("Knight", "buyer"), *loaded = after.agent("Knight", "duellist");
    first->GetOwner()->is_placed = loaded->GetOwner()->is_placed = true;
    first->OverrideBrain("duellist");
    before.play();
    FWilySave saved;
    EXPECT(before.subsystem()->SaveWorld(saved));
    after.subsystem()->RestoreWorld(saved);
    after.play();
    calls.clear();
    loaded->SetBrain("duellist");
    after.play();
    EXPECT_CALLS("Knight-bow Knight+bow");
}

SCENARIO(a_pause_is_saved_though_the_agent_is_deactivated) {
    Game game(duellists);
    UScriptedAgent* knight = game.agent("Knight", "duellist");
    knight->GetOwner()->is_placed = true;
    game.play();
    knight->SetPaused(true);
    knight->Deactivate();
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    knight->SetPaused(false);
    game.subsystem()->RestoreWorld(saved);
    game.play();
    knight->Activate();
    game.play();
    EXPECT_CALLS("Knight+bow Knight-bow");
}

SCENARIO(a_restored_claim_ends_with_its_holder) {
    Game game(duellists);
    AActor* player = game.spawn("Player");
    game.subsystem()->SetSaveName(player, "player");
    EXPECT(UWilyWorldLibrary::TakeClaim(player, {"", UWilyValues::FromId(1), 0}));
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT(UWilyWorldLibrary::GetHoldings(game.world, player).Num() == 1);
    player->Destroy();
    game.play();
    EXPECT(UWilyWorldLibrary::GetHoldings(game.world).Num() == 0);
}

SCENARIO(an_action_that_starts_again_meets_no_dropped_agent) {
    Game game(duellists);
    UScriptedAgent *knight = game.agent("Knight", "duellist"), *rogue = game.agent("Rogue", "duellist");
    knight->GetOwner()->is_placed = rogue->GetOwner()->is_placed = true;
    knight->Group = rogue->Group = -1;
    game.play();
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    rogue->GetOwner()->Destroy();
    int members = 0;
    knight->OnActionStarted.bind([&](const FWilyCall&) {
        members = UWilyWorldLibrary::GetGroupMembers(knight, -1).Num();
    });
    game.subsystem()->RestoreWorld(saved);
    game.play();
    EXPECT(members == 1 && take_logged("Warning", "Rogue has no actor to return to") == 1);
}

class USavesOnLeaving : public UActorComponent {
    REFLECTED(USavesOnLeaving, UActorComponent)
    void EndPlay(const EEndPlayReason::Type) override {
        FWilySave saved;
        note_call(UWilySubsystem::Find(this)->SaveWorld(saved) ? "saved" : "refused");
    }
};

SCENARIO(a_save_is_refused_once_agents_are_leaving_with_their_map) {
    Game game(duellists);
    game.agent("Knight", "duellist")->GetOwner()->is_placed = true;
    Game::add<USavesOnLeaving>(game.spawn<AActor>("GameMode"));
    game.play();
    game.travel({});
    EXPECT_CALLS("Knight+bow Knight-bow refused");
    EXPECT(take_logged("Error", "Save before you leave the map") == 1);
}
