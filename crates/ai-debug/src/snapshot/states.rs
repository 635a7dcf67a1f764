//! A machine's rows: its present state, and each transition out of that.

use ai_core::NodeId;
use ai_core::internal::{Exit, Holdup};

use super::text::{joined, result_text, rounded};
use super::{Capture, DebugRow, RowKind};
use crate::TransitionOutline;

impl Capture<'_> {
    pub(super) fn present_state(&mut self, machine: NodeId, depth: u8) {
        let Some(state) = self.view.present_state(machine) else { return };
        let value = match state.seconds {
            Some(seconds) => format!("the state for {} s", rounded(seconds)),
            None => "the next state".to_owned(),
        };
        let left = state.left.map(|left| format!("from {}", self.view.label(left)));
        let cause = state.taken.as_ref().map(|(_, taken)| match taken.from {
            Some(_) => format!("`{}`", taken.text),
            None => format!("by from_any `{}`", taken.text),
        });
        let row = self.node_row(RowKind::State, state.node, None, value);
        let row =
            row.with_number(state.seconds.map(|it| it as f32)).with_detail(left.into_iter().chain(cause));
        let transition = state.taken.map(|(number, _)| number);
        self.rows.push(DebugRow { active: true, depth, transition, ..row });
    }

    pub(super) fn transitions(&mut self, machine: NodeId) {
        let Some(state) = self.view.present_state(machine) else { return };
        let (exits, here) = (self.view.exits(machine), self.view.label(state.node));
        for exit @ Exit { number, outline, holdups, .. } in &exits {
            let texts = holdups.iter().map(|holdup| self.holdup_text(holdup, exit, &exits, &here));
            let value = match holdups.is_empty() {
                true => "it is due, and waits for the agent's next turn".to_owned(),
                false => joined(texts, "; "),
            };
            let row =
                DebugRow::new(RowKind::Transition, format!("{here} -> {}", self.target_text(exit)), value);
            // A reason that quotes the `if` has said all of a transition that has nothing else.
            let is_said = matches!(holdups[..], [Holdup::Condition(_)])
                && outline.on.is_none()
                && outline.after.is_none();
            let source = outline.from.is_none().then(|| "from_any".to_owned());
            let detail =
                joined(source.into_iter().chain((!is_said).then(|| format!("`{}`", outline.text))), " ");
            let row = row.at(machine, self.view.parent(machine));
            self.rows.push(DebugRow { active: holdups.is_empty(), detail, transition: Some(*number), ..row });
        }
    }

    fn target_text(&self, exit: &Exit) -> String {
        match exit.target {
            Some(state) => self.view.label(state).into_owned(),
            None => format!("finish in {}", result_text(exit.outline.finish == Some(true))),
        }
    }

    fn holdup_text(&self, holdup: &Holdup, exit: &Exit, exits: &[Exit], here: &str) -> String {
        let other = |number: &u32| {
            let other = exits.iter().find(|it| it.number == *number);
            other.map(|it| format!("`{}` to {}", it.outline.text, self.target_text(it))).unwrap_or_default()
        };
        match holdup {
            Holdup::NoSuchEnd => format!("it waits for {here} to {}", ending_verb(&exit.outline)),
            Holdup::Early(Some(f64::INFINITY)) => "its after is never over".to_owned(),
            Holdup::Early(Some(left)) => format!("its after has {} s left", rounded(*left)),
            Holdup::Early(None) => format!("its after begins when the machine arrives in {here}"),
            Holdup::Condition(hindrance) => self.hindrance_text(hindrance),
            Holdup::Stays => "it holds, and keeps the machine where it is".to_owned(),
            Holdup::KeptBy(number) => format!("the earlier {} keeps the machine here", other(number)),
            Holdup::Spent => "the firing that it reads has moved the machine already".to_owned(),
            Holdup::Gate(hindrance) => {
                format!("at {}, {}", self.target_text(exit), self.hindrance_text(hindrance))
            }
            Holdup::Behind(number) => format!("it holds, but {} comes first", other(number)),
            Holdup::Shielded(node) => format!("it is due, but {} is uninterruptible", self.view.label(*node)),
            Holdup::Visited => {
                format!(
                    "it is due, but waits for the next tick: the machine has been in {} in this one",
                    self.target_text(exit)
                )
            }
            Holdup::Resting => format!("it holds, and is tested as {here} is about to start"),
        }
    }
}

fn ending_verb(transition: &TransitionOutline) -> &'static str {
    match transition.on.as_deref() {
        Some("success") => "succeed",
        Some("failure") => "fail",
        _ => "end",
    }
}
