//! bonsai-bt in its fastest encoding: a loop of `While(guard, actions)`, where each guard means "mine is the
//! first true branch". Its memoryless composites, which would say that directly, are slower.

use anyhow::Result;
use bonsai_bt::{BT, Behavior, Event, RUNNING, Status, UpdateArgs};

use super::{BRANCHES, DISTANCE, Guards, HAS_TARGET, HEALTH, HEARD_NOISE, Host, KEYS, first_true_branch};
use crate::writes::{AGENTS, Frame};

#[derive(Clone, Copy)]
enum Leaf {
    Guard(u8),
    Action(u8),
}

struct Blackboard {
    keys: [f32; KEYS],
    running: Option<u8>,
}

pub(super) struct Bonsai {
    tree: Behavior<Leaf>,
    agents: Vec<BT<Leaf, Blackboard>>,
}

impl Bonsai {
    fn write(&mut self, writes: &Frame<KEYS>) {
        for (key, writes) in writes.iter().enumerate() {
            for write in writes {
                self.agents[write.agent as usize].blackboard_mut().keys[key] = write.value;
            }
        }
    }
}

impl Guards for Bonsai {
    fn load() -> Result<Self> {
        let branches = (0..).zip(BRANCHES).map(|(branch, actions)| {
            let actions = actions.map(|action| Behavior::Action(Leaf::Action(action)));
            Behavior::While(Box::new(Behavior::Action(Leaf::Guard(branch))), actions.collect())
        });
        Ok(Self {
            tree: Behavior::While(Box::new(Behavior::WaitForever), branches.collect()),
            agents: Vec::new(),
        })
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        let new_agent = |_| BT::new(self.tree.clone(), Blackboard { keys: [0.0; KEYS], running: None });
        self.agents = (0..AGENTS).map(new_agent).collect();
        self.write(keys);
        Ok(())
    }

    fn play_frame<const SHORTEST: u32, const SPREAD: u32>(
        &mut self,
        writes: &Frame<KEYS>,
        host: &mut Host<SHORTEST, SPREAD>,
        _: &mut [u32],
    ) -> Result<()> {
        self.write(writes);
        let event: Event = UpdateArgs { dt: 1.0 / 60.0 }.into();
        for (agent, tree) in (0..).zip(&mut self.agents) {
            let keys = &tree.blackboard().keys;
            let chosen = first_true_branch(
                keys[HEALTH] < 25.0,
                keys[HAS_TARGET] > 0.0,
                keys[DISTANCE] < 3.0,
                keys[HEARD_NOISE] > 0.0,
            );
            tree.tick(&event, &mut |leaf, blackboard| match *leaf.action {
                Leaf::Guard(branch) if usize::from(branch) == chosen => RUNNING,
                Leaf::Action(action) if blackboard.running != Some(action) => {
                    blackboard.running = Some(action);
                    host.start(agent, action.into());
                    RUNNING
                }
                Leaf::Action(_) if !host.timers.is_due(agent, host.frame) => RUNNING,
                Leaf::Guard(_) | Leaf::Action(_) => (Status::Success, leaf.dt),
            });
        }
        Ok(())
    }
}
