//! Makes a play as short and plain as it can be while it still shows its fault.

use ai_core::WorldError;

use crate::host::{Game, Host};
use crate::play::{Act, Habit, Play, Turn};

/// The ticks that may be played to shrink one.
const ALLOWANCE: u64 = 300_000;

/// Whether the fault has shown, given a host that has just played all the turns, and the rules that those broke.
pub(crate) type Shows<'a> = &'a dyn Fn(&mut Host, &[usize]) -> Result<bool, WorldError>;

struct Shrinker<'a> {
    game: &'a Game<'a>,
    shows: Shows<'a>,
    best: Play,
    work: u64,
}

pub(crate) fn shrunk(game: &Game, play: Play, shows: Shows) -> Result<Play, WorldError> {
    let mut shrinker = Shrinker { game, shows, best: play, work: 0 };
    loop {
        let before = shrinker.best.turns.clone();
        shrinker.drop_turns()?;
        for place in (0..shrinker.best.turns.len()).rev() {
            shrinker.simplify_turn(place)?;
        }
        if shrinker.best.turns == before {
            return Ok(shrinker.best);
        }
    }
}

impl Shrinker<'_> {
    /// Keeps the edit if the fault still shows. Returns whether it did.
    fn attempt(&mut self, edit: impl FnOnce(&mut Vec<Turn>)) -> Result<bool, WorldError> {
        let mut turns = self.best.turns.clone();
        edit(&mut turns);
        if self.work > ALLOWANCE || turns == self.best.turns {
            return Ok(false);
        }
        let (mut host, mut broken, mut is_possible) =
            (Host::new(self.game, self.best.seed)?, Vec::new(), true);
        for turn in &turns {
            is_possible = is_possible && host.play(turn)?;
            broken.append(&mut host.seen.broken);
        }
        let is_kept = is_possible && (self.shows)(&mut host, &broken)?;
        self.work += host.work + 1;
        if is_kept {
            self.best.turns = turns;
        }
        Ok(is_kept)
    }

    /// Long runs of them first. What a run wrote is either dropped with it, or left to the turn after.
    fn drop_turns(&mut self) -> Result<(), WorldError> {
        let mut length = self.best.turns.len();
        while length > 0 {
            let mut start = 0;
            while start + length <= self.best.turns.len() {
                let run = start..start + length;
                let is_dropped = self.attempt(|turns| drop(turns.drain(run.clone())))?
                    || (run.end < self.best.turns.len() && self.attempt(|turns| fold(turns, run))?);
                start += if is_dropped { 0 } else { length };
            }
            length /= 2;
        }
        Ok(())
    }

    fn simplify_turn(&mut self, place: usize) -> Result<(), WorldError> {
        self.attempt(|turns| turns[place].acts.clear())?;
        for act in (0..self.best.turns[place].acts.len()).rev() {
            if !self.attempt(|turns| drop(turns[place].acts.remove(act)))? {
                while self.attempt(|turns| drop_last_candidate(&mut turns[place].acts[act]))? {}
            }
        }
        self.attempt(|turns| turns[place].habit = Habit::Silent)?;
        let mut too_short = 0;
        while too_short < self.best.turns[place].pause {
            let pause =
                if too_short == 0 { 0 } else { u32::midpoint(too_short, self.best.turns[place].pause) };
            if !self.attempt(|turns| turns[place].pause = pause)? {
                too_short = pause + 1;
            }
        }
        Ok(())
    }
}

/// Takes out the run, and has the turn after it make the run's writes and claims.
fn fold(turns: &mut Vec<Turn>, run: std::ops::Range<usize>) {
    let mut folded = Turn::default();
    let earlier = turns.drain(run.clone()).flat_map(|turn| turn.acts);
    let earlier: Vec<Act> = earlier.filter(|act| !matches!(act, Act::Reply(_) | Act::AtOnce(_))).collect();
    for act in earlier.into_iter().chain(turns[run.start].acts.drain(..)) {
        match act {
            Act::Write(key, value) => folded.write(key, value),
            Act::List(key, ..) => {
                folded.acts.retain(|known| !matches!(known, Act::List(own, ..) if *own == key));
                folded.acts.push(act);
            }
            _ => folded.acts.push(act),
        }
    }
    turns[run.start].acts = folded.acts;
}

fn drop_last_candidate(act: &mut Act) {
    if let Act::List(_, candidates, fields) = act
        && let Some(width) = fields.len().checked_div(candidates.len())
    {
        candidates.pop();
        fields.truncate(candidates.len() * width);
    }
}
