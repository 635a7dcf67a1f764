//! Works out a whole think without making it, where the agent's bits alone decide it.
//!
//! This follows the executor's three phases over the ops that keep no state but last answers and a loop's
//! tick. At any other op it gives up, and the executor does the think.

use super::shortcut::Shortcut;
use super::situation::Situation;
use crate::brain::program::{
    Answer, ConditionIndex, Cursor, Guard, Mode, NO_OP, OpIndex, OpKind, Priority, Program, Slot,
};
use crate::brain::think::{CommandKind, Order, StopReason};

/// The most moves that are worth following.
const MAX_MOVES: usize = 64;

struct Prediction<'a> {
    program: &'a Program,
    situation: Situation,
    shortcut: Shortcut,
    words_used: usize,
    /// Why the running action is stopped, if it is.
    reason: StopReason,
}

pub(crate) fn predict(program: &Program, situation: Situation) -> Option<Shortcut> {
    let OpKind::Loop(root) = &program.op(0).kind else { return None };
    // A shortcut always writes a loop's tick and a word of answers, if only to put back what was there.
    let word = program.conditions.first().map_or(Slot::UNUSED, |condition| condition.answer.word);
    let shortcut = Shortcut { began: root.began, words: [word; 2], ..Shortcut::NOTHING };
    let mut prediction =
        Prediction { program, situation, shortcut, words_used: 0, reason: StopReason::While };
    let cursor = prediction.results()?;
    let cursor = prediction.aborts(cursor)?;
    let rests_at = prediction.advance(cursor)?;

    let (before, after) = (program.op(situation.op), program.op(rests_at));
    let (OpKind::Do(old), OpKind::Do(new)) = (&before.kind, &after.kind) else { return None };
    let watches_more_of_the_world = after.links.watch & !before.links.watch & program.world_watch != 0;
    (!watches_more_of_the_world).then_some(Shortcut {
        op: rests_at,
        watch: after.links.watch,
        stop: Order::new(CommandKind::Stop(prediction.reason), old.action),
        start: Order::new(CommandKind::Start, new.action),
        ..prediction.shortcut
    })
}

impl Prediction<'_> {
    fn results(&mut self) -> Option<Cursor> {
        let Situation { op, report, .. } = self.situation;
        match report {
            None => Some(Mode::Running.at(op)),
            Some(false) if self.program.op(op).links.backs_off => None,
            Some(success) => self.climb(self.program.exit(op, success)),
        }
    }

    /// The only result with no lasting effect is the failure of a priority's child that is no longer ready.
    fn climb(&mut self, mut cursor: Cursor) -> Option<Cursor> {
        while cursor.mode == Mode::Ended {
            let child = self.program.op(cursor.op);
            let OpKind::Priority(priority) = &self.program.op(child.parent).kind else { return None };
            if self.first_ready(priority, 1 << (child.ordinal % 32))?.is_some() {
                return None;
            }
            let is_last = child.ordinal as usize + 1 == priority.children.len();
            cursor = if is_last {
                self.program.exit(child.parent, false)
            } else {
                Mode::Choosing.with(child.parent, child.ordinal + 1)
            };
        }
        Some(cursor)
    }

    fn aborts(&mut self, cursor: Cursor) -> Option<Cursor> {
        let op = self.program.op(cursor.op);
        for guard in self.program.guards_of(op) {
            let Some((reason, next)) = self.abort(*guard)? else { continue };
            if op.links.unwinds_to != NO_OP && op.links.unwinds_to >= guard.op {
                return None;
            }
            (self.shortcut.stops, self.reason) = (cursor.mode == Mode::Running, reason);
            return self.climb(next);
        }
        match &op.kind {
            OpKind::Do(leaf) if cursor.mode == Mode::Running && leaf.track => None,
            OpKind::Priority(_) if cursor.mode == Mode::Choosing => None,
            _ => Some(cursor),
        }
    }

    fn abort(&mut self, guard: Guard) -> Option<Option<(StopReason, Cursor)>> {
        let op = self.program.op(guard.op);
        if op.links.held.is_some() || op.links.shield != NO_OP {
            return None;
        }
        Some(match &op.kind {
            OpKind::Gate(gate) => (!self.test(gate.only_while)?)
                .then(|| (StopReason::While, self.program.exit(guard.op, false))),
            OpKind::Priority(priority) => (self.first_ready(priority, (1 << (guard.branch % 32)) - 1)?)
                .map(|child| (StopReason::Takeover, Mode::Choosing.with(guard.op, child))),
            OpKind::Utility(set) if self.program.op(self.situation.op).links.scored_by == guard.op => {
                let best = self.situation.best_option?;
                if best != guard.branch && !self.program.op(set.options[best as usize].op).links.starts {
                    return None;
                }
                (best != guard.branch)
                    .then(|| (StopReason::Outscored, Mode::Choosing.with(guard.op, best + 1)))
            }
            _ => return None,
        })
    }

    /// Returns the `do` at which the cursor comes to rest.
    fn advance(&mut self, mut cursor: Cursor) -> Option<OpIndex> {
        if self.program.op(cursor.op).links.serviced_by != NO_OP {
            return None;
        }
        for _ in 0..MAX_MOVES {
            cursor = match cursor.mode {
                Mode::Running => return Some(cursor.op),
                Mode::Entering => self.enter(cursor.op)?,
                Mode::Choosing => self.choose(cursor)?,
                Mode::Ended => self.climb(cursor)?,
                _ => return None,
            };
        }
        None
    }

    fn enter(&mut self, index: OpIndex) -> Option<Cursor> {
        let links = &self.program.op(index).links;
        self.shortcut.nodes_entered += links.nodes_entered as u16;
        let (index, op) = (links.lands, self.program.op(links.lands));
        match &op.kind {
            _ if op.links.held.is_some() => None,
            OpKind::Do(leaf) if leaf.arguments.is_empty() => {
                self.shortcut.starts = true;
                Some(Mode::Running.at(index))
            }
            OpKind::Gate(gate)
                if !gate.uninterruptible && gate.cooldown.is_none() && gate.chance.is_none() =>
            {
                let is_open = self.test(gate.only_if)? && self.test(gate.only_while)?;
                Some(if is_open { Mode::Entering.at(index + 1) } else { self.program.exit(index, false) })
            }
            OpKind::Check(condition) => Some(self.program.exit(index, self.test(Some(*condition))?)),
            OpKind::Finish { success } => Some(self.program.exit(index, *success)),
            OpKind::Priority(_) | OpKind::Loop(_) => self.choose(Mode::Choosing.at(index)),
            _ => None,
        }
    }

    fn choose(&mut self, cursor: Cursor) -> Option<Cursor> {
        match &self.program.op(cursor.op).kind {
            OpKind::Loop(looping) if looping.limit.is_none() && !self.shortcut.begins_pass => {
                (self.shortcut.begins_pass, self.shortcut.began) = (true, looping.began);
                Some(Mode::Entering.at(cursor.op + 1))
            }
            OpKind::Priority(priority) => {
                Some(match self.first_ready(priority, u32::MAX << (cursor.detail % 32))? {
                    Some(child) => Mode::Entering.at(priority.quick.as_ref()?.children[child as usize].1),
                    None => self.program.exit(cursor.op, false),
                })
            }
            OpKind::Utility(set) => {
                Some(Mode::Entering.at(set.options[cursor.detail.checked_sub(1)? as usize].op))
            }
            _ => None,
        }
    }

    fn first_ready(&mut self, priority: &Priority, among: u32) -> Option<Option<u32>> {
        let quick = priority.quick.as_ref()?;
        let (first, seen, ready) = quick.first_ready(self.situation.bits, among);
        self.record(quick.answers, seen, ready)?;
        Some(first)
    }

    fn test(&mut self, condition: Option<ConditionIndex>) -> Option<bool> {
        let Some(index) = condition else { return Some(true) };
        let condition = &self.program.conditions[index as usize];
        let holds = condition.quick?.holds(self.situation.bits);
        self.record(condition.answer.word, condition.answer.bit, u32::from(holds).wrapping_neg())?;
        Some(holds)
    }

    fn record(&mut self, word: Slot<u64>, seen: u32, true_ones: u32) -> Option<()> {
        let known = self.shortcut.words[..self.words_used].iter().position(|known| *known == word);
        let place = known.unwrap_or(self.words_used);
        let answers = self.shortcut.answers.get_mut(place)?;
        *answers = Answer::merged(*answers, Answer::word(seen, true_ones));
        self.shortcut.words[place] = word;
        self.words_used = self.words_used.max(place + 1);
        Some(())
    }
}
