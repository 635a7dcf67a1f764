use serde_json::{Value, json};

use super::nodes::Author;

const INPUTS: [&str; 8] =
    ["health", "coins", "weather", "9 - health", "armed", "depth", "hit", "distance(self, place)"];
const FACTS: [&str; 14] = [
    "stance == low",
    "armed",
    "not armed",
    "busy",
    "not busy",
    "not calm",
    "coins >= 2",
    "coins >= 5",
    "health > 6",
    "near",
    "clear",
    "coins >= weather",
    "health > depth",
    "coins != vast - 2",
];
const EFFECTS: [&str; 14] = [
    "stance = low",
    "armed",
    "not armed",
    "busy",
    "not busy",
    "not calm",
    "coins += 1",
    "coins -= 2",
    "health = 8",
    "near",
    "alarm",
    "coins -= weather",
    "health = depth",
    "coins += vast / 3",
];
const COSTS: [&str; 9] = [
    "1",
    "2",
    "0.5",
    "1 + health / 3",
    "2 - coins",
    "vast * vast",
    "distance(self, place)",
    "1 + distance(self, [4, 0, 0]) / 4",
    "4 / distance(self, place)",
];

impl Author<'_> {
    pub(super) fn set(&mut self) -> Value {
        let mut set = json!({
            "every": self.dice.pick(&[0.0, 0.2, 0.5]),
            "commitment": self.dice.pick(&[0.0, 0.15, 0.15]),
            "retry_after": self.dice.pick(&[0.1, 0.5]),
            "pick": self.dice.pick(&[json!("best"), json!("best"), json!("weighted"), json!({ "top": 2 })]),
        });
        for place in 0..2 + self.dice.below(3) {
            set["options"][format!("option{place}")] = self.option();
        }
        if self.has_modes_one_in(3) {
            self.add_modes(&mut set);
        }
        set
    }

    pub(super) fn option(&mut self) -> Value {
        let (mut option, own_input) = self.choice();
        for place in 0..self.dice.below(3) {
            let curve = self.dice.pick(&[
                json!({ "linear": { "slope": 0.8, "offset": 0.2 } }),
                json!({ "power": { "exponent": 1.5 } }),
                json!({ "logistic": { "steepness": 8, "midpoint": 0.4 } }),
                json!({ "logit": { "steepness": 6, "midpoint": 0.5 } }),
                json!({ "gaussian": { "center": 0.3, "width": 0.4 } }),
                json!({ "points": [[0, 1], [0.5, 0.2], [1, 0.7]] }),
            ]);
            let input = own_input.unwrap_or_else(|| self.dice.pick(&INPUTS));
            let input = if self.has_modes_one_in(10) { "since(coins)" } else { input };
            let end = if self.has_modes_one_in(8) { json!("health + weather") } else { json!(9) };
            option["consider"][format!("factor{place}")] =
                json!({ "input": input, "range": [0, end], "curve": curve });
        }
        option["weight"] = self.dice.pick(&[0.3, 1.0, 1.5]).into();
        if self.has_modes_one_in(5) {
            option["weight"] = self.dice.pick(&["health / 5", "1 - coins", "depth / 4"]).into();
        }
        option["tier"] = u8::from(self.dice.one_in(6)).into();
        option["hold"] = self.dice.one_in(5).into();
        option
    }

    /// The node of an option or of a GOAP action. With a `for_each`, a number that tells its candidates apart.
    fn choice(&mut self) -> (Value, Option<&'static str>) {
        if self.shares_one_in(4) {
            let (node, input) = self.sharing_choice();
            return (node, Some(input));
        }
        if self.dice.one_in(5) {
            let steps = [
                json!({ "do": "attack", "with": { "victim": "bed" } }),
                self.node(0),
                json!({ "do": "walk", "with": { "to": "bed.position" } }),
            ];
            let (gate, is_shielded) = (self.dice.pick(&["if", "if", "while"]), self.dice.one_in(4));
            let node = json!({ "for_each": "bed in beds", gate: "not bed.taken", "uninterruptible": is_shielded, "sequence": steps });
            return (node, Some(self.dice.pick(&["bed.comfort", "distance(self, bed.position)"])));
        }
        let depth = self.dice.pick(&[0, 0, 1]);
        (self.node(depth), None)
    }

    pub(super) fn domain(&mut self) -> Value {
        let mut domain = json!({ "margin": self.dice.pick(&[0, 1]), "replan_on": self.some(&["target", "coins", "near", "stance", "armed"], 0) });
        domain["retry_after"] = self.dice.pick(&[0.1, 0.5]).into();
        if self.dice.one_in(4) {
            domain["exclusive"] = json!([["near", "alarm"]]);
        }
        for place in 0..1 + self.dice.below(3) {
            domain["goals"][format!("goal{place}")] = self.goal();
        }
        for place in 0..4 + self.dice.below(5) {
            domain["actions"][format!("step{place}")] = self.step();
        }
        domain
    }

    pub(super) fn goal(&mut self) -> Value {
        let mut goal =
            json!({ "want": self.some(&FACTS, 1), "priority": self.dice.pick(&["1", "1", "2", "coins"]) });
        if self.dice.one_in(3) {
            goal[self.dice.pick(&["if", "while"])] = self.condition().into();
        }
        goal
    }

    pub(super) fn step(&mut self) -> Value {
        let (mut step, own_cost) = self.choice();
        step["needs"] = self.some(&FACTS, 0);
        step["gives"] = self.some(&EFFECTS, 1);
        if step["gives"] == json!(["near", "alarm"]) || step["gives"] == json!(["alarm", "near"]) {
            step["gives"] = json!(["near"]);
        }
        step["cost"] = self.dice.pick(&COSTS).into();
        if let Some(cost) = own_cost.filter(|_| self.dice.one_in(2)) {
            step["cost"] = cost.into();
        }
        if self.dice.one_in(4) {
            step["at"] = self.dice.pick(&[json!("place"), json!("seen_at"), json!([4, 0, 0])]);
        }
        step["apply"] = self.dice.one_in(2).into();
        step
    }

    /// `least` of them or one more, and no two about the same thing.
    fn some(&mut self, items: &[&str], least: usize) -> Value {
        let subject = |item: &&str| item.trim_start_matches("not ").split(' ').next().map(str::to_owned);
        let mut chosen: Vec<&str> = (0..least + self.dice.below(2)).map(|_| self.dice.pick(items)).collect();
        chosen.dedup_by_key(|item| subject(item));
        chosen.into()
    }
}
