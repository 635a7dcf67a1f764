//! One brain, studied for what a host can do to it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;
use indexmap::IndexSet;

use super::keys::Study;
use super::logic::{Atom, Logic};
use super::thresholds::{Source, Thresholds};
use super::values::OTHER_ENTITIES;
use crate::brain::Program;
use crate::check::{Footprint, Usage};
use crate::expr::Expr;
use crate::library::Library;
use crate::model::{ClaimTarget, Model, Node};
use crate::rules::Applied;
use crate::value::{ActionId, BrainId, EntityId, KeyId, KeyScope, NodeId, SlotId, Value, ValueType};
use crate::world::{World, WorldError};

/// A key or a question, and the answers to it that are worth giving.
pub type Answers = (KeyId, Vec<Value>);

/// All that is known of a brain before it is run.
#[derive(Debug)]
pub struct Specimen {
    /// Compiled so that every key which a think depends on is read in that think.
    pub library: Library,
    /// Which.
    pub brain: BrainId,
    /// By id.
    pub nodes: Vec<NodeUse>,
    /// Those that it or its rules read, but for lists and questions, in the order of their ids.
    pub keys: Vec<KeyUse>,
    /// For the asked keys and the questions.
    pub answers: Vec<Answers>,
    /// Those that a host may write.
    pub lists: Vec<ListUse>,
    /// Those that it claims, or whose holders it reads.
    pub slots: Vec<SlotUse>,
    /// What stands for `self`, if it or a rule reads that.
    pub own_position: Option<KeyId>,
    /// The positions that are worth trying.
    pub places: Vec<Vec3>,
    /// The entities that are.
    pub entities: [EntityId; 2],
    /// The lengths of time that it names, in seconds.
    pub times: Vec<f64>,
    /// Random numbers that stand for all others.
    pub draws: Vec<f64>,
    /// What every condition here is made of.
    pub atoms: Vec<Atom>,
    /// Its conditions and facts, first those that a [`Probe`](super::Probe) sees it test.
    pub tests: Vec<Logic>,
    /// Those that hold for it.
    pub rules: Vec<RuleUse>,
    /// What is true after any step and its settles, each beside the atom of the `doing` that it is about.
    pub guarantees: Vec<(usize, Logic)>,
    /// Why trying each of its keys' values in each of its situations would not be trying everything, if it would not.
    pub unbounded: Option<String>,
    test_addresses: HashMap<usize, usize>,
}

/// A node or a goal.
#[derive(Clone, Copy, Debug)]
pub struct NodeUse {
    /// `None` for the root.
    pub parent: Option<NodeId>,
    /// That of a `do`.
    pub action: Option<ActionId>,
}

/// A key that a brain or its rules read.
#[derive(Debug)]
pub struct KeyUse {
    /// Which.
    pub key: KeyId,
    /// The first is what it starts as. Any other value does as one of these does in every exact atom.
    pub values: Vec<Value>,
    /// False for an asked key, a machine's `key`, and one under `host_never_writes` that no sense writes.
    pub is_hosts: bool,
    /// Whether the brain can write it.
    pub is_brains: bool,
    /// Whether it is a trigger.
    pub is_trigger: bool,
    /// Who else may write it once the agent's aborts have been tested, and before its rules are.
    pub(super) late_writer: Option<&'static str>,
}

/// A list that a brain reads.
#[derive(Debug)]
pub struct ListUse {
    /// Which.
    pub key: KeyId,
    /// The lengths that it compares the list's with.
    pub lengths: Vec<f64>,
    /// For each field, the values that are worth trying.
    pub fields: Vec<Vec<Value>>,
}

/// A slot, or with no name, the claims on entities.
#[derive(Debug)]
pub struct SlotUse {
    /// As the host calls it.
    pub name: Option<String>,
    /// Whether each group has its own.
    pub is_per_group: bool,
    /// Whether it is claimed with no `on` and no `at`.
    pub is_whole: bool,
    /// Whether it is claimed or read `on` an entity.
    pub is_on_entities: bool,
}

/// A rule that holds for a brain.
#[derive(Debug)]
pub struct RuleUse {
    /// Its place in the library, as a [`RuleWatch`](crate::RuleWatch) gives it.
    pub place: usize,
    /// Its name, after that of its brain if that is needed to tell it from another.
    pub name: String,
    /// Its fields, as they are written.
    pub text: String,
    /// It is broken once this has held for `within`.
    pub breach: Logic,
    /// In microseconds.
    pub within: u64,
    /// Whether it is an `assume`.
    pub is_assumption: bool,
    pub(super) applied: Applied,
}

/// Each expression of a brain and of its rules, with the node that has it.
pub(super) type Expressions<'a> = Vec<(Option<NodeId>, Usage, Cow<'a, Expr>)>;

impl Specimen {
    /// # Errors
    /// If no agent can have that brain.
    pub fn new(library: &Library, brain: BrainId) -> Result<Self, WorldError> {
        World::new(library.clone(), Default::default())?.spawn(brain, 0)?;
        let library = library.without_fast_paths();
        let (model, program) = (&library.0.model, library.0.program(brain));
        let (nodes, applied) = (model.nodes(brain), Applied::to(model, brain));
        let footprints: Vec<_> = nodes.iter().map(|node| Footprint::of(node, model)).collect();
        let expressions = expressions(model, nodes, &footprints, &applied);
        let thresholds = thresholds(nodes, &expressions);

        let mut atoms = IndexSet::new();
        let (mut tests, test_addresses) = tests_in(program, &mut atoms);
        let facts = expressions.iter().filter(|(node, usage, _)| node.is_some() && *usage == Usage::Tested);
        let unseen = facts.filter(|(.., expr)| matches!(expr, Cow::Owned(_)));
        tests.extend(unseen.map(|(.., fact)| Logic::of(fact, &mut atoms)));
        let rules =
            applied.into_iter().map(|applied| RuleUse::new(model, brain, applied, &mut atoms)).collect();

        let mut read = BTreeSet::new();
        for (.., expr) in &expressions {
            expr.for_each_key(&mut |key| _ = read.insert(key));
        }
        read.extend(program.followed.iter().map(|followed| followed.key));
        let own_position = model.own_position.or(model.rules.own_position).filter(|key| read.contains(key));
        let study = Study {
            model,
            brain,
            footprints: &footprints,
            expressions: &expressions,
            thresholds: &thresholds,
            own_position,
        };
        let (keys, answers, lists) = study.keys(&read);
        let guarantees = super::guarantees::of(model, program, nodes, &footprints, &keys, &mut atoms);
        let is_finite =
            |key| matches!(study.kind(key), ValueType::Bool | ValueType::Trigger | ValueType::Enum);
        Ok(Self {
            brain,
            nodes: (0..nodes.len()).map(|id| NodeUse::of(program, nodes, NodeId::from_index(id))).collect(),
            unbounded: super::limits::unbounded(&library, brain, &footprints, &expressions, &keys, is_finite),
            keys,
            answers,
            lists,
            slots: slots(model, nodes, &expressions),
            own_position,
            places: thresholds.places(),
            entities: OTHER_ENTITIES,
            times: thresholds.of(Source::Seconds),
            draws: super::limits::draws(&footprints),
            atoms: atoms.into_iter().map(|expr| Atom::new(expr, is_finite)).collect(),
            tests,
            rules,
            guarantees,
            test_addresses,
            library: library.clone(),
        })
    }

    /// One more than the greatest id among its keys.
    pub fn key_count(&self) -> usize {
        self.library.0.model.keys.len() + 1
    }

    /// The key's place among [`Self::keys`].
    pub fn place_of(&self, key: KeyId) -> Option<usize> {
        self.keys.binary_search_by_key(&key, |used| used.key).ok()
    }

    /// How many of its tests a probe can see.
    pub fn seen_tests(&self) -> usize {
        self.test_addresses.len()
    }

    pub(super) fn test_at(&self, address: usize) -> Option<usize> {
        self.test_addresses.get(&address).copied()
    }
}

impl NodeUse {
    fn of(program: &Program, nodes: &[Node], id: NodeId) -> Self {
        let action = program.ops_of(id).and_then(|(_, kind)| program.call_at(kind)).map(|call| call.action);
        Self { parent: nodes[id.index()].parent, action }
    }
}

impl RuleUse {
    fn new(model: &Model, brain: BrainId, applied: Applied, atoms: &mut IndexSet<Expr>) -> Self {
        let rule = &model.rules.tested[applied.rule];
        let is_ambiguous =
            model.rules.tested.iter().any(|other| other.name == rule.name && other.brain != rule.brain);
        let name = match rule.brain != brain && is_ambiguous {
            true => format!("{}.{}", model.brains[rule.brain.index()].name, rule.name),
            false => rule.name.clone(),
        };
        let (place, text, breach) = (applied.rule, rule.text.clone(), Logic::of(&rule.breach, atoms));
        Self { place, name, text, breach, within: rule.within, is_assumption: rule.is_assumption, applied }
    }
}

fn expressions<'a>(
    model: &'a Model,
    nodes: &'a [Node],
    footprints: &[Footprint<'a>],
    rules: &[Applied],
) -> Expressions<'a> {
    let mut all = Expressions::new();
    for (id, node) in (0..).map(NodeId).zip(nodes) {
        all.extend(
            footprints[id.index()].expressions.iter().cloned().map(|(usage, expr)| (Some(id), usage, expr)),
        );
        let capacities = node.decorators.gate.iter().flat_map(|gate| &gate.claim);
        all.extend(capacities.map(|part| {
            (Some(id), Usage::Other, Cow::Borrowed(&model.slots[part.slot.index()].capacity.expr))
        }));
    }
    all.extend(
        rules.iter().map(|it| (None, Usage::Tested, Cow::Borrowed(&model.rules.tested[it.rule].breach))),
    );
    all
}

fn thresholds<'a>(nodes: &'a [Node], expressions: &'a Expressions) -> Thresholds<'a> {
    let mut thresholds = Thresholds::default();
    let lets = nodes.iter().flat_map(|node| &node.decorators.gate).flat_map(|gate| &gate.lets);
    thresholds.lets = lets.map(|(name, value)| (name.id, &value.expr)).collect();
    expressions.iter().for_each(|(_, usage, expr)| thresholds.take_in(*usage, expr));
    expressions.iter().for_each(|(_, usage, expr)| thresholds.hand_on(*usage, expr));
    thresholds
}

/// The conditions that a think tests, and the number of each by the address that a trace knows it by.
fn tests_in(program: &Program, atoms: &mut IndexSet<Expr>) -> (Vec<Logic>, HashMap<usize, usize>) {
    let machines = program.ops.iter().filter_map(|op| program.machine_at(op.index));
    let of_transitions = machines.flat_map(|machine| &machine.transitions).flat_map(|it| &it.written.only_if);
    let all = program.conditions.iter().map(|condition| &condition.formula).chain(of_transitions);
    let numbered = all.enumerate().map(|(number, formula)| {
        (Logic::of(&formula.expr, atoms), (std::ptr::from_ref(&formula.expr).addr(), number))
    });
    numbered.unzip()
}

fn slots(model: &Model, nodes: &[Node], expressions: &Expressions) -> Vec<SlotUse> {
    fn note_holders(expr: &Expr, used: &mut BTreeMap<SlotId, [bool; 2]>) {
        if let Expr::Holder(slot, _) = expr {
            used.entry(*slot).or_default()[1] = true;
        }
        expr.operands().iter().for_each(|operand| note_holders(operand, used));
    }
    let mut used = BTreeMap::<SlotId, [bool; 2]>::new();
    expressions.iter().for_each(|(.., expr)| note_holders(expr, &mut used));
    for part in nodes.iter().flat_map(|node| &node.decorators.gate).flat_map(|gate| &gate.claim) {
        let [is_whole, is_on_entities] = used.entry(part.slot).or_default();
        *is_whole |= part.target == ClaimTarget::Whole;
        *is_on_entities |= matches!(part.target, ClaimTarget::On(_));
    }
    let described = used.into_iter().map(|(id, [is_whole, is_on_entities])| {
        let slot = &model.slots[id.index()];
        let name = (id != SlotId::ENTITIES).then(|| slot.name.clone());
        SlotUse { name, is_per_group: slot.scope == KeyScope::Group, is_whole, is_on_entities }
    });
    described.collect()
}
