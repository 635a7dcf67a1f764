//! The firings of triggers that parts of a brain have yet to see.

use super::catalog::Matching;
use super::cursors::op_at;
use super::nodes::NodeMatch;
use super::{SaveResult, format};
use crate::brain::{Firing, Program, Recipient};

impl format::Firing {
    pub(super) fn of(program: &Program, firing: &Firing) -> Option<Self> {
        let recipient = match firing.recipient {
            Recipient::Brain => format::Recipient::Brain,
            Recipient::Aborts => format::Recipient::Aborts,
            Recipient::Abort(op) => {
                format::Recipient::Abort { node: program.op(op).node.0, layer: program.op(op).layer }
            }
            Recipient::Strand(strand) => format::Recipient::Strand {
                branch: (strand != 0).then(|| program.op(program.strand(strand).top).node.0),
            },
            Recipient::Nobody => return None,
        };
        Some(Self { trigger: firing.trigger.0, recipient, is_used: firing.is_used })
    }

    /// `None` if an edit has removed its trigger or its recipient.
    pub(super) fn restore(&self, matching: &Matching, nodes: &NodeMatch) -> SaveResult<Option<Firing>> {
        let program = nodes.program;
        let recipient = match self.recipient {
            format::Recipient::Brain => Some(Recipient::Brain),
            format::Recipient::Aborts => Some(Recipient::Aborts),
            format::Recipient::Abort { node, layer } => {
                nodes.node(node)?.and_then(|node| op_at(program, node, layer)).map(Recipient::Abort)
            }
            format::Recipient::Strand { branch: None } => Some(Recipient::Strand(0)),
            format::Recipient::Strand { branch: Some(node) } => {
                nodes.ops(node)?.map(|(outer, _)| Recipient::Strand(program.op(outer).strand))
            }
        };
        let trigger = matching.key(self.trigger)?.map(|key| key.id);
        let (trigger, is_used) =
            (trigger.filter(|key| program.triggers.binary_search(key).is_ok()), self.is_used);
        Ok(trigger.zip(recipient).map(|(trigger, recipient)| Firing { trigger, recipient, is_used }))
    }
}
