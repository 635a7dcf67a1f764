//! A host for tests. It ticks four times a second, and keeps what it is told as lines of text.

use std::collections::BTreeMap;

use ai_core::{
    AgentId, Candidate, CommandKind, Commands, KeyQuery, Library, Outcome, Owner, Queries, Question, Ticket,
    Value, World, WorldSettings,
};

pub const DT: f64 = 0.25;

pub struct Game {
    pub world: World,
    /// Runs the brain `main`. Lines about any other agent end with its index.
    pub agent: AgentId,
    /// The last Start of each action, and its last arguments.
    pub started: BTreeMap<String, (Ticket, Vec<Value>)>,
    /// Every line so far, after its tick.
    pub history: Vec<(u64, String)>,
    replies: BTreeMap<String, (u64, Outcome)>,
    due: Vec<(u64, Ticket, Outcome)>,
    spawned: u64,
}

/// `actions` are the names of those that take no argument, or whole declarations.
pub fn library(actions: &[&str], rest: &str) -> Library {
    let declare =
        |action: &&str| if action.contains(':') { action.to_string() } else { format!("{action}: {{}}") };
    let actions: Vec<String> = actions.iter().map(declare).collect();
    let indent = rest.trim_start_matches('\n').chars().take_while(|letter| *letter == ' ').count();
    let rest: Vec<&str> = rest.lines().map(|line| line.get(indent..).unwrap_or("")).collect();
    let text = format!("wily: 1\nactions: {{ {} }}\n{}", actions.join(", "), rest.join("\n"));
    Library::from_yaml(&text).unwrap_or_else(|error| panic!("{error}"))
}

impl Game {
    pub fn new(actions: &[&str], rest: &str) -> Self {
        Self::with_settings(actions, rest, |_| {})
    }

    pub fn with_settings(actions: &[&str], rest: &str, change: impl FnOnce(&mut WorldSettings)) -> Self {
        let mut settings = WorldSettings::default();
        change(&mut settings);
        let mut world = World::new(library(actions, rest), settings).unwrap();
        let agent = world.spawn(world.library().brain("main").unwrap(), 0).unwrap();
        let (started, history, replies, due) = Default::default();
        Self { world, agent, started, history, replies, due, spawned: 1 }
    }

    pub fn spawn(&mut self, brain: &str) -> AgentId {
        self.spawned += 1;
        self.world.spawn(self.world.library().brain(brain).unwrap(), self.spawned).unwrap()
    }

    /// From now on, each start of the action ends that many ticks later.
    pub fn reply(&mut self, action: &str, after: u64, outcome: Outcome) {
        self.replies.insert(action.to_owned(), (after, outcome));
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.set_for(self.agent, key, value);
    }

    pub fn set_for(&mut self, owner: impl Into<Owner>, key: &str, value: impl Into<Value>) {
        self.world.set_value(owner, self.world.library().key_id(key).unwrap(), value.into()).unwrap();
    }

    pub fn set_list(&mut self, key: &str, candidates: &[Candidate]) {
        self.world.set_list(self.agent, self.world.library().key_id(key).unwrap(), candidates).unwrap();
    }

    pub fn get(&self, key: &str) -> Value {
        self.world.get_value(self.agent, self.world.library().key_id(key).unwrap()).unwrap()
    }

    pub fn enable(&mut self, action: &str, enabled: bool) {
        self.world
            .set_action_enabled(self.agent, self.world.library().action(action).unwrap(), enabled)
            .unwrap();
    }

    pub fn ticket(&self, action: &str) -> Ticket {
        self.started[action].0
    }

    pub fn arguments(&self, action: &str) -> &[Value] {
        &self.started[action].1
    }

    pub fn succeed(&mut self, action: &str) {
        assert!(self.world.finish(self.ticket(action), Outcome::Success), "{action} is not running");
    }

    pub fn fail(&mut self, action: &str) {
        assert!(self.world.finish(self.ticket(action), Outcome::Failure), "{action} is not running");
    }

    pub fn queries(&mut self) -> Vec<KeyQuery> {
        let mut queries = Queries::new();
        self.world.take_queries(&mut queries);
        queries.keys().to_vec()
    }

    pub fn questions(&mut self) -> Vec<Question> {
        let mut queries = Queries::new();
        self.world.take_queries(&mut queries);
        queries.questions().to_vec()
    }

    /// Answers the questions that have been sent, and returns how many there were.
    pub fn answer_with(&mut self, mut answer: impl FnMut(&str, &[Value]) -> Value) -> usize {
        let questions = self.questions();
        for question in &questions {
            let value = answer(self.world.library().key_name(question.key), question.arguments());
            self.world.answer(question.id, value).unwrap();
        }
        questions.len()
    }

    /// One tick's commands, such as "stop patrol, start flee".
    pub fn step(&mut self) -> String {
        self.step_by(DT)
    }

    pub fn step_by(&mut self, dt: f64) -> String {
        self.report(self.world.steps());
        self.world.step(dt).unwrap();
        let mut lines = vec![self.take()];
        while self.report(self.world.steps() - 1) {
            lines.push(self.settle());
        }
        join(lines)
    }

    pub fn steps(&mut self, count: usize) -> String {
        join((0..count).map(|_| self.step()).collect())
    }

    pub fn settle(&mut self) -> String {
        self.world.settle();
        self.take()
    }

    /// The ticks in which a line was said.
    pub fn ticks_of(&self, line: &str) -> Vec<u64> {
        self.history.iter().filter(|(_, said)| said == line).map(|(tick, _)| *tick).collect()
    }

    /// Steps until the agents sleep, and fails if they never do.
    pub fn assert_sleeps(&mut self) {
        assert_eq!(self.steps(4), "");
        for _ in 0..20 {
            assert_eq!(self.step(), "");
            assert_eq!(self.world.stats().agents_woken, 0);
        }
    }

    fn report(&mut self, tick: u64) -> bool {
        let due: Vec<_> = self.due.extract_if(.., |(due, ..)| *due <= tick).collect();
        due.into_iter().filter(|(_, ticket, outcome)| self.world.finish(*ticket, *outcome)).count() > 0
    }

    pub fn take(&mut self) -> String {
        let (mut commands, tick, mut lines) =
            (Commands::new(), self.world.steps().saturating_sub(1), Vec::new());
        self.world.take_commands(&mut commands);
        for command in &commands {
            let action = self.world.library().action_name(command.action()).to_owned();
            let verb = match command.kind() {
                CommandKind::Start => "start",
                CommandKind::Update => "update",
                CommandKind::Stop(_) => "stop",
            };
            let whose = if command.agent() == self.agent {
                String::new()
            } else {
                format!(" {}", command.agent().index())
            };
            lines.push(format!("{verb} {action}{whose}"));
            if let Some((after, outcome)) = self.replies.get(&action).filter(|_| verb == "start") {
                self.due.push((tick + after, command.ticket(), *outcome));
            }
            if verb != "stop" {
                self.started.insert(action + &whose, (command.ticket(), command.arguments().to_vec()));
            }
        }
        self.history.extend(lines.iter().map(|line| (tick, line.clone())));
        join(lines)
    }
}

fn join(mut lines: Vec<String>) -> String {
    lines.retain(|line| !line.is_empty());
    lines.join(", ")
}
