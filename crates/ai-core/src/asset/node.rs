use super::declarations::{CooldownUse, Declaration};
use super::definition::texts;
use super::named::Named;
use super::{Consideration, Cooldown, Expression, Seconds, Type};

definition! {
    /// One kind, inside any decorators. An option of a utility set and an action of a GOAP domain are nodes too.
    pub struct Node {
        optional {
            /// Names the node for the debugger, breakpoints, saves and reloads.
            name: Option<Label>,
            /// The parameters of the tree whose top this is.
            params: Named<Declaration>,
            /// `NAME in LIST`: the option or action exists once for each candidate of the list.
            for_each: Option<String>,
            /// Aborts from above wait until the node ends.
            uninterruptible: bool,
            /// Fails the node on entry when false.
            #[serde(rename = "if")]
            only_if: Option<Expression>,
            /// Fails the node on entry when false, and stops it when it turns false.
            #[serde(rename = "while")]
            only_while: Option<Expression>,
            /// Fails the node on entry for this long after it last ended.
            cooldown: Option<CooldownUse>,
            /// The probability that the node is entered.
            chance: Option<Expression>,
            /// Keys to write as the node ends, however it ends.
            finally: Named<Expression>,
            /// Stops and fails the node after this long.
            timeout: Option<Seconds>,
            /// Rewrites the node's result.
            result: Option<Rewrite>,
            /// Runs the node until it has succeeded this many times, or fails.
            repeat: Option<Passes>,
            /// Runs the node until it succeeds, this many times at most.
            retry: Option<Passes>,
            /// Keys to write on entry, and on an interval while the node is active.
            services: Vec<Service>,
            /// Starts this action of the host's, and ends as the host reports.
            #[serde(rename = "do")]
            action: Option<String>,
            /// Succeeds after this long.
            wait: Option<Seconds>,
            /// Succeeds once this is true.
            until: Option<Expression>,
            /// Succeeds if this is true, and fails if not.
            check: Option<Expression>,
            /// Writes keys, and succeeds.
            set: Option<Named<Expression>>,
            /// Clears this key, and succeeds.
            clear: Option<String>,
            /// Leaves a marker in the recording, and succeeds.
            log: Option<Label>,
            /// Ends at once with this result.
            finish: Option<Ending>,
            /// Runs this tree, utility set or GOAP domain.
            run: Option<String>,
            /// The arguments of `do` or `run`.
            with: Named<Expression>,
            /// Sends the host an Update when the arguments of `do` change.
            track: bool,
            /// Children in order, until one fails.
            sequence: Option<Vec<Node>>,
            /// Children in order, until one succeeds.
            selector: Option<Vec<Node>>,
            /// The first child that is ready. An earlier one takes over as soon as it is.
            priority: Option<Vec<Node>>,
            /// Children in a shuffled order, until one succeeds.
            random: Option<Vec<Node>>,
            /// All children at once, until the first of them ends.
            parallel: Option<Vec<Node>>,
            /// Seconds for which a `priority` leaves out a child that failed. Default 0.5.
            retry_after: Option<f64>,
            /// This side branch of a `parallel` starts again when it ends.
            #[serde(rename = "loop")]
            loops: bool,
            /// The odds of a child of `random`, or the factor on an option's score. Default 1.
            weight: Option<f64>,
            /// What an option's score is made of.
            consider: Named<Consideration>,
            /// An option of a higher tier beats every option of a lower one. Default 0.
            tier: Option<i32>,
            /// Once this option runs, only a higher tier displaces it.
            hold: bool,
            /// Facts that must hold before this GOAP action.
            needs: Vec<String>,
            /// The effects that a plan expects of this GOAP action.
            gives: Vec<String>,
            /// What this GOAP action adds to a plan's cost. Default 1.
            cost: Option<Expression>,
            /// Writes this GOAP action's effects to their keys when it succeeds.
            apply: bool,
        }
    }
}

authored! {
    /// Free text, for which a number or a `bool` will do.
    #[serde(untagged)]
    enum Label {
        Text(String),
        Bool(bool),
        Integer(i64),
        Large(u64),
        Number(f64),
    }

    enum Ending {
        Success,
        Failure,
    }

    enum Rewrite {
        Invert,
        Success,
        Failure,
    }

    #[serde(untagged)]
    enum Passes {
        Count(u32),
        Endless(Endless),
    }

    enum Endless {
        Forever,
    }

    struct Service {
        /// The interval.
        every: Seconds,
        /// The keys to write.
        set: Named<Expression>,
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::with_required()
    }
}

/// The kinds.
impl Node {
    /// A node with no kind. As an option or a GOAP action, it does the host's action of its own name.
    pub fn new() -> Self {
        Self::default()
    }

    /// `do`: starts an action of the host's, and ends as the host reports.
    pub fn action(name: impl Into<String>) -> Self {
        Self { action: Some(name.into()), ..Self::new() }
    }

    /// Succeeds after that long.
    pub fn wait(seconds: impl Into<Seconds>) -> Self {
        Self { wait: Some(seconds.into()), ..Self::new() }
    }

    /// Succeeds once the condition is true.
    pub fn until(condition: impl Into<Expression>) -> Self {
        Self { until: Some(condition.into()), ..Self::new() }
    }

    /// Succeeds or fails at once.
    pub fn check(condition: impl Into<Expression>) -> Self {
        Self { check: Some(condition.into()), ..Self::new() }
    }

    /// Writes a key, and succeeds. [`Self::and_set`] adds more.
    pub fn set(key: impl Into<String>, value: impl Into<Expression>) -> Self {
        Self::new().and_set(key, value)
    }

    /// Adds a key to a `set`. Every value is read before any key is written.
    pub fn and_set(mut self, key: impl Into<String>, value: impl Into<Expression>) -> Self {
        self.set.get_or_insert_default().add(key, value.into());
        self
    }

    /// Clears a key, and succeeds.
    pub fn clear(key: impl Into<String>) -> Self {
        Self { clear: Some(key.into()), ..Self::new() }
    }

    /// Leaves a marker in the recording, and succeeds.
    pub fn log(text: impl Into<String>) -> Self {
        Self { log: Some(Label::Text(text.into())), ..Self::new() }
    }

    /// `finish: success`.
    pub fn success() -> Self {
        Self { finish: Some(Ending::Success), ..Self::new() }
    }

    /// `finish: failure`.
    pub fn failure() -> Self {
        Self { finish: Some(Ending::Failure), ..Self::new() }
    }

    /// Runs a tree, a utility set or a GOAP domain, and ends as it does.
    pub fn run(brain: impl Into<String>) -> Self {
        Self { run: Some(brain.into()), ..Self::new() }
    }

    /// Children in order, until one fails.
    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self { sequence: Some(children.into_iter().collect()), ..Self::new() }
    }

    /// Children in order, until one succeeds.
    pub fn selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self { selector: Some(children.into_iter().collect()), ..Self::new() }
    }

    /// The first child that is ready. An earlier one takes over as soon as it is.
    pub fn priority(children: impl IntoIterator<Item = Self>) -> Self {
        Self { priority: Some(children.into_iter().collect()), ..Self::new() }
    }

    /// Children in an order shuffled by their [`weight`](Self::weight), until one succeeds.
    pub fn random(children: impl IntoIterator<Item = Self>) -> Self {
        Self { random: Some(children.into_iter().collect()), ..Self::new() }
    }

    /// All children at once, until the first of them ends.
    pub fn parallel(children: impl IntoIterator<Item = Self>) -> Self {
        Self { parallel: Some(children.into_iter().collect()), ..Self::new() }
    }

    /// Gives an argument to an action or a brain.
    pub fn with(mut self, parameter: impl Into<String>, value: impl Into<Expression>) -> Self {
        self.with.add(parameter, value.into());
        self
    }

    /// Sends the host an Update when an action's arguments change.
    pub fn track(self) -> Self {
        Self { track: true, ..self }
    }

    /// For how long a priority leaves out a child that failed.
    pub fn retry_after(self, seconds: f64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }
}

/// The decorators. They apply in a fixed order, whatever the order of the calls.
impl Node {
    /// Names the node for the debugger, breakpoints, saves and reloads.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(Label::Text(name.into())), ..self }
    }

    /// Aborts from above wait until the node ends.
    pub fn uninterruptible(self) -> Self {
        Self { uninterruptible: true, ..self }
    }

    /// `if`: fails the node on entry when the condition is false.
    pub fn only_if(self, condition: impl Into<Expression>) -> Self {
        Self { only_if: Some(condition.into()), ..self }
    }

    /// `while`: the same, and stops the node when the condition turns false.
    pub fn only_while(self, condition: impl Into<Expression>) -> Self {
        Self { only_while: Some(condition.into()), ..self }
    }

    /// Fails the node on entry for that long after it last ended.
    pub fn cooldown(self, seconds: impl Into<Seconds>) -> Self {
        Self { cooldown: Some(CooldownUse::Plain(seconds.into())), ..self }
    }

    /// A cooldown that may run from another moment than the node's end.
    pub fn cooldown_with(self, cooldown: Cooldown) -> Self {
        Self { cooldown: Some(CooldownUse::Full(cooldown)), ..self }
    }

    /// A cooldown that [`Asset::cooldown`](super::Asset::cooldown) declares.
    pub fn shared_cooldown(self, name: impl Into<String>) -> Self {
        Self { cooldown: Some(CooldownUse::Shared { shared: name.into() }), ..self }
    }

    /// The probability that the node is entered.
    pub fn chance(self, probability: impl Into<Expression>) -> Self {
        Self { chance: Some(probability.into()), ..self }
    }

    /// Writes a key as the node ends, however it ends. [`Expression::NULL`] clears it.
    pub fn finally(mut self, key: impl Into<String>, value: impl Into<Expression>) -> Self {
        self.finally.add(key, value.into());
        self
    }

    /// Stops and fails the node after that long.
    pub fn timeout(self, seconds: impl Into<Seconds>) -> Self {
        Self { timeout: Some(seconds.into()), ..self }
    }

    /// `result: invert`.
    pub fn invert(self) -> Self {
        Self { result: Some(Rewrite::Invert), ..self }
    }

    /// `result: success`.
    pub fn always_succeed(self) -> Self {
        Self { result: Some(Rewrite::Success), ..self }
    }

    /// `result: failure`.
    pub fn always_fail(self) -> Self {
        Self { result: Some(Rewrite::Failure), ..self }
    }

    /// Runs the node until it has succeeded that many times, or fails.
    pub fn repeat(self, times: u32) -> Self {
        Self { repeat: Some(Passes::Count(times)), ..self }
    }

    /// Runs the node until it fails.
    pub fn repeat_forever(self) -> Self {
        Self { repeat: Some(Passes::Endless(Endless::Forever)), ..self }
    }

    /// Runs the node until it succeeds, that many times at most.
    pub fn retry(self, times: u32) -> Self {
        Self { retry: Some(Passes::Count(times)), ..self }
    }

    /// Runs the node until it succeeds.
    pub fn retry_forever(self) -> Self {
        Self { retry: Some(Passes::Endless(Endless::Forever)), ..self }
    }

    /// Writes keys on entry, and on that interval while the node is active.
    pub fn service(
        mut self,
        every: impl Into<Seconds>,
        set: impl IntoIterator<Item = (impl Into<String>, impl Into<Expression>)>,
    ) -> Self {
        let set = set.into_iter().map(|(key, value)| (key, value.into())).collect();
        self.services.push(Service { every: every.into(), set });
        self
    }
}

/// What a node has by its place.
impl Node {
    /// On a tree's top node: adds a parameter to the tree.
    pub fn parameter(mut self, name: impl Into<String>, declared: Type) -> Self {
        self.params.add(name, declared.into());
        self
    }

    /// `loop`: a side branch of a parallel starts again when it ends.
    pub fn looping(self) -> Self {
        Self { loops: true, ..self }
    }

    /// The odds of a child of a random node, or the factor on an option's score.
    pub fn weight(self, weight: f64) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// An option or a GOAP action exists once for each candidate of a list.
    pub fn for_each(self, variable: &str, list: &str) -> Self {
        Self { for_each: Some(format!("{variable} in {list}")), ..self }
    }

    /// Adds a factor to an option's score.
    pub fn consider(mut self, name: impl Into<String>, consideration: Consideration) -> Self {
        self.consider.add(name, consideration);
        self
    }

    /// An option of a higher tier beats every option of a lower one.
    pub fn tier(self, tier: i32) -> Self {
        Self { tier: Some(tier), ..self }
    }

    /// Once this option runs, only a higher tier displaces it.
    pub fn hold(self) -> Self {
        Self { hold: true, ..self }
    }

    /// Adds facts that must hold before a GOAP action.
    pub fn needs(mut self, facts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.needs.extend(texts(facts));
        self
    }

    /// Adds effects that a plan expects of a GOAP action.
    pub fn gives(mut self, effects: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.gives.extend(texts(effects));
        self
    }

    /// What a GOAP action adds to a plan's cost.
    pub fn cost(self, cost: impl Into<Expression>) -> Self {
        Self { cost: Some(cost.into()), ..self }
    }

    /// Writes a GOAP action's effects to their keys when it succeeds.
    pub fn apply(self) -> Self {
        Self { apply: true, ..self }
    }
}
