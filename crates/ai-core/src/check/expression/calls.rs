//! The calls that are more than arithmetic: questions, `holder`, `if`, `since`, `toward`, `angle`, `doing`, `ring` and `disc`.

use std::sync::Arc;

use super::syntax::{Form, Syntax};
use super::term::{ExprType, Term};
use super::typing::{Typer, mismatch};
use crate::check::symbols::{Symbol, find};
use crate::document::quoted;
use crate::expr::{Expr, Pattern, Points, Question, Site};
use crate::model::Digest;
use crate::value::limits::{MAX_POINTS, MAX_QUESTION_VARIABLES};
use crate::value::{KeyId, SlotId, ValueType, VariableId};

/// The functions that a name of the asset's hides.
pub(super) const HIDEABLE: [&str; 6] = ["holder", "if", "since", "toward", "angle", "doing"];

impl Typer<'_> {
    pub(super) fn is_question(&self, name: &str) -> bool {
        matches!(self.symbols.get(name), Some(Symbol::Question(..)))
    }

    pub(super) fn question(&mut self, name: &str, call: &Syntax) -> Term {
        let Some(Symbol::Question(key, kind)) = self.symbols.get(name) else { return Term::faulty() };
        self.reader.note_use(self.item, Some(self.callee(name, call)), "key", None);
        let declared = &self.model.keys[key.index()].parameters;
        if declared.len() != call.operands.len() {
            let names: Vec<_> = declared.iter().map(|(name, _)| name.as_str()).collect();
            return self.fault(
                call.span.clone(),
                format!("this question is asked as `{name}({})`", names.join(", ")),
            );
        }
        let given = call.operands.iter().zip(declared);
        let terms: Vec<_> =
            given.map(|(operand, (_, declared))| self.operand(operand, &ExprType::of(declared))).collect();
        let whole = Term::over_many(terms.clone(), kind.clone(), Expr::All);
        if terms.iter().any(|term| term.kind == ExprType::Faulty) {
            return Term::faulty();
        }
        let Some(site) = self.site(&whole.expr, call) else { return Term::faulty() };
        let arguments: Vec<_> = terms.into_iter().map(|term| term.expr).collect();
        let parameters = arguments.iter().zip(declared).map(|(argument, (_, declared))| {
            let can_drift =
                matches!(declared.kind, ValueType::Float | ValueType::Vec3) && !declared.is_direction;
            let site = self.site(argument, call).filter(|site| can_drift && site.variables.is_empty());
            (declared.kind, declared.is_direction, site)
        });
        let question = Question {
            parameters: parameters.collect(),
            key: *key,
            text: self.slice(call).into(),
            site: Site { digest: Digest::of(self.model, |digest| digest.question(*key, &arguments)), ..site },
            arguments,
        };
        Term { expr: Expr::Question(Arc::new(question)), ..whole }
    }

    pub(super) fn holder(&mut self, call: &Syntax) -> Term {
        let (of, slot) = match call.operands.as_slice() {
            [of] => (of, Some(SlotId::ENTITIES)),
            [of, slot @ Syntax { form: Form::Name(_), .. }] => {
                (of, find(&self.symbols.slots, self.reader, &self.word(slot), "slot").copied())
            }
            _ => {
                return self
                    .fault(call.span.clone(), "`holder` takes an entity, and perhaps the name of a slot");
            }
        };
        let of = self.operand(of, &ExprType::Entity);
        let Some(slot) = slot.filter(|_| of.kind != ExprType::Faulty) else { return Term::faulty() };
        Term::over([of], ExprType::Entity, |[of]| Expr::Holder(slot, Box::new(of)))
    }

    /// The branch that is checked first says which enum a bare value in the other belongs to.
    pub(super) fn choice(&mut self, call: &Syntax, hint: &ExprType) -> Term {
        let [condition, first, second] = call.operands.as_slice() else {
            return self.fault(call.span.clone(), "`if` takes a condition and two values");
        };
        let (condition, is_reversed) = (self.operand(condition, &ExprType::Bool), self.is_undeclared(first));
        let [leading, following] = if is_reversed { [second, first] } else { [first, second] };
        let leading = self.resolve(leading, hint);
        let following = self.operand(following, &leading.kind);
        if [&condition, &leading, &following].iter().any(|term| term.kind == ExprType::Faulty) {
            return Term::faulty();
        }
        let kind = if following.kind == ExprType::Float { ExprType::Float } else { leading.kind.clone() };
        let branches = if is_reversed { [following, leading] } else { [leading, following] };
        let [first, second] = if kind == ExprType::Float { branches.map(Term::rounded) } else { branches };
        Term::over([condition, first, second], kind, |parts| Expr::Choose(Box::new(parts)))
    }

    pub(super) fn since(&mut self, call: &Syntax) -> Term {
        let [name @ Syntax { form: Form::Name(_), .. }] = call.operands.as_slice() else {
            return self.fault(call.span.clone(), "`since` takes the name of one key");
        };
        let term = self.resolve(name, &ExprType::Bool);
        let declared =
            |key: KeyId| self.model.keys.get(key.index()).filter(|_| Some(key) != self.symbols.own_position);
        match term.expr {
            _ if term.kind == ExprType::Faulty => term,
            Expr::Key(key) if declared(key).is_some_and(|key| key.ask.is_none()) => {
                Term::leaf(Expr::Since(key), ExprType::Float)
            }
            // A brain that needs arguments is also read with unset ones.
            Expr::Constant(unset) if unset.is_nan() => Term::leaf(term.expr, ExprType::Float),
            _ if matches!(name.form, Form::Name(word) if self.locals.get(word).is_some()) && !matches!(term.expr, Expr::Key(_)) => {
    self.fault(name.span.clone(), format!("`since` takes a key, so {} must be a parameter that every `run` gives a key, with no default", quoted(self.slice(name))))
}
Expr::Key(key) if declared(key).is_some() => self.fault(
                name.span.clone(),
                "`since` cannot follow an asked key, which changes only when it is read",
            ),
            _ => self.fault(
                name.span.clone(),
                format!("`since` takes a key, and {} is none", quoted(self.slice(name))),
            ),
        }
    }

    pub(super) fn doing(&mut self, call: &Syntax) -> Term {
        let Some(actions) = &self.symbols.doable else {
            return self.fault(call.span.clone(), "`doing` stands only in a rule");
        };
        let [name @ Syntax { form: Form::Name(_), .. }] = call.operands.as_slice() else {
            return self.fault(call.span.clone(), "`doing` takes the name of one action");
        };
        let action = find(actions, self.reader, &self.word(name), "action");
        action.map_or_else(Term::faulty, |action| Term::leaf(Expr::Doing(*action), ExprType::Bool))
    }

    pub(super) fn toward(&mut self, call: &Syntax) -> Term {
        let wanted = [ExprType::Vec3, ExprType::Vec3, ExprType::Float];
        let parts = self.three(call, wanted, "`toward` takes two positions and a number of metres");
        parts.map_or_else(Term::faulty, |parts| {
            Term::over(parts, ExprType::Vec3, |it| Expr::Toward(Box::new(it)))
        })
    }

    pub(super) fn angle(&mut self, call: &Syntax) -> Term {
        let corners = self.three(call, [const { ExprType::Vec3 }; 3], "`angle` takes three positions");
        corners.map_or_else(Term::faulty, |corners| {
            Term::over(corners, ExprType::Float, |it| Expr::Angle(Box::new(it)))
        })
    }

    fn three(&mut self, call: &Syntax, wanted: [ExprType; 3], usage: &str) -> Option<[Term; 3]> {
        if call.operands.len() != 3 {
            self.fault(call.span.clone(), usage);
            return None;
        }
        let terms = [0, 1, 2].map(|place| self.operand(&call.operands[place], &wanted[place]));
        terms.iter().all(|term| term.kind != ExprType::Faulty).then_some(terms)
    }

    /// The position of a variable that ranges over the `ring` or `disc` which the item holds.
    pub(crate) fn points(&mut self, variable: VariableId) -> Term {
        self.parsed(self.item.as_text().unwrap_or_default(), |typer, call| {
            let (name, pattern) = match call.form {
                Form::Call(name @ "ring") => (name, Pattern::Ring),
                Form::Call(name @ "disc") => (name, Pattern::Disc),
                _ => {
                    return typer.fault(call.span.clone(), "expected a list key, `ring(...)` or `disc(...)`");
                }
            };
            if typer.is_hidden(name, call) { Term::faulty() } else { typer.circle(variable, pattern, call) }
        })
    }

    fn circle(&mut self, variable: VariableId, pattern: Pattern, call: &Syntax) -> Term {
        let [centre, radius, count] = call.operands.as_slice() else {
            return self
                .fault(call.span.clone(), "a `ring` or a `disc` takes a centre, a radius and a count");
        };
        let count = match count.form {
            Form::Number { value, is_whole: true } if (1.0..=MAX_POINTS as f64).contains(&value) => {
                value as usize
            }
            _ => {
                let message =
                    format!("the count of points is a whole number, from 1 to the limit of {MAX_POINTS}");
                return self.fault(count.span.clone(), message);
            }
        };
        let circle = [self.operand(centre, &ExprType::Vec3), self.operand(radius, &ExprType::Float)];
        let [Some(first), Some(second)] = circle
            .each_ref()
            .map(|term| self.site(&term.expr, call).filter(|_| term.kind != ExprType::Faulty))
        else {
            return Term::faulty();
        };
        let (text, offsets) = (self.slice(call).into(), pattern.offsets(count));
        Term::over(circle, ExprType::Vec3, |circle| {
            Expr::Spot(Arc::new(Points { variable, text, pattern, circle, sites: [first, second], offsets }))
        })
    }

    fn operand(&mut self, operand: &Syntax, wanted: &ExprType) -> Term {
        let term = self.resolve(operand, wanted);
        if term.kind.agrees_with(wanted) {
            return term.numbered_as(wanted);
        }
        self.fault(operand.span.clone(), mismatch(self.slice(operand), &term.kind, wanted))
    }

    fn site(&mut self, expr: &Expr, call: &Syntax) -> Option<Site> {
        let variables = expr.variables();
        if variables.len() > MAX_QUESTION_VARIABLES {
            let message = format!(
                "this depends on more `for_each` variables than the limit of {MAX_QUESTION_VARIABLES}"
            );
            self.fault(call.span.clone(), message);
            return None;
        }
        let reads_self =
            expr.has(&|expr| matches!(expr, Expr::Key(key) if Some(*key) == self.symbols.own_position));
        Some(Site { digest: Digest::of(self.model, |digest| digest.expr(expr)), variables, reads_self })
    }

    /// Whether a name of the asset's hides the function, which is an error.
    pub(super) fn is_hidden(&mut self, function: &str, call: &Syntax) -> bool {
        let is_hidden = self.symbols.get(function).is_some() || self.locals.get(function).is_some();
        if is_hidden {
            let message =
                format!("the asset declares {}, which hides the function of that name", quoted(function));
            self.fault(self.callee(function, call), message);
        }
        is_hidden
    }

    /// Where the name that is called stands.
    pub(super) fn callee(&self, name: &str, call: &Syntax) -> std::ops::Range<usize> {
        let start = call.span.start + self.slice(call).find(name).unwrap_or(0);
        start..start + name.len()
    }
}
