//! A brain's nodes and goals as they were written, numbered as its program numbers them.

use std::borrow::Cow;

use crate::model::{
    ActionRule, BrainBody, DomainAction, Goal, GoalRule, Model, Node, NodeKind, Seconds, UtilityOption,
};
use crate::value::BrainId;

#[derive(Clone, Copy)]
pub(super) enum Authored<'a> {
    Node(&'a Node, Role<'a>),
    Goal(&'a Goal, &'a GoalRule),
}

/// What a node is to its parent.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    Child,
    /// The top node of that brain.
    Body(BrainId),
    Weighted(f32),
    Branch {
        loops: bool,
    },
    Option(&'a UtilityOption),
    Action(&'a DomainAction, &'a ActionRule),
}

/// Empty for a brain that cannot be an agent's own.
pub(super) fn nodes_of(model: &Model, brain: BrainId) -> Vec<Authored<'_>> {
    let (mut nodes, mut pending) = (Vec::new(), Vec::new());
    if let Some(BrainBody::Runnable(root)) = model.brains.get(brain.index()).map(|brain| &brain.body) {
        pending.push(Authored::Node(root, Role::Body(brain)));
    }
    while let Some(next) = pending.pop() {
        nodes.push(next);
        let first_child = pending.len();
        if let Authored::Node(node, _) = next {
            push_children(model, &node.kind, &mut pending);
        }
        pending[first_child..].reverse();
    }
    nodes
}

fn push_children<'a>(model: &'a Model, kind: &'a NodeKind, list: &mut Vec<Authored<'a>>) {
    match kind {
        NodeKind::Run { brain, body, .. } => list.push(Authored::Node(body, Role::Body(*brain))),
        NodeKind::Sequence(children) | NodeKind::Selector(children) | NodeKind::Priority { children, .. } => {
            list.extend(children.iter().map(|node| Authored::Node(node, Role::Child)));
        }
        NodeKind::Random(children) => {
            list.extend(children.iter().map(|(weight, node)| Authored::Node(node, Role::Weighted(*weight))));
        }
        NodeKind::Parallel(branches) => {
            list.extend(
                branches.iter().map(|(loops, node)| Authored::Node(node, Role::Branch { loops: *loops })),
            );
        }
        NodeKind::Utility(set) => {
            list.extend(set.options.iter().map(|option| Authored::Node(&option.node, Role::Option(option))));
        }
        NodeKind::Goap(domain) => {
            let rules = &model.domains[domain.rules.index()];
            list.extend(domain.goals.iter().zip(&rules.goals).map(|(goal, rule)| Authored::Goal(goal, rule)));
            let actions = domain.actions.iter().zip(&rules.actions);
            list.extend(
                actions.map(|(action, rule)| Authored::Node(&action.node, Role::Action(action, rule))),
            );
        }
        _ => {}
    }
}

impl<'a> Authored<'a> {
    /// Its name, or else the fewest words that tell it from its neighbours.
    pub(super) fn label(self, model: &'a Model) -> Cow<'a, str> {
        let (node, role) = match self {
            Self::Goal(_, rule) => return Cow::Borrowed(&rule.name),
            Self::Node(node, role) => (node, role),
        };
        let brain_name = |brain: BrainId| Cow::Borrowed(model.brains[brain.index()].name.as_str());
        match (&node.name, &node.kind, role) {
            (Some(name), ..) => Cow::Borrowed(name),
            (_, NodeKind::Do { action, .. }, _) => Cow::Borrowed(&model.actions[action.index()].name),
            (_, NodeKind::Run { brain, .. }, _) => brain_name(*brain),
            (_, NodeKind::Wait(seconds), _) => format!("wait {}", seconds_text(seconds)).into(),
            (_, NodeKind::Until(condition), _) => format!("until {}", condition.text).into(),
            (_, NodeKind::Check(condition), _) => format!("check {}", condition.text).into(),
            (_, NodeKind::Log(text), _) => format!("log {text}").into(),
            (_, NodeKind::Finish { success }, _) => format!("finish {}", result_text(*success)).into(),
            (_, NodeKind::Set(assignments), _) => {
                let keys: Vec<&str> =
                    assignments.iter().map(|each| &*model.keys[each.key.index()].name).collect();
                format!("set {}", keys.join(", ")).into()
            }
            (.., Role::Body(brain)) => brain_name(brain),
            _ => self.kind().name().into(),
        }
    }

    pub(super) fn kind(self) -> super::NodeKind {
        use super::NodeKind as Kind;
        let Self::Node(node, _) = self else { return Kind::Goal };
        match node.kind {
            NodeKind::Do { .. } => Kind::Do,
            NodeKind::Wait(_) => Kind::Wait,
            NodeKind::Until(_) => Kind::Until,
            NodeKind::Check(_) => Kind::Check,
            NodeKind::Set(_) => Kind::Set,
            NodeKind::Log(_) => Kind::Log,
            NodeKind::Finish { .. } => Kind::Finish,
            NodeKind::Run { .. } => Kind::Run,
            NodeKind::Sequence(_) => Kind::Sequence,
            NodeKind::Selector(_) => Kind::Selector,
            NodeKind::Priority { .. } => Kind::Priority,
            NodeKind::Random(_) => Kind::Random,
            NodeKind::Parallel(_) => Kind::Parallel,
            NodeKind::Utility(_) => Kind::Utility,
            NodeKind::Goap(_) => Kind::Goap,
        }
    }
}

pub(super) fn seconds_text(seconds: &Seconds) -> String {
    match seconds {
        Seconds::Exactly(formula) => formula.text.to_string(),
        Seconds::Between(bounds) => format!("[{}, {}]", bounds[0].text, bounds[1].text),
    }
}

pub(super) fn result_text(success: bool) -> &'static str {
    if success { "success" } else { "failure" }
}
