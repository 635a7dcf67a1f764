//! Which transition is due, and where the transitions would lead an entry.

use super::*;
use crate::brain::kinds::full_gate::FullGateOp;
use crate::value::limits::MAX_STATES;
use crate::value::ones;

#[derive(Debug)]
pub(crate) struct TransitionOp {
    pub number: u32,
    pub written: Transition,
    /// Its `if` as a test of the agent's bits, where it can be put so.
    quick: Option<QuickTest>,
    /// When its `after` is over. It is zero outside the state.
    pub deadline: Option<Slot<Micros>>,
    /// The machine's bits for the triggers that its `if` reads.
    triggers: u64,
}

impl TransitionOp {
    pub(super) fn new(
        transition: &Transition,
        number: u32,
        triggers: &[KeyId],
        (owner, due_at): (NodeId, Purpose),
        compiler: &mut Compiler,
    ) -> Self {
        let (condition, mut bits) = (transition.only_if.as_ref().map(|formula| &formula.expr), 0);
        let mut note = |key| bits |= bit_of(key, triggers);
        condition.into_iter().for_each(|condition| condition.for_each_key(&mut note));
        let after = transition.after.as_ref().map(|after| compiler.seconds(after));
        Self {
            number,
            quick: condition.and_then(|it| compiler.quick_test(it)),
            deadline: after.is_some().then(|| compiler.program.slots.deadline(owner, due_at)),
            written: Transition { after, ..transition.clone() },
            triggers: bits,
        }
    }

    /// As far as its own fields can tell.
    #[inline(always)]
    fn test(&self, thinker: &mut Thinker, situation: Situation, occasion: Occasion) -> Flow<Verdict> {
        let Transition { only_if, on, after, .. } = &self.written;
        let is_occasion = match (occasion, on) {
            (Occasion::Live, None) => true,
            (Occasion::Ended(success), Some(on)) => on[usize::from(success)],
            (Occasion::Live, Some(_)) | (Occasion::Ended(_), None) => false,
        };
        let is_time = |thinker: &Thinker| match after.as_ref().zip(self.deadline) {
            Some((after, _)) if situation.is_supposed => {
                thinker.bounds(after).iter().all(|it| micros(*it) == 0)
            }
            Some((_, deadline)) => thinker.now >= thinker.get(deadline),
            None => true,
        };
        let holds = match only_if {
            _ if !is_occasion => return Ok(Verdict::OtherOccasion),
            _ if !is_time(thinker) => return Ok(Verdict::Early),
            Some(condition) => thinker.holds_now(&condition.expr, self.quick.as_ref())?,
            None => true,
        };
        Ok(if holds { Verdict::Due } else { Verdict::False })
    }
}

/// Zero for a key that is none of a machine's triggers.
fn bit_of(key: KeyId, triggers: &[KeyId]) -> u64 {
    triggers.iter().position(|trigger| *trigger == key).map_or(0, |place| 1 << place)
}

/// What a test makes of one transition, whatever comes before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    OtherOccasion,
    /// Its `after` is not over.
    Early,
    False,
    /// It is of `from_any`, holds, and leads to the present state.
    Stays,
    Spent,
    /// Its target's gate is closed.
    Closed,
    Due,
}

/// Which transitions a test goes through.
#[derive(Clone, Copy)]
pub(crate) enum Occasion {
    Live,
    /// The state has ended, in success or not.
    Ended(bool),
}

/// Where a machine stands, or where a look has come to.
#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub state: u32,
    pub spent: u64,
    /// It is a look's, which has only just arrived.
    pub is_supposed: bool,
}

impl MachineOp {
    /// `from_any`, and then the state's own.
    pub(crate) fn transitions_of(&self, state: u32) -> impl Iterator<Item = &TransitionOp> {
        let numbers = self.from_any.clone().chain(self.states[state as usize].go.clone());
        numbers.map(|number| &self.transitions[number as usize])
    }

    /// The gate of the state that the transition leads to, if there is one.
    fn gate_after<'p>(&self, program: &'p Program, transition: &TransitionOp) -> Option<&'p Op> {
        let Destination::State(state) = transition.written.destination else { return None };
        Some(program.op(self.states[state as usize].op)).filter(|op| op.layer == Layer::Gate)
    }

    /// The changes that can make the transition due, or no longer so.
    pub(super) fn mask_of(&self, transition: &TransitionOp, shaper: &mut Shaper) -> Mask {
        let gate = self.gate_after(&shaper.compiler.program, transition).map(|gate| gate.index);
        let condition = transition.written.only_if.as_ref();
        gate.map_or(0, |gate| shaper.shape_of(gate).reads.ahead)
            | condition.map_or(0, |condition| shaper.compiler.watches.truth(&condition.expr))
    }

    /// Whether the trigger can bear on a live transition out of the state.
    pub(super) fn is_moved_by(&self, program: &Program, state: u32, trigger: KeyId) -> bool {
        let bit = bit_of(trigger, &self.triggers);
        self.transitions_of(state).filter(|it| it.written.on.is_none()).any(|transition| {
            let gate = self.gate_after(program, transition);
            transition.triggers & bit != 0
                || gate.is_some_and(|gate| program.reads_trigger(gate.index..gate.index + 1, trigger))
        })
    }

    /// The bits of the firings that the transition names, and can see.
    pub(super) fn firings_in(&self, thinker: &Thinker, transition: &TransitionOp) -> u64 {
        let seen = ones(transition.triggers).filter(|place| thinker.sees(self.triggers[*place]));
        seen.fold(0, |bits, place| bits | 1 << place)
    }

    #[inline(always)]
    pub(crate) fn verdict(
        &self,
        thinker: &mut Thinker,
        transition: &TransitionOp,
        situation: Situation,
        occasion: Occasion,
    ) -> Flow<Verdict> {
        let own = transition.test(thinker, situation, occasion)?;
        Ok(match transition.written.destination == Destination::State(situation.state) {
            _ if own != Verdict::Due => own,
            true if self.is_from_any(transition) => Verdict::Stays,
            _ if self.firings_in(thinker, transition) & situation.spent != 0 => Verdict::Spent,
            _ if !self.is_open(thinker, transition)? => Verdict::Closed,
            _ => Verdict::Due,
        })
    }

    pub(crate) fn is_from_any(&self, transition: &TransitionOp) -> bool {
        self.from_any.contains(&transition.number)
    }

    pub(crate) fn due(
        &self,
        thinker: &mut Thinker,
        situation: Situation,
        occasion: Occasion,
    ) -> Flow<Option<&TransitionOp>> {
        let mut is_past_from_any = false;
        for transition in self.transitions_of(situation.state) {
            if is_past_from_any && self.is_from_any(transition) {
                continue;
            }
            let verdict = self.verdict(thinker, transition, situation, occasion)?;
            if verdict == Verdict::Due {
                return Ok(Some(transition));
            }
            is_past_from_any |= verdict == Verdict::Stays;
        }
        Ok(None)
    }

    fn is_open(&self, thinker: &mut Thinker, transition: &TransitionOp) -> Flow<bool> {
        let Some(gate) = self.gate_after(thinker.program, transition) else { return Ok(true) };
        dispatch!(&gate.kind, kind => kind.would_admit(thinker, gate))
    }

    /// Parks until the times of the state's transitions can be told.
    pub(super) fn await_times(&self, thinker: &mut Thinker, state: u32) -> Flow<()> {
        let times = self.transitions_of(state).filter_map(|transition| transition.written.after.as_ref());
        thinker.read(|thinker| times.for_each(|after| _ = thinker.bounds(after)))
    }

    /// The gate that the transition leads to, if that has a `claim`.
    pub(super) fn claiming_gate<'p>(
        &self,
        program: &'p Program,
        transition: &TransitionOp,
    ) -> Option<&'p FullGateOp> {
        program
            .full_gate_at(self.gate_after(program, transition)?.index)
            .filter(|gate| !gate.claim.is_empty())
    }

    /// What arriving in the state would come to.
    pub(super) fn look_from(
        &self,
        thinker: &mut Thinker,
        state: u32,
        witness: &mut impl Witness,
    ) -> Flow<Outlook> {
        let spent = thinker.get(self.slots.spent);
        let (mut at, mut visited) = (Situation { state, spent, is_supposed: true }, [0u64; MAX_STATES / 64]);
        loop {
            visited[at.state as usize / 64] |= 1 << (at.state % 64);
            let leads_back = |transition: &TransitionOp| matches!(transition.written.destination, Destination::State(to) if visited[to as usize / 64] >> (to % 64) & 1 == 1);
            let live =
                self.await_times(thinker, at.state).and_then(|()| self.due(thinker, at, Occasion::Live));
            let live = live.inspect_err(|_| witness.note(thinker, self.index, Reason::Unanswered))?;
            let taken = match live.filter(|live| !leads_back(live)) {
                Some(live) => live,
                None => {
                    let outlook = thinker.outlook(self.states[at.state as usize].op, witness)?;
                    if outlook == Outlook::Start {
                        return Ok(outlook);
                    }
                    let success = outlook != Outlook::Fail;
                    match self.due(thinker, at, Occasion::Ended(success))?.or(live.filter(|_| !success)) {
                        Some(taken) => taken,
                        None => return Ok(if outlook == Outlook::Pass { Outlook::Start } else { outlook }),
                    }
                }
            };
            at.spent |= self.firings_in(thinker, taken);
            match taken.written.destination {
                Destination::Finish(success) => {
                    let reason = Reason::Finishes { transition: taken.number, state: at.state };
                    witness.note(thinker, self.index, reason);
                    return Ok(Outlook::of(success));
                }
                Destination::State(_) if leads_back(taken) => return Ok(Outlook::Start),
                Destination::State(next) => at.state = next,
            }
        }
    }
}
