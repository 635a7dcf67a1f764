use std::borrow::Cow;

/// The names behind the indices in records. A log states them again after each reload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Names {
    /// By action index.
    pub actions: Vec<String>,
    /// By brain index.
    pub brains: Vec<BrainNames>,
    /// By key index. A log of format 1 has none.
    pub keys: Vec<String>,
}

/// The names of a brain and its nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BrainNames {
    /// The brain's own.
    pub name: String,
    /// By node index. A `log` node's is its text.
    pub nodes: Vec<String>,
    /// By node index: the last step of its path, after the path of an earlier node if any. A log of format 1 has none.
    pub(crate) steps: Vec<(Option<u32>, String)>,
}

impl BrainNames {
    #[doc(hidden)]
    #[inline]
    pub fn new(name: String, nodes: Vec<String>) -> Self {
        Self { name, nodes, steps: Vec::new() }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_steps(self, steps: Vec<(Option<u32>, String)>) -> Self {
        Self { steps, ..self }
    }
}

impl Names {
    #[doc(hidden)]
    #[inline]
    pub fn new(actions: Vec<String>, brains: Vec<BrainNames>) -> Self {
        Self { actions, brains, keys: Vec::new() }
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

    /// A node's path in its brain, or its name if the log has no paths.
    pub fn path(&self, brain: u32, node: u32) -> String {
        /// More than a brain is deep, so that a forged log costs no more than a real one.
        const MOST_STEPS: usize = 1024;
        let step = |node: u32| self.brains.get(brain as usize)?.steps.get(node as usize);
        let steps = std::iter::successors(step(node), |(earlier, _)| step((*earlier)?));
        let mut steps: Vec<&str> = steps.take(MOST_STEPS).map(|(_, text)| &**text).collect();
        steps.reverse();
        if steps.is_empty() { self.node(brain, node).into() } else { steps.join("/") }
    }

    /// A key's name, or `key#N` if the names were lost.
    pub fn key(&self, key: u32) -> Cow<'_, str> {
        or_numbered(self.keys.get(key as usize), "key", key)
    }
}

fn or_numbered<'a>(name: Option<&'a String>, kind: &str, index: u32) -> Cow<'a, str> {
    name.map_or_else(|| format!("{kind}#{index}").into(), Cow::from)
}
