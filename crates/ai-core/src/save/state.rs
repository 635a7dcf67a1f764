//! A world's whole state, into a save and back out of it.

use super::boards::Holdings;
use super::catalog::Matching;
use super::format::{self, State, Vacancy};
use super::{Losses, SaveError, SaveResult, require};
use crate::brain::{Board, Flags};
use crate::perception::Perception;
use crate::value::cell::Cell;
use crate::value::{Added, GroupId, KeyScope, LONGEST, MAX_SLOTS, Origin};
use crate::world::{Axis, Budget, World, WorldError, WorldSettings};

const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

impl format::Settings {
    pub(super) fn restore(&self, simd: bool) -> SaveResult<WorldSettings> {
        let format::Budget { agents, searches, search_work, work_per_search, key_queries, sight_queries } =
            self.budget;
        let settings = WorldSettings {
            seed: self.seed,
            up_axis: *super::entry(&AXES, self.up_axis.into())?,
            units_per_metre: self.units_per_metre,
            simd,
            budget: Budget { agents, searches, search_work, work_per_search, key_queries, sight_queries },
        };
        require(settings.validate().is_ok(), "its settings are out of range").map(|()| settings)
    }
}

impl World {
    pub(super) fn state(&self) -> State {
        let groups = self.shared.groups.iter_from(0);
        let mut saved = Vec::with_capacity(self.agents.len());
        saved.extend(self.agents.live().map(|slot| self.save_agent(slot)));
        let holds = self.shared.claims.all().filter_map(|hold| format::Hold::of(hold, &self.library.0.model));
        State {
            settings: self.saved_settings(),
            world: self.saved_board(KeyScope::World, &self.shared.world),
            groups: groups
                .map(|(id, group)| (id.0, self.saved_board(KeyScope::Group, &group.board)))
                .collect(),
            agents: saved,
            vacancies: self.agents.vacant.iter().map(|slot| self.saved_vacancy(*slot)).collect(),
            queues: self.queues(),
            senses: self.perception.as_ref().map(|perception| perception.save()),
            space: Added(self.saved_space()),
            holds: Added(holds.collect()),
        }
    }

    pub(super) fn saved_settings(&self) -> format::Settings {
        let settings = &self.settings;
        let Budget { agents, searches, search_work, work_per_search, key_queries, sight_queries } =
            settings.budget;
        let budget =
            format::Budget { agents, searches, search_work, work_per_search, key_queries, sight_queries };
        format::Settings {
            seed: settings.seed,
            up_axis: AXES.iter().take_while(|axis| **axis != settings.up_axis).count() as u8,
            units_per_metre: settings.units_per_metre,
            budget,
            steps: self.steps,
            time: self.time,
        }
    }

    pub(super) fn saved_space(&self) -> format::Space {
        format::Space {
            origin: self.shared.origin.0.to_array().map(format::Number::of),
            dropped_groups: self.shared.dropped_groups.map(|ids| ids.map(|id| id.0)),
        }
    }

    pub(super) fn saved_board(&self, holder: KeyScope, board: &Board) -> format::Board {
        let Board { cells, lists, details, cooldowns, last_writes: _ } = board;
        format::Board::of(
            &self.library.0,
            holder,
            |_, place| &cells[place.cells()],
            (lists, details),
            cooldowns,
        )
    }

    pub(super) fn saved_vacancy(&self, slot: u32) -> Vacancy {
        Vacancy { slot, generation: self.agents.generations[slot as usize], serial: self.agents[slot].serial }
    }

    /// A world in that state, under the matching's library.
    pub(super) fn rebuild(
        state: &State,
        matching: &Matching,
        settings: WorldSettings,
    ) -> Result<(Self, Losses), WorldError> {
        let mut world = Self::new(matching.library.clone(), settings)?;
        let mut losses = Losses { keys: matching.lost_keys(state)?, ..Losses::default() };
        let format::Settings { steps, time, .. } = state.settings;
        require(time < LONGEST && steps < u64::MAX / 2, "its clock is out of range")?;
        (world.steps, world.time) = (steps, time);

        let origin = Origin(state.space.0.origin.map(format::Number::get).into());
        require(origin.0.is_finite(), "its origin is out of range")?;
        world.set_origin(origin);
        let defaults = matching.saved_defaults(&world.shared.defaults)?;
        world.shared.world = restore_shared(&state.world, KeyScope::World, matching, &defaults)?;
        for (id, saved) in &state.groups {
            let board = restore_shared(saved, KeyScope::Group, matching, &defaults)?;
            world.shared.groups.get_or_add(GroupId(*id), || board);
        }
        world.shared.dropped_groups = state.space.0.dropped_groups.map(|ids| ids.map(GroupId));
        for (slot, saved) in world.restore_slots(state)?.into_iter().zip(&state.agents) {
            world.restore_agent(slot, saved, matching, &defaults, &mut losses)?;
        }
        world.restore_senses(state, matching.is_edited)?;
        losses.agents.iter().for_each(|lost| world.vacate(lost.agent.slot));
        world.restore_holds(&state.holds.0, matching.is_edited)?;
        world.restore_queues(&state.queues, matching.is_edited)?;
        let own_position = world.library.0.model.own_position;
        let is_new = |id| matching.keys.iter().flatten().all(|key| key.id != id);
        if matching.is_edited || own_position.is_some_and(is_new) {
            world.place_agents();
        }
        world.keep_defaults();
        Ok((world, losses))
    }

    /// Returns the slots that are not vacant.
    fn restore_slots(&mut self, state: &State) -> Result<Vec<u32>, WorldError> {
        let count = state.agents.len() + state.vacancies.len();
        require(count <= MAX_SLOTS, "it has too many agents")?;
        (0..count).try_for_each(|_| self.agents.add_slot().map(drop))?;
        self.schedule.make_room(count);
        let mut is_taken = vec![true; count];
        for &Vacancy { slot, generation, serial } in &state.vacancies {
            let is_new = is_taken.get_mut(slot as usize).is_some_and(std::mem::take);
            require(is_new && generation % 2 == 0, "its list of vacant slots is impossible")?;
            (self.agents.generations[slot as usize], self.agents[slot].serial) = (generation, serial);
            self.agents.vacant.push(slot);
        }
        Ok((0..count as u32).filter(|slot| is_taken[*slot as usize]).collect())
    }

    fn restore_senses(&mut self, state: &State, is_edited: bool) -> SaveResult<()> {
        let Some(saved) = &state.senses else { return Ok(()) };
        require(saved.now() <= self.time, "its senses are ahead of its clock")?;
        for (slot, body) in saved.listeners() {
            let is_agent = body.and_then(|body| self.agents.with_entity(body)) == Some(slot);
            require(is_agent, "some senses belong to no agent")?;
        }
        let reviewed = is_edited.then(|| saved.for_review());
        let rules = self.library.0.model.senses.clone();
        let perception = Perception::restore(reviewed.as_ref().unwrap_or(saved), rules, self.space());
        self.perception = Some(Box::new(perception.map_err(SaveError::Damaged)?));
        Ok(())
    }

    /// An edit can bring in the first expression that reads `self`.
    fn place_agents(&mut self) {
        for slot in self.agents.live().collect::<Vec<u32>>() {
            let entity = self.agents.entities[slot as usize];
            if let Some((position, _)) = self.pose(entity) {
                self.write_own_position(entity, position.into());
            }
        }
    }

    /// Lets go of the agents that are held at no node, or of all.
    pub(super) fn release_holds(&mut self, all: bool) {
        for slot in self.agents.live().collect::<Vec<u32>>() {
            let is_trapped = self.agents[slot].rare.as_ref().is_some_and(|rare| rare.trapped_at.is_some());
            if self.agents[slot].flags.contains(Flags::HELD) && (all || !is_trapped) {
                self.release_hold(slot);
            }
        }
    }
}

fn restore_shared(
    saved: &format::Board,
    holder: KeyScope,
    matching: &Matching,
    defaults: &[Cell],
) -> SaveResult<Board> {
    let mut cells = defaults.to_vec();
    let Holdings { mut lists, details, mut cooldowns } = matching.restore_board(saved, holder, &mut cells)?;
    if holder == KeyScope::Group {
        cells = cells[..matching.library.0.layout.group_cells].to_vec();
    }
    lists.resize(matching.library.0.layout.lists, Vec::new());
    cooldowns.resize(matching.library.0.model.cooldowns.len(), 0);
    Ok(Board { cells, lists, details, cooldowns, last_writes: Board::room_for_writes(&matching.library.0) })
}
