//! A game that keeps disturbing the village, and accounts for every action.

use std::collections::{BTreeSet, VecDeque};
use std::io::Cursor;

use ai_core::{ActionId, EntityId, GroupId, ValueType};
use ai_debug::{Recorder, Replay};
use ai_diagnosis::{AgentRef, DiagnosisSettings, Event, LogReader};
use ai_sandbox::{Sandbox, Scene};

use crate::editions::{EDITIONS, village};
use crate::ledger::Ledger;

// In ticks. They are primes, so that in time each meets every other at any distance.
const RESPAWN_EVERY: u64 = 17;
const VISIT_EVERY: u64 = 23;
const SAVE_EVERY: u64 = 293;
const RELOAD_EVERY: u64 = 409;
const RESTORE_EVERY: u64 = 701;

const VISITORS: usize = 12;
const FIRST_VISITOR: u32 = 1_000_000;

/// The live log keeps the latest thousand findings. At the village's true rate it would take all day to fill.
fn oversensitive() -> DiagnosisSettings {
    DiagnosisSettings::default().with_thrashing_nodes(0.1)
}

#[derive(Debug, Default)]
pub struct Counts {
    pub ticks: u64,
    pub spawns: u64,
    pub despawns: u64,
    pub reloads: u64,
    pub stopped_by_reloads: usize,
    pub saves: u64,
    pub restores: u64,
    pub dumps: u64,
    pub replayed_ticks: u64,
}

pub struct Game {
    sandbox: Sandbox,
    recorder: Recorder,
    residents: Vec<EntityId>,
    /// Oldest first. Each has an entity and a group whose number is never used again.
    visitors: VecDeque<u32>,
    saved: Option<(Vec<u8>, VecDeque<u32>)>,
    pub counts: Counts,
    /// What the game was told to do.
    pub performed: Ledger<(EntityId, ActionId)>,
    /// What the world says that it did. A driver would pass over a second Stop, but the journal does not.
    pub logged: Ledger<(AgentRef, u32)>,
}

impl Game {
    pub fn new(scene: Scene, ring_bytes: usize) -> Self {
        let (mut sandbox, mut recorder) = (Sandbox::new(scene).unwrap(), Recorder::default());
        recorder.start_ring(sandbox.world_mut(), ring_bytes).unwrap();
        recorder.start_live_diagnosis(sandbox.world_mut(), oversensitive());
        let residents: Vec<_> = sandbox.agents().map(|(entity, _)| entity).collect();
        Self {
            counts: Counts { spawns: residents.len() as u64, ..Counts::default() },
            sandbox,
            recorder,
            residents,
            visitors: VecDeque::new(),
            saved: None,
            performed: Ledger::new(),
            logged: Ledger::new(),
        }
    }

    pub fn play(&mut self, ticks: u64) {
        let disturbances = [
            (RESPAWN_EVERY, Self::respawn_a_resident as fn(&mut Self)),
            (VISIT_EVERY, Self::change_visitors),
            (SAVE_EVERY, Self::save),
            (RELOAD_EVERY, Self::reload),
            (RESTORE_EVERY, Self::restore),
        ];
        for _ in 0..ticks {
            self.tick();
            for (every, disturb) in disturbances {
                if self.counts.ticks.is_multiple_of(every) {
                    disturb(self);
                }
            }
        }
    }

    /// The ring must be a whole log, which replays to the same decisions.
    pub fn dump_and_replay(&mut self) {
        let mut dump = Vec::new();
        self.recorder.dump(self.sandbox.world_mut(), &mut dump).unwrap();
        let mut log = LogReader::new(&dump[..]).unwrap();
        while log.next_chunk().unwrap().is_some() {}
        assert!(log.damage().places().is_empty(), "{:?}", log.damage());
        let verdict = Replay::open(Cursor::new(&dump)).unwrap().verify(|_| {}).unwrap();
        assert!(
            verdict.divergence.is_none() && verdict.ticks > 0,
            "at tick {}: {verdict:?}",
            self.counts.ticks
        );
        self.counts.replayed_ticks += verdict.ticks;
        self.counts.dumps += 1;
    }

    /// A short run would never fill the live log, so that its growth would pass for a leak.
    #[cfg(test)]
    pub fn empty_live_log(&mut self) {
        self.recorder.update(self.sandbox.world_mut()).unwrap();
        self.enter_records(self.counts.ticks - 1);
        self.recorder.start_live_diagnosis(self.sandbox.world_mut(), oversensitive());
    }

    /// Despawns everyone, after which nothing may be left running.
    pub fn close(&mut self) {
        for agent in self.sandbox.world().agents().collect::<Vec<_>>() {
            self.sandbox.world_mut().despawn(agent).unwrap();
            self.counts.despawns += 1;
        }
        self.tick();
        assert_eq!(self.counts.spawns, self.counts.despawns);
        assert!(self.performed.running.is_empty(), "never ended: {:?}", self.performed.running);
        assert!(self.logged.running.is_empty(), "never ended in the log: {:?}", self.logged.running);
    }

    fn tick(&mut self) {
        self.sandbox.tick().unwrap();
        self.recorder.update(self.sandbox.world_mut()).unwrap();
        self.enter_happenings();
        // A tick's records are complete once the next has been stepped.
        if let Some(complete) = self.counts.ticks.checked_sub(1) {
            self.enter_records(complete);
        }
        if self.counts.ticks.is_multiple_of(100) {
            self.compare_with_world();
        }
        self.counts.ticks += 1;
    }

    fn enter_happenings(&mut self) {
        for happening in self.sandbox.happenings() {
            let run = (happening.entity, happening.action);
            if happening.ending.is_some() { self.performed.end(run) } else { self.performed.start(run) }
        }
    }

    fn enter_records(&mut self, tick: u64) {
        let records = self.recorder.live().unwrap().records_since(tick);
        for record in records.take_while(|record| record.at.tick == tick) {
            match record.event {
                Event::Started { action, .. } => self.logged.start((record.agent, action)),
                Event::Finished { action, .. } | Event::Stopped { action, .. } => {
                    self.logged.end((record.agent, action));
                }
                _ => {}
            }
        }
    }

    fn compare_with_world(&self) {
        let world = self.sandbox.world();
        let running = world.agents().flat_map(|agent| {
            let entity = world.entity(agent).unwrap();
            world.running_actions(agent).unwrap().into_iter().map(move |running| (entity, running.action))
        });
        let running: BTreeSet<_> = running.collect();
        let differing: Vec<_> = running.symmetric_difference(&self.performed.running).collect();
        assert!(differing.is_empty(), "the game and the world disagree about {differing:?}");
    }

    /// The newcomer has the same body and places, and takes the slot before the game has seen the Stop.
    fn respawn_a_resident(&mut self) {
        let entity = self.residents[(self.counts.ticks / RESPAWN_EVERY) as usize % self.residents.len()];
        let (name, world) = (self.sandbox.name(entity).to_owned(), self.sandbox.world_mut());
        let (old, library) = (world.agent_of(entity).unwrap(), world.library().clone());
        let (brain, group) = (world.brain(old).unwrap(), world.group(old).unwrap());
        let keys = library.keys().filter(|key| key.kind() == ValueType::Vec3 && key.name() != "self");
        let places: Vec<_> = keys.map(|key| (key.id(), world.get_value(old, key.id()).unwrap())).collect();
        world.despawn(old).unwrap();

        let new = world.spawn_named(brain, entity, &name).unwrap();
        let senses = if library.brain_name(brain) == "guard" { "watchman" } else { "ears" };
        world.set_senses(new, library.senses(senses).unwrap()).unwrap();
        world.set_group(new, group).unwrap();
        places.into_iter().for_each(|(key, place)| world.set_value(new, key, place).unwrap());
        self.counts.despawns += 1;
        self.counts.spawns += 1;
    }

    /// Some visitors are hostile, so that the guards come to remember entities that then vanish.
    fn change_visitors(&mut self) {
        let world = self.sandbox.world_mut();
        if self.visitors.len() == VISITORS {
            let leaver = self.visitors.pop_front().unwrap();
            // A reload may have taken its brain, and so the agent.
            if let Some(agent) = world.agent_of(u64::from(leaver)) {
                world.despawn(agent).unwrap();
                self.counts.despawns += 1;
            }
            world.remove_entity(u64::from(leaver)).unwrap();
            world.remove_group(GroupId(leaver)).unwrap();
        }
        let number = FIRST_VISITOR + (self.counts.ticks / VISIT_EVERY) as u32;
        let (entity, library) = (u64::from(number), world.library().clone());
        let (position, facing) =
            world.pose(self.residents[number as usize * 7 % self.residents.len()]).unwrap();
        world.set_pose(entity, position + facing * 5.0, facing).unwrap();
        let team = if number.is_multiple_of(50) { "intruders" } else { "villagers" };
        world.set_team(entity, library.team(team).unwrap()).unwrap();
        let brain = library.brain("pilgrim").or_else(|_| library.brain("villager")).unwrap();
        let agent = world.spawn_named(brain, entity, &format!("visitor_{number}")).unwrap();
        world.set_senses(agent, library.senses("watchman").unwrap()).unwrap();
        world.set_group(agent, GroupId(number)).unwrap();
        self.visitors.push_back(number);
        self.counts.spawns += 1;
    }

    fn save(&mut self) {
        self.saved = Some((self.sandbox.world().save(), self.visitors.clone()));
        self.counts.saves += 1;
    }

    /// Goes back by up to half a minute, often to a save that was made under another edition.
    fn restore(&mut self) {
        let (save, visitors) = self.saved.clone().unwrap();
        let before = self.sandbox.world().agent_count() as u64;
        self.sandbox.restore(&save).unwrap();
        let after = self.sandbox.world().agent_count() as u64;
        self.counts.spawns += after.saturating_sub(before);
        self.counts.despawns += before.saturating_sub(after);
        self.visitors = visitors;
        self.enter_happenings();
        self.counts.restores += 1;
    }

    fn reload(&mut self) {
        self.counts.reloads += 1;
        let edited = village(EDITIONS[self.counts.reloads as usize % EDITIONS.len()]);
        let losses = self.sandbox.world_mut().reload(edited.library()).unwrap();
        self.counts.stopped_by_reloads += losses.actions.len();
        self.counts.despawns += losses.agents.len() as u64;
    }
}
