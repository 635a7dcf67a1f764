use super::allowed::Allowed;
use super::declarations::Declaration;
use super::named::Named;
use super::{Expression, Node, Type};

definition! {
    /// A brain that scores its options, and runs the best.
    pub struct UtilitySet {
        required {
            /// What it chooses among. One with no kind does the host's action of its own name.
            options: Named<Option<Node>>,
        }
        optional {
            /// The warnings that are not given for anything written in this set.
            allow: Allowed,
            /// The set's parameters.
            params: Named<Declaration>,
            /// Seconds between decisions. Default 0.2; 0 is each tick.
            every: Option<f64>,
            /// The running option's score is multiplied by 1 plus this. Default 0.15.
            commitment: Option<f64>,
            /// Seconds for which an option that failed is left out. Default 0.5.
            retry_after: Option<f64>,
            /// How the winner is chosen. Default `best`.
            pick: Option<Pick>,
            /// Leaves out the options that it started most lately, this many of them, while any other can run.
            no_repeat: Option<u32>,
        }
    }
}

definition! {
    /// One factor of an option's score.
    pub struct Consideration {
        required {
            /// A number, or a bool as 0 or 1.
            input: Expression,
        }
        optional {
            /// The inputs that map to x = 0 and x = 1. Default `[0, 1]`.
            range: Option<[Expression; 2]>,
            /// From x to the factor. Default y = x.
            curve: Option<Curve>,
        }
    }
}

authored! {
    enum Pick {
        Best,
        Weighted,
        /// Weighted among this many of the best.
        Top(u32),
    }

    /// Maps x, from 0 to 1, to a factor, which is clamped to the same range.
    #[non_exhaustive]
    pub enum Curve {
        /// slope·x + offset
        Linear {
            /// Default 1.
            #[serde(default = "one")]
            slope: f64,
            /// Default 0.
            #[serde(default)]
            offset: f64,
        },
        /// slope·x^exponent + offset
        Power {
            /// Above 1 the curve starts flat; below, steep.
            exponent: f64,
            /// Default 1.
            #[serde(default = "one")]
            slope: f64,
            /// Default 0.
            #[serde(default)]
            offset: f64,
        },
        /// 1 / (1 + e^(−steepness·(x − midpoint)))
        Logistic {
            /// Below zero, the curve falls.
            steepness: f64,
            /// The x at which y is 0.5.
            midpoint: f64,
        },
        /// midpoint + ln(x / (1 − x)) / steepness
        Logit {
            /// Not zero.
            steepness: f64,
            /// The y at which x is 0.5.
            midpoint: f64,
        },
        /// e^(−(x − center)² / (2·width²))
        Gaussian {
            /// The x at which y is 1.
            center: f64,
            /// Not zero.
            width: f64,
        },
        /// Straight lines between `[x, y]` points, whose x rises.
        Points(Vec<[f64; 2]>),
    }
}

fn one() -> f64 {
    1.0
}

impl Default for UtilitySet {
    fn default() -> Self {
        Self::with_required(Named::default())
    }
}

impl UtilitySet {
    /// A set with no options yet.
    pub fn new() -> Self {
        Self::default()
    }

    builders! {
        /// Adds an option. Of two that tie, the earlier wins.
        fn option(name: impl Into<String>, option: Node) { options.add(name, Some(option)) }
        /// Gives no warning of that name for anything in this set.
        fn allow(warning: impl Into<String>) { allow.add(warning) }
        /// Adds a parameter.
        fn parameter(name: impl Into<String>, declared: Type) { params.add(name, declared.into()) }
        /// Seconds between decisions; 0 is each tick.
        fn every(seconds: f64) { every = Some(seconds) }
        /// The running option's score is multiplied by 1 plus this.
        fn commitment(commitment: f64) { commitment = Some(commitment) }
        /// For how long an option that failed is left out.
        fn retry_after(seconds: f64) { retry_after = Some(seconds) }
        /// Picks at random, with the scores as odds.
        fn pick_weighted() { pick = Some(Pick::Weighted) }
        /// The same, among that many of the best.
        fn pick_top(count: u32) { pick = Some(Pick::Top(count)) }
        /// Leaves out the options that it started most lately, that many of them, while any other can run.
        fn no_repeat(count: u32) { no_repeat = Some(count) }
    }
}

impl Consideration {
    /// The input itself, clamped to 0..1.
    pub fn new(input: impl Into<Expression>) -> Self {
        Self::with_required(input.into())
    }

    builders! {
        /// The inputs that map to 0 and to 1. The first may be the greater.
        fn range(zero: f64, one: f64) { range = Some([zero.into(), one.into()]) }
        /// The same, as expressions.
        fn range_from(zero: impl Into<Expression>, one: impl Into<Expression>) { range = Some([zero.into(), one.into()]) }
        /// Shapes the mapped input.
        fn curve(curve: Curve) { curve = Some(curve) }
    }
}
