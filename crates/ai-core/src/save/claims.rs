//! Who holds what. The table and the agents are saved apart, and made to agree as they are restored.

use super::{SaveResult, format, values};
use crate::brain::{Arena, Claimed, Compiled, Hold, HoldPhase, Standing, Target};
use crate::model::Model;
use crate::value::{EntityId, GroupId, KeyScope, SlotId, Value};
use crate::world::World;

impl format::Claimed {
    pub(super) fn of(claimed: Claimed, model: &Model) -> Self {
        let arena = match claimed.arena {
            Arena::World => format::Arena::World,
            Arena::Group(group) => format::Arena::Group(group.0),
            Arena::Alone(entity) => format::Arena::Alone(entity.0),
        };
        let target = match claimed.target {
            Target::Whole => Value::Unset,
            Target::Entity(entity) => entity.into(),
            Target::Point(point) => point.into(),
        };
        Self { slot: model.slots[claimed.slot.index()].name.clone(), arena, target: target.into() }
    }

    /// `None` if its slot is gone, has another scope, or has gained or lost its radius.
    pub(super) fn restore(&self, library: &Compiled) -> SaveResult<Option<Claimed>> {
        let named = library.names.slots.get(&self.slot).copied().map(SlotId::from_index);
        let Some(slot) = named.or(self.slot.is_empty().then_some(SlotId::ENTITIES)) else { return Ok(None) };
        let arena = match self.arena {
            format::Arena::World => Arena::World,
            format::Arena::Group(group) => Arena::Group(GroupId(group)),
            format::Arena::Alone(entity) => Arena::Alone(EntityId(entity)),
        };
        let target = match self.target.checked()? {
            Value::Entity(entity) => Target::Entity(entity),
            Value::Vec3(point) => Target::Point(point),
            _ => Target::Whole,
        };
        let rules = &library.model.slots[slot.index()];
        let fits = (arena == Arena::World) == (rules.scope == KeyScope::World)
            && matches!(target, Target::Point(_)) == rules.radius.is_some();
        Ok(fits.then_some(Claimed { slot, arena, target }))
    }
}

impl format::Hold {
    pub(super) fn of(hold: &Hold, model: &Model) -> Option<Self> {
        let Hold { claimed, holder, is_hosts, is_wanted, phase, is_shown: _ } = *hold;
        let phase = match phase {
            HoldPhase::Held => format::HoldPhase::Held,
            HoldPhase::Lingering(until) => format::HoldPhase::Lingering { until },
            HoldPhase::Resting(until) => format::HoldPhase::Resting { until },
            HoldPhase::Vacated => return None,
        };
        Some(Self {
            claimed: format::Claimed::of(claimed, model),
            holder: holder.0,
            is_hosts,
            is_wanted,
            phase,
        })
    }
}

impl World {
    /// The agents are already restored. A brain's hold that its agent no longer names is dropped.
    pub(super) fn restore_holds(&mut self, saved: &[format::Hold], is_edited: bool) -> SaveResult<()> {
        for &format::Hold { ref claimed, holder, is_hosts, is_wanted, ref phase } in saved {
            let Some(claimed) = claimed.restore(&self.library.0)? else { continue };
            let phase = match *phase {
                format::HoldPhase::Held => HoldPhase::Held,
                format::HoldPhase::Lingering { until } => HoldPhase::Lingering(values::time(until)?),
                format::HoldPhase::Resting { until } => HoldPhase::Resting(values::time(until)?),
            };
            let hold =
                Hold { claimed, holder: EntityId(holder), is_hosts, phase, is_wanted, is_shown: false };
            if !hold.is_live() || self.is_accounted_for(&hold) {
                self.shared.claims.insert(Hold { is_shown: hold.is_live(), ..hold });
            }
        }
        let extended = self.agents.live().filter(|slot| self.agents[*slot].extended().is_some());
        extended.collect::<Vec<_>>().into_iter().for_each(|slot| self.check_stakes(slot, is_edited));
        self.publish_claims();
        Ok(())
    }

    fn is_accounted_for(&self, hold: &Hold) -> bool {
        let own = self.agents.with_entity(hold.holder).and_then(|slot| self.agents[slot].extended());
        let is_named = own.is_some_and(|own| {
            let left = own.leftovers.iter().filter(|left| left.claimed == hold.claimed);
            let is_held = own.has_stake_in(hold.claimed) || left.clone().any(|left| left.stop.is_some());
            if hold.phase == HoldPhase::Held { is_held } else { !is_held && left.count() > 0 }
        });
        let is_possible = if hold.is_hosts { hold.phase == HoldPhase::Held } else { is_named };
        is_possible && self.shared.claims.find(hold.claimed, hold.holder, hold.is_hosts).is_none()
    }

    /// Drops what the agent names and the table lacks. An active node then takes its claim again.
    fn check_stakes(&mut self, slot: u32, is_edited: bool) {
        let (table, entity) = (&self.shared.claims, self.agents.entities[slot as usize]);
        let (own, is_held) =
            (self.agents[slot].extended_mut(), |claimed| table.find(claimed, entity, false).is_some());
        let stakes = own.nodes.stakes.len();
        own.entity = entity;
        own.nodes.stakes.retain(|stake| stake.standing == Standing::Lapsed || is_held(stake.claimed));
        own.leftovers.retain(|left| is_held(left.claimed));
        if std::mem::take(&mut own.must_retake) || is_edited || own.nodes.stakes.len() < stakes {
            self.must_retake(slot);
        }
        self.release_claims(slot);
    }
}
