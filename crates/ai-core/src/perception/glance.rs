//! Decides whom a listener asks the host about, once it has looked at its cone and made room in its memory.

use super::Perception;
use super::keys::BoundKeys;
use super::memory::Standpoint;
use super::sightlines::Sightline;
use crate::model::includes;
use crate::value::buffers;

/// How a listener came to look at its cone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    /// The sense was due. Otherwise only an answer prompted the look.
    pub is_due: bool,
    /// The whole cone was searched. Otherwise only the targets with a sightline were followed.
    pub is_complete: bool,
}

/// What one listener has just found in its cone.
#[derive(Clone, Debug, Default)]
pub(super) struct Glance {
    /// The targets that have no sightline.
    pub newcomers: Vec<u32>,
    /// For each target: whether it is harmless, the bits of its squared distance, and its slot.
    ranking: Vec<(bool, u32, u32)>,
    /// In a crowded cone, the targets that the bindings would choose.
    pub chosen: Vec<u32>,
    /// In a crowded cone, the targets that the memory would keep, best first. These and the chosen are *favourites*.
    pub kept: Vec<u32>,
    /// The newcomers of a crowded cone that get a sightline.
    pub picked: Vec<u32>,
}

impl Glance {
    pub fn shrink(&mut self) {
        buffers::shrink(&mut self.newcomers);
        buffers::shrink(&mut self.ranking);
        buffers::shrink(&mut self.picked);
    }

    fn find_favourites(&mut self, asked: &[Sightline], standpoint: &Standpoint, keys: &impl BoundKeys) {
        let targets = asked.iter().map(|line| line.target).chain(self.newcomers.iter().copied());
        self.ranking.clear();
        self.ranking.extend(targets.map(|slot| {
            let target = &standpoint.entities.slots[slot];
            let distance = standpoint.distance_squared(target.position).to_bits();
            (!includes(standpoint.attitudes.hostile, target.team), distance, slot)
        }));
        self.chosen.clear();
        standpoint.choose_if_seen(self.ranking.iter().map(|&(.., slot)| slot), keys, &mut self.chosen);

        let capacity = standpoint.profile.capacity;
        if self.ranking.len() > capacity {
            self.ranking.select_nth_unstable(capacity);
            self.ranking.truncate(capacity);
        }
        self.ranking.sort_unstable();
        self.kept.clear();
        self.kept.extend(self.ranking.iter().map(|&(.., slot)| slot));
    }
}

impl Perception {
    pub(super) fn ask_about_cone(&mut self, index: u32, look: Look, keys: &impl BoundKeys) {
        let Self { rules, entities, listeners, glance, questions, .. } = self;
        let listener = &mut listeners[index];
        let room = self.allowance.room(&rules.profiles[listener.profile.index()], self.by_agent.len());
        let added = if !look.is_complete {
            &[][..]
        } else if listener.sightlines.lines().len() + glance.newcomers.len() <= room {
            listener.sightlines.take_all(&mut glance.newcomers);
            &glance.newcomers
        } else if look.is_due || listener.sightlines.can_sweep_on() {
            let standpoint = listener.standpoint(rules, entities, self.space, self.now);
            glance.find_favourites(listener.sightlines.lines(), &standpoint, keys);
            listener.sightlines.take_some(room, glance, |target| listener.memory.knows(target));
            &glance.picked
        } else {
            &[][..]
        };
        added.iter().for_each(|&target| entities.slots[target].may_be_known = true);
        listener.sightlines.ask(
            added,
            |line| look.is_due && (look.is_complete || listener.memory.knows(line.target)),
            &mut questions.last_serial,
        );
        if listener.sightlines.waiting() > 0 {
            questions.asking.insert(index);
        }
    }
}
