//! The payload of a decisions chunk: for each record a tag byte, then numbers of seven bits a byte.
//!
//! This is the one hot encoding, so it is written out here: a typical record is one five-byte store, and a
//! typical phrase one of two.

use super::phrases::{MOST_PHRASES, PHRASE_RECORDS, Phrase, PhraseNumbers};
use super::{Chunk, DamageKind, DamageReport, Span};
use crate::{Activity, AgentRef, Event, Identity, Moment, Record, StopReason};

mod tag {
    pub const TICK: u8 = 0;
    pub const SPAWNED: u8 = 1;
    pub const DESPAWNED: u8 = 2;
    pub const BRAIN_CHANGED: u8 = 3;
    pub const STARTED: u8 = 4;
    pub const FAILED: u8 = 5;
    pub const SUCCEEDED: u8 = 6;
    pub const MARKER: u8 = 7;
    pub const PLANNED: u8 = 8;
    pub const STOP_TIMED_OUT: u8 = 9;
    pub const HELD: u8 = 10;
    pub const RESUMED: u8 = 11;
    pub const PAUSED: u8 = 12;
    pub const UNPAUSED: u8 = 13;
    pub const ENTERED: u8 = 14;
    pub const NOT_FOUND: u8 = 15;
    pub const FOUND: u8 = 16;
    pub const CHOSE: u8 = 17;
    pub const CHOSE_POINT: u8 = 18;
    pub const NEW_PHRASE: u8 = 19;
    pub const WAITING: u8 = 20;
    pub const WAIT_STOPPED: u8 = 21;
    pub const WAIT_MET: u8 = 22;
    pub const SIGHT_EXPIRED: u8 = 23;
    pub const DELIVERED: u8 = 28;
    pub const MISSED: u8 = 29;
    pub const GIVEN_UP: u8 = 30;
    pub const EXPIRED: u8 = 31;
    // Each of these is the first of a run, one tag for each value of its enum.
    pub const ACTIVITY: u8 = 24;
    pub const STOPPED: u8 = 32;
    /// The first of a run with one tag for each phrase.
    pub const PHRASE: u8 = 64;
}

/// Records being gathered for one chunk, already encoded.
#[derive(Clone, Debug, Default)]
pub struct RecordBatch {
    bytes: Vec<u8>,
    span: Span,
    slot: u32,
    phrases: PhraseNumbers,
}

impl RecordBatch {
    /// An empty batch whose first records happen at `start`.
    pub fn new(start: Moment) -> Self {
        Self { span: start.into(), ..Self::default() }
    }

    /// Later records happen at `now`. A log never runs backwards, so an earlier tick or time is ignored.
    pub fn advance(&mut self, now: Moment) {
        let last = self.span.last;
        let now = Moment { tick: now.tick.max(last.tick), micros: now.micros.max(last.micros) };
        if now != last {
            self.bytes.push(tag::TICK);
            self.number(now.tick - last.tick);
            self.number(now.micros - last.micros);
            self.span.last = now;
        }
    }

    /// Adds a record at the current moment.
    #[inline(always)]
    pub fn push(&mut self, agent: AgentRef, event: &Event) {
        match *event {
            Event::Started { node, action } => self.put(tag::STARTED, agent, [node, action]),
            Event::Finished { node, action, success } => {
                self.put(tag::FAILED + u8::from(success), agent, [node, action]);
            }
            Event::Stopped { node, action, reason } => {
                self.put(tag::STOPPED + reason as u8, agent, [node, action])
            }
            Event::Entered { nodes } => self.put(tag::ENTERED, agent, [nodes]),
            _ => self.push_rare(agent, event),
        }
    }

    /// Adds a few records of one agent, which others are likely to repeat. The same `key`, which is below 2 to the
    /// 96th, must always stand for the same events. They are starts, ends and counts of nodes.
    #[inline(always)]
    pub fn push_phrase(
        &mut self,
        agent: AgentRef,
        key: u128,
        events: impl FnOnce() -> [Option<Event>; PHRASE_RECORDS],
    ) {
        let key = key | u128::from(agent.generation) << 96;
        let Some(number) = self.phrases.get(key) else { return self.push_new_phrase(agent, key, events()) };
        let step = self.step_to(agent);
        if step < 0x80 {
            self.bytes.extend_from_slice(&[tag::PHRASE + number, step as u8]);
        } else {
            self.bytes.push(tag::PHRASE + number);
            self.number(step.into());
        }
    }

    #[inline(never)]
    fn push_new_phrase(&mut self, agent: AgentRef, key: u128, events: [Option<Event>; PHRASE_RECORDS]) {
        let count = events.iter().flatten().count() as u8;
        if count > 0 && self.phrases.add(key) {
            self.bytes.extend([tag::NEW_PHRASE, count]);
        }
        events.iter().flatten().for_each(|event| self.push(agent, event));
    }

    fn push_rare(&mut self, agent: AgentRef, event: &Event) {
        match *event {
            Event::Spawned(ref identity) => {
                self.put(tag::SPAWNED, agent, [identity.brain]);
                self.number(identity.entity);
                self.number(identity.name.as_ref().map_or(0, |name| name.len() as u64 + 1));
                self.bytes.extend(identity.name.iter().flat_map(|name| name.bytes()));
            }
            Event::Despawned => self.put(tag::DESPAWNED, agent, []),
            Event::BrainChanged { brain } => self.put(tag::BRAIN_CHANGED, agent, [brain]),
            Event::Chose { candidate } => {
                self.put(tag::CHOSE, agent, []);
                self.number(candidate);
            }
            Event::ChosePoint { index, position } => {
                self.put(tag::CHOSE_POINT, agent, [index.into()]);
                position.into_iter().for_each(|along| self.number(along.to_bits().into()));
            }
            Event::Marker { node } => self.put(tag::MARKER, agent, [node]),
            Event::Planned { goal, steps } => self.put(tag::PLANNED, agent, [goal, steps]),
            Event::Searched { goal, found } => self.put(tag::NOT_FOUND + u8::from(found), agent, [goal]),
            Event::StopTimedOut { action } => self.put(tag::STOP_TIMED_OUT, agent, [action]),
            Event::Waiting { node } => self.put(tag::WAITING, agent, [node]),
            Event::WaitEnded { node, is_met } => {
                self.put(tag::WAIT_STOPPED + u8::from(is_met), agent, [node])
            }
            Event::Delivered { node } => self.put(tag::DELIVERED, agent, [node]),
            Event::Missed { node, is_given_up } => {
                self.put(tag::MISSED + u8::from(is_given_up), agent, [node])
            }
            Event::Expired { key, node } => {
                self.put(tag::EXPIRED, agent, [key, node.map_or(0, |node| node.wrapping_add(1))]);
            }
            Event::SightExpired => self.put(tag::SIGHT_EXPIRED, agent, []),
            Event::Held { node } => self.put(tag::HELD, agent, [node]),
            Event::Resumed => self.put(tag::RESUMED, agent, []),
            Event::Paused => self.put(tag::PAUSED, agent, []),
            Event::Unpaused => self.put(tag::UNPAUSED, agent, []),
            Event::Activity(activity) => self.put(tag::ACTIVITY + activity as u8, agent, []),
            Event::Started { .. }
            | Event::Finished { .. }
            | Event::Stopped { .. }
            | Event::Entered { .. } => {
                self.push(agent, event);
            }
        }
    }

    /// The ticks and times that it covers.
    pub fn span(&self) -> Span {
        self.span
    }

    /// Its size before compression.
    #[inline]
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Empties it, to go on from its last moment.
    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.span.first, self.slot) = (self.span.last, 0);
        self.phrases.clear();
    }

    /// The zigzag difference from the last record's slot.
    #[inline(always)]
    fn step_to(&mut self, agent: AgentRef) -> u32 {
        let step = agent.slot.wrapping_sub(std::mem::replace(&mut self.slot, agent.slot)) as i32;
        ((step << 1) ^ (step >> 31)) as u32
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, tag: u8, agent: AgentRef, operands: [u32; N]) {
        let step = self.step_to(agent);
        if operands.iter().fold(step | agent.generation, |all, operand| all | operand) < 0x80 {
            let mut short = [tag, step as u8, agent.generation as u8, 0, 0];
            short[3..3 + N].copy_from_slice(&operands.map(|operand| operand as u8));
            self.bytes.extend_from_slice(&short[..3 + N]);
        } else {
            self.put_long(tag, [step, agent.generation], &operands);
        }
    }

    #[inline(never)]
    fn put_long(&mut self, tag: u8, agent: [u32; 2], operands: &[u32]) {
        self.bytes.push(tag);
        agent.iter().chain(operands).for_each(|&number| self.number(number.into()));
    }

    fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }
}

/// The records of one chunk, decoded as they are asked for.
///
/// If they turn out to be nonsense it ends there, and the reader reports damage.
pub struct Records<'a> {
    chunk: Chunk,
    bytes: &'a [u8],
    now: Moment,
    slot: u32,
    phrases: Vec<Phrase>,
    /// The number of the last phrase, and how many of its records the iterator has given.
    reciting: (usize, usize),
    damage: &'a mut DamageReport,
}

impl std::fmt::Debug for Records<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Records").field("chunk", &self.chunk).finish_non_exhaustive()
    }
}

/// A record, or the step that comes before some.
pub(crate) enum Item {
    Tick(Moment),
    Event(AgentRef, Event),
    /// Several records, which [`Records::phrase`] has.
    Phrase,
}

impl<'a> Records<'a> {
    pub(super) fn new(chunk: Chunk, bytes: &'a [u8], damage: &'a mut DamageReport) -> Self {
        Self { chunk, bytes, now: chunk.span.first, slot: 0, phrases: Vec::new(), reciting: (0, 0), damage }
    }

    #[inline(always)]
    pub(crate) fn next_item(&mut self) -> Option<Item> {
        let &tag = self.bytes.split_off_first()?;
        let item = self.decode(tag);
        if item.is_none() {
            self.bytes = &[];
            let chunk = &self.chunk;
            self.damage.add(DamageKind::Corrupt(chunk.kind), chunk.offset..chunk.end(), Some(self.now));
        }
        item
    }

    #[inline(always)]
    fn decode(&mut self, tag: u8) -> Option<Item> {
        match tag {
            tag::TICK => return self.tick(),
            tag::NEW_PHRASE => self.reciting = (self.learn_phrase()?, 0),
            tag::PHRASE.. => {
                self.step()?;
                self.reciting = (usize::from(tag - tag::PHRASE), 0);
            }
            _ => return self.record(tag).map(|(agent, event)| Item::Event(agent, event)),
        }
        self.phrases.get(self.reciting.0).filter(|phrase| !phrase.events.is_empty()).map(|_| Item::Phrase)
    }

    /// What is left of the last phrase.
    #[inline(always)]
    pub(crate) fn phrase(&self) -> Option<(AgentRef, &[Event])> {
        let (number, given) = self.reciting;
        let Phrase { generation, events } = self.phrases.get(number)?;
        Some((AgentRef { slot: self.slot, generation: *generation }, events.get(given..)?))
    }

    /// Returns its number.
    #[inline(never)]
    fn learn_phrase(&mut self) -> Option<usize> {
        let mut phrase = Phrase::default();
        for _ in 0..self.index()? {
            let &tag = self.bytes.split_off_first()?;
            let (agent, event) = self.record(tag)?;
            phrase.push(agent.generation, event)?;
        }
        (self.phrases.len() < MOST_PHRASES).then(|| {
            self.phrases.push(phrase);
            self.phrases.len() - 1
        })
    }

    #[inline(always)]
    fn step(&mut self) -> Option<()> {
        let step = self.index()?;
        self.slot = self.slot.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
        Some(())
    }

    #[inline(always)]
    fn record(&mut self, tag: u8) -> Option<(AgentRef, Event)> {
        self.step()?;
        let agent = AgentRef { slot: self.slot, generation: self.index()? };
        let event = match tag {
            tag::STARTED => Event::Started { node: self.index()?, action: self.index()? },
            tag::FAILED | tag::SUCCEEDED => {
                Event::Finished { node: self.index()?, action: self.index()?, success: tag == tag::SUCCEEDED }
            }
            tag::ENTERED => Event::Entered { nodes: self.index()? },
            tag::STOPPED.. => {
                let reason = StopReason::from_code(tag - tag::STOPPED)?;
                Event::Stopped { node: self.index()?, action: self.index()?, reason }
            }
            _ => self.decode_rare(tag)?,
        };
        Some((agent, event))
    }

    fn decode_rare(&mut self, tag: u8) -> Option<Event> {
        Some(match tag {
            tag::SPAWNED => {
                let (brain, entity) = (self.index()?, self.number()?);
                let name = match self.index()?.checked_sub(1) {
                    Some(length) => {
                        Some(str::from_utf8(self.bytes.split_off(..length as usize)?).ok()?.into())
                    }
                    None => None,
                };
                Event::Spawned(Box::new(Identity { brain, entity, name }))
            }
            tag::DESPAWNED => Event::Despawned,
            tag::BRAIN_CHANGED => Event::BrainChanged { brain: self.index()? },
            tag::CHOSE => Event::Chose { candidate: self.number()? },
            tag::CHOSE_POINT => {
                let index = self.index()?.try_into().ok()?;
                let mut along = || self.index().map(f32::from_bits).filter(|along| along.is_finite());
                Event::ChosePoint { index, position: [along()?, along()?, along()?] }
            }
            tag::MARKER => Event::Marker { node: self.index()? },
            tag::PLANNED => Event::Planned { goal: self.index()?, steps: self.index()? },
            tag::STOP_TIMED_OUT => Event::StopTimedOut { action: self.index()? },
            tag::NOT_FOUND | tag::FOUND => Event::Searched { goal: self.index()?, found: tag == tag::FOUND },
            tag::WAITING => Event::Waiting { node: self.index()? },
            tag::WAIT_STOPPED | tag::WAIT_MET => {
                Event::WaitEnded { node: self.index()?, is_met: tag == tag::WAIT_MET }
            }
            tag::DELIVERED => Event::Delivered { node: self.index()? },
            tag::MISSED | tag::GIVEN_UP => {
                Event::Missed { node: self.index()?, is_given_up: tag == tag::GIVEN_UP }
            }
            tag::EXPIRED => Event::Expired { key: self.index()?, node: self.index()?.checked_sub(1) },
            tag::SIGHT_EXPIRED => Event::SightExpired,
            tag::HELD => Event::Held { node: self.index()? },
            tag::RESUMED => Event::Resumed,
            tag::PAUSED => Event::Paused,
            tag::UNPAUSED => Event::Unpaused,
            tag::ACTIVITY.. => Event::Activity(Activity::from_code(tag - tag::ACTIVITY)?),
            _ => return None,
        })
    }

    fn tick(&mut self) -> Option<Item> {
        let tick = self.now.tick.checked_add(self.number()?)?;
        let micros = self.now.micros.checked_add(self.number()?)?;
        let last = self.chunk.span.last;
        (tick <= last.tick && micros <= last.micros).then(|| {
            self.now = Moment { tick, micros };
            Item::Tick(self.now)
        })
    }

    #[inline(always)]
    fn index(&mut self) -> Option<u32> {
        match *self.bytes {
            [byte @ ..0x80, ref rest @ ..] => {
                self.bytes = rest;
                Some(byte.into())
            }
            _ => self.number()?.try_into().ok(),
        }
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let &byte = self.bytes.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    #[inline]
    fn next(&mut self) -> Option<Record> {
        loop {
            if let Some((agent, [event, ..])) = self.phrase() {
                let record = Record { at: self.now, agent, event: event.clone() };
                self.reciting.1 += 1;
                return Some(record);
            }
            if let Item::Event(agent, event) = self.next_item()? {
                return Some(Record { at: self.now, agent, event });
            }
        }
    }
}
