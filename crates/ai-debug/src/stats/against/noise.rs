//! How far apart two ratios of sums are, measured in the noise that their own logs show.
//!
//! Each answer is a *score*: how many standard deviations of a normal variable would be as unlikely.

use libm::{log, log1p, sqrt};

use crate::stats::series::batch_start;

/// A log is cut into each of these numbers of stretches. Long ones even out a scene's cycles, and short ones are many.
const CUTS: [u64; 4] = [1, 8, 16, 32];
/// Stretches that agree too well are taken to have this share of the noise of independent runs.
const LEAST_NOISE: f64 = 0.05;

/// An amount, and what it is divided by.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub amount: f64,
    pub base: f64,
}

impl Cell {
    pub fn ratio(self) -> f64 {
        if self.base > 0.0 { self.amount / self.base } else { 0.0 }
    }

    fn plus(self, other: &Self) -> Self {
        Self { amount: self.amount + other.amount, base: self.base + other.base }
    }

    fn sum(cells: &[Self]) -> Self {
        cells.iter().fold(Self::default(), Self::plus)
    }
}

/// One ratio, on one side of a comparison.
#[derive(Default)]
pub(super) struct Tally {
    /// For each log, by batch.
    pub logs: Vec<Vec<Cell>>,
    /// For each group of agents of each log.
    pub groups: Vec<Cell>,
}

impl Tally {
    pub fn total(&self) -> Cell {
        self.logs.iter().flatten().fold(Cell::default(), Cell::plus)
    }

    fn stretches(&self, cuts: u64) -> Vec<Cell> {
        let batches = self.logs.iter().map(Vec::len).max().unwrap_or(0);
        let length = batch_start(batches).div_ceil(cuts).max(1);
        let mut stretches = vec![Cell::default(); self.logs.len() * cuts as usize];
        for (log, own) in self.logs.iter().zip(stretches.chunks_mut(cuts as usize)) {
            for (batch, cell) in log.iter().enumerate() {
                let stretch = &mut own[(batch_start(batch) / length).min(cuts - 1) as usize];
                *stretch = stretch.plus(cell);
            }
        }
        stretches
    }

    /// Whether that ratio lies among those of its logs. One with far less than its share of the data has no say.
    fn spans(&self, ratio: f64) -> bool {
        let least = self.total().base / self.logs.len() as f64 / 2.0;
        let ratios =
            self.logs.iter().map(|log| Cell::sum(log)).filter(|it| it.base >= least).map(Cell::ratio);
        ratios.clone().any(|it| it <= ratio) && ratios.clone().any(|it| it >= ratio)
    }
}

/// What kind of number a ratio is, which says how its noise goes with its size.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Law {
    /// A count of events.
    Count,
    /// A part of its base.
    Share,
    /// A mean over its base.
    Mean,
}

impl Law {
    fn variance(self, ratio: f64) -> f64 {
        match self {
            Self::Count => ratio,
            Self::Share => ratio * (1.0 - ratio),
            Self::Mean => 1.0,
        }
    }

    /// The deviance of one ratio for both: the square of the score, if the law's variance were all the noise.
    fn deviance(self, [one, other]: [Cell; 2]) -> f64 {
        let of_counts = |cells: [Cell; 2]| {
            let common = Cell::sum(&cells).ratio();
            let terms =
                cells.iter().filter(|it| it.amount > 0.0).map(|it| it.amount * log(it.ratio() / common));
            2.0 * terms.sum::<f64>()
        };
        let rest = |cell: Cell| Cell { amount: (cell.base - cell.amount).max(0.0), ..cell };
        match self {
            Self::Count => of_counts([one, other]),
            Self::Share => of_counts([one, other]) + of_counts([one, other].map(rest)),
            Self::Mean => (one.ratio() - other.ratio()).powi(2) / (1.0 / one.base + 1.0 / other.base),
        }
        .max(0.0)
    }
}

/// The scores of one difference, under three views of its noise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scores {
    /// If every run were independent of the others.
    pub runs: f64,
    /// By how stretches of time differ from one another.
    pub time: f64,
    /// By how groups of agents do. It is infinite if there are too few to tell.
    pub agents: f64,
}

impl Scores {
    /// `unit` is the noise of independent runs, as a multiple of the law's variance.
    pub fn of(sides: &[Tally; 2], law: Law, unit: f64) -> Self {
        let totals = sides.each_ref().map(Tally::total);
        if sides[0].spans(totals[1].ratio()) || sides[1].spans(totals[0].ratio()) {
            return Self::default();
        }
        let deviance = law.deviance(totals);
        let score = |cells: [&[Cell]; 2]| score_among(cells, law, deviance, unit);
        let by_time = CUTS.map(|cuts| score([&sides[0].stretches(cuts), &sides[1].stretches(cuts)]));
        let groups = sides.each_ref().map(|side| side.groups.as_slice());
        let has_groups = groups.iter().all(|cells| evenness(cells) >= 3.0);
        let by_group = || score_among(groups, law, law.deviance(groups.map(Cell::sum)), unit);
        Self {
            runs: sqrt(deviance / unit),
            time: by_time.into_iter().fold(0.0, f64::max),
            agents: if has_groups { by_group() } else { f64::INFINITY },
        }
    }
}

/// How many cells of one size they are worth.
fn evenness(cells: &[Cell]) -> f64 {
    let squares: f64 = cells.iter().map(|cell| cell.base * cell.base).sum();
    if squares > 0.0 { Cell::sum(cells).base.powi(2) / squares } else { 0.0 }
}

/// The score of a deviance, if the cells of each side are independent of one another.
fn score_among(sides: [&[Cell]; 2], law: Law, deviance: f64, unit: f64) -> f64 {
    let (mut scatter, mut freedom) = (0.0, 0.0);
    for cells in sides {
        let (total, count) = (Cell::sum(cells), evenness(cells));
        let variance = law.variance(total.ratio()) * total.base;
        // A side on which it never or always happened says nothing of the noise.
        if variance > 1e-9 {
            let squares: f64 = cells.iter().map(|it| (it.amount - total.ratio() * it.base).powi(2)).sum();
            scatter += squares / variance * count;
            freedom += count - 1.0;
        }
    }
    if scatter == 0.0 && freedom == 0.0 && law == Law::Share {
        // Always against never: each cell is one trial.
        let trials = sides
            .map(|cells| Cell { amount: Cell::sum(cells).ratio() * evenness(cells), base: evenness(cells) });
        return sqrt(law.deviance(trials));
    }
    student(deviance / (scatter / freedom).max(LEAST_NOISE * unit), freedom)
}

/// The score of Student's t, given its square, by Wallace's approximation.
pub(super) fn student(square: f64, freedom: f64) -> f64 {
    if freedom < 1.0 { 0.0 } else { sqrt((freedom - 0.5) * log1p(square / freedom)) }
}
