//! The runs of a game since the viewer attached: the one that is shown, any that is newer, and those that can be saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::viewer::api::{EarlierRun, NewRun, Notice};
use crate::viewer::history::{History, Stretch};

/// Each takes room on the disk.
const MOST_EARLIER: usize = 4;

/// Its number, counted from 1, and its log.
type Run = (u64, Arc<History>);

#[derive(Default)]
pub(super) struct Runs {
    shown: Option<Run>,
    /// The one that the game is playing, while the page has yet to go to it.
    newer: Option<Run>,
    /// Why the latest began, unless it is the first.
    cause: Option<NewRun>,
    earlier: BTreeMap<u64, Stretch>,
    dropped: usize,
}

impl Runs {
    /// With how many runs came before it.
    pub fn shown(&self) -> Option<(u64, Arc<History>)> {
        self.shown.clone().map(|(number, history)| (number - 1, history))
    }

    pub fn newest(&self) -> Option<Arc<History>> {
        self.newer.as_ref().or(self.shown.as_ref()).map(|(_, history)| history.clone())
    }

    pub fn has_newer(&self) -> bool {
        self.newer.is_some()
    }

    pub fn earlier(&self, number: u64) -> Option<Stretch> {
        self.earlier.get(&number).cloned()
    }

    pub fn go_on(&mut self, history: Arc<History>) {
        if let Some((_, newest)) = self.newer.as_mut().or(self.shown.as_mut()) {
            *newest = history;
        }
    }

    pub fn begin(&mut self, history: Arc<History>, cause: NewRun) {
        let Some(&(latest, _)) = self.newer.as_ref().or(self.shown.as_ref()) else {
            self.shown = Some((1, history));
            return;
        };
        self.cause = Some(cause);
        if let Some(unseen) = self.newer.replace((latest + 1, history)) {
            self.keep(unseen);
        }
    }

    pub fn show_newest(&mut self) {
        if let Some(left) = self.newer.take().and_then(|newer| self.shown.replace(newer)) {
            self.keep(left);
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let cause = self.cause?;
        if self.has_newer() {
            return Some(Notice::Newer { cause });
        }
        let runs = Vec::from_iter(self.earlier.iter().map(|(&number, Stretch { span, .. })| EarlierRun {
            number,
            from: span.first.tick,
            to: span.last.tick,
        }));
        (!runs.is_empty()).then_some(Notice::Earlier { cause, runs, dropped: self.dropped })
    }

    /// The shortest of the others makes way, so that a game which crashes at each start does not push out a long run.
    fn keep(&mut self, (number, history): Run) {
        let Ok(stretch) = history.stretch() else { return };
        let shortest = self.earlier.iter().min_by_key(|(_, it)| it.span.last.tick - it.span.first.tick);
        if let Some((&shortest, _)) = shortest.filter(|_| self.earlier.len() == MOST_EARLIER) {
            self.earlier.remove(&shortest);
            self.dropped += 1;
        }
        self.earlier.insert(number, stretch);
    }
}
