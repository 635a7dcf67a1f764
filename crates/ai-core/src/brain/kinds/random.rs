//! `random`: its children in an order drawn by their weights, until one succeeds.

use super::*;

#[derive(Debug)]
pub(crate) struct RandomOp {
    children: Box<[OpIndex]>,
    weights: Box<[f32]>,
    /// One for each child.
    tried: Slot<bool>,
}

pub(super) fn compile(random: &Random, compiler: &mut Compiler, node: NodeId) -> RandomOp {
    compiler.needs_random_stream();
    let tried = compiler.program.slots.flags(compiler.child_nodes(node), Purpose::WasTried);
    RandomOp { children: compiler.children(node), weights: random.weights.as_slice().into(), tried }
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
        let point = thinker.random() * self.untried(thinker).map(|(_, weight)| weight).sum::<f64>();
        let Some(child) = pick_by_weight(self.untried(thinker), point) else { return Ok(op.exit(false)) };
        thinker.set(self.tried.at(child), true);
        Ok(Mode::Entering.at(self.children[child]))
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, _: ChildEnd) -> Flow<Cursor> {
        Ok(if self.untried(thinker).next().is_some() { Mode::Choosing.at(op.index) } else { op.exit(false) })
    }

    fn after_edit(&self, thinker: &mut Thinker, _: &Op, active: &[bool]) {
        if let Some(running) = self.children.iter().position(|child| active[*child as usize]) {
            thinker.set(self.tried.at(running), true);
        }
    }
}

impl RandomOp {
    fn untried(&self, thinker: &Thinker) -> impl Iterator<Item = (usize, f64)> {
        let weights = self.weights.iter().map(|weight| f64::from(*weight)).enumerate();
        weights.filter(|(child, _)| !thinker.get(self.tried.at(*child)))
    }
}
