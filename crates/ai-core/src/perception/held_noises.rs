//! The noises that listeners hold until the host says whether a wall is in the way.
//!
//! They are kept beside the listeners, so that those who never ask about walls are no larger for it.

use glam::Vec3;

use super::memory::Trace;
use super::schedule::ListenerSet;
use crate::value::{Micros, buffers};

/// How far a noise's question has got. Saves hold these, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bincode::Encode, bincode::Decode)]
pub(super) enum Stage {
    /// It has yet to be put to the host.
    Waiting,
    Open,
    Clear,
    Blocked,
}

impl Stage {
    pub fn is_decided(self) -> bool {
        matches!(self, Self::Clear | Self::Blocked)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct HeldNoise {
    /// Its question's.
    pub serial: u64,
    pub stage: Stage,
    /// When it reached the listener.
    pub time: Micros,
    pub source: u32,
    /// The source's team at the time.
    pub team: u8,
    pub position: Vec3,
    /// Where the listener stood at the time.
    pub heard_from: Vec3,
    /// As it is heard with nothing in the way.
    pub strength: f32,
    /// As it is heard through a wall, if it is.
    pub muffled: Option<f32>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct HeldNoises {
    /// By listener, as far as the last that can hold any. Each is in order of serial.
    lists: Vec<Vec<HeldNoise>>,
    /// The listeners whose lists are not empty.
    holders: ListenerSet,
    /// By slot, how many of the noises an entity made.
    by_source: Vec<u32>,
    count: usize,
    /// The serial and the listener of every open question, and of some that are over. In order, between steps.
    open: Vec<(u64, u32)>,

    // Buffers, which hold nothing from one step or settle to the next.
    /// The noises of this step that have reached the listener being visited.
    pub arrivals: Vec<Trace>,
    /// Those that it now takes in.
    pub heard: Vec<Trace>,
    /// The bodies of the listeners that have taken in a noise after its source or they changed team.
    pub late_hearers: Vec<u32>,
}

crate::value::copy_fields! {
    HeldNoises: lists, holders, by_source, count, open; except arrivals, heard, late_hearers
}

impl HeldNoises {
    /// How many noises a shrunk list keeps room for.
    const USUAL: usize = 4;

    pub fn make_room(&mut self, listener: u32) {
        self.lists.resize(self.lists.len().max(listener as usize + 1), Vec::new());
    }

    /// False only if the listener never holds a noise.
    #[inline]
    pub fn has_room_for(&self, listener: u32) -> bool {
        (listener as usize) < self.lists.len()
    }

    #[inline]
    pub fn of(&self, listener: u32) -> &[HeldNoise] {
        self.lists.get(listener as usize).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn waiting(&self, listener: u32) -> impl Iterator<Item = &HeldNoise> {
        self.of(listener).iter().filter(|noise| noise.stage == Stage::Waiting)
    }

    pub fn holders(&self) -> impl Iterator<Item = u32> {
        self.holders.iter()
    }

    pub fn are_from(&self, source: u32) -> bool {
        self.by_source.get(source as usize).is_some_and(|&count| count > 0)
    }

    /// Its serial is higher than any that the listener holds.
    pub fn hold(&mut self, listener: u32, noise: HeldNoise) {
        let source = noise.source as usize;
        self.make_room(listener);
        self.lists[listener as usize].push(noise);
        self.holders.admit(listener);
        self.by_source.resize(self.by_source.len().max(source + 1), 0);
        self.by_source[source] += 1;
        self.count += 1;
        self.open.extend((noise.stage == Stage::Open).then_some((noise.serial, listener)));
    }

    pub fn retain(&mut self, listener: u32, mut keep: impl FnMut(&HeldNoise) -> bool) {
        let Some(list) = self.lists.get_mut(listener as usize) else { return };
        for noise in list.extract_if(.., |noise| !keep(noise)) {
            self.by_source[noise.source as usize] -= 1;
            self.count -= 1;
        }
        if list.is_empty() {
            self.holders.dismiss(listener);
        }
    }

    /// Moves a listener's times on, so that nothing has aged.
    pub fn delay(&mut self, listener: u32, delay: Micros) {
        let noises = self.lists.get_mut(listener as usize).into_iter().flatten();
        noises.for_each(|noise| noise.time = noise.time.saturating_add(delay));
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.lists.iter_mut().flatten().flat_map(|noise| [&mut noise.position, &mut noise.heard_from])
    }

    /// Opens the question with that serial, if it is about one of the listener's noises. [`Self::sort_open`] follows.
    #[inline]
    pub fn open(&mut self, listener: u32, serial: u64) -> Option<HeldNoise> {
        let list = self.lists.get_mut(listener as usize)?;
        let place = place_of(list, serial)?;
        list[place].stage = Stage::Open;
        self.open.push((serial, listener));
        Some(list[place])
    }

    /// Also drops the questions that are over.
    pub fn sort_open(&mut self) {
        self.open.retain(|&(serial, listener)| open_place(&self.lists[listener as usize], serial).is_some());
        self.open.sort_unstable();
    }

    /// The listener and the place of the noise that an open question is about.
    fn find_open(&self, serial: u64) -> Option<(usize, usize)> {
        let (_, listener) = self.open[self.open.binary_search_by_key(&serial, |open| open.0).ok()?];
        Some((listener as usize, open_place(self.of(listener), serial)?))
    }

    pub fn is_open(&self, serial: u64) -> bool {
        self.find_open(serial).is_some()
    }

    /// False if the question is not open.
    pub fn answer(&mut self, serial: u64, is_clear: bool) -> bool {
        let Some((listener, place)) = self.find_open(serial) else { return false };
        self.lists[listener][place].stage = if is_clear { Stage::Clear } else { Stage::Blocked };
        true
    }

    /// Takes for blocked each undecided noise that is as old as its listener's `patience`, or older. `unanswered` hears
    /// of the listener if the host had been asked.
    pub fn expire(
        &mut self,
        now: Micros,
        patience: impl Fn(u32) -> Option<Micros>,
        mut unanswered: impl FnMut(u32),
    ) {
        for listener in self.holders.iter() {
            let Some(patience) = patience(listener) else { continue };
            for noise in self.lists[listener as usize].iter_mut().filter(|noise| !noise.stage.is_decided()) {
                let is_late = noise.time.saturating_add(patience) <= now;
                if is_late && std::mem::replace(&mut noise.stage, Stage::Blocked) == Stage::Open {
                    unanswered(listener);
                }
            }
        }
    }

    pub fn are_many(&self) -> bool {
        self.count > buffers::KEPT
    }

    pub fn shrink(&mut self) {
        self.lists.iter_mut().for_each(|list| list.shrink_to(Self::USUAL));
        self.open.shrink_to(buffers::KEPT);
        buffers::shrink(&mut self.arrivals);
        buffers::shrink(&mut self.heard);
    }
}

fn place_of(list: &[HeldNoise], serial: u64) -> Option<usize> {
    list.binary_search_by_key(&serial, |noise| noise.serial).ok()
}

fn open_place(list: &[HeldNoise], serial: u64) -> Option<usize> {
    place_of(list, serial).filter(|&place| list[place].stage == Stage::Open)
}
