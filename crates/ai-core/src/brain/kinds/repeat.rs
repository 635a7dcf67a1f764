//! `repeat` and `retry`, and the loop that starts a brain or a side branch again. Each makes one pass a tick at most.

use super::*;

#[derive(Debug)]
pub(crate) struct LoopOp {
    pub(super) looping: Looping,
    /// The count so far, if there is a limit.
    passes: Option<Slot<u32>>,
    /// The tick in which the pass began.
    began: Slot<u32>,
}

pub(super) fn compile(looping: Looping, layer: Layer, compiler: &mut Compiler, node: NodeId) -> LoopOp {
    let slots = &mut compiler.program.slots;
    let began = slots.mark(node, Purpose::PassBeganInTick(layer), Store::Count);
    slots.pass_ticks.push(began);
    LoopOp { looping, passes: looping.limit.map(|_| slots.mark(node, Purpose::Passes, Store::Count)), began }
}

impl Kind for LoopOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        // A pass that changed nothing sleeps until something could make the next one differ.
        let reads = Reads { ahead: 0, entry: 0, active: shaper.children.entry, awaited: 0 };
        let again = if self.passes.is_some() { Hears } else { Chooses };
        let results = [false, true]
            .map(|success| if self.looping.again[usize::from(success)] { again } else { Ends(success) });
        let inside = Inside::new(Acts, InTurn, results, Aborts::Never, Duties::NONE);
        inside.shape(reads, shaper.as_first_child(), Rests::Looping)
    }

    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(thinker.outlook(op.index + 1, witness)?.looped(self.looping)))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        if let Some(passes) = self.passes {
            thinker.set_quietly(passes, 0);
        }
        Ok(self.begin_pass(thinker, op))
    }

    #[inline(always)]
    fn choose(&self, thinker: &mut Thinker, op: &Op, _: u32) -> Flow<Cursor> {
        if thinker.is_this_tick(self.began) {
            thinker.notes |= if self.passes.is_some() { Notes::AGAIN } else { Notes::YIELDED };
        } else if thinker.has_firings() && thinker.has_just_reacted(op.index) {
            // The next pass must not see again the trigger that this one acted on.
            thinker.notes |= Notes::AGAIN;
        } else {
            return Ok(self.begin_pass(thinker, op));
        }
        Ok(Mode::Yielded.at(op.index))
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        Ok(self.after_pass(thinker, op, end.success, self.looping.limit))
    }

    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        !thinker.is_this_tick(self.began)
    }

    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {
        if let Some(passes) = self.passes.filter(|_| active[op.index as usize]) {
            thinker.set_quietly(passes, thinker.get(passes).max(1));
        }
    }
}

impl LoopOp {
    #[inline(always)]
    pub(super) fn after_pass(&self, thinker: &Thinker, op: &Op, success: bool, limit: Option<u32>) -> Cursor {
        let has_more = self.passes.map(|passes| thinker.get(passes)) < limit;
        if has_more { Mode::Choosing.at(op.index) } else { thinker.exit(op, success) }
    }

    #[inline(always)]
    fn begin_pass(&self, thinker: &mut Thinker, op: &Op) -> Cursor {
        thinker.set_to_this_tick(self.began);
        if let Some(passes) = self.passes {
            thinker.set_quietly(passes, thinker.get(passes).saturating_add(1));
        }
        op.inside()
    }
}
