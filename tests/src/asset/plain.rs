//! Brains that are simple enough for the executor's fast paths.

use serde_json::{Value, json};

use crate::Dice;

const FACTS: [&str; 7] =
    ["armed", "not busy", "calm or armed", "hurt", "coins > 1", "stance != high", "target is set"];
const ACTIONS: [&str; 3] = ["eat", "idle", "work"];

pub(super) fn tree(dice: &mut Dice, depth: usize) -> Value {
    if depth == 0 || dice.one_in(4) {
        return if dice.one_in(8) {
            json!({ "check": dice.pick(&FACTS) })
        } else {
            json!({ "do": dice.pick(&ACTIONS) })
        };
    }
    let mut children: Vec<Value> = (0..2 + dice.below(2)).map(|_| tree(dice, depth - 1)).collect();
    for child in children.iter_mut().rev().skip(1) {
        let (decorator, value) =
            dice.pick(&[("if", &FACTS[..]), ("while", &FACTS), ("while", &FACTS), ("result", &["invert"])]);
        child[decorator] = dice.pick(value).into();
    }
    json!({ dice.pick(&["priority", "priority", "sequence", "selector"]): children })
}

pub(super) fn set(dice: &mut Dice) -> Value {
    let mut set = json!({ "every": dice.pick(&[0.0, 0.0, 0.2]), "commitment": dice.pick(&[0.0, 0.15]) });
    for place in 0..2 + dice.below(3) {
        let mut option = tree(dice, usize::from(place == 2));
        option["consider"]["need"] =
            json!({ "input": dice.pick(&["health", "coins", "9 - health"]), "range": [0, 9] });
        option["tier"] = u8::from(dice.one_in(6)).into();
        option["hold"] = dice.one_in(8).into();
        set["options"][format!("option{place}")] = option;
    }
    set
}
