//! What can stand in the way of a branch, an option, a goal or a GOAP action.

use super::candidates::SeenCandidate;
use super::kinds::utility::{Factor, Weight};
use super::outline::TransitionOutline;
use super::questions::QuestionCall;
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
    pub candidate: Option<SeenCandidate>,
    /// Where the hindrance is: that node, or one inside it.
    pub at: NodeId,
    /// What it is.
    pub hindrance: Hindrance,
    /// Whether it is a composite's, so that the entries after this one are about that composite's children.
    pub goes_on: bool,
}

/// A part of a `claim` for which no place is free.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RefusedClaim {
    /// The part, with what it reads.
    pub claim: Reading,
    /// Its slot's `capacity`.
    pub capacity: Reading,
    /// What that comes to.
    pub places: usize,
    /// Who has each, whether through the host, and how. If there are fewer than places, the agent's own slow stop
    /// holds one that others wait for.
    pub holders: Vec<(EntityId, bool, HoldingState)>,
}

/// Why something is not running.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Hindrance {
    /// An `if`, a `while` or a `check` is false; or one that is inverted holds.
    Condition { keyword: &'static str, reading: Reading, holds: bool },
    /// A cooldown has that many seconds left, which are infinite if it is `forever`.
    Cooldown(f64),
    /// No place is free for a part of its `claim`.
    Claimed(Box<RefusedClaim>),
    /// It failed, and is left out for some seconds more. A GOAP action has the facts that it is there to
    /// give and that do not hold.
    LeftOut { seconds: f64, undelivered: Vec<Reading> },
    /// It failed with this candidate, so for some seconds more the others come first.
    Demoted(f64),
    /// The host has disabled this action.
    Disabled(ActionId),
    /// The host has yet to acknowledge this action's stop, for which it has that many seconds left.
    SlowStop(ActionId, f64),
    /// An `argument`, a `wait`, a `weight` or a `cost` is unset.
    Unset { what: &'static str, reading: Reading },
    /// A `finish` or a `result` makes it fail at once.
    Fails,
    /// The count of its `repeat` or `retry` allows no pass.
    NoPasses { keyword: &'static str, reading: Reading },
    /// The machine would end at once, by this transition out of that state. `reading` is the transition's `if`.
    Finishes { state: NodeId, transition: Box<TransitionOutline>, reading: Option<Reading> },
    /// It is a state, and no transition leads to it from that one, which is the present.
    Unconnected(NodeId),
    /// It is among the last that were started, of which its parent's `no_repeat` leaves out this many.
    Repeated(u32),
    /// Its `for_each` has this list, which is empty.
    NoCandidates(KeyId),
    /// Its `for_each` has this `ring` or `disc`, which lacks its centre or else its radius.
    NoPoints { reading: Reading, has_centre: bool },
    /// The candidate has joined its list while a decision waits for answers.
    Newcomer,
    /// These considerations are zero or unset.
    Vetoed(Vec<Factor>),
    /// Another option of its tier has the higher score. `weakest` is its own lowest factor.
    Outscored { by: NodeId, score: f32, to_beat: f32, weakest: Option<Box<Factor>>, weight: Option<Weight> },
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
    /// It has succeeded, and its `parallel` has `ends: all`.
    Succeeded,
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
    /// It needs the answers to these questions, which are open.
    Awaits(Vec<QuestionCall>),
    /// It would need the answers to these questions, which are not being asked. An option has the most that it could
    /// score, and if that is not enough, the running option with its score.
    NotAsked { questions: Vec<QuestionCall>, at_most: Option<f32>, rival: Option<(NodeId, f32)> },
    /// It depends on a long search, which has not been made or has not ended.
    Unsearched,
    /// Nothing rules it out. The agent has not decided again since, or something uninterruptible is running.
    Ready,
}
