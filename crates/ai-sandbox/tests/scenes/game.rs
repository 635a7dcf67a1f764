//! What the tests of the three games share: a record of who did what, with what and where.

use std::collections::BTreeMap;
use std::ops::Range;

use ai_core::{Ending, EntityId, Value, Vec3};
use ai_sandbox::{Sandbox, Scene};
use glam::Vec2;

use crate::support::{FAILURE, position};

/// One run of an action.
#[derive(Clone, Debug)]
pub struct Act {
    pub agent: String,
    pub entity: EntityId,
    pub action: String,
    /// None if it ended in the tick in which it began.
    pub arguments: Vec<Value>,
    /// From the tick in which it began to that in which it ended.
    pub ticks: Range<usize>,
    pub ending: Option<Ending>,
    pub from: Vec2,
    pub to: Vec2,
}

impl Act {
    /// The entity that is its first argument.
    pub fn object(&self) -> Option<EntityId> {
        self.arguments.first()?.as_entity()
    }

    pub fn is(&self, actions: &[&str]) -> bool {
        actions.contains(&self.action.as_str())
    }
}

/// A scene that has been played, with something noted after each tick.
pub struct Game<Note> {
    /// In the order in which they began.
    pub acts: Vec<Act>,
    pub notes: Vec<Note>,
}

impl<Note> Game<Note> {
    pub fn play(scene: Scene, seconds: f64, mut note: impl FnMut(&Sandbox) -> Note) -> Self {
        let ticks = (seconds / scene.dt()).round() as usize;
        let mut sandbox = Sandbox::new(scene).unwrap();
        let (mut acts, mut notes, mut running) = (Vec::<Act>::new(), Vec::new(), BTreeMap::new());
        for tick in 0..ticks {
            sandbox.tick().unwrap();
            let world = sandbox.world();
            for happening in sandbox.happenings() {
                let (entity, agent) = (happening.entity, sandbox.name(happening.entity));
                let here = position(&sandbox, agent);
                if happening.ending.is_some() {
                    let act: &mut Act = &mut acts[running.remove(&entity).unwrap()];
                    (act.ticks.end, act.ending, act.to) = (tick, happening.ending, here);
                    continue;
                }
                assert_eq!(running.insert(entity, acts.len()), None, "{agent} does two things at once");
                let calls = world.running_actions(world.agent_of(entity).unwrap()).unwrap();
                let call = calls.into_iter().find(|call| call.action == happening.action);
                acts.push(Act {
                    agent: agent.to_owned(),
                    entity,
                    action: world.library().action_name(happening.action).to_owned(),
                    arguments: call.map(|call| call.arguments).unwrap_or_default(),
                    ticks: tick..ticks,
                    ending: None,
                    from: here,
                    to: here,
                });
            }
            notes.push(note(&sandbox));
        }
        Self { acts, notes }
    }

    pub fn all(&self, actions: &[&str]) -> Vec<&Act> {
        self.acts.iter().filter(|act| act.is(actions)).collect()
    }

    /// Each agent's acts.
    pub fn lives(&self) -> impl Iterator<Item = Vec<&Act>> {
        let mut lives = BTreeMap::<EntityId, Vec<&Act>>::new();
        self.acts.iter().for_each(|act| lives.entry(act.entity).or_default().push(act));
        lives.into_values()
    }

    #[track_caller]
    pub fn assert_nothing_fails(&self) {
        let failure = self.acts.iter().find(|act| act.ending == FAILURE);
        assert!(failure.is_none(), "{failure:?}");
    }
}

/// No two agents have one thing in the same tick. Returns how often a thing passed from one to another.
#[track_caller]
pub fn assert_unshared<'a>(uses: impl IntoIterator<Item = (EntityId, &'a str, Range<usize>)>) -> usize {
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|(thing, _, ticks)| (*thing, ticks.start));
    let handovers = uses.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
    handovers.inspect(|pair| assert!(pair[0].2.end <= pair[1].2.start, "{pair:?}")).count()
}

pub fn lifted(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

pub fn level(position: Value) -> Option<Vec2> {
    position.as_vec3().map(|at| Vec2::new(at.x, at.z))
}
