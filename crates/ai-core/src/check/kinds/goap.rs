//! A GOAP domain, its goals and its actions.

use super::*;
use crate::check::symbols::Symbol;
use crate::check::warnings::warn_of_separate_choices;
use crate::value::limits::MAX_DOMAIN_GOALS;

const DOMAIN_FIELDS: &[&str] =
    &["goals", "actions", "exclusive", "replan_on", "retry_after", "margin", "params", "allow"];
const ACTION_FIELDS: &[&str] = &["needs", "gives", "cost", "at", "apply", "for_each"];

pub(crate) fn read_domain(checker: &mut Checker, brain: &BrainDeclaration) {
    if !checker.count_node(&brain.entry.value) {
        return;
    }
    checker.table.open(&brain.entry.value);
    checker.read_allow(None, &brain.entry.value);
    let (fields, mut actions) = (checker.reader.fields(&brain.entry.value, DOMAIN_FIELDS), Vec::new());
    let goals = checker.add_goals(fields);
    for entry in checker.named_children(fields, "actions") {
        actions.push(checker.named_child(entry, ACTION_FIELDS, |checker, fields, for_each| DomainAction {
            cost: checker.quantity_or_one(fields, "cost"),
            apply: checker.flag(fields, "apply"),
            for_each,
        }));
    }
    checker.close_domain(brain, fields, goals, actions);
}

impl Checker {
    #[inline(never)]
    fn add_goals<'a>(&mut self, fields: Fields<'a>) -> &'a [Entry] {
        let goals = fields.get("goals").map_or(&[][..], |item| self.reader.entries(item));
        // More are an error, and would be added at every `run` of the domain.
        for goal in goals.iter().take(MAX_DOMAIN_GOALS) {
            self.read_allow(Some(&goal.key), &goal.value);
            let id = self.table.open(&goal.value);
            self.table.nodes[id.index()].name = Some(self.label(&goal.key));
            self.table.close(Some(KindData::Goal(GoalNode {})));
        }
        goals
    }

    #[inline(never)]
    fn close_domain(
        &mut self,
        brain: &BrainDeclaration,
        fields: Fields,
        goals: &[Entry],
        actions: Vec<DomainAction>,
    ) {
        let rules = brain.rules.get().unwrap_or_else(|| self.domain_rules(brain, goals));
        let is_first_site = brain.rules.replace(Some(rules)).is_none();
        self.note_costs_that_read_self(&brain.entry.key, rules, &actions);
        let watched = self.listed(fields.item(), "replan_on");
        let domain = Domain {
            rules,
            goals: goals.iter().map(|entry| self.goal(&entry.value)).collect(),
            actions,
            inputs: Box::new(self.domain_inputs(rules)),
            replan_on: watched.iter().filter_map(|item| self.watched(item)).collect(),
            retry_after: self.retry_after(fields),
            margin: self.amount(fields, "margin", 0.0),
        };
        if is_first_site {
            let entries = fields.get("actions").and_then(Item::as_mapping).unwrap_or_default();
            warn_of_separate_choices(&mut self.findings, &self.model, &domain, entries);
        }
        self.table.close(Some(KindData::Goap(domain)));
    }

    fn goal(&mut self, item: &Item) -> Goal {
        let what = "a goal, such as `{ want: [FACT] }`";
        let fields = self.reader.fields_of(item, &["want", "priority", "if", "while", "allow"], what);
        self.reader.required(fields, "want");
        Goal {
            priority: self.quantity_or_one(fields, "priority"),
            only_if: fields.get("if").map(|item| self.condition(item)),
            only_while: fields.get("while").map(|item| self.condition(item)),
        }
    }

    fn watched(&mut self, item: &Item) -> Option<Formula> {
        let expr = match find(&self.symbols.table, &mut self.reader, item, "key or belief")? {
            Symbol::Key(key, _) => Expr::Key(*key),
            Symbol::List(key, _) => Expr::Count(*key),
            Symbol::Belief(_, term) => term.expr.clone(),
            Symbol::Question(..) => {
                return self
                    .reader
                    .refuse(item, "a question has no one value to watch; name a belief that asks it");
            }
            Symbol::Faulty => return None,
        };
        if let Expr::Belief(belief, _) = expr {
            self.expand_belief(belief, item);
        }
        Some(Formula { text: self.label(item), expr })
    }
}

impl KindRules for Domain {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::new(May::Later, May::AtOnce, [Start, Met, Fail]))
    }

    fn review(&self, review: &mut Review) {
        review.domain_conditions(self);
        review.applied_effects(self);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        let (model, rules) = (out.model, &out.model.domains[self.rules.index()]);
        for goal in &self.goals {
            out.add(Usage::Tested, goal.only_if.iter().chain(&goal.only_while));
            out.add(Usage::Other, [&goal.priority]);
        }
        for (action, rule) in self.actions.iter().zip(&rules.actions) {
            out.candidates(action.for_each.as_ref());
            out.add(Usage::Other, [&action.cost]);
            let applied = rule.gives.iter().filter(|_| action.apply);
            out.written.extend(
                applied.filter_map(|it| if let Subject::Key(key) = it.subject { Some(key) } else { None }),
            );
        }
        let amounts = self.inputs.amounts.iter().map(|amount| &amount.formula);
        out.add(Usage::Other, amounts.chain(&self.inputs.places).chain(&self.replan_on));
        out.expressions
            .extend(rules.facts().map(|fact| (Usage::Tested, Cow::Owned(condition_of(fact, self, model)))));
        out.unbounded = Some("plans");
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        let Self { rules, goals, actions, inputs, replan_on, retry_after, margin } = self;
        let rules = &digest.model.domains[rules.index()];
        digest.put((retry_after, margin)).each(replan_on, Digest::formula);
        digest.each(goals.iter().zip(&rules.goals), |digest, (goal, rule)| {
            let Goal { priority, only_if, only_while } = goal;
            digest.put(&*rule.name).each(&rule.want, Digest::fact).formula(priority);
            digest.each(only_if, Digest::formula).each(only_while, Digest::formula)
        });
        digest.each(actions.iter().zip(&rules.actions), |digest, (action, rule)| {
            let DomainAction { cost, apply, for_each } = action;
            digest.put((&*rule.name, apply)).formula(cost).each(for_each, Digest::for_each);
            digest.each(&rule.needs, Digest::fact).each(&rule.gives, |digest, effect| match effect.change {
                Change::Assign(value) => digest.put("=").clause(effect.subject, value),
                Change::Add(amount) => digest.put("+=").clause(effect.subject, amount),
            })
        });
        if **inputs != DomainInputs::default() {
            digest.inputs(inputs, rules);
        }
    }

    fn describe(&self, out: &mut Description) {
        out.properties.add("margin", self.margin);
        out.properties.add("retry_after", seconds(self.retry_after));
        out.properties.list("replan_on", &self.replan_on);
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        let rules = &out.model.domains[self.rules.index()];
        if let Some(place) = ordinal.checked_sub(self.goals.len()) {
            let (action, rule) = (&self.actions[place], &rules.actions[place]);
            out.for_each(action.for_each.as_ref());
            out.properties.list("needs", rule.needs.iter().map(|fact| &fact.text));
            out.properties.list("gives", rule.gives.iter().map(|effect| &effect.text));
            out.properties.add("cost", &action.cost);
            out.properties.add_any("at", rule.place.map(|place| &self.inputs.places[place as usize]));
            return out.properties.flag("apply", action.apply);
        }
        let goal = &self.goals[ordinal];
        out.properties.add("priority", &goal.priority);
        out.properties.list("want", rules.goals[ordinal].want.iter().map(|fact| &fact.text));
        out.decorators.add_any("if", goal.only_if.as_ref());
        out.decorators.add_any("while", goal.only_while.as_ref());
        let actions = out.subtree.start + (self.goals.len() - ordinal) as u32..out.later.end;
        out.aborts.extend(goal.only_while.as_ref().map(|_| ("while", actions)));
    }
}

/// Its domain digests and describes it.
impl KindRules for GoalNode {
    fn structure(&self) -> Structure {
        Structure::Stated(Endings::ACTION)
    }

    fn footprint(&self, _: &mut Footprint) {}

    fn digest(&self, _: &mut Digest, _: usize) {}
}

impl Digest<'_> {
    fn fact(&mut self, fact: &Fact) -> &mut Self {
        match fact.test {
            FactTest::Is(truth) => {
                self.put("is").clause(fact.subject, Amount::Literal(f64::from(u8::from(truth))))
            }
            FactTest::Compare(comparison, amount) => {
                self.put(("compare", comparison as u8)).clause(fact.subject, amount)
            }
        }
    }

    /// Their numbers count too, since a saved search holds its costs and amounts in that order.
    fn inputs(&mut self, DomainInputs { places, amounts }: &DomainInputs, rules: &DomainRules) -> &mut Self {
        let model = self.model;
        self.each(&rules.actions, |digest, rule| digest.put((rule.place, rule.cost_reads_self)));
        self.each(places, Self::formula).each(amounts, |digest, AmountFormula { formula, key, kind }| {
            digest.put(*kind as u8).expr_among(&formula.expr, &model.keys[key.index()].declared.values)
        })
    }

    fn clause(&mut self, subject: Subject, amount: Amount) -> &mut Self {
        let model = self.model;
        let literal = match amount {
            Amount::Literal(literal) => literal,
            Amount::Read(index) => {
                self.put(("amount", index));
                f64::NAN
            }
        };
        match subject {
            Subject::Key(key) => {
                self.put("key").key(key).literal(literal, &model.keys[key.index()].declared.values)
            }
            Subject::IsSet(key) => self.put("is set").key(key).literal(literal, &[]),
            Subject::Belief(id) => {
                let belief = &model.beliefs[id.index()];
                self.put(("belief", &belief.name)).expr(&belief.body).literal(literal, &[])
            }
        }
    }
}

fn condition_of(fact: &Fact, domain: &Domain, model: &Model) -> Expr {
    let subject = match fact.subject {
        Subject::Key(key) => Expr::Key(key),
        Subject::Belief(belief) => Expr::Belief(belief, model.beliefs[belief.index()].body.clone()),
        Subject::IsSet(key) => Expr::IsSet(Box::new(Expr::Key(key))),
    };
    let (comparison, amount) = match fact.test {
        FactTest::Is(true) => return subject,
        FactTest::Is(false) => return Expr::Not(Box::new(subject)),
        FactTest::Compare(comparison, Amount::Literal(number)) => (comparison, Expr::Constant(number)),
        FactTest::Compare(comparison, Amount::Read(index)) => {
            (comparison, domain.inputs.amounts[index as usize].formula.expr.clone())
        }
    };
    Expr::Compare(comparison, Box::new([subject, amount]))
}
