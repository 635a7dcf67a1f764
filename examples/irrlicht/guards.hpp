// The guards: Wily decides what they do, and these actions do it.

#pragma once

#include <wily.hpp>

#include "yard.hpp"

inline WilyVec3 to_wily(Vector vector) { return {vector.X, vector.Y, vector.Z}; }
inline Vector from_wily(WilyVec3 vector) { return {vector.x, vector.y, vector.z}; }

/// A guard's entity is its place in `guards_`.
class Guards {
public:
    explicit Guards(Yard& yard) : yard_(yard) {
        world.set_team(player_entity, library_.team("intruders").value()).value();
        world.set_entity_name(player_entity, "player").value();
        outline_walls();
        add("west", {-9, 0, 7}, {-9, 0, -6});
        add("north", {-4, 0, 7.5f}, {12, 0, 7.5f});
        add("south", {10, 0, -7}, {-2, 0, -7});

        driver_.action(library_.action("patrol").value(), [this](auto& context, auto&) { return patrol(context); });
        driver_.action(library_.action("run_to").value(), [this](auto& context, auto& call) {
            return wily::success_if(approach(context, from_wily(call.arguments[0].vector), 3, 1.2f));
        });
        driver_.action(library_.action("look_around").value(), [this](auto& context, auto& call) {
            guards_[context.entity].body.facing.rotateXZBy(120 * context.dt);
            return wily::success_if(call.elapsed >= 3);
        });
        driver_.line_of_sight([this](const WilySightQuery& query) {
            const bool is_clear = yard_.is_clear(from_wily(query.from), from_wily(query.to));
            ++(is_clear ? clear_sights : blocked_sights);
            return is_clear;
        });
        driver_.validate(library_).value();
    }

    Guards(const Guards&) = delete;
    Guards& operator=(const Guards&) = delete;

    void update(const Body& player, double dt) {
        place(player_entity, player);
        for (WilyEntity entity = 0; entity < guards_.size(); ++entity) place(entity, guards_[entity].body);
        driver_.update(world, dt).value();
    }

    wily::World world = wily::World::create(wily::Library::from_file(ASSET).value()).value();
    std::vector<WilyAgent> agents;
    int clear_sights = 0, blocked_sights = 0;

private:
    static constexpr WilyEntity player_entity = 100;

    struct Guard {
        Body body;
        /// It walks to the first, and then they change places.
        Vector next_post, last_post;
    };

    void add(const char* name, Vector from, Vector to) {
        const WilyEntity entity = guards_.size();
        guards_.push_back({yard_.add_body(from, 0xffe0a040), to, from});
        agents.push_back(world.spawn(library_.brain("guard").value(), entity, name).value());
        world.set_senses(agents.back(), library_.senses("eyes").value()).value();
        world.set_team(entity, library_.team("guards").value()).value();
    }

    /// For the viewer's map.
    void outline_walls() {
        std::vector<WilyLevelLine> lines;
        for (const irr::core::aabbox3df& wall : yard_.walls()) {
            const Vector low = wall.MinEdge, high = wall.MaxEdge;
            const WilyVec3 corners[] = {{low.X, 0, low.Z}, {high.X, 0, low.Z}, {high.X, 0, high.Z}, {low.X, 0, high.Z}};
            for (int side = 0; side < 4; ++side) lines.push_back({corners[side], corners[(side + 1) % 4]});
        }
        world.set_level_lines("walls", lines).value();
    }

    void place(WilyEntity entity, const Body& body) {
        world.set_pose(entity, to_wily(body.position()), to_wily(body.facing)).value();
    }

    /// Returns whether the guard is within `reach` of `goal`.
    bool approach(const wily::Context& context, Vector goal, float speed, float reach) {
        Body& body = guards_[context.entity].body;
        if (body.position().getDistanceFrom(goal) <= reach) return true;
        yard_.walk(body, goal - body.position(), speed * static_cast<float>(context.dt));
        return false;
    }

    wily::Progress patrol(const wily::Context& context) {
        Guard& guard = guards_[context.entity];
        if (approach(context, guard.next_post, 1.5f, 0.3f)) std::swap(guard.next_post, guard.last_post);
        return wily::Progress::running;
    }

    Yard& yard_;
    wily::LibraryView library_ = world.library();
    wily::Driver driver_;
    std::vector<Guard> guards_;
};
