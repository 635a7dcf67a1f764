// What the game can claim.

#ifndef WILY_CLAIM_HPP
#define WILY_CLAIM_HPP

#include "values.hpp"

namespace wily {

/// Something that can be claimed, such as `Claim::of_slot("diner").on(table)`.
struct Claim : WilyClaim {
    Claim(const WilyClaim& claim) : WilyClaim(claim) {}

    /// That entity, against every agent.
    static Claim of_entity(WilyEntity id) { return of_slot({}).on(id); }
    /// One of the slot's places. The name is not copied.
    static Claim of_slot(std::string_view name) { return WilyClaim{text(name), 0, 0, {}, WILY_TARGET_NONE}; }

    Claim on(WilyEntity id) const { return WilyClaim{slot, group, id, {}, WILY_TARGET_ENTITY}; }
    Claim at(WilyVec3 position) const { return WilyClaim{slot, group, 0, position, WILY_TARGET_POINT}; }
    Claim in_group(WilyGroup id) const { return WilyClaim{slot, id, entity, point, target}; }
};

}  // namespace wily

#endif  // WILY_CLAIM_HPP
