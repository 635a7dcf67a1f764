use crate::game::Game;

fn interrupted_climber() -> Game {
    let mut game = Game::new(
        &["climb: { slow_stop: 1 }", "flee", "hum"],
        "
        keys: { hurt: bool }
        trees:
          main: { parallel: [{ do: hum }, { priority: [{ while: hurt, do: flee }, { do: climb }] }] }
          other: { do: flee }",
    );
    assert_eq!(game.step(), "start hum, start climb");
    game.set("hurt", true);
    assert_eq!(game.step(), "stop climb");
    game
}

#[test]
fn the_successor_starts_when_the_stop_is_acknowledged() {
    let mut game = interrupted_climber();
    assert_eq!(game.step(), "");
    assert!(game.world.acknowledge_stop(game.ticket("climb")));
    assert!(!game.world.acknowledge_stop(game.ticket("climb")));
    assert_eq!(game.settle(), "start flee");
}

#[test]
fn the_successor_starts_at_the_time_out_if_the_host_never_acknowledges() {
    let mut game = interrupted_climber();
    assert_eq!([game.steps(3), game.step()], ["", "start flee"]);
    assert!(!game.world.acknowledge_stop(game.ticket("climb")));
}

#[test]
fn a_successor_that_is_no_longer_wanted_never_starts() {
    let mut game = interrupted_climber();
    game.set("hurt", false);
    assert_eq!(game.steps(9), "start climb");
}

#[test]
fn a_new_brain_waits_for_the_old_ones_slow_stop() {
    let mut game = interrupted_climber();
    game.world.set_brain(game.agent, game.world.library().brain("other").unwrap()).unwrap();
    assert_eq!([game.steps(3), game.step()], ["stop hum", "start flee"]);
}

#[test]
fn a_node_that_is_stopped_while_its_action_waits_to_start_still_writes_its_finally() {
    let mut game = Game::new(
        &["climb: { slow_stop: 1 }", "flee"],
        "
        keys: { hurt: bool, fled: bool }
        trees:
          main: { priority: [{ while: hurt, finally: { fled: true }, do: flee }, { do: climb }] }",
    );
    game.step();
    game.set("hurt", true);
    assert_eq!(game.step(), "stop climb");
    game.set("hurt", false);
    assert_eq!((game.step().as_str(), game.get("fled")), ("", true.into()));
}
