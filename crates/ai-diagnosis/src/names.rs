use std::borrow::Cow;

/// The names behind the indices in records. A log states them again after each reload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Names {
    /// By action index.
    pub actions: Vec<String>,
    /// By brain index.
    pub brains: Vec<BrainNames>,
}

/// The names of a brain and its nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrainNames {
    /// The brain's own.
    pub name: String,
    /// By node index. A `log` node's is its text.
    pub nodes: Vec<String>,
}

impl BrainNames {
    #[doc(hidden)]
    #[inline]
    pub fn new(name: String, nodes: Vec<String>) -> Self {
        Self { name, nodes }
    }
}

impl Names {
    #[doc(hidden)]
    #[inline]
    pub fn new(actions: Vec<String>, brains: Vec<BrainNames>) -> Self {
        Self { actions, brains }
    }

    /// An action's name, or `action#N` if the names were lost.
    pub fn action(&self, action: u32) -> Cow<'_, str> {
        or_numbered(self.actions.get(action as usize), "action", action)
    }

    /// A brain's name, or `brain#N` if the names were lost.
    pub fn brain(&self, brain: u32) -> Cow<'_, str> {
        or_numbered(self.brains.get(brain as usize).map(|names| &names.name), "brain", brain)
    }

    /// A node's name, or `node#N` if the names were lost.
    pub fn node(&self, brain: u32, node: u32) -> Cow<'_, str> {
        let name = self.brains.get(brain as usize).and_then(|names| names.nodes.get(node as usize));
        or_numbered(name, "node", node)
    }
}

fn or_numbered<'a>(name: Option<&'a String>, kind: &str, index: u32) -> Cow<'a, str> {
    name.map_or_else(|| format!("{kind}#{index}").into(), Cow::from)
}
