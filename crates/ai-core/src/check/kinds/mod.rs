//! A file for each kind of node and each decorator: its fields, how it is read, how it can end and how it is shown.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod action;
mod check;
mod claim;
mod consideration;
mod cooldown;
mod finally;
mod finish;
mod forget;
mod gate;
mod goap;
mod lets;
mod log;
mod no_repeat;
mod parallel;
mod priority;
mod random;
mod repeat;
mod replace;
mod result;
mod resume;
mod run;
mod selector;
mod sequence;
mod services;
mod set;
mod states;
mod timeout;
mod until;
mod utility;
mod wait;

use std::borrow::Cow;

use indexmap::IndexSet;

pub(super) use goap::read_domain;
pub(super) use replace::Replacement;
pub(crate) use services::service_digests;
pub(crate) use states::transition_digests;
pub(super) use utility::read_set;

use super::arguments::Argument;
use super::brains::BrainDeclaration;
use super::checker::{Checker, null};
use super::description::{Description, joined};
use super::endings::{Endings, May};
use super::footprint::{Conduct, Footprint, Usage};
use super::symbols::find;
use super::warnings::{Readiness, Review, Warning};
use crate::document::{Entry, Fields, Item};
use crate::expr::Expr;
use crate::model::Outlook::{Fail, Met, Pass, Start};
use crate::model::*;
use crate::value::seconds;

/// How a kind is written.
pub(super) struct KindSyntax {
    pub keyword: &'static str,
    /// The further fields that go with it.
    pub fields: &'static [&'static str],
    /// Takes what follows the keyword, and adds the node's children to the table. `None` after an error.
    pub read: fn(&mut Checker, &Item, Fields) -> Option<KindData>,
}

pub(super) const SYNTAXES: &[KindSyntax] = &[
    action::SYNTAX,
    wait::SYNTAX,
    until::SYNTAX,
    check::SYNTAX,
    set::SYNTAX,
    set::CLEAR,
    forget::SYNTAX,
    log::SYNTAX,
    finish::SYNTAX,
    run::SYNTAX,
    sequence::SYNTAX,
    selector::SYNTAX,
    priority::SYNTAX,
    random::SYNTAX,
    parallel::SYNTAX,
    states::SYNTAX,
];

/// The kind of an option or a GOAP action that names none.
pub(super) const IMPLIED: &KindSyntax = &action::SYNTAX;

/// Holds the place of a kind that has an error.
pub(super) const STAND_IN: KindData = KindData::Finish(Finish { success: false });

/// The fields that a node may have wherever it stands.
pub(super) fn node_fields() -> Vec<&'static str> {
    let decorators = "name let uninterruptible if while cooldown claim chance finally timeout result repeat retry services allow";
    let keywords = SYNTAXES.iter().map(|syntax| syntax.keyword).chain(decorators.split(' '));
    let fields: IndexSet<&str> =
        keywords.chain(SYNTAXES.iter().flat_map(|syntax| syntax.fields).copied()).collect();
    fields.into_iter().collect()
}

/// Fields that only some places allow, with a description of those places.
pub(super) const PLACED_FIELDS: &[(&[&str], &str)] = &[
    (&["params"], "the top of a brain"),
    (&["loop"], "a side branch of a `parallel`"),
    (&["go"], "a state of a `states`"),
    (&["weight"], "a child of a `random`, or an option"),
    (&["consider", "tier", "hold"], "an option of a utility set"),
    (&["needs", "gives", "cost", "at", "apply"], "an action of a GOAP domain"),
    (&["for_each"], "an option or a GOAP action"),
];

/// The keywords of the kinds that the field goes with.
pub(super) fn kinds_with(field: &str) -> Vec<&'static str> {
    SYNTAXES.iter().filter(|syntax| syntax.fields.contains(&field)).map(|syntax| syntax.keyword).collect()
}

/// How a kind ends, and what looking ahead sees of it.
pub(crate) enum Structure {
    /// As stated here, whatever its children do: a leaf, or a planner.
    Stated(Endings),
    /// As those of its children do that are looked at.
    Over(Visit),
}

/// What follows a kind's word in labels, paths and outlines.
#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only the debugger shows texts"))]
pub(crate) enum Summary<'a> {
    Keyword,
    /// The action or the brain that it names, which is part of its path.
    Name(&'a str),
    Text(Cow<'a, str>),
    /// For labels only, since the kind describes that field in full.
    Abridged(Cow<'a, str>),
}

#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only the debugger describes nodes"))]
pub(crate) trait KindRules {
    fn structure(&self) -> Structure;

    /// Adds every expression that it has, and every key that it writes.
    fn footprint<'a>(&'a self, out: &mut Footprint<'a>);

    /// For the warnings about what can never have its turn.
    fn readiness(&self) -> Readiness<'_> {
        Readiness::Unknown
    }

    /// Looks for the mistakes that are particular to the kind.
    fn review<'a>(&'a self, _: &mut Review<'a>) {}

    /// Writes all that bears on what the node does, but for its children. Saves hold the digest, so it may not change.
    fn digest(&self, digest: &mut Digest, children: usize);

    fn summary<'a>(&'a self, _: &'a Model) -> Summary<'a> {
        Summary::Keyword
    }

    /// For how long it keeps its place when it is stopped from above, if it does.
    fn resume(&self) -> Option<&Seconds> {
        None
    }

    /// Adds the fields that go with the kind.
    fn describe(&self, _: &mut Description) {}

    /// Adds what the child at that place has by standing there.
    fn describe_child(&self, _: usize, _: &mut Description) {}
}

impl KindData {
    pub(crate) fn rules(&self) -> &dyn KindRules {
        each_kind!(self, data => data)
    }
}

#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only the debugger describes nodes"))]
pub(super) trait DecoratorRules {
    /// The node as it is seen from outside the decorator.
    fn endings(&self, inside: Endings) -> Endings;

    /// Looks for the mistakes that are particular to the decorator.
    fn review(&self, _: &mut Review) {}

    fn describe(&self, out: &mut Description);
}

impl Decorators {
    pub(super) fn read(checker: &mut Checker, fields: Fields) -> Self {
        Self {
            gate: gate::read(checker, fields),
            finally: finally::read(checker, fields),
            timeout: timeout::read(checker, fields),
            result: result::read(checker, fields),
            looping: repeat::read(checker, fields),
            services: services::read(checker, fields),
        }
    }

    /// Outermost first.
    pub(super) fn each(&self) -> impl DoubleEndedIterator<Item = &dyn DecoratorRules> {
        fn rules(decorator: &Option<impl DecoratorRules>) -> Option<&dyn DecoratorRules> {
            decorator.as_ref().map(|decorator| decorator as _)
        }
        let Self { gate, finally, timeout, result, looping, services } = self;
        [rules(gate), rules(finally), rules(timeout), rules(result), rules(looping), rules(services)]
            .into_iter()
            .flatten()
    }
}

/// Of the node without its children. Saves hold it, so a new decorator may add to it only where that is used.
pub(crate) fn node_digest(model: &Model, node: &Node, children: usize) -> u64 {
    if let KindData::Goal(_) = node.data {
        return 0;
    }
    let (Decorators { gate, finally, timeout, result, looping, services }, open) =
        (&node.decorators, Gate::default());
    let Gate { lets, uninterruptible, only_if, only_while, cooldown, claim, chance } =
        gate.as_ref().unwrap_or(&open);
    let count = looping.as_ref().and_then(|it| it.count.as_ref());
    let looping = looping.as_ref().map(|it| (repeat::keyword(it.looping), it.looping.limit));
    Digest::of(model, |digest| {
        digest.put((node.name.as_deref(), uninterruptible, result.map(|result| result as u8), looping));
        digest.each(only_if, Digest::formula).each(only_while, Digest::formula).each(chance, Digest::formula);
        digest.each(cooldown, Digest::cooldown).each(timeout, |digest, timeout| digest.seconds(&timeout.0));
        digest.assignments(finally.as_ref().map_or(&[], |finally| &finally.0));
        digest.each(services.iter().flat_map(|services| &services.0), Digest::service);
        count.into_iter().for_each(|count| _ = digest.formula(count));
        lets.iter().for_each(|each| _ = digest.one_let(each));
        claim.iter().for_each(|part| _ = digest.claim_part(part));
        node.data.rules().digest(digest.put(node.data.kind().name()), children);
        digest
    })
}

#[cfg(feature = "debug")]
impl Node {
    /// What a log calls it: a `log`'s text, or else its name, or else a `do`'s action. No event names any other node,
    /// unless it is held.
    pub(crate) fn log_label<'a>(&'a self, model: &'a Model) -> &'a str {
        match (&self.data, &self.name) {
            (KindData::Log(Log { text }), _) | (_, Some(text)) => text,
            (KindData::Do(leaf), None) => &model.actions[leaf.action.index()].name,
            (_, None) => "",
        }
    }
}
