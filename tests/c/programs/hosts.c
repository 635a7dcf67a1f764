// Wily as a guest in awkward processes. The argument names the case.

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support.h"

static uint64_t hash_of(const WilyWorld *world) {
    uint64_t hash;
    OK(wily_world_get_state_hash(world, &hash));
    return hash;
}

// Each mode flushes denormals, rounds toward zero or traps invalid operations, and the last does all three.
#if defined(__x86_64__)
#include <xmmintrin.h>
static const unsigned modes[] = {0x1f80 | 0x8040, 0x1f80 | 0x6000, 0x1f00, 0x1f00 | 0xe040};
static unsigned get_mode(void) { return _mm_getcsr() & ~0x3fu; }
static void set_mode(unsigned mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
static const unsigned modes[] = {1 << 24, 3 << 22, 1 << 8, 7 << 22 | 1 << 8};
static unsigned get_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (unsigned)mode;
}
static void set_mode(unsigned mode) { __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode)); }
#endif

// Of each five agents, the first one's ratio is 0 / 0 and the last one's hits are denormal.
static uint64_t score(int fives, const WilyWorkers *workers) {
    static const float hits[] = {0, 1, 2, 0.7f, 1e-40f}, shots[] = {0, 3, 5, 0.9f, 2e-40f};
    WilyWorld *world = world_from(load_text(
        "wily: 1\n"
        "keys: { hits: float, shots: float }\n"
        "actions: { boast: { ratio: float }, sulk: {} }\n"
        "utility: { archer: { options: {\n"
        "  boast: { with: { ratio: hits / shots * 0.1 }, consider: { aim: { input: hits / shots } } },\n"
        "  sulk: { weight: 0.01 } } } }\n"));
    OK(wily_world_set_workers(world, workers));
    for (int first = 0; first < 5 * fives; first += 5) {
        WilyAgent agents[5];
        for (int i = 0; i < 5; i++) agents[i] = spawn(world, "archer", first + i);
        OK(wily_key_set_floats(world, key_of(world, "hits"), agents, hits, 5));
        OK(wily_key_set_floats(world, key_of(world, "shots"), agents, shots, 5));
    }
    WilyCommands commands = step(world);
    EXPECT(commands.count == 5u * fives && commands.argument_count == 4u * fives);
    uint64_t hash = hash_of(world);
    wily_world_destroy(world);
    return hash;
}

static void float_modes(void) {
    uint64_t expected = score(1, NULL);
    unsigned usual = get_mode();
    for (int i = 0; i < 4; i++) {
        set_mode(modes[i]);
        unsigned hosts = get_mode();
        uint64_t hash = score(1, NULL);
        EXPECT(get_mode() == hosts);
        set_mode(usual);
        EXPECT(hash == expected);
    }
}

// A job system with a thread for each task, in the worst floating-point mode.
static struct Worker {
    pthread_t thread;
    WilyTask task;
    void *job;
    uint32_t index;
} pool[32];
static uint32_t busy_workers;

static void *work(void *argument) {
    struct Worker *worker = argument;
    set_mode(modes[3]);
    worker->task(worker->job, worker->index);
    return NULL;
}

static void *enqueue(void *tasks_run, WilyTask task, void *job, uint32_t count) {
    EXPECT(count <= 32);
    for (busy_workers = 0; busy_workers < count; busy_workers++) {
        struct Worker *worker = &pool[busy_workers];
        worker->task = task, worker->job = job, worker->index = busy_workers;
        EXPECT(pthread_create(&worker->thread, NULL, work, worker) == 0);
    }
    *(uint32_t *)tasks_run += count;
    return pool;
}

static void finish(void *tasks_run, void *tasks) {
    EXPECT(tasks_run && tasks == pool);
    while (busy_workers) EXPECT(pthread_join(pool[--busy_workers].thread, NULL) == 0);
}

static void job_system(void) {
    uint32_t tasks_run = 0;
    WilyWorkers workers;
    OK(wily_workers_init(&workers, sizeof workers));
    workers.context = &tasks_run, workers.enqueue = enqueue, workers.finish = finish, workers.count = 3;
    EXPECT(score(2000, &workers) == score(2000, NULL) && tasks_run >= 2);
}

static int connect_to(uint16_t port) {
    struct sockaddr_in address = {0};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    EXPECT(connect(client, (struct sockaddr *)&address, sizeof address) == 0);
    return client;
}

// The channel's header, the token "key", and the request.
static const char status_request[] = "WILY\1\0\3\0\10\0\0\0key\"status\"";
enum { REQUEST_BYTES = sizeof status_request - 1, HEADER_BYTES = 12 };

static void expect_status(WilyWorld *world, int client, const char *words) {
    char reply[2048] = {0};
    struct pollfd readable = {client, POLLIN, 0};
    EXPECT(write(client, status_request, REQUEST_BYTES) == REQUEST_BYTES);
    for (int tries = 0; poll(&readable, 1, tries ? 10 : 0) == 0; tries++) {
        EXPECT(tries < 1000);
        OK(wily_debugger_update(world));
    }
    EXPECT(read(client, reply, sizeof reply - 1) > HEADER_BYTES && strstr(reply + HEADER_BYTES, words));
}

static uint16_t listen_on(WilyWorld *world, uint16_t port) {
    OK(wily_channel_set_token(world, T("key")));
    OK(wily_channel_listen(world, port, &port));
    return port;
}

static int open_descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 1024; descriptor++) count += fcntl(descriptor, F_GETFD) != -1;
    return count;
}

static void script_reloads(void) {
    int before = open_descriptors();
    uint16_t port = 0;
    for (int start = 0; start < 100; start++) {
        WilyWorld *world = world_from(load_keep());
        // The scripts' memory, which is gone by the time that the name is read.
        char *name = strdup("editor");
        OK(wily_debugger_set_name(world, T(name)));
        free(memset(name, 'x', 6));
        port = listen_on(world, port);
        OK(wily_recorder_start(world, T("editor.wlog"), NULL));
        post_guard(world);
        step(world);
        int client = connect_to(port);
        expect_status(world, client, "\"editor\"");
        wily_world_destroy(world);
        close(client);
        EXPECT(open_descriptors() == before);
    }
}

static void dying_client(void) {
    EXPECT(signal(SIGPIPE, SIG_DFL) != SIG_ERR);
    WilyWorld *world = world_from(load_keep());
    uint16_t port = listen_on(world, 0);
    int client = connect_to(port);
    expect_status(world, client, "guard");
    // It leaves many replies to write to a closed socket, and half a request.
    for (int i = 0; i < 100; i++) EXPECT(write(client, status_request, REQUEST_BYTES) == REQUEST_BYTES);
    EXPECT(write(client, status_request, 14) == 14);
    close(client);
    for (int frame = 0; frame < 50; frame++) OK(wily_debugger_update(world));

    client = connect_to(port);
    expect_status(world, client, "guard");
    close(client);
    wily_world_destroy(world);
    EXPECT(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
}

static void play(WilyWorld *world, WilyAgent guard, int frame) {
    OK(wily_key_set_float(world, guard, key_of(world, "health"), (float)(frame * 7 % 50)));
    step(world);
}

static void several_worlds(void) {
    const char *names[] = {"server", "client 1", "client 2"};
    WilyWorld *worlds[3], *alone = world_from(load_keep());
    WilyAgent guard = post_guard(alone);
    for (int frame = 0; frame < 20; frame++) play(alone, guard, frame);
    uint64_t expected = hash_of(alone);
    wily_world_destroy(alone);

    WilyLibrary *library = load_keep();
    WilyWorldSettings settings;
    OK(wily_world_settings_init(&settings, sizeof settings));
    for (int i = 0; i < 3; i++) {
        OK(wily_world_create(library, &settings, &worlds[i]));
        OK(wily_debugger_set_name(worlds[i], T(names[i])));
        EXPECT(post_guard(worlds[i]) == guard);
    }
    wily_library_destroy(library);
    for (int frame = 0; frame < 20; frame++) {
        if (frame < 10) play(worlds[1], guard, frame + 3);
        if (frame == 10) wily_world_destroy(worlds[1]);
        play(worlds[0], guard, frame);
        play(worlds[2], guard, frame);
    }
    for (int i = 0; i < 3; i += 2) {
        int client = connect_to(listen_on(worlds[i], 0));
        expect_status(worlds[i], client, names[i]);
        EXPECT(hash_of(worlds[i]) == expected);
        close(client);
        wily_world_destroy(worlds[i]);
    }
}

static void *run_deepest_asset(void *path) {
    WilyText text = T(path);
    WilyLibrary *library;
    OK(wily_library_load_files(&text, 1, &library, NULL));
    WilyWorld *world = world_from(library);
    WilyBrain brain = brain_of(world, "deep");
    WilyAgent agent;
    for (int entity = 0; entity < 10000; entity++) OK(wily_agent_spawn(world, brain, entity, T(""), &agent));
    WilyCommands commands = step(world);
    EXPECT(commands.count == 10000);
    OK(wily_ticket_finish(world, commands.items[0].ticket, WILY_OUTCOME_SUCCESS, NULL));
    step(world);
    EXPECT(hash_of(world) != 0);
    wily_world_destroy(world);
    return NULL;
}

static void small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    EXPECT(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 256 << 10) == 0);
    EXPECT(pthread_create(&thread, &attributes, run_deepest_asset, "deepest.yaml") == 0);
    EXPECT(pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&attributes) == 0);
}

PARTS(PART(float_modes), PART(job_system), PART(script_reloads), PART(dying_client),
      PART(several_worlds), PART(small_stack))
