// The fixture for bad_input.txt. bad_input.rs writes the calls, into cases.inc.

#include <math.h>

#include "support.h"

static WilyLibrary *library;
static WilyDiagnostics *diagnostics;
static WilyWorld *world, *recorded;
static WilyPlanner *planner;
static WilyCheckpoint *checkpoint;
static WilyObjective *objective;
static WilySituation *situation;
static WilyDiagnosis *diagnosis;
static uint64_t agent, stale_agent, ticket, ask, sight, breakpoint, stale_breakpoint, hash, room[512];
static WilyBytes save, recording;
static const WilyText not_utf8 = {"a\xff\xfe", 3}, null_text = {NULL, 3};
static const uint64_t zeros[1 << 14];
static const uint8_t *const garbage = (const uint8_t *)zeros;
static const WilyText too_long = {(const char *)zeros, 257};
static int exports, refusals, is_any_wrong;

static struct {
    WilyText path, step, fact;
    WilySource source;
    WilyValue value, truth;
    WilyWrite write;
    WilyBool flag;
    float number;
    int32_t integer;
    WilyVec3 point;
    WilyPose pose;
    WilyLevelLine line;
    WilyCandidate candidate;
    WilyClaim claim;
    WilyEntityMapping mapping;
    WilyAllocator allocator;
    WilyWorldSettings settings;
    WilyWorkers workers;
    WilyBudget budget;
    WilyOverlaySettings overlay;
    WilyRecorderSettings recorder;
    WilyDiagnosisSettings diagnosis;
} good, bad;

// A pointer to a spoilt copy of one of those.
#define WITH(member, spoilt) (bad.member = (spoilt), &bad.member)
#define WITH_FIELD(member, field, spoilt) (bad.member = good.member, bad.member.field = (spoilt), &bad.member)
// An id of the right kind that the library does not have.
#define UNKNOWN(id) ((id) + ((uint64_t)1000 << 32))

#define SOIL(out) memset(&out, 0xa5, sizeof out)
#define EXPECT_DEFINED(out) EXPECT(!is_soiled(&out, sizeof out))
#define REFUSED(suffix, call) (wily_version_check(UINT32_MAX), expect_refusal(WILY_ERROR_##suffix, call, #call))

static int is_soiled(const void *out, size_t size) {
    const uint8_t *bytes = out;
    for (size_t i = 0; i + 1 < size; i += 2) {
        if (bytes[i] == 0xa5 && bytes[i + 1] == 0xa5 && (size == 2 || i % 4 == 2)) return 1;
    }
    return 0;
}

// REFUSED first causes an error of its own, so that an old message cannot pass for a new one.
static void expect_refusal(WilyStatus expected, WilyStatus status, const char *call) {
    refusals++;
    if (status != expected || wily_error_text().length == 0 || error_mentions("version 4294.")) {
        fprintf(stderr, "%s gave %d, not %d: %s\n", call, (int)status, (int)expected, wily_error_text().data);
        is_any_wrong = 1;
    }
}

static void *no_memory(void *context, size_t size, size_t alignment) {
    (void)context, (void)size, (void)alignment;
    abort();
}

static void no_freeing(void *context, void *block, size_t size, size_t alignment) {
    (void)context, (void)block, (void)size, (void)alignment;
    abort();
}

static void *no_enqueuing(void *context, WilyTask task, void *job, uint32_t count) {
    (void)context, (void)task, (void)job, (void)count;
    abort();
}

static void no_finishing(void *context, void *tasks) {
    (void)context, (void)tasks;
    abort();
}

static void make_debug_constants(void) {
    OK(wily_overlay_settings_init(&good.overlay, sizeof good.overlay));
    OK(wily_recorder_settings_init(&good.recorder, sizeof good.recorder));
    OK(wily_diagnosis_settings_init(&good.diagnosis, sizeof good.diagnosis));
    OK(wily_world_create(library, &good.settings, &recorded));
    OK(wily_recorder_start_ring(recorded, 1 << 22, NULL));
    post_guard(recorded);
    step(recorded);
    OK(wily_recorder_dump(recorded, &recording));
    OK(wily_diagnosis_create(recording.data, recording.length, NULL, &diagnosis));
    FILE *file = fopen("fixture.wlog", "wb");
    EXPECT(recording.length <= sizeof zeros);
    EXPECT(file && fwrite(recording.data, recording.length, 1, file) == 1 && fclose(file) == 0);
}

// What no case changes.
static void make_constants(void) {
    good.path = T(ASSET), good.step = T("work"), good.fact = T("fed");
    good.source.name = T("empty.yaml"), good.source.text = T("wily: 1");
    good.value.type = WILY_TYPE_FLOAT, good.truth.type = WILY_TYPE_BOOL;
    good.pose.facing.x = 1;
    good.candidate.entity = INTRUDER;
    good.claim.slot = T("post");
    good.mapping.saved = GUARD, good.mapping.current = 50;
    OK(wily_allocator_init(&good.allocator, sizeof good.allocator));
    good.allocator.allocate = no_memory, good.allocator.deallocate = no_freeing;
    OK(wily_world_settings_init(&good.settings, sizeof good.settings));
    OK(wily_workers_init(&good.workers, sizeof good.workers));
    good.workers.enqueue = no_enqueuing, good.workers.finish = no_finishing;
    OK(wily_budget_init(&good.budget, sizeof good.budget));
    OK(wily_library_load_files(&good.path, 1, &library, &diagnostics));
    OK(wily_objective_create_for_goal(library, T("day"), T("eat"), &objective));
    OK(wily_planner_create(&planner));
    OK(wily_checkpoint_create(&checkpoint));
    recording.length = 1;
    if (wily_debugger_is_supported()) make_debug_constants();
}

static void set_up(const char *export) {
    exports++;
    OK(wily_situation_create(library, &situation));
    OK(wily_world_create(library, &good.settings, &world));
    // Its index is used again.
    stale_agent = spawn(world, "guard", 3);
    OK(wily_agent_despawn(world, stale_agent));
    agent = post_guard(world);
    spawn(world, "scout", 4);
    OK(wily_agent_set_group(world, agent, wily_group_from(7)));
    OK(wily_key_set_list(world, agent, key_of(world, "doors"), &good.candidate, 1));
    ticket = step(world).items[0].ticket;
    WilyQueries queries;
    OK(wily_world_take_queries(world, &queries));
    EXPECT(queries.key_count == 1 && queries.sight_count == 1);
    ask = queries.keys[0].id, sight = queries.sights[0].id;
    good.write.agent = agent, good.write.key = key_of(world, "health"), good.write.value = good.value;

    if (strcmp(export, "wily_agent_give_plan") == 0) OK(wily_agent_set_brain(world, agent, brain_of(world, "day")));
    if (wily_debugger_is_supported()) {
        OK(wily_breakpoint_set(world, T("guard"), T("fight"), 0, T(""), &stale_breakpoint));
        OK(wily_breakpoint_set(world, T("guard"), T("walk"), 0, T(""), &breakpoint));
        OK(wily_breakpoint_clear(world, stale_breakpoint));
        if (strcmp(export, "wily_recorder_dump") == 0) OK(wily_recorder_start_ring(world, 1 << 22, NULL));
    }
    OK(wily_world_save(world, &save));
    OK(wily_world_take_checkpoint(world, checkpoint));
    OK(wily_world_get_state_hash(world, &hash));
}

static void expect_no_change(void) {
    uint64_t now;
    OK(wily_world_get_state_hash(world, &now));
    EXPECT(now == hash);
}

static void tear_down(void) {
    wily_world_destroy(world);
    wily_situation_destroy(situation);
}

static void try_calls_that_cannot_fail(void) {
    EXPECT(is(wily_error_text(), "") && is(wily_text_from(NULL), ""));
    EXPECT(wily_version_number() == WILY_VERSION && wily_debugger_is_supported() <= 1);
    EXPECT(wily_id_index(UINT64_MAX) == WILY_ID_INDEX(UINT64_MAX));
    EXPECT(wily_group_from(0) != 0 && (uint32_t)wily_group_from(UINT32_MAX) == UINT32_MAX);
    wily_checkpoint_destroy(NULL);
    wily_diagnosis_destroy(NULL);
    wily_diagnostics_destroy(NULL);
    wily_library_destroy(NULL);
    wily_objective_destroy(NULL);
    wily_planner_destroy(NULL);
    wily_situation_destroy(NULL);
    wily_world_destroy(NULL);
}

int main(void) {
    try_calls_that_cannot_fail();
    make_constants();
#include "cases.inc"
    wily_library_destroy(library);
    wily_diagnosis_destroy(diagnosis);
    wily_diagnostics_destroy(diagnostics);
    wily_objective_destroy(objective);
    wily_planner_destroy(planner);
    wily_checkpoint_destroy(checkpoint);
    wily_world_destroy(recorded);
    printf("%d exports refused %d bad calls\n", exports, refusals);
    return is_any_wrong;
}
