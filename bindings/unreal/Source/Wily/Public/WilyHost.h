// The plugin's logic, in plain C++ so that it can be tested with no engine. The other files only convert types.

#pragma once

#include <algorithm>
#include <map>
#include <wily.hpp>

namespace wily::unreal {

/// A parameter of an action or a question, and its value.
struct Argument {
    std::string_view name;
    Value value;
};

/// An actor, as the host sees it. From any of these calls it may finish actions, write keys, join and leave.
class Body {
public:
    virtual ~Body() = default;

    virtual void read_pose(WilyVec3& position, WilyVec3& facing) const = 0;
    /// A Start, or with `is_update` new arguments for a running action.
    virtual void perform(WilyTicket ticket, std::string_view action, Span<Argument> arguments, bool is_update) = 0;
    virtual void stop(WilyTicket ticket, std::string_view action) = 0;
    virtual bool can_see(const Body& target, WilyVec3 from, WilyVec3 to) const = 0;
    virtual Value answer(std::string_view key) = 0;
    /// To give nothing is an error of the tick, and leaves the query to expire.
    virtual std::optional<Value> answer_question(std::string_view /*key*/, Span<Argument>) { return std::nullopt; }
};

/// Names from the asset. Any may be empty: a body with no brain, such as the player's, is only there to be sensed.
struct Role {
    std::string name, brain, senses, team;
};

/// One of Unreal's worlds: Z up, in centimetres.
class Host {
public:
    static Result<Host> create(LibraryView library) {
        WorldSettings settings;
        settings.up_axis = WILY_AXIS_Z;
        settings.units_per_metre = 100;
        Result<World> made = World::create(library, settings);
        if (!made) return made.error();
        return Host(std::move(made).value());
    }

    /// Gives a body an entity that is never zero and never used again. A refusal changes nothing.
    Result<WilyEntity> join(Body& body, const Role& role) {
        const LibraryView library = world.library();
        const Result<WilyBrain> brain = role.brain.empty() ? WilyBrain{} : library.brain(role.brain);
        const Result<WilySenses> senses = role.senses.empty() ? WilySenses{} : library.senses(role.senses);
        const Result<WilyTeam> team = role.team.empty() ? WilyTeam{} : library.team(role.team);
        for (const auto* id : {&brain, &senses, &team}) {
            if (!*id) return id->error();
        }
        if (senses.value() && !brain.value()) return Error{WILY_ERROR_INVALID_ARGUMENT, "senses need a brain"};

        const WilyEntity entity = ++last_entity_;
        const Result<WilyAgent> agent = brain.value() ? world.spawn(brain.value(), entity, role.name) : WilyAgent{};
        if (!agent) return agent.error();
        members_[entity] = {&body, agent.value(), {}};
        if (agent.value()) entities_[agent.value()] = entity;
        Result<> settled_in = world.set_team(entity, team.value());
        if (settled_in && senses.value()) settled_in = world.set_senses(agent.value(), senses.value());
        if (settled_in) return entity;
        leave(entity);
        return settled_in.error();
    }

    /// Stops the body's actions now, since it may be gone by the next tick, and never calls it again.
    void leave(WilyEntity entity) {
        const auto gone = members_.extract(entity);
        if (!gone) return;
        entities_.erase(gone.mapped().agent);
        if (world.contains(gone.mapped().agent)) note(world.despawn(gone.mapped().agent));
        note(world.remove_entity(entity));
        for (const auto& [ticket, action] : gone.mapped().running)
            gone.mapped().body->stop(ticket, action_name(action));
    }

    /// Null for an entity that has left.
    Body* body_of(WilyEntity entity) const {
        const auto found = members_.find(entity);
        return found == members_.end() ? nullptr : found->second.body;
    }

    /// A ticket that is stale, or another body's, is ignored.
    void finish(WilyEntity entity, WilyTicket ticket, bool succeeded) {
        const auto found = members_.find(entity);
        if (found == members_.end() || !found->second.running.erase(ticket)) return;
        note(world.finish(ticket, succeeded ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE));
        has_news_ = true;
    }

    /// Writes a key of the entity's agent, or of its group or the world if that is the key's scope.
    Result<> set(WilyEntity entity, std::string_view key_name, const Value& value) {
        const Result<WilyKey> key = world.library().key(key_name);
        if (!key) return key.error();
        const WilyAgent agent = agent_of(entity);
        return world.set(agent ? agent : WILY_OWNER_WORLD, key.value(), value);
    }

    /// Runs a frame to its end, and returns the first error since the last.
    Result<> tick(double seconds) {
        for (const auto& [entity, member] : members_) {
            WilyVec3 position{}, facing{};
            member.body->read_pose(position, facing);
            note(world.set_pose(entity, position, facing));
        }
        note(world.step(seconds));
        for (int settles = 0; settles < max_settles; ++settles) {
            has_news_ = false;
            const Commands commands = world.take_commands().value_or(Commands());
            for (const WilyCommand& command : commands) carry_out(command, commands.arguments(command));
            answer_queries();
            if (!has_news_) break;
            note(world.settle());
        }
        if (Debugger::is_supported()) note(Debugger(world).update());
        return std::exchange(outcome_, {});
    }

    /// Zero for an entity with no brain, or one that has left.
    WilyAgent agent_of(WilyEntity entity) const { return world.entity_info(entity).value_or({}).agent; }

    /// For everything else: the overlay, noises, reloads and the recorder. Leave stepping it to `tick`.
    World world;

private:
    /// What is left of a longer chain of instant actions waits for the next frame.
    static constexpr int max_settles = 64;

    struct Member {
        Body* body;
        WilyAgent agent;
        std::map<WilyTicket, WilyAction> running;
    };

    explicit Host(World made) : world(std::move(made)) {}

    template <class T>
    void note(const Result<T>& result) {
        if (outcome_ && !result.ok()) outcome_ = result.error();
    }

    std::string action_name(WilyAction action) const { return world.library().name_of(action).value_or(""); }

    /// Null once it has left, which a callback earlier in the same batch may have caused.
    Member* member_of(WilyAgent agent) {
        const auto found = entities_.find(agent);
        return found == entities_.end() ? nullptr : &members_.find(found->second)->second;
    }

    void carry_out(const WilyCommand& command, Span<WilyValue> values) {
        Member* member = member_of(command.agent);
        if (command.kind == WILY_COMMAND_STOP) {
            if (member && member->running.erase(command.ticket))
                member->body->stop(command.ticket, action_name(command.action));
            return;
        }
        if (member && command.kind == WILY_COMMAND_START) member->running[command.ticket] = command.action;
        if (!member || !member->running.count(command.ticket)) return;
        const WilyActionInfo action = world.library().action_info(command.action).value_or({});
        member->body->perform(command.ticket, action_name(command.action),
                              named({action.parameters, action.parameter_count}, values),
                              command.kind == WILY_COMMAND_UPDATE);
    }

    static std::vector<Argument> named(Span<WilyFieldInfo> parameters, Span<WilyValue> values) {
        std::vector<Argument> arguments;
        for (std::size_t place = 0; place < values.size() && place < parameters.size(); ++place) {
            // A parameter that a reload has removed keeps its place, with no name.
            if (parameters[place].name.length > 0) arguments.push_back({view(parameters[place].name), values[place]});
        }
        return arguments;
    }

    void answer_question(const WilyQuestion& question) {
        const Member* member = member_of(question.agent);
        if (!member) return;
        const std::string key = world.library().name_of(question.key).value_or("");
        const Span<WilyFieldInfo> parameters = world.library().parameters(question.key).value_or({});
        const auto value =
            member->body->answer_question(key, named(parameters, {question.arguments, question.argument_count}));
        if (value) {
            note(world.answer(question.id, *value));
        } else {
            note(Result<>(Error{WILY_ERROR_REFUSED, "the actor has no answer for the question `" + key + "`"}));
        }
    }

    void answer_queries() {
        const Queries queries = world.take_queries().value_or(Queries());
        for (const WilyKeyQuery& query : queries.keys) {
            const Member* member = member_of(query.agent);
            if (member)
                note(world.answer(query.id, member->body->answer(world.library().name_of(query.key).value_or(""))));
        }
        for (const WilyQuestion& question : queries.questions) answer_question(question);
        for (const WilySightQuery& query : queries.sights) {
            const Body *viewer = body_of(query.viewer), *target = body_of(query.target);
            note(world.answer_sight(query.id, viewer && target && viewer->can_see(*target, query.from, query.to)));
        }
        has_news_ |= !queries.keys.empty() || !queries.questions.empty() || !queries.sights.empty();
    }

    std::map<WilyEntity, Member> members_;
    /// The world no longer knows the entity of an agent that a reload has despawned, and its Stops are still due.
    std::map<WilyAgent, WilyEntity> entities_;
    WilyEntity last_entity_ = 0;
    bool has_news_ = false;
    Result<> outcome_;
};

/// A line in the Gameplay Debugger's markup. Braces there enclose a colour, so the text's own become brackets.
inline std::string markup(WilyText line, WilyColor color) {
    std::string plain(view(line));
    std::replace(plain.begin(), plain.end(), '{', '(');
    std::replace(plain.begin(), plain.end(), '}', ')');
    return "{R=" + std::to_string(color.r) + ",G=" + std::to_string(color.g) + ",B=" + std::to_string(color.b) + "}" +
           plain;
}

}  // namespace wily::unreal
