// The ready action that moves a pawn. The stand-in's pawns walk a metre in each frame.

#include "game.h"

static const char* const walkers = R"(
wily: 1
keys: { place: vec3, leader: entity, halted: bool }
actions: { walk: { pace: int, to: vec3 }, follow: { whom: entity }, cheer: {}, curse: {}, stand: {} }
trees:
  walker:
    priority:
      - { while: halted, do: stand }
      - selector: [{ sequence: [{ do: walk, with: { pace: 1, to: place }, track: true }, { do: cheer }] }, do: curse]
  follower: { selector: [{ sequence: [{ do: follow, with: { whom: leader } }, { do: cheer }] }, do: curse] }
  tracker: { selector: [{ do: follow, with: { whom: leader }, track: true }, do: curse] }
)";

struct Walk : Game {
    explicit Walk(const char* brain, FVector place = {}) : Game(walkers), walker(add_agent(controller, brain)) {
        walker->Actions = {{"walk", UWilyMoveTo::StaticClass()}, {"follow", UWilyMoveTo::StaticClass()}};
        controller->Possess(pawn);
        walker->SetVector("place", place);
    }
    APawn* pawn = spawn("Pawn");
    AAIController* controller = spawn<AAIController>("Controller");
    UScriptedAgent* walker;
};

SCENARIO(move_to_follows_a_tracked_point_and_succeeds_there) {
    Walk game("walker", {900, 0, 0});
    game.play();
    game.walker->SetVector("place", {-200, 0, 0});
    game.play();
    EXPECT_CALLS("");
    game.play(4);
    EXPECT_CALLS("Pawn+cheer");
    EXPECT(game.pawn->location.X == -200);
}

SCENARIO(move_to_walks_to_an_actor) {
    Walk game("follower");
    game.walker->SetActor("leader", game.spawn("Leader", {300, 0, 0}));
    game.play(5);
    EXPECT_CALLS("Pawn+cheer");
    EXPECT(game.pawn->location.X == 300);
}

SCENARIO(move_to_succeeds_at_once_at_its_goal) {
    Walk game("walker");
    game.play(1);
    EXPECT_CALLS("Pawn+cheer");
}

SCENARIO(move_to_fails_with_no_path) {
    Walk game("walker", {500, 0, -100});
    game.play(1);
    EXPECT_CALLS("Pawn+curse");
}

SCENARIO(move_to_halts_the_pawn_when_it_is_stopped) {
    Walk game("walker", {900, 0, 0});
    game.play();
    game.walker->SetBool("halted", true);
    game.play(5);
    EXPECT_CALLS("Pawn+stand");
    EXPECT(game.pawn->location.X == 300 && !game.controller->follower->OnRequestFinished.IsBound());
}

SCENARIO(move_to_fails_when_the_game_sends_the_pawn_elsewhere) {
    Walk game("walker", {900, 0, 0});
    game.play();
    game.controller->MoveTo(FVector(-100, 0, 0));
    game.play(5);
    EXPECT_CALLS("Pawn+curse");
    EXPECT(game.pawn->location.X == -100);
}

SCENARIO(move_to_on_a_pawn_needs_an_ai_controller) {
    Game game(walkers);
    UScriptedAgent *led = game.agent("Led", "walker"), *stray = game.agent("Stray", "walker");
    game.spawn<AAIController>("Controller")->Possess(Cast<APawn>(led->GetOwner()));
    for (UScriptedAgent* each : {led, stray}) {
        each->Actions.Add({"walk", UWilyMoveTo::StaticClass()});
        each->SetVector("place", {100, 0, 0});
    }
    game.play();
    EXPECT_CALLS("Stray+curse Led+cheer");
    EXPECT(take_logged("Error", "Stray: to move, `walk` needs an AI controller") == 1);
}

SCENARIO(move_to_fails_when_its_goal_is_destroyed) {
    // The first move is cut short, and the second ends in the next frame.
    for (const int frames : {4, 2}) {
        Walk game("follower");
        AActor* leader = game.spawn("Leader", {900, 0, 0});
        game.walker->SetActor("leader", leader);
        calls.clear();
        game.play(frames);
        leader->Destroy();
        game.play(2);
        EXPECT_CALLS("Pawn+curse");
    }
}

SCENARIO(move_to_tracks_the_successor_of_a_destroyed_goal) {
    Walk game("tracker");
    AActor* leader = game.spawn("Leader", {900, 0, 0});
    game.walker->SetActor("leader", leader);
    game.play(4);
    leader->Destroy();
    game.walker->SetActor("leader", game.spawn("Heir", {2000, 0, 0}));
    game.play();
    EXPECT_CALLS("");
}

SCENARIO(move_to_on_a_pawn_fails_when_its_controller_takes_another) {
    Game game(walkers);
    UScriptedAgent* walker = game.agent("Walker", "walker");
    auto* controller = game.spawn<AAIController>("Controller");
    controller->Possess(Cast<APawn>(walker->GetOwner()));
    walker->Actions.Add({"walk", UWilyMoveTo::StaticClass()});
    walker->SetVector("place", {500, 0, 0});
    game.play(2);
    controller->Possess(game.spawn("Other"));
    game.play(9);
    EXPECT_CALLS("Walker+curse");
}

class UMisspeltMove : public UWilyMoveTo {
    REFLECTED(UMisspeltMove, UWilyMoveTo)
    UMisspeltMove() { GoalParameter = "too"; }
};

SCENARIO(move_to_says_why_it_has_no_goal) {
    Walk misspelt("walker"), abstract("follower");
    misspelt.walker->Actions = {{"walk", UMisspeltMove::StaticClass()}};
    abstract.walker->SetValue("leader", UWilyValues::FromId(7));
    misspelt.play();
    abstract.play();
    EXPECT_CALLS("Pawn+curse Pawn+curse");
    EXPECT(take_logged("Error", "`walk` needs a parameter `too` that") == 1);
    EXPECT(take_logged("Error", "`follow` needs an actor, and not an id") == 1);
}
