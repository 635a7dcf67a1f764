//! Any log can be read, diagnosed, searched and replayed, or is refused.

#![no_main]

use std::io::Cursor;
use std::ops::ControlFlow;

use ai_core::Source;
use ai_debug::Replay;
use ai_diagnosis::{Diagnosis, DiagnosisSettings, IndexedLog, LogReader};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wily_fuzz::{host, log, mutate};

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = wily_fuzz::capped_heap();

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::numbers(data, size, room, seed)
});

fuzz_target!(|input: &[u8]| {
    let log = log::repair(input);
    diagnose(&log);
    if let Ok(mut replay) = Replay::open(Cursor::new(&log[..])) {
        search(replay.log());
        play(&mut replay);
    }
});

fn diagnose(log: &[u8]) {
    let mut touchy = DiagnosisSettings::default();
    (touchy.flapping_returns, touchy.stuck_failures, touchy.thrashing_nodes) = (2, 2, 1.0);
    touchy.idle_time /= 5;
    let Ok(mut reader) = LogReader::new(log) else { return };
    let findings = Diagnosis::analyse(&mut reader, touchy).unwrap_or_default();
    findings.iter().for_each(|finding| drop(finding.to_string()));
    reader.damage().places().iter().for_each(|damage| drop(damage.to_string()));
}

fn search(log: &mut IndexedLog<Cursor<&[u8]>>) {
    let (first, last) = (log.span().first, log.span().last);
    let (middle, mut agents) = (first.tick.midpoint(last.tick), Vec::new());
    let note_agent = |record: ai_diagnosis::Record| {
        agents.push(record.agent);
        ControlFlow::Continue(())
    };
    log.visit_records(middle..=last.tick, note_agent).unwrap();
    log.lanes(&agents, middle..=last.tick).unwrap();
    log.names_at(middle).unwrap();
    log.roster_at(last.tick).unwrap();
    log.moment_at_tick(middle).unwrap();
    log.moment_at_time(first.micros.midpoint(last.micros)).unwrap();
    log.check_unread().unwrap();
}

fn play(replay: &mut Replay<Cursor<&[u8]>>) {
    let (first, last) = (replay.log().span().first.tick, replay.log().span().last.tick);
    let Ok(verdict) = replay.verify(|_| {}).map_err(|refusal| refusal.to_string()) else { return };
    drop(verdict.divergence.map(|divergence| divergence.to_string()));
    let mut assets: Vec<Source> = Vec::new();
    for tick in [first.midpoint(last), last] {
        if let Ok(world) = replay.seek(tick) {
            host::look(world);
            assets = world.library().sources().to_vec();
            replay.leave_waypoint();
        }
    }
    if let Some(source) = assets.first_mut().filter(|_| last % 2 == 0) {
        *source = Source::new(source.name(), source.text().replacen("sequence", "selector", 1));
        _ = replay.compare(&assets, |_| {});
    }
}
