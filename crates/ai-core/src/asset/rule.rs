use super::Expression;
use super::senses::Names;

definition! {
    /// Something that must be true of a brain. `wily test`, `run`, `replay` and `explore` test it, and no game does.
    pub struct Rule {
        optional {
            /// It is broken when this is true.
            never: Option<Expression>,
            /// It is broken when this has held for `within` seconds, and `then` at no time in them.
            when: Option<Expression>,
            /// What must follow `when`.
            then: Option<Expression>,
            /// The seconds that `then` may take.
            within: Option<f64>,
            /// What the game keeps true. `wily explore` tries nothing else.
            assume: Option<Expression>,
            /// Keys that `wily explore` must leave to the brain.
            host_never_writes: Option<Names>,
        }
    }
}

impl Rule {
    constructors! {
        /// The condition is never true.
        fn never(condition: impl Into<Expression>) = Self { never: Some(condition.into()), ..Self::with_required() };
        /// Once `when` holds, `then` follows within that many seconds.
        fn when(when: impl Into<Expression>, then: impl Into<Expression>, within: f64) =
            Self { when: Some(when.into()), then: Some(then.into()), within: Some(within), ..Self::with_required() };
        /// The game keeps the condition true.
        fn assume(condition: impl Into<Expression>) = Self { assume: Some(condition.into()), ..Self::with_required() };
        /// The game never writes those keys.
        fn host_never_writes(keys: impl IntoIterator<Item = impl Into<String>>) =
            Self { host_never_writes: Some(Names::Many(keys.into_iter().map(Into::into).collect())), ..Self::with_required() };
    }
}
