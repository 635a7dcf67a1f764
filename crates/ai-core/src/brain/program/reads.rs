//! Works out, from the leaves up, what each subtree reads.

use super::Lowering;
use super::*;
use crate::expr::Expr;
use crate::model::{Assignment, Formula, Seconds, Subject};
use crate::value::VariableId;

#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    /// What can change what looking ahead sees.
    pub ahead: Mask,
    /// What can change what entering it does.
    pub entering: Mask,
    /// What the op itself must react to while it is active.
    pub active: Mask,
}

impl Lowering<'_> {
    /// Also fills in each op's `starts`, `searches` and `awaits`, and which triggers it reads.
    pub(crate) fn reads(&mut self, program: &mut Program) -> Vec<Reads> {
        let mut reads = vec![Reads::default(); program.ops.len()];
        for index in (0..program.ops.len() as OpIndex).rev() {
            let (kind, awaits) = (&program.op(index).kind, self.awaits(&program.op(index).kind));
            let starts = awaits == 0 && always_starts(program, index);
            self.watches.reader = Some(index);
            let mut own = self.own_reads(program, index);
            let mut searches = matches!(kind, OpKind::Goap(_));
            // A child that always starts hides the later ones, until one of its actions is disabled.
            let (mut is_usually_looked_at, mut can_be_looked_at) = (true, true);
            for child in program.children(index) {
                let links = &program.op(child).links;
                own.entering |= reads[child as usize].entering;
                own.ahead |= if can_be_looked_at { reads[child as usize].ahead } else { 0 };
                searches |= is_usually_looked_at && links.searches;
                match kind {
                    OpKind::Sequence | OpKind::Selector if links.starts => {
                        is_usually_looked_at = false;
                        can_be_looked_at &=
                            matches!(kind, OpKind::Selector) || can_pass_disabled(program, child);
                    }
                    OpKind::Parallel(_) => (is_usually_looked_at, can_be_looked_at) = (false, false),
                    _ => {}
                }
            }
            own.entering |= own.ahead | own.active;
            match program.op(index).kind {
                OpKind::Utility(_) => own.active = own.ahead,
                OpKind::Loop(_) => own.active = own.entering,
                _ => {}
            }
            reads[index as usize] = own;
            let links = &mut program.ops[index as usize].links;
            (links.starts, links.searches, links.awaits) = (starts, searches && !starts, awaits);
        }
        self.watches.reader = None;
        program.trigger_reads = std::mem::take(&mut self.watches.trigger_reads);
        program.trigger_reads.sort_unstable();
        program.trigger_reads.dedup();
        reads
    }

    /// A bit for each asked key in a decorator's times and writes.
    fn awaits(&self, kind: &OpKind) -> u64 {
        let asked = |formula: &Formula| {
            let mut bits = 0;
            formula.expr.for_each_key(&mut |key| {
                bits |= self.layout.place(key).asked.map_or(0, |number| 1 << number)
            });
            bits
        };
        let in_time =
            |seconds: &Seconds| formulas(seconds).iter().fold(0, |bits, formula| bits | asked(formula));
        let in_writes =
            |writes: &[Assignment]| writes.iter().fold(0, |bits, write| bits | asked(&write.value));
        match kind {
            OpKind::Gate(gate) => {
                gate.cooldown.as_ref().map_or(0, |(cooldown, _)| in_time(&cooldown.seconds))
            }
            OpKind::Finally(assignments) => in_writes(assignments),
            OpKind::Timeout { seconds, .. } => in_time(seconds),
            OpKind::Services(services) => services
                .iter()
                .fold(0, |bits, service| bits | in_time(&service.every) | in_writes(&service.set)),
            _ => 0,
        }
    }

    fn own_reads(&mut self, program: &Program, index: OpIndex) -> Reads {
        let mut reads = Reads::default();
        match &program.op(index).kind {
            OpKind::Do(leaf) => {
                for argument in &leaf.arguments {
                    reads.ahead |= self.watches.presence(&argument.expr);
                    reads.active |= if leaf.track { self.watches.value(&argument.expr) } else { 0 };
                }
            }
            OpKind::Wait(seconds) => reads.ahead = self.seconds_mask(seconds),
            OpKind::Check(condition) => reads.ahead = self.condition_mask(program, Some(*condition)),
            OpKind::Until(condition) => {
                reads.ahead = self.condition_mask(program, Some(*condition));
                reads.active = reads.ahead;
            }
            OpKind::Assign(assignments) | OpKind::Finally(assignments) => {
                reads.entering = self.assignments_mask(assignments);
            }
            OpKind::Services(services) => {
                for service in services {
                    reads.entering |= self.assignments_mask(&service.set) | self.seconds_mask(&service.every);
                }
            }
            OpKind::Timeout { seconds, .. } => reads.entering = self.seconds_mask(seconds),
            OpKind::Gate(gate) => {
                reads.active = self.condition_mask(program, gate.only_while);
                reads.ahead = reads.active | self.condition_mask(program, gate.only_if);
                if gate.cooldown.as_ref().is_some_and(|(cooldown, _)| cooldown.shared.is_some()) {
                    reads.ahead |= self.watches.cooldowns();
                }
                reads.entering = self.formulas_mask(&gate.chance)
                    | gate.cooldown.as_ref().map_or(0, |(cooldown, _)| self.seconds_mask(&cooldown.seconds));
            }
            OpKind::Utility(set) => {
                for option in &set.options {
                    self.watches.reader = Some(option.op);
                    reads.ahead |= self.formulas_mask(option.considerations.iter().map(|each| &each.input))
                        | self.list_mask(program, option.for_each);
                }
            }
            OpKind::Goap(domain) => reads = self.domain_reads(program, domain),
            _ => {}
        }
        reads
    }

    fn domain_reads(&mut self, program: &Program, domain: &Domain) -> Reads {
        let (model, mut reads) = (self.model, Reads::default());
        let rules = &model.domains[domain.rules.index()];
        let wants = rules.goals.iter().flat_map(|goal| &goal.want);
        let facts = wants.chain(rules.actions.iter().flat_map(|action| &action.needs));
        let subjects: std::collections::BTreeSet<Subject> = facts.map(|fact| fact.subject).collect();
        for subject in subjects {
            reads.ahead |= self.watches.subject(subject, |belief| &model.beliefs[belief].body);
        }
        for goal in &domain.goals {
            reads.active |= self.condition_mask(program, goal.only_while);
            reads.ahead |=
                self.condition_mask(program, goal.only_if) | self.watches.value(&goal.priority.expr);
        }
        for action in &domain.actions {
            reads.ahead |=
                self.watches.presence(&action.cost.expr) | self.list_mask(program, action.for_each);
            let is_followed =
                |variable: &VariableId| program.variables[variable.index()].last_known.is_some();
            reads.active |= self.list_mask(program, action.for_each.filter(is_followed));
            if let OpKind::Gate(gate) = &program.op(action.op).kind {
                reads.ahead |= self.condition_mask(program, gate.only_if)
                    | self.condition_mask(program, gate.only_while)
                    | if gate.cooldown.is_some() { self.watches.cooldowns() } else { 0 };
            }
        }
        reads.ahead |= reads.active;
        // With one goal, nothing can interrupt the plan.
        reads.active |=
            self.formulas_mask(&domain.replan_on) | if domain.goals.len() > 1 { reads.ahead } else { 0 };
        reads
    }

    fn condition_mask(&mut self, program: &Program, condition: Option<ConditionIndex>) -> Mask {
        condition.map_or(0, |index| self.watches.truth(&program.conditions[index as usize].formula.expr))
    }

    fn list_mask(&mut self, program: &Program, variable: Option<VariableId>) -> Mask {
        variable.map_or(0, |variable| self.watches.key(program.variables[variable.index()].list))
    }

    fn formulas_mask<'f>(&mut self, formulas: impl IntoIterator<Item = &'f Formula>) -> Mask {
        formulas.into_iter().fold(0, |mask, formula| mask | self.watches.value(&formula.expr))
    }

    fn seconds_mask(&mut self, seconds: &Seconds) -> Mask {
        self.formulas_mask(formulas(seconds))
    }

    /// The keys written count too: once the host changes one, writing it back is no longer nothing.
    fn assignments_mask(&mut self, assignments: &[Assignment]) -> Mask {
        assignments
            .iter()
            .fold(0, |mask, each| mask | self.watches.key(each.key) | self.watches.value(&each.value.expr))
    }
}

fn formulas(seconds: &Seconds) -> &[Formula] {
    match seconds {
        Seconds::Exactly(formula) => std::slice::from_ref(formula),
        Seconds::Between(bounds) => &bounds[..],
    }
}

/// Whether an op that always starts might succeed at once instead, when the `do` at its head is disabled.
fn can_pass_disabled(program: &Program, op: OpIndex) -> bool {
    let mut to_first_leaf = (op..).take_while(|index| program.op(*index).end > index + 1);
    to_first_leaf.any(|index| matches!(program.op(index).kind, OpKind::Selector | OpKind::Rewrite(_)))
}

fn always_starts(program: &Program, index: OpIndex) -> bool {
    let first_child_starts = || program.op(index + 1).links.starts;
    match &program.op(index).kind {
        OpKind::Do(leaf) => leaf.arguments.iter().all(|argument| match argument.expr {
            Expr::Constant(number) => (number as f32).is_finite(),
            _ => matches!(argument.expr, Expr::Point(_)),
        }),
        OpKind::Wait(seconds) => {
            matches!(&**seconds, Seconds::Exactly(Formula { expr: Expr::Constant(seconds), .. }) if *seconds > 0.0)
        }
        OpKind::Assign(_) | OpKind::Services(_) => true,
        OpKind::Gate(gate) => {
            gate.only_if.is_none()
                && gate.only_while.is_none()
                && gate.cooldown.is_none()
                && first_child_starts()
        }
        OpKind::Run
        | OpKind::Sequence
        | OpKind::Selector
        | OpKind::Parallel(_)
        | OpKind::Finally(_)
        | OpKind::Timeout { .. }
        | OpKind::Rewrite(_)
        | OpKind::Loop(_) => first_child_starts(),
        _ => false,
    }
}
