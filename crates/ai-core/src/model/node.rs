use std::sync::Arc;

use super::{Domain, Formula, UtilitySet};
use crate::value::time::Micros;
use crate::value::{ActionId, BrainId, CooldownId, KeyId, VariableId};

/// One authored node: a kind inside its decorators.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Node {
    /// Its `name`, or else the name of the option or GOAP action that it is.
    pub name: Option<Arc<str>>,
    pub kind: NodeKind,
    pub decorators: Decorators,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NodeKind {
    /// One argument for each parameter, in the action's order.
    Do {
        action: ActionId,
        arguments: Vec<Formula>,
        track: bool,
    },
    Wait(Seconds),
    Until(Formula),
    Check(Formula),
    /// `set`, and `clear`, which sets `null`.
    Set(Vec<Assignment>),
    Log(Arc<str>),
    Finish {
        success: bool,
    },
    /// `body` is a copy of the brain, in which each parameter is replaced by its argument.
    Run {
        brain: BrainId,
        body: Box<Node>,
        /// Each parameter's name and its argument's text, for outlines. The body has the arguments written in.
        arguments: Box<[(String, Arc<str>)]>,
    },
    Sequence(Vec<Node>),
    Selector(Vec<Node>),
    Priority {
        children: Vec<Node>,
        retry_after: Micros,
    },
    /// Each child with its weight, which is above zero.
    Random(Vec<(f32, Node)>),
    /// MAIN, then the sides; each with its `loop`.
    Parallel(Vec<(bool, Node)>),
    /// Only ever the body of a brain, with no decorators.
    Utility(Box<UtilitySet>),
    /// Only ever the body of a brain, with no decorators.
    Goap(Box<Domain>),
}

impl NodeKind {
    pub(crate) fn children(&self) -> Vec<&Node> {
        match self {
            Self::Run { body, .. } => vec![body],
            Self::Sequence(children) | Self::Selector(children) | Self::Priority { children, .. } => {
                children.iter().collect()
            }
            Self::Random(children) => children.iter().map(|(_, node)| node).collect(),
            Self::Parallel(branches) => branches.iter().map(|(_, node)| node).collect(),
            Self::Utility(set) => set.options.iter().map(|option| &option.node).collect(),
            Self::Goap(domain) => domain.actions.iter().map(|action| &action.node).collect(),
            _ => Vec::new(),
        }
    }
}

/// Outermost first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decorators {
    pub uninterruptible: bool,
    pub only_if: Option<Formula>,
    pub only_while: Option<Formula>,
    pub cooldown: Option<Cooldown>,
    pub chance: Option<Formula>,
    pub finally: Vec<Assignment>,
    pub timeout: Option<Seconds>,
    pub result: Option<Rewrite>,
    pub looping: Option<Looping>,
    pub services: Vec<Service>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Seconds {
    Exactly(Formula),
    Between(Box<[Formula; 2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assignment {
    pub key: KeyId,
    pub value: Formula,
}

/// For a shared cooldown, `seconds` and `from` are copied from its declaration.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cooldown {
    pub seconds: Seconds,
    pub from: CooldownStart,
    pub shared: Option<CooldownId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CooldownStart {
    End,
    Start,
    Success,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rewrite {
    Invert,
    Success,
    Failure,
}

/// The count is at least 1; `None` is `forever`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Looping {
    Repeat(Option<u32>),
    Retry(Option<u32>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Service {
    pub every: Seconds,
    pub set: Vec<Assignment>,
}

/// `for_each: NAME in LIST`. The variable is visible in its option or action and everything inside that.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ForEach {
    pub name: Arc<str>,
    pub variable: VariableId,
    pub list: KeyId,
}
