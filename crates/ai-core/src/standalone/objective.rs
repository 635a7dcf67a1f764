//! A goal made ready to plan for.

use std::sync::Arc;

use super::PlanError;
use super::costs::Varying;
use crate::check;
use crate::document::{Item, Reader, Source};
use crate::library::{Library, LookupError};
use crate::limits::MAX_DOMAIN_FACTS;
use crate::model::{BrainStatus, Domain, DomainInputs, DomainRules, Fact, GoalRule, KindData, children};
use crate::planner::SearchSpace;
use crate::value::NodeId;

/// Facts to make true with the actions of one GOAP domain.
///
/// Making one resolves every name and builds the search's tables, so make it once. A clone shares them, and any
/// number of threads may plan for it at a time.
#[derive(Clone, Debug)]
pub struct Objective(pub(super) Arc<Prepared>);

#[derive(Debug)]
pub(super) struct Prepared {
    pub library: Library,
    /// The domain's actions, with this as their one goal.
    pub rules: DomainRules,
    pub inputs: DomainInputs,
    pub space: SearchSpace,
    /// By action; NaN for those in `varying`.
    pub fixed_costs: Vec<f64>,
    /// The actions whose cost or gate depends on the situation, in order.
    pub varying: Vec<Varying>,
}

impl Objective {
    /// What one of the domain's goals wants. Its `priority`, `if` and `while` play no part.
    pub fn for_goal(library: &Library, domain: &str, goal: &str) -> Result<Self, PlanError> {
        let domain = find_domain(library, domain)?;
        let goals = &library.0.model.domains[domain.rules.index()].goals;
        let index = LookupError::position("goal", goal, goals.iter().map(|goal| &*goal.name))?;
        Self::new(library, domain, goals[index].want.clone(), (*domain.inputs).clone())
    }

    /// Facts written as in `want`, about any of the library's keys and beliefs.
    pub fn for_facts(
        library: &Library,
        domain: &str,
        facts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, PlanError> {
        let domain = find_domain(library, domain)?;
        let items = facts.into_iter().map(|text| Item::from_text(&Source::new("fact", text.as_ref())));
        let (mut reader, items) = (Reader::new(), items.collect::<Vec<_>>());
        let wanted = check::wanted(&library.0.model, domain, &mut reader, &items);
        let (want, inputs) = reader.finish_with(wanted)?;
        Self::new(library, domain, want, inputs)
    }

    pub(super) fn new(
        library: &Library,
        domain: &Domain,
        want: Vec<Fact>,
        inputs: DomainInputs,
    ) -> Result<Self, PlanError> {
        if want.len() > MAX_DOMAIN_FACTS {
            return Err(PlanError::TooManyFacts);
        }
        let model = &library.0.model;
        let DomainRules { brain, actions, .. } = &model.domains[domain.rules.index()];
        let goals = vec![GoalRule { name: Arc::default(), want }];
        let rules = DomainRules { brain: *brain, goals, actions: actions.clone() };
        let (nodes, mut fixed_costs, mut varying) = (model.nodes(*brain), Vec::new(), Vec::new());
        for (action, node) in domain.actions.iter().zip(children(nodes, NodeId(0)).skip(domain.goals.len())) {
            let gate = &nodes[node.index()].decorators.gate;
            let cost = action.fixed_cost(&actions[fixed_costs.len()], gate.as_ref());
            if cost.is_nan() {
                let gate = gate.clone().unwrap_or_default();
                varying.push(Varying { index: fixed_costs.len(), action: action.clone(), gate });
            }
            fixed_costs.push(cost);
        }
        let (library, space) = (library.clone(), SearchSpace::new(&rules, &model.keys));
        Ok(Self(Arc::new(Prepared { library, rules, inputs, space, fixed_costs, varying })))
    }
}

impl Library {
    /// The name of each GOAP domain, with those of its goals.
    pub fn domains(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let domains = self.0.model.domains.iter();
        domains.map(|rules| (self.brain_name(rules.brain), rules.goals.iter().map(|goal| &*goal.name)))
    }
}

pub(super) fn find_domain<'a>(library: &'a Library, name: &str) -> Result<&'a Domain, PlanError> {
    let unknown = || LookupError::unknown("GOAP domain", name, library.domains().map(|(name, _)| name));
    let model = &library.0.model;
    let mut brains = model.domains.iter().map(|rules| &model.brains[rules.brain.index()]);
    let brain = brains.find(|brain| brain.name == name).ok_or_else(unknown)?;
    if let BrainStatus::NeedsArgument(parameter) = &brain.status {
        return Err(PlanError::NeedsArgument { domain: name.to_owned(), parameter: parameter.clone() });
    }
    let Some(KindData::Goap(domain)) = brain.nodes.first().map(|root| &root.data) else {
        return Err(unknown().into());
    };
    Ok(domain)
}
