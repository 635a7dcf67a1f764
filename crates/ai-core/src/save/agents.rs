//! One agent, into a save and back out of it.

use std::collections::BTreeSet;

use super::boards::Holdings;
use super::brains::BrainState;
use super::catalog::Matching;
use super::format::{self, Stage, Status};
use super::nodes::{Fate, NodeMatch};
use super::{Losses, LostAction, LostAgent, SaveError, SaveResult, entry, require, values};
use crate::brain::{AskState, Flags, Mask, OpIndex, Program, RareState, SlowStop, Suspended};
use crate::limits::MAX_NAME_LENGTH;
use crate::value::cell::Cell;
use crate::value::{Added, BrainId, EntityId, GroupId, KeyScope, LONGEST, Micros, NEVER, Ticket};
use crate::world::World;

/// The other flags follow from the rest of the agent.
const FLAGS: [(Flags, Status); 5] = [
    (Flags::PARKED, Status::PARKED),
    (Flags::IDLE, Status::IDLE),
    (Flags::EXCUSED, Status::EXCUSED),
    (Flags::PAUSED, Status::PAUSED),
    (Flags::HELD, Status::HELD),
];

impl World {
    pub(super) fn save_agent(&self, slot: u32) -> format::Agent {
        let (agent, library) = (&self.agents[slot], &self.library.0);
        let rare = agent.rare.as_deref();
        let save_brain = |state: BrainState<'_>| format::Brain::of(library, self.agents.page(slot), state);
        let suspended = self.brain_set_aside(slot).map(|(aside, since)| (save_brain(aside), since));
        let (lists, cooldowns) =
            rare.map_or(Default::default(), |rare| (rare.own_lists(), &rare.cooldowns[..]));
        let saved_rare_state =
            rare.map(|rare| format::RareState { suspended, ..self.save_rare_state(slot, rare) });
        let row = self.agents.row(slot, library);
        format::Agent {
            generation: self.agents.generations[slot as usize],
            serial: agent.serial,
            entity: self.agents.entities[slot as usize].0,
            status: self.status(slot).bits(),
            wake_at: Some(agent.wake_at).filter(|time| *time != NEVER),
            board: format::Board::of(
                library,
                KeyScope::Agent,
                |key, _| row.get(key, &library.layout),
                lists,
                cooldowns,
            ),
            brain: save_brain(self.own_brain(slot)),
            rare: saved_rare_state.filter(|rare| *rare != Default::default()).map(Box::new),
            narrowed: Added(self.narrowed_watch(slot)),
        }
    }

    #[inline(always)]
    pub(super) fn own_brain(&self, slot: u32) -> BrainState<'_> {
        let agent = &self.agents[slot];
        BrainState {
            brain: self.agents.brain(slot),
            cursor: agent.cursor,
            block: agent.block,
            setbacks: agent.setbacks,
            planning: agent.rare.as_ref().map(|rare| &rare.planning),
            firings: agent.rare.as_ref().map_or(&[], |rare| &rare.firings),
            records: agent.extended().map(|own| (&own.nodes, agent.now(self.time))),
        }
    }

    /// With the time at which an override did that.
    #[inline(always)]
    pub(super) fn brain_set_aside(&self, slot: u32) -> Option<(BrainState<'_>, Micros)> {
        let agent = &self.agents[slot];
        let Suspended { brain, cursor, block, setbacks, ref planning, ref firings, since } =
            *agent.rare.as_ref()?.suspended.as_deref()?;
        let records = agent.extended().map(|own| (&own.aside, since));
        Some((
            BrainState { brain, cursor, block, setbacks, planning: Some(planning), firings, records },
            since,
        ))
    }

    #[inline(always)]
    pub(super) fn status(&self, slot: u32) -> Status {
        let (agent, mut status) = (&self.agents[slot], Status::empty());
        FLAGS.iter().for_each(|(flag, saved)| status.set(*saved, agent.flags.contains(*flag)));
        status.set(Status::WOKEN, self.schedule.woken.contains(slot));
        status.set(Status::REPORTED, self.schedule.reported.contains(slot));
        status.set(Status::THINKS_NEXT_STEP, self.schedule.next_step.contains(slot));
        let (program, watch) = (self.program(slot), self.agents.wake_states[slot as usize].watch);
        if watch != program.watch(agent.cursor, self.agents.block(slot)) {
            status.set(Status::WATCHES_TRIGGERS_ONLY, watch == program.always_watched);
            status.set(Status::WATCHES_EVERYTHING, watch == Mask::MAX);
        }
        status
    }

    fn save_rare_state(&self, slot: u32, rare: &RareState) -> format::RareState {
        let program = self.program(slot);
        let asks = self.library.0.layout.asked.iter().zip(&rare.asks);
        let asks = asks.filter(|(_, state)| **state != AskState::default());
        let asks = asks.map(|((key, _), &AskState { answered_at, open })| format::Ask {
            key: key.0,
            answered_at,
            open,
        });
        let stopping = rare.stopping.iter().map(|stop| format::SlowStop::of(stop, program));
        format::RareState {
            name: rare.name.as_deref().map(str::to_owned),
            group: rare.group.map(|group| group.0),
            lag: self.time - self.agents[slot].now(self.time),
            think_interval: rare.think_interval,
            thought_at: rare.thought_at,
            next_think: rare.next_think,
            disabled: rare.disabled.iter().map(|action| action.0).collect(),
            asks: asks.collect(),
            stopping: stopping.collect(),
            suspended: None,
            trapped_at: rare.trapped_at.map(|node| node.0),
            extended: Added(
                rare.extended.as_ref().and_then(|own| format::Extended::of(own, &self.library.0.model)),
            ),
        }
    }

    /// Fills a vacant slot. An agent whose brain is gone is left without one, and listed in `losses`.
    pub(super) fn restore_agent(
        &mut self,
        slot: u32,
        saved: &format::Agent,
        matching: &Matching,
        defaults: &[Cell],
        losses: &mut Losses,
    ) -> SaveResult<()> {
        let status =
            Status::from_bits(saved.status).ok_or(SaveError::Damaged("an agent's status is unknown"))?;
        let nodes = matching.brain(saved.brain.brain)?;
        self.restore_body(slot, saved, status, matching, defaults)?;
        if let Some(rare) = &saved.rare {
            self.restore_rare_state(slot, rare, matching, nodes)?;
        }
        self.list_lost_actions(slot, &saved.brain, matching, losses)?;

        let now = self.agents[slot].now(self.time);
        if let Some((aside, since)) = saved.rare.as_ref().and_then(|rare| rare.suspended.as_ref()) {
            require(*since <= now, "an override began in the future")?;
            require(aside.running().next().is_none(), "a brain that is set aside is running an action")?;
            let aside = self.restore_brain_state(slot, aside, *since, matching)?;
            self.agents[slot].rare().suspended = aside.map(Box::new);
            if let Some(own) = &mut self.agents[slot].rare().extended {
                own.aside = std::mem::take(&mut own.nodes);
            }
        }
        match self.restore_brain_state(slot, &saved.brain, now, matching)? {
            Some(state) => {
                self.take_up(slot, state, status);
                if let Some(narrowed) = &saved.narrowed.0 {
                    self.narrow_watch(slot, narrowed, matching)?;
                }
            }
            None if self.is_overridden_at(slot) => self.reinstate(slot),
            None => {
                let (agent, entity) = (self.agents.id(slot), EntityId(saved.entity));
                let (brain, _) = entry(&matching.catalog.brains, saved.brain.brain)?;
                losses.agents.push(LostAgent { agent, entity, brain: brain.clone() });
                return Ok(());
            }
        }
        self.schedule_restored(slot, status, matching.is_edited);
        Ok(())
    }

    fn restore_body(
        &mut self,
        slot: u32,
        saved: &format::Agent,
        status: Status,
        matching: &Matching,
        defaults: &[Cell],
    ) -> SaveResult<()> {
        let entity = EntityId(saved.entity);
        require(saved.generation % 2 == 1, "an agent has the id of a vacant slot")?;
        if self.agents.with_entity(entity).is_some() {
            return Err(SaveError::DuplicateEntity(entity));
        }
        self.agents.set_entity(slot, entity);
        self.agents.generations[slot as usize] = saved.generation;
        let mut cells = defaults.to_vec();
        let Holdings { lists, details, cooldowns } =
            matching.restore_board(&saved.board, KeyScope::Agent, &mut cells)?;
        let (library, nodes) = (&matching.library.0, matching.brain(saved.brain.brain)?);
        self.agents.restore_keys(slot, nodes.map_or(BrainId(0), |nodes| nodes.brain), library, &cells);
        let agent = &mut self.agents[slot];
        (agent.serial, agent.flags) = (saved.serial, Flags::ALIVE);
        agent.wake_at = saved.wake_at.unwrap_or(NEVER);
        FLAGS.iter().for_each(|(flag, saved)| agent.flags.set(*flag, status.contains(*saved)));
        if agent.flags.intersects(Flags::FROZEN) {
            agent.rare().frozen_at = self.time;
        }
        if !(lists.is_empty() && cooldowns.is_empty()) {
            (agent.rare().lists, agent.rare().cooldowns) = (lists, cooldowns);
        }
        if !details.is_empty() {
            agent.extended_mut().details = details;
        }
        Ok(())
    }

    fn restore_rare_state(
        &mut self,
        slot: u32,
        saved: &format::RareState,
        matching: &Matching,
        nodes: Option<&NodeMatch>,
    ) -> SaveResult<()> {
        let (agent, layout) = (&mut self.agents[slot], &matching.library.0.layout);
        let is_in_range = saved.lag <= self.time && saved.think_interval <= LONGEST;
        require(is_in_range, "an agent's clock is out of range")?;
        let is_long = |name: &String| name.chars().nth(MAX_NAME_LENGTH).is_some();
        require(!saved.name.as_ref().is_some_and(is_long), "an agent's name is too long")?;

        let rare = agent.rare();
        (rare.name, rare.group) = (saved.name.as_deref().map(Into::into), saved.group.map(GroupId));
        (rare.lag, rare.think_interval) = (saved.lag, saved.think_interval);
        (rare.thought_at, rare.next_think) = (saved.thought_at, saved.next_think);
        rare.trapped_at = nodes.zip(saved.trapped_at).map_or(Ok(None), |(nodes, at)| nodes.node(at))?;
        if let Some(group) = rare.group {
            let group = self.shared.groups.get_mut(group);
            group.ok_or(SaveError::Damaged("an agent's group is missing"))?.members.insert(slot);
        }
        let mut disabled = BTreeSet::new();
        for action in &saved.disabled {
            disabled.extend(matching.action(*action)?.map(|action| action.id));
        }
        rare.disabled = disabled.into_iter().collect();
        if let Some(extended) = &saved.extended.0 {
            extended.restore(rare.extended.get_or_insert_default(), &matching.library.0)?;
        }
        for ask in &saved.asks {
            let Some(number) = matching
                .key(ask.key)?
                .and_then(|key| layout.place(key.id).asked)
                .filter(|number| layout.questions >> number & 1 == 0)
            else {
                continue;
            };
            rare.asks.resize(layout.asked.len(), AskState::default());
            let answered_at = ask.answered_at.map(values::time).transpose()?;
            rare.asks[usize::from(number)] = AskState { answered_at, open: ask.open };
        }
        for stop in &saved.stopping {
            let Some(action) = matching.action(stop.action)? else { continue };
            let strand =
                nodes.zip(stop.branch).map_or(Ok(None), |(nodes, branch)| strand_ops(nodes, branch))?;
            let (serial, strand) = (stop.ticket, strand.unwrap_or(0..OpIndex::MAX));
            rare.stopping.push(SlowStop { serial, action: action.id, deadline: stop.deadline, strand });
        }
        let is_restricted = !rare.disabled.is_empty();
        agent.flags.set(Flags::RESTRICTED, is_restricted);
        agent.flags.set(Flags::THROTTLED, saved.think_interval > 0);
        Ok(())
    }

    fn list_lost_actions(
        &self,
        slot: u32,
        saved: &format::Brain,
        matching: &Matching,
        losses: &mut Losses,
    ) -> SaveResult<()> {
        if !matching.is_edited {
            return Ok(());
        }
        let fates = matching.brain(saved.brain)?.map(|nodes| nodes.fates(saved)).transpose()?;
        let (_, nodes) = entry(&matching.catalog.brains, saved.brain)?;
        for (place, node, count) in saved.running() {
            if fates.as_ref().is_none_or(|fates| fates[place] != Fate::Stays) {
                let action = entry(nodes, node)?.action().unwrap_or_default();
                // A name is short unless it is forged, and then each copy of it would count.
                let action = action.chars().take(MAX_NAME_LENGTH).collect();
                let (agent, ticket) = (self.agents.id(slot), Ticket { slot, count });
                losses.actions.push(LostAction { agent, ticket, action });
            }
        }
        Ok(())
    }

    fn restore_brain_state(
        &mut self,
        slot: u32,
        saved: &format::Brain,
        since: Micros,
        matching: &Matching,
    ) -> SaveResult<Option<Suspended>> {
        let Some(nodes) = matching.brain(saved.brain)? else { return Ok(None) };
        let mut state = self.restore_brain(slot, saved, nodes, since, matching)?;
        if matching.is_edited {
            self.enter_new_ancestors(slot, &mut state);
        }
        Ok(Some(state))
    }

    /// Makes it the brain that the agent runs.
    fn take_up(&mut self, slot: u32, state: Suspended, status: Status) {
        let Suspended { brain, cursor, block, setbacks, planning, firings, .. } = state;
        let (layout, program) = (&self.library.0.layout, self.library.0.program(brain));
        let watch = if status.contains(Status::WATCHES_EVERYTHING) {
            Mask::MAX
        } else if status.contains(Status::WATCHES_TRIGGERS_ONLY) {
            program.always_watched
        } else {
            let watch = program.watch(cursor, &self.agents.page(slot).blocks[block as usize..]);
            program.arithmetic.paced(watch, self.agents[slot].flags.contains(Flags::THROTTLED))
        };
        self.agents.watch_for(slot, brain, watch, &self.library.0);
        let agent = &mut self.agents[slot];
        (agent.cursor, agent.block, agent.setbacks) = (cursor, block, setbacks);
        if program.needs_upkeep {
            let rare = agent.rare();
            (rare.planning, rare.firings) = (planning, firings);
            rare.asks.resize(layout.asked.len(), AskState::default());
        }
    }

    /// After an edit, it looks at everything again in the next step.
    fn schedule_restored(&mut self, slot: u32, status: Status, is_edited: bool) {
        let agent = &mut self.agents.slots[slot as usize];
        if is_edited {
            agent.flags |= Flags::PARKED;
            (self.agents.wake_states[slot as usize].watch, agent.wake_at) = (Mask::MAX, agent.now(self.time));
        }
        self.schedule.woken.insert_if(slot, status.contains(Status::WOKEN));
        self.schedule.reported.insert_if(slot, status.contains(Status::REPORTED));
        self.schedule.next_step.insert_if(slot, status.contains(Status::THINKS_NEXT_STEP) || is_edited);
        self.schedule.set_timer(slot, agent);
        self.enlist_watcher(slot);
    }
}

/// The ops of the strand that a saved node is in now, unless that is the root's.
fn strand_ops(nodes: &NodeMatch, saved: u32) -> SaveResult<Option<std::ops::Range<OpIndex>>> {
    let strand = nodes.ops(saved)?.map(|(outer, _)| nodes.program.op(outer).strand);
    Ok(strand.filter(|strand| *strand != 0).map(|strand| nodes.program.strand_ops(strand)))
}

impl format::SlowStop {
    pub(super) fn of(stop: &SlowStop, program: &Program) -> Self {
        let branch = (stop.strand.start > 0).then(|| program.op(stop.strand.start).node.0);
        Self { ticket: stop.serial, action: stop.action.0, deadline: stop.deadline, branch }
    }
}

impl format::Brain {
    /// Each running action's place among the positions, its node and its ticket.
    fn running(&self) -> impl Iterator<Item = (usize, u32, u32)> {
        self.positions.iter().enumerate().filter_map(|(place, position)| match position.stage {
            Stage::Running { ticket, .. } => Some((place, position.node, ticket)),
            _ => None,
        })
    }
}
