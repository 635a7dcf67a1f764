//! Decides which starts are returns.
//!
//! Each clause of the definition is one bit for each [attempt](super::attempts), so that a usual agent's whole history lies
//! in the agent itself, and a record costs no trip to memory.

use smallvec::SmallVec;

// Far beyond real brains. What a forged log has past these is not tracked, so it cannot cost quadratic time.
const MAX_PAGES: usize = 1024;
const MAX_RUNNING: usize = 256;

/// Sixty-four consecutive attempts.
#[derive(Clone, Copy, Default)]
struct Page {
    number: u32,
    /// Those whose last run was aborted or failed. The other bits count only for these.
    unfinished: u64,
    /// Something has succeeded since that run ended.
    success_since: u64,
    /// Another action has been started and aborted since.
    abort_since: u64,
    /// The run failed, and nothing has started since.
    just_failed: u64,
}

struct Running {
    attempt: u32,
    /// The attempts left unfinished while this one ran, which its abort therefore does not come after. Sorted.
    outlasted: Vec<u32>,
}

/// How a run ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Succeeded,
    Failed,
    Aborted,
    /// Another branch ended its `parallel`.
    WithParallel,
}

#[derive(Default)]
pub(super) struct History {
    pages: SmallVec<[Page; 1]>,
    running: SmallVec<[Running; 1]>,
}

fn page_and_bit(attempt: u32) -> (u32, u64) {
    (attempt / u64::BITS, 1 << (attempt % u64::BITS))
}

impl History {
    /// Notes a start, and says whether it is a return.
    #[inline(always)]
    pub fn start(&mut self, attempt: u32) -> bool {
        let (number, bit) = page_and_bit(attempt);
        let mut returns = 0;
        for page in &mut self.pages {
            let bit = if page.number == number { bit } else { 0 };
            returns |= bit & page.unfinished & !page.just_failed & (!page.success_since | page.abort_since);
            page.unfinished &= !bit;
            page.just_failed = 0;
        }
        if self.running.len() < MAX_RUNNING {
            self.running.push(Running { attempt, outlasted: Vec::new() });
        }
        returns != 0
    }

    #[inline(always)]
    pub fn end(&mut self, attempt: u32, end: End) {
        if let Some(place) = self.running.iter().position(|run| run.attempt == attempt) {
            let run = self.running.swap_remove(place);
            if end == End::Aborted {
                self.note_abort(&run.outlasted);
            }
        }
        match end {
            End::Succeeded => self.pages.iter_mut().for_each(|page| page.success_since = u64::MAX),
            End::Failed | End::Aborted => self.leave_unfinished(attempt, end == End::Failed),
            End::WithParallel => {}
        }
    }

    /// Makes it as if the attempt had never been made.
    pub fn forget(&mut self, attempt: u32) {
        let (number, bit) = page_and_bit(attempt);
        self.pages.iter_mut().filter(|page| page.number == number).for_each(|page| page.unfinished &= !bit);
        self.running.retain(|run| run.attempt != attempt);
    }

    #[inline(always)]
    fn note_abort(&mut self, outlasted: &[u32]) {
        for page in &mut self.pages {
            let on_page = outlasted
                [outlasted.partition_point(|&attempt| page_and_bit(attempt).0 < page.number)..]
                .iter()
                .map(|&attempt| page_and_bit(attempt))
                .take_while(|&(number, _)| number == page.number);
            page.abort_since |= !on_page.fold(0, |bits, (_, bit)| bits | bit);
        }
    }

    #[inline(always)]
    fn leave_unfinished(&mut self, attempt: u32, failed: bool) {
        let (number, bit) = page_and_bit(attempt);
        let place = self.pages.iter().position(|page| page.number == number).unwrap_or(self.pages.len());
        if place == self.pages.len() && place < MAX_PAGES {
            self.pages.push(Page { number, ..Page::default() });
        }
        let Some(page) = self.pages.get_mut(place) else { return };
        page.unfinished |= bit;
        page.success_since &= !bit;
        page.abort_since &= !bit;
        page.just_failed = if failed { page.just_failed | bit } else { page.just_failed & !bit };
        for run in &mut self.running {
            if let Err(place) = run.outlasted.binary_search(&attempt) {
                run.outlasted.insert(place, attempt);
            }
        }
    }
}
