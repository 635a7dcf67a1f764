//! Goes through the log behind the page, which need not wait for it, and keeps up as it grows: diagnoses it, and
//! leaves waypoints. Keyframes may be many minutes apart, which is too far to play at each scrub.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ai_debug::Replay;
use ai_debug::internal::Waypoints;
use ai_diagnosis::{DamageKind, DamageReport, Diagnosis, LogError, LogReader};
use anyhow::Result;

use super::{Findings, Spool};
use crate::viewer::api::Notice;
use crate::viewer::lock;

const MOST_WAYPOINTS: usize = 256;
/// What their saves may take in all.
const WAYPOINT_BYTES: usize = 256 << 20;
const LEAST_WAYPOINT_TICKS: u64 = 32;
const LOOK_EVERY: Duration = Duration::from_millis(250);
const DAMAGE_LISTED: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Diagnosing {
    Here,
    /// A game diagnoses itself, and began to before the viewer came.
    Elsewhere,
}

#[derive(Default)]
pub(super) struct Scouted {
    pub diagnosed: f64,
    pub indexed: f64,
    pub findings: Arc<Findings>,
    pub findings_version: u64,
    pub notices: Vec<Notice>,
}

impl Scouted {
    pub fn set_findings(&mut self, findings: Arc<Findings>) {
        self.findings_version += u64::from(!findings.is_same_as(&self.findings));
        self.findings = findings;
    }
}

struct Scout {
    spool: Spool,
    found: Arc<Mutex<Scouted>>,
    diagnosis: Option<(Diagnosis, LogReader<Spool>)>,
    replay: Replay<Spool>,
    waypoints: Waypoints,
    waypoint_count: usize,
    next_waypoint: u64,
}

/// The scout goes on for as long as what it returns is kept.
pub(super) fn send(
    mut replay: Replay<Spool>,
    spool: &Spool,
    waypoints: &Waypoints,
    diagnosing: Diagnosing,
) -> Result<Arc<Mutex<Scouted>>> {
    let is_here = diagnosing == Diagnosing::Here;
    let notices = Vec::from_iter(damage_notice(replay.log().damage(), !is_here));
    let diagnosed = if is_here { 0.0 } else { 1.0 };
    let found = Arc::new(Mutex::new(Scouted { diagnosed, notices, ..Scouted::default() }));
    let reader = is_here.then(|| LogReader::seekable(spool.reader())).transpose()?;
    let scout = Scout {
        spool: spool.reader(),
        found: found.clone(),
        diagnosis: reader.map(|reader| (Diagnosis::default(), reader)),
        next_waypoint: replay.log().span().first.tick,
        replay,
        waypoints: waypoints.clone(),
        waypoint_count: 0,
    };
    std::thread::Builder::new().spawn(move || scout.run())?;
    Ok(found)
}

impl Scout {
    fn is_wanted(&self) -> bool {
        Arc::strong_count(&self.found) > 1
    }

    fn run(mut self) {
        let mut seen = None;
        while self.is_wanted() {
            let bytes = self.spool.published();
            if seen != Some(bytes) {
                self.diagnose(bytes, seen.is_some());
                self.leave_waypoints(seen.is_some());
            }
            seen = Some(bytes);
            std::thread::sleep(LOOK_EVERY);
        }
    }

    fn diagnose(&mut self, bytes: u64, has_grown: bool) {
        let Some((diagnosis, log)) = &mut self.diagnosis else { return };
        let mut read = || {
            log.go_on()?;
            while diagnosis.read_chunk(log)? {
                if !has_grown {
                    lock(&self.found).diagnosed = (log.position() as f64 / bytes as f64).min(0.99);
                }
            }
            Ok::<_, LogError>(())
        };
        let failure = read().err().map(|error| Notice::DiagnosisStopped { cause: error.to_string() });
        let findings = Arc::new(diagnosis.findings().iter().collect());
        let found = &mut *lock(&self.found);
        found.notices = damage_notice(log.damage(), has_grown).into_iter().chain(failure).collect();
        found.set_findings(findings);
        found.diagnosed = 1.0;
    }

    fn leave_waypoints(&mut self, has_grown: bool) {
        // Whoever asks for a frame is told of a log that cannot be read.
        _ = self.replay.grow();
        let (first, last) = (self.replay.log().span().first.tick, self.replay.log().span().last.tick);
        while self.next_waypoint < last && self.is_wanted() {
            let size =
                self.replay.seek(self.next_waypoint).is_ok().then(|| self.replay.leave_waypoint()).flatten();
            let most = (WAYPOINT_BYTES / size.unwrap_or(0).max(1)).clamp(1, MOST_WAYPOINTS);
            self.waypoint_count += usize::from(size.is_some());
            if self.waypoint_count > most + 1 {
                self.waypoint_count = self.waypoints.thin();
            }
            if !has_grown {
                lock(&self.found).indexed = (self.next_waypoint - first) as f64 / (last - first) as f64;
            }
            let spacing = (last - first).div_ceil(most as u64).max(LEAST_WAYPOINT_TICKS);
            self.next_waypoint = self.next_waypoint.saturating_add(spacing);
        }
        lock(&self.found).indexed = 1.0;
    }
}

/// A log that is being written has no end yet, and that is no damage.
pub fn damage_notice(damage: &DamageReport, is_being_written: bool) -> Option<Notice> {
    let (ends, places): (Vec<_>, Vec<_>) =
        damage.places().iter().partition(|place| is_being_written && place.kind == DamageKind::CutShort);
    let places = Vec::from_iter(places.into_iter().take(DAMAGE_LISTED).map(ToString::to_string));
    let more = damage.count() - (ends.len() + places.len()) as u64;
    (!places.is_empty()).then_some(Notice::Damaged { places, more })
}
