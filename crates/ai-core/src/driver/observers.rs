//! The closures that tell agents about the game: beliefs, sensors and answers.

use std::collections::BTreeMap;

use super::frame::HostFrame;
use super::performers::entry;
use super::{CallbackError, Context, DriverError};
use crate::{AgentId, AskId, Key, KeyId, KeyQuery, Question, SightQuery, Value};

type BeliefCallback<Host> = Box<dyn FnMut(&Context<'_, Host>) -> bool + Send>;
type SenseCallback<Host> = Box<dyn FnMut(&mut Context<'_, Host>) -> Result<(), CallbackError> + Send>;
/// `None` if the game will answer by itself.
type AnswerCallback<Host> = Box<dyn FnMut(&mut Context<'_, Host>, AskId, &[Value]) -> Option<Value> + Send>;
type LineOfSightCallback<Host> = Box<dyn FnMut(&mut Host, &SightQuery) -> bool + Send>;

pub(super) struct Sensor<Host> {
    /// Microseconds. Zero is every frame.
    pub interval: u64,
    pub sense: SenseCallback<Host>,
}

impl<Host> Sensor<Host> {
    /// Whether one of the agent's turns falls after `from`, and no later than `to`.
    fn is_due(&self, agent: AgentId, from: u64, to: u64) -> bool {
        // Multiples of the golden ratio spread any number of agents evenly over the interval.
        let fraction = (agent.index() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let lead = ((u128::from(fraction) * u128::from(self.interval)) >> 64) as u64;
        let Some(now) = from.checked_rem(self.interval) else { return true };
        let turn = self.interval - lead;
        let wait = if now < turn { turn - now } else { self.interval - (now - turn) };
        wait <= to - from
    }
}

pub(super) struct Observers<Host> {
    pub beliefs: Vec<(Key<bool>, BeliefCallback<Host>)>,
    pub sensors: Vec<Sensor<Host>>,
    pub line_of_sight: Option<LineOfSightCallback<Host>>,
    pub answers: BTreeMap<KeyId, AnswerCallback<Host>>,
    /// For each agent index, the agent that the sensors last ran for.
    met: Vec<Option<AgentId>>,
    /// A copy of the world's list, which callbacks may change.
    roll: Vec<AgentId>,
}

impl<Host> Observers<Host> {
    pub fn new() -> Self {
        Self {
            beliefs: Vec::new(),
            sensors: Vec::new(),
            line_of_sight: None,
            answers: BTreeMap::new(),
            met: Vec::new(),
            roll: Vec::new(),
        }
    }

    /// Runs the sensors that fall due in the coming step, and then every belief.
    pub fn observe(&mut self, frame: &mut HostFrame<'_, Host>) {
        if self.beliefs.is_empty() && self.sensors.is_empty() {
            return;
        }
        let from = frame.world.time_micros();
        let to = from + frame.world.micros_in_step(frame.dt).unwrap_or(0);
        let mut roll = std::mem::take(&mut self.roll);
        roll.extend(frame.world.agents());
        for agent in roll.drain(..) {
            let is_new = entry(&mut self.met, agent.index()).replace(agent) != Some(agent);
            for (number, sensor) in self.sensors.iter_mut().enumerate() {
                if (is_new || sensor.is_due(agent, from, to))
                    && let Some(mut context) = frame.context_of(agent)
                    && let Err(error) = (sensor.sense)(&mut context)
                {
                    let callback = || format!("sensor {number}");
                    frame.fail(|_| DriverError::Callback { callback: callback(), agent, error });
                }
            }
            self.refresh_beliefs(frame, agent);
        }
        self.roll = roll;
    }

    pub fn refresh_beliefs(&mut self, frame: &mut HostFrame<'_, Host>, agent: AgentId) {
        for (key, belief) in &mut self.beliefs {
            let Some(context) = frame.context_of(agent) else { return };
            let holds = belief(&context);
            let written = frame.world.set(agent, *key, holds);
            frame.note(written);
        }
    }

    pub fn answer_sight(&mut self, frame: &mut HostFrame<'_, Host>, query: &SightQuery) {
        match &mut self.line_of_sight {
            Some(is_clear) => _ = frame.world.answer_sight(query.id, is_clear(frame.host, query)),
            None => frame.fail(|_| DriverError::NoLineOfSight),
        }
    }

    pub fn answer_all(&mut self, frame: &mut HostFrame<'_, Host>, keys: &[KeyQuery], questions: &[Question]) {
        for query in keys {
            self.answer(frame, query.id, query.agent, query.key, &[]);
        }
        for question in questions {
            self.answer(frame, question.id, question.agent, question.key, question.arguments());
        }
    }

    fn answer(
        &mut self,
        frame: &mut HostFrame<'_, Host>,
        query: AskId,
        agent: AgentId,
        key: KeyId,
        arguments: &[Value],
    ) {
        let Some(answer) = self.answers.get_mut(&key) else {
            return frame.fail(|world| DriverError::NoAnswer { key: world.library().key_name(key).into() });
        };
        if let Some(mut context) = frame.context_of(agent)
            && let Some(value) = answer(&mut context, query, arguments)
        {
            let answered = frame.world.answer(query, value);
            frame.note(answered);
        }
    }
}
