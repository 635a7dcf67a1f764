// A thread loads libwily, causes an error, frees everything, unloads it and exits. Then a new build takes the old
// one's place. It prints the error that each gave.

#include <assert.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <wily.h>

#define PATH "./libwily.so"
#define CALL(name) (__extension__(__typeof__(name) *) dlsym(wily, #name))

static void *use(void *unused) {
    void *wily = dlopen(PATH, RTLD_NOW);
    WilyText asset = {ASSET, strlen(ASSET)}, log = {"unload.wlog", 11};
    WilyWorldSettings settings;
    WilyLibrary *library;
    WilyWorld *world;
    uint16_t port;
    assert(wily);
    assert(CALL(wily_library_load_files)(&asset, 1, &library, NULL) == WILY_OK);
    assert(CALL(wily_world_settings_init)(&settings, sizeof settings) == WILY_OK);
    assert(CALL(wily_world_create)(library, &settings, &world) == WILY_OK);
    assert(CALL(wily_channel_listen)(world, 0, &port) == WILY_OK);
    assert(CALL(wily_recorder_start)(world, log, NULL) == WILY_OK);
    assert(CALL(wily_world_step)(world, 1) == WILY_OK && CALL(wily_debugger_update)(world) == WILY_OK);
    assert(CALL(wily_world_get_state_hash)(world, NULL) == WILY_ERROR_NULL_POINTER);
    puts(CALL(wily_error_text)().data);
    CALL(wily_world_destroy)(world);
    CALL(wily_library_destroy)(library);
    assert(dlclose(wily) == 0 && dlopen(PATH, RTLD_NOW | RTLD_NOLOAD) == NULL);
    return unused;
}

int main(void) {
    const char *builds[] = {"old", "new"};
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        assert(rename(builds[i], PATH) == 0);
        assert(pthread_create(&thread, NULL, use, NULL) == 0 && pthread_join(thread, NULL) == 0);
    }
    return 0;
}
