//! A host that reads the world's commands itself: `cargo run --example commands`.
//!
//! A sentry walks its rounds, and is shot at between seconds 5 and 7.

use std::error::Error;

use ai_core::{CommandKind, Commands, Library, Outcome, Ticket, Vec3, World, WorldSettings};

const DT: f64 = 0.1;
const STRIDE: f32 = 0.2;

/// The game's side of an agent.
#[derive(Default)]
struct Body {
    position: Vec3,
    /// Where it is walking to, and the ticket to hand back on arrival.
    errand: Option<(Vec3, Ticket)>,
}

fn play() -> Result<Vec<String>, Box<dyn Error>> {
    // Names are looked up once. The frame uses only ids.
    let library = Library::from_yaml(include_str!("sentry.yaml"))?;
    let (walk, under_fire) = (library.action("walk")?, library.key::<bool>("under_fire")?);

    let mut world = World::new(library.clone(), WorldSettings::default())?;
    let sentry = world.spawn(library.brain("sentry")?, 1)?;
    let (mut body, mut commands, mut story) = (Body::default(), Commands::new(), Vec::new());

    for _ in 0..100 {
        // 1. Run the game, and tell the world what came of it.
        if let Some((goal, ticket)) = body.errand {
            body.position = body.position.move_towards(goal, STRIDE);
            if body.position == goal {
                body.errand = None;
                world.finish(ticket, Outcome::Success);
            }
        }
        world.set(sentry, under_fire, (5.0..7.0).contains(&world.time()))?;

        // 2. Let the agents think.
        world.step(DT)?;

        // 3. Do as they say.
        world.take_commands(&mut commands);
        for command in &commands {
            let name = library.action_name(command.action());
            match command.kind() {
                CommandKind::Start | CommandKind::Update => {
                    story.push(format!("start {name}"));
                    if command.action() == walk {
                        body.errand = command.arguments()[0].as_vec3().map(|goal| (goal, command.ticket()));
                    }
                }
                CommandKind::Stop(reason) => {
                    story.push(format!("stop {name} ({reason})"));
                    body.errand = None;
                }
            }
        }
    }
    Ok(story)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", play()?.join("\n"));
    Ok(())
}

#[test]
fn the_sentry_leaves_its_rounds_for_cover_and_takes_them_up_again() {
    let expected = [
        "start walk",
        "start walk",
        "stop walk (takeover)",
        "start take_cover",
        "stop take_cover (while)",
        "start walk",
        "start walk",
    ];
    assert_eq!(play().unwrap(), expected);
}
