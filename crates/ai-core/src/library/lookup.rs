//! From names to ids, and back.

use super::{Key, KeyType, Library};
use crate::document::nearest_spelling;
use crate::model::{self, BrainStatus, Index};
use crate::value::{ActionId, BrainId, KeyId, KeyScope, NodeId, SensesId, TeamId, Value, ValueType};

/// A name that the library does not have, or not with that type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LookupError {
    /// Nothing of that kind has the name.
    #[error("there is no {what} named `{name}`{}", suggestion.as_ref().map_or(String::new(), |near| format!("; did you mean `{near}`?")))]
    #[non_exhaustive]
    Unknown {
        /// Such as "key" or "brain".
        what: &'static str,
        /// As it was given, or the start of it.
        name: String,
        /// The nearest valid spelling.
        suggestion: Option<String>,
    },
    /// The key has another type.
    #[error("the key `{name}` is of type {declared}, not {wanted}")]
    #[non_exhaustive]
    WrongType {
        /// The key's.
        name: String,
        /// In the asset.
        declared: ValueType,
        /// By the caller.
        wanted: ValueType,
    },
}

impl LookupError {
    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let name: String = name.chars().take(crate::limits::MAX_NAME_LENGTH).collect();
        Self::Unknown { what, suggestion: nearest_spelling(&name, known).map(str::to_owned), name }
    }

    /// The place of `name` among `names`.
    pub(crate) fn position<'a>(
        what: &'static str,
        name: &str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<usize, Self> {
        names.clone().position(|known| known == name).ok_or_else(|| Self::unknown(what, name, names))
    }
}

fn find(index: &Index, what: &'static str, name: &str) -> Result<usize, LookupError> {
    index.get(name).copied().ok_or_else(|| LookupError::unknown(what, name, index.keys().map(String::as_str)))
}

impl Library {
    /// A handle for reading and writing the key as a `T`.
    pub fn key<T: KeyType>(&self, name: &str) -> Result<Key<T>, LookupError> {
        let id = self.key_id(name)?;
        match self.0.layout.place(id).kind {
            ValueType::Trigger if T::TYPE == ValueType::Bool => Ok(Key::new(id)),
            declared if declared == T::TYPE => Ok(Key::new(id)),
            declared => Err(LookupError::WrongType { name: name.to_owned(), declared, wanted: T::TYPE }),
        }
    }

    /// The key of that name, whatever its type.
    pub fn key_id(&self, name: &str) -> Result<KeyId, LookupError> {
        find(&self.0.names.keys, "key", name).map(KeyId::from_index)
    }

    /// The action of that name.
    pub fn action(&self, name: &str) -> Result<ActionId, LookupError> {
        find(&self.0.names.actions, "action", name).map(ActionId::from_index)
    }

    /// The tree, utility set or GOAP domain of that name.
    pub fn brain(&self, name: &str) -> Result<BrainId, LookupError> {
        find(&self.0.names.brains, "brain", name).map(BrainId::from_index)
    }

    /// The team of that name.
    pub fn team(&self, name: &str) -> Result<TeamId, LookupError> {
        find(&self.0.names.teams, "team", name).map(TeamId::from_index)
    }

    /// The sense profile of that name.
    pub fn senses(&self, name: &str) -> Result<SensesId, LookupError> {
        find(&self.0.names.senses, "sense profile", name).map(SensesId::from_index)
    }

    /// A team's name, or nothing for an id that is not this library's or that a reload has removed.
    pub fn team_name(&self, id: TeamId) -> &str {
        self.0.model.senses.teams.get(id.index()).filter(|team| !team.retired).map_or("", |team| &team.name)
    }

    /// A sense profile's name, or nothing for an id that is not this library's or that a reload has removed.
    pub fn senses_name(&self, id: SensesId) -> &str {
        let profile = self.0.model.senses.profiles.get(id.index());
        profile.filter(|profile| !profile.retired).map_or("", |profile| &profile.name)
    }

    /// One of an enum key's values. Like an id, it keeps its meaning through a reload.
    pub fn enum_value(&self, key: KeyId, name: &str) -> Result<Value, LookupError> {
        let values = self.key_info(key).map_or(&[][..], KeyInfo::values);
        let live = || (0..).zip(values).filter(|(_, value)| !value.is_empty());
        let found = live().find(|(_, value)| *value == name).map(|(number, _)| Value::Enum(number));
        found.ok_or_else(|| LookupError::unknown("enum value", name, live().map(|(_, value)| value.as_str())))
    }

    /// The keys, in the order declared. `self` is among them if an expression reads it.
    pub fn keys(&self) -> impl Iterator<Item = KeyInfo<'_>> {
        (0..self.0.model.keys.len()).filter_map(|index| self.key_info(KeyId::from_index(index)))
    }

    /// The actions, in the order declared.
    pub fn actions(&self) -> impl Iterator<Item = ActionInfo<'_>> {
        let actions =
            (0..self.0.model.actions.len()).filter_map(|index| self.action_info(ActionId::from_index(index)));
        actions.filter(|info| !info.action.retired)
    }

    /// The brains and their names.
    pub fn brains(&self) -> impl Iterator<Item = (BrainId, &str)> {
        let in_use =
            self.0.model.brains.iter().enumerate().filter(|(_, brain)| brain.status != BrainStatus::Retired);
        in_use.map(|(index, brain)| (BrainId::from_index(index), brain.name.as_str()))
    }

    /// The teams and their names.
    pub fn teams(&self) -> impl Iterator<Item = (TeamId, &str)> {
        let in_use = self.0.model.senses.teams.iter().enumerate().filter(|(_, team)| !team.retired);
        in_use.map(|(index, team)| (TeamId::from_index(index), team.name.as_str()))
    }

    /// The sense profiles and their names.
    pub fn sense_profiles(&self) -> impl Iterator<Item = (SensesId, &str)> {
        let in_use = self.0.model.senses.profiles.iter().enumerate().filter(|(_, profile)| !profile.retired);
        in_use.map(|(index, profile)| (SensesId::from_index(index), profile.name.as_str()))
    }

    /// A key's declaration.
    pub fn key_info(&self, id: KeyId) -> Option<KeyInfo<'_>> {
        self.0.model.keys.get(id.index()).filter(|key| !key.retired).map(|key| KeyInfo { id, key })
    }

    /// An action's declaration. One that a reload has removed keeps its name, for the Stops that name it.
    pub fn action_info(&self, id: ActionId) -> Option<ActionInfo<'_>> {
        self.0.model.actions.get(id.index()).map(|action| ActionInfo { id, action })
    }

    /// An action's name, or nothing for an id that is not this library's.
    pub fn action_name(&self, id: ActionId) -> &str {
        self.action_info(id).map_or("", ActionInfo::name)
    }

    /// A key's name, or nothing for an id that is not this library's.
    pub fn key_name(&self, id: impl Into<KeyId>) -> &str {
        self.0.model.keys.get(id.into().index()).map_or("", |key| &key.name)
    }

    /// A brain's name, or nothing for an id that is not this library's.
    pub fn brain_name(&self, id: BrainId) -> &str {
        self.0.model.brains.get(id.index()).map_or("", |brain| &brain.name)
    }

    /// The path by which a save or a reload knows a node or a goal, such as `hunt/do:move_to`.
    pub fn node_path(&self, brain: BrainId, node: NodeId) -> Option<String> {
        self.0.model.brains.get(brain.index())?;
        self.0.paths(brain).text(node)
    }

    /// The node or goal that has that path.
    pub fn node_at(&self, brain: BrainId, path: &str) -> Option<NodeId> {
        self.0.model.brains.get(brain.index())?;
        let paths = self.0.paths(brain);
        let candidates = (0..).zip(&paths.steps).filter(|(_, step)| path.contains(&*step.label));
        candidates.map(|(index, _)| NodeId(index)).find(|node| paths.text(*node).as_deref() == Some(path))
    }
}

/// A key's declaration.
#[derive(Clone, Copy, Debug)]
pub struct KeyInfo<'a> {
    id: KeyId,
    key: &'a model::Key,
}

impl<'a> KeyInfo<'a> {
    /// Its id.
    pub fn id(self) -> KeyId {
        self.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        &self.key.name
    }

    /// Its type.
    pub fn kind(self) -> ValueType {
        self.key.declared.kind
    }

    /// Who shares it.
    pub fn scope(self) -> KeyScope {
        self.key.scope
    }

    /// Its value before anything writes it.
    pub fn default_value(self) -> Value {
        self.key.default
    }

    /// Whether the world asks the host for it.
    pub fn is_asked(self) -> bool {
        self.key.ask.is_some()
    }

    /// An enum's values, by number. One that a reload has removed keeps its place, with an empty name.
    pub fn values(self) -> &'a [String] {
        &self.key.declared.values
    }

    /// A list's fields, in the order of a candidate's. One that a reload has removed keeps its place, with an empty name.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a str, ValueType)> + Clone {
        self.key.declared.fields.iter().map(|(name, kind)| (name.as_str(), *kind))
    }

    /// The values of the enum field in that place, as [`Self::values`] gives a key's.
    pub fn field_values(self, field: usize) -> &'a [String] {
        self.key.declared.field_types.get(field).map_or(&[], |declared| &declared.values)
    }

    /// Each field's name, type and enum values, as `Reader::candidates` takes them.
    #[doc(hidden)]
    pub fn field_types(self) -> impl Iterator<Item = (&'a str, ValueType, &'a [String])> {
        self.fields().enumerate().map(move |(place, (name, kind))| (name, kind, self.field_values(place)))
    }

    /// A question's parameters, in the order of its arguments. Any other key has none.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = (&'a str, ValueType)> + Clone {
        self.key.parameters.iter().map(|(name, declared)| (name.as_str(), declared.kind))
    }

    /// The values of the enum parameter in that place, as [`Self::values`] gives a key's.
    pub fn parameter_values(self, parameter: usize) -> &'a [String] {
        self.key.parameters.get(parameter).map_or(&[], |(_, declared)| &declared.values)
    }
}

/// An action's declaration.
#[derive(Clone, Copy, Debug)]
pub struct ActionInfo<'a> {
    id: ActionId,
    action: &'a model::Action,
}

impl<'a> ActionInfo<'a> {
    /// Its id.
    pub fn id(self) -> ActionId {
        self.id
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        &self.action.name
    }

    /// Its parameters, in the order of a command's arguments. One that a reload has removed keeps its place, with an
    /// empty name and an unset argument.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = (&'a str, ValueType)> + Clone {
        self.action.parameters.iter().map(|(name, declared)| (name.as_str(), declared.kind))
    }

    /// The values of the enum parameter in that place, as [`KeyInfo::values`] has a key's.
    pub fn parameter_values(self, parameter: usize) -> &'a [String] {
        self.action.parameters.get(parameter).map_or(&[], |(_, declared)| &declared.values)
    }

    /// Whether its Stops must be acknowledged.
    pub fn stops_slowly(self) -> bool {
        self.action.slow_stop.is_some()
    }
}
