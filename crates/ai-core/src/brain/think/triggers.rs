//! Triggers: each part of a brain sees a firing once, however late its turn comes.
//!
//! A firing is dealt out to the brain's aborts and to each of its strands. A trigger's cell then shows what the part
//! that is running has yet to see. Most firings are over in the think that deals them out.

use std::ops::Range;

use super::{Flow, Notes, Parked, Phase, Round, Thinker};
use crate::brain::kinds::dispatch;
use crate::brain::program::{
    Aborts, ConditionIndex, Guard, Mode, OpIndex, Program, Strand, StrandIndex, StrandPart,
};
use crate::expr::Expr;
use crate::model::Visit;
use crate::value::{KeyId, cell};

/// The part of a brain that has yet to see a firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recipient {
    /// All of it, once the override that has set it aside is over.
    Brain,
    /// Every abort, in the next step's phase 2.
    Aborts,
    /// This op's abort, which is held up, or waits for a search or an answer.
    Abort(OpIndex),
    /// The strand's cursor, until it has gone as far as it can.
    Strand(StrandIndex),
    /// None. The firing is dropped as the think ends.
    Nobody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Firing {
    pub trigger: KeyId,
    pub recipient: Recipient,
    /// The strand has entered or ended a node on the strength of it, so a loop's next pass must not see it.
    pub is_used: bool,
}

impl Firing {
    /// An empty list, with room for what the brain usually needs, so that its steps do not allocate.
    pub(crate) fn list_for(program: &Program) -> Vec<Self> {
        Vec::with_capacity((program.triggers.len() * (1 + program.strands.len())).min(8))
    }

    /// Adds one, and returns it. Two that wait for the same recipient count as one.
    pub(crate) fn add(firings: &mut Vec<Self>, trigger: KeyId, recipient: Recipient) -> &mut Self {
        let known = firings.iter().position(|each| (each.trigger, each.recipient) == (trigger, recipient));
        let place = known.unwrap_or(firings.len());
        firings.extend(known.is_none().then_some(Self { trigger, recipient, is_used: false }));
        &mut firings[place]
    }
}

/// What came of testing an abort.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AbortTest {
    HeldUp,
    /// It switches to another child, which the cursor must find as ready as the abort did.
    Switches,
    /// The cursor goes on from its op.
    Chooses,
    NotDue,
}

impl Thinker<'_> {
    #[inline(always)]
    pub(crate) fn has_firings(&self) -> bool {
        self.notes.contains(Notes::FIRINGS)
    }

    fn firings(&self) -> &[Firing] {
        self.agent.rare.as_ref().map_or(&[], |rare| &rare.firings)
    }

    #[inline(always)]
    fn cells_of(&self, trigger: KeyId) -> &[cell::Cell] {
        self.row.get(trigger, &self.frame.library.layout)
    }

    pub(crate) fn sees(&self, trigger: KeyId) -> bool {
        self.cells_of(trigger)[0] == cell::TRUE
    }

    pub(crate) fn sees_any_in(&self, ops: Range<OpIndex>) -> bool {
        let is_seen = |trigger: KeyId| self.sees(trigger) && self.program.reads_trigger(ops.clone(), trigger);
        self.firings().iter().any(|firing| is_seen(firing.trigger))
    }

    /// Whether it has fired since the last step.
    fn is_new(&self, trigger: KeyId) -> bool {
        self.cells_of(trigger)[1] == cell::TRUE
    }

    /// As a think begins. Only a step deals out new firings, since only a step tests every abort.
    pub(crate) fn take_firings(&mut self) {
        for &trigger in &self.program.triggers {
            if self.cells_of(trigger) == [cell::FALSE; 2] {
                continue;
            }
            let is_new = self.frame.round == Round::Step && self.is_new(trigger);
            if is_new {
                self.row.set_fired(trigger, false);
                self.note_firing(trigger);
            }
            // An edit can remove a firing's only recipient, and a save of format 1 names none.
            if is_new || (self.sees(trigger) && self.firings().iter().all(|each| each.trigger != trigger)) {
                Firing::add(&mut self.agent.rare().firings, trigger, Recipient::Aborts);
                for strand in 0..self.program.strands.len() as StrandIndex {
                    self.deal_to_strand(trigger, strand);
                }
            }
        }
        if !self.firings().is_empty() {
            self.notes |= Notes::FIRINGS;
            self.show_to_strand(0);
        }
    }

    fn note_firing(&mut self, trigger: KeyId) {
        let program = self.program;
        program.followed_key(trigger).into_iter().for_each(|followed| self.start_stopwatch(followed.changed));
        let spent = program.spent_bits.iter().filter(|(key, ..)| *key == trigger);
        spent.for_each(|(_, word, bit)| self.set_quietly(*word, self.get(*word) & !bit));
    }

    fn deal_to_strand(&mut self, trigger: KeyId, strand: StrandIndex) {
        if self.cursor(strand).mode != Mode::Idle
            && self.program.reads_trigger(self.program.strand_ops(strand), trigger)
        {
            Firing::add(&mut self.agent.rare().firings, trigger, Recipient::Strand(strand)).is_used = false;
        }
    }

    /// Moves each firing for which `to` names a new recipient.
    fn redirect(&mut self, to: impl Fn(&Self, Firing) -> Option<Recipient>) {
        for place in 0..self.firings().len() {
            let firing = self.firings()[place];
            let Some(recipient) = to(self, firing) else { continue };
            self.agent.rare().firings[place].recipient = Recipient::Nobody;
            if recipient != Recipient::Nobody {
                Firing::add(&mut self.agent.rare().firings, firing.trigger, recipient);
            }
        }
    }

    fn hand_over(&mut self, from: Recipient, to: Recipient) {
        self.redirect(|_, firing| (firing.recipient == from).then_some(to));
    }

    fn show(&mut self, is_shown: impl Fn(Recipient) -> bool) {
        let firings = std::mem::take(&mut self.agent.rare().firings);
        let mut write = |firing: &Firing, seen| {
            self.row.write(firing.trigger, &[seen], &mut self.wake_state.bits, &self.frame.library.layout);
        };
        for (place, firing) in firings.iter().enumerate() {
            let of_its_trigger = |other: &&Firing| other.trigger == firing.trigger;
            if firings[..place].iter().find(of_its_trigger).is_none() {
                let is_seen = firings[place..].iter().filter(of_its_trigger).any(|it| is_shown(it.recipient));
                write(firing, if is_seen { cell::TRUE } else { cell::FALSE });
            }
        }
        self.agent.rare().firings = firings;
    }

    #[cold]
    pub(crate) fn show_to_strand(&mut self, strand: StrandIndex) {
        self.seeing = strand;
        self.show(|recipient| recipient == Recipient::Strand(strand));
    }

    #[cold]
    pub(crate) fn show_to_abort(&mut self, op: OpIndex) {
        self.notes -= Notes::UNDECIDED;
        self.show(|recipient| recipient == Recipient::Aborts || recipient == Recipient::Abort(op));
    }

    /// The branches of a `parallel` begin with what their parent sees.
    #[cold]
    pub(crate) fn pass_firings_down(&mut self, branch: StrandIndex) {
        self.hand_over(Recipient::Strand(branch), Recipient::Nobody);
        for place in 0..self.firings().len() {
            let Firing { trigger, recipient, .. } = self.firings()[place];
            if recipient == Recipient::Strand(self.seeing) {
                self.deal_to_strand(trigger, branch);
            }
        }
    }

    /// The strand acts on the triggers that the condition reads.
    #[inline(always)]
    pub(crate) fn use_condition(&mut self, condition: Option<ConditionIndex>) {
        if let Some(index) = condition.filter(|_| self.has_firings()) {
            self.use_expression(&self.program.conditions[index as usize].formula.expr);
        }
    }

    pub(crate) fn use_expression(&mut self, expr: &Expr) {
        expr.for_each_key(&mut |key| self.use_trigger(key));
    }

    /// The strand acts on the triggers that those ops read.
    #[cold]
    pub(crate) fn use_triggers_in(&mut self, ops: Range<OpIndex>) {
        for place in 0..self.firings().len() {
            let trigger = self.firings()[place].trigger;
            if self.program.reads_trigger(ops.clone(), trigger) {
                self.use_trigger(trigger);
            }
        }
    }

    /// What a branch uses, the strands around it have used too. So has a brain that is set aside.
    fn use_trigger(&mut self, key: KeyId) {
        let (program, seeing) = (self.program, self.seeing);
        let own = (key, Recipient::Strand(seeing));
        if !self.firings().iter().any(|firing| (firing.trigger, firing.recipient) == own) {
            return;
        }
        let rare = self.agent.rare();
        for firing in rare.firings.iter_mut().filter(|firing| firing.trigger == key) {
            if let Recipient::Strand(strand) = firing.recipient {
                firing.is_used |= program.strand_ops(strand).contains(&program.strand(seeing).top);
            }
        }
        if let Some(aside) = &mut rare.suspended {
            aside.firings.retain(|firing| (firing.trigger, firing.recipient) != (key, Recipient::Brain));
        }
    }

    /// Whether the loop's pass has ended in a think that has acted on a trigger, in any strand.
    #[cold]
    pub(crate) fn has_just_reacted(&self, looping: OpIndex) -> bool {
        let was_between_passes = self.cursor(self.seeing) == Mode::Yielded.at(looping);
        !was_between_passes && self.firings().iter().any(|firing| firing.is_used)
    }

    fn has_used_trigger(&self, strand: StrandIndex) -> bool {
        self.firings().iter().any(|each| each.is_used && each.recipient == Recipient::Strand(strand))
    }

    /// Whether the trigger can bear on the abort.
    fn abort_reads(&self, Guard { op, branch }: Guard, trigger: KeyId) -> bool {
        let (program, shape) = (self.program, self.program.shape(op));
        let reads = |ops| program.reads_trigger(ops, trigger);
        if shape.aborts() == Aborts::ByChild {
            return dispatch!(&program.op(op).kind, kind => kind.abort_reads(program, branch, trigger));
        }
        match program.children(op).nth(branch as usize).map(|child| program.op(child)) {
            Some(child) if shape.aborts() == Aborts::ForEarlierChild => reads(op..child.index),
            Some(child) if program.op(op).visit == Visit::Own => {
                // What is inside the running child bears only on its other candidates.
                let has_rivals = child.links.variable != program.op(op).links.variable;
                reads(op..if has_rivals { child.end } else { child.index + 1 })
                    || reads(child.end..program.op(op).end)
            }
            _ => shape.reads.active != 0 && reads(op..op + 1),
        }
    }

    /// An abort keeps what it has seen for as long as it cannot act on it.
    #[cold]
    pub(crate) fn conclude_abort(&mut self, guard: Guard, test: AbortTest) {
        let (own, strand) = (Recipient::Abort(guard.op), self.program.op(guard.op).strand);
        // A transition stands, whatever the cursor goes on to see.
        let must_agree =
            test == AbortTest::Switches && self.program.shape(guard.op).aborts() != Aborts::ByChild;
        let must_wait = test == AbortTest::HeldUp || self.notes.contains(Notes::UNDECIDED);
        for place in 0..self.firings().len() {
            let Firing { trigger, recipient, .. } = self.firings()[place];
            if recipient == Recipient::Strand(strand) && must_agree && !self.sees(trigger) {
                self.agent.rare().firings[place].recipient = Recipient::Nobody;
            }
            if recipient == own && matches!(test, AbortTest::Switches | AbortTest::Chooses) {
                Firing::add(&mut self.agent.rare().firings, trigger, Recipient::Strand(strand));
            }
            if recipient == own && !must_wait {
                self.agent.rare().firings[place].recipient = Recipient::Nobody;
            }
            if recipient == Recipient::Aborts && must_wait && self.abort_reads(guard, trigger) {
                Firing::add(&mut self.agent.rare().firings, trigger, own);
            }
        }
        self.show_to_strand(strand);
    }

    /// Lets an op that is about to end look at the firings that its abort has not had, which would end with it.
    /// If `look` finds something, the op goes on. It parks until it can tell.
    #[cold]
    pub(crate) fn look_before_ending<T>(
        &mut self,
        guard: Guard,
        success: bool,
        look: impl FnOnce(&mut Self) -> Flow<Option<T>>,
    ) -> Flow<Option<T>> {
        let strand = self.program.op(guard.op).strand;
        if self.program.comes_straight_back(guard.op, success) && !self.has_used_trigger(strand) {
            // The cursor will make that choice again.
            self.hand_over(Recipient::Abort(guard.op), Recipient::Strand(strand));
            if self.has_firings() {
                self.show_to_strand(strand);
            }
            return Ok(None);
        }
        self.look_at_owed_firings(guard, look)
    }

    /// The same, for an op that would not make the same choice if it were entered again.
    #[cold]
    pub(crate) fn look_at_owed_firings<T>(
        &mut self,
        guard: Guard,
        look: impl FnOnce(&mut Self) -> Flow<Option<T>>,
    ) -> Flow<Option<T>> {
        let strand = self.program.op(guard.op).strand;
        let is_awaited = |trigger: &KeyId| self.is_new(*trigger) && self.abort_reads(guard, *trigger);
        if !self.notes.contains(Notes::STEPPING) && self.program.triggers.iter().any(is_awaited) {
            self.notes |= Notes::AGAIN;
            return Err(Parked);
        }
        let is_owed = |firing: &Firing| {
            [Recipient::Aborts, Recipient::Abort(guard.op)].contains(&firing.recipient)
                && self.abort_reads(guard, firing.trigger)
        };
        if !self.firings().iter().any(is_owed) {
            return Ok(None);
        }
        self.show_to_abort(guard.op);
        let found = look(self)?;
        if found.is_some() {
            self.conclude_abort(guard, AbortTest::Switches);
        } else if self.notes.contains(Notes::UNDECIDED) {
            self.conclude_abort(guard, AbortTest::HeldUp);
            return Err(Parked);
        }
        self.show_to_strand(strand);
        Ok(found)
    }

    /// Between phases 2 and 3. What an abort was keeping when its op ended goes to the cursor.
    #[cold]
    pub(crate) fn end_turn_of_aborts(&mut self) {
        self.redirect(|thinker, firing| match firing.recipient {
            Recipient::Aborts if thinker.notes.contains(Notes::WATCHING) => Some(Recipient::Nobody),
            Recipient::Abort(op) if !thinker.can_abort(op) => {
                let mut strands = thinker.program.strands_around(op);
                strands.find(|strand| thinker.cursor(*strand).mode != Mode::Idle).map(Recipient::Strand)
            }
            _ => None,
        });
        self.show_to_strand(0);
    }

    fn can_abort(&self, op: OpIndex) -> bool {
        let cursor = self.cursor(self.program.op(op).strand);
        match cursor.mode {
            Mode::Idle => false,
            Mode::Choosing if cursor.op == op => self.program.op(cursor.op).links.aborts_between,
            _ => cursor.op != op && self.program.contains(op, cursor.op),
        }
    }

    /// After the strand's phase 3. It keeps only the firings that it has not been able to look at.
    #[cold]
    pub(crate) fn end_turn_of_strand(&mut self, strand: StrandIndex) {
        let cursor = self.cursor(strand);
        let op = self.program.op(cursor.op);
        let is_resting = matches!(cursor.mode, Mode::Yielded | Mode::Waiting);
        let has_more_to_see = (is_resting && dispatch!(&op.kind, kind => kind.is_held_back(self)))
            || (cursor.mode == Mode::Yielded
                && (self.has_used_trigger(strand) || !self.notes.contains(Notes::STEPPING)));
        self.redirect(|thinker, Firing { trigger, recipient, is_used }| {
            let is_kept =
                has_more_to_see && !is_used && thinker.program.reads_trigger(cursor.op..op.end, trigger);
            (recipient == Recipient::Strand(strand) && !is_kept).then_some(Recipient::Nobody)
        });
        // A `parallel` goes no further than its main branch, even if a side branch now parks.
        let Strand { top, part, .. } = *self.program.strand(strand);
        if strand != 0 && part == StrandPart::Main && cursor.mode != Mode::Idle {
            self.end_turn_of_strand(self.program.op(self.program.op(top).parent).strand);
        }
    }

    /// As a think ends. Until the next, a trigger reads as true if any part of the brain has yet to see it.
    #[cold]
    pub(crate) fn put_firings_away(&mut self, parked: Option<Phase>) {
        if parked.is_none() {
            self.end_turn_of_strand(0);
        }
        self.redirect(|thinker, firing| match firing.recipient {
            Recipient::Strand(strand) if thinker.cursor(strand).mode == Mode::Idle => Some(Recipient::Nobody),
            Recipient::Abort(op) if parked.is_none() && !thinker.can_abort(op) => Some(Recipient::Nobody),
            _ => None,
        });
        self.show(|recipient| recipient != Recipient::Nobody);
        let firings = &mut self.agent.rare().firings;
        // Where a cursor has gone on the strength of a firing, the aborts must look without it.
        let looks_again =
            firings.iter().any(|firing| matches!(firing.recipient, Recipient::Strand(_) | Recipient::Nobody));
        firings.retain(|firing| firing.recipient != Recipient::Nobody);
        if looks_again {
            self.notes |= Notes::AGAIN;
        }
    }
}
