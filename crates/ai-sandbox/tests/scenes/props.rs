//! The fields of props.

use ai_core::{Library, Owner, Value};
use ai_sandbox::Sandbox;

use crate::support::{Story, read};

const FIELDS: &str =
    "size: int, owner: entity, lid: vec3, sort: { type: enum, values: [ammo, food] }, shut: bool";

fn asset(fields: &str, other_fields: &str) -> String {
    let list = |fields| format!("{{ type: list, scope: world, fields: {{ {fields} }} }}");
    let keys = format!("keys: {{ crates: {}, racks: {} }}", list(fields), list(other_fields));
    format!("{{ wily: 1, {keys}, trees: {{ main: {{ wait: 100 }} }} }}")
}

fn scene(other_fields: &str, rest: &str) -> String {
    let asset = asset(FIELDS, other_fields);
    format!("assets: {asset}\nduration: 1\nagents: {{ hero: {{ brain: main, at: [9, 9] }} }}\n{rest}")
}

fn play(other_fields: &str, rest: &str) -> Sandbox {
    Story::of(read(&scene(other_fields, rest)).unwrap_or_else(|error| panic!("{error}"))).sandbox
}

fn fields(sandbox: &Sandbox, list: &str) -> Vec<Value> {
    let world = sandbox.world();
    world.list_fields(Owner::World, world.library().key_id(list).unwrap()).unwrap()
}

#[test]
fn a_prop_has_fields_of_every_type_and_those_left_out_have_their_starting_values() {
    let sandbox = play(
        "",
        "walls: [[[5, -3], [5, 30]]]
props:
  crates:
    - { at: [1, 2], fields: { size: 20000001, owner: spare, lid: self, sort: food, shut: { hidden: hero } } }
    - { name: spare, at: [0, 0] }",
    );
    let spare = sandbox.entity("spare").unwrap();
    let given = [20_000_001.into(), spare.into(), [1.0, 0.0, 2.0].into(), Value::Enum(1), true.into()];
    let left_out = [0.into(), Value::Unset, Value::Unset, Value::Enum(0), false.into()];
    assert_eq!(fields(&sandbox, "crates"), [given, left_out].concat());
}

#[test]
fn each_prop_draws_its_own_whole_number() {
    let sandbox =
        play("size: int", "props: { racks: [{ count: 40, at: [0, 0], fields: { size: [1, 3] } }] }");
    let mut sizes: Vec<i32> = fields(&sandbox, "racks").iter().map(|size| size.as_int().unwrap()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    assert_eq!(sizes, [1, 2, 3]);
}

#[test]
fn a_step_changes_fields_of_every_type_also_after_another_prop_has_gone() {
    let sandbox = play(
        "",
        "props: { crates: [{ name: old, at: [0, 0] }, { name: box, at: [0, 0], fields: { shut: true } }] }
events:
  - { at: 0.2, do: { remove: old } }
  - { at: 0.5, who: hero, do: { change: box, fields: { size: 4, owner: self, lid: self, sort: food } } }",
    );
    let hero = sandbox.entity("hero").unwrap();
    let changed = [4.into(), hero.into(), [9.0, 0.0, 9.0].into(), Value::Enum(1), true.into()];
    assert_eq!(fields(&sandbox, "crates"), changed);
}

#[test]
fn a_step_cannot_name_a_field_that_two_lists_declare_differently_unless_as_bool_and_float() {
    let rest = |change: &str| {
        format!(
            "props: {{ racks: [{{ name: rack, at: [0, 0] }}] }}\nevents: [{{ at: 0, do: {{ change: rack, fields: {{ {change} }} }} }}]"
        )
    };
    assert_eq!(fields(&play("shut: float", &rest("shut: true")), "racks"), [1.0.into()]);
    let error = read(&scene("size: vec3", &rest("size: 1"))).unwrap_err().to_string();
    assert!(error.contains("the lists `crates` and `racks` give this field different types"), "{error}");
}

#[test]
fn props_follow_a_reload_that_changes_their_lists_fields() {
    let mut sandbox = play(
        "",
        "props: { crates: [{ name: box, at: [0, 0], fields: { size: 2, lid: self, sort: food } }] }
events: [{ at: 1.1, do: { change: box, fields: { size: 3 } } }]",
    );
    let edited = asset(
        "size: float, owner: entity, lid: bool, sort: { type: enum, values: [ammo] }, shut: bool, age: int",
        "",
    );
    sandbox.world_mut().reload(&Library::from_yaml(&edited).unwrap()).unwrap();
    sandbox.tick().unwrap();
    let world = sandbox.world();
    let list = world.library().key_info(world.library().key_id("crates").unwrap()).unwrap();
    let named: Vec<_> = list.fields().map(|(name, _)| name).zip(fields(&sandbox, "crates")).collect();
    for field in [("size", 3.0.into()), ("lid", false.into()), ("sort", Value::Enum(0)), ("age", 0.into())] {
        assert!(named.contains(&field), "{named:?}");
    }
}
