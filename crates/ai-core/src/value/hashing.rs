//! The arithmetic of the state hash, which is the same on every platform.
//!
//! Every word adds a term of its own to a sum. So no multiplication waits for another, and a set needs no sorting.

use bincode::Encode;
use bincode::config::standard;
use bincode::enc::write::Writer;
use bincode::error::EncodeError;
use glam::Vec3;

use super::{Value, digest, mix};

const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// What stands for a name.
pub(crate) fn name_code(name: &str) -> u64 {
    digest(0, name.as_bytes()) | 1
}

/// What stands for the `nth` part of a thing.
#[inline]
pub(crate) fn part_code(code: u64, nth: u64) -> u64 {
    mix(code, nth) | 1
}

/// The term of a word that is known by a code, and not by its place. That of zero is zero.
#[inline(always)]
pub(crate) fn term(word: u64, code: u64) -> u64 {
    let product = u128::from(word) * u128::from(code);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub(crate) fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StateHasher {
    sum: u64,
    /// Stands for the place of the next word.
    salt: u64,
}

impl StateHasher {
    /// For the thing with that code or number.
    #[inline(always)]
    pub(crate) fn new(subject: u64) -> Self {
        Self { sum: 0, salt: subject.wrapping_mul(0xD6E8_FEB8_6659_FD93) ^ 0xBF58_476D_1CE4_E5B9 }
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, one: u64, other: u64) -> &mut Self {
        self.salt = self.salt.wrapping_add(STRIDE);
        self.add(term(one ^ self.salt, other ^ self.salt.rotate_left(29)))
    }

    /// Takes in a [`term`], or a member of a set. Their order makes no difference.
    #[inline(always)]
    pub(crate) fn add(&mut self, term: u64) -> &mut Self {
        self.sum = self.sum.wrapping_add(term);
        self
    }

    #[inline(always)]
    pub(crate) fn option(&mut self, word: Option<u64>) -> &mut Self {
        self.put(word.unwrap_or(0), word.is_some().into())
    }

    /// With room for 32 more bits.
    #[inline(always)]
    pub(crate) fn point(&mut self, point: Vec3, more: u32) -> &mut Self {
        self.put(pair(point.x.to_bits(), point.y.to_bits()), pair(point.z.to_bits(), more))
    }

    /// An enum's value goes by its name among `names`, if it has one there.
    #[inline(always)]
    pub(crate) fn value(&mut self, value: Value, names: &[String]) -> &mut Self {
        let (word, kind) = match value {
            Value::Unset => (0, 0),
            Value::Bool(is_true) => (is_true.into(), 1),
            Value::Int(number) => ((number as u32).into(), 2),
            Value::Float(number) => (number.to_bits().into(), 3),
            Value::Enum(number) => {
                (names.get(number as usize).map_or(number.into(), |name| name_code(name)), 4)
            }
            Value::Entity(entity) => (entity.0, 5),
            Value::Vec3(point) => return self.point(point, 6),
        };
        self.put(word, pair(0, kind))
    }

    /// Two words at a time, after their count.
    #[inline(always)]
    pub(crate) fn list<T: Copy>(&mut self, items: &[T], word: impl Fn(T) -> u64) -> &mut Self {
        let (pairs, last) = items.as_chunks();
        self.put(items.len() as u64, last.first().map_or(0, |last| word(*last)));
        pairs.iter().for_each(|&[one, other]| _ = self.put(word(one), word(other)));
        self
    }

    /// For what is rare, and goes by no number that stands for a name.
    #[inline]
    pub(crate) fn encoded(&mut self, item: impl Encode) -> &mut Self {
        // Nothing that is saved can fail to encode, nor a hasher to take it.
        _ = bincode::encode_into_writer(item, &mut *self, standard().with_fixed_int_encoding());
        self
    }

    #[inline(always)]
    pub(crate) fn finish(&self) -> u64 {
        term(self.sum ^ self.salt, 0x94D0_49BB_1331_11EB)
    }
}

impl Writer for StateHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.put(u64::from_le_bytes(word), 0);
        }
        Ok(())
    }
}
