//! Typed offsets into an agent's block, the bytes that hold its nodes' state.

use std::marker::PhantomData;

use super::{Cursor, Mode};
use crate::value::{Value, ValueType, cell};

/// What a block can hold. All-zero bytes are the state before anything has run.
pub(crate) trait Stored: Copy {
    const SIZE: usize;

    fn read(bytes: &[u8]) -> Self;

    fn write(self, bytes: &mut [u8]);
}

macro_rules! stored_integer {
    ($($integer:ty),*) => {$(
        impl Stored for $integer {
            const SIZE: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                bytes.first_chunk().map_or(0, |bytes| Self::from_le_bytes(*bytes))
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                bytes[..Self::SIZE].copy_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

stored_integer!(u32, u64);

impl Stored for bool {
    const SIZE: usize = 1;

    fn read(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    fn write(self, bytes: &mut [u8]) {
        bytes[0] = u8::from(self);
    }
}

impl Stored for Cursor {
    const SIZE: usize = 9;

    fn read(bytes: &[u8]) -> Self {
        Self { op: u32::read(bytes), detail: u32::read(&bytes[4..]), mode: Mode::from_byte(bytes[8]) }
    }

    fn write(self, bytes: &mut [u8]) {
        self.op.write(bytes);
        self.detail.write(&mut bytes[4..]);
        bytes[8] = self.mode as u8;
    }
}

const VALUE_TYPES: [ValueType; 6] =
    [ValueType::Bool, ValueType::Int, ValueType::Float, ValueType::Enum, ValueType::Entity, ValueType::Vec3];

impl Stored for Value {
    const SIZE: usize = 13;

    fn read(bytes: &[u8]) -> Self {
        let cells = [0, 4, 8].map(|offset| u32::read(&bytes[offset..]));
        VALUE_TYPES.get(usize::from(bytes[12])).map_or(Self::Unset, |kind| cell::decode(*kind, &cells))
    }

    fn write(self, bytes: &mut [u8]) {
        for (cell, bytes) in cell::encode(self).into_iter().zip(bytes.chunks_exact_mut(4)) {
            cell.write(bytes);
        }
        bytes[12] = VALUE_TYPES.iter().position(|kind| self.kind() == Some(*kind)).unwrap_or(0) as u8;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slot<T> {
    offset: u32,
    stored: PhantomData<T>,
}

impl<T: Stored> Slot<T> {
    /// Only [`Slots`](super::Slots) hands these out.
    pub(super) fn new(offset: u32) -> Self {
        Self { offset, stored: PhantomData }
    }

    /// For a slot that is not used.
    pub(crate) const UNUSED: Self = Self { offset: 0, stored: PhantomData };

    #[inline(always)]
    pub(crate) fn get(self, block: &[u8]) -> T {
        T::read(&block[self.offset as usize..self.offset as usize + T::SIZE])
    }

    #[inline(always)]
    pub(crate) fn set(self, block: &mut [u8], value: T) {
        value.write(&mut block[self.offset as usize..self.offset as usize + T::SIZE]);
    }

    /// Puts the array that this slot begins back as it was before anything had run.
    pub(crate) fn clear(self, block: &mut [u8], length: usize) {
        block[self.offset as usize..][..length * T::SIZE].fill(0);
    }

    /// An element of the array that this slot begins.
    pub(crate) fn at(self, index: usize) -> Self {
        Self { offset: self.offset + (index * T::SIZE) as u32, stored: PhantomData }
    }
}
