//! The steps that take no time.

use ai_core::WorldError;

use super::props::is_true;
use super::stage::{Kind, entity};
use super::turn::Turn;
use crate::scene::steps::{Effect, Target, ThingIndex};

/// A prop's field that is true until the run that claimed it is over.
pub(super) type Claim = (ThingIndex, String);

impl Turn<'_> {
    /// Returns whether it succeeded. One whose target is unset or gone does not.
    pub fn apply(&mut self, effect: &Effect, claims: &mut Vec<Claim>) -> Result<bool, WorldError> {
        macro_rules! or_fail {
            ($found:expr) => {{
                let Some(found) = $found else { return Ok(false) };
                found
            }};
        }
        let (own, here) = (entity(self.thing), self.own().position);
        match *effect {
            Effect::Set { on, ref writes } => self.set(or_fail!(self.find(on)), writes)?,
            Effect::Add { on, ref amounts } => {
                let on = or_fail!(self.find(on));
                for &(key, given) in amounts {
                    let amount = self.value(given);
                    self.add(on, key, amount)?;
                }
            }
            Effect::Fail { chance } => return Ok(self.own().random.rand_float() >= chance),
            Effect::Reach { target, within } => return Ok(self.reaches(target, within)),
            Effect::Face(target) => {
                let (there, facing) = (or_fail!(self.locate(target)), self.own().facing);
                self.own().facing = (there - here).normalize_or(facing);
                self.publish_pose()?;
            }
            Effect::Teleport(target) => {
                self.own().position = or_fail!(self.locate(target));
                self.publish_pose()?;
            }
            Effect::Visible(visible) => self.world.set_visible(own, visible),
            Effect::Noise { range, loudness } => {
                self.world.make_noise(own, self.stage.plan.space.position(here), loudness, range)?;
            }
            Effect::Damage { victim, amount } => {
                self.world.report_damage(own, entity(or_fail!(self.find(victim))), amount)?;
            }
            Effect::Claim { prop, ref field } => {
                let prop = or_fail!(self.find(prop));
                if is_true(or_fail!(self.stage.replace_field(prop, field, true.into()))) {
                    return Ok(false);
                }
                claims.push((prop, field.clone()));
            }
            Effect::Change { prop, ref fields } => {
                let prop = or_fail!(self.find(prop));
                for (field, given) in fields {
                    let value = self.value(*given);
                    or_fail!(self.stage.replace_field(prop, field, value));
                }
            }
            Effect::PickUp { prop, within } => {
                let found = or_fail!(self.find(prop));
                return Ok(self.reaches(prop, within) && self.stage.pick_up(found, self.thing));
            }
            Effect::PutDown { prop, at } => {
                let (prop, at) = (or_fail!(self.find(prop)), or_fail!(self.locate(at)));
                return Ok(self.stage.put_down(prop, self.thing, at));
            }
            Effect::Remove(target) => self.remove(or_fail!(self.find(target)))?,
        }
        Ok(true)
    }

    fn reaches(&mut self, target: Target, within: f32) -> bool {
        let here = self.own().position;
        self.locate(target).is_some_and(|there| {
            here.distance(there) <= within && self.stage.plan.walls.is_clear(here, there)
        })
    }

    fn remove(&mut self, thing: ThingIndex) -> Result<(), WorldError> {
        match self.stage.things[thing].kind {
            Kind::Nobody => return Ok(()),
            Kind::Prop(list) => self.stage.remove_prop(list, thing),
            Kind::Body(_) => {
                self.world.agent_of(entity(thing)).map_or(Ok(()), |agent| self.world.despawn(agent))?;
                if self.world.pose(entity(thing)).is_some() {
                    self.world.remove_entity(entity(thing))?;
                }
            }
        }
        self.stage.things[thing].is_present = false;
        Ok(())
    }
}
