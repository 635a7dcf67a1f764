//! One think of one agent, from waking to going back to sleep.

use std::cell::Cell as Noted;

use super::{
    Activity, Agent, AgentParts, Board, Consulted, DEBUG, Event, Flags, Outbox, Phase, Request, Setbacks,
    Shared, Tracer, Trap, WakeState,
};
use crate::brain::Compiled;
use crate::brain::fast::Scored;
use crate::brain::program::{Mask, Mode, NO_OP, OpIndex, Program, RowMut, StrandIndex};
use crate::value::{AgentId, Micros};

/// Why the agents of a round are thinking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Round {
    /// Time has passed: all three phases.
    Step,
    /// Results have come in: phases 1 and 3.
    Settle,
    /// Searches or claims have been served: each agent takes up its think where it parked.
    Resume,
}

/// What every think of a round reads, and none changes.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub library: &'a Compiled,
    pub shared: &'a Shared,
    pub traps: &'a [Trap],
    pub tracer: Option<&'a Tracer>,
    /// Whether a trap or a tracer must see each op that is entered.
    pub is_watched: bool,
    pub round: Round,
    /// Whether the round belongs to a step rather than a settle.
    pub is_stepping: bool,
    pub tick: u32,
    pub time: Micros,
    /// The time of the step before, or zero if agents may have been kept waiting since earlier.
    pub previous_time: Micros,
    /// Whether a search asked for now can still be served in this tick.
    pub may_search: bool,
    pub simd: bool,
    pub journaling: bool,
}

bitflags::bitflags! {
    /// What holds of the think in progress.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Notes: u32 {
        /// It belongs to a step rather than a settle, so yielded loops may go round.
        const STEPPING = 1;
        /// Phase 2 tests every abort, not only those held up.
        const WATCHING = 1 << 1;
        /// An uninterruptible node has ended since phase 1, so the phases must run again.
        const RELEASED = 1 << 2;
        const COMMANDED = 1 << 3;
        const WROTE = 1 << 4;
        /// Something else changed that another think could see.
        const MOVED = 1 << 5;
        /// It must think in the next step whatever happens.
        const AGAIN = 1 << 6;
        /// An endless loop has yielded.
        const YIELDED = 1 << 7;
        /// It needs a search that has not ended.
        const SEARCHING = 1 << 8;
        /// It needs an asked key that has never been answered.
        const ASKING = 1 << 9;
        /// Some part of the brain has a firing of a trigger to see.
        const FIRINGS = 1 << 10;
        /// A cooldown or a claim was all that closed some gate.
        const COOLING = 1 << 11;
        /// A domain had no goal to pursue.
        const NO_GOAL = 1 << 12;
        /// A domain had a goal and no plan.
        const NO_PLAN = 1 << 13;
        /// The abort under test has had to do without a search or an answer.
        const UNDECIDED = 1 << 14;
        /// It has asked for a new search.
        const POSED = 1 << 15;
        /// Something has gone on without a search that it needed.
        const DID_WITHOUT = 1 << 16;
        /// It has parked for something that the world does between two rounds of this step or settle.
        const REQUESTING = 1 << 17;
        /// The look in progress follows the way that an entry would take, and lists the claims on it.
        const GATHERING = 1 << 18;
        /// That look is inside a plan's first step. An agent keeps one found plan, so a domain in there cannot have its own.
        const INSIDE_STEP = 1 << 19;
        /// A look has come to a claim that cannot be had.
        const REFUSED = 1 << 20;
        const EFFECTS = Self::COMMANDED.bits() | Self::WROTE.bits() | Self::MOVED.bits();
    }
}

pub(crate) struct Thinker<'a> {
    pub frame: &'a Frame<'a>,
    pub program: &'a Program,
    pub id: AgentId,
    pub agent: &'a mut Agent,
    pub wake_state: &'a mut WakeState,
    pub row: RowMut<'a>,
    /// Kinds reach it through [`Self::get`] and [`Self::set`].
    pub(super) block: &'a mut [u8],
    pub setbacks: &'a mut Setbacks,
    pub group: Option<&'a Board>,
    pub out: &'a mut Outbox,
    /// Scores worked out before the think, which hold until it writes a key.
    pub scored: Option<Scored<'a>>,
    /// On the agent's own clock.
    pub now: Micros,
    pub(crate) notes: Notes,
    /// The changes that the think has made to its own keys.
    pub(crate) changed: Mask,
    pub(crate) nodes_entered: u32,
    /// The outermost uninterruptible gate entered by the move in progress.
    pub(crate) fresh_shield: OpIndex,
    /// Phase 2 has already tested the ops before this one.
    pub(crate) tested_up_to: OpIndex,
    /// The strand whose firings the triggers show.
    pub(crate) seeing: StrandIndex,
    /// The asked keys read by the expression in progress, and by those before it.
    pub(crate) asked_just_now: Noted<u64>,
    pub(crate) asked: u64,
    pub(crate) consulted: Consulted,
    /// Whether the think has depended on more than the cursor and the bits, or done more than a shortcut can.
    pub(crate) has_used_state: Noted<bool>,
}

impl<'a> Thinker<'a> {
    #[inline(always)]
    pub(crate) fn new(frame: &'a Frame<'a>, parts: AgentParts<'a>, out: &'a mut Outbox) -> Self {
        let AgentParts { id, agent, wake_state, row, block, setbacks } = parts;
        let mut thinker = Self {
            frame,
            program: row.program,
            id,
            now: agent.now(frame.time),
            group: frame.shared.group_of(agent),
            agent,
            wake_state,
            row,
            block,
            setbacks,
            out,
            scored: None,
            notes: Notes::empty(),
            changed: 0,
            nodes_entered: 0,
            fresh_shield: NO_OP,
            tested_up_to: 0,
            seeing: 0,
            asked_just_now: Noted::new(0),
            asked: 0,
            consulted: Consulted::nothing(),
            has_used_state: Noted::new(false),
        };
        thinker.renew_arithmetic(thinker.wake_state.bits & thinker.program.arithmetic.stale);
        thinker
    }

    /// Works out again the answers with those stale bits, and returns those that changed.
    #[inline(always)]
    pub(super) fn renew_arithmetic(&mut self, stale: u32) -> Mask {
        if stale == 0 {
            return 0;
        }
        self.has_used_state.set(true);
        self.row.borrowed().renew_arithmetic(&mut self.wake_state.bits, stale)
    }

    #[inline(always)]
    pub(crate) fn think(&mut self) {
        let timer = self.agent.wake_at;
        if !self.agent.flags.intersects(Flags::FROZEN | Flags::THROTTLED) || self.may_think() {
            let phase = self.wake();
            let parked = self.run_phases(phase);
            self.rest(parked);
        }
        if self.agent.wake_at != timer {
            self.request(Request::Timer);
        }
    }

    /// Returns the phase to begin with.
    #[inline(always)]
    fn wake(&mut self) -> Phase {
        self.out.thinks += 1;
        if self.frame.round == Round::Step {
            self.notes = Notes::STEPPING | Notes::WATCHING;
            if self.now >= self.agent.wake_at {
                self.fire_timers();
            }
        }
        if self.agent.flags.contains(Flags::PARKED) {
            self.notes |= Notes::MOVED;
        }
        if !self.program.needs_upkeep {
            return Phase::Results;
        }
        if !self.program.triggers.is_empty() {
            self.take_firings();
        }
        if !self.program.followed.is_empty() {
            self.note_changes();
        }
        if !self.program.variables.is_empty() {
            self.follow_candidates();
        }
        if self.program.is_extended {
            self.begin_extended_think();
        }
        self.take_up_parked_think()
    }

    /// Arranges the next wake. `parked` is the phase that could not finish, if any.
    #[inline(always)]
    fn rest(&mut self, parked: Option<Phase>) {
        if self.program.needs_upkeep {
            if self.has_firings() {
                self.put_firings_away(parked);
            }
            self.end_deliberation(parked);
            self.refresh_asks();
            if self.program.is_extended {
                self.end_extended_think(parked);
            }
            if !self.program.followed.is_empty() {
                self.set_alarms(
                    parked.map_or_else(|| self.program.watch(self.agent.cursor, self.block()), |_| Mask::MAX),
                );
            }
        }
        let mut watch = self.program.op(self.agent.cursor.op).links.watch;
        if self.agent.cursor.mode == Mode::Forked {
            watch = self.program.watch(self.agent.cursor, self.block());
        }
        if self.agent.flags.contains(Flags::THROTTLED) {
            watch = self.program.arithmetic.paced(watch, true);
        }
        if parked.is_some() {
            watch = Mask::MAX;
            self.agent.flags |= Flags::PARKED;
            if parked == Some(Phase::Advance) {
                self.fix_next_decisions();
            }
        }
        if self.program.narrowable & watch != 0 {
            watch = self.narrow(watch);
        }
        if parked.is_none() && self.agent.flags.contains(Flags::PARKED) {
            self.agent.flags -= Flags::PARKED;
            self.rearm_traps();
        }
        if watch & !std::mem::replace(&mut self.wake_state.watch, watch) & self.program.world_watch != 0 {
            self.request(Request::WatchWorld);
        }
        // A pass that changed nothing would change nothing again, so its loop sleeps until something does.
        let pass_matters = self.notes.contains(Notes::YIELDED) && self.notes.intersects(Notes::EFFECTS);
        if self.changed & watch != 0 || self.notes.contains(Notes::AGAIN) || pass_matters {
            self.request(Request::NextTick);
        }
        self.out.nodes_entered += u64::from(self.nodes_entered);
        let is_plainly_busy = self.agent.cursor.mode == Mode::Running;
        if !is_plainly_busy || self.agent.flags.intersects(Flags::IDLE | Flags::EXCUSED) {
            self.update_activity(parked.is_some());
        }
        if self.notes.intersects(Notes::COMMANDED | Notes::WROTE) {
            self.report(Event::Entered { nodes: self.nodes_entered });
        }
    }

    fn update_activity(&mut self, is_parked: bool) {
        if !self.notes.intersects(Notes::STEPPING | Notes::EFFECTS) || self.notes.contains(Notes::REQUESTING)
        {
            return;
        }
        let has_no_goal = self.notes & (Notes::NO_GOAL | Notes::NO_PLAN) == Notes::NO_GOAL;
        let is_waiting =
            is_parked || self.notes.intersects(Notes::SEARCHING | Notes::ASKING | Notes::COOLING);
        let flags = if self.cursors().any(|cursor| matches!(cursor.mode, Mode::Running | Mode::Waiting)) {
            Flags::empty()
        } else if has_no_goal || is_waiting {
            Flags::EXCUSED
        } else {
            Flags::IDLE
        };
        let before = self.agent.flags;
        self.agent.flags = (before - Flags::IDLE - Flags::EXCUSED) | flags;
        if self.agent.flags != before {
            self.report(Event::Activity(self.agent.flags.activity()));
        }
    }

    /// Lets a later round of this step or settle take the think up where it has parked.
    pub(crate) fn keep_place(&mut self, phase: Phase) {
        let kept = Notes::STEPPING | Notes::WATCHING | Notes::RELEASED | Notes::YIELDED | Notes::COOLING;
        self.agent.rare().planning.resume = Some((phase, self.notes & kept, self.tested_up_to));
    }

    pub(crate) fn request(&mut self, request: Request) {
        self.out.requests.push((self.id.slot, request));
    }

    #[inline(always)]
    pub(crate) fn report(&mut self, event: Event) {
        use Event::{Entered, Finished, Started, Stopped};
        if !matches!(event, Started { .. } | Finished { .. } | Stopped { .. } | Entered { .. }) {
            self.has_used_state.set(true);
        }
        if DEBUG && self.frame.journaling {
            self.out.events.push((self.id, event));
        }
    }
}

impl Flags {
    pub(crate) fn activity(self) -> Activity {
        if self.contains(Self::IDLE) {
            Activity::Idle
        } else if self.contains(Self::EXCUSED) {
            Activity::Excused
        } else {
            Activity::Busy
        }
    }
}
