// A game with an uneven frame rate, for the viewer to attach to: `host ASSET LOG`. It plays at ten times real time.
// It pauses after its first frames, and SIGUSR1 lets it go on or pauses it again. The guard flaps from 3 s to 6 s.

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <iostream>
#include <string>
#include <thread>
#include <wily.hpp>

namespace {

constexpr WilyEntity guard = 1, thief = 301;
constexpr int opening_frames = 10;
constexpr std::array<double, 7> frame_seconds{0.004, 0.016, 0.1, 0.033, 0.007, 0.05, 0.011};

volatile std::sig_atomic_t toggles = 0;

void describe_level(wily::World& world) {
    const std::array<WilyLevelLine, 2> walls{{{{-8, 0, 6}, {8, 0, 6}}, {{8, 0, 6}, {8, 0, -6}}}};
    world.set_level_lines("walls", walls).value();
    world.set_entity_name(thief, "thief").value();
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3) return 2;
    std::signal(SIGUSR1, [](int) { toggles = toggles + 1; });
    wily::Library library = wily::Library::from_file(arguments[1]).value();
    wily::World world = wily::World::create(library).value();
    const WilyAgent agent = world.spawn(library.brain("guard").value(), guard, "guard").value();
    const WilyKey alarm = library.key("alarm").value(), stamina = library.key("stamina").value();
    world.set_senses(agent, library.senses("eyes").value()).value();
    describe_level(world);

    wily::Debugger debugger(world);
    debugger.start_recording(arguments[2]).value();
    debugger.set_control(true).value();
    const auto port = debugger.listen(0).value();
    const std::string token(debugger.token().value());

    double time = 0;
    for (std::size_t frame = 0;;) {
        // The rate also halves after a while, so that no average tells a time's tick.
        const double dt = frame_seconds[frame % frame_seconds.size()] * (time < 20 ? 1 : 2);
        if (frame < opening_frames || toggles % 2 == 1) {
            world.set(agent, alarm, time >= 3 && time < 6 && frame % 4 < 2).value();
            world.set(agent, stamina, static_cast<float>(100 - time / 3)).value();
            world.set_pose(guard, {0, 0, 0}, {1, 0, 0}).value();
            world.set_pose(thief, {static_cast<float>(std::max(2.0, 7.3007813 - time / 9)), 0, 1}, {-1, 0, 0}).value();
            world.step(dt).value();
            world.take_commands().value();
            time += dt;
            // Not before the pause, so that a viewer's past always begins there.
            if (++frame == opening_frames) {
                std::cout << R"({"address":"127.0.0.1:)" << port << R"(","token":")" << token << "\"}" << std::endl;
            }
        }
        debugger.update().value();
        std::this_thread::sleep_for(std::chrono::duration<double>(dt / 10));
    }
}
