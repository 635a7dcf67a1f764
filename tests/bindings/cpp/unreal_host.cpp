// The Unreal plugin's logic, with plain objects in the place of actors.

#include "expect.hpp"

#include "../../../bindings/unreal/Source/Wily/Public/WilyHost.h"

namespace {

using wily::unreal::Host;

constexpr std::string_view asset = R"(
wily: 1
keys:
  enemy: entity
  alarm: { type: bool, scope: world }
  door_open: { type: bool, ask: {} }
  fits: { type: bool, ask: { params: { width: int } } }
actions: { attack: { victim: entity }, patrol: {}, open: {}, enter: {} }
teams: { guards: { hostile: intruders }, intruders: {} }
senses:
  eyes: { every: 0, memory: 0, detect: hostile, sight: { radius: 10 }, bind: { threat: { target: enemy } } }
trees:
  guard: { priority: [{ while: enemy is set, do: attack, with: { victim: enemy }, track: true }, { do: patrol }] }
  burglar: { if: door_open, sequence: [{ do: open }, { do: enter }] }
  cat: { selector: [{ if: fits(1), do: open }, { if: fits(2), do: enter }] }
)";

struct Actor : wily::unreal::Body {
    WilyVec3 position{}, facing{1, 0, 0};
    bool is_hidden = false;
    std::string calls;
    std::function<void(WilyTicket)> on_start;

    void read_pose(WilyVec3& at, WilyVec3& towards) const override { at = position, towards = facing; }
    void perform(WilyTicket ticket, std::string_view action, wily::Span<wily::unreal::Argument> arguments,
                 bool is_update) override {
        calls.append(is_update ? "~" : "+").append(action);
        for (const auto& each : arguments)
            calls.append(" ").append(each.name).append("=" + std::to_string(each.value.entity));
        if (on_start) std::exchange(on_start, {})(ticket);
    }
    void stop(WilyTicket, std::string_view action) override { calls.append("-").append(action); }
    bool can_see(const Body& target, WilyVec3, WilyVec3) const override {
        return !static_cast<const Actor&>(target).is_hidden;
    }
    wily::Value answer(std::string_view key) override { return key == "door_open"; }
};

Host make_host() { return Host::create(wily::Library::from_text(asset).value()).value(); }

void play(Host& host) {
    for (int frame = 0; frame < 3; ++frame) host.tick(0.1).value();
}

void a_guard_sees_ten_metres_in_centimetres_and_not_through_walls() {
    Host host = make_host();
    Actor guard, player;
    EXPECT(host.join(guard, {"Guard_0", "guard", "eyes", "guards"}));
    const WilyEntity intruder = host.join(player, {"", "", "", "intruders"}).value();
    player.position = {1100, 0, 0};
    play(host);
    player.position = {900, 0, 0};
    player.is_hidden = true;
    play(host);
    EXPECT(guard.calls == "+patrol");
    player.is_hidden = false;
    play(host);
    EXPECT(guard.calls == "+patrol-patrol+attack victim=2" && host.body_of(2) == &player);
    host.leave(intruder);
    play(host);
    EXPECT(guard.calls == "+patrol-patrol+attack victim=2-attack+patrol" && !host.body_of(intruder) &&
           player.calls.empty());
}

void a_misspelt_role_is_refused_whole() {
    Host host = make_host();
    Actor actor;
    EXPECT(is_refused(host.join(actor, {"", "guard", "eyes", "gards"}), WILY_ERROR_UNKNOWN_NAME, "guards"));
    EXPECT(is_refused(host.join(actor, {"", "", "eyes", ""}), WILY_ERROR_INVALID_ARGUMENT, "brain"));
    EXPECT(host.world.agents()->empty() && !host.body_of(1));
}

void an_answer_and_an_instant_action_go_on_in_the_same_frame() {
    Host host = make_host();
    Actor burglar;
    const WilyEntity entity = host.join(burglar, {"", "burglar", "", ""}).value();
    burglar.on_start = [&](WilyTicket ticket) { host.finish(entity, ticket, true); };
    EXPECT(host.tick(0.1) && burglar.calls == "+open+enter");
    host.leave(entity);
    host.leave(entity);
    EXPECT(host.tick(0.1) && burglar.calls == "+open+enter-enter");
}

void a_question_reaches_its_actor_or_is_an_error() {
    struct Cat : Actor {
        std::optional<wily::Value> answer_question(std::string_view key,
                                                   wily::Span<wily::unreal::Argument> arguments) override {
            calls.append("?").append(key).append(" ").append(arguments[0].name);
            return wily::Value(arguments[0].value.integer == 2);
        }
    };
    Host host = make_host();
    Cat cat;
    Actor mute;
    EXPECT(host.join(cat, {"", "cat", "", ""}) && host.tick(0.1) && cat.calls == "?fits width?fits width+enter");
    EXPECT(host.join(mute, {"", "cat", "", ""}) && is_refused(host.tick(0.1), WILY_ERROR_REFUSED, "question `fits`"));
}

void actors_destroyed_in_mid_frame_are_never_called_again() {
    Host host = make_host();
    Actor first;
    auto second = std::make_unique<Actor>();
    const WilyEntity entities[] = {host.join(first, {"", "guard", "", ""}).value(),
                                   host.join(*second, {"", "guard", "", ""}).value()};
    first.on_start = [&](WilyTicket) {
        for (WilyEntity entity : entities) host.leave(entity);
        EXPECT(second->calls.empty());
        second.reset();
    };
    play(host);
    EXPECT(first.calls == "+patrol-patrol" && !second && host.world.agents()->empty());
}

void a_reload_that_removes_a_brain_stops_its_actors() {
    Host host = make_host();
    Actor guard;
    const WilyEntity entity = host.join(guard, {"", "guard", "", ""}).value();
    play(host);
    EXPECT(host.world.reload(wily::Library::from_text("wily: 1\ntrees: { other: { wait: 1 } }").value()));
    EXPECT(host.tick(0.1) && guard.calls == "+patrol-patrol");
    host.leave(entity);
    EXPECT(host.tick(0.1));
}

void one_bad_pose_is_reported_and_stops_nobody() {
    Host host = make_host();
    Actor lost, guard;
    lost.position.x = NAN;
    EXPECT(host.join(lost, {}) && host.join(guard, {"", "guard", "", ""}));
    EXPECT(!host.tick(0.1) && guard.calls == "+patrol");
    lost.position.x = 0;
    EXPECT(host.tick(0.1));
}

void a_body_with_no_brain_writes_only_the_worlds_keys() {
    Host host = make_host();
    Actor player;
    const WilyEntity entity = host.join(player, {}).value();
    EXPECT(host.set(entity, "alarm", true) && !host.set(entity, "enemy", wily::Value::of_entity(1)));
    EXPECT(is_refused(host.set(entity, "alrm", true), WILY_ERROR_UNKNOWN_NAME, "alarm"));
}

void worlds_with_the_same_entities_are_apart() {
    Host server = make_host();
    Actor on_server, on_client;
    const WilyEntity entity = server.join(on_server, {"", "guard", "", ""}).value();
    {
        Host client = make_host();
        EXPECT(client.join(on_client, {"", "burglar", "", ""}).value() == entity && client.tick(0.1));
    }
    play(server);
    EXPECT(on_server.calls == "+patrol" && on_client.calls == "+open");
}

void the_overlays_braces_are_not_taken_for_colours() {
    EXPECT(wily::unreal::markup(wily::text("with {to: x}"), {1, 20, 255, 255}) == "{R=1,G=20,B=255}with (to: x)");
}

}  // namespace

int main() {
    a_guard_sees_ten_metres_in_centimetres_and_not_through_walls();
    a_misspelt_role_is_refused_whole();
    an_answer_and_an_instant_action_go_on_in_the_same_frame();
    a_question_reaches_its_actor_or_is_an_error();
    actors_destroyed_in_mid_frame_are_never_called_again();
    a_reload_that_removes_a_brain_stops_its_actors();
    one_bad_pose_is_reported_and_stops_nobody();
    a_body_with_no_brain_writes_only_the_worlds_keys();
    worlds_with_the_same_entities_are_apart();
    the_overlays_braces_are_not_taken_for_colours();
}
