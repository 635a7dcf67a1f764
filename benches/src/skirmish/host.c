// Two teams of raiders roam a field. Only the calls to Wily are timed.

#include "../c/host.h"

enum { STATS = 12, PROPS = 20, SQUAD = 10, MOST_ACTIONS = 32, MOST_SIGHTS = 4096, FIRST_PROP = 1 << 20 };
// A stat of each raider is written once in this many frames.
enum { FRAMES_A_WRITE = 10, WRITES = AGENTS / FRAMES_A_WRITE };
// The ground that there is for each raider, in square metres, and how far he goes in a frame.
static const float GROUND = 180, STRIDE = 2.0f / 60;

typedef struct Raider {
    WilyAgent agent;
    WilyTicket ticket;
    WilyVec3 goal;
    // Whom the running action will hurt.
    WilyEntity victim;
    int hurts, has_begun;
    // The frame in which the running action ends, or 0.
    uint32_t due;
} Raider;

typedef struct Hit {
    WilyEntity source, victim;
} Hit;

typedef struct Game {
    WilyWorld *world;
    const WilyLibrary *library;
    WilyKey stats[STATS], props, hour, rain, alarm, rally, order;
    WilyAction shoot, stab;
    Raider raiders[AGENTS];
    WilyCandidate candidates[PROPS];
    uint64_t starts[MOST_ACTIONS];
    uint32_t begun;
    float side;

    // What one frame has to tell Wily.
    WilyPose poses[AGENTS];
    WilyWrite writes[WRITES];
    WilyTicket ended[2][AGENTS];
    size_t ended_count[2], hit_count;
    Hit hits[AGENTS];
    WilySight sights[MOST_SIGHTS];
    WilyBool are_clear[MOST_SIGHTS];
} Game;

static const char *find_key(Game *game, const char *name, WilyKey *key) {
    TRY(wily_library_find_key(game->library, wily_text_from(name), key));
    return NULL;
}

static const char *set_named(Game *game, WilyOwner owner, const char *name, WilyValue value) {
    WilyKey key;
    PASS_ON(find_key(game, name, &key));
    TRY(wily_key_set(game->world, owner, key, &value));
    return NULL;
}

static WilyValue point_value(WilyVec3 point) {
    return (WilyValue){.type = WILY_TYPE_VEC3, .vector = point};
}

// Within 30 m along each axis.
static WilyVec3 point_near(WilyVec3 centre, uint32_t a, uint32_t b) {
    WilyVec3 offset = point_in(60, a, b);
    return (WilyVec3){centre.x + offset.x - 30, 0, centre.z + offset.z - 30};
}

static const char *find_names(Game *game) {
    const char *stats[STATS] = {"health", "stamina", "hunger", "thirst", "fatigue", "morale",
                                "ammo",   "armour",  "burden", "greed",  "courage", "warmth"};
    for (int stat = 0; stat < STATS; stat++) PASS_ON(find_key(game, stats[stat], &game->stats[stat]));
    PASS_ON(find_key(game, "props", &game->props));
    PASS_ON(find_key(game, "hour", &game->hour));
    PASS_ON(find_key(game, "rain", &game->rain));
    PASS_ON(find_key(game, "alarm", &game->alarm));
    PASS_ON(find_key(game, "rally", &game->rally));
    PASS_ON(find_key(game, "order", &game->order));
    TRY(wily_library_find_action(game->library, wily_text_from("shoot"), &game->shoot));
    TRY(wily_library_find_action(game->library, wily_text_from("stab"), &game->stab));
    return NULL;
}

static const char *spawn(Game *game, const char *brain_name) {
    WilyBrain brain;
    WilySenses senses;
    WilyTeam teams[2];
    TRY(wily_library_find_brain(game->library, wily_text_from(brain_name), &brain));
    TRY(wily_library_find_senses(game->library, wily_text_from("raider"), &senses));
    TRY(wily_library_find_team(game->library, wily_text_from("red"), &teams[0]));
    TRY(wily_library_find_team(game->library, wily_text_from("blue"), &teams[1]));
    for (uint32_t index = 0; index < AGENTS; index++) {
        Raider *raider = &game->raiders[index];
        WilyVec3 home = point_in(game->side, index, 100);
        game->poses[index] = (WilyPose){index, point_near(home, index, 101), {1, 0, 0}};
        raider->goal = point_near(home, index, 102);
        TRY(wily_agent_spawn(game->world, brain, index, wily_text_from(""), &raider->agent));
        TRY(wily_agent_set_senses(game->world, raider->agent, senses));
        TRY(wily_agent_set_group(game->world, raider->agent, wily_group_from(index / SQUAD)));
        TRY(wily_entity_set_team(game->world, index, teams[index / SQUAD % 2]));
        PASS_ON(set_named(game, raider->agent, "home", point_value(home)));
        PASS_ON(set_named(game, raider->agent, "post_a", point_value(point_near(home, index, 103))));
        PASS_ON(set_named(game, raider->agent, "post_b", point_value(point_near(home, index, 104))));
        PASS_ON(set_named(game, raider->agent, "rank", (WilyValue){.type = WILY_TYPE_INT, .integer = index % 3}));
        for (uint32_t stat = 0; stat < STATS; stat++) {
            TRY(wily_key_set_float(game->world, raider->agent, game->stats[stat], 100 * unit(hash(index, stat, 105))));
        }
    }
    for (uint32_t prop = 0; prop < PROPS; prop++) {
        float worth = 0.3f + 0.7f * unit(hash(prop, 0, 106));
        game->candidates[prop] = (WilyCandidate){FIRST_PROP + prop, point_in(game->side, prop, 107), {worth}, 0};
    }
    return set_named(game, WILY_OWNER_WORLD, "market", point_value((WilyVec3){game->side / 2, 0, game->side / 2}));
}

// Everybody is always on the move. One action in sixteen fails.
static void simulate(Game *game, uint32_t frame) {
    game->ended_count[0] = game->ended_count[1] = game->hit_count = 0;
    for (uint32_t index = 0; index < AGENTS; index++) {
        Raider *raider = &game->raiders[index];
        WilyPose *pose = &game->poses[index];
        while (walk(pose, raider->goal, STRIDE)) raider->goal = point_near(raider->goal, index, frame);
        if (raider->due == 0 || raider->due != frame) continue;
        WilyOutcome outcome = hash(index, frame, 110) % 16 ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE;
        game->ended[outcome][game->ended_count[outcome]++] = raider->ticket;
        if (raider->hurts && outcome == WILY_OUTCOME_SUCCESS) game->hits[game->hit_count++] = (Hit){index, raider->victim};
    }
    for (uint32_t write = 0; write < WRITES; write++) {
        uint32_t index = write * FRAMES_A_WRITE + frame % FRAMES_A_WRITE;
        WilyValue value = {.type = WILY_TYPE_FLOAT, .number = 100 * unit(hash(index, frame, 111))};
        game->writes[write] = (WilyWrite){game->raiders[index].agent, game->stats[hash(index, frame, 112) % STATS], value};
    }
}

// One squad gets orders in each frame. Once a second the clock and the weather move on, and a prop empties or fills.
static const char *write_shared_keys(Game *game, uint32_t frame) {
    uint32_t squad = frame % (AGENTS / SQUAD), luck = hash(squad, frame, 120);
    WilyValue rally = point_value(game->poses[squad * SQUAD].position);
    TRY(wily_key_set_bool(game->world, wily_group_from(squad), game->alarm, luck % 4 == 0));
    TRY(wily_key_set_enum(game->world, wily_group_from(squad), game->order, luck >> 8 & 1));
    TRY(wily_key_set(game->world, wily_group_from(squad), game->rally, &rally));
    if (frame % 60 != 0) return NULL;
    TRY(wily_key_set_float(game->world, WILY_OWNER_WORLD, game->hour, fmodf(18 + frame / 600.0f, 24)));
    TRY(wily_key_set_float(game->world, WILY_OWNER_WORLD, game->rain, unit(hash(frame / 600, 0, 121))));
    game->candidates[hash(frame, 0, 122) % PROPS].fields[1] = hash(frame, 0, 123) % 4 == 0;
    TRY(wily_key_set_list(game->world, WILY_OWNER_WORLD, game->props, game->candidates, PROPS));
    return NULL;
}

static const char *write_and_step(Game *game, uint32_t frame, WilyQueries *queries) {
    TRY(wily_entity_set_poses(game->world, game->poses, AGENTS));
    TRY(wily_key_set_many(game->world, game->writes, WRITES));
    PASS_ON(write_shared_keys(game, frame));
    for (const Hit *hit = game->hits; hit < game->hits + game->hit_count; hit++) {
        TRY(wily_entity_make_noise(game->world, hit->source, game->poses[hit->source].position, 1, 15));
        TRY(wily_entity_report_damage(game->world, hit->source, hit->victim, 10));
    }
    for (WilyOutcome outcome = 0; outcome < 2; outcome++) {
        TRY(wily_ticket_finish_many(game->world, game->ended[outcome], game->ended_count[outcome], outcome));
    }
    TRY(wily_world_step(game->world, 1.0 / 60.0));
    TRY(wily_world_take_queries(game->world, queries));
    return NULL;
}

// One line of sight in four is blocked, for two seconds at a time.
static const char *cast_rays(Game *game, uint32_t frame, const WilyQueries *queries) {
    if (queries->sight_count > MOST_SIGHTS) return "too many sight queries";
    for (size_t i = 0; i < queries->sight_count; i++) {
        uint32_t viewer = (uint32_t)queries->sights[i].viewer, target = (uint32_t)queries->sights[i].target;
        game->sights[i] = queries->sights[i].id;
        game->are_clear[i] = hash(viewer, target, (frame + viewer) / 120) % 4 != 0;
    }
    return NULL;
}

// An action takes 30 to 150 frames. A raider heads for a point among its arguments.
static void carry_out(Game *game, Run *run, uint32_t frame, const WilyCommands *commands) {
    for (const WilyCommand *command = commands->items; command < commands->items + commands->count; command++) {
        uint32_t index = WILY_ID_INDEX(command->agent), action = WILY_ID_INDEX(command->action);
        Raider *raider = &game->raiders[index];
        if (command->kind == WILY_COMMAND_STOP) raider->due = 0;
        for (uint32_t i = 0; command->kind != WILY_COMMAND_STOP && i < command->argument_count; i++) {
            const WilyValue *argument = &commands->arguments[command->first_argument + i];
            if (argument->type == WILY_TYPE_VEC3) raider->goal = argument->vector;
            else raider->victim = argument->entity;
        }
        if (command->kind != WILY_COMMAND_START) continue;
        raider->ticket = command->ticket;
        raider->due = frame + 30 + hash(index, action, frame) % 121;
        raider->hurts = command->action == game->shoot || command->action == game->stab;
        game->starts[action % MOST_ACTIONS]++;
        mark(&run->starts, frame, index, action);
        if (!raider->has_begun && ++game->begun == AGENTS) run->all_begun_by = frame + 1;
        raider->has_begun = 1;
    }
}

static const char *play_frame(Game *game, Run *run, uint32_t frame) {
    Stopwatch *watch = &run->frames[frame];
    WilyQueries queries;
    WilyCommands commands;
    simulate(game, frame);
    start_watch(watch);
    if (run->log && frame == 0) TRY(wily_recorder_start(game->world, wily_text_from(run->log), NULL));
    PASS_ON(write_and_step(game, frame, &queries));
    stop_watch(watch);
    PASS_ON(cast_rays(game, frame, &queries));
    start_watch(watch);
    TRY(wily_query_answer_sights(game->world, game->sights, game->are_clear, queries.sight_count));
    TRY(wily_world_settle(game->world));
    TRY(wily_world_take_commands(game->world, &commands));
    if (run->log) TRY(wily_debugger_update(game->world));
    stop_watch(watch);
    carry_out(game, run, frame, &commands);
    return NULL;
}

static const char *play_game(Game *game, Run *run) {
    WilyLibraryContents contents;
    game->side = sqrtf(GROUND * AGENTS);
    PASS_ON(create_world(&game->world, &game->library));
    PASS_ON(find_names(game));
    PASS_ON(spawn(game, run->brain));
    for (uint32_t frame = 0; frame < run->frame_count; frame++) PASS_ON(play_frame(game, run, frame));
    if (run->log) TRY(wily_recorder_stop(game->world));
    TRY(wily_library_get_contents(game->library, &contents));
    for (size_t action = 0; action < contents.action_count; action++) {
        if (game->starts[action % MOST_ACTIONS] == 0) return "one of the actions was never begun";
    }
    return NULL;
}

const char *play(Run *run) {
    Game *game = calloc(1, sizeof *game);
    if (!game) return "out of memory";
    const char *error = play_game(game, run);
    wily_world_destroy(game->world);
    free(game);
    return error;
}
