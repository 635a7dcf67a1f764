//! Remembers thinks that lead from one action to the next and depend only on where the agent stands and on
//! its facts. Crowds repeat those endlessly, and taking one from a table needs no unpredictable branch.
//!
//! A shortcut leaves exactly the state, commands and events that the think would have.

mod prediction;

use std::sync::{Arc, Weak};

use super::{Agent, CommandKind, DEBUG, Event, Frame, Outbox, Round, StopReason};
use crate::library::{Answer, Compiled, Library, Mask, Mode, OpIndex, Program, Slot};
use crate::value::{ActionId, AgentId};

const TABLE_SIZE: usize = 2048;

/// All that a shortcut depends on, within one brain.
#[derive(Clone, Copy)]
struct Situation {
    /// A `do`.
    op: OpIndex,
    /// Whether it succeeded, if the host has reported.
    report: Option<bool>,
    facts: u32,
    /// What the set around it would choose, going by scores alone.
    best_option: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Shortcut {
    watch: Mask,
    /// The last answers to record, in at most two words.
    answers: [(Slot<u64>, u64); 2],
    /// The `do` that runs afterwards.
    op: OpIndex,
    began: Slot<u32>,
    stopped: u16,
    started: u16,
    nodes_entered: u16,
    reason: StopReason,
    stops: bool,
    starts: bool,
    begins_pass: bool,
}

impl Shortcut {
    const NOTHING: Self = Self {
        watch: 0,
        answers: [(Slot::UNUSED, 0); 2],
        op: 0,
        began: Slot::UNUSED,
        stopped: 0,
        started: 0,
        nodes_entered: 0,
        reason: StopReason::While,
        stops: false,
        starts: false,
        begins_pass: false,
    };
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The brain and the situation.
    key: (u64, u32),
    shortcut: Option<Shortcut>,
}

#[derive(Debug, Default)]
pub(crate) struct Shortcuts {
    /// Absent if no brain of the library could use one.
    table: Option<Box<[Entry; TABLE_SIZE]>>,
    library: Weak<Compiled>,
}

impl Shortcuts {
    /// Forgets everything if the library is not the one that it learnt from.
    pub(crate) fn prepare(&mut self, library: &Library) {
        if self.library.as_ptr() != Arc::as_ptr(&library.0) {
            let is_useful = library.0.programs.iter().any(|program| program.takes_shortcuts);
            let entries =
                vec![Entry { key: (u64::MAX, 0), shortcut: None }; if is_useful { TABLE_SIZE } else { 0 }];
            *self = Self { table: entries.try_into().ok(), library: Arc::downgrade(&library.0) };
        }
    }

    /// Does the agent's think if there is a shortcut for it. The frame must allow shortcuts. `blocks` are its page's.
    #[inline(always)]
    pub(crate) fn take<const JOURNAL: bool>(
        &mut self,
        frame: &Frame<'_>,
        slot: u32,
        agent: &mut Agent,
        blocks: &mut [u8],
        best_option: Option<u32>,
        out: &mut Outbox,
    ) -> bool {
        let (program, cursor) = (frame.library.program(agent.brain), agent.cursor);
        let is_reported = cursor.mode == Mode::Reported;
        let is_acting = is_reported | (cursor.mode == Mode::Running);
        let is_plain = is_acting & agent.is_untroubled(frame.time) & program.takes_shortcuts;
        let Some(table) = self.table.as_mut().filter(|_| is_plain) else { return false };

        let report = u32::from(is_reported) + u32::from(is_reported & cursor.succeeded());
        let (place, option) = (cursor.op * 3 + report, best_option.map_or(0, |option| option + 1));
        let key = (u64::from(place) << 32 | u64::from(agent.facts), agent.brain.0 << 16 | option);
        // The situations of a small brain get neighbouring entries, and so never displace each other.
        let number = u64::from(place) + u64::from(option) * program.ops.len() as u64 * 3;
        let number =
            (number << program.readers.fact_count | u64::from(agent.facts)) + u64::from(agent.brain.0) * 1237;
        let entry = &mut table[(number ^ number >> 11 ^ number >> 22) as usize % TABLE_SIZE];
        if entry.key != key {
            let report = is_reported.then_some(cursor.succeeded());
            learn(entry, key, program, Situation { op: cursor.op, report, facts: agent.facts, best_option });
        }
        let Some(shortcut) = &entry.shortcut else { return false };

        let id = AgentId { slot, count: agent.generation };
        if JOURNAL {
            shortcut.report(program, id, agent, out);
        }
        shortcut.apply(
            frame.tick,
            !program.conditions.is_empty(),
            id,
            agent,
            &mut blocks[agent.block as usize..],
            out,
        );
        true
    }
}

#[cold]
fn learn(entry: &mut Entry, key: (u64, u32), program: &Program, situation: Situation) {
    *entry = Entry { key, shortcut: prediction::predict(program, situation) };
}

impl Frame<'_> {
    /// Only in a step's first round is every abort tested, and is no loop yet in this tick's pass.
    #[inline(always)]
    pub(crate) fn allows_shortcuts(&self) -> bool {
        (self.round == Round::Step) & (!DEBUG || self.traps.is_empty())
    }
}

impl Shortcut {
    #[inline(always)]
    fn apply(
        &self,
        tick: u32,
        has_conditions: bool,
        id: AgentId,
        agent: &mut Agent,
        block: &mut [u8],
        out: &mut Outbox,
    ) {
        let (running, serial) = (agent.cursor.detail, agent.serial.wrapping_add(u32::from(self.starts)));
        out.commands.push_if(self.stops, CommandKind::Stop(self.reason), id, running, self.stopped);
        out.commands.push_if(self.starts, CommandKind::Start, id, serial, self.started);
        agent.cursor =
            Mode::Running.with(self.op, std::hint::select_unpredictable(self.starts, serial, running));
        (agent.serial, agent.watch) = (serial, self.watch);
        let [(word, answers), (second_word, more_answers)] = self.answers;
        if has_conditions {
            word.set(block, Answer::merged(word.get(block), answers));
        }
        if more_answers != 0 {
            second_word.set(block, Answer::merged(second_word.get(block), more_answers));
        }
        self.began.set(block, std::hint::select_unpredictable(self.begins_pass, tick, self.began.get(block)));
        out.thinks += 1;
        out.nodes_entered += u64::from(self.nodes_entered);
    }

    fn report(&self, program: &Program, id: AgentId, agent: &Agent, out: &mut Outbox) {
        let (node, action) = (program.op(agent.cursor.op).node, ActionId(u32::from(self.stopped)));
        if agent.cursor.mode == Mode::Reported {
            out.events.push((id, Event::Finished { node, action, success: agent.cursor.succeeded() }));
        } else if self.stops {
            out.events.push((id, Event::Stopped { node, action, reason: self.reason }));
        }
        if self.starts {
            let (node, action) = (program.op(self.op).node, ActionId(u32::from(self.started)));
            out.events.extend(
                [Event::Started { node, action }, Event::Entered { nodes: self.nodes_entered.into() }]
                    .map(|event| (id, event)),
            );
        }
    }
}
