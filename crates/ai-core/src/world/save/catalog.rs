//! The names that a save carries, and what each of them stands for in the library that opens it.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{self, Catalog, digest};
use super::nodes::NodeMatch;
use super::{SaveError, entry};
use crate::library::Library;
use crate::model::{self, BrainBody, Subject};
use crate::value::{ActionId, BrainId, CooldownId, KeyId, KeyScope};

fn scope_name(scope: KeyScope) -> &'static str {
    match scope {
        KeyScope::Agent => "agent",
        KeyScope::Group => "group",
        KeyScope::World => "world",
    }
}

/// Of the texts, and of the order in which the planner reads its facts.
fn fingerprint(library: &Library) -> u64 {
    let model = &library.0.model;
    let subjects = library.0.spaces.iter().flat_map(|space| space.subjects());
    let names = subjects.flat_map(|subject| match *subject {
        Subject::Key(key) => ["", &model.keys[key.index()].name],
        Subject::IsSet(key) => ["set", &model.keys[key.index()].name],
        Subject::Belief(belief) => ["", &model.beliefs[belief.index()].name],
    });
    let texts = library.sources().iter().map(|source| source.text());
    texts.chain(names).map(str::as_bytes).fold(0, digest)
}

impl format::Action {
    fn of(action: &model::Action) -> Self {
        let parameters =
            action.parameters.iter().map(|(name, declared)| (name.clone(), format::Type::of(declared)));
        Self { name: action.name.clone(), parameters: parameters.collect() }
    }
}

impl Catalog {
    /// With the nodes of the brains `in_use`.
    pub(super) fn of(library: &Library, in_use: &BTreeSet<u32>) -> Self {
        let model = &library.0.model;
        let key = |key: &model::Key| format::Key {
            name: key.name.clone(),
            declared: format::Type::of(&key.declared),
            scope: scope_name(key.scope).to_owned(),
            default: key.default.into(),
        };
        let brains = (0..).zip(&model.brains).map(|(index, brain)| {
            let nodes = in_use.contains(&index).then(|| super::nodes::list(&library.0, BrainId(index)));
            (brain.name.clone(), nodes.unwrap_or_default())
        });
        let cooldowns =
            model.cooldowns.iter().map(|each| (each.name.clone(), scope_name(each.scope).to_owned()));
        Self {
            fingerprint: fingerprint(library),
            keys: model.keys.iter().map(|declared| (!declared.retired).then(|| key(declared))).collect(),
            actions: model.actions.iter().map(format::Action::of).collect(),
            cooldowns: cooldowns.collect(),
            brains: brains.collect(),
        }
    }
}

pub(super) struct KeyMatch {
    pub id: KeyId,
    pub default: format::Value,
    /// For each saved enum value or field, its place now.
    pub members: Vec<Option<u32>>,
    pub has_same_members: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ActionMatch {
    pub id: ActionId,
    pub has_same_parameters: bool,
}

/// Each list follows the catalog's, with `None` for what the library lacks.
pub(super) struct Matching<'a> {
    pub library: &'a Library,
    pub catalog: &'a Catalog,
    /// Whether the save was made under another library.
    pub is_edited: bool,
    pub keys: Vec<Option<KeyMatch>>,
    actions: Vec<Option<ActionMatch>>,
    cooldowns: Vec<Option<CooldownId>>,
    brains: Vec<Option<NodeMatch<'a>>>,
}

impl<'a> Matching<'a> {
    pub(super) fn new(catalog: &'a Catalog, library: &'a Library) -> Result<Self, SaveError> {
        let model = &library.0.model;
        let keys = places(model.keys.iter().map(|key| (!key.retired).then_some(&key.name)));
        let keys = catalog.keys.iter().map(|saved| {
            let saved = saved.as_ref()?;
            let index = *keys.get(&*saved.name)?;
            match_key(saved, KeyId(index), &model.keys[index as usize])
        });

        let actions = places(model.actions.iter().map(|action| Some(&action.name)));
        let actions = catalog.actions.iter().map(|saved| {
            let id = ActionId(*actions.get(&*saved.name)?);
            let action = &model.actions[id.index()];
            Some(ActionMatch {
                id,
                has_same_parameters: !action.retired && *saved == format::Action::of(action),
            })
        });
        let actions: Vec<Option<ActionMatch>> = actions.collect();
        let unchanged = catalog.actions.iter().zip(&actions);
        let unchanged = unchanged.filter(|(_, now)| now.is_some_and(|now| now.has_same_parameters));
        let unchanged: BTreeSet<&str> = unchanged.map(|(saved, _)| &*saved.name).collect();

        let cooldowns = places(model.cooldowns.iter().map(|cooldown| Some(&cooldown.name)));
        let cooldowns = catalog.cooldowns.iter().map(|(name, scope)| {
            let id = CooldownId(*cooldowns.get(&**name)?);
            (scope_name(model.cooldowns[id.index()].scope) == scope).then_some(id)
        });

        let is_runnable = |brain: &model::Brain| matches!(brain.body, BrainBody::Runnable(_));
        let mut brains = places(model.brains.iter().map(|brain| is_runnable(brain).then_some(&brain.name)));
        // Each is matched once, so that a short save cannot ask for a large brain's tables many times over.
        let brains = catalog.brains.iter().map(|(name, nodes)| {
            let id = brains.remove(&**name).filter(|_| !nodes.is_empty());
            id.map(|id| NodeMatch::new(nodes, &library.0, BrainId(id), &unchanged)).transpose()
        });

        Ok(Self {
            library,
            catalog,
            is_edited: catalog.fingerprint != fingerprint(library),
            keys: keys.collect(),
            cooldowns: cooldowns.collect(),
            brains: brains.collect::<Result<_, _>>()?,
            actions,
        })
    }

    pub(super) fn key(&self, saved: u32) -> Result<Option<&KeyMatch>, SaveError> {
        entry(&self.keys, saved).map(Option::as_ref)
    }

    pub(super) fn action(&self, saved: u32) -> Result<Option<ActionMatch>, SaveError> {
        entry(&self.actions, saved).copied()
    }

    pub(super) fn cooldown(&self, saved: u32) -> Result<Option<CooldownId>, SaveError> {
        entry(&self.cooldowns, saved).copied()
    }

    pub(super) fn brain(&self, saved: u32) -> Result<Option<&NodeMatch<'a>>, SaveError> {
        entry(&self.brains, saved).map(Option::as_ref)
    }

    /// `self` comes and goes with the expressions that read it, and is no loss.
    pub(super) fn lost_keys(&self) -> Vec<String> {
        let lost = self.catalog.keys.iter().zip(&self.keys).filter(|(_, now)| now.is_none());
        lost.filter_map(|(saved, _)| Some(saved.as_ref()?.name.clone()))
            .filter(|name| name != "self")
            .collect()
    }
}

fn places<'a>(names: impl Iterator<Item = Option<&'a String>>) -> BTreeMap<&'a str, u32> {
    names.zip(0..).filter_map(|(name, place)| Some((name?.as_str(), place))).collect()
}

fn match_key(saved: &format::Key, id: KeyId, key: &model::Key) -> Option<KeyMatch> {
    let declared = format::Type::of(&key.declared);
    if saved.declared.kind != declared.kind || saved.scope != scope_name(key.scope) {
        return None;
    }
    let members = places(declared.members.iter().map(Some));
    Some(KeyMatch {
        id,
        default: saved.default,
        members: saved.declared.members.iter().map(|name| members.get(&**name).copied()).collect(),
        has_same_members: saved.declared == declared,
    })
}
