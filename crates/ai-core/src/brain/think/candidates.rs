//! Binds `for_each` variables to their candidates, and keeps one that leaves its list while it is needed.

use std::collections::BTreeSet;

use super::{Agent, Blackboard, Shared, Thinker, list_at};
use crate::brain::program::{Layout, ListStanding, Mode, OpIndex, Program, Variable};
use crate::model::Candidates;
use crate::value::{EntityId, KeyScope, Value, VariableId};

/// A candidate, and its place in its list.
pub(crate) type CandidateRef = (EntityId, u32);

/// Failures are remembered for twice as many candidates as a list holds, and this many more.
const SPARE_FAILURES: usize = 16;

/// A list of no more candidates than this takes no longer than the rest of a think, and counts as no work.
const FEW_CANDIDATES: usize = 32;
/// A candidate that is asked about, or is looked into and turned down, takes this many times as long as one that is scored.
const DEAR_CANDIDATE: u64 = 8;

impl Blackboard<'_> {
    pub(crate) fn candidate_count(&self, variable: &Variable) -> usize {
        match &variable.source {
            Candidates::List(list) => self.candidates(*list).len(),
            Candidates::Points(points) => points.offsets.len(),
        }
    }
}

impl Program {
    /// The work of going once through the candidates of each `for_each`, for that agent.
    pub(crate) fn work_of_candidates(&self, agent: &Agent, shared: &Shared, layout: &Layout) -> u64 {
        let mut group = None;
        let mut count = |variable: &Variable| match &variable.source {
            Candidates::Points(points) => points.offsets.len(),
            Candidates::List(list) => {
                let place = layout.place(*list);
                if place.row == KeyScope::Group && group.is_none() {
                    group = shared.group_of(agent);
                }
                list_at(place, shared.board(place.row, group), agent.rare.as_deref()).candidates.len()
            }
        };
        self.variables.iter().map(|variable| work_of(variable, count(variable))).sum()
    }
}

fn work_of(variable: &Variable, candidates: usize) -> u64 {
    let each = if variable.is_asked_about { DEAR_CANDIDATE } else { 1 };
    if candidates > FEW_CANDIDATES { candidates as u64 * each } else { 0 }
}

impl Thinker<'_> {
    /// Before going through the variable's candidates. Returns how many there are.
    pub(crate) fn count_as_work(&mut self, variable: VariableId) -> usize {
        let variable = &self.program.variables[variable.index()];
        let count = self.blackboard().candidate_count(variable);
        self.out.work += work_of(variable, count);
        count
    }

    /// After going past that many choices that were not ready.
    #[inline(always)]
    pub(crate) fn count_turned_down(&mut self, count: usize) {
        self.out.work += count.saturating_sub(FEW_CANDIDATES) as u64 * DEAR_CANDIDATE;
    }

    pub(crate) fn bound_to(&self, variable: Option<VariableId>) -> Option<CandidateRef> {
        let variable = &self.program.variables[variable?.index()];
        Some((EntityId(self.get(variable.entity)), self.get(variable.hint)))
    }

    /// The candidate of the nearest `for_each` on or around the op.
    #[inline(always)]
    pub(crate) fn enclosing_candidate(&self, index: OpIndex) -> Option<EntityId> {
        self.bound_to(self.program.op(index).links.variable).map(|(entity, _)| entity)
    }

    pub(crate) fn bind(&mut self, variable: Option<VariableId>, bound: Option<CandidateRef>) {
        if let (Some(variable), Some((entity, place))) = (variable, bound) {
            let variable = &self.program.variables[variable.index()];
            self.set_quietly(variable.entity, entity.0);
            self.set_quietly(variable.hint, place);
        }
    }

    /// Looks with the variable bound, and puts back what it stood for.
    pub(crate) fn supposing<T>(
        &mut self,
        variable: Option<VariableId>,
        bound: Option<CandidateRef>,
        look: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.bound_to(variable);
        self.bind(variable, bound);
        let seen = look(self);
        self.bind(variable, before);
        seen
    }

    /// The candidate in that place of the variable's list. With no variable there is one, which binds nothing.
    #[inline(always)]
    pub(crate) fn nth_candidate(
        &self,
        variable: Option<VariableId>,
        place: u32,
    ) -> Option<Option<CandidateRef>> {
        let Some(variable) = variable else { return (place == 0).then_some(None) };
        let entity = match &self.program.variables[variable.index()].source {
            Candidates::List(list) => self.blackboard().candidates(*list).get(place as usize)?.entity,
            Candidates::Points(points) => {
                points.offsets.get(place as usize).map(|_| EntityId(place.into()))?
            }
        };
        Some(Some((entity, place)))
    }

    /// Where the candidate is now, given where it may be.
    pub(crate) fn find_candidate(
        &self,
        variable: Option<VariableId>,
        (entity, hint): CandidateRef,
    ) -> Option<CandidateRef> {
        let place = match &self.program.variables[variable?.index()].source {
            _ if self.nth_candidate(variable, hint) == Some(Some((entity, hint))) => hint,
            Candidates::List(list) => self.blackboard().whole_list(*list).place_of(entity)? as u32,
            Candidates::Points(points) => {
                u32::try_from(entity.0).ok().filter(|it| (*it as usize) < points.offsets.len())?
            }
        };
        Some((entity, place))
    }

    /// Whether the variable stands for a generated point whose centre or radius is unset.
    pub(crate) fn is_nowhere(&self, variable: Option<VariableId>) -> bool {
        self.program.has_points
            && variable.is_some_and(|variable| self.point_of(variable) == Some(Value::Unset))
    }

    /// Where the generated point is that the variable stands for.
    pub(crate) fn point_of(&self, variable: VariableId) -> Option<Value> {
        let Candidates::Points(points) = &self.program.variables[variable.index()].source else {
            return None;
        };
        Some(points.bound_position(&self.blackboard()))
    }

    /// Lets the generated points of the op's children follow their centres again, as none of them is running.
    #[inline(always)]
    pub(crate) fn unpin_points(&mut self, parent: OpIndex) {
        if self.program.has_points {
            self.unpin_each_point(parent);
        }
    }

    #[inline(never)]
    fn unpin_each_point(&mut self, parent: OpIndex) {
        let program = self.program;
        let own = program.variables.iter().filter(|variable| program.op(variable.op).parent == parent);
        own.for_each(|variable| self.unpin(variable));
    }

    /// Lets go of the points that were kept only for as long as their claims lingered, or a node could resume.
    pub(super) fn unpin_idle_points(&mut self) {
        let program = self.program;
        for variable in program.variables.iter().filter(|variable| variable.pin.is_some()) {
            let cursor = self.cursor(program.op(variable.op).strand);
            let is_chosen = program.contains(variable.op, cursor.op)
                || (cursor.op, cursor.mode) == (program.op(variable.op).parent, Mode::Choosing);
            if !is_chosen {
                self.unpin(variable);
            }
        }
    }

    fn unpin(&mut self, variable: &Variable) {
        let Some(pin) = variable.pin else { return };
        let may_resume = || self.program.bookmarks_in(variable.op).any(|bookmark| bookmark.is_live(self));
        if !self.get(pin.position).as_vec3().is_some_and(|point| self.lingers_at(point) || may_resume()) {
            self.set_quietly(pin.position, Value::Unset);
        }
    }

    #[inline(never)]
    fn keep_candidate(&mut self, id: VariableId) {
        let variable = &self.program.variables[id.index()];
        if let Some((pin, position)) = variable.pin.and_then(|pin| Some((pin, self.point_of(id)?))) {
            // Only one point is kept where it was.
            if self.get(pin.index) != self.get(variable.hint) {
                self.program.bookmarks_in(variable.op).for_each(|bookmark| bookmark.forget(self));
            }
            self.set_quietly(pin.index, self.get(variable.hint));
            self.set_quietly(pin.position, position);
        }
        self.note_if_listed(id);
    }

    /// Binds the variable for a node that is about to run, or to run on.
    #[inline(always)]
    pub(crate) fn choose_candidate(&mut self, variable: Option<VariableId>, bound: Option<CandidateRef>) {
        self.bind(variable, bound);
        if let Some(variable) = variable {
            self.keep_candidate(variable);
        }
    }

    /// Copies the variable's candidate if it may have to be kept. Returns whether that is in its list.
    fn note_if_listed(&mut self, id: VariableId) -> bool {
        let variable = &self.program.variables[id.index()];
        let Some((last_known, key)) = variable.last_known.zip(variable.list()) else { return false };
        let layout_place = self.blackboard().consult_key(key);
        let list = list_at(
            layout_place,
            self.frame.shared.board(layout_place.row, self.group),
            self.agent.rare.as_deref(),
        );
        let Some(place) = variable.place_in(list, self.block()) else { return false };
        last_known.candidate.set(self.block, list.candidates[place]);
        for (number, detail) in list.row(place).iter().enumerate() {
            last_known.details.at(number).set(self.block, *detail);
        }
        self.set_quietly(last_known.standing, ListStanding::Listed);
        true
    }

    /// As a think begins. A candidate that has left its list is kept if its node cannot be stopped for that.
    pub(crate) fn follow_candidates(&mut self) {
        for (id, variable) in self.program.variables.iter().enumerate() {
            let Some(last_known) = variable.last_known else { continue };
            let op = self.program.op(variable.op);
            let cursor = self.cursor(op.strand);
            if cursor.mode == Mode::Idle || !self.program.contains(variable.op, cursor.op) {
                continue;
            }
            if !self.note_if_listed(VariableId::from_index(id))
                && self.get(last_known.standing) == ListStanding::Listed
            {
                let is_kept = last_known.is_held || self.is_shielded(op.strand, op.parent);
                self.set_quietly(
                    last_known.standing,
                    if is_kept { ListStanding::Kept } else { ListStanding::Gone },
                );
            }
        }
    }

    /// Once an op has `failures` of far more candidates than its list holds: those that are still in it.
    pub(crate) fn candidates_worth_remembering(
        &self,
        index: OpIndex,
        failures: usize,
    ) -> Option<BTreeSet<EntityId>> {
        let list = self.program.variables[self.program.op(index).links.variable?.index()].list()?;
        let list = self.blackboard().candidates(list);
        (failures > 2 * list.len() + SPARE_FAILURES)
            .then(|| list.iter().map(|candidate| candidate.entity).collect())
    }
}
