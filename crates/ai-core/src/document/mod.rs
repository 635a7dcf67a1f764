//! YAML and JSON files as trees whose every value knows where it was written.
//!
//! Assets are read with this, and so are the files of Wily's other crates.
//! A [`Reader`] notes each fault and goes on, so that one run reports them all.
//!
//! ```
//! use ai_core::Source;
//! use ai_core::internal::document::Reader;
//!
//! let mut reader = Reader::new();
//! let root = reader.parse(&Source::new("scene.json", r#"{"tikcs": 40}"#)).unwrap();
//! let fields = reader.fields(&root, &["ticks", "seed"]);
//! assert!(fields.get("ticks").is_none());
//!
//! let error = reader.finish().unwrap_err();
//! assert_eq!(error.diagnostics()[0].column(), Some(2));
//! assert_eq!(error.diagnostics()[0].suggestion(), Some("ticks"));
//! ```

mod assemble;
mod diagnostic;
mod item;
mod json;
mod reader;
mod source;
mod spelling;
mod values;
#[cfg(feature = "yaml")]
mod yaml;

pub(crate) use assemble::is_not_finite;
pub(crate) use diagnostic::quoted;
pub use diagnostic::{Diagnostic, LoadError, Severity};
pub(crate) use item::Position;
pub use item::{Data, Entry, Fields, Item, Span};
pub use reader::{NameUse, Reader};
pub use source::Source;
pub use spelling::nearest_spelling;
pub(crate) use spelling::wrong_case;
pub(crate) use values::DECIMAL_COMMA;
