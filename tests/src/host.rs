use ai_core::internal::Input;
use ai_core::{AskId, Commands, KeyId, KeyQuery, Queries, Question, SightId, World, WorldSettings};

use crate::ledger::Ledger;
use crate::{Dice, RandomAsset};

/// The calls that a [`Host`] makes beyond those of every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Habits {
    /// It edits the asset and reloads it.
    pub reloads: bool,
    /// It saves, and goes back to that save later.
    pub restores: bool,
    /// It sets traps and resumes the agents that they hold.
    pub traps: bool,
    /// It sets no cap on agents and no think interval.
    pub lets_all_think: bool,
}

impl Habits {
    /// Every kind of call.
    pub const ALL: Self = Self { reloads: true, restores: true, traps: true, lets_all_think: false };
}

/// One call by a [`Host`].
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    /// It made this call, which the world accepted or not.
    Gave(Input, bool),
    /// It took these.
    Took(Commands, Queries),
    /// It saved the world.
    Saved,
}

/// A game that does everything at random, mistakes included, and panics unless every Start ends exactly once.
///
/// A clone makes the same calls for as long as its world gives the same answers.
#[derive(Clone, Debug)]
pub struct Host {
    pub(crate) dice: Dice,
    pub(crate) habits: Habits,
    pub(crate) ledger: Ledger,
    pub(crate) key_queries: Vec<(AskId, KeyId)>,
    pub(crate) sight_queries: Vec<SightId>,
    asset: RandomAsset,
    checkpoint: Option<(Vec<u8>, Ledger)>,
}

impl Host {
    /// A host, and an empty world under a random asset and a random budget.
    pub fn new(seed: u64, habits: Habits) -> (Self, World) {
        let mut dice = Dice::new(seed);
        let asset = RandomAsset::new(&mut dice);
        let mut settings = WorldSettings::default();
        (settings.seed, settings.budget) = (seed, crate::inputs::budget(&mut dice, habits));
        let world = World::new(asset.library(), settings).unwrap();
        let (ledger, key_queries, sight_queries) = Default::default();
        (Self { dice, habits, ledger, key_queries, sight_queries, asset, checkpoint: None }, world)
    }

    /// A clone that goes on to make other calls.
    pub fn diverging(&self, seed: u64) -> Self {
        Self { dice: Dice::new(seed), ..self.clone() }
    }

    /// The asset, as last edited.
    pub fn asset(&self) -> &RandomAsset {
        &self.asset
    }

    /// Makes one call. About one in six is a step.
    pub fn play(&mut self, world: &mut World) -> Move {
        match self.dice.below(300) {
            0 | 1 if self.habits.reloads => {
                self.asset.edit(&mut self.dice);
                self.give(world, Input::Reload { library: self.asset.library() })
            }
            2 if self.habits.restores => {
                self.checkpoint = Some((world.save(), self.ledger.clone()));
                Move::Saved
            }
            3 => match self.checkpoint.take() {
                Some((save, ledger)) => self.go_back(world, save, ledger),
                None => self.take(world),
            },
            4..50 => self.take(world),
            _ => {
                let input = self.choose_input(world);
                self.give(world, input)
            }
        }
    }

    /// Takes the commands and the queries.
    pub fn take(&mut self, world: &mut World) -> Move {
        let (mut commands, mut queries) = Default::default();
        world.take_commands(&mut commands);
        world.take_queries(&mut queries);
        self.ledger.read(&commands, self.asset.has_parallels());
        self.ledger.check_against(world);
        self.note_queries(queries.keys(), queries.questions());
        self.sight_queries.extend(queries.sights().iter().map(|query| query.id));
        Move::Took(commands, queries)
    }

    fn note_queries(&mut self, keys: &[KeyQuery], questions: &[Question]) {
        self.key_queries.extend(keys.iter().map(|query| (query.id, query.key)));
        self.key_queries.extend(questions.iter().map(|question| (question.id, question.key)));
    }

    fn give(&mut self, world: &mut World, input: Input) -> Move {
        let is_accepted = match input {
            Input::Finish { ticket, outcome } => {
                let was_running = world.finish(ticket, outcome);
                self.ledger.finish(ticket, was_running);
                was_running
            }
            Input::Reload { .. } => world.apply(&input).map(|()| true).unwrap(),
            _ => world.apply(&input).is_ok(),
        };
        Move::Gave(input, is_accepted)
    }

    fn go_back(&mut self, world: &mut World, save: Vec<u8>, ledger: Ledger) -> Move {
        let restored = world.restore(&save).unwrap();
        self.ledger.read(&restored.stops, true);
        assert!(self.ledger.running.is_empty(), "the replaced world left {:?} running", self.ledger.running);
        self.ledger = ledger;
        for lost in &restored.losses.actions {
            assert!(self.ledger.running.remove(&lost.ticket).is_some(), "{lost:?} was not running");
        }
        for (agent, running) in &restored.resume {
            assert_eq!(self.ledger.running.get(&running.ticket), Some(&(*agent, running.action)));
        }
        self.key_queries.clear();
        self.note_queries(&restored.queries, &restored.questions);
        Move::Gave(Input::Restore { save: save.into() }, true)
    }
}
