//! The symptoms that a brain brings on itself, while its host writes nothing and every action succeeds.

use ai_core::WorldError;
use ai_debug::Recorder;
use ai_diagnosis::{DiagnosisSettings, Event, Finding, Symptom};

use crate::host::{Game, Host};
use crate::play::{Habit, Turn};

/// Long enough for what the host did before to have worn off, and for a symptom to be counted after that.
const QUIET_MICROS: u64 = 20_000_000;
/// Naming this many nodes for a diagnosis costs about as much as a tick.
const NAMES_PER_TICK: u64 = 8;

/// A symptom at one place of the brain.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub symptom: Symptom,
    pub nodes: Vec<String>,
    pub summary: String,
}

impl Sighting {
    /// Whether it is the same symptom, at one of the same nodes if it has any.
    pub fn is_like(&self, other: &Self) -> bool {
        let overlaps = self.nodes.iter().any(|node| other.nodes.contains(node));
        self.symptom == other.symptom && (overlaps || self.nodes == other.nodes)
    }
}

pub(crate) fn quiet_turn(game: &Game) -> Turn {
    Turn { acts: Vec::new(), pause: game.ticks(QUIET_MICROS), habit: Habit::Obliging }
}

/// Plays the quiet turn, and gives the symptoms that still go on at its end.
pub(crate) fn while_quiet(game: &Game, host: &mut Host) -> Result<Vec<Sighting>, WorldError> {
    let mut recorder = Recorder::default();
    recorder.start_live_diagnosis(&mut host.probe.world, DiagnosisSettings::default());
    host.work += game.specimen.nodes.len() as u64 / NAMES_PER_TICK;
    // With no log to write, an update cannot fail.
    let is_possible = host.play_watched(&quiet_turn(game), |world| drop(recorder.update(world)))?;
    // A plan counts on the game for its effects, so a host that writes nothing is at fault, and not the brain.
    let is_let_down = |event: &Event| matches!(event, Event::Missed { .. });
    let live =
        recorder.live().filter(|live| is_possible && !live.records_since(0).any(|it| is_let_down(&it.event)));
    let findings = live.map(|live| live.findings()).unwrap_or_default();
    recorder.stop_live_diagnosis(&mut host.probe.world);
    let sighting = |finding: Finding| Sighting {
        symptom: finding.symptom,
        summary: finding.summary(),
        nodes: finding.nodes,
    };
    Ok(findings.into_iter().filter(|finding| finding.ongoing).map(sighting).collect())
}
