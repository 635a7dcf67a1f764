// How an agent follows its actor through play.

#include "game.h"

static const char* const villagers = R"(
wily: 1
keys: { tired: bool }
actions: { patrol: {}, sleep: {}, bake: {} }
trees:
  guard: { priority: [{ while: tired, do: sleep }, { do: patrol }] }
  baker: { priority: [{ while: tired, do: sleep }, { do: bake }] }
)";

SCENARIO(an_actor_kept_by_seamless_travel_gets_an_agent_of_its_own) {
    Game game(villagers);
    UScriptedAgent* kept = game.agent("Kept", "guard");
    game.play();
    const int64 old_ticket = kept->started.Ticket;
    game.travel({kept->GetOwner()});
    EXPECT_CALLS("Kept+patrol Kept-patrol");

    // The baker comes first, and so has the number that the kept actor had.
    UScriptedAgent* baker = game.agent("Baker", "baker");
    baker->SetBool("tired", false);
    game.play();
    EXPECT_CALLS("Baker+bake Kept+patrol");
    kept->FinishAction(old_ticket, true);
    game.play();
    EXPECT_CALLS("");
    kept->SetBool("tired", true);
    game.play();
    kept->GetOwner()->Destroy();
    game.play();
    EXPECT_CALLS("Kept-patrol Kept+sleep Kept-sleep");
    EXPECT(game.agent_count() == 1 && baker->GetRunningActions()[0].Action == "bake");
}

SCENARIO(a_deactivated_agent_stops_and_keeps_its_keys) {
    Game game(villagers);
    UScriptedAgent* guard = game.agent("Guard", "guard");
    game.play();
    guard->Deactivate();
    EXPECT_CALLS("Guard+patrol Guard-patrol");
    guard->SetBool("tired", true);
    game.play();
    EXPECT_CALLS("");
    guard->Activate();
    game.play();
    EXPECT_CALLS("Guard+sleep");
}

SCENARIO(an_agent_on_a_controller_follows_its_pawn) {
    Game game(R"(
wily: 1
actions: { report: { at: vec3 } }
trees: { scout: { do: report, with: { at: self }, track: true } }
)");
    auto* controller = game.spawn<AAIController>("Controller", {-1, -1, -1});
    Game::add_agent(controller, "scout");
    APawn *first = game.spawn("First", {100, 0, 0}), *second = game.spawn("Second", {0, 700, 0});
    game.play();
    EXPECT_CALLS("");

    controller->Possess(first);
    game.play();
    first->location.X = 300;
    game.play();
    EXPECT_CALLS("First+report(at=100,0,0) First~report(at=300,0,0)");
    EXPECT(UWilyAgentComponent::EntityOf(controller) == UWilyAgentComponent::EntityOf(first));

    controller->Possess(second);
    game.play();
    second->Destroy();
    game.play();
    EXPECT_CALLS("First-report Second+report(at=0,700,0) Second-report");
    EXPECT(game.agent_count() == 0);
}

SCENARIO(a_pawn_and_its_controller_cannot_both_have_an_agent) {
    Game game(villagers);
    UScriptedAgent* guard = game.agent("Guard", "guard");
    auto* controller = game.spawn<AAIController>("Controller");
    Game::add_agent(controller, "baker");
    controller->Possess(Cast<APawn>(guard->GetOwner()));
    game.play();
    EXPECT_CALLS("Guard+patrol");
    EXPECT(take_logged("Error", "Guard has a Wily Agent already") == 1);
}

SCENARIO(an_actor_whose_level_streams_in_again_starts_afresh) {
    Game game(villagers);
    UScriptedAgent* guard = game.agent("Guard", "guard");
    guard->SetBool("tired", true);
    game.play();
    guard->GetOwner()->end_play(EEndPlayReason::RemovedFromWorld);
    EXPECT(game.agent_count() == 0 && guard->stopped.StopReason == EWilyStopReason::Despawned);
    game.play();
    EXPECT_CALLS("Guard+sleep Guard-sleep Guard+patrol");
}

SCENARIO(actors_destroyed_in_mid_frame_are_never_called_again) {
    Game game(villagers);
    UScriptedAgent *first = game.agent("First", "guard"), *second = game.agent("Second", "guard");
    first->OnActionStarted.bind([&](const FWilyCall&) {
        first->GetOwner()->Destroy();
        second->GetOwner()->Destroy();
    });
    game.play();
    EXPECT_CALLS("First+patrol First-patrol");
    EXPECT(game.agent_count() == 0);
}

SCENARIO(a_misspelt_role_is_refused_whole_until_it_is_put_right) {
    Game game(villagers);
    UScriptedAgent* guard = game.agent("Guard", "gaurd");
    game.play();
    EXPECT(take_logged("Error", "`guard`") == 1 && game.agent_count() == 0);
    guard->SetBrain("guard");
    game.play();
    guard->SetTeam("nobody");
    game.play();
    EXPECT_CALLS("Guard+patrol");
    EXPECT(take_logged("Error", "`nobody`") == 1 && guard->Team.IsEmpty());
}

SCENARIO(the_game_swaps_overrides_and_pauses_a_brain) {
    Game game(villagers);
    UScriptedAgent* guard = game.agent("Guard", "guard");
    game.play();
    guard->OverrideBrain("baker");
    game.play();
    guard->EndOverride();
    game.play();
    EXPECT_CALLS("Guard+patrol Guard-patrol Guard+bake Guard-bake Guard+patrol");
    guard->SetBrain("baker");
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+bake");

    guard->SetPaused(true);
    guard->SetBool("tired", true);
    game.play();
    EXPECT_CALLS("");
    guard->SetPaused(false);
    game.play();
    EXPECT_CALLS("Guard-bake Guard+sleep");
    guard->SetActionEnabled("sleep", false);
    game.play();
    EXPECT_CALLS("Guard-sleep Guard+bake");
    EXPECT(!guard->IsActionEnabled("sleep") && guard->IsActionEnabled("bake"));
}

SCENARIO(worlds_are_apart_and_only_those_with_authority_have_agents) {
    Game server(villagers), other, client, editor(nullptr, EWorldType::Editor);
    client.world->net_mode = NM_Client;
    server.agent("Guard", "guard");
    other.agent("Baker", "baker")->SetBool("tired", true);
    client.agent("Proxy", "guard")->SetBool("tired", true);
    editor.agent("Preview", "guard")->SetBool("tired", true);
    for (Game* game : {&server, &other, &client, &editor}) game->play();
    EXPECT_CALLS("Guard+patrol Baker+sleep");
    EXPECT(client.agent_count() == 0 && !editor.subsystem());
}

SCENARIO(a_pawn_passes_from_one_controllers_agent_to_anothers) {
    Game game(villagers);
    auto *first = game.spawn<AAIController>("First"), *second = game.spawn<AAIController>("Second");
    Game::add_agent(first, "guard");
    UScriptedAgent* baker = Game::add_agent(second, "baker");
    APawn* pawn = game.spawn("Pawn");
    first->Possess(pawn);
    game.play();
    first->UnPossess();
    second->Possess(pawn);
    baker->SetBool("tired", true);
    EXPECT(baker->GetBool("tired"));
    game.play();
    EXPECT_CALLS("Pawn+patrol Pawn-patrol Pawn+sleep");
}

SCENARIO(an_agent_may_do_anything_as_it_is_stopped) {
    using Deed = void (*)(Game&, UScriptedAgent&);
    const Deed deeds[] = {
        [](Game&, UScriptedAgent& agent) { agent.SetBool("tired", true); },
        [](Game&, UScriptedAgent& agent) { agent.SetBrain(""); },
        [](Game&, UScriptedAgent& agent) { agent.SetBrain("baker"); },
        [](Game&, UScriptedAgent& agent) { agent.Deactivate(); },
        [](Game&, UScriptedAgent& agent) { agent.GetOwner()->Destroy(); },
        [](Game& game, UScriptedAgent&) {
            FWilySave saved;
            EXPECT(game.subsystem()->SaveWorld(saved));
            game.subsystem()->RestoreWorld(saved);
            game.subsystem()->ReloadAssets();
        },
    };
    for (const Deed cause : deeds) {
        for (const Deed reaction : deeds) {
            bool has_reacted = false;
            Game game(villagers);
            UScriptedAgent* guard = game.agent("Guard", "guard");
            guard->GetOwner()->is_placed = true;
            guard->OnActionStopped.bind([&](const FWilyCall&) {
                if (!std::exchange(has_reacted, true)) reaction(game, *guard);
            });
            calls.clear();
            game.play();
            cause(game, *guard);
            game.play();
            for (AActor* actor : std::vector(game.world->actors)) actor->Destroy();
            EXPECT(has_reacted && game.agent_count() == 0);
            EXPECT(std::count(calls.begin(), calls.end(), '+') == std::count(calls.begin(), calls.end(), '-'));
        }
    }
    EXPECT(take_logged("Error", "`tired` is each agent's own, so it needs a Wily Agent with a brain") == 1);
    EXPECT(take_logged("Warning", "Guard has no actor to return to") == 1);
}
