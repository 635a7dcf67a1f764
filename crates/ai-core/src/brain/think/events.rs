//! What a world can tell a debugger about its agents' decisions.

use glam::Vec3;

use super::{DEBUG, StopReason, Thinker};
use crate::brain::program::Op;
use crate::value::{ActionId, BrainId, EntityId, KeyId, NodeId, Value};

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
    /// An `until` began to wait.
    Waiting { node: NodeId },
    /// That is over: its condition is met, or else it was stopped. An override ends it with no such event.
    WaitEnded { node: NodeId, is_met: bool },
    /// A GOAP action has succeeded, and has not missed. A plan's last one has met the goal, too.
    Delivered { node: NodeId },
    /// One has succeeded and missed. If it had missed before, the agent gives it up.
    Missed { node: NodeId, is_given_up: bool },
    /// A query for an asked key has expired, or one for a question, which that node reads.
    Expired { key: KeyId, node: Option<NodeId> },
    /// A query for a line of sight has expired.
    SightExpired,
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
    /// Stands for the events of a think that was taken as a shortcut.
    Turn(Turn),
}

/// The end of an action, the start of another, or both. Crowds make the same few by the thousand, so each is one
/// event until a reader spells it out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    /// Each is a node, and above it an action.
    ended: u32,
    started: u32,
    /// From the lowest byte: the ending, whether it starts anything, and two of the nodes entered.
    rest: u32,
}

/// How the action that was running ends in a [`Turn`].
#[derive(Clone, Copy)]
pub(crate) enum TurnEnding {
    Finished { success: bool },
    Stopped(StopReason),
}

const _: () = assert!(crate::limits::MAX_BRAIN_NODES <= 1 << 16);

#[cfg_attr(not(feature = "debug"), allow(dead_code, reason = "only a journal's reader takes a turn apart"))]
impl Turn {
    const FAILED: u8 = 1;
    const SUCCEEDED: u8 = 2;
    /// The first of a run with one code for each reason.
    const STOPPED: u8 = 3;

    pub(crate) fn new(
        end: Option<(NodeId, ActionId, TurnEnding)>,
        start: Option<(NodeId, ActionId, u16)>,
    ) -> Self {
        let ids = |node: NodeId, action: ActionId| node.0 | action.0 << 16;
        let (ended, ending) = end.map_or((0, 0), |(node, action, ending)| match ending {
            TurnEnding::Finished { success } => (ids(node, action), Self::FAILED + u8::from(success)),
            TurnEnding::Stopped(reason) => (ids(node, action), Self::STOPPED + reason as u8),
        });
        let (started, [low, high]) =
            start.map_or((0, [0; 2]), |(node, action, nodes)| (ids(node, action), nodes.to_le_bytes()));
        Self { ended, started, rest: u32::from_le_bytes([ending, start.is_some().into(), low, high]) }
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.rest == 0
    }

    /// Turns with the same key have the same events. It is below 2 to the 96th.
    #[inline(always)]
    pub fn key(self) -> u128 {
        u128::from(self.ended) | u128::from(self.started) << 32 | u128::from(self.rest) << 64
    }

    /// What it stands for, in order.
    #[inline]
    pub fn events(self) -> [Option<Event>; 3] {
        let ids = |both: u32| (NodeId(both & 0xffff), ActionId(both >> 16));
        let ([ending, starts, ..], (node, action)) = (self.rest.to_le_bytes(), ids(self.ended));
        let end = match ending {
            0 => None,
            Self::FAILED | Self::SUCCEEDED => {
                Some(Event::Finished { node, action, success: ending == Self::SUCCEEDED })
            }
            _ => {
                let reason = StopReason::ALL[usize::from(ending - Self::STOPPED)];
                Some(Event::Stopped { node, action, reason })
            }
        };
        let (node, action) = ids(self.started);
        let start = (starts == 1).then_some(Event::Started { node, action });
        [end, start, start.map(|_| Event::Entered { nodes: self.rest >> 16 })]
    }
}

/// The events, with what each [`Event::Turn`] stands for in its place.
#[cfg(feature = "debug")]
#[inline]
pub fn spelled_out(
    events: &[(crate::value::AgentId, Event)],
) -> impl Iterator<Item = (crate::value::AgentId, Event)> {
    events.iter().flat_map(|&(agent, event)| {
        let events = if let Event::Turn(turn) = event { turn.events() } else { [Some(event), None, None] };
        events.into_iter().flatten().map(move |event| (agent, event))
    })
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
