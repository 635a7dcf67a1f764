use serde_json::{Value, json};

use super::{BRAINS, Features};
use crate::Dice;

pub(super) const CONDITIONS: [&str; 25] = [
    "armed",
    "not armed",
    "busy",
    "not busy",
    "calm",
    "calm or armed",
    "hurt",
    "not hurt",
    "near",
    "coins > 1",
    "coins + health < 9",
    "stance != high",
    "target is set",
    "alarm",
    "not alarm",
    "weather < 2",
    "hit",
    "bell or spotted",
    "clear",
    "depth < 4",
    "can_see",
    "count(foes) == 0",
    "hit and clear",
    "not bell",
    "abs(max(coins, 2) - 3) < 1 or distance(self, [1, 0, 2]) < 4",
];

pub(super) const DECORATORS: [&str; 11] = [
    "name",
    "uninterruptible",
    "if",
    "while",
    "cooldown",
    "chance",
    "finally",
    "timeout",
    "result",
    "repeat",
    "services",
];

/// Writes the nodes of one brain.
pub(super) struct Author<'a> {
    pub dice: &'a mut Dice,
    /// The brain's, in `BRAINS`.
    place: usize,
    features: Features,
}

impl<'a> Author<'a> {
    pub(super) fn new(dice: &'a mut Dice, place: usize, features: Features) -> Self {
        Self { dice, place, features }
    }

    /// True once in that many times, in an asset that shares things.
    pub(super) fn shares_one_in(&mut self, times: usize) -> bool {
        self.features.sharing && self.dice.one_in(times)
    }

    /// The same, in one that has modes.
    pub(super) fn has_modes_one_in(&mut self, times: usize) -> bool {
        self.features.modes && self.dice.one_in(times)
    }

    pub(super) fn brain(&mut self) -> Value {
        match BRAINS[self.place] {
            (_, "utility") => self.set(),
            (_, "goap") => self.domain(),
            ("main", _) => self.composite(3),
            _ => self.node(2),
        }
    }

    pub(super) fn node(&mut self, depth: usize) -> Value {
        let mut node = if depth > 0 && !self.dice.one_in(3) { self.composite(depth) } else { self.leaf() };
        if self.has_modes_one_in(2) {
            self.add_modes(&mut node);
        }
        for _ in 0..self.dice.pick(&[0, 0, 1, 1, 2, 3]) {
            let decorator = self.dice.pick(&DECORATORS);
            self.decorate(&mut node, decorator);
        }
        if node.get("let").is_none() && self.shares_one_in(7) {
            node["claim"] = self.claim();
        }
        node
    }

    pub(super) fn condition(&mut self) -> &'static str {
        if self.has_modes_one_in(5) {
            return self.mode_condition();
        }
        if self.shares_one_in(6) { self.sharing_condition() } else { self.dice.pick(&CONDITIONS) }
    }

    fn composite(&mut self, depth: usize) -> Value {
        if self.has_modes_one_in(3) {
            return self.machine(depth);
        }
        let mut kinds = vec!["sequence", "sequence", "selector", "priority", "priority", "random"];
        if self.features.parallels {
            kinds.extend(["parallel"; 2]);
        }
        let kind = self.dice.pick(&kinds);
        let mut children: Vec<Value> = (0..2 + self.dice.below(2)).map(|_| self.node(depth - 1)).collect();
        for (place, child) in children.iter_mut().enumerate() {
            match kind {
                "priority" if place == 0 => child[self.dice.pick(&["if", "while"])] = self.condition().into(),
                "random" => child["weight"] = (1 + self.dice.below(3)).into(),
                "parallel" if place > 0 && self.dice.one_in(2) => child["loop"] = true.into(),
                _ => {}
            }
        }
        let mut node = json!({ kind: children });
        if kind == "priority" && self.dice.one_in(4) {
            node["retry_after"] = 0.1.into();
        }
        node
    }

    fn leaf(&mut self) -> Value {
        let track = self.dice.one_in(2);
        match self.dice.below(20) {
            _ if self.shares_one_in(3) => self.sharing_leaf(),
            0 => json!({ "wait": self.seconds() }),
            1 => json!({ "until": self.condition() }),
            2 => json!({ "check": self.condition() }),
            3 => json!({ "set": self.assignment() }),
            4 => self.dice.pick(&[
                json!({ "log": "here" }),
                json!({ "clear": "target" }),
                json!({ "finish": "failure" }),
                json!({ "finish": "success" }),
            ]),
            5 => {
                json!({ "do": "walk", "with": { "to": self.dice.pick(&["place", "seen_at"]) }, "track": track })
            }
            6 => {
                json!({ "do": "attack", "with": { "victim": self.dice.pick(&["target", "enemy"]) }, "track": track })
            }
            7 => json!({ "do": "pose", "with": { "as": "stance" }, "track": track }),
            8..=11 if self.place + 1 < BRAINS.len() => {
                json!({ "run": self.dice.pick(&BRAINS[self.place + 1..]).0 })
            }
            12 => {
                json!({ "do": "aim", "with": { "at": self.dice.pick(&["vast * vast", "2 / coins"]) }, "track": track })
            }
            13 => {
                json!({ "run": "visit", "with": { "spot": self.dice.pick(&[json!("place"), json!([2, 0, 1])]) } })
            }
            _ => json!({ "do": self.dice.pick(&["eat", "idle", "work", "climb"]) }),
        }
    }

    pub(super) fn decorate(&mut self, node: &mut Value, decorator: &str) {
        let value = match decorator {
            "name" => format!("n{}", self.dice.below(40)).into(),
            "uninterruptible" => true.into(),
            "if" | "while" => self.condition().into(),
            "cooldown" => match self.dice.below(4) {
                0 => json!({ "shared": self.dice.pick(&["breath", "grenade"]) }),
                1 => json!({ "seconds": 0.6, "from": self.dice.pick(&["start", "success"]) }),
                _ if self.has_modes_one_in(6) => "forever".into(),
                _ => self.seconds(),
            },
            "chance" => 0.7.into(),
            "finally" => self.assignment(),
            "timeout" => self.seconds(),
            "result" => self.dice.pick(&["invert", "success", "failure"]).into(),
            "services" => json!([{ "every": self.seconds(), "set": self.assignment() }]),
            _ if node.get("repeat").or(node.get("retry")).is_some() => return,
            _ => {
                let count = if self.has_modes_one_in(2) { "coins" } else { "forever" };
                node[self.dice.pick(&["repeat", "retry"])] =
                    self.dice.pick(&[json!(2), json!(3), json!(count)]);
                return;
            }
        };
        node[decorator] = value;
    }

    pub(super) fn seconds(&mut self) -> Value {
        self.dice.pick(&[
            json!(0.2),
            json!(0.5),
            json!(1.5),
            json!([0.1, 1]),
            json!("health / 4"),
            json!("depth / 4"),
        ])
    }

    fn assignment(&mut self) -> Value {
        let (key, value) = self.dice.pick(&[
            ("armed", "not armed"),
            ("busy", "true"),
            ("busy", "false"),
            ("coins", "min(coins + 1, 6)"),
            ("health", "clamp(health - 1, 0, 9)"),
            ("target", "enemy"),
            ("place", "self"),
            ("alarm", "not alarm"),
            ("weather", "coins"),
            ("bell", "true"),
            ("busy", "clear"),
        ]);
        json!({ key: value })
    }
}
