//! State machines, `resume`, variants, `since`, and the other ways in which a brain remembers where it has been.

use serde_json::{Value, json};

use super::BRAINS;
use super::nodes::Author;

const STATES: [&str; 4] = ["s0", "s1", "s2", "s3"];

const CONDITIONS: [&str; 12] = [
    "since(hit) < 0.5",
    "since(armed) > 1",
    "armed and since(armed) >= 0.3",
    "since(alarm) < health / 4",
    "since(weather) > 0.7",
    "since(bell) < since(busy)",
    "since(place) > 0.4",
    "since(target) <= 0.2 or since(mode) > 2",
    "mode == s1",
    "coins % 2 == 1",
    "if(armed, health, depth) < 4",
    "angle(place, self, toward(self, seen_at, 2)) < 90",
];

pub(super) fn declare(document: &mut Value) {
    document["keys"]["mode"] = json!({ "type": "enum", "values": STATES });
}

impl Author<'_> {
    pub(super) fn mode_condition(&mut self) -> &'static str {
        self.dice.pick(&CONDITIONS)
    }

    pub(super) fn machine(&mut self, depth: usize) -> Value {
        let (count, mut machine) = (1 + self.dice.below(STATES.len()), json!({}));
        for name in &STATES[..count] {
            machine["states"][name] = self.state(depth - 1, count);
        }
        let ways_out = self.dice.below(3);
        machine["from_any"] = self.transitions(ways_out, count);
        if self.dice.one_in(2) {
            machine["key"] = "mode".into();
        }
        machine
    }

    fn state(&mut self, depth: usize, states: usize) -> Value {
        let (mut state, ways_out) = (self.node(depth), self.dice.below(4));
        state["go"] = self.transitions(ways_out, states);
        state
    }

    fn transitions(&mut self, count: usize, states: usize) -> Value {
        (0..count).map(|_| self.transition(states)).collect()
    }

    fn transition(&mut self, states: usize) -> Value {
        let mut transition = match self.dice.one_in(6) {
            true => json!({ "finish": self.dice.pick(&["success", "failure"]) }),
            false => json!({ "to": self.dice.pick(&STATES[..states]) }),
        };
        for field in self.dice.pick(&[
            &["if"][..],
            &["if"],
            &["if"],
            &["on"],
            &["on", "if"],
            &["after"],
            &["after", "if"],
        ]) {
            transition[field] = match *field {
                "if" => self.condition().into(),
                "on" => self.dice.pick(&["success", "failure", "end"]).into(),
                _ => self.seconds(),
            };
        }
        transition
    }

    /// Gives the node some of the further fields that go with its kind.
    pub(super) fn add_modes(&mut self, node: &mut Value) {
        let has = |kind: &str| node.get(kind).is_some();
        let (field, value) = if has("sequence") || has("states") {
            ("resume", if self.dice.one_in(2) { "forever".into() } else { self.seconds() })
        } else if has("parallel") {
            ("ends", self.dice.pick(&["all", "any"]).into())
        } else if has("random") || has("options") {
            ("no_repeat", (1 + self.dice.below(2)).into())
        } else if has("wait") {
            ("wait", "forever".into())
        } else if let Some(place) =
            BRAINS[..BRAINS.len() - 1].iter().position(|(name, _)| node["run"] == *name)
        {
            ("replace", json!({ self.dice.pick(&BRAINS[place + 1..]).0: "reflex" }))
        } else {
            return;
        };
        node[field] = value;
    }

    /// Changes one state or one list of transitions, and leaves every `to` with a state to lead to.
    pub(super) fn edit_machine(&mut self, machine: &mut Value, edit_node: fn(&mut Value, &mut Self)) {
        let count = STATES.iter().take_while(|name| machine["states"].get(name).is_some()).count();
        let (name, length) = (self.dice.pick(&STATES[..count]), self.dice.below(3));
        match self.dice.below(6) {
            0 => machine["from_any"] = self.transitions(length, count),
            1 => machine["states"][name]["go"] = self.transitions(length, count),
            2 if count < STATES.len() => machine["states"][STATES[count]] = self.state(1, count + 1),
            3 if count > 1 => {
                machine["states"].as_object_mut().map(|states| states.remove(STATES[count - 1]));
                machine["from_any"] = self.transitions(length, count - 1);
                for name in &STATES[..count - 1] {
                    let go = machine["states"][name]["go"].as_array_mut();
                    go.into_iter()
                        .for_each(|go| go.retain(|transition| transition["to"] != STATES[count - 1]));
                }
            }
            _ => edit_node(&mut machine["states"][name], self),
        }
    }
}
