// One frame: poses in, and commands and queries out.

#include "Plain/WilyHost.h"

namespace wily::unreal {

void Host::tick(double seconds) {
    // What is left of a longer chain of instant actions waits for the next frame.
    constexpr int max_settles = 64;

    advance_runs(seconds);
    for (const auto& [entity, member] : members_) {
        if (member.is_present) read_pose(member);
    }
    note("The step", world.step(seconds));
    for (int settles = 0; settles < max_settles; ++settles) {
        has_news_ = has_shifted_ = false;
        const Commands commands = world.take_commands().value_or(Commands());
        for (const WilyCommand& command : commands) carry_out(command, commands.arguments(command));
        const Queries queries = world.take_queries().value_or(Queries());
        ask(queries.keys, queries.questions);
        for (const WilySightQuery& query : queries.sights) note("Sight", world.answer_sight(query.id, is_clear(query)));
        if (!has_news_ && queries.sights.empty()) break;
        note("A settle", world.settle());
    }
}

void Host::read_pose(const Member& member) {
    WilyVec3 position{}, facing{};
    member.body->read_pose(position, facing);
    note(member.name, world.set_pose(member.body->entity_, position, facing));
}

Result<> Host::shift_origin(WilyVec3 offset) {
    if (Result<> shifted = world.shift_origin(offset); !shifted) return shifted;
    has_shifted_ = true;
    for (auto& [entity, member] : members_) {
        // Only the world knows which arguments are directions, and so stay.
        const Span<WilyRunningAction> actions = world.running_actions(member.agent).value_or({});
        for (const WilyRunningAction& each : actions) {
            for (auto& [serial, running] : member.runs) {
                if (running.ticket != each.ticket) continue;
                running.run.arguments = arguments_of(each.action, {each.arguments, each.argument_count});
                member.body->shift(running.run);
            }
        }
    }
    return {};
}

// Actions.

Serial Host::next_serial() {
    static Serial last = 0;
    return ++last;
}

void Host::advance_runs(double seconds) {
    std::vector<std::pair<Body*, Serial>> due;
    for (const auto& [entity, member] : members_) {
        for (const auto& each : member.runs) due.emplace_back(member.body, each.first);
    }
    for (const auto& [body, ticket] : due) {
        const Running* running = find_run(*body, ticket);
        if (running && !running->is_winding_down) {
            body->advance(ticket, seconds);
        } else if (running && body->wind_down(ticket)) {
            acknowledge_stop(*body, ticket);
        }
    }
}

void Host::start(WilyAgent agent, WilyTicket ticket, WilyAction action, Span<WilyValue> values) {
    Member* member = member_of_agent(agent);
    if (!member || !member->is_present) return;
    Body& body = *member->body;
    const Run run{next_serial(), world.library().name_of(action).value_or(""),
                  arguments_now(agent, ticket, action, values)};
    // A slow stop that nobody acknowledged is over once the action starts again.
    for (const auto& [serial, earlier] : member->runs) {
        if (!earlier.is_winding_down || earlier.run.action != run.action) continue;
        acknowledge_stop(body, serial);
        break;
    }
    member->runs.emplace(run.ticket, Running{run, ticket, false});
    if (body.start(run)) return;
    report_(member->name + ": nobody performs the action `" + run.action + "`, so it fails");
    finish(body, run.ticket, false);
}

void Host::carry_out(const WilyCommand& command, Span<WilyValue> values) {
    if (command.kind == WILY_COMMAND_START) return start(command.agent, command.ticket, command.action, values);
    Member* member = member_of_agent(command.agent);
    Running* running = nullptr;
    if (member) {
        for (auto& each : member->runs) running = each.second.ticket == command.ticket ? &each.second : running;
    }
    if (!running) {
        if (command.kind == WILY_COMMAND_STOP) has_news_ |= world.acknowledge_stop(command.ticket).value_or(false);
        return;
    }
    Body& body = *member->body;
    if (command.kind == WILY_COMMAND_UPDATE) {
        running->run.arguments = arguments_of(command.action, values);
        return body.retarget(Run(running->run));
    }
    running->is_winding_down = true;
    const Run run = running->run;
    body.stop(run, command.stop_reason);
    const bool is_slow = world.library().action_info(command.action).value_or({}).stops_slowly != 0;
    if (!is_slow || body.wind_down(run.ticket)) acknowledge_stop(body, run.ticket);
}

void Host::finish(Body& body, Serial ticket, bool succeeded) {
    const Running* running = find_run(body, ticket);
    if (!running || running->is_winding_down) return;
    const WilyOutcome outcome = succeeded ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE;
    has_news_ |= world.finish(running->ticket, outcome).value_or(false);
    const auto ended = member_of(body.entity_)->runs.extract(ticket);
    body.stop(ended.mapped().run, WILY_STOP_NONE);
    body.release(ticket);
}

void Host::acknowledge_stop(Body& body, Serial ticket) {
    const Running* running = find_run(body, ticket);
    if (!running || !running->is_winding_down) return;
    has_news_ |= world.acknowledge_stop(running->ticket).value_or(false);
    member_of(body.entity_)->runs.erase(ticket);
    body.release(ticket);
}

void Host::abandon(Body& body, const std::map<Serial, Running>& runs, WilyStopReason reason) {
    for (const auto& [ticket, running] : runs) {
        if (!running.is_winding_down) body.stop(running.run, reason);
        body.release(ticket);
    }
}

std::vector<Run> Host::runs_of(const Body& body) {
    std::vector<Run> runs;
    for (const auto& [ticket, running] : member_of(body.entity_)->runs) {
        if (!running.is_winding_down) runs.push_back(running.run);
    }
    return runs;
}

Host::Running* Host::find_run(const Body& body, Serial ticket) {
    Member* member = member_of(body.entity_);
    if (!member) return nullptr;
    const auto found = member->runs.find(ticket);
    return found == member->runs.end() ? nullptr : &found->second;
}

std::vector<Field> Host::arguments_of(WilyAction action, Span<WilyValue> values) const {
    const WilyActionInfo info = world.library().action_info(action).value_or({});
    return describe({info.parameters, info.parameter_count}, values);
}

std::vector<Field> Host::arguments_now(WilyAgent agent, WilyTicket ticket, WilyAction action, Span<WilyValue> taken) {
    if (has_shifted_) {
        const Span<WilyRunningAction> actions = world.running_actions(agent).value_or({});
        for (const WilyRunningAction& each : actions) {
            if (each.ticket == ticket) return arguments_of(action, {each.arguments, each.argument_count});
        }
    }
    return arguments_of(action, taken);
}

// Queries.

void Host::ask(Span<WilyKeyQuery> keys, Span<WilyQuestion> questions) {
    for (const WilyKeyQuery& query : keys) ask({query.id, query.agent, query.key, nullptr, 0});
    for (const WilyQuestion& question : questions) ask(question);
}

void Host::ask(const WilyQuestion& question) {
    const Member* member = member_of_agent(question.agent);
    if (!member || !member->is_present) return;
    Body& body = *member->body;
    const std::string name = member->name;
    const Span<WilyFieldInfo> parameters = world.library().parameters(question.key).value_or({});
    const Query query{question.id, era_, world.library().name_of(question.key).value_or(""),
                      describe(parameters, {question.arguments, question.argument_count})};
    if (body.take_query(query)) return;
    const std::optional<Value> value =
        parameters.empty() ? body.answer(query.key) : body.answer_question(query.key, query.arguments);
    if (!value) return report_(name + ": nobody answers the question `" + query.key + "`");
    note(name, world.answer(query.id, *value));
    has_news_ = true;
}

Result<> Host::answer(const Query& query, const Datum& datum) {
    if (query.era != era_) return {};
    const Result<WilyKeyInfo> key = find_key(world.library(), query.key);
    if (!key) return key.error();
    const Result<Value> value = resolve(datum, key.value());
    if (!value) return value.error();
    has_news_ = true;
    return outcome_of(world.answer(query.id, value.value()));
}

/// Looks from the viewer's eyes at the target's middle, and then at its head, which may show over a wall.
bool Host::is_clear(const WilySightQuery& query) const {
    const auto plus = [](WilyVec3 a, WilyVec3 b) { return WilyVec3{a.x + b.x, a.y + b.y, a.z + b.z}; };
    const auto same = [](WilyVec3 a, WilyVec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; };
    const Body *viewer = body_of(query.viewer), *target = body_of(query.target);
    if (!viewer) return false;
    const WilyVec3 eyes = plus(query.from, viewer->eye_offset());
    if (!target) return viewer->can_see_entity(query.target, eyes, query.to);
    if (viewer->can_see(*target, eyes, query.to)) return true;
    const WilyVec3 head = plus(query.to, target->eye_offset());
    // A noise is made at a place, which need not be where its source is.
    const bool is_there = same(query.to, world.entity_info(query.target).value_or({}).position);
    return is_there && !same(head, query.to) && viewer->can_see(*target, eyes, head);
}

}  // namespace wily::unreal
