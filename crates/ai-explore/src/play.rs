//! What a host does, as data that can be played again and made smaller.

use ai_core::{ActionId, Candidate, EntityId, KeyId, Outcome, Value, Vec3};

/// From the spawn on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Play {
    /// The world's.
    pub seed: u64,
    pub turns: Vec<Turn>,
}

/// One tick in which the host acts, and some more in which it only keeps its habit.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Turn {
    pub acts: Vec<Act>,
    pub pause: u32,
    pub habit: Habit,
}

/// How the host replies to all that no act is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habit {
    #[default]
    Silent,
    /// Each action succeeds after a second. Stops are acknowledged and queries answered at once.
    Obliging,
    /// The same, but each action fails at once.
    Failing,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Act {
    Write(KeyId, Value),
    /// With a row of fields for each candidate.
    List(KeyId, Vec<Candidate>, Vec<Value>),
    Claim(ClaimCall),
    /// Before the step, to something from an earlier tick.
    Reply(Reply),
    /// After the step, to something of this tick.
    AtOnce(Reply),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClaimCall {
    /// Or else it releases.
    pub seizes: bool,
    pub holder: EntityId,
    /// Its place among the specimen's slots.
    pub slot: usize,
    pub on: Option<EntityId>,
    pub at: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reply {
    pub to: Subject,
    /// Which of those with that subject, from the oldest; or all.
    pub nth: Option<usize>,
    pub content: Content,
}

/// Something that the agent waits for the host to reply to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Start(ActionId),
    Stop(ActionId),
    Query(KeyId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Result(Outcome),
    Acknowledgement,
    Answer(Value),
}

impl Turn {
    pub fn of(acts: impl IntoIterator<Item = Act>) -> Self {
        Self { acts: acts.into_iter().collect(), ..Self::default() }
    }

    /// Adds a write, in place of any other to that key.
    pub fn write(&mut self, key: KeyId, value: Value) {
        self.acts.retain(|act| !matches!(act, Act::Write(own, _) if *own == key));
        self.acts.push(Act::Write(key, value));
    }

    pub fn writes(&self) -> impl Iterator<Item = (KeyId, Value)> {
        self.acts
            .iter()
            .filter_map(|act| if let Act::Write(key, value) = act { Some((*key, *value)) } else { None })
    }
}

impl Reply {
    /// `nth` counts among those with the same subject.
    pub fn is_for(&self, subject: Subject, nth: usize) -> bool {
        self.to == subject && self.nth.is_none_or(|own| own == nth)
    }
}

impl Subject {
    /// All that can be said to a Start or a Stop.
    pub fn results(self) -> &'static [Content] {
        match self {
            Self::Start(_) => &[Content::Result(Outcome::Success), Content::Result(Outcome::Failure)],
            Self::Stop(_) => &[Content::Acknowledgement],
            Self::Query(_) => &[],
        }
    }
}
