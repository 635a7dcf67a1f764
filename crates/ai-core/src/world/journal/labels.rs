use crate::brain::OpKind;
use crate::library::Library;
use crate::value::BrainId;

impl Library {
    /// For each node of a brain, what a log calls it: a `log`'s text, or else the node's name, or else a
    /// `do`'s action. Any other node's is empty, since no event names it unless it is held.
    #[doc(hidden)]
    pub fn node_labels(&self, brain: BrainId) -> impl Iterator<Item = &str> {
        self.0.programs.get(brain.index()).into_iter().flat_map(move |program| {
            program.nodes.iter().map(move |node| {
                match (node.ops.map(|(_, kind)| &program.op(kind).kind), &node.name) {
                    (Some(OpKind::Log(text)), _) | (_, Some(text)) => &**text,
                    (Some(OpKind::Do(leaf)), None) => self.action_name(leaf.action),
                    _ => "",
                }
            })
        })
    }
}
