//! The firings of triggers that parts of a brain have yet to see.

use super::catalog::Matching;
use super::cursors::op_at;
use super::nodes::NodeMatch;
use super::{SaveError, format};
use crate::brain::{Firing, Listener, Program};

impl format::Firing {
    pub(super) fn of(program: &Program, firing: &Firing) -> Option<Self> {
        let listener = match firing.listener {
            Listener::Brain => format::Listener::Brain,
            Listener::Aborts => format::Listener::Aborts,
            Listener::Abort(op) => {
                format::Listener::Abort { node: program.op(op).node.0, layer: program.op(op).layer }
            }
            Listener::Strand(strand) => format::Listener::Strand {
                branch: (strand != 0).then(|| program.op(program.strand(strand).top).node.0),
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
                nodes.node(node)?.and_then(|node| op_at(program, node, layer)).map(Listener::Abort)
            }
            format::Listener::Strand { branch: None } => Some(Listener::Strand(0)),
            format::Listener::Strand { branch: Some(node) } => {
                let ops = nodes.node(node)?.and_then(|node| program.ops_of(node));
                ops.map(|(outer, _)| Listener::Strand(program.op(outer).strand))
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
