//! A set that asks about its best candidates first chooses as one that knows every answer does.

use ai_core::Outcome::Success;
use ai_core::Queries;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// What the host knows of one candidate: its appeal, whether it is hidden, and the path to it, if there is one.
type Truth = (u8, bool, Option<u8>);

/// `hidden` and `path` are how it learns those.
fn chooser(pick: &str, tier: u8, hidden: &str, path: &str) -> Game {
    let keys = KEYS.replace(
        "spots: list",
        "spots: { type: list, fields: { appeal: float, hidden: bool, path: float } }",
    );
    let set = format!(
        "
utility:
  main:
    every: 2
    pick: {pick}
    options:
      idle: {{ weight: 0.3 }}
      hide:
        for_each: spot in spots
        tier: {tier}
        if: {hidden}
        consider:
          appeal: {{ input: spot.appeal, range: [0, 8] }}
          quick: {{ input: {path}, range: [9, 0] }}
        with: {{ to: spot.position }}"
    );
    Game::new(ACTIONS, &(keys + &set))
}

fn write(game: &mut Game, truths: &[Truth]) {
    let candidates = (0..).zip(truths).map(|(index, &(appeal, hidden, path))| {
        let fields = [appeal.into(), f32::from(hidden), path.map_or(9.0, f32::from)];
        Candidate::new(index, [index as f32, 0.0, 0.0]).with_fields(fields)
    });
    game.set_list("spots", &candidates.collect::<Vec<_>>());
}

/// Plays one decision, with steps that take no time until nothing more is asked.
fn decide(game: &mut Game, truths: &[Truth]) -> (String, Option<Value>) {
    let answer = |key: &str, arguments: &[Value]| {
        let (_, hidden, path) = truths[point(arguments[0]).x as usize];
        if key == "hidden" { hidden.into() } else { path.map_or(Value::Unset, |path| f32::from(path).into()) }
    };
    write(game, truths);
    let mut commands = game.step_by(2.0);
    while game.answer_with(answer) > 0 {
        commands += &game.step_by(0.0);
    }
    (commands, game.started.get("hide").map(|(_, arguments)| arguments[0]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_choice_is_the_one_that_asking_about_all_would_give(
        pick in prop::sample::select(vec!["best", "{ top: 3 }", "weighted"]),
        tier in 0..2_u8,
        // The paths stay as they are, since the candidate that is running is judged by its last answer.
        paths in vec(prop::option::weighted(0.9, 0..9_u8), 30),
        rounds in vec(vec((0..9_u8, any::<bool>()), 30), 3),
) {
        let mut asking = chooser(pick, tier, "hidden(spot.position, enemy_at)", "path_to(spot.position)");
        let mut knowing = chooser(pick, tier, "spot.hidden", "spot.path");
        for round in rounds {
            let truths: Vec<Truth> = round.iter().zip(&paths).map(|(&(appeal, hidden), &path)| (appeal, hidden, path)).collect();
            prop_assert_eq!(decide(&mut asking, &truths), decide(&mut knowing, &truths));
        }
    }
}

#[test]
fn it_stops_once_no_other_candidate_could_win() {
    let mut game = chooser("best", 0, "hidden(spot.position, enemy_at)", "path_to(spot.position)");
    let truths: Vec<Truth> = (1..=8).map(|appeal| (appeal, true, Some(0))).collect();
    write(&mut game, &truths);
    let mut asked = Vec::new();
    while game.step().is_empty() {
        game.answer_with(|key, arguments| {
            asked.push(format!("{key} {}", point(arguments[0]).x));
            if key == "hidden" { (point(arguments[0]).x < 7.0).into() } else { 0.0.into() }
        });
    }
    assert_eq!(asked[..5], ["hidden 7", "hidden 6", "hidden 5", "hidden 4", "path_to 6"]);
    assert!(!asked.iter().any(|line| line.ends_with(['0', '1', '2']) || line == "path_to 7"), "{asked:?}");
    assert_eq!(point(game.arguments("hide")[0]).x, 6.0);
}

#[test]
fn a_candidate_that_is_vetoed_without_an_answer_is_not_asked_about() {
    let mut game = chooser("best", 1, "hidden(spot.position, enemy_at)", "path_to(spot.position)");
    write(&mut game, &[(0, true, Some(0)); 3]);
    assert_eq!((game.step().as_str(), game.questions().len()), ("start idle", 0));
}

#[test]
fn a_steady_frame_of_questions_allocates_nothing() {
    let Game { mut world, .. } = {
        let mut game = chooser("best", 0, "hidden(spot.position, enemy_at)", "path_to(spot.position)");
        write(&mut game, &[(5, true, None); 12]);
        game
    };
    let (mut commands, mut queries, mut starts) = (ai_core::Commands::new(), Queries::new(), 0);
    let mut play = |frames| {
        for _ in 0..frames {
            world.step(0.25).unwrap();
            world.take_commands(&mut commands);
            starts += commands.iter().filter(|start| world.finish(start.ticket(), Success)).count();
            world.take_queries(&mut queries);
            for question in queries.questions() {
                let answer = if question.arguments().len() == 2 { true.into() } else { 3.0.into() };
                world.answer(question.id, answer).unwrap();
            }
        }
    };
    play(200);
    assert_eq!(allocation_counter::measure(|| play(100)).count_total, 0);
    assert!(starts > 30, "{starts}");
}
