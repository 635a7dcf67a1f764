// What a game implements for the Driver, and what its callbacks are given.

#ifndef WILY_ACTION_HPP
#define WILY_ACTION_HPP

#include "world.hpp"

namespace wily {

/// How far an action has got.
enum class Progress { running, success, failure };

/// Success once `done`, and running until then.
inline Progress success_if(bool done) { return done ? Progress::success : Progress::running; }

/// How a run of an action ended.
struct Ending {
    /// `running` if the world stopped it.
    Progress progress;
    /// WILY_STOP_NONE if it ended by itself.
    WilyStopReason reason;
};

/// The world, and the agent that a callback is about.
///
/// A callback may write to the world, and spawn and despawn. It must not step it, take its commands or queries,
/// or call the driver.
struct Context {
    World& world;
    /// Stale in the `stop` that follows a despawn.
    WilyAgent agent;
    WilyEntity entity;
    /// The frame's length in seconds.
    double dt;
};

/// One run of an action, from its Start to its end.
struct Call {
    WilyAction action = 0;
    /// One for each parameter, as the world's library lists them. With `track: true` they are the latest.
    std::vector<WilyValue> arguments;
    /// Seconds since the start, this frame included. In a wind-down, seconds since the stop.
    double elapsed = 0;
};

/// How the game performs one action.
///
/// Each agent gets an object of its own when it first does the action, and keeps it until it is despawned, so
/// members are state per agent. It gets a second only if it runs the action twice at once, in a `parallel`.
class Action {
public:
    virtual ~Action() = default;

    /// Asked before `start` and before each `tick`. False fails the action.
    virtual bool can_perform(const Context&, const Call&) { return true; }

    /// Begins a run. If that ends it, the agent goes on in the same frame.
    virtual Progress start(const Context&, const Call&) { return Progress::running; }

    /// Called once in each later frame, before the world steps.
    virtual Progress tick(const Context&, const Call&) = 0;

    /// Called exactly once for each `start`, however the run ends, and before its successor starts.
    virtual void stop(const Context&, const Call&, Ending) {}

    /// For an action with a `slow_stop` that the world has stopped: called straight after `stop` and then once a
    /// frame, until it returns true, which lets the successor start.
    virtual bool wind_down(const Context&, const Call&) { return true; }
};

}  // namespace wily

#endif  // WILY_ACTION_HPP
