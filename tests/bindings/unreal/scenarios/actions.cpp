// Actions as events and as classes.

#include "game.h"

static const char* const climbers = R"(
wily: 1
keys: { scared: bool, height: int }
actions:
  climb: { to: int, slow_stop: 60 }
  flee: {}
  draw: { r: int, R: float, ink: { type: enum, values: [red, blue], default: blue } }
trees:
  climber: { priority: [{ while: scared, do: flee }, { do: climb, with: { to: height }, track: true }] }
  painter: { do: draw, with: { r: 1, R: 2.5 } }
  quitter: { selector: [{ do: flee }, { sequence: [{ set: { height: -1 } }, { wait: forever }] }] }
)";

SCENARIO(parameters_that_differ_in_case_arrive_apart) {
    Game game(climbers);
    UScriptedAgent* painter = game.agent("Painter", "painter");
    game.play();
    EXPECT_CALLS("Painter+draw(r=1 R=2.5 ink=blue)");
    EXPECT(UWilyValues::FindField(painter->started.Arguments, "R").Number == 2.5f);
}

SCENARIO(an_action_that_nobody_performs_fails_and_is_logged) {
    Game game(climbers);
    auto* mute = Game::add_agent<UWilyAgentComponent>(game.spawn("Mute"), "quitter");
    game.play();
    EXPECT(mute->GetInt("height") == -1 && take_logged("Error", "Mute: nobody performs the action `flee`") == 1);
}

SCENARIO(a_slow_stop_waits_for_its_acknowledgement) {
    Game game(climbers);
    UScriptedAgent *climber = game.agent("Climber", "climber"), *other = game.agent("Other", "");
    game.play();
    climber->SetBool("scared", true);
    game.play();
    other->AcknowledgeStop(climber->stopped.Ticket);
    game.play();
    EXPECT_CALLS("Climber+climb(to=0) Climber-climb");
    EXPECT(climber->stopped.StopReason == EWilyStopReason::Takeover);
    climber->AcknowledgeStop(climber->stopped.Ticket);
    game.play(1);
    EXPECT_CALLS("Climber+flee");
}

/// It arrives after three frames, and needs two to come down.
class UClimb : public UWilyAction {
    REFLECTED(UClimb, UWilyAction)
    void Start_Implementation() override { note_call("start"); }
    void Update_Implementation() override { note_call("to=" + std::to_string(GetArgument("to").Integer)); }
    void Tick_Implementation(float delta) override {
        note_call("tick");
        if ((seconds += delta) > 0.25f) Finish(true);
    }
    void Stop_Implementation(EWilyStopReason reason) override {
        note_call(reason == EWilyStopReason::Finished ? "arrive" : "stop");
        if (reason != EWilyStopReason::Finished) return;
        GetWorld()->delays.due[this] = GetWorld()->timers.due[this] = [] { note_call("too late"); };
    }
    bool HasWoundDown_Implementation() override { return ++asked > 2; }

    float seconds = 0;
    int asked = 0;
};

SCENARIO(an_action_class_has_a_new_object_for_each_run) {
    Game game(climbers);
    UScriptedAgent* climber = game.agent("Climber", "climber");
    climber->Actions.Add({"climb", UClimb::StaticClass()});
    game.play(1);
    climber->SetInt("height", 4);
    game.play(3);
    EXPECT_CALLS("start tick to=4 tick tick arrive start");

    climber->SetBool("scared", true);
    game.play(2);
    EXPECT_CALLS("tick stop");
    game.play(1);
    EXPECT_CALLS("Climber+flee");
}

SCENARIO(an_action_class_is_stopped_when_its_actor_is_destroyed) {
    Game game(climbers);
    UScriptedAgent* climber = game.agent("Climber", "climber");
    climber->Actions.Add({"climb", UClimb::StaticClass()});
    game.play(1);
    climber->GetOwner()->Destroy();
    game.play();
    EXPECT_CALLS("start stop");
}

SCENARIO(a_plan_that_the_game_hands_over_is_followed) {
    Game game(R"(
wily: 1
keys: { fed: bool }
actions: { eat: {}, cook: {} }
goap: { day: { goals: { full: { want: [fed] } }, actions: { eat: { gives: [fed] }, cook: { gives: [fed], cost: 9 } } } }
)");
    game.agent("Free", "day");
    UScriptedAgent* told = game.agent("Told", "day");
    game.play();
    told->GivePlan("day", "full", {"cook"});
    game.play();
    EXPECT_CALLS("Free+eat Told+eat Told-eat Told+cook");
}

SCENARIO(a_class_for_a_misspelt_action_is_logged) {
    Game game(climbers);
    game.agent("Climber", "climber")->Actions.Add({"clmb", UClimb::StaticClass()});
    game.play();
    EXPECT(take_logged("Error", "`clmb`") == 1);
}
