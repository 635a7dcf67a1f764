//! A world under other assets, which is told what the recorded one is told until it decides otherwise, or needs
//! something that the log does not have.

mod decisions;
mod keys;
mod lists;
mod queries;

use std::ops::RangeInclusive;

use ai_core::internal::{HostClaim, Input, TrapSpec};
use ai_core::{AgentId, Claim, EntityId, Library, World, WorldError};
use ai_diagnosis::Moment;

use self::decisions::Decisions;
use self::keys::Keys;
use self::queries::OpenQueries;
use super::divergence::snapshot;
use super::playback::{Playback, apply};
use super::{Divergence, ReplayError};
use crate::agent_ref;
use crate::snapshot::{agent_name, claim_name};

/// Why the comparison ends.
enum Parting {
    /// What the recorded world told the agent, and what the rival did.
    Differs(AgentId, [String; 2]),
    /// Whom it concerns, and what the log lacks.
    CannotTell(Option<AgentId>, String),
}

impl Parting {
    fn cannot_tell<T>(agent: impl Into<Option<AgentId>>, reason: impl Into<String>) -> Result<T, Self> {
        Err(Self::CannotTell(agent.into(), reason.into()))
    }
}

pub(super) struct Rival {
    world: World,
    /// The log's.
    behaviour_version: u32,
    keys: Keys,
    decisions: Decisions,
    queries: OpenQueries,
    /// Whether its assets have meant the same as the recorded ones all along, so that the worlds are in one state.
    is_twin: bool,
    /// Whether the log has the writes that changed nothing.
    has_all_writes: bool,
    /// Whether the next beat is the first of a log that began in mid-game.
    has_just_joined: bool,
    has_just_reloaded: bool,
    /// A save that the recorded run made has a count of steps in this range.
    steps_seen: RangeInclusive<u64>,
    /// Told after the next step or settle, which is the first that it bears on.
    parting: Option<Parting>,
}

impl Rival {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What the recorded world had issued already is no decision of either, and is left out.
    pub fn beside(
        playback: &mut Playback,
        library: Library,
        has_all_writes: bool,
    ) -> Result<Self, ReplayError> {
        let recorded = &mut playback.world;
        recorded.take_commands(&mut Default::default());
        let is_twin = recorded.library().means_the_same_as(&library);
        let (mut world, restored) =
            World::from_save(library, &recorded.save()).map_err(ReplayError::Keyframe)?;
        world.take_commands(&mut Default::default());
        world.take_queries(&mut Default::default());
        let keys = Keys::between(recorded.library(), world.library());
        keys.renew_defaults(recorded, &mut world);

        let losses = restored.losses;
        let parting = if let Some(lost) = losses.agents.first() {
            let reason = format!(
                "the log begins with an agent of the brain `{}`, which these assets lack",
                lost.brain
            );
            Some(Parting::CannotTell(Some(lost.agent), reason))
        } else if let Some(lost) = losses.actions.first() {
            let reason = format!(
                "the log begins in the middle of `{}`, at a node that these assets lack",
                lost.action
            );
            Some(Parting::CannotTell(Some(lost.agent), reason))
        } else if world.stats().searches_waiting < recorded.stats().searches_waiting {
            let reason = "the log begins in the middle of a search, which these assets would begin again";
            Some(Parting::CannotTell(None, reason.into()))
        } else {
            unknown_change(recorded, &world)
        };
        Ok(Self {
            world,
            behaviour_version: playback.behaviour_version,
            keys,
            decisions: Decisions::default(),
            queries: OpenQueries::default(),
            is_twin,
            has_all_writes,
            has_just_joined: recorded.steps() > 0,
            has_just_reloaded: false,
            steps_seen: recorded.steps()..=recorded.steps(),
            parting,
        })
    }

    /// Is told an input that the recorded world is about to be told.
    pub fn follow(&mut self, recorded: &mut World, input: &Input) {
        if self.parting.is_none() {
            self.parting = self.try_to_follow(recorded, input).err();
        }
    }

    /// Compares what the two worlds issued in the step or settle that they have just made.
    pub fn compare(&mut self, recorded: &mut World, at: Moment) -> Result<(), Box<Divergence>> {
        self.saw_steps(recorded.steps());
        let outcome = self.parting.take().map_or_else(|| self.compare_issued(recorded), Err);
        outcome.map_err(|parting| match parting {
            Parting::Differs(agent, texts) => {
                let mut divergence = Divergence::of_agent(at, agent_ref(agent), texts, &self.world);
                divergence.recorded_snapshot = snapshot(recorded, agent_ref(agent));
                divergence
            }
            Parting::CannotTell(agent, reason) => {
                let agent = agent.map(|agent| (agent_ref(agent), agent_name(recorded, agent)));
                Box::new(Divergence { agent, ..*Divergence::unknown(at, reason) })
            }
        })
    }

    fn compare_issued(&mut self, recorded: &mut World) -> Result<(), Parting> {
        self.compare_holds(recorded)?;
        self.decisions.compare(recorded, &mut self.world)?;
        self.queries.pair(recorded, &mut self.world)
    }

    fn try_to_follow(&mut self, recorded: &mut World, input: &Input) -> Result<(), Parting> {
        if std::mem::replace(&mut self.has_just_reloaded, matches!(input, Input::Reload { .. })) {
            self.keys = Keys::between(recorded.library(), self.world.library());
        }
        let world = &mut self.world;
        match *input {
            Input::Step { .. } | Input::Settle => {
                self.decisions.compare(recorded, world)?;
                let may_miss_writes = std::mem::take(&mut self.has_just_joined) || !self.has_all_writes;
                if may_miss_writes && !self.is_twin {
                    self.keys.require_equal(recorded, world, self.has_all_writes)?;
                }
                self.give(input)
            }
            Input::Set { owner, key, value } => self.keys.write(world, owner, key, value),
            Input::SetList { owner, key, ref candidates } => {
                self.keys.lists(key)?.map_or(Ok(()), |lists| lists.write(world, owner, candidates, &[]))
            }
            Input::SetListWithFields { owner, key, ref list } => self
                .keys
                .lists(key)?
                .map_or(Ok(()), |it| it.write(world, owner, &list.candidates, &list.fields)),
            Input::EditCandidate { owner, key, ref edit } => {
                self.keys.lists(key)?.map_or(Ok(()), |lists| lists.edit(world, owner, edit))
            }
            Input::Claim(ref call) => {
                self.claim(recorded, call, |world, holder, claim| world.claim(holder, claim))
            }
            Input::Seize(ref call) => {
                self.claim(recorded, call, |world, holder, claim| world.seize(holder, claim))
            }
            Input::UnchangedForAgents { .. } | Input::UnchangedShared { .. } => {
                self.keys.repeat_unchanged(recorded, world, input)
            }
            Input::Finish { ticket, outcome } => {
                self.give(&Input::Finish { ticket: self.decisions.own_ticket(ticket), outcome })?;
                self.decisions.forget(ticket);
                Ok(())
            }
            Input::AcknowledgeStop { ticket } => {
                self.give(&Input::AcknowledgeStop { ticket: self.decisions.own_ticket(ticket) })
            }
            Input::Answer { query, value } => {
                let Some((query, key)) = self.queries.own_ask(recorded, query) else { return Ok(()) };
                let value = self.keys.own_value(key, value)?;
                self.give(&Input::Answer { query, value })
            }
            Input::AnswerSight { query, is_clear } => {
                let query = self.queries.own_sight(query);
                query.map_or(Ok(()), |query| self.give(&Input::AnswerSight { query, is_clear }))
            }
            // A write makes a group only if it is a change, so the rival may not have this one.
            Input::RemoveGroup { group } => world.remove_group(group).or(Ok(())),
            Input::SetTrap(ref spec) => self.set_breakpoint(recorded.library(), spec),
            Input::Reload { ref library } => self.reload(recorded.library(), library),
            Input::Restore { ref save } => self.restore(recorded, save),
            _ => self.give(input),
        }
    }

    fn give(&mut self, input: &Input) -> Result<(), Parting> {
        apply(&mut self.world, input, self.behaviour_version).or_else(refused_call)
    }

    /// The game has acted on whether it got the place. The recorded world is asked now, and is told the input again
    /// after this, which then changes nothing.
    fn claim(
        &mut self,
        recorded: &mut World,
        call: &HostClaim,
        take: fn(&mut World, EntityId, Claim<'_>) -> Result<bool, WorldError>,
    ) -> Result<(), Parting> {
        let is_held = take(&mut self.world, call.holder, call.claim()).or_else(refused_call)?;
        if take(recorded, call.holder, call.claim()).is_ok_and(|was_held| was_held != is_held) {
            let (name, outcome) =
                (claim_name(recorded, call.claim()), if is_held { "grant" } else { "refuse" });
            let reason = format!(
                "these assets {outcome} the game's claim of {name}, and the log does not say what it would then have done"
            );
            return Parting::cannot_tell(None, reason);
        }
        Ok(())
    }

    /// The given assets replace one version. What the edit would be in any other is unknown.
    fn reload(&mut self, before: &Library, after: &Library) -> Result<(), Parting> {
        let own = self.world.library();
        if before.means_the_same_as(own) {
            self.give(&Input::Reload { library: after.clone() })
        } else if after.means_the_same_as(own) || before.means_the_same_as(after) {
            Ok(())
        } else {
            Parting::cannot_tell(
                None,
                "the game reloaded another version of its assets, which does not have this edit",
            )
        }
    }

    fn restore(&mut self, recorded: &mut World, save: &[u8]) -> Result<(), Parting> {
        self.decisions.compare(recorded, &mut self.world)?;
        (self.decisions, self.queries) = Default::default();
        // A save of format 1 knows its assets by their spelling, and would take a twin's for an edit.
        let reopened = (self.is_twin && self.behaviour_version == 1)
            .then(|| World::from_save(recorded.library().clone(), save));
        let save = reopened.and_then(Result::ok).map_or_else(|| save.to_vec(), |(world, _)| world.save());
        self.give(&Input::Restore { save: save.into() })?;
        let steps = self.world.steps();
        if !self.is_twin && self.steps_seen.contains(&steps) {
            let reason = "the game went back to a save of this run, and the log does not have the save that these \
                          assets would have made";
            return Parting::cannot_tell(None, reason);
        }
        self.saw_steps(steps);
        Ok(())
    }

    fn saw_steps(&mut self, steps: u64) {
        self.steps_seen = steps.min(*self.steps_seen.start())..=steps.max(*self.steps_seen.end());
    }

    fn set_breakpoint(&mut self, recorded: &Library, spec: &TrapSpec) -> Result<(), Parting> {
        let path = recorded.node_path(spec.brain, spec.node).unwrap_or_default();
        let Some(node) = self.world.library().node_at(spec.brain, &path) else {
            return Parting::cannot_tell(
                spec.agent,
                format!("a breakpoint was set at `{path}`, which these assets lack"),
            );
        };
        self.give(&Input::SetTrap(Box::new(TrapSpec { node, ..spec.clone() })))
    }

    fn compare_holds(&self, recorded: &World) -> Result<(), Parting> {
        if recorded.traps().chain(self.world.traps()).next().is_none() {
            return Ok(());
        }
        let is_held = |world: &World, agent| matches!(world.held_at(agent), Ok(Some(_)));
        recorded
            .agents()
            .find(|&agent| is_held(recorded, agent) != is_held(&self.world, agent))
            .map_or(Ok(()), |agent| {
                Parting::cannot_tell(agent, "a breakpoint holds the agent in only one of the two runs")
            })
    }
}

fn refused_call<T>(error: WorldError) -> Result<T, Parting> {
    Parting::cannot_tell(None, format!("the game made a call that these assets refuse: {error}"))
}

/// For an agent that is there as the log begins, and has a `since` only under the rival's assets.
fn unknown_change(recorded: &World, rival: &World) -> Option<Parting> {
    rival.agents().find_map(|agent| {
        let (known, wanted) = (recorded.inspect(agent).ok()?, rival.inspect(agent).ok()?);
        let key = wanted.followed_keys().find(|key| known.followed_keys().all(|known| known != *key))?;
        let reason =
            format!("these assets read `since({key})`, which may have changed before the recording began");
        Some(Parting::CannotTell(Some(agent), reason))
    })
}
