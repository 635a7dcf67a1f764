//! One alarm for each of a crowd, found when it is due without looking at the rest.

use super::{Micros, NEVER};

const FAN_OUT: usize = 16;

/// A tree in which no time is earlier than the one above it. The leaves are the alarms.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alarms {
    /// They grow only as far as those who have had an alarm.
    leaves: Vec<Micros>,
    low: Vec<Micros>,
    high: Vec<Micros>,
    top: Vec<Micros>,
}

super::copy_fields!(Alarms: leaves, low, high, top);

impl Alarms {
    /// `NEVER` removes the alarm.
    #[inline]
    pub(crate) fn set(&mut self, owner: u32, time: Micros) {
        let mut place = owner as usize;
        if self.leaves.len() <= place {
            if time == NEVER {
                return;
            }
            self.make_room(place + 1);
        }
        self.leaves[place] = time;
        for level in [&mut self.low, &mut self.high, &mut self.top] {
            place /= FAN_OUT;
            level[place] = level[place].min(time);
        }
    }

    pub(crate) fn make_room(&mut self, mut count: usize) {
        let Self { leaves, low, high, top } = self;
        for level in [leaves, low, high] {
            count = count.div_ceil(FAN_OUT);
            level.resize(level.len().max(count * FAN_OUT), NEVER);
        }
        top.resize(top.len().max(count), NEVER);
    }

    /// Removes the alarms that are due, and hands over their owners in order.
    #[inline]
    pub(crate) fn ring(&mut self, now: Micros, mut wake: impl FnMut(u32)) {
        let Self { leaves, low, high, top } = self;
        ring_among(top, 0, now, |place| {
            ring_below(high, place, now, |place| {
                ring_below(low, place, now, |place| {
                    ring_below(leaves, place, now, |owner| {
                        wake(owner as u32);
                        NEVER
                    })
                })
            })
        });
    }
}

#[inline(always)]
fn ring_below(
    level: &mut [Micros],
    parent: usize,
    now: Micros,
    renew: impl FnMut(usize) -> Micros,
) -> Micros {
    ring_among(&mut level.as_chunks_mut::<FAN_OUT>().0[parent], parent * FAN_OUT, now, renew)
}

/// Replaces each time that is due, and returns the earliest that is left.
#[inline(always)]
fn ring_among(
    times: &mut [Micros],
    first: usize,
    now: Micros,
    mut renew: impl FnMut(usize) -> Micros,
) -> Micros {
    for (chunk, times) in times.chunks_mut(FAN_OUT).enumerate() {
        // Which are due cannot be predicted, so they are found with no branch.
        let due = times.iter().rev().fold(0, |due, time| due << 1 | u64::from(*time <= now));
        super::ones(due).for_each(|place| times[place] = renew(first + chunk * FAN_OUT + place));
    }
    times.iter().copied().fold(NEVER, Micros::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::mix;

    #[test]
    fn each_alarm_rings_once_at_the_time_last_set() {
        let (mut alarms, mut times) = (Alarms::default(), std::collections::BTreeMap::new());
        for now in 0..300 {
            for draw in (0..50).map(|count| mix(now, count)) {
                let owner = (draw % 400 * if draw >> 20 & 1 == 0 { 1 } else { 300 }) as u32;
                let time = if draw >> 24 & 7 == 0 { NEVER } else { now + (draw >> 32) % 40 };
                alarms.set(owner, time);
                times.insert(owner, time);
            }
            let (due, mut rung) = (times.iter().filter(|(_, time)| **time <= now), Vec::new());
            alarms.ring(now, |owner| rung.push(owner));
            assert_eq!(rung, Vec::from_iter(due.map(|(owner, _)| *owner)));
            times.retain(|_, time| *time > now);
        }
    }
}
