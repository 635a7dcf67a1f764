//! The level's lines, for the viewer's map.

use ai_core::Vec3;

use super::WilyWorld;
use crate::boundary::{WilyStatus, WilyText, array, enter, guard};
use crate::value::WilyVec3;

/// A straight line of the level.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyLevelLine {
    from: WilyVec3,
    to: WilyVec3,
}

/// Gives the lines that the viewer's map draws for one part of the level, such as its walls, in place of those that
/// the part had. With no lines the part is taken away. They block nothing, and move with the origin. All the parts
/// together may have 65,536. A log holds them, and a save does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_world_set_level_lines(
    world: Option<&mut WilyWorld>,
    part: WilyText,
    lines: *const WilyLevelLine,
    count: usize,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires an array of that length.
        let lines = unsafe { array(lines, count, "`lines`") }?;
        let lines = Vec::from_iter(lines.iter().map(|line| [line.from, line.to].map(Vec3::from)));
        Ok(enter(world)?.core.set_level_lines(part.get("`part`")?, &lines)?)
    })
}
