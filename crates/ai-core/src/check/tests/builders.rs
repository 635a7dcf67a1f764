//! A library from builders equals the same one from YAML.
//!
//! Each piece is drawn once and spelled twice, as a builder's call and as text, so that neither spelling is
//! derived from the other.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::sources;
use crate::asset::*;
use crate::check::check;
use crate::document::Source;
use crate::value::KeyScope;

/// Some fields of a mapping, and the calls that set them.
type Spelling<T> = (&'static str, fn(T) -> T);

const DECLARATIONS: &str = "
keys:
  wind: { type: vec3, direction: true, default: [0, 0.1, -1], scope: group }
  clear: { type: bool, ask: { max_age: 0.5, timeout: 3 } }
  seen: { type: bool, ask: { params: { at: vec3 }, max_age: 1, timeout: 2 } }
  jobs: { type: list, fields: { item: entity, sort: { type: enum, values: [wood, ore] } } }
slots:
  token: { capacity: 2, scope: group, rest: 1, linger: 3 }
  cover: { radius: 2 }
actions:
  climb: { pose: { type: enum, values: [low, high], default: high }, slow_stop: 1.5 }
cooldowns:
  meal: { seconds: [1, 2], from: success, scope: world }";

fn declarations() -> Asset {
    let pose = Type::one_of(["low", "high"]).with_default("high");
    let move_to =
        Action::new().parameter("to", Type::vec3()).parameter("speed", Type::float().with_default(1.5));
    Asset::new()
        .key("health", Type::float().with_default(100))
        .key("coins", Type::int())
        .key("armed", Type::bool())
        .key("target", Type::entity())
        .key("home", Type::vec3())
        .key("stance", Type::one_of(["calm", "alert"]))
        .key("hit", Type::trigger())
        .key("beds", Type::list().scope(KeyScope::World).float_field("comfort").bool_field("taken"))
        .key("wind", Type::direction().with_default([0.0, 0.1, -1.0]).scope(KeyScope::Group))
        .key("clear", Type::bool().ask(0.5, 3.0))
        .key("seen", Type::bool().parameter("at", Type::vec3()).ask(1.0, 2.0))
        .key("jobs", Type::list().field("item", Type::entity()).field("sort", Type::one_of(["wood", "ore"])))
        .slot("token", Slot::new().capacity(2).scope(KeyScope::Group).rest(1.0).linger(3.0))
        .slot("cover", Slot::new().radius(2.0))
        .belief("hurt", "health < 25")
        .action("move_to", move_to)
        .action("flee", Action::new())
        .action("eat", Action::new())
        .action("climb", Action::new().parameter("pose", pose).slow_stop(1.5))
        .cooldown("meal", Cooldown::new([1, 2]).starting(CooldownStart::Success).scope(KeyScope::World))
}

/// Applies at most one spelling from each group.
fn varied<T: Clone + std::fmt::Debug + 'static>(
    base: impl Strategy<Value = (String, T)>,
    groups: Vec<Vec<Spelling<T>>>,
) -> impl Strategy<Value = (String, T)> {
    let count = groups.len();
    let chosen = groups.into_iter().map(select).collect::<Vec<_>>();
    (base, chosen.prop_flat_map(move |chosen| subsequence(chosen, 0..=count))).prop_map(|(base, chosen)| {
        chosen
            .into_iter()
            .fold(base, |(text, built), (field, call)| (format!("{text}, {field}"), call(built)))
    })
}

fn leaf() -> impl Strategy<Value = (String, Node)> {
    let fixed = select(vec![
        ("do: climb", Node::action("climb")),
        ("do: move_to, with: { to: home }, track: true", Node::action("move_to").with("to", "home").track()),
        (
            "do: move_to, with: { speed: 0.1, to: [1, 2.5, 0] }",
            Node::action("move_to").with("speed", 0.1f32).with("to", [1.0, 2.5, 0.0]),
        ),
        ("wait: [1, health]", Node::wait(["1", "health"])),
        ("until: hit", Node::until("hit")),
        ("check: true", Node::check(true)),
        (
            "set: { stance: alert, target: null }",
            Node::set("stance", "alert").and_set("target", Expression::NULL),
        ),
        ("forget: target", Node::forget("target")),
        ("check: seen(home)", Node::check("seen(home)")),
        ("clear: home", Node::clear("home")),
        ("log: 'a \"word\": 体'", Node::log("a \"word\": 体")),
        ("finish: success", Node::success()),
        ("finish: failure", Node::failure()),
    ]);
    prop_oneof![
        4 => fixed.prop_map(|(text, node)| (text.to_owned(), node)),
        1 => (-1e6..1e6f64).prop_map(|time| (format!("wait: {time}"), Node::wait(time))),
        1 => proptest::num::f32::NORMAL.prop_map(|value| (format!("set: {{ health: {value:e} }}"), Node::set("health", value))),
    ]
}

fn decorated(kind: impl Strategy<Value = (String, Node)>) -> impl Strategy<Value = (String, Node)> {
    varied(
        kind,
        vec![
            vec![("name: no", |node| node.name("no"))],
            vec![("uninterruptible: true", Node::uninterruptible)],
            vec![("if: hurt", |node| node.only_if("hurt"))],
            vec![("while: 'distance(self, home) < 3'", |node| node.only_while("distance(self, home) < 3"))],
            vec![
                ("cooldown: 2.0", |node| node.cooldown(2)),
                ("cooldown: { shared: meal }", |node| node.shared_cooldown("meal")),
                ("cooldown: { seconds: 1, from: start }", |node| {
                    node.cooldown_with(Cooldown::new(1).starting(CooldownStart::Start))
                }),
            ],
            vec![("let: { was: coins }", |node| node.bind("was", "coins"))],
            vec![
                ("claim: target", |node| node.claim(Claim::entity("target"))),
                ("claim: [slot: token, { slot: token, on: target }, { slot: cover, at: home }]", |node| {
                    node.claim(Claim::slot("token"))
                        .claim(Claim::on("token", "target"))
                        .claim(Claim::at("cover", "home"))
                }),
            ],
            vec![("chance: .25", |node| node.chance(0.25))],
            vec![("finally: { armed: false }", |node| node.finally("armed", false))],
            vec![("timeout: coins / 2", |node| node.timeout("coins / 2"))],
            vec![
                ("result: invert", Node::invert),
                ("result: success", Node::always_succeed),
                ("result: failure", Node::always_fail),
            ],
            vec![
                ("repeat: 2", |node| node.repeat(2)),
                ("repeat: forever", Node::repeat_forever),
                ("retry: 3", |node| node.retry(3)),
                ("retry: forever", Node::retry_forever),
                ("repeat: coins", |node| node.repeat_from("coins")),
                ("retry: coins", |node| node.retry_from("coins")),
            ],
            vec![("services: [{ every: 1, set: { coins: 2 } }]", |node| node.service(1, [("coins", 2)]))],
        ],
    )
}

fn node() -> impl Strategy<Value = (String, Node)> {
    decorated(leaf()).prop_recursive(3, 12, 3, |child| {
        let composite = (0..9, child.clone(), child).prop_map(|(kind, (a, first), (b, second))| match kind {
            0 => (format!("sequence: [{{ {a} }}, {{ {b} }}]"), Node::sequence([first, second])),
            1 => (format!("selector: [{{ {a} }}, {{ {b} }}]"), Node::selector([first, second])),
            2 => (
                format!("priority: [{{ {a} }}, {{ {b} }}], retry_after: 2"),
                Node::priority([first, second]).retry_after(2.0),
            ),
            3 => (
                format!("random: [{{ {a}, weight: 3 }}, {{ {b} }}]"),
                Node::random([first.weight(3.0), second]),
            ),
            4 => (
                format!("sequence: [{{ {a} }}], resume: forever"),
                Node::sequence([first]).resume(Seconds::forever()),
            ),
            5 => (format!("random: [{{ {b} }}], no_repeat: 2"), Node::random([second]).no_repeat(2)),
            6 => (
                format!("parallel: [{{ {a} }}, {{ parallel: [{{ {b} }}], ends: any }}], ends: all"),
                Node::parallel([first, Node::parallel([second]).ends_with_any()]).ends_with_all(),
            ),
            7 => (
                format!(
                    "key: stance, from_any: [{{ on: failure, finish: failure }}], states: {{ \
                     calm: {{ {a}, go: [{{ if: hurt, after: 2, to: alert }}] }}, \
                     alert: {{ {b}, go: [{{ on: success, finish: success }}, {{ on: end, to: calm }}] }} }}"
                ),
                Node::states([
                    ("calm", first.go(Transition::to("alert").only_if("hurt").after(2))),
                    (
                        "alert",
                        second.go(Transition::to_success().on_success()).go(Transition::to("calm").on_end()),
                    ),
                ])
                .go_from_any(Transition::to_failure().on_failure())
                .state_key("stance"),
            ),
            _ => (
                format!("parallel: [{{ {a} }}, {{ {b}, loop: true }}]"),
                Node::parallel([first, second.looping()]),
            ),
        });
        decorated(composite)
    })
}

fn utility_set() -> impl Strategy<Value = (String, UtilitySet)> {
    let curve = select(vec![
        ("linear: { slope: -1 }", Curve::Linear { slope: -1.0, offset: 0.0 }),
        ("power: { exponent: 2, offset: 0.1 }", Curve::Power { exponent: 2.0, slope: 1.0, offset: 0.1 }),
        ("logistic: { steepness: 9, midpoint: 0.4 }", Curve::Logistic { steepness: 9.0, midpoint: 0.4 }),
        ("logit: { steepness: 9, midpoint: 0.4 }", Curve::Logit { steepness: 9.0, midpoint: 0.4 }),
        ("gaussian: { center: 0.3, width: 0.2 }", Curve::Gaussian { center: 0.3, width: 0.2 }),
        ("points: [[0, 1], [1, 0.5]]", Curve::Points(vec![[0.0, 1.0], [1.0, 0.5]])),
    ]);
    let option = varied(
        node(),
        vec![
            vec![
                ("weight: 0.3", |node| node.weight(0.3)),
                ("weight: coins", |node| node.weight_from("coins")),
            ],
            vec![("tier: -1", |node| node.tier(-1))],
            vec![("hold: true", Node::hold)],
            vec![("for_each: bed in beds", |node| node.for_each("bed", "beds"))],
        ],
    );
    let set = (option, curve).prop_map(|((option, node), (shape, curve))| {
        let consider = format!("consider: {{ c: {{ input: health, range: [9, 0], curve: {{ {shape} }} }}, d: {{ input: 1, range: [0, coins] }} }}");
        let node = node.consider("c", Consideration::new("health").range(9.0, 0.0).curve(curve));
let node = node.consider("d", Consideration::new(1).range_from(0, "coins"));
        (
            format!("options: {{ z: {{ {option}, {consider} }}, eat: }}"),
            UtilitySet::new().option("z", node).option("eat", Node::new()),
        )
    });
    varied(
        set,
        vec![
            vec![("every: 0", |set| set.every(0.0))],
            vec![("no_repeat: 1", |set| set.no_repeat(1))],
            vec![("commitment: 0.5", |set| set.commitment(0.5))],
            vec![("retry_after: 1", |set| set.retry_after(1.0))],
            vec![("pick: weighted", UtilitySet::pick_weighted), ("pick: { top: 2 }", |set| set.pick_top(2))],
            vec![("params: { n: { type: int, default: 1 } }", |set| {
                set.parameter("n", Type::int().with_default(1))
            })],
        ],
    )
}

fn domain() -> impl Strategy<Value = (String, Domain)> {
    let action = varied(
        node(),
        vec![
            vec![("needs: [armed, coins >= 2]", |node| node.needs(["armed", "coins >= 2"]))],
            vec![("gives: [hurt, coins -= 2]", |node| node.gives(["hurt", "coins -= 2"]))],
            vec![("cost: 1 + coins", |node| node.cost("1 + coins"))],
            vec![("at: home", |node| node.at("home")), ("at: [1, 0, 2]", |node| node.at([1.0, 0.0, 2.0]))],
            vec![("apply: true", Node::apply)],
        ],
    );
    varied(
        action.prop_map(|(text, node)| {
            (format!("actions: {{ act: {{ {text} }} }}"), Domain::new().action("act", node))
        }),
        vec![
            vec![
                ("goals: { g: { want: [hurt] } }", |domain| domain.goal("g", Goal::want(["hurt"]))),
                ("goals: { g: { want: [armed], priority: 2, if: hurt, while: hit } }", |domain| {
                    domain.goal("g", Goal::want(["armed"]).priority(2).only_if("hurt").only_while("hit"))
                }),
            ],
            vec![("exclusive: [[hurt, armed]]", |domain| domain.exclusive(["hurt", "armed"]))],
            vec![("replan_on: [beds, hurt]", |domain| domain.replan_on(["beds", "hurt"]))],
            vec![("retry_after: 1", |domain| domain.retry_after(1.0))],
            vec![("margin: 0.5", |domain| domain.margin(0.5))],
            vec![("params: { p: { type: bool, default: true } }", |domain| {
                domain.parameter("p", Type::bool().with_default(true))
            })],
        ],
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn builders_give_the_model_that_yaml_gives(tree in node(), set in utility_set(), domain in domain()) {
        let yaml = format!(
            "{DECLARATIONS}\ntrees:\n  t: {{ {}, params: {{ n: int }} }}\n  \
             all: {{ sequence: [{{ run: t, with: {{ n: 1 }} }}, run: u, run: g] }}\n\
             utility: {{ u: {{ {} }} }}\ngoap: {{ g: {{ {} }} }}",
            tree.0, set.0, domain.0
        );
        let built = declarations()
            .tree("t", tree.1.parameter("n", Type::int()))
            .tree("all", Node::sequence([Node::run("t").with("n", 1), Node::run("u"), Node::run("g")]))
            .utility("u", set.1)
            .goap("g", domain.1);
        let model = |sources: &[Source]| check(sources, None).unwrap().model;
        let expected = model(&sources(&yaml));
        prop_assert_eq!(&model(&[built.to_source()]), &expected);

        let reread: Asset = serde_json::from_str(built.to_source().text()).unwrap();
        prop_assert_eq!(&model(&[reread.to_source()]), &expected);
    }
}

#[test]
fn builders_get_the_errors_that_files_get() {
    let faulty = declarations().key("coins", Type::int()).tree("t", Node::set("health", f32::NAN));
    let error = check(&[faulty.to_source()], None).unwrap_err().to_string();
    assert!(error.contains("duplicate key `coins`") && error.contains("`NaN`"), "{error}");
}
