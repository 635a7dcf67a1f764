// Planning with no world.

#ifndef WILY_PLANNER_HPP
#define WILY_PLANNER_HPP

#include "library.hpp"

namespace wily {

/// Facts to make true with the actions of one GOAP domain. Make it once, and plan for it often.
class Objective : public detail::Owner<WilyObjective, wily_objective_destroy> {
public:
    using Owner::Owner;

    static Result<Objective> for_goal(LibraryView library, std::string_view domain, std::string_view goal) {
        return detail::fetch<Objective, WilyObjective*>(wily_objective_create_for_goal, library.raw(), text(domain),
                                                        text(goal));
    }

    static Result<Objective> for_facts(LibraryView library, std::string_view domain, const Texts& facts) {
        return detail::fetch<Objective, WilyObjective*>(wily_objective_create_for_facts, library.raw(), text(domain),
                                                        facts.data(), facts.size());
    }
};

/// What one agent knows.
class Situation : public detail::Owner<WilySituation, wily_situation_destroy> {
public:
    using Owner::Owner;

    static Result<Situation> create(LibraryView library) {
        return detail::fetch<Situation, WilySituation*>(wily_situation_create, library.raw());
    }

    Result<> reset() { return result_of(wily_situation_reset(raw())); }
    Result<> set(WilyKey key, const Value& value) { return result_of(wily_situation_set(raw(), key, &value)); }
    Result<> set_list(WilyKey key, Span<WilyCandidate> candidates) {
        return result_of(wily_situation_set_list(raw(), key, candidates.data(), candidates.size()));
    }
    Result<> set_list_with_fields(WilyKey key, Span<WilyCandidate> candidates, Span<Value> rows) {
        return result_of(wily_situation_set_list_with_fields(raw(), key, candidates.data(), candidates.size(),
                                                             rows.data(), rows.size()));
    }
    Result<> set_up_axis(WilyAxis axis) { return result_of(wily_situation_set_up_axis(raw(), axis)); }
    Result<> set_position(WilyVec3 position) { return result_of(wily_situation_set_position(raw(), position)); }
    Result<> set_units_per_metre(float units) { return result_of(wily_situation_set_units_per_metre(raw(), units)); }
    Result<> assume(std::string_view belief, WilyAssumption assumption) {
        return result_of(wily_situation_assume(raw(), text(belief), assumption));
    }
};

/// How a search ended. Valid until its planner plans again.
struct Plan {
    explicit Plan(const WilyPlan& raw)
        : result(raw.result),
          steps(raw.steps, raw.step_count),
          unmet(raw.unmet, raw.unmet_count),
          cost(raw.cost),
          work(raw.work) {}

    WilyPlanResult result;
    Span<WilyPlanStep> steps;
    Span<WilyUnmetFact> unmet;
    double cost;
    std::uint64_t work;
};

/// Finds cheapest plans.
class Planner : public detail::Owner<WilyPlanner, wily_planner_destroy> {
public:
    using Owner::Owner;

    static Result<Planner> create() { return detail::fetch<Planner, WilyPlanner*>(wily_planner_create); }

    /// That there is no plan is an answer, not an error.
    Result<Plan> plan(const Objective& objective, const Situation& situation, std::uint64_t budget) {
        return detail::fetch<Plan, WilyPlan>(wily_planner_plan, raw(), objective.raw(), situation.raw(), budget);
    }
};

}  // namespace wily

#endif  // WILY_PLANNER_HPP
