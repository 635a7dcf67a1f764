//! A script's `claims`: what the host takes and gives up, and when.

use std::collections::BTreeMap;

use ai_core::internal::HostClaim;
use ai_core::internal::document::{Item, Reader};
use ai_core::{Claim, EntityId, Library, Outcome, World, WorldError, WorldSettings};

use super::agents::Agents;
use super::read;
use super::replies::OUTCOMES;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Claim,
    Seize,
    Release,
}

const FIELDS: &[&str] = &["tick", "holder", "claim", "seize", "release", "result"];
const VERBS: [(&str, Verb); 3] = [("claim", Verb::Claim), ("seize", Verb::Seize), ("release", Verb::Release)];

#[derive(Clone, Debug, Default)]
pub(super) struct Claims(BTreeMap<u64, Vec<Call>>);

#[derive(Clone, Debug)]
struct Call {
    verb: Verb,
    given: HostClaim,
    should_succeed: bool,
    /// Its verb in the file.
    at: Item,
}

impl Claims {
    pub fn read(reader: &mut Reader, library: &Library, agents: &Agents, list: &Item) -> Self {
        let mut claims = Self::default();
        // Only a world knows what its slots take.
        let world = World::new(library.clone(), WorldSettings::default());
        let Ok(mut world) = world.map_err(|error| reader.error(list, error.to_string())) else {
            return claims;
        };
        for item in reader.list(list) {
            let Some((tick, call)) = Call::read(reader, agents, item) else { continue };
            // Only an agent has a group of its own to fall back on.
            let tried = match agents.has_entity(call.given.holder) {
                true => world.release(call.given.holder, call.claim()).err(),
                false => world.holders(call.claim()).err(),
            };
            if let Some(error) = tried {
                reader.error(
                    item.get(call.at.as_text().unwrap_or_default()).unwrap_or(item),
                    error.to_string(),
                );
            }
            claims.0.entry(tick).or_default().push(call);
        }
        claims
    }

    /// Makes the tick's calls, and notes in `faults` each that does not end as the script says.
    pub fn make(&self, tick: u64, world: &mut World, faults: &mut Reader) -> Result<(), WorldError> {
        for call in self.0.get(&tick).into_iter().flatten() {
            let (holder, claim) = (call.given.holder, call.claim());
            let has_succeeded = match call.verb {
                Verb::Claim => world.claim(holder, claim),
                Verb::Seize => world.seize(holder, claim),
                Verb::Release => world.release(holder, claim),
            }?;
            if has_succeeded != call.should_succeed {
                let what = if has_succeeded {
                    "succeeds, and its `result` is `failure`".to_owned()
                } else {
                    call.failure(world)
                };
                faults.error(&call.at, format!("in tick {tick} this {what}"));
            }
        }
        Ok(())
    }
}

impl Call {
    fn read(reader: &mut Reader, agents: &Agents, item: &Item) -> Option<(u64, Self)> {
        let fields = reader.fields(item, FIELDS);
        let tick = read::tick(reader, fields);
        let holder = reader.required(fields, "holder").and_then(|item| agents.entity(reader, item));
        let result = fields.get("result").and_then(|item| reader.choice(item, "result", &OUTCOMES));
        let verbs: Vec<_> =
            VERBS.iter().filter_map(|&(name, verb)| Some((item.entry(name)?, verb))).collect();
        let [(entry, verb)] = verbs[..] else {
            // With none, an unknown field is probably the one that was meant.
            if !verbs.is_empty() || item.as_mapping()?.iter().all(|entry| FIELDS.contains(&entry.name())) {
                reader.error(item, "this needs exactly one of `claim`, `seize` and `release`");
            }
            return None;
        };
        let given = subject(reader, agents, holder.unwrap_or_default(), &entry.value)?;
        let should_succeed = result != Some(Outcome::Failure);
        holder.and(tick).map(|tick| (tick, Self { verb, given, should_succeed, at: entry.key.clone() }))
    }

    fn claim(&self) -> Claim<'_> {
        let HostClaim { ref slot, on, at, group, .. } = self.given;
        let mut claim = Claim::slot("");
        (claim.slot, claim.on, claim.at, claim.group) = (slot.as_deref(), on, at, group);
        claim
    }

    fn failure(&self, world: &World) -> String {
        if self.verb == Verb::Release {
            return format!("fails: the host holds no such claim for entity {}", self.given.holder.0);
        }
        let mut claim = self.claim();
        claim.group = claim.group.or_else(|| world.group(world.agent_of(self.given.holder)?).ok()?);
        let holders = world.holders(claim).unwrap_or_default();
        let holders: Vec<String> =
            holders.iter().map(|holding| format!("entity {}", holding.holder.0)).collect();
        match holders.is_empty() {
            true => "fails: no place is free".to_owned(),
            false => format!("fails: no place is free, because of {}", holders.join(" and ")),
        }
    }
}

/// An entity, or `{ slot, on, at, group }`.
fn subject(reader: &mut Reader, agents: &Agents, holder: EntityId, item: &Item) -> Option<HostClaim> {
    let nothing = HostClaim { holder, slot: None, on: None, at: None, group: None };
    if item.as_number().is_some() {
        return Some(HostClaim { on: Some(read::entity(reader, item)?), ..nothing });
    }
    if item.as_mapping().is_none() {
        reader.expected(item, "an entity's number, or `{ slot: NAME }`");
        return None;
    }
    let fields = reader.fields(item, &["slot", "on", "at", "group"]);
    let slot = reader.required(fields, "slot").and_then(|item| reader.text(item));
    let on = fields.get("on").map(|item| read::entity(reader, item));
    let at = fields.get("at").map(|item| reader.vec3(item));
    let group = fields.get("group").map(|item| agents.group(reader, item));
    if on == Some(None) || at == Some(None) || group == Some(None) {
        return None;
    }
    Some(HostClaim {
        slot: Some(slot?.into()),
        on: on.flatten(),
        at: at.flatten(),
        group: group.flatten(),
        holder,
    })
}
