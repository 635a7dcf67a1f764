//! An event-driven state machine, written by hand for this one tree.

use anyhow::Result;

use super::{BRANCHES, DISTANCE, Guards, HAS_TARGET, HEALTH, HEARD_NOISE, Host, KEYS, first_true_branch};
use crate::writes::{AGENTS, Frame, Write};

/// The first action of the branch that each combination of conditions chooses.
const OPENING: [u8; 16] = {
    let mut table = [0; 16];
    let mut bits = 0;
    while bits < table.len() {
        let (is_hurt, has_target) = (bits & 1 << HEALTH != 0, bits & 1 << HAS_TARGET != 0);
        let (is_near, heard_noise) = (bits & 1 << DISTANCE != 0, bits & 1 << HEARD_NOISE != 0);
        table[bits] = BRANCHES[first_true_branch(is_hurt, has_target, is_near, heard_noise)].start;
        bits += 1;
    }
    table
};

/// The action that follows each one.
const NEXT: [u8; 16] = [1, 2, 0, 4, 5, 3, 7, 6, 9, 10, 8, 12, 13, 14, 11, 0];

#[derive(Default)]
pub(super) struct Floor {
    health: Vec<f32>,
    distance: Vec<f32>,
    /// A bit for each key: whether the tree's test of it is true.
    conditions: Vec<u8>,
    actions: Vec<u8>,
}

impl Floor {
    /// Lists the agents whose branch the writes have changed.
    fn write<'a>(&mut self, writes: &Frame<KEYS>, room: &'a mut [u32]) -> &'a [u32] {
        let mut changes = Changes { conditions: &mut self.conditions, agents: room, count: 0 };
        let (health, distance) = (&mut self.health[..], &mut self.distance[..]);
        changes.apply(HEALTH, writes, |Write { agent, value }| {
            health[agent as usize] = value;
            value < 25.0
        });
        changes.apply(DISTANCE, writes, |Write { agent, value }| {
            distance[agent as usize] = value;
            value < 3.0
        });
        changes.apply(HAS_TARGET, writes, |write| write.value > 0.0);
        changes.apply(HEARD_NOISE, writes, |write| write.value > 0.0);
        let count = changes.count;
        &room[..count]
    }
}

struct Changes<'a> {
    conditions: &'a mut [u8],
    agents: &'a mut [u32],
    count: usize,
}

impl Changes<'_> {
    #[inline(always)]
    fn apply(&mut self, key: usize, writes: &Frame<KEYS>, mut store_and_test: impl FnMut(Write) -> bool) {
        for &write in &writes[key] {
            let conditions = &mut self.conditions[write.agent as usize];
            let before = *conditions;
            *conditions = before & !(1 << key) | u8::from(store_and_test(write)) << key;
            let has_changed = look_up(&OPENING, before) != look_up(&OPENING, *conditions);
            self.agents[self.count] = write.agent;
            self.count += usize::from(has_changed);
        }
    }
}

#[inline(always)]
fn look_up(table: &[u8; 16], index: u8) -> u8 {
    table[usize::from(index) % 16]
}

impl Guards for Floor {
    fn load() -> Result<Self> {
        Ok(Self::default())
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        (self.health, self.distance) = (vec![0.0; AGENTS], vec![0.0; AGENTS]);
        (self.conditions, self.actions) = (vec![0; AGENTS], vec![0; AGENTS]);
        self.write(keys, &mut vec![0; KEYS * AGENTS]);
        Ok(())
    }

    fn play_frame<const SHORTEST: u32, const SPREAD: u32>(
        &mut self,
        writes: &Frame<KEYS>,
        host: &mut Host<SHORTEST, SPREAD>,
        room: &mut [u32],
    ) -> Result<()> {
        let changed = self.write(writes, room);
        let (conditions, actions) = (&self.conditions[..], &mut self.actions[..]);
        let mut open_branch = |agent: u32, host: &mut Host<SHORTEST, SPREAD>| {
            let action = look_up(&OPENING, conditions[agent as usize]);
            actions[agent as usize] = action;
            host.start(agent, action.into());
        };
        if host.frame == 0 {
            (0..AGENTS as u32).for_each(|agent| open_branch(agent, host));
        } else {
            changed.iter().for_each(|&agent| open_branch(agent, host));
        }

        // Those agents have new timers by now, so an action that was dropped as it finished is not found.
        for &agent in host.timers.find_due(host.frame, room) {
            let action = look_up(&NEXT, actions[agent as usize]);
            actions[agent as usize] = action;
            host.start(agent, action.into());
        }
        Ok(())
    }
}
