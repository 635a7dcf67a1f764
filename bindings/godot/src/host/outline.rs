//! Reduces polygons to the few lines that show them from above. Y is up.

use std::collections::BTreeMap;

use ai_core::Vec3;

/// Corners are the same if they meet on a grid of this many steps to a unit.
const STEPS: f32 = 1024.0;
/// Anything further out is left out, which keeps the grid's arithmetic in range.
const FARTHEST: f32 = 1e9;
/// The most that the normal of a face may point up or down, for it to count as upright, and as steep.
const UPRIGHT: f32 = 0.02;
const STEEP: f32 = 0.5;

type Line = [Vec3; 2];

#[derive(Default)]
pub struct Outline {
    /// Each edge of the polygons, and whether it is an outer one.
    edges: BTreeMap<[[i64; 3]; 2], (Line, bool)>,
    walls: Vec<Line>,
}

impl Outline {
    /// An edge that two polygons share is not drawn.
    pub fn add_polygon(&mut self, corners: &[Vec3]) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (one, other) = (snapped(from), snapped(to));
            let edge = self.edges.entry([one.min(other), one.max(other)]);
            edge.and_modify(|(_, is_outer)| *is_outer = false).or_insert(([from, to], true));
        }
    }

    /// Of a mesh, only the walls and the rims of steep slopes are drawn.
    pub fn add_face(&mut self, [a, b, c]: [Vec3; 3]) {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        if normal.y.abs() < UPRIGHT {
            let width = |[from, to]: &Line| (*to - *from).with_y(0.0).length_squared();
            let sides = [[a, b], [b, c], [c, a]].into_iter();
            self.walls.extend(sides.max_by(|one, other| width(one).total_cmp(&width(other))));
        } else if normal.y.abs() < STEEP {
            self.add_polygon(&[a, b, c]);
        }
    }

    /// Lines that continue or cover each other from above are joined.
    pub fn lines(&self) -> Vec<Line> {
        let outer = self.edges.values().filter(|(_, is_outer)| *is_outer).map(|(line, _)| line);
        let mut stretches = Vec::from_iter(outer.chain(&self.walls).filter_map(|line| Stretch::of(*line)));
        stretches.sort_by_key(|stretch| (stretch.course, stretch.start));
        stretches.dedup_by(|next, kept| {
            let joins = next.course == kept.course && next.start <= kept.end;
            if joins && next.end > kept.end {
                (kept.end, kept.line[1]) = (next.end, next.line[1]);
            }
            joins
        });
        stretches.into_iter().map(|stretch| stretch.line).collect()
    }
}

/// A line on the grid, from above.
struct Stretch {
    /// Its direction in lowest terms, and its offset from the origin: the same for all of one straight line.
    course: [i128; 3],
    start: [i128; 2],
    end: [i128; 2],
    line: Line,
}

impl Stretch {
    fn of(mut line: Line) -> Option<Self> {
        if !line.iter().all(|end| end.is_finite() && end.abs().max_element() < FARTHEST) {
            return None;
        }
        let from_above = |point| {
            let [x, _, z] = snapped(point);
            [i128::from(x), i128::from(z)]
        };
        line.sort_by_key(|end| from_above(*end));
        let [start, end] = line.map(from_above);
        let (x, z) = (end[0] - start[0], end[1] - start[1]);
        let divisor = common_divisor(x, z.abs());
        let (x, z) = (x.checked_div(divisor)?, z.checked_div(divisor)?);
        Some(Self { course: [x, z, x * start[1] - z * start[0]], start, end, line })
    }
}

fn snapped(point: Vec3) -> [i64; 3] {
    point.to_array().map(|number| (number * STEPS).round() as i64)
}

fn common_divisor(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}
