//! The warnings about a domain whose plans will not do what they seem to.

use std::collections::{HashMap, HashSet};

use super::{Findings, Warning};
use crate::document::{Entry, Item, quoted};
use crate::expr::Expr;
use crate::model::{
    ActionRule, Amount, Change, Domain, DomainInputs, DomainRules, Effect, Fact, Model, Subject,
};

/// Comparing every need with every effect is quadratic, so only this many effects on one subject are.
const MOST_EFFECTS_COMPARED: usize = 64;

const ONE_TARGET: &str =
    "{ for_each: job in jobs, claim: job, hold: true, run: haul, with: { item: job.item } }";

/// Warns where one action gives what another needs, and each takes its own candidate from the same list.
pub(in crate::check) fn warn_of_separate_choices(
    findings: &mut Findings,
    model: &Model,
    domain: &Domain,
    entries: &[Entry],
) {
    let (rules, actions) = (&model.domains[domain.rules.index()], &domain.actions);
    let choosers = actions.iter().zip(&rules.actions).zip(entries);
    let choosers = choosers
        .filter_map(|((action, rule), entry)| Some((action.for_each.as_ref()?.source.list()?, rule, entry)));
    let mut givers: HashMap<_, Vec<(&ActionRule, &Effect)>> = HashMap::new();
    for (list, rule, _) in choosers.clone() {
        for effect in &rule.gives {
            givers.entry((list, effect.subject)).or_default().push((rule, effect));
        }
    }
    for (list, rule, entry) in choosers {
        let given = rule.needs.iter().find_map(|need| {
            let mut givers = givers.get(&(list, need.subject))?.iter().take(MOST_EFFECTS_COMPARED);
            let (giver, _) = givers
                .find(|(giver, effect)| giver.name != rule.name && may_give(effect, need, &domain.inputs))?;
            Some((giver, need))
        });
        let Some(((giver, need), at)) = given.zip(entry.value.get("for_each")) else { continue };
        let list = quoted(&model.keys[list.index()].name);
        let (giver, need, user) = (quoted(&giver.name), quoted(&need.text), quoted(&rule.name));
        let message = format!(
            "{giver} gives {need}, which {user} needs, but each chooses its candidate in {list} for itself; one \
             target for a whole plan is an option that runs a domain: `{ONE_TARGET}`"
        );
        findings.note(Warning::SeparateCandidates, at, message);
    }
}

/// An assignment may meet a need if either has an expression. One that is added is taken to be positive, unless negated.
fn may_give(effect: &Effect, need: &Fact, inputs: &DomainInputs) -> bool {
    match effect.change {
        Change::Assign(_) if effect.change.amount().or(need.test.amount()).is_some() => true,
        Change::Add(Amount::Read(index)) => {
            let is_negated = matches!(inputs.amounts[index as usize].formula.expr, Expr::Negate(_));
            need.test.can_be_reached(true, !is_negated)
        }
        _ => effect.can_make(need, true, |_| 0.0),
    }
}

/// Warns of a belief that no action gives, although one changes a key that it reads. Returns those warned of.
pub(in crate::check) fn warn_of_unmoved_beliefs(
    findings: &mut Findings,
    model: &Model,
    rules: &DomainRules,
    asked: &[(&Item, Subject, bool)],
) -> HashSet<Subject> {
    let (mut given, mut unmoved) = (HashSet::new(), HashSet::new());
    let mut changers = HashMap::new();
    for action in &rules.actions {
        for effect in &action.gives {
            match effect.subject {
                Subject::Key(key) => drop(changers.entry(key).or_insert((action, effect))),
                subject => {
                    given.extend([(subject, effect.change == Change::Assign(Amount::Literal(1.0)))]);
                }
            }
        }
    }
    for &(item, subject, _) in asked.iter().filter(|&&(_, subject, truth)| given.insert((subject, truth))) {
        let mut changer = None;
        let mut visit = |key| changer = changer.or(changers.get(&key));
        match subject {
            Subject::Belief(belief) => model.beliefs[belief.index()].body.for_each_key(&mut visit),
            Subject::Key(key) | Subject::IsSet(key) => visit(key),
        }
        if let Some((action, effect)) = changer {
            let (fact, action, effect) = (item.describe(), quoted(&action.name), quoted(&effect.text));
            let message = format!(
                "no action gives {fact}: to the planner a belief is a fact of its own, which the effect \
                 {effect} of {action} does not change; add it to that action's `gives`, or test the key"
            );
            findings.note(Warning::UnmovedBelief, item, message);
            unmoved.insert(subject);
        }
    }
    unmoved
}

/// Warns of a goal towards which no action works. If only some of its facts are given, the rest may be the host's.
pub(in crate::check) fn warn_of_unplannable_goals(
    findings: &mut Findings,
    rules: &DomainRules,
    entries: &[Entry],
    unmoved: &HashSet<Subject>,
) {
    let mut effects: HashMap<Subject, Vec<&Effect>> = HashMap::new();
    for effect in rules.actions.iter().flat_map(|action| &action.gives) {
        effects.entry(effect.subject).or_default().push(effect);
    }
    let may_be_given = |fact: &Fact| {
        let effects = effects.get(&fact.subject).map_or(&[][..], Vec::as_slice);
        let may_give = |effect: &&Effect| {
            effect.change.amount().or(fact.test.amount()).is_some() || effect.can_make(fact, true, |_| 0.0)
        };
        effects.len() > MOST_EFFECTS_COMPARED || effects.iter().any(may_give)
    };
    for (goal, entry) in rules.goals.iter().zip(entries) {
        let first = entry.value.get("want").and_then(|want| want.as_list()?.first());
        if let Some(at) =
            first.filter(|_| !goal.want.iter().any(|it| may_be_given(it) || unmoved.contains(&it.subject)))
        {
            let (name, fact) = (quoted(&goal.name), at.describe());
            let message = format!(
                "the goal {name} can never have a plan: no action gives anything that it wants; add {fact} to the \
                 `gives` of the action that brings it about"
            );
            findings.note(Warning::DeadGoal, at, message);
        }
    }
}
