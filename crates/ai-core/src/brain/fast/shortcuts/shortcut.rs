//! One remembered think.

use crate::brain::program::{Answer, Cursor, Mask, Mode, OpIndex, Program, Slot};
use crate::brain::think::{Agent, CommandKind, Order, Turn, TurnEnding, WakeState};
use crate::value::ActionId;

const NO_ORDER: Order = Order::new(CommandKind::Start, ActionId(0));

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortcut {
    pub watch: Mask,
    /// The last answers to record, and the words that they go in.
    pub answers: [u64; 2],
    pub words: [Slot<u64>; 2],
    /// The `do` that runs afterwards.
    pub op: OpIndex,
    pub began: Slot<u32>,
    pub stop: Order,
    pub start: Order,
    pub nodes_entered: u16,
    pub stops: bool,
    pub starts: bool,
    pub begins_pass: bool,
}

impl Shortcut {
    pub(crate) const NOTHING: Self = Self {
        watch: 0,
        answers: [0; 2],
        words: [Slot::UNUSED; 2],
        op: 0,
        began: Slot::UNUSED,
        stop: NO_ORDER,
        start: NO_ORDER,
        nodes_entered: 0,
        stops: false,
        starts: false,
        begins_pass: false,
    };

    #[inline(always)]
    pub(crate) fn move_on(&self, agent: &mut Agent, wake_state: &mut WakeState) {
        let serial = agent.serial.wrapping_add(u32::from(self.starts));
        let ticket = std::hint::select_unpredictable(self.starts, serial, agent.cursor.detail);
        (agent.cursor, agent.serial, wake_state.watch) =
            (Mode::Running.with(self.op, ticket), serial, self.watch);
    }

    #[inline(always)]
    pub(crate) fn leave_marks(&self, block: &mut [u8], tick: u32, has_conditions: bool) {
        let ([word, second_word], [answers, more_answers]) = (self.words, self.answers);
        if !has_conditions && !self.begins_pass {
            return;
        }
        if has_conditions {
            word.set(block, Answer::merged(word.get(block), answers));
        }
        if more_answers != 0 {
            second_word.set(block, Answer::merged(second_word.get(block), more_answers));
        }
        self.began.set(block, std::hint::select_unpredictable(self.begins_pass, tick, self.began.get(block)));
    }

    /// The events of this think, for an agent that stood at `from`.
    pub(crate) fn turn(&self, program: &Program, from: Cursor) -> Turn {
        let ending = match self.stop.kind() {
            _ if from.mode == Mode::Reported => Some(TurnEnding::Finished { success: from.succeeded() }),
            CommandKind::Stop(reason) if self.stops => Some(TurnEnding::Stopped(reason)),
            _ => None,
        };
        let end = ending.map(|ending| (program.op(from.op).node, self.stop.action(), ending));
        Turn::new(
            end,
            self.starts.then(|| (program.op(self.op).node, self.start.action(), self.nodes_entered)),
        )
    }
}
