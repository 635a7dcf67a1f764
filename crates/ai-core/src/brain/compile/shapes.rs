//! Asks each op for its shape, from the leaves up, and adds up what each subtree reads.

use super::Compiler;
use crate::brain::kinds::{OpKind, dispatch};
use crate::brain::program::{
    Aborts, ConditionIndex, Duties, Mask, NO_OP, OpIndex, Purpose, Reads, Ready, Shape, Store,
};
use crate::model::{Assignment, Candidates, Formula, Outlook, Visit};
use crate::value::{ValueType, VariableId};

/// What a kind has to hand for its shape. Each way of reading gives the changes that can alter the result.
pub(crate) struct Shaper<'s, 'a> {
    pub compiler: &'s mut Compiler<'a>,
    pub index: OpIndex,
    /// What the op's children read, as far as it looks at them.
    pub children: Reads,
    /// The ops after this one, last first.
    later: &'s [Subtree],
}

/// What is known of an op once its children are.
#[derive(Clone, Copy)]
struct Subtree {
    shape: Shape,
    /// `ahead` and `entry` take in the children's.
    reads: Reads,
    starts: bool,
    /// Whether it might succeed at once although it starts, when the `do` at its head is disabled.
    may_pass: bool,
}

impl Shaper<'_, '_> {
    fn subtree(&self, op: OpIndex) -> &Subtree {
        &self.later[self.compiler.program.ops.len() - 1 - op as usize]
    }

    /// That of an op inside this one.
    pub(crate) fn shape_of(&self, op: OpIndex) -> &Shape {
        &self.subtree(op).shape
    }

    pub(crate) fn always_starts(&self, op: OpIndex) -> bool {
        self.subtree(op).starts
    }

    pub(crate) fn as_first_child(&self) -> Ready {
        Ready::always_if(self.always_starts(self.index + 1))
    }

    pub(crate) fn truth(&mut self, condition: impl Into<Option<ConditionIndex>>) -> Mask {
        let Compiler { watches, program, .. } = self.compiler;
        condition.into().map_or(0, |index| watches.truth(&program.conditions[index as usize].formula.expr))
    }

    pub(crate) fn values<'f>(&mut self, formulas: impl IntoIterator<Item = &'f Formula>) -> Mask {
        formulas.into_iter().fold(0, |mask, formula| mask | self.compiler.watches.value(&formula.expr))
    }

    pub(crate) fn candidates(&mut self, variable: Option<VariableId>) -> Mask {
        let Compiler { watches, program, .. } = self.compiler;
        variable.map_or(0, |variable| match &program.variables[variable.index()].source {
            Candidates::List(list) => watches.key(*list),
            Candidates::Points(points) => watches.value(&points.circle[0]) | watches.value(&points.circle[1]),
        })
    }

    pub(crate) fn has_points(&self, variable: Option<VariableId>) -> bool {
        variable.is_some_and(|variable| self.compiler.program.variables[variable.index()].pin.is_some())
    }

    /// Whether anything inside the op has a `claim`.
    pub(crate) fn has_claims(&self) -> bool {
        let program = &self.compiler.program;
        program.claims.last().is_some_and(|first| program.contains(self.index, *first))
    }

    /// Whether anything inside it reads a question, or it has done so itself.
    pub(crate) fn has_questions(&self) -> bool {
        self.compiler.program.contains(self.index, self.compiler.watches.first_to_ask)
    }

    /// The keys written count too: once the host changes one, writing it back is no longer nothing. A firing never is.
    pub(crate) fn writes(&mut self, assignments: &[Assignment]) -> Mask {
        let layout = self.compiler.layout;
        let keys = assignments
            .iter()
            .map(|each| each.key)
            .filter(|key| layout.place(*key).kind != ValueType::Trigger);
        keys.fold(0, |mask, key| mask | self.compiler.watches.key(key))
            | self.values(assignments.iter().map(|each| &each.value))
    }

    /// For [`Reads::awaited`].
    pub(crate) fn asked<'f>(&self, formulas: impl IntoIterator<Item = &'f Formula>) -> u64 {
        let mut bits = 0;
        let mut note = |key| bits |= self.compiler.layout.place(key).asked.map_or(0, |number| 1 << number);
        formulas.into_iter().for_each(|formula| formula.expr.for_each_key(&mut note));
        bits
    }

    /// Fills in `children`, and returns whether looking at them usually takes a search.
    fn sum_children(&mut self) -> bool {
        let program = &self.compiler.program;
        let (visit, mut searches) = (program.op(self.index).visit, false);
        // A child that always starts hides the later ones, until one of its actions is disabled.
        let (mut is_usually_looked_at, mut can_be_looked_at) = (true, true);
        for index in program.children(self.index) {
            let child = *self.subtree(index);
            self.children.entry |= child.reads.entry;
            self.children.ahead |= if can_be_looked_at { child.reads.ahead } else { 0 };
            searches |= is_usually_looked_at && program.op(index).links.searches;
            let hides_the_rest = child.starts && matches!(visit, Visit::WhilePassing | Visit::WhileFailing);
            if hides_the_rest || visit == Visit::First {
                let may_go_on =
                    visit.goes_on(Outlook::Fail) || (child.may_pass && visit.goes_on(Outlook::Pass));
                (is_usually_looked_at, can_be_looked_at) = (false, can_be_looked_at && may_go_on);
            }
        }
        searches
    }
}

impl Compiler<'_> {
    /// Fills in the program's shapes, and the links that follow from an op's own subtree. Returns what each reads.
    pub(super) fn shape_ops(&mut self) -> Vec<Reads> {
        let (mut later, mut next_shield) = (Vec::<Subtree>::new(), NO_OP);
        for index in (0..self.program.ops.len() as OpIndex).rev() {
            let mut kind = std::mem::replace(&mut self.program.ops[index as usize].kind, OpKind::VACANT);
            self.watches.reader = Some(index);
            let mut shaper = Shaper { compiler: self, index, children: Reads::NOTHING, later: &later };
            let searches = shaper.sum_children();
            let shape: Shape = dispatch!(&mut kind, kind => kind.shape(&mut shaper));
            let (children, ahead) = (shaper.children, shape.reads.ahead | shaper.children.ahead);
            let entry = shape.reads.entry | children.entry | ahead | shape.reads.active;

            let starts = shape.ready == Ready::Always && shape.reads.awaited == 0;
            let op = &mut self.program.ops[index as usize];
            (op.kind, op.links.awaits) = (kind, shape.reads.awaited);
            op.links.starts = starts && self.fast_paths;
            op.links.searches = !starts && (searches || shape.ready == Ready::BySearch);
            op.links.aborts_between = matches!(shape.aborts(), Aborts::Throughout | Aborts::ForEarlierChild);
            op.links.held = (shape.aborts() != Aborts::Never && next_shield < op.end)
                .then(|| self.program.slots.mark(op.node, Purpose::AbortIsHeld(op.layer), Store::Flag));
            if shape.has(Duties::SHIELDS) {
                next_shield = index;
            }
            let first_may_pass = shape.inside.and(later.last()).is_some_and(|first| first.may_pass);
            let may_pass = op.visit == Visit::WhileFailing || shape.rewrites() || first_may_pass;
            later.push(Subtree { shape, reads: Reads { ahead, entry, ..shape.reads }, starts, may_pass });
        }
        self.watches.reader = None;
        self.program.shapes = later.iter().rev().map(|subtree| subtree.shape).collect();
        later.iter().rev().map(|subtree| subtree.reads).collect()
    }
}
