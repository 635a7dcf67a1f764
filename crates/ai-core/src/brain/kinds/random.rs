//! `random`: its children in an order drawn by their weights, until one succeeds.

use super::*;

#[derive(Debug)]
pub(crate) struct RandomOp {
    children: Box<[OpIndex]>,
    weights: Box<[f32]>,
    /// One for each child.
    tried: Slot<bool>,
    pub no_repeat: Option<NoRepeat>,
}

pub(super) fn compile(random: &Random, compiler: &mut Compiler, node: NodeId) -> RandomOp {
    compiler.needs_random_stream();
    let tried = compiler.program.slots.flags(compiler.child_nodes(node), Purpose::WasTried);
    let no_repeat = NoRepeat::compile(random.no_repeat, compiler, node);
    RandomOp {
        children: compiler.children(node),
        weights: random.weights.as_slice().into(),
        tried,
        no_repeat,
    }
}

impl Kind for RandomOp {
    fn shape(&mut self, _: &mut Shaper) -> Shape {
        let inside = Inside::new(Acts, AtRandom, [Hears, Ends(true)], Aborts::Never, Duties::NONE);
        inside.shape(Reads::NOTHING, Ready::Varies, Rests::Choosing)
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.clear(self.tried, self.children.len());
        Ok(Mode::Choosing.at(op.index))
    }

    fn choose(&self, thinker: &mut Thinker, op: &Op, _: u32) -> Flow<Cursor> {
        let child = match &self.no_repeat {
            Some(no_repeat) => self.draw_unrepeated(thinker, no_repeat)?,
            None => self.draw(thinker, |_, _| true),
        };
        let Some(child) = child else { return Ok(thinker.exit(op, false)) };
        thinker.set(self.tried.at(child), true);
        Ok(Mode::Entering.at(self.children[child]))
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, _: ChildEnd) -> Flow<Cursor> {
        Ok(if self.untried(thinker).next().is_some() {
            Mode::Choosing.at(op.index)
        } else {
            thinker.exit(op, false)
        })
    }

    fn after_edit(&self, thinker: &mut Thinker, _: &Op, active: &[bool]) {
        if let Some(running) = self.children.iter().position(|child| active[*child as usize]) {
            thinker.set(self.tried.at(running), true);
        }
    }
}

impl RandomOp {
    #[inline(always)]
    fn draw(&self, thinker: &mut Thinker, is_among: impl Fn(&Thinker, usize) -> bool) -> Option<usize> {
        let (fraction, thinker) = (thinker.random(), &*thinker);
        let among = || self.untried(thinker).filter(|(child, _)| is_among(thinker, *child));
        pick_by_weight(among(), fraction * among().map(|(_, weight)| weight).sum::<f64>())
    }

    /// A child that is not ready does not count as started.
    #[inline(never)]
    fn draw_unrepeated(&self, thinker: &mut Thinker, no_repeat: &NoRepeat) -> Flow<Option<usize>> {
        let has_others = self.untried(thinker).any(|(child, _)| !no_repeat.leaves_out(thinker, child));
        let stream = thinker.stream();
        let drawn =
            self.draw(thinker, |thinker, child| !(has_others && no_repeat.leaves_out(thinker, child)));
        let Some(child) = drawn else { return Ok(None) };
        if thinker.is_ready(self.children[child], None).inspect_err(|_| thinker.rewind_stream(stream))? {
            no_repeat.note_start(thinker, child);
        }
        Ok(drawn)
    }

    fn untried(&self, thinker: &Thinker) -> impl Iterator<Item = (usize, f64)> {
        let weights = self.weights.iter().map(|weight| f64::from(*weight)).enumerate();
        weights.filter(|(child, _)| !thinker.get(self.tried.at(*child)))
    }
}
