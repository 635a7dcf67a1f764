//! Turns a listener's memory into key writes.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use super::keys::{BoundKeys, SenseScope};
use super::memory::{Memory, Needs, Presence, Standpoint, Trace};
use super::sightlines::SIGHT;
use crate::model::{Binding, Formula, Output, SenseMethod, TargetField, TeamSet, includes};
use crate::value::{Candidate, KeyId, Value, seconds};

/// Writes what an output holds when nothing is perceived.
pub(super) fn release(agent: u32, (key, output): &(KeyId, Output), keys: &mut impl BoundKeys) {
    match output {
        Output::Target | Output::Position => keys.write(agent, *key, Value::Unset),
        Output::Field(field) => keys.write(agent, *key, field.value(None)),
        Output::Count => keys.write(agent, *key, Value::Int(0)),
        Output::Gained | Output::Lost => {}
        Output::List(_) => keys.write_list(agent, *key, &[]),
    }
}

/// Whether a binding has gained or lost a target since it last ran.
#[derive(Default)]
struct Findings {
    is_gain: bool,
    is_loss: bool,
}

impl Standpoint<'_> {
    #[inline(always)]
    pub fn bind(&self, memory: &mut Memory, list: &mut Vec<Candidate>, keys: &mut impl BoundKeys) {
        // Most bindings have no trace to go through.
        let (senses, mut marked) = memory.traces.iter().fold((0, 0), |(senses, marked), trace| {
            (senses | 1 << trace.sense, marked | trace.leads | trace.held_by | trace.chosen_by)
        });
        for (place, binding) in self.profile.bindings.iter().enumerate() {
            let bit = 1 << place;
            let mut findings = Findings::default();
            let has_other_targets = self.bar(binding, bit, &mut memory.traces, keys);
            if memory.is_untidy || has_other_targets {
                findings.is_gain = memory.startled & bit != 0;
                if binding.from & senses != 0 || marked & bit != 0 {
                    self.recount(binding, bit, &mut memory.traces, &mut findings);
                    marked |= bit;
                }
            }
            let chosen =
                if marked & bit == 0 { None } else { self.choose(binding, bit, &mut memory.traces, keys) };
            let is_blank =
                chosen.is_none() && (marked & bit == 0 || memory.traces.iter().all(|it| it.leads & bit == 0));
            let was_blank = memory.blank & bit != 0;
            memory.blank = memory.blank & !bit | (bit * u8::from(is_blank));
            let has_list = || binding.outputs.iter().any(|(_, output)| matches!(output, Output::List(_)));
            if is_blank
                && was_blank
                && !(findings.is_gain || findings.is_loss || has_list())
                && keys.are_left_alone()
            {
                continue;
            }
            let traces = &memory.traces[..];
            let (mut described, mut has_lists) = (None, false);
            keys.write_outputs(
                self.agent,
                &binding.outputs,
                #[inline(always)]
                |output| {
                    Some(match output {
                        Output::Target => chosen.map(|lead| traces[lead].id).into(),
                        Output::Position => chosen.map(|lead| traces[lead].position).into(),
                        Output::Field(field) => field.value(
                            chosen.map(|lead| &*described.get_or_insert_with(|| self.describe(traces, lead))),
                        ),
                        Output::Count => {
                            Value::Int(traces.iter().map(|trace| i32::from(trace.leads & bit != 0)).sum())
                        }
                        Output::Gained | Output::Lost | Output::List(_) => {
                            has_lists |= matches!(output, Output::List(_));
                            return None;
                        }
                    })
                },
            );
            if has_lists || findings.is_gain || findings.is_loss {
                self.write_the_rest(binding, (traces, bit), &findings, list, keys);
            }
        }
    }

    /// A binding's triggers and lists.
    #[inline(never)]
    fn write_the_rest(
        &self,
        binding: &Binding,
        (traces, bit): (&[Trace], u8),
        findings: &Findings,
        list: &mut Vec<Candidate>,
        keys: &mut impl BoundKeys,
    ) {
        for (key, output) in &binding.outputs {
            match output {
                Output::Gained if findings.is_gain => keys.write(self.agent, *key, Value::Bool(true)),
                Output::Lost if findings.is_loss => keys.write(self.agent, *key, Value::Bool(true)),
                Output::List(fields) => {
                    let leads = (0..traces.len()).filter(|&place| traces[place].leads & bit != 0);
                    list.clear();
                    list.extend(leads.map(|lead| with_fields(self.describe(traces, lead), fields)));
                    keys.write_list(self.agent, *key, list);
                }
                _ => {}
            }
        }
    }

    /// What the bindings would choose among `traces`, which are a copy that this overwrites.
    pub fn needs(&self, traces: &mut [Trace], keys: &impl BoundKeys) -> Needs {
        let (profile, mut needs) = (self.profile, Needs::default());
        let has_moments = profile.senses.iter().any(|sense| sense.method.is_momentary());
        for (place, binding) in profile.bindings.iter().enumerate() {
            let bit = 1 << place;
            self.bar(binding, bit, traces, keys);
            self.recount(binding, bit, traces, &mut Findings::default());
            needs.chosen[place] = self.choose(binding, bit, traces, keys).map(|lead| traces[lead].target);
            let teams = binding.detect.teams(self.attitudes);
            let is_startling = |trace: &Trace| {
                let teams = if self.is_on(teams, trace) { TeamSet::MAX } else { teams };
                binding.from >> trace.sense & 1 != 0
                    && self.is_moment_of(teams, trace)
                    && trace.barred_by & bit == 0
            };
            needs.startled |= bit * u8::from(has_moments && traces.iter().any(is_startling));
        }
        needs
    }

    /// Adds the one of `targets` that each binding would choose if all were in plain sight.
    pub fn choose_if_seen(
        &self,
        targets: impl Iterator<Item = u32> + Clone,
        keys: &impl BoundKeys,
        chosen: &mut Vec<u32>,
    ) {
        for binding in self.profile.bindings.iter().filter(|it| it.from >> SIGHT & 1 != 0) {
            let teams = binding.detect.teams(self.attitudes);
            let ranked = targets.clone().filter_map(|target| {
                let position = self.entities.slots[target].position;
                let trace = Trace::new(target, SIGHT, Presence::Sensed, position, self.now);
                let counts = self.is_on(teams, &trace) && !self.is_barred(binding, &[trace], keys);
                let merit = counts.then(|| match &binding.best {
                    None => self.nearness(&trace),
                    Some(formula) => self.score(formula, &[trace], 0, keys),
                })?;
                (!merit.is_nan()).then(|| (rank(true, merit, false), Reverse(target)))
            });
            let best = ranked.max().map(|(_, Reverse(target))| target);
            chosen.extend(best.filter(|target| !chosen.contains(target)));
        }
    }

    #[inline]
    fn is_on(&self, teams: TeamSet, trace: &Trace) -> bool {
        teams == TeamSet::MAX || includes(teams, self.entities.slots[trace.target].team)
    }

    /// Whether the trace is a noise or a hit of this step, whose source was on one of `teams` at the time.
    fn is_moment_of(&self, teams: TeamSet, trace: &Trace) -> bool {
        trace.presence == Presence::Fresh
            && self.profile.senses[usize::from(trace.sense)].method.is_momentary()
            && includes(teams, trace.team)
    }

    #[inline]
    fn nearness(&self, trace: &Trace) -> f32 {
        -self.distance_squared(trace.position).sqrt()
    }

    fn score(&self, best: &Formula, traces: &[Trace], place: usize, keys: &impl BoundKeys) -> f32 {
        best.expr.number(&self.scope(&self.describe(traces, place), keys)) as f32
    }

    #[inline(always)]
    pub fn scope<'a, Keys>(&self, candidate: &'a Candidate, keys: &'a Keys) -> SenseScope<'a, Keys> {
        SenseScope { candidate: Some(candidate), ..SenseScope::new(self.agent, keys, self.units_per_metre) }
    }

    /// Leaves a binding's `bit` on the traces that it holds, and on the one that it believes of each target.
    fn recount(&self, binding: &Binding, bit: u8, traces: &mut [Trace], findings: &mut Findings) {
        let teams = binding.detect.teams(self.attitudes);
        for traces in traces.chunk_by_mut(|left, right| left.target == right.target) {
            let is_detected =
                self.is_on(teams, &traces[0]) || traces.iter().any(|trace| self.is_moment_of(teams, trace));
            let is_wanted = is_detected & (traces[0].barred_by & bit == 0);
            let (mut held_by, mut chosen_by, mut is_held) = (0, 0, false);
            let mut lead: Option<&mut Trace> = None;
            // Whether a target is sensed cannot be predicted, hence `&` and `|`, which do not branch.
            for trace in traces {
                let is_heeded = is_wanted & (binding.from >> trace.sense & 1 != 0);
                let holds = is_heeded & trace.is_sensed();
                held_by |= trace.held_by;
                chosen_by |= trace.chosen_by;
                is_held |= holds;
                findings.is_gain |= is_heeded & (trace.presence == Presence::Fresh);
                trace.held_by = trace.held_by & !bit | (bit * u8::from(holds));
                trace.chosen_by &= !bit;
                trace.leads &= !bit;
                let counts = if binding.remembered { is_heeded & !trace.is_gone() } else { holds };
                if counts && lead.as_ref().is_none_or(|lead| trace.freshness() > lead.freshness()) {
                    lead = Some(trace);
                }
            }
            if let Some(lead) = lead {
                lead.leads |= bit;
                lead.chosen_by |= chosen_by & bit;
            }
            let was_held = held_by & bit != 0;
            findings.is_gain |= is_held & !was_held;
            findings.is_loss |= was_held & !is_held;
        }
    }

    /// The place of the chosen target's leading trace, to which the binding's `bit` moves.
    #[inline(always)]
    fn choose(
        &self,
        binding: &Binding,
        bit: u8,
        traces: &mut [Trace],
        keys: &impl BoundKeys,
    ) -> Option<usize> {
        let (chosen, previous) = match &binding.best {
            None => highest(traces, bit, binding.margin * self.units_per_metre, |place| {
                (traces[place].is_sensed(), self.nearness(&traces[place]))
            }),
            Some(formula) => {
                highest(traces, bit, binding.margin, |place| (true, self.score(formula, traces, place, keys)))
            }
        };
        if chosen != previous {
            for place in [chosen, previous].into_iter().flatten() {
                traces[place].chosen_by ^= bit;
            }
        }
        chosen
    }

    /// The target of the trace at `place`, with every [`TargetField`], as that trace reports it.
    pub fn describe(&self, traces: &[Trace], place: usize) -> Candidate {
        let lead = &traces[place];
        let traces = &traces[traces[..place].partition_point(|trace| trace.target < lead.target)..];
        let distance = self.distance_squared(lead.position).sqrt() / self.units_per_metre;
        let entity = &self.entities.slots[lead.target];
        let (mut is_visible, mut damage) = (false, 0.0);
        for trace in traces.iter().take_while(|trace| trace.target == lead.target) {
            match self.profile.senses[usize::from(trace.sense)].method {
                SenseMethod::Sight { .. } => is_visible = trace.is_sensed(),
                SenseMethod::Damage if !trace.is_gone() => damage = trace.strength,
                _ => {}
            }
        }
        let mut fields = [0.0; Candidate::MAX_FIELDS];
        for (field, value) in [
            (TargetField::Visible, is_visible.into()),
            (TargetField::Sensed, lead.is_sensed().into()),
            (TargetField::Hostile, includes(self.attitudes.hostile, entity.team).into()),
            (TargetField::Friendly, includes(self.attitudes.friendly, entity.team).into()),
            (TargetField::Age, seconds(lead.age(self.now)) as f32),
            (TargetField::Distance, distance.min(f32::MAX)),
            (TargetField::Strength, lead.strength),
            (TargetField::Damage, damage),
        ] {
            fields[field as usize] = value;
        }
        Candidate { entity: entity.id, position: lead.position, fields }
    }
}

/// Of a binding's leading traces, the one that `appraise` rates highest and the one that was chosen before.
#[inline]
fn highest(
    traces: &[Trace],
    bit: u8,
    margin: f32,
    appraise: impl Fn(usize) -> (bool, f32),
) -> (Option<usize>, Option<usize>) {
    let (mut best_rank, mut best, mut previous) = (0, usize::MAX, usize::MAX);
    for (place, trace) in traces.iter().enumerate().filter(|(_, trace)| trace.leads & bit != 0) {
        let was_chosen = trace.chosen_by & bit != 0;
        let (is_preferred, merit) = appraise(place);
        let rank = rank(is_preferred, merit + f32::from(was_chosen) * margin, was_chosen);
        previous = select_unpredictable(was_chosen, place, previous);
        best = select_unpredictable(rank > best_rank, place, best);
        best_rank = best_rank.max(rank);
    }
    let found = |place: usize| (place < traces.len()).then_some(place);
    (found(best), found(previous))
}

fn with_fields(target: Candidate, fields: &[Option<TargetField>]) -> Candidate {
    let field = |place: usize| {
        fields.get(place).copied().flatten().map_or(0.0, |field| target.fields[field as usize])
    };
    Candidate { fields: std::array::from_fn(field), ..target }
}

/// Packs the three criteria into one number that sorts by each in turn. Only an unset merit ranks zero.
#[inline]
fn rank(is_preferred: bool, merit: f32, was_chosen: bool) -> u64 {
    let bits = merit.to_bits();
    let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
    let rank = u64::from(is_preferred) << 33 | u64::from(ordered) << 1 | u64::from(was_chosen);
    if merit.is_nan() { 0 } else { rank }
}
