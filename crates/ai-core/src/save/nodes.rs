//! Which saved node is which node of a brain now, and whether what was running there can go on.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::alignment::{Edition, align};
use super::declarations::{ActionMatch, KeyMatch};
use super::format::{self, Stage};
use super::{SaveResult, entry, require};
use crate::brain::{BrainMeaning, Compiled, NodeMeaning, OpIndex, Program, Purpose};
use crate::limits::MAX_NODE_DEPTH;
use crate::model::Node;
use crate::value::{Added, BrainId, KeyId, NodeId, Value};

/// Well above what any library allows, and low enough that walking up from every position is quick.
const DEEPEST: usize = 4 * MAX_NODE_DEPTH;

pub(super) fn list(library: &Compiled, brain: BrainId) -> Vec<format::Node> {
    let (paths, program) = (library.paths(brain), library.program(brain));
    let has_points = |id: u32, node: &Node| {
        // A goal has no op.
        let (outer, _) = program.ops_of(NodeId(id)).or_else(|| program.ops_of(node.parent?))?;
        program.variables[program.op(outer).links.variable?.index()].pin
    };
    let nodes = (0..).zip(library.model.nodes(brain)).zip(&paths.steps).zip(&paths.kinds);
    let nodes = nodes.map(|(((id, node), step), kind)| format::Node {
        has_points: Added(has_points(id, node).is_some()),
        parent: node.parent.map(|parent| parent.0),
        kind: kind.to_string(),
        anchor: step.anchor.map(|anchor| anchor.0),
        label: step.label.to_string(),
        ordinal: step.ordinal,
    });
    nodes.collect()
}

/// For each node, its *head*: the branch, state, option, goal or GOAP action that it is or lies in. What chose a head
/// keeps state about it, so a running node may move anywhere within its head, but not out of it.
fn heads(nodes: &[format::Node]) -> Vec<Option<u32>> {
    let mut heads = Vec::with_capacity(nodes.len());
    for (index, node) in (0..).zip(nodes) {
        heads.push(node.parent.and_then(|parent| match &*nodes[parent as usize].kind {
            "parallel" | "states" | "utility" | "goap" => Some(index),
            _ => heads[parent as usize],
        }));
    }
    heads
}

fn check_shape(nodes: &[format::Node]) -> SaveResult<()> {
    let mut depths = Vec::with_capacity(nodes.len());
    for node in nodes {
        let depth = node.parent.map_or(Ok(0), |parent| entry(&depths, parent).map(|depth| depth + 1))?;
        require(depth < DEEPEST, "its nodes are nested too deeply")?;
        node.anchor.map(|anchor| entry(&depths, anchor)).transpose()?;
        depths.push(depth);
    }
    Ok(())
}

/// What becomes of a cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Stays,
    /// This saved node above it starts again, inside its decorators.
    Reenters(u32),
    /// The whole brain starts again.
    Restarts,
    /// Its branch of a `parallel` is gone.
    Vanishes,
}

/// The digests of a node's services, or of one of its lists of transitions.
type Items = fn(&NodeMeaning) -> &[u64];

pub(super) struct NodeMatch<'a> {
    pub brain: BrainId,
    pub program: &'a Program,
    pub saved: &'a [format::Node],
    /// What the saved nodes meant and what the present ones do, or nothing if the first is not known.
    meanings: [&'a [NodeMeaning]; 2],
    keys: Rc<[Option<KeyMatch>]>,
    /// By saved node, the action that it does.
    actions: Vec<Option<Rc<ActionMatch>>>,
    /// By saved node, the one that it has become.
    matched: Vec<Option<NodeId>>,
    /// By saved node, whether it can stay active.
    stays: Vec<bool>,
    /// By node, whether some saved node stays there. A branch where none does is new.
    pub is_old: Vec<bool>,
}

impl<'a> NodeMatch<'a> {
    pub(super) fn new(
        saved: &'a [format::Node],
        earlier: Option<&'a BrainMeaning>,
        library: &'a Compiled,
        brain: BrainId,
        keys: &Rc<[Option<KeyMatch>]>,
        actions: &BTreeMap<&str, &Rc<ActionMatch>>,
    ) -> SaveResult<Self> {
        check_shape(saved)?;
        let (program, current) = (library.program(brain), list(library, brain));
        let meanings =
            earlier.map_or([&[][..]; 2], |earlier| [&earlier.nodes, &library.meaning(brain).nodes]);
        let matched = align(&Edition::new(saved, meanings[0]), &Edition::new(&current, meanings[1]));
        let actions: Vec<_> =
            saved.iter().map(|node| Some(Rc::clone(actions.get(node.action()?)?))).collect();
        let (saved_heads, current_heads) = (heads(saved), heads(&current));
        let (mut stays, mut is_old) = (Vec::<bool>::new(), vec![false; current.len()]);
        for (index, (node, head)) in saved.iter().zip(saved_heads).enumerate() {
            let is_same = |saved: u32, now: u32| matched[saved as usize] == Some(NodeId(now));
            let has_same_head = |id: NodeId| match (head, current_heads[id.index()]) {
                (Some(head), Some(now)) => {
                    let choosers = saved[head as usize].parent.zip(current[now as usize].parent);
                    is_same(head, now)
                        && choosers.is_some_and(|(was, is)| stays[was as usize] && is_same(was, is))
                }
                (head, now) => head.is_none() && now.is_none(),
            };
            let can_be_called = actions[index].as_ref().is_some_and(|it| it.has_same_parameters());
            let staying =
                matched[index].filter(|id| current[id.index()].kind == node.kind && has_same_head(*id));
            let staying = staying.filter(|_| can_be_called || node.action().is_none());
            stays.push(staying.is_some());
            if let Some(id) = staying {
                is_old[id.index()] = true;
            }
        }
        Ok(Self { brain, program, saved, meanings, keys: keys.clone(), actions, matched, stays, is_old })
    }

    /// The node that the saved one has become.
    pub(super) fn node(&self, saved: u32) -> SaveResult<Option<NodeId>> {
        entry(&self.matched, saved).copied()
    }

    /// Its outermost op and its kind's.
    pub(super) fn ops(&self, saved: u32) -> SaveResult<Option<(OpIndex, OpIndex)>> {
        Ok(self.node(saved)?.and_then(|node| self.program.ops_of(node)))
    }

    /// Its place among the op's children, if it is still one of them.
    pub(super) fn ordinal(&self, parent: OpIndex, saved: u32) -> SaveResult<Option<u32>> {
        let child = self.ops(saved)?.map(|(outer, _)| self.program.op(outer));
        Ok(child.filter(|child| child.parent == parent).map(|child| child.ordinal))
    }

    /// The node that it has become, if it can stay active.
    pub(super) fn staying(&self, saved: u32) -> SaveResult<Option<NodeId>> {
        Ok(self.node(saved)?.filter(|_| self.stays[saved as usize]))
    }

    /// Who remembers now what a saved node did, and as what.
    #[inline]
    pub(super) fn mark(&self, saved: u32, purpose: Purpose) -> SaveResult<Option<(NodeId, Purpose)>> {
        let must_stay = matches!(purpose, Purpose::IsPursued | Purpose::IsPresent | Purpose::WasLeftLast);
        let Some(node) = (if must_stay { self.staying(saved)? } else { self.node(saved)? }) else {
            return Ok(None);
        };
        let (list, place, renumbered): (Items, _, fn(u32) -> Purpose) = match purpose {
            Purpose::ServiceDue(place) => (|it| &it.services, place, Purpose::ServiceDue),
            Purpose::FromAnyIsDueAt(place) => (|it| &it.transitions[0], place, Purpose::FromAnyIsDueAt),
            Purpose::FromAnyWasTaken(place) => (|it| &it.transitions[0], place, Purpose::FromAnyWasTaken),
            Purpose::GoIsDueAt(place) => (|it| &it.transitions[1], place, Purpose::GoIsDueAt),
            Purpose::GoWasTaken(place) => (|it| &it.transitions[1], place, Purpose::GoWasTaken),
            _ => return Ok(Some((node, purpose))),
        };
        Ok(self.item(saved, node, place, list).map(|place| (node, renumbered(place))))
    }

    /// A service or a transition is the one that is equal to it, or else the edited one in its place.
    fn item(&self, saved: u32, node: NodeId, place: u32, list: Items) -> Option<u32> {
        let meanings = self.meanings[0].get(saved as usize).zip(self.meanings[1].get(node.index()));
        let Some((before, after)) = meanings.map(|(before, after)| (list(before), list(after))) else {
            return Some(place);
        };
        let (own, in_its_place) = (before.get(place as usize)?, after.get(place as usize));
        let equal = || after.iter().position(|item| item == own).map(|place| place as u32);
        let edited = || in_its_place.filter(|item| !before.contains(item)).map(|_| place);
        (in_its_place == Some(own)).then_some(place).or_else(equal).or_else(edited)
    }

    /// What a saved `do` was called with. `None` if it can no longer be.
    pub(super) fn arguments(&self, node: u32, saved: &[format::Value]) -> SaveResult<Option<Vec<Value>>> {
        entry(&self.actions, node)?.as_ref().map_or(Ok(None), |action| action.arguments(saved))
    }

    /// A value that was kept of the key, or of something else, as it would be now.
    pub(super) fn value_of(&self, of: Option<KeyId>, saved: format::Value) -> SaveResult<Value> {
        let key = self.keys.iter().flatten().find(|key| of == Some(key.id));
        // After an edit it may be a value of something else, and then it need only differ.
        key.map_or(saved.checked(), |key| Ok(key.conversion.value(saved).ok().flatten().unwrap_or_default()))
    }

    /// One for each of the brain's positions.
    pub(super) fn fates(&self, brain: &format::Brain) -> SaveResult<Vec<Fate>> {
        let mut aimless = BTreeSet::new();
        for (goal, ..) in brain.marks.iter().filter(|(_, purpose, _)| *purpose == Purpose::IsPursued) {
            if self.staying(*goal)?.is_none() {
                aimless.extend(self.saved[*goal as usize].parent);
            }
        }
        let fate = |position: &format::Position| {
            let is_lossy = entry(&self.actions, position.node)?.as_ref().is_some_and(|it| it.is_lossy());
            let is_spoiled = matches!(&position.stage, Stage::Running { arguments, .. }
                if is_lossy && self.arguments(position.node, arguments)?.is_none());
            Ok(self.fate(position.node, is_spoiled, &aimless))
        };
        brain.positions.iter().map(fate).collect()
    }

    /// Nothing goes on inside the `aimless` domains, whose goal is gone. An action is spoiled if its argument is.
    fn fate(&self, start: u32, is_spoiled: bool, aimless: &BTreeSet<u32>) -> Fate {
        let parent = |node: &u32| self.saved[*node as usize].parent;
        let upwards = || std::iter::successors(Some(start), parent);
        let outermost_aimless = upwards().filter(|node| aimless.contains(node)).last();
        for node in upwards() {
            let stays = self.stays[node as usize] && !(is_spoiled && node == start);
            if stays && outermost_aimless.is_none_or(|domain| node <= domain) {
                return if node == start { Fate::Stays } else { Fate::Reenters(node) };
            }
            if parent(&node).is_some_and(|parent| self.saved[parent as usize].kind == "parallel") {
                return Fate::Vanishes;
            }
        }
        Fate::Restarts
    }
}

impl format::Node {
    pub(super) fn action(&self) -> Option<&str> {
        self.kind.strip_prefix("do:")
    }
}
