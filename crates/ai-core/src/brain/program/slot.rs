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

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Self { op: u32::read(bytes), detail: u32::read(&bytes[4..]), mode: Mode::from_byte(bytes[8]) }
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.op.write(bytes);
        self.detail.write(&mut bytes[4..]);
        bytes[8] = self.mode as u8;
    }
}

/// Three cells, and then a byte for the type.
impl Stored for Value {
    const SIZE: usize = 13;

    #[inline]
    fn read(bytes: &[u8]) -> Self {
        let cells = [u32::read(bytes), u32::read(&bytes[4..]), u32::read(&bytes[8..])];
        match bytes[12] {
            0 => cell::decode(ValueType::Bool, &cells),
            1 => cell::decode(ValueType::Int, &cells),
            2 => cell::decode(ValueType::Float, &cells),
            3 => cell::decode(ValueType::Enum, &cells),
            4 => cell::decode(ValueType::Entity, &cells),
            _ => cell::decode(ValueType::Vec3, &cells),
        }
    }

    #[inline]
    fn write(self, bytes: &mut [u8]) {
        bytes[12] = match self {
            Self::Unset | Self::Bool(_) => 0,
            Self::Int(_) => 1,
            Self::Float(_) => 2,
            Self::Enum(_) => 3,
            Self::Entity(_) => 4,
            Self::Vec3(_) => 5,
        };
        let [first, second, third] = cell::encode(self);
        first.write(bytes);
        second.write(&mut bytes[4..]);
        third.write(&mut bytes[8..]);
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
