//! `services`: write keys on entry, and on an interval while their node is active.

use super::*;

/// Each with the time at which it is due.
#[derive(Debug)]
pub(crate) struct ServicesOp(Box<[(Service, Slot<Micros>)]>);

pub(super) fn compile(services: &Services, compiler: &mut Compiler, node: NodeId) -> ServicesOp {
    let compiled = (0..).zip(&services.0).map(|(place, Service { every, set })| {
        let service = Service { every: compiler.seconds(every), set: compiler.assignments(set).into() };
        (service, compiler.program.slots.deadline(node, Purpose::ServiceDue(place)))
    });
    ServicesOp(compiled.collect())
}

impl Kind for ServicesOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let mut reads = Reads::NOTHING;
        for (Service { every, set }, _) in &self.0 {
            reads.entry |= shaper.writes(set) | shaper.values(every.formulas());
            reads.awaited |= shaper.asked(set.iter().map(|each| &each.value).chain(every.formulas()));
        }
        let inside = Inside::new(Acts, InTurn, [Hears; 2], Aborts::Never, Duties::SERVES | Duties::CLEANS_UP);
        inside.shape(reads, Ready::Always, Rests::Never)
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        thinker.await_reads_of(op).inspect_err(|_| witness.note(thinker, op.index, Reason::Unanswered))?;
        Ok(Some(Outlook::Start))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.await_reads_of(op)?;
        self.0.iter().for_each(|service| thinker.run_service(service, thinker.now));
        Ok(op.inside())
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        self.0.iter().for_each(|(_, due)| thinker.set_quietly(*due, 0));
    }
}

impl Thinker<'_> {
    /// Its next interval counts from when it was `due`, so a step that comes late does not slow its rate.
    fn run_service(&mut self, (service, next): &(Service, Slot<Micros>), due: Micros) {
        self.assign(&service.set);
        let interval = self.duration(&service.every).max(1);
        self.arm(*next, self.now + interval - (self.now - due) % interval);
    }

    /// Those of the op and of its ancestors, outermost first.
    pub(crate) fn run_due_services(&mut self, index: OpIndex) {
        let op = self.program.op(index);
        if op.links.serviced_by != NO_OP {
            self.run_due_services(op.links.serviced_by);
        }
        let OpKind::Services(ServicesOp(services)) = &op.kind else { return };
        for service in services {
            match self.get(service.1) {
                // An edit has added it.
                0 => self.run_service(service, self.now),
                due if due <= self.now => self.run_service(service, due),
                _ => {}
            }
        }
    }
}
