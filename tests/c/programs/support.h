// What the C tests share.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wily.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) EXPECT((call) == WILY_OK)
#define T(string) wily_text_from(string)

static inline void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: not so: %s\nWily's last error: %s\n", file, line, what, wily_error_text().data);
    exit(1);
}

// Also tests that the text is terminated.
static inline int is(WilyText text, const char *expected) {
    return text.length == strlen(expected) && strcmp(text.data, expected) == 0;
}

static inline int error_mentions(const char *words) {
    return strstr(wily_error_text().data, words) != NULL;
}

static inline WilyVec3 at(float x, float y, float z) {
    WilyVec3 point = {x, y, z};
    return point;
}

static inline WilyLibrary *load_keep(void) {
    WilyText path = T(ASSET);
    WilyLibrary *library;
    OK(wily_library_load_files(&path, 1, &library, NULL));
    return library;
}

static inline WilyLibrary *load_text(const char *text) {
    WilySource source = {T("inline.yaml"), T(text)};
    WilyLibrary *library;
    OK(wily_library_load(&source, 1, &library, NULL));
    return library;
}

// Destroys the library, which the world does not need.
static inline WilyWorld *world_from(WilyLibrary *library) {
    WilyWorldSettings settings;
    WilyWorld *world;
    OK(wily_world_settings_init(&settings, sizeof settings));
    OK(wily_world_create(library, &settings, &world));
    wily_library_destroy(library);
    return world;
}

static inline const WilyLibrary *library_of(const WilyWorld *world) {
    const WilyLibrary *library;
    OK(wily_world_get_library(world, &library));
    return library;
}

#define FINDER(kind)                                                    \
    static inline uint64_t kind##_of(const WilyWorld *world, const char *name) { \
        uint64_t id;                                                    \
        OK(wily_library_find_##kind(library_of(world), T(name), &id));  \
        return id;                                                      \
    }
FINDER(key)
FINDER(action)
FINDER(brain)
FINDER(team)
FINDER(senses)

static inline WilyAgent spawn(WilyWorld *world, const char *brain, WilyEntity entity) {
    WilyAgent agent;
    OK(wily_agent_spawn(world, brain_of(world, brain), entity, T(brain), &agent));
    return agent;
}

static inline WilyCommands take(WilyWorld *world) {
    WilyCommands commands;
    OK(wily_world_take_commands(world, &commands));
    return commands;
}

static inline WilyCommands step(WilyWorld *world) {
    OK(wily_world_step(world, 0.1));
    return take(world);
}

enum { GUARD = 1, INTRUDER = 2 };

// A guard at the origin, who faces an intruder five metres away.
static inline WilyAgent post_guard(WilyWorld *world) {
    WilyAgent guard = spawn(world, "guard", GUARD);
    WilyPose poses[] = {{GUARD, {0, 0, 0}, {1, 0, 0}}, {INTRUDER, {5, 0, 0}, {1, 0, 0}}};
    OK(wily_entity_set_poses(world, poses, 2));
    OK(wily_entity_set_team(world, GUARD, team_of(world, "guards")));
    OK(wily_entity_set_team(world, INTRUDER, team_of(world, "intruders")));
    OK(wily_agent_set_senses(world, guard, senses_of(world, "watchman")));
    return guard;
}

// A `main` that runs the one function that its argument names.
#define PART(function) {#function, function}
#define PARTS(...)                                                                    \
    int main(int count, char **arguments) {                                           \
        struct { const char *name; void (*run)(void); } parts[] = {__VA_ARGS__};      \
        for (size_t i = 0; count == 2 && i < sizeof parts / sizeof *parts; i++) {     \
            if (strcmp(parts[i].name, arguments[1]) == 0) return parts[i].run(), 0;   \
        }                                                                             \
        return 2;                                                                     \
    }
