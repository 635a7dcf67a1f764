use std::hint::select_unpredictable;

use glam::Vec3;

use super::geometry::{angle, distance, toward};
use super::{Arithmetic, Comparison, Expr, Field, Precision, Question, Site};
use crate::value::limits::MAX_QUESTION_PARAMETERS;
use crate::value::{
    ActionId, BeliefId, Candidate, EntityId, KeyId, LetId, Origin, SlotId, Value, ValueType, VariableId,
};

/// What `since` gives before any change: longer than any time, with room to be multiplied.
pub(crate) const NEVER_CHANGED: f32 = 1e30;

/// Where an expression finds its values.
pub(crate) trait Scope {
    fn value(&self, key: KeyId) -> Value;

    /// As expressions compute it.
    fn number(&self, key: KeyId) -> f64 {
        self.value(key).to_number()
    }

    fn units_per_metre(&self) -> f32;

    fn list(&self, _key: KeyId) -> &[Candidate] {
        &[]
    }

    /// What a `for_each` variable stands for now.
    fn candidate(&self, _variable: VariableId, _list: KeyId) -> Option<&Candidate> {
        None
    }

    /// The candidate that a variable still stands for, although it has left its list.
    fn last_known(&self, _variable: VariableId) -> Option<Candidate> {
        None
    }

    /// What moves the positions that are written in an asset.
    fn origin(&self) -> Origin {
        Origin::default()
    }

    fn is_direction(&self, _key: KeyId) -> bool {
        false
    }

    /// The truth that a planning problem gives a belief, whatever its keys say.
    fn assumed(&self, _belief: BeliefId) -> Option<bool> {
        None
    }

    /// The detail in that place of what a `for_each` variable stands for.
    fn detail(&self, _variable: VariableId, _list: KeyId, _place: u8) -> Value {
        Value::Unset
    }

    /// The index of the generated point that a variable stands for, and where that stays if it is running.
    fn point(&self, _variable: VariableId) -> (usize, Option<Vec3>) {
        (0, None)
    }

    fn up_axis(&self) -> usize {
        1
    }

    fn named(&self, _name: LetId) -> Value {
        Value::Unset
    }

    /// The value that the expression had when the decision in progress began to wait, or else its `live` one.
    fn kept(&self, _site: &Site, live: Value) -> Value {
        live
    }

    /// `from` is the number of the place where a plan has left the agent, if the question depends on that.
    fn answer(
        &self,
        _question: &Question,
        _from: Option<u32>,
        _arguments: [Value; MAX_QUESTION_PARAMETERS],
    ) -> Value {
        Value::Unset
    }

    fn holder(&self, _slot: SlotId, _of: EntityId) -> Option<EntityId> {
        None
    }

    fn own_entity(&self) -> Option<EntityId> {
        None
    }

    fn since(&self, _key: KeyId) -> f32 {
        NEVER_CHANGED
    }

    fn is_doing(&self, _action: ActionId) -> bool {
        false
    }

    /// Where the agent stands, if the key is `self` and the scope wants to hear of the [leeway](Self::note_leeway).
    fn own_position(&self, _key: KeyId) -> Option<Vec3> {
        None
    }

    /// A test has read [`Self::own_position`], and would come out the same from anywhere within that many metres.
    fn note_leeway(&self, _metres: f64) {}
}

impl Expr {
    /// An unset `bool` is false.
    pub(crate) fn truth(&self, scope: &impl Scope) -> bool {
        match self {
            Self::Belief(belief, body) => scope.assumed(*belief).unwrap_or_else(|| body.truth(scope)),
            Self::Not(inner) => !inner.truth(scope),
            Self::All(terms) => terms.iter().all(|term| term.truth(scope)),
            Self::Any(terms) => terms.iter().any(|term| term.truth(scope)),
            Self::IsSet(inner) => inner.plain_value(scope) != Value::Unset,
            Self::Compare(comparison, pair) => match pair[0] {
                Self::Distance(ref ends) => is_in_range(ends, *comparison, &pair[1], scope),
                _ => comparison.holds(pair[0].number(scope), pair[1].number(scope)),
            },
            Self::Same(equal, pair) => {
                let (left, right) = in_one_space(pair, scope);
                left != Value::Unset && right != Value::Unset && (left == right) == *equal
            }
            _ => self.number(scope).abs() > 0.0,
        }
    }

    /// NaN if it is unset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn number(&self, scope: &impl Scope) -> f64 {
        // Most operands are leaves, which are not worth a call.
        match *self {
            Self::Constant(number) => number,
            Self::Key(key) => scope.number(key),
            _ => self.computed_number(scope),
        }
    }

    fn computed_number(&self, scope: &impl Scope) -> f64 {
        match self {
            Self::Constant(number) => *number,
            Self::Point(_) | Self::Key(_) | Self::Item { .. } => self.plain_value(scope).to_number(),
            Self::Let(_)
            | Self::Spot(_)
            | Self::Question(_)
            | Self::Holder(..)
            | Self::OwnEntity
            | Self::Toward(_)
            | Self::Angle(_)
            | Self::Since(_)
            | Self::Doing(_)
            | Self::Choose(_)
            | Self::Remainder(..) => self.uncommon_number(scope),
            Self::Count(list) => scope.list(*list).len() as f64,
            Self::Arithmetic(operation, precision, pair) => {
                calculate(*operation, *precision, pair[0].number(scope), pair[1].number(scope))
            }
            Self::Negate(inner) => -inner.number(scope),
            Self::Abs(inner) => inner.number(scope).abs(),
            Self::Renumbered(numbers, inner) => super::renumber(numbers, inner.number(scope)),
            Self::Distance(ends) => distance_between(ends, scope),
            Self::Belief(..)
            | Self::Not(_)
            | Self::All(_)
            | Self::Any(_)
            | Self::IsSet(_)
            | Self::Compare(..)
            | Self::Same(..) => f64::from(u8::from(self.truth(scope))),
        }
    }

    /// Kept out of line, as [`Self::uncommon_value`] is.
    #[inline(never)]
    fn uncommon_number(&self, scope: &impl Scope) -> f64 {
        match self {
            Self::Choose(_) => self.taken(scope).number(scope),
            Self::Remainder(precision, pair) => {
                rounded(*precision, remainder(pair[0].number(scope), pair[1].number(scope)))
            }
            _ => self.uncommon_value(scope).to_number(),
        }
    }

    /// The result as a key or a parameter of that type would hold it.
    pub(crate) fn value(&self, scope: &impl Scope, kind: ValueType) -> Value {
        match kind {
            ValueType::Entity | ValueType::Vec3 => self.plain_value(scope),
            _ => Value::from_number(self.number(scope), kind),
        }
    }

    /// As [`Self::value`], for a key or a parameter that is declared to be a direction, or not.
    #[inline(always)]
    pub(crate) fn stored(&self, scope: &impl Scope, kind: ValueType, is_direction: bool) -> Value {
        if is_direction { self.direction(scope) } else { self.value(scope, kind) }
    }

    /// The branch that an `if` takes, through any more of them. Anything else is itself.
    fn taken(&self, scope: &impl Scope) -> &Self {
        let Self::Choose(parts) = self else { return self };
        parts[if parts[0].truth(scope) { 1 } else { 2 }].taken(scope)
    }

    /// A `vec3` in which a literal stays as it is written.
    #[inline(never)]
    fn direction(&self, scope: &impl Scope) -> Value {
        match self.taken(scope) {
            Self::Point(direction) => Value::Vec3(*direction),
            taken => taken.plain_value(scope),
        }
    }

    fn plain_value(&self, scope: &impl Scope) -> Value {
        match *self {
            Self::Point(point) => Value::Vec3(scope.origin().place(point)),
            Self::Key(key) => scope.value(key),
            Self::Item { field: Field::Detail { .. }, .. }
            | Self::Let(_)
            | Self::Spot(_)
            | Self::Question(_)
            | Self::Holder(..)
            | Self::OwnEntity
            | Self::Choose(_)
            | Self::Toward(_) => self.uncommon_value(scope),
            Self::Item { variable, list, field } => {
                let read = |candidate: &Candidate| match field {
                    Field::Entity => Value::Entity(candidate.entity),
                    Field::Position => Value::Vec3(candidate.position),
                    Field::Number(index) => Value::Float(candidate.fields[usize::from(index)]),
                    Field::Flag(index) => Value::Bool(candidate.fields[usize::from(index)] != 0.0),
                    Field::Detail { .. } => Value::Unset,
                };
                match scope.candidate(variable, list) {
                    Some(candidate) => read(candidate),
                    None => scope.last_known(variable).as_ref().map_or(Value::Unset, read),
                }
            }
            _ => Value::from_number(self.number(scope), ValueType::Float),
        }
    }

    /// Kept out of line, so that the common operands are read by little code.
    #[inline(never)]
    fn uncommon_value(&self, scope: &impl Scope) -> Value {
        match self {
            Self::Item { variable, list, field: Field::Detail { place, .. } } => {
                scope.detail(*variable, *list, *place)
            }
            Self::Let(name) => scope.named(name.id),
            Self::Spot(points) => points.bound_position(scope),
            Self::Question(question) => question.answer(scope),
            Self::Holder(slot, of) => {
                of.plain_value(scope).as_entity().and_then(|of| scope.holder(*slot, of)).into()
            }
            Self::OwnEntity => scope.own_entity().into(),
            Self::Choose(_) if self.is_direction(|key| scope.is_direction(key)) => self.direction(scope),
            Self::Choose(_) => self.taken(scope).plain_value(scope),
            Self::Toward(parts) => {
                let ends = parts[0].position(scope).zip(parts[1].position(scope));
                let units = parts[2].number(scope) * f64::from(scope.units_per_metre());
                ends.and_then(|(from, to)| toward(from, to, units)).into()
            }
            Self::Angle(corners) => match corners.each_ref().map(|corner| corner.position(scope)) {
                [Some(one), Some(vertex), Some(other)] => angle(one, vertex, other).into(),
                _ => Value::Unset,
            },
            Self::Since(key) => Value::Float(scope.since(*key)),
            Self::Doing(action) => Value::Bool(scope.is_doing(*action)),
            _ => Value::Unset,
        }
    }

    fn position(&self, scope: &impl Scope) -> Option<Vec3> {
        self.plain_value(scope).as_vec3()
    }
}

#[inline(always)]
fn distance_between(ends: &[Expr; 2], scope: &impl Scope) -> f64 {
    match in_one_space(ends, scope) {
        (Value::Vec3(from), Value::Vec3(to)) => distance(from, to, scope.units_per_metre()),
        _ => f64::NAN,
    }
}

/// Compares a distance with a limit. If one end is `self`, the scope hears how far that is from mattering.
#[inline(never)]
fn is_in_range(ends: &[Expr; 2], comparison: Comparison, limit: &Expr, scope: &impl Scope) -> bool {
    /// Far more than the rounding of a distance, as a share of it.
    const MARGIN: f64 = 1e-5;
    let from_self = |own: &Expr, other: &Expr| {
        let Expr::Key(key) = own else { return None };
        Some((scope.own_position(*key)?, other.position(scope)))
    };
    let Some((own, other)) = from_self(&ends[0], &ends[1]).or_else(|| from_self(&ends[1], &ends[0])) else {
        return comparison.holds(distance_between(ends, scope), limit.number(scope));
    };
    let metres = other.map_or(f64::NAN, |other| distance(own, other, scope.units_per_metre()));
    let limit = limit.number(scope);
    if !(metres + limit).is_nan() {
        scope.note_leeway((metres - limit).abs() - MARGIN * metres.max(limit));
    }
    comparison.holds(metres, limit)
}

/// A literal is a direction beside a key that is one, and otherwise a position.
#[inline(always)]
fn in_one_space(pair: &[Expr; 2], scope: &impl Scope) -> (Value, Value) {
    let beside = |own: &Expr, other: &Expr| match own {
        Expr::Point(_) | Expr::Choose(_) if other.is_direction(|key| scope.is_direction(key)) => {
            own.direction(scope)
        }
        _ => own.plain_value(scope),
    };
    (beside(&pair[0], &pair[1]), beside(&pair[1], &pair[0]))
}

#[inline(always)]
pub(super) fn calculate(operation: Arithmetic, precision: Precision, left: f64, right: f64) -> f64 {
    let result = match operation {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
        // `f64::min` would drop a NaN, and treats ±0 differently from one processor to another.
        Arithmetic::Min | Arithmetic::Max if right.is_nan() => right,
        Arithmetic::Min => select_unpredictable(right < left, right, left),
        Arithmetic::Max => select_unpredictable(right > left, right, left),
    };
    rounded(precision, result)
}

#[inline(always)]
fn rounded(precision: Precision, result: f64) -> f64 {
    let rounded = match precision {
        Precision::Exact => result,
        Precision::Single => f64::from(result as f32),
    };
    if rounded.is_finite() { rounded } else { f64::NAN }
}

fn remainder(dividend: f64, divisor: f64) -> f64 {
    let rest = libm::fmod(dividend, divisor);
    if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) { rest + divisor } else { rest + 0.0 }
}
