//! Learns a shortcut by watching a real think. The thinker says whether it used more than the cursor and the bits.

use super::shortcut::Shortcut;
use super::{CachedThink, Shortcuts};
use crate::brain::program::{Answer, Mode, Slot};
use crate::brain::think::{AgentRange, CommandKind, Frame, Order, Outbox, Packed, StopReason};
use crate::value::ActionId;

impl Shortcuts {
    /// Makes the think at which [`Self::take`] missed, by `think`, which returns whether it used the agent's state.
    pub(crate) fn learn(
        &mut self,
        frame: &Frame,
        slot: u32,
        range: &mut AgentRange,
        out: &mut Outbox,
        think: impl FnOnce(&mut AgentRange<'_>, &mut Outbox) -> bool,
    ) {
        let index = range.index(slot);
        let program = frame.library.program(range.wake_states[index].brain);
        let (slots, old) =
            (&program.slots, program.call_at(range.agents[index].cursor.op).map(|call| call.action));
        let from = range.agents[index].cursor;
        let (commands, requests, nodes_entered) = (out.commands.len(), out.requests.len(), out.nodes_entered);

        // With the last answers set aside, all that is there afterwards is the think's own.
        self.earlier_answers.extend(slots.answers.iter().map(|word| word.get(range.block(slot))));
        slots.answers.iter().for_each(|word| word.set(range.block_mut(slot), 0));
        let mut fits = !think(range, out) && out.requests.len() == requests;

        // A shortcut always writes a loop's tick and a word of answers, if only to put back what was there.
        let word = slots.answers.first().copied().unwrap_or(Slot::UNUSED);
        let mut shortcut = Shortcut { began: slots.pass_ticks[0], words: [word; 2], ..Shortcut::NOTHING };
        let (block, mut places) =
            (range.block_mut(slot), shortcut.words.iter_mut().zip(&mut shortcut.answers));
        for (word, earlier) in slots.answers.iter().zip(self.earlier_answers.drain(..)) {
            let answers = word.get(block);
            word.set(block, Answer::merged(earlier, answers));
            if answers != 0 {
                fits &= places.next().map(|place| (*place.0, *place.1) = (*word, answers)).is_some();
            }
        }
        for began in slots.pass_ticks.iter().filter(|began| began.get(block) == frame.tick) {
            fits &= !shortcut.begins_pass;
            (shortcut.begins_pass, shortcut.began) = (true, *began);
        }

        shortcut.stop = Order::new(CommandKind::Stop(StopReason::While), old.unwrap_or(ActionId(0)));
        for Packed { order, .. } in out.commands.after(commands) {
            fits &= !shortcut.starts;
            match order.kind() {
                CommandKind::Start => (shortcut.starts, shortcut.start) = (true, *order),
                _ => (shortcut.stops, shortcut.stop) = (true, *order),
            }
        }
        let agent = &range.agents[index];
        fits &= agent.cursor.mode == Mode::Running && agent.runs_normally(frame.time);
        (shortcut.op, shortcut.watch) = (agent.cursor.op, range.wake_states[index].watch);
        let nodes_entered = u16::try_from(out.nodes_entered - nodes_entered).ok().filter(|_| fits);
        if let (Some((key, place)), Some(table)) = (self.missed.take(), &mut self.table) {
            let shortcut = nodes_entered.map(|nodes_entered| Shortcut { nodes_entered, ..shortcut });
            table.turns[place] = shortcut.map(|shortcut| shortcut.turn(program, from)).unwrap_or_default();
            table.entries[place] = CachedThink { key, shortcut };
        }
    }
}
