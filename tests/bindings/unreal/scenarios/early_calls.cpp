// Calls that come before BeginPlay, or before a controller has a pawn.

#include "game.h"

static const char* const porters = R"(
wily: 1
keys:
  master: entity
  load: int
  alarm: { type: int, scope: group }
  jobs: { type: list, fields: { pay: int } }
actions: { follow: { whom: entity, load: int } }
trees:
  porter: { do: follow, with: { whom: master, load: load } }
)";

SCENARIO(writes_before_begin_play_reach_the_first_decision) {
    Game game(porters);
    UScriptedAgent* on_pawn = game.agent("Pawn", "porter");
    auto* controller = game.spawn<AAIController>("Controller");
    UScriptedAgent* on_controller = Game::add_agent(controller, "porter");

    // Neither master has begun play, and the crate has no component.
    on_pawn->SetActor("master", game.agent("Player", "")->GetOwner());
    on_pawn->SetInt("load", 1);
    on_controller->SetActor("master", game.spawn<AActor>("Crate"));
    on_controller->SetInt("load", 2);
    controller->Possess(game.spawn("Possessed"));
    on_controller->SetInt("load", 3);
    EXPECT(on_pawn->GetInt("load") == 1);
    game.play();
    EXPECT_CALLS("Pawn+follow(whom=Player load=1) Possessed+follow(whom=Crate load=3)");
}

/// Makes the calls on an agent, and on a controller that gets its pawn afterwards. Both must then read as `expected`.
static bool early_and_late_agree(void (*make_calls)(UWilyAgentComponent&), const char* expected) {
    Game game(porters);
    auto* controller = game.spawn<AAIController>("Controller");
    UScriptedAgent *early = Game::add_agent(controller, "porter"), *late = game.agent("Late", "porter");
    game.play();
    make_calls(*early);
    make_calls(*late);
    controller->Possess(game.spawn("Early"));
    game.play();
    return text_of(early->GetList("jobs")) == expected && text_of(late->GetList("jobs")) == expected;
}

static FWilyCandidate job(int32 id, double x = 0) { return {UWilyValues::FromId(id), {x, 0, 0}, {}}; }

SCENARIO(early_changes_to_a_list_end_as_late_ones_do) {
    const auto put_twice = [](UWilyAgentComponent& agent) {
        agent.PutCandidate("jobs", job(1));
        agent.PutCandidate("jobs", job(2));
        agent.SetCandidateField("jobs", job(1).Entity, "pay", UWilyValues::FromInt(9));
        agent.PutCandidate("jobs", job(1, 5));
        agent.MoveCandidate("jobs", job(2).Entity, {6, 0, 0});
    };
    EXPECT(early_and_late_agree(put_twice, "#1@5(pay=0) #2@6(pay=0)"));

    const auto put_back = [](UWilyAgentComponent& agent) {
        agent.SetList("jobs", {job(1), job(2), job(3)});
        agent.PutCandidate("jobs", job(1, 4));
        agent.RemoveCandidate("jobs", job(1).Entity);
        agent.PutCandidate("jobs", job(1, 5));
        agent.RemoveCandidate("jobs", job(3).Entity);
    };
    EXPECT(early_and_late_agree(put_back, "#2@0(pay=0) #1@5(pay=0)"));

    const auto replace = [](UWilyAgentComponent& agent) {
        agent.SetList("jobs", {job(1)});
        agent.PutCandidate("jobs", job(2));
        agent.SetList("jobs", {job(3)});
        agent.PutCandidate("jobs", job(4));
    };
    EXPECT(early_and_late_agree(replace, "#3@0(pay=0) #4@0(pay=0)"));
}

SCENARIO(an_early_write_goes_to_the_group_of_its_time) {
    Game game(porters);
    auto* controller = game.spawn<AAIController>("Controller");
    UScriptedAgent* porter = Game::add_agent(controller, "porter");
    porter->SetInt("alarm", 5);
    for (const int32 group : {1, 2}) {
        porter->SetGroup(group);
        porter->SetInt("alarm", group * 10);
        porter->SetInt("load", group);
    }
    porter->SetGroup(1);
    porter->SetInt("load", 3);
    porter->SetGroup(3);
    controller->Possess(game.spawn("Porter"));
    game.play();

    EXPECT(porter->GetInt("load") == 3 && porter->GetInt("alarm") == 0);
    for (const int32 group : {1, 2}) {
        porter->SetGroup(group);
        EXPECT(porter->GetInt("alarm") == group * 10);
    }
}

SCENARIO(a_write_in_every_frame_waits_only_once) {
    wily::unreal::Backlog backlog;
    for (const std::string value : {"1", "2", "3"}) {
        for (const std::string key : {"job", "jobs"}) backlog.add(key, [=] { note_call(key + "=" + value); });
    }
    backlog.flush();
    EXPECT_CALLS("job=3 jobs=3");
}
