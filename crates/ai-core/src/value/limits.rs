//! The most that Wily accepts. Past a limit comes an error that names it.

/// Bytes in one asset, script, scene or batch, also once its YAML aliases are expanded.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Scalars, lists and mappings in one document.
pub const MAX_DOCUMENT_VALUES: usize = 1_000_000;

/// Lists and mappings inside one another.
pub const MAX_DOCUMENT_DEPTH: usize = 160;

/// Characters in a declared name.
pub const MAX_NAME_LENGTH: usize = 256;

/// Names in each section of a library: its keys, its actions, its trees and so on.
pub const MAX_DECLARATIONS: usize = 32_768;

/// Keys with `ask` in a library.
pub const MAX_ASKED_KEYS: usize = 64;

/// Parameters of one question.
pub const MAX_QUESTION_PARAMETERS: usize = 4;
/// `for_each` variables that one question's arguments, or one `ring` or `disc`, can depend on.
pub const MAX_QUESTION_VARIABLES: usize = 3;
/// Questions and answers that one agent keeps at once. A further one reads as unset, and is not asked.
pub const MAX_QUESTIONS: usize = 4096;
/// Points in one `ring` or `disc`.
pub const MAX_POINTS: usize = 256;
/// Things that one `claim` names.
pub const MAX_CLAIM_PARTS: usize = 16;
/// Names in one `let`.
pub const MAX_LET_NAMES: usize = 32;
/// Fields of one list.
pub const MAX_LIST_FIELDS: usize = 16;
/// Candidates in one list. Each is scored at every decision.
pub const MAX_CANDIDATES: usize = 65_536;
/// Values of one enum.
pub const MAX_ENUM_VALUES: usize = 1024;

/// Parameters of one action or brain.
pub const MAX_PARAMETERS: usize = 32;

/// Nodes inside one another, after `run` is inlined.
pub const MAX_NODE_DEPTH: usize = 64;

/// Nodes in one brain, after `run` is inlined.
pub const MAX_BRAIN_NODES: usize = 32_768;

/// Nodes in all brains together, after `run` is inlined.
pub const MAX_LIBRARY_NODES: usize = 131_072;

/// Goals in one GOAP domain.
pub const MAX_DOMAIN_GOALS: usize = 1024;

/// Actions in one GOAP domain. One whose cost reads `self` counts once more for each differently written `at`.
pub const MAX_DOMAIN_ACTIONS: usize = 8192;

/// Differently written facts in one GOAP domain's `want` and `needs` lists.
pub const MAX_DOMAIN_FACTS: usize = 4096;

/// Differently written `at`s in one GOAP domain.
pub const MAX_DOMAIN_PLACES: usize = 64;

/// The size of all brains together, in bytes of text, once every `run`, belief, parameter and `exclusive`
/// group is written out.
pub const MAX_EXPANDED_BYTES: usize = 32 << 20;

/// Operations inside one another in an expression, counted through beliefs and parameters.
pub const MAX_EXPRESSION_DEPTH: usize = 48;

/// Operations, names and literals in an expression, counted through beliefs and parameters.
pub const MAX_EXPRESSION_TERMS: usize = 1024;

/// Errors, and warnings, that one load keeps.
pub const MAX_DIAGNOSTICS: usize = 1000;

/// Characters in the text of a [`LoadError`](crate::LoadError).
pub const MAX_ERROR_TEXT: usize = 20_000;

/// Teams in a library.
pub const MAX_TEAMS: usize = 63;

/// Proximity spheres in one sense profile.
pub const MAX_SPHERES: usize = 8;

/// Bindings in one sense profile.
pub const MAX_BINDINGS: usize = 8;

/// `far` bands in one sense profile.
pub const MAX_FAR_BANDS: usize = 8;

/// A sense profile's `capacity`.
pub const MAX_PERCEIVED: usize = 1024;

/// Metres in a sense's radius.
pub const MAX_SENSE_RADIUS: f32 = 1e9;

/// Focus points in a world.
pub const MAX_FOCUS_POINTS: usize = 1024;

/// States in one machine.
pub const MAX_STATES: usize = 256;

/// Triggers that the transitions of one machine read.
pub const MAX_MACHINE_TRIGGERS: usize = 64;

/// Brains that one `run` replaces.
pub const MAX_REPLACEMENTS: usize = 64;

/// Entities of a world that have a name.
pub const MAX_ENTITY_NAMES: usize = 1 << 20;

/// Lines in all the parts of a level.
pub const MAX_LEVEL_LINES: usize = 1 << 16;
