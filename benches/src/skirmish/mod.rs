//! A game that Wily 1.0 can load too, from one host in C, on today's library and on that release's.

use anyhow::Result;

use crate::c::{Host, HostSource, Played};
use crate::game::OPENING;
#[cfg(feature = "debug")]
use crate::harness::WORST_OVER_MEDIAN;
use crate::harness::{FrameTimes, Length, RELEASE, Sample, Target, Workload};
use crate::hash::Agreement;
#[cfg(feature = "debug")]
use crate::log_file::{LOG_GB_AN_HOUR, with_log};

const AGENTS: usize = 2000;
const HOST: HostSource =
    HostSource { file: "skirmish/host.c", asset: "skirmish.yaml", numbers: &[("AGENTS", AGENTS)] };
const STARTS: &str = "starts_a_frame";

pub fn workload(length: Length) -> Result<Workload> {
    // Corrected rules may make the two libraries decide differently, so each has a checksum of its own.
    let (today, release) = (Agreement::default(), Agreement::default());
    let runners = vec![
        HOST.runner("wily", plain(length, today.clone())),
        HOST.runner_on_release(RELEASE, plain(length, release.clone())),
        #[cfg(feature = "debug")]
        HOST.runner("record", recorded(length, today)),
        #[cfg(feature = "debug")]
        HOST.runner_on_release("1.0-record", recorded(length, release)),
    ];
    let targets = vec![
        Target::faster("wily", 2.0, RELEASE),
        #[cfg(feature = "debug")]
        Target::at_most("record", 5.0, WORST_OVER_MEDIAN),
        #[cfg(feature = "debug")]
        Target::within("record", 0.5, "1.0-record").by(LOG_GB_AN_HOUR),
        Target::within("wily", 1.05, RELEASE).by(STARTS).required(),
        Target::within(RELEASE, 1.05, "wily").by(STARTS).required(),
    ];
    Ok(Workload { runners, targets })
}

fn frame_count(length: Length) -> u32 {
    if length == Length::Full { 3600 } else { 480 }
}

fn plain(length: Length, starts: Agreement) -> impl FnMut(&Host) -> Result<Sample> {
    let mut times = FrameTimes::default();
    move |host| sample(host.play(c"raider", frame_count(length), None)?, &starts, &mut times)
}

#[cfg(feature = "debug")]
fn recorded(length: Length, starts: Agreement) -> impl FnMut(&Host) -> Result<Sample> {
    let (mut times, frames) = (FrameTimes::default(), frame_count(length));
    move |host| {
        let folder = tempfile::tempdir()?;
        let log = folder.path().join("skirmish.wlog");
        let sample = sample(host.play(c"raider", frames, Some(&log))?, &starts, &mut times)?;
        with_log(sample, &log, frames, OPENING, length)
    }
}

fn sample(played: Played, starts: &Agreement, times: &mut FrameTimes) -> Result<Sample> {
    starts.verify(played.starts)?;
    let starts_a_frame = played.starts.count as f64 / played.frames.len() as f64;
    times.add_round(played.frames)?;
    let checksum = (played.starts.sum % 1_000_000) as f64;
    Ok(times.sample(OPENING, AGENTS).with(STARTS, starts_a_frame).with("checksum", checksum))
}
