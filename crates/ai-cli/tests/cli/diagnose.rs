//! `wily diagnose` and `wily export`, on logs written by hand.

use ai_diagnosis::internal::{LogWriter, RecordBatch};
use ai_diagnosis::{AgentRef, BrainNames, Event, Identity, Moment, Names};
use serde_json::json;

use crate::support::Folder;

/// An agent whose `open` fails that many times, once a second.
fn log(name: &str, failures: u64) -> Vec<u8> {
    let agent = AgentRef { slot: 3, generation: 1 };
    let brains = vec![BrainNames::new("thief".into(), vec!["pick the lock".into()])];
    let (mut writer, mut batch) = (LogWriter::new(Vec::new()).unwrap(), RecordBatch::default());
    writer.write_names(Moment::default(), &Names::new(vec!["open".into()], brains)).unwrap();
    batch.push(agent, &Event::Spawned(Box::new(Identity::new(0, 9, Some(name.into())))));
    for tick in 1..=failures {
        batch.push(agent, &Event::Started { node: 0, action: 0 });
        batch.advance(Moment { tick, micros: tick * 1_000_000 });
        batch.push(agent, &Event::Finished { node: 0, action: 0, success: false });
    }
    batch.push(agent, &Event::Despawned);
    writer.write_records(&batch).unwrap();
    writer.write_end(batch.span().last).unwrap();
    writer.into_sink()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("stuck.wlog", log("ann", 6));
    folder.write("fine.wlog", log("ann", 2));
    folder
}

#[test]
fn a_finding_is_one_object_and_status_1() {
    let run = folder().wily(&["diagnose", "stuck.wlog", "--json"]);
    let expected = json!({
        "symptom": "stuck_failing", "agent": "ann", "count": 6, "first_tick": 1, "last_tick": 6, "first_time": 1.0,
        "last_time": 6.0, "actions": ["open"], "brain": "thief", "id": "3v1", "entity": 9, "log": "stuck.wlog",
        "nodes": ["pick the lock"],
    });
    assert_eq!((run.status, run.objects(), run.stderr.as_str()), (1, vec![expected], ""));
}

#[test]
fn thresholds_are_flags() {
    let folder = folder();
    let status = |flags: &[&str]| folder.wily(&[&["diagnose", "fine.wlog"], flags].concat()).status;
    assert_eq!([status(&[]), status(&["--stuck-failures", "2"]), status(&["--idle-time", "NaN"])], [0, 1, 2]);
}

#[test]
fn many_logs_end_with_a_summary_and_an_unreadable_one_stops_no_other() {
    let run = folder().wily(&["diagnose", "missing.wlog", "stuck.wlog", "fine.wlog", "stuck.wlog"]);
    let summary = "symptom        brain  findings  agents  logs  at\n\
                   stuck_failing  thief         2       2     2  pick the lock\n\
                   2 findings in 3 logs; 1 more could not be read.\n\
                   The first of each row is shown above; `--all` shows every one.\n";
    assert!(run.stdout.ends_with(summary) && run.stderr.contains("missing.wlog"), "{run:?}");
    assert_eq!(run.status, 2);
}

#[test]
fn a_cut_log_is_read_with_a_warning_and_an_empty_one_is_no_data() {
    let (folder, whole) = (Folder::new(), log("ann", 6));
    folder.write("cut.wlog", &whole[..whole.len() - 1]);
    let run = folder.wily(&["diagnose", "cut.wlog", "--json"]);
    assert!(run.status == 1 && run.stderr.contains("warning: cut.wlog: the log is cut short"), "{run:?}");
    for (command, length) in [("diagnose", 0), ("diagnose", 120), ("export", 0), ("export", 120)] {
        folder.write("empty.wlog", &whole[..length]);
        let run = folder.wily(&[command, "empty.wlog"]);
        assert!(run.status == 2 && run.stdout.is_empty() && run.stderr.contains("no data"), "{run:?}");
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("odd.wlog", log("a\x1b[2J\nb", 6));
    assert!(folder.wily(&["diagnose", "odd.wlog"]).stdout.contains("a\u{fffd}[2J\u{fffd}b"));
}

#[test]
fn export_names_everything_in_each_record() {
    let lines = folder().wily(&["export", "fine.wlog"]).objects();
    let events: Vec<_> = lines.iter().map(|line| line["event"].as_str().unwrap()).collect();
    assert_eq!(events, ["spawned", "started", "failed", "started", "failed", "despawned"]);
    let expected = json!({
        "tick": 1, "time": 1.0, "agent": "ann", "id": "3v1", "brain": "thief", "event": "failed", "action": "open",
        "node": "pick the lock", "node_id": 0,
    });
    assert_eq!((&lines[2], &lines[5]["agent"]), (&expected, &json!("ann")));
}
