//! Undelivered and unanswered: the host keeps letting an agent down in one way.

use super::finding::{Detail, Episode, Symptom};
use super::settings::Thresholds;
use crate::Moment;

/// More than the GOAP actions and queries that let one agent down at once. The oldest makes way.
const MOST_ROWS: usize = 64;

/// One agent's rows of letdowns, long enough or not.
#[derive(Default)]
pub(super) struct Letdowns(Vec<Episode>);

impl Letdowns {
    pub fn give_up(&mut self, node: u32, now: Moment, limits: &Thresholds, ended: &mut Vec<Episode>) {
        let row = self.row(Symptom::Undelivered, Detail::None, Some(node), now, limits, ended);
        (row.count, row.last) = (row.count + 1, now);
    }

    #[inline]
    pub fn deliver(&mut self, node: u32, limits: &Thresholds, ended: &mut Vec<Episode>) {
        let is_its = |row: &Episode| row.symptom == Symptom::Undelivered && row.nodes[0] == node;
        self.end(is_its, limits, ended);
    }

    /// A decision may ask about many candidates at once, so those of one tick count once.
    pub fn expire(
        &mut self,
        query: Detail,
        node: Option<u32>,
        now: Moment,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) {
        self.end(|row| !reaches(row, now, limits), limits, ended);
        let row = self.row(Symptom::Unanswered, query, None, now, limits, ended);
        row.count += u64::from(row.count == 0 || row.last.tick != now.tick);
        row.last = now;
        node.into_iter().for_each(|node| row.involve(node, None));
    }

    /// Those that are long enough, each with whether it can still grow.
    pub fn episodes(&self, now: Moment, limits: &Thresholds) -> impl Iterator<Item = (&Episode, bool)> {
        self.0
            .iter()
            .filter(|row| is_long_enough(row, limits))
            .map(move |row| (row, reaches(row, now, limits)))
    }

    #[inline]
    pub fn end(&mut self, is_over: impl Fn(&Episode) -> bool, limits: &Thresholds, ended: &mut Vec<Episode>) {
        if !self.0.is_empty() {
            ended.extend(self.0.extract_if(.., |row| is_over(row)).filter(|row| is_long_enough(row, limits)));
        }
    }

    fn row(
        &mut self,
        symptom: Symptom,
        detail: Detail,
        node: Option<u32>,
        now: Moment,
        limits: &Thresholds,
        ended: &mut Vec<Episode>,
    ) -> &mut Episode {
        let is_same = |row: &Episode| {
            (row.symptom, row.detail) == (symptom, detail) && node.is_none_or(|node| row.nodes[0] == node)
        };
        let place = self.0.iter().position(is_same).unwrap_or_else(|| {
            if self.0.len() == MOST_ROWS {
                ended.extend(Some(self.0.remove(0)).filter(|row| is_long_enough(row, limits)));
            }
            self.0.push(Episode { detail, nodes: node.into_iter().collect(), ..Episode::new(symptom, now) });
            self.0.len() - 1
        });
        &mut self.0[place]
    }
}

fn is_long_enough(row: &Episode, limits: &Thresholds) -> bool {
    row.count >= if row.symptom == Symptom::Undelivered { limits.give_ups } else { limits.expiries }
}

/// Only a delivery ends a row of the one symptom, and only time a row of the other.
fn reaches(row: &Episode, now: Moment, limits: &Thresholds) -> bool {
    row.symptom == Symptom::Undelivered || now.micros - row.last.micros <= limits.expiry_gap_micros
}
