// A guard patrols, sees an intruder, attacks, is hurt, flees and is despawned. The host counts Wily's memory.

#include "support.h"

static void *allocate(void *bytes, size_t size, size_t alignment) {
    void *block = NULL;
    *(size_t *)bytes += size;
    return posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size) == 0 ? block : NULL;
}

static void deallocate(void *bytes, void *block, size_t size, size_t alignment) {
    (void)alignment;
    *(size_t *)bytes -= size;
    free(block);
}

static void drive(WilyWorld *world) {
    WilyAgent guard = post_guard(world);
    WilyCommands commands = step(world);
    EXPECT(commands.count == 1 && commands.items[0].kind == WILY_COMMAND_START);
    EXPECT(commands.items[0].agent == guard && commands.items[0].action == action_of(world, "patrol"));
    WilyTicket patrol = commands.items[0].ticket;

    WilyQueries queries;
    OK(wily_world_take_queries(world, &queries));
    EXPECT(queries.sight_count == 1 && queries.sights[0].target == INTRUDER && queries.sights[0].to.x == 5);
    OK(wily_query_answer_sight(world, queries.sights[0].id, 1, NULL));
    commands = step(world);
    EXPECT(commands.count == 2 && commands.items[0].ticket == patrol);
    EXPECT(commands.items[0].kind == WILY_COMMAND_STOP && commands.items[0].stop_reason == WILY_STOP_TAKEOVER);
    WilyCommand attack = commands.items[1];
    EXPECT(attack.action == action_of(world, "attack") && attack.argument_count == 1);
    WilyValue victim = commands.arguments[attack.first_argument];
    EXPECT(victim.type == WILY_TYPE_ENTITY && victim.entity == INTRUDER);

    WilyBool was_running;
    OK(wily_ticket_finish(world, patrol, WILY_OUTCOME_SUCCESS, &was_running));
    EXPECT(!was_running);
    OK(wily_ticket_finish(world, attack.ticket, WILY_OUTCOME_SUCCESS, &was_running));
    EXPECT(was_running);
    OK(wily_key_set_float(world, guard, key_of(world, "health"), 10));
    commands = step(world);
    EXPECT(commands.count == 1 && commands.items[0].action == action_of(world, "flee"));

    OK(wily_agent_despawn(world, guard));
    commands = take(world);
    EXPECT(commands.count == 1 && commands.items[0].stop_reason == WILY_STOP_DESPAWNED);
}

int main(void) {
    static size_t bytes;
    WilyAllocator allocator;
    OK(wily_version_check(WILY_VERSION));
    OK(wily_allocator_init(&allocator, sizeof allocator));
    EXPECT(wily_allocator_set(&allocator) == WILY_ERROR_NULL_POINTER);
    allocator.context = &bytes;
    allocator.allocate = allocate;
    allocator.deallocate = deallocate;
    OK(wily_allocator_set(&allocator));
    EXPECT(wily_allocator_set(&allocator) == WILY_ERROR_REFUSED);

    WilyWorld *world = world_from(load_keep());
    drive(world);
    EXPECT(bytes > 0);
    wily_world_destroy(world);
    EXPECT(bytes == 0);
    return 0;
}
