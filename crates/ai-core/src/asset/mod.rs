//! Assets as Rust values: builders for code, and serde types for tools that read or write the files.
//!
//! Nothing is checked here. An [`Asset`] is written out as JSON and loaded like any file, so it gives the same
//! library and the same errors as the same asset in YAML.
//!
//! ```
//! use ai_core::asset::{Action, Asset, Node, Type};
//!
//! let guard = Asset::new()
//!     .key("health", Type::float().with_default(100))
//!     .key("post", Type::vec3())
//!     .action("flee", Action::new())
//!     .action("move_to", Action::new().parameter("to", Type::vec3()))
//!     .tree(
//!         "guard",
//!         Node::priority([
//!             Node::action("flee").only_while("health < 25"),
//!             Node::sequence([Node::action("move_to").with("to", "post"), Node::wait([1.0, 3.0])]),
//!         ]),
//!     );
//! assert!(guard.to_source().text().contains(r#""while": "health < 25""#));
//! ```

#[macro_use]
mod definition;

mod allowed;
mod claims;
mod declarations;
mod expression;
mod file;
mod goap;
mod named;
mod node;

mod rule;
mod senses;
mod transition;
mod utility;

pub use claims::{Claim, Slot};
pub use declarations::{Action, Cooldown, CooldownStart, Type};
pub use expression::{Expression, Seconds};
pub use file::Asset;
pub(crate) use file::FORMAT_VERSION;
pub use goap::{Domain, Goal};
pub use node::Node;
pub use rule::Rule;
pub use senses::{Binding, DamageSense, Hearing, Senses, Sight, Sphere, Team, TeamSense};
pub use transition::Transition;
pub use utility::{Consideration, Curve, UtilitySet};
