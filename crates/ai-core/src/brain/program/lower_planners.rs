//! Lowers utility sets and GOAP domains, which are composites that choose among their children.

use std::collections::BTreeSet;

use super::*;
use super::{Lowering, Site};
use crate::expr::Expr;
use crate::model::{self, Change, Effect, ForEach, Pick, Subject};
use crate::utility::Scorer;
use crate::value::{ActionId, VariableId};

impl Lowering<'_> {
    pub(crate) fn set(&mut self, set: &model::UtilitySet, site: Site) -> OpKind {
        let ops = self.children(set.options.iter().map(|option| &option.node), site);
        OpKind::Utility(self.set_over(set, &ops))
    }

    fn set_over(&mut self, set: &model::UtilitySet, ops: &[OpIndex]) -> Box<Set> {
        if set.pick != Pick::Best {
            self.needs_random_stream();
        }
        let options = set.options.iter().zip(ops).map(|(option, op)| SetOption {
            op: *op,
            tier: option.tier,
            hold: option.hold,
            for_each: option.for_each.as_ref().map(|for_each| self.variable(for_each, *op, option.hold)),
            considerations: option.considerations.as_slice().into(),
        });
        let options: Box<[SetOption]> = options.collect();
        let (entered, decided) = (self.block.slot(), self.block.slot());
        self.program.moments.extend([entered, decided]);
        Box::new(Set {
            scorer: Scorer::new(set),
            is_simple: set.pick == Pick::Best && options.iter().all(|option| option.for_each.is_none()),
            options,
            every: set.every,
            retry_after: set.retry_after,
            pick: set.pick,
            reads_trigger: false,
            entered,
            decided,
            due: self.deadline(),
        })
    }

    pub(crate) fn domain(&mut self, domain: &model::Domain, site: Site) -> OpKind {
        let goals = self.goals(domain, site);
        let ops = self.children(domain.actions.iter().map(|action| &action.node), site);
        OpKind::Goap(self.domain_over(domain, site.parent, goals, &ops))
    }

    fn goals(&mut self, domain: &model::Domain, site: Site) -> Box<[Goal]> {
        let rules = &self.model.domains[domain.rules.index()];
        let goals = domain.goals.iter().zip(&rules.goals).map(|(goal, rule)| Goal {
            node: self.add_node(Some(rule.name.clone()), site.parent_node),
            priority: goal.priority.clone(),
            only_if: goal.only_if.as_ref().map(|formula| self.condition(formula)),
            only_while: goal.only_while.as_ref().map(|formula| self.condition(formula)),
            last_turn: self.block.slot(),
        });
        goals.collect()
    }

    fn domain_over(
        &mut self,
        domain: &model::Domain,
        op: OpIndex,
        goals: Box<[Goal]>,
        ops: &[OpIndex],
    ) -> Box<Domain> {
        let rules = &self.model.domains[domain.rules.index()];
        let applied = domain.actions.iter().zip(&rules.actions).filter(|(action, _)| action.apply);
        for effect in applied.flat_map(|(_, rule)| &rule.gives) {
            if let Subject::Key(key) = effect.subject {
                self.writes(key);
            }
        }
        let needs = rules.actions.iter().flat_map(|rule| &rule.needs);
        let directions = needs.flat_map(|need| [false, true].map(|is_rising| (need, is_rising)));
        let needed: BTreeSet<(Subject, bool)> = directions
            .filter(|(need, is_rising)| need.test.can_be_reached(true, *is_rising))
            .map(|(need, is_rising)| (need.subject, is_rising))
            .collect();
        let is_counter = |effect: &&Effect| matches!(effect.change, Change::Add(amount) if needed.contains(&(effect.subject, amount > 0.0)));
        let actions =
            domain.actions.iter().zip(&rules.actions).zip(ops).map(|((action, rule), op)| DomainAction {
                counters: rule.gives.iter().filter(is_counter).map(|effect| effect.subject).collect(),
                op: *op,
                cost: action.cost.clone(),
                apply: action.apply,
                for_each: action.for_each.as_ref().map(|for_each| self.variable(for_each, *op, false)),
                requires: self.required_actions(*op),
            });
        let actions: Box<[DomainAction]> = actions.collect();
        self.program.needs_upkeep = true;
        self.program.domains.push(op);
        Box::new(Domain {
            rules: domain.rules,
            site: self.program.domains.len() as u32 - 1,
            goals,
            fixed_costs: actions.iter().map(|action| self.fixed_cost(action)).collect(),
            actions,
            replan_on: domain.replan_on.as_slice().into(),
            retry_after: domain.retry_after,
            margin: domain.margin,
            goal: self.block.slot(),
            missed: self.block.array(domain.actions.len()),
            counters_at_start: self.block.slot(),
            planned_in: self.block.slot(),
            planned_with: self.block.array(domain.replan_on.len()),
        })
    }

    fn fixed_cost(&self, action: &DomainAction) -> f64 {
        let is_gated = matches!(self.program.op(action.op).kind, OpKind::Gate(_));
        match action.cost.expr {
            Expr::Constant(cost) if !is_gated && action.for_each.is_none() && cost >= 0.0 => cost,
            _ => f64::NAN,
        }
    }

    /// The `do`s that lie on every successful way through the subtree.
    fn required_actions(&self, top: OpIndex) -> Box<[ActionId]> {
        let (mut required, mut pending) = (Vec::new(), vec![top]);
        while let Some(index) = pending.pop() {
            match &self.program.op(index).kind {
                OpKind::Do(leaf) => required.push(leaf.action),
                OpKind::Sequence => pending.extend(self.program.children(index)),
                OpKind::Run
                | OpKind::Parallel(_)
                | OpKind::Gate(_)
                | OpKind::Finally(_)
                | OpKind::Timeout { .. }
                | OpKind::Loop(_)
                | OpKind::Services(_) => pending.push(index + 1),
                _ => {}
            }
        }
        required.into()
    }

    fn variable(&mut self, for_each: &ForEach, op: OpIndex, is_held: bool) -> VariableId {
        let ForEach { name, variable, list } = for_each.clone();
        let is_shield =
            |index| matches!(&self.program.op(index).kind, OpKind::Gate(gate) if gate.uninterruptible);
        let may_outlast = is_held || self.program.subtree(op).any(is_shield);
        self.program.needs_upkeep |= may_outlast;
        let last_known = may_outlast.then(|| LastKnown {
            is_held,
            standing: self.block.slot(),
            candidate: self.block.slot(),
        });
        let declared =
            Variable { name, list, op, entity: self.block.slot(), hint: self.block.slot(), last_known };
        if self.program.variables.len() <= variable.index() {
            self.program.variables.resize(variable.index() + 1, declared.clone());
        }
        self.program.variables[variable.index()] = declared;
        variable
    }
}
