//! The names that a save carries, and what each of them stands for in the library that opens it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::declarations::{ActionMatch, KeyMatch, places};
use super::format::{self, Catalog, State, Traps};
use super::nodes::{Fate, NodeMatch};
use super::{SaveResult, entry};
use crate::library::Library;
use crate::model::{self, BrainStatus};
use crate::value::{ActionId, Added, BrainId, CooldownId, KeyId};

impl format::Action {
    fn of(action: &model::Action) -> Self {
        let parameters =
            action.parameters.iter().map(|(name, declared)| (name.clone(), format::Type::of(declared)));
        Self { name: action.name.clone(), parameters: parameters.collect() }
    }
}

impl Catalog {
    /// With the nodes of the brains that have an agent or a trap.
    pub(super) fn of(library: &Library, mut in_use: BTreeSet<u32>, traps: &Traps) -> Self {
        let model = &library.0.model;
        let fingerprint = library.0.meaning_with(in_use.iter().map(|brain| BrainId(*brain)));
        in_use.extend(traps.traps.iter().map(|trap| trap.brain));
        let key = |key: &model::Key| format::Key {
            name: key.name.clone(),
            declared: format::Type::of(&key.declared),
            scope: key.scope.name().to_owned(),
            default: key.default.into(),
        };
        let brains = (0..).zip(&model.brains).map(|(index, brain)| {
            let nodes = in_use.contains(&index).then(|| super::nodes::list(&library.0, BrainId(index)));
            (brain.name.clone(), nodes.unwrap_or_default())
        });
        let cooldowns = model.cooldowns.iter().map(|each| (each.name.clone(), each.scope.name().to_owned()));
        Self {
            fingerprint,
            keys: model.keys.iter().map(|declared| (!declared.retired).then(|| key(declared))).collect(),
            actions: model.actions.iter().map(format::Action::of).collect(),
            cooldowns: cooldowns.collect(),
            brains: brains.collect(),
            precedence: Added(Some(library.0.precedence.names.clone())),
        }
    }
}

/// Each list follows the catalog's, with `None` for what the library lacks.
pub(super) struct Matching<'a> {
    pub library: &'a Library,
    pub catalog: &'a Catalog,
    /// Whether the agents might decide otherwise than under the library that the save was made with.
    pub is_edited: bool,
    pub keys: Rc<[Option<KeyMatch>]>,
    actions: Vec<Option<Rc<ActionMatch>>>,
    cooldowns: Vec<Option<CooldownId>>,
    brains: Vec<Option<NodeMatch<'a>>>,
}

impl<'a> Matching<'a> {
    /// `earlier` is the library that the catalog was made from, if that is at hand.
    pub(super) fn new(
        catalog: &'a Catalog,
        state: &State,
        library: &'a Library,
        earlier: Option<&'a Library>,
    ) -> SaveResult<Self> {
        // Each name is matched once, so that a short save cannot ask for large tables many times over.
        let model = &library.0.model;
        let mut keys = places(model.keys.iter().map(|key| (!key.retired).then_some(&key.name)));
        let keys = catalog.keys.iter().map(|saved| {
            let saved = saved.as_ref()?;
            let id = KeyId(keys.remove(&*saved.name)?);
            KeyMatch::new(saved, id, &model.keys[id.index()])
        });
        let keys: Rc<[_]> = keys.collect();

        let mut actions = places(model.actions.iter().map(|action| Some(&action.name)));
        let actions = catalog.actions.iter().map(|saved| {
            let id = ActionId(actions.remove(&*saved.name)?);
            Some(Rc::new(ActionMatch::new(saved, id, &model.actions[id.index()])))
        });
        let actions: Vec<_> = actions.collect();
        let named = catalog.actions.iter().zip(&actions);
        let named: BTreeMap<_, _> =
            named.filter_map(|(saved, now)| Some((&*saved.name, now.as_ref()?))).collect();

        let cooldowns = places(model.cooldowns.iter().map(|cooldown| Some(&cooldown.name)));
        let cooldowns = catalog.cooldowns.iter().map(|(name, scope)| {
            let id = CooldownId(*cooldowns.get(&**name)?);
            (model.cooldowns[id.index()].scope.name() == scope).then_some(id)
        });

        let is_runnable = |brain: &model::Brain| brain.status == BrainStatus::Runnable;
        let mut brains = places(model.brains.iter().map(|brain| is_runnable(brain).then_some(&brain.name)));
        let brains = (0..).zip(&catalog.brains).map(|(saved, (name, nodes))| {
            let id = brains.remove(&**name).filter(|_| !nodes.is_empty());
            let earlier = || earlier.map(|earlier| earlier.0.meaning(BrainId(saved)));
            id.map(|id| NodeMatch::new(nodes, earlier(), &library.0, BrainId(id), &keys, &named)).transpose()
        });
        let (cooldowns, brains) = (cooldowns.collect(), brains.collect::<Result<_, _>>()?);

        let mut matching = Self { library, catalog, is_edited: false, keys, actions, cooldowns, brains };
        matching.is_edited = !catalog.is_of(library, state)?
            || !matching.spoiled_keys(state)?.is_empty()
            || matching.spoils_arguments(state)?;
        Ok(matching)
    }

    pub(super) fn key(&self, saved: u32) -> SaveResult<Option<&KeyMatch>> {
        entry(&self.keys, saved).map(Option::as_ref)
    }

    pub(super) fn action(&self, saved: u32) -> SaveResult<Option<&ActionMatch>> {
        entry(&self.actions, saved).map(Option::as_deref)
    }

    pub(super) fn cooldown(&self, saved: u32) -> SaveResult<Option<CooldownId>> {
        entry(&self.cooldowns, saved).copied()
    }

    pub(super) fn brain(&self, saved: u32) -> SaveResult<Option<&NodeMatch<'a>>> {
        entry(&self.brains, saved).map(Option::as_ref)
    }

    /// Those that are gone or spoiled. `self` comes and goes with the expressions that read it, and is no loss.
    pub(super) fn lost_keys(&self, state: &State) -> SaveResult<Vec<String>> {
        let spoiled = self.spoiled_keys(state)?;
        let keys = (0..).zip(self.catalog.keys.iter().zip(self.keys.iter()));
        let lost = keys.filter(|(place, (_, now))| now.is_none() || spoiled.binary_search(place).is_ok());
        let names = lost.filter_map(|(_, (saved, _))| Some(saved.as_ref()?.name.clone()));
        Ok(names.filter(|name| name != "self").collect())
    }

    /// Whether an action is running with an enum value that is gone.
    fn spoils_arguments(&self, state: &State) -> SaveResult<bool> {
        if self.actions.iter().flatten().any(|action| action.is_lossy()) {
            for format::Agent { brain, .. } in &state.agents {
                let fates = self.brain(brain.brain)?.map(|nodes| nodes.fates(brain)).transpose()?;
                if fates.iter().flatten().any(|fate| *fate != Fate::Stays) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
