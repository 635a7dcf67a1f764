//! What a search takes for granted. A proof is worth no more than that.

use ai_core::Value;
use ai_core::internal::{AtomKind, KeyUse, Logic, RuleUse, Specimen};

use crate::solver::{PROOF_EFFORT, Solver, Verdict};

/// What the proofs of a [`Report`](crate::Report) take for granted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Premises {
    /// The names of the assumptions.
    pub assumed: Vec<String>,
    /// The keys that its host writes, and never clears.
    pub never_cleared: Vec<String>,
}

impl Premises {
    pub(crate) fn of(specimen: &Specimen) -> Self {
        let assumed = specimen.rules.iter().filter(|rule| rule.is_assumption);
        let is_never_cleared =
            |used: &&KeyUse| used.is_hosts && !used.is_trigger && !used.values.contains(&Value::Unset);
        let keys = specimen.keys.iter().filter(is_never_cleared).map(|used| used.key);
        let declared = keys.filter(|key| Some(*key) != specimen.own_position);
        Self {
            assumed: assumed.map(|rule| rule.name.clone()).collect(),
            never_cleared: declared.map(|key| specimen.library.key_name(key).to_owned()).collect(),
        }
    }
}

/// That no assumption is broken.
pub(crate) fn assumptions(specimen: &Specimen) -> impl Iterator<Item = (&Logic, bool)> {
    specimen.rules.iter().filter(|rule| rule.is_assumption).map(|rule| (&rule.breach, false))
}

/// Makes a plain rule of each assumption that no host can keep true, since to assume it would hide a fault or prove anything.
pub(crate) fn doubt_the_unkeepable(specimen: &mut Specimen) {
    let mut solver = Solver::for_proofs(specimen);
    let are_contradictory =
        solver.solve(&Vec::from_iter(assumptions(specimen)), PROOF_EFFORT) == Verdict::Impossible;
    let is_keepable =
        |rule: &RuleUse| rule.is_assumption && !are_contradictory && host_has_a_say(specimen, &rule.breach);
    let keepable: Vec<bool> = specimen.rules.iter().map(is_keepable).collect();
    specimen.rules.iter_mut().zip(keepable).for_each(|(rule, is_keepable)| rule.is_assumption = is_keepable);
}

fn host_has_a_say(specimen: &Specimen, condition: &Logic) -> bool {
    let is_written = |key| specimen.place_of(key).is_some_and(|place| specimen.keys[place].is_hosts);
    let is_answered = |key| specimen.answers.iter().any(|(asked, _)| *asked == key);
    let mut has_a_say = false;
    condition.for_each_atom(&mut |atom| {
        let atom = &specimen.atoms[atom];
        has_a_say |= matches!(atom.kind, AtomKind::Opaque | AtomKind::Doing(_))
            || atom.keys.iter().any(|key| is_written(*key) || is_answered(*key));
    });
    has_a_say
}
