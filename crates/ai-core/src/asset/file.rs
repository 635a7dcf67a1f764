use super::declarations::{CooldownUse, Declaration};
use super::named::Named;
use super::{Action, Cooldown, Domain, Expression, Node, Senses, Team, Type, UtilitySet};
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
            /// The blackboard.
            keys: Named<Declaration>,
            /// Named conditions.
            beliefs: Named<Expression>,
            /// What the host performs.
            actions: Named<Action>,
            /// Cooldowns that several nodes or agents share.
            cooldowns: Named<CooldownUse>,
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

    /// Declares a key.
    pub fn key(mut self, name: impl Into<String>, declared: Type) -> Self {
        self.keys.add(name, declared.into());
        self
    }

    /// Names a condition.
    pub fn belief(mut self, name: impl Into<String>, condition: impl Into<Expression>) -> Self {
        self.beliefs.add(name, condition.into());
        self
    }

    /// Declares an action of the host's.
    pub fn action(mut self, name: impl Into<String>, action: Action) -> Self {
        self.actions.add(name, action);
        self
    }

    /// Declares a cooldown for [`Node::shared_cooldown`].
    pub fn cooldown(mut self, name: impl Into<String>, cooldown: Cooldown) -> Self {
        self.cooldowns.add(name, CooldownUse::Full(cooldown));
        self
    }

    /// Adds a behaviour tree.
    pub fn tree(mut self, name: impl Into<String>, top: Node) -> Self {
        self.trees.add(name, top);
        self
    }

    /// Adds a utility set.
    pub fn utility(mut self, name: impl Into<String>, set: UtilitySet) -> Self {
        self.utility.add(name, set);
        self
    }

    /// Adds a GOAP domain.
    pub fn goap(mut self, name: impl Into<String>, domain: Domain) -> Self {
        self.goap.add(name, domain);
        self
    }

    /// Declares a team.
    pub fn team(mut self, name: impl Into<String>, team: Team) -> Self {
        self.teams.add(name, Some(team));
        self
    }

    /// Adds a profile of senses.
    pub fn senses(mut self, name: impl Into<String>, profile: Senses) -> Self {
        self.senses.add(name, profile);
        self
    }

    /// The asset as JSON text, named `asset.json`. Its errors quote the lines of that text.
    pub fn to_source(&self) -> Source {
        // Every name is a string, so serialising cannot fail.
        Source::new("asset.json", serde_json::to_string_pretty(self).unwrap_or_default())
    }
}
