//! A firing that a ready branch tests is acted on exactly once, whatever keeps that branch waiting.

use ai_core::{
    AgentId, Budget, CommandKind, Commands, KeyQuery, Library, Outcome, Queries, StopReason, Ticket, World,
    WorldSettings,
};
use serde_json::{Value, json};
use wily_tests::{Dice, for_each_seed};

const TRIGGERS: [&str; 3] = ["own", "shared", "global"];

/// A branch that does `react{number}` at a trigger. Unless it only waits, it does `busy{number}` meanwhile.
struct Listener {
    trigger: &'static str,
    is_busy: bool,
}

/// Adds what a listener needs to the asset, and returns its node.
fn add_listener(asset: &mut Value, number: usize, dice: &mut Dice) -> (Listener, Value) {
    let (react, busy, helper) =
        (format!("react{number}"), format!("busy{number}"), format!("helper{number}"));
    let (trigger, done) = (dice.pick(&TRIGGERS), format!("done{number}"));
    asset["keys"][&done] = json!("bool");
    asset["actions"][&react] = json!({});
    asset["actions"][&busy] = if dice.one_in(3) { json!({ "slow_stop": 0.5 }) } else { json!({}) };
    let test = dice.pick(&[trigger.to_owned(), trigger.to_owned(), format!("{trigger} and allowed")]);
    let work = json!({ "do": busy, "uninterruptible": dice.one_in(2) });
    let work = dice.pick(&[
        work.clone(),
        json!({ "sequence": [work, { "log": "on" }] }),
        json!({ "parallel": [work, { "wait": 99 }] }),
    ]);
    let kind = dice.below(11);
    let node = match kind {
        0 => json!({ "if": test, "do": react }),
        1 => json!({ "sequence": [{ "until": test }, { "do": react }] }),
        2 | 3 => json!({ "priority": [{ "if": test, "do": react }, work] }),
        4 => {
            let actions = json!({ react: { "gives": [done], "apply": true } });
            asset["goap"][&helper] = json!({ "goals": { "answer": { "want": [done] } }, "actions": actions });
            json!({ "priority": [{ "if": test, "finally": { done: false }, "run": helper }, work] })
        }
        5 | 6 => {
            let called = if kind == 5 {
                json!({ "if": test, "weight": 2 })
            } else {
                json!({ "consider": { "now": { "input": test } }, "tier": 1, "hold": true })
            };
            asset["utility"][&helper] =
                json!({ "every": dice.pick(&[0.0, 0.7]), "options": { react: called, "work": work } });
            json!({ "run": helper })
        }
        7 | 8 => {
            let mut work = work;
            work["go"] = json!([{ "if": test, "to": react }, { "on": "end", "finish": "success" }]);
            let called = json!({ "go": [{ "on": "end", "finish": "success" }] });
            json!({ "states": { format!("busy{number}"): work, react: called } })
        }
        _ => {
            let mut goals =
                json!({ "answer": { "want": ["never"], "priority": 2 }, "toil": { "want": [done] } });
            let mut reaction = json!({ "gives": ["never"] });
            *(if kind == 9 { &mut goals["answer"]["if"] } else { &mut reaction["if"] }) = test.into();
            let mut work = work;
            (work["gives"], work["apply"]) = (json!([done]), dice.one_in(2).into());
            asset["goap"][&helper] = json!({ "goals": goals, "actions": { react: reaction, "work": work } });
            json!({ "finally": { done: false }, "run": helper })
        }
    };
    // Once the listener has ended, a wait keeps it deaf for a while.
    let node = if kind > 1 && dice.one_in(2) { json!({ "sequence": [node, { "wait": 0.3 }] }) } else { node };
    (Listener { trigger, is_busy: kind > 1 }, node)
}

fn library(dice: &mut Dice) -> (Library, Vec<Listener>) {
    let mut asset = json!({
        "wily": 1,
        "keys": {
            "own": "trigger", "shared": { "type": "trigger", "scope": "group" }, "global": { "type": "trigger", "scope": "world" },
            "allowed": { "type": "bool", "ask": { "max_age": 999, "timeout": 999 } }, "never": "bool",
        },
        "actions": { "bow": {} },
        "trees": { "cut_scene": { "do": "bow" } },
    });
    let (listeners, mut nodes): (Vec<_>, Vec<_>) =
        (0..1 + dice.below(3)).map(|number| add_listener(&mut asset, number, dice)).unzip();
    asset["trees"]["main"] = if nodes.len() == 1 {
        nodes.remove(0)
    } else {
        nodes.iter_mut().for_each(|node| node["loop"] = true.into());
        nodes.insert(0, json!({ "until": "never" }));
        json!({ "parallel": nodes })
    };
    (Library::from_json(&asset.to_string()).unwrap_or_else(|error| panic!("{error}")), listeners)
}

struct Game {
    world: World,
    agent: AgentId,
    stopped: Vec<Ticket>,
    queries: Vec<KeyQuery>,
    /// By listener. An action that an override stops will start again, and counts once.
    reactions: Vec<i32>,
}

impl Game {
    fn running(&self, prefix: &str) -> Vec<Ticket> {
        let running = self.world.running_actions(self.agent).unwrap().into_iter();
        running
            .filter(|each| self.world.library().action_name(each.action).starts_with(prefix))
            .map(|each| each.ticket)
            .collect()
    }

    fn take(&mut self) {
        let (mut commands, mut queries) = (Commands::new(), Queries::new());
        self.world.take_commands(&mut commands);
        self.world.take_queries(&mut queries);
        self.queries.extend(queries.keys());
        for command in &commands {
            let number = self.world.library().action_name(command.action()).strip_prefix("react");
            match (command.kind(), number.map(|number| number.parse::<usize>().unwrap())) {
                (CommandKind::Start, Some(number)) => self.reactions[number] += 1,
                (CommandKind::Stop(StopReason::BrainChanged), Some(number)) => self.reactions[number] -= 1,
                (CommandKind::Stop(_), None) => self.stopped.push(command.ticket()),
                _ => {}
            }
        }
    }

    fn finish(&mut self, prefix: &str) {
        self.running(prefix).into_iter().for_each(|ticket| _ = self.world.finish(ticket, Outcome::Success));
    }

    fn reply(&mut self) {
        self.stopped.drain(..).for_each(|ticket| _ = self.world.acknowledge_stop(ticket));
        self.queries.drain(..).for_each(|query| _ = self.world.answer(query.id, true.into()).unwrap());
    }

    /// One call that may keep the agent waiting, or let it go on.
    fn meddle(&mut self, dice: &mut Dice, may_finish: bool) {
        let (world, agent) = (&mut self.world, self.agent);
        match dice.below(16) {
            0 => world.set_paused(agent, dice.one_in(2)).unwrap(),
            1 => world.override_brain(agent, world.library().brain("cut_scene").unwrap()).unwrap(),
            2 | 3 => world.end_override(agent).unwrap(),
            4 => world.set_think_interval(agent, dice.pick(&[0.0, 0.35])).unwrap(),
            5 => world.set_budget(Budget::default().with_search_work(dice.pick(&[2, 100_000]))).unwrap(),
            6 | 7 => world.settle(),
            8 => drop(world.restore(&world.save()).unwrap()),
            9 => self.reply(),
            10 | 11 if may_finish => self.finish(dice.pick(&["busy", "busy0", "react"])),
            _ => world.step(0.1).unwrap(),
        }
        self.take();
    }

    /// Lets all that was waiting happen, and leaves each listener listening.
    fn calm_down(&mut self) {
        self.world.set_paused(self.agent, false).unwrap();
        self.world.end_override(self.agent).unwrap();
        self.world.set_think_interval(self.agent, 0.0).unwrap();
        self.world.set_budget(Budget::default()).unwrap();
        for step in 0..40 {
            self.reply();
            self.finish(if step < 20 && step % 4 == 3 { "" } else { "react" });
            self.world.step(0.1).unwrap();
            self.take();
        }
    }
}

#[test]
fn a_fired_trigger_that_a_ready_branch_tests_is_acted_on_once() {
    for_each_seed(300, |seed| {
        let mut dice = Dice::new(seed);
        let (library, listeners) = library(&mut dice);
        let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
        let agent = world.spawn(library.brain("main").unwrap(), 1).unwrap();
        let mut game = Game { world, agent, stopped: Vec::new(), queries: Vec::new(), reactions: Vec::new() };
        game.calm_down();
        for round in 0..4 {
            assert_eq!(game.running("busy").len(), listeners.iter().filter(|each| each.is_busy).count());
            game.reactions = vec![0; listeners.len()];
            (0..dice.below(4)).for_each(|_| game.meddle(&mut dice, false));
            let fired: Vec<&str> = TRIGGERS.into_iter().filter(|_| !dice.one_in(3)).collect();
            fired.iter().for_each(|name| game.world.fire(agent, library.key_id(name).unwrap()).unwrap());
            (0..dice.below(12)).for_each(|_| game.meddle(&mut dice, true));
            game.calm_down();
            let expected: Vec<i32> =
                listeners.iter().map(|each| fired.contains(&each.trigger).into()).collect();
            assert_eq!(game.reactions, expected, "in round {round}");
        }
    });
}
