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

    /// Adds a goal.
    pub fn goal(mut self, name: impl Into<String>, goal: Goal) -> Self {
        self.goals.add(name, goal);
        self
    }

    /// Adds an action: a node with [`needs`](Node::needs), [`gives`](Node::gives) and a [`cost`](Node::cost).
    pub fn action(mut self, name: impl Into<String>, action: Node) -> Self {
        self.actions.add(name, Some(action));
        self
    }

    /// Adds a parameter.
    pub fn parameter(mut self, name: impl Into<String>, declared: Type) -> Self {
        self.params.add(name, declared.into());
        self
    }

    /// Adds a group of beliefs in which giving one takes the others away.
    pub fn exclusive(mut self, beliefs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.exclusive.push(texts(beliefs));
        self
    }

    /// Adds keys and beliefs whose change forces a new plan.
    pub fn replan_on(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.replan_on.extend(texts(names));
        self
    }

    /// For how long an action that failed is left out.
    pub fn retry_after(self, seconds: f64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }

    /// A goal interrupts a plan only if its priority is higher by more than this.
    pub fn margin(self, margin: f64) -> Self {
        Self { margin: Some(margin), ..self }
    }
}

impl Goal {
    /// A goal of priority 1 that wants these facts.
    pub fn want(facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::with_required(texts(facts))
    }

    /// The unmet goal with the highest priority is pursued.
    pub fn priority(self, priority: impl Into<Expression>) -> Self {
        Self { priority: Some(priority.into()), ..self }
    }

    /// `if`: must be true to take the goal up.
    pub fn only_if(self, condition: impl Into<Expression>) -> Self {
        Self { only_if: Some(condition.into()), ..self }
    }

    /// `while`: must be true to take the goal up, and to keep it.
    pub fn only_while(self, condition: impl Into<Expression>) -> Self {
        Self { only_while: Some(condition.into()), ..self }
    }
}
