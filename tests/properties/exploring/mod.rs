//! `explore` says what plain enumeration does, no host does what it calls impossible, and its scripts show their faults.

mod brains;

use std::collections::{BTreeSet, HashSet};

use ai_core::internal::Way;
use ai_core::{
    AgentId, Budget, Checkpoint, CommandKind, Commands, Library, Outcome, RuleWatch, Source, Value, World,
    WorldSettings,
};
use ai_explore::{Fault, Report, RuleStanding, Settings, explore};
use ai_sandbox::script::Script;
use serde_json::json;
use wily_tests::{Dice, RandomAsset, for_each_seed};

use self::brains::{Author, LEVELS};

const DT: f64 = 0.25;
const RESULTS: [Option<Outcome>; 3] = [None, Some(Outcome::Success), Some(Outcome::Failure)];

/// Also plays each script that it gives.
fn explored(library: &Library, brain: &str, budget: u64) -> Report {
    let report =
        explore(library, library.brain(brain).unwrap(), Settings { seed: 1, budget, dt: DT }, |_| {})
            .unwrap();
    for finding in &report.findings {
        let text = finding.script.text(library.sources()[0].text());
        let script =
            Script::read(&Source::new("found.yaml", &text), ".").unwrap_or_else(|error| panic!("{error}"));
        let verdict = script.test().unwrap();
        let broken: Vec<_> = verdict.breaches.iter().map(|it| (it.rule.rule.as_str(), it.tick + 1)).collect();
        assert!(
            verdict.faults.is_empty() && broken.iter().all(|(rule, _)| rule.starts_with("rule")),
            "{text}"
        );
        if let Fault::BrokenRule { name, .. } = &finding.fault {
            assert!(
                broken.contains(&(name, finding.script.ticks)),
                "{name} is not last among {broken:?} in\n{text}"
            );
        }
    }
    report
}

/// One agent, and all that has happened to it in any play in which the assumptions held.
struct Game {
    world: World,
    agent: AgentId,
    rules: RuleWatch,
    reached: BTreeSet<String>,
    broken: BTreeSet<String>,
}

impl Game {
    fn new(library: &Library, brain: &str, seed: u64) -> Self {
        let mut settings = WorldSettings::default();
        (settings.seed, settings.budget) = (seed, Budget::UNLIMITED);
        let mut world = World::new(library.clone(), settings).unwrap();
        let agent = world.spawn(library.brain(brain).unwrap(), 0).unwrap();
        world.set_tracing(true);
        Self { world, agent, rules: RuleWatch::new(), reached: BTreeSet::new(), broken: BTreeSet::new() }
    }

    fn write(&mut self, key: &str, value: impl Into<Value>) {
        self.world.set_value(self.agent, self.world.library().key_id(key).unwrap(), value.into()).unwrap();
    }

    /// `reply` is asked about each running action, and then about each that starts. False if an assumption is broken.
    fn tick(&mut self, dt: f64, mut reply: impl FnMut() -> Option<Outcome>) -> bool {
        let (world, mut commands, mut passages) = (&mut self.world, Commands::new(), Vec::new());
        for action in world.running_actions(self.agent).unwrap() {
            reply().map(|outcome| world.finish(action.ticket, outcome));
        }
        world.step(dt).unwrap();
        loop {
            world.take_commands(&mut commands);
            let replies = commands
                .iter()
                .filter(|it| it.kind() != CommandKind::Update)
                .filter_map(|it| Some((it.ticket(), reply()?)));
            if replies.filter(|(ticket, outcome)| world.finish(*ticket, *outcome)).count() == 0 {
                break;
            }
            world.settle();
        }
        world.take_passages(&mut passages);
        let broken: Vec<String> = self.rules.test(world).into_iter().map(|it| it.rule).collect();
        let is_possible = !broken.iter().any(|rule| rule == "sane");
        if is_possible {
            let entered = passages.iter().filter(|passage| passage.way == Way::Entered);
            self.reached.extend(entered.map(|it| world.library().node_path(it.brain, it.node).unwrap()));
            self.broken.extend(broken);
        }
        is_possible
    }

    /// The outermost nodes that have not run.
    fn unreached(&self) -> Vec<String> {
        let outline = self.world.library().outline(self.world.brain(self.agent).unwrap()).unwrap();
        let has_run = |node: u32| self.reached.contains(&outline.nodes[node as usize].path);
        let outermost =
            (0..).zip(&outline.nodes).filter(|(id, node)| !has_run(*id) && node.parent.is_none_or(has_run));
        outermost.map(|(_, node)| node.path.clone()).collect()
    }

    fn check_what_is_proved(&self, report: &Report, asset: &str) {
        for node in report.unreached.iter().filter(|node| node.is_proved) {
            assert!(!self.reached.contains(&node.path), "{} does run in {asset}", node.path);
        }
        for (rule, _) in report.rules.iter().filter(|(_, standing)| *standing == RuleStanding::Proved) {
            assert!(!self.broken.contains(rule), "{rule} is broken in {asset}");
        }
    }
}

/// Plays every value of every key, and every series of replies, in each of the first ticks. Worlds that the debugger
/// shows alike are merged.
fn enumerated(library: &Library, ticks: usize) -> Game {
    let mut game = Game::new(library, "main", 0);
    let keep = |game: &mut Game| {
        let mut checkpoint = Checkpoint::new();
        game.world.checkpoint(&mut checkpoint);
        (checkpoint, game.rules.clone())
    };
    let mut layer = vec![keep(&mut game)];
    for _ in 0..ticks {
        let (mut next, mut known) = (Vec::new(), HashSet::new());
        let values =
            LEVELS.flat_map(|level| [0, 1, 2, 3].map(|flags| (level, flags & 1 == 1, flags & 2 == 2)));
        for ((checkpoint, rules), (level, red, blue)) in
            layer.iter().flat_map(|state| values.clone().map(move |it| (state, it)))
        {
            let mut replies: Vec<usize> = Vec::new();
            loop {
                game.world.rewind(checkpoint).unwrap();
                game.rules = rules.clone();
                game.write("level", level);
                game.write("red", red);
                game.write("blue", blue);
                let mut asked = 0;
                let is_possible = game.tick(DT, || {
                    asked += 1;
                    replies.resize(replies.len().max(asked), 0);
                    RESULTS[replies[asked - 1]]
                });
                let signs = signs_of(&game);
                if is_possible && known.insert(signs) {
                    next.push(keep(&mut game));
                }
                while replies.pop_if(|last| *last + 1 == RESULTS.len()).is_some() {}
                let Some(last) = replies.last_mut() else { break };
                *last += 1;
            }
        }
        layer = next;
    }
    game
}

/// All that the debugger shows of the agent's state, but for the keys that the host will write anew.
fn signs_of(game: &Game) -> String {
    let (world, view) = (&game.world, game.world.inspect(game.agent).unwrap());
    let mark = world.get_value(game.agent, world.library().key_id("mark").unwrap());
    let left_out = view
        .hindrances()
        .into_iter()
        .filter(|it| matches!(it.hindrance, ai_core::internal::Hindrance::LeftOut { .. }));
    format!(
        "{:?} {mark:?} {:?} {:?}",
        view.path(),
        Vec::from_iter(left_out),
        Vec::from_iter(game.rules.breaches())
    )
}

#[test]
fn it_agrees_with_plain_enumeration_on_every_rule_and_node() {
    for_each_seed(12, |seed| {
        let library = Author { dice: Dice::new(seed), is_rich: false }.library();
        let (report, plain, asset) =
            (explored(&library, "main", 100_000), enumerated(&library, 8), library.sources()[0].text());
        let broken = report.rules.iter().filter(|(_, standing)| *standing == RuleStanding::Broken);
        assert_eq!(BTreeSet::from_iter(broken.map(|(rule, _)| rule.clone())), plain.broken, "{asset}");
        assert_eq!(
            Vec::from_iter(report.unreached.iter().map(|node| node.path.clone())),
            plain.unreached(),
            "{asset}"
        );
        assert_eq!(report.shortfall, None, "{asset}");
    });
}

fn check_by_random_play(library: &Library, report: &Report, seed: u64) {
    let (mut dice, asset) = (Dice::new(seed), library.sources()[0].text());
    let rules = serde_json::from_str::<serde_json::Value>(asset).unwrap()["rules"]["main"].take();
    for play in 0..100 {
        let (mut game, is_steady) = (Game::new(library, "main", play), play % 2 == 0);
        for _ in 0..60 {
            match dice.below(8) {
                0 | 1 => game.write("level", dice.below(9) as i32 - 2),
                2..6 => game.write(dice.pick(&["red", "blue", "hit"]), dice.one_in(2)),
                _ => {}
            }
            let dt = if is_steady { DT } else { dice.pick(&[0.001, 0.05, 0.3, 0.45, 2.0, 20.0]) };
            if !game.tick(dt, || dice.pick(&RESULTS).filter(|_| dice.one_in(2))) {
                break;
            }
        }
        // A rule with a time is proved for one length of frame.
        game.broken.retain(|rule| is_steady || rules[rule]["within"].is_null());
        game.check_what_is_proved(report, asset);
    }
}

#[test]
fn random_play_at_any_frame_rate_does_nothing_that_it_calls_impossible() {
    let mut exhaustive = 0;
    for_each_seed(12, |seed| {
        let library = Author { dice: Dice::new(seed), is_rich: true }.library();
        let report = explored(&library, "main", 100_000);
        exhaustive += usize::from(report.shortfall.is_none());
        check_by_random_play(&library, &report, seed);
    });
    assert!(exhaustive > 0, "no run was exhaustive, so little was tested");
}

#[test]
fn random_play_breaks_no_rule_that_the_gates_alone_prove() {
    let mut proved = 0;
    for_each_seed(40, |seed| {
        let library = Author { dice: Dice::new(seed), is_rich: seed % 2 == 0 }.guarded_library();
        let report = explored(&library, "main", 0);
        proved += report.rules.iter().filter(|(_, standing)| *standing == RuleStanding::Proved).count();
        check_by_random_play(&library, &report, seed);
    });
    assert!(proved > 0, "nothing was proved, so nothing was tested");
}

/// For each `while` around a `do`, the rule that it holds whenever that action runs.
fn add_rules(node: &serde_json::Value, around: &[String], rules: &mut Vec<String>) {
    let own = node.get("while").and_then(|it| it.as_str()).map(str::to_owned);
    let around = [around, own.as_slice()].concat();
    if let Some(action) = node.get("do").and_then(|it| it.as_str()) {
        rules.extend(around.iter().map(|condition| format!("doing({action}) and not ({condition})")));
    }
    let children =
        node.as_array().into_iter().flatten().chain(node.as_object().into_iter().flat_map(|it| it.values()));
    children.for_each(|child| add_rules(child, &around, rules));
}

#[test]
fn its_scripts_play_as_it_did_under_all_of_the_language() {
    for_each_seed(4, |seed| {
        let mut document: serde_json::Value =
            serde_json::from_str(RandomAsset::new(&mut Dice::new(seed)).source().text()).unwrap();
        let mut breaches = vec!["doing(eat) and hurt".to_owned(), "doing(work) and coins > 1".to_owned()];
        add_rules(&document["trees"]["main"], &[], &mut breaches);
        document["rules"] = json!({ "main": {} });
        for (number, breach) in breaches.iter().take(12).enumerate() {
            let mut with_rule = document.clone();
            with_rule["rules"]["main"][format!("rule_{number}")] = json!({ "never": breach });
            // Some read what only their own node can.
            if Library::from_json(&with_rule.to_string()).is_ok() {
                document = with_rule;
            }
        }
        let report = explored(&Library::from_json(&document.to_string()).unwrap(), "main", 15_000);
        assert!(report.nodes[0] > 0 || report.nodes[1] == report.unreached.len());
    });
}
