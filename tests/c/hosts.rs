//! Wily as a guest in awkward processes.

use std::fs;
use std::sync::LazyLock;

use ai_core::Library;
use ai_core::limits::{MAX_EXPRESSION_DEPTH, MAX_NODE_DEPTH};

use crate::header;
use crate::toolchain::{LIBRARY, Program, scratch};

static HOSTS: LazyLock<Program> = LazyLock::new(|| Program::named("hosts"));

#[test]
fn the_hosts_floating_point_mode_changes_nothing_and_is_kept() {
    HOSTS.run(&["float_modes"]);
}

#[test]
fn the_hosts_job_system_gives_the_same_world() {
    HOSTS.run(&["job_system"]);
}

#[test]
fn a_hundred_restarts_share_one_port_and_leave_no_socket() {
    HOSTS.run(&["script_reloads"]);
}

#[test]
fn a_client_that_dies_raises_no_signal() {
    HOSTS.run(&["dying_client"]);
}

#[test]
fn worlds_with_the_same_entities_run_as_if_alone() {
    HOSTS.run(&["several_worlds"]);
}

#[test]
fn the_deepest_asset_runs_ten_thousand_agents_on_a_small_stack() {
    let nested = |depth: usize, before: &str, inner: &str, after: &str| {
        before.repeat(depth - 1) + inner + &after.repeat(depth - 1)
    };
    let asset = |node_depth| {
        let leaf = format!(
            "{{ do: rest, with: {{ time: '{}' }} }}",
            nested(MAX_EXPRESSION_DEPTH, "abs(", "health", ")")
        );
        let tree = nested(node_depth, "{ sequence: [", &leaf, ", { wait: 1 }] }");
        format!(
            "wily: 1\nkeys: {{ health: {{ type: float, default: 1 }} }}\nactions: {{ rest: {{ time: float }} }}\ntrees: {{ deep: {tree} }}"
        )
    };
    assert!(Library::from_yaml(&asset(MAX_NODE_DEPTH + 1)).is_err());
    fs::write(HOSTS.folder.join("deepest.yaml"), asset(MAX_NODE_DEPTH)).unwrap();
    HOSTS.run(&["small_stack"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_can_be_unloaded_and_a_new_build_loaded() {
    let (old_words, new_words) = (b"the out parameter", b"THE OUT PARAMETER");
    let (folder, mut build) = (scratch("unload"), fs::read(&*LIBRARY).unwrap());
    fs::write(folder.join("old"), &build).unwrap();
    for start in 0..build.len() {
        if build[start] == old_words[0] && build[start..].starts_with(old_words) {
            build[start..][..new_words.len()].copy_from_slice(new_words);
        }
    }
    fs::write(folder.join("new"), &build).unwrap();
    let errors = Program::compile("unload", folder, &[]).run(&[]);
    assert_eq!(errors, "the out parameter is null\nTHE OUT PARAMETER is null\n");
}

/// The header asserts Rust's sizes. With no padding between fields either, every offset is Rust's.
#[test]
fn the_hosts_packing_does_not_reach_the_headers_structs() {
    let describe = |(name, fields): (&str, Vec<&str>)| {
        fields.iter().fold(format!("STRUCT({name})\n"), |c, field| c + &format!("FIELD({name}, {field})\n"))
    };
    let fields: String = header::structs().map(describe).collect();
    let layouts = [8, 4, 1].map(|bytes| {
        let folder = scratch(&format!("packing-{bytes}"));
        fs::write(folder.join("fields.inc"), &fields).unwrap();
        let options = [format!("-DPACK={bytes}"), "-Wpadded".to_owned()];
        Program::compile("packing", folder, &options.each_ref().map(|option| option.as_ref())).run(&[])
    });
    assert!(layouts[0].contains("WilyValue 8\n  type 0\n  integer 4\n  entity 8\n"));
    assert!(layouts.iter().all(|layout| *layout == layouts[0]));
}
