//! `claim`: what a node holds against other agents while it is active. It is part of the gate.

use super::*;
use crate::check::expression::ExprType;
use crate::value::SlotId;
use crate::value::limits::MAX_CLAIM_PARTS;

impl Checker {
    pub(super) fn claim(&mut self, item: &Item) -> Vec<ClaimPart> {
        let parts = item.as_list().unwrap_or(std::slice::from_ref(item));
        if !(1..=MAX_CLAIM_PARTS).contains(&parts.len()) {
            self.reader.error(
                item,
                format!("a `claim` names at least one thing, and the limit is {MAX_CLAIM_PARTS}"),
            );
        }
        parts.iter().take(MAX_CLAIM_PARTS).filter_map(|part| self.claim_part(part)).collect()
    }

    fn claim_part(&mut self, item: &Item) -> Option<ClaimPart> {
        if item.as_mapping().is_none() {
            let is_declared =
                |name: &&str| self.locals.get(name).is_some() || self.symbols.get(name).is_some();
            let slot =
                item.as_text().filter(|name| self.symbols.slots.contains_key(*name) && !is_declared(name));
            if let Some(slot) = slot {
                return self
                    .reader
                    .refuse(item, format!("`{slot}` is a slot; claim it as `{{ slot: {slot} }}`"));
            }
            let target = ClaimTarget::On(self.formula(item, &ExprType::Entity));
            return Some(ClaimPart { slot: SlotId::ENTITIES, target });
        }
        let fields = self.reader.fields(item, &["slot", "on", "at"]);
        let name = self.reader.required(fields, "slot")?;
        let slot = *find(&self.symbols.slots, &mut self.reader, name, "slot")?;
        let has_radius = self.model.slots[slot.index()].radius.is_some();
        let target = match (fields.get("on"), fields.get("at")) {
            (Some(_), Some(at)) => {
                return self.reader.refuse(at, "a claim is `on` an entity or `at` a point, not both");
            }
            (None, Some(at)) if !has_radius => {
                return self
                    .reader
                    .refuse(at, format!("to be claimed `at` a point, {} needs a `radius`", name.describe()));
            }
            (None, Some(at)) => ClaimTarget::At(self.formula(at, &ExprType::Vec3)),
            _ if has_radius => {
                return self.reader.refuse(
                    item,
                    format!("{} has a `radius`, so it is claimed `at` a point", name.describe()),
                );
            }
            (Some(on), None) => ClaimTarget::On(self.formula(on, &ExprType::Entity)),
            (None, None) => ClaimTarget::Whole,
        };
        Some(ClaimPart { slot, target })
    }
}

impl ClaimPart {
    /// As outlines and `why` say it: `bed`, `attacker`, `diner on table` or `cover at spot.position`.
    pub(crate) fn text(&self, model: &Model) -> String {
        let slot = &model.slots[self.slot.index()].name;
        match &self.target {
            ClaimTarget::On(entity) if slot.is_empty() => entity.to_string(),
            ClaimTarget::On(entity) => format!("{slot} on {entity}"),
            ClaimTarget::At(point) => format!("{slot} at {point}"),
            ClaimTarget::Whole => slot.clone(),
        }
    }
}

impl Digest<'_> {
    pub(crate) fn claim_part(&mut self, part: &ClaimPart) -> &mut Self {
        self.put("claim").slot(part.slot).each(part.formula(), Self::formula)
    }
}
