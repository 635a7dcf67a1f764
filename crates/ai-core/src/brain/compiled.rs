//! All that worlds, agents and threads share of a library.

use std::sync::OnceLock;

use super::{BrainMeaning, Codes, Paths};
use crate::brain::kinds::DomainOp;
use crate::brain::program::{Layout, NO_OP, Program};
use crate::check::Checked;
use crate::document::{Diagnostic, Source};
use crate::model::{Model, Names, Precedence};
use crate::planner::SearchSpace;
use crate::value::BrainId;
use crate::value::limits::MAX_FILE_BYTES;

/// Units of search that posing a problem costs, beyond one for each fact and action.
const POSING_OVERHEAD: u64 = 16;

pub(crate) struct Compiled {
    pub model: Model,
    pub precedence: Precedence,
    pub layout: Layout,
    /// By brain.
    pub programs: Vec<Program>,
    /// By domain.
    pub spaces: Vec<SearchSpace>,
    /// Whether any brain has a set that is scored in batches.
    pub scores_in_batches: bool,
    /// Whether any brain has keys that are worth fetching ahead of a think.
    pub has_likely_reads: bool,
    /// Whether any brain plans, or chooses among candidates.
    pub has_long_thinks: bool,
    /// Whether any brain [needs upkeep](Program::needs_upkeep).
    pub needs_upkeep: bool,
    /// Whether any domain costs its later steps from other places.
    pub has_places: bool,
    pub largest_block: u32,
    /// Whether any brain writes what other agents read.
    pub writes_shared: bool,
    pub writes_world: bool,
    /// Whether any brain writes a key that senses do, as is supposed without fast paths.
    pub writes_bound_keys: bool,
    pub fast_paths: bool,
    /// By brain. These six are worked out when first needed.
    paths: Vec<OnceLock<Paths>>,
    meanings: Vec<OnceLock<BrainMeaning>>,
    #[cfg(feature = "debug")]
    used_keys: Vec<OnceLock<Vec<crate::value::KeyId>>>,
    meaning_of_senses: OnceLock<u64>,
    bare_texts: OnceLock<Vec<String>>,
    codes: OnceLock<Codes>,
    pub names: Names,
    pub sources: Vec<Source>,
    pub warnings: Vec<Diagnostic>,
}

impl Compiled {
    /// Without `fast_paths`, every think is worked out in full.
    pub(crate) fn new(
        precedence: Precedence,
        Checked { model, warnings }: Checked,
        sources: &[Source],
        fast_paths: bool,
    ) -> Self {
        let mut layout = Layout::new(&model, &precedence);
        layout.places.iter_mut().for_each(|place| place.is_plain &= fast_paths);
        let programs =
            model.brains.iter().map(|brain| Program::compile(&brain.nodes, &model, &layout, fast_paths));
        let mut programs: Vec<Program> = programs.collect();
        // An agent that a reload has left with no brain counts as having the first, until it is removed.
        programs.resize_with(programs.len().max(1), Program::default);
        let spaces =
            model.domains.iter().map(|rules| SearchSpace::with_precedence(rules, &model.keys, &precedence));
        let spaces: Vec<_> = spaces.collect();
        for program in &mut programs {
            let size = |domain: &DomainOp| {
                let space = &spaces[domain.rules.index()];
                domain.state_length(space) + space.cost_count()
            };
            program.posing_work =
                program.domains().map(size).max().map_or(0, |size| POSING_OVERHEAD + size as u64);
        }
        Self {
            has_places: spaces.iter().any(|space| space.places.count() > 0),
            has_long_thinks: !spaces.is_empty()
                || programs.iter().any(|program| !program.variables.is_empty()),
            spaces,
            has_likely_reads: programs.iter().any(|program| !program.likely_read.is_empty()),
            needs_upkeep: programs.iter().any(|program| program.needs_upkeep),
            largest_block: programs.iter().map(|program| program.slots.size).max().unwrap_or(0),
            scores_in_batches: programs.iter().flat_map(|it| &it.ops).any(|op| op.links.scored_by != NO_OP),
            writes_shared: programs.iter().any(|program| program.writes_shared),
            writes_bound_keys: !fast_paths
                || programs.iter().flat_map(|it| &it.written).any(|key| layout.place(*key).is_bound),
            writes_world: programs.iter().any(|program| program.writes_world),
            fast_paths,
            paths: programs.iter().map(|_| OnceLock::new()).collect(),
            meanings: programs.iter().map(|_| OnceLock::new()).collect(),
            #[cfg(feature = "debug")]
            used_keys: programs.iter().map(|_| OnceLock::new()).collect(),
            meaning_of_senses: OnceLock::new(),
            bare_texts: OnceLock::new(),
            codes: OnceLock::new(),
            precedence,
            names: Names::of(&model),
            sources: sources.to_vec(),
            model,
            layout,
            programs,
            warnings,
        }
    }

    #[inline(always)]
    pub(crate) fn program(&self, brain: BrainId) -> &Program {
        &self.programs[brain.index()]
    }

    pub(crate) fn paths(&self, brain: BrainId) -> &Paths {
        self.paths[brain.index()].get_or_init(|| Paths::of(&self.model, brain))
    }

    pub(crate) fn meaning(&self, brain: BrainId) -> &BrainMeaning {
        self.meanings[brain.index()].get_or_init(|| BrainMeaning::of(&self.model, brain))
    }

    /// The keys that a brain reads or writes, in order.
    #[cfg(feature = "debug")]
    pub(crate) fn used_keys(&self, brain: BrainId) -> &[crate::value::KeyId] {
        self.used_keys[brain.index()].get_or_init(|| {
            let mut keys = std::collections::BTreeSet::new();
            for node in self.model.nodes(brain) {
                let footprint = crate::check::Footprint::of(node, &self.model);
                footprint
                    .expressions
                    .iter()
                    .for_each(|(_, expr)| expr.for_each_key(&mut |key| _ = keys.insert(key)));
                keys.extend(footprint.written);
            }
            keys.into_iter().collect()
        })
    }

    pub(crate) fn meaning_of_senses(&self) -> u64 {
        *self.meaning_of_senses.get_or_init(|| super::meaning::of_senses(&self.model))
    }

    pub(crate) fn codes(&self) -> &Codes {
        self.codes.get_or_init(|| Codes::of(self))
    }

    /// The sources as JSON, which has none of their comments and loads in a build without YAML.
    pub(crate) fn bare_texts(&self) -> &[String] {
        let bare = |source: &Source| {
            let json = crate::document::Reader::new().parse(source).map(|root| root.to_json());
            json.filter(|json| json.len() <= MAX_FILE_BYTES).unwrap_or_else(|| source.text().to_owned())
        };
        self.bare_texts.get_or_init(|| self.sources.iter().map(bare).collect())
    }
}
