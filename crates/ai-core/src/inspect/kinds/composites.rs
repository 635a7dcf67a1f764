//! What a `parallel`, a `run`, a `random` and a loop have to show beyond their shapes.

use crate::brain::{Layer, Mode, NoRepeat, OpIndex, OpKind, Program, Purpose, StrandPart};
use crate::inspect::view::AgentView;
use crate::model::KindData;
use crate::value::{BrainId, NodeId};

/// What an active `parallel` with `ends: all` or `ends: any` waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum ParallelWait {
    /// Each of these branches to succeed.
    All(Vec<NodeId>),
    /// One of these to end.
    Any(Vec<NodeId>),
    /// It has its result, and these branches cannot be interrupted.
    Stops(bool, Vec<NodeId>),
}

impl<'w> AgentView<'w> {
    /// `None` for any other node.
    pub fn parallel_wait(&self, node: NodeId) -> Option<ParallelWait> {
        let (program, (_, core)) = (self.program, self.program.ops_of(node)?);
        let strands = || program.branches(core).iter().map(|strand| program.strand(*strand));
        let part = strands().map(|strand| strand.part).find(|part| *part != StrandPart::Side)?;
        let mut cursors = program.cursors(self.agent.cursor, self.board.block);
        let cursor = cursors.find(|cursor| cursor.op == core && cursor.mode == Mode::Forked)?;
        let awaited = strands().filter(|strand| cursor.detail != 0 || strand.part == part);
        let awaited = awaited.map(|strand| program.op(strand.top).node).filter(|it| self.is_active(*it));
        match part {
            StrandPart::Main | StrandPart::Side => None,
            _ if cursor.detail != 0 => Some(ParallelWait::Stops(cursor.detail == 2, awaited.collect())),
            StrandPart::OneOfAll => Some(ParallelWait::All(awaited.collect())),
            StrandPart::OneOfAny => Some(ParallelWait::Any(awaited.collect())),
        }
    }

    /// Of a `run`: what has been replaced there, and its own `replace`. Each is a brain and its substitute.
    pub fn replacements(&self, node: NodeId) -> (Option<[BrainId; 2]>, &'w [[BrainId; 2]]) {
        match self.node(node).map(|node| &node.data) {
            Some(KindData::Run(run)) => {
                (run.in_place_of.map(|original| [original, run.brain]), &run.replacements)
            }
            _ => (None, &[]),
        }
    }

    /// Of an active `repeat` or `retry` whose count is an expression: the passes begun, and what that came to on entry.
    pub fn passes(&self, node: NodeId) -> Option<(u64, u64)> {
        let (program, block, (outer, core)) = (self.program, self.board.block, self.program.ops_of(node)?);
        let read = |purpose| Some(program.slots.store(node, purpose)?.read(program, block));
        let counts = (read(Purpose::Passes)?, read(Purpose::PassesWanted)?);
        let looping = (outer..core).find(|op| program.op(*op).layer == Layer::Loop)?;
        let mut cursors = program.cursors(self.agent.cursor, block);
        cursors.any(|cursor| program.is_active(looping, cursor)).then_some(counts)
    }
}

/// That of the `random` at the op.
pub(crate) fn no_repeat_at(program: &Program, op: OpIndex) -> Option<&NoRepeat> {
    if let OpKind::Random(random) = &program.op(op).kind { random.no_repeat.as_ref() } else { None }
}
