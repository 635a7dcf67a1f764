//! What a world can tell a debugger about its agents' decisions.

use glam::Vec3;

use super::{DEBUG, StopReason, Thinker};
use crate::brain::program::Op;
use crate::value::{ActionId, BrainId, EntityId, NodeId, Value};

/// Whether an agent has something to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// An action, a `wait` or an `until` is running.
    Busy,
    /// Nothing is running, and nothing explains it.
    Idle,
    /// Nothing is running because it has no goal to pursue, or awaits a search, a query, a claim, a slow stop or
    /// a cooldown's end.
    Excused,
}

/// Something that happened to one agent. Nodes are those of the brain that it has at that moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' types say what they are")]
pub enum Event {
    /// It came into the world, and counts as busy until it first thinks. The journal has its name.
    Spawned { brain: BrainId, entity: EntityId },
    /// It left the world, after its actions were stopped.
    Despawned,
    /// By a swap, or at either end of an override.
    BrainChanged { brain: BrainId },
    /// The Start that follows is for this candidate. There is one for each `for_each` around it, innermost first.
    Chose { candidate: EntityId },
    /// The same, for a generated point.
    ChosePoint { index: u16, position: Vec3 },
    /// A Start was issued.
    Started { node: NodeId, action: ActionId },
    /// The host's report was taken up.
    Finished { node: NodeId, action: ActionId, success: bool },
    /// A Stop was issued.
    Stopped { node: NodeId, action: ActionId, reason: StopReason },
    /// The host did not acknowledge a slow stop in time.
    StopTimedOut { action: ActionId },
    /// A `log` node was passed.
    Marker { node: NodeId },
    /// It took up a plan of that many steps.
    Planned { goal: NodeId, steps: u32 },
    /// A search ended.
    Searched { goal: NodeId, found: bool },
    /// A trap caught it as it was about to enter the node.
    Held { node: NodeId },
    /// It was let go from a trap.
    Resumed,
    /// The host paused it.
    Paused,
    /// The host let it go on.
    Unpaused,
    /// Sent only when it changes. Being held or paused does not change it.
    Activity(Activity),
    /// How many nodes a think entered, if it issued a command or changed a key.
    Entered { nodes: u32 },
}

impl Thinker<'_> {
    /// Says which candidates the `do` is about to be started for.
    #[inline(always)]
    pub(crate) fn report_candidates(&mut self, op: &Op) {
        if DEBUG && self.frame.journaling && op.links.variable.is_some() {
            self.report_candidates_around(op);
        }
    }

    #[inline(never)]
    fn report_candidates_around(&mut self, op: &Op) {
        for id in self.program.variables_around(op.index) {
            let Some((candidate, _)) = self.bound_to(Some(id)) else { return };
            match self.point_of(id).map(Value::as_vec3) {
                None => self.report(Event::Chose { candidate }),
                Some(Some(position)) => {
                    self.report(Event::ChosePoint { index: candidate.0 as u16, position })
                }
                Some(None) => {}
            }
        }
    }
}
