//! The candidates of a `for_each`: what and where each is, and how it stands.

use glam::Vec3;

use super::hindrance::Hindrance;
use super::questions::Missing;
use super::reading::Reading;
use super::stand_in::StandIn;
use super::view::AgentView;
use super::why_not::WhyNot;
use crate::brain::CandidateRef;
use crate::expr::{Expr, Scope};
use crate::model::Candidates;
use crate::value::{EntityId, NodeId, Value, ValueType, VariableId};

/// Of one `for_each`, this many candidates have a standing.
pub(super) const MOST_STANDINGS: usize = 256;

/// What a candidate is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateId {
    /// One of a list's.
    Entity(EntityId),
    /// The generated point with that index.
    Point(u32),
}

/// A candidate of a `for_each`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeenCandidate {
    /// Which.
    pub id: CandidateId,
    /// Where, unless it has left its list or its centre is unset.
    pub position: Option<Vec3>,
}

/// The number by which a candidate is compared with others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Merit {
    /// An option's.
    Score(f32),
    /// The most that an option could score, whatever the answers that it lacks.
    AtMost(f32, Missing),
    /// A GOAP action's, from where the agent is.
    Cost(f64),
}

/// How one candidate of an option or a GOAP action stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CandidateStanding {
    /// The option or the action.
    pub node: NodeId,
    /// Its candidate.
    pub candidate: SeenCandidate,
    /// Whether the node is running for it.
    pub is_running: bool,
    /// `None` if it is vetoed, or has no cost.
    pub merit: Option<Merit>,
    /// What is in its way. A GOAP action's candidate that could be used has nothing.
    pub hindrance: Option<Hindrance>,
}

impl AgentView<'_> {
    /// The candidates of each planner that is active, or that cannot start for want of a choice. An option's come best
    /// first. It may search for plans, as [`Self::hindrances`] does.
    pub fn candidates(&self) -> Vec<CandidateStanding> {
        if self.program.variables.is_empty() {
            return Vec::new();
        }
        WhyNot::walk(self, Some(Vec::new())).standings.unwrap_or_default()
    }
}

impl WhyNot<'_, '_> {
    /// A planner inside a `for_each` is met once for each candidate of that, and only the first time counts.
    pub(super) fn wants_standings_of(&self, node: NodeId) -> bool {
        self.standings.as_ref().is_some_and(|standings| standings.iter().all(|it| it.node != node))
    }
}

impl StandIn<'_> {
    pub(super) fn seen(
        &mut self,
        variable: Option<VariableId>,
        bound: Option<CandidateRef>,
    ) -> Option<SeenCandidate> {
        let (id, (entity, _)) = variable.zip(bound)?;
        Some(self.thinker().supposing(variable, bound, |thinker| {
            let board = thinker.blackboard();
            match &thinker.program.variables[id.index()].source {
                Candidates::Points(points) => SeenCandidate {
                    id: CandidateId::Point(entity.0 as u32),
                    position: points.bound_position(&board).as_vec3(),
                },
                Candidates::List(list) => SeenCandidate {
                    id: CandidateId::Entity(entity),
                    position: board
                        .candidate(id, *list)
                        .copied()
                        .or(board.last_known(id))
                        .map(|it| it.position),
                },
            }
        }))
    }

    /// Why the variable has no candidates, other than one that is running.
    pub(super) fn emptiness(&mut self, variable: Option<VariableId>) -> Option<Hindrance> {
        let (model, program) = (self.model(), self.program());
        let points = match &program.variables[variable?.index()].source {
            Candidates::Points(points) => points,
            Candidates::List(list) => {
                return self
                    .thinker()
                    .nth_candidate(variable, 0)
                    .is_none()
                    .then_some(Hindrance::NoCandidates(*list));
            }
        };
        match self.look(|thinker| thinker.read(|thinker| points.position(0, &thinker.blackboard()))) {
            Ok(Some(_)) => None,
            Ok(None) => {
                let (thinker, circle) = (self.thinker(), Expr::All(points.circle.to_vec()));
                let board = thinker.blackboard();
                Some(Hindrance::NoPoints {
                    reading: Reading::of_expr(&points.text, &circle, model, &board),
                    has_centre: points.circle[0].value(&board, ValueType::Vec3) != Value::Unset,
                })
            }
            Err(unknown) => Some(unknown.into()),
        }
    }
}
