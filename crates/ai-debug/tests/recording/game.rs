use std::io::{self, Cursor, Read, Write};
use std::sync::{Arc, Mutex};

use ai_core::{AgentId, Commands, Library, Outcome, Vec3, World, WorldSettings};
use ai_debug::{Recorder, RecorderSettings, Replay};
use ai_diagnosis::{ChunkKind, Content, Diagnosis, DiagnosisSettings, LogReader, Record};

/// Three villagers, at ten ticks a second. Cat takes fright on every other tick from 20 to 39.
pub struct Game {
    pub world: World,
    pub agents: [AgentId; 3],
}

impl Game {
    pub fn new() -> Self {
        let library = Library::from_yaml(include_str!("game.yaml")).unwrap();
        let brain = library.brain("villager").unwrap();
        let mut world = World::new(library, WorldSettings::default()).unwrap();
        let agents = [(1u64, "ann"), (2, "bob"), (3, "cat")]
            .map(|(entity, name)| world.spawn_named(brain, entity, name).unwrap());
        Self { world, agents }
    }

    /// With enough villagers that its keyframes come in pieces. Some of them wander.
    pub fn crowd() -> Self {
        let mut game = Self::new();
        let brain = game.world.brain(game.agents[0]).unwrap();
        (10..Self::CROWD_END).for_each(|entity| _ = game.world.spawn(brain, entity).unwrap());
        game
    }

    const CROWD_END: u64 = 260;

    pub fn tick(&mut self) {
        let (world, [ann, bob, cat]) = (&mut self.world, self.agents);
        let (tick, library) = (world.steps(), world.library().clone());
        let key = |name| library.key::<bool>(name).unwrap();
        world.set(cat, key("afraid"), (20..40).contains(&tick) && tick % 2 == 0).unwrap();
        world.set_pose(1u64, [tick as f32 / 10.0, 0.0, 5.0], Vec3::X).unwrap();
        for entity in (10..Self::CROWD_END.min(world.agent_count() as u64)).step_by(4) {
            world.set_pose(entity, [(tick * tick * entity % 1009) as f32 / 7.0, 0.0, 5.0], Vec3::X).unwrap();
        }
        for agent in [ann, bob].into_iter().filter(|_| tick % 4 == 0) {
            for running in world.running_actions(agent).unwrap() {
                world.finish(running.ticket, Outcome::Success);
            }
        }
        if tick % 30 == 0 {
            world.set(ann, key("fed"), false).unwrap();
        }
        world.step(0.1).unwrap();
        world.take_commands(&mut Commands::new());
    }

    pub fn play(&mut self, ticks: u64, recorder: &mut Recorder) {
        for _ in 0..ticks {
            self.tick();
            recorder.update(&mut self.world).unwrap();
        }
    }
}

/// A file that can be read while it is being written, on a disk with that many bytes free.
#[derive(Clone)]
pub struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    pub fn with_room(bytes: usize) -> Self {
        Self(Arc::default(), bytes)
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = self.0.lock().unwrap();
        match bytes.len().min(self.1 - file.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fits => file.write(&bytes[..fits]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The log of a new game.
pub fn record(ticks: u64, keyframe_bytes: u64) -> Vec<u8> {
    let mut settings = RecorderSettings::default();
    settings.keyframe_bytes = Some(keyframe_bytes);
    let (mut game, mut recorder, disk) = (Game::new(), Recorder::new(settings), Disk::with_room(usize::MAX));
    recorder.start(&mut game.world, disk.clone()).unwrap();
    game.play(ticks, &mut recorder);
    recorder.stop(&mut game.world).unwrap();
    disk.bytes()
}

pub fn open(log: &[u8]) -> Replay<Cursor<&[u8]>> {
    Replay::open(Cursor::new(log)).unwrap()
}

/// How many ticks of the log replay, all of them identically.
#[track_caller]
pub fn identical_ticks(log: &[u8]) -> u64 {
    let verdict = open(log).verify(|_| {}).unwrap();
    assert_eq!(verdict.divergence.map(|divergence| divergence.to_string()), None);
    verdict.ticks
}

/// How many chunks of that kind the log has.
pub fn count(log: &[u8], kind: ChunkKind) -> usize {
    open(log).log().chunks().iter().filter(|chunk| chunk.kind == kind).count()
}

pub fn records(mut log: LogReader<impl Read>) -> Vec<Record> {
    let mut all = Vec::new();
    while let Some((_, content)) = log.next_chunk().unwrap() {
        if let Content::Records(records) = content {
            all.extend(records);
        }
    }
    all
}

pub fn findings(log: &[u8]) -> Vec<String> {
    let findings = Diagnosis::analyse(&mut LogReader::new(log).unwrap(), DiagnosisSettings::default());
    findings.unwrap().iter().map(ToString::to_string).collect()
}

pub const FLAPPING: &str =
    "flapping: cat: 19 returns to gather, flee in 1.8 s, ticks 21 to 39 (00:02.200 to 00:04.000)";
