//! The Data and Senses sections.

use ai_core::internal::{CandidateCooldown, KeptPlace, KnownQuestion, NamedValue};
use ai_core::{KeyInfo, KeyScope, PerceivedTarget, Value, ValueType, WorldError};

use super::text::{
    as_number, beside, joined, left_text, missing_text, more, operand_text, operand_value, rounded,
    value_text,
};
use super::{Capture, DebugRow, RowKind, RowMark, agent_name, entity_label};

/// Of a list, only this many entities are named.
const MOST_LISTED: usize = 16;
const MOST_COOLDOWNS: usize = 32;

impl Capture<'_> {
    pub(super) fn data(&mut self) -> Result<(), WorldError> {
        self.claims();
        self.named_values();
        self.cooldowns();
        self.kept_places();
        let questions = self.view.questions();
        let senses = self.world.perception(self.agent)?;
        let mark = |key: &KeyInfo<'_>| match senses.is_some_and(|senses| senses.writes(key.id())) {
            true => Some(RowMark::Sensed),
            false => (!self.view.uses(key.id())).then_some(RowMark::Unused),
        };
        let keys = self.world.library().keys().map(|key| (mark(&key), key));
        let (unused, used): (Vec<_>, Vec<_>) = keys.partition(|(mark, _)| *mark == Some(RowMark::Unused));
        self.keys(used, &questions)?;
        for (name, holds, reading) in self.view.beliefs() {
            let value =
                holds.map_or_else(|missing| missing_text(missing).to_owned(), |holds| holds.to_string());
            self.rows.push(DebugRow {
                active: holds == Ok(true),
                detail: beside(format!("`{}`", reading.text), &reading),
                ..DebugRow::new(RowKind::Belief, name, value)
            });
        }
        self.keys(unused, &questions)
    }

    fn keys(
        &mut self,
        keys: Vec<(Option<RowMark>, KeyInfo<'_>)>,
        questions: &[KnownQuestion],
    ) -> Result<(), WorldError> {
        for (mark, key) in keys {
            let first = self.rows.len();
            if key.parameters().len() > 0 {
                self.question(key, questions);
            } else {
                self.key(key)?;
            }
            self.rows[first..].iter_mut().for_each(|row| row.mark = mark);
        }
        Ok(())
    }

    fn named_values(&mut self) {
        for NamedValue { node, operand, .. } in self.view.named_values() {
            let row = DebugRow::new(RowKind::Let, &operand.name, operand_value(&operand));
            let number = as_number(operand.value).filter(|_| operand.value_name.is_none());
            let row = row.at(node, self.view.parent(node)).with_number(number);
            self.rows.push(row.with_detail([format!("`let` of {}", self.view.label(node))]));
        }
    }

    fn cooldowns(&mut self) {
        let (cooldowns, total) = self.view.candidate_cooldowns(MOST_COOLDOWNS);
        for CandidateCooldown { node, candidate, seconds, .. } in cooldowns {
            let row = self.node_row(RowKind::Cooldown, node, Some(candidate), left_text(seconds));
            self.rows.push(row.with_number(Some(seconds as f32)).with_detail(["cooldown".to_owned()]));
        }
        self.note_omitted(RowKind::Cooldown, "cooldowns", (total, MOST_COOLDOWNS), 0);
    }

    fn kept_places(&mut self) {
        for KeptPlace { node, child, seconds, is_for_one_candidate, names, .. } in self.view.kept_places() {
            let value = format!("resumes at {}, {}", self.view.label(child), left_text(seconds));
            let row = self.node_row(RowKind::Resume, node, None, value).with_number(Some(seconds as f32));
            let candidate = is_for_one_candidate.then(|| "only for the candidate that it had".to_owned());
            self.rows.push(row.with_detail(candidate.into_iter().chain(names.iter().map(operand_text))));
        }
    }

    fn key(&mut self, key: KeyInfo<'_>) -> Result<(), WorldError> {
        let detail = match key.scope() {
            KeyScope::Agent if key.is_asked() => "asked",
            KeyScope::Group => "group",
            KeyScope::World => "world",
            _ => "",
        };
        let write = self.world.last_write(self.agent, key.id());
        let age = write.map(|write| self.world.time_micros().saturating_sub(write.micros) as f64 / 1e6);
        let writer = write.and_then(|write| write.writer);
        let written = age.map(|age| {
            let verb = if key.kind() == ValueType::Trigger { "fired" } else { "written" };
            let name = writer.map_or_else(|| "the host".to_owned(), |agent| agent_name(self.world, agent));
            format!("{verb} by {name} {} s ago", rounded(age))
        });
        let row = |value, name: Option<String>| {
            let row = DebugRow::new(RowKind::Key, key.name(), value);
            let row = row.with_detail(name.into_iter().chain([detail.to_owned()]).chain(written));
            DebugRow { age: age.map(|age| age as f32), writer, ..row }
        };
        if key.kind() != ValueType::List {
            let value = self.world.get_value(self.agent, key.id())?;
            let name = value.as_entity().and_then(|entity| entity_label(self.world, entity));
            self.rows.push(row(value_text(value, key.values()), name).with_number(as_number(value)));
            return Ok(());
        }
        let list = self.world.list(self.agent, key.id())?;
        let listed = list.iter().take(MOST_LISTED);
        let named = listed.clone().map(|candidate| candidate.entity.0.to_string());
        self.rows.push(row(format!("[{}]", joined(named.chain(more(list.len(), MOST_LISTED)), ", ")), None));
        let fields = key.fields().enumerate().filter(|(_, (name, _))| !name.is_empty());
        for candidate in listed.filter(|_| fields.clone().next().is_some()) {
            let field = |(place, (name, _))| {
                let value = self.world.candidate_field(self.agent, key.id(), candidate.entity, place)?;
                Ok(format!("{name} = {}", value_text(value, key.field_values(place))))
            };
            let value = joined(fields.clone().map(field).collect::<Result<Vec<_>, WorldError>>()?, ", ");
            let row =
                DebugRow::new(RowKind::Candidate, format!("{} [{}]", key.name(), candidate.entity.0), value);
            let place = format!("at {}", value_text(candidate.position.into(), &[]));
            let row = row.with_detail(entity_label(self.world, candidate.entity).into_iter().chain([place]));
            self.rows.push(DebugRow { depth: 1, ..row.for_entity(Some(candidate.entity)) });
        }
        Ok(())
    }

    pub(super) fn senses(&mut self) -> Result<(), WorldError> {
        let Some(senses) = self.world.perception(self.agent)? else { return Ok(()) };
        for target in senses.targets() {
            let row = self.target(&target);
            self.rows.push(row);
        }
        for (entity, is_answered) in senses.obscured_and_answered() {
            let value = match is_answered {
                Some(true) => "in the cone, with no clear line of sight",
                Some(false) => "in the cone, and its line of sight is not answered",
                None => "in the cone, and its line of sight is blocked or not answered",
            };
            let row = DebugRow::new(RowKind::Target, self.entity_name(entity), value);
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
        match entity_label(self.world, entity) {
            Some(name) => format!("{name} [{}]", entity.0),
            None => format!("entity {}", entity.0),
        }
    }
}
