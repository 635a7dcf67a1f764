use ai_core::{Claim, HoldingState, World, WorldError};
use anyhow::{Result, ensure};
use godot::prelude::*;

use super::runtime::WilyRuntime;
use super::{attempt, group_of};

#[godot_api(secondary)]
impl WilyRuntime {
    #[func]
    fn claim(&self, holder: Gd<Node>, slot: String, target: Variant, group: i64, evicts: bool) -> bool {
        let holder = self.host.entities.of_node(&holder);
        self.with_claim(&slot, &target, group, |world, claim| {
            if evicts { world.seize(holder, claim) } else { world.claim(holder, claim) }
        })
    }

    #[func]
    fn release(&self, holder: Gd<Node>, slot: String, target: Variant, group: i64) -> bool {
        let holder = self.host.entities.of_node(&holder);
        self.with_claim(&slot, &target, group, |world, claim| world.release(holder, claim))
    }

    #[func]
    fn get_holders(&self, slot: String, target: Variant, group: i64) -> VarArray {
        self.with_claim(&slot, &target, group, |world, claim| {
            let held = world.holders(claim)?.into_iter().filter(|it| it.state == HoldingState::Held);
            Ok(held.map(|it| self.host.entities.to_variant(it.holder)).collect())
        })
    }
}

impl WilyRuntime {
    fn with_claim<T: Default>(
        &self,
        slot: &str,
        target: &Variant,
        group: i64,
        call: impl FnOnce(&mut World, Claim<'_>) -> Result<T, WorldError>,
    ) -> T {
        attempt(&self.name, || {
            ensure!(!slot.is_empty() || !target.is_nil(), "a claim needs a slot or a target");
            let mut claim = Claim::slot(slot);
            claim.slot = claim.slot.filter(|slot| !slot.is_empty());
            claim.group = group_of(group)?;
            match target.get_type() {
                VariantType::NIL => {}
                VariantType::OBJECT | VariantType::INT => claim.on = Some(self.host.entities.of(target)?),
                _ => claim.at = Some(self.host.space.point(target)?),
            }
            Ok(call(&mut self.host.world.borrow_mut(), claim)?)
        })
    }
}
