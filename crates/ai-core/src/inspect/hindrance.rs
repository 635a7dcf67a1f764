//! What can stand in the way of a branch, an option, a goal or a GOAP action.

use super::kinds::utility::Factor;
use super::reading::Reading;
use crate::planner::UnmetFact;
use crate::value::{ActionId, EntityId, KeyId, NodeId};
use crate::world::HoldingState;

/// Something that is not running, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hindered {
    /// The branch, option, goal or GOAP action.
    pub node: NodeId,
    /// Under a `for_each`, for which candidate.
    pub candidate: Option<EntityId>,
    /// Where the hindrance is: that node, or one inside it.
    pub at: NodeId,
    /// What it is.
    pub hindrance: Hindrance,
}

/// Why something is not running.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Hindrance {
    /// An `if`, a `while` or a `check` is false; or one that is inverted holds.
    Condition { keyword: &'static str, reading: Reading, holds: bool },
    /// A cooldown has that many seconds left.
    Cooldown(f64),
    /// No place is free for this part of a `claim`, which has that many. Each that is taken has its holder.
    Claimed { claim: String, capacity: usize, holders: Vec<(EntityId, HoldingState)> },
    /// It failed, and is left out for some seconds more. A GOAP action has the facts that it is there to
    /// give and that do not hold.
    LeftOut { seconds: f64, undelivered: Vec<Reading> },
    /// It failed with this candidate, so for some seconds more the others come first.
    Demoted(f64),
    /// The host has disabled this action.
    Disabled(ActionId),
    /// The host has yet to acknowledge this action's stop, for which it has that many seconds left.
    SlowStop(ActionId, f64),
    /// An `argument`, a `wait` or a `cost` is unset.
    Unset { what: &'static str, reading: Reading },
    /// A `finish` or a `result` makes it fail at once.
    Fails,
    /// Its `for_each` has this list, which is empty.
    NoCandidates(KeyId),
    /// These considerations are zero or unset.
    Vetoed(Vec<Factor>),
    /// Another option of its tier has the higher score. `weakest` is its own lowest factor.
    Outscored { by: NodeId, score: f32, to_beat: f32, weakest: Option<Factor> },
    /// That option is of a higher tier.
    OutTiered(NodeId),
    /// That option is running, with `hold`.
    HeldBy(NodeId),
    /// The draw fell on that child or option.
    NotDrawn(NodeId),
    /// That child comes first, and is running.
    Behind(NodeId),
    /// Its selector has gone on to that child, and does not look back.
    PassedOver(NodeId),
    /// It is a branch of a `parallel`, and has ended.
    Ended,
    /// Nothing that it could choose can start. The entries after this one say why, for each.
    NoChoice,
    /// The goal is met; or for a domain, every goal is.
    Met,
    /// The goal has no plan, which is proved unless the search `gave_up`. `unavailable` has each action that
    /// the facts blame, by its place in the domain.
    NoPlan { gave_up: bool, unmet: Vec<UnmetFact>, unavailable: Vec<(usize, Hindrance)> },
    /// The goal's priority is not above that of the one being pursued, with the domain's margin added.
    Outranked { by: NodeId, reading: Reading, priority: f64, to_beat: f64 },
    /// It reads an asked key that the host has not answered.
    Unanswered(Option<Reading>),
    /// It depends on a long search, which has not been made or has not ended.
    Unsearched,
    /// Nothing rules it out. The agent has not decided again since, or something uninterruptible is running.
    Ready,
}
