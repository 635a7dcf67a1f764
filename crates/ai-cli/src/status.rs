use std::process::ExitCode;

pub const HELP: &str = "Exit status: 0 all well; 1 it ran and found something; 2 it could not run.";

/// How a command ended, from best to worst. A command that returns an error could not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AllWell = 0,
    /// Findings, a failed expectation, a broken rule, a divergence or no plan.
    Found = 1,
    /// For a command that has reported an error itself, and gone on to its other inputs.
    CouldNotRun = 2,
}

impl Status {
    pub fn found_if(found: bool) -> Self {
        if found { Self::Found } else { Self::AllWell }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}
