//! Reads the values that are worked out from the walls, such as `{ line_to: gate }`.

use ai_core::ValueType;
use ai_core::internal::document::Item;

use super::SceneReader;
use super::values::Performer;
use crate::scene::steps::{Given, Measure, Target};

const MEASURES: [(&str, Measure, ValueType); 5] = [
    ("line_to", Measure::Line, ValueType::Bool),
    ("hidden", Measure::Hidden, ValueType::Bool),
    ("route_to", Measure::Route, ValueType::Bool),
    ("route_length", Measure::RouteLength, ValueType::Float),
    ("nearest", Measure::Nearest, ValueType::Vec3),
];

/// Whether some measure gives that type.
pub(super) fn gives(kind: ValueType) -> bool {
    MEASURES.iter().any(|&(.., given)| given == kind)
}

impl SceneReader<'_> {
    pub(super) fn measure(&mut self, item: &Item, kind: ValueType, performer: Performer) -> Option<Given> {
        let fields = self.reader.fields(item, &[&MEASURES.map(|(name, ..)| name)[..], &["from"]].concat());
        let named =
            MEASURES.iter().filter_map(|&(name, measure, gives)| Some((item.entry(name)?, measure, gives)));
        let named: Vec<_> = named.collect();
        let [(entry, measure, gives)] = named[..] else {
            // Any other field has been reported as unknown.
            if item.as_mapping()?.len() == named.len() + usize::from(fields.get("from").is_some()) {
                let fitting = MEASURES.iter().filter(|&&(.., gives)| gives == kind);
                let names: Vec<String> = fitting.map(|(name, ..)| format!("`{name}`")).collect();
                self.reader.error(item, format!("this needs one measure: {}", names.join(" or ")));
            }
            return None;
        };
        if gives != kind {
            let message = format!("`{}` gives a `{gives}`, and a `{kind}` is needed here", entry.name());
            self.reader.error(&entry.key, message);
            return None;
        }
        let from = match performer {
            Performer::Nobody => {
                self.reader.required(fields, "from").and_then(|it| self.target(it, performer))
            }
            _ => fields.get("from").map_or(Some(Target::Own), |item| self.target(item, performer)),
        };
        Some(Given::Measured { measure, to: self.target(&entry.value, performer)?, from: from? })
    }
}
