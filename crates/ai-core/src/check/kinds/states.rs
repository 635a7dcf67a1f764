//! `states`: named children, and the transitions between them.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::*;
use crate::check::expression::ExprType;
use crate::check::symbols::Table;
use crate::document::quoted;
use crate::value::limits::{MAX_MACHINE_TRIGGERS, MAX_STATES};
use crate::value::{KeyId, NodeId, ValueType};

pub(super) const SYNTAX: KindSyntax =
    KindSyntax { keyword: "states", fields: &["from_any", "key", "resume"], read };

const TRANSITION_FIELDS: &[&str] = &["if", "on", "after", "to", "finish"];
const ENDINGS: [(&str, [bool; 2]); 3] =
    [("success", [false, true]), ("failure", [true, false]), ("end", [true, true])];
const RESULTS: [(&str, bool); 2] = [("failure", false), ("success", true)];

fn read(checker: &mut Checker, body: &Item, fields: Fields) -> Option<KindData> {
    let entries = checker.state_entries(body);
    let mut nodes = Vec::new();
    for entry in entries {
        nodes.push(checker.table.nodes.len());
        if !checker.is_misplaced(entry) {
            checker.node(&entry.value, &["go"], Some(&entry.key));
        }
    }
    let machine = checker.machine(entries, fields)?;
    checker.warn_of_lapses(&machine, entries, &nodes);
    Some(KindData::States(machine))
}

impl Checker {
    #[inline(never)]
    fn state_entries<'a>(&mut self, body: &'a Item) -> &'a [Entry] {
        if body.as_list().is_some() {
            self.reader.error(
                body,
                "`states` are given by name, as in `{ calm: ..., wary: ... }`, and not as a list",
            );
            return &[];
        }
        if body.is_null() || body.as_mapping().is_some_and(<[Entry]>::is_empty) {
            self.reader.error(body, "an empty `states`; it needs at least one state");
        }
        self.reader.entries_up_to(body, MAX_STATES, "a machine has more states")
    }

    /// Comes once the states' nodes have been read.
    #[inline(never)]
    fn machine(&mut self, entries: &[Entry], fields: Fields) -> Option<Machine> {
        let places: Table<u32> = entries.iter().map(|entry| entry.name().to_owned()).zip(0..).collect();
        let mut is_sound = true;
        let mut transitions = |checker: &mut Self, list: Option<&Item>| -> Vec<Transition> {
            let items = list.map_or(&[][..], |list| checker.reader.list(list));
            let read: Vec<_> = items.iter().filter_map(|item| checker.transition(item, &places)).collect();
            is_sound &= read.len() == items.len();
            read
        };
        let from_any = transitions(self, fields.get("from_any"));
        let state =
            |entry: &Entry| State { name: entry.name().into(), go: transitions(self, entry.value.get("go")) };
        let states = entries.iter().map(state).collect();
        let key = fields.get("key").and_then(|item| self.state_key(item, entries));
        let machine = Machine { states, from_any, key, resume: resume::read(self, fields) };
        if machine.triggers(&self.model).len() > MAX_MACHINE_TRIGGERS {
            let message = format!(
                "this machine's transitions read more triggers than the limit of {MAX_MACHINE_TRIGGERS}"
            );
            self.reader.error(fields.item(), message);
        }
        let led_to: Vec<_> = machine.transitions().map(|transition| transition.destination).collect();
        for (place, entry) in
            (0..).zip(entries).skip(1).filter(|(_, entry)| is_sound && !is_field_of_machine(entry))
        {
            if !led_to.contains(&Destination::State(place)) {
                let message = "this state can never be reached: no transition leads to it; add one, or remove the state";
                self.findings.note(Warning::Unreachable, &entry.key, message);
            }
        }
        (!entries.is_empty() && !entries.iter().any(is_field_of_machine)).then_some(machine)
    }

    /// Whether it is a field of the machine that is indented as a state, which is an error.
    #[inline(never)]
    fn is_misplaced(&mut self, entry: &Entry) -> bool {
        if is_field_of_machine(entry) {
            let message = match entry.name() {
                "initial" => "a machine begins in its first state, and has no `initial`".to_owned(),
                field => format!("`{field}` goes beside `states`, and not inside it"),
            };
            self.reader.error(&entry.key, message);
        }
        is_field_of_machine(entry)
    }

    /// `nodes` has each state's place in the table.
    #[inline(never)]
    fn warn_of_lapses(&mut self, machine: &Machine, entries: &[Entry], nodes: &[usize]) {
        let node = |state: usize| self.table.nodes.get(nodes[state]);
        let claim = |state| {
            node(state).and_then(|it| it.decorators.gate.as_ref()).map_or(&[][..], |gate| &gate.claim)
        };
        for (from, state) in machine.states.iter().enumerate() {
            for transition in state.go.iter().filter(|transition| transition.on.is_some()) {
                let Destination::State(to) = transition.destination else { continue };
                let is_kept = |part| {
                    node(from)
                        .and_then(|it| it.parent)
                        .is_some_and(|it| self.table.is_claimed_around(it, part))
                };
                let lapses = to as usize != from
                    && claim(to as usize).iter().any(|part| claim(from).contains(part) && !is_kept(part));
                if let Some(entry) = entries[to as usize].value.entry("claim").filter(|_| lapses) {
                    let message = format!(
                        "{} releases this claim as it ends, and a rival may take it in between; put it on the machine",
                        quoted(&state.name)
                    );
                    self.findings.note(Warning::LapsedClaim, &entry.key, message);
                }
            }
        }
    }

    fn transition(&mut self, item: &Item, places: &Table<u32>) -> Option<Transition> {
        let what = "a transition, such as `{ if: CONDITION, to: STATE }`";
        let fields = self.reader.fields_of(item, TRANSITION_FIELDS, what);
        let only_if = fields.get("if").map(|item| self.condition(item));
        let on = fields.get("on").and_then(|item| self.reader.choice(item, "ending", &ENDINGS));
        let after = fields.get("after").map(|item| self.seconds(item));
        let destination = match (fields.get("to"), fields.get("finish")) {
            (Some(to), None) => Destination::State(*find(places, &mut self.reader, to, "state")?),
            (None, Some(finish)) => Destination::Finish(self.reader.choice(finish, "result", &RESULTS)?),
            _ if fields.is_faulty() => return None,
            _ => return self.reader.refuse(item, "a transition has either `to: STATE` or `finish: RESULT`"),
        };
        if !fields.is_faulty() && ["if", "on", "after"].iter().all(|field| fields.get(field).is_none()) {
            return self.reader.refuse(
                item,
                "this transition does not say when it is taken; give it `if`, `on` or `after`",
            );
        }
        Some(Transition { only_if, on, after, destination })
    }

    fn state_key(&mut self, item: &Item, states: &[Entry]) -> Option<(KeyId, Vec<u32>)> {
        let (key, kind) = self.symbols.writable(&mut self.reader, item)?;
        if !matches!(kind, ExprType::Enum(_)) {
            return self
                .reader
                .refuse(item, format!("a machine's `key` is an enum, but {} is {kind}", item.describe()));
        }
        let value = |state: &Entry| {
            let value = kind.enum_value(state.name()).map(|number| number as u32);
            if value.is_none() {
                let message = format!(
                    "the key {} has no value {} for this state",
                    item.describe(),
                    quoted(state.name())
                );
                self.reader.error(&state.key, message);
            }
            value
        };
        let values: Vec<_> = states.iter().filter_map(value).collect();
        (values.len() == states.len()).then_some((key, values))
    }
}

/// A state may have one of those names, but it is then a node.
fn is_field_of_machine(entry: &Entry) -> bool {
    let is_node = entry.value.is_null() || entry.value.as_mapping().is_some();
    !is_node && (entry.name() == "initial" || SYNTAX.fields.contains(&entry.name()))
}

impl Machine {
    /// `from_any`, and then each state's.
    pub(crate) fn transitions(&self) -> impl Iterator<Item = &Transition> {
        self.from_any.iter().chain(self.states.iter().flat_map(|state| &state.go))
    }

    /// Those that its transitions read, by name: a save holds a bit for each.
    pub(crate) fn triggers(&self, model: &Model) -> Vec<KeyId> {
        let mut keys = BTreeSet::new();
        let conditions = self.transitions().filter_map(|transition| transition.only_if.as_ref());
        conditions.for_each(|condition| condition.expr.for_each_key(&mut |key| _ = keys.insert(key)));
        let is_trigger = |key: &KeyId| {
            model.keys.get(key.index()).is_some_and(|key| key.declared.kind == ValueType::Trigger)
        };
        let mut triggers = Vec::from_iter(keys.into_iter().filter(is_trigger));
        triggers.sort_unstable_by_key(|key| &model.keys[key.index()].name);
        triggers
    }

    /// When it is taken, such as `on success if tired after 2`.
    pub(crate) fn cause_text(Transition { only_if, on, after, .. }: &Transition) -> String {
        let mut text = String::new();
        ENDINGS
            .iter()
            .filter(|(_, ends)| Some(ends) == on.as_ref())
            .for_each(|(word, _)| _ = write!(text, " on {word}"));
        only_if.iter().for_each(|condition| _ = write!(text, " if {condition}"));
        after.iter().for_each(|seconds| _ = write!(text, " after {seconds}"));
        text.trim_start().to_owned()
    }

    fn text(&self, transition: &Transition) -> String {
        let cause = Self::cause_text(transition);
        match transition.destination {
            Destination::State(place) => format!("to {} {cause}", self.states[place as usize].name),
            Destination::Finish(success) => format!("finish in {} {cause}", RESULTS[usize::from(success)].0),
        }
    }

    fn digest_of(&self, model: &Model, Transition { only_if, on, after, destination }: &Transition) -> u64 {
        Digest::of(model, |digest| {
            match destination {
                Destination::State(place) => digest.put(("to", &*self.states[*place as usize].name)),
                Destination::Finish(success) => digest.put(("finish", success)),
            };
            digest.put(on).each(only_if, Digest::formula).each(after, Digest::seconds)
        })
    }
}

/// Of each transition that is written on the node: under `from_any`, and under `go`.
pub(crate) fn transition_digests(model: &Model, nodes: &[Node], id: NodeId) -> [Vec<u64>; 2] {
    let machine =
        |id: NodeId| if let KindData::States(it) = &nodes[id.index()].data { Some(it) } else { None };
    let digests =
        |machine: &Machine, list: &[Transition]| list.iter().map(|it| machine.digest_of(model, it)).collect();
    let Node { parent, ordinal, .. } = nodes[id.index()];
    [
        machine(id).map_or(Vec::new(), |own| digests(own, &own.from_any)),
        parent
            .and_then(machine)
            .map_or(Vec::new(), |around| digests(around, &around.states[ordinal as usize].go)),
    ]
}

impl KindRules for Machine {
    fn structure(&self) -> Structure {
        let succeeds =
            self.transitions().any(|transition| transition.destination == Destination::Finish(true));
        let succeed = if succeeds { May::AtOnce } else { May::Never };
        let outlooks = [Start, Met, Fail].into_iter().chain(succeeds.then_some(Pass));
        Structure::Stated(Endings::new(succeed, May::AtOnce, outlooks))
    }

    fn readiness(&self) -> Readiness<'_> {
        let gives_up = self.transitions().any(|it| it.destination == Destination::Finish(false));
        if gives_up { Readiness::Unknown } else { Readiness::WithAllChildren }
    }

    fn review<'a>(&'a self, review: &mut Review<'a>) {
        review.transitions(self);
    }

    fn footprint<'a>(&'a self, out: &mut Footprint<'a>) {
        for Transition { only_if, after, .. } in
            self.from_any.iter().chain(self.states.iter().flat_map(|state| &state.go))
        {
            out.add(Usage::Tested, only_if);
            out.times(after);
        }
        out.times(&self.resume);
        out.kept_key = self.key.as_ref().map(|(key, _)| *key);
        out.written.extend(out.kept_key);
    }

    fn digest(&self, digest: &mut Digest, _: usize) {
        let (Self { states, from_any, key, resume }, model) = (self, digest.model);
        let put = |digest: &mut Digest, list: &[Transition]| {
            digest.each(list, |digest, transition| digest.put(self.digest_of(model, transition)));
        };
        put(digest.put(states.len()), from_any);
        states.iter().for_each(|State { name, go }| put(digest.put(&**name), go));
        resume::digest(resume.as_ref(), digest.each(key, |digest, (key, _)| digest.key(*key)));
    }

    fn resume(&self) -> Option<&Seconds> {
        self.resume.as_ref()
    }

    fn describe(&self, out: &mut Description) {
        self.from_any.iter().for_each(|transition| out.properties.add("from_any", self.text(transition)));
        out.properties.add_any("key", self.key.as_ref().map(|(key, _)| &out.model.keys[key.index()].name));
    }

    fn describe_child(&self, ordinal: usize, out: &mut Description) {
        self.states[ordinal].go.iter().for_each(|transition| out.properties.add("go", self.text(transition)));
    }
}
