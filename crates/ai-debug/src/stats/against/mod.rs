//! What differs between two sets of runs, beyond the noise that they show.
//!
//! `matching` pairs the nodes, `measures` compares each pair by way of `noise` and `bars`, and
//! `folding` finds where changes begin.

mod bars;
mod edits;
mod folding;
mod matching;
mod measures;
mod noise;

use std::collections::{BTreeMap, BTreeSet};

pub use edits::{Edit, EditKind, EditedField};
use serde::Serialize;

use self::bars::{Bars, Grade};
use self::folding::Folding;
use self::measures::{Pair, Side};
use super::counts::Brain;
use super::series::{batch_at, batch_start, seconds};

/// What is compared of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Its runs for each agent and minute.
    Rate,
    /// Its runs for each run of its parent.
    RunsPerParent,
    /// The share of its runs that ended in one way.
    Ending,
    /// The share of a GOAP action's runs that succeeded without their effects.
    Undelivered,
    /// The seconds of a typical run: about their geometric mean.
    Duration,
    /// The seconds of its longest run, ended or not.
    Longest,
    /// The share of its agents' time that was spent in it.
    TimeShare,
}

/// One measure of a node, on the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Difference {
    /// Which.
    pub measure: Measure,
    /// For an ending: `success`, `failure`, or the reason of a stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<&'static str>,
    /// On the side under test.
    pub value: f64,
    /// On the good one.
    pub good: f64,
    /// The logarithm of how many times it has grown.
    #[serde(skip)]
    shift: f64,
    #[serde(skip)]
    grade: Grade,
}

impl Difference {
    /// Whether the node ran on only one side.
    fn is_never(&self) -> bool {
        self.measure == Measure::Rate && (self.value == 0.0) != (self.good == 0.0)
    }
}

/// A node at which something differs, and does not merely follow from another.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Its brain's name.
    pub brain: String,
    /// On the side under test, unless it is gone.
    pub path: String,
    /// On the side under test, in the time that was compared.
    pub runs: u64,
    /// On the good one.
    pub good_runs: u64,
    /// There is at least one.
    pub differences: Vec<Difference>,
    /// Whether it is among the edits.
    pub is_edited: bool,
    /// The paths of the nodes that differ as would follow from this.
    pub followers: Vec<String>,
}

impl Change {
    /// A fall in runs or time counts for half, since whatever goes wrong crowds other things out.
    fn size(&self) -> f64 {
        let size = |it: &Difference| match it.measure {
            Measure::Rate | Measure::RunsPerParent | Measure::TimeShare if it.shift < 0.0 => -it.shift / 2.0,
            _ => it.shift.abs(),
        };
        self.differences.iter().map(size).fold(0.0, f64::max)
    }
}

/// What came of comparing some runs with good ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// Those at edited nodes first, and then the largest.
    pub changes: Vec<Change>,
    /// The nodes that ran on only one side, or far longer, but too seldom to tell that from chance.
    pub doubts: Vec<Change>,
    /// In the order of their brains.
    pub edits: Vec<Edit>,
    /// The brains that only the side under test had.
    pub new_brains: Vec<String>,
    /// Those that only the good side had.
    pub gone_brains: Vec<String>,
    /// If one side is longer: how many seconds were compared, from the start of each log.
    pub first_seconds: Option<f64>,
}

/// A brain that both sides had.
struct Versions<'a> {
    name: &'a str,
    brains: [&'a Brain; 2],
    /// Each node under test, in order, and then each that is gone.
    places: Vec<[Option<usize>; 2]>,
    /// Beside each of those.
    edits: Vec<Option<Edit>>,
}

impl Comparison {
    pub(super) fn of(ours: &BTreeMap<String, Brain>, good: &BTreeMap<String, Brain>) -> Option<Self> {
        let only_in = |one: &BTreeMap<String, Brain>, other: &BTreeMap<String, Brain>| {
            one.keys().filter(|name| !other.contains_key(*name)).cloned().collect()
        };
        let mut comparison =
            Self { new_brains: only_in(ours, good), gone_brains: only_in(good, ours), ..Self::default() };

        // A game's opening is not like the rest of it, so a short log is held against as much of a long one.
        let [length, good_length] = [ours, good].map(|side| {
            let samples = side.values().flat_map(|brain| &brain.samples);
            batch_at(samples.map(|sample| sample.micros).max().unwrap_or(0))
        });
        let batches = if length == good_length { length + 1 } else { length.min(good_length) };
        comparison.first_seconds = (length != good_length).then(|| seconds(batch_start(batches)));

        let shared: Vec<Versions> = ours
            .iter()
            .filter_map(|(name, brain)| Some(Versions::of(name, [brain, good.get(name)?])))
            .collect();
        comparison.edits = shared.iter().flat_map(|it| it.edits.iter().flatten().cloned()).collect();
        let bars = [
            Bars::among(shared.iter().map(|it| it.places.len()).sum()),
            Bars::among_edited(comparison.edits.len()),
        ];
        shared.iter().for_each(|versions| versions.compare(batches, bars, &mut comparison));
        for list in [&mut comparison.changes, &mut comparison.doubts] {
            list.sort_by(|one, other| {
                other.is_edited.cmp(&one.is_edited).then(other.size().total_cmp(&one.size()))
            });
        }
        (batches > 0 && !shared.is_empty()).then_some(comparison)
    }
}

impl<'a> Versions<'a> {
    fn of(name: &'a str, brains: [&'a Brain; 2]) -> Self {
        let partners = matching::partners(brains[0], brains[1]);
        let kept: BTreeSet<usize> = partners.iter().flatten().copied().collect();
        let gone =
            (0..brains[1].nodes.len()).filter(|node| !kept.contains(node)).map(|node| [None, Some(node)]);
        let places: Vec<_> =
            (0..).zip(partners).map(|(node, partner)| [Some(node), partner]).chain(gone).collect();
        let edits = places.iter().map(|places| Edit::of(name, brains, *places)).collect();
        Self { name, brains, places, edits }
    }

    fn path(&self, place: usize) -> String {
        let [ours, good] = [0, 1].map(|side| Some(&self.brains[side].nodes[self.places[place][side]?]));
        ours.or(good).map(|node| node.path.clone()).unwrap_or_default()
    }

    fn pair(&self, place: usize, sides: [Side<'a>; 2], bars: Bars) -> Pair<'a> {
        let nodes = self.places[place];
        let [parent, good_parent] = [0, 1].map(|side| self.brains[side].nodes[nodes[side]?].parent);
        let parents = parent.zip(good_parent).filter(|(ours, good)| self.places[*ours][1] == Some(*good));
        Pair { sides, nodes, parents: parents.map(Into::into), bars }
    }

    /// `bars` are those of any node, and of one that was edited.
    fn compare(&self, batches: usize, bars: [Bars; 2], comparison: &mut Comparison) {
        let sides = self.brains.map(|brain| Side { brain, batches });
        let bars = bars.map(|bars| bars.with_populations(sides.map(Side::population)));
        let is_edited: Vec<bool> = self.edits.iter().map(Option::is_some).collect();
        let pair = |place: usize| self.pair(place, sides, bars[usize::from(is_edited[place])]);
        let children = self.brains.map(Brain::children);
        let found = self.places.iter().enumerate().map(|(place, nodes)| match *nodes {
            // A wrapper does nothing of its own.
            [Some(node), None] if !children[0][node].is_empty() => Vec::new(),
            [None, Some(node)] if !children[1][node].is_empty() => Vec::new(),
            // A new leaf has no good runs of its own to outlast, but it may outlast all of its parent's.
            [Some(node), None] => {
                let parent = self.brains[0].nodes[node].parent.and_then(|parent| self.places[parent][1]);
                let overlong = Pair { nodes: [Some(node), parent], ..pair(place) }.overlong();
                overlong.into_iter().chain(pair(place).differences()).collect()
            }
            _ => pair(place).differences(),
        });
        let found: Vec<Vec<Difference>> = found.collect();

        let differs = is_edited.contains(&true) || found.iter().flatten().any(|it| it.grade == Grade::Sure);
        let least = if differs { Grade::Likely } else { Grade::Sure };
        let those = |test: &dyn Fn(&Difference) -> bool| -> Vec<Vec<Difference>> {
            found.iter().map(|all| all.iter().copied().filter(test).collect()).collect()
        };
        let is_doubt =
            |it: &Difference| it.grade < least && (it.is_never() || it.measure == Measure::Longest);
        let (sure, unsure) = (those(&|it| it.grade >= least), those(&is_doubt));
        let either = those(&|it| it.grade >= least || is_doubt(it));
        let fold = |differences: &[Vec<Difference>]| {
            let folding =
                Folding { brain: self.brains[0], children: &children[0], differences, is_edited: &is_edited };
            let mut followers = BTreeMap::<usize, Vec<String>>::new();
            for place in (0..self.places.len()).filter(|place| !differences[*place].is_empty()) {
                let origin = self.places[place][0].map_or(place, |node| folding.origin(node));
                followers.entry(origin).or_default().extend((origin != place).then(|| self.path(place)));
            }
            followers
        };
        let change = |place: usize, followers: Vec<String>, differences: &[Vec<Difference>]| {
            let ([runs, good_runs], differences) = (pair(place).runs(), differences[place].clone());
            let (brain, path) = (self.name.to_owned(), self.path(place));
            Change { brain, path, runs, good_runs, differences, is_edited: is_edited[place], followers }
        };
        comparison.changes.extend(fold(&sure).into_iter().map(|(place, rest)| change(place, rest, &sure)));
        let doubted = fold(&either).into_iter().filter(|(place, _)| sure[*place].is_empty());
        comparison.doubts.extend(doubted.map(|(place, rest)| change(place, rest, &unsure)));
    }
}
