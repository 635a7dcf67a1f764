use ai_core::{Candidate, GroupId, Value, Vec3, World};

use crate::game::Game;

const OFFSET: Vec3 = Vec3::new(100.0, 0.0, -20.0);
const POST: Vec3 = Vec3::new(1.0, 2.0, 3.0);

fn walker(main: &str) -> Game {
    Game::new(
        &["walk: { to: vec3, facing: { type: vec3, direction: true, default: [1, 2, 3] } }", "rest"],
        &format!(
            "
            keys:
              post: {{ type: vec3, default: [1, 2, 3] }}
              camp: {{ type: vec3, scope: group, default: [1, 2, 3] }}
              wind: {{ type: vec3, direction: true, default: [1, 2, 3] }}
              spots: list
            {main}"
        ),
    )
}

fn in_new_space() -> [Value; 2] {
    [(POST + OFFSET).into(), POST.into()]
}

#[test]
fn a_command_that_is_not_yet_taken_is_moved() {
    let mut game = walker("trees: { main: { do: walk, with: { to: post } } }");
    game.world.step(0.1).unwrap();
    game.world.shift_origin(OFFSET).unwrap();
    assert_eq!(game.take(), "start walk");
    assert_eq!(game.arguments("walk"), in_new_space());
}

#[test]
fn agents_and_groups_that_are_made_later_have_their_defaults_in_the_new_space() {
    let mut game = walker("trees: { main: { do: rest } }");
    game.world.shift_origin(OFFSET).unwrap();
    game.world = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
    game.agent = game.spawn("main");
    assert_eq!([game.get("post"), game.get("wind")], in_new_space());
    let camp = game.world.library().key_id("camp").unwrap();
    assert_eq!(game.world.get_value(GroupId(4), camp).unwrap(), in_new_space()[0]);
    for group in [Some(GroupId(4)), None] {
        game.world.set_group(game.agent, group).unwrap();
        assert_eq!(game.get("camp"), in_new_space()[0]);
    }
}

#[test]
fn a_key_that_an_edit_adds_starts_in_the_new_space() {
    let mut game = Game::new(&["rest"], "trees: { main: { do: rest } }");
    game.world.shift_origin(OFFSET).unwrap();
    game.world.reload(walker("trees: { main: { do: rest } }").world.library()).unwrap();
    assert_eq!([game.get("post"), game.get("wind")], in_new_space());
}

#[test]
fn a_position_written_in_an_asset_moves_and_a_direction_does_not() {
    let mut game = walker(
        "trees:
              main:
                if: 'distance(self, [1, 2, 3]) < 1 and post == [1, 2, 3] and wind == [1, 2, 3]'
                sequence: [{ set: { post: [1, 2, 3], wind: [1, 2, 3] } }, { do: walk, with: { to: [1, 2, 3] } }]",
    );
    game.world.set_pose(0, POST, Vec3::X).unwrap();
    game.world.shift_origin(OFFSET).unwrap();
    assert_eq!(game.step(), "start walk");
    assert_eq!(game.arguments("walk"), in_new_space());
    assert_eq!([game.get("post"), game.get("wind")], in_new_space());
}

#[test]
fn a_candidate_that_is_kept_after_leaving_its_list_is_moved() {
    let mut game = walker(
        "utility:
              main:
                options:
                  go: { for_each: spot in spots, hold: true, sequence: [{ do: rest }, { do: walk, with: { to: spot.position } }] }",
    );
    game.set_list("spots", &[Candidate::new(7, POST)]);
    game.step();
    game.set_list("spots", &[]);
    game.step();
    game.world.shift_origin(OFFSET).unwrap();
    game.succeed("rest");
    assert_eq!(game.step(), "start walk");
    assert_eq!(game.arguments("walk"), in_new_space());
}
