//! Poses as bits. Each is predicted from its entity's last ones, and only the error is stored.
//!
//! docs/log-format.md describes the bits.

use std::array::from_fn;
use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::bits::{BitReader, BitWriter};
use crate::value::EntityId;
use crate::world::Input;

/// The bits of a vector's three numbers.
type Bits = [u32; 3];

/// Rounding alone makes errors this wide, so a narrower form would not last.
const LEAST_WIDTH: u8 = 2;
/// A form that still fits gives way to one that saves more than this many bits a pose.
const WORTH_A_CHANGE: u32 = 5;
/// The most poses between two looks for a better form.
const LONGEST_PATIENCE: u8 = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Predictor {
    #[default]
    Still,
    /// It changes as it last did.
    Steady,
    /// Its change changes as it last did.
    Curving,
    /// A facing turns by the angle that it last did. A position goes as far as it last did, along the new facing.
    Steered,
}

impl Predictor {
    const ALL: [Self; 4] = [Self::Still, Self::Steady, Self::Curving, Self::Steered];
}

/// How a vector is stored. It holds for an entity until another is stated.
#[derive(Clone, Copy, Debug, Default)]
struct Form {
    predictor: Predictor,
    /// A bit for each number whose error is stored. The others are as predicted.
    axes: u8,
    /// Of each error.
    width: u8,
}

impl Form {
    const BITS: u32 = 10;

    #[inline(always)]
    fn width_of(self, axis: usize) -> u32 {
        u32::from(self.width * (self.axes >> axis & 1))
    }

    #[inline(always)]
    fn holds(self, errors: Bits) -> bool {
        (0..3).fold(0, |excess, axis| excess | u64::from(errors[axis]) >> self.width_of(axis)) == 0
    }

    fn cost(self) -> u32 {
        self.axes.count_ones() * u32::from(self.width)
    }

    fn code(self) -> u32 {
        self.predictor as u32 | u32::from(self.axes) << 2 | u32::from(self.width - 1) << 5
    }

    fn from_code(code: u32) -> Self {
        let predictor = Predictor::ALL[code as usize & 3];
        Self { predictor, axes: code as u8 >> 2 & 7, width: (code >> 5) as u8 + 1 }
    }
}

/// One entity's positions, or its facings.
#[derive(Clone, Copy, Debug, Default)]
struct Series {
    /// The latest is first.
    past: [Bits; 3],
    form: Form,
    /// The encoder looks for a better form after `patience` poses, of which `until_review` are left.
    patience: u8,
    until_review: u8,
}

/// Tiny numbers count as zero, so that a game whose processor flushes denormals predicts as its replay does. So
/// do infinities and NaNs, whose bits differ between processors.
#[inline]
fn moderate(bits: u32) -> u32 {
    if (32..255).contains(&(bits >> 23 & 0xff)) { bits } else { 0 }
}

#[inline]
fn widen(bits: Bits) -> DVec3 {
    Vec3::from(bits.map(|bits| f32::from_bits(moderate(bits)))).as_dvec3()
}

#[inline]
fn narrow(vector: DVec3) -> Bits {
    vector.to_array().map(|number| moderate((number as f32).to_bits()))
}

/// How many times `along` goes into `vector`. The order of the sums is part of the format.
#[inline]
fn multiple(vector: DVec3, along: DVec3) -> f64 {
    let dot = |one: DVec3| one.x * along.x + one.y * along.y + one.z * along.z;
    dot(vector) / dot(along)
}

impl Series {
    /// For a position, `facings` are the entity's, with that of this pose first.
    #[inline(always)]
    fn predict(&self, predictor: Predictor, facings: Option<&Self>) -> Bits {
        if predictor == Predictor::Steered {
            return self.steer(facings);
        }
        // Within a power of two a float's bits are linear in it. Masks spare a branch that crowds would mispredict.
        let [last, second, third] = self.past;
        let mask = |is_used: bool| u32::from(is_used).wrapping_neg();
        let (steady, curving) = (mask(predictor != Predictor::Still), mask(predictor == Predictor::Curving));
        from_fn(|axis| {
            let change = last[axis].wrapping_sub(second[axis]);
            let bend = change.wrapping_sub(second[axis].wrapping_sub(third[axis]));
            last[axis].wrapping_add(change & steady).wrapping_add(bend & curving)
        })
    }

    #[inline(never)]
    fn steer(&self, facings: Option<&Self>) -> Bits {
        let (last, second) = (widen(self.past[0]), widen(self.past[1]));
        narrow(match facings {
            Some(Self { past: [facing, before, _], .. }) => {
                last + widen(*facing) * multiple(last - second, widen(*before))
            }
            None => last * (2.0 * multiple(last, second)) - second,
        })
    }

    /// In zigzag form, so that a small error of either sign is a small number.
    #[inline(always)]
    fn errors(&self, value: Bits, predictor: Predictor, facings: Option<&Self>) -> Bits {
        let predicted = self.predict(predictor, facings);
        from_fn(|axis| {
            let error = value[axis].wrapping_sub(predicted[axis]);
            error << 1 ^ (error.cast_signed() >> 31).cast_unsigned()
        })
    }

    #[inline(always)]
    fn put(&mut self, value: Bits, facings: Option<&Self>, bits: &mut BitWriter) {
        let mut errors = self.errors(value, self.form.predictor, facings);
        let fits = self.form.holds(errors);
        if (!fits || self.until_review == 0) && self.review(value, facings, fits) {
            errors = self.errors(value, self.form.predictor, facings);
            bits.put(self.form.code() << 1 | 1, Form::BITS + 1);
        } else {
            bits.put(0, 1);
        }
        self.until_review -= 1;
        (0..3).for_each(|axis| bits.put(errors[axis], self.form.width_of(axis)));
        self.remember(value);
    }

    /// Looks for the best form, and returns whether it took another.
    #[inline(never)]
    fn review(&mut self, value: Bits, facings: Option<&Self>, fits: bool) -> bool {
        let mut best = self.form_for(value, Predictor::Still, facings);
        for &predictor in &Predictor::ALL[1..] {
            if best.width > LEAST_WIDTH {
                let form = self.form_for(value, predictor, facings);
                best = std::cmp::min_by_key(best, form, |form| form.cost());
            }
        }
        let is_changed = !fits || best.cost() + WORTH_A_CHANGE < self.form.cost();
        if is_changed {
            self.form = best;
        }
        // One sharp turn makes a form that the next pose has no need of.
        let is_settled = !is_changed || best.cost() <= WORTH_A_CHANGE;
        self.patience = if is_settled { (self.patience * 2).clamp(2, LONGEST_PATIENCE) } else { 1 };
        self.until_review = self.patience;
        is_changed
    }

    #[inline(always)]
    fn form_for(&self, value: Bits, predictor: Predictor, facings: Option<&Self>) -> Form {
        let errors = self.errors(value, predictor, facings);
        // A number that moves will have an error soon, even if it has none now.
        let is_stored = |axis: usize| errors[axis] != 0 || value[axis] != self.past[0][axis];
        let width = (u32::BITS - (errors[0] | errors[1] | errors[2]).leading_zeros()) as u8;
        let axes = (0..3).map(|axis| u8::from(is_stored(axis)) << axis).sum();
        Form { predictor, axes, width: width.max(LEAST_WIDTH) }
    }

    fn take(&mut self, facings: Option<&Self>, bits: &mut BitReader) -> Option<Vec3> {
        if bits.take(1)? == 1 {
            self.form = Form::from_code(bits.take(Form::BITS)?);
        }
        let mut value = self.predict(self.form.predictor, facings);
        for (axis, number) in value.iter_mut().enumerate() {
            let error = bits.take(self.form.width_of(axis))?;
            *number = number.wrapping_add(error >> 1 ^ (error & 1).wrapping_neg());
        }
        self.remember(value);
        Some(value.map(f32::from_bits).into())
    }

    #[inline(always)]
    fn remember(&mut self, value: Bits) {
        self.past = [value, self.past[0], self.past[1]];
    }
}

#[derive(Clone, Copy, Debug)]
struct Track {
    entity: EntityId,
    /// The track whose pose last came after this one's. Hosts write their entities in the same order in each frame.
    next: usize,
    facings: Series,
    positions: Series,
}

/// What an encoder and its decoder both know of the poses so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Tracks {
    /// In the order of their first poses.
    tracks: Vec<Track>,
    /// That of the last pose.
    last: usize,
}

impl Tracks {
    #[inline(always)]
    fn expected(&self) -> usize {
        self.tracks.get(self.last).map_or(0, |last| last.next)
    }

    /// Notes that the next pose is for an unexpected track.
    fn turn_to(&mut self, place: usize) {
        if let Some(last) = self.tracks.get_mut(self.last) {
            last.next = place;
        }
    }

    fn newest_entity(&self) -> u64 {
        self.tracks.last().map_or(0, |track| track.entity.0)
    }

    fn add(&mut self, entity: EntityId) {
        let (next, series) = (self.tracks.len() + 1, Series::default());
        self.tracks.push(Track { entity, next, facings: series, positions: series });
    }

    /// Reads one run of poses.
    pub fn decode(&mut self, bytes: &mut &[u8], mut take: impl FnMut(Input)) -> Option<()> {
        let bits = &mut BitReader::new(bytes);
        loop {
            let mut place = self.expected();
            if bits.take(1)? == 0 {
                if bits.take(1)? == 0 {
                    return Some(());
                }
                place = (place as u64).wrapping_add(bits.take_difference()?).try_into().ok()?;
                self.turn_to(place);
                if place == self.tracks.len() {
                    self.add(EntityId(self.newest_entity().wrapping_add(bits.take_difference()?)));
                }
            }
            self.last = place;
            let Track { entity, facings, positions, .. } = self.tracks.get_mut(place)?;
            let facing = facings.take(None, bits)?;
            take(Input::SetPose { entity: *entity, position: positions.take(Some(facings), bits)?, facing });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct PoseEncoder {
    known: Tracks,
    /// Only ever looked up in, so its order bears on nothing.
    places: HashMap<EntityId, usize>,
}

impl PoseEncoder {
    /// Forgets every pose, and keeps its memory.
    pub fn clear(&mut self) {
        self.known.tracks.clear();
        self.known.last = 0;
        self.places.clear();
    }

    /// Writes the poses at the front of `inputs` as one run, and returns how many there were.
    #[inline(never)]
    pub fn encode(&mut self, inputs: &[Input], bytes: &mut Vec<u8>) -> usize {
        let (mut bits, mut count) = (BitWriter::new(bytes), 0);
        while let Some(&Input::SetPose { entity, position, facing }) = inputs.get(count) {
            let expected = self.known.expected();
            if self.known.tracks.get(expected).is_some_and(|track| track.entity == entity) {
                bits.put(1, 1);
                self.known.last = expected;
            } else {
                let newest = self.known.newest_entity();
                let is_new = self.turn_to(entity);
                bits.put(0b10, 2);
                bits.put_difference((self.known.last as u64).wrapping_sub(expected as u64));
                if is_new {
                    bits.put_difference(entity.0.wrapping_sub(newest));
                }
            }
            let Track { facings, positions, .. } = &mut self.known.tracks[self.known.last];
            facings.put(facing.to_array().map(f32::to_bits), None, &mut bits);
            positions.put(position.to_array().map(f32::to_bits), Some(facings), &mut bits);
            count += 1;
        }
        bits.put(0, 2);
        bits.finish();
        count
    }

    /// Makes the entity's track the last, and returns whether it is a new one.
    #[inline(never)]
    fn turn_to(&mut self, entity: EntityId) -> bool {
        let count = self.known.tracks.len();
        let place = *self.places.entry(entity).or_insert(count);
        self.known.turn_to(place);
        if place == count {
            self.known.add(entity);
        }
        self.known.last = place;
        place == count
    }
}
