use super::node::Ending;
use super::{Expression, Seconds};

definition! {
    /// A way out of a machine's state. It says where it leads, and when it is taken.
    pub struct Transition {
        optional {
            /// It is taken when this is true.
            #[serde(rename = "if")]
            only_if: Option<Expression>,
            /// It is taken only when the state ends this way.
            on: Option<StateEnd>,
            /// It is not taken before the machine has been in the state for this long.
            after: Option<Seconds>,
            /// The state that it leads to.
            to: Option<String>,
            /// In place of `to`: the machine ends with this result.
            finish: Option<Ending>,
        }
    }
}

authored! {
    enum StateEnd {
        Success,
        Failure,
        End,
    }
}

impl Transition {
    constructors! {
        /// Leads to that state.
        fn to(state: impl Into<String>) = Self { to: Some(state.into()), ..Self::with_required() };
        /// `finish: success`.
        fn to_success() = Self { finish: Some(Ending::Success), ..Self::with_required() };
        /// `finish: failure`.
        fn to_failure() = Self { finish: Some(Ending::Failure), ..Self::with_required() };
    }

    builders! {
        /// `if`: it is taken when the condition is true.
        fn only_if(condition: impl Into<Expression>) { only_if = Some(condition.into()) }
        /// It is taken only when the state succeeds.
        fn on_success() { on = Some(StateEnd::Success) }
        /// It is taken only when the state fails.
        fn on_failure() { on = Some(StateEnd::Failure) }
        /// It is taken only when the state ends, either way.
        fn on_end() { on = Some(StateEnd::End) }
        /// It is not taken before the machine has been in the state for that long.
        fn after(seconds: impl Into<Seconds>) { after = Some(seconds.into()) }
    }
}
