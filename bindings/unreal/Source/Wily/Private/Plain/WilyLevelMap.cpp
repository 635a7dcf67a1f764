#include "Plain/WilyLevelMap.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "Plain/WilyNames.h"

namespace wily::unreal {

/// X and Y.
using Spot = std::pair<double, double>;

/// The convex hull of distinct spots in order, by Andrew's monotone chain. The first comes again at the end.
static std::vector<Spot> hull_of(std::vector<Spot> spots) {
    const auto turns_left = [](Spot a, Spot b, Spot c) {
        return (b.first - a.first) * (c.second - a.second) > (b.second - a.second) * (c.first - a.first);
    };
    std::vector<Spot> hull{spots.front()};
    for (int side = 0; side < 2; ++side) {
        const std::size_t fixed = hull.size();
        for (std::size_t next = 1; next < spots.size(); ++next) {
            while (hull.size() > fixed && !turns_left(hull[hull.size() - 2], hull.back(), spots[next])) hull.pop_back();
            hull.push_back(spots[next]);
        }
        std::reverse(spots.begin(), spots.end());
    }
    return hull;
}

void add_footprint(const std::array<WilyVec3, 8>& corners, std::vector<WilyLevelLine>& lines) {
    constexpr float least_height = 60;

    float foot = corners[0].z, top = foot;
    std::vector<Spot> spots;
    for (const WilyVec3& corner : corners) {
        if (!std::isfinite(corner.x + corner.y + corner.z)) return;
        foot = std::min(foot, corner.z);
        top = std::max(top, corner.z);
        // Rounded, so that the corners of an upright edge fall on one spot.
        spots.emplace_back(std::round(corner.x), std::round(corner.y));
    }
    if (top - foot < least_height) return;
    std::sort(spots.begin(), spots.end());
    spots.erase(std::unique(spots.begin(), spots.end()), spots.end());

    std::vector<Spot> hull = hull_of(std::move(spots));
    // A wall with no thickness is one line, and not two.
    if (hull.size() == 3) hull.pop_back();
    const auto at = [&](Spot spot) {
        return WilyVec3{static_cast<float>(spot.first), static_cast<float>(spot.second), foot};
    };
    for (std::size_t end = 1; end < hull.size(); ++end) lines.push_back({at(hull[end - 1]), at(hull[end])});
}

Result<> LevelMap::set(World& world, const std::string& part, std::vector<WilyLevelLine> lines) {
    const std::string name = fit_name(part);
    const auto known = parts_.find(name);
    const std::size_t others = count_ - (known == parts_.end() ? 0 : known->second.count);
    const bool is_cut_short = lines.size() > max_lines - others;
    if (is_cut_short) {
        const auto length = [](const WilyLevelLine& line) {
            const float x = line.to.x - line.from.x, y = line.to.y - line.from.y;
            // A NaN would break the sort.
            return std::fmax(x * x + y * y, 0.0f);
        };
        std::stable_sort(lines.begin(), lines.end(), [&](auto& a, auto& b) { return length(a) > length(b); });
        lines.resize(max_lines - others);
    }
    if (Result<> given = world.set_level_lines(name, lines); !given) return given;
    count_ = others + lines.size();
    parts_[name] = {lines.size(), is_cut_short};
    if (lines.empty() && !is_cut_short) parts_.erase(name);
    if (is_cut_short && warn_) std::exchange(warn_, nullptr)();
    return {};
}

bool LevelMap::has_room_for_more(const std::string& part) const {
    const auto known = parts_.find(fit_name(part));
    return known != parts_.end() && known->second.is_cut_short && count_ < max_lines;
}

}  // namespace wily::unreal
