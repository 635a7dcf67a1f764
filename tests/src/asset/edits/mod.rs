//! What an author does to an asset between two reloads.

mod meaningless;

use serde_json::{Value, json};

use super::nodes::{Author, DECORATORS};
use super::{BRAINS, RandomAsset};
use crate::Dice;

const COMPOSITES: [&str; 5] = ["sequence", "selector", "priority", "random", "parallel"];

/// What a node's parent, rather than the node, makes of it.
const ROLES: [&str; 13] = [
    "go", "weight", "loop", "consider", "tier", "hold", "for_each", "if", "needs", "gives", "cost", "at",
    "apply",
];

impl RandomAsset {
    /// Makes a few changes.
    pub fn edit(&mut self, dice: &mut Dice) {
        for _ in 0..1 + dice.below(6) {
            let place = dice.below(BRAINS.len());
            let (name, section) = BRAINS[place];
            let (brain, mut author) =
                (&mut self.document[section][name], Author::new(dice, place, self.features));
            match section {
                "utility" => edit_members(&mut brain["options"], "option", &mut author, Author::option),
                "goap" if author.dice.one_in(3) => edit_goals(&mut brain["goals"], &mut author),
                "goap" => edit_members(&mut brain["actions"], "step", &mut author, Author::step),
                _ => edit_node(brain, &mut author),
            }
        }
        if dice.one_in(2) {
            self.edit_declarations(dice);
        }
    }

    fn edit_declarations(&mut self, dice: &mut Dice) {
        let document = &mut self.document;
        match dice.below(11) {
            8 => document["slots"]["token"]["scope"] = dice.pick(&["group", "world"]).into(),
            9 => toggle(&mut document["slots"]["stool"], dice.pick(&["rest", "linger"]), json!(0.3)),
            10 => document["keys"]["beds"]["fields"]["uses"] = dice.pick(&["int", "float"]).into(),
            0 => toggle(&mut document["trees"], "loner", json!({ "do": "idle" })),
            1 => toggle(
                &mut document["keys"],
                "spare",
                dice.pick(&[json!("int"), json!("vec3"), json!("list")]),
            ),
            2 => toggle(&mut document["senses"], "blind", json!({ "hearing": {} })),
            3 => toggle(&mut document["actions"]["climb"], "slow_stop", json!(0.3)),
            4 => document["keys"]["alarm"]["scope"] = dice.pick(&["agent", "group", "world"]).into(),
            5 => toggle(&mut document["keys"]["clear"], "ask", json!({})),
            6 => toggle(&mut document["senses"]["watchful"]["bind"], "all", json!({ "list": "foes" })),
            _ => {
                let values = dice.pick(&[json!(["high", "low"]), json!(["mid", "odd", "high", "low"])]);
                document["keys"]["stance"]["values"] = values.clone();
                document["keys"]["beds"]["fields"]["sort"]["values"] = values.clone();
                document["actions"]["pose"]["as"]["values"] = values;
            }
        }
    }
}

fn toggle(mapping: &mut Value, name: &str, value: Value) {
    if mapping.as_object_mut().and_then(|fields| fields.remove(name)).is_none() {
        mapping[name] = value;
    }
}

fn edit_goals(goals: &mut Value, author: &mut Author<'_>) {
    let (name, goal) = (format!("goal{}", author.dice.below(3)), author.goal());
    toggle(goals, &name, goal.clone());
    if *goals == json!({}) {
        goals["goal9"] = goal;
    }
}

fn edit_members<'a>(
    members: &mut Value,
    prefix: &str,
    author: &mut Author<'a>,
    new: fn(&mut Author<'a>) -> Value,
) {
    let name = format!("{prefix}{}", author.dice.below(5));
    let is_last = members.as_object().is_some_and(|members| members.len() == 1);
    match members.get_mut(&name) {
        Some(member) if is_last || !author.dice.one_in(3) => edit_node(member, author),
        _ => toggle(members, &name, new(author)),
    }
}

fn edit_node(node: &mut Value, author: &mut Author<'_>) {
    if node.get("states").is_some() && !author.dice.one_in(5) {
        return author.edit_machine(node, edit_node);
    }
    if author.has_modes_one_in(8) {
        return author.add_modes(node);
    }
    let kind = COMPOSITES.into_iter().find(|kind| node.get(kind).is_some());
    if let Some(children) = kind.and_then(|kind| node[kind].as_array_mut()).filter(|_| !author.dice.one_in(5))
    {
        let place = author.dice.below(children.len());
        match author.dice.below(8) {
            0 => children.insert(place, author.node(1)),
            1 if children.len() > 1 => drop(children.remove(place)),
            2 => children.rotate_left(1),
            _ => edit_node(&mut children[place], author),
        }
        children[0].as_object_mut().map(|main| main.remove("loop"));
        return;
    }
    let decorator = author.dice.pick(&DECORATORS);
    match author.dice.below(5) {
        _ if node.get("let").is_none() && author.shares_one_in(4) => toggle(node, "claim", author.claim()),
        0 => {
            let replacement = author.node(1);
            put_in_place_of(node, |_| replacement);
        }
        1 => {
            let kind = author.dice.pick(&COMPOSITES[..4]);
            put_in_place_of(node, |old| json!({ kind: [old] }));
            author.decorate(node, decorator);
        }
        2 => node.as_object_mut().into_iter().for_each(|fields| {
            fields.retain(|name, _| name != "retry" && !DECORATORS[1..].contains(&name.as_str()));
        }),
        _ => author.decorate(node, decorator),
    }
}

/// The new node takes over the old one's roles.
fn put_in_place_of(node: &mut Value, new: impl FnOnce(Value) -> Value) {
    let mut old = node.take();
    let roles: Vec<_> =
        ROLES.into_iter().filter_map(|role| Some((role, old.as_object_mut()?.remove(role)?))).collect();
    *node = new(old);
    roles.into_iter().for_each(|(role, value)| node[role] = value);
}
