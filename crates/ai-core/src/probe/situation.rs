//! An agent's state with the clock taken out of it: where it stands, and how long each of its timers has left.
//!
//! It is whole only for a brain that is not [unbounded](super::Specimen::unbounded).

use super::Probe;
use crate::brain::{Firing, Flags, Mode, NO_OP, OpIndex, Program, Purpose, Recipient};
use crate::expr::Scope;
use crate::rules::RuleScope;
use crate::value::{KeyId, Micros, NodeId, cell, is_endless};

/// One of an agent's timers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(Keeper);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Keeper {
    /// By its place among the program's.
    Deadline(usize),
    LeftOut(OpIndex),
    OwnCooldown(usize),
    WorldCooldown(usize),
    /// By its place among the agent's.
    SlowStop(usize),
}

/// Ends each part of a situation.
const END: u64 = u64::MAX;

impl Probe {
    /// Gives each active set a timer for its next decision, a whole interval away if it had none.
    pub fn fix_decisions(&mut self) {
        self.world.with_thinker(self.agent.slot, |thinker| {
            thinker.program.slots.moments.iter().for_each(|moment| thinker.set_quietly(*moment, thinker.now));
            thinker.fix_next_decisions();
        });
    }

    /// Those that are running and will end, in order, each with the microseconds that it has left.
    pub fn timers(&self) -> Vec<(Timer, u64)> {
        let mut timers: Vec<_> = self.all_timers().filter(|(_, left)| !is_endless(*left)).collect();
        timers.sort_unstable();
        timers
    }

    /// Makes the timer due in the next step, however short that is.
    pub fn expire(&mut self, Timer(keeper): Timer) {
        self.world.with_thinker(self.agent.slot, |thinker| {
            let now = thinker.now;
            thinker.agent.wake_at = now;
            match keeper {
                Keeper::Deadline(place) => thinker.set_quietly(thinker.program.slots.deadlines[place], now),
                Keeper::LeftOut(op) => {
                    thinker.setbacks.entry(&mut thinker.agent.setbacks, op, None).left_out_until = now
                }
                Keeper::OwnCooldown(number) => thinker.agent.rare().cooldowns[number] = now,
                Keeper::SlowStop(place) => thinker.agent.rare().stopping[place].deadline = now,
                // A brain with one is unbounded.
                Keeper::WorldCooldown(_) => {}
            }
        });
    }

    /// Adds all that bears on what it does from the next step on, but for its keys, its timers and its random numbers.
    pub fn situation(&self, words: &mut Vec<u64>) {
        let (slot, world) = (self.agent.slot, &self.world);
        let (agent, program, block) = (&world.agents[slot], world.program(slot), world.agents.block(slot));
        let cursors: Vec<_> = program.cursors(agent.cursor, block).collect();
        for cursor in &cursors {
            let detail = if cursor.mode == Mode::Running { 0 } else { cursor.detail };
            words.extend([u64::from(cursor.op) << 32 | u64::from(detail), cursor.mode as u64]);
        }
        words.extend([END, agent.flags.contains(Flags::PARKED).into()]);
        let is_active = |node: NodeId| {
            let (outer, _) = program.ops_of(node).unwrap_or((NO_OP, NO_OP));
            cursors.iter().any(|cursor| program.contains(outer, cursor.op))
        };
        let nodes = world.library.0.model.nodes(world.agents.brain(slot));
        for (place, &(node, purpose, store)) in (0..).zip(&program.slots.marks) {
            let matters = match bearing(purpose) {
                Bearing::None => false,
                Bearing::Always => true,
                Bearing::WhileActive => is_active(node),
                Bearing::WhileParentIsActive => nodes[node.index()].parent.is_some_and(is_active),
            };
            match if matters { store.read(program, block) } else { 0 } {
                0 => {}
                mark => words.extend([place, mark]),
            }
        }
        words.push(END);
        self.add_what_is_awaited(program, words);
    }

    /// Adds the values of those keys.
    pub fn add_values(&self, keys: impl Iterator<Item = KeyId>, words: &mut Vec<u64>) {
        let scope = RuleScope::of(&self.world, self.agent.slot);
        words.extend(keys.flat_map(|key| cell::encode(scope.value(key))).map(u64::from));
    }

    fn add_what_is_awaited(&self, program: &Program, words: &mut Vec<u64>) {
        let (slot, library) = (self.agent.slot, &self.world.library.0);
        let row = self.world.agents.row(slot, library);
        words.extend(
            program
                .triggers
                .iter()
                .flat_map(|key| row.get(*key, &library.layout))
                .map(|cell| u64::from(*cell)),
        );
        if let Some(rare) = &self.world.agents[slot].rare {
            for &Firing { trigger, recipient, is_used } in &rare.firings {
                let (kind, which) = match recipient {
                    Recipient::Brain => (0, 0),
                    Recipient::Aborts => (1, 0),
                    Recipient::Abort(op) => (2, op),
                    Recipient::Strand(strand) => (3, strand),
                    Recipient::Nobody => (4, 0),
                };
                words.extend([trigger.index() as u64, kind, which.into(), is_used.into()]);
            }
            let stops = rare.stopping.iter();
            words.extend(
                stops.flat_map(|stop| [END - 1, stop.action.index() as u64, stop.strand.start.into()]),
            );
        }
        let mut endless: Vec<_> = self.all_timers().filter(|(_, left)| is_endless(*left)).collect();
        endless.sort_unstable();
        words.extend(endless.into_iter().flat_map(|(Timer(keeper), _)| match keeper {
            Keeper::Deadline(place) => [END - 2, place as u64],
            Keeper::LeftOut(op) => [END - 3, op.into()],
            Keeper::OwnCooldown(number) => [END - 4, number as u64],
            Keeper::WorldCooldown(number) => [END - 5, number as u64],
            Keeper::SlowStop(place) => [END - 6, place as u64],
        }));
    }

    fn all_timers(&self) -> impl Iterator<Item = (Timer, Micros)> {
        let (slot, world) = (self.agent.slot, &self.world);
        let (agent, block, rare) =
            (&world.agents[slot], world.agents.block(slot), world.agents[slot].rare.as_deref());
        let deadlines = world.program(slot).slots.deadlines.iter().enumerate();
        let deadlines = deadlines.map(|(place, deadline)| (Keeper::Deadline(place), deadline.get(block)));
        let setbacks = world.agents.page(slot).setbacks.iter(agent.setbacks);
        let setbacks = setbacks.map(|setback| (Keeper::LeftOut(setback.op), setback.left_out_until));
        let own = rare.into_iter().flat_map(|rare| rare.cooldowns.iter().enumerate());
        let own = own.map(|(number, ends)| (Keeper::OwnCooldown(number), *ends));
        let shared = world.shared.world.cooldowns.iter().enumerate();
        let shared = shared.map(|(number, ends)| (Keeper::WorldCooldown(number), *ends));
        let stops = rare.into_iter().flat_map(|rare| rare.stopping.iter().enumerate());
        let stops = stops.map(|(place, stop)| (Keeper::SlowStop(place), stop.deadline));
        let all = deadlines.chain(setbacks).chain(own).chain(shared).chain(stops);
        all.filter(|(_, ends)| *ends > world.time).map(|(keeper, ends)| (Timer(keeper), ends - world.time))
    }
}

/// When a mark bears on later steps.
enum Bearing {
    None,
    Always,
    WhileActive,
    WhileParentIsActive,
}

fn bearing(purpose: Purpose) -> Bearing {
    use Purpose::*;
    match purpose {
        AbortIsHeld(_) | Recency | IsPlace | PlaceCandidates | IsPresent | MachineStage | FiringsSpent => {
            Bearing::Always
        }
        IsPursued | HasMissed => Bearing::Always,
        Passes | PassesWanted => Bearing::WhileActive,
        WasTried => Bearing::WhileParentIsActive,
        // These are timers.
        CooldownEnds | TimeoutExpires | ServiceDue(_) | SetDecisionDue | PlaceExpires | FromAnyIsDueAt(_)
        | GoIsDueAt(_) => Bearing::None,
        // These only set a timer's length, which is rigged to be the longest.
        SetEnteredAt | SetDecidedAt | LastStarted | EnteredSince => Bearing::None,
        // These count only in their own tick.
        PassBeganInTick(_) | PlannedInTick | WasVisited | MachineVisitedInTick => Bearing::None,
        // These are only shown, or only let the agent sleep.
        IfAnswer | WhileAnswer | OwnAnswer | WasLeftLast | MachineArrivedAt | FromAnyWasTaken(_)
        | GoWasTaken(_) => Bearing::None,
        SetDecidedAtPosition | Leeway => Bearing::None,
        // A brain that plans is unbounded.
        LastTurn | CountersAtStart => Bearing::None,
    }
}
