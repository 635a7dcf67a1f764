//! What a brain's nodes remember of their `let`s, generated points, `since`s, claims and cooldowns by candidate.

use super::catalog::Matching;
use super::format::{self, Spelled};
use super::nodes::NodeMatch;
use super::{SaveResult, values};
use crate::brain::{Compiled, NodeRecords, OpIndex, Program, Refusal, Stake, Standing};
use crate::model::{ClaimPart, Digest, Model};
use crate::value::{EntityId, Micros};

fn digest_of(part: &ClaimPart, model: &Model) -> u64 {
    Digest::of(model, |digest| {
        digest.put(&model.slots[part.slot.index()].name).each(part.formula(), Digest::formula)
    })
}

impl format::NodeRecords {
    /// `None` if there is nothing. `now` is the time at which the brain stands.
    pub(super) fn of(
        model: &Model,
        program: &Program,
        block: &[u8],
        records: Option<&NodeRecords>,
        now: Micros,
    ) -> Option<Box<Self>> {
        let (mut saved, node) = (Self::default(), |op: OpIndex| program.op(op).node.0);
        let gates = program.ops.iter().take_while(|_| !program.lets.is_empty());
        for (op, gate) in gates.filter_map(|op| Some((op, program.full_gate_at(op.index)?))) {
            for named in gate.lets.iter().filter(|named| named.is_bound.get(block)) {
                let value = Spelled::of(named.value.get(block), &named.name.values);
                saved.lets.push((op.node.0, named.name.name.to_string(), value));
            }
        }
        saved.pins.extend(program.variables.iter().filter_map(|variable| {
            let position = variable.pin?.position.get(block).as_vec3()?;
            Some((node(variable.op), variable.pin?.index.get(block), position.into()))
        }));
        saved.changes.extend(program.followed.iter().map(|followed| {
            let seen = followed.has_looked.get(block).then(|| followed.seen.get(block).into());
            (followed.key.0, seen, followed.changed.0.get(block))
        }));
        if let Some(NodeRecords { stakes, refusals, cooldowns }) = records {
            saved.stakes.extend(stakes.iter().map(|&Stake { op, part, claimed, standing }| format::Stake {
                node: node(op),
                part: (part, digest_of(&program.claim_at(op)[usize::from(part)], model)),
                claimed: format::Claimed::of(claimed, model),
                standing,
            }));
            saved
                .refusals
                .extend(refusals.iter().map(|refusal| (node(refusal.op), refusal.since, refusal.is_called)));
            let running = cooldowns.iter().filter(|(_, ends)| now < *ends);
            saved.cooldowns.extend(running.map(|((node, candidate), ends)| (node.0, candidate.0, *ends)));
        }
        (saved != Self::default()).then(|| Box::new(saved))
    }
}

impl NodeMatch<'_> {
    pub(super) fn restore_lets_and_pins(
        &self,
        saved: &format::NodeRecords,
        block: &mut [u8],
    ) -> SaveResult<()> {
        for (node, name, value) in &saved.lets {
            let gate = self.ops(*node)?.and_then(|(outer, _)| self.program.full_gate_at(outer));
            if let Some(named) =
                gate.and_then(|gate| gate.lets.iter().find(|named| *named.name.name == **name))
                && let Some(value) = value.restore(named.name.kind, &named.name.values)?
            {
                named.value.set(block, value);
                named.is_bound.set(block, true);
            }
        }
        for (node, index, position) in &saved.pins {
            if let Some(pin) = self.variable(*node)?.and_then(|variable| variable.pin) {
                pin.index.set(block, *index);
                pin.position.set(block, values::point(*position)?.into());
            }
        }
        Ok(())
    }

    pub(super) fn restore_changes(
        &self,
        saved: &format::NodeRecords,
        matching: &Matching,
        block: &mut [u8],
    ) -> SaveResult<()> {
        for (key, seen, changed) in &saved.changes {
            let Some(key) = matching.key(*key)? else { continue };
            let Some(followed) = self.program.followed_key(key.id) else { continue };
            followed.changed.0.set(block, values::time(*changed)?);
            // Where the value no longer fits, the agent takes the present one as seen.
            if let Some(seen) = seen.map(|seen| key.conversion.value(seen)).transpose()?.flatten() {
                followed.seen.set(block, seen);
                followed.has_looked.set(block, true);
            }
        }
        Ok(())
    }

    pub(super) fn restore_records(
        &self,
        saved: &format::NodeRecords,
        library: &Compiled,
    ) -> SaveResult<NodeRecords> {
        let mut records = NodeRecords::default();
        for stake in &saved.stakes {
            records.stakes.extend(self.restore_stake(stake, library)?);
        }
        for &(node, since, is_called) in &saved.refusals {
            records.refusals.extend(self.claiming_gate(node)?.map(|op| Refusal { op, since, is_called }));
        }
        for &(node, candidate, ends) in &saved.cooldowns {
            let ends = values::time(ends)?;
            records.cooldowns.extend(self.node(node)?.map(|node| ((node, EntityId(candidate)), ends)));
        }
        records.cooldowns.sort_unstable();
        Ok(records)
    }

    fn claiming_gate(&self, saved: u32) -> SaveResult<Option<OpIndex>> {
        Ok(self.ops(saved)?.map(|(outer, _)| outer).filter(|outer| !self.program.claim_at(*outer).is_empty()))
    }

    /// One whose part has been edited is only reserved, so that the node still has it if it names the same thing.
    fn restore_stake(&self, saved: &format::Stake, library: &Compiled) -> SaveResult<Option<Stake>> {
        let Some((op, claimed)) = self.claiming_gate(saved.node)?.zip(saved.claimed.restore(library)?) else {
            return Ok(None);
        };
        let (parts, (place, digest)) = (self.program.claim_at(op), saved.part);
        let is_same = |part: &u8| {
            parts.get(usize::from(*part)).is_some_and(|part| digest_of(part, &library.model) == digest)
        };
        Ok(match std::iter::once(place).chain(0..parts.len() as u8).find(is_same) {
            Some(part) => Some(Stake { op, part, claimed, standing: saved.standing }),
            None if saved.standing == Standing::Lapsed => None,
            None => Some(Stake { op, part: 0, claimed, standing: Standing::Reserved }),
        })
    }
}
