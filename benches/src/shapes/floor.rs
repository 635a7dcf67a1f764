//! An event-driven state machine, written by hand for the soldier.

use super::rules::*;
use super::{Host, KEYS, Soldiers};
use crate::timers::Timers;
use crate::writes::{AGENTS, Frame};

/// Where a soldier is in his branch.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// In the last action of a branch, or idle.
    Last,
    Sprinting,
    /// Until it is time to heal, or to try again.
    BeforeHealing,
    Reloading,
    FirstShot,
    AfterFirstShot,
    SecondShot,
    AfterSecondShot,
    Advancing,
    Listening,
    Searching,
    FirstMarch,
    SecondMarch,
    AfterMarch,
    AwaitingMorale,
}

#[derive(Clone)]
struct Machine {
    step: Step,
    /// When the step's wait ends.
    deadline: u16,
}

pub(super) struct Floor {
    soldiers: Vec<Soldier>,
    machines: Vec<Machine>,
    alarms: Timers,
    /// A bit for each soldier who must think in this frame.
    woken: Vec<u64>,
    room: Vec<u32>,
}

impl Floor {
    #[inline]
    fn wake_if(&mut self, agent: u32, is_woken: bool) {
        self.woken[agent as usize / 64] |= u64::from(is_woken) << (agent % 64);
    }

    fn write(&mut self, writes: &Frame<KEYS>) {
        for (key, writes) in writes.iter().enumerate() {
            for write in writes {
                let matters = self.soldiers[write.agent as usize].write(key, write.value);
                self.wake_if(write.agent, matters);
            }
        }
    }
}

impl Soldiers for Floor {
    fn spawn(keys: &Frame<KEYS>) -> Self {
        let mut floor = Self {
            soldiers: vec![Soldier::NEW; AGENTS],
            machines: vec![Machine { step: Step::Last, deadline: 0 }; AGENTS],
            alarms: Timers::new(AGENTS),
            woken: vec![0; AGENTS.div_ceil(64)],
            room: vec![0; AGENTS + 1],
        };
        floor.write(keys);
        (0..AGENTS as u32).for_each(|agent| floor.wake_if(agent, true));
        floor
    }

    fn play_frame(&mut self, writes: &Frame<KEYS>, due: &[u32], host: &mut Host) {
        self.write(writes);
        for &timer in due {
            let (agent, is_side, is_success) = host.report_of(timer);
            let was_running = self.soldiers[agent as usize].report(is_side, is_success, host.now());
            self.wake_if(agent, was_running);
        }
        for &agent in self.alarms.find_due(host.frame, &mut self.room) {
            self.woken[agent as usize / 64] |= 1 << (agent % 64);
        }
        for (first, woken) in (0..).step_by(64).zip(&mut self.woken) {
            while *woken != 0 {
                let agent = first + woken.trailing_zeros();
                *woken &= *woken - 1;
                let (soldier, machine) =
                    (&mut self.soldiers[agent as usize], &mut self.machines[agent as usize]);
                machine.think(soldier, host, agent);
                let wait_ends = if machine.deadline > host.now() { machine.deadline } else { u16::MAX };
                self.alarms.set(agent, soldier.next_review(host.now()).min(wait_ends).into());
            }
        }
    }
}

impl Machine {
    #[inline]
    fn think(&mut self, soldier: &mut Soldier, host: &mut Host, agent: u32) {
        if soldier.review(host.now()) || (self.go_on(soldier, host, agent) && soldier.review(host.now())) {
            self.deadline = 0;
            self.enter_branch(soldier, host, agent);
        }
    }

    #[inline]
    fn enter_branch(&mut self, soldier: &mut Soldier, host: &mut Host, agent: u32) {
        let action;
        (self.step, action) = match soldier.branch {
            Branch::Retreat if soldier.can_sprint() => (Step::Sprinting, SPRINT),
            Branch::Retreat => (Step::BeforeHealing, CRAWL),
            Branch::Stab => (Step::Last, STAB),
            Branch::Rearm => (Step::Reloading, RELOAD),
            Branch::Throw => (Step::Last, THROW),
            Branch::Burst => (Step::FirstShot, SHOOT),
            Branch::Advance => (Step::Advancing, ADVANCE),
            Branch::Search => (Step::Listening, LISTEN),
            Branch::Patrol => (Step::FirstMarch, MARCH),
            Branch::Idle => return,
        };
        soldier.start(host, agent, action);
        match soldier.branch {
            Branch::Retreat => soldier.start_beside(host, agent, CALL_OUT),
            Branch::Advance => soldier.start_beside(host, agent, SCAN),
            _ => {}
        }
    }

    /// Returns whether the branch has ended.
    #[inline]
    fn go_on(&mut self, soldier: &mut Soldier, host: &mut Host, agent: u32) -> bool {
        let now = host.now();
        let (result, side_result) = (soldier.result.take(), soldier.side_result.take());
        let (is_done, is_due) = (result.is_some(), now >= self.deadline);
        let action;
        (self.step, action) = match self.step {
            Step::Sprinting if result == Some(false) => (Step::BeforeHealing, Some(CRAWL)),
            Step::Sprinting | Step::BeforeHealing if is_done => (Step::BeforeHealing, Some(HEAL)),
            Step::FirstShot | Step::SecondShot if is_done => {
                self.deadline = now + PAUSE_AFTER_SHOT;
                (
                    if self.step == Step::FirstShot { Step::AfterFirstShot } else { Step::AfterSecondShot },
                    None,
                )
            }
            Step::AfterFirstShot if is_due => (Step::SecondShot, Some(SHOOT)),
            Step::Reloading if is_done => return succeed(soldier, now),
            Step::AfterSecondShot | Step::Searching if is_due => return succeed(soldier, now),
            Step::Advancing if side_result == Some(true) => {
                self.deadline = now + PAUSE_AFTER_SCAN;
                return false;
            }
            Step::Advancing if !is_due => return false,
            Step::Listening if is_done => {
                self.deadline = now + soldier.frames_of_search();
                soldier.start_beside(host, agent, SCAN);
                (Step::Searching, None)
            }
            Step::Advancing | Step::Searching if soldier.side_action.is_none() => {
                soldier.start_beside(host, agent, SCAN);
                return false;
            }
            Step::FirstMarch if is_done => (Step::SecondMarch, Some(MARCH)),
            Step::SecondMarch if is_done => {
                self.deadline = now + PAUSE_AFTER_MARCH;
                (Step::AfterMarch, None)
            }
            Step::AfterMarch if !is_due => return false,
            Step::AfterMarch | Step::AwaitingMorale if soldier.is_bold() => (Step::Last, Some(SALUTE)),
            Step::AfterMarch => {
                self.deadline = now + WAIT_FOR_MORALE;
                (Step::AwaitingMorale, None)
            }
            Step::AwaitingMorale if is_due => {
                soldier.fail(now);
                return true;
            }
            _ => return false,
        };
        if let Some(action) = action {
            soldier.start(host, agent, action);
        }
        false
    }
}

fn succeed(soldier: &mut Soldier, now: u16) -> bool {
    soldier.succeed(now);
    true
}
