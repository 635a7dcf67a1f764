//! Statuses, and the text of a thread's last error.

use std::cell::RefCell;
use std::fmt::{self, Write};

use ai_core::{LoadError, LookupError, PlanError, SaveError, WorldError};

use super::WilyText;

/// WILY_OK, or one of WILY_ERROR_*. A number never changes its meaning.
pub type WilyStatus = i32;

/// The call did what was asked.
pub const WILY_OK: WilyStatus = 0;
/// A pointer that is needed is null.
pub const WILY_ERROR_NULL_POINTER: WilyStatus = 1;
/// An id is zero, stale, of another kind, or names nothing here.
pub const WILY_ERROR_INVALID_ID: WilyStatus = 2;
/// A number, an enum, a flag, a boolean or a struct's size is out of range, or a claim does not suit its slot.
pub const WILY_ERROR_INVALID_ARGUMENT: WilyStatus = 3;
/// A text is not UTF-8.
pub const WILY_ERROR_INVALID_UTF8: WilyStatus = 4;
/// The buffer is too small. The call has reported how much there is to copy.
pub const WILY_ERROR_BUFFER_TOO_SMALL: WilyStatus = 5;
/// Nothing of that kind has the name.
pub const WILY_ERROR_UNKNOWN_NAME: WilyStatus = 6;
/// The key has another type or another scope, or is a question and so holds no value.
pub const WILY_ERROR_WRONG_TYPE: WilyStatus = 7;
/// An asset, a fact or a condition has mistakes.
pub const WILY_ERROR_INVALID_ASSET: WilyStatus = 8;
/// The arguments are sound, but the call cannot be made as things stand.
pub const WILY_ERROR_REFUSED: WilyStatus = 9;
/// Wily has a bug. The owners that the call was given are poisoned.
pub const WILY_ERROR_INTERNAL: WilyStatus = 10;
/// An earlier call on this owner returned WILY_ERROR_INTERNAL. It can only be destroyed.
pub const WILY_ERROR_POISONED: WilyStatus = 11;
/// A save or a log is damaged, is of a newer format or does not fit this world.
pub const WILY_ERROR_INVALID_DATA: WilyStatus = 12;
/// A file or a socket could not be opened, read or written.
#[cfg_attr(not(feature = "debug"), expect(dead_code, reason = "every build has the same header"))]
pub const WILY_ERROR_IO: WilyStatus = 13;
/// The library was built without the debugger.
#[cfg_attr(feature = "debug", expect(dead_code, reason = "every build has the same header"))]
pub const WILY_ERROR_UNSUPPORTED: WilyStatus = 14;

/// A failure whose text has been recorded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Error(pub(super) WilyStatus);

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    /// Allocates nothing, so a refused `wily_allocator_set` does not settle which allocator is used.
    #[cold]
    pub(crate) fn new(status: WilyStatus, cause: impl fmt::Display) -> Self {
        let mut message = Message::EMPTY;
        if write!(message, "{cause}").is_err() {
            message.append(Message::CUT);
        }
        LAST.set(message);
        Self(status)
    }
}

/// Has no destructor, since a thread-local that has one keeps the library from being unloaded.
struct Message {
    /// Zero from `length` on.
    bytes: [u8; Self::SIZE],
    length: usize,
}

impl Message {
    const CAPACITY: usize = 2000;
    const CUT: &str = " [cut short]";
    const SIZE: usize = Self::CAPACITY + Self::CUT.len() + 1;
    const EMPTY: Self = Self { bytes: [0; Self::SIZE], length: 0 };

    fn append(&mut self, text: &str) {
        self.bytes[self.length..][..text.len()].copy_from_slice(text.as_bytes());
        self.length += text.len();
    }
}

impl Write for Message {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = (0..=Self::CAPACITY - self.length).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        self.append(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

thread_local! {
    static LAST: RefCell<Message> = const { RefCell::new(Message::EMPTY) };
}

/// Why this thread's last failed call failed, or empty text. A long text ends in "[cut short]".
/// Valid until another call fails on this thread, or the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn wily_error_text() -> WilyText {
    LAST.with_borrow(|message| WilyText::terminated(&message.bytes[..=message.length]))
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(WILY_ERROR_INVALID_ASSET, error)
    }
}

impl From<LookupError> for Error {
    fn from(error: LookupError) -> Self {
        let is_type = matches!(error, LookupError::WrongType { .. });
        Self::new(if is_type { WILY_ERROR_WRONG_TYPE } else { WILY_ERROR_UNKNOWN_NAME }, error)
    }
}

impl From<WorldError> for Error {
    #[cold]
    fn from(error: WorldError) -> Self {
        use WorldError::*;
        let status = match error {
            UnknownName(error) => return error.into(),
            Invalid(error) => return error.into(),
            UnknownAgent(_) | UnknownEntity(_) | UnknownGroup(_) | UnknownId { .. } => WILY_ERROR_INVALID_ID,
            UnknownCandidate { .. } => WILY_ERROR_INVALID_ID,
            WrongType { .. } | WrongScope { .. } | IsQuestion { .. } => WILY_ERROR_WRONG_TYPE,
            OutOfRange { .. } | DuplicateCandidate { .. } | UnfitClaim { .. } => WILY_ERROR_INVALID_ARGUMENT,
            Save(SaveError::DuplicateEntity(_)) => WILY_ERROR_INVALID_ARGUMENT,
            Save(_) => WILY_ERROR_INVALID_DATA,
            _ => WILY_ERROR_REFUSED,
        };
        Self::new(status, error)
    }
}

impl From<PlanError> for Error {
    fn from(error: PlanError) -> Self {
        use PlanError::*;
        let status = match error {
            UnknownName(error) => return error.into(),
            InvalidFact(error) => return error.into(),
            OtherLibrary(_) => WILY_ERROR_INVALID_ID,
            UnfitValue { .. } | OutOfRange { .. } | TooManyFacts => WILY_ERROR_INVALID_ARGUMENT,
            _ => WILY_ERROR_REFUSED,
        };
        Self::new(status, error)
    }
}
