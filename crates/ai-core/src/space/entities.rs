//! The host's entities, with their poses and teams.

use std::ops::Range;

use glam::{Vec3, Vec3A};

use super::Conventions;
use super::grid::{Entry, Grid, Member};
use super::hits::Hits;
use super::region::Region;
use super::slab::{IdMap, Slab};
use crate::model::{SenseRules, TeamSet, includes};
use crate::value::{EntityId, ones};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Standing {
    #[default]
    Present,
    /// Removed in the frame of its own noise or hit. It keeps its slot, id and team while that is remembered.
    Departed,
    /// Gone, but its slot is held until the listeners have forgotten it.
    Removed,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entity {
    pub id: EntityId,
    pub position: Vec3,
    /// Of length one.
    pub facing: Vec3,
    /// The listener that senses from here.
    pub listener: Option<u32>,
    pub team: u8,
    pub is_posed: bool,
    pub is_visible: bool,
    pub standing: Standing,
    /// The entity has made a noise or a hit that the next step delivers.
    pub has_stimuli: bool,
    /// The entity was removed or changed team, and the listeners have yet to be told.
    pub is_changed: bool,
    /// False only if no listener refers to it, which saves looking for those that do.
    pub may_be_known: bool,
}

impl Entity {
    pub fn new(id: EntityId) -> Self {
        Self { id, facing: Vec3::X, team: SenseRules::NO_TEAM, is_visible: true, ..Self::default() }
    }

    #[inline]
    pub fn has_departed(&self) -> bool {
        self.standing == Standing::Departed
    }

    fn entry(&self, slot: u32) -> Entry {
        Entry::new(slot, self.position, self.is_visible)
    }
}

/// One grid for each team, so that a search never reads those whom its filter would refuse.
#[derive(Clone, Debug)]
struct TeamGrids {
    empty: Grid,
    grids: Vec<Option<Grid>>,
    occupied: TeamSet,
    /// The grids that may have enough strays or vacancies to slow a search.
    untidy: TeamSet,
    places: Vec<Member>,
}

crate::value::copy_fields!(TeamGrids: empty, grids, occupied, untidy, places);

impl TeamGrids {
    #[inline(never)]
    fn insert(&mut self, slot: u32, entity: &Entity) {
        if self.places.len() <= slot as usize {
            self.places.resize(slot as usize + 1, Member::default());
        }
        self.occupied |= 1 << entity.team;
        self.untidy |= 1 << entity.team;
        let grid = self.grids[usize::from(entity.team)].get_or_insert_with(|| self.empty.clone());
        grid.insert(entity.entry(slot), &mut self.places);
    }

    fn remove(&mut self, slot: u32, entity: &Entity) {
        if let Some(grid) = &mut self.grids[usize::from(entity.team)] {
            grid.remove(slot, &mut self.places);
            self.untidy |= 1 << entity.team;
        }
    }

    #[inline(always)]
    fn update(&mut self, slot: u32, team: u8, position: Vec3) {
        if let Some(grid) = &mut self.grids[usize::from(team)]
            && grid.update(slot, position, &mut self.places)
        {
            self.untidy |= 1 << team;
        }
    }
}

/// Ties are broken by slot and never by id, so that remapping ids changes no decision.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entities {
    pub slots: Slab<Entity>,
    by_id: IdMap,
    /// Hosts write poses in the same order each frame. So this has for each slot the one that was looked up after it,
    /// which is tried before the map.
    successors: Vec<u32>,
    last_found: u32,
    /// Absent until [`Self::ensure_index`]. Without it a search finds nobody.
    index: Option<TeamGrids>,
}

crate::value::copy_fields!(Entities: slots, by_id, index; except successors, last_found);

impl Entities {
    /// `None` if two entities share an id.
    pub fn from_slots(slots: Slab<Entity>) -> Option<Self> {
        let mut by_id = IdMap::default();
        let is_unique = slots
            .iter()
            .filter(|(_, entity)| entity.standing != Standing::Removed)
            .all(|(slot, entity)| by_id.insert(entity.id.0, slot).is_none());
        is_unique.then_some(Self { slots, by_id, ..Self::default() })
    }

    /// An agent's entity is known for as long as the agent has senses.
    pub fn find(&self, id: EntityId) -> Option<u32> {
        let is_known = |entity: &Entity| !entity.has_departed() || entity.listener.is_some();
        self.by_id.get(&id.0).copied().filter(|&slot| is_known(&self.slots[slot]))
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, id: EntityId) -> u32 {
        let likely = self.successors.get(self.last_found as usize).copied().unwrap_or(self.last_found + 1);
        self.last_found = match self.slots.get(likely) {
            Some(entity) if entity.id == id && entity.standing != Standing::Removed => likely,
            _ => self.look_up_or_add(id),
        };
        self.last_found
    }

    #[inline(never)]
    fn look_up_or_add(&mut self, id: EntityId) -> u32 {
        let slot = *self.by_id.entry(id.0).or_insert_with(|| self.slots.insert(Entity::new(id)));
        self.successors.extend(self.successors.len() as u32 + 1..=self.slots.place_count() as u32);
        if let Some(successor) = self.successors.get_mut(self.last_found as usize) {
            *successor = slot;
        }
        slot
    }

    #[inline(always)]
    pub fn set_pose(&mut self, slot: u32, position: Vec3, facing: Vec3) {
        let entity = &mut self.slots[slot];
        let was_posed = entity.is_posed;
        (entity.position, entity.facing, entity.is_posed) = (position, facing, true);
        match &mut self.index {
            Some(index) if was_posed => index.update(slot, entity.team, position),
            Some(index) => index.insert(slot, entity),
            None => {}
        }
    }

    /// For changes that may move an entity to another grid, or out of all.
    pub fn edit(&mut self, slot: u32, change: impl FnOnce(&mut Entity)) {
        let entity = &mut self.slots[slot];
        if let (Some(index), true) = (&mut self.index, entity.is_posed) {
            index.remove(slot, entity);
        }
        change(entity);
        if let (Some(index), true) = (&mut self.index, entity.is_posed) {
            index.insert(slot, entity);
        }
    }

    /// Frees an entity's id at once. The slot is the caller's to free.
    pub fn retire(&mut self, slot: u32) {
        self.by_id.remove(&self.slots[slot].id.0);
        self.edit(slot, |entity| (entity.is_posed, entity.standing) = (false, Standing::Removed));
    }

    pub fn depart(&mut self, slot: u32) {
        self.edit(slot, |entity| {
            (entity.position, entity.is_posed, entity.standing) = (Vec3::ZERO, false, Standing::Departed);
        });
    }

    pub fn bring_back(&mut self, slot: u32) {
        let entity = &mut self.slots[slot];
        (entity.standing, entity.team, entity.is_visible) = (Standing::Present, SenseRules::NO_TEAM, true);
    }

    pub fn drop_index(&mut self) {
        self.index = None;
    }

    /// Builds the grids if there are none, with cells that suit searches of `usual_radius` metres.
    pub fn ensure_index(&mut self, host: Conventions, usual_radius: impl FnOnce() -> f32) {
        if self.index.is_none() {
            let empty = Grid::new(host.up_axis, usual_radius() * host.units_per_metre);
            let grids = vec![None; TeamSet::BITS as usize];
            let mut index = TeamGrids { empty, grids, occupied: 0, untidy: 0, places: Vec::new() };
            for (slot, entity) in self.slots.iter().filter(|(_, entity)| entity.is_posed) {
                index.insert(slot, entity);
            }
            self.index = Some(index);
        }
    }

    /// Charges the grids of `teams` for one search, and sorts those where that has come to pay. It keeps searches
    /// quick as entities move, and changes no result.
    #[inline(always)]
    pub fn tidy(&mut self, teams: TeamSet) {
        let Some(index) = &mut self.index else { return };
        for team in ones(teams & index.untidy) {
            if index.grids[team].as_mut().is_none_or(|grid| grid.tidy(&mut index.places)) {
                index.untidy &= !(1 << team);
            }
        }
    }

    /// Replaces `hits` with those who are in a region.
    pub fn search(&self, region: Region, hits: &mut Hits) {
        self.search_few(region, usize::MAX, hits);
    }

    /// As [`Self::search`], but gives up, with false, where it would read more than `most` entries.
    #[inline(always)]
    pub fn search_few(&self, region: Region, most: usize, hits: &mut Hits) -> bool {
        hits.clear();
        let mut read = 0;
        self.visit_around(
            region,
            #[inline(always)]
            |entries, run| {
                read += run.len();
                if read <= most {
                    hits.gather(entries, run, &region);
                }
            },
        );
        read <= most
    }

    /// How many of a region's teams stand in, above or below its box. Counting stops once past `most`.
    pub fn count_around(&self, region: Region, most: usize) -> usize {
        let Some(index) = &self.index else { return 0 };
        let (low, high) = index.empty.column_through(region.low, region.high);
        let is_inside = |entry: &&Entry| {
            let position = Vec3A::from_vec4(entry.as_lanes());
            (position.cmpge(low) & position.cmple(high)).all()
        };
        let mut count = 0;
        self.visit_around(region, |entries, run| {
            for entries in entries[run].chunks(64) {
                if count > most {
                    break;
                }
                count += entries.iter().filter(is_inside).count();
            }
        });
        count
    }

    /// As [`Self::search`], but only among those `slots`.
    pub fn search_among(&self, slots: impl Iterator<Item = u32>, region: Region, hits: &mut Hits) {
        hits.clear();
        for slot in slots {
            let entity = &self.slots[slot];
            if entity.is_posed && includes(region.teams, entity.team) {
                hits.gather(&[entity.entry(slot); 4], 0..1, &region);
            }
        }
    }

    #[inline(always)]
    fn visit_around(&self, region: Region, mut visit: impl FnMut(&[Entry], Range<usize>)) {
        let Some(index) = &self.index else { return };
        let mut teams = region.teams & index.occupied;
        while teams != 0 {
            if let Some(grid) = &index.grids[teams.trailing_zeros() as usize] {
                grid.search(
                    region.low,
                    region.high,
                    #[inline(always)]
                    |entries, run| visit(entries, run),
                );
            }
            teams &= teams - 1;
        }
    }
}
