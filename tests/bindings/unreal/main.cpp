// Plays every scenario. Each makes its project in the current folder, and `wily` must be on the path.

#include "game.h"

static std::vector<std::pair<const char*, void (*)()>>& scenarios() {
    static std::vector<std::pair<const char*, void (*)()>> all;
    return all;
}
static int failures;

bool enlist(const char* name, void (*scenario)()) {
    scenarios().emplace_back(name, scenario);
    return true;
}

void expect(bool holds, const char* file, int line, const char* what) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: expected %s\n", file, line, what);
    ++failures;
}

void expect_calls(const char* text, const char* file, int line) {
    expect(calls == text, file, line, ("\"" + std::string(text) + "\", and not \"" + calls + "\"").c_str());
    calls.clear();
}

int take_logged(const char* verbosity, const char* text) {
    const auto rest = std::remove_if(engine_log.begin(), engine_log.end(), [&](const std::string& line) {
        return line.rfind(verbosity, 0) == 0 && line.find(text) != line.npos;
    });
    const auto count = static_cast<int>(engine_log.end() - rest);
    engine_log.erase(rest, engine_log.end());
    return count;
}

static void play(const char* name, void (*scenario)()) {
    std::filesystem::create_directory(name);
    FPaths::project = name;
    settings().~UWilySettings();
    new (&settings()) UWilySettings();
    calls.clear();
    scenario();
    take_logged("Display", "");
    for (const std::string& line : std::exchange(engine_log, {})) {
        std::fprintf(stderr, "%s logged %s\n", name, line.c_str());
        ++failures;
    }
}

int main() {
    const std::unique_ptr<IModuleInterface> plugin = make_module();
    plugin->StartupModule();
    for (const auto& [name, scenario] : scenarios()) play(name, scenario);
    plugin->ShutdownModule();
    EXPECT(IGameplayDebugger::Get().categories.empty());
    std::printf("%zu scenarios, %d failures\n", scenarios().size(), failures);
    return failures != 0;
}
