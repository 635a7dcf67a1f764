use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::math::{exp2, log2};
use super::{BATCH, Column, NO_LEADER, Scorer, Sheet, VETOED};
use crate::expr::Expr;
use crate::model::{Consideration, Curve, ForEach, Formula, Pick, UtilityOption, UtilitySet};
use crate::value::{KeyId, VariableId};

const KEYS: usize = 6;
const UNIT: [f32; 2] = [0.0, 1.0];
const IDENTITY: Curve = Curve::Linear { slope: 1.0, offset: 0.0 };

fn consider(key: usize, range: [f32; 2], curve: Curve) -> Consideration {
    let input = Formula { text: "key".into(), expr: Expr::Key(KeyId::from_index(key)) };
    Consideration { name: "consideration".into(), input, range, varying_range: None, curve }
}

fn option(weight: f32, tier: i32, considerations: Vec<Consideration>) -> UtilityOption {
    UtilityOption {
        name: "option".into(),
        considerations,
        weight,
        varying_weight: None,
        tier,
        hold: false,
        for_each: None,
    }
}

fn scorer(options: &[UtilityOption]) -> Scorer {
    let (every, retry_after) = Default::default();
    Scorer::new(&UtilitySet {
        no_repeat: None,
        options: options.to_vec(),
        every,
        commitment: 0.0,
        retry_after,
        pick: Pick::Best,
    })
}

fn key_of(input: &Expr) -> usize {
    let Expr::Key(key) = input else { panic!("{input:?} is no key") };
    key.index()
}

/// Each agent's scores and leader, once both batch paths are seen to give the scalar path's bits.
fn score_all(options: &[UtilityOption], agents: &[[f32; KEYS]]) -> Vec<(Vec<f32>, u32)> {
    let scorer = scorer(options);
    let column =
        |input| std::array::from_fn(|lane| agents.get(lane).map_or(1e-35, |keys| keys[key_of(input)]));
    let inputs: Vec<Column> = scorer.inputs().iter().map(column).collect();
    let [portable, simd] = [false, true].map(|simd| {
        let (scores, leaders) = (vec![[f32::NAN; BATCH]; options.len()], [77; BATCH]);
        let mut sheet = Sheet::default();
        (sheet.inputs, sheet.count, sheet.scores, sheet.leaders) =
            (inputs.clone(), agents.len(), scores, leaders);
        scorer.score_batch(&mut sheet, simd);
        (sheet.scores, sheet.leaders)
    });
    let result_of = |(lane, keys): (usize, &[f32; KEYS])| {
        let score_of = |(index, option): (usize, &UtilityOption)| {
            let alone = scorer.score(index, |nth| keys[key_of(&option.considerations[nth].input.expr)]);
            assert_eq!(portable.0[index][lane].to_bits(), alone.to_bits(), "{option:?} of {keys:?}");
            assert_eq!(simd.0[index][lane].to_bits(), alone.to_bits(), "{option:?} of {keys:?}");
            alone
        };
        assert_eq!(portable.1[lane], simd.1[lane]);
        (options.iter().enumerate().map(score_of).collect(), simd.1[lane])
    };
    agents.iter().enumerate().map(result_of).collect()
}

/// The score of `count` considerations that are alike.
fn score_of(count: usize, range: [f32; 2], curve: &Curve, input: f32) -> f32 {
    score_all(&[option(1.0, 0, vec![consider(0, range, curve.clone()); count])], &[[input; KEYS]])[0].0[0]
}

/// The natural logarithm of the factor by the manual's formula, in `f64`. `None` is a veto.
fn reference_logarithm(consideration: &Consideration, input: f32) -> Option<f64> {
    let wide = f64::from;
    let [start, end] = consideration.range.map(wide);
    let x = Some(((wide(input) - start) / (end - start)).clamp(0.0, 1.0).abs()).filter(|x| !x.is_nan())?;
    let y = match consideration.curve {
        Curve::Linear { slope, offset } => wide(slope) * x + wide(offset),
        Curve::Power { exponent, slope, offset } => wide(slope) * x.powf(wide(exponent)) + wide(offset),
        Curve::Logit { steepness, midpoint } => wide(midpoint) + (x / (1.0 - x)).ln() / wide(steepness),
        Curve::Logistic { steepness, midpoint } => {
            let t = -wide(steepness) * (x - wide(midpoint));
            return Some(-t.max(0.0) - (-t.abs()).exp().ln_1p());
        }
        Curve::Gaussian { center, width } => return Some(-((x - wide(center)) / wide(width)).powi(2) / 2.0),
        Curve::Points(ref knots) => knots.windows(2).fold(wide(knots[0][1]), |y, pair| {
            let ([x0, y0], [x1, y1]) = (pair[0].map(wide), pair[1].map(wide));
            if x > x0 { y0 + (y1 - y0) * ((x - x0) / (x1 - x0)).min(1.0) } else { y }
        }),
    };
    (y > 0.0).then(|| y.min(1.0).ln())
}

/// Multiples of 1/16, on which `f32` and `f64` agree about where a line reaches zero.
fn sixteenths(low: i16, high: i16) -> BoxedStrategy<f32> {
    (low * 16..=high * 16).prop_map(|count| f32::from(count) / 16.0).boxed()
}

fn extreme() -> BoxedStrategy<f32> {
    let sizes =
        vec![0.0, 1e-45, f32::MIN_POSITIVE, 1e-20, 1e-7, 0.5, 0.999_999_94, 1.0, 2.0, 3.0, 1e9, f32::MAX];
    let size = prop_oneof![prop::sample::select(sizes), 0.0f32..1.0, 0.0f32..50.0];
    (size, prop::bool::weighted(0.25)).prop_map(|(size, negate)| if negate { -size } else { size }).boxed()
}

fn curves(number: BoxedStrategy<f32>) -> impl Strategy<Value = Curve> {
    let nonzero = number.clone().prop_filter("zero", |&value| value != 0.0);
    let offset = prop_oneof![Just(0.0), number.clone()];
    let exponent = prop_oneof![prop::sample::select(vec![0.0, 0.5, 2.0, 3.0, 4.0, 30.0]), number.clone()];
    let steepness = prop_oneof![number.clone(), sixteenths(-100, 100)];
    prop_oneof![
        (number.clone(), offset.clone()).prop_map(|(slope, offset)| Curve::Linear { slope, offset }),
        (exponent, nonzero.clone(), offset).prop_map(|(exponent, slope, offset)| Curve::Power {
            exponent,
            slope,
            offset
        }),
        (steepness, number.clone()).prop_map(|(steepness, midpoint)| Curve::Logistic { steepness, midpoint }),
        (nonzero.clone(), number.clone())
            .prop_map(|(steepness, midpoint)| Curve::Logit { steepness, midpoint }),
        (number.clone(), nonzero).prop_map(|(center, width)| Curve::Gaussian { center, width }),
        prop::collection::vec([number.clone(), number], 1..5).prop_map(|mut knots| {
            knots.sort_by(|a, b| a[0].total_cmp(&b[0]));
            knots.dedup_by_key(|knot| knot[0]);
            Curve::Points(knots)
        }),
    ]
}

fn considerations(number: BoxedStrategy<f32>) -> impl Strategy<Value = Consideration> {
    let range =
        prop_oneof![Just(UNIT), [number.clone(), number.clone()].prop_filter("empty", |[a, b]| a != b)];
    (0..KEYS, range, curves(number)).prop_map(|(key, range, curve)| consider(key, range, curve))
}

fn sets(number: BoxedStrategy<f32>) -> impl Strategy<Value = Vec<UtilityOption>> {
    let one = (number.clone(), -1..2, prop::collection::vec(considerations(number), 0..7));
    prop::collection::vec(one.prop_map(|(weight, tier, all)| option(weight.abs(), tier, all)), 1..14)
}

fn agents(number: BoxedStrategy<f32>) -> impl Strategy<Value = Vec<[f32; KEYS]>> {
    prop::collection::vec(prop::array::uniform(prop_oneof![30 => number, 1 => Just(f32::NAN)]), 0..=BATCH)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_path_gives_the_same_bits_and_leader(options in sets(extreme()), agents in agents(extreme())) {
        for (scores, leader) in score_all(&options, &agents) {
            for (option, &score) in options.iter().zip(&scores) {
                prop_assert!(score == VETOED || (0.0..=option.weight).contains(&score), "{score} of {option:?}");
            }
            let rank = |index: usize| (options[index].tier, scores[index].to_bits());
            let first = (0..options.len()).rev().filter(|&index| scores[index] != VETOED).max_by_key(|&index| rank(index));
            prop_assert_eq!(leader, first.map_or(NO_LEADER, |index| index as u32));
        }
    }

    #[test]
    fn the_running_option_stays_unless_it_is_vetoed_or_beaten(
        mut options in sets(sixteenths(0, 1)),
        agents in agents(sixteenths(0, 1)),
        holds in any::<u8>(),
    ) {
        options.iter_mut().enumerate().for_each(|(index, option)| option.hold = holds >> (index % 8) & 1 == 1);
        let (mut scorer, mut sheet) = (scorer(&options), Sheet::default());
        scorer.commitment = 0.5;
        scorer.prepare(&mut sheet);
        sheet.count = agents.len();
        for (lane, keys) in agents.iter().enumerate() {
            sheet.running[lane] = (lane % options.len()) as u32;
            sheet.inputs.iter_mut().zip(scorer.inputs()).for_each(|(column, input)| column[lane] = keys[key_of(input)]);
        }
        scorer.score_batch(&mut sheet, true);
        for lane in 0..agents.len() {
            let (running, leader) = (lane % options.len(), sheet.leaders[lane]);
            let defence = if options[running].hold { f32::INFINITY } else { sheet.scores[running][lane] * 1.5 };
            let challenge = options.get(leader as usize).map(|option| (option.tier, sheet.scores[leader as usize][lane]));
            let stays = defence >= 0.0 && challenge.is_none_or(|challenge| (options[running].tier, defence) >= challenge);
            prop_assert_eq!(sheet.best[lane], if stays { running as u32 } else { leader });
        }
    }

    #[test]
    fn factors_are_near_the_formulas(consideration in considerations(sixteenths(-2, 2))) {
        let scorer = scorer(&[option(1.0, 0, vec![consideration.clone()])]);
        for input in (-260..=260i16).map(|step| f32::from(step) / 128.0).chain([f32::NAN, f32::MAX, f32::MIN]) {
            let expected = reference_logarithm(&consideration, input).map_or(0.0, f64::exp);
            let factor = f64::from(scorer.factor(0, 0, input));
            prop_assert!((factor - expected).abs() < 1e-5, "{factor} for {expected} at {input}");
        }
    }

    #[test]
    fn scores_are_near_the_formulas(mut options in sets(sixteenths(0, 1)), agents in agents(sixteenths(-1, 2))) {
        // A logit crosses zero where no `f32` is, and near there its relative error has no bound.
        for option in &mut options {
            option.considerations.retain(|each| !matches!(each.curve, Curve::Logit { .. }));
        }
        for (keys, (scores, _)) in agents.iter().zip(score_all(&options, &agents)) {
            for (option, score) in options.iter().zip(scores) {
                let all = &option.considerations;
                let sum: Option<f64> =
                    all.iter().map(|each| reference_logarithm(each, keys[key_of(&each.input.expr)])).sum();
                let logarithm = sum.map(|sum| sum / all.len().max(1) as f64);
                let expected = logarithm.map_or(VETOED.into(), |mean| f64::from(option.weight) * mean.exp());
                let allowed = 2e-6 * (1.0 - logarithm.unwrap_or(0.0)) * expected.abs() + 2e-38;
                prop_assert!((f64::from(score) - expected).abs() <= allowed, "{score} for {expected}: {option:?} {keys:?}");
            }
        }
    }
}

#[test]
fn exponentials_and_logarithms_are_accurate() {
    let (exp2, log2) = (|t| exp2([t])[0], |x| log2([x])[0]);
    for step in -125_000..=127_000 {
        let t = step as f32 / 1000.0;
        let power = exp2(t);
        assert!((f64::from(power) / f64::from(t).exp2() - 1.0).abs() < 3e-7, "2^{t}");
        let x = power / 1e8;
        let expected = f64::from(x).log2();
        assert!(
            x == 0.0 || x > 1e30 || (f64::from(log2(x)) - expected).abs() <= 3e-7 * expected.abs(),
            "log {x}"
        );
    }
    assert_eq!([-127.0, -3.0, 0.0, 128.0].map(exp2), [0.0, 0.125, 1.0, f32::INFINITY]);
    assert_eq!([0.0, 1e-45, 1.0, f32::INFINITY].map(log2), [f32::NEG_INFINITY, -149.0, 0.0, f32::INFINITY]);
}

#[test]
fn any_number_of_halves_scores_a_half() {
    for count in 1..=200 {
        assert_eq!(score_of(count, UNIT, &IDENTITY, 0.5), 0.5, "{count} considerations");
    }
}

#[test]
fn the_ends_of_a_range_map_to_exactly_zero_and_one() {
    let falling = Curve::Linear { slope: -1.0, offset: 1.0 };
    for range @ [start, end] in [[0.0, 41.0], [0.1, 0.7], [50.0, 3.3], [f32::MIN, f32::MAX], [0.0, 1e-45]] {
        assert_eq!([start, end].map(|input| score_of(1, range, &IDENTITY, input)), [VETOED, 1.0]);
        assert_eq!([start, end].map(|input| score_of(1, range, &falling, input)), [1.0, VETOED]);
    }
}

#[test]
fn knots_are_exact_and_only_a_zero_one_vetoes() {
    let knots = vec![[0.1, 0.3], [0.37, 0.91], [0.7, 0.0], [0.9, 0.13]];
    let scorer = scorer(&[option(1.0, 0, vec![consider(0, UNIT, Curve::Points(knots.clone()))])]);
    for [x, y] in knots.into_iter().chain([[0.0, 0.3], [1.0, 0.13]]) {
        assert_eq!(scorer.curve_at(0, 0, x), y);
        assert!(scorer.score(0, |_| x.next_down()) > 0.0 && scorer.score(0, |_| x.next_up()) > 0.0);
    }
}

#[test]
fn a_tiny_factor_is_no_veto() {
    let power = |exponent| Curve::Power { exponent, slope: 1.0, offset: 0.0 };
    let tail = Curve::Gaussian { center: 1.0, width: 1e-3 };
    let cliff = Curve::Logistic { steepness: 5000.0, midpoint: 0.9 };
    for curve in [tail, cliff, power(3.0), power(400.0), IDENTITY] {
        for count in 1..=9 {
            assert!(score_of(count, UNIT, &curve, 1e-20) > 0.0, "{count} of {curve:?}");
        }
        assert!(scorer(&[option(1.0, 0, vec![consider(0, UNIT, curve)])]).factor(0, 0, 1e-20) > 0.0);
    }
}

#[test]
fn a_product_that_underflows_keeps_its_mean() {
    for count in [2, 4, 7, 40] {
        assert!((score_of(count, UNIT, &IDENTITY, 1e-25) / 1e-25 - 1.0).abs() < 1e-5);
    }
}

#[test]
fn an_unset_input_vetoes_even_a_level_curve() {
    let level = [
        Curve::Linear { slope: 0.0, offset: 0.5 },
        Curve::Power { exponent: 0.0, slope: 0.5, offset: 0.0 },
        Curve::Logistic { steepness: 0.0, midpoint: 0.5 },
        Curve::Points(vec![[0.5, 0.5]]),
    ];
    for curve in level {
        assert_eq!([0.0, f32::NAN].map(|input| score_of(1, UNIT, &curve, input)), [0.5, VETOED]);
    }
}

#[test]
fn a_weight_of_zero_can_lead_by_its_tier() {
    let options = [option(1.0, 0, vec![]), option(0.0, 1, vec![consider(0, UNIT, IDENTITY)])];
    assert_eq!(
        score_all(&options, &[[0.5; KEYS], [0.0; KEYS]]),
        [(vec![1.0, 0.0], 1), (vec![1.0, VETOED], 0)]
    );
}

#[test]
fn equal_inputs_share_a_column_and_a_for_each_option_has_none() {
    let for_each = ForEach {
        name: "bed".into(),
        variable: VariableId::from_index(0),
        source: crate::model::Candidates::List(KeyId::from_index(9)),
    };
    let scorer = scorer(&[
        UtilityOption { for_each: Some(for_each), ..option(2.0, 0, vec![consider(1, UNIT, IDENTITY)]) },
        option(1.0, 0, vec![consider(3, UNIT, IDENTITY), consider(3, [0.0, 4.0], IDENTITY)]),
    ]);
    assert_eq!(scorer.inputs(), [Expr::Key(KeyId::from_index(3))]);

    let mut sheet = Sheet::default();
    scorer.prepare(&mut sheet);
    (sheet.inputs[0][0], sheet.count) = (1.0, 1);
    scorer.score_batch(&mut sheet, true);
    assert_eq!((sheet.scores[0][0], sheet.scores[1][0], sheet.leaders[0]), (VETOED, 0.5, 1));
    assert_eq!(scorer.score(0, |_| 0.25), 0.5);
}
