// Sight, noise and damage.

#include "game.h"

static const char* const watch = R"(
wily: 1
keys: { enemy: entity, noise_at: vec3, attacker: entity }
actions: { attack: { victim: entity }, search: { at: vec3 }, patrol: {} }
teams: { guards: { hostile: intruders }, intruders: {} }
senses:
  alert:
    every: 0
    sight: { radius: 10, lose_radius: 10, memory: 0, detect: hostile }
    hearing: {}
    damage: {}
    bind:
      threat: { from: sight, target: enemy }
      noise: { from: hearing, position: noise_at }
      hit: { from: damage, target: attacker }
trees:
  guard:
    priority:
      - { while: enemy is set, do: attack, with: { victim: enemy } }
      - { while: attacker is set, do: attack, with: { victim: attacker } }
      - { while: noise_at is set, do: search, with: { at: noise_at } }
      - do: patrol
)";

/// A guard who patrols at the origin and faces along X, and a player out of his sight.
struct Watch : Game {
    Watch() : Game(watch) {
        player->GetOwner()->location.X = 1100;
        play();
        EXPECT_CALLS("Guard+patrol");
    }
    UScriptedAgent* guard = agent("Guard", "guard", "alert", "guards");
    UScriptedAgent* player = agent("Player", "", "", "intruders");
};

SCENARIO(a_guard_sees_ten_metres_in_centimetres_and_not_through_walls) {
    Watch game;
    game.player->GetOwner()->location.X = 900;
    game.world->wall = {500, 300};
    game.play();
    EXPECT_CALLS("");
    game.world->wall.reset();
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
    const FWilyPerceived seen = game.guard->GetPerceived()[0];
    EXPECT(seen.Actor == game.player->GetOwner() && seen.Sense == "sight" && seen.Position.X == 900 && seen.bIsVisible);
    game.player->GetOwner()->Destroy();
    game.play();
    EXPECT_CALLS("Guard-attack Guard+patrol");
}

// Waists are at 0 and eyes at 64. The first wall hides the guard's waist, and the second all but the player's head.
SCENARIO(sight_runs_from_the_eyes_to_the_middle_and_the_head) {
    for (const UWorld::wall_shape wall : {UWorld::wall_shape{100, 50}, {800, 50}}) {
        calls.clear();
        Watch game;
        game.player->GetOwner()->location.X = 900;
        game.world->wall = wall;
        game.play();
        EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
    }
}

SCENARIO(a_player_who_is_hidden_deactivated_or_friendly_is_not_attacked) {
    Watch game;
    game.player->GetOwner()->location.X = 900;
    game.player->SetVisibleToSight(false);
    game.play();
    game.player->Deactivate();
    game.player->SetVisibleToSight(true);
    game.play();
    game.player->SetTeam("guards");
    game.player->Activate();
    game.play();
    EXPECT_CALLS("");
    game.player->SetTeam("intruders");
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
}

SCENARIO(a_noise_carries_as_far_as_its_range_in_centimetres) {
    Watch game;
    AActor* stone = game.spawn<AActor>("Stone", {-500, 0, 0});
    UWilyWorldLibrary::ReportNoise(stone, stone->location, 1, 400);
    game.play();
    EXPECT_CALLS("");
    UWilyWorldLibrary::ReportNoise(stone, stone->location, 1, 600);
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+search(at=-500,0,0)");
    game.guard->Forget(stone);
    game.play();
    EXPECT_CALLS("Guard-search Guard+patrol");
}

SCENARIO(damage_names_a_source_with_no_component) {
    Watch game;
    UWilyWorldLibrary::ReportDamage(game.spawn<AActor>("Turret", {-3000, 0, 0}), game.guard->GetOwner(), 12);
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+attack(victim=Turret)");
    const FWilyPerceived felt = game.guard->GetPerceived()[0];
    EXPECT(felt.Strength == 12 && felt.Position.X == -3000 && !felt.bIsVisible);
}

SCENARIO(one_bad_pose_and_senses_with_no_brain_are_logged_and_stop_nobody) {
    Game game(watch);
    game.agent("Lost", "")->GetOwner()->location.X = NAN;
    game.agent("Camera", "", "alert");
    game.agent("Guard", "guard");
    game.play();
    EXPECT_CALLS("Guard+patrol");
    EXPECT(take_logged("Error", "Lost: ") == 1 && take_logged("Error", "Camera: senses need a brain") == 1);
}

SCENARIO(senses_can_be_taken_away_and_given_back) {
    Watch game;
    game.guard->SetSenses("");
    game.player->GetOwner()->location.X = 900;
    game.play();
    EXPECT_CALLS("");
    game.guard->SetSenses("alert");
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
}

SCENARIO(a_guard_far_from_the_focus_senses_seldom) {
    std::string asset = watch;
    asset.insert(asset.find("    hearing:"), "    far: [{ beyond: 50, every: 1000 }]\n");
    for (const double centimetres : {4900, 5100}) {
        calls.clear();
        Game game(asset.c_str());
        AActor* player = game.agent("Player", "", "", "intruders")->GetOwner();
        player->location.X = 1100;
        game.agent("Guard", "guard", "alert", "guards");
        UWilyWorldLibrary::SetSenseFocus(player, {FVector(0, centimetres, 0)});
        game.play();
        EXPECT_CALLS("Guard+patrol");
        player->location.X = 900;
        game.play();
        EXPECT_CALLS(centimetres < 5000 ? "Guard-patrol Guard+attack(victim=Player)" : "");
    }
}

SCENARIO(a_guard_with_a_think_interval_reacts_in_his_turn) {
    Watch game;
    game.guard->SetThinkInterval(1000);
    game.player->GetOwner()->location.X = 900;
    game.play();
    EXPECT_CALLS("");
    game.guard->SetThinkInterval(0);
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
}

SCENARIO(a_barrel_that_blows_up_is_heard) {
    Watch game;
    AActor* barrel = game.spawn<AActor>("Barrel", {-500, 0, 0});
    UWilyWorldLibrary::ReportNoise(barrel, barrel->location);
    barrel->Destroy();
    game.play();
    EXPECT_CALLS("Guard-patrol Guard+search(at=-500,0,0)");
}

SCENARIO(a_deactivated_player_makes_no_noise_and_does_no_damage) {
    Watch game;
    game.player->Deactivate();
    UWilyWorldLibrary::ReportNoise(game.player->GetOwner(), {-500, 0, 0});
    UWilyWorldLibrary::ReportDamage(game.player->GetOwner(), game.guard->GetOwner(), 1);
    game.play();
    EXPECT_CALLS("");
}

SCENARIO(a_restored_player_stays_hidden) {
    Watch game;
    game.guard->GetOwner()->is_placed = game.player->GetOwner()->is_placed = true;
    game.player->SetVisibleToSight(false);
    FWilySave saved;
    EXPECT(game.subsystem()->SaveWorld(saved));
    game.player->SetVisibleToSight(true);
    game.subsystem()->RestoreWorld(saved);
    game.play();
    calls.clear();
    game.player->Deactivate();
    game.player->Activate();
    game.player->GetOwner()->location.X = 900;
    game.play();
    EXPECT_CALLS("");
}

SCENARIO(senses_and_teams_that_an_edit_took_away_come_back_with_the_next) {
    for (const std::string name : {"alert", "intruders"}) {
        calls.clear();
        Watch game;
        std::string renamed = watch;
        for (std::size_t at; (at = renamed.find(name)) != renamed.npos;) renamed.replace(at, name.size(), "other");
        for (const std::string& asset : {renamed, std::string(watch)}) {
            write_file("Content/Wily/game.yaml", asset);
            game.subsystem()->ReloadAssets();
            game.play();
        }
        EXPECT(take_logged("Error", ("`" + name + "`").c_str()) == 1);
        game.player->GetOwner()->location.X = 900;
        game.play();
        EXPECT_CALLS("Guard-patrol Guard+attack(victim=Player)");
    }
}

SCENARIO(negative_amounts_are_logged) {
    Watch game;
    AActor* player = game.player->GetOwner();
    UWilyWorldLibrary::ReportNoise(player, {}, 1, -1);
    EXPECT(take_logged("Error", "") == 1);
    UWilyWorldLibrary::ReportDamage(player, game.guard->GetOwner(), -1);
    EXPECT(take_logged("Error", "") == 1);
    game.guard->SetThinkInterval(-1);
    EXPECT(take_logged("Error", "") == 1);
}
