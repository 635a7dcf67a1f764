//! Finding the agents that misbehave, in a log or in a running world.

use std::mem::MaybeUninit;

use crate::boundary::{
    Arena, Poison, WilyBool, WilyStatus, WilyText, create, destroy, enter, fetch, fill, growable, guard,
    owner,
};
use crate::ids::{WilyAgent, WilyEntity};
use crate::world::WilyWorld;

/// One of WILY_SYMPTOM_*. Later versions may add more.
pub type WilySymptom = u32;

/// None of those below.
pub const WILY_SYMPTOM_OTHER: WilySymptom = 0;
/// It keeps going back to actions that it did not finish.
pub const WILY_SYMPTOM_FLAPPING: WilySymptom = 1;
/// One action fails again and again, and nothing else is tried.
pub const WILY_SYMPTOM_STUCK_FAILING: WilySymptom = 2;
/// It runs nothing.
pub const WILY_SYMPTOM_IDLE: WilySymptom = 3;
/// It enters many nodes on every tick.
pub const WILY_SYMPTOM_THRASHING: WilySymptom = 4;
/// An action or an `until` has lasted far longer than its other runs, and has not ended.
pub const WILY_SYMPTOM_HUNG: WilySymptom = 5;
/// It keeps giving up on a GOAP action whose effects do not come.
pub const WILY_SYMPTOM_UNDELIVERED: WilySymptom = 6;
/// Its queries keep expiring.
pub const WILY_SYMPTOM_UNANSWERED: WilySymptom = 7;

/// The thresholds of the symptoms. Times are in seconds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyDiagnosisSettings {
    /// Set by wily_diagnosis_settings_init.
    size: usize,
    /// This many returns within `flapping_window` are flapping. The default is 6.
    flapping_returns: u32,
    /// This many failures of one action in a row are stuck failing. The default is 5.
    stuck_failures: u32,
    /// The default is 5.
    flapping_window: f64,
    /// This long with nothing running is idle. The default is 5.
    idle_time: f64,
    /// This many nodes entered per tick, on average over `thrashing_window`, are thrashing. The default is 8.
    thrashing_nodes: f64,
    /// The default is 2.
    thrashing_window: f64,
    /// A run that has lasted this long may be hung. The default is 30.
    hung_time: f64,
    /// It must also have lasted this many times the longest run of its node that ended by itself. The default is 10.
    hung_factor: f64,
    /// There must have been this many of those. The default is 20.
    hung_runs: u32,
    /// Giving up on one GOAP action this many times, with no delivery between, is undelivered. The default is 3.
    undelivered_times: u32,
    /// One kind of query that expires in this many ticks, each within `unanswered_gap` of the last, is unanswered. The
    /// default is 5.
    unanswered_times: u32,
    padding: u32,
    /// The default is 30.
    unanswered_gap: f64,
}
growable!(WilyDiagnosisSettings after thrashing_window);

impl Default for WilyDiagnosisSettings {
    fn default() -> Self {
        Self {
            size: size_of::<Self>(),
            flapping_returns: 0,
            stuck_failures: 0,
            flapping_window: 0.0,
            idle_time: 0.0,
            thrashing_nodes: 0.0,
            thrashing_window: 0.0,
            hung_time: 0.0,
            hung_factor: 0.0,
            hung_runs: 0,
            undelivered_times: 0,
            unanswered_times: 0,
            padding: 0,
            unanswered_gap: 0.0,
        }
    }
}

/// One episode of one symptom in one agent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyFinding {
    /// Its id in the world that was watched.
    agent: WilyAgent,
    /// Zero if damage hid it.
    entity: WilyEntity,
    /// The agent's name, or else its id.
    name: WilyText,
    /// Empty if damage hid it.
    brain: WilyText,
    /// What was counted, in words.
    summary: WilyText,
    /// The actions involved, at most eight.
    actions: *const WilyText,
    action_count: usize,
    /// What was counted: returns, failures, whole seconds idle or hung, nodes entered, times given up, or ticks in which a
    /// query expired.
    count: u64,
    first_tick: u64,
    last_tick: u64,
    first_micros: u64,
    last_micros: u64,
    symptom: WilySymptom,
    /// Whether more of the same would still have joined this episode.
    is_ongoing: WilyBool,
}

/// Findings, in order of time.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyFindings {
    items: *const WilyFinding,
    count: usize,
    /// What the findings leave out: each of the first hundred parts of a log that could not be read, or how many
    /// of a running world's findings were dropped and how many of its ticks had no update.
    damage: *const WilyText,
    damage_count: usize,
}

/// What was found in one log.
pub struct WilyDiagnosis {
    findings: WilyFindings,
    _arena: Arena,
    poison: Poison,
}
owner!(WilyDiagnosis, "the diagnosis");

/// Fills in the defaults. Pass `sizeof(WilyDiagnosisSettings)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_diagnosis_settings_init(
    out_settings: *mut WilyDiagnosisSettings,
    size: usize,
) -> WilyStatus {
    // SAFETY: the header requires a struct of the size that is given.
    unsafe { fill(out_settings, size, || debug_only! { Ok(full::defaults()) }) }
}

/// Reads a whole log, and skips any damage. One that cannot be read at all gives WILY_ERROR_INVALID_DATA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_diagnosis_create(
    log: *const u8,
    byte_count: usize,
    optional_settings: *const WilyDiagnosisSettings,
    out_diagnosis: Option<&mut MaybeUninit<*mut WilyDiagnosis>>,
) -> WilyStatus {
    create(out_diagnosis, || {
        debug_only! {
            // SAFETY: the header requires an array of that length.
            let log = unsafe { crate::boundary::array(log, byte_count, "`log`") }?;
            // SAFETY: the header requires a struct of the size that is given.
            let given = unsafe { crate::boundary::optional_settings(optional_settings, full::defaults()) }?;
            full::analyse(std::io::Cursor::new(log), full::thresholds(given)?)
        }
    })
}

/// As wily_diagnosis_create, reading a file a chunk at a time. The path is UTF-8 on every system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_diagnosis_create_from_file(
    path: WilyText,
    optional_settings: *const WilyDiagnosisSettings,
    out_diagnosis: Option<&mut MaybeUninit<*mut WilyDiagnosis>>,
) -> WilyStatus {
    create(out_diagnosis, || {
        debug_only! {
            let path = path.get("`path`")?;
            let file = std::fs::File::open(path).map_err(super::tools::cannot(format_args!("open {path}")))?;
            // SAFETY: the header requires a struct of the size that is given.
            let given = unsafe { crate::boundary::optional_settings(optional_settings, full::defaults()) }?;
            full::analyse(file, full::thresholds(given)?)
        }
    })
}

/// What it found. Valid until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnosis_get_findings(
    diagnosis: Option<&WilyDiagnosis>,
    out_findings: Option<&mut MaybeUninit<WilyFindings>>,
) -> WilyStatus {
    fetch(out_findings, || debug_only! { Ok(enter(diagnosis)?.findings) })
}

/// Frees a diagnosis and its findings.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnosis_destroy(diagnosis: Option<Box<WilyDiagnosis>>) {
    destroy(diagnosis);
}

/// Begins diagnosing the running world afresh. The channel and WILY_CATEGORY_FINDINGS also do so while they are on.
/// From now on, call wily_debugger_update once a frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_diagnosis_start_live(
    world: Option<&mut WilyWorld>,
    optional_settings: *const WilyDiagnosisSettings,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            // SAFETY: the header requires a struct of the size that is given.
            let given = unsafe { crate::boundary::optional_settings(optional_settings, full::defaults()) }?;
            tools.debugger.diagnosis = full::thresholds(given)?;
            tools.debugger.recorder.start_live_diagnosis(core, tools.debugger.diagnosis.clone());
            Ok(())
        }
    })
}

/// Ends what wily_diagnosis_start_live began, and forgets its findings.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnosis_stop_live(world: Option<&mut WilyWorld>) -> WilyStatus {
    guard(|| {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            tools.debugger.recorder.stop_live_diagnosis(core);
            Ok(())
        }
    })
}

/// The running world's findings as of the last wily_debugger_update. There are none while nothing diagnoses it.
/// Of those that have ended it keeps the latest 16,384, and `damage` says how many came before them.
/// Valid until the next wily_diagnosis_get_live on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_diagnosis_get_live(
    world: Option<&mut WilyWorld>,
    out_findings: Option<&mut MaybeUninit<WilyFindings>>,
) -> WilyStatus {
    fetch(out_findings, || {
        debug_only! {
            let tools = &mut enter(world)?.tools;
            let live = tools.debugger.recorder.live();
            let findings = live.map(|live| live.findings()).unwrap_or_default();
            let omissions = live.into_iter().flat_map(|live| live.omissions());
            Ok(full::describe(&findings, omissions, tools.findings.emptied()))
        }
    })
}

#[cfg(feature = "debug")]
mod full {
    use std::fmt::Display;
    use std::io::{Read, Seek};
    use std::time::Duration;

    use ai_core::AgentId;
    use ai_diagnosis::{Diagnosis, DiagnosisSettings, Finding, LogReader, Symptom};

    use super::*;
    use crate::boundary::{Error, Result, WILY_ERROR_INVALID_ARGUMENT};
    use crate::ids::or_zero;

    pub(super) fn defaults() -> WilyDiagnosisSettings {
        let from = DiagnosisSettings::default();
        WilyDiagnosisSettings {
            flapping_returns: from.flapping_returns,
            stuck_failures: from.stuck_failures,
            flapping_window: from.flapping_window.as_secs_f64(),
            idle_time: from.idle_time.as_secs_f64(),
            thrashing_nodes: from.thrashing_nodes,
            thrashing_window: from.thrashing_window.as_secs_f64(),
            hung_time: from.hung_time.as_secs_f64(),
            hung_factor: from.hung_factor,
            hung_runs: from.hung_runs,
            undelivered_times: from.undelivered_times,
            unanswered_times: from.unanswered_times,
            unanswered_gap: from.unanswered_gap.as_secs_f64(),
            ..Default::default()
        }
    }

    pub(super) fn thresholds(given: Option<WilyDiagnosisSettings>) -> Result<DiagnosisSettings> {
        let refuse = |name: &str, number: f64| {
            Error::new(
                WILY_ERROR_INVALID_ARGUMENT,
                format_args!("`{name}` must be finite and not negative, not {number}"),
            )
        };
        let duration =
            |name, seconds| Duration::try_from_secs_f64(seconds).map_err(|_| refuse(name, seconds));
        let mut thresholds = DiagnosisSettings::default();
        if let Some(given) = given {
            for (name, number) in
                [("thrashing_nodes", given.thrashing_nodes), ("hung_factor", given.hung_factor)]
            {
                if !(0.0..f64::INFINITY).contains(&number) {
                    return Err(refuse(name, number));
                }
            }
            thresholds.flapping_returns = given.flapping_returns;
            thresholds.stuck_failures = given.stuck_failures;
            thresholds.flapping_window = duration("flapping_window", given.flapping_window)?;
            thresholds.idle_time = duration("idle_time", given.idle_time)?;
            thresholds.thrashing_nodes = given.thrashing_nodes;
            thresholds.thrashing_window = duration("thrashing_window", given.thrashing_window)?;
            thresholds.hung_time = duration("hung_time", given.hung_time)?;
            thresholds.hung_factor = given.hung_factor;
            thresholds.hung_runs = given.hung_runs;
            thresholds.undelivered_times = given.undelivered_times;
            thresholds.unanswered_times = given.unanswered_times;
            thresholds.unanswered_gap = duration("unanswered_gap", given.unanswered_gap)?;
        }
        Ok(thresholds)
    }

    pub(super) fn analyse(log: impl Read + Seek, thresholds: DiagnosisSettings) -> Result<WilyDiagnosis> {
        let (mut log, arena) = (LogReader::seekable(log)?, Arena::default());
        let findings = describe(&Diagnosis::analyse(&mut log, thresholds)?, log.damage().places(), &arena);
        Ok(WilyDiagnosis { findings, _arena: arena, poison: Poison::default() })
    }

    pub(super) fn describe(
        findings: &[Finding],
        damage: impl IntoIterator<Item: Display>,
        arena: &Arena,
    ) -> WilyFindings {
        let (items, count) = arena.array(findings.iter().map(|finding| describe_one(finding, arena)));
        let (damage, damage_count) = arena.texts(damage);
        WilyFindings { items, count, damage, damage_count }
    }

    fn describe_one(finding: &Finding, arena: &Arena) -> WilyFinding {
        let (actions, action_count) = arena.texts(&finding.actions);
        WilyFinding {
            agent: or_zero(AgentId::from_parts(finding.agent.slot as usize, finding.agent.generation)),
            entity: finding.entity.unwrap_or(0),
            name: arena.text(&finding.name),
            brain: arena.text(&finding.brain),
            summary: arena.text(finding.summary()),
            actions,
            action_count,
            count: finding.count,
            first_tick: finding.first.tick,
            last_tick: finding.last.tick,
            first_micros: finding.first.micros,
            last_micros: finding.last.micros,
            symptom: match finding.symptom {
                Symptom::Flapping => WILY_SYMPTOM_FLAPPING,
                Symptom::StuckFailing => WILY_SYMPTOM_STUCK_FAILING,
                Symptom::Idle => WILY_SYMPTOM_IDLE,
                Symptom::Thrashing => WILY_SYMPTOM_THRASHING,
                Symptom::Hung => WILY_SYMPTOM_HUNG,
                Symptom::Undelivered => WILY_SYMPTOM_UNDELIVERED,
                Symptom::Unanswered => WILY_SYMPTOM_UNANSWERED,
                _ => WILY_SYMPTOM_OTHER,
            },
            is_ongoing: finding.ongoing.into(),
        }
    }
}
