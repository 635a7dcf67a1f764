use super::allowed::Allowed;
use super::declarations::Declaration;
use super::definition::texts;
use super::named::Named;
use super::{Expression, Node, Type};

definition! {
    /// A brain that plans a way to its goals.
    pub struct Domain {
        required {
            /// What plans are made of. One with no kind does the host's action of its own name.
            actions: Named<Option<Node>>,
        }
        optional {
            /// The warnings that are not given for anything written in this domain.
            allow: Allowed,
            /// The domain's parameters.
            params: Named<Declaration>,
            /// What the agent pursues.
            goals: Named<Goal>,
            /// Groups of beliefs in which giving one takes the others away.
            exclusive: Vec<Vec<String>>,
            /// Keys and beliefs whose change forces a new plan.
            replan_on: Vec<String>,
            /// Seconds for which an action that failed is left out. Default 0.5.
            retry_after: Option<f64>,
            /// A goal interrupts a plan only if its priority is higher by more than this. Default 0.
            margin: Option<f64>,
        }
    }
}

definition! {
    /// Some facts that an agent wants to be true.
    pub struct Goal {
        required {
            /// The facts.
            want: Vec<String>,
        }
        optional {
            /// The warnings that are not given for anything written in this goal.
            allow: Allowed,
            /// The unmet goal with the highest is pursued. Default 1.
            priority: Option<Expression>,
            /// Must be true to take the goal up.
            #[serde(rename = "if")]
            only_if: Option<Expression>,
            /// Must be true to take the goal up, and to keep it.
            #[serde(rename = "while")]
            only_while: Option<Expression>,
        }
    }
}

impl Default for Domain {
    fn default() -> Self {
        Self::with_required(Named::default())
    }
}

impl Domain {
    /// A domain with no goals or actions yet.
    pub fn new() -> Self {
        Self::default()
    }

    builders! {
        /// Adds a goal.
        fn goal(name: impl Into<String>, goal: Goal) { goals.add(name, goal) }
        /// Adds an action: a node with [`needs`](Node::needs), [`gives`](Node::gives) and a [`cost`](Node::cost).
        fn action(name: impl Into<String>, action: Node) { actions.add(name, Some(action)) }
        /// Gives no warning of that name for anything in this domain.
        fn allow(warning: impl Into<String>) { allow.add(warning) }
        /// Adds a parameter.
        fn parameter(name: impl Into<String>, declared: Type) { params.add(name, declared.into()) }
        /// Adds a group of beliefs in which giving one takes the others away.
        fn exclusive(beliefs: impl IntoIterator<Item = impl Into<String>>) { exclusive.push(texts(beliefs)) }
        /// Adds keys and beliefs whose change forces a new plan.
        fn replan_on(names: impl IntoIterator<Item = impl Into<String>>) { replan_on.extend(texts(names)) }
        /// For how long an action that failed is left out.
        fn retry_after(seconds: f64) { retry_after = Some(seconds) }
        /// A goal interrupts a plan only if its priority is higher by more than this.
        fn margin(margin: f64) { margin = Some(margin) }
    }
}

impl Goal {
    /// A goal of priority 1 that wants these facts.
    pub fn want(facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::with_required(texts(facts))
    }

    builders! {
        /// The unmet goal with the highest priority is pursued.
        fn priority(priority: impl Into<Expression>) { priority = Some(priority.into()) }
        /// Gives no warning of that name for anything in this goal.
        fn allow(warning: impl Into<String>) { allow.add(warning) }
        /// `if`: must be true to take the goal up.
        fn only_if(condition: impl Into<Expression>) { only_if = Some(condition.into()) }
        /// `while`: must be true to take the goal up, and to keep it.
        fn only_while(condition: impl Into<Expression>) { only_while = Some(condition.into()) }
    }
}
