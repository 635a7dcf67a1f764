//! The `keys`, `actions` and `cooldowns` sections.

use super::checker::Checker;
use super::handles::{Handles, Places};
use super::sections::check_unreserved;
use super::symbols::Symbol;
use crate::document::{Entry, Item};
use crate::model::{Action, Ask, Key, SharedCooldown, Type};
use crate::value::limits::{MAX_ASKED_KEYS, MAX_QUESTION_PARAMETERS};
use crate::value::{ActionId, CooldownId, KeyId, KeyScope, Value, ValueType, micros};

const KEY_FIELDS: &[&str] = &["type", "default", "scope", "values", "fields", "direction", "ask"];

pub(super) type KeyPlaces = Places<(String, ValueType)>;

impl Checker {
    pub(super) fn declare_keys(&mut self, entries: &[Entry], handles: &Handles) -> KeyPlaces {
        let retired = |(name, kind): &(String, ValueType)| Key { retired: true, ..unset_key(name, *kind) };
        let places = Places::reserve(&handles.keys, &mut self.model.keys, retired);
        let mut asked = 0;
        for entry in entries {
            check_unreserved(&mut self.reader, &entry.key);
            let Some(key) = self.key(entry) else {
                self.symbols.table.insert(entry.name().to_owned(), Symbol::Faulty);
                continue;
            };
            asked += usize::from(key.ask.is_some());
            if key.ask.is_some() && asked == MAX_ASKED_KEYS + 1 {
                self.reader.error(&entry.key, format!("more asked keys than the limit of {MAX_ASKED_KEYS}"));
            }
            let index = places.put(&handle(&key, &places), &mut self.model.keys, key);
            let symbol = Symbol::of_key(KeyId::from_index(index), &self.model.keys[index]);
            self.symbols.table.insert(entry.name().to_owned(), symbol);
        }
        self.symbols.own_position = Some(KeyId::from_index(places.index(&own_position(), &self.model.keys)));
        places
    }

    /// Comes last, when it is known whether anything reads `self`. No key may be added in between.
    pub(super) fn declare_own_position(&mut self, places: &KeyPlaces) {
        if self.symbols.reads_own_position.get() {
            let handle = own_position();
            places.put(&handle, &mut self.model.keys, unset_key(&handle.0, handle.1));
            self.model.own_position = self.symbols.own_position;
        }
    }

    fn key(&mut self, entry: &Entry) -> Option<Key> {
        let item = &entry.value;
        let mut declared = self.declared_type(item, KEY_FIELDS)?;
        self.number_members(entry.name(), &mut declared);
        let scope = self.scope(item);
        let ask = item.entry("ask").map(|ask| self.ask(ask, &declared, scope));
        let parameters = self.question_parameters(entry)?;
        let has_no_default = ask.is_some() || matches!(declared.kind, ValueType::Trigger | ValueType::List);
        let default = match (item.entry("default"), declared.kind) {
            (Some(default), kind) if has_no_default => {
                let what = if ask.is_some() { "an asked key".to_owned() } else { format!("a {kind}") };
                self.reader.error(&default.key, format!("{what} has no `default`"));
                Value::Unset
            }
            (Some(default), kind) => {
                self.reader.value(&default.value, kind, &declared.values).unwrap_or_default()
            }
            (None, _) if ask.is_some() => Value::Unset,
            (None, _) => declared.starting_value(),
        };
        Some(Key { name: entry.name().to_owned(), declared, scope, default, ask, parameters, retired: false })
    }

    /// In the order written, which is that of a call's arguments. `None` after an error.
    fn question_parameters(&mut self, key: &Entry) -> Option<Vec<(String, Type)>> {
        let Some(item) = key.value.get("ask").and_then(|ask| ask.get("params")) else {
            return Some(Vec::new());
        };
        let entries =
            self.reader.entries_up_to(item, MAX_QUESTION_PARAMETERS, "a question has more parameters");
        for default in entries.iter().filter_map(|entry| entry.value.entry("default")) {
            self.reader
                .error(&default.key, "a question's parameter has no `default`: each call gives them all");
        }
        let parameters = self.parameters(Some(&format!("{}()", key.name())), entries.iter());
        parameters.into_iter().map(|parameter| Some((parameter.name, parameter.declared?))).collect()
    }

    fn scope(&mut self, declaration: &Item) -> KeyScope {
        let scope = declaration.get("scope");
        scope.and_then(|item| self.reader.choice(item, "scope", &KeyScope::NAMES)).unwrap_or_default()
    }

    fn ask(&mut self, entry: &Entry, declared: &Type, scope: KeyScope) -> Ask {
        if matches!(declared.kind, ValueType::Trigger | ValueType::List) {
            self.reader.error(&entry.key, format!("a {} cannot be asked for", declared.kind));
        } else if scope != KeyScope::Agent {
            self.reader.error(&entry.key, "only a key of `agent` scope can be asked for");
        }
        let fields = self.reader.fields(&entry.value, &["max_age", "timeout", "params"]);
        let timeout = fields.get("timeout").and_then(|item| self.reader.positive(item)).unwrap_or(2.0);
        Ask { max_age: micros(self.amount(fields, "max_age", 1.0)), timeout: micros(timeout) }
    }

    pub(super) fn declare_actions(&mut self, entries: &[Entry], handles: &Handles) {
        let retired = |name: &String| Action {
            name: name.clone(),
            parameters: Vec::new(),
            slow_stop: None,
            retired: true,
        };
        let places = Places::reserve(&handles.actions, &mut self.model.actions, retired);
        for entry in entries {
            // Under `slow_stop`, a type is a parameter like any other.
            let is_time = |field: &&Entry| field.name() == "slow_stop" && field.value.as_number().is_some();
            let fields = self.reader.entries(&entry.value);
            let slow_stop = fields.iter().find(is_time).and_then(|field| self.reader.positive(&field.value));
            let slow_stop = slow_stop.map(micros);
            let parameters =
                self.parameters(Some(entry.name()), fields.iter().filter(|field| !is_time(field)));
            let typed = parameters.iter().filter_map(|it| Some((it.name.clone(), it.declared.clone()?)));
            let (name, mut typed) = (entry.name().to_owned(), typed.collect());
            self.number_parameters(&name, &mut typed);
            let action = Action { name: name.clone(), parameters: typed, slow_stop, retired: false };
            let id = ActionId::from_index(places.put(&name, &mut self.model.actions, action));
            self.actions.insert(name.clone(), (id, parameters.into()));
        }
    }

    pub(super) fn declare_cooldowns(&mut self, entries: &[Entry]) {
        for entry in entries {
            let mut cooldown = self.own_cooldown(&entry.value, &["seconds", "from", "scope"]);
            cooldown.shared = Some(CooldownId::from_index(self.model.cooldowns.len()));
            let scope = self.scope(&entry.value);
            self.model.cooldowns.push(SharedCooldown { name: entry.name().to_owned(), scope });
            self.cooldowns.insert(entry.name().to_owned(), cooldown);
        }
    }
}

/// A key keeps its id between `int` and `float`, as it does its value.
fn handle(key: &Key, places: &KeyPlaces) -> (String, ValueType) {
    let own = (key.name.clone(), key.declared.kind);
    let earlier = match key.declared.kind {
        ValueType::Int => (key.name.clone(), ValueType::Float),
        ValueType::Float => (key.name.clone(), ValueType::Int),
        _ => return own,
    };
    if places.has(&earlier) && !places.has(&own) { earlier } else { own }
}

fn own_position() -> (String, ValueType) {
    ("self".to_owned(), ValueType::Vec3)
}

fn unset_key(name: &str, kind: ValueType) -> Key {
    let (name, declared) = (name.to_owned(), Type::plain(kind));
    Key {
        name,
        declared,
        scope: KeyScope::Agent,
        default: Value::Unset,
        ask: None,
        parameters: Vec::new(),
        retired: false,
    }
}
