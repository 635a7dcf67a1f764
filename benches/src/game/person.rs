//! A soldier or a colonist, as the game sees him: his body, what he carries, and the action that he is playing.

use ai_core::{AgentId, Command, GroupId, Outcome, Ticket, Value, Vec3};

use super::assets::{Action, Deed, Keys};
use super::body::{Body, DT, Dice};
use super::colony::{self, FATIGUE, HUNGER, LONELINESS};
use super::inbox::Inbox;
use super::level::Level;

/// One in this many of the actions that end by themselves fails.
const FAILING: u32 = 24;
/// A colonist's needs are written once in this many frames, and when an action meets one.
const FRAMES_A_DRIFT: u32 = 30;
const RUNNING_SPEED: f32 = 5.0;

#[derive(Clone)]
pub(super) struct Person {
    pub agent: AgentId,
    pub plot: u32,
    pub body: Body,
    pub speed: f32,
    /// A soldier has none.
    pub needs: Option<[f32; 3]>,
    pub planks: i32,
    wood: i32,
    pub bursts: i32,
    dice: Dice,
    pub task: Option<Task>,
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub ticket: Ticket,
    action: Action,
    argument: Value,
    /// Where he has yet to go.
    goal: Option<Vec3>,
    seconds_left: f32,
}

impl Person {
    pub fn new(agent: AgentId, plot: u32, body: Body) -> Self {
        let dice = Dice::new(1 + agent.index() as u32);
        Self { agent, plot, body, speed: 1.5, needs: None, planks: 0, wood: 0, bursts: 3, dice, task: None }
    }

    /// Returns his task if it is over.
    fn advance(&mut self) -> Option<Task> {
        let task = self.task.as_mut()?;
        match (task.goal, task.action.deed) {
            (Some(goal), deed) => {
                let (speed, within) = match deed {
                    Deed::Run | Deed::TakeCover => (RUNNING_SPEED, 0.0),
                    Deed::Approach => (self.speed, 1.5),
                    _ => (self.speed, 0.5),
                };
                task.goal.take_if(|_| self.body.go(goal, speed, within));
                return None;
            }
            (None, Deed::LookAround | Deed::StandWatch) => self.body.turn(task.action.seconds),
            (None, _) => {}
        }
        task.seconds_left -= DT;
        self.task.take_if(|task| task.seconds_left <= 0.0)
    }

    fn drift(&mut self, inbox: &mut Inbox) {
        let Some(needs) = &mut self.needs else { return };
        let mut rates = colony::DRIFT;
        if self.task.is_some_and(|task| task.action.deed == Deed::Sleep) {
            rates[FATIGUE] = colony::FATIGUE_ASLEEP;
        }
        for (need, rate) in needs.iter_mut().zip(rates) {
            *need = (*need + rate * DT * FRAMES_A_DRIFT as f32).clamp(0.0, 100.0);
        }
        inbox.needs.push((self.agent, *needs));
    }

    fn meet(&mut self, need: usize, keys: &Keys, inbox: &mut Inbox) {
        if let Some(needs) = &mut self.needs {
            needs[need] = 0.0;
            inbox.write(self.agent, keys.needs[need].into(), 0.0);
        }
    }
}

impl Level {
    /// Carries out a Start or an Update.
    pub fn begin(&mut self, command: &Command, action: Action, keys: &Keys, inbox: &mut Inbox) {
        let argument = command.arguments().first().copied().unwrap_or_default();
        let (target, person) = (self.locate(argument), &mut self.people[command.agent().index()]);
        let goal = match action.deed {
            Deed::Walk | Deed::Run | Deed::TakeCover | Deed::Approach => target,
            Deed::Loaf => {
                Some(self.plots[person.plot as usize].origin + person.dice.point_in(colony::SQUARE))
            }
            _ => None,
        };
        if let Some(target) = target {
            person.body.face(target);
        }
        if goal.is_some() && person.needs.is_none() {
            inbox.write(person.agent, keys.in_cover, false);
        }
        let seconds_left = action.seconds * person.dice.between(0.8, 1.2);
        person.task = Some(Task { ticket: command.ticket(), action, argument, goal, seconds_left });
    }

    /// Moves everybody, and ends the actions that are over. Returns how many of those failed.
    pub fn play_frame(&mut self, frame: u32, keys: &Keys, inbox: &mut Inbox) -> u64 {
        let mut failures = 0;
        for index in 0..self.people.len() {
            let (person, phase) = (&mut self.people[index], frame + index as u32);
            let ended = person.advance();
            inbox.poses.push(((index as u64).into(), person.body.swayed(phase), person.body.facing));
            if phase.is_multiple_of(FRAMES_A_DRIFT) {
                person.drift(inbox);
            }
            let Some(task) = ended else { continue };
            if person.dice.below(FAILING) == 0 {
                failures += 1;
                inbox.results.push((task.ticket, Outcome::Failure));
            } else {
                self.take_effect(index, task, keys, inbox);
                inbox.results.push((task.ticket, Outcome::Success));
            }
        }
        for intruder in &mut self.intruders {
            intruder.play_frame(inbox);
            inbox.poses.push((intruder.entity, intruder.body.swayed(frame), intruder.body.facing));
        }
        failures
    }

    fn take_effect(&mut self, index: usize, task: Task, keys: &Keys, inbox: &mut Inbox) {
        let person = &mut self.people[index];
        let (agent, group, plot) =
            (person.agent, GroupId(person.plot), &mut self.plots[person.plot as usize]);
        let mut add = |owner: ai_core::Owner, key, count: &mut i32, amount: i32| {
            *count += amount;
            inbox.write(owner, key, *count);
        };
        match (task.action.deed, task.argument.as_entity()) {
            (Deed::TakeCover, _) => inbox.write(agent, keys.in_cover, true),
            (Deed::Reload, _) => {
                person.bursts = 3;
                inbox.write(agent, keys.bursts, person.bursts);
            }
            (Deed::Shoot | Deed::Suppress, _) => add(agent.into(), keys.bursts, &mut person.bursts, -1),
            (Deed::Eat, _) => person.meet(HUNGER, keys, inbox),
            (Deed::Chat, Some(friend)) => {
                person.meet(LONELINESS, keys, inbox);
                self.people[friend.0 as usize].meet(LONELINESS, keys, inbox);
            }
            // The log becomes wood in the pile, and its prop serves as the next to be felled.
            (Deed::Stack, Some(log)) => {
                add(group.into(), keys.wood_in_pile, &mut plot.wood_in_pile, 1);
                let position = plot.origin + person.dice.point_in(colony::FOREST);
                inbox.moved_logs.push((plot.owner_of_logs, log, position));
                self.move_prop(log, position);
            }
            (Deed::TakeWood, _) => {
                add(group.into(), keys.wood_in_pile, &mut plot.wood_in_pile, -1);
                add(agent.into(), keys.wood, &mut person.wood, 1);
            }
            (Deed::Saw, _) => {
                add(agent.into(), keys.wood, &mut person.wood, -1);
                add(agent.into(), keys.planks, &mut person.planks, 2);
            }
            (Deed::Assemble, _) => {
                add(agent.into(), keys.planks, &mut person.planks, -3);
                inbox.write(agent, keys.has_chair, true);
            }
            _ => {}
        }
    }
}
