use ai_diagnosis::internal::*;
use ai_diagnosis::*;

use crate::sample::*;

#[test]
fn every_record_reads_back_as_written() {
    let (read, damage) = read(&log()).unwrap();
    assert_eq!(read, records());
    assert!(damage.is_empty());
}

#[test]
fn a_finding_from_a_log_carries_names_ticks_and_times() {
    let [finding] = &diagnose(&log()).unwrap()[..] else { panic!("one finding") };
    assert_eq!(
        finding.to_string(),
        "flapping: ann: 38 returns to patrol, flee in 9.2 s, ticks 2 to 39 (00:00.750 to 00:10.000)"
    );
    assert_eq!((finding.brain.as_str(), finding.entity), ("guard", Some(u64::MAX)));
}

#[test]
fn an_empty_log_is_no_data() {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    writer.write_end(at(0)).unwrap();
    for bytes in [Vec::new(), writer.into_sink()] {
        assert!(diagnose(&bytes).unwrap_err().to_string().starts_with("no data"));
    }
}

#[test]
fn other_files_and_newer_formats_are_refused() {
    assert!(matches!(read(b"wily: 1\nkeys: {}\n"), Err(LogError::NotALog)));
    let mut newer = log();
    newer[8] = 3;
    assert!(matches!(read(&newer), Err(LogError::Version(3))));
}

#[test]
fn a_chunk_over_the_limit_is_refused_and_nothing_is_written() {
    let mut writer = LogWriter::without_preamble(Vec::new());
    let payload = vec![0; ChunkKind::Decisions.max_bytes() + 1];
    let error = writer.write_chunk(ChunkKind::Decisions, Span::default(), &payload).unwrap_err();
    assert!(error.to_string().contains("over the limit of 16777216"));
    assert!(writer.into_sink().is_empty());
}
