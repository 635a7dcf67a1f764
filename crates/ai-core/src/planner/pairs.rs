//! Which facts can hold together, starting from this problem's state. The rest are mutually exclusive.
//!
//! Working from the state, and not from the domain alone, makes that sound for any state, and finds more.

use super::bits::{self, BitTable};
use super::problem::Task;
use super::space::SearchSpace;

#[derive(Clone, Copy, Debug, Default)]
enum Stage {
    /// Filling in the row of this fact from the origins.
    Seeding(usize),
    /// Applying each action in turn, until a whole sweep finds no new pair.
    Sweeping { next: usize, changed: bool },
    /// Noting what this action rules out.
    Concluding(usize),
    #[default]
    Complete,
}

#[derive(Debug, Default)]
pub(super) struct Pairs {
    /// By fact, those that may hold along with it.
    companions: BitTable,
    reached: Vec<u64>,
    /// The actions whose needs may hold together.
    pub enabled: Vec<u64>,
    /// By fact, the actions after which it cannot hold.
    pub breakers: BitTable,
    /// The facts that may hold after the action in hand.
    after: Vec<u64>,
    stage: Stage,
}

impl Pairs {
    pub fn begin(&mut self, space: &SearchSpace, task: &Task) {
        self.companions.clear(space.fact_words);
        self.breakers.clear(space.action_words);
        bits::assign(&mut self.reached, &task.given);
        bits::reset(&mut self.enabled, space.action_words, 0);
        bits::reset(&mut self.after, space.fact_words, 0);
        self.stage = Stage::Seeding(0);
    }

    /// Returns whether the tables are complete.
    #[inline]
    pub fn advance<const WORDS: usize>(&mut self, space: &SearchSpace, task: &Task, spent: &mut u64) -> bool {
        *spent += 1 + space.fact_words as u64 / 4;
        self.stage = match self.stage {
            Stage::Seeding(fact) if fact < space.facts.len() => {
                self.companions.push_empty();
                for origin in task.origins().iter().filter(|origin| bits::contains(&origin.facts, fact)) {
                    bits::insert_all(self.companions.row_mut(fact), &origin.facts);
                }
                self.breakers.push(space.breakers.row(fact));
                *spent += space.action_words as u64 / 4;
                Stage::Seeding(fact + 1)
            }
            Stage::Seeding(_) => Stage::Sweeping { next: 0, changed: false },
            Stage::Sweeping { next, changed } => match bits::first_from(&task.usable, next) {
                Some(action) => {
                    let found = self.apply::<WORDS>(space, action, spent);
                    Stage::Sweeping { next: action + 1, changed: changed || found }
                }
                None if changed => Stage::Sweeping { next: 0, changed: false },
                None => Stage::Concluding(0),
            },
            Stage::Concluding(next) => match bits::first_from(&self.enabled, next) {
                Some(action) => {
                    self.look_after::<WORDS>(space, action, spent);
                    let mut noted = 0;
                    bits::difference(&self.reached, &self.after).for_each(|fact| {
                        self.breakers.insert(fact, action);
                        noted += 1;
                    });
                    *spent += noted / 8;
                    Stage::Concluding(action + 1)
                }
                None => Stage::Complete,
            },
            Stage::Complete => return true,
        };
        false
    }

    /// Two of `facts`, perhaps the same one twice, that never hold together.
    pub fn clash(&self, facts: &[u64]) -> Option<(usize, usize)> {
        bits::members(facts)
            .find_map(|fact| Some((fact, bits::difference(facts, self.companions.row(fact)).next()?)))
    }

    /// Fills `after`, and returns whether the action can be taken at all.
    #[inline(always)]
    fn look_after<const WORDS: usize>(
        &mut self,
        space: &SearchSpace,
        action: usize,
        spent: &mut u64,
    ) -> bool {
        let needs = space.needs.sized_row::<WORDS>(action);
        let after = &mut self.after[..needs.len()];
        after.copy_from_slice(bits::sized::<WORDS>(&self.reached));
        let mut words = 0;
        bits::members(needs).for_each(|need| {
            let companions = self.companions.sized_row::<WORDS>(need);
            after.iter_mut().zip(companions).for_each(|(word, companions)| *word &= companions);
            words += companions.len() as u64;
        });
        *spent += words / 16;
        let is_enabled = bits::is_subset(needs, after);
        let changes =
            space.undoes.sized_row::<WORDS>(action).iter().zip(space.gives.sized_row::<WORDS>(action));
        after.iter_mut().zip(changes).for_each(|(word, (undoes, gives))| *word = *word & !undoes | gives);
        is_enabled
    }

    /// Returns whether the action makes a new pair.
    #[inline(always)]
    fn apply<const WORDS: usize>(&mut self, space: &SearchSpace, action: usize, spent: &mut u64) -> bool {
        if !self.look_after::<WORDS>(space, action, spent) {
            return false;
        }
        bits::insert(&mut self.enabled, action);
        let gives = space.gives.sized_row::<WORDS>(action);
        bits::insert_all(&mut self.reached, gives);
        let (mut found, mut words) = (0, 0);
        bits::members(gives).for_each(|fact| {
            for (index, &after) in bits::sized::<WORDS>(&self.after).iter().enumerate() {
                let new = after & !self.companions.word(fact, index);
                self.companions.row_mut(fact)[index] |= new;
                for companion in bits::ones(index, new) {
                    self.companions.insert(companion, fact);
                    found += 1;
                }
                words += 1;
            }
        });
        *spent += (found + words) / 8;
        found > 0
    }
}
