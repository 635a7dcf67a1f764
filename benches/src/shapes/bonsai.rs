//! bonsai-bt. It has no priority that looks ahead, cooldown or back-off, so it borrows the floor's, which are consulted
//! only when something has happened. Its own nodes do the sequences, selectors, parallels and waits.

use bonsai_bt::Behavior::{self, Action, AlwaysSucceed, Race, Select, Sequence, Wait, WaitForever, While};
use bonsai_bt::{BT, Event, RUNNING, Status, UpdateArgs};

use super::rules::*;
use super::{Host, KEYS, Soldiers};
use crate::writes::{AGENTS, Frame};

/// With no time left over, so that a wait which follows begins now.
const SUCCESS: (Status, f32) = (Status::Success, 0.0);
const FAILURE: (Status, f32) = (Status::Failure, 0.0);

#[derive(Clone, Copy)]
enum Leaf {
    Guard(Branch),
    Do(u8),
    Listen,
    Sprint,
    CallOut,
    Scan,
    KeepScanning,
    WaitOutSearch,
    AwaitMorale,
    /// The `set` with which a branch ends.
    Succeed,
}

struct Blackboard {
    soldier: Soldier,
    /// The frame in which the rules must next be consulted.
    review_at: u16,
    /// Of the wait that is running in a leaf.
    deadline: Option<u16>,
    /// The running body is over, and another is to be entered in this frame.
    must_switch: bool,
    /// The last action of the running body has succeeded.
    has_succeeded: bool,
}

/// With one tree, it is encoded as for the guard: a loop of `While(guard, body)`, where each guard means "mine is the
/// branch that runs". Otherwise an agent's tree is only the body that runs, and the host swaps it for the next.
pub(super) struct Bonsai<const IS_ONE_TREE: bool> {
    agents: Vec<Agent>,
}

struct Agent {
    tree: BT<Leaf, ()>,
    blackboard: Blackboard,
    /// Whose body the tree is, if it is not the whole.
    body: Branch,
}

fn looping(children: Vec<Behavior<Leaf>>) -> BT<Leaf, ()> {
    BT::new(While(Box::new(WaitForever), children), ())
}

fn body_of(branch: Branch) -> Vec<Behavior<Leaf>> {
    let (act, wait) = (|action| Action(Leaf::Do(action)), |frames: u16| Wait(frames.into()));
    match branch {
        Branch::Retreat => vec![
            Race(vec![
                Select(vec![Action(Leaf::Sprint), act(CRAWL)]),
                Sequence(vec![Action(Leaf::CallOut), WaitForever]),
            ]),
            Select(vec![act(HEAL), act(HEAL)]),
        ],
        Branch::Stab => vec![act(STAB)],
        Branch::Rearm => vec![act(RELOAD), Action(Leaf::Succeed)],
        Branch::Throw => vec![act(THROW)],
        Branch::Burst => {
            vec![
                act(SHOOT),
                wait(PAUSE_AFTER_SHOT),
                act(SHOOT),
                wait(PAUSE_AFTER_SHOT),
                Action(Leaf::Succeed),
            ]
        }
        Branch::Advance => {
            let scan = AlwaysSucceed(Box::new(Sequence(vec![Action(Leaf::Scan), wait(PAUSE_AFTER_SCAN)])));
            vec![Race(vec![act(ADVANCE), While(Box::new(WaitForever), vec![scan])])]
        }
        Branch::Search => vec![
            Action(Leaf::Listen),
            Race(vec![Action(Leaf::WaitOutSearch), Action(Leaf::KeepScanning)]),
            Action(Leaf::Succeed),
        ],
        Branch::Patrol => {
            vec![act(MARCH), act(MARCH), wait(PAUSE_AFTER_MARCH), Action(Leaf::AwaitMorale), act(SALUTE)]
        }
        Branch::Idle => vec![WaitForever],
    }
}

impl<const IS_ONE_TREE: bool> Bonsai<IS_ONE_TREE> {
    fn write(&mut self, writes: &Frame<KEYS>) {
        for (key, writes) in writes.iter().enumerate() {
            for write in writes {
                let blackboard = &mut self.agents[write.agent as usize].blackboard;
                if blackboard.soldier.write(key, write.value) {
                    blackboard.review_at = 0;
                }
            }
        }
    }
}

impl<const IS_ONE_TREE: bool> Soldiers for Bonsai<IS_ONE_TREE> {
    fn spawn(keys: &Frame<KEYS>) -> Self {
        let guarded = |branch| While(Box::new(Action(Leaf::Guard(branch))), body_of(branch));
        let agent = |_| Agent {
            tree: looping(if IS_ONE_TREE { BRANCHES.map(guarded).into() } else { body_of(Branch::Idle) }),
            blackboard: Blackboard {
                soldier: Soldier::NEW,
                review_at: 0,
                deadline: None,
                must_switch: false,
                has_succeeded: false,
            },
            body: Branch::Idle,
        };
        let mut bonsai = Self { agents: (0..AGENTS).map(agent).collect() };
        bonsai.write(keys);
        bonsai
    }

    fn play_frame(&mut self, writes: &Frame<KEYS>, due: &[u32], host: &mut Host) {
        self.write(writes);
        for &timer in due {
            let (agent, is_side, is_success) = host.report_of(timer);
            self.agents[agent as usize].blackboard.report(is_side, is_success, host.now());
        }
        let event: Event = UpdateArgs { dt: 1.0 }.into();
        for (agent, Agent { tree, blackboard, body }) in (0..).zip(&mut self.agents) {
            if host.now() >= blackboard.review_at {
                blackboard.review(host.now());
            }
            loop {
                if !IS_ONE_TREE && *body != blackboard.soldier.branch {
                    *body = blackboard.soldier.branch;
                    (*tree, blackboard.has_succeeded) = (looping(body_of(*body)), false);
                }
                tree.tick(&event, &mut |leaf, ()| blackboard.run(*leaf.action, leaf.dt, host, agent));
                if !std::mem::take(&mut blackboard.must_switch) {
                    break;
                }
            }
        }
    }
}

impl Blackboard {
    fn report(&mut self, is_side: bool, is_success: bool, now: u16) {
        if self.soldier.report(is_side, is_success, now) && self.soldier.branch == Branch::Idle {
            // If the same branch is entered again, its last leaf succeeds and its body goes round.
            (self.review_at, self.has_succeeded) = (0, is_success);
        }
    }

    fn review(&mut self, now: u16) {
        if self.soldier.review(now) {
            self.deadline = None;
        }
        self.review_at = self.soldier.next_review(now);
    }

    #[inline]
    fn run(&mut self, leaf: Leaf, dt: f32, host: &mut Host, agent: u32) -> (Status, f32) {
        let (soldier, now) = (&mut self.soldier, host.now());
        let status_of = |is_success| if is_success { SUCCESS } else { FAILURE };
        match leaf {
            Leaf::Guard(branch) if branch == soldier.branch => RUNNING,
            Leaf::Guard(_) => {
                self.has_succeeded = false;
                (Status::Success, dt)
            }
            Leaf::Do(_) | Leaf::Listen | Leaf::Sprint if soldier.is_acting => RUNNING,
            Leaf::Do(_) if std::mem::take(&mut self.has_succeeded) => SUCCESS,
            Leaf::Listen if soldier.result.take().is_some() => SUCCESS,
            Leaf::Do(_) | Leaf::Sprint if soldier.result.is_some() => {
                status_of(soldier.result.take() == Some(true))
            }
            Leaf::Sprint if !soldier.can_sprint() => FAILURE,
            Leaf::Sprint => self.run(Leaf::Do(SPRINT), dt, host, agent),
            Leaf::Listen => self.run(Leaf::Do(LISTEN), dt, host, agent),
            Leaf::Do(action) => {
                soldier.start(host, agent, action);
                RUNNING
            }
            Leaf::CallOut => {
                soldier.start_beside(host, agent, CALL_OUT);
                SUCCESS
            }
            Leaf::Scan | Leaf::KeepScanning if soldier.side_action.is_some() => RUNNING,
            Leaf::Scan if soldier.side_result.is_some() => {
                status_of(soldier.side_result.take() == Some(true))
            }
            Leaf::Scan | Leaf::KeepScanning => {
                soldier.start_beside(host, agent, SCAN);
                RUNNING
            }
            Leaf::WaitOutSearch if now < *self.deadline.get_or_insert(now + soldier.frames_of_search()) => {
                RUNNING
            }
            Leaf::WaitOutSearch => SUCCESS,
            Leaf::AwaitMorale if soldier.is_bold() => SUCCESS,
            Leaf::AwaitMorale if now < *self.deadline.get_or_insert(now + WAIT_FOR_MORALE) => RUNNING,
            Leaf::AwaitMorale => self.end_branch(Soldier::fail, now),
            Leaf::Succeed => self.end_branch(Soldier::succeed, now),
        }
    }

    /// The body goes round if its branch is entered again. Otherwise it is replaced in another tick.
    fn end_branch(&mut self, end: fn(&mut Soldier, u16), now: u16) -> (Status, f32) {
        let branch = self.soldier.branch;
        end(&mut self.soldier, now);
        self.review(now);
        self.must_switch = self.soldier.branch != branch;
        if self.must_switch { RUNNING } else { SUCCESS }
    }
}
