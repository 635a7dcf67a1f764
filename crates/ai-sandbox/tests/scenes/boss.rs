use std::collections::BTreeSet;
use std::sync::LazyLock;

use ai_sandbox::{EmbeddedScene, Sandbox, Scene};

use crate::game::{Act, Game};
use crate::saves::assert_goes_on_the_same;
use crate::support::{SUCCESS, edited, key};

/// The first action of each attack.
const ATTACKS: &[&str] = &["swipe", "slam", "stomp", "charge", "grab", "meteor"];
/// Ticks from one encounter to the next.
const ENCOUNTER: usize = 1800;

fn scene() -> Scene {
    EmbeddedScene::BOSS.load().unwrap()
}

fn health(sandbox: &Sandbox) -> f32 {
    key(sandbox, "boss", "health").as_float().unwrap()
}

/// Five encounters.
static BOSS: LazyLock<Game<f32>> = LazyLock::new(|| Game::play(scene(), 900.0, health));

fn encounters(game: &Game<f32>) -> Vec<&[Act]> {
    let all: Vec<_> =
        game.acts.split(|act| act.action == "slumber").filter(|acts| !acts.is_empty()).collect();
    assert_eq!(all.len(), game.notes.len().div_ceil(ENCOUNTER));
    all
}

#[track_caller]
fn only<'a>(acts: &'a [Act], action: &str) -> &'a Act {
    let found: Vec<_> = acts.iter().filter(|act| act.action == action).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0]
}

#[test]
fn he_transforms_at_two_thirds_and_one_third_of_his_health_and_each_phase_adds_attacks() {
    let mut attacks = [const { BTreeSet::new() }; 3];
    for acts in encounters(&BOSS) {
        let transforms: Vec<_> = acts.iter().filter(|act| act.action == "transform").collect();
        assert_eq!(transforms.len(), 2);
        for (transform, (phase, below)) in transforms.into_iter().zip([(2, 66.0), (3, 33.0)]) {
            assert_eq!((transform.arguments[0], transform.ending), (phase.into(), SUCCESS));
            // A throw or a roar is finished first.
            let tick = transform.ticks.start;
            assert!(BOSS.notes[tick] < below && BOSS.notes[tick - 21] >= below, "{transform:?}");
        }
        for (phase, acts) in acts.split(|act| act.action == "transform").enumerate() {
            attacks[phase].extend(acts.iter().filter(|act| act.is(ATTACKS)).map(|act| act.action.as_str()));
        }
    }
    assert_eq!(attacks, [3, 5, 6].map(|count| ATTACKS[..count].iter().copied().collect()));
}

#[test]
fn ninety_seconds_into_each_fight_he_roars_once_and_gives_no_more_openings() {
    for acts in encounters(&BOSS) {
        let roar = only(acts, "roar");
        // A transformation is finished first.
        assert!((900..=930).contains(&(roar.ticks.start - acts[0].ticks.start)), "{roar:?}");
        let (calm, enraged) = acts.split_at(acts.partition_point(|act| act.ticks.start < roar.ticks.start));
        let count = |acts: &[Act], actions| acts.iter().filter(|act| act.is(actions)).count();
        assert!(count(calm, &["recover"]) + 3 >= count(calm, ATTACKS));
        assert!(count(enraged, &["recover"]) == 0 && count(enraged, ATTACKS) > 3);
    }
}

#[test]
fn the_timer_runs_in_any_phase_and_a_quick_kill_beats_it() {
    let play = |damage| Game::play(edited(EmbeddedScene::BOSS, &[("[-4, -2]", damage)]), 170.0, health);
    let (slow, quick) = (play("-0.5"), play("-8"));
    assert_eq!(only(&slow.acts, "roar").ticks.start - slow.acts[1].ticks.start, 900);
    assert!(slow.all(&["transform", "die"]).is_empty());
    assert!(quick.all(&["roar"]).is_empty() && only(&quick.acts, "die").ticks.start < 900);
}

fn assert_no_attack_twice_running(game: &Game<f32>) {
    let attacks = game.all(ATTACKS);
    assert!(attacks.len() > 200);
    attacks.windows(2).for_each(|pair| assert_ne!(pair[0].action, pair[1].action, "{pair:?}"));
}

#[test]
fn no_attack_comes_twice_running_even_across_a_transformation_or_a_roar() {
    assert_no_attack_twice_running(&BOSS);
}

fn assert_one_death_each_time(game: &Game<f32>) {
    game.assert_nothing_fails();
    for acts in encounters(game) {
        let death = only(acts, "die");
        let tick = death.ticks.start;
        assert!(game.notes[tick] == 0.0 && game.notes[tick - 31] > 0.0, "{death:?}");
        assert_eq!((acts[acts.len() - 1].ticks.start, death.ending), (tick, SUCCESS));
        assert!(ENCOUNTER - death.ticks.end % ENCOUNTER > 200, "he lies there for a good while");
    }
}

#[test]
fn he_dies_once_and_does_nothing_more_until_the_encounter_is_reset() {
    assert_one_death_each_time(&BOSS);
}

#[test]
fn it_goes_on_the_same_from_a_save_at_any_tick() {
    assert_goes_on_the_same(
        scene(),
        400.0,
        0.0..190.0,
        7,
        &[ATTACKS, &["transform", "roar", "die"]].concat(),
    );
}

#[test]
#[ignore = "plays an hour, so a step of CI runs it optimised"]
fn an_hour() {
    let game = Game::play(scene(), 3600.0, health);
    assert_no_attack_twice_running(&game);
    assert_one_death_each_time(&game);
    assert_goes_on_the_same(scene(), 3600.0, 0.0..0.0, 37, &[]);
}
