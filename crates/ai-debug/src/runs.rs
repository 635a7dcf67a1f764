//! Follows a traced world's agents, to know which nodes each is in and since when.

use ai_core::internal::{Passage, Way};
use ai_core::{AgentId, BrainId, NodeId, World};

/// One agent's stay in one node.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub agent: AgentId,
    pub brain: BrainId,
    pub node: NodeId,
    /// In microseconds, on the clock of [`OpenRuns`].
    pub since: u64,
    /// False if it was under way by then.
    pub is_whole: bool,
}

/// Told of each run as it passes some way, or with `None`, as it is lost from view; and of the time.
pub(crate) trait Onlooker: FnMut(Run, Option<Way>, u64) {}

impl<T: FnMut(Run, Option<Way>, u64)> Onlooker for T {}

#[derive(Clone, Default)]
struct Followed {
    /// Whom it was last seen to be, and with which brain.
    seen: Option<(AgentId, BrainId)>,
    runs: Vec<Run>,
}

#[derive(Clone)]
pub(crate) struct OpenRuns {
    /// In microseconds. It keeps pace with the world's clock, but does not jump with it.
    pub now: u64,
    world_micros: u64,
    /// By slot.
    agents: Vec<Followed>,
    passages: Vec<Passage>,
}

impl OpenRuns {
    /// It follows nothing until it [joins](Self::join) a world.
    pub fn new(now: u64) -> Self {
        Self { now, world_micros: 0, agents: Vec::new(), passages: Vec::new() }
    }

    /// Takes the agents up where they are: at first, and after a restore or a reload, which move them untraced.
    pub fn join(&mut self, world: &mut World, onlooker: &mut impl Onlooker) {
        self.leave(onlooker);
        world.set_tracing(true);
        world.take_passages(&mut self.passages);
        self.world_micros = world.time_micros();
        self.update(world, onlooker);
    }

    /// Loses every run from view.
    pub fn leave(&mut self, onlooker: &mut impl Onlooker) {
        let runs = self.agents.drain(..).flat_map(|followed| followed.runs);
        runs.for_each(|run| onlooker(run, None, self.now));
    }

    /// Takes in what has happened since the last call, as of the world's present time.
    pub fn update(&mut self, world: &mut World, onlooker: &mut impl Onlooker) {
        self.now = self.now.saturating_add(world.time_micros().saturating_sub(self.world_micros));
        self.world_micros = world.time_micros();
        world.take_passages(&mut self.passages);
        for passage in self.passages.drain(..) {
            at_slot(&mut self.agents, passage.agent).pass(passage, self.now, onlooker);
        }
        for followed in self.agents.iter_mut().filter(|it| it.seen.is_none_or(|(id, _)| !world.contains(id)))
        {
            followed.seen = None;
            followed.lose(|run| !world.contains(run.agent), self.now, onlooker);
        }
        for agent in world.agents() {
            let (followed, Ok(brain)) = (at_slot(&mut self.agents, agent), world.brain(agent)) else {
                continue;
            };
            if followed.seen.replace((agent, brain)) != Some((agent, brain)) {
                followed.take_up(world, agent, brain, self.now, onlooker);
            }
        }
    }

    /// Each agent and its brain, as of the last update.
    pub fn agents(&self) -> impl Iterator<Item = (AgentId, BrainId)> {
        self.agents.iter().filter_map(|followed| followed.seen)
    }

    pub fn bytes(&self) -> usize {
        self.agents.iter().map(|followed| size_of::<Followed>() + size_of_val(&followed.runs[..])).sum()
    }

    pub fn of(&self, agent: AgentId) -> impl Iterator<Item = &Run> {
        let runs = self.agents.get(agent.index()).into_iter().flat_map(|followed| &followed.runs);
        runs.filter(move |run| run.agent == agent)
    }
}

fn at_slot(agents: &mut Vec<Followed>, agent: AgentId) -> &mut Followed {
    agents.resize_with(agents.len().max(agent.index() + 1), Followed::default);
    &mut agents[agent.index()]
}

impl Followed {
    fn pass(&mut self, Passage { agent, brain, node, way }: Passage, now: u64, onlooker: &mut impl Onlooker) {
        let new = Run { agent, brain, node, since: now, is_whole: true };
        if way == Way::Undelivered {
            return onlooker(new, Some(way), now);
        }
        let place =
            self.runs.iter().rposition(|run| (run.agent, run.brain, run.node) == (agent, brain, node));
        let open = place.map(|place| self.runs.remove(place));
        if matches!(way, Way::Entered | Way::Planned) {
            open.inspect(|run| onlooker(*run, None, now));
            self.runs.extend((way == Way::Entered).then_some(new));
            onlooker(new, Some(way), now);
        } else if let Some(run) = open {
            onlooker(run, Some(way), now);
        }
        // An override may have come and gone since the last update.
        if self.seen != Some((agent, brain)) || (way == Way::Entered) == open.is_some() {
            self.seen = self.seen.filter(|_| way == Way::Planned);
        }
    }

    fn lose(&mut self, is_lost: impl Fn(&Run) -> bool, now: u64, onlooker: &mut impl Onlooker) {
        self.runs.extract_if(.., |run| is_lost(run)).for_each(|run| onlooker(run, None, now));
    }

    /// An override sets nodes aside and brings them back, with no passage.
    fn take_up(
        &mut self,
        world: &World,
        agent: AgentId,
        brain: BrainId,
        now: u64,
        onlooker: &mut impl Onlooker,
    ) {
        let entered: Vec<NodeId> = world.inspect(agent).map_or(Vec::new(), |it| it.entered_nodes().collect());
        self.lose(
            |run| (run.agent, run.brain) != (agent, brain) || !entered.contains(&run.node),
            now,
            onlooker,
        );
        for node in entered {
            if self.runs.iter().all(|run| run.node != node) {
                self.runs.push(Run { agent, brain, node, since: now, is_whole: false });
            }
        }
    }
}
