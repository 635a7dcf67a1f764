//! The inputs that a host draws from.

use ai_core::internal::{CandidateEdit, HostClaim, Input, ListWithFields, Reach, TrapSpec};
use ai_core::{
    AgentId, Budget, Candidate, Claim, EntityId, GroupId, KeyInfo, KeyScope, NodeId, Outcome, Owner, Value,
    ValueType, Vec3, World,
};

use crate::{Dice, Habits, Host};

/// Few enough that they meet, and more than the searches that can be under way at once.
const ENTITIES: usize = 14;

pub(crate) fn budget(dice: &mut Dice, habits: Habits) -> Budget {
    let mut budget = Budget::default();
    budget.work_per_search = dice.pick(&[150, 20_000]);
    if dice.one_in(2) {
        budget.agents = dice.pick(&[2, 5, u32::MAX]);
        if habits.lets_all_think {
            budget.agents = u32::MAX;
        }
        budget.searches = dice.pick(&[1, 3, u32::MAX]);
        budget.search_work = dice.pick(&[5, 45, 120, 500]);
        (budget.key_queries, budget.sight_queries) = (dice.pick(&[1, 4]), dice.pick(&[1, 8]));
    }
    budget
}

impl Host {
    pub(crate) fn choose_input(&mut self, world: &World) -> Input {
        let input = match self.dice.below(100) {
            _ if world.agent_count() < 6 && self.dice.one_in(2) => self.spawn(world),
            0..2 => self.spawn(world),
            2..7 => Some(Input::Settle),
            _ if self.key_queries.len() > 8 && self.dice.one_in(2) => self.answer(world),
            7..27 => self.report(),
            27..36 => self.answer(world),
            36..57 => self.write(world),
            57..70 => self.stir(world),
            70..78 => self.direct(world),
            78 if self.habits.traps => self.debug(world),
            79 => world.held_agents().next().map(|(agent, _)| Input::Resume { agent }),
            80 | 81 => self.claim(world),
            _ => None,
        };
        input.unwrap_or_else(|| Input::Step {
            micros: self.dice.pick(&[0, 16_667, 100_000, 100_000, 250_000, 900_000]),
        })
    }

    fn entity(&mut self) -> EntityId {
        EntityId(self.dice.below(ENTITIES) as u64)
    }

    fn point(&mut self) -> Vec3 {
        Vec3::new(self.dice.below(29) as f32 / 2.0 - 7.0, 0.0, self.dice.below(29) as f32 / 2.0 - 7.0)
    }

    fn group(&mut self) -> GroupId {
        GroupId(self.dice.below(2) as u32)
    }

    fn spawn(&mut self, world: &World) -> Option<Input> {
        let (any, _) = self.dice.any(world.library().brains())?;
        let brain = if self.dice.one_in(3) { world.library().brain("main").ok()? } else { any };
        let entity = self.entity();
        Some(Input::Spawn {
            brain,
            entity,
            name: self.dice.one_in(4).then(|| format!("agent {}", entity.0).into()),
        })
    }

    fn report(&mut self) -> Option<Input> {
        let outcome = if self.dice.one_in(3) { Outcome::Failure } else { Outcome::Success };
        let stopped = self.dice.any(self.ledger.stopped.iter().rev().take(3).copied());
        Some(match self.dice.below(10) {
            0 => Input::AcknowledgeStop { ticket: stopped? },
            1 => Input::Finish { ticket: stopped?, outcome },
            _ => Input::Finish { ticket: *self.dice.any(self.ledger.running.keys())?, outcome },
        })
    }

    fn answer(&mut self, world: &World) -> Option<Input> {
        if self.dice.one_in(2)
            && let Some(query) = self.sight_queries.pop()
        {
            return Some(Input::AnswerSight { query, is_clear: !self.dice.one_in(3) });
        }
        let (query, key) = self.key_queries.pop()?;
        Some(Input::Answer { query, value: self.value(world.library().key_info(key)?) })
    }

    fn value(&mut self, key: KeyInfo<'_>) -> Value {
        self.value_of((key.name(), key.kind(), key.values()))
    }

    fn value_of(&mut self, (name, kind, values): (&str, ValueType, &[String])) -> Value {
        match kind {
            ValueType::Trigger => Value::Bool(true),
            _ if self.dice.one_in(12) => {
                self.dice.pick(&[Value::Unset, Value::Unset, Value::Float(f32::INFINITY)])
            }
            ValueType::Bool => Value::Bool(self.dice.one_in(2)),
            ValueType::Int => Value::Int(self.dice.below(6) as i32),
            ValueType::Float if name == "vast" && self.dice.one_in(2) => Value::Float(1e30),
            ValueType::Float => Value::Float(self.dice.below(19) as f32 / 2.0),
            ValueType::Enum => Value::Enum(self.dice.below(values.len()) as u32),
            ValueType::Entity => Value::Entity(self.entity()),
            _ => Value::Vec3(self.point()),
        }
    }

    fn write(&mut self, world: &World) -> Option<Input> {
        let is_eventful = self.dice.one_in(4);
        let is_event = |key: &KeyInfo<'_>| matches!(key.kind(), ValueType::Trigger | ValueType::List);
        let key = self.dice.any(world.library().keys().filter(|key| !is_eventful || is_event(key)))?;
        let owner = match key.scope() {
            KeyScope::World => Owner::World,
            KeyScope::Group if self.dice.one_in(2) => Owner::Group(self.group()),
            _ => Owner::Agent(self.dice.any(world.agents())?),
        };
        if key.kind() != ValueType::List {
            return Some(Input::Set { owner, key: key.id(), value: self.value(key) });
        }
        self.write_list(owner, key)
    }

    fn write_list(&mut self, owner: Owner, list: KeyInfo<'_>) -> Option<Input> {
        let (key, first) = (list.id(), self.dice.below(3) as u64);
        let count = if self.dice.one_in(5) { self.dice.below(40) } else { self.dice.below(4) };
        let candidates = (first..first + count as u64).map(|entity| {
            let fields = [1.0 + self.dice.below(8) as f32, f32::from(self.dice.one_in(4))];
            Candidate::new(entity, self.point()).with_fields(fields)
        });
        let candidates: Box<[_]> = candidates.collect();
        let edit = match self.dice.below(10) {
            0..3 => return Some(Input::SetList { owner, key, candidates }),
            3..6 => {
                let fields = candidates.iter().flat_map(|_| self.fields(list)).collect();
                return Some(Input::SetListWithFields {
                    owner,
                    key,
                    list: ListWithFields { candidates, fields }.into(),
                });
            }
            6 => CandidateEdit::Put { position: self.point(), fields: self.fields(list) },
            7 => CandidateEdit::Move { position: self.point() },
            8 => {
                let (field, declared) = self.dice.any((0..).zip(list.field_types()))?;
                CandidateEdit::SetField { field, value: self.value_of(declared) }
            }
            _ => CandidateEdit::Remove,
        };
        Some(Input::EditCandidate { owner, key, edit: Box::new((EntityId(first), edit)) })
    }

    fn fields(&mut self, list: KeyInfo<'_>) -> Box<[Value]> {
        list.field_types().map(|declared| self.value_of(declared)).collect()
    }

    fn claim(&mut self, world: &World) -> Option<Input> {
        let holdings = world.holdings();
        if self.dice.one_in(2) {
            let held = self.dice.any(holdings.iter().filter(|held| held.is_hosts))?;
            return Some(Input::Release(HostClaim::new(held.holder, held.claim)));
        }
        let (entity, point, group) = (self.entity(), self.point(), self.group());
        let any = [
            Claim::entity(entity),
            Claim::slot("token").in_group(group),
            Claim::slot("cover").at(point),
            Claim::slot("berth").on(entity),
        ];
        let claim = self.dice.any(holdings.iter().map(|held| held.claim).chain(any))?;
        let call = HostClaim::new(self.entity(), claim);
        Some(if self.dice.one_in(2) { Input::Seize(call) } else { Input::Claim(call) })
    }

    /// Something for the senses.
    fn stir(&mut self, world: &World) -> Option<Input> {
        let (entity, position, library) = (self.entity(), self.point(), world.library());
        Some(match self.dice.below(24) {
            0..4 => {
                Input::SetTeam { entity, team: library.team(self.dice.pick(&["red", "blue", "none"])).ok() }
            }
            4..9 => {
                let profile = library.senses(self.dice.pick(&["watchful", "watchful", "blind", "none"])).ok();
                Input::SetSenses { agent: self.dice.any(world.agents())?, profile }
            }
            9 => Input::SetVisible { entity, visible: self.dice.one_in(2) },
            10 => Input::RemoveEntity { entity },
            11 => Input::MakeNoise { source: entity, position, loudness: 1.0, range: 15.0 },
            12 => Input::ReportDamage { source: entity, victim: self.entity(), amount: 2.0 },
            13 if self.dice.one_in(2) => Input::SetFocus { points: [position].into() },
            13 => Input::ShiftOrigin { offset: position / 4.0 },
            14 => Input::Forget { agent: self.dice.any(world.agents())?, target: entity },
            _ => Input::SetPose { entity, position, facing: self.point() },
        })
    }

    /// The host's hand on one agent.
    fn direct(&mut self, world: &World) -> Option<Input> {
        let (agent, (brain, _)) = (self.dice.any(world.agents())?, self.dice.any(world.library().brains())?);
        Some(match self.dice.below(20) {
            0 | 1 => Input::Despawn { agent },
            2 => Input::SetBrain { agent, brain },
            3 | 4 => Input::OverrideBrain { agent, brain },
            5 | 6 => Input::EndOverride {
                agent: self.such_that(world, |agent| world.is_overridden(agent).unwrap())?,
            },
            7 => Input::SetPaused { agent, paused: true },
            8 | 9 => Input::SetPaused {
                agent: self.such_that(world, |agent| world.is_paused(agent).unwrap())?,
                paused: false,
            },
            10 if self.habits.lets_all_think => return None,
            10 => Input::SetThinkInterval { agent, micros: self.dice.pick(&[0, 300_000]) },
            11 | 12 => {
                let action = self.dice.any(world.library().actions())?.id();
                Input::SetActionEnabled { agent, action, enabled: self.dice.one_in(2) }
            }
            13..16 => Input::SetGroup { agent, group: Some(self.group()).filter(|_| !self.dice.one_in(4)) },
            16 if self.dice.one_in(2) => Input::RemoveGroup { group: self.group() },
            16 => Input::SetBudget(Box::new(budget(&mut self.dice, self.habits))),
            _ => {
                let domain = world.library().brain(self.dice.pick(&["life", "chore"])).ok()?;
                let names = [
                    "goal0".into(),
                    format!("step{}", self.dice.below(4)),
                    format!("step{}", self.dice.below(4)),
                ];
                Input::GivePlan { agent, domain, goal_and_steps: names.into() }
            }
        })
    }

    fn such_that(&mut self, world: &World, holds: impl Fn(AgentId) -> bool) -> Option<AgentId> {
        self.dice.any(world.agents().filter(|agent| holds(*agent)))
    }

    fn debug(&mut self, world: &World) -> Option<Input> {
        if self.dice.one_in(2)
            && let Some((trap, _)) = world.traps().next()
        {
            return Some(Input::ClearTrap { trap });
        }
        let agent = self.dice.any(world.agents())?;
        Some(Input::SetTrap(Box::new(TrapSpec {
            brain: world.brain(agent).ok()?,
            node: NodeId::from_index(self.dice.below(8)),
            agent: self.dice.one_in(2).then_some(agent),
            condition: self.dice.pick(&[None, Some("armed"), Some("spare > 0")]).map(str::to_owned),
            reach: self.dice.pick(&[Reach::Within, Reach::Entry, Reach::Next, Reach::Beyond]),
        })))
    }
}
