// What the host asks of an actor.

#pragma once

#include "WilyDatum.h"

namespace wily::unreal {

/// A number that the process never gives out twice. A world's own tickets come again after a restore, and in the
/// next world, where a late reply would be taken for another's.
using Serial = std::int64_t;

/// Names from the assets. Any may be empty: a body with no brain, such as the player's, is only there to be sensed.
struct Role {
    std::string brain, senses, team;
    WilyGroup group = 0;
};

/// One run of an action.
struct Run {
    Serial ticket;
    std::string action;
    std::vector<Field> arguments;
};

/// A request for an asked key, or a question.
struct Query {
    WilyAsk id;
    /// Which world it is of, between which restores.
    Serial era;
    std::string key;
    std::vector<Field> arguments;
};

/// An actor, as the host sees it. From a call that is not const it may make any call on the host but `tick`,
/// `reload` and `resume`. One that leaves must outlive the host's call, as a UObject does.
class Body {
public:
    virtual ~Body() = default;

    /// Zero while it has not joined a host.
    WilyEntity entity() const { return entity_; }

    /// Its role has changed. This must not call the host.
    virtual void recast(const Role& role) = 0;

    virtual void read_pose(WilyVec3& position, WilyVec3& facing) const = 0;
    /// From its position to its eyes.
    virtual WilyVec3 eye_offset() const = 0;
    virtual bool can_see(const Body& target, WilyVec3 from, WilyVec3 to) const = 0;
    /// The same for a target that has no body, or is gone.
    virtual bool can_see_entity(WilyEntity target, WilyVec3 from, WilyVec3 to) const = 0;

    /// Returns false if nobody performs that action.
    virtual bool start(const Run& run) = 0;
    virtual void retarget(const Run& run) = 0;
    /// Its points have moved with the origin. This must not call the host.
    virtual void shift(const Run& run) = 0;
    /// Once a frame while it runs.
    virtual void advance(Serial ticket, double seconds) = 0;
    /// Once for each `start`. The reason is WILY_STOP_NONE if the run was finished.
    virtual void stop(const Run& run, WilyStopReason reason) = 0;
    /// After a slow stop, and then once a frame until it returns true or the stop is acknowledged.
    virtual bool wind_down(Serial ticket) = 0;
    /// The last that it hears of a run.
    virtual void release(Serial ticket) = 0;

    /// Returns whether it will call Host::answer, now or later. If not, one of the next two is asked.
    virtual bool take_query(const Query& query) = 0;
    virtual Value answer(std::string_view key) = 0;
    /// To give nothing is reported, and leaves the query to expire.
    virtual std::optional<Value> answer_question(std::string_view, Span<Field>) { return std::nullopt; }

private:
    friend class Host;
    WilyEntity entity_ = 0;
};

}  // namespace wily::unreal
