//! What good assets become.

use super::{errors, load, sources};
use crate::check::{Handles, check, condition};
use crate::document::Source;
use crate::expr::{Comparison, Expr, Field, Scope};
use crate::model::{
    Amount, BrainStatus, Change, CooldownStart, Do, FactTest, KindData, Model, Node, Pick, Subject,
};
use crate::value::{KeyId, KeyScope, Value, ValueType};

fn nodes<'a>(model: &'a Model, name: &str) -> &'a [Node] {
    &model.brains.iter().find(|brain| brain.name == name).unwrap().nodes
}

fn key(model: &Model, name: &str) -> KeyId {
    KeyId::from_index(model.keys.iter().position(|key| key.name == name && !key.retired).unwrap())
}

struct Defaults<'a>(&'a Model);

impl Scope for Defaults<'_> {
    fn value(&self, key: KeyId) -> Value {
        self.0.keys[key.index()].default
    }

    fn units_per_metre(&self) -> f32 {
        1.0
    }
}

#[test]
fn expressions_follow_precedence_and_the_rules_of_unset() {
    let model = load("keys: { speed: { type: float, default: 0.1 }, calm: bool }").model;
    let truths = [
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "10 - 4 - 3 == 3",
        "-2 * -3 == 6",
        "7 / 2 == 3.5",
        "not health < 25",
        "not not true",
        "true or false and false",
        "not (not armed and armed)",
        "speed == 0.1",
        "target is not set and health is set",
        "not (1 / 0 == 1) and not (1 / 0 != 1) and 1 / 0 is not set",
        "not target == target",
        "min(3, 1, 2) == 1 and max(coins, -1) == 0 and abs(-2) == 2",
        "clamp(health, 0, 10) == 10",
        "distance([0, 3, 0], [-4, 0, 0]) == 5",
        "stance == calm and alert != stance and not calm",
        "count(beds) == 0 and not hit and not hurt",
        "1e2 == health and .5 < 1",
    ];
    for text in truths {
        assert!(condition(&model, text).unwrap().expr.truth(&Defaults(&model)), "{text}");
    }
    assert!(!condition(&model, "not armed and armed").unwrap().expr.truth(&Defaults(&model)));
}

#[test]
fn self_is_a_key_only_where_something_reads_it() {
    let without = load("").model;
    assert_eq!(without.own_position, None);
    assert!(
        condition(&without, "distance(self, home) < 1")
            .unwrap_err()
            .to_string()
            .contains("`self` is not kept")
    );

    let with = load("beliefs: { near: 'distance(self, home) < 3' }").model;
    assert_eq!(with.own_position, Some(key(&with, "self")));
    assert!(condition(&with, "distance(self, home) < 1").is_ok());
}

#[test]
fn a_belief_may_use_one_that_is_declared_later() {
    let model = load("beliefs: { safe: not scared, scared: hurt or stance == alert, alert: scared }").model;
    assert!(condition(&model, "safe and not alert").unwrap().expr.truth(&Defaults(&model)));
}

#[test]
fn each_run_site_gets_its_own_arguments() {
    let model = load(
        "trees:
           go:
             params: { place: vec3, pause: { type: float, default: 2 } }
             sequence: [{ do: move_to, with: { to: place } }, { wait: pause }]
           errand: { run: go, with: { place: home } }",
    )
    .model;
    assert_eq!(model.brains[0].status, BrainStatus::NeedsArgument("place".to_owned()));
    let [_run, _sequence, first, second] = nodes(&model, "errand") else { panic!() };
    let (KindData::Do(Do { arguments, .. }), KindData::Wait(wait)) = (&first.data, &second.data) else {
        panic!()
    };
    assert_eq!(arguments[0].expr, Expr::Key(key(&model, "home")));
    assert_eq!(arguments[1].expr, Expr::Constant(1.5));
    assert_eq!(wait.seconds.constant(), Some(2.0));
}

#[test]
fn an_error_inside_a_brain_is_reported_once_however_often_it_runs() {
    let found = errors("trees: { inner: { do: fly }, outer: { sequence: [run: inner, run: inner] } }");
    assert_eq!(found.len(), 1);
}

#[test]
fn an_option_does_its_own_action_and_sees_its_variable() {
    let model = load(
        "utility:
           evening:
             pick: { top: 2 }
             options:
               eat:
               sleep: { for_each: bed in beds, if: not bed.taken, do: move_to, with: { to: bed.position } }",
    )
    .model;
    let [Node { data: KindData::Utility(set), .. }, eat, sleep] = nodes(&model, "evening") else { panic!() };
    assert_eq!(
        (set.every, set.commitment, set.retry_after, set.pick),
        (200_000, 0.15, 500_000, Pick::Top(2))
    );
    assert!(matches!(eat.data, KindData::Do(Do { action, .. }) if action.index() == 2));
    let each = set.options[1].for_each.as_ref().unwrap();
    let taken =
        Expr::Item { variable: each.variable, list: each.source.list().unwrap(), field: Field::Flag(1) };
    let gate = sleep.decorators.gate.as_ref().unwrap();
    assert_eq!(gate.only_if.as_ref().unwrap().expr, Expr::Not(Box::new(taken)));
}

#[test]
fn a_shared_cooldown_copies_its_declaration() {
    let model = load(
        "cooldowns: { meal: { seconds: 10, scope: group, from: start } }\n\
         trees: { main: { cooldown: { shared: meal }, do: eat } }",
    )
    .model;
    let cooldown = nodes(&model, "main")[0].decorators.gate.as_ref().unwrap().cooldown.as_ref().unwrap();
    assert_eq!((cooldown.from, cooldown.shared.map(|id| id.index())), (CooldownStart::Start, Some(0)));
    assert_eq!(model.cooldowns[0].scope, KeyScope::Group);
}

#[test]
fn exclusive_groups_are_spelled_out_before_the_written_effects() {
    let model = load(
        "beliefs: { here: armed, there: not armed }\n\
         goap: { plan: { exclusive: [[here, there]], actions: { flee: { gives: [coins -= 2, there] } } } }\n\
         trees: { twice: { sequence: [run: plan, run: plan] } }",
    )
    .model;
    assert_eq!(model.domains.len(), 1);
    let gives: Vec<_> = model.domains[0].actions[0].gives.iter().map(|it| (&*it.text, it.change)).collect();
    assert_eq!(
        gives,
        [
            ("not here", Change::Assign(Amount::Literal(0.0))),
            ("coins -= 2", Change::Add(Amount::Literal(-2.0))),
            ("there", Change::Assign(Amount::Literal(1.0)))
        ]
    );
}

#[test]
fn facts_hold_literals_as_their_keys_do() {
    let with = |fact| load(&format!("goap: {{ g: {{ actions: {{ eat: {{ needs: [{fact}] }} }} }} }}")).model;
    let test = |fact| with(fact).domains[0].actions[0].needs[0].test.with(|_| f64::NAN);
    let model = with("target is not set");
    assert_eq!(test("health >= -0.1"), FactTest::Compare(Comparison::GreaterOrEqual, f64::from(-0.1f32)));
    assert_eq!(test("stance != alert"), FactTest::Compare(Comparison::NotEqual, 1.0));
    assert_eq!(test("not hurt"), FactTest::Is(false));
    assert_eq!(model.domains[0].actions[0].needs[0].subject, Subject::IsSet(key(&model, "target")));
}

#[test]
fn handles_keep_surviving_ids_and_revive_names_that_return() {
    let first =
        load("keys: { a: int, b: bool }\ntrees: { old: { until: 'self is set' }, kept: { do: eat } }").model;
    let changed = sources("keys: { c: int, b: float }\ntrees: { new: { do: eat }, kept: { do: eat } }");
    let second = check(&changed, Some(&Handles::of(&first))).unwrap().model;

    assert_eq!(Handles::of(&second).brains, ["old", "kept", "new"]);
    assert_eq!(second.brains[0].status, BrainStatus::Retired);
    assert!(["a", "b", "self"].iter().all(|name| second.keys[key(&first, name).index()].retired));
    assert_eq!(second.keys[key(&second, "b").index()].declared.kind, ValueType::Float);
    assert!(condition(&second, "a > 0").is_err());

    let back = Source::new("back.yaml", "{wily: 1, keys: {a: int}, trees: {old: {until: self is set}}}");
    let third = check(&[back], Some(&Handles::of(&second))).unwrap().model;
    assert_eq!((key(&third, "a"), third.own_position), (key(&first, "a"), first.own_position));
    assert_eq!(third.brains[0].status, BrainStatus::Runnable);
    assert!(third.actions.iter().all(|action| action.retired));
}
