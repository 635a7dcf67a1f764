// Shoppers stand until they have chosen a thing, and then walk to it. Each one's first choice is checked.

#include "../c/host.h"

enum { FIRST_THING = 1 << 20 };
// No thing is so far from a shopper that it scores zero.
static const float SIDE = 200, STRIDE = 2.0f / 60;

typedef struct Market {
    WilyWorld *world;
    WilyCandidate things[THINGS];
    WilyPose poses[AGENTS];
    const WilyCandidate *choices[AGENTS];
    uint32_t chosen;
} Market;

// Less is better: the asset's cost, or a number that falls as its score rises.
static double badness(const WilyCandidate *thing, WilyVec3 from, int is_planned) {
    double distance = hypot(thing->position.x - from.x, thing->position.z - from.z), worth = thing->fields[0];
    return is_planned ? distance + 50 * (1 - worth) : 1 / (pow(1 - distance / 300, 4) * worth);
}

// Near ties may go either way.
static int is_best(const Market *market, const WilyCandidate *choice, WilyVec3 from, int is_planned) {
    double own = badness(choice, from, is_planned);
    for (uint32_t thing = 0; thing < THINGS; thing++) {
        if (badness(&market->things[thing], from, is_planned) < own * (1 - 1e-4)) return 0;
    }
    return 1;
}

static const char *open_market(Market *market, const char *brain_name) {
    const WilyLibrary *library;
    WilyBrain brain;
    WilyKey things;
    WilyAgent agent;
    PASS_ON(create_world(&market->world, &library));
    TRY(wily_library_find_brain(library, wily_text_from(brain_name), &brain));
    TRY(wily_library_find_key(library, wily_text_from("things"), &things));
    for (uint32_t thing = 0; thing < THINGS; thing++) {
        float worth = 0.2f + 0.8f * unit(hash(thing, 0, 200));
        market->things[thing] = (WilyCandidate){FIRST_THING + thing, point_in(SIDE, thing, 201), {worth}, 0};
    }
    TRY(wily_key_set_list(market->world, WILY_OWNER_WORLD, things, market->things, THINGS));
    for (uint32_t index = 0; index < AGENTS; index++) {
        market->poses[index] = (WilyPose){index, point_in(SIDE, index, 202), {1, 0, 0}};
        TRY(wily_agent_spawn(market->world, brain, index, wily_text_from(""), &agent));
    }
    return NULL;
}

static const char *play_frame(Market *market, Run *run, uint32_t frame) {
    WilyCommands commands;
    for (uint32_t index = 0; index < AGENTS; index++) {
        if (market->choices[index]) walk(&market->poses[index], market->choices[index]->position, STRIDE);
    }
    start_watch(&run->frames[frame]);
    TRY(wily_entity_set_poses(market->world, market->poses, AGENTS));
    TRY(wily_world_step(market->world, 1.0 / 60.0));
    TRY(wily_world_take_commands(market->world, &commands));
    stop_watch(&run->frames[frame]);

    for (const WilyCommand *command = commands.items; command < commands.items + commands.count; command++) {
        if (command->kind != WILY_COMMAND_START) continue;
        uint32_t index = WILY_ID_INDEX(command->agent);
        const WilyCandidate *choice = &market->things[commands.arguments[command->first_argument].entity - FIRST_THING];
        if (!market->choices[index]) {
            int is_planned = strcmp(run->brain, "by_plan") == 0;
            if (!is_best(market, choice, market->poses[index].position, is_planned)) return "a choice is not the best";
            if (++market->chosen == AGENTS) run->all_begun_by = frame + 1;
        }
        market->choices[index] = choice;
    }
    return NULL;
}

const char *play(Run *run) {
    Market *market = calloc(1, sizeof *market);
    if (!market) return "out of memory";
    const char *error = open_market(market, run->brain);
    for (uint32_t frame = 0; !error && frame < run->frame_count; frame++) error = play_frame(market, run, frame);
    wily_world_destroy(market->world);
    free(market);
    return error;
}
