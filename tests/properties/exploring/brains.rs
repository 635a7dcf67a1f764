//! Small random brains over two flags and a level, each with a few rules.

use ai_core::Library;
use serde_json::{Value, json};
use wily_tests::Dice;

/// Every level that a test can tell from another.
pub const LEVELS: std::ops::RangeInclusive<i32> = 0..=4;
const ACTIONS: [&str; 3] = ["eat", "run", "hide"];

pub struct Author {
    pub dice: Dice,
    /// Whether it also uses times, a trigger, chance, slow stops and the like.
    pub is_rich: bool,
}

impl Author {
    pub fn library(&mut self) -> Library {
        let mut rules = json!({ "own": { "host_never_writes": "mark" } });
        for number in 0..4 {
            let (doing, test) = (format!("doing({})", self.dice.pick(&ACTIONS)), self.condition());
            rules[format!("rule_{number}")] = match self.dice.below(4) {
                0 => {
                    json!({ "when": test, "then": format!("not {doing}"), "within": self.dice.pick(&[0.25, 0.5]) })
                }
                1 if self.is_rich => {
                    json!({ "when": test, "then": doing, "within": self.dice.pick(&[0.5, 3.0]) })
                }
                _ => json!({ "never": format!("{doing} and ({test})") }),
            };
        }
        if self.dice.one_in(3) {
            rules["sane"] = json!({ "assume": self.dice.pick(&["not (red and blue)", "not red or level < 2", "level != 2"]) });
        }
        let hide = if self.is_rich { json!({ "slow_stop": 0.6 }) } else { json!({}) };
        let document = json!({
            "wily": 1,
            "keys": { "red": "bool", "blue": "bool", "level": "int", "mark": "bool", "hit": "trigger" },
            "actions": { "eat": {}, "run": {}, "hide": hide },
            "cooldowns": { "rest": { "seconds": 0.7, "scope": self.dice.pick(&["agent", "world"]) } },
            "trees": { "main": self.composite(2) },
            "utility": { "mood": { "every": 0.3, "options": {
                "eat": { "consider": { "red": { "input": "red" } }, "hold": self.dice.one_in(2) },
                "run": { "weight": 0.5, "if": self.condition() },
            } } },
            "rules": { "main": rules },
        });
        Library::from_json(&document.to_string()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// With a rule for each action and test, on a tree that is rich in what `explore` proves rules by.
    pub fn guarded_library(&mut self) -> Library {
        let (mut tree, mut actions) = (self.composite(3), Vec::new());
        self.add_guards(&mut tree, &mut actions);
        let mut document: Value = serde_json::from_str(self.library().sources()[0].text()).unwrap();
        (document["trees"]["main"], document["rules"]["main"]) = (tree, json!({}));
        for action in actions {
            document["actions"][&action] = json!({});
            let tests =
                ["red", "not red", "blue", "not blue", "level < 2", "level > 1", "level > 2", "level < 3"];
            for (number, test) in tests.into_iter().enumerate() {
                let rule = json!({ "never": format!("doing({action}) and {test}") });
                document["rules"]["main"][format!("rule_{action}_{number}")] = rule;
            }
        }
        Library::from_json(&document.to_string()).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Also gives each `do` an action of its own.
    fn add_guards(&mut self, node: &mut Value, actions: &mut Vec<String>) {
        match node {
            Value::Array(items) => items.iter_mut().for_each(|item| self.add_guards(item, actions)),
            Value::Object(fields) => fields.values_mut().for_each(|value| self.add_guards(value, actions)),
            _ => {}
        }
        if node.get("do").is_some() {
            actions.push(format!("act_{}", actions.len()));
            (node["do"], node["uninterruptible"]) = (json!(actions.last()), json!(self.dice.one_in(4)));
        }
        if let Some(branches) =
            node.get("selector").cloned().filter(|_| node.get("go").is_none() && self.dice.one_in(2))
        {
            *node = json!({ "parallel": branches, "ends": self.dice.pick(&["main", "all", "any"]) });
        }
        let is_composite =
            ["priority", "sequence", "selector", "parallel"].iter().any(|kind| node.get(kind).is_some());
        if is_composite && self.dice.one_in(2) {
            node["while"] = json!(self.dice.pick(&["blue", "not blue", "level < 2"]));
        }
        if let Some(Value::Array(children)) = node.get_mut("priority") {
            let mut first = match self.dice.below(3) {
                0 => json!({ "wait": self.dice.pick(&[json!(0.3), json!("forever")]) }),
                1 => json!({ "do": "eat", "result": "success" }),
                _ => json!({ "sequence": [{ "do": "eat", "result": "success" }, { "wait": 0.3 }] }),
            };
            first[self.dice.pick(&["if", "while"])] = json!(self.gate());
            children.insert(0, first);
        }
    }

    fn condition(&mut self) -> String {
        match self.dice.below(4) {
            0 => format!("{} and {}", self.test(), self.test()),
            1 => format!("{} or {}", self.test(), self.test()),
            _ => self.test(),
        }
    }

    fn test(&mut self) -> String {
        if self.dice.one_in(2) {
            return format!("{}{}", self.dice.pick(&["", "not "]), self.dice.pick(&["red", "blue", "mark"]));
        }
        format!("level {} {}", self.dice.pick(&["<", "<=", ">", ">=", "==", "!="]), 1 + self.dice.below(3))
    }

    fn gate(&mut self) -> String {
        if self.is_rich && self.dice.one_in(6) { "hit".to_owned() } else { self.condition() }
    }

    fn composite(&mut self, depth: u32) -> Value {
        let children: Vec<Value> = (0..2 + self.dice.below(2)).map(|_| self.node(depth - 1)).collect();
        match self.dice.below(if self.is_rich { 8 } else { 5 }) {
            0 | 1 => json!({ "priority": children }),
            2 if self.is_rich => json!({ "sequence": children, "resume": 0.6 }),
            2 | 3 => json!({ "sequence": children }),
            4 => json!({ "selector": children }),
            5 => json!({ "random": children }),
            6 => json!({ "parallel": children, "ends": self.dice.pick(&["main", "all", "any"]) }),
            _ => {
                let names = &["one", "two", "three"][..children.len()];
                let states = names.iter().zip(children).map(|(name, mut state)| {
                    let mut transition = match self.dice.below(3) {
                        0 => json!({ "if": self.gate() }),
                        1 => json!({ "on": self.dice.pick(&["success", "failure", "end"]) }),
                        _ => json!({ "after": 0.4 }),
                    };
                    transition["to"] = json!(self.dice.pick(names));
                    state["go"] = json!([transition]);
                    (name.to_string(), state)
                });
                json!({ "states": serde_json::Map::from_iter(states) })
            }
        }
    }

    fn node(&mut self, depth: u32) -> Value {
        let mut node = match self.dice.below(if self.is_rich { 11 } else { 9 }) {
            0..3 if depth > 0 => self.composite(depth),
            3 => json!({ "check": self.condition() }),
            4 => json!({ "until": self.gate() }),
            5 => json!({ "set": { self.dice.pick(&["mark", "mark", "red"]): self.dice.one_in(2) } }),
            9 => json!({ "wait": self.dice.pick(&[json!(0.3), json!([0.1, 0.9]), json!("forever")]) }),
            10 => json!({ "run": "mood" }),
            _ => json!({ "do": self.dice.pick(&ACTIONS) }),
        };
        for (field, odds) in [("if", 3), ("while", 3)] {
            if self.dice.one_in(odds) {
                node[field] = json!(self.gate());
            }
        }
        let plain = [
            ("uninterruptible", json!(true)),
            ("result", json!("success")),
            ("finally", json!({ "mark": false })),
        ];
        let rich = [
            ("timeout", json!(0.5)),
            ("cooldown", json!(1)),
            ("cooldown", json!("forever")),
            ("cooldown", json!({ "shared": "rest" })),
            ("chance", json!(0.5)),
            ("repeat", json!(2)),
            ("services", json!([{ "every": 0.4, "set": { "mark": "not mark" } }])),
        ];
        for (field, value) in plain.into_iter().chain(rich.into_iter().filter(|_| self.is_rich)) {
            if self.dice.one_in(if self.is_rich { 16 } else { 8 }) {
                node[field] = value;
            }
        }
        node
    }
}
