//! The Doing section: the active path, with each set's options, each machine's state and each domain's plan in place.

use ai_core::internal::{ActiveNode, NodeState, OptionScore, ParallelWait, Pursuit};
use ai_core::{NodeId, RunningAction, WorldError};

use super::text::{call_text, joined, left_text, missing_text, result_text, rounded, weight_text};
use super::{Capture, DebugRow, RowKind, RowMark};

const HELD: &str = "held on entry";

impl Capture<'_> {
    pub(super) fn doing(&mut self) -> Result<(), WorldError> {
        let (running, held_at) = (self.world.running_actions(self.agent)?, self.world.held_at(self.agent)?);
        for &ActiveNode { node, state, timeout, .. } in &self.view.path().to_vec() {
            let ((value, seconds), mark) = match running.iter().find(|running| running.node == node) {
                Some(running) => ((self.running_text(running), None), None),
                None if held_at == Some(node) => ((HELD.to_owned(), None), Some(RowMark::Held)),
                None => {
                    (self.state_text(node, state), (state == NodeState::Inside).then_some(RowMark::Enclosing))
                }
            };
            let timeout = timeout.map(|left| format!("times out in {} s", rounded(left)));
            let detail = joined(self.remarks(node).chain(timeout), "; ");
            let row = self.node_row(RowKind::Node, node, None, value).with_number(seconds);
            let depth = self.depth(node);
            self.rows.push(DebugRow { active: true, detail, depth, mark, ..row });
            if state == NodeState::Entering {
                continue;
            }
            self.present_state(node, depth + 1);
            self.view.scores(node).iter().for_each(|option| self.option(option, depth + 1));
            if let Some(goal) =
                held_at.filter(|goal| self.view.parent(*goal) == Some(node) && !self.view.is_active(*goal))
            {
                let row = self.node_row(RowKind::Node, goal, None, HELD).marked(RowMark::Held);
                self.rows.push(DebugRow { active: true, depth: depth + 1, ..row });
            }
            if let Some(pursuit) = self.view.pursuit(node) {
                self.plan(&pursuit, depth + 1);
            }
        }
        Ok(())
    }

    /// What its `replace`, its `ends` and its count of passes come to.
    fn remarks(&self, node: NodeId) -> impl Iterator<Item = String> {
        let (library, (original, pairs)) = (self.world.library(), self.view.replacements(node));
        let original = original.map(|[original, substitute]| {
            format!("runs {} in place of {}", library.brain_name(substitute), library.brain_name(original))
        });
        let pairs = pairs.iter().map(|[original, substitute]| {
            format!("replaces {} with {}", library.brain_name(*original), library.brain_name(*substitute))
        });
        let labels =
            |nodes: Vec<NodeId>| joined(nodes.into_iter().map(|it| self.view.label(it).into()), ", ");
        let wait = self.view.parallel_wait(node).map(|wait| match wait {
            ParallelWait::All(branches) => format!("waits for all of: {}", labels(branches)),
            ParallelWait::Any(branches) => format!("waits for any of: {}", labels(branches)),
            ParallelWait::Stops(success, branches) => {
                format!("ends in {}, but cannot interrupt: {}", result_text(success), labels(branches))
            }
        });
        let passes = self.view.passes(node).map(|(begun, wanted)| format!("pass {begun} of {wanted}"));
        original.into_iter().chain(pairs).chain(wait).chain(passes)
    }

    fn running_text(&self, running: &RunningAction) -> String {
        format!("running {}", call_text(self.world.library(), running.action, &running.arguments))
    }

    fn state_text(&self, node: NodeId, state: NodeState) -> (String, Option<f32>) {
        let searching = self.view.searching_for().filter(|goal| self.view.parent(*goal) == Some(node));
        let text = match (state, searching) {
            (NodeState::Waiting(Some(left)), _) => {
                return (left_text(left), Some(left as f32));
            }
            (NodeState::Choosing, Some(goal)) => {
                return (format!("searching for a plan for {}", self.view.label(goal)), None);
            }
            (NodeState::Waiting(None), _) => "waiting",
            (NodeState::Entering, _) => "about to be entered",
            (NodeState::Choosing, _) => "choosing",
            (NodeState::Yielded, _) => "between passes",
            (NodeState::Ended(true), _) => "succeeded",
            (NodeState::Ended(false), _) => "failed",
            _ => self.view.kind(node).map_or("", |kind| kind.name()),
        };
        (text.to_owned(), None)
    }

    fn option(&mut self, option: &OptionScore, depth: u8) {
        let tier = (option.tier != 0).then(|| format!("tier {}", option.tier));
        let defence = option
            .to_beat
            .filter(|it| it.is_infinite() || (option.at_most.is_none() && Some(*it) != option.score))
            .map(|to_beat| match to_beat {
                f32::INFINITY => "holds".to_owned(),
                _ => format!("{} with commitment", rounded(to_beat)),
            });
        let at_most = option.at_most.map(|(most, _)| match most {
            f32::INFINITY => "unknown".to_owned(),
            _ => format!("at most {}", rounded(most)),
        });
        let value = option.score.map(rounded).or(at_most).unwrap_or_else(|| "vetoed".to_owned());
        let missing = option.at_most.map(|(_, missing)| missing_text(missing).to_owned());
        let weight =
            option.weight.as_ref().map(|it| format!("weight `{}` {}", it.reading.text, weight_text(it)));
        let (value, number, rule) = match option.score {
            _ if !option.is_left_out || (option.score.is_none() && option.at_most.is_none()) => {
                (value, option.score, None)
            }
            Some(_) => {
                ("left out".to_owned(), None, Some(format!("it would score {value} but for `no_repeat`")))
            }
            None => ("left out".to_owned(), None, Some("by `no_repeat`".to_owned())),
        };
        let row = self.node_row(RowKind::Option, option.node, option.candidate, value).with_number(number);
        let row = row.with_detail([rule, missing, weight, tier, defence].into_iter().flatten());
        let mark = (option.score.is_none() && option.at_most.is_none()).then_some(RowMark::Vetoed);
        self.rows.push(DebugRow { active: option.to_beat.is_some(), depth, mark, ..row });
    }

    fn plan(&mut self, pursuit: &Pursuit, depth: u8) {
        let (value, cost) = match pursuit.steps.len() {
            0 => ("between plans".to_owned(), None),
            1 => (format!("1 step, cost {}", rounded(pursuit.cost)), Some(pursuit.cost as f32)),
            steps => (format!("{steps} steps, cost {}", rounded(pursuit.cost)), Some(pursuit.cost as f32)),
        };
        let row = self.node_row(RowKind::Goal, pursuit.goal, None, value).with_number(cost);
        self.rows.push(DebugRow { active: true, depth, ..row });
        for (place, step) in (1..).zip(&pursuit.steps) {
            let active = place == pursuit.begun && self.view.is_active(*step);
            let value = match place <= pursuit.begun {
                true if active => "under way",
                true => "done",
                false => "to come",
            };
            let row = self.node_row(RowKind::Step, *step, None, value);
            let mark = (place <= pursuit.begun && !active).then_some(RowMark::Done);
            self.rows.push(DebugRow { active, depth: depth + 1, mark, ..row });
        }
    }
}
