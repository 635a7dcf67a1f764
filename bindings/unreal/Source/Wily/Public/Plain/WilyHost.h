// The plugin's logic. Nothing in a folder called Plain knows the engine.

#pragma once

#include <functional>
#include <map>

#include "WilyBody.h"

namespace wily::unreal {

/// What the game has asked for a body, and a world's save does not tell.
struct Standing {
    bool is_paused = false, is_hidden = false, is_brainless = false;
};

/// A world, and the bodies that are in it. A game's own module uses `world`, and the plugin the rest.
class Host {
public:
    /// Receives what goes wrong in a frame, which goes on all the same.
    using Report = std::function<void(const std::string&)>;

    Host(World made, Report report);

    // Bodies, in WilyHostBodies.cpp.

    /// The body begins absent. A refusal changes nothing.
    Result<> join(Body& body, WilyEntity entity, std::string name, const Role& role);
    /// Stops the body's actions now, since it may be gone by the next tick, and never calls it again.
    void leave(Body& body, WilyStopReason reason = WILY_STOP_DESPAWNED);
    /// Drops all that the world has of an entity with no body, but for its name.
    void forget(WilyEntity entity);
    /// It lasts until an empty one takes it away, and is shortened if need be.
    void set_name(WilyEntity entity, std::string_view name);

    // These need a body that has joined.

    /// Changes whatever differs. A refusal changes nothing.
    Result<> cast(Body& body, const Role& role);
    /// An absent body keeps its keys, but does nothing and is not sensed. Its brain then starts afresh.
    void set_present(Body& body, bool is_present);
    Result<> set_paused(Body& body, bool is_paused);
    Result<> set_visible(Body& body, bool is_visible);
    /// Starts its brain afresh, and ends any override.
    void restart(Body& body);

    Result<> remove_group(WilyGroup group);
    /// Null for an entity that has none.
    Body* body_of(WilyEntity entity) const;
    /// Zero for an entity with no brain.
    WilyAgent agent_of(WilyEntity entity) const { return world.entity_info(entity).value_or({}).agent; }
    Standing standing_of(WilyEntity entity);
    /// Whether it has a body that is absent.
    bool is_absent(WilyEntity entity);

    /// A body whose brain is gone leaves.
    Result<Losses> reload(LibraryView edited);
    /// Falls in with a `world.restore`. `renumbered` gives each body's entity as it is from now on.
    void resume(const Restored& restored, const std::map<WilyEntity, WilyEntity>& renumbered,
                const std::map<WilyEntity, Standing>& standings);

    // The frame, in WilyHostFrame.cpp. A ticket or a query that is stale, or another body's, is ignored.

    void tick(double seconds);
    void finish(Body& body, Serial ticket, bool succeeded);
    void acknowledge_stop(Body& body, Serial ticket);
    Result<> answer(const Query& query, const Datum& datum);
    std::vector<Run> runs_of(const Body& body);
    Result<> shift_origin(WilyVec3 offset);

    /// Leave stepping, restoring, rewinding and reloading it to the plugin.
    World world;

private:
    struct Running {
        Run run;
        WilyTicket ticket;
        bool is_winding_down;
    };

    struct Member {
        Body* body = nullptr;
        std::string name;
        Role role;
        WilyAgent agent = 0;
        bool is_present = false, is_paused = false, is_visible = true;
        std::map<Serial, Running> runs;
    };

    template <class T>
    void note(const std::string& name, const Result<T>& result) const {
        if (!result.ok()) report_(name + ": " + result.error().message);
    }

    // Any call to a body may end a member or a run, so look them up again after one.
    Member* member_of(WilyEntity entity);
    Member* member_of_agent(WilyAgent agent);
    Running* find_run(const Body& body, Serial ticket);

    static Serial next_serial();
    static void abandon(Body& body, const std::map<Serial, Running>& runs, WilyStopReason reason);
    void set_agent(Member& member, WilyAgent agent);
    Result<> remove_entity(WilyEntity entity);
    void apply_presence(Member& member);
    void mend_role(const Member& member);
    Role role_in_world(const Member& member);
    void read_pose(const Member& member);

    void advance_runs(double seconds);
    void start(WilyAgent agent, WilyTicket ticket, WilyAction action, Span<WilyValue> values);
    void carry_out(const WilyCommand& command, Span<WilyValue> values);
    std::vector<Field> arguments_of(WilyAction action, Span<WilyValue> values) const;
    /// The same for a Start that was taken before the origin may have moved. The world moves tracked arguments only
    /// in its next step, with an Update.
    std::vector<Field> arguments_now(WilyAgent agent, WilyTicket ticket, WilyAction action, Span<WilyValue> taken);
    void ask(Span<WilyKeyQuery> keys, Span<WilyQuestion> questions);
    void ask(const WilyQuestion& question);
    bool is_clear(const WilySightQuery& query) const;

    Report report_;
    Serial era_ = next_serial();
    std::map<WilyEntity, Member> members_;
    /// The world no longer knows the entity of a despawned agent, whose Stops are still due.
    std::map<WilyAgent, WilyEntity> entities_;
    /// The world drops a name with its entity's pose, though keys and lists may still hold the entity.
    std::map<WilyEntity, std::string> names_;
    /// Whether the world has been told something that lets an agent go on.
    bool has_news_ = false;
    /// Whether the origin has moved since the commands that are being delivered were taken.
    bool has_shifted_ = false;
};

}  // namespace wily::unreal
