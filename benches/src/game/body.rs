//! What moves on the ground: an agent's body, or an intruder's.

use ai_core::Vec3;

use crate::hash::{hash, unit};

pub(super) const DT: f32 = 1.0 / 60.0;

/// A rectangle on the ground: two corners, as a scene writes them.
pub(super) type Area = [[f32; 2]; 2];

pub(super) fn on_ground([x, z]: [f32; 2]) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// A stream of chance.
#[derive(Clone)]
pub(super) struct Dice {
    seed: u32,
    throws: u32,
}

impl Dice {
    pub fn new(seed: u32) -> Self {
        Self { seed, throws: 0 }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.throws += 1;
        low + (high - low) * unit(hash(self.seed, self.throws, 17))
    }

    pub fn below(&mut self, count: u32) -> u32 {
        (self.between(0.0, count as f32) as u32).min(count - 1)
    }

    pub fn point_in(&mut self, [low, high]: Area) -> Vec3 {
        on_ground([self.between(low[0], high[0]), self.between(low[1], high[1])])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub position: Vec3,
    pub facing: Vec3,
}

impl Body {
    pub fn at(position: Vec3) -> Self {
        Self { position, facing: Vec3::NEG_Z }
    }

    pub fn face(&mut self, point: Vec3) {
        self.facing = (point - self.position).try_normalize().unwrap_or(self.facing);
    }

    /// One frame of a turn that goes right round in that many seconds.
    pub fn turn(&mut self, seconds: f32) {
        let side = Vec3::new(-self.facing.z, 0.0, self.facing.x);
        self.facing = (self.facing + side * (std::f32::consts::TAU * DT / seconds)).normalize();
    }

    /// One frame's way in a straight line. Returns whether it has come that near.
    pub fn go(&mut self, goal: Vec3, speed: f32, within: f32) -> bool {
        let left = self.position.distance(goal) - within;
        self.face(goal);
        self.position += self.facing * left.clamp(0.0, speed * DT);
        left <= speed * DT
    }

    /// Its position, swayed by up to 3 cm as an animation would, so that no pose is the same in two frames running.
    pub fn swayed(&self, phase: u32) -> Vec3 {
        self.position + self.facing * (phase % 64).abs_diff(32) as f32 / 1024.0
    }
}
