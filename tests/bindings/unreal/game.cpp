#include "game.h"

void note_call(const std::string& call) { calls += (calls.empty() ? "" : " ") + call; }

std::string text_of(const FString& text) { return narrow(*text); }

static std::string text_of(double number) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%g", number);
    return digits;
}

static std::string text_of(const FWilyValue& value) {
    const FVector& point = value.Vector;
    switch (value.Type) {
        case EWilyType::Bool: return value.bIsTrue ? "true" : "false";
        case EWilyType::Int: return text_of(value.Integer);
        case EWilyType::Float: return text_of(value.Number);
        case EWilyType::Enum: return text_of(value.EnumName);
        case EWilyType::Entity: return value.Actor ? text_of(value.Actor->GetName()) : "#" + text_of(value.Integer);
        case EWilyType::Vector: return text_of(point.X) + "," + text_of(point.Y) + "," + text_of(point.Z);
        case EWilyType::Unset: break;
    }
    return "unset";
}

std::string text_of(const TArray<FWilyField>& fields) {
    std::string text;
    for (const FWilyField& each : fields) {
        text += (text.empty() ? "(" : " ") + text_of(each.Name) + "=" + text_of(each.Value);
    }
    return text.empty() ? text : text + ")";
}

std::string text_of(const TArray<FWilyCandidate>& list) {
    std::string text;
    for (const FWilyCandidate& each : list) {
        text += (text.empty() ? "" : " ") + text_of(each.Entity) + "@" + text_of(each.Position.X);
        text += text_of(each.Fields);
    }
    return text;
}

void write_file(const char* path, const std::string& contents) {
    const std::filesystem::path file = text_of(FPaths::project / path);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
}

std::string run_wily(const char* arguments) {
    std::FILE* pipe = popen(("cd " + text_of(FPaths::project) + " && wily " + arguments + " 2>&1").c_str(), "r");
    std::string printed;
    for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) printed += static_cast<char>(byte);
    if (pclose(pipe) != 0) std::fputs(printed.c_str(), stderr);
    return printed;
}

UScriptedAgent::UScriptedAgent() {
    const auto write_down = [this](const char* sign, const FWilyCall& call, const std::string& arguments) {
        note_call(text_of(GetAvatar()->GetName()) + sign + text_of(call.Action) + arguments);
    };
    OnActionStarted.bind([=](const FWilyCall& call) { write_down("+", started = call, text_of(call.Arguments)); });
    OnActionUpdated.bind([=](const FWilyCall& call) { write_down("~", call, text_of(call.Arguments)); });
    OnActionStopped.bind([=](const FWilyCall& call) { write_down("-", stopped = call, ""); });
}

static UWorld* make_world(EWorldType::Type kind) {
    UWorld* world = NewObject<UWorld>(nullptr);
    world->name = kind == EWorldType::PIE ? "UEDPIE_0_Keep" : "Keep";
    world->initialize(kind, UWilySubsystem::StaticClass());
    return world;
}

Game::Game(const char* asset, EWorldType::Type kind) {
    if (asset) write_file("Content/Wily/game.yaml", asset);
    world = make_world(kind);
}

Game::~Game() { world->tear_down(); }

UScriptedAgent* Game::agent(const char* name, const char* brain, const char* senses, const char* team) {
    return add_agent(spawn(name), brain, senses, team);
}

void Game::play(int frames) {
    if (!world->has_begun_play) world->begin_play();
    for (AActor* actor : std::vector(world->actors)) actor->begin_play();
    for (int frame = 0; frame < frames; ++frame) world->tick(0.1f);
}

void Game::console(const char* command, const TArray<FString>& words) {
    console_commands.at(command).run(words, world);
}

void Game::travel(const std::vector<AActor*>& kept) {
    UWorld* next = make_world(EWorldType::Game);
    std::exchange(world, next)->tear_down(next, kept);
}

std::string Game::ask(const std::string& json) const {
    return std::string(wily::Debugger(subsystem()->GetHost()->world).ask(json).value());
}
