// The three DebugDraw lists, in Irrlicht's calls.

#pragma once

#include "guards.hpp"

inline irr::video::SColor from_wily(WilyColor color) { return {255, color.r, color.g, color.b}; }

/// Irrlicht's built-in font has only Latin-1, so any later character is drawn as a question mark.
inline void draw_text(irr::gui::IGUIFont& font, WilyText text, int x, int y, WilyColor color) {
    irr::core::stringw wide;
    for (std::size_t place = 0; place < text.length; ++place) {
        const auto byte = static_cast<unsigned char>(text.data[place]);
        if (byte < 0x80) wide.append(static_cast<wchar_t>(byte));
        if (byte >= 0xc0)
            wide.append(byte < 0xc4 ? static_cast<wchar_t>((byte & 3) << 6 | (text.data[place + 1] & 0x3f)) : L'?');
    }
    font.draw(wide, {x, y, x, y}, from_wily(color));
}

inline void draw_overlay(irr::IrrlichtDevice& device, const wily::DebugDraw& draw) {
    constexpr int line_height = 12;
    irr::video::IVideoDriver& video = *device.getVideoDriver();
    irr::gui::IGUIFont& font = *device.getGUIEnvironment()->getBuiltInFont();
    const auto project = [&](WilyVec3 point) {
        return device.getSceneManager()->getSceneCollisionManager()->getScreenCoordinatesFrom3DPosition(
            from_wily(point));
    };

    // On the screen and not in the scene, so that no wall hides them.
    for (const WilyWorldLine& line : draw.lines)
        video.draw2DLine(project(line.from), project(line.to), from_wily(line.color));
    for (const WilyWorldLabel& label : draw.labels) {
        const irr::core::position2di at = project(label.position);
        draw_text(font, label.text, at.X + 14, at.Y + static_cast<int>(label.row) * line_height, label.color);
    }
    int row = 0;
    for (const WilyScreenLine& line : draw.screen) draw_text(font, line.text, 10, ++row * line_height, line.color);
}
