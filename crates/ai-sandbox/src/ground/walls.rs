//! Walls, what they hide, and the shortest ways round them.

use glam::Vec2;

/// How far a route keeps from the end of a wall, along it and across it.
const CLEARANCE: f32 = 0.4;

/// A straight wall with no thickness.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub from: Vec2,
    pub to: Vec2,
}

impl Wall {
    /// A line through the wall's very end is blocked, so nothing slips through a joint. One that only
    /// begins or ends on the wall is not.
    fn blocks(self, from: Vec2, to: Vec2) -> bool {
        let sides = |start: Vec2, end: Vec2, [first, second]: [Vec2; 2]| {
            (end - start).perp_dot(first - start) * (end - start).perp_dot(second - start)
        };
        sides(self.from, self.to, [from, to]) < 0.0 && sides(from, to, [self.from, self.to]) <= 0.0
    }

    fn distance(self, point: Vec2) -> f32 {
        let along = self.to - self.from;
        let share = ((point - self.from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        point.distance(self.from + along * share)
    }

    fn corners(self) -> [Vec2; 4] {
        let along = (self.to - self.from).normalize_or_zero() * CLEARANCE;
        let (before, after, across) = (self.from - along, self.to + along, along.perp());
        [before + across, before - across, after + across, after - across]
    }
}

/// A scene's walls, with the graph of the corners that can see each other.
#[derive(Debug)]
pub(crate) struct Walls {
    walls: Vec<Wall>,
    corners: Vec<Vec2>,
    /// By corner.
    neighbours: Vec<Vec<usize>>,
}

impl Walls {
    pub fn new(walls: Vec<Wall>) -> Self {
        let is_free = |corner: &Vec2| walls.iter().all(|wall| wall.distance(*corner) > CLEARANCE / 4.0);
        let corners: Vec<Vec2> = walls.iter().flat_map(|wall| wall.corners()).filter(is_free).collect();
        let mut all = Self { walls, neighbours: vec![Vec::new(); corners.len()], corners };
        for first in 0..all.corners.len() {
            for second in 0..first {
                if all.is_clear(all.corners[first], all.corners[second]) {
                    all.neighbours[first].push(second);
                    all.neighbours[second].push(first);
                }
            }
        }
        all
    }

    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.walls.iter().any(|wall| wall.blocks(from, to))
    }

    /// The corners of the shortest way, last first, or `None` if there is no way.
    pub fn route(&self, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        if self.is_clear(from, to) {
            return Some(Vec::new());
        }
        let first_leg =
            |&corner| if self.is_clear(from, corner) { from.distance(corner) } else { f32::INFINITY };
        let mut walked: Vec<f32> = self.corners.iter().map(first_leg).collect();
        let mut previous = vec![None; self.corners.len()];
        let mut open: Vec<usize> = (0..self.corners.len()).collect();
        // A*. Its estimate is exact for a corner that sees the goal, so the first such is the best.
        let last = loop {
            let estimate = |place: usize| walked[open[place]] + self.corners[open[place]].distance(to);
            let best = (0..open.len()).min_by(|&a, &b| estimate(a).total_cmp(&estimate(b)))?;
            let corner = open.swap_remove(best);
            if walked[corner].is_infinite() {
                return None;
            }
            if self.is_clear(self.corners[corner], to) {
                break corner;
            }
            for &next in &self.neighbours[corner] {
                let length = walked[corner] + self.corners[corner].distance(self.corners[next]);
                if length < walked[next] {
                    (walked[next], previous[next]) = (length, Some(corner));
                }
            }
        };
        let corners = std::iter::successors(Some(last), |&corner| previous[corner]);
        Some(corners.map(|corner| self.corners[corner]).collect())
    }
}
