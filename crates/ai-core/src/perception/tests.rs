//! Random scenes, checked against every pair and against a copy that is saved and restored at each step.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::Vec3;

use super::{BoundKeys, Perception};
use crate::expr::{Comparison, Expr, Field};
use crate::model::*;
use crate::space::Conventions;
use crate::value::{
    AgentId, Candidate, EntityId, KeyId, Micros, SaveVersion, SensesId, TeamId, Value, VariableId,
};

const TICK: Micros = 100_000;
const ACTORS: u64 = 90;
const LISTENERS: u64 = 30;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % limit
    }

    fn point(&mut self, size: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| (self.below(20_001) as f32 / 10_000.0 - 1.0) * size))
    }
}

/// Every write, in order.
#[derive(Debug, Default, PartialEq)]
struct Writes(Vec<(u32, KeyId, Value, Vec<Candidate>)>);

impl BoundKeys for Writes {
    fn value(&self, _: u32, _: KeyId) -> Value {
        Value::Unset
    }

    fn list(&self, _: u32, _: KeyId) -> &[Candidate] {
        &[]
    }

    fn write(&mut self, agent: u32, key: KeyId, value: Value) {
        self.0.push((agent, key, value, Vec::new()));
    }

    fn write_list(&mut self, agent: u32, key: KeyId, candidates: &[Candidate]) {
        self.0.push((agent, key, Value::Unset, candidates.to_vec()));
    }
}

/// Teams 0 and 1 are at war, and team 2 is neutral.
fn rules(methods: &[SenseMethod], detect: Detect, every: Micros, capacity: usize) -> Arc<SenseRules> {
    let teams = [0b010, 0b001, 0].into_iter().enumerate().map(|(team, hostile)| Team {
        name: format!("team{team}"),
        attitudes: Attitudes { friendly: 1 << team, hostile },
        retired: false,
    });
    let senses = methods.iter().enumerate().map(|(place, &method)| Sense {
        name: format!("sense{place}"),
        method,
        formulas: None,
        detect,
        memory: 4 * TICK,
        every: every * place as u64,
    });
    let fields = TargetField::ALL.map(|(_, field)| Some(field)).to_vec();
    let outputs = [Output::Target, Output::Count, Output::Gained, Output::Lost, Output::List(fields)];
    let binding = Binding {
        name: "all".into(),
        from: u16::MAX,
        detect: Detect::ALL,
        remembered: true,
        condition: None,
        best: None,
        margin: 0.5,
        outputs: (0..).map(KeyId::from_index).zip(outputs).collect(),
    };
    // It reads a key, which is unset, so it is tested in every step.
    let distance = Field::Number(TargetField::Distance as u8);
    let distance =
        Expr::Item { variable: VariableId::from_index(0), list: KeyId::from_index(0), field: distance };
    let is_near = Expr::Compare(Comparison::Less, Box::new([distance, Expr::Constant(8.0)]));
    let expr = Expr::Any(vec![Expr::Key(KeyId::from_index(9)), is_near]);
    let condition = Some(Formula { text: "".into(), expr });
    let near = Binding { name: "near".into(), condition, ..binding.clone() };
    let profile = SenseProfile {
        senses: senses.collect(),
        capacity,
        far: vec![FarBand { beyond: 25.0, every: 5 * TICK }],
        bindings: vec![binding, near],
        ..SenseProfile::default()
    };
    Arc::new(SenseRules { teams: teams.collect(), profiles: vec![profile] })
}

#[derive(Clone, Copy)]
struct Actor {
    position: Vec3,
    facing: Vec3,
    team: Option<TeamId>,
    is_visible: bool,
}

impl Actor {
    /// Some are flung to where cells wrap round, and a few to where distances overflow.
    fn random(dice: &mut Dice, size: f32) -> Self {
        let flung = [4e3, -1e7, 3e38, -3e38].get(dice.below(24) as usize).copied().unwrap_or(0.0);
        Self {
            position: dice.point(size) + flung,
            facing: dice.point(1.0).normalize_or(Vec3::X),
            team: Some(dice.below(4) as usize).filter(|&team| team < 3).map(TeamId::from_index),
            is_visible: dice.below(6) != 0,
        }
    }

    fn place(self, id: EntityId, perception: &mut Perception) {
        perception.set_pose(id, self.position, self.facing);
        perception.set_team(id, self.team);
        perception.set_visible(id, self.is_visible);
    }

    fn detects(self, other: Self, detect: Detect) -> bool {
        match (self.team.map(TeamId::index), other.team.map(TeamId::index)) {
            (Some(own), Some(other)) if own == other => detect.friendly,
            (Some(0), Some(1)) | (Some(1), Some(0)) => detect.hostile,
            _ => detect.neutral,
        }
    }
}

#[test]
fn what_is_sensed_equals_a_check_of_every_pair() {
    let mut sightings = 0;
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let radius = [0.5, 6.0, 12.0, 40.0, 1e6][dice.below(5) as usize];
        let size = [3.0, 15.0, 40.0][dice.below(3) as usize];
        let full_angle = [30.0, 120.0, 180.0, 270.0, 360.0][dice.below(5) as usize];
        let reaches = [radius, 4.0].map(|radius| Reach { radius, lose_radius: radius * 1.25 });
        let sight =
            SenseMethod::Sight { reach: reaches[0], cone: Cone::new(full_angle), line_of_sight: None };
        let detect = Detect { friendly: seed & 1 != 0, neutral: seed & 2 != 0, hostile: true, named: 0 };
        let rules = rules(&[sight, SenseMethod::Proximity(reaches[1])], detect, 0, ACTORS as usize);
        let mut perception =
            Perception::new(rules, Conventions { up_axis: seed as usize % 3, units_per_metre: 1.0 });
        for agent in 0..LISTENERS {
            perception.add_listener(agent as u32, EntityId(agent), SensesId::from_index(0));
        }

        let mut actors = BTreeMap::new();
        let mut held = BTreeSet::new();
        for tick in 0..20 {
            for id in 0..ACTORS {
                match (dice.below(40), actors.get(&id).copied()) {
                    (0, Some(_)) => {
                        actors.remove(&id);
                        perception.remove_entity(EntityId(id));
                        continue;
                    }
                    (1, _) | (_, None) => actors.insert(id, Actor::random(dice, size)),
                    (2..20, Some(actor)) => {
                        actors.insert(id, Actor { position: actor.position + dice.point(1.0), ..actor })
                    }
                    _ => continue,
                };
                actors[&id].place(EntityId(id), &mut perception);
            }
            perception.step(tick * TICK, 40, &mut Writes::default());

            let mut expected = BTreeSet::new();
            for (&agent, &viewer) in actors.range(..LISTENERS) {
                for (&id, &target) in
                    actors.iter().filter(|&(&id, &target)| id != agent && viewer.detects(target, detect))
                {
                    let offset = target.position.as_dvec3() - viewer.position.as_dvec3();
                    let cosine = offset.normalize_or(viewer.facing.into()).dot(viewer.facing.into());
                    let is_in_cone =
                        libm::acos(cosine.clamp(-1.0, 1.0)).to_degrees() <= f64::from(full_angle) / 2.0;
                    for (sense, reach) in (0..).zip(reaches) {
                        let limit =
                            if held.contains(&(agent, id, sense)) { reach.lose_radius } else { reach.radius };
                        if offset.length() <= f64::from(limit)
                            && (sense == 1 || is_in_cone && target.is_visible)
                        {
                            expected.insert((agent, id, sense));
                        }
                    }
                }
            }
            held.clear();
            for (_, listener) in perception.listeners.iter() {
                for trace in listener.memory.traces.iter().filter(|trace| trace.is_sensed()) {
                    let id = perception.entities.slots[trace.target].id.0;
                    assert_eq!(trace.position, actors[&id].position);
                    held.insert((u64::from(listener.agent), id, trace.sense));
                }
            }
            assert_eq!(held, expected, "seed {seed}, tick {tick}");
            sightings += held.len();
        }
    }
    assert!(sightings > 50_000, "only {sightings} sightings were compared");
}

const SPACE: Conventions = Conventions { up_axis: 1, units_per_metre: 1.0 };

fn every_sense() -> Arc<SenseRules> {
    let reach = Reach { radius: 14.0, lose_radius: 16.0 };
    let methods = [
        SenseMethod::Sight { reach, cone: Cone::new(200.0), line_of_sight: Some(3 * TICK) },
        SenseMethod::Proximity(Reach { radius: 6.0, lose_radius: 7.0 }),
        SenseMethod::Team { radius: 20.0 },
        SenseMethod::Damage,
        SenseMethod::Hearing {
            radius: 30.0,
            threshold: 0.1,
            walls: Some(Walls { share: 0.5, timeout: 2 * TICK }),
        },
    ];
    rules(&methods, Detect::ALL, TICK * 3 / 2, 5)
}

fn agent_id(slot: u32) -> AgentId {
    AgentId { slot, count: 1 }
}

/// One frame of a host that does everything at random, and all that it is told.
fn play(perception: &mut Perception, seed: u64, tick: u64) -> (Writes, Vec<String>) {
    let dice = &mut Dice(seed << 32 | tick);
    let mut writes = Writes::default();
    for _ in 0..if tick == 0 { 400 } else { 25 } {
        let (id, agent) = (EntityId(dice.below(ACTORS)), dice.below(LISTENERS) as u32);
        match dice.below(24) {
            0 => drop(perception.remove_entity(id)),
            1 => perception.remove_listener(agent),
            2 => perception.set_paused(agent, dice.below(3) == 0),
            3 => perception.set_focus(&[dice.point(20.0)]),
            4 => perception.move_positions(|position| position + 0.5),
            5 => perception.settle(40, &mut writes),
            6..9 => drop(perception.make_noise(id, dice.point(20.0), 1.0, 15.0)),
            9..11 => drop(perception.deal_damage(id, EntityId(agent.into()), 3.0)),
            11..15 if perception.profile(agent).is_none() => {
                perception.add_listener(agent, EntityId(agent.into()), SensesId::from_index(0));
            }
            15..17 => drop(perception.forget(agent, id, &mut writes)),
            _ => Actor::random(dice, 12.0).place(id, perception),
        }
    }
    perception.step(tick * TICK, 40, &mut writes);
    let mut requests = Vec::new();
    perception.open_questions(40, agent_id, &mut requests);
    for _ in 0..80 {
        let serial = requests.last().map_or(0, |request| request.id.0).saturating_sub(dice.below(150));
        perception.answer(serial, dice.below(3) != 0);
    }
    for (_, listener) in perception.listeners.iter() {
        assert!(listener.memory.targets().count() <= 5);
    }
    (writes, requests.iter().map(|request| format!("{request:?}")).collect())
}

#[test]
fn saving_and_restoring_changes_no_later_result() {
    for seed in 0..6 {
        let mut unbroken = Perception::new(every_sense(), SPACE);
        let mut restored = unbroken.clone();
        for tick in 0..60 {
            assert_eq!(
                play(&mut restored, seed, tick),
                play(&mut unbroken, seed, tick),
                "seed {seed}, tick {tick}"
            );
            let saved = restored.save();
            assert_eq!(saved, unbroken.save());
            restored = Perception::restore(&saved, every_sense(), SPACE).unwrap();
        }
    }
}

#[test]
fn a_damaged_save_is_refused_or_runs_without_a_panic() {
    let mut perception = Perception::new(every_sense(), SPACE);
    (0..8).for_each(|tick| drop(play(&mut perception, 1, tick)));
    perception.make_noise(EntityId(1), Vec3::ZERO, 1.0, 10.0);
    let config = bincode::config::standard().with_limit::<1_000_000>();
    let bytes = bincode::encode_to_vec(perception.save(), config).unwrap();
    let dice = &mut Dice(7);
    let (mut refused, mut accepted) = (0, 0);
    for _ in 0..200 {
        let mut damaged = bytes.clone();
        damaged[dice.below(bytes.len() as u64) as usize] = [0, 1, 100, 127, 250][dice.below(5) as usize];
        let decoded = bincode::decode_from_slice_with_context(&damaged, config, SaveVersion(u32::MAX));
        let Ok((saved, _)) = decoded else { continue };
        match Perception::restore(&saved, every_sense(), SPACE) {
            Ok(mut restored) => {
                accepted += 1;
                restored.step(8 * TICK, 40, &mut Writes::default());
                restored.open_questions(40, agent_id, &mut Vec::new());
                restored.step(30 * TICK, 40, &mut Writes::default());
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0 && accepted > 0);
}
