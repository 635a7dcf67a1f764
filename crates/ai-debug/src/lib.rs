//! Wily's debugger: what an agent is doing and why, in a running world or from its log.

mod recorder;

pub use recorder::{LiveLog, RecordError, Recorder, RecorderSettings, agent_id, agent_ref};
