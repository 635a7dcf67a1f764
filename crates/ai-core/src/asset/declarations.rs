use super::definition::texts;
use super::named::Named;
use super::{Expression, Seconds};
use crate::value::KeyScope;

authored! {
    #[derive(Copy)]
    pub(super) enum TypeName {
        Bool,
        Int,
        Float,
        Enum,
        Entity,
        Vec3,
        Trigger,
        List,
    }

    /// A type's name, or a mapping with `type` in it.
    #[serde(untagged)]
    pub(super) enum Declaration {
        Name(TypeName),
        Full(Box<Type>),
    }

    pub(super) enum Scope {
        Agent,
        Group,
        World,
    }

    /// An action that the host performs: each of its parameters with its type.
    #[derive(Default)]
    #[must_use]
    pub struct Action(Named<ActionField>);

    /// A parameter's type, or under `slow_stop` the longest wait, in seconds, for a Stop to be acknowledged.
    #[serde(untagged)]
    enum ActionField {
        SlowStop(f64),
        Parameter(Declaration),
    }

    /// The moment from which a cooldown runs.
    #[derive(Copy, Eq)]
    #[non_exhaustive]
    pub enum CooldownStart {
        /// When the node ends, however it ends.
        End,
        /// When the node is entered.
        Start,
        /// When the node succeeds.
        Success,
    }

    #[serde(untagged)]
    pub(super) enum CooldownUse {
        Plain(Seconds),
        Full(Cooldown),
        Shared {
            /// The name of one of the library's `cooldowns`.
            shared: String,
        },
    }
}

definition! {
    /// The type of a key or a parameter, with what its declaration adds.
    pub struct Type {
        required {
            #[serde(rename = "type")]
            name: TypeName,
        }
        optional {
            /// An enum's values.
            values: Vec<String>,
            /// What a list holds about each candidate, besides its entity and position.
            fields: Named<Declaration>,
            /// The starting value of a key, or the value of a parameter that is given none.
            #[serde(deserialize_with = "super::definition::present")]
            default: Option<Expression>,
            /// Who shares the key.
            scope: Option<Scope>,
            /// An origin shift leaves this vec3 alone.
            direction: bool,
            /// The host is asked for the key's value when a brain needs it.
            ask: Option<Ask>,
        }
    }
}

definition! {
    struct Ask {
        optional {
            /// Seconds for which an answer serves. Default 1.
            max_age: Option<f64>,
            /// Seconds for which a query stays open. Default 2.
            timeout: Option<f64>,
            /// With these the key is a question, which expressions call with arguments.
            params: Named<Declaration>,
        }
    }
}

definition! {
    /// A time for which a node cannot be entered again.
    pub struct Cooldown {
        required {
            /// How long it lasts.
            seconds: Seconds,
        }
        optional {
            /// The moment from which it runs. Default `end`.
            from: Option<CooldownStart>,
            /// Who shares it. Only under `cooldowns`.
            scope: Option<Scope>,
            /// Each candidate of the `for_each` has a clock of its own. Only on a node.
            per_candidate: bool,
        }
    }
}

impl Type {
    constructors! {
        /// True or false.
        fn bool() = Self::with_required(TypeName::Bool);
        /// A 32-bit whole number.
        fn int() = Self::with_required(TypeName::Int);
        /// An `f32`.
        fn float() = Self::with_required(TypeName::Float);
        /// An `enum`: one of these names.
        fn one_of(values: impl IntoIterator<Item = impl Into<String>>) =
            Self { values: texts(values), ..Self::with_required(TypeName::Enum) };
        /// One of the host's ids.
        fn entity() = Self::with_required(TypeName::Entity);
        /// A position.
        fn vec3() = Self::with_required(TypeName::Vec3);
        /// A `vec3` that an origin shift leaves alone.
        fn direction() = Self { direction: true, ..Self::vec3() };
        /// Reads as true for one think after it is fired.
        fn trigger() = Self::with_required(TypeName::Trigger);
        /// The candidates of a `for_each`.
        fn list() = Self::with_required(TypeName::List);
    }

    builders! {
        /// Adds a `float` field to a list.
        fn float_field(name: impl Into<String>) { fields.add(name, Self::float().into()) }
        /// Adds a `bool` field to a list.
        fn bool_field(name: impl Into<String>) { fields.add(name, Self::bool().into()) }
        /// Adds a field to a list, of any type but `trigger` and `list`.
        fn field(name: impl Into<String>, declared: Type) { fields.add(name, declared.into()) }
        /// Adds a parameter to an asked key, which makes it a question.
        fn parameter(name: impl Into<String>, declared: Type) {
            ask.get_or_insert_with(Ask::with_required).params.add(name, declared.into())
        }
        /// `default`: a literal.
        fn with_default(value: impl Into<Expression>) { default = Some(value.into()) }
        /// Who shares the key.
        fn scope(scope: KeyScope) { scope = Some(scope.into()) }
    }

    /// The host is asked for the key. An answer serves for `max_age` seconds; a query is open for `timeout`.
    pub fn ask(mut self, max_age: f64, timeout: f64) -> Self {
        let mut ask = self.ask.take().unwrap_or_else(Ask::with_required);
        (ask.max_age, ask.timeout) = (Some(max_age), Some(timeout));
        Self { ask: Some(ask), ..self }
    }
}

impl From<Type> for Declaration {
    fn from(declared: Type) -> Self {
        match declared == Type::with_required(declared.name) {
            true => Self::Name(declared.name),
            false => Self::Full(Box::new(declared)),
        }
    }
}

impl From<KeyScope> for Scope {
    fn from(scope: KeyScope) -> Self {
        match scope {
            KeyScope::Agent => Self::Agent,
            KeyScope::Group => Self::Group,
            KeyScope::World => Self::World,
        }
    }
}

impl Action {
    /// An action with no parameters.
    pub fn new() -> Self {
        Self::default()
    }

    builders! {
        /// Adds a parameter.
        fn parameter(name: impl Into<String>, declared: Type) {
            0.add(name, ActionField::Parameter(declared.into()))
        }
        /// After a Stop, its successor waits for the host's acknowledgement, or for this many seconds.
        fn slow_stop(seconds: f64) { 0.add("slow_stop", ActionField::SlowStop(seconds)) }
    }
}

impl Cooldown {
    /// A cooldown of each agent's own, which runs from the node's end.
    pub fn new(seconds: impl Into<Seconds>) -> Self {
        Self::with_required(seconds.into())
    }

    builders! {
        /// `from`: the moment from which it runs.
        fn starting(from: CooldownStart) { from = Some(from) }
        /// Gives each candidate of the `for_each` a clock of its own. Only for a node's own cooldown.
        fn per_candidate() { per_candidate = true }
        /// Who shares it. Only for one that [`Asset::cooldown`](super::Asset::cooldown) declares.
        fn scope(scope: KeyScope) { scope = Some(scope.into()) }
    }
}
