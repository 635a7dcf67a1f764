// The fragments of docs/hosting-cpp.md.

#include "expect.hpp"

#include <filesystem>
#include <fstream>

namespace {

std::string logged;

void log(const std::string& message) { logged = message; }

void reload(wily::World& world) {
    wily::Diagnostics found;
    if (auto edited = wily::Library::from_files({"guard.yaml", "teams.yaml"}, &found)) {
        world.reload(edited.value()).value();
    } else {
        log(edited.error().message);  // `found.list()` has every error, with its file, line and column.
    }
}

void debug_and_save(wily::World& world) {
    wily::Debugger debugger(world);
    debugger.start_recording("game.wlog").value();
    debugger.set_breakpoint("guard", "rest").value();
    for (int frame = 0; frame < 60; ++frame) {
        world.step(1.0 / 60).value();
        debugger.update().value();  // Each frame. It writes the log and answers the channel.
        if (debugger.breakpoints()->held > 0) debugger.resume().value();
    }
    const std::vector<std::uint8_t> save = world.save().value();
    world.restore(save).value();
    debugger.stop_recording().value();
}

void step_on_threads(wily::World& world) {
    wily::ThreadPool pool(4);  // This thread and three more. It must outlive the world's steps.
    world.set_workers(pool.workers()).value();
    EXPECT(world.step(0.1).ok());
}

}  // namespace

int main(int, char** arguments) {
    // The program is built in a scratch folder.
    std::filesystem::current_path(std::filesystem::absolute(arguments[0]).parent_path());
    wily::World world = wily::World::create(wily::Library::from_text("wily: 1").value()).value();
    std::ofstream("guard.yaml") << "{ wily: 1, trees: { guard: { name: rest, wait: 1 } } }";

    std::ofstream("teams.yaml") << "{ wily: 1, taems: {} }";
    reload(world);
    EXPECT(logged.find("teams.yaml:1:") != std::string::npos && !world.library().brain("guard").ok());

    std::ofstream("teams.yaml") << "{ wily: 1, teams: { guards: {} } }";
    reload(world);
    EXPECT(world.spawn(world.library().brain("guard").value(), 1).ok());
    debug_and_save(world);
    EXPECT(wily::Diagnosis::from_file("game.wlog")->findings()->damage.empty());
    step_on_threads(world);
}
