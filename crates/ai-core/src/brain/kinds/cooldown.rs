//! `cooldown`: a part of the gate, whose clock is the node's own or is shared by name.

use super::*;
use crate::value::KeyScope;

#[derive(Debug)]
pub(crate) struct CooldownClock {
    pub cooldown: Cooldown,
    /// When it ends, unless it is shared.
    own: Slot<Micros>,
}

pub(super) fn compile(cooldown: &Cooldown, compiler: &mut Compiler, node: NodeId) -> CooldownClock {
    let cooldown = Cooldown { seconds: compiler.seconds(&cooldown.seconds), ..*cooldown };
    let Some(shared) = cooldown.shared else {
        return CooldownClock { cooldown, own: compiler.program.slots.deadline(node, Purpose::CooldownEnds) };
    };
    compiler.program.needs_upkeep = true;
    compiler.program.writes_shared |= compiler.model.cooldowns[shared.index()].scope != KeyScope::Agent;
    CooldownClock { cooldown, own: Slot::UNUSED }
}

impl Thinker<'_> {
    /// On the agent's own clock.
    pub(super) fn cooldown_end(&self, CooldownClock { cooldown, own }: &CooldownClock) -> Micros {
        let Some(id) = cooldown.shared else { return self.get(*own) };
        let (scope, rare) =
            (self.frame.library.model.cooldowns[id.index()].scope, self.agent.rare.as_deref());
        let Some(board) = self.frame.shared.board(scope, rare.and_then(|rare| rare.group)) else {
            return rare.and_then(|rare| rare.cooldowns.get(id.index()).copied()).unwrap_or(0);
        };
        let written = self.out.shared_writes.iter().filter_map(|write| match write {
            SharedWrite::Cooldown(written, ends) if *written == id => Some(*ends),
            SharedWrite::Cooldown(..) | SharedWrite::Key(..) => None,
        });
        written.fold(board.cooldowns[id.index()], Micros::max).saturating_sub(self.frame.time - self.now)
    }

    pub(super) fn start_cooldown(&mut self, CooldownClock { cooldown, own }: &CooldownClock) {
        let length = self.duration(&cooldown.seconds);
        if length == 0 {
            return;
        }
        self.notes |= Notes::MOVED;
        self.changed |= self.program.cooldown_watch;
        self.wake_by(self.now + length);
        let Some(id) = cooldown.shared else { return self.set_quietly(*own, self.now + length) };
        let (declared, rare) = (&self.frame.library.model.cooldowns, self.agent.rare());
        if self.frame.shared.board(declared[id.index()].scope, rare.group).is_some() {
            self.out.shared_writes.push(SharedWrite::Cooldown(id, self.frame.time + length));
        } else {
            rare.cooldowns.resize(declared.len(), 0);
            rare.cooldowns[id.index()] = rare.cooldowns[id.index()].max(self.now + length);
        }
    }
}
