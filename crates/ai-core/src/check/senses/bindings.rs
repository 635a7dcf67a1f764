//! A profile's `bind`: which keys its senses write.

use super::one_or_many;
use crate::check::checker::Checker;
use crate::check::sections::check_identifier;
use crate::check::symbols::{Local, Symbol, find};
use crate::document::{Entry, Item, quoted};
use crate::model::{Binding, Detect, Formula, Key, Output, Sense, SenseMethod, TargetField};
use crate::value::limits::MAX_BINDINGS;
use crate::value::{KeyId, KeyScope, ValueType, VariableId};

const SETTINGS: [&str; 6] = ["from", "detect", "remembered", "if", "best", "margin"];

/// Each of [`TargetField::ALL`] is an output too.
static OUTPUTS: [(&str, Output, ValueType); 6] = [
    ("target", Output::Target, ValueType::Entity),
    ("position", Output::Position, ValueType::Vec3),
    ("count", Output::Count, ValueType::Int),
    ("gained", Output::Gained, ValueType::Trigger),
    ("lost", Output::Lost, ValueType::Trigger),
    ("list", Output::List(Vec::new()), ValueType::List),
];

pub(in crate::check) fn outputs() -> impl Iterator<Item = (&'static str, Output, ValueType)> {
    let fields = TargetField::ALL.into_iter().map(|(name, field)| (name, Output::Field(field), field.kind()));
    OUTPUTS.iter().cloned().chain(fields)
}

impl Checker {
    pub(super) fn bindings(&mut self, item: &Item, senses: &[Sense]) -> Vec<Binding> {
        let entries = self.reader.entries_up_to(item, MAX_BINDINGS, "a profile has more bindings");
        let mut bound = Vec::new();
        entries.iter().map(|entry| self.binding(entry, senses, &mut bound)).collect()
    }

    /// `bound` gathers the keys that the profile writes.
    fn binding(&mut self, entry: &Entry, senses: &[Sense], bound: &mut Vec<KeyId>) -> Binding {
        check_identifier(&mut self.reader, &entry.key);
        let known: Vec<&str> = outputs().map(|(name, ..)| name).chain(SETTINGS).collect();
        let fields = self.reader.fields_of(&entry.value, &known, "a binding, such as `{ target: enemy }`");
        if !fields.is_faulty() && outputs().all(|(name, ..)| fields.get(name).is_none()) {
            self.reader.error(&entry.key, "this binding writes no key; give it one, as in `target: KEY`");
        }

        let from = fields.get("from").map_or(u16::MAX, |item| self.sources(item, senses));
        let remembered = fields.get("remembered").and_then(|item| self.reader.boolean(item)).unwrap_or(true);
        let mut heeded = senses.iter().enumerate().filter(|(place, _)| from >> place & 1 != 0).peekable();
        if let Some(item) = fields.get("remembered").filter(|_| !remembered && heeded.peek().is_some())
            && heeded.all(|(_, sense)| sense.method.is_momentary())
        {
            self.reader.error(item, "noises and damage are only ever remembered, so this would find nothing");
        }

        let condition = fields.get("if").map(|item| {
            let condition = self.over_candidate(item, Self::condition);
            self.refuse_fleeting_keys(item, &condition.expr);
            condition
        });
        let best = fields.get("best").map(|item| self.over_candidate(item, Self::quantity));
        let output = |(name, output, kind)| self.output(fields.get(name)?, output, kind, bound);
        Binding {
            name: entry.name().to_owned(),
            outputs: outputs().filter_map(output).collect(),
            from,
            detect: fields.get("detect").map_or(Detect::ALL, |item| self.detect(item)),
            remembered,
            condition,
            margin: self.amount(fields, "margin", if best.is_some() { 0.1 } else { 0.5 }) as f32,
            best,
        }
    }

    /// One bit for each sense that is named. `proximity` names every sphere.
    fn sources(&mut self, item: &Item, senses: &[Sense]) -> u16 {
        let words = one_or_many(item);
        if words.is_empty() {
            self.reader.error(item, "`from` is empty; it needs at least one sense");
        }
        let mut from = 0;
        for item in words {
            let Some(word) = self.reader.text(item) else { continue };
            self.reader.note_use(item, None, "sense", None);
            let is_named = |sense: &Sense| {
                sense.name == word || word == "proximity" && matches!(sense.method, SenseMethod::Proximity(_))
            };
            let named = senses.iter().rev().fold(0, |bits, sense| bits << 1 | u16::from(is_named(sense)));
            if named == 0 {
                self.reader.unknown(item, "sense", senses.iter().map(|sense| sense.name.as_str()));
            }
            from |= named;
        }
        from
    }

    /// The target being judged is read as a `for_each` variable would be, though no list holds it.
    fn over_candidate(&mut self, item: &Item, read: fn(&mut Self, &Item) -> Formula) -> Formula {
        let fields = TargetField::ALL.map(|(name, field)| (name.to_owned(), field.kind())).into();
        let candidate =
            Local::Variable { variable: VariableId::from_index(0), list: KeyId::from_index(0), fields };
        self.locals.0.push(("candidate".to_owned(), candidate));
        let formula = read(self, item);
        self.locals.0.pop();
        formula
    }

    fn output(
        &mut self,
        item: &Item,
        output: Output,
        kind: ValueType,
        bound: &mut Vec<KeyId>,
    ) -> Option<(KeyId, Output)> {
        let id = match find(&self.symbols.table, &mut self.reader, item, "key")? {
            Symbol::Key(id, _) | Symbol::List(id, _) | Symbol::Question(id, _) => *id,
            Symbol::Belief(..) => {
                return self
                    .reader
                    .refuse(item, format!("{} cannot be bound: it is a belief", item.describe()));
            }
            Symbol::Faulty => return None,
        };
        let key = &self.model.keys[id.index()];
        let checked = match key {
            _ if key.declared.kind != kind => {
                Err(format!("its type is `{}`, and this writes `{kind}`", key.declared.kind))
            }
            _ if key.scope != KeyScope::Agent => Err("senses write only keys of `agent` scope".to_owned()),
            _ if key.ask.is_some() => Err("it is asked of the host".to_owned()),
            _ if key.declared.is_direction => Err("it is a direction, and this writes a position".to_owned()),
            _ if kind != ValueType::Trigger && bound.contains(&id) => {
                Err("this profile writes it already".to_owned())
            }
            _ if kind == ValueType::List => list_fields(key).map(Output::List),
            _ => Ok(output),
        };
        bound.push(id);
        let refuse =
            |reason| self.reader.error(item, format!("{} cannot be bound: {reason}", quoted(&key.name)));
        Some((id, checked.map_err(refuse).ok()?))
    }
}

fn list_fields(list: &Key) -> Result<Vec<Option<TargetField>>, String> {
    let field =
        |(name, kind): &(String, ValueType)| match TargetField::ALL.iter().find(|(known, _)| known == name) {
            Some(&(_, field)) if field.kind() == *kind => Ok(Some(field)),
            Some((_, field)) => Err(format!("its field `{name}` must be a `{}`", field.kind())),
            None if name.is_empty() => Ok(None),
            None => {
                let known = TargetField::ALL.map(|(name, _)| name).join(", ");
                Err(format!("senses cannot fill its field {}; they fill {known}", quoted(name)))
            }
        };
    list.declared.fields.iter().map(field).collect()
}
