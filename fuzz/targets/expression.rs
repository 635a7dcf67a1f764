//! Any text, wherever an asset takes an expression, is refused briefly or can be evaluated.

#![no_main]

use ai_core::Library;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wily_fuzz::{expression, host, mutate};

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = wily_fuzz::capped_heap();

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::text(data, size, room, seed)
});

fuzz_target!(|input: &[u8]| {
    if let [place, text @ ..] = input {
        host::load_and_play(Library::load(&[expression::asset(*place, &String::from_utf8_lossy(text))]));
    }
});
