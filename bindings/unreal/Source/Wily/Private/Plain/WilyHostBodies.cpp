// Who is in the world, and in what role.

#include "Plain/WilyHost.h"
#include "Plain/WilyNames.h"

namespace wily::unreal {

Host::Host(World made, Report report) : world(std::move(made)), report_(std::move(report)) {}

Result<> Host::join(Body& body, WilyEntity entity, std::string name, const Role& role) {
    if (body_of(entity)) {
        return Error{WILY_ERROR_REFUSED, name + " has a Wily Agent already: put one on a pawn or on its controller"};
    }
    Member& member = members_[entity];
    member.body = &body;
    member.name = fit_name(name);
    body.entity_ = entity;
    Result<> joined = cast(body, role);
    if (!joined) members_.erase(std::exchange(body.entity_, 0));
    return joined;
}

void Host::leave(Body& body, WilyStopReason reason) {
    // First, while what it does in stopping can still reach the keys of its group.
    if (Member* member = member_of(body.entity_)) abandon(body, std::exchange(member->runs, {}), reason);
    if (auto gone = members_.extract(std::exchange(body.entity_, 0))) {
        entities_.erase(gone.mapped().agent);
        forget(gone.key());
    }
}

void Host::forget(WilyEntity entity) {
    if (const WilyAgent agent = agent_of(entity)) note("Despawning", world.despawn(agent));
    // An entity that only holds claims can be removed once it has been introduced.
    note("Removing an entity", world.set_team(entity, 0));
    note("Removing an entity", remove_entity(entity));
}

void Host::set_name(WilyEntity entity, std::string_view name) {
    const std::string& fitted = names_[entity] = fit_name(name);
    note("Naming an entity", world.set_entity_name(entity, fitted));
    if (name.empty()) names_.erase(entity);
}

Result<> Host::remove_entity(WilyEntity entity) {
    const Result<> removed = world.remove_entity(entity);
    const auto named = names_.find(entity);
    return removed && named != names_.end() ? world.set_entity_name(entity, named->second) : removed;
}

Result<> Host::cast(Body& body, const Role& role) {
    const LibraryView library = world.library();
    const Result<WilyBrain> brain = role.brain.empty() ? WilyBrain{} : library.brain(role.brain);
    const Result<WilySenses> senses = role.senses.empty() ? WilySenses{} : library.senses(role.senses);
    const Result<WilyTeam> team = role.team.empty() ? WilyTeam{} : library.team(role.team);
    for (const auto* id : {&brain, &senses, &team}) {
        if (!*id) return id->error();
    }
    if (senses.value() && !brain.value()) return Error{WILY_ERROR_INVALID_ARGUMENT, "senses need a brain"};

    Member& member = *member_of(body.entity_);
    Role before = member.role;
    if (brain.value() && !member.agent) {
        const Result<WilyAgent> agent = world.spawn(brain.value(), body.entity_, member.name);
        if (!agent) return agent.error();
        set_agent(member, agent.value());
        note(member.name, world.set_paused(member.agent, member.is_paused || !member.is_present));
        before = {role.brain, "", before.team, 0};
    } else if (!brain.value() && member.agent) {
        note(member.name, world.despawn(member.agent));
        set_agent(member, 0);
    }
    if (const WilyAgent agent = member.agent) {
        if (role.brain != before.brain) {
            const Result<> changed = world.set_brain(agent, brain.value());
            if (!changed) return changed;
        }
        if (role.senses != before.senses) note(member.name, world.set_senses(agent, senses.value()));
        if (role.group != before.group) note(member.name, world.set_group(agent, role.group));
    }
    if (role.team != before.team && member.is_present) note(member.name, world.set_team(body.entity_, team.value()));
    member.role = role;
    body.recast(role);
    if (!member.agent) abandon(body, std::exchange(member.runs, {}), WILY_STOP_BRAIN_CHANGED);
    return {};
}

void Host::set_present(Body& body, bool is_present) {
    Member& member = *member_of(body.entity_);
    if (std::exchange(member.is_present, is_present) == is_present) return;
    apply_presence(member);
    if (!is_present) abandon(body, std::exchange(member.runs, {}), WILY_STOP_DESPAWNED);
}

/// An entity has a pose exactly while its body is present, which is how a save tells.
void Host::apply_presence(Member& member) {
    const WilyEntity entity = member.body->entity_;
    if (member.agent) note(member.name, world.set_paused(member.agent, member.is_paused || !member.is_present));
    note(member.name, world.set_visible(entity, member.is_visible));
    if (member.is_present) {
        note(member.name, world.set_team(entity, world.library().team(member.role.team).value_or(0)));
        read_pose(member);
    } else {
        restart(*member.body);
        note(member.name, remove_entity(entity));
    }
}

Result<> Host::set_paused(Body& body, bool is_paused) {
    Member& member = *member_of(body.entity_);
    member.is_paused = is_paused;
    return member.agent ? world.set_paused(member.agent, is_paused || !member.is_present) : Result<>();
}

Result<> Host::set_visible(Body& body, bool is_visible) {
    member_of(body.entity_)->is_visible = is_visible;
    return world.set_visible(body.entity_, is_visible);
}

void Host::restart(Body& body) {
    Member& member = *member_of(body.entity_);
    if (!member.agent) return;
    note(member.name, world.end_override(member.agent));
    const WilyBrain brain = world.agent_info(member.agent).value_or({}).brain;
    note(member.name, world.set_brain(member.agent, brain));
    // A restore cannot tell which brain an override has set aside.
    member.role.brain = world.library().name_of(brain).value_or("");
    body.recast(member.role);
}

Result<> Host::remove_group(WilyGroup group) {
    for (auto& [entity, member] : members_) {
        if (member.role.group != group) continue;
        member.role.group = 0;
        member.body->recast(member.role);
    }
    return world.remove_group(group);
}

Result<Losses> Host::reload(LibraryView edited) {
    Result<Losses> losses = world.reload(edited);
    if (!losses) return losses;
    for (const WilyLostAgent& lost : losses->agents) {
        if (Body* body = body_of(lost.entity)) leave(*body, WILY_STOP_RELOADED);
    }
    for (const auto& [entity, member] : members_) mend_role(member);
    return losses;
}

/// An edit may take away a member's senses or team, and a later one bring them back.
void Host::mend_role(const Member& member) {
    const Role actual = role_in_world(member);
    if (actual.senses.empty() && !member.role.senses.empty()) {
        const Result<WilySenses> senses = world.library().senses(member.role.senses);
        note(member.name, senses ? world.set_senses(member.agent, senses.value()) : senses.error());
    }
    if (actual.team.empty() && !member.role.team.empty()) {
        const Result<WilyTeam> team = world.library().team(member.role.team);
        note(member.name, team ? world.set_team(member.body->entity_, team.value()) : team.error());
    }
}

void Host::resume(const Restored& restored, const std::map<WilyEntity, WilyEntity>& renumbered,
                  const std::map<WilyEntity, Standing>& standings) {
    era_ = next_serial();
    has_shifted_ = false;
    entities_.clear();
    std::vector<std::pair<Body*, std::map<Serial, Running>>> replaced;
    for (auto& [before, old] : std::exchange(members_, {})) {
        const WilyEntity entity = old.body->entity_ = renumbered.find(before)->second;
        replaced.emplace_back(old.body, std::exchange(old.runs, {}));
        Member& member = members_[entity] = std::move(old);
        const WilyEntityInfo saved = world.entity_info(entity).value_or({});
        set_agent(member, saved.agent);
        if (const auto standing = standings.find(entity); standing != standings.end()) {
            member.is_paused = standing->second.is_paused;
            member.is_visible = !standing->second.is_hidden;
            if (standing->second.is_brainless) member.role.brain = member.role.senses = "";
        }
        if (saved.has_pose && saved.agent) member.is_paused = world.agent_info(saved.agent).value_or({}).is_paused;
        member.role = role_in_world(member);
        // A body that the save does not have gets a new agent here.
        note(member.name, cast(*member.body, Role(member.role)));
        if ((saved.has_pose != 0) != member.is_present) apply_presence(member);
    }
    for (const auto& [body, runs] : replaced) abandon(*body, runs, WILY_STOP_RELOADED);
    for (const WilyRunningAction& each : restored.resume) {
        start(each.agent, each.ticket, each.action, {each.arguments, each.argument_count});
    }
    ask(restored.queries, restored.questions);
}

/// The member's role, with whatever a restored world knows better.
Role Host::role_in_world(const Member& member) {
    const auto name_of = [&](std::uint64_t id) { return id ? world.library().name_of(id).value_or("") : ""; };
    const WilyEntityInfo entity = world.entity_info(member.body->entity_).value_or({});
    Role role = member.role;
    if (entity.has_pose) role.team = name_of(entity.team);
    if (!member.agent) return role;
    const WilyAgentInfo agent = world.agent_info(member.agent).value_or({});
    if (!agent.is_overridden || role.brain.empty()) role.brain = name_of(agent.brain);
    if (const Result<Perception> perception = world.perception(member.agent)) role.senses = perception->profile;
    role.group = agent.group;
    return role;
}

void Host::set_agent(Member& member, WilyAgent agent) {
    const auto old = entities_.find(std::exchange(member.agent, agent));
    if (old != entities_.end() && old->second == member.body->entity_) entities_.erase(old);
    if (agent) entities_[agent] = member.body->entity_;
}

Body* Host::body_of(WilyEntity entity) const {
    const auto found = members_.find(entity);
    return found == members_.end() ? nullptr : found->second.body;
}

Standing Host::standing_of(WilyEntity entity) {
    const Member* member = member_of(entity);
    return member ? Standing{member->is_paused, !member->is_visible, !member->agent} : Standing();
}

bool Host::is_absent(WilyEntity entity) {
    const Member* member = member_of(entity);
    return member && !member->is_present;
}

Host::Member* Host::member_of(WilyEntity entity) {
    const auto found = members_.find(entity);
    return found == members_.end() ? nullptr : &found->second;
}

Host::Member* Host::member_of_agent(WilyAgent agent) {
    const auto found = entities_.find(agent);
    return found == entities_.end() ? nullptr : member_of(found->second);
}

}  // namespace wily::unreal
