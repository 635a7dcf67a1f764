//! Works out each op's shortcuts, from the root down.

use super::*;
use super::{Lowering, Reads};
use crate::expr::Expr;
use crate::model::{CooldownStart, Rewrite};
use crate::value::{KeyScope, ValueType};

const MOST_FETCHED_KEYS: usize = 8;

impl Lowering<'_> {
    pub(crate) fn link(mut self) -> Program {
        let mut program = std::mem::take(&mut self.program);
        let reads = self.reads(&mut program);
        self.note_keys(&mut program, &reads);
        link_entries(&mut program);
        self.link_ancestors(&mut program, &reads);
        self.place_held_flags(&mut program);
        self.place_answers(&mut program);
        self.place_strands(&mut program);
        program.takes_shortcuts = takes_shortcuts(&program);
        for index in 0..program.ops.len() {
            program.ops[index].links.only_decides = only_decides(&program, &program.ops[index]);
        }
        let readers = self.watches.finish();
        let read_whole = readers.iter().filter(|(_, reader)| reader.key_bit != 0);
        let plain = read_whole.map(|(key, _)| self.layout.place(*key)).filter(|place| place.is_plain);
        let likely_read = plain.map(|place| place.offset).take(MOST_FETCHED_KEYS).collect();
        Program { block_size: self.block.size, readers, likely_read, ..program }
    }

    /// Lists the keys that need more than a place in the agent's own row.
    fn note_keys(&mut self, program: &mut Program, reads: &[Reads]) {
        let mut trigger_bits = 0;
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
            if let OpKind::Utility(set) = &mut op.kind {
                set.reads_trigger = reads.ahead & (trigger_bits | program.always_watched) != 0;
            }
        }
    }

    fn link_ancestors(&self, program: &mut Program, reads: &[Reads]) {
        // What the aborts of each op's ancestors watch, and for a priority, what its children so far look at.
        let mut guarded: Vec<Mask> = vec![0; program.ops.len()];
        let mut earlier = guarded.clone();
        for index in 0..program.ops.len() as OpIndex {
            let op = program.op(index);
            let (parent, ordinal) = (op.parent, op.ordinal);
            let is_top = program.strand(op.strand).top == index;
            let mut links = inherited_links(program, index, is_top);
            if !is_top {
                let (own, above) = (index as usize, parent as usize);
                let watched = match &program.op(parent).kind {
                    OpKind::Gate(gate) if gate.only_while.is_some() => Some(reads[above].active),
                    OpKind::Timeout { .. } | OpKind::Utility(_) | OpKind::Goap(_) => {
                        Some(reads[above].active)
                    }
                    OpKind::Priority(_) if ordinal > 0 => Some(earlier[above]),
                    _ => None,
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
            links.watch = guarded[index as usize] | reads[index as usize].active | program.always_watched;
            if self.is_scored_in_batches(program, index) {
                links.scored_by = index;
            }
            program.ops[index as usize].links = links;
        }
        // A brain that is a set starts again by deciding.
        program.ops[0].links.scored_by = program.op(program.op(1).links.lands).links.scored_by;
    }

    /// Scoring ahead must give what scoring during the think would.
    fn is_scored_in_batches(&self, program: &Program, index: OpIndex) -> bool {
        let OpKind::Utility(set) = &program.op(index).kind else { return false };
        let mut pending: Vec<&Expr> = set.scorer.inputs().iter().collect();
        while let Some(expr) = pending.pop() {
            pending.extend(expr.operands());
            let is_steady = match *expr {
                Expr::Item { .. } => false,
                Expr::Key(key) => {
                    let place = self.layout.place(key);
                    let may_change = program.writes_shared && place.row != KeyScope::Agent;
                    place.asked.is_none() && place.kind != ValueType::Trigger && !may_change
                }
                _ => true,
            };
            if !is_steady {
                return false;
            }
        }
        !set.scorer.inputs().is_empty()
    }

    fn place_held_flags(&mut self, program: &mut Program) {
        let mut next_shield = NO_OP;
        for (index, op) in program.ops.iter_mut().enumerate().rev() {
            let aborts = match &op.kind {
                OpKind::Gate(gate) => gate.only_while.is_some(),
                OpKind::Timeout { .. } | OpKind::Priority(_) | OpKind::Utility(_) | OpKind::Goap(_) => true,
                _ => false,
            };
            op.links.held = (aborts && next_shield < op.end).then(|| self.block.slot());
            if op.links.shield == index as OpIndex {
                next_shield = op.links.shield;
            }
        }
    }

    fn place_answers(&mut self, program: &mut Program) {
        for index in 0..program.ops.len() {
            let OpKind::Priority(priority) = &program.ops[index].kind else { continue };
            let children: Option<Vec<_>> =
                priority.children.iter().map(|child| quick_child(program, *child)).collect();
            let Some(children) = children.filter(|children| children.len() < 32) else { continue };
            let answers = self.block.slot();
            for (ordinal, (condition, ..)) in children.iter().enumerate() {
                if let Some(condition) = condition {
                    program.conditions[*condition as usize].answer =
                        Answer { word: answers, bit: 1 << ordinal };
                }
            }
            if let OpKind::Priority(priority) = &mut program.ops[index].kind {
                let children = children.into_iter().map(|(_, test, inside)| (test, inside)).collect();
                priority.quick = Some(QuickChoice { children, answers });
            }
        }
        let mut word = Slot::default();
        for (count, condition) in
            program.conditions.iter_mut().filter(|each| each.answer.bit == 0).enumerate()
        {
            if count % 32 == 0 {
                word = self.block.slot();
            }
            condition.answer = Answer { word, bit: 1 << (count % 32) };
        }
    }

    /// A strand runs one leaf at a time, so its leaves share their slots.
    fn place_strands(&mut self, program: &mut Program) {
        let mut needs = vec![(false, 0); program.strands.len()];
        for op in &program.ops {
            let (waits, arguments) = &mut needs[op.strand as usize];
            match &op.kind {
                OpKind::Wait(_) => *waits = true,
                OpKind::Do(leaf) => *arguments = leaf.arguments.len().max(*arguments),
                _ => {}
            }
        }
        for (index, (strand, (waits, arguments))) in program.strands.iter_mut().zip(needs).enumerate() {
            if index > 0 {
                strand.cursor = self.block.slot();
            }
            if waits {
                strand.wait = self.block.slot();
                program.deadlines.push(strand.wait);
            }
            strand.sent = self.block.array(arguments);
            (strand.last_started, strand.entered_since) = (self.block.slot(), self.block.slot());
        }
    }
}

/// At least a quarter of the `do`s are in the root's strand, under no abort that needs more than the bits or a batch's scores.
fn takes_shortcuts(program: &Program) -> bool {
    let is_quick = |guard: &Guard| match &program.op(guard.op).kind {
        OpKind::Gate(gate) => {
            gate.only_while.is_some_and(|index| program.conditions[index as usize].quick.is_some())
        }
        OpKind::Priority(priority) => priority.quick.is_some(),
        OpKind::Utility(set) => set.every == 0,
        _ => false,
    };
    let (mut all, mut plain) = (0, 0);
    for op in program.ops.iter().filter(|op| matches!(op.kind, OpKind::Do(_))) {
        all += 1;
        plain += usize::from(op.strand == 0 && program.guards_of(op).iter().all(is_quick));
    }
    !program.needs_upkeep && plain > 0 && plain * 4 >= all
}

fn only_decides(program: &Program, op: &Op) -> bool {
    let is_its_set =
        |guard: &Guard| guard.op == op.links.scored_by && program.op(guard.op).links.held.is_none();
    !program.needs_upkeep
        && op.links.serviced_by == NO_OP
        && matches!(&op.kind, OpKind::Do(leaf) if !leaf.track)
        && matches!(program.guards_of(op), [guard] if is_its_set(guard))
}

fn link_entries(program: &mut Program) {
    for index in (0..program.ops.len()).rev() {
        let op = &program.ops[index];
        let (lands, below) = match op.kind {
            OpKind::Run | OpKind::Sequence | OpKind::Selector | OpKind::Finally(_) | OpKind::Rewrite(_)
                if op.links.awaits == 0 =>
            {
                (program.ops[index + 1].links.lands, program.ops[index + 1].links.nodes_entered)
            }
            _ => (index as OpIndex, 0),
        };
        let op = &mut program.ops[index];
        (op.links.lands, op.links.nodes_entered) = (lands, below + u32::from(op.opens_node));
    }
}

/// The op's links, with all that follows from its parent's filled in.
fn inherited_links(program: &Program, index: OpIndex, is_top: bool) -> Links {
    let op = program.op(index);
    let mut links =
        Links { unwinds_to: NO_OP, serviced_by: NO_OP, shield: NO_OP, scored_by: NO_OP, ..op.links.clone() };
    links.exits = [false, true]
        .map(|success| if is_top { Mode::Done.with(index, success) } else { exit(program, index, success) });
    if let Some(parent) = program.ops.get(op.parent as usize) {
        let chooses = matches!(parent.kind, OpKind::Priority(_) | OpKind::Utility(_) | OpKind::Goap(_));
        (links.shield, links.backs_off) = (parent.links.shield, parent.links.backs_off || chooses);
        let own_variable = match &parent.kind {
            OpKind::Utility(set) => set.options[op.ordinal as usize].for_each,
            OpKind::Goap(domain) => domain.actions[op.ordinal as usize].for_each,
            _ => None,
        };
        links.variable = own_variable.or(parent.links.variable);
        if !is_top {
            let has_services = matches!(parent.kind, OpKind::Services(_));
            links.unwinds_to =
                if has_work_when_stopped(&parent.kind) { op.parent } else { parent.links.unwinds_to };
            links.serviced_by = if has_services { op.parent } else { parent.links.serviced_by };
            (links.guards, links.scored_by) = (parent.links.guards.clone(), parent.links.scored_by);
            links.scored_option =
                if links.scored_by == op.parent { op.ordinal } else { parent.links.scored_option };
        }
    }
    if matches!(&op.kind, OpKind::Gate(gate) if gate.uninterruptible) {
        links.shield = index;
    }
    links
}

fn has_work_when_stopped(kind: &OpKind) -> bool {
    match kind {
        OpKind::Gate(gate) => {
            gate.cooldown.as_ref().is_some_and(|(cooldown, _)| cooldown.from == CooldownStart::End)
        }
        OpKind::Utility(set) => set.every > 0,
        OpKind::Finally(_) | OpKind::Timeout { .. } | OpKind::Services(_) | OpKind::Goap(_) => true,
        _ => false,
    }
}

/// Where a result goes, past every ancestor that would only pass it on.
fn exit(program: &Program, child: OpIndex, success: bool) -> Cursor {
    let (end, index) = (program.op(child).end, program.op(child).parent);
    let parent = program.op(index);
    let passed_on = |success: bool| parent.links.exits[usize::from(success)];
    match &parent.kind {
        OpKind::Sequence if success && end < parent.end => Mode::Entering.at(end),
        OpKind::Selector if !success && end < parent.end => Mode::Entering.at(end),
        OpKind::Run | OpKind::Sequence | OpKind::Selector => passed_on(success),
        // An earlier child may have a firing yet to see.
        OpKind::Priority(_)
            if program.triggers.iter().any(|key| program.reads_trigger(index..child, *key)) =>
        {
            Mode::Ended.with(child, success)
        }
        OpKind::Priority(_) | OpKind::Random(_) if success => passed_on(true),
        OpKind::Gate(gate) if !gate.uninterruptible && gate.cooldown.is_none() => passed_on(success),
        OpKind::Rewrite(Rewrite::Invert) => passed_on(!success),
        OpKind::Rewrite(rewrite) => passed_on(*rewrite == Rewrite::Success),
        OpKind::Loop(looping) if !looping.again[usize::from(success)] => passed_on(success),
        OpKind::Loop(Loop { limit: None, .. }) => Mode::Choosing.at(index),
        _ => Mode::Ended.with(child, success),
    }
}

/// A priority's child as its one condition, that condition's test, and the op to enter when it holds.
fn quick_child(program: &Program, child: OpIndex) -> Option<(Option<ConditionIndex>, BitsTest, OpIndex)> {
    let op = program.op(child);
    if op.links.starts {
        return Some((None, BitsTest::default(), child));
    }
    let OpKind::Gate(gate) = &op.kind else { return None };
    let index = gate.only_if.xor(gate.only_while)?;
    let condition = &program.conditions[index as usize];
    let only_tests =
        gate.cooldown.is_none() && gate.chance.is_none() && !gate.uninterruptible && op.links.held.is_none();
    (only_tests && !condition.reads_trigger && program.op(child + 1).links.starts).then_some((
        Some(index),
        condition.quick?,
        child + 1,
    ))
}

#[cfg(feature = "debug")]
impl Program {
    /// Undoes all the linking that only saves time.
    pub(crate) fn drop_fast_paths(&mut self) {
        self.takes_shortcuts = false;
        self.conditions.iter_mut().for_each(|condition| condition.quick = None);
        for (index, op) in (0..).zip(&mut self.ops) {
            (op.links.lands, op.links.nodes_entered) = (index, u32::from(op.opens_node));
            (op.links.starts, op.links.only_decides, op.links.scored_by) = (false, false, NO_OP);
            match &mut op.kind {
                OpKind::Priority(priority) => priority.quick = None,
                OpKind::Goap(domain) => domain.fixed_costs.fill(f64::NAN),
                _ => {}
            }
        }
    }
}
