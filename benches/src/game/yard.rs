//! One yard of the squad's scene: its walls and covers, and the intruder who comes and goes.

use ai_core::{EntityId, Vec3};

use super::body::{Area, Body, DT, Dice, on_ground};
use super::inbox::{Inbox, Noise};

pub(super) const SOLDIERS: usize = 6;

/// Where a soldier starts, and his two posts.
pub(super) fn areas_of(soldier: usize) -> [Area; 3] {
    if soldier < 2 {
        [[[-8.0, 8.0], [8.0, 10.0]], [[-10.0, 7.0], [-6.0, 10.0]], [[6.0, 7.0], [10.0, 10.0]]]
    } else {
        [[[-12.0, 26.0], [12.0, 32.0]], [[-16.0, 26.0], [-8.0, 32.0]], [[8.0, 26.0], [16.0, 32.0]]]
    }
}

const WALLS: [[[f32; 2]; 2]; 9] = [
    [[-13.5, 12.0], [-10.5, 12.0]],
    [[-5.5, 12.0], [-2.5, 12.0]],
    [[2.5, 12.0], [5.5, 12.0]],
    [[10.5, 12.0], [13.5, 12.0]],
    [[-9.5, 18.0], [-6.5, 18.0]],
    [[-1.5, 18.0], [1.5, 18.0]],
    [[6.5, 18.0], [9.5, 18.0]],
    [[-20.0, 4.0], [-20.0, 7.0]],
    [[20.0, 4.0], [20.0, 7.0]],
];

/// Each cover, and its edge.
pub(super) const COVERS: [[[f32; 2]; 2]; 11] = [
    [[-12.0, 12.6], [-9.5, 12.0]],
    [[-4.0, 12.6], [-1.5, 12.0]],
    [[4.0, 12.6], [1.5, 12.0]],
    [[12.0, 12.6], [9.5, 12.0]],
    [[-8.0, 18.6], [-10.5, 18.0]],
    [[0.0, 18.6], [2.5, 18.0]],
    [[8.0, 18.6], [10.5, 18.0]],
    [[-20.6, 5.5], [-20.0, 3.0]],
    [[20.6, 5.5], [20.0, 3.0]],
    [[-4.0, 11.4], [-1.5, 12.0]],
    [[4.0, 11.4], [1.5, 12.0]],
];

/// Whether no wall of the yard at `origin` stands between two points.
pub(super) fn is_clear(origin: Vec3, from: Vec3, to: Vec3) -> bool {
    let parts = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| (b - a).cross(c - a).y * (b - a).cross(d - a).y < 0.0;
    let line = [from - origin, to - origin];
    !WALLS.iter().map(|wall| wall.map(on_ground)).any(|wall| parts(line, wall) && parts(wall, line))
}

#[derive(Clone, Copy)]
enum Step {
    Move(Area, f32),
    Noise { range: f32, loudness: f32 },
    Wait(f32, f32),
    Visible(bool),
}

const STUN_GRENADE: Step = Step::Noise { range: 45.0, loudness: 5.0 };
const AWAY: Area = [[0.0, -40.0]; 2];

const SCRIPT: [Step; 14] = [
    Step::Move([[-4.0, -6.0], [4.0, -4.0]], 4.0),
    Step::Noise { range: 22.0, loudness: 1.0 },
    Step::Wait(11.0, 14.0),
    STUN_GRENADE,
    Step::Wait(6.0, 10.0),
    STUN_GRENADE,
    Step::Move([[-12.0, -2.0], [12.0, 2.0]], 4.0),
    Step::Wait(6.0, 10.0),
    STUN_GRENADE,
    Step::Wait(10.0, 14.0),
    Step::Visible(false),
    Step::Move(AWAY, 6.0),
    Step::Wait(50.0, 60.0),
    Step::Visible(true),
];

#[derive(Clone)]
pub(super) struct Intruder {
    pub entity: EntityId,
    pub body: Body,
    origin: Vec3,
    dice: Dice,
    step: usize,
    goal: Vec3,
    seconds_left: f32,
    is_visible: bool,
}

impl Intruder {
    /// He begins up to 70 seconds into his script, so that the yards are at different stages.
    pub fn new(entity: EntityId, origin: Vec3, inbox: &mut Inbox) -> Self {
        let (body, dice) = (Body::at(origin + on_ground(AWAY[0])), Dice::new(entity.0 as u32));
        let mut intruder =
            Self { entity, body, origin, dice, step: 0, goal: origin, seconds_left: 0.0, is_visible: true };
        intruder.begin(0);
        let mut unheard = Inbox::default();
        for _ in 0..intruder.dice.below(70 * 60) {
            intruder.play_frame(&mut unheard);
        }
        inbox.visibility.push((entity, intruder.is_visible));
        intruder
    }

    fn begin(&mut self, step: usize) {
        self.step = step % SCRIPT.len();
        match SCRIPT[self.step] {
            Step::Move(area, _) => self.goal = self.origin + self.dice.point_in(area),
            Step::Wait(least, most) => self.seconds_left = self.dice.between(least, most),
            Step::Noise { .. } | Step::Visible(_) => {}
        }
    }

    pub fn play_frame(&mut self, inbox: &mut Inbox) {
        let is_over = match SCRIPT[self.step] {
            Step::Move(_, speed) => self.body.go(self.goal, speed, 0.0),
            Step::Wait(..) => {
                self.seconds_left -= DT;
                self.seconds_left <= 0.0
            }
            Step::Noise { range, loudness } => {
                inbox.noises.push(Noise {
                    source: self.entity,
                    position: self.body.position,
                    loudness,
                    range,
                });
                true
            }
            Step::Visible(is_visible) => {
                self.is_visible = is_visible;
                inbox.visibility.push((self.entity, is_visible));
                true
            }
        };
        if is_over {
            self.begin(self.step + 1);
        }
    }
}
