//! When the nodes that an agent is in were entered: by tracing since the keyframe, and by the records before it.

use std::io::{Read, Seek};

use ai_core::AgentId;
use ai_diagnosis::{ChunkKind, Content, Event, IndexedLog, Record};

use super::Replay;
use crate::runs::Run;
use crate::snapshot::{Entries, Entry, StartSearch, recorded_nodes};
use crate::{AgentSnapshot, agent_ref};

/// No more than this much of a log is read for one agent's starts.
const SEARCHED_BYTES: u64 = 4 << 20;

/// The last search, which scrubbing would repeat for each tick: its keyframe, agent and nodes, and what it found.
pub(super) type KeptStarts = ((usize, AgentId, Vec<u32>), Entries);

impl<R: Read + Seek> Replay<R> {
    /// Has its seeks trace the agents, which is slower, for [`Self::add_ages`].
    #[must_use]
    #[doc(hidden)]
    pub fn with_ages(self) -> Self {
        Self { keeps_ages: true, ..self }
    }

    /// Says how long each node of the path has been running, in a snapshot of the world of the last seek.
    #[doc(hidden)]
    pub fn add_ages(&mut self, snapshot: &mut AgentSnapshot) {
        let Some(playback) = &self.playback else { return };
        let (Some(runs), agent) = (&playback.runs, snapshot.agent.id) else { return };
        let entry = |run: &Run| Entry { micros: run.since, is_exact: run.is_whole };
        let mut entries: Entries = runs.of(agent).map(|run| (run.node.index() as u32, entry(run))).collect();

        let mut wanted =
            recorded_nodes(&playback.world, agent, self.log.can_hold(&Event::Waiting { node: 0 }));
        let at_keyframe = self.log.chunks()[playback.keyframe].span.last.micros;
        wanted.retain(|node| entries.get(node).is_some_and(|it| !it.is_exact && it.micros == at_keyframe));
        if !wanted.is_empty() && !playback.has_moved_untraced {
            let key = (playback.keyframe, agent, wanted);
            let kept = self.kept_starts.take().filter(|(known, _)| *known == key).map(|(_, starts)| starts);
            let starts = kept.unwrap_or_else(|| {
                starts_before(&mut self.log, key.0, StartSearch::new(agent_ref(agent), key.2.clone()))
            });
            entries.extend(&starts);
            self.kept_starts = Some((key, starts));
        }
        snapshot.add_ages(entries, runs.now);
    }
}

/// It goes no farther back than damage, or than a reload, which renumbers the nodes.
fn starts_before<R: Read + Seek>(
    log: &mut IndexedLog<R>,
    keyframe: usize,
    mut search: StartSearch,
) -> Entries {
    let mut read = 0;
    for index in (0..keyframe).rev() {
        let [chunk, next] = [index, index + 1].map(|index| log.chunks()[index]);
        let is_reload = chunk.kind == ChunkKind::Names && next.kind != ChunkKind::Roster;
        if is_reload || chunk.offset + chunk.size() != next.offset || read > SEARCHED_BYTES {
            break;
        } else if chunk.kind == ChunkKind::Decisions {
            read += chunk.size();
            let Ok(Content::Records(records)) = log.content(index) else { break };
            if !records.collect::<Vec<Record>>().iter().rev().all(|record| search.take(record)) {
                break;
            }
        }
    }
    search.entries()
}
