// Inside the Driver: each agent's action objects, and the runs that they are in.

#ifndef WILY_PERFORMERS_HPP
#define WILY_PERFORMERS_HPP

#include <cmath>
#include <functional>
#include <unordered_map>

#include "action.hpp"

namespace wily::detail {

/// What one update lends to every callback, and the first thing that went wrong in it.
struct Frame {
    World& world;
    double dt;
    Result<> outcome;
    /// What the clock gains in this frame.
    std::uint64_t micros = world.micros_in_step(dt).value_or(0);

    Context context(WilyAgent agent, WilyEntity entity) const { return {world, agent, entity, dt}; }

    /// Nothing if the agent has been despawned.
    std::optional<Context> context_of(WilyAgent agent) const {
        if (!world.contains(agent)) return std::nullopt;
        return context(agent, world.agent_info(agent).value_or({}).entity);
    }

    template <class T>
    void note(const Result<T>& result) {
        if (outcome && !result.ok()) outcome = result.error();
    }

    /// The call's value, or an empty one if it failed.
    template <class T>
    T take(const Result<T>& result) {
        note(result);
        return result.value_or(T());
    }
};

inline Result<> missing(LibraryView library, const char* what, std::uint64_t id) {
    return Error{WILY_ERROR_REFUSED, "the driver has no " + (what + (" `" + library.name_of(id).value_or("") + "`"))};
}

inline Result<> no_handler(LibraryView library, WilyAction action) {
    return missing(library, "handler for the action", action);
}

/// The place for an agent in a table by index, which grows to hold it.
template <class T>
T& place_of(std::vector<T>& table, WilyAgent agent) {
    const std::size_t index = WILY_ID_INDEX(agent);
    if (table.size() <= index) table.resize(index + 1);
    return table[index];
}

class Performers {
public:
    using Factory = std::function<std::unique_ptr<Action>()>;

    std::unordered_map<WilyAction, Factory> factories;
    Factory fallback;

    /// Returns whether the action has ended already.
    bool start(Frame& frame, WilyAgent agent, WilyTicket ticket, WilyAction action, Span<WilyValue> arguments) {
        // If it has been despawned since the Start was issued, its Stop will find nothing to stop.
        const std::optional<Context> context = frame.context_of(agent);
        if (!context) return false;
        Instance* instance = vacant_instance(*context, action);
        if (!instance) {
            frame.note(no_handler(frame.world.library(), action));
            return frame.take(frame.world.finish(ticket, WILY_OUTCOME_FAILURE));
        }
        if (std::exchange(instance->phase, Phase::idle) == Phase::winding_down) {
            frame.note(frame.world.acknowledge_stop(instance->ticket));
        }
        instance->ticket = ticket;
        instance->call.arguments.assign(arguments.begin(), arguments.end());
        instance->call.elapsed = 0;
        if (!instance->action->can_perform(*context, instance->call)) {
            frame.note(frame.world.finish(ticket, WILY_OUTCOME_FAILURE));
            return true;
        }
        instance->phase = Phase::running;
        return instance->report(frame, *context, instance->action->start(*context, instance->call));
    }

    void update(const WilyCommand& command, Span<WilyValue> arguments) {
        if (Instance* instance = running(command)) instance->call.arguments.assign(arguments.begin(), arguments.end());
    }

    /// Returns whether a slow stop was acknowledged at once.
    bool stop(Frame& frame, const WilyCommand& command) {
        Instance* instance = running(command);
        if (!instance) return frame.take(frame.world.acknowledge_stop(command.ticket));
        const Context context = frame.context(command.agent, place_of(agents_, command.agent).entity);
        instance->phase = Phase::idle;
        instance->action->stop(context, instance->call, {Progress::running, command.stop_reason});
        const bool is_slow = frame.world.library().action_info(command.action).value_or({}).stops_slowly != 0;
        if (!is_slow || !frame.world.contains(command.agent)) return false;
        instance->phase = Phase::winding_down;
        instance->call.elapsed = 0;
        return instance->wind_down(frame, context);
    }

    /// Gives each run its frame, and drops what despawned agents have left behind.
    void tick(Frame& frame) {
        for (Performer& performer : agents_) {
            if (!performer.agent) continue;
            bool awaits_stop = false;
            for (Instance& instance : performer.instances) {
                if (instance.phase != Phase::idle && frame.world.contains(performer.agent)) {
                    instance.tick(frame, frame.context(performer.agent, performer.entity));
                }
                awaits_stop |= instance.phase == Phase::running;
            }
            if (!awaits_stop && !frame.world.contains(performer.agent)) performer = {};
        }
    }

    /// Stops every run without a word to the world, whose tickets are no longer theirs.
    void abandon_all(Frame& frame) {
        for (Performer& performer : std::exchange(agents_, {})) {
            const Context context = frame.context(performer.agent, performer.entity);
            for (Instance& instance : performer.instances) {
                if (instance.phase != Phase::running) continue;
                instance.action->stop(context, instance.call, {Progress::running, WILY_STOP_RELOADED});
            }
        }
    }

private:
    enum class Phase { idle, running, winding_down };

    struct Instance {
        std::unique_ptr<Action> action;
        Call call;
        Phase phase;
        WilyTicket ticket;

        void tick(Frame& frame, const Context& context) {
            // To the microsecond, as the world counts: ten frames of 0.1 s make exactly one second.
            call.elapsed = (std::round(call.elapsed * 1e6) + static_cast<double>(frame.micros)) / 1e6;
            if (phase == Phase::winding_down) {
                wind_down(frame, context);
            } else {
                report(frame, context,
                       action->can_perform(context, call) ? action->tick(context, call) : Progress::failure);
            }
        }

        bool wind_down(Frame& frame, const Context& context) {
            if (!action->wind_down(context, call)) return false;
            phase = Phase::idle;
            return frame.take(frame.world.acknowledge_stop(ticket));
        }

        /// Returns whether the run is over.
        bool report(Frame& frame, const Context& context, Progress progress) {
            if (progress == Progress::running) return false;
            phase = Phase::idle;
            action->stop(context, call, {progress, WILY_STOP_NONE});
            frame.note(frame.world.finish(ticket,
                                          progress == Progress::success ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE));
            return true;
        }
    };

    struct Performer {
        WilyAgent agent = 0;
        /// Kept for the Stops that follow a despawn, when the world no longer knows it.
        WilyEntity entity = 0;
        std::vector<Instance> instances;
    };

    Instance* vacant_instance(const Context& context, WilyAction action) {
        Performer& performer = place_of(agents_, context.agent);
        if (performer.agent != context.agent) performer = {context.agent, context.entity, {}};
        for (Instance& instance : performer.instances) {
            if (instance.call.action == action && instance.phase != Phase::running) return &instance;
        }
        const auto own = factories.find(action);
        const Factory& make = own != factories.end() ? own->second : fallback;
        std::unique_ptr<Action> made = make ? make() : nullptr;
        if (!made) return nullptr;
        return &performer.instances.emplace_back(Instance{std::move(made), {action, {}, 0}, Phase::idle, 0});
    }

    Instance* running(const WilyCommand& command) {
        for (Instance& instance : place_of(agents_, command.agent).instances) {
            if (instance.phase == Phase::running && instance.ticket == command.ticket) return &instance;
        }
        return nullptr;
    }

    /// By the agent's index.
    std::vector<Performer> agents_;
};

}  // namespace wily::detail

#endif  // WILY_PERFORMERS_HPP
