//! What the gates around and before an action say of every moment at which it runs.

use std::collections::BTreeSet;
use std::iter::successors;

use indexmap::IndexSet;

use super::logic::{Logic, is_opaque};
use super::specimen::KeyUse;
use crate::brain::Program;
use crate::check::{Conduct, Footprint};
use crate::expr::Expr;
use crate::model::{Decorators, Gate, Model, Node, Rewrite, children};
use crate::value::{ActionId, KeyId, NodeId};

/// For each action among the atoms: it is not running, or all holds that [`Gates::around`] says of one of its `do`s. And
/// if the brain has no `parallel`, no two of them run at once.
pub(super) fn of(
    model: &Model,
    program: &Program,
    nodes: &[Node],
    footprints: &[Footprint],
    keys: &[KeyUse],
    atoms: &mut IndexSet<Expr>,
) -> Vec<(usize, Logic)> {
    let doing = atoms.iter().enumerate().filter_map(|(number, atom)| match atom {
        Expr::Doing(action) => Some((number, *action)),
        _ => None,
    });
    let doing: Vec<(usize, ActionId)> = doing.collect();
    // Phase 2 tests a `while` before the brain writes, and a settle does not test it after an answer.
    let is_asked = |key: KeyId| model.keys.get(key.index()).is_some_and(|key| key.ask.is_some());
    let asked: BTreeSet<KeyId> = keys.iter().map(|used| used.key).filter(|key| is_asked(*key)).collect();
    let changing = keys.iter().filter(|used| used.is_brains || used.is_trigger || used.late_writer.is_some());
    let unsteady = changing.map(|used| used.key).chain(asked.iter().copied()).collect();
    let gates = Gates { nodes, footprints, unsteady, asked };

    let mut guarantees = Vec::new();
    for &(number, action) in &doing {
        let calls = program
            .ops
            .iter()
            .filter(|op| program.call_at(op.index).is_some_and(|call| call.action == action));
        let mut ways = vec![Logic::Atom(number).negated()];
        ways.extend(calls.map(|call| gates.around(call.node, atoms)));
        if program.strands.len() == 1 {
            let others =
                doing.iter().filter(|(other, _)| *other != number).map(|(other, _)| Logic::Atom(*other));
            guarantees.push((
                number,
                Logic::All(vec![Logic::Atom(number), Logic::Any(others.collect())]).negated(),
            ));
        }
        guarantees.push((number, Logic::Any(ways)));
    }
    guarantees
}

struct Gates<'a> {
    nodes: &'a [Node],
    footprints: &'a [Footprint<'a>],
    /// The keys that may change between the start of a step and the end of its settles.
    unsteady: BTreeSet<KeyId>,
    asked: BTreeSet<KeyId>,
}

impl Gates<'_> {
    /// Each `while` above the leaf holds, and no child of a priority is open that would have taken over for good.
    fn around(&self, leaf: NodeId, atoms: &mut IndexSet<Expr>) -> Logic {
        let (mut facts, mut below) = (Vec::new(), None);
        for id in successors(Some(leaf), |id| self.nodes[id.index()].parent) {
            let node = &self.nodes[id.index()];
            if below.is_some_and(|child| self.may_hold_up_aborts(id, child)) {
                break;
            }
            let mut terms = Vec::new();
            let conditions = node.decorators.gate.iter().flat_map(|gate| &gate.only_while);
            conditions.for_each(|condition| add_terms(&condition.expr, &mut terms));
            // While one term waits for an answer, those after it are not tested.
            let tested = terms.into_iter().take_while(|term| !self.may_wait(term));
            facts.extend(tested.filter(|term| self.is_steady(term)).map(|term| Logic::of(term, atoms)));
            if self.footprints[id.index()].conduct == Conduct::PrefersEarlier {
                let earlier = children(self.nodes, id).take_while(|child| Some(*child) != below);
                for conditions in earlier.map_while(|child| self.all_that_bars(child)) {
                    facts.push(Logic::All(conditions.map(|it| Logic::of(it, atoms)).collect()).negated());
                }
            }
            below = Some(id);
        }
        Logic::All(facts)
    }

    /// Whether something uninterruptible may be running inside the node whenever that child is.
    fn may_hold_up_aborts(&self, node: NodeId, child: NodeId) -> bool {
        let shields = |node: &Node| node.decorators.gate.as_ref().is_some_and(|gate| gate.uninterruptible);
        let inside = &self.nodes[node.index() + 1..self.nodes[node.index()].end.index()];
        let is_parallel = self.footprints[node.index()].conduct == Conduct::RunsAll;
        shields(&self.nodes[child.index()]) || (is_parallel && inside.iter().any(shields))
    }

    /// The child's `if` and `while`, if they are steady and nothing else can keep it from being ready.
    fn all_that_bars(&self, child: NodeId) -> Option<impl Iterator<Item = &Expr>> {
        let Gate { lets, uninterruptible: _, only_if, only_while, cooldown, claim, chance } =
            self.nodes[child.index()].decorators.gate.as_ref()?;
        let is_plain = lets.is_empty() && cooldown.is_none() && claim.is_empty() && chance.is_none();
        let conditions = only_if.iter().chain(only_while).map(|condition| &condition.expr);
        (is_plain && conditions.clone().all(|it| self.is_steady(it)) && self.never_fails(child))
            .then_some(conditions)
    }

    /// Past its own gate, and with nothing to wait for as it is looked into. It knows only the plainest ways to say that.
    fn never_fails(&self, id: NodeId) -> bool {
        let (decorators, footprint) = (&self.nodes[id.index()].decorators, &self.footprints[id.index()]);
        let Decorators { gate: _, finally: None, timeout: None, result, looping: None, services: None } =
            decorators
        else {
            return false;
        };
        let is_sure =
            |child: NodeId| self.nodes[child.index()].decorators.gate.is_none() && self.never_fails(child);
        match (footprint.conduct, result) {
            (Conduct::Acts, Some(Rewrite::Success)) => {
                footprint.expressions.iter().all(|(_, it)| self.is_steady(it))
            }
            (Conduct::FailsByChildren, None) => children(self.nodes, id).all(is_sure),
            _ => false,
        }
    }

    fn is_steady(&self, expr: &Expr) -> bool {
        !expr.has(&|part| is_opaque(part) || matches!(part, Expr::Key(key) if self.unsteady.contains(key)))
    }

    fn may_wait(&self, expr: &Expr) -> bool {
        expr.has(&|part| {
            matches!(part, Expr::Question(_)) || matches!(part, Expr::Key(key) if self.asked.contains(key))
        })
    }
}

/// Those of the condition's `and`, in order.
fn add_terms<'a>(condition: &'a Expr, terms: &mut Vec<&'a Expr>) {
    match condition {
        Expr::Belief(..) | Expr::All(_) => {
            condition.operands().iter().for_each(|term| add_terms(term, terms))
        }
        _ => terms.push(condition),
    }
}
