//! A game with its debug channel on. An input is a byte of switches, and then requests, one to a line.

use ai_core::{Library, World};
use ai_debug::{CHANNEL_VERSION, Debugger};

use crate::host;

/// The channel's.
pub const TOKEN: &str = "token";

/// The game's.
pub fn library() -> Library {
    Library::from_yaml(include_str!("../../crates/ai-core/tests/town/town.yaml")).unwrap()
}

/// The game after a few frames, so that there are records to ask for.
pub fn game(library: &Library) -> (World, Debugger) {
    let (mut world, mut debugger) = (host::populate(library), Debugger::default());
    debugger.channel.enabled = true;
    debugger.channel.set_token(TOKEN).unwrap();
    debugger.diagnosis.idle_time /= 100;
    (debugger.diagnosis.flapping_returns, debugger.diagnosis.stuck_failures) = (1, 1);
    debugger.update(&mut world).unwrap();
    host::play(&mut world, &[0.5, 0.5]);
    debugger.update(&mut world).unwrap();
    (world, debugger)
}

/// A line that begins like JSON gets a true header and the token. Any other is sent as it is.
pub fn frame(line: &[u8], token: &str) -> Vec<u8> {
    if !matches!(line.first(), Some(b'{' | b'"')) {
        return line.to_vec();
    }
    let lengths = [&(token.len() as u16).to_le_bytes()[..], &(line.len() as u32).to_le_bytes()].concat();
    [b"WILY", &CHANNEL_VERSION.to_le_bytes()[..], &lengths, token.as_bytes(), line].concat()
}
