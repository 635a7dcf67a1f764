// A world, and its frame.

#ifndef WILY_WORLD_HPP
#define WILY_WORLD_HPP

#include "claim.hpp"
#include "library.hpp"

namespace wily {

/// Commands in the order in which to carry them out. Valid until the world's commands are next taken.
class Commands : public Span<WilyCommand> {
public:
    explicit Commands(const WilyCommands& raw = {}) : Span(raw.items, raw.count), arguments_(raw.arguments) {}

    /// One value for each of the action's parameters, as the world's library lists them.
    Span<WilyValue> arguments(const WilyCommand& command) const {
        return {arguments_ + command.first_argument, command.argument_count};
    }

private:
    const WilyValue* arguments_;
};

/// Valid until the world's queries are next taken.
struct Queries {
    explicit Queries(const WilyQueries& raw = {})
        : keys(raw.keys, raw.key_count), sights(raw.sights, raw.sight_count) {}

    Span<WilyKeyQuery> keys;
    Span<WilySightQuery> sights;
    Span<WilyQuestion> questions;
};

/// Valid until the next World::perception.
struct Perception {
    explicit Perception(const WilyPerception& raw)
        : profile(view(raw.profile)),
          targets(raw.targets, raw.target_count),
          shapes(raw.shapes, raw.shape_count),
          obscured(raw.obscured, raw.obscured_count) {}

    std::string_view profile;
    Span<WilyPerceivedTarget> targets;
    Span<WilySenseShape> shapes;
    Span<WilyEntity> obscured;
};

/// What did not survive a change of library. Valid until the world is next restored or reloaded.
struct Losses {
    explicit Losses(const WilyLosses& raw)
        : keys(raw.keys, raw.key_count), actions(raw.actions, raw.action_count), agents(raw.agents, raw.agent_count) {}

    Span<WilyText> keys;
    Span<WilyLostAction> actions;
    Span<WilyLostAgent> agents;
};

/// What the game must do to fall in with a restored world. Valid as Losses are.
struct Restored {
    explicit Restored(const WilyRestored& raw = {})
        : stops(raw.stops, raw.stop_count),
          resume(raw.resume, raw.resume_count),
          queries(raw.queries, raw.query_count),
          losses(raw.losses) {}

    Span<WilyCommand> stops;
    Span<WilyRunningAction> resume;
    Span<WilyKeyQuery> queries;
    Losses losses;
    Span<WilyQuestion> questions;
};

/// The defaults: Y up, in metres.
struct WorldSettings : WilyWorldSettings {
    WorldSettings() : WilyWorldSettings{} { wily_world_settings_init(this, sizeof(WilyWorldSettings)); }
};

/// The default caps on a step.
struct Budget : WilyBudget {
    Budget() : WilyBudget{} { wily_budget_init(this, sizeof(WilyBudget)); }
};

/// A copy of a world in memory, to rewind to. `World::take_checkpoint` fills it.
class Checkpoint : public detail::Owner<WilyCheckpoint, wily_checkpoint_destroy> {
public:
    using Owner::Owner;

    static Result<Checkpoint> create() { return detail::fetch<Checkpoint, WilyCheckpoint*>(wily_checkpoint_create); }

    Result<std::uint64_t> state_hash() const {
        return detail::fetch<std::uint64_t>(wily_checkpoint_get_state_hash, raw());
    }
    /// Another thread may call it while the world goes on.
    Result<std::vector<std::uint8_t>> save() { return detail::copy_bytes(wily_checkpoint_save, raw()); }
};

/// Agents, their keys and the clock.
class World : public detail::Owner<WilyWorld, wily_world_destroy> {
public:
    using Owner::Owner;

    static Result<World> create(LibraryView library, const WilyWorldSettings& settings = WorldSettings()) {
        return detail::fetch<World, WilyWorld*>(wily_world_create, library.raw(), &settings);
    }

    static Result<World> from_save(LibraryView library, Bytes save, Restored* restored = nullptr) {
        WilyRestored report{};
        Result<World> world = detail::fetch<World, WilyWorld*>([&](WilyWorld** out) {
            return wily_world_create_from_save(library.raw(), save.data(), save.size(), out, &report);
        });
        if (restored) *restored = world ? world->with_questions(report) : Restored();
        return world;
    }

    /// Valid until the world is reloaded or destroyed.
    LibraryView library() const {
        return detail::fetch<LibraryView, const WilyLibrary*>(wily_world_get_library, raw()).value_or(LibraryView());
    }

    // The frame.

    Result<> step(double seconds) { return result_of(wily_world_step(raw(), seconds)); }
    Result<> step_micros(std::uint64_t micros) { return result_of(wily_world_step_micros(raw(), micros)); }
    Result<std::uint64_t> micros_in_step(double seconds) const {
        return detail::fetch<std::uint64_t, std::uint64_t>(wily_world_get_micros_in_step, raw(), seconds);
    }
    Result<> settle() { return result_of(wily_world_settle(raw())); }
    Result<Commands> take_commands() { return detail::fetch<Commands, WilyCommands>(wily_world_take_commands, raw()); }
    Result<Queries> take_queries() {
        Result<Queries> taken = detail::fetch<Queries, WilyQueries>(wily_world_take_queries, raw());
        if (taken) taken->questions = questions_from(wily_world_get_questions);
        return taken;
    }
    Result<> shift_origin(WilyVec3 offset) { return result_of(wily_world_shift_origin(raw(), offset)); }
    Result<WilyWorldStats> stats() const { return detail::fill<WilyWorldStats>(wily_world_get_stats, raw()); }
    Result<WilyWorldSettings> settings() const {
        return detail::fill<WilyWorldSettings>(wily_world_get_settings, raw());
    }
    Result<WilyBudget> budget() const { return detail::fill<WilyBudget>(wily_world_get_budget, raw()); }
    Result<> set_budget(const WilyBudget& caps) { return result_of(wily_world_set_budget(raw(), &caps)); }
    Result<> set_workers(const WilyWorkers& workers) { return result_of(wily_world_set_workers(raw(), &workers)); }
    Result<> clear_workers() { return result_of(wily_world_set_workers(raw(), nullptr)); }

    // Replies. A stale ticket or a closed query is no error: the value is then false.

    Result<bool> finish(WilyTicket ticket, WilyOutcome outcome) {
        return detail::fetch<bool, WilyBool>(wily_ticket_finish, raw(), ticket, outcome);
    }
    Result<> finish_many(Span<WilyTicket> tickets, WilyOutcome outcome) {
        return result_of(wily_ticket_finish_many(raw(), tickets.data(), tickets.size(), outcome));
    }
    Result<bool> acknowledge_stop(WilyTicket ticket) {
        return detail::fetch<bool, WilyBool>(wily_ticket_acknowledge_stop, raw(), ticket);
    }
    Result<bool> answer(WilyAsk query, const Value& value) {
        return detail::fetch<bool, WilyBool>(wily_query_answer_key, raw(), query, &value);
    }
    Result<bool> answer_sight(WilySight query, bool is_clear) {
        return detail::fetch<bool, WilyBool>(wily_query_answer_sight, raw(), query, WilyBool{is_clear});
    }
    Result<> answer_sights(Span<WilySight> queries, Span<WilyBool> are_clear) {
        if (queries.size() != are_clear.size()) return detail::uneven_spans();
        return result_of(wily_query_answer_sights(raw(), queries.data(), are_clear.data(), queries.size()));
    }

    // Agents.

    Result<WilyAgent> spawn(WilyBrain brain, WilyEntity entity, std::string_view name = {}) {
        return detail::fetch<WilyAgent>(wily_agent_spawn, raw(), brain, entity, text(name));
    }
    Result<> despawn(WilyAgent agent) { return result_of(wily_agent_despawn(raw(), agent)); }
    bool contains(WilyAgent agent) const {
        return detail::fetch<bool, WilyBool>(wily_world_contains, raw(), agent).value_or(false);
    }
    Result<std::vector<WilyAgent>> agents() const {
        return detail::copy<std::vector<WilyAgent>>(wily_world_copy_agents, raw());
    }
    Result<WilyAgentInfo> agent_info(WilyAgent agent) const {
        return detail::fetch<WilyAgentInfo>(wily_agent_get_info, raw(), agent);
    }
    Result<std::string> name(WilyAgent agent) const {
        return detail::copy<std::string>(wily_agent_copy_name, raw(), agent);
    }
    Result<Span<WilyRunningAction>> running_actions(WilyAgent agent) {
        return detail::fetch_items<WilyRunningAction, WilyRunningActions>(wily_agent_get_running_actions, raw(), agent);
    }
    Result<> set_brain(WilyAgent agent, WilyBrain brain) {
        return result_of(wily_agent_set_brain(raw(), agent, brain));
    }
    Result<> override_brain(WilyAgent agent, WilyBrain brain) {
        return result_of(wily_agent_override_brain(raw(), agent, brain));
    }
    Result<> end_override(WilyAgent agent) { return result_of(wily_agent_end_override(raw(), agent)); }
    Result<> set_paused(WilyAgent agent, bool paused) { return result_of(wily_agent_set_paused(raw(), agent, paused)); }
    Result<> set_think_interval(WilyAgent agent, double seconds) {
        return result_of(wily_agent_set_think_interval(raw(), agent, seconds));
    }
    Result<> set_action_enabled(WilyAgent agent, WilyAction action, bool enabled) {
        return result_of(wily_agent_set_action_enabled(raw(), agent, action, enabled));
    }
    Result<bool> is_action_enabled(WilyAgent agent, WilyAction action) const {
        return detail::fetch<bool, WilyBool>(wily_agent_is_action_enabled, raw(), agent, action);
    }
    Result<> give_plan(WilyAgent agent, WilyBrain domain, std::string_view goal, const Texts& steps) {
        return result_of(wily_agent_give_plan(raw(), agent, domain, text(goal), steps.data(), steps.size()));
    }

    // Groups, whose ids come from wily_group_from.

    Result<> set_group(WilyAgent agent, WilyGroup group) {
        return result_of(wily_agent_set_group(raw(), agent, group));
    }
    Result<std::vector<WilyAgent>> members(WilyGroup group) const {
        return detail::copy<std::vector<WilyAgent>>(wily_group_copy_members, raw(), group);
    }
    Result<> remove_group(WilyGroup group) { return result_of(wily_group_remove(raw(), group)); }

    // Keys. An owner is an agent, a group or WILY_OWNER_WORLD.

    Result<> set(WilyOwner owner, WilyKey key, const Value& value) {
        return result_of(wily_key_set(raw(), owner, key, &value));
    }
    Result<> clear(WilyOwner owner, WilyKey key) { return result_of(wily_key_clear(raw(), owner, key)); }
    Result<> fire(WilyOwner owner, WilyKey key) { return result_of(wily_key_fire(raw(), owner, key)); }
    Result<Value> get(WilyOwner owner, WilyKey key) const {
        return detail::fetch<Value, WilyValue>(wily_key_get, raw(), owner, key);
    }
    Result<> set_many(Span<WilyWrite> writes) {
        return result_of(wily_key_set_many(raw(), writes.data(), writes.size()));
    }
    Result<> set_floats(WilyKey key, Span<WilyAgent> whose, Span<float> values) {
        return set_column(wily_key_set_floats, key, whose, values);
    }
    Result<> set_ints(WilyKey key, Span<WilyAgent> whose, Span<std::int32_t> values) {
        return set_column(wily_key_set_ints, key, whose, values);
    }
    Result<> set_bools(WilyKey key, Span<WilyAgent> whose, Span<WilyBool> values) {
        return set_column(wily_key_set_bools, key, whose, values);
    }

    // Lists. A `field` is a place in WilyKeyInfo::fields.

    Result<> set_list(WilyOwner owner, WilyKey key, Span<WilyCandidate> candidates) {
        return result_of(wily_key_set_list(raw(), owner, key, candidates.data(), candidates.size()));
    }
    Result<std::vector<WilyCandidate>> list(WilyOwner owner, WilyKey key) const {
        return detail::copy<std::vector<WilyCandidate>>(wily_key_copy_list, raw(), owner, key);
    }
    Result<> set_list_with_fields(WilyOwner owner, WilyKey key, Span<WilyCandidate> candidates, Span<Value> rows) {
        return result_of(wily_key_set_list_with_fields(raw(), owner, key, candidates.data(), candidates.size(),
                                                       rows.data(), rows.size()));
    }
    Result<std::vector<Value>> list_fields(WilyOwner owner, WilyKey key) const {
        return detail::copy<std::vector<Value>>(wily_key_copy_list_fields, raw(), owner, key);
    }
    Result<> put_candidate(WilyOwner owner, WilyKey key, WilyEntity entity, WilyVec3 position,
                           Span<Value> fields = {}) {
        return result_of(wily_candidate_put(raw(), owner, key, entity, position, fields.data(), fields.size()));
    }
    Result<> move_candidate(WilyOwner owner, WilyKey key, WilyEntity entity, WilyVec3 position) {
        return result_of(wily_candidate_move(raw(), owner, key, entity, position));
    }
    Result<> set_candidate_field(WilyOwner owner, WilyKey key, WilyEntity entity, std::uint32_t field,
                                 const Value& value) {
        return result_of(wily_candidate_set_field(raw(), owner, key, entity, field, &value));
    }
    Result<Value> candidate_field(WilyOwner owner, WilyKey key, WilyEntity entity, std::uint32_t field) const {
        return detail::fetch<Value, WilyValue>(wily_candidate_get_field, raw(), owner, key, entity, field);
    }
    Result<bool> remove_candidate(WilyOwner owner, WilyKey key, WilyEntity entity) {
        return detail::fetch<bool, WilyBool>(wily_candidate_remove, raw(), owner, key, entity);
    }

    // Claims. That no place is free, or that none was held, is no error: the value is then false.

    Result<bool> claim(WilyEntity holder, const WilyClaim& what) {
        return detail::fetch<bool, WilyBool>(wily_entity_claim, raw(), holder, what);
    }
    Result<bool> seize(WilyEntity holder, const WilyClaim& what) {
        return detail::fetch<bool, WilyBool>(wily_entity_seize, raw(), holder, what);
    }
    Result<bool> release(WilyEntity holder, const WilyClaim& what) {
        return detail::fetch<bool, WilyBool>(wily_entity_release, raw(), holder, what);
    }
    Result<Span<WilyHolding>> holders(const WilyClaim& what) {
        return detail::fetch_items<WilyHolding, WilyHoldings>(wily_world_get_holders, raw(), what);
    }
    Result<Span<WilyHolding>> claims_of(WilyEntity holder) {
        return detail::fetch_items<WilyHolding, WilyHoldings>(wily_entity_get_claims, raw(), holder);
    }
    Result<Span<WilyHolding>> holdings() {
        return detail::fetch_items<WilyHolding, WilyHoldings>(wily_world_get_holdings, raw());
    }

    // Senses.

    Result<> set_senses(WilyAgent agent, WilySenses senses) {
        return result_of(wily_agent_set_senses(raw(), agent, senses));
    }
    Result<Perception> perception(WilyAgent agent) {
        return detail::fetch<Perception, WilyPerception>(wily_agent_get_perception, raw(), agent);
    }
    Result<bool> forget(WilyAgent agent, WilyEntity target) {
        return detail::fetch<bool, WilyBool>(wily_agent_forget, raw(), agent, target);
    }
    Result<> set_pose(WilyEntity entity, WilyVec3 position, WilyVec3 facing) {
        return result_of(wily_entity_set_pose(raw(), entity, position, facing));
    }
    Result<> set_poses(Span<WilyPose> poses) {
        return result_of(wily_entity_set_poses(raw(), poses.data(), poses.size()));
    }
    Result<> set_team(WilyEntity entity, WilyTeam team) { return result_of(wily_entity_set_team(raw(), entity, team)); }
    Result<> set_visible(WilyEntity entity, bool visible) {
        return result_of(wily_entity_set_visible(raw(), entity, visible));
    }
    Result<> remove_entity(WilyEntity entity) { return result_of(wily_entity_remove(raw(), entity)); }
    Result<WilyEntityInfo> entity_info(WilyEntity entity) const {
        return detail::fetch<WilyEntityInfo>(wily_entity_get_info, raw(), entity);
    }
    Result<> make_noise(WilyEntity source, WilyVec3 position, float loudness, float range) {
        return result_of(wily_entity_make_noise(raw(), source, position, loudness, range));
    }
    Result<> report_damage(WilyEntity source, WilyEntity victim, float amount) {
        return result_of(wily_entity_report_damage(raw(), source, victim, amount));
    }
    Result<> set_focus(Span<WilyVec3> points) {
        return result_of(wily_world_set_focus(raw(), points.data(), points.size()));
    }

    // For the debugger and the viewer's map. An empty name, or no lines, takes away what was there.

    Result<> set_entity_name(WilyEntity entity, std::string_view name) {
        return result_of(wily_entity_set_name(raw(), entity, text(name)));
    }
    Result<> set_level_lines(std::string_view part, Span<WilyLevelLine> lines) {
        return result_of(wily_world_set_level_lines(raw(), text(part), lines.data(), lines.size()));
    }

    // Saves and reloads.

    Result<std::vector<std::uint8_t>> save() { return detail::copy_bytes(wily_world_save, raw()); }
    Result<Restored> restore(Bytes saved, Span<WilyEntityMapping> new_ids = {}) {
        const Result<WilyRestored> report = detail::fetch<WilyRestored>(wily_world_restore, raw(), saved.data(),
                                                                        saved.size(), new_ids.data(), new_ids.size());
        if (!report) return report.error();
        return with_questions(report.value());
    }
    Result<> take_checkpoint(Checkpoint& into) { return result_of(wily_world_take_checkpoint(raw(), into.raw())); }
    /// The game puts its own actions back: no Stop or Start is issued.
    Result<> rewind(const Checkpoint& checkpoint) { return result_of(wily_world_rewind(raw(), checkpoint.raw())); }
    /// As `rewind`, and lists the actions to stop and to resume, as a driver needs.
    Result<Restored> restore_checkpoint(const Checkpoint& checkpoint) {
        const auto report = detail::fetch<WilyRestored>(wily_world_restore_checkpoint, raw(), checkpoint.raw());
        if (!report) return report.error();
        return with_questions(report.value());
    }
    /// Afterwards, look up new names and every enum value in `library()`, and not in `edited`.
    Result<Losses> reload(LibraryView edited) {
        return detail::fetch<Losses, WilyLosses>(wily_world_reload, raw(), edited.raw());
    }
    Result<std::uint64_t> state_hash() const { return detail::fetch<std::uint64_t>(wily_world_get_state_hash, raw()); }

private:
    /// Only after a call that has succeeded, when it cannot fail.
    Span<WilyQuestion> questions_from(WilyStatus (WILY_CALL* function)(const WilyWorld*, WilyQuestions*)) const {
        return detail::fetch_items<WilyQuestion, WilyQuestions>(function, raw()).value_or({});
    }

    Restored with_questions(const WilyRestored& report) const {
        Restored restored(report);
        restored.questions = questions_from(wily_world_get_restored_questions);
        return restored;
    }

    template <class Function, class T>
    Result<> set_column(Function function, WilyKey key, Span<WilyAgent> whose, Span<T> values) {
        if (whose.size() != values.size()) return detail::uneven_spans();
        return result_of(function(raw(), key, whose.data(), values.data(), whose.size()));
    }
};

}  // namespace wily

#endif  // WILY_WORLD_HPP
