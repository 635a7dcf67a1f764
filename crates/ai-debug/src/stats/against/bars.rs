//! What a difference must reach to count. The figures lie above all that healthy runs of the embedded scenes reach.

use libm::{log, sqrt};

use super::Measure;
use super::noise::Scores;

/// About how many comparisons are made of one node.
const MEASURES: usize = 5;
/// A bound on the chance that noise alone lifts any of them to the score for time, which is one hurdle of four.
const CHANCE: f64 = 0.1;

/// How well a difference is told from noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Unsure,
    /// Enough in a brain that is known to differ, where it can raise no false alarm between runs of the same assets.
    Likely,
    Sure,
}

#[derive(Clone, Copy)]
struct Bar {
    /// By how many times the two values differ.
    factor: f64,
    scores: Scores,
    grade: Grade,
}

const fn bar(factor: f64, [runs, time, agents]: [f64; 3], grade: Grade) -> Bar {
    Bar { factor, scores: Scores { runs, time, agents }, grade }
}

/// A seed can settle something about each of a few agents for good, such as where it stands guard.
const AGENTS_SCORE: f64 = 3.2;
/// A difference so large that a few episodes of it are enough.
const GROSS: Bar = bar(4.0, [4.5, 3.0, AGENTS_SCORE], Grade::Sure);
/// One so large and so steady that it counts although only a few of the agents ever did that.
const STEADY: Bar = bar(16.0, [8.0, 7.0, 0.0], Grade::Sure);
const LIKELY: Bar = bar(1.5, [3.5, 3.0, AGENTS_SCORE], Grade::Likely);

/// Those of one node.
#[derive(Clone, Copy)]
pub(super) struct Bars {
    usual: Bar,
    gross: Bar,
    /// By how many times the two sides differ in their count of agents.
    crowding: f64,
    /// An ending whose share differs by less is no change.
    pub least_ending_share: f64,
}

/// The score that it takes to stand out among so many nodes.
fn score_among(nodes: usize) -> f64 {
    sqrt(2.0 * log((nodes.max(1) * MEASURES) as f64 / CHANCE))
}

impl Bars {
    /// For one of so many nodes.
    pub fn among(nodes: usize) -> Self {
        Self {
            usual: bar(1.5, [3.5, score_among(nodes).max(4.0), AGENTS_SCORE], Grade::Sure),
            gross: GROSS,
            crowding: 1.0,
            least_ending_share: 0.05,
        }
    }

    /// For one of so many that were edited. Those are few, and two runs of the same assets have none.
    pub fn among_edited(nodes: usize) -> Self {
        let score = score_among(nodes);
        Self {
            usual: bar(1.2, [score, score - 0.3, 2.0], Grade::Sure),
            // One episode is enough.
            gross: Bar { scores: Scores { time: f64::NEG_INFINITY, ..GROSS.scores }, ..GROSS },
            crowding: 1.0,
            least_ending_share: 0.0,
        }
    }

    /// Where agents share things, more of them get less each.
    pub fn with_populations(self, [one, other]: [f64; 2]) -> Self {
        Self { crowding: (one / other).max(other / one), ..self }
    }

    /// `shift` is the logarithm of how many times it has grown.
    pub fn grade(self, measure: Measure, shift: f64, scores: impl FnOnce() -> Scores) -> Grade {
        // How a run is cut short turns on timing that a seed can settle for good, such as the length of a patrol.
        let (power, margin) = if measure == Measure::Ending { (2.0, 0.5) } else { (1.0, 0.0) };
        // A few runs can take much the same time by chance, which hides the noise of a duration.
        let time_margin = if measure == Measure::Duration { 0.5 } else { 0.0 };
        let is_large = |bar: &&Bar| shift.abs() >= power * log(bar.factor * self.crowding);
        let bars = [self.usual, self.gross, STEADY, LIKELY];
        let mut bars = bars.iter().filter(is_large).peekable();
        let Some(Scores { runs, time, agents }) = bars.peek().map(|_| scores()) else { return Grade::Unsure };
        let is_reached = |bar: &&Bar| {
            runs >= bar.scores.runs + margin
                && time >= bar.scores.time + time_margin
                && agents >= bar.scores.agents
        };
        bars.filter(is_reached).map(|bar| bar.grade).max().unwrap_or(Grade::Unsure)
    }

    /// For one run that is far longer than the good ones, which have that score against it.
    pub fn grade_overlong(self, score: f64) -> Grade {
        if score >= self.usual.scores.time { Grade::Sure } else { Grade::Likely }
    }
}
