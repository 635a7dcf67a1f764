//! `cooldown`: a part of the gate, whose clock is the node's own, each candidate's, or shared by name.

use super::*;
use crate::value::EntityId;
use crate::value::limits::MAX_CANDIDATES;

#[derive(Debug)]
pub(crate) struct CooldownClock {
    pub cooldown: Cooldown,
    /// When it ends, if it is the node's own.
    own: Option<Slot<Micros>>,
    node: NodeId,
}

pub(super) fn compile(cooldown: &Cooldown, compiler: &mut Compiler, node: NodeId) -> CooldownClock {
    let cooldown = Cooldown { seconds: compiler.seconds(&cooldown.seconds), ..*cooldown };
    let program = &mut compiler.program;
    program.is_extended |= cooldown.per_candidate;
    if let Some(shared) = cooldown.shared {
        program.needs_upkeep = true;
        program.note_write(compiler.model.cooldowns[shared.index()].scope);
    }
    let is_own = cooldown.shared.is_none() && !cooldown.per_candidate;
    CooldownClock { cooldown, own: is_own.then(|| program.slots.deadline(node, Purpose::CooldownEnds)), node }
}

impl Thinker<'_> {
    /// On the agent's own clock.
    pub(super) fn cooldown_end(&self, CooldownClock { cooldown, own, node }: &CooldownClock) -> Micros {
        let Some(id) = cooldown.shared else {
            return own.map_or_else(|| self.candidate_cooldown_end(*node), |own| self.get(own));
        };
        let (scope, rare) =
            (self.frame.library.model.cooldowns[id.index()].scope, self.agent.rare.as_deref());
        let Some(board) = self.frame.shared.board(scope, self.group) else {
            return rare.and_then(|rare| rare.cooldowns.get(id.index()).copied()).unwrap_or(0);
        };
        let written = self.shared_writes().filter_map(|write| match write {
            SharedWrite::Cooldown(written, ends) if *written == id => Some(*ends),
            SharedWrite::Cooldown(..) | SharedWrite::Key(..) => None,
        });
        written.fold(board.cooldowns[id.index()], Micros::max).saturating_sub(self.frame.time - self.now)
    }

    pub(super) fn start_cooldown(&mut self, CooldownClock { cooldown, own, node }: &CooldownClock) {
        let length = self.duration(&cooldown.seconds);
        if length == 0 {
            return;
        }
        self.notes |= Notes::MOVED;
        self.changed |= self.program.cooldown_watch;
        self.wake_by(self.now + length);
        let Some(id) = cooldown.shared else {
            return match own {
                Some(own) => self.set_quietly(*own, self.now + length),
                None => self.start_candidate_cooldown(*node, self.now + length),
            };
        };
        let (declared, rare) = (&self.frame.library.model.cooldowns, self.agent.rare());
        if self.frame.shared.board(declared[id.index()].scope, self.group).is_some() {
            self.write_shared(SharedWrite::Cooldown(id, self.frame.time + length));
        } else {
            rare.cooldowns.resize(declared.len(), 0);
            rare.cooldowns[id.index()] = rare.cooldowns[id.index()].max(self.now + length);
        }
    }
}

/// The clocks of a `per_candidate` cooldown.
impl Thinker<'_> {
    fn with_candidate(&self, node: NodeId) -> (NodeId, EntityId) {
        let candidate = self.program.ops_of(node).and_then(|(outer, _)| self.enclosing_candidate(outer));
        (node, candidate.unwrap_or_default())
    }

    #[inline(never)]
    fn candidate_cooldown_end(&self, node: NodeId) -> Micros {
        let clocks = self.agent.extended().map_or(&[][..], |extended| &extended.nodes.cooldowns);
        clocks
            .binary_search_by_key(&self.with_candidate(node), |(owner, _)| *owner)
            .map_or(0, |place| clocks[place].1)
    }

    #[inline(never)]
    fn start_candidate_cooldown(&mut self, node: NodeId, ends: Micros) {
        let (owner, clocks) = (self.with_candidate(node), &mut self.extended().nodes.cooldowns);
        match clocks.binary_search_by_key(&owner, |(owner, _)| *owner) {
            Ok(place) => clocks[place].1 = ends,
            Err(place) => clocks.insert(place, (owner, ends)),
        }
        if clocks.len() > MAX_CANDIDATES {
            clocks.remove((0..clocks.len()).min_by_key(|place| clocks[*place].1).unwrap_or(0));
        }
    }

    pub(crate) fn expire_candidate_cooldowns(&mut self) {
        let (now, clocks) = (self.now, &mut self.extended().nodes.cooldowns);
        clocks.retain(|(_, ends)| now < *ends);
        let next = clocks.iter().map(|(_, ends)| *ends).min();
        next.into_iter().for_each(|next| self.wake_by(next));
    }
}
