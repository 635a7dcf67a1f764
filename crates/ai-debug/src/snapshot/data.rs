//! The Data and Senses sections.

use ai_core::{KeyInfo, KeyScope, PerceivedTarget, Value, ValueType, WorldError};

use super::text::{joined, rounded, value_text};
use super::{Capture, DebugRow, RowKind, agent_name};

/// Of a list, only this many entities are named.
const MOST_LISTED: usize = 16;

impl Capture<'_> {
    pub(super) fn data(&mut self) -> Result<(), WorldError> {
        for key in self.world.library().keys() {
            let (value, number) = self.key_reading(key)?;
            let detail = match key.scope() {
                KeyScope::Agent if key.is_asked() => "asked",
                KeyScope::Group => "group",
                KeyScope::World => "world",
                _ => "",
            };
            let row = DebugRow::new(RowKind::Key, key.name(), value).with_number(number);
            self.rows.push(DebugRow { detail: detail.to_owned(), ..row });
        }
        for (name, holds, reading) in self.view.beliefs() {
            let detail = self.beside(format!("`{}`", reading.text), &reading);
            self.rows.push(DebugRow {
                active: holds,
                detail,
                ..DebugRow::new(RowKind::Belief, name, holds.to_string())
            });
        }
        Ok(())
    }

    fn key_reading(&self, key: KeyInfo<'_>) -> Result<(String, Option<f32>), WorldError> {
        if key.kind() != ValueType::List {
            let value = self.world.get_value(self.agent, key.id())?;
            let number = value.as_float().or(value.as_int().map(|number| number as f32));
            return Ok((value_text(value, key.values()), number));
        }
        let list = self.world.list(self.agent, key.id())?;
        let named = list.iter().take(MOST_LISTED).map(|candidate| candidate.entity.0.to_string());
        let rest = (list.len() > MOST_LISTED).then(|| format!("and {} more", list.len() - MOST_LISTED));
        Ok((format!("[{}]", joined(named.chain(rest), ", ")), None))
    }

    pub(super) fn senses(&mut self) -> Result<(), WorldError> {
        let Some(senses) = self.world.perception(self.agent)? else { return Ok(()) };
        for target in senses.targets() {
            let row = self.target(&target);
            self.rows.push(row);
        }
        for entity in senses.obscured() {
            let row = DebugRow::new(
                RowKind::Target,
                self.entity_name(entity),
                "in the cone, with no clear line of sight",
            );
            self.rows.push(row.for_entity(Some(entity)));
        }
        Ok(())
    }

    fn target(&self, target: &PerceivedTarget<'_>) -> DebugRow {
        let when = if target.is_sensed { "now".to_owned() } else { format!("{} s ago", rounded(target.age)) };
        let detail = [
            Some(format!("at {}", value_text(Value::Vec3(target.position), &[]))),
            (target.strength != 1.0).then(|| format!("strength {}", rounded(target.strength))),
            target.is_chosen.then(|| "chosen".to_owned()),
        ];
        let row = DebugRow::new(
            RowKind::Target,
            self.entity_name(target.entity),
            format!("{}, {when}", target.sense_name),
        );
        let row = row.for_entity(Some(target.entity)).with_number(Some(target.age as f32));
        DebugRow { active: target.is_sensed, detail: joined(detail.into_iter().flatten(), ", "), ..row }
    }

    fn entity_name(&self, entity: ai_core::EntityId) -> String {
        match self.world.agent_of(entity) {
            Some(agent) => format!("{} [{}]", agent_name(self.world, agent), entity.0),
            None => format!("entity {}", entity.0),
        }
    }
}
