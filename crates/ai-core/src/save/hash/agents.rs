//! Hashes one agent. What it lacks and what it has empty are alike, so each part that may be missing begins with a tag.

use super::{Part, Reader};
use crate::brain::{
    Answers, AskState, Asked, BrainCodes, Cursor, ExtendedState, Flags, ListStanding, Mode, NodeRecords,
    Program, RareState, Setback, Stake, Topic,
};
use crate::save::brains::BrainState;
use crate::save::format;
use crate::value::{Candidate, EntityId, KeyId, Micros, StateHasher, pair, term};

#[derive(Clone, Copy)]
enum Tag {
    Setback = 1,
    LastKnown,
    Let,
    Stake,
    Refusal,
    Cooldown,
    Name,
    Group,
    Clock,
    SlowStop,
    Suspended,
    Trap,
    Leftover,
    Extended,
}

impl Tag {
    fn with(self, number: u32) -> u64 {
        pair(number, self as u32)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn agent(self, slot: u32) -> u64 {
        let (world, agent, mut hasher) = (self.world, &self.world.agents[slot], Part::Agent.hasher(slot));
        let counts = pair(world.agents.generations[slot as usize], agent.serial);
        if !agent.flags.contains(Flags::ALIVE) {
            return hasher.put(counts, 0).finish();
        }
        hasher
            .put(counts, world.agents.entities[slot as usize].0)
            .put(world.status(slot).bits().into(), agent.wake_at);
        let brain = world.own_brain(slot);
        let (codes, ignored) =
            (&self.codes.brains[brain.brain.index()], world.ignored_changes(slot) >> u32::BITS);
        let fours =
            codes.watched.iter().enumerate().map(|(nth, sums)| sums[(ignored >> (4 * nth)) as usize % 16]);
        hasher.put(fours.fold(0, u64::wrapping_add), 0);
        self.agents_keys(&mut hasher, slot, codes);
        self.brain(&mut hasher, slot, brain);
        if let Some(rare) = &agent.rare {
            self.rare_state(&mut hasher, slot, rare);
        }
        hasher.finish()
    }

    fn key_code(self, key: KeyId) -> u64 {
        self.codes.keys[key.index()].cells[0]
    }

    /// The names of an enum key's values.
    pub(super) fn values_of(self, key: KeyId) -> &'a [String] {
        &self.library.model.keys[key.index()].declared.values
    }

    #[inline(always)]
    fn brain(self, hasher: &mut StateHasher, slot: u32, state: BrainState<'_>) {
        let (program, codes) = (self.library.program(state.brain), &self.codes.brains[state.brain.index()]);
        let page = self.world.agents.page(slot);
        let block = &page.blocks[state.block as usize..];
        hasher.put(codes.name, program.random_stream.map_or(0, |stream| stream.get(block)));
        program.cursors(state.cursor, block).for_each(|cursor| self.position(hasher, program, cursor, block));
        marks(hasher, program, codes, block);
        for &Setback { op, candidate, failures, left_out_until, demoted_until } in
            page.setbacks.iter(state.setbacks)
        {
            hasher.put(Tag::Setback.with(program.op(op).node.0), failures.into());
            hasher.put(left_out_until, demoted_until).option(candidate.map(|entity| entity.0));
        }
        self.variables(hasher, program, block);
        self.kept_values(hasher, program, codes, block);
        for firing in state.firings {
            if let Some(format::Firing { trigger: _, recipient, is_used }) =
                format::Firing::of(program, firing)
            {
                hasher.add(
                    StateHasher::new(self.key_code(firing.trigger)).encoded((recipient, is_used)).finish(),
                );
            }
        }
        if let Some((records, now)) = state.records.filter(|_| program.is_extended) {
            self.records(hasher, program, records, now);
        }
        if let Some(planning) = state.planning.filter(|_| !program.domains.is_empty()) {
            self.planning(hasher, program, block, planning);
        }
    }

    #[inline(always)]
    fn position(self, hasher: &mut StateHasher, program: &Program, cursor: Cursor, block: &[u8]) {
        if cursor.mode != Mode::Running {
            return resting_position(hasher, program, cursor, block);
        }
        let mut arguments = StateHasher::new(0);
        if let Some(call) = program.call_at(cursor.op).filter(|call| !call.arguments.is_empty()) {
            let parameters = &self.library.model.actions[call.action.index()].parameters;
            for (place, code) in self.codes.actions[call.action.index()].1.iter().enumerate() {
                if let Some((_, sent)) = call.arguments.get(place).filter(|_| *code != 0) {
                    arguments.add(
                        StateHasher::new(*code).value(sent.get(block), &parameters[place].1.values).finish(),
                    );
                }
            }
        }
        hasher.put(pair(program.op(cursor.op).node.0, cursor.detail), arguments.finish());
    }

    #[inline(always)]
    fn variables(self, hasher: &mut StateHasher, program: &Program, block: &[u8]) {
        for variable in &program.variables {
            hasher.put(variable.entity.get(block), variable.hint.get(block).into());
            if let Some(pin) = variable.pin
                && let Some(position) = pin.position.get(block).as_vec3()
            {
                hasher.point(position, pin.index.get(block));
            }
            if let Some(known) = variable.last_known
                && let Some((candidate, list)) = known.get(block).zip(variable.list())
            {
                let details = (0..).map(|place| known.details.at(place).get(block));
                hasher.put(Tag::LastKnown.with(0), (known.standing.get(block) == ListStanding::Kept).into());
                self.candidate(hasher, list, &Candidate { entity: EntityId(0), ..candidate }, details);
            }
        }
    }

    /// Those of `let`s and of `since`s.
    #[inline(always)]
    fn kept_values(self, hasher: &mut StateHasher, program: &Program, codes: &BrainCodes, block: &[u8]) {
        let gates = codes.gates_with_lets.iter().filter_map(|op| program.full_gate_at(*op));
        for (number, named) in (0..).zip(gates.flat_map(|gate| &gate.lets)) {
            if named.is_bound.get(block) {
                hasher.put(Tag::Let.with(number), 0).value(named.value.get(block), &named.name.values);
            }
        }
        for followed in &program.followed {
            let mut member = StateHasher::new(self.key_code(followed.key));
            if followed.has_looked.get(block) {
                member.value(followed.seen.get(block), self.values_of(followed.key));
            }
            hasher.add(member.put(followed.changed.0.get(block), 0).finish());
        }
    }

    #[inline(always)]
    fn records(self, hasher: &mut StateHasher, program: &Program, records: &NodeRecords, now: Micros) {
        let NodeRecords { stakes, refusals, cooldowns } = records;
        for &Stake { op, part, claimed, standing } in stakes {
            hasher.put(Tag::Stake.with(program.op(op).node.0), pair(part.into(), standing as u32));
            self.claimed(hasher, claimed);
        }
        for refusal in refusals {
            hasher.put(
                Tag::Refusal.with(program.op(refusal.op).node.0),
                pair(refusal.since, refusal.is_called.into()),
            );
        }
        for ((node, candidate), ends) in cooldowns.iter().filter(|(_, ends)| now < *ends) {
            hasher.put(Tag::Cooldown.with(node.0), candidate.0).put(*ends, 0);
        }
    }

    fn rare_state(self, hasher: &mut StateHasher, slot: u32, rare: &RareState) {
        // Its plans and firings are its brain's, and its own clock is hashed as a lag.
        let RareState {
            name,
            group,
            think_interval,
            thought_at,
            next_think,
            disabled,
            cooldowns,
            asks,
            stopping,
            suspended: _,
            trapped_at,
            extended,
            lists: _,
            lag: _,
            frozen_at: _,
            planning: _,
            firings: _,
        } = rare;
        let (world, action_code) = (self.world, |action: usize| self.codes.actions[action].0);
        self.holdings(hasher, rare.own_lists(), cooldowns);
        if let Some(name) = name {
            hasher.put(Tag::Name.with(0), 0).encoded(&**name);
        }
        group.iter().for_each(|group| _ = hasher.put(Tag::Group.with(group.0), 0));
        trapped_at.iter().for_each(|node| _ = hasher.put(Tag::Trap.with(node.0), 0));
        let lag = world.time - world.agents[slot].now(world.time);
        if lag | think_interval | thought_at | next_think != 0 {
            hasher.put(Tag::Clock.with(0), 0).put(lag, *think_interval).put(*thought_at, *next_think);
        }
        for action in disabled.iter().filter(|action| !self.library.model.actions[action.index()].retired) {
            hasher.add(StateHasher::new(action_code(action.index())).finish());
        }
        let asks = self.library.layout.asked.iter().zip(asks);
        for ((key, _), state) in asks.filter(|(_, state)| **state != AskState::default()) {
            let mut member = StateHasher::new(self.key_code(*key));
            hasher.add(open_query(member.option(state.answered_at), state.open).finish());
        }
        for stop in stopping {
            hasher.put(Tag::SlowStop.with(stop.serial), action_code(stop.action.index()));
            let format::SlowStop { deadline, branch, .. } = format::SlowStop::of(stop, world.program(slot));
            hasher.encoded((deadline, branch));
        }
        if let Some((aside, since)) = world.brain_set_aside(slot) {
            hasher.add(self.brain_set_aside(slot, aside, since));
        }
        if let Some(extended) = extended {
            self.extended(hasher, extended);
        }
    }

    #[cold]
    fn brain_set_aside(self, slot: u32, state: BrainState<'_>, since: Micros) -> u64 {
        let mut hasher = StateHasher::new(Tag::Suspended.with(0));
        self.brain(hasher.put(since, 0), slot, state);
        hasher.finish()
    }

    fn extended(self, hasher: &mut StateHasher, extended: &ExtendedState) {
        // The others are hashed with its lists and its brains, or are empty between two calls.
        let ExtendedState {
            leftovers,
            must_retake,
            answers: Answers { asked, is_inquiring, kept, candidates, opened: _ },
            entity: _,
            details: _,
            nodes: _,
            aside: _,
            given_up: _,
            wants: _,
            forgetting: _,
            loss: _,
        } = extended;
        for left in leftovers {
            hasher.put(Tag::Leftover.with(left.parting as u32), 0).option(left.stop.map(u64::from));
            self.claimed(hasher, left.claimed);
        }
        if must_retake | is_inquiring {
            hasher.put(Tag::Extended.with(0), pair((*must_retake).into(), (*is_inquiring).into()));
        }
        asked.iter().for_each(|(topic, asked)| _ = hasher.add(self.asked(topic, asked)));
        if *is_inquiring {
            kept.iter()
                .for_each(|(topic, value)| _ = hasher.add(of_topic(topic).value(*value, &[]).finish()));
            for (list, entity) in candidates {
                hasher.add(StateHasher::new(self.key_code(*list)).put(entity.0, 1).finish());
            }
        }
    }

    fn asked(self, topic: &Topic, asked: &Asked) -> u64 {
        let &Asked { key, ref arguments, answer, open, is_trusted, is_in_use: _ } = asked;
        let (mut hasher, declared) = (of_topic(topic), &self.library.model.keys[key.index()]);
        hasher.put(self.key_code(key), is_trusted.into());
        for (value, (_, parameter)) in arguments.iter().zip(&declared.parameters) {
            hasher.value(*value, &parameter.values);
        }
        if let Some((value, time)) = answer {
            hasher.value(value, &declared.declared.values).put(time, 0);
        }
        open_query(&mut hasher, open).finish()
    }
}

#[inline(always)]
fn of_topic(&Topic { site, ref candidates, entities }: &Topic) -> StateHasher {
    *StateHasher::new(site).list(candidates, u64::from).put(entities.into(), 0)
}

fn open_query(hasher: &mut StateHasher, open: Option<(u32, Micros)>) -> &mut StateHasher {
    let (count, deadline) = open.unwrap_or_default();
    hasher.put(pair(count, open.is_some().into()), deadline)
}

/// Any but that of a running action, which alone has arguments to allocate.
#[inline(never)]
fn resting_position(hasher: &mut StateHasher, program: &Program, cursor: Cursor, block: &[u8]) {
    hasher.encoded(format::Position::of(program, cursor, block));
}

#[inline(always)]
fn marks(hasher: &mut StateHasher, program: &Program, codes: &BrainCodes, block: &[u8]) {
    let BrainCodes { wide, narrow, flags, answers, others, .. } = codes;
    let mut sum = 0u64;
    for (slot, code) in wide {
        sum = sum.wrapping_add(term(slot.get(block), *code));
    }
    for (slot, code) in narrow {
        sum = sum.wrapping_add(u64::from(slot.get(block)).wrapping_mul(*code));
    }
    for (slot, code) in flags {
        sum = sum.wrapping_add(u64::from(slot.get(block)) * code);
    }
    for (store, code) in others {
        sum = sum.wrapping_add(store.read(program, block).wrapping_mul(*code));
    }
    hasher.add(sum);
    for (runs, code) in answers {
        let word = runs
            .iter()
            .fold(0, |word, run| word | (run.word.get(block) & run.mask).rotate_left(run.rotation));
        hasher.add(term(word, *code));
    }
}
