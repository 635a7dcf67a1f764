//! The rows of a question: each call of it that is open, or whose answer the agent has.

use ai_core::internal::{KnownQuestion, Missing};
use ai_core::{KeyInfo, Value};

use super::text::{as_number, joined, missing_text, question_text, rounded, value_text};
use super::{Capture, DebugRow, RowKind};

/// Of one question, only this many calls have rows, and the open ones come first.
const MOST_CALLS: usize = 32;

impl Capture<'_> {
    pub(super) fn question(&mut self, key: KeyInfo<'_>, known: &[KnownQuestion]) {
        let mut calls = Vec::from_iter(known.iter().filter(|it| it.call.key == key.id()));
        calls.sort_by_key(|it| !it.is_open);
        if calls.is_empty() {
            self.rows.push(DebugRow::new(RowKind::Question, key.name(), missing_text(Missing::NotAsked)));
        }
        for known in calls.iter().take(MOST_CALLS) {
            let name = question_text(self.world.library(), key.id(), &known.call.arguments);
            let text = |value| value_text(value, key.values());
            let row = match known.answer.filter(|_| !known.is_open) {
                Some((value, age)) => {
                    let doubt = if value == Value::Unset { "answered so, or expired, " } else { "" };
                    let row =
                        DebugRow::new(RowKind::Question, name, text(value)).with_number(as_number(value));
                    row.with_detail([format!("{doubt}{} s ago", rounded(age))])
                }
                None => {
                    let expiry = known.expires_in.map(|left| format!("expires in {} s", rounded(left)));
                    let last = known.answer.map(|(value, _)| format!("the last answer was {}", text(value)));
                    let expiry = expiry.unwrap_or_else(|| "waits for the budget".to_owned());
                    let detail = joined([expiry].into_iter().chain(last), "; ");
                    DebugRow {
                        active: true,
                        detail,
                        ..DebugRow::new(RowKind::Question, name, missing_text(Missing::Awaited))
                    }
                }
            };
            self.rows.push(row);
        }
        self.note_omitted(RowKind::Question, key.name(), (calls.len(), MOST_CALLS), 0);
    }
}
