use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::support::Folder;

const SCENE: &str = "
assets: cat.yaml
agents: { cat: { brain: cat } }
actions: { nap: { wait: 1000 }, prowl: { wait: 1000 } }";

fn asset(action: &str) -> String {
    format!("wily: 1\nactions: {{ nap: {{}}, prowl: {{}} }}\ntrees:\n  cat: {{ do: {action} }}\n")
}

/// Ends the program however the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn await_line(reader: &mut impl BufRead, text: &str) {
    assert!(reader.lines().any(|line| line.unwrap().contains(text)), "it ended without saying {text:?}");
}

#[test]
fn a_broken_edit_is_refused_with_its_place_and_a_good_one_takes_over_the_running_agents() {
    let folder = Folder::new();
    folder.write("scene.yaml", SCENE);
    folder.write("cat.yaml", asset("nap"));
    let mut command = folder.command(&["run", "scene.yaml", "--watch", "--duration", "60"]);
    let mut wily = Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut trace = BufReader::new(wily.0.stdout.take().unwrap());
    let mut notes = BufReader::new(wily.0.stderr.take().unwrap());
    await_line(&mut trace, "nap");

    folder.write("cat.yaml", asset("prowll"));
    await_line(&mut notes, "cat.yaml:4:");
    await_line(&mut notes, "not reloaded");

    folder.write("cat.yaml", asset("prowl"));
    await_line(&mut notes, "1 action stopped");
    await_line(&mut trace, "reloaded");
    await_line(&mut trace, "prowl");
}

#[test]
fn an_embedded_scene_has_nothing_to_watch() {
    let run = Folder::new().wily(&["run", "cactus", "--watch"]);
    assert!(run.status == 2 && run.stderr.contains("no asset file to watch"), "{run:?}");
}
