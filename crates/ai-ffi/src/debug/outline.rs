//! A brain's nodes, which rows and breakpoints refer to.

use std::mem::MaybeUninit;

use crate::boundary::{WilyStatus, WilyText, enter, fetch};
use crate::world::WilyWorld;

/// One field of a node, such as `while` and `health < 60`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyProperty {
    name: WilyText,
    text: WilyText,
}

/// The nodes from `first` up to `end` are stopped when this comes about.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyAbortScope {
    /// `while`, `timeout` or `takeover`.
    cause: WilyText,
    first: u32,
    /// One past the last.
    end: u32,
}

/// A consideration.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyCurveOutline {
    name: WilyText,
    /// The expression that it reads.
    input: WilyText,
    /// Its factor at even steps of x from 0 to 1.
    samples: *const f32,
    sample_count: usize,
    /// The input that maps to x = 0.
    input_at_zero: f32,
    /// The input that maps to x = 1.
    input_at_one: f32,
}

/// A node or a goal.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyNodeOutline {
    /// Its word in an asset, such as `sequence`.
    kind: WilyText,
    /// Its name, or else a few words such as its action's name.
    label: WilyText,
    path: WilyText,
    /// What its kind is given, such as `do` and `with`.
    properties: *const WilyProperty,
    property_count: usize,
    /// Outermost first.
    decorators: *const WilyProperty,
    decorator_count: usize,
    /// What it can interrupt.
    aborts: *const WilyAbortScope,
    abort_count: usize,
    /// An option's considerations.
    curves: *const WilyCurveOutline,
    curve_count: usize,
    /// WILY_NO_NODE for the root.
    parent: u32,
    /// One past the last node of its subtree.
    end: u32,
}

/// A brain with every `run` inlined.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyBrainOutline {
    /// In pre-order. A node's number is its place here.
    nodes: *const WilyNodeOutline,
    node_count: usize,
}

/// Describes the brain of that name. Valid until the next wily_outline_get on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_outline_get(
    world: Option<&mut WilyWorld>,
    brain: WilyText,
    out_outline: Option<&mut MaybeUninit<WilyBrainOutline>>,
) -> WilyStatus {
    fetch(out_outline, || {
        debug_only! {
            use ai_debug::{DebugOrigin, LocalOrigin};
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            let outline = LocalOrigin::read_only(core).outline(brain.get("`brain`")?)?;
            let arena = tools.outline.emptied();
            let (nodes, node_count) = arena.array(outline.nodes.iter().map(|node| full::describe(node, arena)));
            Ok(WilyBrainOutline { nodes, node_count })
        }
    })
}

#[cfg(feature = "debug")]
mod full {
    use ai_debug::{NodeOutline, Property};

    use super::{WilyAbortScope, WilyCurveOutline, WilyNodeOutline, WilyProperty};
    use crate::boundary::Arena;
    use crate::debug::WILY_NO_NODE;

    pub(super) fn describe(node: &NodeOutline, arena: &Arena) -> WilyNodeOutline {
        let property =
            |from: &Property| WilyProperty { name: arena.text(&from.name), text: arena.text(&from.text) };
        let (properties, property_count) = arena.array(node.properties.iter().map(property));
        let (decorators, decorator_count) = arena.array(node.decorators.iter().map(property));
        let (aborts, abort_count) = arena.array(node.aborts.iter().map(|scope| WilyAbortScope {
            cause: arena.text(&scope.cause),
            first: scope.first,
            end: scope.end,
        }));
        let (curves, curve_count) = arena.array(node.curves.iter().map(|curve| {
            let (samples, sample_count) = arena.array(curve.samples.iter().copied());
            let [input_at_zero, input_at_one] = curve.range;
            WilyCurveOutline {
                name: arena.text(&curve.name),
                input: arena.text(&curve.input),
                samples,
                sample_count,
                input_at_zero,
                input_at_one,
            }
        }));
        WilyNodeOutline {
            kind: arena.text(node.kind.name()),
            label: arena.text(&node.label),
            path: arena.text(&node.path),
            properties,
            property_count,
            decorators,
            decorator_count,
            aborts,
            abort_count,
            curves,
            curve_count,
            parent: node.parent.unwrap_or(WILY_NO_NODE),
            end: node.end,
        }
    }
}
