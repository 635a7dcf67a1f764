//! Each clause of each symptom's definition.

use std::time::Duration;

use ai_diagnosis::Symptom::{Flapping, Hung, Idle, StuckFailing, Thrashing, Unanswered, Undelivered};
use ai_diagnosis::*;

use crate::sample::{ANN, at, names, spawned};

/// Plays a story, one word at a time. A number waits that many ticks, four to the second. After an
/// action's letter, `+` starts it, `.` is success, `!` failure, `x` an abort and `m` its main branch's
/// end. `*N` enters N nodes, and `@N` chooses that candidate. After an `until`'s letter, `[` begins its wait, `]` meets it
/// and `/` stops it. After a GOAP action's, `=` delivers, `-` misses and `~` gives up. After a key's, `?` is an expiry.
fn play(diagnosis: &mut Diagnosis, agent: AgentRef, story: &str) {
    for word in story.split_whitespace() {
        let tick = diagnosis.now().tick;
        if let Ok(ticks) = word.parse::<u64>() {
            diagnosis.advance(at(tick + ticks));
            continue;
        }
        let node = u32::from(word.as_bytes()[0].wrapping_sub(b'a'));
        let action = node % 4;
        let event = match (word, &word[1..]) {
            ("busy", _) => Event::Activity(Activity::Busy),
            ("idle", _) => Event::Activity(Activity::Idle),
            ("excused", _) => Event::Activity(Activity::Excused),
            ("held", _) => Event::Held { node: 1 },
            ("resumed", _) => Event::Resumed,
            ("paused", _) => Event::Paused,
            ("unpaused", _) => Event::Unpaused,
            ("despawned", _) => Event::Despawned,
            ("rebrained", _) => Event::BrainChanged { brain: 0 },
            ("unseen", _) => Event::SightExpired,
            (_, "[") => Event::Waiting { node },
            (_, "]" | "/") => Event::WaitEnded { node, is_met: word.ends_with(']') },
            (_, "=") => Event::Delivered { node },
            (_, "-" | "~") => Event::Missed { node, is_given_up: word.ends_with('~') },
            (_, "?") => Event::Expired { key: node, node: None },
            (_, "+") => Event::Started { node, action },
            (_, "." | "!") => Event::Finished { node, action, success: word.ends_with('.') },
            (_, "x") => Event::Stopped { node, action, reason: StopReason::Takeover },
            (_, "m") => Event::Stopped { node, action, reason: StopReason::MainEnded },
            (_, entity) if word.starts_with('@') => Event::Chose { candidate: entity.parse().unwrap() },
            (_, nodes) => Event::Entered { nodes: nodes.parse().unwrap() },
        };
        diagnosis.push(&Record::new(at(tick), agent, event));
    }
}

fn watch(settings: DiagnosisSettings, story: &str) -> Diagnosis {
    let mut diagnosis = Diagnosis::new(settings);
    diagnosis.set_names(names());
    diagnosis.push(&Record::new(at(0), ANN, spawned(Some("ann"))));
    play(&mut diagnosis, ANN, story);
    diagnosis
}

fn brief(diagnosis: &Diagnosis) -> Vec<(Symptom, u64, u64, u64)> {
    diagnosis.findings().iter().map(|it| (it.symptom, it.count, it.first.tick, it.last.tick)).collect()
}

/// The findings of a story whose parts are each repeated, as symptom, count, first tick and last tick.
fn found(parts: &[(&str, usize)]) -> Vec<(Symptom, u64, u64, u64)> {
    let story: String = parts.iter().map(|(part, times)| format!("{part} ").repeat(*times)).collect();
    brief(&watch(DiagnosisSettings::default(), &story))
}

const SWAP: &str = "a+ 1 ax b+ 1 bx";

#[test]
fn six_returns_are_flapping_and_five_are_not() {
    assert_eq!(found(&[(SWAP, 4)]), [(Flapping, 6, 2, 7)]);
    assert_eq!(found(&[(SWAP, 3), ("a+", 1)]), []);
}

#[test]
fn the_returns_must_fall_within_five_seconds() {
    assert_eq!(found(&[("a+ 4 ax b+ 4 bx", 4)]), [(Flapping, 6, 8, 28)]);
    assert_eq!(found(&[("a+ 4 ax b+ 5 bx", 40)]), []);
}

#[test]
fn overlapping_windows_are_one_finding_and_a_later_burst_is_another() {
    assert_eq!(found(&[(SWAP, 100)]), [(Flapping, 198, 2, 199)]);
    assert_eq!(found(&[(SWAP, 4), ("100", 1), (SWAP, 3)]), [(Flapping, 6, 2, 7), (Flapping, 6, 108, 113)]);
}

#[test]
fn two_actions_that_fail_in_turn_are_flapping_and_not_stuck() {
    assert_eq!(found(&[("a+ 1 a! b+ 1 b!", 10)]), [(Flapping, 18, 2, 19)]);
}

#[test]
fn each_candidate_is_another_thing_tried() {
    let each = |ending: &str| (0..600).map(|entity| format!("@{entity} a+ {ending} ")).collect::<String>();
    assert_eq!(found(&[(&each("a!"), 1)]), []);
    assert_eq!(found(&[(&each("ax"), 1)]), []);
    assert_eq!(found(&[("@1 @2 a+ a! @2 @1 a+ a! @1 @1 a+ a! @2 @2 a+ a! @1 @3 a+ a!", 1)]), []);
}

#[test]
fn one_candidate_that_keeps_failing_is_stuck() {
    assert_eq!(found(&[("@1 a+ a! @2 a+ a!", 1), ("@3 a+ 1 a!", 5)]), [(StuckFailing, 5, 1, 5)]);
}

#[test]
fn two_candidates_in_turn_are_flapping() {
    assert_eq!(found(&[("@1 a+ 1 ax @2 a+ 1 ax", 4)]), [(Flapping, 6, 2, 7)]);
    assert_eq!(found(&[("@1 a+ 1 a! @2 a+ 1 a!", 10)]), [(Flapping, 18, 2, 19)]);
}

#[test]
fn two_nodes_of_one_action_can_flap() {
    assert_eq!(found(&[("a+ 1 ax e+ 1 ex", 4)]), [(Flapping, 6, 2, 7)]);
}

#[test]
fn a_start_after_its_own_abort_is_a_return() {
    assert_eq!(found(&[("a+ 1 ax", 7)]), [(Flapping, 6, 1, 6)]);
}

#[test]
fn a_success_in_between_does_not_hide_two_actions_that_abort_each_other() {
    assert_eq!(found(&[("a+ ax c+ c. b+ bx c+ 1 c.", 4)]), [(Flapping, 6, 1, 3)]);
}

#[test]
fn an_abort_of_an_action_started_earlier_makes_no_return() {
    assert_eq!(found(&[("b+ a+ 1 ax bx c+ c. b+ b. a+ a.", 20)]), []);
}

/// The definition of a return, read straight off a list of words.
fn is_return(before: &[(char, char)], node: char) -> bool {
    let Some(last) = before.iter().rposition(|&(other, _)| other == node) else { return false };
    let (end, since) = (before[last].1, &before[last + 1..]);
    let started_and_aborted = since
        .iter()
        .enumerate()
        .any(|(place, &(other, sign))| sign == 'x' && since[..place].contains(&(other, '+')));
    let has = |wanted| since.iter().any(|&(_, sign)| sign == wanted);
    (end == 'x' || (end == '!' && has('+'))) && (!has('.') || started_and_aborted)
}

#[test]
fn returns_in_random_parallel_stories_are_those_of_the_definition() {
    let mut settings = DiagnosisSettings::default();
    (settings.flapping_returns, settings.stuck_failures) = (1, u32::MAX);
    let mut seed = 1u64;
    for _ in 0..300 {
        let (mut words, mut returns) = (Vec::new(), 0);
        for _ in 0..60 {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            let node = ['a', 'b', 'A', 'B'][(seed >> 40) as usize % 4];
            let is_running = words.iter().rfind(|&&(other, _)| other == node) == Some(&(node, '+'));
            returns += u64::from(!is_running && is_return(&words, node));
            words
                .push((node, if is_running { ['.', '!', 'x', 'm'][(seed >> 50) as usize % 4] } else { '+' }));
        }
        let story: String = words.iter().flat_map(|&(node, sign)| [node, sign, ' ']).collect();
        let counted: u64 = watch(settings.clone(), &story).findings().iter().map(|it| it.count).sum();
        assert_eq!(counted, returns, "{story}");
    }
}

#[test]
fn healthy_agents_have_no_finding() {
    assert_eq!(found(&[("a+ 60 ax b+ 60 bx", 10)]), [], "a change of action now and then");
    assert_eq!(found(&[("a+ 1 ax d+ 1 d.", 100)]), [], "flinching under fire");
    assert_eq!(found(&[("a+ a. b+ b. *3 1", 100)]), [], "a run of short actions");
    assert_eq!(found(&[("a+ b+ 1 a. bm", 100)]), [], "a side branch");
    assert_eq!(found(&[("a+ b+ 1 a! bm a+ a.", 100)]), [], "a side branch whose main one fails");
    assert_eq!(found(&[("a+ a! b+ 1 b.", 100)]), [], "a selector whose first child fails");
    assert_eq!(found(&[("a+ busy 14400", 1)]), [], "one action for an hour");
}

#[test]
fn five_failures_in_a_row_are_stuck_and_not_flapping() {
    assert_eq!(found(&[("a+ 1 a!", 4)]), []);
    assert_eq!(found(&[("a+ 1 a!", 5)]), [(StuckFailing, 5, 1, 5)]);
    assert_eq!(found(&[("a+ a.", 1), ("a+ 1 a!", 50)]), [(StuckFailing, 50, 1, 50)]);
}

#[test]
fn a_success_another_try_or_an_abort_breaks_the_row() {
    for between in ["a+ a.", "b+", "a+ ax"] {
        assert_eq!(found(&[("a+ 1 a!", 4), (between, 1), ("a+ 1 a!", 4)]), [], "{between}");
    }
}

#[test]
fn a_stuck_agent_stays_stuck_and_is_not_also_idle() {
    let retry = "a+ busy a! idle 40";
    assert_eq!(found(&[(retry, 6), ("a+ ax 400", 1), (retry, 1)]), [(StuckFailing, 7, 0, 640)]);
}

#[test]
fn idleness_counts_again_once_something_else_has_run() {
    let findings = found(&[("a+ busy a! idle 40", 5), ("b+ busy b. idle 20", 1)]);
    assert_eq!(findings, [(StuckFailing, 5, 0, 160), (Idle, 5, 200, 220)]);
}

#[test]
fn idleness_after_too_few_failures_is_idleness() {
    assert_eq!(found(&[("a+ busy a! idle 20", 2)]), [(Idle, 5, 0, 20), (Idle, 5, 20, 40)]);
}

#[test]
fn five_seconds_of_nothing_are_idle_up_to_the_last_tick() {
    assert_eq!(found(&[("idle 19", 1)]), []);
    assert_eq!(found(&[("idle 20 busy 100", 1)]), [(Idle, 5, 0, 20)]);
    assert_eq!(found(&[("busy 8 idle 400", 1)]), [(Idle, 100, 8, 408)]);
    assert_eq!(found(&[("idle 19 despawned 400", 1)]), []);
}

#[test]
fn anything_that_runs_resets_idleness_even_within_a_tick() {
    assert_eq!(found(&[("idle 19 busy", 10)]), []);
    assert_eq!(found(&[("idle", 1), ("19 a+ a.", 10)]), []);
}

#[test]
fn excused_time_neither_counts_nor_resets() {
    for excuse in
        ["excused 100 idle", "held 100 resumed", "paused 100 unpaused", "held paused resumed 100 unpaused"]
    {
        assert_eq!(found(&[("idle 10", 1), (excuse, 1), ("9", 1)]), [], "{excuse}");
        assert_eq!(found(&[("idle 10", 1), (excuse, 1), ("10", 1)]), [(Idle, 5, 0, 120)], "{excuse}");
    }
}

#[test]
fn eight_nodes_a_tick_over_two_seconds_are_thrashing() {
    assert_eq!(found(&[("*8 1", 8)]), [(Thrashing, 64, 0, 7)]);
    assert_eq!(found(&[("*8 1", 7)]), []);
    assert_eq!(found(&[("*7 1", 100)]), []);
    assert_eq!(found(&[("100", 1), ("*4 *4 1", 100)]), [(Thrashing, 800, 100, 199)]);
}

#[test]
fn quiet_ticks_count_in_the_average() {
    assert_eq!(found(&[("*15 2", 100)]), []);
    assert_eq!(found(&[("*16 2", 100)]), [(Thrashing, 1600, 0, 198)]);
    assert_eq!(found(&[("*63 100", 5)]), []);
}

#[test]
fn bursts_of_thrashing_far_apart_are_separate_findings() {
    assert_eq!(
        found(&[("*8 1", 8), ("92", 1), ("*8 1", 8)]),
        [(Thrashing, 64, 0, 7), (Thrashing, 64, 100, 107)]
    );
}

#[test]
fn a_new_brain_or_a_new_agent_inherits_nothing() {
    assert_eq!(found(&[("a+ 1 a!", 4), ("rebrained", 1), ("a+ 1 a!", 4)]), []);
    let mut diagnosis = watch(DiagnosisSettings::default(), &"a+ 1 a! ".repeat(4));
    play(&mut diagnosis, AgentRef { generation: 2, ..ANN }, "a+ 1 a!");
    assert_eq!(brief(&diagnosis), []);
}

#[test]
fn each_threshold_can_be_set() {
    let mut settings = DiagnosisSettings::default();
    (settings.flapping_returns, settings.flapping_window) = (2, Duration::from_secs(20));
    (settings.thrashing_nodes, settings.thrashing_window) = (1.5, Duration::from_millis(500));
    (settings.stuck_failures, settings.idle_time) = (2, Duration::from_secs(1));
    let diagnosis = watch(settings, "a+ ax a+ 60 ax a+ a. 1 *3 1 idle 4 busy b+ b! b+ b!");
    let expected =
        [(Flapping, 2, 0, 60), (Thrashing, 3, 61, 61), (Idle, 1, 62, 66), (StuckFailing, 2, 66, 66)];
    assert_eq!(brief(&diagnosis), expected);
}

#[test]
fn a_finding_can_be_read_while_it_lasts_and_taken_once_it_has_ended() {
    let mut diagnosis = watch(DiagnosisSettings::default(), "idle 24");
    assert!(diagnosis.findings_of(ANN).next().unwrap().ongoing);
    assert_eq!(diagnosis.take_ended().len(), 0);
    play(&mut diagnosis, ANN, "busy");
    assert_eq!(Vec::from_iter(diagnosis.take_ended().map(|it| (it.count, it.ongoing))), [(6, false)]);
    assert_eq!(diagnosis.findings(), []);
}

#[test]
fn a_short_fault_in_one_of_many_agents_is_found_hours_in() {
    let mut diagnosis = Diagnosis::default();
    let everyone = |diagnosis: &mut Diagnosis| {
        (0..10_000).for_each(|slot| play(diagnosis, AgentRef { slot, generation: 1 }, "a+ a. *2"));
        play(diagnosis, ANN, "14400");
    };
    (0..3).for_each(|_| everyone(&mut diagnosis));
    play(&mut diagnosis, AgentRef { slot: 7777, generation: 1 }, &format!("{SWAP} ").repeat(10));
    everyone(&mut diagnosis);
    assert_eq!(brief(&diagnosis), [(Flapping, 19, 43_202, 43_220)]);
    assert_eq!(diagnosis.findings()[0].name, "7777v1");
}

#[test]
fn extreme_slots_ticks_and_counts_are_harmless() {
    let mut diagnosis = Diagnosis::default();
    let agent = AgentRef { slot: u32::MAX, generation: u32::MAX };
    for (tick, micros) in [(0, 0), (u64::MAX, 1), (5, u64::MAX), (0, 0)] {
        for event in [Event::Activity(Activity::Idle), Event::Entered { nodes: u32::MAX }] {
            diagnosis.push(&Record::new(Moment { tick, micros }, agent, event));
        }
    }
    assert!(diagnosis.findings().iter().any(|finding| finding.to_string().starts_with("idle")));
}

#[test]
fn hung_is_thirty_seconds_and_ten_times_the_longest_of_twenty_runs() {
    assert_eq!(found(&[("a+ 4 a.", 20), ("a+ 120", 1)]), [(Hung, 30, 80, 200)]);
    assert_eq!(found(&[("a+ 4 a.", 20), ("a+ 119", 1)]), []);
    assert_eq!(found(&[("a+ 4 a.", 19), ("a+ 12000", 1)]), []);
    assert_eq!(found(&[("a+ 4 a.", 19), ("a+ 20 a! a+ 200", 1)]), [(Hung, 50, 96, 296)]);
    assert_eq!(found(&[("a+ 4 a.", 19), ("a+ 20 a! a+ 199", 1)]), []);
    assert_eq!(found(&[("b[ 4 b]", 20), ("b[ 120", 1)]), [(Hung, 30, 80, 200)]);
}

#[test]
fn runs_that_were_stopped_or_of_another_node_say_nothing_of_what_is_usual() {
    assert_eq!(found(&[("a+ 40 ax", 30), ("a+ 12000", 1)]), []);
    assert_eq!(found(&[("b[ 4 b/", 30), ("b[ 12000", 1)]), []);
    assert_eq!(found(&[("b+ 4 b.", 30), ("a+ 12000", 1)]), []);
}

#[test]
fn a_run_that_ends_later_was_not_hung_unless_its_agent_only_left() {
    for end in ["a.", "a!", "ax", "ax 1 despawned"] {
        assert_eq!(found(&[("a+ 4 a.", 20), ("a+ 400", 1), (end, 1)]), [], "{end}");
    }
    assert_eq!(found(&[("a+ 4 a.", 20), ("a+ 400 ax despawned 4", 1)]), [(Hung, 100, 80, 480)]);
    let mut diagnosis = watch(DiagnosisSettings::default(), &format!("{} a+ 400", "a+ 4 a. ".repeat(20)));
    assert!(diagnosis.findings()[0].ongoing);
    diagnosis.interrupt();
    assert_eq!(brief(&diagnosis), []);
}

#[test]
fn time_that_is_paused_or_held_does_not_count_towards_hung() {
    assert_eq!(
        found(&[("a+ 4 a.", 20), ("a+ 60 paused 999 held unpaused 999 resumed 59 paused 999", 1)]),
        []
    );
    assert_eq!(found(&[("a+ 4 a.", 20), ("a+ 60 paused 100 unpaused 60", 1)]), [(Hung, 30, 80, 300)]);
}

#[test]
fn one_agents_runs_are_the_measure_of_anothers_even_if_only_a_roster_says_that_it_began() {
    let (mut diagnosis, bob) =
        (watch(DiagnosisSettings::default(), ""), AgentRef { slot: 77, generation: 1 });
    let mut entry = RosterEntry::new(bob, Identity::new(0, 7, Some("bob".into())));
    entry.waiting.push(1);
    diagnosis.set_roster(at(0), &Roster::from_iter([entry]));
    play(&mut diagnosis, ANN, &"b[ 6 b] ".repeat(20));
    let [finding] = &diagnosis.findings()[..] else { panic!("{:?}", diagnosis.findings()) };
    assert_eq!(finding.name, "bob");
    assert_eq!(finding.summary(), "見張り has not ended in 30 s, and no other run took over 1.5 s");
}

#[test]
fn undelivered_is_giving_up_three_times_with_no_delivery_between() {
    assert_eq!(found(&[("a- 4 a~ 4000 b=", 3)]), [(Undelivered, 3, 4, 8012)]);
    assert_eq!(found(&[("a- 4 a~ 4", 2), ("a- 4", 9)]), []);
    assert_eq!(found(&[("a~ 4 a~ 4 a= b~ b=", 9)]), []);
    assert_eq!(
        found(&[("a~ 4", 3), ("a=", 1), ("a~ 4", 4)]),
        [(Undelivered, 3, 0, 8), (Undelivered, 4, 12, 24)]
    );
}

#[test]
fn unanswered_is_one_kind_of_query_expiring_in_five_ticks_that_are_not_far_apart() {
    assert_eq!(found(&[("a? 120", 5)]), [(Unanswered, 5, 0, 480)]);
    assert_eq!(found(&[("unseen 1", 5)]), [(Unanswered, 5, 0, 4)]);
    assert_eq!(found(&[("a? 121", 50)]), []);
    assert_eq!(found(&[("a? a? a? b? unseen 4", 4)]), []);
    let diagnosis = watch(DiagnosisSettings::default(), &"unseen 4 ".repeat(5));
    assert_eq!(diagnosis.findings()[0].summary(), "queries for line of sight expired 5 times in 4.0 s");
}
