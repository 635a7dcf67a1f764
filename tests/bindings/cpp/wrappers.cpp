// What wily.hpp adds to the C ABI. The scenario compares its Driver with Rust's.

#include "expect.hpp"

#include <atomic>

namespace {

constexpr std::string_view asset = R"(
wily: 1
keys:
  health: { type: float, default: 100 }
  has_food: bool
  fed: bool
  stance: { type: enum, values: [calm, alert] }
  beds: list
  path_clear: { type: bool, ask: {} }
actions: { patrol: {}, flee: {}, buy_food: {}, eat: {} }
trees:
  guard: { priority: [{ while: health < 25, do: flee }, { name: beat, do: patrol }] }
  scout: { if: path_clear, do: patrol }
goap:
  dine:
    goals: { sated: { want: [fed] } }
    actions:
      buy_food: { gives: [has_food] }
      eat: { needs: [has_food], gives: [fed] }
)";

struct Fixture {
    wily::Library library = wily::Library::from_text(asset).value();
    wily::World world = wily::World::create(library).value();
    WilyKey health = library.key("health").value();
    WilyAgent guard = world.spawn(library.brain("guard").value(), 1, "門番").value();
};

void a_failed_load_gives_every_error_with_its_place() {
    wily::Diagnostics found;
    auto library =
        wily::Library::from_text("wily: 1\nactions: { flee: {} }\ntrees:\n  a: { do: fle }\n  b: { do: x }\n", &found);
    EXPECT(is_refused(library, WILY_ERROR_INVALID_ASSET, "fle"));
    EXPECT(found.list().size() == 2 && found.list()[0].line == 4 && wily::view(found.list()[0].suggestion) == "flee");
}

void an_error_keeps_its_text_through_later_ones() {
    Fixture f;
    const auto first = f.library.key("helth");
    EXPECT(is_refused(f.world.set(f.guard, f.health, true), WILY_ERROR_WRONG_TYPE, "health"));
    EXPECT(is_refused(first, WILY_ERROR_UNKNOWN_NAME, "health") && first.value_or(0) == 0);
}

void owners_move_and_end_in_any_order() {
    Fixture f;
    wily::World world = std::move(f.world);
    EXPECT(is_refused(f.world.step(1), WILY_ERROR_NULL_POINTER, "world") && f.world.library().keys().empty());
    wily::Library library = std::move(f.library);
    EXPECT(is_refused(f.library.key("health"), WILY_ERROR_NULL_POINTER, "library") && library.key("health"));
    library = wily::Library();
    EXPECT(world.step(1) && world.take_commands()->size() == 1 && world.name(f.guard).value() == "門番");
}

void keys_of_each_shape_are_read_back() {
    static_assert(!std::is_constructible_v<wily::Value, const char*> &&
                  !std::is_constructible_v<wily::Value, WilyEntity>);
    Fixture f;
    const WilyKey stance = f.library.key("stance").value(), beds = f.library.key("beds").value();
    EXPECT(f.world.set(f.guard, stance, f.library.enum_value(stance, "alert").value()) &&
           f.world.get(f.guard, stance)->integer == 1);
    EXPECT(f.world.set_floats(f.health, {f.guard}, {7.5f}) && f.world.get(f.guard, f.health)->number == 7.5f);
    EXPECT(
        is_refused(f.world.set_floats(f.health, {f.guard}, {1.f, 2.f}), WILY_ERROR_INVALID_ARGUMENT, "equally long"));
    EXPECT(f.world.clear(f.guard, f.health) && !f.world.get(f.guard, f.health)->is_set());
    EXPECT(f.world.list(f.guard, beds)->empty() && f.world.set_list(f.guard, beds, {WilyCandidate{5, {}, {}, 0}}));
    EXPECT(f.world.list(f.guard, beds)->size() == 1 && f.world.list(f.guard, beds)->at(0).entity == 5);
    EXPECT(f.world.set_group(f.guard, wily_group_from(3)) &&
           f.world.members(wily_group_from(3)).value() == f.world.agents().value());
}

void a_value_is_read_only_as_its_own_type() {
    const wily::Value no = false, three = 3, half = 0.5, point = WilyVec3{1, 2, 3};
    EXPECT(no.as_bool() == false && three.as_int() == 3 && half.as_float() == 0.5f && point.as_vec3()->z == 3);
    EXPECT(wily::Value::of_entity(7).as_entity() == 7u && wily::Value::of_enum(2).as_enum() == 2);
    EXPECT(!no.as_int() && !three.as_enum() && !three.as_float() && !wily::Value().as_bool());
}

void a_false_answer_is_not_mistaken_for_success() {
    static_assert(!std::is_constructible_v<bool, wily::Result<bool>> &&
                  std::is_constructible_v<bool, wily::Result<int>>);
    Fixture f;
    const WilyAction flee = f.library.action("flee").value();
    EXPECT(f.world.set_action_enabled(f.guard, flee, false));
    const wily::Result<bool> enabled = f.world.is_action_enabled(f.guard, flee);
    EXPECT(enabled.ok() && !enabled.value() && !f.world.is_action_enabled(0, flee).ok());
}

void settings_begin_with_their_defaults() {
    Fixture f;
    wily::Budget budget;
    budget.agents = 5;
    EXPECT(f.world.set_budget(budget) && f.world.budget()->agents == 5 && f.world.budget()->key_queries == 256);
    wily::DiagnosisSettings impatient;
    impatient.idle_time = -1;
    EXPECT(impatient.flapping_returns == 6 && wily::RecorderSettings().compress_bytes_per_tick == 16384);
    wily::Debugger debugger(f.world);
    EXPECT(is_refused(debugger.start_live_diagnosis(impatient), WILY_ERROR_INVALID_ARGUMENT, "idle_time"));
}

void a_planner_works_with_no_world() {
    Fixture f;
    auto planner = wily::Planner::create().value();
    auto situation = wily::Situation::create(f.library).value();
    const wily::Plan plan =
        planner.plan(wily::Objective::for_facts(f.library, "dine", {"fed"}).value(), situation, 10000).value();
    EXPECT(plan.result == WILY_PLAN_FOUND && plan.steps.size() == 2 && wily::view(plan.steps[1].name) == "eat");
    const std::vector<std::string> facts{"fed", "has_food"};
    EXPECT(planner.plan(wily::Objective::for_facts(f.library, "dine", facts).value(), situation, 10000)->cost >= 2);
    EXPECT(situation.set(f.library.key("has_food").value(), true));
    EXPECT(planner.plan(wily::Objective::for_goal(f.library, "dine", "sated").value(), situation, 10000)->cost == 1);
}

void a_save_makes_an_equal_world_and_a_reload_lists_its_losses() {
    Fixture f;
    EXPECT(f.world.step(1) && f.world.take_commands());
    wily::Restored restored;
    wily::World copy = wily::World::from_save(f.library, f.world.save().value(), &restored).value();
    EXPECT(copy.state_hash().value() == f.world.state_hash().value() && restored.resume.size() == 1);
    const auto first = f.world.save().value();
    EXPECT(f.world.step(1) && f.world.save() && f.world.restore(first));
    EXPECT(copy.state_hash().value() == f.world.state_hash().value());
    const auto edited = wily::Library::from_text("wily: 1\ntrees: { guard: { wait: 1 } }").value();
    EXPECT(copy.reload(edited)->actions.size() == 1);
}

void a_rewound_world_repeats_its_future() {
    Fixture f;
    wily::Checkpoint checkpoint = wily::Checkpoint::create().value();
    EXPECT(!f.world.rewind(checkpoint) && !checkpoint.state_hash());
    EXPECT(f.world.step(1) && f.world.take_commands() && f.world.take_checkpoint(checkpoint));
    const std::uint64_t before = f.world.state_hash().value();
    const auto save = f.world.save().value();
    EXPECT(f.world.step(5));
    const std::uint64_t after = f.world.state_hash().value();
    EXPECT(after != before && checkpoint.state_hash().value() == before && checkpoint.save().value() == save);
    EXPECT(f.world.rewind(checkpoint) && f.world.step(5) && f.world.state_hash().value() == after);
    EXPECT(f.world.restore_checkpoint(checkpoint)->resume.size() == 1 && f.world.state_hash().value() == before);
}

void the_debugger_holds_shows_and_records() {
    Fixture f;
    wily::Debugger debugger(f.world);
    EXPECT(debugger.start_ring(1 << 20) && debugger.set_breakpoint("guard", "beat") && f.world.step(1));
    EXPECT(debugger.breakpoints()->held == 1 && debugger.resume() && f.world.step(1) && debugger.update());
    EXPECT(wily::view(debugger.capture(f.guard)->action) == "patrol" && debugger.outline("guard")->size() == 3);
    EXPECT(wily::Diagnosis::from_bytes(debugger.dump().value())->findings()->damage.empty());

    wily::Overlay overlay;
    EXPECT(f.world.set_pose(1, {}, {1, 0, 0}) && !overlay.draw(f.world)->labels.empty());
    EXPECT(overlay.toggle(1) && !overlay.toggle(0) && !overlay.toggle(10) && overlay.draw(f.world)->labels.empty());
}

void an_entity_goes_by_its_name_until_that_is_taken_away() {
    const auto library = wily::Library::from_text("wily: 1\nkeys: { prey: entity }\ntrees: { hunter: { wait: 1 } }");
    wily::World world = wily::World::create(library.value()).value();
    const WilyAgent hunter = world.spawn(library->brain("hunter").value(), 1).value();
    EXPECT(world.set(hunter, library->key("prey").value(), wily::Value::of_entity(7)));
    const auto is_named = [&] {
        const WilyDebugRow prey = *wily::Debugger(world).capture(hunter, WILY_SECTION_DATA)->begin();
        return wily::view(prey.detail).find("鹿") != std::string_view::npos;
    };
    EXPECT(world.set_entity_name(7, "鹿") && is_named());
    EXPECT(world.set_entity_name(7, {}) && !is_named());
}

void the_levels_parts_share_one_limit() {
    Fixture f;
    const std::vector<WilyLevelLine> walls(65536), door(1);
    EXPECT(f.world.set_level_lines("walls", walls));
    EXPECT(is_refused(f.world.set_level_lines("door", door), WILY_ERROR_REFUSED, "lines"));
    EXPECT(f.world.set_level_lines("walls", {}) && f.world.set_level_lines("door", door));
}

void a_refused_reload_is_in_the_status() {
    Fixture f;
    wily::Debugger debugger(f.world);
    EXPECT(debugger.report_refused_reload("a typo"));
    EXPECT(debugger.ask(R"("status")")->find(R"("refused_reload":"a typo")") != std::string_view::npos);
}

void a_driver_names_what_it_lacks_and_still_ends_the_frame() {
    Fixture f;
    wily::Driver driver;
    EXPECT(is_refused(driver.validate(f.library), WILY_ERROR_REFUSED, "no handler for the action `patrol`"));
    EXPECT(is_refused(driver.update(f.world, -1), WILY_ERROR_INVALID_ARGUMENT, "`dt`") && f.world.stats()->steps == 0);
    EXPECT(is_refused(driver.sensor(NAN, [](auto&) {}), WILY_ERROR_INVALID_ARGUMENT, "interval"));
    EXPECT(is_refused(driver.update(f.world, 1), WILY_ERROR_REFUSED, "`patrol`") &&
           f.world.running_actions(f.guard)->empty());
    driver.other_actions([](auto&, auto&) { return wily::Progress::running; });
    EXPECT(is_refused(driver.validate(f.library), WILY_ERROR_REFUSED, "`path_clear`"));
    EXPECT(f.world.spawn(f.library.brain("scout").value(), 2));
    EXPECT(is_refused(driver.update(f.world, 1), WILY_ERROR_REFUSED, "no answer for the asked key `path_clear`"));
}

void an_action_may_despawn_its_own_agent() {
    struct Dying : wily::Action {
        std::shared_ptr<int> stops = std::make_shared<int>();
        wily::Progress tick(const wily::Context& context, const wily::Call&) override {
            context.world.despawn(context.agent).value();
            return wily::Progress::running;
        }
        void stop(const wily::Context& context, const wily::Call&, wily::Ending ending) override {
            *stops += ending.reason == WILY_STOP_DESPAWNED && context.entity == 1;
        }
    } dying;
    Fixture f;
    wily::Driver driver;
    driver.other_actions(dying);
    for (int frame = 0; frame < 3; ++frame) EXPECT(driver.update(f.world, 0.1));
    // The prototype and the driver's copy of it remain, and the agent's is gone.
    EXPECT(*dying.stops == 1 && dying.stops.use_count() == 2);
}

/// A digest of a crowd's commands and of its state, with enough agents for a step to be shared out.
std::uint64_t play_crowd(const WilyWorkers* workers) {
    Fixture f;
    if (workers) EXPECT(f.world.set_workers(*workers));
    for (WilyEntity entity = 2; entity < 3000; ++entity)
        EXPECT(f.world.spawn(f.library.brain(entity % 8 ? "guard" : "dine").value(), entity));
    std::uint64_t digest = 0;
    for (int tick = 0; tick < 6; ++tick) {
        for (WilyAgent agent : f.world.agents().value())
            EXPECT(f.world.set(agent, f.health, (WILY_ID_INDEX(agent) + tick) % 2 * 100.f));
        EXPECT(f.world.step(0.1));
        for (const WilyCommand& command : f.world.take_commands().value())
            digest = (digest * 31 + command.ticket) * 31 + command.action;
    }
    return digest ^ f.world.state_hash().value();
}

void workers_change_neither_commands_nor_hash() {
    const std::uint64_t alone = play_crowd(nullptr);
    for (unsigned count : {1u, 2u, 5u}) {
        wily::ThreadPool pool(count);
        const WilyWorkers workers = pool.workers();
        std::thread second_world([&] { EXPECT(play_crowd(&workers) == alone); });
        EXPECT(play_crowd(&workers) == alone);
        second_world.join();
    }

    static int batches = 0;
    WilyWorkers at_once = wily::ThreadPool(4).workers();
    at_once.enqueue = [](void*, WilyTask task, void* task_context, std::uint32_t count) -> void* {
        ++batches;
        while (count > 0) task(task_context, --count);
        return nullptr;
    };
    at_once.finish = [](void*, void*) { std::abort(); };
    EXPECT(play_crowd(&at_once) == alone && batches >= 6);

    Fixture f;
    at_once.count = 0;
    EXPECT(is_refused(f.world.set_workers(at_once), WILY_ERROR_INVALID_ARGUMENT, "`count`") && f.world.clear_workers());
}

void a_pool_runs_its_tasks_at_the_same_time() {
    wily::ThreadPool pool(3);
    const WilyWorkers workers = pool.workers();
    std::atomic<unsigned> arrived{0};
    const WilyTask meet = [](void* context, std::uint32_t index) {
        auto& bits = *static_cast<std::atomic<unsigned>*>(context);
        for (bits |= 1u << index; bits != 7;) std::this_thread::yield();
    };
    workers.finish(workers.context, workers.enqueue(workers.context, meet, &arrived, 3));
    EXPECT(arrived == 7);
}

}  // namespace

int main() {
    a_failed_load_gives_every_error_with_its_place();
    an_error_keeps_its_text_through_later_ones();
    owners_move_and_end_in_any_order();
    keys_of_each_shape_are_read_back();
    a_value_is_read_only_as_its_own_type();
    a_false_answer_is_not_mistaken_for_success();
    settings_begin_with_their_defaults();
    a_planner_works_with_no_world();
    a_save_makes_an_equal_world_and_a_reload_lists_its_losses();
    a_rewound_world_repeats_its_future();
    the_debugger_holds_shows_and_records();
    an_entity_goes_by_its_name_until_that_is_taken_away();
    the_levels_parts_share_one_limit();
    a_refused_reload_is_in_the_status();
    a_driver_names_what_it_lacks_and_still_ends_the_frame();
    an_action_may_despawn_its_own_agent();
    workers_change_neither_commands_nor_hash();
    a_pool_runs_its_tasks_at_the_same_time();
}
