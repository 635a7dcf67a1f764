//! `scenario commands|driver ASSET`: what the hosts in C, C++ and C# beside this file must print.

use std::error::Error;

use ai_core::{
    Action, AgentId, Call, CallbackError, CommandKind, Commands, Context, Driver, Ending, Library, Outcome,
    Progress, Queries, Value, World, WorldSettings,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const PLAYER: u64 = 99;
const TICKS: u64 = 160;
const DT: f64 = 0.125;

fn spawn(world: &mut World, entity: u64) -> Result<AgentId> {
    let agent = world.spawn(world.library().brain("guard")?, entity)?;
    world.set_senses(agent, world.library().senses("eyes")?)?;
    world.set_team(entity, world.library().team("guards")?)?;
    world.set_pose(entity, [entity as f32 * 3.0, 0.0, 0.0], [0.0, 0.0, 1.0])?;
    Ok(agent)
}

fn move_player(world: &mut World, tick: u64) -> Result {
    Ok(world.set_pose(PLAYER, [(tick % 50) as f32 - 20.0, 0.0, 4.0], [1.0, 0.0, 0.0])?)
}

fn describe(arguments: &[Value]) -> String {
    match arguments {
        [Value::Entity(whom), Value::Vec3(to)] => format!(" {} {}", whom.0, to.x as i32),
        _ => String::new(),
    }
}

fn play_commands(world: &mut World, guards: &[AgentId]) -> Result {
    let hunger = world.library().key::<f32>("hunger")?;
    let (mut commands, mut queries, mut pending) = (Commands::new(), Queries::new(), [None; 4]);
    for tick in 0..TICKS {
        move_player(world, tick)?;
        for (place, &guard) in guards.iter().enumerate() {
            world.set(guard, hunger, ((tick * 3 + place as u64 * 17) % 100) as f32)?;
            if let Some((ticket, _)) = pending[place].filter(|&(_, due)| due == tick) {
                world
                    .finish(ticket, if tick.is_multiple_of(7) { Outcome::Failure } else { Outcome::Success });
            }
        }
        world.step(DT)?;
        world.take_queries(&mut queries);
        for query in queries.keys() {
            world.answer(query.id, Value::Bool(!tick.is_multiple_of(3)))?;
        }
        for query in queries.sights() {
            world.answer_sight(query.id, tick % 11 < 8);
        }
        world.settle();
        world.take_commands(&mut commands);
        for command in &commands {
            let (kind, reason) = match command.kind() {
                CommandKind::Start => (0, 0),
                CommandKind::Update => (1, 0),
                CommandKind::Stop(reason) => (2, reason as u8 + 1),
            };
            let (ticket, action) = (command.ticket(), world.library().action_name(command.action()));
            println!("{tick} {} {kind} {reason} {action}{}", ticket.to_bits(), describe(command.arguments()));
            match kind {
                0 => pending[command.agent().index()] = Some((ticket, tick + 5)),
                2 => _ = world.acknowledge_stop(ticket),
                _ => {}
            }
        }
        println!("hash {}", world.state_hash());
    }
    Ok(())
}

/// Prints each call that it gets. The host's state is the tick.
#[derive(Default)]
struct Traced {
    runs: u64,
}

impl Traced {
    fn trace(&self, what: &str, context: &Context<'_, u64>, call: &Call) {
        let (action, arguments) =
            (context.world.library().action_name(call.action()), describe(call.arguments()));
        println!(
            "{} {what} {action} {} {}{arguments}",
            context.entity.0,
            self.runs,
            (call.elapsed() / DT) as u32
        );
    }
}

type Step = std::result::Result<Progress, CallbackError>;

impl Action<u64> for Traced {
    fn can_perform(&self, context: &Context<'_, u64>, _: &Call) -> bool {
        !(*context.host + context.entity.0).is_multiple_of(23)
    }

    fn start(&mut self, context: &mut Context<'_, u64>, call: &Call) -> Step {
        self.runs += 1;
        self.trace("start", context, call);
        Ok(Progress::success_if(self.runs.is_multiple_of(4)))
    }

    fn tick(&mut self, context: &mut Context<'_, u64>, call: &Call) -> Step {
        self.trace("tick", context, call);
        Ok(Progress::success_if(call.elapsed() >= 0.75))
    }

    fn stop(&mut self, context: &mut Context<'_, u64>, call: &Call, ending: Ending) {
        let what = match ending {
            Ending::Finished(Outcome::Success) => "succeeded".to_owned(),
            Ending::Finished(_) => "failed".to_owned(),
            Ending::Stopped(reason) => format!("stopped:{}", reason as u8 + 1),
        };
        self.trace(&what, context, call);
    }

    fn wind_down(&mut self, context: &mut Context<'_, u64>, call: &Call) -> bool {
        self.trace("wind_down", context, call);
        call.elapsed() >= 0.25
    }
}

fn play_driver(world: &mut World, guards: &[AgentId]) -> Result {
    let library = world.library().clone();
    let hunger = library.key::<f32>("hunger")?;
    let mut driver = Driver::<u64>::new();
    driver.other_actions(Traced::default);
    driver.action_fn(library.action("eat")?, |_, call| Ok(Progress::success_if(call.elapsed() >= 0.25)));
    driver.belief(library.key("has_food")?, |context| *context.host % 16 < 8);
    driver.answer(library.key_id("gate_open")?, |context| !context.host.is_multiple_of(3));
    driver.line_of_sight(|tick, _| *tick % 11 < 8);
    driver.sensor(0.7, move |context| {
        let value = (*context.host * 3 + context.entity.0 * 17) % 100;
        Ok(context.world.set(context.agent, hunger, value as f32)?)
    })?;
    driver.validate(&library)?;

    let mut save = Vec::new();
    for mut tick in 0..TICKS {
        move_player(world, tick)?;
        match tick {
            40 => world.despawn(guards[1])?,
            42 => _ = spawn(world, 7)?,
            72 => save = world.save(),
            100 => {
                let restored = world.restore(&save)?;
                driver.resume(world, &mut tick, &restored)?;
            }
            _ => {}
        }
        driver.update(world, &mut tick, DT)?;
        println!("hash {}", world.state_hash());
    }
    Ok(())
}

fn main() -> Result {
    let [_, mode, asset] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: scenario commands|driver ASSET".into());
    };
    let mut settings = WorldSettings::default();
    settings.seed = 7;
    let mut world = World::new(Library::from_files([asset])?, settings)?;
    world.set_team(PLAYER, world.library().team("intruders")?)?;
    let guards: Vec<_> = (0..4).map(|entity| spawn(&mut world, entity)).collect::<Result<_>>()?;
    if mode == "driver" { play_driver(&mut world, &guards) } else { play_commands(&mut world, &guards) }
}
