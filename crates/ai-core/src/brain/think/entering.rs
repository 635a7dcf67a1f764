//! Phase 3's two moves: entering an op, and choosing what comes next in a composite.

use super::{DEBUG, Event, Flow, Notes, Parked, Thinker};
use crate::brain::program::{Cursor, Loop, Mode, NO_OP, Op, OpIndex, OpKind, Service};
use crate::model::Seconds;
use crate::value::time::{Micros, micros};

impl Thinker<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn enter(&mut self, index: OpIndex) -> Flow<Cursor> {
        if DEBUG && !self.frame.traps.is_empty() {
            return self.enter_past_traps(index);
        }
        let links = &self.program.op(index).links;
        let Ok(next) = self.begin(links.lands) else { return self.park_below(index) };
        self.nodes_entered += links.nodes_entered;
        Ok(next)
    }

    /// The ops that were skipped are entered all the same, as they are when traps make it go one op at a time.
    #[cold]
    fn park_below(&mut self, index: OpIndex) -> Flow<Cursor> {
        let links = &self.program.op(index).links;
        if links.lands == index {
            return Err(Parked);
        }
        self.nodes_entered += links.nodes_entered - self.program.op(links.lands).links.nodes_entered;
        Ok(Mode::Entering.at(links.lands))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin(&mut self, index: OpIndex) -> Flow<Cursor> {
        let op = self.program.op(index);
        match &op.kind {
            OpKind::Do(leaf) => self.start_action(index, op, leaf),
            OpKind::Priority(priority) if op.links.held.is_none() => self.next_ready(index, priority, 0),
            _ => self.begin_other(index, op),
        }
    }

    fn begin_other(&mut self, index: OpIndex, op: &Op) -> Flow<Cursor> {
        let (inside, ends) =
            (Mode::Entering.at(index + 1), |success: bool| op.links.exits[usize::from(success)]);
        if let Some(held) = op.links.held {
            held.set(self.block, false);
        }
        Ok(match &op.kind {
            OpKind::Gate(gate) if self.pass_gate(index, gate)? => inside,
            OpKind::Gate(_) => ends(false),
            OpKind::Wait(seconds) => self.begin_wait(index, op, seconds)?,
            OpKind::Until(condition) if self.act_on(*condition)? => ends(true),
            OpKind::Until(_) => Mode::Waiting.at(index),
            OpKind::Check(condition) => ends(self.act_on(*condition)?),
            OpKind::Finish { success } => ends(*success),
            OpKind::Assign(assignments) => {
                let values = self.read(|thinker| thinker.evaluate_assignments(assignments))?;
                self.write_assignments(assignments, values);
                ends(true)
            }
            OpKind::Log(_) => {
                self.notes |= Notes::MOVED;
                self.report(Event::Marker { node: op.node });
                ends(true)
            }
            OpKind::Timeout { seconds, deadline } => {
                self.await_reads_of(op)?;
                let expires = self.now + self.duration(seconds);
                self.arm(*deadline, expires);
                inside
            }
            OpKind::Loop(looping) => {
                if let Some((_, passes)) = looping.limit {
                    passes.set(self.block, 0);
                }
                self.begin_pass(index, looping)
            }
            OpKind::Services(services) => {
                self.await_reads_of(op)?;
                services.iter().for_each(|service| self.run_service(service, self.now));
                inside
            }
            OpKind::Finally(_) => {
                self.await_reads_of(op)?;
                inside
            }
            OpKind::Parallel(strands) => self.fork(index, strands),
            OpKind::Priority(_) => Mode::Choosing.at(index),
            OpKind::Random(random) => {
                (0..random.children.len()).for_each(|child| random.tried.at(child).set(self.block, false));
                Mode::Choosing.at(index)
            }
            OpKind::Utility(set) => {
                set.entered.set(self.block, self.now);
                Mode::Choosing.at(index)
            }
            OpKind::Goap(domain) => {
                self.forget_goal(domain);
                Mode::Choosing.at(index)
            }
            // `begin` starts a `do`, and the rest do nothing on the way in.
            OpKind::Do(_) | OpKind::Run | OpKind::Sequence | OpKind::Selector | OpKind::Rewrite(_) => inside,
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn choose(&mut self, cursor: Cursor) -> Flow<Cursor> {
        let index = cursor.op;
        match &self.program.op(index).kind {
            OpKind::Loop(looping) if looping.began.get(self.block) == self.frame.tick => {
                self.notes |= if looping.limit.is_some() { Notes::AGAIN } else { Notes::YIELDED };
                Ok(Mode::Yielded.at(index))
            }
            // The next pass must not see again the trigger that this one acted on.
            OpKind::Loop(_) if self.has_firings() && self.has_just_reacted(index) => {
                self.notes |= Notes::AGAIN;
                Ok(Mode::Yielded.at(index))
            }
            OpKind::Loop(looping) => Ok(self.begin_pass(index, looping)),
            OpKind::Priority(priority) => self.next_ready(index, priority, cursor.detail),
            OpKind::Utility(set) => self.next_option(index, set, cursor.detail.checked_sub(1)),
            OpKind::Goap(domain) => self.next_step(index, domain),
            OpKind::Random(random) => Ok(self.next_at_random(index, random)),
            _ => Ok(Mode::Entering.at(index + 1)),
        }
    }

    #[inline(always)]
    fn begin_pass(&mut self, index: OpIndex, looping: &Loop) -> Cursor {
        looping.began.set(self.block, self.frame.tick);
        if let Some((_, passes)) = looping.limit {
            passes.set(self.block, passes.get(self.block).saturating_add(1));
        }
        Mode::Entering.at(index + 1)
    }

    fn begin_wait(&mut self, index: OpIndex, op: &Op, seconds: &Seconds) -> Flow<Cursor> {
        let bounds = self.read(|thinker| thinker.bounds(seconds))?;
        let seconds = self.draw_between(bounds);
        if seconds > 0.0 {
            self.arm(self.program.strand(op.strand).wait, self.later(micros(seconds)));
            Ok(Mode::Waiting.at(index))
        } else {
            Ok(self.program.exit(index, !seconds.is_nan()))
        }
    }

    pub(crate) fn has_finished_waiting(&mut self, index: OpIndex) -> bool {
        let op = self.program.op(index);
        let has_finished = match op.kind {
            OpKind::Until(condition) => self.act_on(condition).unwrap_or(false),
            _ => self.now >= self.program.strand(op.strand).wait.get(self.block),
        };
        if has_finished {
            self.notes |= Notes::MOVED;
        }
        has_finished
    }

    /// Its next interval counts from when it was `due`, so a step that comes late does not slow its rate.
    fn run_service(&mut self, service: &Service, due: Micros) {
        self.assign(&service.set);
        let interval = self.duration(&service.every).max(1);
        self.arm(service.due, self.now + interval - (self.now - due) % interval);
    }

    /// Those of the op and of its ancestors, outermost first.
    pub(crate) fn run_due_services(&mut self, index: OpIndex) {
        let op = self.program.op(index);
        if op.links.serviced_by != NO_OP {
            self.run_due_services(op.links.serviced_by);
        }
        let OpKind::Services(services) = &op.kind else { return };
        for service in services {
            match service.due.get(self.block) {
                // An edit has added it.
                0 => self.run_service(service, self.now),
                due if due <= self.now => self.run_service(service, due),
                _ => {}
            }
        }
    }
}
