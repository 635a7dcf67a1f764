//! Long lists and many facts take quicker ways than short lists and few facts do, and must come to the same.

use ai_core::{
    AgentId, Candidate, CommandKind, Commands, Library, Outcome, Owner, Source, Ticket, Value, Vec3, World,
    WorldSettings,
};
use serde_json::json;
use wily_tests::{Dice, for_each_seed};

/// The same world with the fast paths, with those but no SIMD, and with neither.
struct Triplets {
    worlds: [World; 3],
    agents: Vec<AgentId>,
    running: Vec<Ticket>,
    starts: usize,
}

impl Triplets {
    fn new(asset: &serde_json::Value, brains: &[&str], units_per_metre: f32) -> Self {
        let library = Library::load(&[Source::new("large.json", asset.to_string())]);
        let library = library.unwrap_or_else(|error| panic!("{error}"));
        let settings = WorldSettings::default().with_units_per_metre(units_per_metre);
        let mut worlds = [
            World::new(library.clone(), settings).unwrap(),
            World::new(library.clone(), settings.with_simd(false)).unwrap(),
            World::without_fast_paths(&library, settings).unwrap(),
        ];
        let mut spawn = |(entity, brain): (u64, &&str)| {
            worlds.each_mut().map(|world| world.spawn(library.brain(brain).unwrap(), entity).unwrap())[0]
        };
        let agents = (0..6).zip(brains.iter().cycle()).map(&mut spawn).collect();
        Self { worlds, agents, running: Vec::new(), starts: 0 }
    }

    fn set(&mut self, agent: AgentId, key: &str, value: Value) {
        for world in &mut self.worlds {
            world.set_value(agent, world.library().key_id(key).unwrap(), value).unwrap();
        }
    }

    fn step(&mut self, dice: &mut Dice) {
        let ended: Vec<_> = self.running.extract_if(.., |_| dice.one_in(4)).collect();
        let outcome = dice.pick(&[Outcome::Success, Outcome::Failure]);
        let [fast, plain, slow] = self.worlds.each_mut().map(|world| {
            let mut commands = Commands::new();
            ended.iter().for_each(|ticket| _ = world.finish(*ticket, outcome));
            world.step(0.25).unwrap();
            world.take_commands(&mut commands);
            (commands, world.stats(), world.state_hash())
        });
        assert_eq!(fast, slow, "at tick {}", self.worlds[0].steps());
        assert_eq!(fast, plain, "at tick {}", self.worlds[0].steps());
        for start in fast.0.iter().filter(|command| command.kind() == CommandKind::Start) {
            self.running.push(start.ticket());
            self.starts += 1;
        }
    }
}

fn number(dice: &mut Dice, depth: u32) -> String {
    let leaves = [
        "it.worth",
        "it.worth",
        "it.count",
        "distance(self, it.position)",
        "distance(it.position, home)",
        "distance(it.position, [1, 0, 2])",
        "distance(it.position, it.door)",
        "need",
        "vast",
        "2",
        "0",
    ];
    if depth == 0 || dice.one_in(4) {
        return dice.pick(&leaves).to_owned();
    }
    let (left, right) = (number(dice, depth - 1), number(dice, depth - 1));
    match dice.below(9) {
        0 => format!("{}({left}, {right})", dice.pick(&["min", "max"])),
        1 => format!("{}({left})", dice.pick(&["abs", "-"])),
        2 => format!("if({}, {left}, {right})", condition(dice, depth - 1)),
        _ => format!("({left} {} ({right} + need))", dice.pick(&["+", "+", "-", "*", "/", "%"])),
    }
}

fn condition(dice: &mut Dice, depth: u32) -> String {
    match dice.below(if depth == 0 { 4 } else { 7 }) {
        0 => dice.pick(&["it.is_open", "it == favourite", "it.door is set", "need > 3"]).to_owned(),
        1..4 => {
            format!("it.worth {} {}", dice.pick(&["<", "<=", ">", ">=", "==", "!="]), number(dice, depth))
        }
        4 => format!("not ({})", condition(dice, depth - 1)),
        _ => format!(
            "({} {} {})",
            condition(dice, depth - 1),
            dice.pick(&["and", "or"]),
            condition(dice, depth - 1)
        ),
    }
}

fn over_things(dice: &mut Dice) -> serde_json::Value {
    let mut node = json!({ "for_each": "it in things", "do": "take", "with": { "thing": "it" } });
    for gate in ["if", "while"] {
        if dice.one_in(3) {
            node[gate] = condition(dice, 1).into();
        }
    }
    if dice.one_in(6) {
        node["claim"] = "it".into();
    }
    node
}

fn choosers(dice: &mut Dice) -> serde_json::Value {
    let mut set = json!({
        "every": dice.pick(&[0.0, 0.5]),
        "pick": dice.pick(&[json!("best"), json!("best"), json!("weighted"), json!({ "top": 3 })]),
        "options": { "idle": { "weight": 0.4 } },
    });
    let mut domain = json!({ "goals": { "own": { "want": ["has_one"] } } });
    for name in ["first", "second"] {
        let mut option = over_things(dice);
        for factor in 0..dice.below(4) {
            let curve = dice.pick(&[json!({ "linear": {} }), json!({ "power": { "exponent": 30.5 } })]);
            option["consider"][format!("factor{factor}")] =
                json!({ "input": number(dice, 2), "range": dice.pick(&[[0, 9], [12, -1]]), "curve": curve });
        }
        option["weight"] = if dice.one_in(4) { number(dice, 1).into() } else { 1.into() };
        (option["tier"], option["hold"]) = (u8::from(dice.one_in(5)).into(), dice.one_in(4).into());
        set["options"][name] = option;

        let mut action = over_things(dice);
        (action["cost"], action["gives"]) = (number(dice, 2).into(), json!(["has_one"]));
        if name == "second" && dice.one_in(2) {
            action["needs"] = json!(["is_home"]);
        }
        domain["actions"][name] = action;
    }
    domain["actions"]["go_home"] = json!({ "gives": ["is_home"], "at": "home", "do": "idle" });
    let fields = json!({ "count": "int", "door": "vec3", "is_open": "bool", "worth": "float" });
    json!({
        "wily": 1,
        "keys": {
            "things": { "type": "list", "scope": "world", "fields": fields },
            "need": "float", "vast": { "type": "float", "default": 1e38 }, "home": "vec3", "favourite": "entity",
            "has_one": "bool", "is_home": "bool",
        },
        "actions": { "take": { "thing": "entity" }, "idle": {} },
        "trees": { "looker": { "priority": [{ "run": "chooser" }, { "do": "idle" }] } },
        "utility": { "chooser": set },
        "goap": { "planner": domain },
    })
}

fn point(dice: &mut Dice) -> Vec3 {
    Vec3::new(dice.below(9) as f32, dice.below(2) as f32 / 3.0, dice.below(9) as f32)
}

fn write_things(dice: &mut Dice, worlds: &mut [World]) {
    let (first, most_worth, mut fields) = (dice.below(10) as u64, dice.pick(&[1, 9, 9]), Vec::new());
    let things: Vec<_> =
        (first..first + dice.below(90) as u64).map(|it| Candidate::new(it, point(dice))).collect();
    for _ in &things {
        // In the order of their names, as the asset has them.
        let door = if dice.one_in(3) { Value::Unset } else { point(dice).into() };
        fields.extend([
            Value::Int(dice.below(5) as i32),
            door,
            dice.one_in(2).into(),
            Value::Float(dice.below(most_worth + 1) as f32),
        ]);
    }
    for world in worlds {
        world
            .set_list_with_fields(Owner::World, world.library().key_id("things").unwrap(), &things, &fields)
            .unwrap();
    }
}

#[test]
fn candidates_are_chosen_in_chunks_as_they_are_one_by_one() {
    let mut starts = 0;
    for_each_seed(150, |seed| {
        let dice = &mut Dice::new(seed);
        let mut triplets =
            Triplets::new(&choosers(dice), &["chooser", "planner", "looker"], dice.pick(&[1.0, 0.7]));
        for tick in 0..40 {
            if tick % 8 == 0 {
                write_things(dice, &mut triplets.worlds);
            }
            for agent in triplets.agents.clone() {
                let (position, number) = (point(dice), dice.below(7));
                match dice.below(9) {
                    0 => triplets.set(agent, "need", dice.pick(&[Value::Unset, Value::Float(number as f32)])),
                    1 => triplets.set(agent, "need", Value::Float(number as f32 / 3.0)),
                    2 => triplets.set(agent, "home", position.into()),
                    3 => triplets.set(agent, "favourite", Value::Entity((number as u64 + 5).into())),
                    _ => triplets
                        .worlds
                        .iter_mut()
                        .for_each(|it| it.set_pose(agent.index() as u64, position, Vec3::X).unwrap()),
                }
            }
            triplets.step(dice);
        }
        starts += triplets.starts;
    });
    assert!(starts > 1000, "only {starts} actions were started");
}

#[test]
fn a_brain_with_many_facts_starts_the_first_child_whose_condition_holds() {
    const FACTS: usize = 100;
    for_each_seed(60, |seed| {
        let dice = &mut Dice::new(seed);
        // Each is two facts with what they must be, and whether one of them is enough.
        let conditions: Vec<_> = (0..20 + dice.below(90))
            .map(|_| ([(); 2].map(|()| (dice.below(FACTS), !dice.one_in(40))), dice.one_in(3)))
            .collect();
        let mut asset = json!({ "wily": 1, "actions": { "act": { "child": "int" } } });
        (0..FACTS).for_each(|fact| asset["keys"][format!("fact{fact}")] = "bool".into());
        let children = conditions.iter().enumerate().map(|(child, (facts, is_either))| {
            let terms = facts.map(|(fact, wanted)| format!("{}fact{fact}", if wanted { "" } else { "not " }));
            json!({ "while": terms.join(if *is_either { " or " } else { " and " }), "do": "act", "with": { "child": child } })
        });
        let last = json!({ "do": "act", "with": { "child": conditions.len() } });
        asset["trees"]["main"] = json!({ "priority": Vec::from_iter(children.chain([last])) });

        let (mut triplets, mut truths) = (Triplets::new(&asset, &["main"], 1.0), [[false; FACTS]; 6]);
        for _ in 0..100 {
            for (agent, truths) in triplets.agents.clone().into_iter().zip(&mut truths) {
                let true_ones = (0..FACTS).filter(|fact| truths[*fact]);
                let fact =
                    dice.any(true_ones).filter(|_| dice.one_in(2)).unwrap_or_else(|| dice.below(FACTS));
                truths[fact] ^= true;
                triplets.set(agent, &format!("fact{fact}"), truths[fact].into());
            }
            triplets.running.clear();
            triplets.step(dice);
            for (agent, truths) in triplets.agents.iter().zip(&truths) {
                let holds = |(facts, is_either): &([(usize, bool); 2], bool)| {
                    facts.iter().filter(|(fact, wanted)| truths[*fact] == *wanted).count()
                        >= 2 - usize::from(*is_either)
                };
                let first = conditions.iter().position(holds).unwrap_or(conditions.len());
                let running = triplets.worlds[0].running_actions(*agent).unwrap();
                assert_eq!(running[0].arguments, [Value::Int(first as i32)]);
            }
        }
    });
}
