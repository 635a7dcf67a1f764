//! Gets back to an action that a rule's breach has displaced, by way of the results of whatever runs instead.

use ai_core::internal::AtomKind;
use ai_core::{ActionId, NodeId, WorldError};

use super::Search;
use super::corpus::Place;
use crate::play::{Act, Reply, Subject, Turn};
use crate::targets::RuleState;

/// How many actions a detour may end, and how many detours are tried for one rule.
const MOST_RESULTS: usize = 32;
const DETOURS_PER_RULE: u8 = 8;

pub(super) struct Detour {
    pub from: Place,
    pub rule: usize,
    /// It has the writes that would break the rule, if the action went on.
    pub turn: Turn,
}

impl Search<'_> {
    pub(super) fn try_detour(&mut self, Detour { from, rule, mut turn }: Detour) -> Result<(), WorldError> {
        if !matches!(self.targets.rules[rule], RuleState::Unknown)
            || self.detours_tried[rule] == DETOURS_PER_RULE
        {
            return Ok(());
        }
        self.corpus.go_to(from, &mut self.host)?;
        let Some(goal) = self.running_node_of(rule)? else { return Ok(()) };
        self.detours_tried[rule] += 1;

        let mut nearest = self.nearest_after(from, &turn, goal)?;
        for _ in 0..MOST_RESULTS {
            let Some((1.., action)) = nearest else { break };
            let (to, mut choices) = (Subject::Start(action), Vec::new());
            for &content in to.results() {
                let mut longer = turn.clone();
                longer.acts.push(Act::AtOnce(Reply { to, nth: None, content }));
                let next = self.nearest_after(from, &longer, goal)?.filter(|(_, next)| *next != action);
                choices.extend(next.map(|next| (next, longer)));
            }
            let Some((next, longer)) = choices.into_iter().min_by_key(|((gap, _), _)| *gap) else {
                return Ok(());
            };
            (nearest, turn) = (Some(next), longer);
        }

        // What displaced the action will be tried again, so a breach that must last needs those results in every tick.
        self.corpus.go_to(from, &mut self.host)?;
        let mut way = Vec::new();
        for _ in 0..=self.game.ticks(self.game.specimen.rules[rule].within) {
            if !self.host.play(&turn)? {
                return Ok(());
            }
            way.push(turn.clone());
            if self.host.seen.broken.contains(&rule) {
                self.take_in(from, &way);
                break;
            }
        }
        Ok(())
    }

    /// That of a running action which the rule names.
    fn running_node_of(&self, rule: usize) -> Result<Option<NodeId>, WorldError> {
        let (specimen, mut named) = (self.game.specimen, Vec::new());
        specimen.rules[rule].breach.for_each_atom(&mut |atom| named.push(specimen.atoms[atom].kind));
        let running = self.host.probe.world.running_actions(self.host.probe.agent)?;
        Ok(running.iter().find(|it| named.contains(&AtomKind::Doing(it.action))).map(|it| it.node))
    }

    /// Plays the turn, and returns the running action that is the fewest nodes short of the goal, with that count. Brains go
    /// through their nodes in order, so one that is past the goal is farthest.
    fn nearest_after(
        &mut self,
        from: Place,
        turn: &Turn,
        goal: NodeId,
    ) -> Result<Option<(usize, ActionId)>, WorldError> {
        self.corpus.go_to(from, &mut self.host)?;
        let is_possible = self.host.play(turn)?;
        let running = self.host.probe.world.running_actions(self.host.probe.agent)?;
        let gaps = running.iter().map(|it| (goal.index().wrapping_sub(it.node.index()), it.action));
        Ok(gaps.min().filter(|_| is_possible))
    }
}
