use std::collections::{BTreeMap, BTreeSet};

use ai_core::{
    ActionId, AgentId, AskId, CommandKind, Commands, EntityId, KeyId, Outcome, Queries, SightId, Ticket,
    Value, World, WorldError,
};

use super::stage::Cast;
use super::{Issued, Replies, Reply, Script};

/// The entity of a script's agent.
pub(super) const ENTITY: EntityId = EntityId(0);

/// Rounds of replies with `after: 0` in one tick.
const MAX_SETTLES: usize = 100_000;

/// Why a script stopped before its last tick.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The world refused a call.
    #[error(transparent)]
    Refused(#[from] WorldError),
    /// Immediate replies kept bringing new commands or queries, in this tick.
    #[error("tick {0} is still not quiet after {MAX_SETTLES} rounds of replies with `after: 0`")]
    NeverQuiet(u64),
}

/// Plays a [`Script`] one tick at a time, on a world that it borrows for each.
#[derive(Debug)]
pub struct ScriptedHost<'a> {
    script: &'a Script,
    agent: AgentId,
    tick: u64,
    results: Rota<'a, ActionId, Outcome>,
    acknowledgements: Rota<'a, ActionId, ()>,
    answers: Rota<'a, KeyId, Value>,
    /// By the tick before whose step it is made.
    due: BTreeMap<u64, Vec<Report>>,
    /// Started, and neither finished nor stopped.
    running: BTreeSet<Ticket>,
    cast: Cast,
    commands: Commands,
    queries: Queries,
}

#[derive(Debug)]
enum Report {
    Finish(Ticket, Outcome),
    Acknowledge(Ticket),
    Answer(AskId, Value),
    Sight(SightId, bool),
}

impl<'a> ScriptedHost<'a> {
    /// Spawns the agent, named "agent", in a world from [`Script::new_world`].
    pub fn new(script: &'a Script, world: &mut World) -> Result<Self, PlayError> {
        let agent = world.spawn_named(script.brain, ENTITY, "agent")?;
        script.stage.set_up(world, agent)?;
        Ok(Self {
            script,
            agent,
            tick: 0,
            results: Rota::new(&script.results),
            acknowledgements: Rota::new(&script.acknowledgements),
            answers: Rota::new(&script.answers),
            due: BTreeMap::new(),
            running: BTreeSet::new(),
            cast: Cast::default(),
            commands: Commands::new(),
            queries: Queries::new(),
        })
    }

    /// The script's one agent.
    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// Whether it has played as many ticks as the script asks for.
    pub fn is_finished(&self) -> bool {
        self.tick >= self.script.ticks
    }

    /// Writes, reports and steps, then reports and settles until the world is quiet. Returns the commands.
    pub fn tick(&mut self, world: &mut World) -> Result<Vec<Issued>, PlayError> {
        let mut issued = Vec::new();
        self.cast.perform(&self.script.stage, self.tick, self.script.dt, world)?;
        self.script.timetable.apply(self.tick, world, self.agent)?;
        self.report(world)?;
        world.step(self.script.dt)?;
        for _ in 0..MAX_SETTLES {
            self.listen(world, &mut issued);
            if !self.report(world)? {
                self.tick += 1;
                return Ok(issued);
            }
            world.settle();
        }
        Err(PlayError::NeverQuiet(self.tick))
    }

    /// Makes the reports that are due. True if the world was waiting for any of them.
    fn report(&mut self, world: &mut World) -> Result<bool, WorldError> {
        let mut was_awaited = false;
        for report in self.due.remove(&self.tick).unwrap_or_default() {
            was_awaited |= match report {
                // To finish a stopped action would acknowledge its Stop.
                Report::Finish(ticket, outcome) => {
                    self.running.remove(&ticket) && world.finish(ticket, outcome)
                }
                Report::Acknowledge(ticket) => world.acknowledge_stop(ticket),
                Report::Answer(query, value) => world.answer(query, value)?,
                Report::Sight(query, is_clear) => world.answer_sight(query, is_clear),
            };
        }
        Ok(was_awaited)
    }

    /// Takes the commands and queries, and schedules the reply to each.
    fn listen(&mut self, world: &mut World, issued: &mut Vec<Issued>) {
        world.take_commands(&mut self.commands);
        world.take_queries(&mut self.queries);
        let tick = self.tick;
        let mut schedule = |after, report| self.due.entry(tick + after).or_default().push(report);
        for command in &self.commands {
            let (kind, action, ticket) = (command.kind(), command.action(), command.ticket());
            match kind {
                CommandKind::Start => {
                    self.running.insert(ticket);
                    if let Some(reply) = self.results.next(action) {
                        schedule(reply.after, Report::Finish(ticket, reply.content));
                    }
                }
                CommandKind::Stop(_) => {
                    self.running.remove(&ticket);
                    if let Some(reply) = self.acknowledgements.next(action) {
                        schedule(reply.after, Report::Acknowledge(ticket));
                    }
                }
                CommandKind::Update => {}
            }
            let action = world.library().action_name(action).to_owned();
            issued.push(Issued { tick, kind, action, arguments: command.arguments().to_vec() });
        }
        for query in self.queries.sights() {
            schedule(
                self.script.stage.sight_delay,
                Report::Sight(query.id, self.cast.is_in_plain_view(query.target)),
            );
        }
        for query in self.queries.keys() {
            if let Some(reply) = self.answers.next(query.key) {
                schedule(reply.after, Report::Answer(query.id, reply.content));
            }
        }
    }
}

/// Hands out each subject's replies in turn, round and round.
#[derive(Debug)]
struct Rota<'a, About, Content>(BTreeMap<About, std::iter::Cycle<std::slice::Iter<'a, Reply<Content>>>>);

impl<'a, About: Copy + Ord, Content> Rota<'a, About, Content> {
    fn new(replies: &'a Replies<About, Content>) -> Self {
        Self(replies.iter().map(|(&about, replies)| (about, replies.iter().cycle())).collect())
    }

    fn next(&mut self, about: About) -> Option<&'a Reply<Content>> {
        self.0.get_mut(&about)?.next()
    }
}
