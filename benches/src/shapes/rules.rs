//! The soldier's priorities, cooldowns and back-offs, worked out by hand, for the floor and for bonsai.
//!
//! The three nested priorities flatten into one list of branches. This file says which branch runs, and a runner takes
//! the soldier through it. Times are in frames, of which there are 64 in a second.

use super::{Host, KEYS};

const HEALTH: usize = 0;
const AMMO: usize = 1;
const RANGE: usize = 2;
const THREAT: usize = 3;
const MORALE: usize = 4;
const NOISE: usize = 5;

pub(super) const CALL_OUT: u8 = 0;
pub(super) const SCAN: u8 = 1;
pub(super) const SPRINT: u8 = 2;
pub(super) const CRAWL: u8 = 3;
pub(super) const HEAL: u8 = 4;
pub(super) const RELOAD: u8 = 5;
pub(super) const THROW: u8 = 6;
pub(super) const SHOOT: u8 = 7;
pub(super) const STAB: u8 = 8;
pub(super) const ADVANCE: u8 = 9;
pub(super) const LISTEN: u8 = 10;
pub(super) const MARCH: u8 = 11;
pub(super) const SALUTE: u8 = 12;

pub(super) const PAUSE_AFTER_SHOT: u16 = 8;
pub(super) const PAUSE_AFTER_SCAN: u16 = 16;
pub(super) const PAUSE_AFTER_MARCH: u16 = 32;
pub(super) const WAIT_FOR_MORALE: u16 = 48;
const RETRY_AFTER: u16 = 32;
const RETREAT_TIMEOUT: u16 = 96;
const CALL_OUT_COOLDOWN: u16 = 128;
const THROW_COOLDOWN: u16 = 192;

/// In the order of their priority. Those from `Stab` to `Advance` are the fight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(super) enum Branch {
    Retreat,
    Stab,
    Rearm,
    Throw,
    Burst,
    Advance,
    Search,
    Patrol,
    Idle,
}

use Branch::*;

pub(super) const BRANCHES: [Branch; 9] = [Retreat, Stab, Rearm, Throw, Burst, Advance, Search, Patrol, Idle];

#[inline]
fn when(truth: bool, bits: u16) -> u16 {
    u16::from(truth) * bits
}

#[inline]
const fn bit(branch: Branch) -> u16 {
    1 << branch as u16
}

const FIGHT: u16 = bit(Search) - bit(Stab);

/// Conditions are a bit for each branch's gate, and these.
const IS_HURT: u16 = 1 << 9;
const IS_BOLD: u16 = 1 << 10;
const IS_ENGAGED: u16 = bit(Advance);

/// The conditions without which each branch is stopped.
const WHILE: [u16; 9] =
    [IS_HURT, IS_ENGAGED, IS_ENGAGED, IS_ENGAGED, bit(Burst), IS_ENGAGED, bit(Search), 0, 0];

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Soldier {
    keys: [f32; KEYS],
    conditions: u16,
    /// The frame until which each branch is left out, or cooling down.
    blocked_until: [u16; 8],
    call_out_at: u16,
    retreat_ends: u16,
    pub branch: Branch,
    is_fighting: bool,
    is_alert: bool,
    bursts: u8,
    heals: u8,
    /// The main action that was started last, and whether it is still running.
    action: u8,
    pub is_acting: bool,
    /// That action's success, until the runner takes it.
    pub result: Option<bool>,
    pub side_action: Option<u8>,
    pub side_result: Option<bool>,
    /// Four bits for each main action: its failures in a row. With this a soldier fits in a cache line.
    failures: [u8; 6],
}

impl Soldier {
    pub const NEW: Self = Self {
        keys: [0.0; KEYS],
        conditions: bit(Patrol) | bit(Idle),
        blocked_until: [0; 8],
        call_out_at: 0,
        retreat_ends: 0,
        branch: Idle,
        is_fighting: false,
        is_alert: false,
        bursts: 0,
        heals: 0,
        action: 0,
        is_acting: false,
        result: None,
        side_action: None,
        side_result: None,
        failures: [0; 6],
    };

    /// Returns whether the write matters to the running branch.
    #[inline]
    pub fn write(&mut self, key: usize, value: f32) -> bool {
        let (before, branch) = (self.conditions, self.branch);
        self.keys[key] = value;
        if matches!(key, HEALTH | THREAT | MORALE) {
            self.test_nerve();
        }
        if matches!(key, AMMO | RANGE | THREAT) {
            self.test_fight();
        }
        if key == NOISE {
            self.test_search();
        }
        let watched = (bit(branch) - 1) | WHILE[branch as usize] | if branch == Patrol { IS_BOLD } else { 0 };
        (before ^ self.conditions) & watched != 0
    }

    #[inline]
    fn test_nerve(&mut self) {
        let [health, _, _, threat, morale, _] = self.keys;
        self.conditions = self.conditions & !(bit(Retreat) | IS_HURT | IS_BOLD)
            | when((health + morale / 2.0 < threat * 0.75) & (health < 70.0), bit(Retreat))
            | when(health < 70.0, IS_HURT)
            | when(morale > 60.0, IS_BOLD);
    }

    #[inline]
    fn test_fight(&mut self) {
        let is_engaged = (self.keys[THREAT] > 45.0) & (self.keys[RANGE] < 80.0);
        self.conditions = self.conditions & !FIGHT | when(is_engaged, self.combat_gates());
    }

    #[inline]
    fn test_search(&mut self) {
        self.conditions =
            self.conditions & !bit(Search) | when(self.is_alert | (self.keys[NOISE] > 85.0), bit(Search));
    }

    /// The open gates inside the fight, whether or not he is engaged.
    #[inline]
    fn combat_gates(&self) -> u16 {
        let [_, ammo, range, ..] = self.keys;
        when(range < 10.0, bit(Stab))
            | when((ammo < 15.0) | (self.bursts >= 3), bit(Rearm))
            | when((range - 40.0).abs() < 15.0, bit(Throw))
            | when(range < 60.0, bit(Burst))
            | bit(Advance)
    }

    #[inline]
    fn blocked(&self, now: u16) -> u16 {
        (0..8).fold(0, |bits, branch| bits | u16::from(self.blocked_until[branch] > now) << branch)
    }

    #[inline]
    fn first_ready(&self, now: u16) -> Branch {
        BRANCHES[(self.conditions & !self.blocked(now)).trailing_zeros() as usize]
    }

    /// The next frame in which time alone may end the running branch.
    #[inline]
    pub fn next_review(&self, now: u16) -> u16 {
        let earlier = (0..8).map(|branch| {
            let until = self.blocked_until[branch];
            if (until > now) & (branch < self.branch as usize) { until } else { u16::MAX }
        });
        let timeout =
            if self.branch == Retreat && self.retreat_ends > now { self.retreat_ends } else { u16::MAX };
        earlier.fold(timeout, u16::min)
    }

    pub fn can_sprint(&self) -> bool {
        self.keys[MORALE] > 20.0
    }

    pub fn is_bold(&self) -> bool {
        self.conditions & IS_BOLD != 0
    }

    pub fn frames_of_search(&self) -> u16 {
        (16.0 + self.keys[NOISE] / 2.0 + 0.5) as u16
    }

    #[inline]
    pub fn start(&mut self, host: &mut Host, agent: u32, action: u8) {
        (self.action, self.is_acting) = (action, true);
        self.heals += u8::from(action == HEAL);
        host.start(agent, action.into());
    }

    /// A call is not made while it is cooling down.
    #[inline]
    pub fn start_beside(&mut self, host: &mut Host, agent: u32, action: u8) {
        if action != CALL_OUT || host.now() >= self.call_out_at {
            self.side_action = Some(action);
            host.start(agent, action.into());
        }
    }

    #[inline]
    pub fn stop_side(&mut self, now: u16) {
        if self.side_action == Some(CALL_OUT) {
            self.call_out_at = now + CALL_OUT_COOLDOWN;
        }
        (self.side_action, self.side_result) = (None, None);
    }

    /// Takes the host's report. Returns false if it is of an action that has been stopped.
    #[inline]
    pub fn report(&mut self, is_side: bool, is_success: bool, now: u16) -> bool {
        if is_side {
            let is_running = self.side_action.is_some();
            if is_running {
                self.stop_side(now);
                self.side_result = Some(is_success);
            }
            return is_running;
        }
        if !std::mem::take(&mut self.is_acting) {
            return false;
        }
        self.set_failures(if is_success { 0 } else { (self.failures() + 1).min(15) });
        self.result = Some(is_success);
        match (self.action, is_success) {
            (SPRINT | CRAWL, true) => self.stop_side(now),
            (HEAL | STAB | THROW | ADVANCE | SALUTE, true) => self.succeed(now),
            (SPRINT | LISTEN, _) | (_, true) => {}
            (HEAL, false) if self.heals < 2 => {}
            (_, false) => self.fail(now),
        }
        true
    }

    /// Stops the running branch if it must stop, and enters the best one if none runs. Returns whether it did.
    #[inline]
    pub fn review(&mut self, now: u16) -> bool {
        let needed = WHILE[self.branch as usize];
        match self.branch {
            Idle => {}
            Retreat if self.heals > 0 => return false,
            Retreat if now >= self.retreat_ends => self.fail(now),
            branch if self.conditions & needed == needed && self.first_ready(now) >= branch => return false,
            _ => self.leave(now),
        }
        let is_in_fight = |branch| bit(branch) & FIGHT != 0;
        self.branch = self.first_ready(now);
        if self.is_fighting && !is_in_fight(self.branch) {
            self.end_fight();
            self.branch = self.first_ready(now);
        }
        (self.is_fighting, self.retreat_ends) = (is_in_fight(self.branch), now + RETREAT_TIMEOUT);
        true
    }

    /// Does the `set` with which the running branch ends, if it has one, and ends it.
    #[inline]
    pub fn succeed(&mut self, now: u16) {
        match self.branch {
            Rearm => self.bursts = 0,
            Burst => self.bursts = self.bursts.saturating_add(1),
            Search => self.is_alert = false,
            _ => {}
        }
        self.test_fight();
        self.leave(now);
        self.end_fight();
    }

    /// Ends the running branch, and leaves out each node above it that fails with it while still ready.
    pub fn fail(&mut self, now: u16) {
        let branch = self.branch;
        self.leave(now);
        let doublings = self.failures().saturating_sub(1).min(4);
        let until = now + (RETRY_AFTER << doublings);
        let gates = self.conditions & (bit(Retreat) | bit(Patrol)) | self.combat_gates();
        let ready = gates & !self.blocked(now);
        let mut first = branch;
        if branch == Advance {
            if ready & (bit(Stab) | bit(Rearm)) != 0 && self.conditions & IS_ENGAGED != 0 {
                first = Stab;
            } else if ready & (bit(Throw) | bit(Burst)) != 0 {
                first = Throw;
            }
            self.end_fight();
        }
        if ready & bit(branch) != 0 {
            for blocked in &mut self.blocked_until[first as usize..=branch as usize] {
                *blocked = until.max(*blocked);
            }
        }
    }

    /// Those of the action that was started last.
    #[inline]
    fn failures(&self) -> u8 {
        self.failures[usize::from(self.action / 2 - 1)] >> (self.action % 2 * 4) & 15
    }

    #[inline]
    fn set_failures(&mut self, count: u8) {
        self.failures[usize::from(self.action / 2 - 1)] ^= (self.failures() ^ count) << (self.action % 2 * 4);
    }

    #[inline]
    fn leave(&mut self, now: u16) {
        if std::mem::take(&mut self.is_acting) {
            self.set_failures(0);
        }
        if self.branch == Throw {
            self.blocked_until[Throw as usize] = now + THROW_COOLDOWN;
        }
        self.stop_side(now);
        (self.branch, self.result, self.heals) = (Idle, None, 0);
    }

    /// The fight's `finally`, if he is in it.
    #[inline]
    fn end_fight(&mut self) {
        self.is_alert |= std::mem::take(&mut self.is_fighting);
        self.test_search();
    }
}
