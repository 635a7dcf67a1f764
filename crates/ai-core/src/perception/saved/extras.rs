//! The state that only some profiles have: barred targets, held noises and what has been forgotten.

use bincode::{Decode, Encode};

use super::restore::{amount, point, require, team};
use super::{Fault, Point, SavedPerception};
use crate::perception::forgetting::ForgottenTarget;
use crate::perception::held_noises::{HeldNoise, Stage};
use crate::perception::walls::hearing;
use crate::perception::{Listener, Perception};
use crate::space::Standing;

#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(super) struct Extras {
    /// A listener, a target, and one bit for each binding that bars it.
    barred: Vec<(u32, u32, u8)>,
    noises: Vec<SavedNoise>,
    forgotten: Vec<ForgottenTarget>,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(super) struct SavedNoise {
    listener: u32,
    serial: u64,
    stage: Stage,
    time: u64,
    source: u32,
    team: u8,
    position: Point,
    heard_from: Point,
    strength: f32,
    muffled: Option<f32>,
}

impl Extras {
    pub fn of(perception: &Perception) -> Self {
        let Perception { listeners, noises, forgotten, .. } = perception;
        let barred = listeners.iter().flat_map(|(index, listener)| barred_targets(index, listener));
        let held = noises
            .holders()
            .flat_map(|index| noises.of(index).iter().map(move |it| SavedNoise::of(index, it)));
        Self { barred: barred.collect(), noises: held.collect(), forgotten: forgotten.targets().to_vec() }
    }

    /// Passes over what belongs to a listener, a sense or an `if` that the rules no longer have.
    pub fn restore(&self, saved: &SavedPerception, into: &mut Perception) -> Result<(), Fault> {
        for &(index, target, bits) in &self.barred {
            restore_barred(index, target, bits, saved, into);
        }
        self.noises.iter().try_for_each(|noise| noise.restore(&saved.teams, into))?;
        into.noises.sort_open();
        let forgotten = self.forgotten.iter().filter(|it| into.listeners.get(it.listener).is_some());
        forgotten.for_each(|&it| into.forgotten.add(it));
        Ok(())
    }
}

pub(super) fn barred_targets(index: u32, listener: &Listener) -> impl Iterator<Item = (u32, u32, u8)> {
    let barred = listener.memory.targets().filter(|traces| traces[0].barred_by != 0);
    barred.map(move |traces| (index, traces[0].target, traces[0].barred_by))
}

fn restore_barred(
    index: u32,
    target: u32,
    bits: u8,
    saved: &SavedPerception,
    into: &mut Perception,
) -> Option<()> {
    let names = saved.profiles.get(saved.listeners.get(index as usize)?.as_ref()?.profile as usize)?;
    let listener = into.listeners.get_mut(index)?;
    let profile = &into.rules.profiles[listener.profile.index()];
    let can_bar =
        profile.bindings.iter().rev().fold(0, |bits, it| bits << 1 | u8::from(it.condition.is_some()));
    let bits = names.translate(bits, profile) & can_bar;
    let traces = listener.memory.traces.iter_mut().filter(|trace| trace.target == target);
    traces.for_each(|trace| trace.barred_by = bits);
    Some(())
}

impl SavedNoise {
    pub fn of(listener: u32, noise: &HeldNoise) -> Self {
        let HeldNoise { serial, stage, time, source, team, position, heard_from, strength, muffled } = *noise;
        let (position, heard_from) = (position.into(), heard_from.into());
        Self { listener, serial, stage, time, source, team, position, heard_from, strength, muffled }
    }

    /// The hash takes a team by its name.
    pub fn without_team(self) -> Self {
        Self { team: 0, ..self }
    }

    fn restore(&self, teams: &[String], into: &mut Perception) -> Result<(), Fault> {
        let Self { listener: index, serial, time, source, .. } = *self;
        let profile =
            into.listeners.get(index).map(|listener| &into.rules.profiles[listener.profile.index()]);
        let Some((_, sense)) = profile.and_then(hearing) else { return Ok(()) };
        let is_present = into.entities.slots.get(source).is_some_and(|it| it.standing != Standing::Removed);
        require(is_present, "a noise names a missing entity")?;
        let is_next = into.noises.of(index).last().is_none_or(|last| last.serial < serial);
        require(is_next && serial <= into.questions.last_serial, "noises are out of order")?;

        let stage = if sense.method.walls().is_some() { self.stage } else { Stage::Clear };
        let noise = HeldNoise {
            serial,
            stage,
            time,
            source,
            team: team(self.team, teams, &into.rules),
            position: point(self.position)?,
            heard_from: point(self.heard_from)?,
            strength: amount(self.strength)?,
            muffled: self.muffled.map(amount).transpose()?,
        };
        into.noises.hold(index, noise);
        if stage == Stage::Waiting {
            into.questions.asking.insert(index);
        }
        Ok(())
    }
}
