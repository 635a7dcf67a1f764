#pragma once

#include <string>
#include <string_view>

namespace wily::unreal {

/// A world refuses a name of more than 256 characters. Both ends are kept, since actors differ by a number at the end.
inline std::string fit_name(std::string_view name) {
    constexpr std::size_t most = 256, tail = 32;
    const auto begins_character = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; };
    std::size_t count = 0;
    for (const char byte : name) count += begins_character(byte) ? 1 : 0;
    if (count <= most) return std::string(name);

    const std::string gap = "...";
    std::string fitted;
    std::size_t seen = 0;
    for (const char byte : name) {
        if (begins_character(byte) && ++seen == most - tail) fitted += gap;
        if (seen <= most - tail - gap.size() || seen > count - tail) fitted += byte;
    }
    return fitted;
}

}  // namespace wily::unreal
