//! Every listener against every source: one loop over packed positions, with the range test first.

use ai_core::Vec3;
use anyhow::Result;

use super::{Lookouts, Pose, RADIUS};

const LOSE_RADIUS: f32 = 12.0;
/// The squared cosine of 60°, less the slack by which Wily counts the cone's edge as inside.
const CONE: f32 = ((0.5 - 1e-6) * (0.5f64 - 1e-6)) as f32;

pub(super) struct Brute {
    listeners: Vec<(Pose, Vec<u32>)>,
    positions: Vec<Vec3>,
    seen_before: Vec<u32>,
}

impl Lookouts for Brute {
    fn new(listeners: &[Pose], _: &[Pose]) -> Result<Self> {
        let listener =
            |pose: &Pose| (Pose { facing: pose.facing.normalize(), ..*pose }, Vec::with_capacity(16));
        Ok(Self {
            listeners: listeners.iter().map(listener).collect(),
            positions: Vec::new(),
            seen_before: Vec::new(),
        })
    }

    fn play_frame(&mut self, sources: &[Pose]) -> Result<()> {
        self.positions.clear();
        self.positions.extend(sources.iter().map(|source| source.position));
        for &mut (listener, ref mut seen) in &mut self.listeners {
            std::mem::swap(seen, &mut self.seen_before);
            seen.clear();
            for (source, &position) in self.positions.iter().enumerate() {
                let offset = position - listener.position;
                let distance_squared = offset.length_squared();
                if distance_squared <= LOSE_RADIUS * LOSE_RADIUS {
                    let ahead = offset.dot(listener.facing);
                    if ahead * ahead.abs() >= CONE * distance_squared
                        && (distance_squared <= RADIUS * RADIUS
                            || self.seen_before.contains(&(source as u32)))
                    {
                        seen.push(source as u32);
                    }
                }
            }
        }
        Ok(())
    }

    fn seen(&self, listener: usize) -> Result<Vec<u32>> {
        Ok(self.listeners[listener].1.clone())
    }
}
