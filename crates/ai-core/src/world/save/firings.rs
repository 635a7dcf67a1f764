//! The firings of triggers that parts of a brain have yet to see.

use super::catalog::Matching;
use super::nodes::NodeMatch;
use super::{SaveError, format, marks};
use crate::executor::{Firing, Listener};
use crate::library::Program;

impl format::Firing {
    pub(super) fn of(program: &Program, firing: &Firing) -> Option<Self> {
        let listener = match firing.listener {
            Listener::Brain => format::Listener::Brain,
            Listener::Aborts => format::Listener::Aborts,
            Listener::Abort(op) => {
                format::Listener::Abort { node: program.op(op).node.0, layer: marks::layer(program, op) }
            }
            Listener::Lane(lane) => format::Listener::Lane {
                branch: (lane != 0).then(|| program.op(program.lane(lane).top).node.0),
            },
            Listener::Nobody => return None,
        };
        Some(Self { trigger: firing.trigger.0, listener, is_used: firing.is_used })
    }

    /// `None` if an edit has removed its trigger or its listener.
    pub(super) fn restore(
        &self,
        matching: &Matching<'_>,
        nodes: &NodeMatch<'_>,
    ) -> Result<Option<Firing>, SaveError> {
        let program = nodes.program;
        let listener = match self.listener {
            format::Listener::Brain => Some(Listener::Brain),
            format::Listener::Aborts => Some(Listener::Aborts),
            format::Listener::Abort { node, layer } => {
                nodes.node(node)?.and_then(|node| marks::op_at(program, node, layer)).map(Listener::Abort)
            }
            format::Listener::Lane { branch: None } => Some(Listener::Lane(0)),
            format::Listener::Lane { branch: Some(node) } => {
                let ops = nodes.node(node)?.and_then(|node| marks::ops(program, node));
                ops.map(|(outer, _)| Listener::Lane(program.op(outer).lane))
            }
        };
        let trigger = matching
            .key(self.trigger)?
            .map(|key| key.id)
            .filter(|key| program.triggers.binary_search(key).is_ok());
        Ok(trigger.zip(listener).map(|(trigger, listener)| Firing {
            trigger,
            listener,
            is_used: self.is_used,
        }))
    }
}
