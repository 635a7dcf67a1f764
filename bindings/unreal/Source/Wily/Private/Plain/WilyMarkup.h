#pragma once

#include <algorithm>
#include <string>
#include <wily.hpp>

namespace wily::unreal {

/// A line in the Gameplay Debugger's markup. Braces there enclose a colour, so the text's own become parentheses.
inline std::string markup(WilyText line, WilyColor color) {
    std::string plain(view(line));
    std::replace(plain.begin(), plain.end(), '{', '(');
    std::replace(plain.begin(), plain.end(), '}', ')');
    return "{R=" + std::to_string(color.r) + ",G=" + std::to_string(color.g) + ",B=" + std::to_string(color.b) + "}" +
           plain;
}

}  // namespace wily::unreal
