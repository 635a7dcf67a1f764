//! Fields that a later version of the save format added.

use bincode::de::{BorrowDecoder, Decoder};
use bincode::error::DecodeError;
use bincode::{BorrowDecode, Decode, Encode};

/// The format of the save that is being decoded. Each type that holds an [`Added`] names it as its `decode_context`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SaveVersion(pub u32);

/// A field that format 1 lacks. From such a save it reads as its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode)]
pub(crate) struct Added<T>(pub T);

impl<T: Decode<SaveVersion> + Default> Decode<SaveVersion> for Added<T> {
    fn decode<D: Decoder<Context = SaveVersion>>(decoder: &mut D) -> Result<Self, DecodeError> {
        if decoder.context().0 == 1 { Ok(Self::default()) } else { T::decode(decoder).map(Self) }
    }
}

impl<'de, T: Decode<SaveVersion> + Default> BorrowDecode<'de, SaveVersion> for Added<T> {
    fn borrow_decode<D: BorrowDecoder<'de, Context = SaveVersion>>(
        decoder: &mut D,
    ) -> Result<Self, DecodeError> {
        Self::decode(decoder)
    }
}
