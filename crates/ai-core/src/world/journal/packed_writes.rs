//! Many agents' writes of one plain key, as bytes. docs/log-format.md describes them.
//!
//! They are three columns of numbers. Each is stored byte by byte, less the bytes in which all its numbers agree.

use super::Journaling;
use crate::value::cell::{self, Cell};
use crate::value::{AgentId, KeyId, ValueType};
use crate::world::Input;

/// Fewer writes are smaller one by one.
const FEWEST: usize = 8;
/// A type is stored as its place here.
const TYPES: [ValueType; 4] = [ValueType::Bool, ValueType::Int, ValueType::Float, ValueType::Enum];

/// Room for packing.
#[derive(Debug, Default)]
pub(super) struct Columns {
    steps: Vec<u32>,
    generations: Vec<u32>,
    cells: Vec<Cell>,
    bytes: Vec<u8>,
}

impl Journaling {
    /// Files writes that were changes. The journal must be on.
    #[inline(always)]
    pub(in crate::world) fn writes(
        &mut self,
        key: KeyId,
        kind: ValueType,
        writes: impl ExactSizeIterator<Item = (AgentId, Cell)>,
    ) {
        match TYPES.iter().position(|&known| known == kind).filter(|_| writes.len() >= FEWEST) {
            Some(code) => {
                let bytes = self.columns.pack(code as u8, writes).into();
                self.input(|| Input::PackedWrites { key, bytes });
            }
            None => self.inputs(writes.map(|(agent, cell)| write(agent, key, kind, cell))),
        }
    }
}

#[inline(always)]
fn write(agent: AgentId, key: KeyId, kind: ValueType, cell: Cell) -> Input {
    Input::Set { owner: agent.into(), key, value: cell::decode(kind, &[cell]) }
}

impl Columns {
    #[inline(always)]
    fn pack(&mut self, kind: u8, writes: impl ExactSizeIterator<Item = (AgentId, Cell)>) -> &[u8] {
        let (Self { steps, generations, cells, bytes }, count) = (self, writes.len());
        let [steps, generations, cells] = [steps, generations, cells].map(|column| {
            column.resize(column.len().max(count), 0);
            &mut column[..count]
        });
        let mut last = 0;
        for (place, (agent, cell)) in (0..count).zip(writes) {
            let step = agent.slot.wrapping_sub(std::mem::replace(&mut last, agent.slot));
            (steps[place], generations[place], cells[place]) = (step, agent.count, cell);
        }
        bytes.clear();
        bytes.push(kind);
        bytes.extend((count as u32).to_le_bytes());
        bytes.extend(std::mem::take(&mut steps[0]).to_le_bytes());
        // Each write takes at least a byte, so that a forged count costs no more memory than real writes would.
        put_column(steps, 1, bytes);
        put_column(generations, 0, bytes);
        put_column(cells, 0, bytes);
        bytes
    }
}

/// `stored` has a bit for each byte that is to be stored even if it does not vary.
fn put_column(column: &[u32], mut stored: u8, bytes: &mut Vec<u8>) {
    let varying = column.iter().fold(0, |varying, number| varying | number ^ column[0]);
    (0..4).for_each(|byte| stored |= u8::from(varying.to_le_bytes()[byte] != 0) << byte);
    bytes.push(stored);
    for byte in 0..4 {
        let numbers = if stored >> byte & 1 == 1 { column } else { &column[..1] };
        bytes.extend(numbers.iter().map(|number| (number >> (8 * byte)) as u8));
    }
}

/// One byte of each number, or of all of them, from the lowest up.
struct Column<'a>([&'a [u8]; 4]);

impl<'a> Column<'a> {
    fn take(bytes: &mut &'a [u8], count: usize) -> Option<Self> {
        let stored = *bytes.split_off_first()?;
        let mut next = |byte: u8| bytes.split_off(..if stored >> byte & 1 == 1 { count } else { 1 });
        Some(Self([next(0)?, next(1)?, next(2)?, next(3)?]))
    }

    fn get(&self, place: usize) -> u32 {
        u32::from_le_bytes(self.0.map(|bytes| bytes[place.min(bytes.len() - 1)]))
    }
}

/// The writes of an [`Input::PackedWrites`], each as an [`Input::Set`]; or `None` if its bytes are nonsense.
pub(crate) fn unpack_writes(key: KeyId, bytes: &[u8]) -> Option<impl Iterator<Item = Input>> {
    let (&[kind, a, b, c, d, first @ ..], mut bytes) = bytes.split_first_chunk::<9>()?;
    let (kind, count) = (*TYPES.get(usize::from(kind))?, u32::from_le_bytes([a, b, c, d]) as usize);
    let steps = Column::take(&mut bytes, count).filter(|steps| steps.0[0].len() == count)?;
    let (generations, cells) = (Column::take(&mut bytes, count)?, Column::take(&mut bytes, count)?);
    let mut slot = u32::from_le_bytes(first);
    let writes = (0..count).map(move |place| {
        slot = slot.wrapping_add(steps.get(place));
        write(AgentId { slot, count: generations.get(place) }, key, kind, cells.get(place))
    });
    bytes.is_empty().then_some(writes)
}
