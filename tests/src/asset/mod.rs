//! Random assets, in which all three planners nest inside one another.

mod edits;
mod modes;
mod nodes;
mod plain;
mod planners;
mod sharing;

use ai_core::{Library, Source};
use serde_json::{Value, json};

use self::nodes::Author;
use crate::Dice;

/// Each with its section. A brain runs only those after it, so there is no cycle.
const BRAINS: [(&str, &str); 7] = [
    ("main", "trees"),
    ("mood", "utility"),
    ("life", "goap"),
    ("errand", "trees"),
    ("whim", "utility"),
    ("chore", "goap"),
    ("reflex", "trees"),
];

/// An asset that always loads.
#[derive(Clone, Debug)]
pub struct RandomAsset {
    document: Value,
    features: Features,
}

/// What the brains of one asset may use.
#[derive(Clone, Copy, Debug)]
struct Features {
    parallels: bool,
    /// Claims, `let`, questions and generated points.
    sharing: bool,
    /// Machines, `resume`, `since` and their like.
    modes: bool,
}

impl RandomAsset {
    /// A new one.
    pub fn new(dice: &mut Dice) -> Self {
        let features =
            Features { parallels: !dice.one_in(3), sharing: dice.one_in(2), modes: !dice.one_in(3) };
        let mut asset = Self { document: declarations(dice), features };
        sharing::declare(&mut asset.document, dice);
        modes::declare(&mut asset.document);
        for (place, (name, section)) in BRAINS.into_iter().enumerate() {
            asset.document[section][name] = Author::new(dice, place, features).brain();
        }
        asset.document["trees"]["drill"] = plain::tree(dice, 2);
        asset.document["utility"]["taste"] = plain::set(dice);
        if features.sharing {
            sharing::add_rivals(&mut asset.document);
        }
        asset
    }

    /// Whether its brains claim things. Those whose names begin with `rival` then all want the slot `stool`.
    pub fn has_claims(&self) -> bool {
        self.features.sharing
    }

    /// Without them, no agent ever runs two actions at once.
    pub fn has_parallels(&self) -> bool {
        self.features.parallels
    }

    /// As JSON.
    pub fn source(&self) -> Source {
        Source::new("random.json", self.document.to_string())
    }

    /// Compiles it.
    pub fn library(&self) -> Library {
        Library::load(&[self.source()]).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn declarations(dice: &mut Dice) -> Value {
    let scope = dice.pick(&["agent", "group", "world"]);
    json!({
        "wily": 1,
        "keys": {
            "armed": "bool", "busy": "bool", "calm": { "type": "bool", "default": true },
            "coins": "int", "health": { "type": "float", "default": 5 },
            "stance": { "type": "enum", "values": ["low", "mid", "high"] },
            "target": "entity", "place": "vec3", "wind": { "type": "vec3", "direction": true },
            "alarm": { "type": "bool", "scope": "group" },
            "weather": { "type": "int", "scope": "world" },
            "hit": "trigger", "bell": { "type": "trigger", "scope": scope },
            "clear": { "type": "bool", "ask": { "max_age": 0.6, "timeout": 0.4 } },
            "depth": { "type": "float", "ask": {} },
            "beds": { "type": "list", "scope": scope, "fields": {
                "comfort": "float", "taken": "bool", "owner": "entity", "door": "vec3", "uses": "int",
                "sort": { "type": "enum", "values": ["low", "mid", "high"] },
            } },
            "enemy": "entity", "seen_at": "vec3", "can_see": "bool", "spotted": "trigger",
            "foes": { "type": "list", "fields": { "distance": "float" } },
            "vast": { "type": "float", "default": 4 },
            "spare": { "type": "int", "default": 1 },
        },
        "beliefs": { "hurt": "health < 3", "near": "distance(self, place) < 6" },
        "actions": {
            "eat": {}, "idle": {}, "work": {},
            "aim": { "at": "float" }, "hum": {},
            "climb": { "slow_stop": 0.5 },
            "walk": { "to": "vec3" },
            "attack": { "victim": "entity" },
            "pose": { "as": { "type": "enum", "values": ["low", "mid", "high"] } },
        },
        "cooldowns": {
            "breath": { "seconds": 0.7 },
            "grenade": { "seconds": 1, "scope": dice.pick(&["group", "world"]), "from": "start" },
        },
        "teams": { "red": { "hostile": "blue" }, "blue": { "hostile": "red" } },
        "senses": senses(dice),
        "trees": { "loner": { "sequence": [{ "do": "idle" }, { "wait": 0.3 }] },
            "visit": {
                "params": { "spot": "vec3", "pause": { "type": "float", "default": 0.2 } },
                "sequence": [{ "do": "walk", "with": { "to": "spot" } }, { "wait": "pause" }],
            },
        },
    })
}

/// Half are plain. The rest read keys of every scope, and ask about walls.
fn senses(dice: &mut Dice) -> Value {
    let mut senses = json!({
        "watchful": {
            "every": dice.pick(&[0.0, 0.2]), "memory": 1, "capacity": dice.pick(&[2, 16]),
            "sight": { "radius": 12, "full_angle": 240, "line_of_sight": dice.one_in(2) },
            "hearing": {}, "damage": {}, "team": { "radius": 10, "every": 0.3 },
            "far": [{ "beyond": 8, "every": 0.6 }],
            "bind": {
                "threat": { "target": "enemy", "position": "seen_at", "visible": "can_see", "gained": "spotted" },
                "all": { "detect": "hostile", "list": "foes" },
            },
        },
        "blind": { "proximity": { "reach": { "radius": 5 } }, "bind": { "touch": { "target": "enemy" } } },
    });
    // Dice of their own, so that a change here leaves the brains of each seed as they are.
    let dice = &mut Dice::new(dice.clone().bits());
    if dice.one_in(2) {
        return senses;
    }
    let radii = ["health * 3", "14 - weather * 3", "vast * vast", "distance(self, place)"];
    let conditions = [
        "candidate != target",
        "alarm or candidate.distance < health",
        "stance == high or candidate.visible",
        "not hurt and candidate != enemy",
        "candidate.age < 0.5",
    ];
    for (owner, field, choices) in [
        ("/watchful/sight", "radius", &radii[..]),
        ("/watchful/sight", "lose_radius", &radii),
        ("/watchful/sight", "full_angle", &["health * 50", "240 - coins * 60"]),
        ("/watchful/hearing", "radius", &radii),
        ("/watchful/hearing", "threshold", &["health / 30", "weather / 10"]),
        ("/watchful/team", "radius", &radii),
        ("/watchful/bind/threat", "if", &conditions),
        ("/watchful/bind/all", "if", &conditions),
        ("/blind/proximity/reach", "radius", &radii),
        ("/blind/bind/touch", "if", &conditions),
    ] {
        if let Some(owner) = senses.pointer_mut(owner).filter(|_| dice.one_in(2)) {
            owner[field] = dice.pick(choices).into();
        }
    }
    senses["watchful"]["hearing"]["through_walls"] = dice.pick(&[0.0, 0.5, 0.5, 1.0]).into();
    senses["watchful"]["hearing"]["timeout"] = dice.pick(&[0.3, 2.0]).into();
    senses
}
