//! Keys and lists, by name.

use ai_core::{Candidate, KeyInfo, Library, Owner, Value, ValueType};
use anyhow::{Context, Result, bail};
use godot::prelude::*;

use super::{Declared, Host};

impl Host {
    /// Lends a key's declaration, with the world free to be borrowed.
    pub fn with_key<T>(&self, name: &str, call: impl FnOnce(KeyInfo<'_>) -> Result<T>) -> Result<T> {
        let library: Library = self.library();
        call(library.key_info(library.key_id(name)?).context("the key is gone")?)
    }

    pub fn write(&self, owner: Owner, key: KeyInfo<'_>, given: &Variant) -> Result<()> {
        if key.kind() != ValueType::List {
            let value = self.value(Declared::key(key), given)?;
            return Ok(self.world.borrow_mut().set_value(owner, key.id(), value)?);
        }
        let Ok(items) = given.try_to::<AnyArray>() else {
            bail!("`{}` is a list, and takes an Array", key.name());
        };
        let (mut candidates, mut rows) = (Vec::new(), Vec::new());
        for item in items.iter_shared() {
            let (candidate, row) = self.candidate(key, &item)?;
            candidates.push(candidate);
            rows.extend(row);
        }
        Ok(self.world.borrow_mut().set_list_with_fields(owner, key.id(), &candidates, &rows)?)
    }

    pub fn read(&self, owner: Owner, key: KeyInfo<'_>) -> Result<Variant> {
        let world = self.world.borrow();
        if key.kind() != ValueType::List {
            return Ok(self.variant(Declared::key(key), world.get_value(owner, key.id())?));
        }
        let (fields, rows) = (Declared::fields(key), world.list_fields(owner, key.id())?);
        let describe = |(place, candidate): (usize, &Candidate)| {
            let mut item = self.by_name(&fields, &rows[place * fields.len()..]);
            item.set("entity", &self.entities.to_variant(candidate.entity));
            item.set("position", &self.space.to_variant(candidate.position));
            item.to_variant()
        };
        Ok(world.list(owner, key.id())?.iter().enumerate().map(describe).collect::<VarArray>().to_variant())
    }

    /// From a node, whose properties give the fields of the same names, or from a Dictionary as `read` gives.
    pub fn candidate(&self, list: KeyInfo<'_>, item: &Variant) -> Result<(Candidate, Vec<Value>)> {
        let fields = Declared::fields(list);
        let written = item.try_to::<AnyDictionary>().ok();
        for name in written.iter().flat_map(|it| it.keys_shared()).map(|name| name.to_string()) {
            if name != "entity" && name != "position" && fields.iter().all(|field| field.name != name) {
                bail!("`{}` has no field `{name}`", list.name());
            }
        }
        let entity = written.as_ref().map_or(item.clone(), |it| it.get("entity").unwrap_or_default());
        let node = entity.try_to::<Gd<Node>>().ok();
        let position = match (written.as_ref().and_then(|it| it.get("position")), &node) {
            (Some(position), _) => self.space.point(&position)?,
            (None, Some(node)) => self.space.pose_of(node)?.0,
            (None, None) => {
                bail!("a candidate of `{}` needs a node, or a number and a position", list.name())
            }
        };
        let value_of = |field: &Declared<'_>| {
            let given = written.as_ref().and_then(|it| it.get(field.name));
            self.value(*field, &given.or_else(|| Some(node.as_ref()?.get(field.name))).unwrap_or_default())
        };
        let row = fields.iter().map(value_of).collect::<Result<_>>()?;
        Ok((Candidate::new(self.entities.of(&entity)?, position), row))
    }
}
