//! The gate: `uninterruptible`, `if`, `while`, `cooldown` and `chance`.

use super::cooldown::CooldownClock;
use super::*;
use crate::value::is_endless;

#[derive(Debug)]
pub(crate) struct GateOp {
    uninterruptible: bool,
    pub only_if: Option<ConditionIndex>,
    pub only_while: Option<ConditionIndex>,
    pub clock: Option<CooldownClock>,
    chance: Option<Formula>,
}

pub(super) fn compile(gate: &Gate, compiler: &mut Compiler, node: NodeId) -> GateOp {
    if gate.chance.is_some() {
        compiler.needs_random_stream();
    }
    GateOp {
        uninterruptible: gate.uninterruptible,
        only_if: gate.only_if.as_ref().map(|formula| compiler.condition(node, "if", formula)),
        only_while: gate.only_while.as_ref().map(|formula| compiler.condition(node, "while", formula)),
        clock: gate.cooldown.as_ref().map(|cooldown| cooldown::compile(cooldown, compiler, node)),
        chance: gate.chance.clone(),
    }
}

impl Kind for GateOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let cooldown = self.clock.as_ref().map(|clock| &clock.cooldown);
        let (active, length) =
            (shaper.truth(self.only_while), cooldown.map_or(&[][..], |it| it.seconds.formulas()));
        let mut ahead = active | shaper.truth(self.only_if);
        if cooldown.is_some_and(|cooldown| cooldown.shared.is_some()) {
            ahead |= shaper.compiler.watches.cooldowns();
        }
        let (entry, awaited) = (shaper.values(self.chance.iter().chain(length)), shaper.asked(length));
        let reads = Reads { ahead, entry, active, awaited };

        let only_opens = !self.uninterruptible && cooldown.is_none();
        let ready = match (self.only_if, self.only_while) {
            _ if cooldown.is_some() || shaper.as_first_child() != Ready::Always => Ready::Varies,
            (None, None) => Ready::Always,
            (Some(test), None) | (None, Some(test)) if only_opens && self.chance.is_none() => {
                Ready::When(test)
            }
            _ => Ready::Varies,
        };
        let mut duties = Duties::NONE;
        duties.set(Duties::SHIELDS, self.uninterruptible);
        duties.set(Duties::CLEANS_UP, self.clock_from(CooldownStart::End).is_some());
        let entry = if self.clock_from(CooldownStart::Start).is_some() { Shows } else { Acts };
        let results = if only_opens { [false, true].map(Ends) } else { [Hears; 2] };
        let aborts = if self.only_while.is_some() { Aborts::InsideChild } else { Aborts::Never };
        let inside = Inside::new(entry, InTurn, results, aborts, duties);
        inside.shape(reads, ready, Rests::Never)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok((!self.is_open(thinker, op.index, witness)?).then_some(Outlook::Fail))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        if !self.is_open(thinker, op.index, &mut ())? {
            return Ok(thinker.exit(op, false));
        }
        thinker.await_reads_of(op)?;
        Ok(if self.rolls_high_enough(thinker)? { self.admit(thinker, op) } else { thinker.exit(op, false) })
    }

    #[inline(always)]
    fn abort(&self, thinker: &mut Thinker, _: &Op, _: u32, _: bool) -> Flow<Abort> {
        Ok((!thinker.test_any(self.only_while)?).then_some((StopReason::While, Landing::Fail)))
    }

    fn clean_up(&self, thinker: &mut Thinker, success: bool) {
        let after_success = self.clock_from(CooldownStart::Success).filter(|_| success);
        if let Some(clock) = self.clock_from(CooldownStart::End).or(after_success) {
            thinker.start_cooldown(clock);
        }
    }
}

impl Program {
    /// The condition that a plain gate tests first.
    pub(crate) fn first_condition_at(&self, op: OpIndex) -> Option<ConditionIndex> {
        if let OpKind::Gate(gate) = &self.op(op).kind { gate.only_if.or(gate.only_while) } else { None }
    }
}

impl GateOp {
    #[inline(always)]
    pub(super) fn rolls_high_enough(&self, thinker: &mut Thinker) -> Flow<bool> {
        let Some(chance) = &self.chance else { return Ok(true) };
        let odds = thinker.number(&chance.expr)?;
        Ok(!odds.is_nan() && thinker.random() < odds)
    }

    /// Enters it, once nothing stands in the way.
    #[inline(always)]
    pub(super) fn admit(&self, thinker: &mut Thinker, op: &Op) -> Cursor {
        thinker.use_condition(self.only_if);
        if let Some(clock) = self.clock_from(CooldownStart::Start) {
            thinker.start_cooldown(clock);
        }
        self.readmit(thinker, op)
    }

    /// The part of that which an entry that resumes makes too.
    #[inline(always)]
    pub(super) fn readmit(&self, thinker: &mut Thinker, op: &Op) -> Cursor {
        thinker.use_condition(self.only_while);
        if self.uninterruptible && !thinker.program.contains(thinker.fresh_shield, op.index) {
            thinker.fresh_shield = op.index;
        }
        op.inside()
    }

    fn clock_from(&self, moment: CooldownStart) -> Option<&CooldownClock> {
        self.clock.as_ref().filter(|clock| clock.cooldown.from == moment)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_open(
        &self,
        thinker: &mut Thinker,
        op: OpIndex,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        if !(thinker.passes(self.only_if, op, witness)? && thinker.passes(self.only_while, op, witness)?) {
            return Ok(false);
        }
        let ends = self.clock.as_ref().map_or(0, |clock| thinker.cooldown_end(clock));
        if thinker.now < ends {
            witness.note(thinker, op, Reason::Cooldown(ends));
            // Only a cooldown that will end is an excuse for doing nothing.
            if !is_endless(ends - thinker.now) {
                thinker.notes |= Notes::COOLING;
                thinker.wake_by(ends);
            }
        }
        Ok(thinker.now >= ends)
    }
}
