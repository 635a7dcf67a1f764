//! Guesses a remote player's input, and rolls back when the guess was wrong: `cargo run --example rollback`.

use std::error::Error;

use ai_core::{AgentId, Checkpoint, CommandKind, Commands, Key, Library, World, WorldError, WorldSettings};

const ASSET: &str = "
wily: 1
keys: { sees_player: bool }
actions: { chase: {}, patrol: {} }
trees: { guard: { priority: [{ while: sees_player, do: chase }, { do: patrol }] } }";

/// How many frames an input may be late.
const WINDOW: usize = 8;

/// All of the game that is not Wily's.
#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    is_chasing: bool,
    frames_chased: u32,
}

struct Game {
    world: World,
    state: State,
    past: [(Checkpoint, State); WINDOW],
    guard: AgentId,
    sees_player: Key<bool>,
    commands: Commands,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let library = Library::from_yaml(ASSET)?;
        let mut world = World::new(library.clone(), WorldSettings::default())?;
        let (guard, sees_player) = (world.spawn(library.brain("guard")?, 1)?, library.key("sees_player")?);
        let (state, past, commands) = Default::default();
        Ok(Self { world, state, past, guard, sees_player, commands })
    }

    fn play(&mut self, frame: usize, input: bool) -> Result<(), WorldError> {
        let (checkpoint, state) = &mut self.past[frame % WINDOW];
        self.world.checkpoint(checkpoint);
        state.clone_from(&self.state);
        self.simulate(input)
    }

    /// Plays the frames from `wrong` on again, with the inputs as they are now known.
    fn correct(&mut self, wrong: usize, inputs: &[bool]) -> Result<(), WorldError> {
        let (checkpoint, state) = &self.past[wrong % WINDOW];
        self.world.rewind(checkpoint)?;
        self.state.clone_from(state);
        (wrong..inputs.len()).try_for_each(|frame| self.play(frame, inputs[frame]))
    }

    fn simulate(&mut self, is_in_the_open: bool) -> Result<(), WorldError> {
        self.world.set(self.guard, self.sees_player, is_in_the_open)?;
        self.world.step(1.0 / 60.0)?;
        self.world.take_commands(&mut self.commands);
        for command in self.commands.iter().filter(|command| command.kind() == CommandKind::Start) {
            self.state.is_chasing = self.world.library().action_name(command.action()) == "chase";
        }
        self.state.frames_chased += u32::from(self.state.is_chasing);
        Ok(())
    }
}

/// The game of a peer that had every input in time, and that of one which heard late that the player had broken cover.
fn play() -> Result<[Game; 2], Box<dyn Error>> {
    let inputs: Vec<bool> = (0..20).map(|frame| frame >= 15).collect();
    let (mut punctual, mut late) = (Game::new()?, Game::new()?);
    for (frame, input) in inputs.iter().enumerate() {
        punctual.play(frame, *input)?;
        late.play(frame, false)?;
    }
    late.correct(15, &inputs)?;
    Ok([punctual, late])
}

fn main() -> Result<(), Box<dyn Error>> {
    play()?.iter().for_each(|game| println!("{:016x} {:?}", game.world.state_hash(), game.state));
    Ok(())
}

#[test]
fn the_peer_that_guessed_wrong_falls_in_with_the_other() {
    let [punctual, late] = play().unwrap();
    assert_eq!(late.state, State { is_chasing: true, frames_chased: 5 });
    assert_eq!((late.world.state_hash(), late.state), (punctual.world.state_hash(), punctual.state));
}
