//! Follows the executor's look-ahead into whatever is not running, as far as the thing in its way.

use super::stand_in::Unknown;
use super::{ActiveNode, AgentView, Hindered, Hindrance, NodeState, OptionScore, Reading, StandIn};
use crate::brain::{CandidateRef, ConditionIndex, Do, Domain, Gate, OpIndex, OpKind, Outlook, Question, Set};
use crate::model::{Change, Fact, Pick, Rewrite, Seconds};
use crate::planner::{Problem, Provider, SearchEnd, explain};
use crate::value::{EntityId, NodeId, Value, VariableId};

/// Nested `for_each`es multiply, so the list stops here.
const MOST_ENTRIES: usize = 2048;

impl AgentView<'_> {
    /// For each choice on the active path, the alternatives that are not running and what stands in their way.
    ///
    /// It may search for plans, on the side and for a few milliseconds at most.
    pub fn hindrances(&self) -> Vec<Hindered> {
        let mut inquiry = Inquiry { view: self, stand_in: self.stand_in(), found: Vec::new() };
        self.path.iter().for_each(|active| inquiry.around(*active));
        inquiry.found
    }
}

struct Inquiry<'v, 'w> {
    view: &'v AgentView<'w>,
    stand_in: StandIn<'w>,
    found: Vec<Hindered>,
}

/// A node's outermost op, with the candidate for which it is looked at.
type Subject = (OpIndex, Option<EntityId>);

impl From<Unknown> for Hindrance {
    fn from(unknown: Unknown) -> Self {
        match unknown {
            Unknown::Unanswered => Self::Unanswered(None),
            Unknown::Unsearched => Self::Unsearched,
        }
    }
}

impl Inquiry<'_, '_> {
    fn node(&self, op: OpIndex) -> NodeId {
        self.view.program.op(op).node
    }

    fn note(&mut self, (op, candidate): Subject, hindrance: Hindrance) {
        let node = self.node(op);
        self.found.push(Hindered { node, candidate, at: node, hindrance });
    }

    fn around(&mut self, ActiveNode { node, state, cursor, .. }: ActiveNode) {
        let Some((outer, core)) = self.view.program.nodes[node.index()].ops else { return };
        // What is inside a loop that has yielded may be failing at once on every pass.
        let is_between_passes = state == NodeState::Yielded && cursor != core;
        if state == NodeState::Entering {
            self.entry(outer, cursor, core);
        } else if !(is_between_passes && self.is_blocked((outer, None), cursor + 1)) {
            self.alternatives(core);
        }
    }

    /// Notes what keeps the agent from entering the node at which it stands, if that is not just a trap.
    fn entry(&mut self, outer: OpIndex, cursor: OpIndex, core: OpIndex) {
        let view = self.view;
        let stopping = view.agent.rare.iter().flat_map(|rare| &rare.stopping);
        if let Some(stop) =
            stopping.filter(|stop| stop.strand.contains(&core)).max_by_key(|stop| stop.deadline)
            && matches!(view.program.op(core).kind, OpKind::Do(_))
        {
            self.note((outer, None), Hindrance::SlowStop(stop.action, view.seconds_until(stop.deadline)));
        } else if self.outlook(cursor).is_err() {
            self.is_blocked((outer, None), cursor);
        }
    }

    /// Notes each child of a composite that is not running.
    fn alternatives(&mut self, core: OpIndex) {
        let (view, node) = (self.view, self.node(core));
        let kind = &view.program.op(core).kind;
        match kind {
            OpKind::Utility(set) => return self.options(node, set),
            OpKind::Goap(domain) => return self.goals(node, domain),
            OpKind::Priority(_) | OpKind::Selector | OpKind::Random(_) | OpKind::Parallel(_) => {}
            _ => return,
        }
        let current = view.active_child(node).map(|child| self.node(child));
        for child in view.program.children(core).filter(|child| !view.is_active(view.program.op(*child).node))
        {
            let hindrance = match (kind, current) {
                (OpKind::Parallel(_), Some(_)) => Hindrance::Ended,
                _ if self.is_unready((child, None)) => continue,
                (OpKind::Random(_), Some(current)) => Hindrance::NotDrawn(current),
                (_, Some(current)) if current < self.node(child) => Hindrance::Behind(current),
                (OpKind::Selector, Some(current)) => Hindrance::PassedOver(current),
                _ => Hindrance::Ready,
            };
            self.note((child, None), hindrance);
        }
    }

    /// Whether it is left out or blocked, which this notes.
    fn is_unready(&mut self, subject: Subject) -> bool {
        let Some(seconds) = self.left_out(subject) else { return self.is_blocked(subject, subject.0) };
        self.note(subject, Hindrance::LeftOut { seconds, undelivered: Vec::new() });
        true
    }

    fn left_out(&mut self, (op, candidate): Subject) -> Option<f64> {
        let until = self.stand_in.thinker().left_out_until(op, candidate);
        (self.view.now < until).then(|| self.view.seconds_until(until))
    }

    fn demoted(&mut self, (op, candidate): Subject) -> Option<Hindrance> {
        let until = self.stand_in.thinker().demoted_until(op, candidate);
        (self.view.now < until).then(|| Hindrance::Demoted(self.view.seconds_until(until)))
    }

    fn outlook(&mut self, op: OpIndex) -> Result<Outlook, Unknown> {
        self.stand_in.look(|thinker| thinker.outlook(op))
    }

    /// Whether entering at `from` would start nothing and not succeed, which this notes.
    fn is_blocked(&mut self, (op, candidate): Subject, from: OpIndex) -> bool {
        if self.found.len() >= MOST_ENTRIES {
            return true;
        }
        let outlook = self.outlook(from);
        if matches!(outlook, Ok(Outlook::Start | Outlook::Pass)) {
            return false;
        }
        let (at, hindrance) = self.blame(from);
        let goes_on = hindrance == Hindrance::NoChoice;
        let hindrance = outlook.err().filter(|_| goes_on).map_or(hindrance, Hindrance::from);
        self.found.push(Hindered { node: self.node(op), candidate, at: self.node(at), hindrance });
        if goes_on {
            self.alternatives(at);
        }
        true
    }

    /// Goes down from an op that is not ready to the one that makes it so.
    fn blame(&mut self, mut index: OpIndex) -> (OpIndex, Hindrance) {
        let program = self.view.program;
        loop {
            let is_unanswered = self.stand_in.thinker().await_reads_of(program.op(index)).is_err();
            let found = match &program.op(index).kind {
                OpKind::Gate(gate) if is_unanswered => {
                    self.closed_gate(gate).or(Some(Hindrance::Unanswered(None)))
                }
                _ if is_unanswered => Some(Hindrance::Unanswered(None)),
                OpKind::Gate(gate) => self.closed_gate(gate),
                OpKind::Sequence => {
                    index = self.stuck_child(index);
                    continue;
                }
                OpKind::Rewrite(rewrite) => self.rewritten(index, *rewrite),
                OpKind::Check(condition) => self.failed("check", Some(*condition)).or(Some(Hindrance::Fails)),
                OpKind::Until(condition) => self.failed("until", Some(*condition)).or(Some(Hindrance::Fails)),
                OpKind::Do(leaf) => Some(self.unstartable(leaf)),
                OpKind::Wait(seconds) => Some(self.unset_wait(seconds)),
                OpKind::Goap(_) if self.outlook(index) == Ok(Outlook::Met) => Some(Hindrance::Met),
                OpKind::Selector
                | OpKind::Priority(_)
                | OpKind::Random(_)
                | OpKind::Utility(_)
                | OpKind::Goap(_) => Some(Hindrance::NoChoice),
                _ if program.op(index).end == index + 1 => Some(Hindrance::Fails),
                _ => None,
            };
            match found {
                Some(hindrance) => return (index, hindrance),
                None => index += 1,
            }
        }
    }

    /// The child at which a sequence would fail; or if none would, the first with nothing to do.
    fn stuck_child(&mut self, sequence: OpIndex) -> OpIndex {
        let mut met = None;
        for child in self.view.program.children(sequence) {
            match self.outlook(child) {
                Ok(Outlook::Pass) => {}
                Ok(Outlook::Met) => met = met.or(Some(child)),
                _ => return child,
            }
        }
        met.unwrap_or(sequence + 1)
    }

    fn unset_wait(&mut self, seconds: &Seconds) -> Hindrance {
        let formula = match seconds {
            Seconds::Exactly(formula) => formula,
            Seconds::Between(bounds) => {
                let is_low_set =
                    self.stand_in.thinker().number(&bounds[0].expr).is_ok_and(|low| !low.is_nan());
                &bounds[usize::from(is_low_set)]
            }
        };
        Hindrance::Unset { what: "wait", reading: self.stand_in.read(formula) }
    }

    fn rewritten(&mut self, index: OpIndex, rewrite: Rewrite) -> Option<Hindrance> {
        let program = self.view.program;
        match (self.outlook(index + 1), &program.op(index + 1).kind) {
            (Ok(Outlook::Pass), OpKind::Check(condition)) if rewrite == Rewrite::Invert => {
                let reading = self.stand_in.read(&program.conditions[*condition as usize].formula);
                Some(Hindrance::Condition { keyword: "inverted check", reading, holds: true })
            }
            (Ok(Outlook::Pass), _) => Some(Hindrance::Fails),
            _ => None,
        }
    }

    fn failed(&mut self, keyword: &'static str, condition: Option<ConditionIndex>) -> Option<Hindrance> {
        let (index, program) = (condition?, self.view.program);
        let holds = self.stand_in.thinker().test(index).ok();
        let reading =
            (holds != Some(true)).then(|| self.stand_in.read(&program.conditions[index as usize].formula))?;
        Some(match holds {
            Some(holds) => Hindrance::Condition { keyword, reading, holds },
            None => Hindrance::Unanswered(Some(reading)),
        })
    }

    fn closed_gate(&mut self, gate: &Gate) -> Option<Hindrance> {
        self.failed("if", gate.only_if).or_else(|| self.failed("while", gate.only_while)).or_else(|| {
            let (cooldown, own) = gate.cooldown.as_ref()?;
            let ends = self.stand_in.thinker().cooldown_end(cooldown, *own);
            (self.view.now < ends).then(|| Hindrance::Cooldown(self.view.seconds_until(ends)))
        })
    }

    fn unstartable(&mut self, leaf: &Do) -> Hindrance {
        let (model, thinker) = (self.view.model, self.stand_in.thinker());
        if thinker.is_disabled(leaf.action) {
            return Hindrance::Disabled(leaf.action);
        }
        let board = thinker.blackboard();
        let mut arguments = leaf.arguments.iter().zip(&model.actions[leaf.action.index()].parameters);
        match arguments.find(|(argument, (name, declared))| {
            !name.is_empty() && argument.expr.value(&board, declared.kind) == Value::Unset
        }) {
            Some((argument, _)) => {
                Hindrance::Unset { what: "argument", reading: Reading::of(argument, model, &board) }
            }
            None => Hindrance::Unanswered(None),
        }
    }

    fn supposing<T>(
        &mut self,
        variable: Option<VariableId>,
        bound: Option<CandidateRef>,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.stand_in.thinker().bound_to(variable);
        self.stand_in.thinker().bind(variable, bound);
        let seen = look(self);
        self.stand_in.thinker().bind(variable, before);
        seen
    }

    fn empty_list(&mut self, variable: Option<VariableId>) -> Option<Hindrance> {
        let list = self.view.program.variables[variable?.index()].list;
        self.stand_in.thinker().nth_candidate(variable, 0).is_none().then_some(Hindrance::NoCandidates(list))
    }

    fn options(&mut self, node: NodeId, set: &Set) {
        let ranked = self.view.rank(&mut self.stand_in, node, set);
        let running = ranked.iter().map(|(_, option)| option).find(|option| option.to_beat.is_some());
        for (choice, option) in ranked.iter().filter(|(_, option)| option.to_beat.is_none()) {
            let declared = &set.options[choice.option as usize];
            let subject = (declared.op, option.candidate);
            if option.score.is_none() {
                let vetoes: Vec<_> =
                    option.factors.iter().filter(|each| each.factor == 0.0).cloned().collect();
                let is_unanswered = vetoes.is_empty();
                self.note(
                    subject,
                    if is_unanswered { Hindrance::Unanswered(None) } else { Hindrance::Vetoed(vetoes) },
                );
            } else if !self.supposing(declared.for_each, choice.bound, |inquiry| inquiry.is_unready(subject))
            {
                let hindrance = running.map_or(Hindrance::Ready, |running| beaten(set, option, running));
                let has_given_way = hindrance == Hindrance::Ready
                    && running.is_some_and(|running| running.node == option.node);
                let demoted = self.demoted(subject).filter(|_| has_given_way);
                self.note(subject, demoted.unwrap_or(hindrance));
            }
        }
        for option in &set.options {
            if let Some(hindrance) = self.empty_list(option.for_each) {
                self.note((option.op, None), hindrance);
            }
        }
    }

    fn goals(&mut self, node: NodeId, domain: &Domain) {
        let pursued = self.stand_in.thinker().goal(domain);
        for (index, goal) in (0..).zip(&domain.goals) {
            let hindrance = match self.goal_hindrance(domain, index, pursued) {
                Ok(None) => continue,
                Ok(Some(hindrance)) => hindrance,
                Err(unknown) => unknown.into(),
            };
            self.found.push(Hindered { node: goal.node, candidate: None, at: goal.node, hindrance });
        }
        let running = self.view.active_child(node);
        for (index, action) in
            domain.actions.iter().enumerate().filter(|(_, action)| Some(action.op) != running)
        {
            if let Some(hindrance) = self.unavailable(domain, index) {
                self.note((action.op, None), hindrance);
            }
        }
    }

    /// `None` for a goal that is being pursued with a plan.
    fn goal_hindrance(
        &mut self,
        domain: &Domain,
        index: u32,
        pursued: Option<u32>,
    ) -> Result<Option<Hindrance>, Unknown> {
        let goal = &domain.goals[index as usize];
        if pursued == Some(index) {
            return Ok(None);
        }
        if self.stand_in.look(|thinker| thinker.is_met(domain, index))? {
            return Ok(Some(Hindrance::Met));
        }
        if let Some(closed) =
            self.failed("if", goal.only_if).or_else(|| self.failed("while", goal.only_while))
        {
            return Ok(Some(closed));
        }
        let has_plan = self.stand_in.look(|thinker| thinker.has_plan(domain, index, None, false));
        if has_plan == Ok(false) {
            return self.no_plan(domain, index).map(Some);
        }
        if let Some(pursued) = pursued {
            let priority = self.stand_in.look(|thinker| thinker.rank(domain, index))?;
            let to_beat = self.stand_in.look(|thinker| thinker.rank(domain, pursued))? + domain.margin;
            if priority <= to_beat {
                let (by, reading) = (domain.goals[pursued as usize].node, self.stand_in.read(&goal.priority));
                return Ok(Some(Hindrance::Outranked { by, reading, priority, to_beat }));
            }
        }
        has_plan.map(|_| Some(Hindrance::Ready))
    }

    fn no_plan(&mut self, domain: &Domain, goal: u32) -> Result<Hindrance, Unknown> {
        let question =
            Question { avoids_failed: false, ..self.stand_in.thinker().question(domain, goal, None) };
        let mut problem = Problem::default();
        self.stand_in.look(|thinker| thinker.pose(domain, question, &mut problem))?;
        let thinker = self.stand_in.thinker();
        let verdicts = &thinker.agent.rare().planning.verdicts;
        let gave_up =
            verdicts.iter().any(|verdict| verdict.question == question && verdict.end == SearchEnd::Budget);
        let unmet =
            explain(&thinker.frame.library.spaces[domain.rules.index()], thinker.rules(domain), &problem);
        let providers = unmet.iter().flat_map(|fact| &fact.providers);
        let mut blamed: Vec<usize> = providers.filter_map(Provider::unavailable_action).collect();
        blamed.sort_unstable();
        blamed.dedup();
        let unavailable =
            blamed.into_iter().filter_map(|action| Some((action, self.unavailable(domain, action)?)));
        Ok(Hindrance::NoPlan { gave_up, unavailable: unavailable.collect(), unmet })
    }

    /// Why a search would not use the action. Under a `for_each` it is the first candidate's reason.
    fn unavailable(&mut self, domain: &Domain, index: usize) -> Option<Hindrance> {
        let action = &domain.actions[index];
        if let Ok(Some(_)) = self.stand_in.look(|thinker| thinker.cheapest_use(domain, index as u32, None)) {
            return None;
        }
        if let Some(disabled) =
            action.requires.iter().find(|required| self.stand_in.thinker().is_disabled(**required))
        {
            return Some(Hindrance::Disabled(*disabled));
        }
        let Some(bound) = self.stand_in.thinker().nth_candidate(action.for_each, 0) else {
            return self.empty_list(action.for_each);
        };
        if let Some(seconds) = self.left_out((action.op, bound.map(|(entity, _)| entity))) {
            return Some(Hindrance::LeftOut { seconds, undelivered: self.undelivered(domain, index) });
        }
        self.supposing(action.for_each, bound, |inquiry| {
            let gate = match &inquiry.view.program.op(action.op).kind {
                OpKind::Gate(gate) => inquiry.closed_gate(gate),
                _ => None,
            };
            gate.or_else(|| {
                Some(Hindrance::Unset { what: "cost", reading: inquiry.stand_in.read(&action.cost) })
            })
        })
    }

    /// The facts that the domain wants or needs, that the action works towards, and that do not hold.
    fn undelivered(&mut self, domain: &Domain, action: usize) -> Vec<Reading> {
        let rules = &self.view.model.domains[domain.rules.index()];
        let is_given = |fact: &&Fact| {
            let mut effects =
                rules.actions[action].gives.iter().filter(|effect| effect.subject == fact.subject);
            effects.any(|effect| !matches!(effect.change, Change::Assign(value) if !fact.test.holds(value)))
        };
        let others = rules.actions.iter().enumerate().filter(|(other, _)| *other != action);
        let facts =
            others.flat_map(|(_, other)| &other.needs).chain(rules.goals.iter().flat_map(|goal| &goal.want));
        let mut unmet = self.stand_in.unmet(facts.filter(is_given));
        unmet.sort_by(|one, other| one.text.cmp(&other.text));
        unmet.dedup();
        unmet
    }
}

/// Why a ready option is not running when another is.
fn beaten(set: &Set, option: &OptionScore, running: &OptionScore) -> Hindrance {
    let (by, score, to_beat) = (running.node, option.strength(), running.strength());
    if option.tier > running.tier || to_beat < 0.0 {
        Hindrance::Ready
    } else if option.tier < running.tier {
        Hindrance::OutTiered(by)
    } else if to_beat == f32::INFINITY {
        Hindrance::HeldBy(by)
    } else if set.pick != Pick::Best {
        Hindrance::NotDrawn(by)
    } else if score <= to_beat {
        let weakest = option.factors.iter().min_by(|one, other| one.factor.total_cmp(&other.factor));
        Hindrance::Outscored { by, score, to_beat, weakest: weakest.cloned() }
    } else {
        Hindrance::Ready
    }
}
