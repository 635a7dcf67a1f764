use super::allowed::Allowed;
use super::declarations::{CooldownUse, Declaration};
use super::named::Named;
use super::{Action, Cooldown, Domain, Expression, Node, Rule, Senses, Slot, Team, Type, UtilitySet};
use crate::document::Source;

/// The version of the asset format, which each file states as `wily`.
pub(crate) const FORMAT_VERSION: u32 = 1;

definition! {
    /// One asset file. Several may load as one library.
    pub struct Asset {
        required {
            /// The version of the format.
            #[cfg_attr(feature = "schema", schemars(range(min = 1, max = FORMAT_VERSION)))]
            wily: u32,
        }
        optional {
            /// Where an editor finds this schema.
            #[serde(rename = "$schema")]
            schema: Option<String>,
            /// The warnings that are not given for anything written in this file.
            allow: Allowed,
            /// The blackboard.
            keys: Named<Declaration>,
            /// Named conditions.
            beliefs: Named<Expression>,
            /// What the host performs.
            actions: Named<Action>,
            /// Cooldowns that several nodes or agents share.
            cooldowns: Named<CooldownUse>,
            /// What agents claim places of.
            slots: Named<Option<Slot>>,
            /// Behaviour trees.
            trees: Named<Node>,
            /// Utility sets.
            utility: Named<UtilitySet>,
            /// GOAP domains.
            goap: Named<Domain>,
            /// Teams, and how each regards the others.
            teams: Named<Option<Team>>,
            /// Profiles of senses, which the host gives to agents.
            senses: Named<Senses>,
            /// What must be true, by brain and then by name.
            rules: Named<Named<Rule>>,
        }
    }
}

impl Default for Asset {
    fn default() -> Self {
        Self::with_required(FORMAT_VERSION)
    }
}

impl Asset {
    /// An asset with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    builders! {
        /// Gives no warning of that name for anything in this asset.
        fn allow(warning: impl Into<String>) { allow.add(warning) }
        /// Declares a key.
        fn key(name: impl Into<String>, declared: Type) { keys.add(name, declared.into()) }
        /// Names a condition.
        fn belief(name: impl Into<String>, condition: impl Into<Expression>) {
            beliefs.add(name, condition.into())
        }
        /// Declares an action of the host's.
        fn action(name: impl Into<String>, action: Action) { actions.add(name, action) }
        /// Declares a cooldown for [`Node::shared_cooldown`].
        fn cooldown(name: impl Into<String>, cooldown: Cooldown) {
            cooldowns.add(name, CooldownUse::Full(cooldown))
        }
        /// Declares a slot for [`Node::claim`].
        fn slot(name: impl Into<String>, slot: Slot) { slots.add(name, Some(slot)) }
        /// Adds a behaviour tree.
        fn tree(name: impl Into<String>, top: Node) { trees.add(name, top) }
        /// Adds a utility set.
        fn utility(name: impl Into<String>, set: UtilitySet) { utility.add(name, set) }
        /// Adds a GOAP domain.
        fn goap(name: impl Into<String>, domain: Domain) { goap.add(name, domain) }
        /// Declares a team.
        fn team(name: impl Into<String>, team: Team) { teams.add(name, Some(team)) }
        /// Adds a profile of senses.
        fn senses(name: impl Into<String>, profile: Senses) { senses.add(name, profile) }
        /// States all that must be true of a brain, each rule with its name.
        fn rules(brain: impl Into<String>, named: impl IntoIterator<Item = (impl Into<String>, Rule)>) {
            rules.add(brain, named.into_iter().collect())
        }
    }

    /// The asset as JSON text, named `asset.json`. Its errors quote the lines of that text.
    pub fn to_source(&self) -> Source {
        // Every name is a string, so serialising cannot fail.
        Source::new("asset.json", serde_json::to_string_pretty(self).unwrap_or_default())
    }
}
