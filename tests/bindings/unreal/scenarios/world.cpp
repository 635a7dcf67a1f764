// The engine's allocator and workers, and the calls on a whole world.

#include "game.h"

static const char* const crowd = R"(
wily: 1
keys: { home: vec3 }
trees: { idler: { wait: [0.1, 0.3] } }
)";

SCENARIO(a_world_lives_in_the_engines_memory) {
    const long before = FMemory::live_blocks;
    long during = 0;
    {
        Game game(crowd);
        during = FMemory::live_blocks;
    }
    EXPECT(during - before > 20 && FMemory::live_blocks - before < 5);
}

static int64 hash_of_crowd() {
    Game game(crowd);
    // It takes this many to be worth sharing out. They need no actors.
    wily::World& world = game.subsystem()->GetHost()->world;
    const WilyBrain idler = world.library().brain("idler").value();
    for (WilyEntity entity = 1; entity <= 2048; ++entity) EXPECT(world.spawn(idler, entity));
    game.play(2);
    return UWilyWorldLibrary::GetStateHash(game.world);
}

SCENARIO(workers_change_no_decision_and_the_seed_does) {
    parallel_batches = 0;
    const int64 with_workers = hash_of_crowd();
    EXPECT(std::exchange(parallel_batches, 0) > 0);
    settings().bUseWorkerThreads = false;
    EXPECT(hash_of_crowd() == with_workers && parallel_batches == 0);
    settings().Seed = 1;
    EXPECT(hash_of_crowd() != with_workers);
}

SCENARIO(a_budget_leaves_agents_waiting) {
    Game game(crowd);
    for (int count = 0; count < 5; ++count) game.agent("Idler", "idler");
    FWilyBudget budget;
    budget.Agents = 2;
    UWilyWorldLibrary::SetBudget(game.world, budget);
    game.play(1);
    const FWilyStats stats = UWilyWorldLibrary::GetStats(game.world);
    EXPECT(stats.AgentsWoken == 2 && stats.AgentsWaiting == 3);
}

SCENARIO(a_shift_of_the_origin_moves_keys) {
    Game game(crowd);
    UScriptedAgent* idler = game.agent("Idler", "idler");
    idler->SetVector("home", {100, 0, 0});
    UWilyWorldLibrary::ShiftOrigin(game.world, {-30, 5, 0});
    EXPECT(idler->GetVector("home") == FVector(70, 5, 0));
}

class UWatchGoal : public UWilyAction {
    REFLECTED(UWatchGoal, UWilyAction)
    void Tick_Implementation(float) override { note_call(text_of(Call.Arguments)); }
};

SCENARIO(a_shift_of_the_origin_moves_the_arguments_of_running_actions) {
    Game game(R"(
wily: 1
actions: { go: { to: vec3, facing: { type: vec3, direction: true } } }
trees: { goer: { do: go, with: { to: self, facing: [1, 0, 0] } } }
)");
    game.agent("Player", "");
    UScriptedAgent* goer = game.agent("Goer", "goer");
    goer->Actions.Add({"go", UWatchGoal::StaticClass()});
    game.play(1);
    UWilyWorldLibrary::ShiftOrigin(game.world, goer->GetOwner()->location = {-30, 5, 0});
    game.play(1);
    EXPECT_CALLS("(to=-30,5,0 facing=1,0,0)");
    EXPECT(text_of(goer->GetRunningActions()[0].Arguments) == "(to=-30,5,0 facing=1,0,0)");
}

SCENARIO(a_shift_from_inside_an_action_reaches_the_starts_that_are_still_to_come) {
    Game game(R"(
wily: 1
keys: { goal: vec3 }
actions: { go: { to: vec3, facing: { type: vec3, direction: true } } }
trees:
  goer: { do: go, with: { to: goal, facing: [1, 0, 0] } }
  tracker: { do: go, with: { to: goal, facing: [1, 0, 0] }, track: true }
)");
    UScriptedAgent* first = game.agent("First", "goer");
    first->SetVector("goal", {100, 0, 0});
    first->OnActionStarted.bind([&](const FWilyCall&) { UWilyWorldLibrary::ShiftOrigin(game.world, {-30, 0, 0}); });
    UScriptedAgent *second = game.agent("Second", "goer"), *tracker = game.agent("Tracker", "tracker");
    for (UScriptedAgent* each : {second, tracker}) each->SetVector("goal", {200, 0, 0});
    game.play(1);
    EXPECT(text_of(second->started.Arguments) == "(to=170,0,0 facing=1,0,0)");
    calls.clear();
    game.play(1);
    EXPECT_CALLS("Tracker~go(to=170,0,0 facing=1,0,0)");
}
