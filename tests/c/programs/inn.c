// Claims, questions, lists and forgetting, with the fragments of docs/hosting-c.md. The argument names the part.

#include <math.h>

#include "support.h"

enum { PLAYER = 9, BED = 20, TABLE = 21 };
enum { PAY, KIND, ITEM, DROP, HURRY, FIELDS };
enum { SWEEP, COOK };

static WilyLibrary *load_inn(void) {
    WilyText path = T(INN);
    WilyLibrary *library;
    OK(wily_library_load_files(&path, 1, &library, NULL));
    return library;
}

static WilyValue whole(WilyValueType type, int32_t integer) { return (WilyValue){.type = type, .integer = integer}; }

static WilyHoldings holders(WilyWorld *world, WilyClaim claim) {
    WilyHoldings found;
    OK(wily_world_get_holders(world, claim, &found));
    return found;
}

static WilyBool claims(WilyWorld *world, WilyEntity holder, WilyClaim claim) {
    WilyBool is_held;
    OK(wily_entity_claim(world, holder, claim, &is_held));
    return is_held;
}

static void seizing(void) {
    WilyWorld *world = world_from(load_inn());
    spawn(world, "guest", 1);
    OK(wily_key_set_entity(world, WILY_OWNER_WORLD, key_of(world, "bed"), BED));
    EXPECT(step(world).items[0].action == action_of(world, "sleep"));
    WilyHoldings held;
    OK(wily_entity_get_claims(world, 1, &held));
    EXPECT(held.count == 1 && held.items[0].holder == 1 && !held.items[0].is_hosts && held.items[0].radius < 0);
    EXPECT(is(held.items[0].claim.slot, "") && held.items[0].claim.entity == BED);
    EXPECT(!claims(world, PLAYER, held.items[0].claim));

    WilyClaim bed = {.target = WILY_TARGET_ENTITY, .entity = BED};
    WilyClaim seat = {.slot = wily_text_from("diner"), .target = WILY_TARGET_ENTITY, .entity = TABLE};
    WilyBool is_seated;
    OK(wily_entity_claim(world, PLAYER, seat, &is_seated));  // If a seat is free.
    OK(wily_entity_seize(world, PLAYER, bed, NULL));         // Whoever lies there gets WILY_STOP_CLAIM_LOST.

    WilyCommands commands = step(world);
    EXPECT(is_seated && commands.count == 2 && commands.items[0].stop_reason == WILY_STOP_CLAIM_LOST);
    EXPECT(commands.items[1].action == action_of(world, "wander"));
    EXPECT(holders(world, bed).items[0].holder == PLAYER && holders(world, bed).items[0].is_hosts);
    OK(wily_entity_get_claims(world, PLAYER, &held));
    EXPECT(held.count == 2);
    WilyBool was_held;
    OK(wily_entity_release(world, 1, bed, &was_held));
    EXPECT(!was_held);
    OK(wily_entity_release(world, PLAYER, bed, &was_held));
    EXPECT(was_held);
    wily_world_destroy(world);
}

static void slots(void) {
    WilyWorld *world = world_from(load_inn());
    WilyClaim seat = {.slot = T("diner"), .target = WILY_TARGET_ENTITY, .entity = TABLE};
    EXPECT(claims(world, 1, seat) && claims(world, 2, seat) && !claims(world, 3, seat));
    OK(wily_entity_release(world, 1, seat, NULL));
    OK(wily_world_step(world, 0.25));
    WilyHoldings found = holders(world, seat);
    EXPECT(found.count == 2 && !claims(world, 3, seat));
    // What a view holds may be passed to the call that replaces the view.
    found = holders(world, found.items[1].claim);
    const WilyHolding *left = &found.items[found.items[0].holder != 1], *kept = &found.items[found.items[0].holder == 1];
    EXPECT(left->state == WILY_HOLDING_RESTING && left->seconds_left == 0.75 && is(left->claim.slot, "diner"));
    EXPECT(kept->state == WILY_HOLDING_HELD && kept->seconds_left == 0 && kept->holder == 2);

    WilyClaim stove = {.slot = T("cook"), .group = wily_group_from(4)}, other_stove = stove;
    other_stove.group = wily_group_from(5);
    EXPECT(claims(world, 1, stove) && !claims(world, 2, stove) && claims(world, 2, other_stove));
    WilyClaim cooks = holders(world, other_stove).items[0].claim;
    EXPECT(cooks.group == wily_group_from(5) && cooks.target == WILY_TARGET_NONE);

    WilyClaim here = {.slot = T("cover"), .target = WILY_TARGET_POINT, .point = {5, 0, 0}}, beside = here;
    beside.point.x = 6;
    EXPECT(claims(world, 1, here) && !claims(world, 2, beside));
    WilyHolding cover = holders(world, beside).items[0];
    EXPECT(cover.claim.target == WILY_TARGET_POINT && cover.claim.point.x == 5 && cover.radius == 2);
    OK(wily_world_get_holdings(world, &found));
    EXPECT(found.count == 5);

    stove.group = 0;
    EXPECT(wily_world_get_holders(world, stove, &found) == WILY_ERROR_INVALID_ARGUMENT && error_mentions("each group"));
    here.target = WILY_TARGET_NONE;
    EXPECT(wily_entity_seize(world, 1, here, NULL) == WILY_ERROR_INVALID_ARGUMENT && error_mentions("`cover` has a radius"));
    seat.slot = T("dinner");
    EXPECT(wily_entity_seize(world, 1, seat, NULL) == WILY_ERROR_UNKNOWN_NAME && error_mentions("`diner`?"));
    wily_world_destroy(world);
}

static WilyBool is_behind_wall(WilyVec3 point) { return point.x < -9; }

// Returns how many there were.
static size_t answer_questions(WilyWorld *world) {
    WilyQueries queries;
    WilyQuestions questions;
    OK(wily_world_take_queries(world, &queries));
    OK(wily_world_get_questions(world, &questions));  // Those that were just taken.
    for (size_t i = 0; i < questions.count; i++) {
        const WilyQuestion *question = &questions.items[i];
        WilyValue answer = {.type = WILY_TYPE_BOOL, .integer = is_behind_wall(question->arguments[0].vector)};
        OK(wily_query_answer_key(world, question->id, &answer, NULL));
    }
    OK(wily_world_settle(world));
    return questions.count;
}

static void expect_to_hide(WilyWorld *world) {
    while (answer_questions(world) > 0) continue;
    WilyCommands commands = take(world);
    EXPECT(commands.count == 1 && commands.items[0].action == action_of(world, "hide"));
    EXPECT(is_behind_wall(commands.arguments[0].vector));
}

static void questions(void) {
    WilyWorld *world = world_from(load_inn());
    WilyKey hidden = key_of(world, "hidden");
    WilyParameters parameters;
    OK(wily_library_get_parameters(library_of(world), key_of(world, "bed"), &parameters));
    EXPECT(parameters.count == 0);
    OK(wily_library_get_parameters(library_of(world), hidden, &parameters));
    EXPECT(parameters.count == 2 && is(parameters.items[0].name, "at") && parameters.items[0].type == WILY_TYPE_VEC3);
    EXPECT(parameters.items[1].value_count == 2 && is(parameters.items[1].values[1], "crouched"));

    WilyAgent thief = spawn(world, "thief", 1);
    EXPECT(wily_key_set_bool(world, thief, hidden, 1) == WILY_ERROR_WRONG_TYPE && error_mentions("is a question"));
    EXPECT(step(world).count == 0);
    expect_to_hide(world);

    OK(wily_key_set_bool(world, thief, key_of(world, "paid"), 1));
    EXPECT(step(world).items[0].kind == WILY_COMMAND_STOP);
    WilyHoldings held;
    OK(wily_world_get_holdings(world, &held));
    EXPECT(held.count == 1 && held.items[0].state == WILY_HOLDING_LINGERING && held.items[0].seconds_left == 3);
    wily_world_destroy(world);
}

static void answer_restored_questions(WilyWorld *world, WilyQuestions before) {
    WilyQuestions open;
    OK(wily_world_get_restored_questions(world, &open));
    EXPECT(open.count == before.count);
    for (size_t i = 0; i < open.count; i++) {
        const WilyQuestion *question = &open.items[i];
        EXPECT(question->id == before.items[i].id && question->argument_count == 2);
        EXPECT(memcmp(question->arguments, before.items[i].arguments, 2 * sizeof(WilyValue)) == 0);
        WilyValue answer = whole(WILY_TYPE_BOOL, is_behind_wall(question->arguments[0].vector));
        WilyBool was_open;
        OK(wily_query_answer_key(world, question->id, &answer, &was_open));
        EXPECT(was_open);
    }
    OK(wily_world_settle(world));
    expect_to_hide(world);
}

static void restored_questions(void) {
    WilyWorld *world = world_from(load_inn()), *copy;
    WilyAgent thief = spawn(world, "thief", 1);
    WilyQueries queries;
    WilyQuestions taken, none;
    step(world);
    OK(wily_world_get_questions(world, &none));
    EXPECT(none.count == 0);
    OK(wily_world_take_queries(world, &queries));
    OK(wily_world_get_questions(world, &taken));
    EXPECT(queries.key_count == 0 && taken.count == 4);
    EXPECT(taken.items[0].agent == thief && taken.items[0].key == key_of(world, "hidden"));
    EXPECT(taken.items[0].arguments[1].type == WILY_TYPE_ENUM && taken.items[0].arguments[1].integer == 1);

    WilyBytes save;
    WilyRestored restored;
    WilyLosses losses;
    OK(wily_world_save(world, &save));
    OK(wily_world_create_from_save(library_of(world), save.data, save.length, &copy, NULL));
    answer_restored_questions(copy, taken);
    OK(wily_world_restore(copy, save.data, save.length, NULL, 0, &restored));
    EXPECT(restored.stop_count == 1 && restored.query_count == 0);
    answer_restored_questions(copy, taken);
    OK(wily_world_reload(copy, library_of(world), &losses));
    OK(wily_world_get_restored_questions(copy, &none));
    EXPECT(none.count == 0);
    wily_world_destroy(copy);
    wily_world_destroy(world);
}

static const WilyCandidate two_jobs[] = {{.entity = 30}, {.entity = 31}};
static const WilyValue their_fields[2][FIELDS] = {
    {{WILY_TYPE_INT, .integer = 9}, {WILY_TYPE_ENUM, .integer = SWEEP}, {WILY_TYPE_ENTITY, .entity = 40}, {.type = WILY_TYPE_VEC3}},
    {{WILY_TYPE_INT, .integer = 2}, {WILY_TYPE_ENUM, .integer = COOK}, {WILY_TYPE_ENTITY, .entity = UINT64_MAX - 1},
     {WILY_TYPE_VEC3, .vector = {1, 2, 3}}, {WILY_TYPE_FLOAT, .number = 0.5f}},
};

static void lists(void) {
    WilyWorld *world = world_from(load_inn());
    WilyAgent servant = spawn(world, "servant", 1);
    WilyKey jobs = key_of(world, "jobs");
    WilyKeyInfo info;
    OK(wily_library_get_key(library_of(world), jobs, &info));
    EXPECT(info.field_count == FIELDS && info.fields[DROP].type == WILY_TYPE_VEC3 && is(info.fields[KIND].values[COOK], "cook"));

    OK(wily_key_set_list_with_fields(world, servant, jobs, two_jobs, 2, their_fields[0], 2 * FIELDS));
    WilyCommands commands = step(world);
    EXPECT(commands.count == 1 && commands.arguments[0].entity == UINT64_MAX - 1 && commands.arguments[1].vector.z == 3);

    WilyValue fields[] = {{WILY_TYPE_INT, .integer = 5}, {WILY_TYPE_ENUM, .integer = COOK}};  // `pay` and `kind`
    WilyValue raise = {WILY_TYPE_INT, .integer = 8};
    OK(wily_candidate_put(world, servant, jobs, 32, (WilyVec3){4, 0, 0}, fields, 2));
    OK(wily_candidate_set_field(world, servant, jobs, 32, 0, &raise));
    OK(wily_candidate_remove(world, servant, jobs, 30, NULL));

    WilyValue value, rows[2][FIELDS];
    WilyCandidate listed[2];
    size_t count;
    OK(wily_candidate_move(world, servant, jobs, 31, at(7, 0, 0)));
    OK(wily_key_copy_list(world, servant, jobs, listed, 2, &count));
    EXPECT(count == 2 && listed[0].position.x == 7 && listed[0].fields[HURRY] == 0.5f && listed[1].position.x == 4);
    OK(wily_key_copy_list_fields(world, servant, jobs, rows[0], 2 * FIELDS, &count));
    EXPECT(count == 2 * FIELDS && memcmp(rows[0], their_fields[1], sizeof rows[0]) == 0);
    EXPECT(rows[1][PAY].integer == 8 && rows[1][KIND].integer == COOK && rows[1][ITEM].type == WILY_TYPE_UNSET);
    OK(wily_candidate_get_field(world, servant, jobs, 31, DROP, &value));
    EXPECT(value.type == WILY_TYPE_VEC3 && value.vector.y == 2);

    WilyBool was_there;
    OK(wily_candidate_remove(world, servant, jobs, 30, &was_there));
    EXPECT(!was_there);
    EXPECT(wily_candidate_move(world, servant, jobs, 30, at(0, 0, 0)) == WILY_ERROR_INVALID_ID);
    EXPECT(error_mentions("`jobs` has no candidate with entity 30"));
    EXPECT(wily_candidate_set_field(world, servant, jobs, 31, ITEM, &raise) == WILY_ERROR_WRONG_TYPE);
    EXPECT(error_mentions("`jobs.item`"));
    wily_world_destroy(world);
}

static WilyPlanStep first_step(const WilyLibrary *library, const char *domain, const char *goal, WilySituation *situation) {
    WilyPlanner *planner;
    WilyObjective *objective;
    WilyPlan plan;
    OK(wily_planner_create(&planner));
    OK(wily_objective_create_for_goal(library, T(domain), T(goal), &objective));
    OK(wily_planner_plan(planner, objective, situation, 100000, &plan));
    EXPECT(plan.result == WILY_PLAN_FOUND && plan.step_count == 1);
    WilyPlanStep first = plan.steps[0];
    wily_objective_destroy(objective);
    wily_planner_destroy(planner);
    return first;
}

static void situations(void) {
    WilyLibrary *library = load_inn();
    WilySituation *situation;
    WilyKey jobs;
    OK(wily_library_find_key(library, T("jobs"), &jobs));
    OK(wily_situation_create(library, &situation));
    OK(wily_situation_set_list_with_fields(situation, jobs, two_jobs, 2, their_fields[0], 2 * FIELDS));
    WilyPlanStep work = first_step(library, "earner", "earn", situation);
    EXPECT(work.candidate == 30 && work.cost == 11);

    OK(wily_situation_set_position(situation, at(0, 10, 0)));
    EXPECT(first_step(library, "lurker", "lurk", situation).cost > 15);
    OK(wily_situation_set_up_axis(situation, WILY_AXIS_Z));
    EXPECT(fabs(first_step(library, "lurker", "lurk", situation).cost - 1) < 0.01);
    wily_situation_destroy(situation);
    wily_library_destroy(library);
}

static void forgetting(void) {
    WilyWorld *world = world_from(load_inn());
    WilyAgent guest = spawn(world, "guest", 1);
    WilyPose poses[] = {{1, {0, 0, 0}, {1, 0, 0}}, {PLAYER, {1, 0, 0}, {1, 0, 0}}};
    WilyValue stranger;
    WilyBool was_known;
    OK(wily_entity_set_poses(world, poses, 2));
    OK(wily_agent_set_senses(world, guest, senses_of(world, "nose")));
    step(world);
    OK(wily_key_get(world, guest, key_of(world, "stranger"), &stranger));
    EXPECT(stranger.entity == PLAYER);
    OK(wily_agent_forget(world, guest, PLAYER, &was_known));
    OK(wily_key_get(world, guest, key_of(world, "stranger"), &stranger));
    EXPECT(was_known && stranger.type == WILY_TYPE_UNSET);
    OK(wily_agent_forget(world, guest, PLAYER, &was_known));
    EXPECT(!was_known);
    wily_world_destroy(world);
}

static void *count_and_allocate(void *count, size_t size, size_t alignment) {
    void *block = NULL;
    ++*(size_t *)count;
    return posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size) == 0 ? block : NULL;
}

static void deallocate(void *count, void *block, size_t size, size_t alignment) {
    (void)count, (void)size, (void)alignment;
    free(block);
}

static void steady_frames(void) {
    static size_t allocations;
    WilyAllocator allocator;
    OK(wily_allocator_init(&allocator, sizeof allocator));
    allocator.context = &allocations, allocator.allocate = count_and_allocate, allocator.deallocate = deallocate;
    OK(wily_allocator_set(&allocator));

    WilyWorld *world = world_from(load_inn());
    WilyAgent servant = spawn(world, "servant", 1);
    spawn(world, "thief", 2);
    WilyKey jobs = key_of(world, "jobs");
    WilyClaim bed = {.target = WILY_TARGET_ENTITY, .entity = BED};
    size_t answered = 0, started = 0;
    for (int frame = 0; frame < 200; frame++) {
        if (frame == 100) allocations = answered = started = 0;
        WilyValue pay = whole(WILY_TYPE_INT, 1 + frame % 9);
        OK(wily_key_set_list_with_fields(world, servant, jobs, two_jobs, 2, their_fields[0], 2 * FIELDS));
        OK(wily_candidate_put(world, servant, jobs, 32, at(4, 0, 0), their_fields[1], FIELDS));
        OK(wily_candidate_move(world, servant, jobs, 32, at(5, 0, 0)));
        OK(wily_candidate_set_field(world, servant, jobs, 32, PAY, &pay));
        OK(wily_candidate_get_field(world, servant, jobs, 32, PAY, &pay));
        OK(wily_candidate_remove(world, servant, jobs, 30, NULL));
        if (frame % 2 == 0) EXPECT(claims(world, PLAYER, bed));
        else OK(wily_entity_release(world, PLAYER, bed, NULL));
        OK(wily_world_step(world, 0.25));
        answered += answer_questions(world);
        WilyCommands commands = take(world);
        for (size_t i = 0; i < commands.count; i++) OK(wily_ticket_finish(world, commands.items[i].ticket, WILY_OUTCOME_SUCCESS, NULL));
        started += commands.count;
    }
    EXPECT(answered >= 20 && started > 100);
    EXPECT(allocations == 0);
    wily_world_destroy(world);
}

PARTS(PART(seizing), PART(slots), PART(questions), PART(restored_questions), PART(lists), PART(situations),
      PART(forgetting), PART(steady_frames))
