//! Edits about which a log has all that is needed.

use ai_core::{Candidate, GroupId, Library, Outcome, Owner, Vec3};
use ai_debug::Breakpoint;

use crate::support::{Game, Log};

const MOODY: &str = "
wily: 1
keys:
  mood: { type: enum, values: [calm, angry] }
  beds: { type: list, fields: { comfort: float, noise: float } }
actions:
  shout: { as: { type: enum, values: [calm, angry] }, times: int }
  sleep: { bed: entity }
trees:
  brain: { priority: [{ while: mood == angry, do: shout, with: { as: mood, times: 2 } }, { run: rest }] }
utility:
  rest: { options: { sleep: { for_each: bed in beds, consider: { soft: { input: bed.comfort } }, with: { bed: bed } } } }
";

fn moody() -> Log {
    Game::new(MOODY).record(|tick, game| {
        game.set_enum("mood", if (10..20).contains(&tick) { "angry" } else { "calm" });
        let beds = [(7u64, [0.9, 0.1]), (8, [0.2, 0.8])]
            .map(|(bed, fields)| Candidate::new(bed, Vec3::X).with_fields(fields));
        game.world.set_list(game.agent, game.key("beds"), &beds).unwrap();
    })
}

#[test]
fn enum_values_fields_and_parameters_may_be_inserted_and_reordered() {
    let log = moody();
    for change in [
        ("[calm, angry]", "[calm, afraid, angry]"),
        ("[calm, angry]", "[afraid, calm, angry]"),
        ("[calm, angry]", "[angry, calm]"),
        ("comfort: float, noise: float", "noise: float, width: float, comfort: float"),
        (
            "as: { type: enum, values: [calm, angry] }, times: int",
            "times: int, as: { type: enum, values: [calm, angry] }",
        ),
    ] {
        assert_eq!(log.edited(&[change]), "identical", "{change:?}");
    }
}

#[test]
fn a_real_change_is_still_found_among_reordered_names() {
    let (log, reorder) = (moody(), ("[calm, angry]", "[angry, afraid, calm]"));
    assert!(log.edited(&[reorder, ("as: mood", "as: calm")]).starts_with("differs at 10: stop sleep"));
    assert_eq!(log.edited(&[reorder, ("bed.comfort", "bed.noise")]), "differs at 0: start sleep(bed: 8)");
}

fn guard(scope: &str) -> String {
    format!(
        "{{ wily: 1, keys: {{ health: {{ type: float, scope: {scope}, default: 100 }} }}, actions: {{ flee: {{}}, patrol: {{}} }},
           trees: {{ brain: {{ priority: [{{ while: health < 25, do: flee }}, {{ do: patrol }}] }} }} }}"
    )
}

const FRAIL: [(&str, &str); 1] = [("default: 100", "default: 10")];

#[test]
fn a_default_that_the_host_wrote_over_with_the_same_value_makes_no_difference() {
    for scope in ["agent", "group", "world"] {
        let during = Game::new(&guard(scope)).record(|tick, game| {
            if tick == 0 {
                game.set("health", 100.0);
            }
        });
        assert_eq!(during.edited(&FRAIL), "identical", "{scope}");

        let mut game = Game::new(&guard(scope));
        game.set("health", 100.0);
        assert_eq!(game.record(|_, _| {}).edited(&FRAIL), "identical", "{scope}, before the recording");
    }
}

#[test]
fn a_write_for_a_whole_group_counts_too() {
    let mut game = Game::new(&guard("group"));
    game.world.set_group(game.agent, GroupId(3)).unwrap();
    let log = game.record(|_, game| {
        game.world.set_value(Owner::Group(GroupId(3)), game.key("health"), 100.0.into()).unwrap()
    });
    assert_eq!(log.edited(&FRAIL), "identical");
}

#[test]
fn a_default_that_the_host_left_alone_makes_a_difference() {
    for scope in ["agent", "group", "world"] {
        let log = Game::new(&guard(scope)).record(|tick, game| {
            if tick > 0 {
                game.set("health", 100.0);
            }
        });
        assert_eq!(log.edited(&FRAIL), "differs at 0: start flee", "{scope}");
    }
}

#[test]
fn a_bulk_write_counts_for_exactly_the_agents_in_it() {
    // One in so many of the writes changes nothing.
    for (left_out, one_in) in [(None, 2), (Some(0), 2), (Some(63), 2), (Some(64), 150), (Some(199), 150)] {
        let mut crowd = Vec::new();
        let log = Game::new(&guard("agent")).record(|tick, game| {
            let library = game.world.library().clone();
            if tick == 0 {
                crowd.push(game.agent);
                crowd.extend(
                    (2..=200u64).map(|it| game.world.spawn(library.brain("brain").unwrap(), it).unwrap()),
                );
            }
            let writes = crowd.iter().filter(|agent| Some(agent.index()) != left_out);
            let writes = writes.map(|&agent| (agent, if agent.index() % one_in == 0 { 100.0 } else { 90.0 }));
            game.world.set_many(library.key::<f32>("health").unwrap(), writes).unwrap();
        });
        let edited = ai_core::Source::new("frail.yaml", log.asset.replace(FRAIL[0].0, FRAIL[0].1));
        let divergence = log.open().compare(&[edited], |_| {}).unwrap().divergence;
        assert_eq!(divergence.map(|it| it.agent.unwrap().0.slot as usize), left_out);
    }
}

#[test]
fn a_world_that_was_restored_before_its_first_step_keeps_the_saved_defaults() {
    let mut game = Game::new(&guard("agent"));
    game.world.restore(&game.world.save()).unwrap();
    assert_eq!(game.record(|_, _| {}).edited(&FRAIL), "identical");
}

#[test]
fn the_host_s_unchanged_value_undoes_a_write_that_the_edit_adds() {
    let log = Game::new(&guard("agent")).record(|_, game| game.set("health", 100.0));
    let hurt = (
        "{ do: patrol }",
        "{ sequence: [{ set: { health: 50 } }, { while: health > 60 or health < 55, do: patrol }] }",
    );
    assert_eq!(log.edited(&[hurt]), "identical");
    let only_while_hurt =
        ("{ do: patrol }", "{ sequence: [{ set: { health: 50 } }, { while: health < 55, do: patrol }] }");
    assert!(log.edited(&[only_while_hurt]).starts_with("differs at 1: stop patrol"));
}

#[test]
fn an_int_that_becomes_a_float_takes_the_same_writes() {
    let asset = guard("agent").replace("float", "int");
    let log = Game::new(&asset).record(|tick, game| game.set("health", 40 - tick as i32));
    assert_eq!(log.edited(&[("int", "float")]), "identical");
    assert!(log.edited(&[("int", "float"), ("25", "25.5")]).starts_with("differs at 15"));
}

#[test]
fn a_key_that_the_edit_drops_may_be_written() {
    let asset = guard("agent").replace("keys: {", "keys: { coins: int,");
    let log = Game::new(&asset).record(|tick, game| game.set("coins", tick as i32));
    assert_eq!(log.edited(&[("coins: int,", "")]), "identical");
}

#[test]
fn a_log_begun_in_mid_game_is_identical_under_other_spelling() {
    let mut game = Game::new(
        "wily: 1\nkeys: { n: int }\nactions: { a: {}, b: {} }\ntrees:\n  brain:\n    \
         sequence: [{ wait: [0.3, 2] }, { random: [{ do: a }, { if: n < 3, do: b }] }]\n",
    );
    (0..9).for_each(|_| game.step());
    let log = game.record(|_, game| {
        for running in game.world.running_actions(game.agent).unwrap() {
            game.world.finish(running.ticket, Outcome::Success);
        }
    });
    for change in [("\n", "\r\n"), ("\n", " # A comment\n"), ("n < 3", "n<3")] {
        assert_eq!(log.edited(&[change]), "identical", "{change:?}");
    }
}

#[test]
fn the_recorded_assets_follow_the_run_through_a_reload_and_a_restore() {
    let (first, mut save) = (guard("agent"), Vec::new());
    let log = Game::new(&first).record(|tick, game| match tick {
        5 => save = game.world.save(),
        10 => game.set("health", 30.0),
        15 => _ = game.world.restore(&save).unwrap(),
        20 => _ = game.world.reload(&Library::from_yaml(&first.replace("25", "125")).unwrap()).unwrap(),
        _ => {}
    });
    assert_eq!(log.under(&format!("# The first version\n{first}")), "identical");
    assert_eq!(log.edited(&[]), "differs at 0: start flee");
}

#[test]
fn a_breakpoint_stays_with_its_node() {
    let log = Game::new(&guard("agent")).record(|tick, game| match tick {
        2 => _ = Breakpoint::new("brain", "priority/do:flee").set(&mut game.world).unwrap(),
        10 => game.set("health", 10.0),
        20 => game.world.resume(game.agent).unwrap(),
        _ => {}
    });
    assert_eq!(log.edited(&[("priority: [", "priority: [{ if: health > 500, wait: 1 }, ")]), "identical");
}
