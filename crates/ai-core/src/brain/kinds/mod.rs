//! A file for each kind of node and each decorator: its state, its shape, its moves, and what stands in its way.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod action;
mod check;
mod cooldown;
mod counted_loop;
mod finally;
mod finish;
mod forget;
mod full_gate;
mod gate;
mod goap;
mod log;
mod no_repeat;
mod parallel;
mod priority;
mod random;
mod repeat;
mod result;
mod resume;
mod run;
mod selector;
mod sequence;
mod services;
mod set;
pub(crate) mod states;
mod timeout;
mod until;
mod utility;
mod wait;

pub(crate) use goap::*;
pub(crate) use no_repeat::NoRepeat;
pub(crate) use resume::{Bookmark, Resume};
pub(crate) use utility::*;

use crate::brain::compile::{Compiler, Shaper};
use crate::brain::program::{After::*, OnEntry::*, Picks::*, *};
use crate::brain::think::*;
use crate::expr::Expr;
use crate::model::*;
use crate::value::{ActionId, KeyId, Micros, NodeId, Value, micros};

/// What an op does. Its shape says which of the moves are asked of it.
///
/// A move reads first and changes state last, so that one which parks can simply be made again.
#[expect(unused_variables, reason = "the names are for the kinds to read")]
pub(crate) trait Kind {
    /// Asked once, after the op's children have been.
    fn shape(&mut self, shaper: &mut Shaper) -> Shape;

    /// What entering the op would do, with the reason if that is nothing. `None` leaves it to the children.
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        Ok(None)
    }

    /// Needed unless the op [`Passes`] on entry. Returns where the cursor goes.
    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        debug_assert!(thinker.program.shape(op.index).enters(Passes), "{op:?} has no `enter`");
        Ok(op.inside())
    }

    /// Needed if a cursor can be choosing at the op. `detail` is that cursor's.
    fn choose(&self, thinker: &mut Thinker, op: &Op, detail: u32) -> Flow<Cursor> {
        Ok(missing("choose", op.inside()))
    }

    /// Needed if a cursor can be waiting at the op.
    fn has_finished_waiting(&self, thinker: &mut Thinker) -> bool {
        missing("has_finished_waiting", true)
    }

    /// Takes a result that the op [`Hears`].
    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        Ok(thinker.end(op.index, end.success, end.phase))
    }

    /// Needed if the op [`Aborts`]. `child` is an ordinal: that of the active child if the cursor `is_inside` one.
    fn abort(&self, thinker: &mut Thinker, op: &Op, child: u32, is_inside: bool) -> Flow<Abort> {
        Ok(missing("abort", None))
    }

    /// Needed if it aborts [`ByChild`](Aborts::ByChild): whether the trigger can bear on that, inside that child.
    fn abort_reads(&self, program: &Program, child: u32, trigger: KeyId) -> bool {
        missing("abort_reads", true)
    }

    /// Runs as the op ends through [`Thinker::end`], or is stopped.
    fn clean_up(&self, thinker: &mut Thinker, success: bool) {}

    /// Runs in its place as the op is stopped from above: `by` that op, or with its whole strand if that is `NO_OP`.
    fn stopped(&self, thinker: &mut Thinker, reason: StopReason, by: OpIndex) {
        self.clean_up(thinker, false);
    }

    /// For an op that shows as it is entered: whether an entry would get past it. It reads no more than the entry does.
    fn would_admit(&self, thinker: &mut Thinker, op: &Op) -> Flow<bool> {
        Ok(self.look(thinker, op, &mut ())? != Some(Outlook::Fail))
    }

    /// Whether a cursor that waits or has yielded at the op has had no chance to look at a trigger's firing.
    fn is_held_back(&self, thinker: &mut Thinker) -> bool {
        false
    }

    /// Mends the op's state after an edit, which may have made it active without its being entered. `active` is by op.
    fn after_edit(&self, thinker: &mut Thinker, op: &Op, active: &[bool]) {}
}

/// A child's result, on its way up.
#[derive(Clone, Copy)]
pub(crate) struct ChildEnd {
    /// The parent, and the child's ordinal.
    pub guard: Guard,
    pub success: bool,
    pub phase: Phase,
}

fn missing<T>(method: &str, meanwhile: T) -> T {
    debug_assert!(false, "a kind's shape calls for `{method}`, which it does not have");
    meanwhile
}

/// Declares [`OpKind`], and `dispatch!(&op.kind, kind => …)`, which is a `match` with that body in every arm.
macro_rules! op_kinds {
    ($($variant:ident($op:ty),)*) => {
        #[derive(Debug)]
        #[repr(u8)]
        pub(crate) enum OpKind { $($variant($op)),* }

        macro_rules! dispatch {
            ($any:expr, $kind:ident => $body:expr) => {{
                use $crate::brain::kinds::{Kind as _, OpKind};
                match $any { $(OpKind::$variant($kind) => $body),* }
            }};
        }
        pub(crate) use dispatch;
    };
}

op_kinds! {
    Do(action::DoOp),
    Wait(Box<wait::WaitOp>),
    Until(until::UntilOp),
    Check(check::CheckOp),
    Set(set::SetOp),
    Forget(Box<forget::ForgetOp>),
    Log(log::LogOp),
    Finish(finish::FinishOp),
    Run(run::RunOp),
    Sequence(sequence::SequenceOp),
    ResumingSequence(Box<sequence::ResumingSequenceOp>),
    Selector(selector::SelectorOp),
    Priority(Box<priority::PriorityOp>),
    Random(Box<random::RandomOp>),
    Parallel(parallel::ParallelOp),
    States(Box<states::MachineOp>),
    Utility(Box<UtilityOp>),
    Goap(Box<DomainOp>),
    Gate(Box<gate::GateOp>),
    FullGate(Box<full_gate::FullGateOp>),
    Finally(finally::FinallyOp),
    Timeout(Box<timeout::TimeoutOp>),
    Result(result::ResultOp),
    Loop(repeat::LoopOp),
    CountedLoop(Box<counted_loop::CountedLoopOp>),
    Services(services::ServicesOp),
}

impl OpKind {
    /// Holds an op's place while its own kind is being made or asked.
    pub(crate) const VACANT: Self = Self::Run(run::RunOp);
}

/// Compiles the node's kind, and its children.
pub(crate) fn compile_kind(compiler: &mut Compiler, node: NodeId) -> OpKind {
    match &compiler.nodes[node.index()].data {
        KindData::Do(leaf) => OpKind::Do(action::compile(leaf, compiler, node)),
        KindData::Wait(wait) => OpKind::Wait(wait::compile(wait, compiler, node).into()),
        KindData::Until(until) => {
            OpKind::Until(until::UntilOp(compiler.condition(node, "until", &until.condition), node))
        }
        KindData::Check(check) => {
            OpKind::Check(check::CheckOp(compiler.condition(node, "check", &check.condition)))
        }
        KindData::Set(set) => OpKind::Set(set::SetOp(compiler.assignments(&set.assignments))),
        KindData::Forget(forget) => OpKind::Forget(forget::compile(forget, compiler).into()),
        KindData::Log(_) => OpKind::Log(log::LogOp),
        KindData::Finish(finish) => OpKind::Finish(finish::FinishOp(finish.success)),
        KindData::Run(_) => compiler.over_children(node, OpKind::Run(run::RunOp)),
        KindData::Sequence(_) => sequence::compile(compiler, node),
        KindData::Selector(_) => compiler.over_children(node, OpKind::Selector(selector::SelectorOp)),
        KindData::Priority(data) => OpKind::Priority(priority::compile(data, compiler, node).into()),
        KindData::Random(random) => OpKind::Random(random::compile(random, compiler, node).into()),
        KindData::Parallel(parallel) => OpKind::Parallel(parallel::compile(parallel, compiler, node)),
        KindData::States(machine) => OpKind::States(states::compile(machine, compiler, node)),
        KindData::Utility(set) => OpKind::Utility(utility::compile(set, compiler, node)),
        KindData::Goap(domain) => OpKind::Goap(goap::compile(domain, compiler, node)),
        // A goal has no op. Its domain compiles it.
        KindData::Goal(_) => OpKind::VACANT,
    }
}

/// Outermost first.
pub(crate) fn compile_decorators(compiler: &mut Compiler, node: NodeId) -> Vec<(Layer, OpKind)> {
    let Decorators { gate, finally, timeout, result, looping, services } =
        &compiler.nodes[node.index()].decorators;
    let gate = gate.as_ref().map(|gate| {
        match gate.lets.is_empty() && gate.claim.is_empty() && compiler.bookmark(node).is_none() {
            true => OpKind::Gate(gate::compile(gate, compiler, node).into()),
            false => OpKind::FullGate(full_gate::compile(gate, compiler, node).into()),
        }
    });
    let finally =
        finally.as_ref().map(|it| OpKind::Finally(finally::FinallyOp(compiler.assignments(&it.0), node)));
    let timeout = timeout.as_ref().map(|it| OpKind::Timeout(timeout::compile(it, compiler, node).into()));
    let result = result.map(|rewrite| OpKind::Result(result::ResultOp(rewrite)));
    let looping = looping.as_ref().map(|Loop { looping, count }| {
        let inner = repeat::compile(*looping, Layer::Loop, compiler, node);
        match count {
            Some(count) => OpKind::CountedLoop(counted_loop::compile(inner, count, compiler, node).into()),
            None => OpKind::Loop(inner),
        }
    });
    let services = services.as_ref().map(|it| OpKind::Services(services::compile(it, compiler, node)));
    let layers = [Layer::Gate, Layer::Finally, Layer::Timeout, Layer::Result, Layer::Loop, Layer::Services];
    let kinds = [gate, finally, timeout, result, looping, services];
    layers.into_iter().zip(kinds).filter_map(|(layer, kind)| Some((layer, kind?))).collect()
}

/// The loop that starts a brain or a side branch again, however it ends.
pub(crate) fn compile_restart(compiler: &mut Compiler, node: NodeId) -> OpKind {
    OpKind::Loop(repeat::compile(Looping { again: [true; 2], limit: None }, Layer::Restart, compiler, node))
}

/// Enters the two kinds that most thinks enter, in line and with no jump through a table.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn enter_if_common(thinker: &mut Thinker, op: &Op) -> Option<Flow<Cursor>> {
    if let OpKind::Do(leaf) = &op.kind {
        return Some(leaf.enter(thinker, op));
    }
    if let (OpKind::Priority(priority), None) = (&op.kind, op.links.held) {
        return Some(priority.choose(thinker, op, 0));
    }
    None
}

/// What an op does once its abort has stopped its child.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Landing {
    Fail,
    /// It chooses again, with this as its cursor's detail.
    Choose(u32),
    Switch(Choice),
    Plan(PlanChange),
    /// It takes the transition with this number.
    Transition(u32),
}

impl Landing {
    #[inline(always)]
    pub(crate) fn land(self, thinker: &mut Thinker, op: &Op) -> Cursor {
        match self {
            Self::Fail => thinker.end(op.index, false, Phase::Aborts),
            Self::Choose(detail) => Mode::Choosing.with(op.index, detail),
            Self::Switch(choice) => thinker.switch_option(op.index, choice),
            Self::Plan(change) => thinker.land_plan(op.index, change),
            Self::Transition(number) => thinker.land_transition(op, number),
        }
    }
}
