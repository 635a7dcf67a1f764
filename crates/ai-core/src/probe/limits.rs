//! Which brains can be tried in every way: those that a few values of each key, and a few draws, tell all about.

use super::logic::{is_opaque, plainly_tested};
use super::specimen::{Expressions, KeyUse};
use crate::check::{Footprint, Usage};
use crate::expr::Expr;
use crate::library::Library;
use crate::value::{BrainId, KeyId, NodeId};

/// The most parts into which the range of a draw is cut.
const MOST_DRAWS: usize = 64;

/// What keeps the brain from being one of those, in words.
pub(super) fn unbounded(
    library: &Library,
    brain: BrainId,
    footprints: &[Footprint],
    expressions: &Expressions,
    keys: &[KeyUse],
    is_finite: impl Fn(KeyId) -> bool,
) -> Option<String> {
    let model = &library.0.model;
    let place = |node: Option<NodeId>| {
        node.and_then(|node| library.node_path(brain, node))
            .map_or("a rule".to_owned(), |path| format!("`{path}`"))
    };
    let by_kind = (0..).zip(footprints).find_map(|(id, node)| {
        let too_fine = (parts_for(node) > MOST_DRAWS).then_some("has too many or too uneven children");
        let cause = node.unbounded.or(too_fine)?;
        Some(format!("{} {cause}", place(Some(NodeId(id)))))
    });
    let name = |key: KeyId| model.keys.get(key.index()).map_or("self", |key| &key.name);
    let is_asked = |key: KeyId| model.keys.get(key.index()).is_some_and(|key| key.ask.is_some());
    let asked = keys
        .iter()
        .find(|used| is_asked(used.key))
        .map(|used| format!("`{}` is an asked key", name(used.key)));
    let late = keys.iter().find_map(|used| {
        Some(format!("{} may write `{}` after the agent has thought", used.late_writer?, name(used.key)))
    });
    let is_hosts = |key: KeyId| keys.iter().any(|used| used.key == key && used.is_hosts);
    let by_expression = || {
        expressions.iter().find_map(|(node, usage, expr)| {
            if expr.has(&|inner| is_opaque(inner) && !matches!(inner, Expr::Doing(_))) {
                return Some(format!(
                    "{} reads a list, a point, a question, an entity's claims or a `since`",
                    place(*node)
                ));
            }
            let is_only_sent = *usage == Usage::Sent && matches!(**expr, Expr::Key(_));
            let key = computed_with(expr, &|key| !is_only_sent && !is_finite(key) && is_hosts(key))?;
            Some(format!("{} does more with `{}` than compare it with constants", place(*node), name(key)))
        })
    };
    by_kind.or(asked).or(late).or_else(by_expression)
}

/// A key that `is_wanted`, and that the expression does not just compare with a constant or find set.
fn computed_with(expr: &Expr, is_wanted: &impl Fn(KeyId) -> bool) -> Option<KeyId> {
    match expr {
        Expr::Key(key) => is_wanted(*key).then_some(*key),
        _ if plainly_tested(expr).is_some() => None,
        _ => expr.operands().iter().find_map(|operand| computed_with(operand, is_wanted)),
    }
}

/// The least and the greatest that can be drawn, and enough between for each child of a `random` to have one.
pub(super) fn draws(nodes: &[Footprint]) -> Vec<f64> {
    let parts = nodes.iter().map(parts_for).fold(1, usize::max).min(MOST_DRAWS);
    (0..parts).map(|part| part as f64 / parts as f64).chain([1f64.next_down()]).collect()
}

/// Each part is narrower than the share of any child.
fn parts_for(node: &Footprint) -> usize {
    node.least_share.map_or(1, |share| (share.recip().ceil() as usize).saturating_add(1))
}
