//! `forget`: parks until the world has made the agent's senses forget a target, and then succeeds.

use super::*;
use crate::value::ValueType;

#[derive(Debug)]
pub(crate) struct ForgetOp(Formula);

pub(super) fn compile(forget: &Forget, compiler: &mut Compiler) -> ForgetOp {
    compiler.program.is_extended = true;
    ForgetOp(forget.target.clone())
}

impl Kind for ForgetOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        let reads = Reads { ahead: 0, entry: shaper.values([&self.0]), active: 0, awaited: 0 };
        Shape { reads, ready: Ready::Always, rests: Rests::Never, inside: None }
    }

    /// As with a `set`, a look cannot tell what follows.
    fn look(&self, _: &mut Thinker, _: &Op, _: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(Some(Outlook::Start))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        let target = thinker.read(|thinker| self.0.expr.value(&thinker.blackboard(), ValueType::Entity))?;
        let Some(target) = target.as_entity() else { return Ok(thinker.exit(op, true)) };
        // The world moves the cursor on, since the keys that name the target will have changed.
        thinker.extended().forgetting = Some((op.index, target));
        thinker.notes |= Notes::REQUESTING;
        Err(Parked)
    }
}
