use std::collections::{BTreeMap, BTreeSet};

use ai_core::internal::document::Reader;
use ai_core::{
    AgentId, AskId, CommandKind, Commands, Outcome, Queries, RuleWatch, SightId, Ticket, Value, Vec3, World,
    WorldError,
};

use super::replies::Rota;
use super::stage::Cast;
use super::{Breach, Issued, Script, Verdict};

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
    /// In the script's order.
    agents: Vec<AgentId>,
    /// Each agent's place in that order, and its replies.
    rotas: BTreeMap<AgentId, (usize, Rota<'a>)>,
    tick: u64,
    /// By the tick before whose step it is made.
    due: BTreeMap<u64, Vec<Report>>,
    /// Started, and neither finished nor stopped.
    running: BTreeSet<Ticket>,
    cast: Cast,
    commands: Commands,
    queries: Queries,
    /// The commands so far, if there is an `expect` to compare them with.
    lines: Vec<String>,
    faults: Reader,
    rules: RuleWatch,
    breaches: Vec<Breach>,
}

#[derive(Debug)]
enum Report {
    Finish(Ticket, Outcome),
    Acknowledge(Ticket),
    Answer(AskId, Value),
    Sight(SightId, bool),
}

impl<'a> ScriptedHost<'a> {
    /// Spawns the agents in a world from [`Script::new_world`]. One with senses starts at the origin, facing along X.
    pub fn new(script: &'a Script, world: &mut World) -> Result<Self, PlayError> {
        let (mut agents, mut rotas) = (Vec::new(), BTreeMap::new());
        for (agent, brain) in script.agents.all.iter().filter_map(|agent| Some((agent, agent.brain?))) {
            let id = world.spawn_named(brain, agent.entity, &agent.name)?;
            world.set_group(id, agent.group)?;
            if let Some(senses) = agent.senses {
                world.set_pose(agent.entity, Vec3::ZERO, Vec3::X)?;
                world.set_senses(id, senses)?;
            }
            rotas.insert(id, (agents.len(), Rota::new(&agent.replies, &script.replies)));
            agents.push(id);
        }
        Ok(Self {
            script,
            agents,
            rotas,
            tick: 0,
            due: BTreeMap::new(),
            running: BTreeSet::new(),
            cast: Cast::default(),
            commands: Commands::new(),
            queries: Queries::new(),
            lines: Vec::new(),
            faults: Reader::new(),
            rules: RuleWatch::new(),
            breaches: Vec::new(),
        })
    }

    /// The script's agents, in the order written.
    pub fn agents(&self) -> &[AgentId] {
        &self.agents
    }

    /// Whether it has played as many ticks as the script asks for.
    pub fn is_finished(&self) -> bool {
        self.tick >= self.script.ticks
    }

    /// Writes, reports and steps, then reports and settles until the world is quiet. Returns the commands.
    pub fn tick(&mut self, world: &mut World) -> Result<Vec<Issued>, PlayError> {
        let mut issued = Vec::new();
        self.cast.perform(&self.script.stage, self.tick, self.script.dt, world)?;
        self.script.timetable.apply(self.tick, world, &self.agents)?;
        self.script.claims.make(self.tick, world, &mut self.faults)?;
        self.report(world)?;
        world.step(self.script.dt)?;
        for _ in 0..MAX_SETTLES {
            self.listen(world, &mut issued);
            if !self.report(world)? {
                self.judge(world, &issued)?;
                self.tick += 1;
                return Ok(issued.into_iter().map(|(_, issued)| issued).collect());
            }
            world.settle();
        }
        Err(PlayError::NeverQuiet(self.tick))
    }

    /// How the ticks that it has played compare with what the script expects.
    pub fn verdict(self) -> Verdict {
        let differs = self.script.expected().is_some_and(|expected| expected != self.lines);
        let faults = self.faults.finish().unwrap_or_else(|error| error.diagnostics().to_vec());
        Verdict { other_commands: differs.then_some(self.lines), faults, breaches: self.breaches }
    }

    fn judge(&mut self, world: &World, issued: &[(usize, Issued)]) -> Result<(), WorldError> {
        let Script { library, agents, expected_commands, expected_keys, .. } = self.script;
        if let Some(expected) = expected_commands {
            self.lines.extend(expected.spell(library, issued));
        }
        for rule in self.rules.test(world) {
            if self
                .breaches
                .iter()
                .all(|known| (&known.rule.brain, &known.rule.rule) != (&rule.brain, &rule.rule))
            {
                let agent = world.name(rule.agent)?.unwrap_or_default().to_owned();
                self.breaches.push(Breach { tick: self.tick, agent, rule });
            }
        }
        expected_keys.compare(self.tick, world, (agents, &self.agents), &mut self.faults)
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

    /// Takes the commands, each with the place of its agent, and the queries, and schedules the reply to each.
    fn listen(&mut self, world: &mut World, issued: &mut Vec<(usize, Issued)>) {
        world.take_commands(&mut self.commands);
        world.take_queries(&mut self.queries);
        let tick = self.tick;
        let mut schedule = |after, report| self.due.entry(tick + after).or_default().push(report);
        for command in &self.commands {
            let Some((place, rota)) = self.rotas.get_mut(&command.agent()) else { continue };
            let (kind, action, ticket) = (command.kind(), command.action(), command.ticket());
            match kind {
                CommandKind::Start => {
                    self.running.insert(ticket);
                    if let Some(reply) = rota.result(action) {
                        schedule(reply.after, Report::Finish(ticket, reply.content));
                    }
                }
                CommandKind::Stop(_) => {
                    self.running.remove(&ticket);
                    if let Some(reply) = rota.acknowledgement(action) {
                        schedule(reply.after, Report::Acknowledge(ticket));
                    }
                }
                CommandKind::Update => {}
            }
            let action = world.library().action_name(action).to_owned();
            let agent = self.script.agents.are_named.then(|| self.script.agents.all[*place].name.clone());
            issued.push((
                *place,
                Issued { tick, agent, kind, action, arguments: command.arguments().to_vec() },
            ));
        }
        for query in self.queries.sights() {
            schedule(
                self.script.stage.sight_delay,
                Report::Sight(query.id, self.cast.is_in_plain_view(query.target)),
            );
        }
        let keys = self.queries.keys().iter().map(|query| (query.id, query.agent, query.key, &[][..]));
        let questions = self.queries.questions().iter().map(|it| (it.id, it.agent, it.key, it.arguments()));
        for (query, agent, key, arguments) in keys.chain(questions) {
            if let Some(reply) = self.rotas.get_mut(&agent).and_then(|(_, rota)| rota.answer(key, arguments))
            {
                schedule(reply.after, Report::Answer(query, reply.content));
            }
        }
    }
}
