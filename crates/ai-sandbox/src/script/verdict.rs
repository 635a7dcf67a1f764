use ai_core::{BrokenRule, Diagnostic};

/// How a script's run compares with what it expects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// If the commands differ from [`Script::expected`](super::Script::expected), these are they, in its form.
    pub other_commands: Option<Vec<String>>,
    /// Each entry of `expect_keys` or `claims` that turned out otherwise.
    pub faults: Vec<Diagnostic>,
    /// The first time that each rule of the assets was broken.
    pub breaches: Vec<Breach>,
}

/// A rule that one of a script's agents broke.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Breach {
    /// When.
    pub tick: u64,
    /// The agent's name.
    pub agent: String,
    /// Which.
    pub rule: BrokenRule,
}

impl Verdict {
    /// Whether all was as expected.
    pub fn has_passed(&self) -> bool {
        self.other_commands.is_none() && self.faults.is_empty() && self.breaches.is_empty()
    }
}
