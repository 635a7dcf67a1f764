use std::ops::ControlFlow;

use ai_diagnosis::internal::*;
use ai_diagnosis::*;

use crate::sample::*;

#[test]
fn the_roster_at_any_tick_equals_one_carried_from_the_start() {
    let bytes = log();
    let mut log = open(&bytes).unwrap();
    for tick in 0..40 {
        let mut expected = Roster::default();
        records().iter().filter(|record| record.at.tick <= tick).for_each(|record| expected.apply(record));
        assert_eq!(expected.len(), if tick < 15 { 2 } else { 1 });
        assert_eq!(log.roster_at(tick).unwrap(), expected);
        assert_eq!(log.names_at(tick).unwrap(), names());
    }
}

#[test]
fn ticks_and_times_find_each_other() {
    let bytes = log();
    let mut log = open(&bytes).unwrap();
    assert_eq!(log.span(), Span { first: at(0), last: at(39) });
    for tick in 0..40 {
        assert_eq!(log.moment_at_tick(tick).unwrap(), Some(at(tick)));
        assert_eq!(log.moment_at_time(at(tick).micros + 249_999).unwrap(), Some(at(tick)));
    }
    assert_eq!(log.moment_at_time(1).unwrap(), None);
}

#[test]
fn a_range_of_records_reads_only_its_own_chunks() {
    let mut bytes = log();
    let first = open(&bytes).unwrap().chunks()[3];
    bytes[(first.offset + first.size()) as usize - 1] ^= 1;
    let mut log = open(&bytes).unwrap();
    let mut seen = Vec::new();
    let collect = |record| {
        seen.push(record);
        ControlFlow::Continue(())
    };
    log.visit_records(18..=22, collect).unwrap();
    assert_eq!(seen, Vec::from_iter(records().into_iter().filter(|it| (18..=22).contains(&it.at.tick))));
    assert!(log.damage().is_empty());
}

#[test]
fn lanes_hold_the_runs_that_touch_the_range() {
    let bytes = log();
    let lanes = open(&bytes).unwrap().lanes(&[BOB, ANN], 11..=12).unwrap();
    let runs = |lane: &Lane| Vec::from_iter(lane.runs.iter().map(|run| (run.action, run.start, run.end)));
    let outscored = |tick| Some((tick, Ending::Stopped(StopReason::Outscored)));
    assert_eq!(
        runs(&lanes[0]),
        [(0, Some(10), outscored(11)), (1, Some(11), outscored(12)), (0, Some(12), None)]
    );
    assert_eq!(runs(&lanes[1]), [(2, None, Some((11, Ending::Failed))), (0, Some(12), None)]);
    let early = open(&bytes).unwrap().lanes(&[BOB], 1..=1).unwrap();
    assert_eq!(early[0].notes, [Record::new(at(1), BOB, Event::Marker { node: 1 })]);
}
