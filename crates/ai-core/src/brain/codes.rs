//! The codes that stand for a library's names in the state hash, and tables for hashing each brain's agents quickly.
//!
//! Two libraries that mean the same may number things differently and lay blocks out differently. Their codes agree.

use super::{Answer, Compiled, Mask, OpIndex, Program, Slot, Store};
use crate::model::Type;
use crate::value::cell::Cell;
use crate::value::{Candidate, KeyId, KeyScope, StateHasher, ValueType, name_code, part_code};

/// Each list is by id.
#[derive(Debug)]
pub(crate) struct Codes {
    pub keys: Vec<KeyCodes>,
    /// Each with those of its parameters. A gap that a reload has left has zero.
    pub actions: Vec<(u64, Vec<u64>)>,
    pub brains: Vec<BrainCodes>,
    pub cooldowns: Vec<u64>,
    pub slots: Vec<u64>,
    pub teams: Vec<u64>,
    pub profiles: Vec<u64>,
    /// By their numbers among the lists.
    pub lists: Vec<KeyId>,
    /// The keys that are no lists, of groups and of the world.
    pub of_groups: Vec<KeyId>,
    pub of_world: Vec<KeyId>,
}

#[derive(Debug)]
pub(crate) struct KeyCodes {
    /// One for each of its cells. The first stands for the key too.
    pub cells: [u64; 3],
    /// The [`Self::sum`] of its default.
    pub default: u64,
    /// For an enum, by cell.
    pub values: Vec<u64>,
    /// For a list: by number, as far as a candidate has room, and by place among the details, with that number.
    pub fields: Vec<u64>,
    pub details: Vec<(usize, u64)>,
}

/// Some answers that keep their distances when they are moved from a word of the block to one in the conditions' order.
#[derive(Debug)]
pub(crate) struct AnswerRun {
    pub word: Slot<u64>,
    pub mask: u64,
    pub rotation: u32,
}

#[derive(Debug, Default)]
pub(crate) struct BrainCodes {
    pub name: u64,
    /// By column of a tile, and zero for one that holds bits or an enum.
    pub singles: Vec<u64>,
    pub triples: Vec<[u64; 3]>,
    /// What those columns add up to while they have their defaults.
    pub defaults: u64,
    pub enums: Vec<KeyId>,
    /// Its marks, by how they are read.
    pub wide: Vec<(Slot<u64>, u64)>,
    pub narrow: Vec<(Slot<u32>, u64)>,
    pub flags: Vec<(Slot<bool>, u64)>,
    pub answers: Vec<(Vec<AnswerRun>, u64)>,
    pub others: Vec<(Store, u64)>,
    pub gates_with_lets: Vec<OpIndex>,
    /// For each four bits of the high half of a mask, and each value of those: the sum of the codes of their keys and slots.
    pub watched: Vec<[u64; 16]>,
}

fn member_code(name: &str) -> u64 {
    if name.is_empty() { 0 } else { name_code(name) }
}

#[inline(always)]
pub(crate) fn sum_of_triple(cells: [Cell; 3], codes: [u64; 3]) -> u64 {
    let product = |nth: usize| u64::from(cells[nth]).wrapping_mul(codes[nth]);
    product(0).wrapping_add(product(1)).wrapping_add(product(2))
}

impl KeyCodes {
    fn of(name: &str, declared: &Type, default: &[Cell]) -> Self {
        let field = |number: usize| member_code(&declared.fields[number].0);
        let values = declared.values.iter().map(|name| name_code(name));
        let codes = Self {
            default: 0,
            cells: [0, 1, 2].map(|nth| part_code(name_code(name), nth)),
            values: if declared.kind == ValueType::Enum {
                [0].into_iter().chain(values).collect()
            } else {
                Vec::new()
            },
            fields: (0..declared.fields.len().min(Candidate::MAX_FIELDS)).map(field).collect(),
            details: declared.details().map(|number| (number, field(number))).collect(),
        };
        Self { default: codes.sum(default), ..codes }
    }

    /// Each cell times its code.
    #[inline(always)]
    pub(crate) fn sum(&self, cells: &[Cell]) -> u64 {
        match *cells {
            [cell] => {
                self.values.get(cell as usize).copied().unwrap_or(cell.into()).wrapping_mul(self.cells[0])
            }
            [seen, fired] => sum_of_triple([seen, fired, 0], self.cells),
            [x, y, z] => sum_of_triple([x, y, z], self.cells),
            _ => 0,
        }
    }
}

impl Codes {
    pub(super) fn of(library: &Compiled) -> Self {
        let (model, places) = (&library.model, &library.layout.places);
        let keys = (0..).map(KeyId).zip(&model.keys);
        let keys: Vec<_> = keys
            .map(|(id, key)| KeyCodes::of(&key.name, &key.declared, library.layout.default_of(id)))
            .collect();
        let ids = || (0..).map(KeyId).zip(places);
        let mut lists: Vec<_> = ids().filter(|(_, place)| place.kind == ValueType::List).collect();
        lists.sort_unstable_by_key(|(_, place)| place.offset);
        let shared = |scope| {
            ids()
                .filter(|(_, place)| place.row == scope && place.kind != ValueType::List)
                .map(|it| it.0)
                .collect()
        };
        let actions = model.actions.iter().map(|action| {
            (name_code(&action.name), action.parameters.iter().map(|(name, _)| member_code(name)).collect())
        });
        let brains = model.brains.iter().zip(&library.programs);
        Self {
            actions: actions.collect(),
            brains: brains
                .map(|(brain, program)| BrainCodes::of(&brain.name, program, library, &keys))
                .collect(),
            cooldowns: model.cooldowns.iter().map(|cooldown| name_code(&cooldown.name)).collect(),
            slots: model.slots.iter().map(|slot| name_code(&slot.name)).collect(),
            teams: model.senses.teams.iter().map(|team| name_code(&team.name)).collect(),
            profiles: model.senses.profiles.iter().map(|profile| name_code(&profile.name)).collect(),
            lists: lists.into_iter().map(|(key, _)| key).collect(),
            of_groups: shared(KeyScope::Group),
            of_world: shared(KeyScope::World),
            keys,
        }
    }
}

impl BrainCodes {
    fn of(name: &str, program: &Program, library: &Compiled, keys: &[KeyCodes]) -> Self {
        let mut codes = Self { name: name_code(name), ..Self::default() };
        codes.add_columns(program, keys);
        codes.add_marks(program);
        codes.add_watched(program, library, keys);
        let has_lets = |op: &OpIndex| program.full_gate_at(*op).is_some_and(|gate| !gate.lets.is_empty());
        codes.gates_with_lets = (0..program.ops.len() as OpIndex).filter(has_lets).collect();
        codes
    }

    fn add_columns(&mut self, program: &Program, keys: &[KeyCodes]) {
        self.singles = vec![0; program.columns.singles as usize];
        self.triples = vec![[0; 3]; program.columns.triples as usize];
        for (key, column) in program.columns.by_key.iter() {
            let (codes, offset, width) =
                (&keys[key.index()], column.offset as usize, usize::from(column.width));
            if column.kind == ValueType::Enum {
                self.enums.push(key);
                continue;
            }
            match width {
                1 => self.singles[offset] = codes.cells[0],
                _ => self.triples[offset][..width].copy_from_slice(&codes.cells[..width]),
            }
            self.defaults = self.defaults.wrapping_add(codes.default);
        }
    }

    fn add_watched(&mut self, program: &Program, library: &Compiled, keys: &[KeyCodes]) {
        let of_keys =
            program.readers.iter().map(|(key, reader)| (keys[key.index()].cells[0], reader.key_bit));
        let slots = program.slot_watches.iter();
        let of_slots = slots.map(|(slot, bit)| (name_code(&library.model.slots[slot.index()].name), *bit));
        let codes: Vec<_> = of_keys.chain(of_slots).collect();
        let sum = |mask: Mask| {
            codes
                .iter()
                .filter(|(_, bit)| bit & mask != 0)
                .fold(0u64, |sum, (code, _)| sum.wrapping_add(*code))
        };
        let shifts = (u32::BITS..Mask::BITS - program.narrowable.leading_zeros()).step_by(4);
        self.watched = shifts.map(|shift| std::array::from_fn(|bits| sum((bits as Mask) << shift))).collect();
    }

    fn add_marks(&mut self, program: &Program) {
        let mut answers = Vec::new();
        for &(node, purpose, store) in &program.slots.marks {
            let code = StateHasher::new(self.name).encoded((node.0, purpose)).finish() | 1;
            match store {
                Store::Time(slot) | Store::Number(slot) => self.wide.push((slot, code)),
                Store::Count(slot) | Store::Equals(slot, 1) => self.narrow.push((slot, code)),
                // The first of them stands for the whole slot.
                Store::Equals(..) => {}
                Store::Flag(slot) => self.flags.push((slot, code)),
                Store::Answer(answer) => answers.push((answer, code)),
                Store::Core(_) | Store::Outer(_) => self.others.push((store, code)),
            }
        }
        for answers in answers.chunks(u32::BITS as usize) {
            let mut runs = Vec::<AnswerRun>::new();
            for (place, &(Answer { word, bit }, _)) in (0u32..).zip(answers) {
                let (mask, rotation) = (Answer::word(bit, bit), place.wrapping_sub(bit.ilog2()) % u64::BITS);
                match runs.iter_mut().find(|run| (run.word, run.rotation) == (word, rotation)) {
                    Some(run) => run.mask |= mask,
                    None => runs.push(AnswerRun { word, mask, rotation }),
                }
            }
            self.answers.push((runs, answers[0].1));
        }
    }
}
