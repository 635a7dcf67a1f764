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
    std::ofstream("guard.yaml") << "{ wily: 1, trees: { guard: { wait: 1 } } }";

    std::ofstream("teams.yaml") << "{ wily: 1, taems: {} }";
    reload(world);
    EXPECT(logged.find("teams.yaml:1:") != std::string::npos && !world.library().brain("guard").ok());

    std::ofstream("teams.yaml") << "{ wily: 1, teams: { guards: {} } }";
    reload(world);
    EXPECT(world.spawn(world.library().brain("guard").value(), 1).ok());
    step_on_threads(world);
}
