// The lines that the viewer's map draws.

#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>
#include <wily.hpp>

namespace wily::unreal {

/// Adds the outline of a box from above, at the height of its foot. It adds nothing for a box as flat as a floor.
/// Z is up, in centimetres.
void add_footprint(const std::array<WilyVec3, 8>& corners, std::vector<WilyLevelLine>& lines);

/// Keeps the parts of one world's level within that world's limit.
class LevelMap {
public:
    static constexpr std::size_t max_lines = 65536;

    /// `warn` is called the first time that lines are left out.
    explicit LevelMap(std::function<void()> warn) : warn_(std::move(warn)) {}

    /// Gives the longest of the lines, as many as there is room for. A refusal changes nothing.
    Result<> set(World& world, const std::string& part, std::vector<WilyLevelLine> lines);
    /// Whether some of the part's lines were left out, and there is room now.
    bool has_room_for_more(const std::string& part) const;

private:
    struct Part {
        std::size_t count = 0;
        bool is_cut_short = false;
    };

    std::function<void()> warn_;
    std::map<std::string, Part> parts_;
    std::size_t count_ = 0;
};

}  // namespace wily::unreal
