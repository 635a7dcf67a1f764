//! Hashes an agent's plans and searches. The order of goals and of GOAP actions is part of a library's meaning, so their
//! numbers serve.

use super::Reader;
use crate::brain::{Failure, Pending, Plan, Planning, Program, SearchTopic, Verdict};
use crate::planner::Problem;
use crate::save::format::Number;
use crate::value::{StateHasher, pair};

impl Reader<'_> {
    pub(super) fn planning(
        self,
        outer: &mut StateHasher,
        program: &Program,
        block: &[u8],
        planning: &Planning,
    ) {
        let Planning {
            plans,
            failures,
            verdicts,
            offer,
            pending,
            problem,
            found_for,
            found,
            deliberating_since,
            resume: _,
        } = planning;
        let hasher = &mut StateHasher::new(0);
        for kept in &program.slots.values {
            hasher.value(kept.slot.get(block), kept.key.map_or(&[], |key| self.values_of(key)));
        }
        for (site, own) in (0..).zip(plans).filter(|(_, plan)| !plan.steps.is_empty()) {
            plan(hasher, site, own);
        }
        hasher.put(failures.len() as u64, verdicts.len() as u64);
        for &Failure { site, goal, action, candidate } in failures {
            hasher.put(pair(site, goal), action.into()).option(candidate.map(|entity| entity.0));
        }
        for &Verdict { question, fingerprint, end, is_fresh } in verdicts {
            topic(hasher, question).put(fingerprint, pair(end as u32, is_fresh.into()));
        }
        if let Some(offer) = offer
            && let Some(domain) = program.domains().find(|domain| domain.rules == offer.rules)
        {
            hasher.put(domain.site.into(), offer.goal.into()).list(&offer.steps, u64::from);
        }
        if let Some(Pending { question, fingerprint, serial }) = *pending {
            topic(hasher, question).put(fingerprint, serial.into());
        }
        let (Problem { goal, state, costs, under_way }, bits) = (problem, |number| Number::bits(number));
        hasher.list(state, bits).list(costs, bits);
        hasher.put(*goal as u64, deliberating_since.map_or(0, |tick| pair(tick, 1)));
        if let Some((action, cost)) = *under_way {
            hasher.put(action.into(), bits(cost));
        }
        if let Some(question) = *found_for {
            plan(topic(hasher, question), question.site, found);
        }
        outer.put(hasher.finish(), 0);
    }
}

#[inline(always)]
fn plan(hasher: &mut StateHasher, site: u32, Plan { steps, begun, cost }: &Plan) {
    hasher.put(pair(site, *begun as u32), Number::bits(*cost)).list(steps, u64::from);
}

#[inline(always)]
fn topic(hasher: &mut StateHasher, topic: SearchTopic) -> &mut StateHasher {
    let SearchTopic { site, goal, avoids_failed, under_way, candidate } = topic;
    let flags = u32::from(avoids_failed) | u32::from(under_way.is_some()) << 1;
    hasher.put(pair(site, goal), pair(under_way.unwrap_or(0), flags));
    candidate.iter().for_each(|entity| _ = hasher.put(entity.0, 1));
    hasher
}
