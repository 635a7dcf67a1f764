// What each part of the runtime returns to C. The argument names the part.

#include "support.h"

static void library(void) {
    WilySource source = {T("typo.yaml"), T("wily: 1\nactions: { patrol: {} }\ntrees: { guard: { do: patrl } }\n")};
    WilyLibrary *library;
    WilyDiagnostics *diagnostics;
    WilyDiagnosticList list;
    EXPECT(wily_library_load(&source, 1, &library, &diagnostics) == WILY_ERROR_INVALID_ASSET && !library);
    EXPECT(error_mentions("typo.yaml:3:23"));
    OK(wily_diagnostics_get_list(diagnostics, &list));
    EXPECT(list.count == 1 && list.items[0].line == 3 && list.items[0].column == 23);
    EXPECT(is(list.items[0].file, "typo.yaml") && is(list.items[0].suggestion, "patrol"));
    wily_diagnostics_destroy(diagnostics);

    static char flood[8 + 5000 * 16] = "wily: 1\n";
    for (int i = 0; i < 5000; i++) snprintf(flood + 8 + i * 15, 16, "field_%05d: 1\n", i);
    source.text = (WilyText){flood, 8 + 5000 * 15};
    EXPECT(wily_library_load(&source, 1, &library, &diagnostics) == WILY_ERROR_INVALID_ASSET);
    EXPECT(error_mentions("[cut short]") && wily_error_text().length < 2100);
    OK(wily_diagnostics_get_list(diagnostics, &list));
    EXPECT(list.count == 1000 && list.items[999].report.length < 2000);
    wily_diagnostics_destroy(diagnostics);

    FILE *file = fopen("衛兵.yaml", "w");
    EXPECT(file && fputs("wily: 1", file) >= 0 && fclose(file) == 0);
    WilyText path = T("衛兵.yaml");
    OK(wily_library_load_files(&path, 1, &library, NULL));
    wily_library_destroy(library);

    WilyWorld *world = world_from(load_keep());
    WilyLibraryContents all;
    OK(wily_library_get_contents(library_of(world), &all));
    EXPECT(is(all.keys[0].name, "health") && all.keys[0].default_value.number == 100);
    EXPECT(all.keys[3].type == WILY_TYPE_ENUM && is(all.keys[3].values[1], "wary"));
    EXPECT(is(all.keys[8].fields[0].name, "width") && all.keys[9].scope == WILY_SCOPE_GROUP && all.keys[11].is_asked);
    EXPECT(all.action_count == 5 && all.actions[1].parameters[0].type == WILY_TYPE_ENTITY);
    EXPECT(all.brain_count == 3 && is(all.brains[2].goals[0], "eat"));

    char name[7];
    size_t length;
    WilyAction patrol = action_of(world, "patrol");
    EXPECT(wily_library_copy_name(library_of(world), patrol, name, 6, &length) == WILY_ERROR_BUFFER_TOO_SMALL);
    EXPECT(length == 6 && name[0] == 0);
    OK(wily_library_copy_name(library_of(world), patrol, name, 7, &length));
    EXPECT(length == 6 && strcmp(name, "patrol") == 0);
    wily_world_destroy(world);
}

static WilyBool is_asset(WilyText text) {
    WilySource source = {T("file.yaml"), text};
    WilyBool answer;
    OK(wily_source_is_asset(&source, &answer));
    return answer;
}

static void sources(void) {
    static const char scene_in_utf16[] = "\xff\xfe" "a\0s\0s\0e\0t\0s\0:\0 \0x\0";
    EXPECT(is_asset(T("wily: 1")) && is_asset(T("{ \"wily\": 1 }")));
    EXPECT(!is_asset(T("assets: [guard.yaml]\nagents: []")) && !is_asset(T("{ \"brain\": \"guard\", \"ticks\": [] }")));
    EXPECT(!is_asset((WilyText){scene_in_utf16, sizeof scene_in_utf16 - 1}));
    EXPECT(is_asset(T("trees: {}")) && is_asset(T("assets: [")) && is_asset(T("assets: \xff")));
}

static void keys(void) {
    WilyWorld *world = world_from(load_keep());
    WilyAgent agents[] = {spawn(world, "guard", 1), spawn(world, "guard", 2)};
    WilyKey fed = key_of(world, "fed"), health = key_of(world, "health"), alarm = key_of(world, "alarm");
    WilyValue value;
    WilyBool one_bad[] = {1, 2};
    EXPECT(wily_key_set_bools(world, fed, agents, one_bad, 2) == WILY_ERROR_INVALID_ARGUMENT);
    OK(wily_key_get(world, agents[0], fed, &value));
    EXPECT(value.integer == 0);

    float healths[] = {30, 20};
    OK(wily_key_set_floats(world, health, agents, healths, 2));
    OK(wily_key_set_floats(world, health, NULL, NULL, 0));
    WilyCommands commands = step(world);
    EXPECT(commands.count == 2 && commands.items[1].action == action_of(world, "flee"));
    WilyTicket tickets[] = {commands.items[0].ticket, commands.items[1].ticket};
    OK(wily_ticket_finish_many(world, tickets, 2, WILY_OUTCOME_SUCCESS));
    OK(wily_world_step(world, 0.1));
    OK(wily_world_step(world, 0.1));
    EXPECT(commands.items[1].ticket == tickets[1]);
    EXPECT(take(world).count == 2);

    OK(wily_agent_set_group(world, agents[1], wily_group_from(4)));
    OK(wily_key_set_bool(world, wily_group_from(4), alarm, 1));
    OK(wily_key_get(world, agents[1], alarm, &value));
    EXPECT(value.type == WILY_TYPE_BOOL && value.integer == 1);
    OK(wily_key_set_bool(world, WILY_OWNER_WORLD, key_of(world, "night"), 1));
    OK(wily_key_get(world, agents[0], key_of(world, "night"), &value));
    EXPECT(value.integer == 1);

    WilyAgent one;
    size_t count;
    EXPECT(wily_world_copy_agents(world, &one, 1, &count) == WILY_ERROR_BUFFER_TOO_SMALL && count == 2);
    WilyBool exists = 1;
    OK(wily_agent_despawn(world, agents[0]));
    OK(wily_world_contains(world, agents[0], &exists));
    EXPECT(exists == 0);
    wily_world_destroy(world);
}

static void senses(void) {
    WilyWorld *world = world_from(load_keep());
    WilyAgent guard = post_guard(world);
    WilyPerception found;
    OK(wily_entity_make_noise(world, INTRUDER, at(4, 0, 0), 1, 20));
    step(world);
    OK(wily_agent_get_perception(world, guard, &found));
    EXPECT(is(found.profile, "watchman") && found.obscured_count == 1 && found.obscured[0] == INTRUDER);
    EXPECT(found.target_count == 1 && found.targets[0].sense == WILY_SENSE_HEARING && found.targets[0].position.x == 4);
    EXPECT(found.shapes[0].radius == 15 && found.shapes[0].lose_radius == 18 && found.shapes[1].full_angle < 0);
    wily_world_destroy(world);
}

static void planner(void) {
    WilyLibrary *library = load_keep();
    WilyPlanner *planner;
    WilyObjective *objective;
    WilySituation *situation;
    WilyPlan plan;
    OK(wily_planner_create(&planner));
    OK(wily_objective_create_for_goal(library, T("day"), T("eat"), &objective));
    OK(wily_situation_create(library, &situation));
    wily_library_destroy(library);
    OK(wily_planner_plan(planner, objective, situation, 100000, &plan));
    EXPECT(plan.result == WILY_PLAN_FOUND && plan.cost == 7 && plan.step_count == 3 && is(plan.steps[2].name, "dine"));
    OK(wily_situation_assume(situation, T("hurt"), WILY_ASSUME_TRUE));
    OK(wily_planner_plan(planner, objective, situation, 100000, &plan));
    EXPECT(plan.result == WILY_PLAN_UNREACHABLE && plan.unmet_count == 1 && is(plan.unmet[0].text, "fed"));
    EXPECT(strstr(plan.unmet[0].providers[0].unavailable_because.data, "hurt"));
    wily_situation_destroy(situation);
    wily_objective_destroy(objective);
    wily_planner_destroy(planner);
}

static void saves(void) {
    WilyWorld *world = world_from(load_keep()), *copy;
    WilyAgent guard = post_guard(world);
    WilyCommand patrol = step(world).items[0];
    WilyBytes save;
    WilyRestored restored;
    uint64_t hash, copys_hash;
    OK(wily_world_save(world, &save));
    OK(wily_world_create_from_save(library_of(world), save.data, save.length, &copy, &restored));
    EXPECT(restored.resume_count == 1 && restored.resume[0].agent == guard && restored.resume[0].ticket == patrol.ticket);
    OK(wily_world_get_state_hash(world, &hash));
    OK(wily_world_get_state_hash(copy, &copys_hash));
    EXPECT(hash == copys_hash);

    WilyEntityMapping mapping = {GUARD, 77};
    WilyAgentInfo info;
    OK(wily_world_restore(copy, save.data, save.length, &mapping, 1, &restored));
    OK(wily_agent_get_info(copy, guard, &info));
    EXPECT(info.entity == 77 && restored.stop_count == 1 && restored.stops[0].kind == WILY_COMMAND_STOP);
    wily_world_destroy(copy);

    WilyLosses losses;
    OK(wily_world_reload(world, library_of(world), &losses));
    EXPECT(losses.key_count == 0 && losses.action_count == 0);
    WilyLibrary *edited = load_text("wily: 1\nactions: { sleep: {} }\ntrees: { guard: { do: sleep } }");
    OK(wily_world_reload(world, edited, &losses));
    wily_library_destroy(edited);
    EXPECT(losses.key_count > 0 && losses.action_count == 1 && is(losses.actions[0].action, "patrol"));
    WilyCommands commands = step(world);
    EXPECT(commands.count == 2 && commands.items[0].stop_reason == WILY_STOP_RELOADED);
    EXPECT(commands.items[0].action == patrol.action && commands.items[1].action == action_of(world, "sleep"));
    wily_world_destroy(world);
}

static void checkpoints(void) {
    WilyWorld *world = world_from(load_keep()), *copy;
    WilyAgent guard = post_guard(world);
    WilyCommand patrol = step(world).items[0];
    WilyCheckpoint *checkpoint;
    uint64_t hash, later;
    OK(wily_checkpoint_create(&checkpoint));
    EXPECT(wily_world_rewind(world, checkpoint) == WILY_ERROR_REFUSED);
    OK(wily_world_take_checkpoint(world, checkpoint));
    OK(wily_world_get_state_hash(world, &hash));

    for (int pass = 0; pass < 2; pass++) {
        OK(wily_agent_despawn(world, guard));
        WilyCommands commands = step(world);
        EXPECT(commands.count == 1 && commands.items[0].ticket == patrol.ticket);
        OK(wily_world_rewind(world, checkpoint));
        OK(wily_world_get_state_hash(world, &later));
        EXPECT(later == hash);
    }
    WilyRestored restored;
    OK(wily_world_restore_checkpoint(world, checkpoint, &restored));
    EXPECT(restored.stop_count == 1 && restored.resume_count == 1 && restored.resume[0].ticket == patrol.ticket);

    WilyBytes save;
    OK(wily_checkpoint_save(checkpoint, &save));
    OK(wily_world_create_from_save(library_of(world), save.data, save.length, &copy, NULL));
    wily_world_destroy(world);
    OK(wily_checkpoint_get_state_hash(checkpoint, &later));
    EXPECT(later == hash);
    OK(wily_world_rewind(copy, checkpoint));

    WilyLosses losses;
    WilyLibrary *edited = load_text("wily: 1\nactions: { sleep: {} }\ntrees: { guard: { do: sleep } }");
    OK(wily_world_reload(copy, edited, &losses));
    EXPECT(wily_world_rewind(copy, checkpoint) == WILY_ERROR_REFUSED);
    EXPECT(strstr(wily_error_text().data, "another library") != NULL);
    wily_library_destroy(edited);
    wily_world_destroy(copy);
    wily_checkpoint_destroy(checkpoint);
}

static void debugger(void) {
    WilyWorld *world = world_from(load_keep());
    WilyAgent guard = post_guard(world);
    WilyBreakpoint breakpoint;
    WilyBreakpoints all;
    WilyBrainOutline outline;
    OK(wily_breakpoint_set(world, T("guard"), T("walk"), guard, T(""), &breakpoint));
    EXPECT(step(world).count == 0);
    OK(wily_breakpoint_get_all(world, &all));
    OK(wily_outline_get(world, T("guard"), &outline));
    EXPECT(all.count == 1 && all.items[0].id == breakpoint && all.held == 1 && all.hits[0].agent == guard);
    EXPECT(is(outline.nodes[all.hits[0].node].label, "walk") && outline.nodes[0].parent == WILY_NO_NODE);
    OK(wily_breakpoint_resume(world, 0));
    EXPECT(step(world).count == 1);

    WilyAgentSnapshot snapshot;
    OK(wily_snapshot_capture(world, guard, WILY_SECTION_DATA, &snapshot));
    EXPECT(is(snapshot.action, "patrol") && snapshot.status == WILY_AGENT_BUSY);
    EXPECT(is(snapshot.rows[0].name, "health") && snapshot.rows[0].number == 100 && snapshot.rows[0].kind == WILY_ROW_KEY);

    WilyOverlaySettings view;
    WilyDebugDraw draw;
    OK(wily_overlay_settings_init(&view, sizeof view));
    OK(wily_overlay_name_category(world, WILY_CATEGORY_GAME_8, T("Cover")));
    OK(wily_overlay_draw(world, &view, &draw));
    EXPECT(draw.agent_count == 1 && draw.line_count > 4 && draw.lines[0].agent == guard);
    EXPECT(draw.label_count > 0 && draw.labels[0].category == WILY_CATEGORY_AGENT);
    EXPECT(draw.screen[0].category == 0 && strstr(draw.screen[0].text.data, "Cover"));

    WilyText json;
    OK(wily_debugger_ask(world, T("{\"roster\": {\"search\": \"guard\"}}"), &json));
    EXPECT(strstr(json.data, "\"total\":1"));
    wily_world_destroy(world);
}

static void expect_flapping(WilyFindings found, WilyAgent guard) {
    EXPECT(found.count == 1 && found.damage_count == 0 && found.items[0].symptom == WILY_SYMPTOM_FLAPPING);
    EXPECT(found.items[0].agent == guard && found.items[0].entity == GUARD && found.items[0].action_count == 2);
}

static int is_shown(WilyWorld *world, WilyAgent agent, const char *words) {
    WilyAgentSnapshot snapshot;
    OK(wily_snapshot_capture(world, agent, WILY_SECTION_DATA, &snapshot));
    for (size_t i = 0; i < snapshot.row_count; i++) {
        if (strstr(snapshot.rows[i].detail.data, words)) return 1;
    }
    return 0;
}

static void entity_names(void) {
    WilyWorld *world = world_from(load_text("wily: 1\nkeys: { prey: entity }\ntrees: { hunter: { wait: 1 } }"));
    WilyAgent hunter = spawn(world, "hunter", GUARD);
    WilyValue prey = {.type = WILY_TYPE_ENTITY, .entity = INTRUDER};
    OK(wily_key_set(world, hunter, key_of(world, "prey"), &prey));
    OK(wily_entity_set_name(world, INTRUDER, T("Stag")));
    EXPECT(is_shown(world, hunter, "Stag"));
    OK(wily_entity_set_name(world, INTRUDER, T("")));
    EXPECT(!is_shown(world, hunter, "Stag"));

    OK(wily_entity_set_name(world, INTRUDER, T("Stag")));
    OK(wily_entity_set_pose(world, INTRUDER, at(5, 0, 0), at(1, 0, 0)));
    OK(wily_entity_remove(world, INTRUDER));
    OK(wily_key_set(world, hunter, key_of(world, "prey"), &prey));
    EXPECT(!is_shown(world, hunter, "Stag"));
    wily_world_destroy(world);
}

static void level_lines(void) {
    static const WilyLevelLine lines[65536];
    WilyWorld *world = world_from(load_keep());
    OK(wily_world_set_level_lines(world, T("walls"), lines, 65535));
    OK(wily_world_set_level_lines(world, T("door"), lines, 1));
    EXPECT(wily_world_set_level_lines(world, T("door"), lines, 2) == WILY_ERROR_REFUSED);
    EXPECT(error_mentions("lines in a level"));
    OK(wily_world_set_level_lines(world, T("walls"), NULL, 0));
    OK(wily_world_set_level_lines(world, T("door"), lines, 65536));
    wily_world_destroy(world);
}

static void refused_reload(void) {
    WilyWorld *world = world_from(load_keep());
    WilyLibrary *edited = load_keep();
    WilyLosses losses;
    WilyText json;
    OK(wily_debugger_report_refused_reload(world, T("a typo")));
    OK(wily_debugger_ask(world, T("\"status\""), &json));
    EXPECT(strstr(json.data, "\"refused_reload\":\"a typo\""));
    OK(wily_world_reload(world, edited, &losses));
    OK(wily_debugger_ask(world, T("\"status\""), &json));
    EXPECT(!strstr(json.data, "refused_reload"));
    wily_library_destroy(edited);
    wily_world_destroy(world);
}

static void recorder(void) {
    WilyWorld *world = world_from(load_keep());
    WilyAgent guard = spawn(world, "guard", GUARD);
    WilyFindings found;
    OK(wily_recorder_start(world, T("記録.wlog"), NULL));
    OK(wily_diagnosis_start_live(world, NULL));
    for (int frame = 0; frame < 30; frame++) {
        OK(wily_debugger_update(world));
        OK(wily_key_set_float(world, guard, key_of(world, "health"), frame % 2 ? 20 : 30));
        step(world);
    }
    EXPECT(wily_recorder_start(world, T("記録.wlog"), NULL) == WILY_ERROR_REFUSED);
    OK(wily_diagnosis_get_live(world, &found));
    expect_flapping(found, guard);
    wily_world_destroy(world);

    WilyDiagnosis *diagnosis;
    OK(wily_diagnosis_create_from_file(T("記録.wlog"), NULL, &diagnosis));
    OK(wily_diagnosis_get_findings(diagnosis, &found));
    expect_flapping(found, guard);
    EXPECT(found.items[0].last_tick == 29);
    wily_diagnosis_destroy(diagnosis);
}

static void refused_logs(void) {
    WilyWorld *world = world_from(load_keep()), *other = world_from(load_keep());
    WilyAgent guard = spawn(world, "guard", GUARD);
    WilyRecorderSettings settings;
    WilyFindings found;
    OK(wily_recorder_settings_init(&settings, sizeof settings));
    settings.keyframe_bytes = 1000;
    OK(wily_diagnosis_start_live(world, NULL));
    for (int frame = 0; frame < 30; frame++) {
        OK(wily_key_set_float(world, guard, key_of(world, "health"), frame % 2 ? 20 : 30));
        step(world);
        OK(wily_debugger_update(world));
    }
    OK(wily_recorder_start(other, T("other.wlog"), NULL));
    EXPECT(wily_recorder_start(world, T("other.wlog"), &settings) == WILY_ERROR_REFUSED);
    FILE *notes = fopen("notes.txt", "w");
    EXPECT(notes && fputs("notes", notes) >= 0 && fclose(notes) == 0);
    EXPECT(wily_recorder_start(world, T("notes.txt"), &settings) == WILY_ERROR_REFUSED);
    EXPECT(strstr(wily_error_text().data, "notes.txt: the file exists and is not a Wily log") != NULL);
    OK(wily_diagnosis_get_live(world, &found));
    expect_flapping(found, guard);
    wily_world_destroy(other);
    OK(wily_recorder_start(world, T("other.wlog"), &settings));
    wily_world_destroy(world);
}

static void capped_log(void) {
    WilyWorld *world = world_from(load_keep());
    WilyAgent guard = spawn(world, "guard", GUARD);
    WilyRecorderSettings settings;
    WilyDiagnosis *diagnosis;
    WilyFindings found;
    OK(wily_recorder_settings_init(&settings, sizeof settings));
    settings.max_file_bytes = 1000;
    EXPECT(wily_recorder_start(world, T("capped.wlog"), &settings) == WILY_ERROR_REFUSED);
    EXPECT(strstr(wily_error_text().data, "the cap is too small") != NULL);
    settings.max_file_bytes = 32768;
    OK(wily_recorder_start(world, T("capped.wlog"), &settings));
    for (int frame = 0; frame < 5000; frame++) {
        OK(wily_key_set_float(world, guard, key_of(world, "health"), frame % 2 ? 20 : 30));
        step(world);
        OK(wily_debugger_update(world));
    }
    wily_world_destroy(world);
    FILE *file = fopen("capped.wlog", "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0 && ftell(file) == 32768 && fclose(file) == 0);
    OK(wily_diagnosis_create_from_file(T("capped.wlog"), NULL, &diagnosis));
    OK(wily_diagnosis_get_findings(diagnosis, &found));
    EXPECT(found.count == 1 && found.damage_count == 0);
    EXPECT(found.items[0].first_tick > 100 && found.items[0].last_tick == 4999);
    wily_diagnosis_destroy(diagnosis);
}

static void backlog(void) {
    WilyWorld *world = world_from(load_text("{ wily: 1, actions: { hum: {} }, trees: { bee: { timeout: 0.1, do: hum } } }"));
    WilyStatus status = WILY_OK;
    for (WilyEntity bee = 0; bee < 100; bee++) spawn(world, "bee", bee);
    for (int frame = 0; frame < 20000 && status == WILY_OK; frame++) status = wily_world_step(world, 0.1);
    EXPECT(status == WILY_ERROR_REFUSED && strstr(wily_error_text().data, "take_commands") != NULL);
    EXPECT(wily_world_settle(world) == WILY_ERROR_REFUSED);
    EXPECT(take(world).count >= 1 << 20);
    EXPECT(step(world).count <= 200);
    wily_world_destroy(world);
}

static void reloaded_members(void) {
    WilyWorld *world = world_from(load_text("wily: 1\nkeys: { mood: { type: enum, values: [calm, angry] } }\nactions: { walk: { far: bool, speed: int } }\n"
                                            "trees: { main: { if: mood == angry, do: walk, with: { far: true, speed: 3 } } }"));
    WilyAgent agent = spawn(world, "main", 1);
    WilyKey mood = key_of(world, "mood");
    WilyValue angry;
    WilyLosses losses;
    OK(wily_library_find_enum_value(library_of(world), mood, T("angry"), &angry));
    WilyLibrary *edited = load_text("wily: 1\nkeys: { mood: { type: enum, values: [calm, afraid, angry] } }\nactions: { walk: { speed: int } }\n"
                                    "trees: { main: { if: mood == angry, do: walk, with: { speed: 3 } } }");
    OK(wily_world_reload(world, edited, &losses));
    wily_library_destroy(edited);
    OK(wily_key_set_enum(world, agent, mood, (uint32_t)angry.integer));
    WilyCommands commands = step(world);
    EXPECT(commands.count == 1 && commands.arguments[0].type == WILY_TYPE_UNSET && commands.arguments[1].integer == 3);
    wily_world_destroy(world);
}

PARTS(PART(library), PART(sources), PART(keys), PART(senses), PART(planner), PART(saves), PART(checkpoints),
      PART(debugger), PART(entity_names), PART(level_lines), PART(refused_reload), PART(recorder), PART(refused_logs),
      PART(capped_log), PART(backlog), PART(reloaded_members))
