//! A gate that has a `let` or a `claim` too, or whose node can `resume`. It is an op of its own, so that other gates pay nothing for those.

use std::sync::Arc;

use super::gate::GateOp;
use super::*;
use crate::brain::Parting;
use crate::expr::LetName;
use crate::value::ValueType;

#[derive(Debug)]
pub(crate) struct FullGateOp {
    index: OpIndex,
    gate: GateOp,
    pub lets: Box<[Named]>,
    pub claim: Box<[ClaimPart]>,
    /// Whether it has a claim, and so has a node inside it.
    nests_claims: bool,
    bookmark: Option<Bookmark>,
}

/// One name of a `let`.
#[derive(Debug)]
pub(crate) struct Named {
    pub name: Arc<LetName>,
    formula: Formula,
    pub value: Slot<Value>,
    /// Whether its node is active or keeps its place, and has given it that value.
    pub is_bound: Slot<bool>,
}

pub(super) fn compile(gate: &Gate, compiler: &mut Compiler, node: NodeId) -> FullGateOp {
    let Program { slots, lets, is_extended, .. } = &mut compiler.program;
    *is_extended |= !gate.claim.is_empty();
    let named = gate.lets.iter().map(|(name, formula)| {
        let value = slots.unmarked(1);
        slots.positions.extend((name.kind == ValueType::Vec3 && !name.is_direction).then_some((value, None)));
        lets.resize(lets.len().max(name.id.index() + 1), value);
        lets[name.id.index()] = value;
        Named { name: name.clone(), formula: formula.clone(), value, is_bound: slots.unmarked(1) }
    });
    let (lets, claim) = (named.collect(), gate.claim.as_slice().into());
    FullGateOp {
        index: NO_OP,
        gate: gate::compile(gate, compiler, node),
        lets,
        claim,
        nests_claims: false,
        bookmark: compiler.bookmark(node),
    }
}

impl Kind for FullGateOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let (mut shape, model) = (self.gate.shape(shaper), shaper.compiler.model);
        self.index = shaper.index;
        self.nests_claims = !self.claim.is_empty() && shaper.has_claims();
        shape.reads.ahead |= shaper.values(self.lets.iter().map(|named| &named.formula));
        for part in &self.claim {
            let capacity = &model.slots[part.slot.index()].capacity;
            shape.reads.ahead |= shaper.compiler.watches.slot(part.slot)
                | shaper.values(part.formula().into_iter().chain([capacity]));
        }
        shaper.compiler.program.claims.extend(self.claim.first().map(|_| self.index));
        if let Some(inside) = &mut shape.inside {
            (inside.results, inside.duties) = ([Hears; 2], inside.duties | Duties::CLEANS_UP);
            // A trap holds the agent before it takes anything.
            inside.entry = if self.claim.is_empty() { inside.entry } else { Shows };
        }
        Shape { ready: Ready::Varies, ..shape }
    }

    #[inline(never)]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        let is_gathering = thinker.notes.contains(Notes::GATHERING);
        let earlier = if is_gathering { thinker.extended().wants.len() } else { 0 };
        let outlook = self.supposing_entered(thinker, witness, |thinker, witness| {
            if !self.passes(thinker, is_gathering, witness)? {
                return Ok(Outlook::Fail);
            }
            thinker
                .await_reads_of(op)
                .inspect_err(|_| witness.note(thinker, op.index, Reason::Unanswered))?;
            thinker.outlook(op.index + 1, witness)
        })?;
        if is_gathering && !outlook.is_ready() {
            thinker.extended().wants.truncate(earlier);
        }
        Ok(Some(outlook))
    }

    fn would_admit(&self, thinker: &mut Thinker, op: &Op) -> Flow<bool> {
        self.supposing_entered(thinker, &mut (), |thinker, witness| {
            Ok(self.passes(thinker, false, witness)? && thinker.await_reads_of(op).map(|()| true)?)
        })
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        if self.nests_claims {
            thinker.claim_together(op.index)?;
        }
        let (stream, resumes) = (thinker.stream(), self.resumes(thinker));
        if !resumes {
            self.forget_place(thinker);
        }
        let is_admitted = self.bind(thinker).and_then(|()| self.take(thinker, op));
        if !matches!(is_admitted, Ok(true)) {
            self.unbind(thinker);
        }
        // The same roll comes up when the move is made again.
        if !is_admitted.inspect_err(|_| thinker.rewind_stream(stream))? {
            return Ok(thinker.exit(op, false));
        }
        for named in &self.lets {
            thinker.set_quietly(named.is_bound, true);
            thinker.use_expression(&named.formula.expr);
        }
        if !self.claim.is_empty() {
            thinker.enter_stakes(op.index);
        }
        Ok(if resumes { self.gate.readmit(thinker, op) } else { self.gate.admit(thinker, op) })
    }

    fn abort(&self, thinker: &mut Thinker, op: &Op, child: u32, is_inside: bool) -> Flow<Abort> {
        self.gate.abort(thinker, op, child, is_inside)
    }

    fn clean_up(&self, thinker: &mut Thinker, success: bool) {
        self.forget_place(thinker);
        self.leave(thinker, success, Parting::Ended);
    }

    fn stopped(&self, thinker: &mut Thinker, reason: StopReason, _: OpIndex) {
        let is_for_good =
            matches!(reason, StopReason::BrainChanged | StopReason::Reloaded | StopReason::Despawned);
        self.leave(thinker, false, if is_for_good { Parting::Ended } else { Parting::Interrupted });
    }

    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {
        if !active[op.index as usize] {
            return self.unbind(thinker);
        }
        for named in &self.lets {
            if !thinker.get(named.is_bound) {
                let value = named.evaluate(&Blackboard { asked: None, ..thinker.blackboard() });
                thinker.set_quietly(named.value, value);
                thinker.set_quietly(named.is_bound, true);
            }
        }
    }
}

impl Named {
    fn evaluate(&self, board: &Blackboard<'_>) -> Value {
        self.formula.expr.value(board, self.name.kind)
    }
}

impl FullGateOp {
    fn resumes(&self, thinker: &Thinker) -> bool {
        self.bookmark.is_some_and(|bookmark| bookmark.place(thinker).is_some())
    }

    fn forget_place(&self, thinker: &mut Thinker) {
        self.bookmark.into_iter().for_each(|bookmark| bookmark.forget(thinker));
    }

    pub(crate) fn bind(&self, thinker: &mut Thinker) -> Flow<()> {
        let resumes = self.resumes(thinker);
        thinker.read(|thinker| {
            for named in &self.lets {
                if !(resumes && thinker.get(named.is_bound)) {
                    thinker.set_quietly(named.value, named.evaluate(&thinker.blackboard()));
                }
            }
        })
    }

    /// The names keep their values for as long as the node keeps its place.
    fn unbind(&self, thinker: &mut Thinker) {
        if self.bookmark.is_some_and(|bookmark| bookmark.is_kept(thinker)) {
            return;
        }
        for named in &self.lets {
            thinker.set_quietly(named.value, Value::Unset);
            thinker.set_quietly(named.is_bound, false);
        }
    }

    /// Looks with the names bound as an entry would bind them. The node may be active, with another candidate.
    pub(super) fn supposing_entered<T, W: Witness>(
        &self,
        thinker: &mut Thinker,
        witness: &mut W,
        look: impl FnOnce(&mut Thinker, &mut W) -> Flow<T>,
    ) -> Flow<T> {
        for named in &self.lets {
            let value = thinker.get(named.value);
            thinker.out.scratch.displaced.push(value);
        }
        let bound = self.bind(thinker).inspect_err(|_| witness.note(thinker, self.index, Reason::Unanswered));
        let seen = bound.and_then(|()| look(thinker, witness));
        for named in self.lets.iter().rev() {
            let value = thinker.out.scratch.displaced.pop().unwrap_or_default();
            thinker.set_quietly(named.value, value);
        }
        seen
    }

    /// Whether it is open, with its names bound. With `lists`, its claims are then among the agent's wants.
    pub(super) fn passes(
        &self,
        thinker: &mut Thinker,
        lists: bool,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        let is_open = match self.resumes(thinker) {
            true => thinker.passes(self.gate.only_while, self.index, witness)?,
            false => self.gate.is_open(thinker, self.index, witness)?,
        };
        match (is_open, self.claim.is_empty()) {
            (is_open, true) => Ok(is_open),
            (true, false) => thinker.can_claim(self.index, &self.claim, lists, witness),
            (false, false) => {
                thinker.lose_interest(self.index);
                Ok(false)
            }
        }
    }

    /// Adds its claims to the agent's wants, if it is open.
    pub(super) fn want(&self, thinker: &mut Thinker) -> Flow<bool> {
        self.supposing_entered(thinker, &mut (), |thinker, witness| self.passes(thinker, true, witness))
    }

    fn take(&self, thinker: &mut Thinker, op: &Op) -> Flow<bool> {
        if !self.claim.is_empty() {
            // A move that has parked may be made again in the same think.
            thinker.extended().wants.clear();
        }
        if !self.passes(thinker, true, &mut ())? {
            return Ok(false);
        }
        let is_admitted = thinker
            .await_reads_of(op)
            .and_then(|()| Ok(self.resumes(thinker) || self.gate.rolls_high_enough(thinker)?));
        match is_admitted {
            _ if self.claim.is_empty() => {}
            Ok(true) => thinker.take_wants()?,
            Ok(false) | Err(Parked) => thinker.extended().wants.clear(),
        }
        is_admitted
    }

    fn leave(&self, thinker: &mut Thinker, success: bool, parting: Parting) {
        self.gate.clean_up(thinker, success);
        self.unbind(thinker);
        if !self.claim.is_empty() {
            thinker.give_up_stakes(self.index, parting);
        }
    }
}

impl Program {
    pub(crate) fn full_gate_at(&self, op: OpIndex) -> Option<&FullGateOp> {
        if let OpKind::FullGate(gate) = &self.op(op).kind { Some(gate) } else { None }
    }

    /// Empty unless the op is a gate with a `claim`.
    pub(crate) fn claim_at(&self, op: OpIndex) -> &[ClaimPart] {
        self.full_gate_at(op).map_or(&[], |gate| &gate.claim)
    }
}
