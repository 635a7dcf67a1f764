//! Finds values that give some conditions the answers that are wanted, changing as few as it can.

use ai_core::internal::{AtomKind, Logic, Specimen};
use ai_core::{ActionId, KeyId, Value};

/// The conditions that one proof may evaluate.
pub(crate) const PROOF_EFFORT: u64 = 200_000;

/// Something that the solver may change.
#[derive(Clone, Copy, PartialEq)]
enum Unknown {
    Key(KeyId),
    /// One that does not follow from the values of keys.
    Atom(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Solved,
    Impossible,
    GaveUp,
}

pub(crate) struct Solver<'a> {
    specimen: &'a Specimen,
    /// By key. The solution, once there is one.
    pub values: Vec<Value>,
    /// By key.
    pub may_change: Vec<bool>,
    /// The actions that are running, or `None` if any may be.
    pub doing: Option<Vec<ActionId>>,
    /// Whether an atom that some untried value might change counts as free, so that `Impossible` is a proof.
    pub is_proving: bool,
    /// Where among a key's values it begins.
    pub offset: usize,
    /// Conditions that have been evaluated.
    pub work: u64,
    limit: u64,
    /// By atom, for the free ones.
    truths: Vec<bool>,
    settled: Vec<Unknown>,
}

impl<'a> Solver<'a> {
    /// Every key has its first value, and none may change.
    pub fn new(specimen: &'a Specimen) -> Self {
        let mut values = vec![Value::Unset; specimen.key_count()];
        specimen.keys.iter().for_each(|used| values[used.key.index()] = used.values[0]);
        Self {
            specimen,
            may_change: vec![false; values.len()],
            values,
            doing: None,
            is_proving: false,
            offset: 0,
            work: 0,
            limit: 0,
            truths: vec![false; specimen.atoms.len()],
            settled: Vec::new(),
        }
    }

    /// Any key may change, and `Impossible` is a proof.
    pub fn for_proofs(specimen: &'a Specimen) -> Self {
        Self { may_change: vec![true; specimen.key_count()], is_proving: true, ..Self::new(specimen) }
    }

    /// It evaluates about `effort` conditions at most. Unless it succeeds, the values stay as they were.
    pub fn solve(&mut self, wanted: &[(&Logic, bool)], effort: u64) -> Verdict {
        self.limit = self.work + effort;
        self.settled.clear();
        match self.repair(wanted) {
            true => Verdict::Solved,
            false if self.work > self.limit => Verdict::GaveUp,
            false => Verdict::Impossible,
        }
    }

    /// The first condition that is wrong can come right only through one of the unknowns that decide it. Each is given
    /// each other value in turn, and then kept as it is.
    fn repair(&mut self, wanted: &[(&Logic, bool)]) -> bool {
        let Some(place) = wanted.iter().position(|(logic, answer)| self.holds(logic) != *answer) else {
            return true;
        };
        self.work += place as u64 + 1;
        let (mut deciding, earlier) = (Vec::new(), self.settled.len());
        self.blame(wanted[place].0, &mut deciding);
        for unknown in deciding {
            if self.work > self.limit || self.settled.contains(&unknown) {
                continue;
            }
            self.settled.push(unknown);
            if self.repair_by(unknown, wanted) {
                return true;
            }
        }
        self.settled.truncate(earlier);
        false
    }

    fn repair_by(&mut self, unknown: Unknown, wanted: &[(&Logic, bool)]) -> bool {
        match unknown {
            Unknown::Atom(atom) => {
                self.truths[atom] ^= true;
                let is_repaired = self.repair(wanted);
                self.truths[atom] ^= !is_repaired;
                is_repaired
            }
            Unknown::Key(key) => {
                let (specimen, own) = (self.specimen, self.values[key.index()]);
                let all = specimen.place_of(key).map_or(&[][..], |place| &specimen.keys[place].values);
                let others = all.iter().cycle().skip(self.offset % all.len().max(1)).take(all.len());
                for value in others.filter(|value| **value != own) {
                    self.values[key.index()] = *value;
                    if self.repair(wanted) {
                        return true;
                    }
                }
                self.values[key.index()] = own;
                false
            }
        }
    }

    fn holds(&self, logic: &Logic) -> bool {
        match logic {
            Logic::Not(inner) => !self.holds(inner),
            Logic::All(terms) => terms.iter().all(|term| self.holds(term)),
            Logic::Any(terms) => terms.iter().any(|term| self.holds(term)),
            Logic::Atom(atom) if self.is_free(*atom) => self.truths[*atom],
            Logic::Atom(atom) => match (self.specimen.atoms[*atom].kind, &self.doing) {
                (AtomKind::Doing(action), Some(doing)) => doing.contains(&action),
                _ => self.specimen.atoms[*atom].holds(&self.values),
            },
        }
    }

    fn is_free(&self, atom: usize) -> bool {
        let atom = &self.specimen.atoms[atom];
        match atom.kind {
            AtomKind::Exact => false,
            AtomKind::Computed => self.is_proving && atom.keys.iter().any(|key| self.may_change[key.index()]),
            AtomKind::Opaque => true,
            AtomKind::Doing(_) => self.doing.is_none(),
        }
    }

    /// Adds unknowns, one of which at least must change for the condition to.
    fn blame(&self, logic: &Logic, deciding: &mut Vec<Unknown>) {
        match logic {
            Logic::Not(inner) => self.blame(inner, deciding),
            Logic::All(terms) | Logic::Any(terms) => {
                let settles_it = matches!(logic, Logic::Any(_));
                match terms.iter().find(|term| self.holds(term) == settles_it) {
                    Some(term) => self.blame(term, deciding),
                    None => terms.iter().for_each(|term| self.blame(term, deciding)),
                }
            }
            Logic::Atom(atom) if self.is_free(*atom) => deciding.push(Unknown::Atom(*atom)),
            Logic::Atom(atom) => {
                let keys = self.specimen.atoms[*atom].keys.iter().filter(|key| self.may_change[key.index()]);
                deciding.extend(keys.map(|key| Unknown::Key(*key)));
            }
        }
    }
}
