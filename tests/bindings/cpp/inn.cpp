// Claims, questions, lists and forgetting, with the fragments of docs/hosting-cpp.md about them.

#include "expect.hpp"

namespace {

constexpr WilyEntity player = 9, bed = 20, table = 21;
enum Field : std::uint32_t { pay, kind, item, drop, hurry };

bool is_behind_wall(WilyVec3 point) { return point.x < -9; }

/// Writes down what starts and stops.
struct Logged : wily::Action {
    explicit Logged(std::string& into) : calls(into) {}

    wily::Progress start(const wily::Context& context, const wily::Call& call) override {
        calls += "+" + context.world.library().name_of(call.action).value();
        if (call.arguments.size() == 1 && is_behind_wall(call.arguments[0].vector)) calls += " behind the wall";
        return wily::Progress::running;
    }
    wily::Progress tick(const wily::Context&, const wily::Call&) override { return wily::Progress::running; }
    void stop(const wily::Context&, const wily::Call&, wily::Ending ending) override {
        calls += ending.reason == WILY_STOP_CLAIM_LOST ? "-lost" : "-";
    }

    std::string& calls;
};

struct Inn {
    explicit Inn(std::string_view brain) : agent(world.spawn(library.brain(brain).value(), 1).value()) {
        driver.other_actions(Logged(calls));
    }

    WilyKey key(std::string_view name) const { return library.key(name).value(); }

    /// The calls of one frame.
    std::string run() {
        driver.update(world, 0.1).value();
        return std::exchange(calls, {});
    }

    // The tests run in the repository's root.
    wily::Library library = wily::Library::from_file("tests/c/inn.yaml").value();
    wily::World world = wily::World::create(library).value();
    WilyAgent agent;
    wily::Driver driver;
    std::string calls;
};

void the_game_claims_seizes_and_releases() {
    Inn inn("guest");
    wily::World& world = inn.world;
    world.set(WILY_OWNER_WORLD, inn.key("bed"), wily::Value::of_entity(bed)).value();
    EXPECT(inn.run() == "+sleep" && world.claims_of(1).value()[0].claim.entity == bed);
    EXPECT(!world.claim(player, wily::Claim::of_entity(bed)).value());

    const bool is_seated = world.claim(player, wily::Claim::of_slot("diner").on(table)).value();
    world.seize(player, wily::Claim::of_entity(bed)).value();  // Whoever lies there gets WILY_STOP_CLAIM_LOST.

    EXPECT(is_seated && inn.run() == "-lost+wander");
    const wily::Claim stove = wily::Claim::of_slot("cook").in_group(wily_group_from(4));
    const wily::Claim cover = wily::Claim::of_slot("cover");
    EXPECT(world.claim(2, stove).value() && !world.claim(3, stove).value());
    EXPECT(world.claim(2, cover.at({5, 0, 0})).value() && world.holders(cover.at({6, 0, 0})).value()[0].holder == 2);
    EXPECT(is_refused(world.holders(cover), WILY_ERROR_INVALID_ARGUMENT, "radius"));
    EXPECT(world.holdings()->size() == 4);
    for (const WilyHolding& each : world.claims_of(player).value()) EXPECT(world.release(player, each.claim).value());
    EXPECT(world.claims_of(player)->empty() && !world.release(player, stove).value());
}

void a_question_is_answered_in_the_frame_that_asks() {
    Inn inn("thief");
    wily::Driver& driver = inn.driver;
    const wily::Library& library = inn.library;
    EXPECT(is_refused(driver.validate(library), WILY_ERROR_REFUSED, "`hidden`"));
    driver.answer_question(library.key("hidden").value(), [](const wily::Context&, wily::Span<WilyValue> arguments) {
        return is_behind_wall(arguments[0].vector);
    });
    EXPECT(driver.validate(library) && inn.run() == "+hide behind the wall");
    EXPECT(wily::view(library.parameters(inn.key("hidden")).value()[1].values[1]) == "crouched");

    Inn mute("thief");
    EXPECT(is_refused(mute.driver.update(mute.world, 0.1), WILY_ERROR_REFUSED, "`hidden`"));
}

void a_question_is_answered_later_and_handed_over_again_after_a_restore() {
    Inn inn("thief");
    std::vector<std::pair<WilyAsk, bool>> pending;
    inn.driver.answer_later(inn.key("hidden"), [&](const wily::Context&, WilyAsk query, wily::Span<WilyValue> values) {
        pending.emplace_back(query, is_behind_wall(values[0].vector));
    });
    const auto answer_pending = [&] {
        EXPECT(pending.size() == 4);
        for (const auto& [query, value] : std::exchange(pending, {})) EXPECT(inn.world.answer(query, value).value());
    };
    EXPECT(inn.run().empty() && inn.run().empty());
    const std::vector<std::uint8_t> save = inn.world.save().value();
    answer_pending();
    EXPECT(inn.run() == "+hide behind the wall");

    inn.driver.resume(inn.world, inn.world.restore(save).value()).value();
    answer_pending();
    EXPECT(inn.run() == "-+hide behind the wall");

    wily::Restored restored;
    const wily::World copy = wily::World::from_save(inn.library, save, &restored).value();
    EXPECT(restored.questions.size() == 4 && restored.questions[3].argument_count == 2);
    EXPECT(!wily::World::from_save(inn.library, {1, 2, 3}, &restored) && restored.questions.empty());
}

void typed_fields_are_written_whole_and_one_at_a_time() {
    Inn inn("servant");
    wily::World& world = inn.world;
    const WilyAgent servant = inn.agent;
    const WilyKey jobs = inn.key("jobs");
    const wily::Value cook = wily::Value::of_enum(1);

    world.put_candidate(servant, jobs, 32, {4, 0, 0}, {5, cook, wily::Value::of_entity(40), WilyVec3{1, 2, 3}}).value();
    world.set_candidate_field(servant, jobs, 32, 0, 8).value();  // Its first field is now 8.

    EXPECT(inn.run() == "+work" && world.candidate_field(servant, jobs, 32, pay)->as_int() == 8);
    EXPECT(world.move_candidate(servant, jobs, 32, {6, 0, 0}) && world.list(servant, jobs).value()[0].position.x == 6);
    const std::vector<WilyCandidate> candidates = world.list(servant, jobs).value();
    const std::vector<wily::Value> rows = world.list_fields(servant, jobs).value();
    EXPECT(rows.size() == 5 && rows[item].as_entity() == 40u && rows[drop].vector.z == 3);
    EXPECT(world.remove_candidate(servant, jobs, 32).value() && !world.remove_candidate(servant, jobs, 32).value());
    EXPECT(is_refused(world.candidate_field(servant, jobs, 32, pay), WILY_ERROR_INVALID_ID, "entity 32"));
    EXPECT(world.set_list_with_fields(servant, jobs, candidates, rows));
    EXPECT(world.candidate_field(servant, jobs, 32, kind)->as_enum() == 1);

    wily::Situation situation = wily::Situation::create(inn.library).value();
    wily::Planner planner = wily::Planner::create().value();
    const auto cost_of = [&](std::string_view domain, std::string_view goal) {
        return planner.plan(wily::Objective::for_goal(inn.library, domain, goal).value(), situation, 100000)->cost;
    };
    EXPECT(situation.set_list_with_fields(jobs, candidates, rows) && cost_of("earner", "earn") == 12);
    EXPECT(situation.set_position({0, 10, 0}) && situation.set_up_axis(WILY_AXIS_Z) && cost_of("lurker", "lurk") < 2);
}

void an_agent_forgets_a_target() {
    Inn inn("guest");
    inn.world.set_senses(inn.agent, inn.library.senses("nose").value()).value();
    inn.world.set_poses({{1, {0, 0, 0}, {1, 0, 0}}, {player, {1, 0, 0}, {1, 0, 0}}}).value();
    inn.run();
    EXPECT(inn.world.forget(inn.agent, player).value() && !inn.world.get(inn.agent, inn.key("stranger"))->is_set());
    EXPECT(!inn.world.forget(inn.agent, player).value());
}

}  // namespace

int main() {
    the_game_claims_seizes_and_releases();
    a_question_is_answered_in_the_frame_that_asks();
    a_question_is_answered_later_and_handed_over_again_after_a_restore();
    typed_fields_are_written_whole_and_one_at_a_time();
    an_agent_forgets_a_target();
}
