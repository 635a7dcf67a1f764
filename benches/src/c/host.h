// What the hosts that are written in C share. They use only the C ABI of Wily 1.0.

#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wily.h>

// Each function returns null, or the text of an error.
#define TRY(call) \
    if ((call) != WILY_OK) return wily_error_text().data
#define PASS_ON(call)                \
    do {                             \
        const char *fault = (call);  \
        if (fault) return fault;     \
    } while (0)

// As in hash.rs.
static inline uint32_t hash(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t x = 1 + a * 0x9E3779B1u + b * 0x85EBCA77u + c * 0xC2B2AE3Du;
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

static inline float unit(uint32_t hash) {
    return (float)(hash >> 8) / (1 << 24);
}

typedef struct Checksum {
    uint64_t count, sum;
} Checksum;

static inline void mark(Checksum *checksum, uint32_t frame, uint32_t agent, uint32_t id) {
    uint64_t z = ((uint64_t)frame << 32 | (uint64_t)agent << 8 | id) + 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    checksum->count++;
    checksum->sum += z ^ z >> 31;
}

// The nanoseconds that one frame's timed parts have taken.
typedef struct Stopwatch {
    uint64_t cpu, wall;
} Stopwatch;

static inline uint64_t now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
}

static inline void start_watch(Stopwatch *watch) {
    watch->cpu -= now(CLOCK_THREAD_CPUTIME_ID);
    watch->wall -= now(CLOCK_MONOTONIC);
}

static inline void stop_watch(Stopwatch *watch) {
    watch->wall += now(CLOCK_MONOTONIC);
    watch->cpu += now(CLOCK_THREAD_CPUTIME_ID);
}

// One run of a host that is timed frame by frame. It exports `const char *play(Run *)`.
typedef struct Run {
    const char *brain;
    // The file to record to, or null.
    const char *log;
    Stopwatch *frames;
    uint32_t frame_count;
    // The rest is the host's to fill in: the frame by which every agent had begun an action, counting from 1.
    uint32_t all_begun_by;
    Checksum starts;
} Run;

// Makes a world with default settings from the file ASSET. The library is the world's.
static inline const char *create_world(WilyWorld **world, const WilyLibrary **library) {
    WilyText path = wily_text_from(ASSET);
    WilyLibrary *loaded;
    WilyWorldSettings settings;
    TRY(wily_world_settings_init(&settings, sizeof settings));
    TRY(wily_library_load_files(&path, 1, &loaded, NULL));
    WilyStatus status = wily_world_create(loaded, &settings, world);
    wily_library_destroy(loaded);
    TRY(status);
    TRY(wily_world_get_library(*world, library));
    return NULL;
}

// Moves a pose that many metres towards a point on the ground, and faces it that way. Returns whether it is there.
static inline int walk(WilyPose *pose, WilyVec3 goal, float metres) {
    float x = goal.x - pose->position.x, z = goal.z - pose->position.z, distance = sqrtf(x * x + z * z);
    if (distance <= metres) return 1;
    pose->facing = (WilyVec3){x / distance, 0, z / distance};
    pose->position.x += pose->facing.x * metres;
    pose->position.z += pose->facing.z * metres;
    return 0;
}

// A point in a square of that side.
static inline WilyVec3 point_in(float side, uint32_t a, uint32_t b) {
    return (WilyVec3){side * unit(hash(a, b, 1)), 0, side * unit(hash(a, b, 2))};
}
