//! The calls by which a tool follows agents from node to node.

use super::World;
use crate::brain::Passage;

impl World {
    /// While it is on, the world notes each node that an agent enters and leaves. It decides the same, but slower.
    ///
    /// A restore, a rewind or a reload puts agents into nodes and takes them out with no note of it.
    #[doc(hidden)]
    pub fn set_tracing(&mut self, is_on: bool) {
        self.tracer = is_on.then(|| self.tracer.take().unwrap_or_default());
    }

    /// Makes the agent think in the next step, so that a trace has all that it would heed.
    pub(crate) fn wake(&mut self, slot: u32) {
        self.schedule.woken.insert(slot);
    }

    /// Moves the notes since the last call into `passages`, in place of what it held. Each agent's are in order.
    #[doc(hidden)]
    pub fn take_passages(&mut self, passages: &mut Vec<Passage>) {
        passages.clear();
        if let Some(tracer) = &self.tracer {
            std::mem::swap(passages, &mut tracer.lock().passages);
        }
    }
}
