//! Says in words what stands in the way of something that is not running.

use ai_core::internal::{Factor, Hindrance, QuestionCall};
use ai_core::{UnmetFact, World};

use super::Capture;
use super::claims::{holders_text, refusal_text};
use super::text::{joined, more, operands, question_text, quoted, result_text, rounded, weight_text};

/// Of the questions that one thing lacks, only this many are named.
const MOST_QUESTIONS: usize = 4;

impl Capture<'_> {
    pub(super) fn hindrance_text(&self, hindrance: &Hindrance) -> String {
        let library = self.world.library();
        let label = |node: &_| self.view.label(*node);
        match hindrance {
            Hindrance::Condition { keyword, reading, holds } => {
                format!("its {keyword} {} is {holds}", quoted(reading))
            }
            Hindrance::Cooldown(f64::INFINITY) => "it runs only once: its cooldown lasts forever".to_owned(),
            Hindrance::Cooldown(seconds) => format!("its cooldown has {} s left", rounded(*seconds)),
            Hindrance::Claimed(refusal) => refusal_text(self.world, refusal),
            Hindrance::Demoted(seconds) => {
                format!("it failed, so the other candidates come first for {} s more", rounded(*seconds))
            }
            Hindrance::LeftOut { seconds, undelivered } => {
                let facts = joined(undelivered.iter().map(quoted), ", ");
                let fault =
                    if facts.is_empty() { "failed".to_owned() } else { format!("did not deliver {facts}") };
                format!("it {fault}, and is left out for {} s more", rounded(*seconds))
            }
            Hindrance::Disabled(action) => format!("the action {} is disabled", library.action_name(*action)),
            Hindrance::Unset { what, reading } => format!("its {what} {} is unset", quoted(reading)),
            Hindrance::SlowStop(action, seconds) => {
                format!(
                    "it waits for {} to stop, for {} s at most",
                    library.action_name(*action),
                    rounded(*seconds)
                )
            }
            Hindrance::Fails => "it would fail at once".to_owned(),
            Hindrance::NoPasses { keyword, reading } => {
                format!("its {keyword} {} allows no pass", quoted(reading))
            }
            Hindrance::Finishes { state, transition, reading } => {
                let values = reading.iter().map(operands).filter(|it| !it.is_empty());
                let result = result_text(transition.finish == Some(true));
                let ending =
                    format!("it would finish in {result} from {}, `{}`", label(state), transition.text);
                joined([ending].into_iter().chain(values.map(|values| format!("({values})"))), " ")
            }
            Hindrance::Unconnected(present) => format!("no transition leads to it from {}", label(present)),
            Hindrance::Repeated(count) => {
                let which =
                    if *count == 1 { "the last".to_owned() } else { format!("one of the last {count}") };
                format!("it was {which} to start, so `no_repeat` leaves it out while another can run")
            }
            Hindrance::NoCandidates(list) => {
                format!("the list `{}` is empty", library.key_info(*list).map_or("", |key| key.name()))
            }
            Hindrance::NoPoints { reading, has_centre } => {
                let fault = if *has_centre { "radius is unset or too large" } else { "centre is unset" };
                format!("{} has no points, since its {fault}", quoted(reading))
            }
            Hindrance::Newcomer => {
                "its candidate joined the list during a decision, and waits for the next".to_owned()
            }
            Hindrance::Vetoed(factors) => {
                format!(
                    "vetoed by {}",
                    joined(factors.iter().map(|factor| self.factor_text(factor)), " and by ")
                )
            }
            Hindrance::Outscored { by, score, to_beat, weakest, weight } => {
                let scores =
                    format!("it scores {} against {} for {}", rounded(*score), rounded(*to_beat), label(by));
                let weakest =
                    weakest.iter().map(|factor| format!("its lowest factor is {}", self.factor_text(factor)));
                let weight =
                    weight.iter().map(|it| format!("its weight {} {}", quoted(&it.reading), weight_text(it)));
                joined([scores].into_iter().chain(weight).chain(weakest), "; ")
            }
            Hindrance::OutTiered(by) => format!("{} is of a higher tier", label(by)),
            Hindrance::HeldBy(by) => format!("{} is running, with `hold`", label(by)),
            Hindrance::NotDrawn(by) => format!("the draw fell on {}", label(by)),
            Hindrance::Behind(by) => format!("{} comes first", label(by)),
            Hindrance::PassedOver(by) => {
                format!("the selector has gone on to {}, and does not look back", label(by))
            }
            Hindrance::Ended => "it has ended".to_owned(),
            Hindrance::Succeeded => "it has succeeded, and the parallel waits for the others".to_owned(),
            Hindrance::NoChoice => "nothing in it can start".to_owned(),
            Hindrance::Met => "what it wants is already true".to_owned(),
            Hindrance::NoPlan { gave_up, unmet, unavailable } => {
                let verdict = if *gave_up { "no plan, since the search gave up" } else { "no plan" };
                let facts = unmet.iter().map(|fact| self.unmet_text(fact, unavailable));
                joined([verdict.to_owned(), joined(facts, ". ")], ": ")
            }
            Hindrance::Outranked { by, reading, priority, to_beat } => {
                let source = if reading.operands.is_empty() {
                    String::new()
                } else {
                    format!(", from {},", quoted(reading))
                };
                let priority = if priority.is_finite() { rounded(*priority) } else { "unset".to_owned() };
                format!(
                    "its priority {priority}{source} is not above {} for {}",
                    rounded(*to_beat),
                    label(by)
                )
            }
            Hindrance::Unanswered(Some(reading)) => format!("{} awaits the host's answer", quoted(reading)),
            Hindrance::Unanswered(None) => "it awaits the host's answer to an asked key".to_owned(),
            Hindrance::Awaits(questions) => {
                format!("it awaits the host's answer to {}", self.questions_text(questions))
            }
            Hindrance::NotAsked { questions, at_most, rival } => {
                let bound = at_most.map(|most| format!("it could score at most {}", rounded(most)));
                let rival = rival.map(|(by, score)| format!("against {} for {}", rounded(score), label(&by)));
                let lack = format!("it has no fresh answer to {}", self.questions_text(questions));
                format!("not asked: {}", joined([joined(bound.into_iter().chain(rival), " "), lack], "; "))
            }
            Hindrance::Unsearched => "it depends on a long search that has not been finished".to_owned(),
            Hindrance::Ready => {
                "it is ready, and waits for the next decision or an uninterruptible node's end".to_owned()
            }
        }
    }

    fn questions_text(&self, questions: &[QuestionCall]) -> String {
        let text =
            |it: &QuestionCall| format!("`{}`", question_text(self.world.library(), it.key, &it.arguments));
        joined(
            questions.iter().take(MOST_QUESTIONS).map(text).chain(more(questions.len(), MOST_QUESTIONS)),
            ", ",
        )
    }

    /// ``hungry, where `hunger` (hunger = 0) gives 0``
    fn factor_text(&self, factor: &Factor) -> String {
        let range = factor.range.as_ref().map(|range| format!("the range {}", quoted(&range.reading)));
        let outcome = match (factor.input, factor.x, range) {
            (None, ..) => "is unset".to_owned(),
            (_, None, Some(range)) => format!("has no place in {range}"),
            (_, _, Some(range)) => format!("in {range} gives {}", rounded(factor.factor)),
            (_, _, None) => format!("gives {}", rounded(factor.factor)),
        };
        format!("{}, where {} {outcome}", factor.name, quoted(&factor.reading))
    }

    fn unmet_text(&self, fact: &UnmetFact, unavailable: &[(usize, Hindrance)]) -> String {
        let providers = fact.providers.iter().map(|provider| {
            match unavailable.iter().find(|(action, _)| provider.unavailable_action() == Some(*action)) {
                Some((_, hindrance)) => format!("{provider}, since {}", self.hindrance_text(hindrance)),
                None => provider.to_string(),
            }
        });
        match joined(providers, "; ") {
            providers if providers.is_empty() => fact.to_string(),
            providers => format!("`{}` is unmet (the value is {}): {providers}", fact.text, fact.value_text),
        }
    }
}

/// What rules a candidate out, in a few words for a label. `None` if it has only lost to another, or lacks an answer.
pub(crate) fn brief_hindrance(world: &World, hindrance: &Hindrance) -> Option<String> {
    Some(match hindrance {
        Hindrance::Condition { keyword, holds, .. } => format!("its {keyword} is {holds}"),
        Hindrance::Cooldown(f64::INFINITY) => "only once".to_owned(),
        Hindrance::Repeated(_) => "left out by no_repeat".to_owned(),
        Hindrance::Cooldown(seconds) => format!("cooldown, {} s left", rounded(*seconds)),
        Hindrance::Claimed(refusal) if refusal.places == 0 => "its claim has no places".to_owned(),
        Hindrance::Claimed(refusal) => holders_text(world, refusal),
        Hindrance::LeftOut { seconds, .. } | Hindrance::Demoted(seconds) => {
            format!("failed, {} s left", rounded(*seconds))
        }
        Hindrance::Disabled(action) => format!("{} is disabled", world.library().action_name(*action)),
        Hindrance::Unset { what, .. } => format!("its {what} is unset"),
        Hindrance::Vetoed(factors) => {
            format!("vetoed by {}", joined(factors.iter().map(|factor| factor.name.to_string()), ", "))
        }
        Hindrance::Newcomer => "joined during a decision".to_owned(),
        Hindrance::Met => "already met".to_owned(),
        Hindrance::Fails
        | Hindrance::NoPasses { .. }
        | Hindrance::Finishes { .. }
        | Hindrance::NoChoice
        | Hindrance::NoPlan { .. }
        | Hindrance::NoCandidates(_)
        | Hindrance::NoPoints { .. } => "cannot start".to_owned(),
        Hindrance::Outscored { .. }
        | Hindrance::OutTiered(_)
        | Hindrance::HeldBy(_)
        | Hindrance::NotDrawn(_)
        | Hindrance::Behind(_)
        | Hindrance::PassedOver(_)
        | Hindrance::Outranked { .. }
        | Hindrance::SlowStop(..)
        | Hindrance::Ended
        | Hindrance::Succeeded
        | Hindrance::Unconnected(_)
        | Hindrance::Unanswered(_)
        | Hindrance::Awaits(_)
        | Hindrance::NotAsked { .. }
        | Hindrance::Unsearched
        | Hindrance::Ready => return None,
    })
}
