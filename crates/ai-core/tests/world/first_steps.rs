use ai_core::{CommandKind, Commands, Library, Outcome, StopReason, World, WorldSettings};

const ASSET: &str = "
wily: 1
keys: { health: { type: float, default: 100 }, hunger: float, has_food: bool }
actions: { flee: {}, rest: {}, buy: {}, eat: {} }
trees:
  guard: { priority: [{ while: health < 25, do: flee }, { run: leisure }] }
utility:
  leisure:
    every: 0
    options:
      dine: { consider: { hungry: { input: hunger, range: [0, 100] } }, run: get_fed }
      rest: { weight: 0.2 }
goap:
  get_fed:
    goals: { fed: { want: [hunger < 20] } }
    actions:
      buy: { gives: [has_food], apply: true }
      eat: { needs: [has_food], gives: [hunger = 0] }
";

#[test]
fn three_nested_planners_drive_one_agent() {
    let library = Library::from_yaml(ASSET).unwrap();
    let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
    let agent = world.spawn(library.brain("guard").unwrap(), 1).unwrap();
    let mut commands = Commands::new();
    let mut step = |world: &mut World| {
        world.step(0.1).unwrap();
        world.take_commands(&mut commands);
        let said: Vec<_> =
            commands.iter().map(|each| (each.kind(), library.action_name(each.action()))).collect();
        (said, commands.iter().last().map(|command| command.ticket()))
    };
    assert_eq!(step(&mut world).0, [(CommandKind::Start, "rest")]);

    world.set(agent, library.key::<f32>("hunger").unwrap(), 80.0).unwrap();
    let (said, ticket) = step(&mut world);
    assert_eq!(said, [(CommandKind::Stop(StopReason::Outscored), "rest"), (CommandKind::Start, "buy")]);

    assert!(world.finish(ticket.unwrap(), Outcome::Success));
    assert_eq!(step(&mut world).0, [(CommandKind::Start, "eat")]);

    world.set(agent, library.key::<f32>("health").unwrap(), 10.0).unwrap();
    assert_eq!(
        step(&mut world).0,
        [(CommandKind::Stop(StopReason::Takeover), "eat"), (CommandKind::Start, "flee")]
    );

    assert_eq!(step(&mut world).0, []);
    assert_eq!(world.stats().agents_woken, 0);
}
