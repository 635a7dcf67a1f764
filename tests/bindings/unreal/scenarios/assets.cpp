// Loading and reloading the project's assets.

#include "game.h"

static std::string guard_that_does(const std::string& action) {
    return "wily: 1\nkeys: { pace: int }\nactions: { patrol: { pace: int }, rest: { pace: int } }\n"
           "trees: { guard: { do: " + action + ", with: { pace: pace } } }";
}

// The steps of "A first guard" in docs/hosting-unreal.md.
SCENARIO(the_guard_that_wily_new_writes_patrols_and_chases) {
    run_wily("new Content/Wily");
    write_file("Content/Wily/wily.schema.json", run_wily("schema"));
    Game game;
    auto* controller = game.spawn<AAIController>("Controller");
    UScriptedAgent* guard = Game::add_agent(controller, "guard", "eyes", "guards");
    guard->Actions = {{"walk", UWilyMoveTo::StaticClass()}, {"chase", UWilyMoveTo::StaticClass()}};
    APawn* pawn = game.spawn("Guard");
    controller->Possess(pawn);
    guard->SetVector("gate", {300, 0, 0});
    guard->SetVector("tower", {-900, 0, 0});
    game.play(9);
    EXPECT(pawn->location.X == -200);

    game.agent("Player", "", "", "thieves")->GetOwner()->location.X = 500;
    game.play(15);
    EXPECT_CALLS("Guard+look_around");
    EXPECT(pawn->location.X == 500);
}

SCENARIO(every_kind_of_asset_file_under_the_chosen_folder_loads) {
    settings().AssetFolder = "AI";
    write_file("Content/AI/actions.json", R"({ "wily": 1, "actions": { "patrol": {} } })");
    write_file("Content/AI/Town/round.yml", "wily: 1\ntrees: { round: { do: patrol } }");
    write_file("Content/AI/GUARD.YAML", "wily: 1\ntrees: { guard: { run: round } }");
    write_file("Content/AI/notes.txt", "not: [an asset");
    Game game;
    game.agent("Guard", "guard");
    game.play();
    EXPECT_CALLS("Guard+patrol");
}

SCENARIO(a_warning_is_logged_with_its_line) {
    Game game("wily: 1\nkeys: { hp: int }\nactions: { rest: {} }\ntrees: { a: { if: hp > 22 and hp < 6, do: rest } }");
    EXPECT(take_logged("Warning", "game.yaml:4:") == 1 && game.subsystem()->GetHost());
}

SCENARIO(a_file_that_cannot_be_decoded_is_reported) {
    Game game("assets: \xff");
    EXPECT(take_logged("Error", "game.yaml") == 1 && !game.subsystem()->GetHost());
}

SCENARIO(after_a_typo_at_start_a_reload_brings_the_agents_and_their_writes) {
    Game game(guard_that_does("patrl").c_str());
    game.agent("Guard", "guard")->SetInt("pace", 2);
    game.play();
    EXPECT(take_logged("Error", "`patrl`") == 1 && take_logged("Error", "no assets have loaded") == 1);

    write_file("Content/Wily/game.yaml", guard_that_does("patrol"));
    game.subsystem()->ReloadAssets();
    game.play();
    EXPECT_CALLS("Guard+patrol(pace=2)");
}

SCENARIO(an_edit_is_taken_up_unless_it_has_a_mistake) {
    Game game(guard_that_does("patrol").c_str());
    game.agent("Guard", "guard")->SetInt("pace", 2);
    const auto edit = [&](const std::string& asset) {
        write_file("Content/Wily/game.yaml", asset);
        game.console("wily.Reload");
        game.play();
    };
    game.play();
    edit(guard_that_does("rst"));
    EXPECT_CALLS("Guard+patrol(pace=2)");
    EXPECT(take_logged("Error", "`rst`") == 1);
    edit(guard_that_does("rest"));
    EXPECT_CALLS("Guard-patrol Guard+rest(pace=2)");

    edit("wily: 1\nkeys: { pace: int }\ntrees: { other: { wait: pace } }");
    EXPECT_CALLS("Guard-rest");
    EXPECT(take_logged("Warning", "lost its brain `guard`") == 1 && take_logged("Error", "`guard`") == 1);
    edit(guard_that_does("patrol"));
    EXPECT_CALLS("Guard+patrol(pace=0)");
}

SCENARIO(the_viewer_is_told_why_an_edit_was_refused_until_one_is_taken_up) {
    Game game(guard_that_does("patrol").c_str());
    const auto status_after = [&](const std::string& asset) {
        write_file("Content/Wily/game.yaml", asset);
        game.console("wily.Reload");
        game.play(1);
        return game.ask(R"("status")");
    };
    const std::string refused = status_after(guard_that_does("rst"));
    EXPECT(refused.find("`rst`", refused.find("refused_reload")) != refused.npos && take_logged("Error", "`rst`") == 1);
    EXPECT(status_after(guard_that_does("rest")).find("refused_reload") == std::string::npos);
    settings().AssetFolder = "Elsewhere";
    EXPECT(status_after("").find("There are no assets in") != std::string::npos);
}
