//! The same sentry as in `commands.rs`, hosted with callbacks: `cargo run --example driver`.

use std::error::Error;

use ai_core::{
    Action, Call, CallbackError, Context, Driver, Ending, Library, Progress, Vec3, World, WorldSettings,
};

const DT: f64 = 0.1;
const SPEED: f32 = 2.0;

/// The game's own state, which every callback can reach.
#[derive(Debug, Default)]
struct Game {
    position: Vec3,
    is_crouching: bool,
    is_shooting: bool,
    times_in_cover: u32,
}

struct TakeCover;

impl Action<Game> for TakeCover {
    fn start(&mut self, context: &mut Context<'_, Game>, _: &Call) -> Result<Progress, CallbackError> {
        context.host.is_crouching = true;
        context.host.times_in_cover += 1;
        Ok(Progress::Running)
    }

    /// It never ends by itself: the tree stops it when the shooting does.
    fn tick(&mut self, _: &mut Context<'_, Game>, _: &Call) -> Result<Progress, CallbackError> {
        Ok(Progress::Running)
    }

    fn stop(&mut self, context: &mut Context<'_, Game>, _: &Call, _: Ending) {
        context.host.is_crouching = false;
    }
}

fn walk(context: &mut Context<'_, Game>, call: &Call) -> Result<Progress, CallbackError> {
    let (goal, game) = (call.argument::<Vec3>(0)?, &mut *context.host);
    game.position = game.position.move_towards(goal, SPEED * context.dt as f32);
    Ok(Progress::success_if(game.position == goal))
}

fn set_up() -> Result<(World, Driver<Game>), Box<dyn Error>> {
    let library = Library::from_yaml(include_str!("sentry.yaml"))?;
    let mut driver = Driver::<Game>::new();
    driver
        .action(library.action("take_cover")?, || TakeCover)
        .action_fn(library.action("walk")?, walk)
        .belief(library.key("under_fire")?, |context| context.host.is_shooting)
        .validate(&library)?;

    let mut world = World::new(library.clone(), WorldSettings::default())?;
    world.spawn(library.brain("sentry")?, 1)?;
    Ok((world, driver))
}

/// Ten seconds, with shooting in the sixth and the seventh.
fn play(world: &mut World, driver: &mut Driver<Game>, game: &mut Game) -> Result<(), Box<dyn Error>> {
    for frame in 0..100 {
        game.is_shooting = (50..70).contains(&frame);
        driver.update(world, game, DT)?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let ((mut world, mut driver), mut game) = (set_up()?, Game::default());
    play(&mut world, &mut driver, &mut game)?;
    println!("{game:#?}");
    Ok(())
}

#[test]
fn the_sentry_takes_cover_and_stands_up_again() {
    let ((mut world, mut driver), mut game) = (set_up().unwrap(), Game::default());
    play(&mut world, &mut driver, &mut game).unwrap();
    assert_eq!((game.times_in_cover, game.is_crouching), (1, false));
    assert!(game.position.x > 0.0);
}

#[test]
fn a_driver_allocates_nothing_once_every_action_has_been_done() {
    let ((mut world, mut driver), mut game) = (set_up().unwrap(), Game::default());
    driver.sensor(0.5, |_| Ok(())).unwrap();
    let mut allocations =
        || allocation_counter::measure(|| play(&mut world, &mut driver, &mut game).unwrap());
    assert!(allocations().count_total > 0);
    allocations();
    assert_eq!(allocations().count_total, 0);
}
