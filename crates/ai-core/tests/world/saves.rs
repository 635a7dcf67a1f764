use ai_core::{Commands, Library, World, WorldSettings};

#[test]
fn a_world_opened_from_a_save_saves_the_same_bytes() {
    let library = Library::from_yaml(
        "wily: 1
keys: { fed: bool }
actions: { eat: {}, hum: {} }
goap: { dine: { goals: { full: { want: [fed] } }, actions: { eat: { gives: [fed] } } } }
trees: { main: { timeout: 9, parallel: [{ run: dine }, { do: hum }, { wait: [1, 2] }] } }",
    )
    .unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    world.spawn(library.brain("main").unwrap(), 1).unwrap();
    world.step(0.5).unwrap();
    world.take_commands(&mut Commands::new());
    let (copy, restored) = World::from_save(library, &world.save()).unwrap();
    assert_eq!(restored.resume.len(), 2);
    assert_eq!((copy.save(), copy.state_hash()), (world.save(), world.state_hash()));
}
