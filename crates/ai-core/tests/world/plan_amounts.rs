//! Expressions in GOAP facts and effects.

use ai_core::Outcome::Success;
use ai_core::{Candidate, Objective, PlanAnswer, Planner, Situation, Value, Vec3, World};

use crate::game::{Game, library};

const ACTIONS: &[&str] = &["work", "buy", "beg"];

/// `work` can raise `coins` to 5.
fn shop(price: &str) -> String {
    format!(
        "
        keys: {{ coins: int, price: {price}, has_bread: bool, alarm: bool }}
        goap:
          main:
            replan_on: [alarm]
            goals: {{ fed: {{ want: [has_bread] }} }}
            actions:
              work: {{ needs: [coins < 5], gives: [coins += 1], apply: true }}
              buy: {{ needs: [coins >= price], gives: [has_bread, coins -= price], apply: true }}"
    )
}

fn shopper(kind: &str, price: impl Into<Value>) -> Game {
    let mut game = Game::new(ACTIONS, &shop(kind));
    game.set("price", price);
    game.reply("work", 1, Success);
    game
}

/// How often he works before he buys, and the coins that he is left with.
fn shopping(mut game: Game) -> (usize, Value) {
    game.reply("buy", 1, Success);
    game.steps(12);
    assert_eq!(game.get("has_bread"), true.into());
    (game.ticks_of("start work").len(), game.get("coins"))
}

#[test]
fn he_earns_the_price_and_pays_it() {
    assert_eq!(shopping(shopper("int", 4)), (4, 0.into()));
}

#[test]
fn a_negative_price_is_paid_to_him() {
    assert_eq!(shopping(shopper("int", -2)), (0, 2.into()));
}

#[test]
fn a_fraction_is_compared_whole_and_truncated_where_an_int_changes_by_it() {
    assert_eq!(shopping(shopper("float", 2.5)), (3, 1.into()));
}

#[test]
fn he_sleeps_while_the_price_is_unset_or_too_high_and_wakes_when_it_is_not() {
    for price in [Value::Unset, 6.into()] {
        let mut game = shopper("int", price);
        game.assert_sleeps();
        game.set("price", 7);
        game.assert_sleeps();
        game.set("price", 5);
        assert_eq!(game.step(), "start work");
    }
}

#[test]
fn a_need_is_tested_again_at_the_price_of_that_moment() {
    let mut game = shopper("int", 1);
    assert_eq!(game.step(), "start work");
    game.set("price", 3);
    assert_eq!(shopping(game), (3, 0.into()));
}

#[test]
fn an_effect_is_applied_at_the_price_of_that_moment_and_not_at_all_if_that_is_unset() {
    for (price, left) in [(Value::Int(3), 2), (Value::Unset, 5)] {
        let mut game = shopper("int", 1);
        game.set("coins", 5);
        assert_eq!(game.step(), "start buy");
        game.set("price", price);
        game.succeed("buy");
        game.step();
        assert_eq!((game.get("coins"), game.get("has_bread")), (left.into(), true.into()));
    }
}

#[test]
fn a_running_action_goes_on_without_the_price_that_it_has_paid() {
    for (price, commands) in [(Value::Int(2), ""), (Value::Unset, "stop buy")] {
        let mut game = shopper("int", 2);
        game.set("coins", 2);
        assert_eq!(game.step(), "start buy");
        game.set("coins", 0);
        game.set("price", price);
        game.set("alarm", true);
        assert_eq!(game.step(), commands);
    }
}

#[test]
fn a_goal_that_is_met_is_taken_up_again_when_what_it_wants_rises() {
    let mut game = Game::new(
        ACTIONS,
        "
        keys: { coins: int, rent: { type: int, scope: world } }
        goap:
          main:
            goals: { safe: { want: [coins >= 2 * rent] } }
            actions: { work: { gives: [coins += 1], apply: true } }",
    );
    game.reply("work", 1, Success);
    game.assert_sleeps();
    game.set_for(ai_core::Owner::World, "rent", 2);
    game.steps(9);
    assert_eq!(game.get("coins"), 4.into());
}

#[test]
fn an_action_that_only_pays_its_price_has_failed_after_twice() {
    let mut game = Game::new(
        ACTIONS,
        "
        keys: { loaves: int, coins: { type: int, default: 9 }, price: { type: int, default: 1 }, fed: bool }
        goap:
          main:
            goals: { eat: { want: [fed] } }
            actions:
              buy: { needs: [coins >= price], gives: [loaves += 1, coins -= price] }
              work: { needs: [loaves >= 5], gives: [fed] }
              beg: { gives: [fed], cost: 50 }",
    );
    for coins in [8, 7] {
        assert_eq!(game.step(), "start buy");
        game.set("coins", coins);
        game.succeed("buy");
    }
    assert_eq!(game.step(), "start beg");
}

#[test]
fn each_candidate_of_an_option_passes_its_own_price_to_the_domain() {
    let mut game = Game::new(
        ACTIONS,
        "
        keys: { coins: { type: float, default: 3 }, has_bread: bool, shops: { type: list, fields: { price: float } } }
        utility: { main: { options: { shop: { for_each: shop in shops, run: errand, with: { price: shop.price } } } } }
        goap:
          errand:
            params: { price: float }
            goals: { fed: { want: [has_bread] } }
            actions: { buy: { needs: [coins >= price], gives: [has_bread, coins -= price], apply: true } }",
    );
    let shops = [(7, 9.0), (8, 2.5)].map(|(entity, price)| {
        let mut shop = Candidate::new(entity, Vec3::ZERO);
        shop.fields[0] = price;
        shop
    });
    game.set_list("shops", &shops);
    assert_eq!(game.step(), "start buy");
    game.succeed("buy");
    game.step();
    assert_eq!(game.get("coins"), 0.5.into());
}

#[test]
fn an_asked_price_is_awaited() {
    let mut game = Game::new(ACTIONS, &shop("{ type: int, ask: {} }"));
    assert_eq!(game.steps(2), "");
    let [query] = &game.queries()[..] else { panic!("the price was not asked for once") };
    game.world.answer(query.id, 0.into()).unwrap();
    assert_eq!(game.step(), "start buy");
}

#[test]
fn an_enum_amount_keeps_its_meaning_in_a_world_that_numbers_the_values_otherwise() {
    let asset = |values: &str| {
        format!(
            "
            keys: {{ gait: {{ type: enum, values: [{values}] }}, order: {{ type: enum, values: [{values}] }} }}
            goap:
              main:
                goals: {{ obey: {{ want: [gait == order] }} }}
                actions:
                  work: {{ gives: [gait = jog] }}
                  buy: {{ gives: [gait = run] }}
                  beg: {{ gives: [gait = order], cost: 2 }}"
        )
    };
    let save = Game::new(ACTIONS, &asset("stand, jog, run, crawl")).world.save();
    for (order, first) in [(0, "start beg"), (1, "start buy"), (3, "start work")] {
        let mut game = Game::new(ACTIONS, &asset("crawl, run, stand, jog"));
        game.world.restore(&save).unwrap();
        game.set("order", Value::Enum(order));
        assert_eq!(game.step(), first);
    }
}

#[test]
fn a_slow_search_keeps_its_price_through_saves() {
    let play = |saves: bool| {
        let mut game = Game::with_settings(ACTIONS, &shop("int"), |it| it.budget.search_work = 4);
        game.set("price", 3);
        game.reply("work", 1, Success);
        for _ in 0..200 {
            game.step();
            if saves {
                game.world = World::from_save(game.world.library().clone(), &game.world.save()).unwrap().0;
            }
        }
        (game.history, game.world.state_hash())
    };
    let unbroken = play(false);
    assert!(matches!(&unbroken.0[..], [(tick, _), _, _, (_, last)] if *tick > 3 && last == "start buy"));
    assert_eq!(play(true), unbroken);
}

#[test]
fn a_failure_shows_the_price_and_a_wanted_fact_may_have_its_own() {
    let library = library(ACTIONS, &shop("{ type: int, default: 9 }"));
    let explain = |fact: &str| {
        let (objective, situation) =
            (Objective::for_facts(&library, "main", [fact]).unwrap(), Situation::new(&library));
        match Planner::new().plan(&objective, &situation, 100_000).unwrap() {
            PlanAnswer::Plan(plan) => format!("{} steps", plan.steps().len()),
            PlanAnswer::NoPlan(none) => none.explain()[0].to_string(),
        }
    };
    assert_eq!(
        explain("has_bread"),
        "`has_bread` is unmet (the value is false): buy needs `coins >= price (9)`, which nothing gives"
    );
    assert_eq!(
        explain("coins > price / 1.5"),
        "`coins > price / 1.5 (6)` is unmet (the value is 0): work cannot take it that far"
    );
    assert_eq!(explain("coins > price / 2"), "5 steps");
    let error = Objective::for_facts(&library, "main", ["price < coins"]).unwrap_err();
    assert!(error.to_string().contains("but `work` does"), "{error}");
}
