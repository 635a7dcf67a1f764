//! Plays turns on a world, with the calls that a script would make, in a script's order.

use std::collections::BTreeMap;

use ai_core::internal::{Observed, Probe, Specimen, Way};
use ai_core::{
    ActionId, AskId, Checkpoint, Claim, CommandKind, Commands, GroupId, KeyId, NodeId, Outcome, Queries,
    RuleWatch, Ticket, Value, Vec3, World, WorldError,
};

use crate::play::{Act, ClaimCall, Content, Habit, Play, Reply, Subject, Turn};

/// The agent's, if it needs one.
const GROUP: GroupId = GroupId(0);
/// Rounds of replies in one tick. A host that is asked for more leaves the rest for later.
const MOST_SETTLES: usize = 1000;
/// Units of GOAP search, and nodes entered, that cost about as much as a tick.
const SEARCH_PER_TICK: u64 = 64;
const NODES_PER_TICK: u64 = 32;

/// What is explored.
pub(crate) struct Game<'a> {
    pub specimen: &'a Specimen,
    pub dt: f64,
    /// The same in microseconds, and at least one.
    pub frame: u64,
}

impl<'a> Game<'a> {
    pub fn new(specimen: &'a Specimen, dt: f64) -> Result<Self, WorldError> {
        let frame = Probe::new(specimen, 0)?.world.micros_in_step(dt)?.max(1);
        Ok(Self { specimen, dt, frame })
    }

    /// How many ticks that many microseconds take.
    pub fn ticks(&self, micros: u64) -> u32 {
        micros.div_ceil(self.frame).try_into().unwrap_or(u32::MAX)
    }

    /// The fewest that they can take, since a frame need not be a whole number of them.
    pub fn fewest_ticks(&self, micros: u64) -> u32 {
        micros.div_ceil(self.frame + 1).try_into().unwrap_or(u32::MAX)
    }

    pub fn has_group(&self) -> bool {
        self.specimen.slots.iter().any(|slot| slot.is_per_group)
    }
}

pub(crate) struct Host<'a> {
    game: &'a Game<'a>,
    pub probe: Probe,
    pub ledger: Ledger,
    /// Since the turn began.
    pub seen: Seen,
    /// In ticks, or what costs as much.
    pub work: u64,
    /// Kept only if it is there.
    pub transcript: Option<Transcript>,
    commands: Commands,
    queries: Queries,
}

/// What the host knows besides the world.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// Oldest first.
    pub open: Vec<Open>,
    pub tick: u64,
    pub rules: RuleWatch,
    last_answers: BTreeMap<KeyId, Value>,
    /// How many things there have been to reply to.
    count: usize,
}

/// Something that awaits a reply.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub subject: Subject,
    handle: Handle,
    tick: u64,
    /// Its place in a transcript.
    number: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Ticket(Ticket),
    Query(AskId),
}

#[derive(Default)]
pub(crate) struct Seen {
    pub observed: Observed,
    /// How many of its tests were made in the turn's first tick.
    pub first_tests: usize,
    /// The `do`s that were running at some time.
    started: Vec<NodeId>,
    /// All that came to await a reply in the turn's first tick.
    pub issued: Vec<Subject>,
    /// By their places among the specimen's rules.
    pub broken: Vec<usize>,
}

/// A host and its world at one moment.
#[derive(Default)]
pub(crate) struct Moment {
    world: Checkpoint,
    pub ledger: Ledger,
}

/// All that was said in a play.
#[derive(Default)]
pub(crate) struct Transcript {
    /// Writes and claims, each with its tick and whether it succeeded.
    pub calls: Vec<(u64, Act, bool)>,
    pub exchanges: Vec<Exchange>,
    pub commands: Vec<(u64, CommandKind, ActionId)>,
}

pub(crate) struct Exchange {
    pub subject: Subject,
    pub tick: u64,
    /// The tick in which it was replied to, or ceased to await that.
    pub closed: Option<u64>,
    pub reply: Option<Content>,
}

impl Ledger {
    pub fn running(&self) -> Vec<ActionId> {
        let started =
            |open: &Open| if let Subject::Start(action) = open.subject { Some(action) } else { None };
        self.open.iter().filter_map(started).collect()
    }

    /// Each open thing's subject, and its place among those with the same.
    pub fn awaited(&self) -> impl Iterator<Item = (Subject, usize)> {
        numbered(self.open.iter().map(|open| open.subject).collect())
    }
}

/// Each with how many before it are the same.
pub(crate) fn numbered(subjects: Vec<Subject>) -> impl Iterator<Item = (Subject, usize)> {
    let mut counts = BTreeMap::<Subject, usize>::new();
    subjects
        .into_iter()
        .map(move |subject| (subject, *counts.entry(subject).and_modify(|count| *count += 1).or_default()))
}

impl Seen {
    /// The nodes that have run, with repeats. A `do` has not, if it failed for want of an argument.
    pub fn reached(&self, specimen: &Specimen) -> impl Iterator<Item = NodeId> {
        let passages = self.observed.passages.iter().filter(|passage| match passage.way {
            Way::Entered | Way::Planned => specimen.nodes[passage.node.index()].action.is_none(),
            way => matches!(way, Way::Stopped(_)),
        });
        passages.map(|passage| passage.node).chain(self.started.iter().copied())
    }
}

impl<'a> Host<'a> {
    /// Before the first tick.
    pub fn new(game: &'a Game<'a>, seed: u64) -> Result<Self, WorldError> {
        let mut probe = Probe::new(game.specimen, seed)?;
        probe.world.set_group(probe.agent, game.has_group().then_some(GROUP))?;
        if game.specimen.own_position.is_some() {
            probe.world.set_pose(0, Vec3::ZERO, Vec3::X)?;
        }
        let (ledger, seen, transcript, commands, queries) = Default::default();
        Ok(Self { game, probe, ledger, seen, work: 0, transcript, commands, queries })
    }

    /// As the play leaves it.
    pub fn after(
        game: &'a Game<'a>,
        play: &Play,
        transcript: Option<Transcript>,
    ) -> Result<Self, WorldError> {
        let mut host = Self { transcript, ..Self::new(game, play.seed)? };
        play.turns.iter().try_for_each(|turn| host.play(turn).map(drop))?;
        Ok(host)
    }

    pub fn keep(&self, moment: &mut Moment) {
        self.probe.world.copy_into(&mut moment.world);
        moment.ledger.clone_from(&self.ledger);
    }

    pub fn go_back(&mut self, moment: &Moment) -> Result<(), WorldError> {
        self.ledger.clone_from(&moment.ledger);
        self.probe.world.rewind(&moment.world)
    }

    /// Returns false if an assumption was broken, which ends the turn.
    pub fn play(&mut self, turn: &Turn) -> Result<bool, WorldError> {
        self.play_watched(turn, |_| {})
    }

    /// `after_tick` is called after each.
    pub fn play_watched(
        &mut self,
        turn: &Turn,
        mut after_tick: impl FnMut(&mut World),
    ) -> Result<bool, WorldError> {
        self.begin(None);
        for tick in 0..=turn.pause {
            let acts = if tick == 0 { &turn.acts[..] } else { &[] };
            self.prepare(acts, turn.habit)?;
            self.step(self.game.dt, acts, turn.habit)?;
            after_tick(&mut self.probe.world);
            if tick == 0 {
                self.seen.first_tests = self.seen.observed.tests.len();
            }
            if !self.test_rules() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Forgets what was seen, and makes sure that the agent will think.
    pub fn begin(&mut self, rigged_draws: Option<Vec<f64>>) {
        let Seen { observed, first_tests, started, issued, broken } = &mut self.seen;
        observed.passages.clear();
        observed.reads.clear();
        observed.tests.clear();
        (*first_tests, *started, *issued, *broken) = Default::default();
        self.probe.begin(rigged_draws);
        self.probe.wake();
    }

    /// All that comes before a step.
    pub fn prepare(&mut self, acts: &[Act], habit: Habit) -> Result<(), WorldError> {
        let (claims, writes) = (acts.iter().filter(|act| matches!(act, Act::Claim(_))), acts.iter());
        for act in writes.filter(|act| matches!(act, Act::Write(..) | Act::List(..))).chain(claims) {
            let has_succeeded = self.call(act)?;
            self.transcript
                .iter_mut()
                .for_each(|it| it.calls.push((self.ledger.tick, act.clone(), has_succeeded)));
        }
        if self.ledger.open.is_empty() {
            return Ok(());
        }
        let replies =
            acts.iter().filter_map(|act| if let Act::Reply(reply) = act { Some(reply) } else { None });
        let awaited: Vec<_> = self.ledger.open.iter().copied().zip(self.ledger.awaited()).collect();
        for (open, (_, nth)) in awaited {
            self.reply(open, nth, replies.clone(), habit)?;
        }
        Ok(())
    }

    /// The step, and its settles.
    pub fn step(&mut self, dt: f64, acts: &[Act], habit: Habit) -> Result<(), WorldError> {
        self.probe.world.step(dt)?;
        let replies =
            acts.iter().filter_map(|act| if let Act::AtOnce(reply) = act { Some(reply) } else { None });
        let mut issued = Vec::new();
        for settles in 0.. {
            let mut was_awaited = false;
            for open in self.listen()? {
                let nth = issued.iter().filter(|subject| **subject == open.subject).count();
                issued.push(open.subject);
                was_awaited |= settles < MOST_SETTLES && self.reply(open, nth, replies.clone(), habit)?;
            }
            if !was_awaited {
                break;
            }
            self.probe.world.settle();
            self.work += 1;
        }
        if self.seen.issued.is_empty() {
            self.seen.issued = issued;
        }
        self.probe.observe(self.game.specimen, &mut self.seen.observed);
        let stats = self.probe.world.stats();
        self.work += 1 + stats.search_work / SEARCH_PER_TICK + stats.nodes_entered / NODES_PER_TICK;
        self.ledger.tick += 1;
        Ok(())
    }

    /// Returns false if an assumption is broken.
    fn test_rules(&mut self) -> bool {
        let rules = &self.game.specimen.rules;
        let broken = self.ledger.rules.newly_broken(&self.probe.world).into_iter();
        let broken: Vec<usize> =
            broken.filter_map(|(_, place)| rules.iter().position(|rule| rule.place == place)).collect();
        let is_possible = broken.iter().all(|rule| !rules[*rule].is_assumption);
        self.seen.broken.extend(broken.into_iter().filter(|_| is_possible));
        is_possible
    }

    fn call(&mut self, act: &Act) -> Result<bool, WorldError> {
        let (Probe { world, agent }, specimen) = (&mut self.probe, self.game.specimen);
        match *act {
            Act::Write(key, Value::Vec3(position)) if Some(key) == specimen.own_position => {
                world.set_pose(0, position, Vec3::X)?;
            }
            Act::Write(key, value) => world.set_value(*agent, key, value)?,
            Act::List(key, ref candidates, ref fields) => {
                world.set_list_with_fields(*agent, key, candidates, fields)?
            }
            Act::Claim(ClaimCall { seizes, holder, slot, on, at }) => {
                let (slot, mut claim) = (&specimen.slots[slot], Claim::slot(""));
                (claim.slot, claim.on, claim.at) = (slot.name.as_deref(), on, at);
                claim.group = slot.is_per_group.then_some(GROUP);
                return if seizes { world.seize(holder, claim) } else { world.release(holder, claim) };
            }
            Act::Reply(_) | Act::AtOnce(_) => {}
        }
        Ok(true)
    }

    /// Makes the first of the `replies` that is for it, or else the habit's. Returns whether the world was waiting.
    fn reply<'r>(
        &mut self,
        open: Open,
        nth: usize,
        mut replies: impl Iterator<Item = &'r Reply>,
        habit: Habit,
    ) -> Result<bool, WorldError> {
        let given = replies.find(|reply| reply.is_for(open.subject, nth)).map(|reply| reply.content);
        let Some(content) = given.or_else(|| self.habitual_reply(open, habit)) else { return Ok(false) };
        self.close(|other| other.number == open.number, Some(content));
        let world = &mut self.probe.world;
        Ok(match (open.handle, content) {
            (Handle::Ticket(ticket), Content::Result(outcome)) => world.finish(ticket, outcome),
            (Handle::Ticket(ticket), _) => world.acknowledge_stop(ticket),
            (Handle::Query(query), content) => {
                let value = if let Content::Answer(value) = content { value } else { Value::Unset };
                self.ledger.last_answers.extend(world.asked_key(query).map(|key| (key, value)));
                world.answer(query, value)?
            }
        })
    }

    fn habitual_reply(&self, open: Open, habit: Habit) -> Option<Content> {
        match (open.subject, habit) {
            (_, Habit::Silent) => None,
            (Subject::Start(_), Habit::Failing) => Some(Content::Result(Outcome::Failure)),
            (Subject::Start(_), Habit::Obliging) => {
                let has_had_a_second = self.ledger.tick - open.tick >= self.game.ticks(1_000_000).into();
                has_had_a_second.then_some(Content::Result(Outcome::Success))
            }
            (Subject::Stop(_), _) => Some(Content::Acknowledgement),
            (Subject::Query(key), _) => {
                let usual = || self.game.specimen.answers.iter().find(|(own, _)| *own == key)?.1.first();
                self.ledger.last_answers.get(&key).or_else(usual).copied().map(Content::Answer)
            }
        }
    }

    fn close(&mut self, is_over: impl Fn(&Open) -> bool, reply: Option<Content>) {
        for open in self.ledger.open.extract_if(.., |open| is_over(open)) {
            if let Some(exchange) = self.transcript.as_mut().and_then(|it| it.exchanges.get_mut(open.number))
            {
                (exchange.closed, exchange.reply) = (Some(self.ledger.tick), reply);
            }
        }
    }

    /// Takes the commands and the queries, and returns those that await a reply.
    fn listen(&mut self) -> Result<Vec<Open>, WorldError> {
        let (mut commands, earlier) = (std::mem::take(&mut self.commands), self.ledger.count);
        self.probe.world.take_commands(&mut commands);
        self.probe.world.take_queries(&mut self.queries);
        for command in &commands {
            let (kind, action, handle) = (command.kind(), command.action(), Handle::Ticket(command.ticket()));
            self.transcript.iter_mut().for_each(|it| it.commands.push((self.ledger.tick, kind, action)));
            match kind {
                CommandKind::Start => self.open(Subject::Start(action), handle),
                CommandKind::Stop(_) => {
                    self.close(|open| open.handle == handle, None);
                    if self.probe.world.awaits_stop(self.probe.agent, command.ticket()) {
                        self.open(Subject::Stop(action), handle);
                    }
                }
                CommandKind::Update => {}
            }
        }
        if self.ledger.count > earlier {
            let running = self.probe.world.running_actions(self.probe.agent)?;
            self.seen.started.extend(running.iter().map(|action| action.node));
        }
        self.commands = commands;
        let keys = self.queries.keys().iter().map(|query| (query.key, query.id));
        let asked: Vec<_> = keys.chain(self.queries.questions().iter().map(|it| (it.key, it.id))).collect();
        asked.into_iter().for_each(|(key, id)| self.open(Subject::Query(key), Handle::Query(id)));
        self.drop_what_has_expired();
        Ok(self.ledger.open.iter().filter(|open| open.number >= earlier).copied().collect())
    }

    fn open(&mut self, subject: Subject, handle: Handle) {
        let Ledger { open, tick, count, .. } = &mut self.ledger;
        open.push(Open { subject, handle, tick: *tick, number: *count });
        *count += 1;
        self.transcript
            .iter_mut()
            .for_each(|it| it.exchanges.push(Exchange { subject, tick: *tick, closed: None, reply: None }));
    }

    fn drop_what_has_expired(&mut self) {
        let Probe { world, agent } = &self.probe;
        let expired = self.ledger.open.iter().filter(|open| match (open.subject, open.handle) {
            (Subject::Stop(_), Handle::Ticket(ticket)) => !world.awaits_stop(*agent, ticket),
            (_, Handle::Query(query)) => world.asked_key(query).is_none(),
            (_, Handle::Ticket(_)) => false,
        });
        let expired: Vec<usize> = expired.map(|open| open.number).collect();
        self.close(|open| expired.contains(&open.number), None);
    }
}

#[cfg(test)]
#[test]
fn no_time_passes_in_fewer_than_its_fewest_ticks() {
    let library = ai_core::Library::from_yaml("wily: 1\ntrees: { main: { wait: forever } }").unwrap();
    let specimen = Specimen::new(&library, library.brain("main").unwrap()).unwrap();
    for dt in [1.0 / 30.0, 1.0 / 60.0, 1.0 / 120.0, 0.0010004, 0.1] {
        let (game, mut world) = (Game::new(&specimen, dt).unwrap(), Probe::new(&specimen, 0).unwrap().world);
        for ticks in 1..=10_000 {
            world.step(dt).unwrap();
            let fewest = game.fewest_ticks(world.time_micros());
            assert!(fewest <= ticks && ticks - fewest <= ticks / 1000, "{dt}: {fewest} for {ticks}");
        }
    }
}
