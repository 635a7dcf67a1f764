//! Any request gets a reply that a client can read, and only one with control and the token changes the world.

#![no_main]

use std::cell::Cell;
use std::sync::LazyLock;

use ai_core::{Library, World};
use ai_debug::{DebugErrorKind, DebugReply, Debugger};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use wily_fuzz::channel::{TOKEN, frame, game, library};
use wily_fuzz::{host, mutate};

#[global_allocator]
static HEAP: cap::Cap<std::alloc::System> = wily_fuzz::capped_heap();

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    mutate::text(data, size, room, seed)
});

static LIBRARY: LazyLock<Library> = LazyLock::new(library);

thread_local! {
    /// The last run's game and its save, unless that run changed it.
    static UNTOUCHED: Cell<Option<(World, Debugger, Vec<u8>)>> = const { Cell::new(None) };
}

fuzz_target!(|input: &[u8]| {
    if let [switches, requests @ ..] = input {
        serve(switches & 1 != 0, requests);
    }
});

fn serve(grants_control: bool, requests: &[u8]) {
    let (mut world, mut debugger, mut before) = UNTOUCHED.take().unwrap_or_else(|| {
        let (world, debugger) = game(&LIBRARY);
        let save = world.save();
        (world, debugger, save)
    });
    let (mut reply, mut is_untouched) = (Vec::new(), true);
    debugger.channel.grants_control = grants_control;
    for line in requests.split(|byte| *byte == b'\n').take(6) {
        // The client's end reads whatever a host sends.
        _ = DebugReply::decode(&frame(line, ""));

        debugger.handle(&mut world, &frame(line, TOKEN), &mut reply);
        let answer = DebugReply::decode(&reply);
        if let Err(refusal) = &answer {
            // It must be the host's refusal, and not the client's failure to read the reply.
            assert!(reply[12..].starts_with(br#"{"Err""#), "an unreadable reply: {refusal}");
            assert_ne!(refusal.kind, DebugErrorKind::Unreachable);
        }
        if grants_control && matches!(answer, Ok(DebugReply::Done(()) | DebugReply::BreakpointSet(_))) {
            host::play(&mut world, &[0.5]);
            debugger.update(&mut world).unwrap();
            (before, is_untouched) = (world.save(), false);
        } else {
            assert!(world.save() == before, "the world changed, with the answer {answer:?}");
        }
    }
    UNTOUCHED.set(is_untouched.then_some((world, debugger, before)));
}
