//! Queries for asked keys: opened when a think has read a key with no recent answer, and closed when they expire.

use super::{AskState, Event, Request, Thinker};
use crate::value::NEVER;

impl Thinker<'_> {
    /// Asks for each key that this think read and whose answer is too old, and wakes when the others will be.
    pub(crate) fn refresh_asks(&mut self) {
        let (needed, declared) = (self.asked | self.asked_just_now.take(), &self.frame.library.layout.asked);
        if needed == 0 {
            return;
        }
        let needed = needed & !self.frame.library.layout.questions;
        self.agent.rare().asks.resize(declared.len(), AskState::default());
        for (number, (_, ask)) in declared.iter().enumerate().filter(|(number, _)| needed >> number & 1 == 1)
        {
            let state = self.agent.rare().asks[number];
            match state.answered_at.map(|time| time + ask.max_age.max(1)) {
                _ if state.open.is_some() => {}
                Some(stale_at) if self.now < stale_at => self.wake_by(stale_at),
                _ => {
                    self.agent.rare().asks[number].open = Some((self.agent.next_serial(), NEVER));
                    self.request(Request::Ask(number as u8));
                }
            }
        }
    }

    /// A query that expires counts as answered with the value that the key has.
    pub(crate) fn expire_asks(&mut self) {
        let (now, mut next) = (self.now, NEVER);
        for number in 0..self.agent.rare().asks.len() {
            let state = &mut self.agent.rare().asks[number];
            match state.open {
                Some((_, deadline)) if now < deadline => next = next.min(deadline),
                Some(_) => {
                    *state = AskState { answered_at: Some(now), open: None };
                    self.report(Event::Expired {
                        key: self.frame.library.layout.asked[number].0,
                        node: None,
                    });
                }
                None => {}
            }
        }
        self.wake_by(next);
    }
}
