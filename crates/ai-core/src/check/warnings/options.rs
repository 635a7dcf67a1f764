//! Options of a utility set that another always beats.

use super::logic::Condition;
use super::review::MOST_RIVALS;
use super::{Review, Warning};
use crate::document::quoted;
use crate::model::{Consideration, Curve, Pick, UtilityOption, UtilitySet};
use crate::value::NodeId;

/// Scores are computed with approximations that are far closer than this.
const ROUNDING: f32 = 0.999;

/// Each curve but `points` is lowest at one end.
fn least_factor(consideration: &Consideration) -> f32 {
    let at_ends = |curve: &dyn Fn(f32) -> f32| [0.0, 1.0].map(curve).into_iter().fold(1.0, f32::min);
    let least = match consideration.curve {
        _ if consideration.varying_range.is_some() => 0.0,
        Curve::Linear { slope, offset } => at_ends(&|x| slope * x + offset),
        Curve::Power { exponent, slope, offset } => at_ends(&|x| slope * libm::powf(x, exponent) + offset),
        Curve::Logistic { steepness, midpoint } => {
            at_ends(&|x| 1.0 / (1.0 + libm::expf(steepness * (midpoint - x))))
        }
        Curve::Gaussian { center, width } => {
            at_ends(&|x| libm::expf(-(x - center) * (x - center) / (2.0 * width * width)))
        }
        Curve::Points(ref points) => points.iter().map(|point| point[1]).fold(1.0, f32::min),
        Curve::Logit { .. } => 0.0,
    };
    least.max(0.0) * ROUNDING
}

/// A mean is no less than the least of its factors.
fn least_score(option: &UtilityOption) -> f32 {
    let weight = if option.varying_weight.is_some() { 0.0 } else { option.weight };
    weight * option.considerations.iter().map(least_factor).fold(1.0, f32::min)
}

/// An option that is sure to compete, unless `absent` is true.
struct Rival<'a> {
    place: usize,
    option: &'a UtilityOption,
    least_score: f32,
    absent: Condition<'a>,
}

impl<'a> Review<'a> {
    /// When the option is sure not to be vetoed.
    pub(super) fn unvetoed_when(&self, option: &'a UtilityOption, id: NodeId) -> Condition<'a> {
        if option.for_each.is_some() || least_score(option) <= 0.0 {
            return Condition::NEVER;
        }
        let inputs = option.considerations.iter().map(|each| self.set_when(&each.input.expr));
        Condition::all(inputs.chain([self.sure_when(id)]))
    }

    pub(in crate::check) fn options(&mut self, set: &'a UtilitySet) {
        let options = Vec::from_iter(set.options.iter().zip(self.children(self.id)));
        for (option, id) in &options {
            let written = self.texts[id.index()].item.get("consider").and_then(|item| item.as_mapping());
            for (each, entry) in option.considerations.iter().zip(written.unwrap_or_default()) {
                entry.value.get("input").into_iter().for_each(|at| self.inequalities(at, &each.input.expr));
            }
        }
        // Leaving out the last winner gives the others their turn.
        if set.no_repeat.is_some() {
            return;
        }
        let rivals = options.iter().enumerate().filter_map(|(place, &(option, id))| {
            let present = Some(self.unvetoed_when(option, id)).filter(|it| !it.is_never())?;
            Some(Rival { place, option, least_score: least_score(option), absent: present.negated() })
        });
        let rivals = Vec::from_iter(rivals.take(MOST_RIVALS));
        let entries = self.field("options").as_mapping().unwrap_or_default();
        for (place, (&(option, id), entry)) in options.iter().zip(entries).enumerate() {
            if let Some((warning, message)) = self.defeat(set.pick, &rivals, place, option, id) {
                self.warn(warning, &entry.key, message);
            }
        }
    }

    fn defeat(
        &self,
        pick: Pick,
        rivals: &[Rival],
        place: usize,
        option: &UtilityOption,
        id: NodeId,
    ) -> Option<(Warning, String)> {
        // A tie goes to the earlier.
        let outweighs = |rival: &Rival| {
            let is_better = rival.least_score > option.weight
                || (rival.least_score == option.weight && rival.place < place);
            is_better
                && rival.option.tier == option.tier
                && pick.among() == 1
                && option.varying_weight.is_none()
        };
        let mut better =
            rivals.iter().filter(|rival| rival.option.tier > option.tier || outweighs(rival)).peekable();
        // A weight of zero is a way to switch an option off.
        better.peek().filter(|_| option.weight > 0.0)?;
        let needs = Some(self.needs(id, true)).filter(|needs| !self.logic.is_impossible(&[needs]))?;
        let rival = better.find(|rival| self.logic.is_impossible(&[&needs, &rival.absent]))?;
        let name = quoted(&rival.option.name);
        if rival.option.tier > option.tier {
            let message = format!(
                "this option runs only after a failure: {name} has a higher tier, and is never vetoed when this could \
                 run; give {name} a condition, or a consideration that can be zero"
            );
            return Some((Warning::Outranked, message));
        }
        let is_last_resort = option.considerations.is_empty() && self.needs(id, false).is_always();
        let message = format!(
            "this option runs only after a failure: it scores at most its weight, {}, and {name} always beats that; \
             change a weight, or give the set `pick: weighted`",
            option.weight
        );
        (!is_last_resort).then_some((Warning::Outweighed, message))
    }
}
