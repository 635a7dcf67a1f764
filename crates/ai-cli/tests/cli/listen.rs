use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use ai_debug::{Breakpoint, DebugClient, DebugErrorKind, DebugOrigin, RosterQuery};

use crate::support::Folder;

const SCENE: &str = "
assets: { wily: 1, trees: { dawdler: { name: rest, wait: 0.05 } } }
agents: { ada: { brain: dawdler }, bob: { brain: dawdler } }
";

/// A `wily run --listen` that ends with the test.
struct Listening {
    process: Child,
    _output: BufReader<ChildStdout>,
    client: DebugClient,
}

impl Listening {
    fn start(folder: &Folder, options: &[&str]) -> Self {
        folder.write("scene.yaml", SCENE);
        let arguments = [&["run", "scene.yaml", "--json", "--listen", "127.0.0.1:0"], options].concat();
        let mut process = folder.command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(process.stdout.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        let told: serde_json::Value = serde_json::from_str(&line).unwrap();
        let client = DebugClient::new(
            told["address"].as_str().unwrap().parse().unwrap(),
            told["token"].as_str().unwrap(),
        );
        let mut game =
            Self { process, _output: output, client: client.with_timeout(Duration::from_secs(60)) };
        // The first tick spawns them.
        while game.client.status().unwrap().agents == 0 {}
        game
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn a_listening_sandbox_can_be_read_and_by_default_not_changed() {
    let folder = Folder::new();
    let mut game = Listening::start(&folder, &[]);
    let ada = game.client.roster(&RosterQuery::default()).unwrap().items[0].id;
    assert_eq!(game.client.snapshot(ada).unwrap().agent.name, "ada");
    assert_eq!(game.client.status().unwrap().name, "scene.yaml");
    assert_eq!(game.client.resume(None).unwrap_err().kind, DebugErrorKind::ReadOnly);
}

#[test]
fn with_control_a_debugger_holds_one_agent_while_the_game_goes_on() {
    let folder = Folder::new();
    let mut game = Listening::start(&folder, &["--allow-control", "--token", "sesame"]);
    let bob = game.client.roster(&RosterQuery::default()).unwrap().items[1].id;
    game.client.set_breakpoint(&Breakpoint::new("dawdler", "rest").for_agent(bob)).unwrap();
    let later = game.client.status().unwrap().micros + 200_000;
    while game.client.status().unwrap().micros < later {}
    let held: Vec<_> = game.client.breakpoints().unwrap().hits.into_iter().map(|hit| hit.name).collect();
    assert_eq!(held, ["bob"]);
}

#[test]
fn a_port_that_is_taken_is_an_error_that_leaves_an_old_log_alone() {
    let (folder, taken) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, log) = (taken.local_addr().unwrap().port().to_string(), folder.write("old.wlog", "old"));
    let run = folder.wily(&["run", "starter", "--listen", &port, "--record", "old.wlog"]);
    assert!(run.status == 2 && run.stderr.contains(&format!("cannot listen on 127.0.0.1:{port}")), "{run:?}");
    assert_eq!(std::fs::read(log).unwrap(), b"old");
    assert_eq!(folder.wily(&["run", "starter", "--allow-control"]).status, 2);
}

#[test]
fn a_log_that_another_process_is_writing_is_refused() {
    let folder = Folder::new();
    let _game = Listening::start(&folder, &["--record", "run.wlog"]);
    let run = folder.wily(&["run", "starter", "--record", "run.wlog"]);
    assert!(
        run.status == 2 && run.stderr.contains("run.wlog: another world or process is writing"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_a_live_run_with_its_log_closed() {
    let folder = Folder::new();
    let mut game = Listening::start(&folder, &["--record", "run.wlog"]);
    let interrupt = format!("kill -INT {}", game.process.id());
    assert!(std::process::Command::new("/bin/sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(game.process.wait().unwrap().code(), Some(0));
    let replay = folder.wily(&["replay", "run.wlog"]);
    assert_eq!((replay.status, replay.stderr.as_str()), (0, ""));
}
