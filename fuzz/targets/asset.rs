//! Any files are refused briefly, or load as a library that can be played. A form feed separates two files.

#![no_main]

use ai_core::{Library, Source};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wily_fuzz::{host, mutate};

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = wily_fuzz::capped_heap();

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::text(data, size, room, seed)
});

fuzz_target!(|input: &[u8]| {
    let sources = input.split(|byte| *byte == b'\x0c').map(|file| Source::from_bytes("asset", file));
    host::load_and_play(sources.collect::<Result<Vec<_>, _>>().and_then(|sources| Library::load(&sources)));
});
