//! The steps `pick_up` and `put_down`.

use ai_core::{Owner, Vec3};

use crate::support::{FAILURE, SUCCESS, Story, read};

/// Ann and Bob each do their action once, Ann first.
fn play(ann: &str, bob: &str) -> Story {
    let text = format!(
        "assets:
  wily: 1
  keys: {{ crates: {{ type: list, scope: world }}, rival: entity }}
  actions: {{ first: {{}}, second: {{}} }}
  trees:
    ann: {{ cooldown: forever, do: first }}
    bob: {{ cooldown: forever, do: second }}
duration: 10
walls: [[[-3, 0.5], [3, 0.5]]]
agents: {{ ann: {{ brain: ann, keys: {{ rival: bob }} }}, bob: {{ brain: bob }} }}
props: {{ crates: [{{ name: box, at: [0.5, 0] }}, {{ name: far, at: [3, 0] }}, {{ name: walled, at: [0, 0.8] }}] }}
actions: {{ first: [{ann}], second: [{{ wait: 1 }}, {bob}] }}"
    );
    Story::of(read(&text).unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn a_prop_lies_where_it_is_put_down_and_its_list_says_so() {
    for (at, place) in [("", [4.0, -2.0]), (", at: [7, 7]", [7.0, 7.0])] {
        let steps = format!("{{ pick_up: box }}, {{ move: [4, -2] }}, {{ put_down: box{at} }}");
        let sandbox = play(&steps, "{ wait: 1 }").sandbox;
        assert_eq!(sandbox.position("box"), Some(place));
        let world = sandbox.world();
        let crates = world.list(Owner::World, world.library().key_id("crates").unwrap()).unwrap();
        assert_eq!(crates[0].position, Vec3::new(place[0], 0.0, place[1]));
    }
}

#[test]
fn only_a_prop_that_is_at_hand_and_free_can_be_picked_up_and_only_its_carrier_can_put_it_down() {
    let cases = [
        ("{ pick_up: box }", "{ pick_up: box }", [SUCCESS, FAILURE]),
        ("{ pick_up: box }", "{ put_down: box }", [SUCCESS, FAILURE]),
        ("{ pick_up: box }, { put_down: box }", "{ pick_up: box }", [SUCCESS, SUCCESS]),
        ("{ pick_up: box }, { pick_up: box }", "{ put_down: far }", [FAILURE, FAILURE]),
        ("{ pick_up: far }", "{ pick_up: far, within: 3 }", [FAILURE, SUCCESS]),
        ("{ pick_up: rival }", "{ pick_up: walled }", [FAILURE, FAILURE]),
        ("{ pick_up: box }, { remove: box }, { put_down: box }", "{ pick_up: box }", [FAILURE, FAILURE]),
        ("{ pick_up: box }", "{ remove: ann }, { pick_up: box }", [SUCCESS, SUCCESS]),
    ];
    for (ann, bob, endings) in cases {
        let story = play(ann, bob);
        assert_eq!(["ann", "bob"].map(|name| story.by(name)[0].ending), endings, "{ann}; {bob}");
    }
}
