//! Works out from the shapes, root first, where each op's results go, who can abort it and what wakes it.

use std::collections::BTreeMap;

use super::Compiler;
use crate::brain::fast::{can_score_ahead, link_fast_paths};
use crate::brain::program::{
    Aborts, After, Alarm, Answer, Columns, Condition, Cursor, Duties, FollowedKey, Guard, Leeway, Links,
    Mask, Mode, NO_OP, OnEntry, Op, OpIndex, Picks, Program, Purpose, Reads, SHARED_COOLDOWNS, Slot, Store,
    slot_key,
};
use crate::expr::Expr;
use crate::value::{KeyScope, ValueType};

const MOST_FETCHED_KEYS: usize = 8;

impl Compiler<'_> {
    /// `reads` is by op, for its whole subtree.
    pub(super) fn link(mut self, reads: &[Reads]) -> Program {
        self.note_keys(reads);
        self.note_followed_keys();
        self.note_claims_and_questions();
        self.link_ancestors(reads);
        self.plan_narrowing();
        self.place_last_slots();
        let Self { mut program, watches, layout, fast_paths, .. } = self;
        link_entries(&mut program, fast_paths);
        let far_words = watches.far_words();
        (program.readers, program.arithmetic) = watches.finish();
        program.columns = Columns::new(layout, &program.readers, &program.written, far_words, fast_paths);
        if fast_paths {
            link_fast_paths(&mut program, layout);
        }
        let read_whole = program.readers.iter().filter(|(_, reader)| reader.key_bit >> u32::BITS != 0);
        let plain =
            read_whole.filter_map(|(key, _)| program.columns.by_key.get(key)).filter(|it| it.is_plain);
        program.likely_read = plain.map(|column| column.offset).take(MOST_FETCHED_KEYS).collect();
        program
    }

    /// Lists the keys that need more than a place in the agent's own row.
    fn note_keys(&mut self, reads: &[Reads]) {
        let (program, mut trigger_bits) = (&mut self.program, 0);
        program.trigger_reads = std::mem::take(&mut self.watches.trigger_reads);
        program.trigger_reads.sort_unstable();
        program.trigger_reads.dedup();
        for key in self.watches.keys() {
            let declared = &self.model.keys[key.index()];
            if declared.declared.kind == ValueType::Trigger {
                program.triggers.push(key);
                program.always_watched |= self.watches.key(key);
                trigger_bits |= self.watches.truth(&Expr::Key(key));
            }
            if declared.scope == KeyScope::World {
                program.world_keys.push((key, self.watches.key(key)));
                program.world_watch |= self.watches.key(key);
            }
            program.needs_upkeep |= declared.ask.is_some() || declared.declared.kind == ValueType::Trigger;
        }
        program.cooldown_watch = self.watches.cooldown_bit;
        if program.cooldown_watch != 0 && program.writes_shared {
            program.world_keys.push((SHARED_COOLDOWNS, program.cooldown_watch));
            program.world_watch |= program.cooldown_watch;
        }
        for (op, reads) in program.ops.iter_mut().zip(reads) {
            op.links.looks_at_trigger = reads.ahead & (trigger_bits | program.always_watched) != 0;
        }
    }

    fn note_followed_keys(&mut self) {
        let (program, mut followed) = (&mut self.program, BTreeMap::new());
        for ((key, threshold), bit) in std::mem::take(&mut self.watches.alarms) {
            let place = self.layout.place(key);
            let is_position = place.kind == ValueType::Vec3 && !place.is_direction;
            let own =
                followed.entry(key).or_insert_with(|| FollowedKey::new(key, is_position, &mut program.slots));
            own.alarms.push(Alarm { bit, threshold });
            program.always_watched |= self.watches.key(key);
        }
        program.needs_upkeep |= !followed.is_empty();
        program.followed = followed.into_values().collect();
    }

    fn note_claims_and_questions(&mut self) {
        let (program, watches) = (&mut self.program, &mut self.watches);
        (program.slot_watches, program.own_holder_watch) =
            (watches.slot_bits.clone().into_iter().collect(), watches.own_holder_bit);
        for (slot, bit) in &program.slot_watches {
            if self.model.slots[slot.index()].scope == KeyScope::World {
                program.world_keys.push((slot_key(*slot), *bit));
                program.world_watch |= bit;
            }
        }
        program.question_reads = std::mem::take(&mut watches.question_reads);
        program.question_reads.sort_by_key(|(question, op)| (question.site.digest, *op));
        program.question_reads.dedup_by_key(|(question, op)| (question.site.digest, *op));
        for variable in program.question_reads.iter().flat_map(|(question, _)| &question.site.variables) {
            program.variables[variable.index()].is_asked_about = true;
        }
        program.is_extended |= watches.reads_own_entity
            || !program.slot_watches.is_empty()
            || !program.question_reads.is_empty()
            || (program.has_points && !program.bookmarks.is_empty());
        program.needs_upkeep |= program.is_extended;
    }

    fn link_ancestors(&mut self, reads: &[Reads]) {
        let program = &mut self.program;
        // By op: what the aborts of its ancestors watch, and what its children so far look at.
        let mut guarded: Vec<Mask> = vec![0; program.ops.len()];
        let mut earlier = guarded.clone();
        for own in 0..program.ops.len() {
            let Op { index, parent, ordinal, strand, .. } = program.ops[own];
            let is_top = program.strand(strand).top == index;
            let mut links = inherited_links(program, index, is_top, self.fast_paths);
            if !is_top {
                let above = parent as usize;
                let watched = match program.shape(parent).aborts() {
                    Aborts::Never => None,
                    Aborts::InsideChild | Aborts::Throughout => Some(reads[above].active),
                    Aborts::ForEarlierChild => (ordinal > 0).then_some(earlier[above]),
                    Aborts::ByChild => self.watched_inside.get(&index).copied(),
                };
                earlier[above] |= reads[own].ahead;
                guarded[own] = guarded[above] | watched.unwrap_or(0);
                if watched.is_some() {
                    let start = program.guards.len() as u32;
                    program.guards.extend_from_within(links.guards.start as usize..links.guards.end as usize);
                    program.guards.push(Guard { op: parent, branch: ordinal });
                    links.guards = start..program.guards.len() as u32;
                }
            }
            links.watch = guarded[own] | reads[own].active | program.always_watched;
            program.ops[own].links = links;
        }
    }

    /// Thinks that take upkeep are dear, and `self` changes in every frame. But a batch may stand in for a whole think of a plain brain.
    fn plan_narrowing(&mut self) {
        let (program, moves) = (&mut self.program, self.watches.own_position());
        let has_batches = || program.ops.iter().any(|op| can_score_ahead(program, self.layout, op.index));
        if program.needs_upkeep || moves != 0 && !has_batches() {
            program.narrowable = self.watches.narrowable() & !program.always_watched;
        }
        if self.watches.compares_distances && program.narrowable & moves != 0 {
            let left = program.slots.mark(program.ops[0].node, Purpose::Leeway, Store::Count);
            program.leeway = Some(Leeway { left, moves });
        }
    }

    /// Gives out the slots that are no one op's: the answers that are left, and each strand's own.
    fn place_last_slots(&mut self) {
        let (Program { conditions, slots, strands, ops, .. }, mut word) = (&mut self.program, Slot::UNUSED);
        for (count, condition) in conditions.iter_mut().filter(|each| each.answer.bit == 0).enumerate() {
            if count % 32 == 0 {
                word = slots.answer_word();
            }
            condition.answer = Answer { word, bit: 1 << (count % 32) };
        }
        slots.marks.extend(conditions.iter().map(|&Condition { node, keyword, answer, .. }| match keyword {
            "if" => (node, Purpose::IfAnswer, Store::Answer(answer)),
            "while" => (node, Purpose::WhileAnswer, Store::Answer(answer)),
            _ => (node, Purpose::OwnAnswer, Store::Answer(answer)),
        }));
        for strand in strands {
            let node = ops[strand.top as usize].node;
            strand.cursor = slots.unmarked(usize::from(strand.top > 0));
            strand.last_started = slots.mark(node, Purpose::LastStarted, Store::Core);
            strand.entered_since = slots.mark(node, Purpose::EnteredSince, Store::Outer);
        }
        slots.marks.sort_unstable_by_key(|(node, purpose, _)| (*node, *purpose));
        let are_distinct = || slots.marks.is_sorted_by(|one, next| (one.0, one.1) < (next.0, next.1));
        debug_assert!(are_distinct(), "two slots mean the same");
    }
}

fn link_entries(program: &mut Program, fast_paths: bool) {
    let (mut lands, mut nodes_entered) = (0, 0);
    for (op, shape) in program.ops.iter_mut().zip(&program.shapes).rev() {
        if !(fast_paths && shape.enters(OnEntry::Passes) && op.links.awaits == 0) {
            (lands, nodes_entered) = (op.index, 0);
        }
        nodes_entered += u32::from(op.opens_node);
        (op.links.lands, op.links.nodes_entered) = (lands, nodes_entered);
    }
}

/// The op's links, with all that follows from its parent's filled in.
fn inherited_links(program: &Program, index: OpIndex, is_top: bool, fast_paths: bool) -> Links {
    let op = program.op(index);
    let mut links =
        Links { unwinds_to: NO_OP, serviced_by: NO_OP, shield: NO_OP, scored_by: NO_OP, ..op.links.clone() };
    links.exits = [false, true]
        .map(|success| if is_top { Mode::Done.with(index, success) } else { exit(program, op, success) });
    if let Some(Op { links: above, .. }) = program.ops.get(op.parent as usize) {
        let parent = program.shape(op.parent);
        links.backs_off =
            above.backs_off || parent.inside.is_some_and(|inside| inside.picks == Picks::ByRank);
        (links.shield, links.variable) = (above.shield, links.variable.or(above.variable));
        if !is_top {
            links.unwinds_to =
                if parent.has(Duties::CLEANS_UP) || !fast_paths { op.parent } else { above.unwinds_to };
            links.serviced_by = if parent.has(Duties::SERVES) { op.parent } else { above.serviced_by };
            links.guards = above.guards.clone();
        }
    }
    if program.shape(index).has(Duties::SHIELDS) {
        links.shield = index;
    }
    links
}

/// Where a result goes, past every ancestor that would only pass it on.
fn exit(program: &Program, child: &Op, success: bool) -> Cursor {
    let (parent, shape) = (program.op(child.parent), program.shape(child.parent));
    // An earlier child may have a firing yet to see.
    let may_be_called = shape.aborts() == Aborts::ForEarlierChild
        && program.triggers.iter().any(|key| program.reads_trigger(parent.index..child.index, *key));
    let inside = shape.inside.filter(|_| !may_be_called);
    match inside.map_or(After::Hears, |inside| inside.results[usize::from(success)]) {
        After::Next if child.end < parent.end => Mode::Entering.at(child.end),
        After::Next => parent.exit(success),
        After::Ends(result) => parent.exit(result),
        After::Chooses => Mode::Choosing.at(parent.index),
        After::Hears => Mode::Ended.with(child.index, success),
    }
}
