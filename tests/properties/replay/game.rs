//! A host that knows its assets only by name, and so is the same host under an edit of them.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use ai_core::internal::Input;
use ai_core::{
    AgentId, Candidate, Claim, Command, CommandKind, Commands, GroupId, Library, Outcome, Queries, Ticket,
    Value, ValueType, Vec3, World, WorldSettings,
};
use ai_debug::Recorder;
use wily_tests::Dice;

const TICKS: u64 = 40;
const AGENTS: u64 = 3;
const WRITTEN: [&str; 12] = [
    "armed", "busy", "calm", "coins", "health", "stance", "target", "place", "alarm", "weather", "hit",
    "beds",
];

/// A whole run.
pub struct Game {
    pub log: Vec<u8>,
    /// For each step and settle, its tick and what each agent was told.
    beats: Vec<(u64, BTreeMap<AgentId, Vec<String>>)>,
    seed: u64,
    /// Each with the tick before which it is given.
    replies: Vec<(u64, Input)>,
    /// How many Starts its agent had had before each.
    runs: HashMap<Ticket, usize>,
    starts: HashMap<AgentId, usize>,
}

impl Game {
    pub fn play(seed: u64, library: Library) -> Self {
        let (log, beats, replies, runs, starts) = Default::default();
        let mut game = Self { log, beats, seed, replies, runs, starts };
        let mut world = World::new(library, WorldSettings::default().with_seed(seed)).unwrap();
        let mut recorder = Recorder::default();
        // Half the recordings begin once the world has been set up.
        let is_set_up_first = game.dice("set-up").one_in(2);
        if is_set_up_first {
            game.populate(&mut world);
        }
        recorder.start_ring(&mut world, usize::MAX).unwrap();
        if !is_set_up_first {
            game.populate(&mut world);
        }
        for tick in 0..TICKS {
            if tick > 0 {
                game.write(&mut world, tick);
            }
            world.step(0.1).unwrap();
            game.take(&mut world, tick);
            game.reply(&mut world, tick);
            world.settle();
            game.take(&mut world, tick);
            recorder.update(&mut world).unwrap();
        }
        recorder.dump(&mut world, &mut game.log).unwrap();
        game
    }

    /// The tick and the agent.
    pub fn first_difference(&self, other: &Self) -> Option<(u64, AgentId)> {
        self.beats.iter().zip(&other.beats).find_map(|((tick, one), (_, other))| {
            let differing = one.keys().chain(other.keys()).filter(|agent| one.get(agent) != other.get(agent));
            Some((*tick, *differing.min()?))
        })
    }

    /// Each choice depends on what it is about, and on no earlier one.
    fn dice(&self, about: impl Hash) -> Dice {
        let mut hasher = DefaultHasher::new();
        (self.seed, about).hash(&mut hasher);
        Dice::new(hasher.finish())
    }

    fn populate(&self, world: &mut World) {
        let library = world.library().clone();
        for entity in 0..AGENTS {
            let mut dice = self.dice(("agent", entity));
            let agent = world
                .spawn(library.brain(dice.pick(&["main", "main", "mood", "life"])).unwrap(), entity)
                .unwrap();
            world.set_group(agent, dice.one_in(2).then_some(GroupId(0))).unwrap();
            world.set_team(entity, library.team(["red", "blue"][entity as usize % 2]).unwrap()).unwrap();
            world.set_senses(agent, library.senses("watchful").unwrap()).unwrap();
        }
        self.write(world, 0);
    }

    /// A key is written in every tick, now and then, or never. Its value changes less often.
    fn write(&self, world: &mut World, tick: u64) {
        let library = world.library().clone();
        for entity in 0..AGENTS {
            let (agent, mut dice) = (world.agent_of(entity).unwrap(), self.dice(("pose", entity, tick / 8)));
            world.set_pose(entity, point(&mut dice), point(&mut dice) + Vec3::Y).unwrap();
            self.share(world, agent, tick);
            for name in WRITTEN {
                let odds = self.dice(("habit", name)).pick(&[1, 1, 6, usize::MAX]);
                if !self.dice(("writes", entity, name, tick)).one_in(odds) {
                    continue;
                }
                let (key, mut dice) =
                    (library.key_id(name).unwrap(), self.dice(("value", entity, name, tick / 10)));
                match library.key_info(key).unwrap().kind() {
                    ValueType::List => {
                        let bed = |entity: u64| {
                            Candidate::new(entity, point(&mut dice)).with_fields([entity as f32, 0.0])
                        };
                        world.set_list(agent, key, &Vec::from_iter((7..10).map(bed))).unwrap();
                    }
                    ValueType::Enum => {
                        if let Ok(value) = library.enum_value(key, dice.pick(&["low", "low", "mid", "high"]))
                        {
                            world.set_value(agent, key, value).unwrap();
                        }
                    }
                    kind => world.set_value(agent, key, value(kind, &mut dice)).unwrap(),
                }
            }
        }
    }

    /// Edits one bed, or claims something for a player.
    fn share(&self, world: &mut World, agent: AgentId, tick: u64) {
        let (beds, mut dice) = (world.library().key_id("beds").unwrap(), self.dice(("share", agent, tick)));
        let (bed, claim) = (7 + dice.below(4) as u64, dice.pick(&[Claim::entity(7), Claim::slot("stool")]));
        match dice.below(30) {
            0 | 1 => world.put_candidate(agent, beds, bed, point(&mut dice), &[Value::Float(8.0)]).unwrap(),
            2 => _ = world.remove_candidate(agent, beds, bed).unwrap(),
            3 => _ = world.claim(50, claim).unwrap(),
            4 => _ = world.seize(50, claim).unwrap(),
            5..9 => _ = world.release(50, claim).unwrap(),
            _ => {}
        }
    }

    fn take(&mut self, world: &mut World, tick: u64) {
        let (mut commands, mut queries, mut told) = (Commands::new(), Queries::new(), BTreeMap::new());
        world.take_commands(&mut commands);
        world.take_queries(&mut queries);
        for command in &commands {
            let (agent, ticket) = (command.agent(), command.ticket());
            if command.kind() == CommandKind::Start {
                let starts = self.starts.entry(agent).or_default();
                self.runs.insert(ticket, std::mem::replace(starts, *starts + 1));
            }
            let mut dice = self.dice(("run", agent, self.runs[&ticket]));
            let outcome = if dice.one_in(3) { Outcome::Failure } else { Outcome::Success };
            match command.kind() {
                CommandKind::Start => {
                    self.replies.push((tick + dice.below(7) as u64, Input::Finish { ticket, outcome }))
                }
                CommandKind::Stop(_) => {
                    self.replies.push((tick + dice.below(7) as u64, Input::AcknowledgeStop { ticket }))
                }
                CommandKind::Update => {}
            }
            let text = format!("{} {}", self.runs[&ticket], describe(&command, world.library()));
            told.entry(agent).or_insert_with(Vec::new).push(text);
        }
        self.beats.push((tick, told));
        for query in queries.keys() {
            let key = world.library().key_info(query.key).unwrap();
            let mut dice = self.dice(("answer", query.agent, key.name(), tick));
            let answer = Input::Answer { query: query.id, value: value(key.kind(), &mut dice) };
            self.replies.push((tick + dice.pick(&[0, 0, 1, 6]), answer));
        }
        for question in queries.questions() {
            let key = world.library().key_info(question.key).unwrap();
            let arguments = format!("{:?}", question.arguments());
            let mut dice = self.dice(("question", question.agent, key.name(), arguments, tick));
            let answer = Input::Answer { query: question.id, value: value(key.kind(), &mut dice) };
            self.replies.push((tick + dice.pick(&[0, 0, 1, 6]), answer));
        }
        for query in queries.sights() {
            let mut dice = self.dice(("sight", query.agent, query.target, tick));
            let answer = Input::AnswerSight { query: query.id, is_clear: !dice.one_in(3) };
            self.replies.push((tick + dice.pick(&[0, 0, 2]), answer));
        }
    }

    fn reply(&mut self, world: &mut World, tick: u64) {
        self.replies
            .extract_if(.., |(due, _)| *due <= tick)
            .for_each(|(_, reply)| world.apply(&reply).unwrap());
    }
}

fn point(dice: &mut Dice) -> Vec3 {
    Vec3::new(dice.below(17) as f32 - 8.0, 0.0, dice.below(17) as f32 - 8.0)
}

/// Often the random asset's default, so that the write changes nothing.
fn value(kind: ValueType, dice: &mut Dice) -> Value {
    match kind {
        ValueType::Bool => Value::Bool(dice.one_in(2)),
        ValueType::Trigger => Value::Bool(dice.one_in(4)),
        ValueType::Int => Value::Int(dice.pick(&[0, 0, 1, 3])),
        ValueType::Float => Value::Float(dice.pick(&[5.0, 5.0, 1.0, 8.5])),
        ValueType::Entity => Value::Entity((dice.below(5) as u64).into()),
        _ => Value::Vec3(point(dice)),
    }
}

fn describe(command: &Command<'_>, library: &Library) -> String {
    let action = library.action_info(command.action()).unwrap();
    let arguments = command.arguments().iter().enumerate().map(|(place, value)| match *value {
        Value::Enum(index) => action.parameter_values(place)[index as usize].clone(),
        _ => format!("{value:?}"),
    });
    format!("{:?} {} {:?}", std::mem::discriminant(&command.kind()), action.name(), Vec::from_iter(arguments))
}
