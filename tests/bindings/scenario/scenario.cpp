// `scenario commands|driver ASSET`, in C++. See scenario.rs.

#include <cinttypes>
#include <wily.hpp>

namespace {

constexpr WilyEntity player = 99;
constexpr int ticks = 160;
constexpr double dt = 0.125;
int now = 0;

WilyAgent spawn(wily::World& world, WilyEntity entity) {
    const WilyAgent agent = world.spawn(world.library().brain("guard").value(), entity).value();
    world.set_senses(agent, world.library().senses("eyes").value()).value();
    world.set_team(entity, world.library().team("guards").value()).value();
    world.set_pose(entity, {entity * 3.0f, 0, 0}, {0, 0, 1}).value();
    return agent;
}

void move_player(wily::World& world) { world.set_pose(player, {now % 50 - 20.0f, 0, 4}, {1, 0, 0}).value(); }

void end_line(wily::Span<WilyValue> arguments) {
    if (!arguments.empty())
        std::printf(" %" PRIu64 " %d", arguments[0].entity, static_cast<int>(arguments[1].vector.x));
    std::printf("\n");
}

void play_commands(wily::World& world, wily::Span<WilyAgent> guards) {
    const WilyKey hunger = world.library().key("hunger").value();
    std::pair<WilyTicket, int> pending[4] = {};
    for (now = 0; now < ticks; ++now) {
        move_player(world);
        for (int place = 0; place < 4; ++place) {
            world.set(guards[place], hunger, static_cast<float>((now * 3 + place * 17) % 100)).value();
            const auto [ticket, due] = pending[place];
            if (ticket && due == now)
                world.finish(ticket, now % 7 ? WILY_OUTCOME_SUCCESS : WILY_OUTCOME_FAILURE).value();
        }
        world.step(dt).value();
        const wily::Queries queries = world.take_queries().value();
        for (const WilyKeyQuery& query : queries.keys) world.answer(query.id, now % 3 != 0).value();
        for (const WilySightQuery& query : queries.sights) world.answer_sight(query.id, now % 11 < 8).value();
        world.settle().value();
        const wily::Commands commands = world.take_commands().value();
        for (const WilyCommand& command : commands) {
            const std::string action = world.library().name_of(command.action).value();
            std::printf("%d %" PRIu64 " %d %d %s", now, command.ticket, command.kind, command.stop_reason,
                        action.c_str());
            end_line(commands.arguments(command));
            if (command.kind == WILY_COMMAND_START) pending[WILY_ID_INDEX(command.agent)] = {command.ticket, now + 5};
            if (command.kind == WILY_COMMAND_STOP) world.acknowledge_stop(command.ticket).value();
        }
        std::printf("hash %" PRIu64 "\n", world.state_hash().value());
    }
}

/// Prints each call that it gets.
class Traced : public wily::Action {
    bool can_perform(const wily::Context& context, const wily::Call&) override {
        return (now + context.entity) % 23 != 0;
    }

    wily::Progress start(const wily::Context& context, const wily::Call& call) override {
        ++runs;
        trace("start", context, call);
        return wily::success_if(runs % 4 == 0);
    }

    wily::Progress tick(const wily::Context& context, const wily::Call& call) override {
        trace("tick", context, call);
        return wily::success_if(call.elapsed >= 0.75);
    }

    void stop(const wily::Context& context, const wily::Call& call, wily::Ending ending) override {
        const char* outcome = ending.progress == wily::Progress::success ? "succeeded" : "failed";
        trace(ending.reason ? "stopped:" + std::to_string(ending.reason) : outcome, context, call);
    }

    bool wind_down(const wily::Context& context, const wily::Call& call) override {
        trace("wind_down", context, call);
        return call.elapsed >= 0.25;
    }

    void trace(const std::string& what, const wily::Context& context, const wily::Call& call) const {
        const std::string action = context.world.library().name_of(call.action).value();
        std::printf("%" PRIu64 " %s %s %d %d", context.entity, what.c_str(), action.c_str(), runs,
                    static_cast<int>(call.elapsed / dt));
        end_line(call.arguments);
    }

    int runs = 0;
};

void play_driver(wily::World& world, wily::Span<WilyAgent> guards) {
    const wily::LibraryView library = world.library();
    const WilyKey hunger = library.key("hunger").value();
    wily::Driver driver;
    driver.other_actions(Traced());
    driver.action(library.action("eat").value(),
                  [](auto&, auto& call) { return wily::success_if(call.elapsed >= 0.25); });
    driver.belief(library.key("has_food").value(), [](auto&) { return now % 16 < 8; });
    driver.answer(library.key("gate_open").value(), [](auto&) { return now % 3 != 0; });
    driver.line_of_sight([](auto&) { return now % 11 < 8; });
    const auto sense = [&](const wily::Context& context) {
        context.world.set(context.agent, hunger, static_cast<float>((now * 3 + context.entity * 17) % 100)).value();
    };
    driver.sensor(0.7, sense).value();
    driver.validate(library).value();

    std::vector<std::uint8_t> save;
    for (now = 0; now < ticks; ++now) {
        move_player(world);
        if (now == 40) world.despawn(guards[1]).value();
        if (now == 42) spawn(world, 7);
        if (now == 72) save = world.save().value();
        if (now == 100) driver.resume(world, world.restore(save).value()).value();
        driver.update(world, dt).value();
        std::printf("hash %" PRIu64 "\n", world.state_hash().value());
    }
}

}  // namespace

int main(int count, char** words) {
    if (count != 3) return 2;
    wily::WorldSettings settings;
    settings.seed = 7;
    wily::World world = wily::World::create(wily::Library::from_file(words[2]).value(), settings).value();
    world.set_team(player, world.library().team("intruders").value()).value();
    const WilyAgent guards[] = {spawn(world, 0), spawn(world, 1), spawn(world, 2), spawn(world, 3)};
    std::string_view(words[1]) == "driver" ? play_driver(world, guards) : play_commands(world, guards);
}
