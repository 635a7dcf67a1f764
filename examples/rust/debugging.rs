//! A game with an overlay, a breakpoint and a port, and a tool that connects: `cargo run --example debugging`.

use std::error::Error;
use std::net::SocketAddr;

use ai_core::{AgentId, Library, World, WorldSettings};
use ai_debug::{Breakpoint, Breakpoints, DebugClient, DebugDraw, DebugError, DebugModel, Debugger};

fn level() -> Result<(World, AgentId), Box<dyn Error>> {
    let library = Library::from_yaml(include_str!("guard.yaml"))?;
    let mut world = World::new(library.clone(), WorldSettings::default())?;
    let agent = world.spawn_named(library.brain("guard")?, 1, "Ada")?;
    Ok((world, agent))
}

/// Plays until the tool has finished. Returns the overlay's last text, and the action that the tool saw.
fn overlay_and_port() -> Result<(String, Option<String>), Box<dyn Error>> {
    let (mut world, agent) = level()?;
    let (camera, digit, mut screen) = ([0.0, 2.0, 0.0], 2, String::new());
    let mut render =
        |draw: &DebugDraw| screen = draw.screen.iter().map(|line| line.text.clone() + "\n").collect();

    let mut debugger = Debugger::default();
    debugger.name = "server".into(); // Tells apart the worlds of one process.
    let address = debugger.listen(0)?; // Optional. 0 is any free port.
    let token = debugger.channel.token().unwrap_or_default().to_owned(); // A tool needs both.

    // When a digit is pressed, and when an agent is picked:
    debugger.view.toggle(digit);
    debugger.view.selected = Some(agent);

    let tool = std::thread::spawn(move || tool(address, token));
    while !tool.is_finished() {
        world.step(1.0 / 60.0)?;

        // Each frame, after the step:
        debugger.update(&mut world)?; // The recorder, live findings and TCP clients.
        debugger.view.viewpoint = camera;
        render(debugger.draw(&world));

        std::thread::sleep(std::time::Duration::from_millis(16));
    }
    Ok((screen, tool.join().map_err(|_| "the tool panicked")??))
}

fn tool(address: SocketAddr, token: String) -> Result<Option<String>, DebugError> {
    let mut game = DebugClient::new(address, token);
    let mut model = DebugModel::default();
    model.refresh(&mut game)?;
    let first = model.roster().items.first().map(|agent| agent.id);
    model.select(&mut game, first)?;
    let action = model.snapshot().and_then(|snapshot| snapshot.agent.action.clone());
    Ok(action)
}

/// Returns the hits.
fn breakpoint() -> Result<Vec<String>, Box<dyn Error>> {
    let (mut world, agent) = level()?;
    let mut story = Vec::new();
    world.set(agent, world.library().key::<f32>("health")?, 10.0)?;

    let id = Breakpoint::new("guard", "flee").for_agent(agent).when("health < 20").set(&mut world)?;
    world.step(1.0 / 60.0)?;
    for hit in Breakpoints::of(&world).hits {
        story.push(format!("{} is about to enter {}", hit.name, hit.node));
        world.resume(hit.agent)?;
    }
    id.clear(&mut world);
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (screen, action) = overlay_and_port()?;
    println!("{screen}\nThe tool saw {action:?}\n{}", breakpoint()?.join("\n"));
    Ok(())
}

#[test]
fn the_overlay_and_the_tool_show_the_patrol() {
    let (screen, action) = overlay_and_port().unwrap();
    assert!(screen.contains("in server") && screen.contains("running patrol"), "{screen}");
    assert_eq!(action.as_deref(), Some("patrol"));
}

#[test]
fn the_breakpoint_holds_the_guard() {
    assert_eq!(breakpoint().unwrap(), ["Ada is about to enter priority/do:flee"]);
}

#[test]
fn requests_and_replies_are_json_behind_a_header() {
    const EXCHANGES: &str = r#"
"breakpoints"
{"Ok":{"breakpoints":{"set":[],"hits":[],"held":0}}}
{"snapshot":{"agent":"12v1"}}
{"Err":{"kind":"unknown_agent","message":"agent 12v1 is not in this world; it may have been despawned"}}
"#;
    let (mut world, mut debugger, mut reply) = (level().unwrap().0, Debugger::default(), Vec::new());
    debugger.channel.enabled = true;
    for exchange in EXCHANGES.trim().lines().collect::<Vec<_>>().chunks(2) {
        let length = u32::try_from(exchange[0].len()).unwrap().to_le_bytes();
        debugger.handle(
            &mut world,
            &[b"WILY\x01\0\0\0", &length[..], exchange[0].as_bytes()].concat(),
            &mut reply,
        );
        assert_eq!(String::from_utf8_lossy(&reply[12..]), exchange[1]);
    }
}
