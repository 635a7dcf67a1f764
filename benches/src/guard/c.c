// The guards' host, written in C against wily.h. It does what wily.rs does.

#include "../c/host.h"

enum { KEYS = 4, HAS_TARGET = 1, HEARD_NOISE = 3 };

typedef struct Write {
    uint32_t agent;
    float value;
} Write;

// One frame's writes to one key.
typedef struct Column {
    const Write *writes;
    size_t count;
} Column;

// The game's side: its clock, when each action will finish, and the checksum of the Starts.
typedef struct Host {
    uint16_t *due;
    Checksum starts;
    uint32_t frame;
} Host;

typedef struct Guards {
    WilyWorld *world;
    WilyKey keys[KEYS];
    WilyAgent agents[AGENTS];
    WilyTicket tickets[AGENTS];
    // The arguments of one bulk call.
    uint64_t ids[AGENTS];
    float floats[AGENTS];
    WilyBool bools[AGENTS];
} Guards;

static const char *write_keys(Guards *guards, const Column *columns) {
    for (int key = 0; key < KEYS; key++) {
        const Write *writes = columns[key].writes;
        size_t count = columns[key].count;
        int is_bool = key == HAS_TARGET || key == HEARD_NOISE;
        for (size_t i = 0; i < count; i++) {
            guards->ids[i] = guards->agents[writes[i].agent];
            if (is_bool) guards->bools[i] = writes[i].value > 0;
            else guards->floats[i] = writes[i].value;
        }
        TRY(is_bool ? wily_key_set_bools(guards->world, guards->keys[key], guards->ids, guards->bools, count)
                    : wily_key_set_floats(guards->world, guards->keys[key], guards->ids, guards->floats, count));
    }
    return NULL;
}

static const char *spawn(Guards *guards) {
    const char *names[KEYS] = {"health", "has_target", "distance", "heard_noise"};
    const WilyLibrary *library;
    WilyBrain brain;
    PASS_ON(create_world(&guards->world, &library));
    for (int key = 0; key < KEYS; key++) {
        TRY(wily_library_find_key(library, wily_text_from(names[key]), &guards->keys[key]));
    }
    TRY(wily_library_find_brain(library, wily_text_from("guard"), &brain));
    for (uint32_t entity = 0; entity < AGENTS; entity++) {
        TRY(wily_agent_spawn(guards->world, brain, entity, wily_text_from(""), &guards->agents[entity]));
    }
    return NULL;
}

const char *guards_spawn(Guards **out, const Column *columns) {
    if (!(*out = calloc(1, sizeof **out))) return "out of memory";
    PASS_ON(spawn(*out));
    return write_keys(*out, columns);
}

void guards_destroy(Guards *guards) {
    if (guards) wily_world_destroy(guards->world);
    free(guards);
}

// `Host::start`.
static inline void start(Host *host, uint32_t agent, uint32_t action) {
    host->due[agent] = (uint16_t)(host->frame + SHORTEST + hash(agent, action, host->frame) % SPREAD);
    mark(&host->starts, host->frame, agent, action);
}

const char *guards_play_frame(Guards *guards, const Column *columns, const uint32_t *due, size_t due_count, Host *shared) {
    PASS_ON(write_keys(guards, columns));
    for (size_t i = 0; i < due_count; i++) guards->ids[i] = guards->tickets[due[i]];
    TRY(wily_ticket_finish_many(guards->world, guards->ids, due_count, WILY_OUTCOME_SUCCESS));

    WilyCommands commands;
    TRY(wily_world_step(guards->world, 1.0 / 60.0));
    TRY(wily_world_take_commands(guards->world, &commands));
    Host host = *shared;
    for (const WilyCommand *command = commands.items, *end = command + commands.count; command < end; command++) {
        if (command->kind == WILY_COMMAND_START) {
            uint32_t agent = WILY_ID_INDEX(command->agent);
            guards->tickets[agent] = command->ticket;
            start(&host, agent, WILY_ID_INDEX(command->action));
        }
    }
    *shared = host;
    return NULL;
}
