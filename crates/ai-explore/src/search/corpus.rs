//! The moments that a search can go back to, and the turns that lead to each.

use ai_core::WorldError;
use oorandom::Rand64;

use crate::host::{Host, Moment};
use crate::play::{Play, Turn};

/// How many moments of each sort keep a copy of their world. Any other is played again from the one before it.
const MOST_COPIES: usize = 2048;

/// A moment of a [`Corpus`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place(usize);

#[derive(Default)]
pub(super) struct Corpus {
    entries: Vec<Entry>,
    /// Those at which something happened for the first time.
    landmarks: Vec<Place>,
    /// A sample of those at which the agent only stood as it had not before.
    spares: Vec<Place>,
}

struct Entry {
    origin: Origin,
    copy: Option<Box<Moment>>,
}

enum Origin {
    /// With the world's seed.
    Start(u64),
    After(Place, Vec<Turn>),
}

impl Corpus {
    pub fn add_start(&mut self, host: &Host, seed: u64) -> Place {
        let place = self.add(Origin::Start(seed), host, Some(Box::default()));
        self.landmarks.push(place);
        place
    }

    pub fn add_landmark(&mut self, host: &Host, from: Place, way: &[Turn]) -> Place {
        let room = (self.landmarks.len() < MOST_COPIES).then(Box::default);
        let place = self.add(Origin::After(from, way.to_vec()), host, room);
        self.landmarks.push(place);
        place
    }

    /// Once there are many, it takes the place of one at random.
    pub fn add_spare(&mut self, host: &Host, from: Place, way: &[Turn], dice: &mut Rand64) -> Place {
        let room = match self.spares.len() {
            MOST_COPIES => {
                let Place(dropped) = self.spares.swap_remove(dice.rand_range(0..MOST_COPIES as u64) as usize);
                self.entries[dropped].copy.take()
            }
            _ => Some(Box::default()),
        };
        let place = self.add(Origin::After(from, way.to_vec()), host, room);
        self.spares.push(place);
        place
    }

    fn add(&mut self, origin: Origin, host: &Host, mut copy: Option<Box<Moment>>) -> Place {
        copy.iter_mut().for_each(|moment| host.keep(moment));
        self.entries.push(Entry { origin, copy });
        Place(self.entries.len() - 1)
    }

    pub fn landmarks(&self) -> impl Iterator<Item = Place> {
        self.landmarks.iter().copied()
    }

    /// Half the time a landmark, and of either sort often one of the latest.
    pub fn any(&self, dice: &mut Rand64) -> Place {
        let sort =
            if self.spares.is_empty() || dice.rand_float() < 0.5 { &self.landmarks } else { &self.spares };
        let among = if dice.rand_float() < 0.3 { sort.len().min(8) } else { sort.len() };
        sort[sort.len() - 1 - dice.rand_range(0..among as u64) as usize]
    }

    pub fn go_to(&self, place: Place, host: &mut Host) -> Result<(), WorldError> {
        let mut uncopied = Vec::new();
        for entry in self.back_from(place) {
            match (&entry.copy, &entry.origin) {
                (Some(moment), _) => {
                    host.go_back(moment)?;
                    break;
                }
                (None, Origin::After(_, way)) => uncopied.push(way),
                (None, Origin::Start(_)) => {}
            }
        }
        uncopied.into_iter().rev().flatten().try_for_each(|turn| host.play(turn).map(drop))
    }

    /// All that leads to the place, and then `more`.
    pub fn play_to(&self, place: Place, more: &[Turn]) -> Play {
        let (mut play, mut ways) = (Play::default(), vec![more]);
        for entry in self.back_from(place) {
            match &entry.origin {
                Origin::Start(seed) => play.seed = *seed,
                Origin::After(_, way) => ways.push(way),
            }
        }
        play.turns = ways.into_iter().rev().flatten().cloned().collect();
        play
    }

    fn back_from(&self, Place(place): Place) -> impl Iterator<Item = &Entry> {
        std::iter::successors(Some(&self.entries[place]), |entry| match entry.origin {
            Origin::After(Place(earlier), _) => Some(&self.entries[earlier]),
            Origin::Start(_) => None,
        })
    }
}
