//! A game that can play any library, and makes the same calls every time.

use ai_core::internal::{HostClaim, Input};
use ai_core::{
    AgentId, Candidate, Commands, EntityId, GroupId, KeyInfo, KeyScope, Library, Outcome, Owner, Queries,
    Value, ValueType, Vec3, World, WorldError, WorldSettings,
};
use ai_debug::capture;
use wily_tests::Dice;

/// The most brains, agents or keys that one frame touches, so that a run is short whatever the world holds.
const MOST: usize = 12;

/// A world with an agent for each of the first brains that can run, each with a team and senses if there are any.
pub fn populate(library: &Library) -> World {
    let mut settings = WorldSettings::default();
    (settings.budget.search_work, settings.budget.work_per_search) = (500, 1000);
    let mut world = World::new(library.clone(), settings).unwrap();
    spawn_all(&mut world);
    world
}

/// Spawns those agents.
pub fn spawn_all(world: &mut World) {
    let library = world.library().clone();
    let handles = library.handles();
    let teams: Vec<_> = handles.teams.iter().filter_map(|name| library.team(name).ok()).collect();
    let profiles: Vec<_> = handles.senses.iter().filter_map(|name| library.senses(name).ok()).collect();
    for (place, (brain, _)) in library.brains().take(MOST).enumerate() {
        let Ok(agent) = world.spawn(brain, place as u64) else { continue };
        world.set_group(agent, GroupId(0)).unwrap();
        if let Some(team) = teams.iter().cycle().nth(place) {
            world.set_team(place as u64, *team).unwrap();
        }
        if let Some(profile) = profiles.iter().cycle().nth(place) {
            world.set_senses(agent, *profile).unwrap();
        }
    }
}

/// Plays a frame of each length. Calls may be refused: a forged world can be at the end of its time.
pub fn play(world: &mut World, frames: &[f64]) {
    let mut dice = Dice::new(world.steps());
    for &dt in frames {
        _ = world.step(dt);
        respond(world, &mut dice);
        world.settle();
        write(world, &mut dice);
    }
}

/// Asks what the debugger would about the first agents.
pub fn look(world: &World) {
    for agent in world.agents().take(MOST) {
        capture(world, agent).unwrap();
    }
}

/// Opens the world's own save, and panics if that gives another world.
pub fn reopen(world: &World) -> Result<(), WorldError> {
    let (copy, _) = World::from_save(world.library().clone(), &world.save())?;
    assert_eq!(copy.state_hash(), world.state_hash(), "a world's own save opens as another world");
    Ok(())
}

fn first_agents(world: &World) -> Vec<AgentId> {
    world.agents().take(MOST).collect()
}

fn respond(world: &mut World, dice: &mut Dice) {
    let (mut commands, mut queries) = (Commands::new(), Queries::new());
    world.take_commands(&mut commands);
    world.take_queries(&mut queries);
    let library = world.library().clone();
    for command in &commands {
        let parameters =
            library.action_info(command.action()).expect("a command names an action").parameters();
        assert!(command.arguments().is_empty() || command.arguments().len() == parameters.len());
        assert!(command.arguments().iter().all(is_finite), "{command:?} carries a number that is not finite");
        if dice.one_in(2) {
            world.acknowledge_stop(command.ticket());
        }
    }
    assert!(queries.questions().iter().flat_map(|question| question.arguments()).all(is_finite));
    let questions = queries.questions().iter().map(|question| (question.id, question.key));
    for (query, key) in queries.keys().iter().map(|query| (query.id, query.key)).chain(questions) {
        let key = library.key_info(key).expect("a query names a key");
        _ = world.answer(query, value(key.kind(), key.values(), dice));
    }
    for query in queries.sights() {
        world.answer_sight(query.id, !dice.one_in(4));
    }
    for agent in first_agents(world) {
        for running in world.running_actions(agent).unwrap() {
            if let Some(outcome) = dice.pick(&[None, Some(Outcome::Success), Some(Outcome::Failure)]) {
                world.finish(running.ticket, outcome);
            }
        }
    }
}

fn write(world: &mut World, dice: &mut Dice) {
    let library = world.library().clone();
    for agent in first_agents(world) {
        let entity = world.entity(agent).unwrap();
        _ = world.set_pose(entity, point(dice), Vec3::X);
        if dice.one_in(3) {
            _ = world.make_noise(entity, point(dice), 1.0, 9.0);
            _ = world.report_damage(EntityId(0), entity, 2.0);
        }
        for key in library.keys().take(2 * MOST) {
            let owner = if key.scope() == KeyScope::World { Owner::World } else { Owner::Agent(agent) };
            match key.kind() {
                _ if dice.one_in(2) => {}
                ValueType::List => write_list(world, owner, key, dice),
                kind => _ = world.set_value(owner, key.id(), value(kind, key.values(), dice)),
            }
        }
        if dice.one_in(4) {
            _ = world.forget(agent, dice.below(3) as u64);
            seize_or_release(world, dice);
        }
    }
}

fn write_list(world: &mut World, owner: Owner, list: KeyInfo<'_>, dice: &mut Dice) {
    _ = world.set_list(owner, list.id(), &candidates(dice));
    let fields: Vec<_> = list.field_types().map(|(_, kind, values)| value(kind, values, dice)).collect();
    _ = world.put_candidate(owner, list.id(), dice.below(4) as u64, point(dice), &fields);
    _ = world.remove_candidate(owner, list.id(), dice.below(8) as u64);
}

fn seize_or_release(world: &mut World, dice: &mut Dice) {
    let call = dice.any(world.holdings()).map(|held| match held.is_hosts {
        true => Input::Release(HostClaim::new(held.holder, held.claim)),
        false => Input::Seize(HostClaim::new(EntityId(99), held.claim)),
    });
    call.iter().for_each(|call| _ = world.apply(call));
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.is_finite(),
        Value::Vec3(point) => point.is_finite(),
        _ => true,
    }
}

fn point(dice: &mut Dice) -> Vec3 {
    Vec3::new(dice.below(9) as f32, 0.0, dice.below(3) as f32)
}

fn candidates(dice: &mut Dice) -> Vec<Candidate> {
    (0..dice.below(4) as u64).map(|entity| Candidate::new(entity, point(dice))).collect()
}

/// `values` are an enum's.
fn value(kind: ValueType, values: &[String], dice: &mut Dice) -> Value {
    match kind {
        ValueType::Trigger => Value::Bool(true),
        _ if dice.one_in(8) => Value::Unset,
        ValueType::Bool => Value::Bool(dice.one_in(2)),
        ValueType::Int => Value::Int(dice.pick(&[0, 1, 2, 5, -1, i32::MAX, -i32::MAX])),
        ValueType::Float => Value::Float(dice.pick(&[0.0, 0.5, 3.0, 80.0, -1.0, 1e-40, f32::MAX, f32::MIN])),
        ValueType::Enum => Value::Enum(dice.below(values.len()) as u32),
        ValueType::Entity => Value::Entity(EntityId(dice.below(3) as u64)),
        _ => Value::Vec3(point(dice) * dice.pick(&[1.0, 1.0, 3e37])),
    }
}

/// Loads files and plays them. A refusal must be short, and say something.
pub fn load_and_play(loaded: Result<Library, ai_core::LoadError>) {
    match loaded {
        Ok(library) => {
            library.warnings().iter().for_each(|warning| drop(warning.to_string()));
            library.brains().take(MOST).for_each(|(brain, _)| drop(library.outline(brain)));
            let mut world = populate(&library);
            play(&mut world, &[0.0, 0.1, 0.6, 3.0]);
            look(&world);
            reopen(&world).expect("a world's own save opens");
        }
        Err(refusal) => {
            let length = refusal.to_string().chars().count();
            assert!((1..=20_000).contains(&length), "a refusal of {length} characters");
            assert!(!refusal.diagnostics().is_empty());
        }
    }
}
