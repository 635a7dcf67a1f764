//! Remembers thinks that lead from one action to the next and depend only on where the agent stands and on
//! its bits. Crowds repeat those endlessly, and taking one from a table needs no unpredictable branch.
//!
//! A shortcut is learnt by watching the real think, and leaves exactly the state, commands and events that the think would have.

mod learning;
mod numbering;
mod shortcut;

use self::numbering::CaseNumbers;
use self::shortcut::Shortcut;
use crate::brain::Compiled;
use crate::brain::program::Mode;
use crate::brain::think::{AgentRange, DEBUG, Event, Frame, Outbox, PAGE, Packed, Round, Turn};
use crate::utility::BATCH;
use crate::value::AgentId;

const TABLE_SIZE: usize = 2048;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct CachedThink {
    /// The case's number, and the bits.
    key: u64,
    shortcut: Option<Shortcut>,
}

#[derive(Debug)]
struct ShortcutTable {
    entries: Box<[CachedThink; TABLE_SIZE]>,
    /// The events of each entry. They lie apart, since only a world with a journal reads them.
    turns: Box<[Turn; TABLE_SIZE]>,
    /// Where commands wait, so that adding one takes no branch on whether it is wanted.
    staged: Box<[Packed; 2 * BATCH]>,
}

impl ShortcutTable {
    fn new() -> Option<Self> {
        let entries = vec![CachedThink { key: u64::MAX, shortcut: None }; TABLE_SIZE].try_into().ok()?;
        let blank =
            Packed { agent: AgentId { slot: 0, count: 0 }, serial: 0, order: Shortcut::NOTHING.start };
        let turns = vec![Turn::default(); TABLE_SIZE].try_into().ok()?;
        Some(Self { entries, turns, staged: Box::new([blank; 2 * BATCH]) })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shortcuts {
    /// By brain.
    numberings: Vec<Option<CaseNumbers>>,
    /// Absent if no brain of the library could use one.
    table: Option<ShortcutTable>,
    /// The key and the entry of the think at which [`Self::take`] stopped, if that has yet to be learnt.
    missed: Option<(u64, usize)>,
    /// Room for an agent's last answers while its think is watched.
    earlier_answers: Vec<u64>,
    pub taken: u64,
}

/// Some agents of a batch that are due to think.
pub(crate) struct Thinks<'a> {
    pub slots: &'a [u32; BATCH],
    /// For each, what the set around it would choose by scores alone, or `NO_LEADER`.
    pub best_options: &'a [u32; BATCH],
    /// A bit for each that has yet to think.
    pub pending: u64,
}

impl Thinks<'_> {
    /// The next one's place in the batch.
    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<usize> {
        (self.pending != 0).then(|| self.pending.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self) {
        self.pending &= self.pending - 1;
    }
}

impl Shortcuts {
    pub(crate) fn new(library: &Compiled) -> Self {
        let (programs, mut used) = (library.programs.iter(), 0);
        let numberings: Vec<_> = programs.map(|program| CaseNumbers::next(program, &mut used)).collect();
        Self {
            table: numberings.iter().any(Option::is_some).then(ShortcutTable::new).flatten(),
            numberings,
            missed: None,
            earlier_answers: Vec::with_capacity(
                library.programs.iter().map(|it| it.slots.answers.len()).max().unwrap_or(0),
            ),
            taken: 0,
        }
    }

    /// Does the thinks in order, as far as the first that has no shortcut. Returns whether that one has yet to be learnt.
    #[inline(always)]
    pub(crate) fn take(
        &mut self,
        frame: &Frame,
        range: &mut AgentRange,
        thinks: &mut Thinks,
        out: &mut Outbox,
    ) -> bool {
        let (Some(member), Some(table)) = (thinks.peek(), &mut self.table) else { return false };
        let brain = range.wake_states[range.index(thinks.slots[member])].brain;
        if self.numberings[brain.index()].is_none() || !frame.allows_shortcuts() {
            return false;
        }
        let before = out.thinks;
        self.missed = if DEBUG && frame.journaling {
            table.take::<true>(&self.numberings, frame, range, thinks, out)
        } else {
            table.take::<false>(&self.numberings, frame, range, thinks, out)
        };
        self.taken += out.thinks - before;
        self.missed.is_some()
    }
}

impl ShortcutTable {
    #[inline(never)]
    fn take<const JOURNAL: bool>(
        &mut self,
        numberings: &[Option<CaseNumbers>],
        frame: &Frame,
        range: &mut AgentRange,
        thinks: &mut Thinks,
        out: &mut Outbox,
    ) -> Option<(u64, usize)> {
        let (entries, staged) = (&*self.entries, &mut *self.staged);
        let (first, agents) = (range.first, &mut *range.agents);
        // Of one length, so that one check of an index serves all three.
        let (wake_states, generations) =
            (&mut range.wake_states[..agents.len()], &range.generations[..agents.len()]);
        let (mut rest, mut commands, mut nodes_entered) = (Thinks { ..*thinks }, 0, 0);
        let mut missed = None;
        while let Some(member) = rest.peek() {
            let (slot, best_option) = (rest.slots[member], rest.best_options[member]);
            let index = slot as usize - first;
            let (agent, wake_state) = (&mut agents[index], &mut wake_states[index]);
            let is_acting = matches!(agent.cursor.mode, Mode::Running | Mode::Reported);
            let Some(numbering) = numberings[wake_state.brain.index()] else { break };
            if !(is_acting && agent.runs_normally(frame.time)) {
                break;
            }
            let (key, place) = numbering.find(agent, wake_state.bits, best_option);
            let entry = &entries[place];
            if entry.key != key {
                missed = Some((key, place));
                break;
            }
            let Some(shortcut) = &entry.shortcut else { break };

            let id = AgentId { slot, count: generations[index] };
            if JOURNAL {
                // Pushing and cutting back takes no branch on whether the think did anything.
                let (turn, count) = (self.turns[place], out.events.len());
                out.events.push((id, Event::Turn(turn)));
                out.events.truncate(count + usize::from(!turn.is_empty()));
            }
            staged[commands % staged.len()] =
                Packed { agent: id, serial: agent.cursor.detail, order: shortcut.stop };
            commands += usize::from(shortcut.stops);
            shortcut.move_on(agent, wake_state);
            staged[commands % staged.len()] =
                Packed { agent: id, serial: agent.serial, order: shortcut.start };
            commands += usize::from(shortcut.starts);
            let block = &mut range.pages[index / PAGE].blocks[agent.block as usize..];
            shortcut.leave_marks(block, frame.tick, numbering.has_conditions);
            nodes_entered += u64::from(shortcut.nodes_entered);
            rest.advance();
        }
        out.commands.extend(&staged[..commands]);
        out.thinks += u64::from((thinks.pending ^ rest.pending).count_ones());
        out.nodes_entered += nodes_entered;
        thinks.pending = rest.pending;
        missed
    }
}

impl Frame<'_> {
    /// Only in a step's first round is every abort tested, and is no loop yet in this tick's pass.
    #[inline(always)]
    pub(crate) fn allows_shortcuts(&self) -> bool {
        (self.round == Round::Step) & !(DEBUG && self.is_watched)
    }
}
