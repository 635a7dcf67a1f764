//! The heap is bounded, whatever call the host forgets, and what a backlog took is given back.

use ai_core::{
    AgentId, Budget, Candidate, CommandKind, Commands, GroupId, Library, Outcome, Owner, Queries, Value,
    Vec3, World, WorldError, WorldSettings,
};
use ai_debug::{DebugCategory, Debugger, RecordError, Replay};
use wily_tests::{Dice, for_each_seed};

const CAMP: &str = "
wily: 1
keys:
  afraid: bool
  is_clear: { type: bool, ask: { max_age: 0.1 } }
  enemy: entity
  alarm: { type: trigger, scope: group }
  is_fed: bool
  has_food: bool
  posts: { type: list, scope: world }
cooldowns:
  shout: { seconds: 1, scope: group, from: start }
actions: { flee: { slow_stop: 0.3 }, shout: {}, chase: {}, patrol: {}, cook: {}, eat: {} }
senses:
  eyes: { sight: { radius: 10 }, hearing: { radius: 10 }, damage: {}, bind: { threat: { target: enemy } } }
trees:
  soldier:
    priority:
      - { while: afraid, do: flee }
      - { cooldown: { shared: shout }, do: shout }
      - { if: alarm or (is_clear and enemy is set), do: chase }
      - run: mess
      - do: patrol
goap:
  mess:
    goals:
      fed: { want: [is_fed] }
    actions:
      cook: { gives: [has_food], apply: true }
      eat: { needs: [has_food], gives: [is_fed], apply: true }
";

const SOLDIERS: usize = 12;
const KIB: i64 = 1 << 10;
const MIB: i64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    Step,
    Settle,
    TakeCommands,
    TakeQueries,
    Answer,
    Finish,
    AcknowledgeStop,
    RemoveGroup,
    Update,
    Draw,
}

/// Soldiers who take fright, ask, look, shout, hurt, plan, and are replaced by recruits in groups of their own.
struct Camp {
    dice: Dice,
    world: World,
    debugger: Debugger,
    soldiers: Vec<AgentId>,
    recruits: u32,
    commands: Commands,
    queries: Queries,
    forgotten: Vec<Call>,
}

impl Camp {
    fn new(seed: u64) -> Self {
        let world = World::new(Library::from_yaml(CAMP).unwrap(), WorldSettings::default()).unwrap();
        let (debugger, soldiers, commands, queries, forgotten) = Default::default();
        let dice = Dice::new(seed);
        let mut camp = Self { dice, world, debugger, soldiers, recruits: 0, commands, queries, forgotten };
        camp.soldiers = (0..SOLDIERS).map(|_| camp.recruit()).collect();
        camp
    }

    fn recruit(&mut self) -> AgentId {
        self.recruits += 1;
        let (world, entity) = (&mut self.world, u64::from(self.recruits));
        let soldier = world.spawn(world.library().brain("soldier").unwrap(), entity).unwrap();
        world.set_pose(entity, [self.dice.below(9) as f32, 0.0, 0.0], Vec3::X).unwrap();
        world.set_senses(soldier, world.library().senses("eyes").unwrap()).unwrap();
        world.set_group(soldier, GroupId(self.recruits)).unwrap();
        soldier
    }

    fn replace_one(&mut self) {
        let place = self.dice.below(SOLDIERS);
        let entity = self.world.entity(self.soldiers[place]).unwrap();
        self.world.despawn(self.soldiers[place]).unwrap();
        self.world.remove_entity(entity).unwrap();
        if self.makes(Call::RemoveGroup) {
            self.world.remove_group(GroupId(entity.0 as u32)).unwrap();
        }
        self.soldiers[place] = self.recruit();
    }

    fn makes(&self, call: Call) -> bool {
        !self.forgotten.contains(&call)
    }

    fn frame(&mut self) {
        self.replace_one();
        let library = self.world.library().clone();
        for &soldier in &self.soldiers {
            self.world.set(soldier, library.key::<bool>("afraid").unwrap(), self.dice.one_in(3)).unwrap();
        }
        self.world.fire(self.dice.pick(&self.soldiers), library.key_id("alarm").unwrap()).unwrap();
        if self.makes(Call::Step) {
            // These wait for a step, up to a limit of their own.
            let [source, victim] =
                [(); 2].map(|()| self.world.entity(self.dice.pick(&self.soldiers)).unwrap());
            self.world.make_noise(source, Vec3::ZERO, 1.0, 10.0).unwrap();
            self.world.report_damage(source, victim, 1.0).unwrap();
            self.world.step(0.1).unwrap();
        }
        self.carry_out_commands();
        self.answer_queries();
        if self.makes(Call::Settle) {
            self.world.settle();
        }
        if self.makes(Call::Update) {
            self.debugger.update(&mut self.world).unwrap();
        }
        if self.makes(Call::Draw) && self.debugger.view.shows(DebugCategory::Findings) {
            self.debugger.draw(&self.world);
        }
    }

    fn carry_out_commands(&mut self) {
        if self.makes(Call::TakeCommands) {
            self.world.take_commands(&mut self.commands);
        }
        for command in &self.commands {
            match command.kind() {
                CommandKind::Start if self.makes(Call::Finish) && self.dice.one_in(2) => {
                    self.world.finish(command.ticket(), Outcome::Success);
                }
                CommandKind::Stop(_) if self.makes(Call::AcknowledgeStop) => {
                    self.world.acknowledge_stop(command.ticket());
                }
                _ => {}
            }
        }
    }

    fn answer_queries(&mut self) {
        if self.makes(Call::TakeQueries) {
            self.world.take_queries(&mut self.queries);
        }
        if self.makes(Call::Answer) {
            for query in self.queries.keys() {
                self.world.answer(query.id, Value::Bool(self.dice.one_in(2))).unwrap();
            }
            for query in self.queries.sights() {
                self.world.answer_sight(query.id, true);
            }
        }
    }

    /// By how many bytes that many frames grow the heap, in the end and at most.
    fn play(&mut self, frames: usize) -> (i64, i64) {
        growth(|| (0..frames).for_each(|_| self.frame()))
    }

    /// Gives the journal about a quarter of a MiB.
    fn write_many_posts(&mut self, turn: u64) {
        let posts: Vec<_> = (0..4096).map(|post| Candidate::new(turn + post, Vec3::ZERO)).collect();
        self.world.set_list(Owner::World, self.world.library().key_id("posts").unwrap(), &posts).unwrap();
    }
}

fn growth(run: impl FnOnce()) -> (i64, i64) {
    let counted = allocation_counter::measure(run);
    (counted.bytes_current, counted.bytes_max as i64)
}

#[test]
fn a_host_that_forgets_a_call_of_the_frame_does_not_grow() {
    use Call::*;
    let mut scarce = Budget::default();
    (scarce.agents, scarce.searches, scarce.key_queries, scarce.sight_queries) = (8, 1, 1, 1);
    for_each_seed(1, |seed| {
        for call in [Step, Settle, TakeQueries, Answer, Finish, AcknowledgeStop, RemoveGroup] {
            for budget in [Budget::default(), scarce] {
                let mut camp = Camp::new(seed);
                camp.world.set_budget(budget).unwrap();
                camp.forgotten = vec![call];
                // Each is a whole number of the world's sweeps for blank groups.
                camp.play(256);
                let (grown, _) = camp.play(512);
                assert!(grown < 16 * KIB, "without {call:?} it grew by {grown} bytes, under {budget:?}");
            }
        }
    });
}

#[test]
fn a_debugger_that_is_left_alone_does_not_grow() {
    type Change = fn(&mut Debugger);
    let (enable, show): (Change, Change) = (|it| it.channel.enabled = true, |it| _ = it.view.toggle(7));
    let ways: [(&str, Change, Change); 6] = [
        ("stops listening", |it| _ = it.listen(0).unwrap(), Debugger::stop_listening),
        ("disables the channel", enable, |it| it.channel.enabled = false),
        ("never serves the channel", enable, |_| {}),
        ("turns off the findings", show, show),
        ("stops drawing", show, |_| {}),
        ("drops the debugger", enable, |it| *it = Debugger::default()),
    ];
    for_each_seed(1, |seed| {
        for (way, begin, end) in ways {
            let mut camp = Camp::new(seed);
            begin(&mut camp.debugger);
            camp.play(100);
            end(&mut camp.debugger);
            camp.forgotten = vec![Call::Update, Call::Draw];
            let (grown, peak) = camp.play(500);
            assert!(
                grown < 16 * KIB && peak < MIB,
                "a host that {way} grew by {grown}, and at most by {peak}"
            );
        }
    });
}

#[test]
fn a_recorder_that_is_dropped_leaves_no_journal() {
    let mut camp = Camp::new(0);
    camp.debugger.recorder.start(&mut camp.world, std::io::sink()).unwrap();
    camp.play(100);
    camp.debugger = Debugger::default();
    let (grown, _) = camp.play(500);
    assert!(grown < 16 * KIB, "it grew by {grown}");
}

#[test]
fn a_recorder_that_is_never_updated_stops_at_its_cap_and_says_so() {
    for forgotten in [vec![Call::Update], vec![Call::Update, Call::Step, Call::Settle]] {
        let mut camp = Camp::new(0);
        camp.debugger.recorder.start(&mut camp.world, std::io::sink()).unwrap();
        camp.write_many_posts(0);
        camp.play(20);
        camp.forgotten = forgotten;
        let (held, peak) = growth(|| {
            for turn in 1..400 {
                camp.write_many_posts(turn);
                camp.frame();
            }
        });
        assert!((60 * MIB..70 * MIB).contains(&peak), "it grew by {peak}");
        let (freed, _) = growth(|| {
            assert!(matches!(camp.debugger.update(&mut camp.world), Err(RecordError::NotUpdated)));
        });
        assert!(held + freed < 256 * KIB, "it kept {}", held + freed);
        assert!(camp.debugger.update(&mut camp.world).is_ok() && !camp.debugger.recorder.is_recording());
    }
}

#[test]
fn a_ring_whose_recorder_was_not_updated_replays_as_far_as_it_got() {
    let (mut camp, mut log) = (Camp::new(0), Vec::new());
    camp.debugger.recorder.start_ring(&mut camp.world, 1 << 20).unwrap();
    camp.forgotten = vec![Call::Update];
    camp.play(30);
    (0..400).for_each(|turn| camp.write_many_posts(turn));
    camp.play(30);
    camp.debugger.recorder.dump(&mut camp.world, &mut log).unwrap();
    let verdict = Replay::open(std::io::Cursor::new(log)).unwrap().verify(|_| {}).unwrap();
    assert_eq!((verdict.ticks, verdict.divergence), (30, None));
}

#[test]
fn a_late_update_loses_nothing_and_gives_the_memory_back() {
    for_each_seed(1, |seed| {
        let mut camp = Camp::new(seed);
        camp.debugger.recorder.start(&mut camp.world, std::io::sink()).unwrap();
        camp.play(100);
        camp.forgotten = vec![Call::Update];
        let (held, _) = camp.play(2000);
        camp.forgotten.clear();
        let (freed, _) = camp.play(3);
        assert!(held > 3 * MIB && held + freed < MIB, "it took {held}, and kept {}", held + freed);
        assert!(camp.debugger.recorder.is_recording());
    });
}

#[test]
fn commands_that_are_never_taken_stop_the_world_at_their_cap_until_they_are() {
    let listed = |item: fn(usize) -> String| (0..31).map(item).collect::<Vec<_>>().join(", ");
    let (parameters, arguments) = (listed(|n| format!("p{n}: int")), listed(|n| format!("p{n}: {n}")));
    let asset = format!(
        "{{ wily: 1, actions: {{ say: {{ {parameters} }} }},
            trees: {{ chatty: {{ timeout: 0.1, do: say, with: {{ {arguments} }} }} }} }}"
    );
    let library = Library::from_yaml(&asset).unwrap();
    let (brain, mut commands) = (library.brain("chatty").unwrap(), Commands::new());
    let mut world = World::new(library, WorldSettings::default()).unwrap();
    (0..50u64).for_each(|entity| _ = world.spawn(brain, entity).unwrap());

    let mut refusal = None;
    let (held, peak) = growth(|| refusal = (0..5000).find_map(|_| world.step(0.1).err()));
    assert!(
        matches!(refusal, Some(WorldError::CommandsNotTaken { .. })) && peak < 64 * MIB,
        "{refusal:?}, {peak}"
    );
    world.spawn(brain, 50u64).unwrap();
    let before = world.state_hash();
    world.settle();
    assert!(world.step(0.1).is_err() && world.state_hash() == before);

    world.take_commands(&mut commands);
    let count = |is_start| commands.iter().filter(|it| (it.kind() == CommandKind::Start) == is_start).count();
    let running = world.agents().flat_map(|agent| world.running_actions(agent).unwrap()).count();
    assert_eq!(count(true), count(false) + running);
    let (freed, _) = growth(|| {
        for _ in 0..2 {
            world.step(0.1).unwrap();
            world.take_commands(&mut commands);
        }
    });
    assert!(held > 8 * MIB && held + freed < 256 * KIB, "it took {held}, and kept {}", held + freed);
}
