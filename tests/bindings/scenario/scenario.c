// `scenario commands ASSET`, in C. See scenario.rs.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wily.h>

enum { PLAYER = 99, TICKS = 160, GUARDS = 4 };

static void must(WilyStatus status) {
    if (status == WILY_OK) return;
    fprintf(stderr, "%s\n", wily_error_text().data);
    exit(1);
}

/// Keys, brains, teams and sense profiles are all found in the same way.
static uint64_t find(WilyStatus (*function)(const WilyLibrary*, WilyText, uint64_t*), const WilyLibrary* library,
                     const char* name) {
    uint64_t id;
    must(function(library, wily_text_from(name), &id));
    return id;
}

static void answer_queries(WilyWorld* world, int tick) {
    const WilyValue is_open = {.type = WILY_TYPE_BOOL, .integer = tick % 3 != 0};
    WilyQueries queries;
    must(wily_world_take_queries(world, &queries));
    for (size_t i = 0; i < queries.key_count; i++)
        must(wily_query_answer_key(world, queries.keys[i].id, &is_open, NULL));
    for (size_t i = 0; i < queries.sight_count; i++)
        must(wily_query_answer_sight(world, queries.sights[i].id, tick % 11 < 8, NULL));
}

static void print(const WilyLibrary* library, int tick, const WilyCommand* command, const WilyValue* arguments) {
    WilyActionInfo action;
    must(wily_library_get_action(library, command->action, &action));
    printf("%d %" PRIu64 " %d %d %s", tick, command->ticket, command->kind, command->stop_reason, action.name.data);
    if (command->argument_count == 2) {
        printf(" %" PRIu64 " %d", arguments[command->first_argument].entity,
               (int)arguments[command->first_argument + 1].vector.x);
    }
    printf("\n");
}

int main(int count, char** words) {
    const WilyText path = wily_text_from(words[count - 1]);
    WilyLibrary* library;
    WilyWorldSettings settings;
    WilyWorld* world;
    must(wily_version_check(WILY_VERSION));
    must(wily_library_load_files(&path, 1, &library, NULL));
    must(wily_world_settings_init(&settings, sizeof settings));
    settings.seed = 7;
    must(wily_world_create(library, &settings, &world));
    must(wily_entity_set_team(world, PLAYER, find(wily_library_find_team, library, "intruders")));

    const WilyKey hunger = find(wily_library_find_key, library, "hunger");
    WilyAgent guards[GUARDS];
    struct {
        WilyTicket ticket;
        int due;
    } pending[GUARDS] = {{0, 0}};
    for (int i = 0; i < GUARDS; i++) {
        must(wily_agent_spawn(world, find(wily_library_find_brain, library, "guard"), i, wily_text_from(NULL),
                              &guards[i]));
        must(wily_agent_set_senses(world, guards[i], find(wily_library_find_senses, library, "eyes")));
        must(wily_entity_set_team(world, i, find(wily_library_find_team, library, "guards")));
        must(wily_entity_set_pose(world, i, (WilyVec3){i * 3.0f, 0, 0}, (WilyVec3){0, 0, 1}));
    }

    for (int tick = 0; tick < TICKS; tick++) {
        must(wily_entity_set_pose(world, PLAYER, (WilyVec3){tick % 50 - 20.0f, 0, 4}, (WilyVec3){1, 0, 0}));
        for (int i = 0; i < GUARDS; i++) {
            must(wily_key_set_float(world, guards[i], hunger, (float)((tick * 3 + i * 17) % 100)));
            if (pending[i].ticket && pending[i].due == tick) {
                must(wily_ticket_finish(world, pending[i].ticket,
                                        tick % 7 ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE, NULL));
            }
        }
        must(wily_world_step(world, 0.125));
        answer_queries(world, tick);
        must(wily_world_settle(world));

        WilyCommands commands;
        must(wily_world_take_commands(world, &commands));
        for (size_t i = 0; i < commands.count; i++) {
            const WilyCommand* command = &commands.items[i];
            print(library, tick, command, commands.arguments);
            if (command->kind == WILY_COMMAND_STOP) must(wily_ticket_acknowledge_stop(world, command->ticket, NULL));
            if (command->kind == WILY_COMMAND_START) {
                pending[WILY_ID_INDEX(command->agent)].ticket = command->ticket;
                pending[WILY_ID_INDEX(command->agent)].due = tick + 5;
            }
        }
        uint64_t hash;
        must(wily_world_get_state_hash(world, &hash));
        printf("hash %" PRIu64 "\n", hash);
    }
    wily_world_destroy(world);
    wily_library_destroy(library);
    return 0;
}
