use super::allowed::Allowed;
use super::claims::{Claim, Claims};
use super::declarations::{CooldownUse, Declaration};
use super::definition::texts;
use super::named::Named;
use super::{Consideration, Cooldown, Expression, Seconds, Transition, Type};

definition! {
    /// One kind, inside any decorators. An option of a utility set and an action of a GOAP domain are nodes too.
    pub struct Node {
        optional {
            /// Names the node for the debugger, breakpoints, saves and reloads.
            name: Option<Label>,
            /// The warnings that are not given for anything written in this node.
            allow: Allowed,
            /// The parameters of the tree whose top this is.
            params: Named<Declaration>,
            /// `NAME in LIST`: the option or action exists once for each candidate of the list. In place of a list may
            /// stand `ring(CENTRE, RADIUS, COUNT)` or `disc(CENTRE, RADIUS, COUNT)`.
            for_each: Option<String>,
            /// Names for values that are read on entry, and kept while the node is active.
            #[serde(rename = "let")]
            lets: Named<Expression>,
            /// Aborts from above wait until the node ends.
            uninterruptible: bool,
            /// Fails the node on entry when false.
            #[serde(rename = "if")]
            only_if: Option<Expression>,
            /// Fails the node on entry when false, and stops it when it turns false.
            #[serde(rename = "while")]
            only_while: Option<Expression>,
            /// Fails the node on entry for this long after it last ended. `forever` means once.
            cooldown: Option<CooldownUse>,
            /// What the node holds against other agents while it is active. It fails on entry if that cannot be had.
            claim: Option<Claims>,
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
            /// Succeeds after this long. `forever` never ends.
            wait: Option<Seconds>,
            /// Succeeds once this is true.
            until: Option<Expression>,
            /// Succeeds if this is true, and fails if not.
            check: Option<Expression>,
            /// Writes keys, and succeeds.
            set: Option<Named<Expression>>,
            /// Clears this key, and succeeds.
            clear: Option<String>,
            /// Makes the agent's senses forget this entity until they sense it anew, and succeeds.
            forget: Option<String>,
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
            /// All children at once, until the first of them ends, or as `ends` says.
            parallel: Option<Vec<Node>>,
            /// A state machine: one of these at a time, beginning with the first.
            states: Option<Named<Option<Node>>>,
            /// The transitions out of every state of this machine.
            from_any: Vec<Transition>,
            /// An enum key that is kept at the name of this machine's present state.
            key: Option<String>,
            /// For how long a `sequence` or a machine that is stopped from above keeps its place, or `forever`.
            resume: Option<Seconds>,
            /// Which branches end a `parallel`. Default `main`.
            ends: Option<ParallelEnd>,
            /// A `random` tries last the children that it started most lately, this many of them.
            no_repeat: Option<u32>,
            /// For each brain that this `run` would run at any depth, the one to run in its place.
            replace: Named<String>,
            /// The transitions out of this state.
            go: Vec<Transition>,
            /// Seconds for which a `priority` leaves out a child that failed. Default 0.5.
            retry_after: Option<f64>,
            /// This side branch of a `parallel` starts again when it ends.
            #[serde(rename = "loop")]
            loops: bool,
            /// The odds of a child of `random`, or the factor on an option's score. Default 1.
            weight: Option<Expression>,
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
            /// Where this GOAP action leaves the agent. In the costs of later steps, `self` is there.
            at: Option<Expression>,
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

    pub(super) enum Ending {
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
        /// `forever`, or an expression.
        Written(String),
    }

    enum ParallelEnd {
        /// The first branch.
        Main,
        /// The success of all that do not loop, or the failure of one.
        All,
        /// The first to end of those that do not loop.
        Any,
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
    constructors! {
        /// A node with no kind. As an option or a GOAP action, it does the host's action of its own name.
        fn new() = Self::default();
        /// `do`: starts an action of the host's, and ends as the host reports.
        fn action(name: impl Into<String>) = Self { action: Some(name.into()), ..Self::new() };
        /// Succeeds after that long.
        fn wait(seconds: impl Into<Seconds>) = Self { wait: Some(seconds.into()), ..Self::new() };
        /// Succeeds once the condition is true.
        fn until(condition: impl Into<Expression>) = Self { until: Some(condition.into()), ..Self::new() };
        /// Succeeds or fails at once.
        fn check(condition: impl Into<Expression>) = Self { check: Some(condition.into()), ..Self::new() };
        /// Writes a key, and succeeds. [`Self::and_set`] adds more.
        fn set(key: impl Into<String>, value: impl Into<Expression>) = Self::new().and_set(key, value);
        /// Clears a key, and succeeds.
        fn clear(key: impl Into<String>) = Self { clear: Some(key.into()), ..Self::new() };
        /// Leaves a marker in the recording, and succeeds.
        fn log(text: impl Into<String>) = Self { log: Some(Label::Text(text.into())), ..Self::new() };
        /// Makes the agent's senses forget the entity that the expression gives, and succeeds.
        fn forget(entity: impl Into<String>) = Self { forget: Some(entity.into()), ..Self::new() };
        /// `finish: success`.
        fn success() = Self { finish: Some(Ending::Success), ..Self::new() };
        /// `finish: failure`.
        fn failure() = Self { finish: Some(Ending::Failure), ..Self::new() };
        /// Runs a tree, a utility set or a GOAP domain, and ends as it does.
        fn run(brain: impl Into<String>) = Self { run: Some(brain.into()), ..Self::new() };
        /// Children in order, until one fails.
        fn sequence(children: impl IntoIterator<Item = Self>) =
            Self { sequence: Some(children.into_iter().collect()), ..Self::new() };
        /// Children in order, until one succeeds.
        fn selector(children: impl IntoIterator<Item = Self>) =
            Self { selector: Some(children.into_iter().collect()), ..Self::new() };
        /// The first child that is ready. An earlier one takes over as soon as it is.
        fn priority(children: impl IntoIterator<Item = Self>) =
            Self { priority: Some(children.into_iter().collect()), ..Self::new() };
        /// Children in an order shuffled by their [`weight`](Self::weight), until one succeeds.
        fn random(children: impl IntoIterator<Item = Self>) =
            Self { random: Some(children.into_iter().collect()), ..Self::new() };
        /// All children at once, until the first of them ends.
        fn parallel(children: impl IntoIterator<Item = Self>) =
            Self { parallel: Some(children.into_iter().collect()), ..Self::new() };
        /// A state machine, which begins in the first. [`Self::go`] gives a state its transitions.
        fn states(states: impl IntoIterator<Item = (impl Into<String>, Self)>) =
            Self { states: Some(states.into_iter().map(|(name, state)| (name, Some(state))).collect()), ..Self::new() };
    }

    builders! {
        /// Adds a key to a `set`. Every value is read before any key is written.
        fn and_set(key: impl Into<String>, value: impl Into<Expression>) {
            set.get_or_insert_default().add(key, value.into())
        }
        /// Gives an argument to an action or a brain.
        fn with(parameter: impl Into<String>, value: impl Into<Expression>) {
            with.add(parameter, value.into())
        }
        /// Sends the host an Update when an action's arguments change.
        fn track() { track = true }
        /// For how long a priority leaves out a child that failed.
        fn retry_after(seconds: f64) { retry_after = Some(seconds) }
        /// `from_any`: adds a transition out of every state of a machine.
        fn go_from_any(transition: Transition) { from_any.push(transition) }
        /// `key`: an enum key that is kept at the name of a machine's present state.
        fn state_key(key: impl Into<String>) { key = Some(key.into()) }
        /// For how long a sequence or a machine that is stopped from above keeps its place.
        fn resume(seconds: impl Into<Seconds>) { resume = Some(seconds.into()) }
        /// `ends: all`: a parallel succeeds when every branch that does not loop has, and fails when one does.
        fn ends_with_all() { ends = Some(ParallelEnd::All) }
        /// `ends: any`: a parallel ends with the first of those to end.
        fn ends_with_any() { ends = Some(ParallelEnd::Any) }
        /// A random node tries last the children that it started most lately, that many of them.
        fn no_repeat(count: u32) { no_repeat = Some(count) }
        /// Wherever a `run` would run the first brain, at any depth, it runs the second.
        fn replace(brain: impl Into<String>, substitute: impl Into<String>) { replace.add(brain, substitute.into()) }
    }
}

/// The decorators. They apply in a fixed order, whatever the order of the calls.
impl Node {
    builders! {
        /// Names the node for the debugger, breakpoints, saves and reloads.
        fn name(name: impl Into<String>) { name = Some(Label::Text(name.into())) }
        /// Gives no warning of that name for anything in this node.
        fn allow(warning: impl Into<String>) { allow.add(warning) }
        /// `let`: a name for a value that is read on entry, and kept while the node is active.
        fn bind(name: impl Into<String>, value: impl Into<Expression>) { lets.add(name, value.into()) }
        /// Aborts from above wait until the node ends.
        fn uninterruptible() { uninterruptible = true }
        /// `if`: fails the node on entry when the condition is false.
        fn only_if(condition: impl Into<Expression>) { only_if = Some(condition.into()) }
        /// `while`: the same, and stops the node when the condition turns false.
        fn only_while(condition: impl Into<Expression>) { only_while = Some(condition.into()) }
        /// Fails the node on entry for that long after it last ended.
        fn cooldown(seconds: impl Into<Seconds>) { cooldown = Some(CooldownUse::Plain(seconds.into())) }
        /// A cooldown that may run from another moment than the node's end.
        fn cooldown_with(cooldown: Cooldown) { cooldown = Some(CooldownUse::Full(cooldown)) }
        /// A cooldown that [`Asset::cooldown`](super::Asset::cooldown) declares.
        fn shared_cooldown(name: impl Into<String>) {
            cooldown = Some(CooldownUse::Shared { shared: name.into() })
        }
        /// The probability that the node is entered.
        fn chance(probability: impl Into<Expression>) { chance = Some(probability.into()) }
        /// Writes a key as the node ends, however it ends. [`Expression::NULL`] clears it.
        fn finally(key: impl Into<String>, value: impl Into<Expression>) { finally.add(key, value.into()) }
        /// Stops and fails the node after that long.
        fn timeout(seconds: impl Into<Seconds>) { timeout = Some(seconds.into()) }
        /// `result: invert`.
        fn invert() { result = Some(Rewrite::Invert) }
        /// `result: success`.
        fn always_succeed() { result = Some(Rewrite::Success) }
        /// `result: failure`.
        fn always_fail() { result = Some(Rewrite::Failure) }
        /// Runs the node until it has succeeded that many times, or fails.
        fn repeat(times: u32) { repeat = Some(Passes::Count(times)) }
        /// Runs the node until it fails.
        fn repeat_forever() { repeat = Some(Passes::Written("forever".into())) }
        /// As [`Self::repeat`], with an expression that is evaluated on entry.
        fn repeat_from(times: impl Into<String>) { repeat = Some(Passes::Written(times.into())) }
        /// Runs the node until it succeeds, that many times at most.
        fn retry(times: u32) { retry = Some(Passes::Count(times)) }
        /// Runs the node until it succeeds.
        fn retry_forever() { retry = Some(Passes::Written("forever".into())) }
        /// As [`Self::retry`], with an expression that is evaluated on entry.
        fn retry_from(times: impl Into<String>) { retry = Some(Passes::Written(times.into())) }
    }

    /// Adds something that the node holds while it is active. It takes all of its claims, or none.
    pub fn claim(mut self, claim: Claim) -> Self {
        self.claim = Some(claim.after(self.claim.take()));
        self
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
    builders! {
        /// On a tree's top node: adds a parameter to the tree.
        fn parameter(name: impl Into<String>, declared: Type) { params.add(name, declared.into()) }
        /// `loop`: a side branch of a parallel starts again when it ends.
        fn looping() { loops = true }
        /// The odds of a child of a random node, or the factor on an option's score.
        fn weight(weight: f64) { weight = Some(weight.into()) }
        /// The same for an option, as an expression.
        fn weight_from(weight: impl Into<Expression>) { weight = Some(weight.into()) }
        /// `go`: adds a transition out of a state.
        fn go(transition: Transition) { go.push(transition) }
        /// An option or a GOAP action exists once for each candidate of a list, a `ring(…)` or a `disc(…)`.
        fn for_each(variable: &str, list: &str) { for_each = Some(format!("{variable} in {list}")) }
        /// Adds a factor to an option's score.
        fn consider(name: impl Into<String>, consideration: Consideration) {
            consider.add(name, consideration)
        }
        /// An option of a higher tier beats every option of a lower one.
        fn tier(tier: i32) { tier = Some(tier) }
        /// Once this option runs, only a higher tier displaces it.
        fn hold() { hold = true }
        /// Adds facts that must hold before a GOAP action.
        fn needs(facts: impl IntoIterator<Item = impl Into<String>>) { needs.extend(texts(facts)) }
        /// Adds effects that a plan expects of a GOAP action.
        fn gives(effects: impl IntoIterator<Item = impl Into<String>>) { gives.extend(texts(effects)) }
        /// What a GOAP action adds to a plan's cost.
        fn cost(cost: impl Into<Expression>) { cost = Some(cost.into()) }
        /// Where a GOAP action leaves the agent. In the costs of later steps, `self` is there.
        fn at(position: impl Into<Expression>) { at = Some(position.into()) }
        /// Writes a GOAP action's effects to their keys when it succeeds.
        fn apply() { apply = true }
    }
}
