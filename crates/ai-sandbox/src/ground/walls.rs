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

    /// On either side, the point nearest to `goal` of each part that the other walls cut off.
    fn approaches(self, goal: Vec2, walls: &[Self]) -> Vec<Vec2> {
        let (length, along) = (self.from.distance(self.to), (self.to - self.from).normalize_or_zero());
        let mut points = Vec::new();
        for start in [CLEARANCE, -CLEARANCE].map(|side| self.from + along.perp() * side) {
            let crossing = walls.iter().filter(|wall| wall.blocks(start, start + along * length));
            let cuts = crossing.map(|wall| {
                (wall.from - start).perp_dot(wall.to - wall.from) / along.perp_dot(wall.to - wall.from)
            });
            let mut cuts: Vec<f32> = cuts.chain([0.0, length]).collect();
            cuts.sort_by(f32::total_cmp);
            points.extend(cuts.windows(2).map(|ends| {
                let margin = CLEARANCE.min((ends[1] - ends[0]) / 2.0);
                start + along * (goal - start).dot(along).max(ends[0] + margin).min(ends[1] - margin)
            }));
        }
        points
    }

    fn corners(self) -> [Vec2; 4] {
        let along = (self.to - self.from).normalize_or_zero() * CLEARANCE;
        let (before, after, across) = (self.from - along, self.to + along, along.perp());
        [before + across, before - across, after + across, after - across]
    }
}

/// Whether there is room to stand there.
fn is_free(walls: &[Wall], point: Vec2) -> bool {
    walls.iter().all(|wall| wall.distance(point) > CLEARANCE / 4.0)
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
        let corners: Vec<Vec2> =
            walls.iter().flat_map(|wall| wall.corners()).filter(|corner| is_free(&walls, *corner)).collect();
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

    pub fn iter(&self) -> impl Iterator<Item = &Wall> {
        self.walls.iter()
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

    /// `None` if there is no way, or its length is too great for a number.
    pub fn route_length(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let points = [&[to], &self.route(from, to)?[..], &[from]].concat();
        Some(points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>()).filter(|it| it.is_finite())
    }

    /// `to` if there is a way there, and otherwise the point nearest to it to which there is one.
    pub fn nearest(&self, from: Vec2, to: Vec2) -> Vec2 {
        if self.is_clear(from, to) {
            return to;
        }
        let lookouts = self.reachable_corners(from);
        let is_reachable = |point: Vec2| lookouts.iter().any(|&lookout| self.is_clear(lookout, point));
        if is_reachable(to) {
            return to;
        }
        let approaches = self.walls.iter().flat_map(|wall| wall.approaches(to, &self.walls));
        let mut points: Vec<Vec2> = approaches.chain(lookouts.iter().copied()).collect();
        points.sort_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)));
        points.into_iter().find(|&point| is_free(&self.walls, point) && is_reachable(point)).unwrap_or(from)
    }

    /// With `from` itself.
    fn reachable_corners(&self, from: Vec2) -> Vec<Vec2> {
        let mut is_met: Vec<bool> = self.corners.iter().map(|&corner| self.is_clear(from, corner)).collect();
        let mut open: Vec<usize> = (0..is_met.len()).filter(|&corner| is_met[corner]).collect();
        let mut reached = vec![from];
        while let Some(corner) = open.pop() {
            reached.push(self.corners[corner]);
            let neighbours = self.neighbours[corner].iter();
            open.extend(neighbours.filter(|&&next| !std::mem::replace(&mut is_met[next], true)));
        }
        reached
    }
}
