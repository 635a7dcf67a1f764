//! Claims, `let`, questions and generated points.
//!
//! `sit`, `lunge`, `hide` and `perch` stand only under a claim of their own, which no edit takes away.

use serde_json::{Value, json};

use super::nodes::Author;
use crate::Dice;

const CONDITIONS: [&str; 7] = [
    "hidden(place, self)",
    "not hidden(seen_at, [1, 0, 1])",
    "path_to(place) < 5",
    "path_to(nearest(self)) > 2",
    "holder(target) is set",
    "holder(self.entity, berth) is not set",
    "holder(enemy, berth) == target",
];

pub(super) fn declare(document: &mut Value, dice: &mut Dice) {
    let mut times = || (dice.pick(&[0.0, 0.0, 0.3]), dice.pick(&[0.0, 0.0, 0.4]));
    let [token, cover, stool] = [times(), times(), times()];
    document["slots"] = json!({
        "token": { "capacity": 2, "scope": dice.pick(&["group", "world"]), "rest": token.0, "linger": token.1 },
        "cover": { "radius": 3, "rest": cover.0, "linger": cover.1 },
        "stool": { "rest": stool.0, "linger": stool.1 },
        "berth": { "capacity": dice.pick(&["1", "2", "1 + weather / 2"]) },
    });
    let [keys, actions] = [
        json!({
            "hidden": { "type": "bool", "ask": { "params": { "at": "vec3", "from": "vec3" }, "max_age": 0.6, "timeout": 0.4 } },
            "path_to": { "type": "float", "ask": { "params": { "to": "vec3" } } },
            "nearest": { "type": "vec3", "ask": { "params": { "to": "vec3" }, "timeout": 0.5 } },
        }),
        json!({ "sit": { "on": "entity" }, "lunge": { "slow_stop": 0.4 }, "hide": { "to": "vec3" }, "perch": {} }),
    ];
    for (section, declarations) in [("keys", keys), ("actions", actions)] {
        for (name, declaration) in declarations.as_object().into_iter().flatten() {
            document[section][name] = declaration.clone();
        }
    }
}

/// Brains that want the one stool for ever, under each planner.
pub(super) fn add_rivals(document: &mut Value) {
    let perch = |mut node: Value| {
        (node["claim"], node["do"]) = (json!({ "slot": "stool" }), "perch".into());
        node
    };
    document["trees"]["rival_loop"] = perch(json!({}));
    document["trees"]["rival_tree"] = json!({ "priority": [perch(json!({})), { "do": "idle" }] });
    document["utility"]["rival_set"] =
        json!({ "every": 0.5, "options": { "perch": perch(json!({})), "idle": { "weight": 0.1 } } });
    document["goap"]["rival_plan"] = json!({
        "goals": { "rested": { "want": ["coins > 99"] } },
        "actions": { "perch": perch(json!({ "gives": ["coins = 100"] })) },
    });
}

impl Author<'_> {
    pub(super) fn sharing_condition(&mut self) -> &'static str {
        self.dice.pick(&CONDITIONS)
    }

    pub(super) fn claim(&mut self) -> Value {
        self.dice.pick(&[
            json!("target"),
            json!({ "slot": "token" }),
            json!({ "slot": "berth" }),
            json!({ "slot": "berth", "on": "enemy" }),
            json!({ "slot": "cover", "at": "self" }),
            json!([{ "slot": "berth", "on": "target" }, { "slot": "berth", "on": "self.entity" }]),
            json!([{ "slot": "token" }, { "slot": "cover", "at": "nearest(place)" }]),
        ])
    }

    pub(super) fn sharing_leaf(&mut self) -> Value {
        let (value, claim, leaf) = match self.dice.below(7) {
            0 => return json!({ "forget": self.dice.pick(&["enemy", "target"]) }),
            1 => {
                return json!({ "do": "walk", "with": { "to": "nearest(place)" }, "track": self.dice.one_in(2) });
            }
            2 => (
                self.dice.pick(&["target", "enemy"]),
                json!("it"),
                json!({ "do": "sit", "with": { "on": "it" } }),
            ),
            3 => ("stance", json!({ "slot": "token" }), json!({ "do": "lunge" })),
            4 => (
                self.dice.pick(&["place", "self", "nearest(self)"]),
                json!({ "slot": "cover", "at": "it" }),
                json!({ "do": "hide", "with": { "to": "it" } }),
            ),
            5 => return json!({ "let": { "was": "health" }, "until": "health != was" }),
            _ => return json!({ "let": { "it": "hit" }, "claim": { "slot": "stool" }, "do": "perch" }),
        };
        json!({ "let": { "it": value }, "claim": claim, "sequence": [leaf] })
    }

    /// The node of an option or of a GOAP action, and a number that tells its candidates apart.
    pub(super) fn sharing_choice(&mut self) -> (Value, &'static str) {
        let (mut node, inputs) = if self.dice.one_in(2) {
            let source =
                self.dice.pick(&["ring(place, 4, 5)", "disc(self, health, 6)", "ring(nearest(self), 2, 3)"]);
            let node = json!({
                "for_each": format!("spot in {source}"),
                "let": { "it": "spot.position" },
                "claim": { "slot": "cover", "at": "it" },
                self.dice.pick(&["if", "while"]): self.dice.pick(&["hidden(spot.position, self)", "not busy"]),
                "sequence": [{ "do": "hide", "with": { "to": "spot.position" } }, self.node(0)],
            });
            (node, ["distance(self, spot.position)", "path_to(spot.position)"])
        } else {
            let node = json!({
                "for_each": "bed in beds",
                "let": { "it": "bed" },
                "claim": self.dice.pick(&[json!("bed"), json!(["bed", { "slot": "berth", "on": "bed.owner" }])]),
                "if": self.dice.pick(&["bed.sort != high", "bed.uses < 4", "hidden(bed.door, place)"]),
                "sequence": [{ "do": "sit", "with": { "on": "it" } }, { "do": "walk", "with": { "to": "bed.door" } }],
            });
            (node, ["bed.comfort", "path_to(bed.position)"])
        };
        if self.dice.one_in(3) {
            node["cooldown"] = json!({ "seconds": 1, "per_candidate": true });
        }
        (node, self.dice.pick(&inputs))
    }
}
