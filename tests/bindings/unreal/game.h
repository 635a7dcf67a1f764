// What the scenarios share: a project, a game in it, and agents whose events are written down.

#pragma once

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "WilyAgentComponent.h"
#include "WilyDebugLibrary.h"
#include "WilyMapLibrary.h"
#include "WilyMoveTo.h"
#include "WilySettings.h"
#include "WilySubsystem.h"
#include "WilyWorldLibrary.h"
#include "ai.h"
#include "gameplay_debugger.h"
#include "platform.h"
#include "primitive.h"
#include "world.h"

/// Each gets an empty project and the default settings. It fails if it leaves an error or a warning in the log.
#define SCENARIO(name)                                          \
    static void name();                                         \
    static const bool name##_is_listed = enlist(#name, name);   \
    static void name()
bool enlist(const char* name, void (*scenario)());

#define EXPECT(condition) expect(static_cast<bool>(condition), __FILE__, __LINE__, #condition)
/// That the game has been told just this since the last time.
#define EXPECT_CALLS(text) expect_calls(text, __FILE__, __LINE__)
void expect(bool holds, const char* file, int line, const char* what);
void expect_calls(const char* text, const char* file, int line);

/// `Guard+walk(to=1,2,3)` is a start, `Guard~walk` an update, and `Guard-walk` a stop.
inline std::string calls;
void note_call(const std::string& call);
std::string text_of(const FString& text);
std::string text_of(const TArray<FWilyField>& fields);
std::string text_of(const TArray<FWilyCandidate>& list);

/// Takes the lines of that verbosity that hold the text out of the log, and gives their number.
int take_logged(const char* verbosity, const char* text);

/// A path is relative to the project.
void write_file(const char* path, const std::string& contents);
/// What the `wily` program prints, when it is run in the project.
std::string run_wily(const char* arguments);

inline UWilySettings& settings() { return *GetMutableDefault<UWilySettings>(); }

/// An agent whose Blueprint binds the three events of actions.
class UScriptedAgent : public UWilyAgentComponent {
    REFLECTED(UScriptedAgent, UWilyAgentComponent)
    UScriptedAgent();
    FWilyCall started, stopped;
};

/// A world that has not begun play.
class Game {
public:
    /// An asset that is given is written to Content/Wily first.
    explicit Game(const char* asset = nullptr, EWorldType::Type kind = EWorldType::Game);
    ~Game();

    /// It begins play in the next frame.
    template <class T = APawn>
    T* spawn(const char* name, FVector location = {}) {
        T* actor = NewObject<T>(world);
        actor->name = name;
        actor->location = location;
        world->actors.push_back(actor);
        return actor;
    }

    /// In a level that is not shown yet.
    template <class T = APawn>
    T* place(ULevel* level, const char* name, FVector location = {}) {
        T* actor = spawn<T>(name, location);
        world->actors.pop_back();
        actor->streamed_level = level;
        level->Actors.Add(actor);
        return actor;
    }

    template <class T = UScriptedAgent>
    static T* add(AActor* owner) {
        T* component = NewObject<T>(owner);
        owner->components.push_back(component);
        return component;
    }

    template <class T = UScriptedAgent>
    static T* add_agent(AActor* owner, const char* brain, const char* senses = "", const char* team = "") {
        T* agent = add<T>(owner);
        agent->Brain = brain;
        agent->Senses = senses;
        agent->Team = team;
        return agent;
    }

    /// A pawn with an agent.
    UScriptedAgent* agent(const char* name, const char* brain, const char* senses = "", const char* team = "");

    /// Frames of a tenth of a second.
    void play(int frames = 3);
    void console(const char* command, const TArray<FString>& words = {});
    /// Seamless travel.
    void travel(const std::vector<AActor*>& kept);

    UWilySubsystem* subsystem() const { return UWilySubsystem::Find(world); }
    /// What the channel would reply to that request.
    std::string ask(const std::string& json) const;
    int64 agent_count() const { return UWilyWorldLibrary::GetStats(world).Agents; }

    UWorld* world;
};
