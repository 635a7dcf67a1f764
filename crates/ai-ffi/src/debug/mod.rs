//! The debugger, the recorder and diagnosis. Each world has its own, so they are reached through it.
//!
//! Types and exports are the same in every build. The body of each export is inside `debug_only!`, and what those
//! bodies need is in a module named `full`.

#![cfg_attr(not(feature = "debug"), allow(unused, reason = "the exports stay, without their bodies"))]

/// Its contents, or else the error of a build without the debugger.
macro_rules! debug_only {
    ($($body:tt)*) => {{
        #[cfg(feature = "debug")]
        { $($body)* }
        #[cfg(not(feature = "debug"))]
        { Err($crate::debug::unsupported()) }
    }};
}

pub(crate) mod breakpoints;
pub(crate) mod channel;
pub(crate) mod diagnosis;
pub(crate) mod outline;
pub(crate) mod overlay;
pub(crate) mod recorder;
pub(crate) mod snapshot;
#[cfg(feature = "debug")]
pub(crate) mod tools;

use std::mem::MaybeUninit;

use crate::boundary::{WilyBool, WilyStatus, WilyText, enter, fetch, guard};
use crate::world::WilyWorld;

/// Stands for a node's number where there is no node.
pub const WILY_NO_NODE: u32 = 0xffff_ffff;

#[cfg(not(feature = "debug"))]
fn unsupported() -> crate::boundary::Error {
    use crate::boundary::{Error, WILY_ERROR_UNSUPPORTED};
    Error::new(WILY_ERROR_UNSUPPORTED, "unsupported: this library was built without the debugger")
}

/// Whether this library has the debugger. Without it wily_channel_handle answers as a disabled channel does, and
/// the other calls on the debugger, overlay, channel, breakpoints, recorder, diagnosis, snapshots and outlines
/// return WILY_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub extern "C" fn wily_debugger_is_supported() -> WilyBool {
    cfg!(feature = "debug").into()
}

/// Call it once a frame, also while the game is paused, if the channel, the recorder or findings are on. It feeds
/// the recorder and the live diagnosis, and answers TCP clients without ever waiting for one.
///
/// An error is the recorder's, and ends only the recording: WILY_ERROR_IO, or WILY_ERROR_REFUSED if the world has
/// outgrown its ring, or if more has happened since the last update than the 64 MiB, and 2 KiB for each agent,
/// that a world keeps. With no recording and no wily_diagnosis_start_live, the calls may stop at any time.
#[unsafe(no_mangle)]
pub extern "C" fn wily_debugger_update(world: Option<&mut WilyWorld>) -> WilyStatus {
    guard(|| {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            Ok(tools.debugger.update(core)?)
        }
    })
}

/// What clients and the overlay's legend call the world, which tells apart the worlds of one process.
#[unsafe(no_mangle)]
pub extern "C" fn wily_debugger_set_name(world: Option<&mut WilyWorld>, name: WilyText) -> WilyStatus {
    guard(|| {
        debug_only! {
            name.get("`name`")?.clone_into(&mut enter(world)?.tools.debugger.name);
            Ok(())
        }
    })
}

/// Tells clients why an edit of the assets was not taken up, until the world's next reload.
#[unsafe(no_mangle)]
pub extern "C" fn wily_debugger_report_refused_reload(
    world: Option<&mut WilyWorld>,
    cause: WilyText,
) -> WilyStatus {
    guard(|| {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            tools.debugger.report_refused_reload(core, cause.get("`cause`")?);
            Ok(())
        }
    })
}

/// Puts any request of the channel to the world, as JSON, for a panel in this process. It needs no token, has
/// control, and works while the channel is off. For example, `"status"` or `{"roster": {"search": "guard"}}`.
/// Valid until the next wily_debugger_ask on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_debugger_ask(
    world: Option<&mut WilyWorld>,
    json: WilyText,
    out_json: Option<&mut MaybeUninit<WilyText>>,
) -> WilyStatus {
    fetch(out_json, || {
        debug_only! {
            let WilyWorld { core, tools, .. } = &mut *enter(world)?;
            tools.ask(core, json.get("`json`")?)
        }
    })
}
