//! What a log of another behaviour says by itself, where this build no longer decides as the recorded one did.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};
use std::io::{Read, Seek};

use ai_core::internal::Input;
use ai_core::{ActionId, AgentId, BEHAVIOUR_VERSION, BrainId, KeyId, KeyScope, Owner, ValueType, World};
use ai_diagnosis::{Activity, IndexedLog, Roster, RosterEntry};

use super::ReplayError;
use super::causes::count_before;
use super::playback::{Playback, apply};
use super::tape::{Cue, Tape};
use crate::recorder::translate::{Clock, roster};
use crate::{
    AgentSnapshot, AgentStatus, DebugRow, DebugSection, RowKind, agent_ref, capture, capture_sections,
};

/// One tick of a log, as well as it can be known.
pub struct Hindsight<'a> {
    pub(super) world: &'a World,
    pub(super) recollection: Option<&'a Recollection>,
}

impl<'a> Hindsight<'a> {
    /// The world. Where there is a [`notice`](Self::notice), only its agents' names and poses can be trusted.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// Why only what was recorded is shown, if that is so.
    pub fn notice(&self) -> Option<String> {
        self.recollection.map(Recollection::notice)
    }

    /// The agent's snapshot, if it is there.
    pub fn capture(&self, agent: AgentId) -> Option<AgentSnapshot> {
        self.recollection.map_or_else(|| capture(self.world, agent).ok(), |it| it.capture(agent))
    }

    /// What the records say that the agent is running and how it is getting on, if only they are shown.
    pub fn recorded(&self, agent: AgentId) -> Option<(Option<ActionId>, AgentStatus)> {
        let entry = self.recollection?.roster.get(agent_ref(agent))?;
        Some((running(entry).first().copied(), recorded_status(entry)))
    }
}

/// The records, beside a world that is given the host's writes and never thinks.
pub(super) struct Recollection {
    pub world: World,
    pub keyframe: usize,
    pub clock: Clock,
    tape: Tape,
    behaviour_version: u32,
    /// The first tick at which this build decides otherwise.
    parted_at: u64,
    /// What the host has written since the keyframe.
    written: HashSet<(Owner, KeyId)>,
    roster: Roster,
}

impl Recollection {
    /// `playback` is at its keyframe.
    pub fn new(playback: Playback, parted_at: u64) -> Self {
        let Playback { mut world, keyframe, clock, tape, behaviour_version, .. } = playback;
        world.set_journaling(false);
        let (written, roster) = (HashSet::new(), roster(&world));
        Self { world, keyframe, clock, tape, behaviour_version, parted_at, written, roster }
    }

    pub fn advance<R: Read + Seek>(&mut self, log: &mut IndexedLog<R>, tick: u64) -> Result<(), ReplayError> {
        while let (beat, count) = self.tape.peek(log)?
            && beat.belongs_to(tick, self.clock)
        {
            for cue in self.tape.take_cues(count).collect::<Vec<_>>() {
                if let Cue::Input(input) = cue {
                    self.take(&input);
                }
            }
            self.world.take_commands(&mut Default::default());
        }
        if self.clock.steps.checked_sub(1) != Some(tick) {
            return Err(ReplayError::Lost { tick });
        }
        self.follow_records(log, tick)
    }

    fn follow_records<R: Read + Seek>(
        &mut self,
        log: &mut IndexedLog<R>,
        tick: u64,
    ) -> Result<(), ReplayError> {
        let mut of_tick = Vec::new();
        while let Some(record) = self.tape.next_record(log)? {
            match record.at.tick.cmp(&tick) {
                Ordering::Less => self.roster.apply(&record),
                Ordering::Equal => of_tick.push(record),
                Ordering::Greater => {
                    self.tape.put_back(record);
                    break;
                }
            }
        }
        if self.tape.has_lost_records() {
            return Err(ReplayError::Lost { tick });
        }
        let (_, count) = self.tape.peek(log)?;
        let later = of_tick.split_off(count_before(&of_tick, self.tape.inputs_ahead(count)));
        of_tick.iter().for_each(|record| self.roster.apply(record));
        later.into_iter().rev().for_each(|record| self.tape.put_back(record));
        Ok(())
    }

    fn take(&mut self, input: &Input) {
        self.clock.follow(input);
        match *input {
            Input::Set { owner, key, .. }
            | Input::SetList { owner, key, .. }
            | Input::SetListWithFields { owner, key, .. }
            | Input::EditCandidate { owner, key, .. } => {
                self.written.insert((self.holder(owner, key), key));
            }
            Input::Restore { .. } => self.written.clear(),
            Input::Spawn { .. }
            | Input::Despawn { .. }
            | Input::SetBrain { .. }
            | Input::OverrideBrain { .. }
            | Input::EndOverride { .. }
            | Input::SetGroup { .. }
            | Input::RemoveGroup { .. }
            | Input::SetPose { .. }
            | Input::RemoveEntity { .. }
            | Input::SetEntityName { .. }
            | Input::SetLevelLines(_)
            | Input::ShiftOrigin { .. }
            | Input::Reload { .. } => {}
            _ => return,
        }
        // The recorded world took it, and nothing here depends on a decision.
        let _ = apply(&mut self.world, input, self.behaviour_version);
    }

    fn holder(&self, owner: Owner, key: KeyId) -> Owner {
        match (owner, self.world.library().key_info(key).map(|key| key.scope())) {
            (_, Some(KeyScope::World)) => Owner::World,
            (Owner::Agent(agent), Some(KeyScope::Group)) => {
                self.world.group(agent).ok().flatten().map_or(owner, Owner::Group)
            }
            _ => owner,
        }
    }

    fn notice(&self) -> String {
        format!(
            "{} Until the next keyframe, only the recorded actions and the game's own keys are shown.",
            other_behaviour(self.behaviour_version, self.parted_at)
        )
    }

    fn capture(&self, agent: AgentId) -> Option<AgentSnapshot> {
        let (entry, library) = (self.roster.get(agent_ref(agent))?, self.world.library());
        let mut snapshot = capture_sections(&self.world, agent, &[DebugSection::Data]).ok()?;
        let actions: Vec<&str> =
            running(entry).into_iter().map(|action| library.action_name(action)).collect();
        let doing = actions
            .iter()
            .map(|&action| DebugRow { active: true, ..DebugRow::new(RowKind::Node, action, "recorded") });
        let written_by_assets = library.keys_written();
        let keys = snapshot.rows.into_iter().filter_map(|row| self.hosts_key(agent, row, &written_by_assets));
        snapshot.rows = doing.chain(keys).collect();
        snapshot.agent.action = actions.first().map(|&action| action.into());
        snapshot.agent.brain = library.brain_name(BrainId::from_index(entry.identity.brain as usize)).into();
        snapshot.agent.status = recorded_status(entry);
        (snapshot.tick, snapshot.micros) = (self.clock.now().tick, self.clock.micros);
        Some(snapshot)
    }

    /// The row of a key whose value came from the host, marked as such. Triggers and answers need a think.
    fn hosts_key(
        &self,
        agent: AgentId,
        row: DebugRow,
        written_by_assets: &BTreeSet<KeyId>,
    ) -> Option<DebugRow> {
        let library = self.world.library();
        let key = library.key_info(library.key_id(&row.name).ok().filter(|_| row.kind == RowKind::Key)?)?;
        let mark = if key.is_asked() || key.kind() == ValueType::Trigger {
            return None;
        } else if !written_by_assets.contains(&key.id()) {
            "recorded"
        } else if self.written.contains(&(self.holder(agent.into(), key.id()), key.id())) {
            "recorded when the game last wrote it; a brain or a sense may have changed it since"
        } else {
            return None;
        };
        // This world's clock stands still, so it knows a key's scope and not when it was written.
        let detail = match key.scope() {
            KeyScope::Group => format!("group, {mark}"),
            KeyScope::World => format!("world, {mark}"),
            _ => mark.into(),
        };
        Some(DebugRow { detail, age: None, writer: None, ..row })
    }
}

/// Says that a log of that behaviour version parts from this build at that tick.
pub fn other_behaviour(version: u32, tick: u64) -> String {
    let behaviour = behaviour_text(version);
    format!("The log is from {behaviour}, and a rule that has changed comes into play at tick {tick}.")
}

pub(super) fn behaviour_text(version: u32) -> String {
    let age = if version < BEHAVIOUR_VERSION { "an earlier" } else { "a later" };
    format!("{age} behaviour (version {version}; this build has {BEHAVIOUR_VERSION})")
}

/// How the records say that an agent is getting on.
pub fn recorded_status(entry: &RosterEntry) -> AgentStatus {
    match entry.activity {
        _ if entry.held => AgentStatus::Held,
        _ if entry.paused => AgentStatus::Paused,
        Activity::Busy => AgentStatus::Busy,
        Activity::Idle => AgentStatus::Idle,
        _ => AgentStatus::Excused,
    }
}

/// In the order of a `parallel`'s branches.
fn running(entry: &RosterEntry) -> Vec<ActionId> {
    let mut runs: Vec<_> = entry.running.iter().map(|run| (run.node, run.action)).collect();
    runs.sort_unstable();
    runs.into_iter().map(|(_, action)| ActionId::from_index(action as usize)).collect()
}
