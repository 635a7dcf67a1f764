//! No sequence of C calls panics, touches memory that is not its own, or changes a world by failing.
//!
//! Ids, numbers and texts may be anything. Pointers keep the header's contract: each is null or what it claims.

#![no_main]
#![allow(unsafe_code, reason = "this target is a C host")]

mod caller;
mod draw;
mod read;

#[allow(unused, clippy::all, clippy::undocumented_unsafe_blocks, reason = "build/main.rs writes it")]
mod wily {
    use std::ffi::c_void;

    use crate::caller::Caller;
    use crate::draw::Draw;
    use crate::read::{Read, Seen, read_all};

    include!(concat!(env!("OUT_DIR"), "/calls.rs"));
}

use arbitrary::Unstructured;
use caller::Caller;
use libfuzzer_sys::fuzz_target;
use libwily as _;

const MOST_CALLS: usize = 200;

fuzz_target!(init: stop_at_any_panic(), |input: &[u8]| {
    let mut caller = Caller::new(Unstructured::new(input));
    for _ in 0..MOST_CALLS {
        if caller.input.is_empty() {
            break;
        }
        match wily::CALLS.get(usize::from(caller.any::<u8>())) {
            Some((name, _)) => caller.call(name),
            None => caller.play_something(),
        }
    }
    caller.finish();
});

/// The library silences panics when it first makes an owner, and its guard then hides them.
fn stop_at_any_panic() {
    let print_and_abort = std::panic::take_hook();
    Caller::new(Unstructured::new(&[])).finish();
    std::panic::set_hook(print_and_abort);
}
