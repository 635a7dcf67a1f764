use ai_core::Value;

use crate::game::Game;

const WALKER: &str = "
    keys: { wants: bool, clear: { type: bool, ask: { max_age: 1, timeout: 2 } } }
    trees: { main: { priority: [{ while: wants and clear, do: walk }, { do: idle }] } }";

fn walker() -> Game {
    Game::new(&["walk", "idle"], WALKER)
}

#[test]
fn a_key_is_asked_only_when_a_brain_needs_it() {
    let mut game = walker();
    game.steps(20);
    assert_eq!(game.queries(), []);
    game.set("wants", true);
    assert_eq!(game.steps(3), "", "the current child runs on");
    let [query] = game.queries()[..] else { panic!("not asked once") };
    assert_eq!((query.agent, query.key), (game.agent, game.world.library().key_id("clear").unwrap()));
    assert!(game.world.answer(query.id, true.into()).unwrap());
    assert_eq!(game.step(), "stop idle, start walk");
}

#[test]
fn an_answer_given_at_once_is_acted_on_in_the_same_frame() {
    let mut game = walker();
    game.set("wants", true);
    assert_eq!(game.step(), "");
    let query = game.queries()[0];
    game.world.answer(query.id, true.into()).unwrap();
    assert_eq!(game.settle(), "start walk");
}

#[test]
fn the_last_answer_stands_during_a_refresh() {
    let (mut game, mut open, mut asked) = (walker(), Vec::new(), Vec::new());
    game.set("wants", true);
    for tick in 0..25 {
        for (_, query) in open.extract_if(.., |(due, _)| *due == tick) {
            assert!(game.world.answer(query, true.into()).unwrap());
        }
        game.step();
        for query in game.queries() {
            open.push((tick + 2, query.id));
            asked.push(tick);
        }
    }
    assert_eq!(game.history, [(2, "start walk".to_owned())]);
    assert_eq!(asked, [0, 5, 10, 15, 20], "each answer arrives before its tick's step, and serves a second");
}

#[test]
fn a_query_that_is_never_answered_expires_and_leaves_the_key_unset() {
    let mut game = walker();
    game.set("wants", true);
    game.step();
    let query = game.queries()[0];
    assert_eq!([game.steps(7), game.step()], ["", "start idle"]);
    assert!(!game.world.answer(query.id, true.into()).unwrap());
    assert_eq!(game.get("clear"), Value::Unset);
    game.steps(400);
    assert!(game.queries().len() <= 1, "expired queries do not pile up");
}

#[test]
fn a_wrong_answer_is_refused_and_the_query_stays_open() {
    let mut game = walker();
    game.set("wants", true);
    game.step();
    let query = game.queries()[0];
    assert!(
        game.world.answer(query.id, 1.5.into()).unwrap_err().to_string().contains("`clear` is of type bool")
    );
    assert!(game.world.answer(query.id, true.into()).unwrap());
}

#[test]
fn queries_beyond_the_budget_wait_their_turn_without_expiring() {
    let mut game = Game::with_settings(&["walk", "idle"], WALKER, |settings| settings.budget.key_queries = 2);
    let agents: Vec<_> = (0..40).map(|_| game.spawn("main")).collect();
    agents.iter().for_each(|agent| game.set_for(*agent, "wants", true));
    let mut asked = Vec::new();
    for _ in 0..20 {
        game.step();
        let queries = game.queries();
        assert_eq!(queries.len(), 2);
        asked.extend(queries.iter().map(|query| query.agent));
    }
    assert_eq!(asked, agents);
}

#[test]
fn a_decorator_waits_for_the_answer_while_the_branch_that_it_displaces_runs_on() {
    let play = |decorator: &str| {
        let asset = format!(
            "keys: {{ go: bool, n: float, patience: {{ type: float, ask: {{ max_age: 99 }} }} }}\n\
             trees: {{ main: {{ priority: [{{ if: go, {decorator}, do: search }}, {{ do: idle }}] }} }}"
        );
        let mut game = Game::new(&["search", "idle"], &asset);
        game.step();
        game.set("go", true);
        assert_eq!(game.steps(3), "", "{decorator}");
        let query = game.queries()[0];
        game.world.answer(query.id, 2.0.into()).unwrap();
        assert_eq!(game.step(), "stop idle, start search", "{decorator}");
        game
    };
    let mut game = play("timeout: patience");
    game.steps(8);
    assert_eq!(game.ticks_of("stop search"), [12]);

    let mut game = play("cooldown: patience");
    game.succeed("search");
    game.steps(9);
    assert_eq!(game.ticks_of("start search"), [4, 13]);

    let mut game = play("services: [{ every: patience, set: { n: n + 1 } }]");
    game.steps(8);
    assert_eq!(game.get("n"), 2.0.into());

    let mut game = play("finally: { n: patience }");
    game.succeed("search");
    game.step();
    assert_eq!(game.get("n"), 2.0.into());
}
