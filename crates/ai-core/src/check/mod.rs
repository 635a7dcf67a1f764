//! Turns asset files into a [`Model`], or into every error that they hold.
//!
//! Declarations are read first, so that anything may name anything in any file. Each brain is then read from
//! its document once as a root and once more at each `run` of it, with that site's arguments.

mod arguments;
mod beliefs;
mod brains;
mod checker;
mod declarations;
mod description;
mod domain_inputs;
mod domain_rules;
mod endings;
mod expression;
mod facts;
mod footprint;
mod handles;
mod kinds;
mod members;
mod nodes;
mod rules;
#[cfg(feature = "schema")]
mod schema;
mod sections;
mod senses;
mod slots;
#[cfg(feature = "debug")]
mod survey;
mod symbols;
mod table;
#[cfg(all(test, feature = "yaml"))]
mod tests;
mod types;
mod warnings;

#[cfg(feature = "debug")]
pub(crate) use description::Description;
pub(crate) use domain_inputs::wanted;
pub(crate) use footprint::Footprint;
#[cfg(feature = "debug")]
pub(crate) use footprint::{Conduct, Usage};
pub use handles::Handles;
pub(crate) use kinds::{Structure, Summary, node_digest, service_digests, transition_digests};
#[cfg(feature = "debug")]
pub use survey::{Declaration, Survey, SurveyedNode};
pub use warnings::unused_names;

use self::checker::Checker;
use self::sections::Sections;
use crate::document::{Diagnostic, LoadError, Source};
use crate::model::{BrainStatus, Model};

/// Assets that have no error.
#[derive(Debug)]
pub(crate) struct Checked {
    pub model: Model,
    pub warnings: Vec<Diagnostic>,
}

/// Checks some files as one library. With `handles`, the names in them keep their ids.
pub(crate) fn check(sources: &[Source], handles: Option<&Handles>) -> Result<Checked, LoadError> {
    let mut checker = Checker::default();
    checker.read(sources, handles.unwrap_or(&Handles::default()));
    for brain in checker.model.brains.iter_mut().filter(|brain| brain.status != BrainStatus::Runnable) {
        brain.nodes = Vec::new();
    }
    Ok(Checked { warnings: checker.reader.finish()?, model: checker.model })
}

impl Checker {
    fn read(&mut self, sources: &[Source], handles: &Handles) -> Option<Sections> {
        let sections = self.read_all_but_rules(sources, handles)?;
        self.read_rules(&sections.rules);
        self.review(&sections.beliefs);
        std::mem::take(&mut self.findings).report(&mut self.reader);
        Some(sections)
    }

    fn read_all_but_rules(&mut self, sources: &[Source], handles: &Handles) -> Option<Sections> {
        let sections = Sections::read(&mut self.reader, sources)?;
        sections.files.iter().for_each(|file| self.read_allow(None, file));
        self.model.members = handles.members.iter().cloned().collect();
        let key_places = self.declare_keys(&sections.keys, handles);
        self.name_slots(&sections.slots);
        self.declare_beliefs(&sections.beliefs);
        self.declare_slots(&sections.slots);
        self.declare_actions(&sections.actions, handles);
        self.declare_cooldowns(&sections.cooldowns);
        self.read_brains(&sections, handles);
        self.read_senses(&sections, handles);
        self.declare_own_position(&key_places);
        Some(sections)
    }
}

/// A condition over a finished model's keys and beliefs.
#[cfg(any(test, feature = "debug"))]
pub(crate) fn condition(model: &Model, text: &str) -> Result<crate::model::Formula, LoadError> {
    use self::expression::{ExprType, Typer};
    use self::symbols::{Locals, Symbols};
    use crate::document::{Item, Reader};

    let (mut reader, item) = (Reader::new(), Item::from_text(&Source::new("condition", text)));
    let (symbols, locals) = (Symbols::of(model), Locals::default());
    let mut typer = Typer { reader: &mut reader, model, symbols: &symbols, locals: &locals, item: &item };
    let term = typer.term_of(&ExprType::Bool);
    let formula = crate::model::Formula { text: typer.text(), expr: term.expr };
    reader.finish_with(Some(formula))
}
