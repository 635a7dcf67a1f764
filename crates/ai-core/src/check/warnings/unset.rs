//! `!=` on a key that starts unset, which is false just when its author expects it to be true.

use super::{Review, Warning};
use crate::check::expression::{Token, tokenize};
use crate::document::{Item, quoted};
use crate::expr::{Comparison, Expr};
use crate::value::{KeyId, NodeId, Value};

impl Review<'_> {
    /// For a value that the node computes. It may compare with what the node itself wrote last time.
    pub(super) fn inequalities(&mut self, at: &Item, expr: &Expr) {
        self.inequalities_after(NodeId(self.id.0 + 1), at, expr);
    }

    /// For one that is read once the nodes before `next` may have run.
    pub(super) fn inequalities_after(&mut self, next: NodeId, at: &Item, expr: &Expr) {
        // What the senses say of a target, as in `can_see and enemy != boss`, may tell that there is one.
        let is_sensed = |key: &KeyId| self.library.binders.contains_key(key);
        let is_vouched_for = |key: &KeyId| {
            let is_other = |part: &Expr| matches!(part, Expr::Key(other) if other != key && is_sensed(other));
            is_sensed(key) && expr.has(&is_other)
        };
        let mut pending = vec![(expr, at)];
        while let Some((expr, at)) = pending.pop() {
            match expr {
                // Under `not`, an unset side makes it true, which may be just what is meant.
                Expr::Not(_) => {}
                Expr::Belief(belief, body) => {
                    pending.push((body, &self.library.beliefs[belief.index()].value))
                }
                Expr::Compare(Comparison::NotEqual, sides) | Expr::Same(false, sides) => {
                    let keys = sides
                        .iter()
                        .filter_map(|side| if let Expr::Key(key) = side { Some(*key) } else { None });
                    // Of two, the one that the brain itself writes is the likelier to be still unset.
                    let unset = keys.filter(|key| self.is_overlooked(*key, next) && !is_vouched_for(key));
                    let Some(key) = unset.max_by_key(|key| self.brain().writers.contains_key(key)) else {
                        continue;
                    };
                    let name = &self.model.keys[key.index()].name;
                    let [key, unset, set] =
                        ["", " is not set or …", " is set and …"].map(|it| quoted(&format!("{name}{it}")));
                    let message = format!(
                        "{key} starts unset, and `!=` is false while either side is; say which you mean, with {unset} or {set}"
                    );
                    self.warn(Warning::UnsetInequality, &operator_beside(name, at), message);
                }
                _ => pending.extend(expr.operands().iter().map(|operand| (operand, at))),
            }
        }
    }

    /// Whether it starts unset, and nothing so far has written it or asked whether it is set. An asked key is waited for.
    fn is_overlooked(&self, id: KeyId, next: NodeId) -> bool {
        let key = &self.model.keys[id.index()];
        key.default == Value::Unset
            && key.ask.is_none()
            && Some(id) != self.model.own_position
            && self.brain().first_set_test.get(&id).is_none_or(|first| *first > self.id && *first >= next)
            && !self.is_written_before(id, next)
    }

    /// An ancestor's `finally` comes after all that is inside it.
    fn is_written_before(&self, key: KeyId, next: NodeId) -> bool {
        let writers = self.brain().writers.get(&key).into_iter().flatten();
        writers.take_while(|writer| **writer < next).map(|writer| &self.nodes[writer.index()]).any(|writer| {
            let is_final = writer.decorators.finally.iter().flat_map(|it| &it.0).any(|it| it.key == key);
            writer.end <= next || !is_final
        })
    }
}

/// The first `!=` that has the name on one side. All of the text, if the key came as an argument.
fn operator_beside(name: &str, text: &Item) -> Item {
    let lexemes = text.as_text().and_then(|text| tokenize(text).ok()).unwrap_or_default();
    let found = lexemes.windows(3).find(|three| {
        three[1].token == Token::Compare(Comparison::NotEqual)
            && three.iter().any(|it| it.token == Token::Word(name))
    });
    found.map_or_else(|| text.clone(), |three| text.part(three[1].span.clone()))
}
