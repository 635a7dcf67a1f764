// The lines of the viewer's map.

#include <dlfcn.h>

#include "game.h"

/// The parts that worlds have accepted. The C ABI has no call that reads them back.
static std::map<std::string, std::vector<WilyLevelLine>> level_parts;

WilyStatus wily_world_set_level_lines(WilyWorld* world, WilyText part, const WilyLevelLine* lines, size_t count) {
    const auto real = reinterpret_cast<decltype(&wily_world_set_level_lines)>(dlsym(RTLD_NEXT, __func__));
    const WilyStatus status = real(world, part, lines, count);
    if (status == WILY_OK) level_parts[std::string(wily::view(part))].assign(lines, lines + count);
    return status;
}

static std::size_t line_count() {
    std::size_t count = 0;
    for (const auto& part : level_parts) count += part.second.size();
    return count;
}

/// Where each line begins.
static std::string text_of(const std::vector<WilyLevelLine>& lines) {
    std::string text;
    for (const WilyLevelLine& line : lines) {
        char point[64];
        std::snprintf(point, sizeof point, "%g,%g,%g", line.from.x + 0.0, line.from.y + 0.0, line.from.z + 0.0);
        text += (text.empty() ? "" : " ") + std::string(point);
    }
    return text;
}

struct MappedGame : Game {
    MappedGame() : Game("wily: 1") { level_parts.clear(); }

    template <class T = UStaticMeshComponent>
    T* wall(FVector location = {}) {
        return add<T>(spawn<AActor>("Wall", location));
    }
};

SCENARIO(a_footprint_is_the_outline_of_a_box_from_above) {
    const auto footprint = [](float width, float depth, float height, float lean) {
        std::array<WilyVec3, 8> corners{};
        for (int index = 0; index < 8; ++index) {
            const float top = index & 4 ? 1 : 0;
            corners[index] = {(index & 1 ? width : 0) + top * lean, (index & 2 ? depth : 0) + top * lean, top * height};
        }
        std::vector<WilyLevelLine> lines;
        wily::unreal::add_footprint(corners, lines);
        return text_of(lines);
    };
    EXPECT(footprint(40, 10, 200, 0.01f) == "0,0,0 40,0,0 40,10,0 0,10,0");
    EXPECT(footprint(40, 10, 200, 5) == "0,0,0 40,0,0 45,5,0 45,15,0 5,15,0 0,10,0");
    EXPECT(footprint(40, 0, 200, 0) == "0,0,0");
    EXPECT(footprint(0, 0, 200, 0).empty() && footprint(40, 10, 50, 0).empty() && footprint(NAN, 10, 200, 0).empty());
}

SCENARIO(only_what_stands_still_and_blocks_pawns_is_outlined) {
    settings().Recording = EWilyRecording::Ring;
    MappedGame game;
    game.wall({1000, 0, 20})->yaw_radians = std::atan2(3, 4);
    game.wall<UInstancedStaticMeshComponent>({0, 500, 0})->offsets = {{50, 0, 0}};
    Game::add<UPrimitiveComponent>(game.spawn<ABlockingVolume>("Fence"));
    game.wall()->Mobility = EComponentMobility::Movable;
    game.wall()->has_collision = false;
    game.wall()->response_to_pawns = ECR_Overlap;
    game.wall<UPrimitiveComponent>();
    auto* meshless = game.wall<UInstancedStaticMeshComponent>();
    meshless->offsets = {{}};
    meshless->mesh = nullptr;
    game.play();
    EXPECT(text_of(level_parts["Wily level 1"]) == "940,80,20 1000,0,20 1320,240,20 1260,320,20 "
                                                   "50,500,0 60,500,0 60,510,0 50,510,0 "
                                                   "0,0,0 400,0,0 400,100,0 0,100,0");
}

SCENARIO(a_level_is_outlined_once_and_only_when_somebody_can_look) {
    MappedGame game;
    const UStaticMeshComponent* wall = game.wall();
    ULevel* cellar = game.world->load_level();
    const auto* barrel = Game::add<UStaticMeshComponent>(game.place<AActor>(cellar, "Barrel"));
    game.play();
    EXPECT(wall->times_measured == 0);
    EXPECT(UWilyDebugLibrary::OpenChannel(game.world, 0) != 0);
    game.play();
    EXPECT(line_count() == 4);
    game.world->show(cellar);
    game.play();
    EXPECT(line_count() == 8 && wall->times_measured == 1 && barrel->times_measured == 1);

    EXPECT(UWilyDebugLibrary::CloseChannel(game.world));
    game.world->hide(cellar);
    game.world->show(cellar);
    game.play();
    EXPECT(line_count() == 4);
    EXPECT(UWilyDebugLibrary::RecordToRing(game.world));
    game.play();
    EXPECT(line_count() == 8 && wall->times_measured == 1);
}

SCENARIO(past_the_limit_the_longest_lines_are_kept_with_one_warning) {
    settings().Recording = EWilyRecording::Ring;
    MappedGame game;
    game.wall<UInstancedStaticMeshComponent>()->offsets.resize(65536 / 4 - 1);
    ULevel *cellar = game.world->load_level(), *attic = game.world->load_level();
    for (ULevel* level : {cellar, cellar, attic}) Game::add<UStaticMeshComponent>(game.place<AActor>(level, "Wall"));
    game.world->show(cellar);
    game.world->show(attic);
    game.play(1);
    EXPECT(line_count() == 65536 && take_logged("Warning", "65,536 lines") == 1);
    EXPECT(text_of(level_parts["Wily level 2"]) == "0,0,0 400,100,0 0,0,0 400,100,0");

    game.world->hide(cellar);
    game.play(1);
    EXPECT(level_parts["Wily level 2"].empty() && level_parts["Wily level 3"].size() == 4);
}

SCENARIO(a_game_gives_its_own_lines_with_the_outlines_off) {
    settings().Recording = EWilyRecording::Ring;
    settings().bOutlineLevels = false;
    MappedGame game;
    game.wall();
    UWilyMapLibrary::SetLevelLines(game.world, "river", {{{1, 2, 3}, {4, 5, 6}}});
    UWilyMapLibrary::SetLevelLines(game.world, "river", {{{NAN, 0, 0}, {}}});
    game.play();
    EXPECT(take_logged("Error", "finite") == 1);
    EXPECT(line_count() == 1 && text_of(level_parts["river"]) == "1,2,3" && level_parts["river"][0].to.z == 6);
    UWilyMapLibrary::SetLevelLines(game.world, "river", {});
    EXPECT(line_count() == 0);
}

SCENARIO(a_log_with_names_and_lines_replays) {
    {
        MappedGame game;
        game.console("wily.Record", {"map"});
        game.wall();
        game.agent("Player", "");
        game.play();
        EXPECT(line_count() == 4);
    }
    EXPECT(run_wily("replay --json Saved/Wily/map.wlog") == "{\"identical\":true,\"ticks\":3}\n");
}
