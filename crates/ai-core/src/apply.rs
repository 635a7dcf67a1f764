//! Makes the call that an [`Input`] stands for. It stands above `save`, since restores and reloads are inputs too.

use crate::world::{CandidateEdit, Input, World, WorldError, unpack_writes};

impl World {
    /// Makes the call that `input` stands for.
    #[doc(hidden)]
    pub fn apply(&mut self, input: &Input) -> Result<(), WorldError> {
        match *input {
            Input::Step { micros } => self.step_micros(micros)?,
            Input::Settle => self.settle(),
            Input::Spawn { brain, entity, ref name } => {
                _ = self.spawn_agent(brain, entity, name.as_deref())?
            }
            Input::Despawn { agent } => self.despawn(agent)?,
            Input::SetBrain { agent, brain } => self.set_brain(agent, brain)?,
            Input::OverrideBrain { agent, brain } => self.override_brain(agent, brain)?,
            Input::EndOverride { agent } => self.end_override(agent)?,
            Input::Set { owner, key, value } => self.set_value(owner, key, value)?,
            Input::PackedWrites { key, ref bytes } => {
                unpack_writes(key, bytes).into_iter().flatten().try_for_each(|write| self.apply(&write))?
            }
            Input::SetList { owner, key, ref candidates } => self.set_list(owner, key, candidates)?,
            Input::SetListWithFields { owner, key, ref list } => {
                self.set_list_with_fields(owner, key, &list.candidates, &list.fields)?
            }
            Input::EditCandidate { owner, key, ref edit } => match **edit {
                (entity, CandidateEdit::Put { position, ref fields }) => {
                    self.put_candidate(owner, key, entity, position, fields)?
                }
                (entity, CandidateEdit::Move { position }) => {
                    self.move_candidate(owner, key, entity, position)?
                }
                (entity, CandidateEdit::SetField { field, value }) => {
                    self.set_candidate_field(owner, key, entity, field as usize, value)?
                }
                (entity, CandidateEdit::Remove) => _ = self.remove_candidate(owner, key, entity)?,
            },
            Input::Forget { agent, target } => _ = self.forget(agent, target)?,
            Input::Claim(ref call) => _ = self.claim(call.holder, call.claim())?,
            Input::Seize(ref call) => _ = self.seize(call.holder, call.claim())?,
            Input::Release(ref call) => _ = self.release(call.holder, call.claim())?,
            Input::UnchangedForAgents { .. } | Input::UnchangedShared { .. } => {}
            Input::SetGroup { agent, group } => self.set_group(agent, group)?,
            Input::RemoveGroup { group } => self.remove_group(group)?,
            Input::Finish { ticket, outcome } => _ = self.finish(ticket, outcome),
            Input::AcknowledgeStop { ticket } => _ = self.acknowledge_stop(ticket),
            Input::Answer { query, value } => _ = self.answer(query, value)?,
            Input::SetPaused { agent, paused } => self.set_paused(agent, paused)?,
            Input::SetThinkInterval { agent, micros } => self.set_think_interval_micros(agent, micros)?,
            Input::SetActionEnabled { agent, action, enabled } => {
                self.set_action_enabled(agent, action, enabled)?
            }
            Input::GivePlan { agent, domain, ref goal_and_steps } => {
                let (goal, steps) =
                    goal_and_steps.split_first().map_or(("", &[][..]), |(goal, steps)| (goal, steps));
                self.give_plan(agent, domain, goal, steps)?;
            }
            Input::SetBudget(ref budget) => self.set_budget(**budget)?,
            Input::SetPose { entity, position, facing } => self.set_pose(entity, position, facing)?,
            Input::ShiftOrigin { offset } => self.shift_origin(offset)?,
            Input::SetTeam { entity, team } => self.set_team(entity, team)?,
            Input::SetVisible { entity, visible } => self.set_visible(entity, visible),
            Input::RemoveEntity { entity } => self.remove_entity(entity)?,
            Input::SetSenses { agent, profile } => self.set_senses(agent, profile)?,
            Input::MakeNoise { source, position, loudness, range } => {
                self.make_noise(source, position, loudness, range)?
            }
            Input::ReportDamage { source, victim, amount } => self.report_damage(source, victim, amount)?,
            Input::AnswerSight { query, is_clear } => _ = self.answer_sight(query, is_clear),
            Input::SetFocus { ref points } => self.set_focus(points)?,
            Input::SetEntityName { entity, ref name } => self.set_entity_name(entity, name)?,
            Input::SetLevelLines(ref part) => self.set_level_lines(&part.0, &part.1)?,
            Input::Searches(ref round) => self.searches.supply(round),
            Input::Reload { ref library } => _ = self.reload(library)?,
            Input::Restore { ref save } => _ = self.restore(save)?,
            #[cfg(feature = "debug")]
            Input::SetTrap(ref spec) => _ = self.set_trap((**spec).clone())?,
            #[cfg(feature = "debug")]
            Input::ClearTrap { trap } => _ = self.clear_trap(trap),
            #[cfg(feature = "debug")]
            Input::Resume { agent } => self.resume(agent)?,
        }
        Ok(())
    }
}
