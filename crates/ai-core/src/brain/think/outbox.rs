//! Everything that thinks produce, for the world to merge; and the scratch space that they reuse.

use std::sync::Mutex;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Commands, Event, QuestionReads, Thinker};
use crate::brain::Bucket;
use crate::brain::kinds::Ranking;
use crate::expr::FlatWorkspace;
use crate::model::OwnedList;
use crate::planner::Problem;
use crate::value::{AgentId, CooldownId, EntityId, KeyId, Micros, Value};

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    pub commands: Commands,
    pub events: Vec<(AgentId, Event)>,
    /// By agent slot.
    pub requests: Vec<(u32, Request)>,
    /// By agent slot. An agent reads its own back until the world has applied them.
    pub shared_writes: Vec<(u32, SharedWrite)>,
    /// The holders on whose account somebody has been refused.
    pub envied: IndexSet<(Bucket, EntityId), FixedState>,
    pub thinks: u64,
    pub nodes_entered: u64,
    /// Units of heavy thinking: problems posed, and the candidates of long lists.
    pub work: u64,
    pub scratch: Scratch,
}

impl Outbox {
    /// Moves another's output to the end of this one's.
    pub(crate) fn absorb(&mut self, other: &mut Self) {
        self.commands.append(&mut other.commands);
        self.events.append(&mut other.events);
        self.requests.append(&mut other.requests);
        self.shared_writes.append(&mut other.shared_writes);
        self.envied.append(&mut other.envied);
        self.work += std::mem::take(&mut other.work);
        self.thinks += std::mem::take(&mut other.thinks);
        self.nodes_entered += std::mem::take(&mut other.nodes_entered);
    }
}

impl Thinker<'_> {
    pub(crate) fn write_shared(&mut self, write: SharedWrite) {
        self.out.shared_writes.push((self.id.slot, write));
    }

    /// Those of this think, latest first.
    #[inline(always)]
    pub(crate) fn shared_writes(&self) -> impl Iterator<Item = &SharedWrite> {
        let writes = self.out.shared_writes.iter().rev();
        writes.take_while(|(slot, _)| *slot == self.id.slot).map(|(_, write)| write)
    }
}

/// What an agent needs of the world's scheduler.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    /// Wake it in the next step.
    NextTick,
    /// Its `wake_at` has changed.
    Timer,
    /// It has begun to watch a world key, or to wait for a place.
    WatchWorld,
    /// Its planning holds a new problem.
    Search,
    /// Its think is half done, and must be finished in this step whether or not the search is.
    Resume,
    /// It has opened a query for the asked key of that number.
    Ask(u8),
    /// It has opened queries for questions.
    Questions,
    /// It has given up claims, or a slow stop that one may be waiting for is over.
    Release,
    /// Its think is half done, and goes on once it has had its claim, or been refused it, or forgotten its target.
    Serve,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum SharedWrite {
    Key(KeyId, Value),
    /// When it ends, on the world's clock.
    Cooldown(CooldownId, Micros),
}

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub values: Vec<Value>,
    pub flat: FlatWorkspace,
    pub goals: Vec<(f64, u64, u32)>,
    pub problem: Problem,
    pub entities: Vec<EntityId>,
    /// For the sets that are deciding or being looked into, one inside another.
    #[expect(clippy::vec_box, reason = "each is lent out whole")]
    pub rankings: Vec<Box<Ranking>>,
    /// The values that a look has displaced from the names of a `let`.
    pub displaced: Vec<Value>,
    /// The random stream, as it was before a set that has claims last picked.
    pub stream_before_pick: u64,
    /// Expressions are evaluated through `&self`. No other thread ever locks this.
    pub questions: Mutex<QuestionReads>,
    pub list: OwnedList,
}
