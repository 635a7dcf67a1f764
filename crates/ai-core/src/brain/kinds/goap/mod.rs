//! A GOAP domain: pursues its best goal that has a plan.

mod claims;
mod costs;
mod deliberation;
mod goals;
mod planning;
mod posing;
mod steps;

use std::collections::BTreeSet;

pub(crate) use goals::PlanChange;
pub(crate) use planning::*;

use super::*;
use crate::expr::FlatExprs;
use crate::planner::SearchSpace;
use crate::value::{DomainId, VariableId};

#[derive(Debug)]
pub(crate) struct DomainOp {
    pub rules: DomainId,
    /// Its number among the program's domains.
    pub site: u32,
    pub goals: Box<[DomainGoal]>,
    pub actions: Box<[PlanAction]>,
    pub inputs: Box<DomainInputs>,
    /// Each action's cost where that is constant and it is always available; otherwise NaN.
    pub fixed_costs: Box<[f64]>,
    /// Each with its value when the plan was made.
    pub replan_on: Box<[(Formula, Slot<Value>)]>,
    pub retry_after: Micros,
    pub margin: f64,
    /// Whether anything inside it has a `claim`, and whether anything reads a question.
    pub has_claims: bool,
    pub has_questions: bool,
    /// One more than the goal being pursued.
    pub goal: Slot<u32>,
    /// For each action, whether it last succeeded without delivering.
    pub missed: Slot<bool>,
    /// A digest of the running action's `counters`, as they were when it began.
    pub counters_at_start: Slot<u64>,
    /// The tick of the last plan.
    pub planned_in: Slot<u32>,
}

#[derive(Debug)]
pub(crate) struct DomainGoal {
    pub node: NodeId,
    pub priority: Formula,
    pub only_if: Option<ConditionIndex>,
    pub only_while: Option<ConditionIndex>,
    /// Higher is more recent.
    pub last_turn: Slot<u64>,
}

#[derive(Debug)]
pub(crate) struct PlanAction {
    pub op: OpIndex,
    pub cost: Formula,
    pub apply: bool,
    /// As its rule says.
    pub has_inputs: bool,
    /// It has a `let`, a `claim` or generated points, or its domain has questions.
    pub is_elaborate: bool,
    /// Some node inside it has a `claim`.
    pub claims_inside: bool,
    pub for_each: Option<VariableId>,
    /// What decides whether each candidate is available.
    pub reads: Mask,
    pub flat: Option<Box<FlatExprs>>,
    /// The host actions without which it cannot succeed.
    pub requires: Box<[ActionId]>,
    /// The keys that it may add to in a direction that some action needs.
    pub counters: Box<[Counted]>,
}

/// An effect that adds to a key.
#[derive(Debug)]
pub(crate) struct Counted {
    subject: Subject,
    /// Its expression, if whether it counts depends on that one's sign, and whether it counts when that is positive.
    only_with: Option<(u32, bool)>,
}

pub(super) fn compile(domain: &Domain, compiler: &mut Compiler, node: NodeId) -> Box<DomainOp> {
    let mut children = compiler.child_nodes(node);
    let goals = domain.goals.iter().zip(children.by_ref()).map(|(goal, node)| DomainGoal {
        node,
        priority: goal.priority.clone(),
        only_if: goal.only_if.as_ref().map(|formula| compiler.condition(node, "if", formula)),
        only_while: goal.only_while.as_ref().map(|formula| compiler.condition(node, "while", formula)),
        last_turn: compiler.program.slots.mark(node, Purpose::LastTurn, Store::Number),
    });
    let (goals, ops) = (goals.collect(), compiler.some_children(node, children));
    compile_over(domain, goals, &ops, compiler, node)
}

/// Kept apart, since nested nodes recurse through its caller.
#[inline(never)]
fn compile_over(
    domain: &Domain,
    goals: Box<[DomainGoal]>,
    ops: &[OpIndex],
    compiler: &mut Compiler,
    node: NodeId,
) -> Box<DomainOp> {
    let rules = &compiler.model.domains[domain.rules.index()];
    let needs = rules.actions.iter().flat_map(|rule| &rule.needs);
    let directions = needs.flat_map(|need| [false, true].map(|is_rising| (need, is_rising)));
    let needed: BTreeSet<(Subject, bool)> = directions
        .filter(|(need, is_rising)| need.test.can_be_reached(true, *is_rising))
        .map(|(need, is_rising)| (need.subject, is_rising))
        .collect();
    let counted = |&Effect { subject, change, .. }: &Effect| {
        let Change::Add(amount) = change else { return None };
        let [falls, rises] = [false, true].map(|is_rising| needed.contains(&(subject, is_rising)));
        let (counts, only_with) = match amount {
            Amount::Literal(amount) => (if amount > 0.0 { rises } else { falls }, None),
            Amount::Read(index) => (falls || rises, (falls != rises).then_some((index, rises))),
        };
        counts.then_some(Counted { subject, only_with })
    };
    let (mut actions, mut fixed_costs) = (Vec::new(), Vec::new());
    for ((action, rule), op) in domain.actions.iter().zip(&rules.actions).zip(ops) {
        for effect in rule.gives.iter().filter(|_| action.apply) {
            if let Subject::Key(key) = effect.subject {
                compiler.writes(key);
            }
        }
        let gate = compiler.nodes[compiler.program.op(*op).node.index()].decorators.gate.as_ref();
        fixed_costs.push(if compiler.fast_paths { action.fixed_cost(rule, gate) } else { f64::NAN });
        actions.push(PlanAction {
            counters: rule.gives.iter().filter_map(counted).collect(),
            op: *op,
            cost: action.cost.clone(),
            apply: action.apply,
            has_inputs: rule.has_inputs(),
            is_elaborate: false,
            claims_inside: false,
            for_each: action.for_each.as_ref().map(|for_each| compiler.variable(for_each, *op, false)),
            reads: 0,
            flat: None,
            requires: Box::default(),
        });
    }
    let (index, action_nodes) = (compiler.core(node).index, compiler.child_nodes(node).skip(goals.len()));
    let Program { slots, domains, needs_upkeep, .. } = &mut compiler.program;
    *needs_upkeep = true;
    domains.push(index);
    let kept = |watched: &Formula| (watched.clone(), slots.value(node, &watched.expr, compiler.layout));
    Box::new(DomainOp {
        rules: domain.rules,
        site: domains.len() as u32 - 1,
        actions: actions.into(),
        inputs: domain.inputs.clone(),
        fixed_costs: fixed_costs.into(),
        replan_on: domain.replan_on.iter().map(kept).collect(),
        retry_after: domain.retry_after,
        margin: domain.margin,
        has_claims: false,
        has_questions: false,
        goal: slots.one_of(goals.iter().map(|goal| goal.node), Purpose::IsPursued),
        missed: slots.flags(action_nodes, Purpose::HasMissed),
        counters_at_start: slots.mark(node, Purpose::CountersAtStart, Store::Number),
        planned_in: slots.mark(node, Purpose::PlannedInTick, Store::Count),
        goals,
    })
}

impl Kind for DomainOp {
    fn shape(&mut self, shaper: &mut Shaper) -> Shape {
        self.actions.iter_mut().for_each(|action| action.requires = required_actions(action.op, shaper));
        let inside = Inside::new(Acts, ByRank, [Hears; 2], Aborts::Throughout, Duties::CLEANS_UP);
        for (action, fixed_cost) in self.actions.iter_mut().zip(&mut self.fixed_costs) {
            action.claims_inside = shaper.compiler.program.has_claims_inside(action.op);
            *fixed_cost = if action.claims_inside { f64::NAN } else { *fixed_cost };
        }
        let reads = self.reads(shaper);
        (self.has_claims, self.has_questions) = (shaper.has_claims(), shaper.has_questions());
        for action in &mut self.actions {
            let has_full_gate = shaper.compiler.program.full_gate_at(action.op).is_some();
            action.is_elaborate = has_full_gate
                || action.claims_inside
                || self.has_questions
                || shaper.has_points(action.for_each);
            action.flat = action.flatten(shaper.compiler, !self.inputs.places.is_empty());
        }
        inside.shape(reads, Ready::BySearch, Rests::Looping)
    }

    #[inline(never)]
    fn look(&self, thinker: &mut Thinker, op: &Op, witness: &mut impl Witness) -> Flow<Option<Outlook>> {
        witness.note(thinker, op.index, Reason::NoChoice);
        if let Some((_, first)) = thinker.offered(self) {
            return thinker.gather_claims_of(self, first).map(|()| Some(Outlook::Start));
        }
        if thinker.are_all_met(self)? {
            witness.note(thinker, op.index, Reason::Met);
            thinker.notes |= Notes::NO_GOAL;
            return Ok(Some(Outlook::Met));
        }
        let needs_steps = self.has_claims && thinker.gathers_steps();
        let goal = thinker.best_goal(self, None, None, needs_steps)?;
        if needs_steps && goal.is_some() {
            let first = thinker.planning().found.steps.first().copied();
            thinker.gather_claims_of(self, first)?;
        }
        Ok(Some(goal.map_or(Outlook::Fail, |_| Outlook::Start)))
    }

    fn enter(&self, thinker: &mut Thinker, op: &Op) -> Flow<Cursor> {
        thinker.forget_goal(self);
        Ok(Mode::Choosing.at(op.index))
    }

    fn choose(&self, thinker: &mut Thinker, op: &Op, _: u32) -> Flow<Cursor> {
        thinker.next_step(op.index, self)
    }

    fn abort(&self, thinker: &mut Thinker, _: &Op, child: u32, is_inside: bool) -> Flow<Abort> {
        thinker.review_plan(self, is_inside.then_some(child))
    }

    fn child_ended(&self, thinker: &mut Thinker, op: &Op, end: ChildEnd) -> Flow<Cursor> {
        let is_called_on =
            op.links.looks_at_trigger && end.success && thinker.is_called_on(end.guard, self)?;
        if thinker.step_ended(self, end.guard.branch, end.success) && !is_called_on {
            return Ok(thinker.end(op.index, true, end.phase));
        }
        Ok(Mode::Choosing.at(op.index))
    }

    fn clean_up(&self, thinker: &mut Thinker, _: bool) {
        thinker.unpin_points(thinker.program.domains[self.site as usize]);
        thinker.forget_goal(self);
    }
}

impl DomainOp {
    /// How many values a problem's state has.
    pub(crate) fn state_length(&self, space: &SearchSpace) -> usize {
        space.subjects().len() + self.inputs.amounts.len()
    }

    /// What can change an amount, or which actions are available from which places.
    fn input_reads(&self, shaper: &mut Shaper) -> Mask {
        let mut mask = shaper.values(self.inputs.amounts.iter().map(|amount| &amount.formula));
        let Compiler { model, watches, .. } = shaper.compiler;
        let rules = &model.domains[self.rules.index()].actions;
        let mut moved = self.actions.iter().zip(rules).filter(|(_, rule)| rule.cost_reads_self);
        let position_matters = model.own_position.is_some_and(|own_position| {
            moved.any(|(action, _)| watches.presence(&action.cost.expr) & watches.key(own_position) != 0)
        });
        for Formula { expr, .. } in &self.inputs.places {
            mask |= if position_matters { watches.value(expr) } else { watches.presence(expr) };
        }
        mask
    }

    fn reads(&mut self, shaper: &mut Shaper) -> Reads {
        let (model, mut reads) = (shaper.compiler.model, Reads::NOTHING);
        let subjects: BTreeSet<_> = model.domains[self.rules.index()].facts().map(|it| it.subject).collect();
        for subject in subjects {
            reads.ahead |= shaper.compiler.watches.subject(subject, |belief| &model.beliefs[belief].body);
        }
        for goal in &self.goals {
            reads.active |= shaper.truth(goal.only_while);
            reads.ahead |= shaper.truth(goal.only_if) | shaper.values([&goal.priority]);
        }
        for action in &mut self.actions {
            action.reads =
                shaper.compiler.watches.presence(&action.cost.expr) | shaper.candidates(action.for_each);
            let variables = &shaper.compiler.program.variables;
            let followed = action.for_each.filter(|id| variables[id.index()].last_known.is_some());
            reads.active |= shaper.candidates(followed);
            if action.claims_inside || shaper.compiler.program.full_gate_at(action.op).is_some() {
                action.reads |= shaper.shape_of(action.op).reads.ahead | shaper.compiler.watches.cooldowns();
            }
            if let OpKind::Gate(gate) = &shaper.compiler.program.op(action.op).kind {
                let (only_if, only_while, cools) = (gate.only_if, gate.only_while, gate.clock.is_some());
                action.reads |= shaper.truth(only_if) | shaper.truth(only_while);
                action.reads |= if cools { shaper.compiler.watches.cooldowns() } else { 0 };
            }
            reads.ahead |= action.reads;
        }
        reads.ahead |= self.input_reads(shaper) | reads.active;
        reads.active |= shaper.values(self.replan_on.iter().map(|(watched, _)| watched));
        // With one goal, nothing can interrupt the plan.
        reads.active |= if self.goals.len() > 1 { reads.ahead } else { 0 };
        reads
    }
}

/// The host's actions that lie on every successful way through the subtree.
fn required_actions(top: OpIndex, shaper: &Shaper) -> Box<[ActionId]> {
    let (program, mut required, mut pending) = (&shaper.compiler.program, Vec::new(), vec![top]);
    while let Some(index) = pending.pop() {
        required.extend(program.call_at(index).map(|call| call.action));
        match program.op(index).visit {
            Visit::WhilePassing => pending.extend(program.children(index)),
            Visit::First if !shaper.shape_of(index).rewrites() => pending.push(index + 1),
            Visit::First | Visit::Own | Visit::WhileFailing | Visit::FirstReady | Visit::Best => {}
        }
    }
    required.into()
}

impl Program {
    pub(crate) fn domain_at(&self, op: OpIndex) -> Option<&DomainOp> {
        if let OpKind::Goap(domain) = &self.op(op).kind { Some(domain) } else { None }
    }

    /// By site.
    pub(crate) fn domains(&self) -> impl Iterator<Item = &DomainOp> {
        self.domains.iter().filter_map(|op| self.domain_at(*op))
    }
}
