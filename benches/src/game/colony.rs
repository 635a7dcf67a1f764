//! One colony of the colony's scene: where things are, and who lives there.

use super::body::Area;

pub(super) const COLONISTS: usize = 200;

pub(super) const SQUARE: Area = [[-15.0, -12.0], [15.0, 12.0]];
pub(super) const FOREST: Area = [[25.0, 15.0], [45.0, 35.0]];
const HOUSES: Area = [[-40.0, -20.0], [-18.0, 20.0]];
const WORKSHOP: Area = [[16.0, -14.0], [28.0, -4.0]];
const FENCE: Area = [[-30.0, 28.0], [15.0, 30.0]];

pub(super) const PLACES: [(&str, [f32; 2]); 3] =
    [("canteen", [-8.0, -14.0]), ("woodpile", [20.0, 0.0]), ("store", [14.0, -16.0])];

/// Each list's key, with how many props it has and where.
pub(super) const PROPS: [(&str, usize, Area); 4] =
    [("beds", 180, HOUSES), ("logs", 50, FOREST), ("benches", 40, WORKSHOP), ("posts", 20, FENCE)];

pub(super) const FIRST_HOUR: u32 = 16;
pub(super) const FRAMES_AN_HOUR: u32 = 15 * 60;
pub(super) const FIRST_WOOD_IN_PILE: i32 = 12;

pub(super) const HUNGER: usize = 0;
pub(super) const FATIGUE: usize = 1;
pub(super) const LONELINESS: usize = 2;
/// How much each need grows in a second.
pub(super) const DRIFT: [f32; 3] = [0.3, 0.25, 0.3];
pub(super) const FATIGUE_ASLEEP: f32 = -1.2;

/// A colonist's brain, and where he is when the game begins. The day is under way, so some are at their work.
pub(super) fn brain_and_area(colonist: usize) -> (&'static str, Area) {
    let (brain, at_work) = match colonist {
        0..100 => ("hauler", FOREST),
        100..170 => ("crafter", WORKSHOP),
        _ => ("guard", FENCE),
    };
    (brain, [at_work, SQUARE, HOUSES][colonist % 3])
}

/// Half of the guards.
pub(super) fn is_on_night_shift(colonist: usize) -> bool {
    colonist >= 185
}
