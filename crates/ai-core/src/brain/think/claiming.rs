//! A think's side of claims: whether one can be had, asking for it, and giving it up.
//!
//! A think that needs a claim parks. The world settles what all have asked for, and the move is made again.

use glam::Vec3;

use super::{Agent, Flags, Flow, Notes, Parked, Phase, Reason, Request, StopReason, Thinker, Witness};
use crate::brain::program::{Mode, OpIndex, Program};
use crate::brain::{Arena, Availability, Claimed, Leftover, Parting, Refusal, Stake, Standing, Target};
use crate::expr::Expr;
use crate::model::{ClaimPart, ClaimTarget, Outlook};
use crate::value::{SlotId, ValueType};

impl Program {
    /// The slots in which the agent has been refused a place, with repeats.
    pub(crate) fn slots_awaited(&self, agent: &Agent) -> impl Iterator<Item = SlotId> {
        let refusals = agent.extended().into_iter().flat_map(|own| &own.nodes.refusals);
        refusals.flat_map(|refusal| self.claim_at(refusal.op)).map(|part| part.slot)
    }
}

impl Thinker<'_> {
    pub(crate) fn arena(&self, slot: SlotId) -> Arena {
        let group = self.agent.rare.as_ref().and_then(|rare| rare.group);
        Arena::of(self.frame.shared.claims.scope(slot), group, self.entity())
    }

    /// What the part names now, unless that is unset.
    pub(crate) fn claimed_by(&self, part: &ClaimPart) -> Option<Claimed> {
        let board = self.blackboard();
        let target = match &part.target {
            ClaimTarget::Whole => Target::Whole,
            ClaimTarget::On(entity) => {
                Target::Entity(entity.expr.value(&board, ValueType::Entity).as_entity()?)
            }
            ClaimTarget::At(point) => Target::Point(point.expr.value(&board, ValueType::Vec3).as_vec3()?),
        };
        Some(Claimed { slot: part.slot, arena: self.arena(part.slot), target })
    }

    pub(crate) fn availability(&self, claimed: Claimed) -> Availability {
        let (table, entity) = (&self.frame.shared.claims, self.entity());
        self.consult(self.program.slot_watch(claimed.slot));
        let Some(own) = self.agent.extended().filter(|own| !own.has_stake_in(claimed)) else {
            return Availability::Free;
        };
        // Otherwise a loop over an action that stops slowly would never let go.
        let mut stopping = own.leftovers.iter().filter(|left| left.claimed == claimed && left.stop.is_some());
        let lingers = self.frame.library.model.slots[claimed.slot.index()].linger > 0;
        if stopping.any(|left| !lingers || left.parting != Parting::Interrupted)
            && table.find(claimed, entity, false).is_some_and(|hold| hold.is_wanted)
        {
            return Availability::Taken;
        }
        let capacity = self.frame.library.model.slots[claimed.slot.index()].places(&self.blackboard());
        table.availability(claimed, entity, capacity, self.frame.time)
    }

    /// Whether every part of the gate's claim can be had. If so, and with `lists`, they are added to the agent's wants.
    pub(crate) fn can_claim(
        &mut self,
        op: OpIndex,
        parts: &[ClaimPart],
        lists: bool,
        witness: &mut impl Witness,
    ) -> Flow<bool> {
        let earlier = self.extended().wants.len();
        let mut each = (0..).zip(parts).map(|(number, part)| {
            let claimed = self.read(|thinker| thinker.claimed_by(part));
            let Some(claimed) = claimed.inspect_err(|_| witness.note(self, op, Reason::Unanswered))? else {
                part.formula()
                    .into_iter()
                    .for_each(|unset| witness.note(self, op, Reason::Unset("claim", unset)));
                return Ok(false);
            };
            self.extended().wants.push(Stake { op, part: number, claimed, standing: Standing::Reserved });
            let is_taken = match self.availability(claimed) {
                Availability::Free => false,
                // Otherwise it could wait for one place after another, and lose each.
                Availability::NextStep => self.extended().loss == Some(Availability::Taken),
                Availability::Taken => true,
            };
            if is_taken {
                witness.note(self, op, Reason::Claimed(part, claimed));
            }
            self.note_interest(op, is_taken.then_some(claimed));
            Ok(!is_taken)
        });
        let answer = each.find(|answer| !matches!(answer, Ok(true))).unwrap_or(Ok(true));
        if !(lists && matches!(answer, Ok(true))) {
            self.extended().wants.truncate(earlier);
        }
        answer
    }

    /// The agent still wants the gate's claim, and may have been `refused` something for it.
    fn note_interest(&mut self, op: OpIndex, refused: Option<Claimed>) {
        let (frame, entity, refusals) = (self.frame, self.entity(), &mut self.extended().nodes.refusals);
        match refusals.iter_mut().find(|refusal| refusal.op == op) {
            Some(refusal) => refusal.is_called = false,
            None if refused.is_some() => {
                refusals.push(Refusal { op, since: frame.tick, is_called: false });
                self.request(Request::WatchWorld);
            }
            None => {}
        }
        let Some(claimed) = refused else { return };
        let table = &frame.shared.claims;
        for hold in table.obstacles(claimed, entity).filter(|hold| !hold.is_wanted) {
            self.out.envied.insert((table.bucket_of(hold.claimed), hold.holder));
        }
        self.notes |= Notes::COOLING | Notes::REFUSED;
    }

    /// That of the least available.
    pub(crate) fn availability_of_wants(&self) -> Availability {
        let wants = self.agent.extended().into_iter().flat_map(|own| &own.wants);
        wants.map(|want| self.availability(want.claimed)).max().unwrap_or(Availability::Free)
    }

    /// Parks until all that the agent wants is held for it.
    pub(crate) fn take_wants(&mut self) -> Flow<()> {
        let own = self.extended();
        if own.wants.iter().all(|want| own.has_stake_in(want.claimed)) {
            own.reserve_wants();
            return Ok(());
        }
        if self.availability_of_wants() == Availability::Free {
            self.notes |= Notes::REQUESTING;
        } else {
            self.extended().wants.clear();
            self.notes |= Notes::AGAIN;
        }
        Err(Parked)
    }

    /// Before the op stops its child for another: takes the claims on the way that `look` goes.
    #[inline(never)]
    pub(crate) fn secure<T>(&mut self, op: OpIndex, look: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<()> {
        if self.is_shielded(self.program.op(op).strand, op) { Ok(()) } else { self.claim_ahead(look) }
    }

    /// The same, with no child to stop.
    pub(crate) fn claim_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<()> {
        let stream = self.stream();
        self.notes |= Notes::GATHERING;
        let seen = look(self);
        self.notes -= Notes::GATHERING;
        self.rewind_stream(stream);
        seen.inspect_err(|_| self.extended().wants.clear())?;
        self.take_wants()
    }

    /// Before the op is entered: takes at once all the claims that it would come to. Two agents that took them one by one,
    /// in opposite orders, could refuse each other in every tick.
    #[inline(never)]
    pub(crate) fn claim_together(&mut self, op: OpIndex) -> Flow<()> {
        if self.program.op(op).links.searches {
            return Ok(());
        }
        self.extended().wants.clear();
        self.claim_ahead(|thinker| {
            // The entry itself waits for whatever the look has lacked.
            if !thinker.outlook(op, &mut ()).is_ok_and(Outlook::is_ready) {
                thinker.extended().wants.clear();
            }
            Ok(())
        })
    }

    /// Makes a choice in the middle of a look that may be gathering, without listing the claims of what loses.
    pub(crate) fn without_gathering<T>(&mut self, choose: impl FnOnce(&mut Self) -> T) -> T {
        let gathering = self.notes & Notes::GATHERING;
        self.notes -= gathering;
        let chosen = choose(self);
        self.notes |= gathering;
        chosen
    }

    /// The gate is entered, with what has been reserved for it.
    pub(crate) fn enter_stakes(&mut self, op: OpIndex) {
        let records = &mut self.extended().nodes;
        records
            .stakes
            .iter_mut()
            .filter(|stake| stake.op == op)
            .for_each(|stake| stake.standing = Standing::Entered);
        records.refusals.retain(|refusal| refusal.op != op);
    }

    /// Gives up the gate's claims, once the slow stops of what ran inside it are over.
    pub(crate) fn give_up_stakes(&mut self, op: OpIndex, parting: Parting) {
        let (ops, rare) = (self.program.strand_ops(self.program.op(op).strand), self.agent.rare());
        let own = rare.extended.get_or_insert_default();
        let stops = rare.stopping.iter().filter(|stop| stop.holds_up(&ops));
        // What is reserved for its next entry stays.
        let stakes =
            own.nodes.stakes.extract_if(.., |stake| stake.op == op && stake.standing != Standing::Reserved);
        for Stake { claimed, .. } in stakes.filter(|stake| stake.standing == Standing::Entered) {
            own.leftovers.extend(stops.clone().map(|stop| Leftover {
                claimed,
                stop: Some(stop.serial),
                parting,
            }));
            own.given_up.push((claimed, parting));
        }
        self.request(Request::Release);
    }

    /// Whether the place at that point is kept for the agent, or will be once the world hears of its stop.
    pub(super) fn lingers_at(&self, point: Vec3) -> bool {
        let Some(own) = self.agent.extended() else { return false };
        let mut left =
            own.leftovers.iter().map(|left| (left.claimed, left.parting)).chain(own.given_up.iter().copied());
        left.any(|(claimed, parting)| {
            (claimed.target, parting) == (Target::Point(point), Parting::Interrupted)
                && self.frame.library.model.slots[claimed.slot.index()].linger > 0
        })
    }

    /// Stops and fails the gate's node at once, whatever inside it is uninterruptible.
    pub(crate) fn lose_claim(&mut self, op: OpIndex) {
        if self.is_active(op) {
            let strand = self.program.op(op).strand;
            self.stop_below(strand, op, StopReason::ClaimLost);
            self.clean_up(op, false);
            self.set_cursor(strand, Mode::Released.with(op, false));
        }
    }

    /// Gives up every claim, for an override. The nodes stay active, and will want theirs again.
    pub(crate) fn set_claims_aside(&mut self) {
        let kept = self.extended().nodes.stakes.iter().filter(|stake| stake.standing != Standing::Reserved);
        let lapsed: Vec<_> = kept.map(|stake| Stake { standing: Standing::Lapsed, ..*stake }).collect();
        lapsed.iter().for_each(|stake| self.give_up_stakes(stake.op, Parting::Ended));
        self.extended().drop_stakes(|_| true);
        self.extended().nodes.stakes = lapsed;
    }

    /// For an active gate: adds to the agent's wants what it names and does not hold. False if any cannot be had.
    pub(crate) fn want_again(&mut self, op: OpIndex) -> bool {
        for (number, part) in (0..).zip(self.program.claim_at(op)) {
            let stakes =
                self.extended().nodes.stakes.iter().filter(|stake| stake.standing != Standing::Reserved);
            let claimed = match stakes.copied().find(|stake| (stake.op, stake.part) == (op, number)) {
                Some(Stake { standing: Standing::Entered, .. }) => continue,
                Some(Stake { claimed, .. }) => Some(Claimed { arena: self.arena(claimed.slot), ..claimed }),
                None => self.claimed_by(part),
            };
            let Some(claimed) = claimed.filter(|claimed| self.availability(*claimed) != Availability::Taken)
            else {
                self.extended().wants.clear();
                return false;
            };
            self.extended().wants.push(Stake { op, part: number, claimed, standing: Standing::Entered });
        }
        true
    }

    pub(super) fn release_after_slow_stops(&mut self) {
        if self.extended().leftovers.iter().any(|left| left.stop.is_some()) {
            self.request(Request::Release);
        }
    }

    /// A set decides at once when a place has come free that one of its options was refused.
    pub(super) fn heed_calls(&mut self) {
        for place in 0..self.extended().nodes.refusals.len() {
            let Refusal { op, is_called, .. } = self.extended().nodes.refusals[place];
            if is_called {
                self.hasten_decisions_around(op);
            }
        }
    }

    /// The gate is closed, so the agent is not waiting for its claim. With candidates, it may be for another's.
    pub(crate) fn lose_interest(&mut self, op: OpIndex) {
        if self.program.op(op).links.variable.is_none() {
            self.extended().nodes.refusals.retain(|refusal| refusal.op != op);
        }
    }

    /// Asks for the places to which it has been called, though it cannot yet tell that it will enter their nodes.
    /// Otherwise an agent that must ask the host again as it moves would miss every turn.
    fn keep_turns(&mut self) {
        for place in 0..self.extended().nodes.refusals.len() {
            let Refusal { op, is_called, .. } = self.extended().nodes.refusals[place];
            let parts = self.program.claim_at(op);
            let is_plain = |part: &ClaimPart| {
                let is_bound = |expr: &Expr| {
                    matches!(expr, Expr::Item { .. } | Expr::Spot(_) | Expr::Let(_) | Expr::Question(_))
                };
                part.formula().is_none_or(|formula| !formula.expr.has(&is_bound))
            };
            let is_kept = self.extended().nodes.stakes.iter().any(|stake| stake.op == op);
            if !is_called || is_kept || !parts.iter().all(is_plain) {
                continue;
            }
            for (part, named) in (0..).zip(parts) {
                let free = self.claimed_by(named).filter(|it| self.availability(*it) == Availability::Free);
                let wants = &mut self.extended().wants;
                wants.extend(free.map(|claimed| Stake { op, part, claimed, standing: Standing::Reserved }));
            }
            if self.extended().wants.len() == parts.len() {
                return self.request(Request::Serve);
            }
            self.extended().wants.clear();
        }
    }

    /// As a think ends. It keeps what it has reserved only while it is on its way there, or has yet to look.
    pub(super) fn end_claiming(&mut self, parked: Option<Phase>) {
        let is_awaiting = self.notes.intersects(Notes::ASKING | Notes::SEARCHING);
        let has_looked = self.notes.contains(Notes::WATCHING) && !is_awaiting;
        let nodes = &self.extended().nodes;
        let has_any =
            !nodes.refusals.is_empty() || nodes.stakes.iter().any(|it| it.standing == Standing::Reserved);
        if has_any && parked.is_none() && !self.agent.flags.contains(Flags::HELD) {
            let own = self.extended();
            let mut refusals = std::mem::take(&mut own.nodes.refusals);
            let is_turn = |op| !has_looked && refusals.iter().any(|refusal| refusal.op == op);
            own.drop_stakes(|stake| stake.standing == Standing::Reserved && !is_turn(stake.op));
            // It was told of a free place and did not look, so it waits for that no longer.
            refusals.retain(|refusal| !(refusal.is_called && has_looked));
            own.nodes.refusals = refusals;
            if !is_awaiting && self.extended().nodes.stakes.iter().any(|it| it.standing == Standing::Reserved)
            {
                self.look_again();
            }
        }
        if is_awaiting && !self.notes.contains(Notes::REQUESTING) {
            self.keep_turns();
        }
        let own = self.extended();
        own.loss = None;
        if !own.given_up.is_empty() || !self.out.envied.is_empty() {
            self.request(Request::Release);
        }
    }
}
