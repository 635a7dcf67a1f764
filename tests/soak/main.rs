//! Plays the village for hours, with spawns, despawns, reloads, saves, restores and a ring recorder.
//! It fails unless the heap stays flat and every start has exactly one end.
//!
//! ```sh
//! cargo run --release -p wily-tests --example soak -- 8
//! ```

mod editions;
mod game;
mod ledger;

use std::process::ExitCode;
use std::time::Instant;

use ai_sandbox::Scene;

use crate::game::Game;

/// The village's tick is a tenth of a second.
const TICKS_PER_HOUR: u64 = 36_000;
const RING_BYTES: usize = 2 << 20;
/// The heap rises and falls as the ring drops its segments, so a period's figure is a mean.
const SAMPLES_PER_PERIOD: u64 = 120;
const DUMPS_PER_PERIOD: u64 = 4;
/// A leak raises the heap in most periods. This is the share that the median period may add.
const MOST_CREEP: f64 = 0.002;
/// A buffer may still double late, when it meets its largest load. This is the share that all periods may add.
const MOST_GROWTH: f64 = 0.05;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some(hours @ 3..) = arguments.first().filter(|_| arguments.len() == 1).and_then(|it| it.parse().ok())
    else {
        eprintln!("usage: soak HOURS, a whole number of game hours from 3 up");
        return ExitCode::from(2);
    };
    let began = Instant::now();
    let (game, heap) = soak(editions::village(&[]), RING_BYTES, hours, TICKS_PER_HOUR, |_| {});
    println!("{:#?}", game.counts);
    println!("performed: {} starts, {} ends", game.performed.starts, game.performed.ends);
    println!("logged: {} starts, {} ends", game.logged.starts, game.logged.ends);
    println!("took {:.0} s", began.elapsed().as_secs_f64());
    if !is_flat(&heap) {
        eprintln!("the heap is not flat");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Returns the game once it is closed, and each period's mean live heap in bytes. `tidy` comes before each sample.
fn soak(scene: Scene, ring_bytes: usize, periods: u64, ticks: u64, tidy: fn(&mut Game)) -> (Game, Vec<i64>) {
    let (mut game, mut means) = (None, Vec::new());
    let mut live = allocation_counter::measure(|| game = Some(Game::new(scene, ring_bytes))).bytes_current;
    let mut game = game.unwrap();
    for period in 1..=periods {
        let mut sum = 0;
        for sample in 1..=SAMPLES_PER_PERIOD {
            let change = allocation_counter::measure(|| {
                game.play(ticks / SAMPLES_PER_PERIOD);
                if sample.is_multiple_of(SAMPLES_PER_PERIOD / DUMPS_PER_PERIOD) {
                    game.dump_and_replay();
                }
                tidy(&mut game);
            });
            live += change.bytes_current;
            sum += live;
        }
        let mean = sum / SAMPLES_PER_PERIOD.cast_signed();
        println!("period {period}: {} ticks, {mean} bytes of heap", game.counts.ticks);
        means.push(mean);
    }
    game.close();
    (game, means)
}

/// The first period does not count, since in it the ring and the pools fill.
fn is_flat(heap: &[i64]) -> bool {
    let share = |from: i64, to: i64| (to - from) as f64 / heap[1] as f64;
    let mut steps: Vec<f64> = heap[1..].windows(2).map(|pair| share(pair[0], pair[1])).collect();
    steps.sort_by(f64::total_cmp);
    steps[(steps.len() - 1) / 2] <= MOST_CREEP && share(heap[1], heap[heap.len() - 1]) <= MOST_GROWTH
}

#[test]
fn one_small_step_is_flat_but_a_creep_or_a_doubling_list_is_not() {
    assert!(is_flat(&[500, 1000, 1001, 1000, 1020, 1021]));
    assert!(!is_flat(&[500, 1000, 1003, 1006, 1009, 1012]));
    assert!(!is_flat(&[500, 1000, 1030, 1030, 1090, 1090]));
}

#[test]
fn a_short_soak_of_a_small_village_keeps_its_heap_flat_and_its_actions_paired() {
    let (game, heap) = soak(
        editions::village(editions::HAMLET),
        RING_BYTES / 8,
        4,
        TICKS_PER_HOUR / 10,
        Game::empty_live_log,
    );
    assert!(is_flat(&heap), "{heap:?}");
    let counts = &game.counts;
    assert!(game.performed.starts > 5000 && game.logged.starts > 5000, "{}", game.performed.starts);
    assert!(
        counts.stopped_by_reloads > 100 && counts.restores > 10 && counts.replayed_ticks > 1000,
        "{counts:?}"
    );
}
