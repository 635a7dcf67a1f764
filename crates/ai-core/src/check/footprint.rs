//! All that a node reads and writes, for whatever studies a brain without running it.

use std::borrow::Cow;

use crate::expr::Expr;
use crate::model::{Assignment, Candidates, Decorators, ForEach, Formula, Gate, Model, Node, Seconds};
use crate::value::{BrainId, KeyId, KeyScope};

/// What a node does with the value of an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Usage {
    /// It is a condition or a fact.
    Tested,
    /// It goes to the host, and matters to the brain only if it is unset.
    Sent,
    WrittenTo(KeyId),
    Seconds,
    /// It is a consideration's input, with that range.
    Scored([f32; 2]),
    /// Anything else: a weight, a cost, a count, the odds, a place, or what is claimed, named or chosen among.
    Other,
}

/// What a proof may count on of a kind.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Conduct {
    /// Only that it runs no more than one child at a time.
    #[default]
    Unknown,
    /// It is a leaf that starts at once, and may fail.
    Acts,
    /// It starts at once, and fails only if a child does.
    FailsByChildren,
    /// Its first child that is ready takes over from any later one.
    PrefersEarlier,
    /// Its children run side by side.
    RunsAll,
}

/// One node's, without its children's. A composite has what it gives its options, states, goals and actions.
#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only a probe reads it all"))]
pub(crate) struct Footprint<'a> {
    pub(super) model: &'a Model,
    pub expressions: Vec<(Usage, Cow<'a, Expr>)>,
    pub conduct: Conduct,
    /// With repeats.
    pub written: Vec<KeyId>,
    /// The one of those that it keeps at its present state's name.
    pub kept_key: Option<KeyId>,
    /// Whether it makes the senses write their keys at once.
    pub forgets: bool,
    /// The brain of which its child is a copy.
    pub runs: Option<BrainId>,
    /// The least share of a random draw that leads to any one of its children, if it draws among them.
    pub least_share: Option<f32>,
    /// What it does that gives an agent state which a probe's situation leaves out, such as "plans".
    pub unbounded: Option<&'static str>,
}

impl<'a> Footprint<'a> {
    pub(crate) fn of(node: &'a Node, model: &'a Model) -> Self {
        let (expressions, conduct, written, kept_key, forgets, runs, least_share, unbounded) =
            Default::default();
        let mut footprint =
            Self { model, expressions, conduct, written, kept_key, forgets, runs, least_share, unbounded };
        footprint.decorators(&node.decorators);
        node.data.rules().footprint(&mut footprint);
        footprint
    }

    pub(super) fn add(&mut self, usage: Usage, formulas: impl IntoIterator<Item = &'a Formula>) {
        self.expressions.extend(formulas.into_iter().map(|formula| (usage, Cow::Borrowed(&formula.expr))));
    }

    pub(super) fn times(&mut self, times: impl IntoIterator<Item = &'a Seconds>) {
        self.add(Usage::Seconds, times.into_iter().flat_map(Seconds::formulas));
    }

    pub(super) fn writes(&mut self, assignments: &'a [Assignment]) {
        assignments.iter().for_each(|each| self.add(Usage::WrittenTo(each.key), [&each.value]));
        self.written.extend(assignments.iter().map(|each| each.key));
    }

    pub(super) fn candidates(&mut self, for_each: Option<&'a ForEach>) {
        self.expressions.extend(for_each.map(|for_each| match &for_each.source {
            Candidates::List(list) => (Usage::Other, Cow::Owned(Expr::Count(*list))),
            Candidates::Points(points) => (Usage::Other, Cow::Owned(Expr::Spot(points.clone()))),
        }));
    }

    fn decorators(&mut self, decorators: &'a Decorators) {
        let Decorators { gate, finally, timeout, result: _, looping, services } = decorators;
        if let Some(Gate { lets, uninterruptible: _, only_if, only_while, cooldown, claim, chance }) = gate {
            self.add(Usage::Other, lets.iter().map(|(_, value)| value));
            self.add(Usage::Tested, only_if.iter().chain(only_while));
            self.times(cooldown.iter().map(|cooldown| &cooldown.seconds));
            self.add(Usage::Other, claim.iter().filter_map(|part| part.formula()).chain(chance));
            let named = cooldown.as_ref().and_then(|cooldown| cooldown.shared);
            let is_shared = named.is_some_and(|id| self.model.cooldowns[id.index()].scope != KeyScope::Agent);
            self.unbounded = (claim.first().map(|_| "has a `claim`"))
                .or(lets.first().map(|_| "has a `let`"))
                .or(is_shared.then_some("has a cooldown that another agent may start"));
        }
        finally.iter().for_each(|finally| self.writes(&finally.0));
        self.times(timeout.iter().map(|timeout| &timeout.0));
        self.add(Usage::Other, looping.iter().flat_map(|looping| &looping.count));
        for service in services.iter().flat_map(|services| &services.0) {
            self.times([&service.every]);
            self.writes(&service.set);
        }
    }
}
