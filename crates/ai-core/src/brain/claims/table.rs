//! The holds on each thing, and the times at which they lapse.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::{Bucket, Claimed, Parting};
use crate::model::SlotRules;
use crate::value::{ByParts, CopyState, EntityId, KeyScope, Micros, Origin, SlotId};

const FEW_PLACES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub claimed: Claimed,
    pub holder: EntityId,
    /// The host and an entity's brain may both hold one thing for it, in one place.
    pub is_hosts: bool,
    pub phase: HoldPhase,
    /// Somebody has been refused on its account.
    pub is_wanted: bool,
    /// It was live as the step or settle began, so `holder` names it.
    pub is_shown: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HoldPhase {
    Held,
    /// Kept for its holder until then.
    Lingering(Micros),
    /// Nobody can have it before the first step that reaches that time.
    Resting(Micros),
    /// Free. It is kept to the end of the step or settle, to tell who held it last.
    Vacated,
}

impl Hold {
    pub(crate) fn is_live(&self) -> bool {
        matches!(self.phase, HoldPhase::Held | HoldPhase::Lingering(_))
    }

    #[inline(always)]
    fn is_of(&self, claimed: Claimed, holder: EntityId) -> bool {
        self.holder == holder && self.claimed == claimed && self.is_live()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Availability {
    Free,
    /// It has just been released while others wanted it. They all ask for it in the next step.
    NextStep,
    Taken,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClaimTable {
    /// Each with its radius in the host's units.
    slots: Arc<[(SlotRules, f64)]>,
    /// Each is in the order taken. No result depends on the order of the map.
    buckets: HashMap<Bucket, Vec<Hold>, FixedState>,
    spare: Vec<Vec<Hold>>,
    lapses: BinaryHeap<Reverse<(Micros, Bucket)>>,
    /// Where the host holds, or has held, something for each entity.
    hosted: BTreeSet<(EntityId, Bucket)>,
    /// The buckets that have changed in the step or settle in progress.
    touched: Vec<Bucket>,
    /// Those whose watchers have yet to be told, each with whether a wanted place has come free.
    pub news: Vec<(Bucket, bool)>,
}

/// What a list has once it has held anything.
const FIRST_ROOM: usize = 4;

impl CopyState<ByParts> for ClaimTable {
    fn copy_state(&mut self, source: &Self) {
        let Self { slots, buckets, spare, lapses, hosted, touched, news } = source;
        let gone = self.buckets.extract_if(|bucket, _| !buckets.contains_key(bucket));
        self.spare.extend(gone.map(|(_, mut holds)| {
            holds.clear();
            holds
        }));
        // With as many lists and as much room as the source has, it allocates only after that has.
        let lists = buckets.len() + spare.len();
        self.buckets.reserve(buckets.capacity().saturating_sub(self.buckets.len()));
        self.spare.reserve(lists.saturating_sub(self.spare.len()));
        while self.buckets.len() + self.spare.len() < lists {
            self.spare.push(Vec::with_capacity(FIRST_ROOM));
        }
        for (bucket, holds) in buckets {
            let own = self.buckets.entry(*bucket).or_insert_with(|| self.spare.pop().unwrap_or_default());
            own.clone_from(holds);
        }
        self.slots.copy_state(slots);
        self.lapses.copy_state(lapses);
        self.hosted.copy_state(hosted);
        self.touched.copy_state(touched);
        self.news.copy_state(news);
    }

    fn new_copy(&self) -> Self {
        self.clone()
    }
}

impl ClaimTable {
    pub(crate) fn new(slots: &[SlotRules], units_per_metre: f32) -> Self {
        let reach = |rules: &SlotRules| f64::from(rules.radius.unwrap_or(1.0)) * f64::from(units_per_metre);
        Self { slots: slots.iter().map(|rules| (rules.clone(), reach(rules))).collect(), ..Self::default() }
    }

    fn reach(&self, claimed: Claimed) -> f64 {
        self.slots[claimed.slot.index()].1
    }

    pub(crate) fn scope(&self, slot: SlotId) -> KeyScope {
        self.slots[slot.index()].0.scope
    }

    pub(crate) fn bucket_of(&self, claimed: Claimed) -> Bucket {
        claimed.bucket(self.reach(claimed))
    }

    #[inline]
    pub(crate) fn holds_in(&self, bucket: Bucket) -> &[Hold] {
        self.buckets.get(&bucket).map_or(&[], Vec::as_slice)
    }

    /// The holds on that thing, or for a point those within its slot's radius.
    #[inline(always)]
    pub(crate) fn around(&self, claimed: Claimed) -> impl Iterator<Item = &Hold> {
        let reach = self.reach(claimed);
        let (mut buckets, mut holds) = (claimed.buckets_near(reach), [].iter());
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    match holds.find(|hold: &&Hold| claimed.competes_with(hold.claimed, reach)) {
                        None => holds = self.holds_in(buckets.next()?).iter(),
                        hold => return hold,
                    }
                }
            },
        )
    }

    /// Those of them that take a place from the entity.
    #[inline(always)]
    pub(crate) fn obstacles(&self, claimed: Claimed, entity: EntityId) -> impl Iterator<Item = &Hold> {
        self.around(claimed).filter(move |hold| self.obstructs(hold, entity))
    }

    #[inline(always)]
    fn obstructs(&self, hold: &Hold, entity: EntityId) -> bool {
        match hold.phase {
            HoldPhase::Held | HoldPhase::Lingering(_) => {
                hold.holder != entity
                    && !(hold.is_hosts && self.find(hold.claimed, hold.holder, false).is_some())
            }
            HoldPhase::Resting(_) => true,
            HoldPhase::Vacated => false,
        }
    }

    /// The live hold that the host, or the entity's brain, has on it.
    pub(crate) fn find(&self, claimed: Claimed, holder: EntityId, is_hosts: bool) -> Option<&Hold> {
        let mut holds = self.holds_in(self.bucket_of(claimed)).iter();
        holds.find(|hold| hold.is_hosts == is_hosts && hold.is_of(claimed, holder))
    }

    pub(crate) fn availability(
        &self,
        claimed: Claimed,
        entity: EntityId,
        capacity: usize,
        now: Micros,
    ) -> Availability {
        // A thing with many places is seldom full, and has as many holds to go through.
        let is_roomy = || {
            claimed.buckets_near(self.reach(claimed)).map(|it| self.holds_in(it).len()).sum::<usize>()
                < capacity
        };
        if capacity > FEW_PLACES && is_roomy() {
            return Availability::Free;
        }
        let (mut taken, mut all) = (0, 0);
        for hold in self.around(claimed) {
            if hold.is_of(claimed, entity) {
                return Availability::Free;
            }
            if self.obstructs(hold, entity) {
                taken += usize::from(!matches!(hold.phase, HoldPhase::Resting(until) if until <= now));
                all += 1;
            }
        }
        match (all < capacity, taken < capacity) {
            (true, _) => Availability::Free,
            (_, true) => Availability::NextStep,
            _ => Availability::Taken,
        }
    }

    pub(crate) fn was_last_holder(&self, claimed: Claimed, entity: EntityId) -> bool {
        self.around(claimed).any(|hold| !hold.is_live() && hold.holder == entity)
    }

    /// Every hold, by bucket and then in the order taken.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Hold> {
        let mut buckets = Vec::from_iter(&self.buckets);
        buckets.sort_unstable_by_key(|(bucket, _)| **bucket);
        buckets.into_iter().flat_map(|(_, holds)| holds)
    }

    /// In no order.
    pub(crate) fn buckets(&self) -> impl ExactSizeIterator<Item = (Bucket, &[Hold])> {
        self.buckets.iter().map(|(bucket, holds)| (*bucket, &holds[..]))
    }

    /// What the host holds for the entity.
    pub(crate) fn hosted(&self, holder: EntityId) -> impl Iterator<Item = &Hold> {
        let buckets =
            self.hosted.range((holder, Bucket::LEAST)..).take_while(move |(entity, _)| *entity == holder);
        let holds = buckets.flat_map(|(_, bucket)| self.holds_in(*bucket));
        holds.filter(move |hold| hold.is_hosts && hold.holder == holder && hold.is_live())
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.touched.is_empty()
    }
}

/// The changes. None of them asks whether there is room.
impl ClaimTable {
    fn touch(&mut self, bucket: Bucket, frees_wanted_place: bool) {
        self.touched.push(bucket);
        self.news.push((bucket, frees_wanted_place));
    }

    /// Files a hold as it is.
    pub(crate) fn insert(&mut self, hold: Hold) {
        let bucket = self.bucket_of(hold.claimed);
        self.buckets.entry(bucket).or_insert_with(|| self.spare.pop().unwrap_or_default()).push(hold);
        self.hosted.extend(hold.is_hosts.then_some((hold.holder, bucket)));
        if let HoldPhase::Lingering(until) | HoldPhase::Resting(until) = hold.phase {
            self.lapses.push(Reverse((until, bucket)));
        }
    }

    pub(crate) fn take(&mut self, claimed: Claimed, holder: EntityId, is_hosts: bool) {
        let (bucket, phase) = (self.bucket_of(claimed), HoldPhase::Held);
        let mut holds = self.buckets.get_mut(&bucket).into_iter().flatten();
        match holds.find(|hold| hold.is_hosts == is_hosts && hold.is_of(claimed, holder)) {
            Some(hold) => hold.phase = phase,
            None => {
                self.insert(Hold { claimed, holder, is_hosts, phase, is_wanted: false, is_shown: false });
                self.touch(bucket, false);
            }
        }
    }

    /// Returns whether the place lingers.
    pub(crate) fn release(
        &mut self,
        (claimed, holder, is_hosts): (Claimed, EntityId, bool),
        parting: Parting,
        now: Micros,
    ) -> bool {
        let (bucket, SlotRules { rest, linger, .. }) =
            (self.bucket_of(claimed), &self.slots[claimed.slot.index()].0);
        let (rest, linger) = (if parting == Parting::Unused { 0 } else { *rest }, *linger);
        let is_still_held = self.find(claimed, holder, !is_hosts).is_some();
        let mut holds = self.buckets.get_mut(&bucket).into_iter().flatten();
        let Some(hold) = holds.find(|hold| hold.is_hosts == is_hosts && hold.is_of(claimed, holder)) else {
            return false;
        };

        hold.phase = match parting {
            Parting::Interrupted if linger > 0 => HoldPhase::Lingering(now + linger),
            _ if (rest > 0 || hold.is_wanted) && !is_still_held => HoldPhase::Resting(now + rest),
            _ => HoldPhase::Vacated,
        };
        let lingers = hold.is_live();
        if let HoldPhase::Lingering(until) | HoldPhase::Resting(until) = hold.phase {
            self.lapses.push(Reverse((until, bucket)));
        }
        if !lingers {
            self.touch(bucket, false);
        }
        lingers
    }

    /// Ends a hold at once, with no rest.
    pub(crate) fn evict(&mut self, evicted: &Hold) {
        let bucket = self.bucket_of(evicted.claimed);
        let is_same = |hold: &&mut Hold| {
            (hold.claimed, hold.holder, hold.is_live())
                == (evicted.claimed, evicted.holder, evicted.is_live())
        };
        self.buckets
            .get_mut(&bucket)
            .into_iter()
            .flatten()
            .filter(is_same)
            .for_each(|hold| hold.phase = HoldPhase::Vacated);
        self.touch(bucket, false);
    }

    pub(crate) fn mark_wanted(&mut self, bucket: Bucket, holder: EntityId) {
        let holds = self.buckets.get_mut(&bucket).into_iter().flatten();
        holds.filter(|hold| hold.holder == holder).for_each(|hold| hold.is_wanted = true);
    }

    /// Ends the rests that are over, until it comes to a hold that has lingered long enough. It releases and returns that.
    pub(crate) fn next_lapse(&mut self, now: Micros) -> Option<Hold> {
        while let Some(&Reverse((_, bucket))) = self.lapses.peek().filter(|Reverse((due, _))| *due <= now) {
            let is_due = |hold: &&mut Hold| matches!(hold.phase, HoldPhase::Lingering(until) | HoldPhase::Resting(until) if until <= now);
            let Some(hold) = self.buckets.get_mut(&bucket).into_iter().flatten().find(is_due) else {
                self.lapses.pop();
                continue;
            };
            hold.is_shown = false;
            let lapsed = *hold;
            if let HoldPhase::Lingering(until) = lapsed.phase {
                self.release((lapsed.claimed, lapsed.holder, false), Parting::Ended, until);
                return Some(lapsed);
            }
            hold.phase = HoldPhase::Vacated;
            self.touch(bucket, lapsed.is_wanted);
        }
        None
    }

    /// As a call on the world ends: `holder` sees the changes from now on.
    pub(crate) fn publish(&mut self) {
        for bucket in self.touched.drain(..) {
            let Some(holds) = self.buckets.get_mut(&bucket) else { continue };
            for gone in holds.iter().filter(|hold| hold.is_hosts && !hold.is_live()) {
                if !holds.iter().any(|hold| hold.is_hosts && hold.holder == gone.holder && hold.is_live()) {
                    self.hosted.remove(&(gone.holder, bucket));
                }
            }
            holds.retain(|hold| hold.phase != HoldPhase::Vacated);
            holds.iter_mut().for_each(|hold| hold.is_shown = hold.is_live());
            if holds.is_empty() {
                self.spare.extend(self.buckets.remove(&bucket));
            }
        }
    }

    pub(crate) fn shift(&mut self, shift: Origin) {
        let holds: Vec<Hold> = self.all().copied().collect();
        *self = Self { slots: std::mem::take(&mut self.slots), ..Self::default() };
        for mut hold in holds {
            hold.claimed.shift(shift);
            self.insert(hold);
        }
    }
}
