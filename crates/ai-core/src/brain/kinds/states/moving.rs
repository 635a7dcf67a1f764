//! A machine's moves: taking a transition, arriving in a state, and starting it.
//!
//! Its slots are set quietly. A machine that is entered again begins afresh, and one that yields says if it must go on.

use super::*;

/// How far a machine has got with its present state. Saves hold these by their numbers.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Approaching,
    /// The times of `after` have begun, and the live transitions are yet to be tested.
    Arrived,
    Started,
}

impl MachineOp {
    pub(crate) fn present(&self, thinker: &Thinker) -> u32 {
        thinker.get(self.slots.present).saturating_sub(1)
    }

    fn stage(&self, thinker: &Thinker) -> Stage {
        [Stage::Approaching, Stage::Arrived, Stage::Started][thinker.get(self.slots.stage).min(2) as usize]
    }

    pub(crate) fn situation(&self, thinker: &Thinker, state: u32) -> Situation {
        Situation { state, spent: thinker.get(self.slots.spent), is_supposed: false }
    }

    /// In this tick.
    pub(crate) fn has_visited(&self, thinker: &Thinker, destination: Destination) -> bool {
        let Destination::State(state) = destination else { return false };
        thinker.get(self.slots.visited_in) == thinker.frame.tick
            && thinker.get(self.slots.visited.at(state as usize))
    }

    fn visit(&self, thinker: &mut Thinker, state: u32, stage: Stage) {
        if thinker.get(self.slots.visited_in) != thinker.frame.tick {
            thinker.clear(self.slots.visited, self.states.len());
            thinker.set_quietly(self.slots.visited_in, thinker.frame.tick);
        }
        thinker.set_quietly(self.slots.visited.at(state as usize), true);
        thinker.set_quietly(self.slots.stage, stage as u32);
    }

    /// Forgets all but which firings are spent.
    pub(super) fn reset(&self, thinker: &mut Thinker) {
        let MachineSlots { present, stage, taken, left, visited, visited_in, .. } = self.slots;
        self.stop_timers(thinker);
        [present, stage, taken, left, visited_in].into_iter().for_each(|slot| thinker.set_quietly(slot, 0));
        thinker.clear(visited, self.states.len());
    }

    fn stop_timers(&self, thinker: &mut Thinker) {
        let deadlines =
            self.transitions_of(self.present(thinker)).filter_map(|transition| transition.deadline);
        deadlines.chain([self.slots.arrived.0]).for_each(|time| thinker.set_quietly(time, 0));
    }

    /// Makes it the present state.
    pub(super) fn approach(&self, thinker: &mut Thinker, state: u32) -> Cursor {
        thinker.set_quietly(self.slots.present, state + 1);
        thinker.set_quietly(self.slots.stage, Stage::Approaching as u32);
        Mode::Choosing.at(self.index)
    }

    pub(super) fn take(&self, thinker: &mut Thinker, transition: &TransitionOp, phase: Phase) -> Cursor {
        let MachineSlots { present, taken, left, spent, .. } = self.slots;
        if let Some(condition) = transition.written.only_if.as_ref().filter(|_| thinker.has_firings()) {
            thinker.use_expression(&condition.expr);
            thinker.set_quietly(spent, thinker.get(spent) | self.firings_in(thinker, transition));
        }
        self.stop_timers(thinker);
        thinker.set_quietly(taken, transition.number + 1);
        thinker.set_quietly(left, thinker.get(present));
        match transition.written.destination {
            Destination::State(state) => self.approach(thinker, state),
            Destination::Finish(success) => thinker.end(self.index, success, phase),
        }
    }

    /// The live transition that is due, unless it must wait for the next tick.
    pub(super) fn takeable_now(&self, thinker: &mut Thinker, state: u32) -> Flow<Option<&TransitionOp>> {
        let due = self.due(thinker, self.situation(thinker, state), Occasion::Live)?;
        let must_wait = due.is_some_and(|due| self.has_visited(thinker, due.written.destination));
        if must_wait {
            thinker.notes |= Notes::AGAIN;
        }
        Ok(due.filter(|_| !must_wait))
    }

    /// Takes the claim of the transition's target first, so that losing that to another agent is no failure.
    fn with_claim<'t>(
        &self,
        thinker: &mut Thinker,
        transition: Option<&'t TransitionOp>,
    ) -> Flow<Option<&'t TransitionOp>> {
        if let Some(gate) = transition.and_then(|transition| self.claiming_gate(thinker.program, transition))
        {
            thinker.claim_ahead(|thinker| gate.want(thinker))?;
        }
        Ok(transition)
    }

    /// The transition that follows the end of the present state.
    pub(super) fn after_end(&self, thinker: &mut Thinker, end: ChildEnd) -> Flow<Option<&TransitionOp>> {
        let situation = self.situation(thinker, end.guard.branch);
        if !self.triggers.is_empty() {
            let called = thinker.look_at_owed_firings(end.guard, |thinker| {
                let due = self.due(thinker, situation, Occasion::Live);
                let due =
                    thinker.without_waiting(due, None)?.filter(|due| self.firings_in(thinker, due) != 0);
                self.with_claim(thinker, due)
            })?;
            if called.is_some() {
                return Ok(called);
            }
        }
        let due = match self.due(thinker, situation, Occasion::Ended(end.success))? {
            None if !end.success => self.due(thinker, situation, Occasion::Live)?,
            due => due,
        };
        self.with_claim(thinker, due)
    }

    /// Phase 3: arrives in the present state or goes round, and then passes through it or starts it.
    pub(super) fn go_on(&self, thinker: &mut Thinker) -> Flow<Cursor> {
        let state = self.present(thinker);
        let is_visited = self.has_visited(thinker, Destination::State(state));
        let pause = match self.stage(thinker) {
            Stage::Approaching if is_visited => Notes::AGAIN,
            Stage::Approaching => self.arrive(thinker, state).map(|()| Notes::empty())?,
            Stage::Started if is_visited => Notes::YIELDED,
            // The next pass must not see again the trigger that this one acted on.
            Stage::Started if thinker.has_firings() && thinker.has_just_reacted(self.index) => Notes::AGAIN,
            Stage::Arrived | Stage::Started => Notes::empty(),
        };
        if !pause.is_empty() {
            thinker.notes |= pause;
            return Ok(Mode::Yielded.at(self.index));
        }
        let due = self.takeable_now(thinker, state)?;
        if let Some(due) = self.with_claim(thinker, due)? {
            return Ok(self.take(thinker, due, Phase::Advance));
        }
        self.visit(thinker, state, Stage::Started);
        // An abort was held up only in the state before.
        thinker
            .program
            .op(self.index)
            .links
            .held
            .into_iter()
            .for_each(|held| thinker.set_quietly(held, false));
        if let Some((key, values)) = &self.key {
            thinker.write(*key, Value::Enum(values[state as usize]));
        }
        Ok(Mode::Entering.at(self.states[state as usize].op))
    }

    fn arrive(&self, thinker: &mut Thinker, state: u32) -> Flow<()> {
        self.await_times(thinker, state)?;
        for transition in self.transitions_of(state) {
            if let Some((after, deadline)) = transition.written.after.as_ref().zip(transition.deadline) {
                match thinker.duration(after) {
                    0 => thinker.set_quietly(deadline, thinker.now),
                    length => thinker.arm(deadline, thinker.now + length),
                }
            }
        }
        thinker.start_stopwatch(self.slots.arrived);
        self.visit(thinker, state, Stage::Arrived);
        Ok(())
    }

    /// After an edit, which may have removed the present state or given it transitions.
    pub(super) fn mend(&self, thinker: &mut Thinker) {
        if thinker.get(self.slots.present) == 0 {
            self.reset(thinker);
            self.approach(thinker, 0);
        }
        let state = self.present(thinker);
        let has_arrived = !matches!(self.stage(thinker), Stage::Approaching);
        let arrived = self.slots.arrived.started_at(thinker.block()).unwrap_or(thinker.now);
        for transition in self.transitions_of(state).filter(|_| has_arrived) {
            if let Some((after, deadline)) = transition.written.after.as_ref().zip(transition.deadline)
                && thinker.get(deadline) == 0
            {
                thinker.set_quietly(deadline, arrived + micros(thinker.bounds(after)[1]));
            }
        }
    }
}
