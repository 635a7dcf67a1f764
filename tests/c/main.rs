//! Real C programs, compiled against `include/wily.h` and linked with `libwily`.
//!
//! | Variable | Effect |
//! |---|---|
//! | `CC` | The C compiler, which takes GCC's options. The default is `cc`. |
//! | `WILY_TEST_CFLAGS` | More options for it, such as `-fsanitize=address`. |
//! | `WILY_TEST_CARGO_FLAGS` | More options for building `libwily`, such as `--no-default-features`. |

#![cfg(unix)]

mod bad_input;
mod header;
mod hosts;
mod inn;
mod toolchain;

use std::sync::LazyLock;

use toolchain::{LIBRARY, Program, scratch};

static FEATURES: LazyLock<Program> = LazyLock::new(|| Program::named("features"));

#[test]
fn a_c_program_drives_a_guard() {
    Program::named("guard").run(&[]);
}

#[test]
fn a_library_lists_its_errors_and_its_declarations() {
    FEATURES.run(&["library"]);
}

#[test]
fn an_asset_is_told_from_a_scene_and_a_script() {
    FEATURES.run(&["sources"]);
}

#[test]
fn keys_are_written_singly_and_in_bulk() {
    FEATURES.run(&["keys"]);
}

#[test]
fn an_agent_tells_what_it_senses() {
    FEATURES.run(&["senses"]);
}

#[test]
fn the_planner_gives_a_plan_or_says_why_not() {
    FEATURES.run(&["planner"]);
}

#[test]
fn a_world_is_saved_restored_and_reloaded() {
    FEATURES.run(&["saves"]);
}

#[test]
fn a_world_is_rewound_to_a_checkpoint() {
    FEATURES.run(&["checkpoints"]);
}

#[test]
fn the_debugger_holds_describes_and_draws_an_agent() {
    FEATURES.run(&["debugger"]);
}

#[test]
fn an_entity_goes_by_its_name_until_that_is_taken_away() {
    FEATURES.run(&["entity_names"]);
}

#[test]
fn the_parts_of_a_level_share_one_limit() {
    FEATURES.run(&["level_lines"]);
}

#[test]
fn the_debugger_tells_of_a_refused_reload_until_the_next_reload() {
    FEATURES.run(&["refused_reload"]);
}

#[test]
fn a_flapping_agent_is_found_live_and_in_its_log() {
    FEATURES.run(&["recorder"]);
}

#[test]
fn a_file_that_is_no_log_or_is_in_use_is_refused_and_nothing_changes() {
    FEATURES.run(&["refused_logs"]);
}

#[test]
fn a_capped_log_keeps_to_its_size_and_is_diagnosed() {
    FEATURES.run(&["capped_log"]);
}

#[test]
fn commands_that_are_never_taken_are_an_error_until_they_are() {
    FEATURES.run(&["backlog"]);
}

#[test]
fn enum_values_and_parameters_keep_their_numbers_through_a_reload() {
    FEATURES.run(&["reloaded_members"]);
}

#[test]
fn the_manuals_program_prints_what_the_manual_says() {
    let after_fence = include_str!("../../docs/hosting-c.md").split("```c").nth(1).unwrap();
    let folder = scratch("manual");
    std::fs::write(folder.join("manual.inc"), after_fence.split("```").next().unwrap()).unwrap();
    let printed = Program::compile("manual", folder, &[LIBRARY.as_os_str()]).run(&[]);
    assert_eq!(printed, "start patrol\nstop patrol\nstart flee\n");
}
