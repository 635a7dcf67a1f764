//! The keys, beliefs, slots and cooldowns that each node depends on, since an edit of those is one of the node.

use std::collections::{BTreeMap, HashMap};

use ai_core::Library;
use ai_core::internal::{Declaration, Survey};

/// By a name such as `key health`, what it is declared as, in JSON.
pub(super) type Declared = BTreeMap<String, String>;

pub(super) struct Declarations {
    survey: Survey,
    /// By `Declaration::what` and name, its place in the survey.
    places: HashMap<(&'static str, String), usize>,
}

impl Declarations {
    pub fn of(library: &Library) -> Self {
        let survey = Survey::of(library.sources());
        let names = survey.declarations.iter().map(|it| (it.what, it.entry.name().to_owned()));
        Self { places: names.zip(0..).collect(), survey }
    }

    /// For each node of the brain: what its own text names, apart from its children's, and what those name in turn.
    pub fn used_in(&self, brain: &str) -> Vec<Declared> {
        let nodes = self.survey.brains.iter().find(|(name, _)| name == brain).map_or(&[][..], |it| &it.1);
        let mut uses: Vec<Vec<usize>> =
            nodes.iter().map(|node| self.survey.uses_in(&node.span).collect()).collect();
        for node in nodes {
            if let Some(parent) = node.parent {
                let own = self.survey.uses_in(&node.span);
                uses[parent.index()].retain(|each| !own.contains(each));
            }
        }
        uses.into_iter().map(|uses| self.reached_from(uses)).collect()
    }

    fn reached_from(&self, mut uses: Vec<usize>) -> Declared {
        let mut declared = Declared::new();
        while let Some(used) = uses.pop().map(|place| &self.survey.uses[place]) {
            let Some(&place) = self.places.get(&(used.what, used.name.clone())) else { continue };
            let Declaration { what, entry } = &self.survey.declarations[place];
            if declared.insert(format!("{what} {}", used.name), entry.value.to_json()).is_none() {
                uses.extend(self.survey.uses_in(&entry.value.whole()));
            }
        }
        declared
    }
}
