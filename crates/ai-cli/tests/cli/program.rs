//! What every subcommand shares.

use crate::support::Folder;

#[test]
fn bad_usage_exits_2_and_prints_no_result() {
    for arguments in [&[][..], &["frobnicate"], &["completions", "cmd.exe"]] {
        let run = Folder::new().wily(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments:?}");
        assert!(!run.stderr.is_empty());
    }
}

#[test]
fn completions_name_the_subcommands_in_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Folder::new().wily(&["completions", shell]);
        assert!(run.status == 0 && run.stdout.contains("completions"), "{shell}: {run:?}");
    }
}

#[test]
fn a_reader_that_goes_away_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let output = folder.command(&["completions", "bash"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]));
}
