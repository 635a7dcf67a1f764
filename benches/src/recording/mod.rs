//! guard-busy recorded to a file, and that file diagnosed and replayed: at the workload's length, and at ten times it.

pub mod attached;
pub mod kept;

use std::fs::File;
use std::rc::Rc;
use std::time::Duration;

use ai_debug::{Recorder, RecorderSettings, Replay, capture};
use ai_diagnosis::{ChunkKind, Diagnosis, IndexedLog, LogReader};
use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::guard::{BusyScript, CalmScript, Game, Script};
use crate::harness::{HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::writes::AGENTS;

const BYTES_PER_RECORD: &str = "decision_bytes_per_record";
const FILE_MEGABYTES: &str = "file_mb";
const HEAP_MEGABYTES: &str = "heap_mb";

pub fn workload(length: Length) -> Result<Workload> {
    let script = Rc::new(BusyScript::new(length));
    let [short, long] = Log::short_and_long(&script, length)?;
    let run = |name, frames, settings| {
        let script = Rc::clone(&script);
        Runner::new(name, move || Ok(play(&script, frames, settings)?.0))
    };
    let (usual, mut smallest) = (RecorderSettings::default(), RecorderSettings::default());
    smallest.compress_bytes_per_tick = u64::MAX;
    let runners = vec![
        run("wily", short.frames, None),
        run("record", short.frames, Some(usual)),
        run("record-smallest", short.frames, Some(smallest)),
        run("record-10x", long.frames, Some(usual)),
        Runner::new("diagnose", move || diagnose(&short)),
        Runner::new("diagnose-10x", move || diagnose(&long)),
    ];
    let targets = vec![
        Target::within("record", 2.0, "wily"),
        Target::within("diagnose", 2.0, "wily"),
        Target::at_most("diagnose", 12.0, BYTES_PER_RECORD),
        Target::within("record-10x", 1.0, "record"),
        Target::within("diagnose-10x", 1.0, "diagnose"),
    ];
    Ok(Workload { runners, targets })
}

/// guard-calm, whose log must have no finding.
pub fn calm(length: Length) -> Result<Workload> {
    let script = Rc::new(CalmScript::new(length));
    let (frames, plain) = (script.frames(), Rc::clone(&script));
    let record = move || {
        let (sample, log) = play(&script, frames, Some(RecorderSettings::default()))?;
        let findings = Diagnosis::analyse(&mut LogReader::new(File::open(&log.file)?)?, Default::default())?;
        findings
            .first()
            .map_or(Ok(sample), |first| bail!("{} findings in a healthy run, as {first}", findings.len()))
    };
    let runners =
        vec![Runner::new("wily", move || Ok(play(&plain, frames, None)?.0)), Runner::new("record", record)];
    Ok(Workload { runners, targets: Vec::new() })
}

/// What `wily why` does, at ticks spread evenly over a log of each length.
pub fn why(length: Length) -> Result<Workload> {
    let [short, long] = Log::short_and_long(&BusyScript::new(length), length)?;
    let runners =
        vec![Runner::new("why", move || ask_why(&short)), Runner::new("why-10x", move || ask_why(&long))];
    Ok(Workload { runners, targets: vec![Target::within("why-10x", 2.0, "why")] })
}

fn ask_why(log: &Log) -> Result<Sample> {
    const QUESTIONS: usize = 7;
    let (mut total, mut longest) = (Duration::ZERO, Duration::ZERO);
    for question in 1..=QUESTIONS {
        let (tick, before) = ((log.frames * question / QUESTIONS - 1) as u64, total);
        let snapshot = timed(&mut total, || -> Result<_> {
            let mut replay = Replay::open(File::open(&log.file)?)?;
            let world = replay.seek(tick)?;
            Ok(capture(world, world.agent_of(question as u64).context("the agent is missing")?)?)
        })?;
        ensure!(
            snapshot.tick == tick && snapshot.agent.action.is_some(),
            "the snapshot of tick {tick} is wrong"
        );
        longest = longest.max(total - before);
    }
    Ok(Sample::new(total, QUESTIONS).with("longest_ms", longest.as_secs_f64() * 1e3))
}

struct Log {
    file: NamedTempFile,
    frames: usize,
}

impl Log {
    fn short_and_long(script: &BusyScript, length: Length) -> Result<[Self; 2]> {
        let record = |frames| play(script, frames, Some(RecorderSettings::default())).map(|(_, log)| log);
        let times = if length == Length::Full { 10 } else { 2 };
        Ok([record(script.frames())?, record(script.frames() * times)?])
    }
}

/// The time includes the first keyframe, the system's writes, and closing the log.
fn play<const SHORTEST: u32, const SPREAD: u32>(
    script: &Script<SHORTEST, SPREAD>,
    frames: usize,
    settings: Option<RecorderSettings>,
) -> Result<(Sample, Log)> {
    let (mut game, file, mut time) = (Game::new(script)?, NamedTempFile::new()?, Duration::ZERO);
    let heap = HeapMark::now();
    let growth = timed(&mut time, || -> Result<f64> {
        let mut recorder = settings.map(Recorder::new);
        if let Some(recorder) = &mut recorder {
            recorder.start(game.world(), file.reopen()?)?;
        }
        for _ in 0..frames {
            game.play_frame()?;
            recorder.iter_mut().try_for_each(|recorder| recorder.update(game.world()))?;
        }
        let growth = heap.bytes_for_each(1_000_000);
        recorder.iter_mut().try_for_each(|recorder| recorder.stop(game.world()))?;
        Ok(growth)
    })?;
    let size = file.as_file().metadata()?.len() as f64 / 1e6;
    let sample = Sample::new(time, frames * AGENTS).with(HEAP_MEGABYTES, growth).with(FILE_MEGABYTES, size);
    Ok((sample, Log { file, frames }))
}

/// As `wily diagnose` does it.
fn diagnose(log: &Log) -> Result<Sample> {
    let (heap, mut time) = (HeapMark::now(), Duration::ZERO);
    let (records, growth) = timed(&mut time, || -> Result<_> {
        let (mut reader, mut diagnosis) = (LogReader::new(File::open(&log.file)?)?, Diagnosis::default());
        let mut findings = 0;
        while diagnosis.read_chunk(&mut reader)? {
            findings += diagnosis.take_ended().len();
        }
        findings += diagnosis.findings().len();
        ensure!(
            reader.damage().is_empty() && diagnosis.now().tick + 1 == log.frames as u64,
            "the log is not whole"
        );
        // A short log ends before the five seconds over which returns are counted.
        let least = if log.frames >= 300 { AGENTS / 2 } else { AGENTS / 4 };
        ensure!(findings >= least, "guards this busy do flap, but there are only {findings} findings");
        Ok((diagnosis.records(), heap.bytes_for_each(1_000_000)))
    })?;
    let index = IndexedLog::open(File::open(&log.file)?)?;
    let decisions = index.chunks().iter().filter(|chunk| chunk.kind == ChunkKind::Decisions);
    let bytes: u64 = decisions.map(|chunk| chunk.size()).sum();
    let sample = Sample::new(time, log.frames * AGENTS).with(HEAP_MEGABYTES, growth);
    Ok(sample.with(BYTES_PER_RECORD, bytes as f64 / records as f64))
}
