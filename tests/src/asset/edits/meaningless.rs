//! Edits that change no meaning.

use ai_core::Source;
use serde_json::{Value, json};

use crate::{Dice, RandomAsset};

impl RandomAsset {
    /// The same asset with other comments, spacing and line ends, and its declarations dealt out among a few files.
    pub fn respelled(&self, dice: &mut Dice) -> Vec<Source> {
        Typist::new(dice, false).files(&self.document)
    }

    /// As [`Self::respelled`], with declarations and enum values that nothing uses, and with enum values, list
    /// fields and parameters in another order.
    pub fn renumbered(&self, dice: &mut Dice) -> Vec<Source> {
        let mut document = self.document.clone();
        // A field has no `default`, so its first value must stay first.
        let mut sort = document["keys"]["beds"]["fields"]["sort"].take();
        rearrange_enums(&mut document, dice.below(12), dice.below(12));
        if let Some(values) = sort["values"].as_array_mut() {
            values.push("unused".into());
            values[1..].reverse();
        }
        document["keys"]["beds"]["fields"]["sort"] = sort;
        document["keys"]["unread"] = json!({ "type": "float", "default": 2 });
        document["actions"]["undone"] = json!({});
        document["trees"]["unspawned"] = json!({ "do": "undone" });
        Typist::new(dice, true).files(&document)
    }
}

/// Enums that had the same values still do.
fn rearrange_enums(value: &mut Value, turns: usize, place: usize) {
    if let Some(values) = value.get_mut("values").and_then(Value::as_array_mut) {
        let (first, count) = (values[0].clone(), values.len());
        values.rotate_left(turns % count);
        values.insert(place % (count + 1), "unused".into());
        if value.get("default").is_none() && value.get("ask").is_none() {
            value["default"] = first;
        }
    } else if let Some(fields) = value.as_object_mut() {
        fields.values_mut().for_each(|field| rearrange_enums(field, turns, place));
    }
}

struct Typist<'a> {
    dice: &'a mut Dice,
    shuffles_members: bool,
    line_end: &'static str,
}

impl<'a> Typist<'a> {
    fn new(dice: &'a mut Dice, shuffles_members: bool) -> Self {
        Self { line_end: dice.pick(&["\n", "\r\n"]), dice, shuffles_members }
    }

    fn files(&mut self, document: &Value) -> Vec<Source> {
        let mut files = vec![vec!["\"wily\": 1".to_owned()]; 1 + self.dice.below(3)];
        for (section, declarations) in entries(document).into_iter().filter(|(name, _)| *name != "wily") {
            let has_members = self.shuffles_members && ["keys", "actions"].contains(&section);
            let mut hands = vec![Vec::new(); files.len()];
            for (name, declaration) in self.shuffled(entries(declarations)) {
                let text = format!("{name:?}: {}", self.value(declaration, has_members));
                hands[self.dice.below(files.len())].push(text);
            }
            for (file, hand) in files.iter_mut().zip(hands) {
                file.push(format!("{section:?}: {}", self.mapping(hand)));
            }
        }
        let file = |sections| Source::new(format!("{:x}.json", self.dice.bits()), self.mapping(sections));
        files.into_iter().map(file).collect()
    }

    fn value(&mut self, value: &Value, shuffles: bool) -> String {
        match value {
            Value::Object(_) => {
                let fields = if shuffles { self.shuffled(entries(value)) } else { entries(value) };
                // A question's arguments go by their order.
                let field =
                    |(name, field)| format!("{name:?}: {}", self.value(field, shuffles && name != "ask"));
                let fields = fields.into_iter().map(field).collect();
                self.mapping(fields)
            }
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.value(item, false)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::String(text) if text.contains(['<', '>', '=']) => format!("{:?}", text.replace(' ', "  ")),
            _ => value.to_string(),
        }
    }

    fn mapping(&mut self, entries: Vec<String>) -> String {
        let gap = match self.dice.below(4) {
            0 => format!(" # A remark.{}", self.line_end),
            1 => format!("{}  ", self.line_end),
            _ => " ".to_owned(),
        };
        format!("{{{gap}{}}}", entries.join(&format!(",{gap}")))
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        (1..items.len()).for_each(|last| items.swap(last, self.dice.below(last + 1)));
        items
    }
}

fn entries(mapping: &Value) -> Vec<(&str, &Value)> {
    mapping.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value)).collect()
}
