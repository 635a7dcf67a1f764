// Callbacks, for games that prefer them to reading commands.

#ifndef WILY_DRIVER_HPP
#define WILY_DRIVER_HPP

#include "performers.hpp"

namespace wily {

/// Runs a world's frame, and calls the game back for its actions and its facts, in the order that Rust's does.
///
/// A driver serves one world, which it borrows for each `update`. Destroying it stops nothing: despawn the agents
/// and update once more if the game needs their `stop`s.
class Driver {
public:
    /// Says how an action is performed. `make` is called for each agent, when it first does the action.
    Driver& action_factory(WilyAction id, std::function<std::unique_ptr<Action>()> make) {
        performers_.factories[id] = std::move(make);
        return *this;
    }

    /// The same, where each agent gets a copy of `prototype`. That is an Action, or a function that stands for
    /// Action::tick.
    template <class Prototype>
    Driver& action(WilyAction id, Prototype prototype) {
        return action_factory(id, copies_of(std::move(prototype)));
    }

    /// As `action`, for every action without a handler of its own. Call::action tells them apart.
    template <class Prototype>
    Driver& other_actions(Prototype prototype) {
        performers_.fallback = copies_of(std::move(prototype));
        return *this;
    }

    /// Keeps a bool key of every agent equal to a function. It is read before each step, and again when an
    /// action ends in its `start`, so that a plan sees the effect.
    Driver& belief(WilyKey key, std::function<bool(const Context&)> holds) {
        beliefs_.push_back({key, std::move(holds)});
        return *this;
    }

    /// Calls a function for each agent in its first frame, and then once in that many seconds, to write whatever
    /// keys it likes. Agents take turns, so the cost is spread over the frames. Zero is every frame.
    Result<> sensor(double interval, std::function<void(const Context&)> sense) {
        if (!is_duration(interval)) return not_a_duration("a sensor's interval");
        sensors_.push_back({micros(interval), std::move(sense)});
        return {};
    }

    /// Answers an asked key, in the frame that asks.
    Driver& answer(WilyKey key, std::function<Value(const Context&)> reply) {
        return answer_question(key, [reply = std::move(reply)](const Context& context, Span<WilyValue>) {
            return reply(context);
        });
    }

    /// The same for a question, with a value for each of its parameters.
    Driver& answer_question(WilyKey key, std::function<Value(const Context&, Span<WilyValue>)> reply) {
        answers_[key] = [reply = std::move(reply)](const Context& context, WilyAsk, Span<WilyValue> arguments) {
            return std::optional<Value>(reply(context, arguments));
        };
        return *this;
    }

    /// Hands each query of an asked key or a question to a function, with arguments that last until it returns. The
    /// game calls World::answer when it knows. After a restore, drop the queries that the game still has: `resume`
    /// hands over those of the save.
    Driver& answer_later(WilyKey key, std::function<void(const Context&, WilyAsk, Span<WilyValue>)> begin) {
        answers_[key] = [begin = std::move(begin)](const Context& context, WilyAsk query, Span<WilyValue> arguments) {
            begin(context, query, arguments);
            return std::optional<Value>();
        };
        return *this;
    }

    /// Answers sight queries, in the frame that asks: true if nothing is in the way.
    Driver& line_of_sight(std::function<bool(const WilySightQuery&)> is_clear) {
        line_of_sight_ = std::move(is_clear);
        return *this;
    }

    /// Finds at start-up the first action with no handler, or asked key or question with no answer.
    Result<> validate(LibraryView library) const {
        for (const WilyActionInfo& each : library.actions()) {
            if (!performers_.fallback && !performers_.factories.count(each.action)) {
                return detail::no_handler(library, each.action);
            }
        }
        for (const WilyKeyInfo& each : library.keys()) {
            if (each.is_asked && !answers_.count(each.key)) return no_answer(library, each.key);
        }
        return {};
    }

    /// Runs one frame: ticks the running actions, runs sensors and beliefs, steps the world by `dt` seconds, and
    /// then starts and stops actions, answers queries and settles until the world is quiet.
    ///
    /// A negative or non-finite `dt` is refused, and nothing is done. After any other error the frame is still run
    /// to its end, and the first is returned: an action with no handler has failed, and a query with no answer is
    /// left to expire.
    Result<> update(World& world, double dt) {
        if (!is_duration(dt)) return not_a_duration("`dt`");
        detail::Frame frame{world, dt, {}};
        // What the game has caused since the last frame, such as the Stops of a despawn.
        carry_out_commands(frame);
        performers_.tick(frame);
        observe(frame);
        frame.note(world.step(dt));
        for (int settles = 0; settles < max_settles; ++settles) {
            const bool has_news = carry_out_commands(frame);
            if (!answer_queries(frame) && !has_news) break;
            frame.note(world.settle());
        }
        return std::move(frame.outcome);
    }

    /// Falls in with a world that has just been restored: stops the actions that were running, starts those of the
    /// save from their beginning, and answers its open queries.
    Result<> resume(World& world, const Restored& restored) {
        detail::Frame frame{world, 0, {}};
        performers_.abandon_all(frame);
        for (const WilyRunningAction& each : restored.resume) {
            performers_.start(frame, each.agent, each.ticket, each.action, {each.arguments, each.argument_count});
        }
        answer_all(frame, restored.queries, restored.questions);
        return std::move(frame.outcome);
    }

private:
    /// What is left of a longer chain of instant actions waits for the next frame.
    static constexpr int max_settles = 64;

    struct Belief {
        WilyKey key;
        std::function<bool(const Context&)> holds;
    };

    struct Sensor {
        std::uint64_t interval;
        std::function<void(const Context&)> sense;

        /// Whether one of the agent's turns falls within `length` microseconds after `now`.
        bool is_due(WilyAgent agent, std::uint64_t now, std::uint64_t length) const {
            if (length >= interval) return true;
            // Multiples of the golden ratio spread any number of agents evenly over the interval.
            const std::uint64_t offset = high_product(WILY_ID_INDEX(agent) * 0x9e3779b97f4a7c15ull, interval);
            return (now % interval + offset) % interval + length >= interval;
        }
    };

    template <class Function>
    struct TickOnly final : Action {
        explicit TickOnly(Function from) : function(std::move(from)) {}
        Progress tick(const Context& context, const Call& call) override { return function(context, call); }
        Function function;
    };

    template <class Prototype>
    static detail::Performers::Factory copies_of(Prototype prototype) {
        using Made = std::conditional_t<std::is_base_of_v<Action, Prototype>, Prototype, TickOnly<Prototype>>;
        return [prototype = std::move(prototype)] { return std::unique_ptr<Action>(new Made(prototype)); };
    }

    /// The upper half of a 128-bit product.
    static std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
        const std::uint64_t low = 0xffffffffu;
        const std::uint64_t middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
        return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32);
    }

    static bool is_duration(double seconds) { return seconds >= 0 && std::isfinite(seconds); }
    static std::uint64_t micros(double seconds) {
        return static_cast<std::uint64_t>(std::round(std::fmin(seconds, 9e12) * 1e6));
    }
    static Error not_a_duration(const std::string& what) {
        return {WILY_ERROR_INVALID_ARGUMENT, what + " must be a finite number of seconds, zero or more"};
    }
    static Result<> no_answer(LibraryView library, WilyKey key) {
        return detail::missing(library, "answer for the asked key", key);
    }

    /// Returns whether the world was told something that lets an agent go on.
    bool carry_out_commands(detail::Frame& frame) {
        const Commands commands = frame.take(frame.world.take_commands());
        bool has_news = false;
        for (const WilyCommand& command : commands) {
            if (command.kind == WILY_COMMAND_STOP) {
                has_news |= performers_.stop(frame, command);
            } else if (command.kind == WILY_COMMAND_UPDATE) {
                performers_.update(command, commands.arguments(command));
            } else if (performers_.start(frame, command.agent, command.ticket, command.action,
                                         commands.arguments(command))) {
                refresh_beliefs(frame, command.agent);
                has_news = true;
            }
        }
        return has_news;
    }

    /// Returns whether there were any.
    bool answer_queries(detail::Frame& frame) {
        const Queries queries = frame.take(frame.world.take_queries());
        answer_all(frame, queries.keys, queries.questions);
        for (const WilySightQuery& query : queries.sights) {
            if (line_of_sight_) {
                frame.note(frame.world.answer_sight(query.id, line_of_sight_(query)));
            } else {
                frame.note(Result<>(Error{WILY_ERROR_REFUSED, "the driver has no line_of_sight for a sight query"}));
            }
        }
        return !queries.keys.empty() || !queries.questions.empty() || !queries.sights.empty();
    }

    void answer_all(detail::Frame& frame, Span<WilyKeyQuery> keys, Span<WilyQuestion> questions) {
        for (const WilyKeyQuery& query : keys) answer_one(frame, {query.id, query.agent, query.key, nullptr, 0});
        for (const WilyQuestion& question : questions) answer_one(frame, question);
    }

    void answer_one(detail::Frame& frame, const WilyQuestion& query) {
        const auto reply = answers_.find(query.key);
        if (reply == answers_.end()) {
            frame.note(no_answer(frame.world.library(), query.key));
        } else if (const auto context = frame.context_of(query.agent)) {
            const auto value = reply->second(*context, query.id, {query.arguments, query.argument_count});
            if (value) frame.note(frame.world.answer(query.id, *value));
        }
    }

    /// Runs the sensors that fall due in the coming step, and then every belief.
    void observe(detail::Frame& frame) {
        if (beliefs_.empty() && sensors_.empty()) return;
        const std::uint64_t now = frame.take(frame.world.stats()).time_micros;
        frame.note(detail::copy_into(roll_, wily_world_copy_agents, frame.world.raw()));
        for (WilyAgent agent : roll_) {
            const bool is_new = std::exchange(detail::place_of(met_, agent), agent) != agent;
            for (Sensor& each : sensors_) {
                if (!is_new && !each.is_due(agent, now, frame.micros)) continue;
                if (const auto context = frame.context_of(agent)) each.sense(*context);
            }
            refresh_beliefs(frame, agent);
        }
    }

    void refresh_beliefs(detail::Frame& frame, WilyAgent agent) {
        for (Belief& each : beliefs_) {
            if (const auto context = frame.context_of(agent))
                frame.note(frame.world.set(agent, each.key, each.holds(*context)));
        }
    }

    detail::Performers performers_;
    std::vector<Belief> beliefs_;
    std::vector<Sensor> sensors_;
    /// Each gives nothing if the game will answer by itself.
    std::unordered_map<WilyKey, std::function<std::optional<Value>(const Context&, WilyAsk, Span<WilyValue>)>> answers_;
    std::function<bool(const WilySightQuery&)> line_of_sight_;
    /// By index, the agent that the sensors last ran for there.
    std::vector<WilyAgent> met_;
    /// A copy of the world's list, which callbacks may change.
    std::vector<WilyAgent> roll_;
};

}  // namespace wily

#endif  // WILY_DRIVER_HPP
