mod best_first;

use ai_core::{Candidate, Value, Vec3};

use crate::game::Game;

const ACTIONS: &[&str] = &["hide: { to: vec3 }", "idle"];
const KEYS: &str = "
keys:
  enemy_at: { type: vec3, default: [0, 0, 0] }
  post: { type: vec3, default: [1, 0, 0] }
  spots: list
  safe: bool
  hidden: { type: bool, ask: { params: { at: vec3, from: vec3 }, max_age: 1 } }
  path_to: { type: float, ask: { params: { to: vec3 } } }
  on_mesh: { type: vec3, ask: { params: { near: vec3 } } }
";
const LURKER: &str = "trees: { main: { priority: [{ while: 'hidden(post, enemy_at)', do: hide, with: { to: post } }, { do: idle }] } }";

fn game(brains: &str) -> Game {
    Game::new(ACTIONS, &format!("{KEYS}{brains}"))
}

fn point(value: Value) -> Vec3 {
    value.as_vec3().unwrap()
}

#[test]
fn a_question_carries_its_arguments_and_its_answer_may_be_a_point() {
    let mut game = game("trees: { main: { do: hide, with: { to: on_mesh(post) } } }");
    assert_eq!(game.step(), "");
    let [question] = game.questions()[..] else { panic!() };
    assert_eq!((question.agent, question.arguments()), (game.agent, &[Vec3::X.into()][..]));
    assert!(game.world.answer(question.id, true.into()).unwrap_err().to_string().contains("on_mesh"));
    assert!(game.world.answer(question.id, Vec3::Y.into()).unwrap());
    assert!(!game.world.answer(question.id, Vec3::Z.into()).unwrap());
    assert_eq!(game.settle(), "start hide");
    assert_eq!(game.arguments("hide"), [Vec3::Y.into()]);
    let error = game.world.set_value(game.agent, question.key, Vec3::Y.into()).unwrap_err();
    assert!(error.to_string().contains("is a question"));
}

#[test]
fn an_answer_serves_the_same_arguments_for_its_max_age() {
    let mut game = game(LURKER);
    let mut asked_in = Vec::new();
    for tick in 0..12 {
        if tick == 10 {
            game.set("enemy_at", Vec3::Z);
        }
        game.step();
        asked_in.extend((game.answer_with(|_, _| true.into()) > 0).then_some(tick));
    }
    assert_eq!(asked_in, [0, 4, 8, 10]);
    assert_eq!(game.history, [(1, "start hide".to_owned())]);
}

#[test]
fn a_running_node_keeps_its_last_answer_until_a_new_one_comes() {
    let mut game = game(LURKER);
    game.step();
    game.answer_with(|_, _| true.into());
    game.step();
    game.set("enemy_at", Vec3::Z);
    assert_eq!(game.steps(30), "");
    game.answer_with(|_, _| false.into());
    assert_eq!(game.step(), "stop hide, start idle");
}

#[test]
fn a_question_is_unset_if_an_argument_is_or_if_it_expires() {
    let mut unset = game(LURKER);
    unset.set("enemy_at", Value::Unset);
    assert_eq!((unset.step().as_str(), unset.questions().len()), ("start idle", 0));

    let mut silent = game(LURKER);
    silent.steps(12);
    assert_eq!(silent.history, [(8, "start idle".to_owned())]);
}

#[test]
fn a_moving_enemy_and_a_late_host_still_lead_to_a_choice() {
    let mut game = game(
        "
utility:
  main:
    options:
      hide:
        for_each: spot in ring(enemy_at, 12, 16)
        if: hidden(spot.position, enemy_at)
        consider: { quick: { input: path_to(spot.position), range: [60, 0] } }
        with: { to: spot.position }",
    );
    let mut late = std::collections::VecDeque::from([vec![], vec![], vec![]]);
    for tick in 0..60 {
        game.set("enemy_at", Vec3::new(0.0, 0.0, tick as f32 / 10.0));
        game.step();
        late.push_back(game.questions());
        for question in late.pop_front().unwrap() {
            let at = point(question.arguments()[0]);
            let answer =
                if question.arguments().len() == 2 { (at.x < 0.0).into() } else { (30.0 + at.x).into() };
            game.world.answer(question.id, answer).unwrap();
        }
    }
    assert_eq!(game.history.len(), 1, "{:?}", game.history);
    assert!(point(game.arguments("hide")[0]).distance(Vec3::new(-12.0, 0.0, 0.0)) < 1e-4);
}

#[test]
fn an_answer_about_one_entity_does_not_let_a_node_start_on_another() {
    let asset = "
        keys: { enemy: { type: entity, default: 7 }, can_reach: { type: bool, ask: { params: { whom: entity } } } }
        trees: { main: { priority: [{ if: can_reach(enemy), do: attack }, { do: idle }] } }";
    let mut game = Game::new(&["attack", "idle"], asset);
    game.step();
    game.set("enemy", ai_core::EntityId(8));
    for _ in 0..3 {
        game.answer_with(|_, whom| (whom[0].as_entity().unwrap().0 == 7).into());
        game.step();
    }
    assert_eq!(game.history, [(2, "start idle".to_owned())]);
}

#[test]
fn a_plan_asks_about_every_action_from_every_place_in_one_batch() {
    let action =
        |x| format!("to_{x}: {{ do: idle, gives: [safe], at: [{x}, 0, 0], cost: 'way(self, [{x}, 0, 0])' }}");
    let asset = format!(
        "keys: {{ safe: bool, way: {{ type: float, ask: {{ params: {{ from: vec3, to: vec3 }} }} }} }}
goap: {{ main: {{ goals: {{ safe: {{ want: [safe] }} }}, actions: {{ {} }} }} }}",
        [1, 2, 3].map(action).join(", ")
    );
    let mut game = Game::new(ACTIONS, &asset);
    game.world.set_pose(0, Vec3::ZERO, Vec3::X).unwrap();
    game.step();
    assert_eq!(game.answer_with(|_, _| 1.0.into()), 3 * 4);
    assert_eq!(game.step(), "start idle");
}

#[test]
fn a_plan_asks_about_all_its_candidates_in_one_batch() {
    let mut game = game(
        "
goap:
  main:
    goals: { safe: { want: [safe] } }
    actions:
      hide: { for_each: spot in spots, gives: [safe], cost: path_to(spot.position), with: { to: spot.position } }",
    );
    game.set_list("spots", &[1, 2, 3].map(|x| Candidate::new(x, [x as f32, 0.0, 0.0])));
    game.step();
    assert_eq!(game.answer_with(|_, to| (point(to[0]).x - 2.0).abs().into()), 3);
    assert_eq!(game.step(), "start hide");
    assert_eq!(point(game.arguments("hide")[0]).x, 2.0);
}

#[test]
fn a_restore_hands_back_the_open_questions_and_a_shift_moves_them() {
    let mut game = game(LURKER);
    game.step();
    game.world.shift_origin(Vec3::Z).unwrap();
    let questions = game.questions();
    assert_eq!(questions[0].arguments(), [game.get("post"), game.get("enemy_at")]);
    assert_eq!(game.world.restore(&game.world.save()).unwrap().questions, questions);
    assert!(game.world.answer(questions[0].id, true.into()).unwrap());
    assert_eq!(game.steps(2), "start hide");
    assert_eq!(game.questions(), []);
}
