//! A small log with every kind of chunk and record.

use ai_diagnosis::internal::*;
use ai_diagnosis::*;

pub const ANN: AgentRef = AgentRef { slot: 0, generation: 1 };
pub const BOB: AgentRef = AgentRef { slot: 70_000, generation: 300 };

/// Ticks are a quarter of a second long.
pub fn at(tick: u64) -> Moment {
    Moment { tick, micros: (tick + 1) * 250_000 }
}

pub fn names() -> Names {
    let strings = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let guard = BrainNames::new("guard".into(), strings(&["root", "見張り"]));
    Names::new(strings(&["patrol", "flee", "eat", "flinch"]), vec![guard])
}

pub fn spawned(name: Option<&str>) -> Event {
    Event::Spawned(Box::new(Identity::new(0, u64::MAX, name.map(String::from))))
}

/// Ann changes action on each of 40 ticks; Bob does one of everything else.
pub fn records() -> Vec<Record> {
    let mut bob = vec![
        Event::Started { node: 1000, action: 2 },
        Event::Marker { node: 1 },
        Event::Planned { goal: 3, steps: 500 },
        Event::Searched { goal: 3, found: true },
        Event::StopTimedOut { action: 1 },
        Event::Held { node: 1 },
        Event::Resumed,
        Event::Paused,
        Event::Unpaused,
        Event::Activity(Activity::Busy),
        Event::Entered { nodes: 3 },
        Event::Finished { node: 1000, action: 2, success: false },
        Event::Started { node: 1, action: 0 },
        Event::Finished { node: 1, action: 0, success: true },
        Event::BrainChanged { brain: 0 },
        Event::Despawned,
    ]
    .into_iter();
    let mut records = Vec::new();
    for tick in 0..40 {
        let mut push = |agent, event| records.push(Record::new(at(tick), agent, event));
        let (next, last) = (tick as u32 % 2, (tick as u32 + 1) % 2);
        if tick == 0 {
            push(ANN, spawned(Some("ann")));
            push(BOB, spawned(None));
            push(BOB, Event::Chose { candidate: u64::MAX });
            push(BOB, Event::ChosePoint { index: 255, position: [-1.5, 0.0, f32::MAX] });
        } else {
            push(ANN, Event::Stopped { node: last, action: last, reason: StopReason::Outscored });
        }
        push(ANN, Event::Started { node: next, action: next });
        bob.next().into_iter().for_each(|event| push(BOB, event));
    }
    records
}

/// The records in four chunks, each after a keyframe.
pub fn log() -> Vec<u8> {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    let (mut roster, mut batch) = (Roster::default(), RecordBatch::new(at(0)));
    for part in records().chunk_by(|a, b| a.at.tick / 10 == b.at.tick / 10) {
        let start = batch.span().last;
        writer.write_names(start, &names()).unwrap();
        writer.write_roster(start, &roster).unwrap();
        writer.write_chunk(ChunkKind::Keyframe, start.into(), &[7; 100]).unwrap();
        for record in part {
            batch.advance(record.at);
            batch.push(record.agent, &record.event);
            roster.apply(record);
        }
        writer.write_records(&batch).unwrap();
        batch.clear();
    }
    writer.write_end(at(39)).unwrap();
    writer.into_sink()
}

pub fn read(bytes: &[u8]) -> Result<(Vec<Record>, DamageReport), LogError> {
    let mut reader = LogReader::new(bytes)?;
    let mut all = Vec::new();
    while let Some((_, content)) = reader.next_chunk()? {
        if let Content::Records(records) = content {
            all.extend(records);
        }
    }
    Ok((all, reader.damage().clone()))
}

pub fn open(bytes: &[u8]) -> Result<IndexedLog<std::io::Cursor<&[u8]>>, LogError> {
    IndexedLog::open(std::io::Cursor::new(bytes))
}

pub fn diagnose(bytes: &[u8]) -> Result<Vec<Finding>, LogError> {
    Diagnosis::analyse(&mut LogReader::new(bytes)?, DiagnosisSettings::default())
}
