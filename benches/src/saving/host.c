// The skirmish under rollback. With CHECKPOINTS as 0 it saves and restores, as a host of Wily 1.0 must.

#include "../skirmish/host.c"

// As `Costs` in rollback.rs.
typedef struct Costs {
    Stopwatch frame, hash, take, rewind;
} Costs;

typedef struct Past {
    Game game;
#if CHECKPOINTS
    WilyCheckpoint *checkpoint;
#else
    WilyBytes save;
#endif
} Past;

static const char *take(Game *game, Past *past) {
#if CHECKPOINTS
    if (!past->checkpoint) TRY(wily_checkpoint_create(&past->checkpoint));
    TRY(wily_world_take_checkpoint(game->world, past->checkpoint));
#else
    TRY(wily_world_save(game->world, &past->save));
#endif
    return NULL;
}

static const char *go_back(Game *game, const Past *past) {
#if CHECKPOINTS
    TRY(wily_world_rewind(game->world, past->checkpoint));
#else
    WilyRestored restored;
    TRY(wily_world_restore(game->world, past->save.data, past->save.length, NULL, 0, &restored));
#endif
    return NULL;
}

// Plays the frame, goes back, and plays it again.
static const char *play_twice(Game *game, Past *past, Run *run, uint32_t frame, Costs *costs) {
    uint64_t first, second;
    past->game = *game;
    start_watch(&costs->take);
    PASS_ON(take(game, past));
    stop_watch(&costs->take);
    PASS_ON(play_frame(game, run, frame));
    costs->frame.cpu += run->frames[frame].cpu;
    start_watch(&costs->hash);
    TRY(wily_world_get_state_hash(game->world, &first));
    stop_watch(&costs->hash);
    start_watch(&costs->rewind);
    PASS_ON(go_back(game, past));
    stop_watch(&costs->rewind);
    *game = past->game;
    TRY(wily_world_get_library(game->world, &game->library));
    PASS_ON(play_frame(game, run, frame));
    TRY(wily_world_get_state_hash(game->world, &second));
    return first == second ? NULL : "a frame that was played again came out differently";
}

static const char *roll_back(Game *game, Past *past, Run *run, uint32_t first, Costs *costs) {
    Costs warming = {0};
    game->side = sqrtf(GROUND * AGENTS);
    PASS_ON(create_world(&game->world, &game->library));
    PASS_ON(find_names(game));
    PASS_ON(spawn(game, "raider"));
    for (uint32_t frame = 0; frame + 1 < first; frame++) PASS_ON(play_frame(game, run, frame));
    PASS_ON(play_twice(game, past, run, first - 1, &warming));
    for (uint32_t frame = first; frame < run->frame_count; frame++) PASS_ON(play_twice(game, past, run, frame, costs));
    return NULL;
}

// Adds up the costs of `count` frames, from `first` on.
const char *measure(uint32_t first, uint32_t count, Costs *costs) {
    Game *game = calloc(1, sizeof *game);
    Past *past = calloc(1, sizeof *past);
    Run run = {.frames = calloc(first + count, sizeof(Stopwatch)), .frame_count = first + count};
    const char *error = game && past && run.frames ? roll_back(game, past, &run, first, costs) : "out of memory";
    if (game) wily_world_destroy(game->world);
#if CHECKPOINTS
    if (past) wily_checkpoint_destroy(past->checkpoint);
#endif
    free(game);
    free(past);
    free(run.frames);
    return error;
}
