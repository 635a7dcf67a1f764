//! Turns a listener's memory into key writes.

use super::entities::Entities;
use super::memory::{Memory, Presence, Standpoint, Trace};
use crate::expr::Scope;
use crate::model::{Attitudes, Binding, Organ, Output, TargetField, TeamSet, includes};
use crate::value::time::{self, Micros};
use crate::value::{Candidate, KeyId, Value, VariableId};

/// The agents' keys. A binding writes all of its keys at every sensing, changed or not.
pub(crate) trait BoundKeys {
    fn value(&self, agent: u32, key: KeyId) -> Value;
    fn list(&self, agent: u32, key: KeyId) -> &[Candidate];
    /// True fires a trigger.
    fn write(&mut self, agent: u32, key: KeyId, value: Value);
    fn write_list(&mut self, agent: u32, key: KeyId, candidates: &[Candidate]);
}

/// Writes what an output holds when nothing is perceived.
pub(super) fn release(agent: u32, (key, output): &(KeyId, Output), keys: &mut impl BoundKeys) {
    Findings::default().write(agent, *key, output, &mut Vec::new(), keys);
}

#[derive(Default)]
struct Findings<'a> {
    chosen: Option<Candidate>,
    count: i32,
    is_gain: bool,
    is_loss: bool,
    /// Filled only for a binding that has a list.
    all: &'a [Candidate],
}

impl Findings<'_> {
    #[inline]
    fn write(
        &self,
        agent: u32,
        key: KeyId,
        output: &Output,
        list: &mut Vec<Candidate>,
        keys: &mut impl BoundKeys,
    ) {
        let value = match output {
            Output::Target => self.chosen.map(|target| target.entity).into(),
            Output::Position => self.chosen.map(|target| target.position).into(),
            Output::Field(field) => field.value(self.chosen.as_ref()),
            Output::Count => Value::Int(self.count),
            Output::Gained if self.is_gain => Value::Bool(true),
            Output::Lost if self.is_loss => Value::Bool(true),
            Output::Gained | Output::Lost => return,
            Output::List(fields) => {
                list.clear();
                list.extend(self.all.iter().map(|target| {
                    let field =
                        |place: usize| fields.get(place).map_or(0.0, |&field| target.fields[field as usize]);
                    Candidate { fields: std::array::from_fn(field), ..*target }
                }));
                return keys.write_list(agent, key, list);
            }
        };
        keys.write(agent, key, value);
    }
}

/// Buffers that all listeners share.
#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    described: Vec<Candidate>,
    written: Vec<Candidate>,
}

pub(super) struct Binder<'a> {
    pub agent: u32,
    pub standpoint: &'a Standpoint<'a>,
    pub attitudes: Attitudes,
    pub entities: &'a Entities,
    pub units_per_metre: f32,
    pub now: Micros,
}

impl Binder<'_> {
    #[inline]
    pub fn bind(&self, memory: &mut Memory, lists: &mut Lists, keys: &mut impl BoundKeys) {
        for (place, binding) in self.standpoint.profile.bindings.iter().enumerate() {
            lists.described.clear();
            let findings = self.survey(binding, 1 << place, &mut memory.traces, &mut lists.described, keys);
            for (key, output) in &binding.outputs {
                findings.write(self.agent, *key, output, &mut lists.written, keys);
            }
        }
    }

    /// Finds what one binding makes of the traces, and leaves its `bit` on those that it holds and chooses.
    #[inline]
    fn survey<'a>(
        &self,
        binding: &Binding,
        bit: u8,
        traces: &mut [Trace],
        described: &'a mut Vec<Candidate>,
        keys: &impl BoundKeys,
    ) -> Findings<'a> {
        let teams = binding.detect.teams(self.attitudes);
        let has_list = binding.outputs.iter().any(|(_, output)| matches!(output, Output::List(_)));
        let mut findings = Findings::default();
        let mut best = ((false, f32::NEG_INFINITY, false), None);
        let mut end = 0;
        while let Some(&Trace { target, .. }) = traces.get(end) {
            let start = end;
            let is_wanted = teams == TeamSet::MAX || includes(teams, self.entities.slots[target].team);
            let (mut was_held, mut is_held, mut was_chosen) = (false, false, false);
            let mut lead: Option<(usize, Micros)> = None;
            while let Some(trace) = traces.get_mut(end).filter(|trace| trace.target == target) {
                let is_heeded = is_wanted && binding.from >> trace.sense & 1 != 0;
                let holds = is_heeded && trace.is_sensed();
                was_held |= trace.held_by & bit != 0;
                was_chosen |= trace.chosen_by & bit != 0;
                is_held |= holds;
                trace.held_by = trace.held_by & !bit | if holds { bit } else { 0 };
                trace.chosen_by &= !bit;
                findings.is_gain |= is_heeded && trace.presence == Presence::Fresh;
                let counts = holds || is_heeded && binding.remembered && !trace.is_gone();
                if counts && lead.is_none_or(|(_, freshness)| trace.freshness() > freshness) {
                    lead = Some((end, trace.freshness()));
                }
                end += 1;
            }
            findings.is_gain |= is_held && !was_held;
            findings.is_loss |= was_held && !is_held;

            let Some((lead, _)) = lead else { continue };
            findings.count += 1;
            if has_list {
                described.push(self.describe(&traces[start..end], &traces[lead]));
            }
            let (is_preferred, merit) = match &binding.best {
                None => (is_held, -self.distance(&traces[lead])),
                Some(formula) => {
                    let target = self.describe(&traces[start..end], &traces[lead]);
                    (true, formula.expr.number(&Scoring { binder: self, keys, target }) as f32)
                }
            };
            let rank = (is_preferred, if was_chosen { merit + binding.margin } else { merit }, was_chosen);
            if !merit.is_nan() && rank > best.0 {
                best = (rank, Some((start..end, lead)));
            }
        }
        if let Some((range, lead)) = best.1 {
            traces[lead].chosen_by |= bit;
            findings.chosen = Some(self.describe(&traces[range], &traces[lead]));
        }
        Findings { all: described, ..findings }
    }

    #[inline]
    fn distance(&self, trace: &Trace) -> f32 {
        self.standpoint.distance_squared(trace.position).sqrt() / self.units_per_metre
    }

    /// One target, with every [`TargetField`], as `lead` reports it.
    #[inline]
    fn describe(&self, traces: &[Trace], lead: &Trace) -> Candidate {
        let entity = &self.entities.slots[lead.target];
        let (mut is_visible, mut damage) = (false, 0.0);
        for trace in traces {
            match self.standpoint.profile.senses[usize::from(trace.sense)].organ {
                Organ::Sight { .. } => is_visible = trace.is_sensed(),
                Organ::Damage if !trace.is_gone() => damage = trace.strength,
                _ => {}
            }
        }
        let fields = TargetField::ALL.map(|(_, field)| match field {
            TargetField::Visible => is_visible.into(),
            TargetField::Sensed => lead.is_sensed().into(),
            TargetField::Hostile => includes(self.attitudes.hostile, entity.team).into(),
            TargetField::Friendly => includes(self.attitudes.friendly, entity.team).into(),
            TargetField::Age => time::seconds(lead.age(self.now)) as f32,
            TargetField::Distance => self.distance(lead).min(f32::MAX),
            TargetField::Strength => lead.strength,
            TargetField::Damage => damage,
        });
        Candidate { entity: entity.id, position: lead.position, fields }
    }
}

/// What a `best` expression reads.
struct Scoring<'a, Keys> {
    binder: &'a Binder<'a>,
    keys: &'a Keys,
    target: Candidate,
}

impl<Keys: BoundKeys> Scope for Scoring<'_, Keys> {
    fn value(&self, key: KeyId) -> Value {
        self.keys.value(self.binder.agent, key)
    }

    fn units_per_metre(&self) -> f32 {
        self.binder.units_per_metre
    }

    fn list(&self, key: KeyId) -> &[Candidate] {
        self.keys.list(self.binder.agent, key)
    }

    fn candidate(&self, _: VariableId, _: KeyId) -> Option<&Candidate> {
        Some(&self.target)
    }
}
