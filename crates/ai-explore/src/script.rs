//! Writes a play as a script for `wily test`.

use std::collections::BTreeMap;
use std::fmt::Write;

use ai_core::{Candidate, CommandKind, KeyId, Library, Outcome, Value, WorldError};
use ai_sandbox::script::spell;

use crate::host::{Exchange, Game, Host, Transcript};
use crate::play::{Act, ClaimCall, Content, Play, Subject};

/// How many commands are shown in a script's comment.
const MOST_COMMANDS: usize = 30;

/// A script that lacks only its `assets`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// How many it plays.
    pub ticks: u64,
    /// What the agent is told to do in it, as lines of comment.
    story: String,
    body: String,
}

impl Script {
    /// `assets` is that field's value, in YAML's flow style.
    pub fn text(&self, assets: &str) -> String {
        format!("{}assets: {assets}\n{}", self.story, self.body)
    }

    /// With `must_be_healthy`, a symptom fails it.
    pub(crate) fn of(game: &Game, play: &Play, must_be_healthy: bool) -> Result<Self, WorldError> {
        let host = Host::after(game, play, Some(Transcript::default()))?;
        let (transcript, ticks) = (host.transcript.unwrap_or_default(), host.ledger.tick);
        let writer = Writer { game, library: &game.specimen.library, ticks };

        let mut lines = vec![format!("brain: {}", word(writer.library.brain_name(game.specimen.brain)))];
        lines.extend(game.has_group().then(|| "group: own".to_owned()));
        lines.extend((play.seed != 0).then(|| format!("seed: {}", play.seed)));
        lines.extend([format!("dt: {}", game.dt), format!("ticks: {ticks}")]);
        lines.extend(must_be_healthy.then(|| "healthy: true".to_owned()));
        let [results, stops, answers] = writer.replies(&transcript.exchanges);
        let sections = [
            ("set", writer.writes(&transcript)),
            ("claims", writer.claims(&transcript)),
            ("host", results),
            ("stops", stops),
            ("answers", answers),
        ];
        for (name, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            lines.push(format!("{name}:"));
            lines.extend(entries.into_iter().map(|entry| format!("  {entry}")));
        }
        Ok(Self { ticks, story: writer.story(&transcript), body: lines.join("\n") + "\n" })
    }
}

struct Writer<'a> {
    game: &'a Game<'a>,
    library: &'a Library,
    ticks: u64,
}

/// A reply, and how many ticks after its cause it comes.
type Timed = (u64, Content);

impl Writer<'_> {
    fn story(&self, Transcript { commands, .. }: &Transcript) -> String {
        let mut story = String::new();
        let told = commands.iter().filter(|(_, kind, _)| *kind != CommandKind::Update);
        for (tick, kind, action) in told.clone().take(MOST_COMMANDS) {
            let action = self.library.action_name(*action);
            let _ = match kind {
                CommandKind::Stop(reason) => writeln!(story, "#   {tick} stop {action} ({})", reason.name()),
                _ => writeln!(story, "#   {tick} start {action}"),
            };
        }
        if told.count() > MOST_COMMANDS {
            story.push_str("#   and so on\n");
        }
        story
    }

    fn writes(&self, Transcript { calls, .. }: &Transcript) -> Vec<String> {
        let mut by_tick = BTreeMap::<u64, BTreeMap<KeyId, String>>::new();
        let own_position = self.game.specimen.own_position;
        own_position
            .iter()
            .for_each(|key| _ = by_tick.entry(0).or_default().insert(*key, "self: [0, 0, 0]".to_owned()));
        for (tick, act, _) in calls {
            let (key, value) = match act {
                Act::Write(key, value) => (*key, self.value(*key, *value)),
                Act::List(key, candidates, fields) => (*key, self.list(*key, candidates, fields)),
                _ => continue,
            };
            let name = if Some(key) == own_position { "self" } else { self.library.key_name(key) };
            by_tick.entry(*tick).or_default().insert(key, format!("{}: {value}", word(name)));
        }
        let entry = |(tick, keys): (u64, BTreeMap<_, _>)| {
            format!("- {{ tick: {tick}, keys: {{ {} }} }}", Vec::from_iter(keys.into_values()).join(", "))
        };
        by_tick.into_iter().map(entry).collect()
    }

    fn value(&self, key: KeyId, value: Value) -> String {
        literal(value, self.library.key_info(key).map_or(&[], |key| key.values()))
    }

    fn list(&self, key: KeyId, candidates: &[Candidate], fields: &[Value]) -> String {
        let declared: Vec<_> =
            self.library.key_info(key).into_iter().flat_map(|key| key.field_types()).collect();
        let entries = candidates.iter().enumerate().map(|(place, candidate)| {
            let mut parts = vec![format!("entity: {}", candidate.entity.0)];
            parts.push(format!("position: {}", literal(candidate.position.into(), &[])));
            let own = declared.iter().zip(&fields[place * declared.len()..]);
            parts.extend(
                own.map(|((name, _, values), value)| format!("{}: {}", word(name), literal(*value, values))),
            );
            format!("{{ {} }}", parts.join(", "))
        });
        format!("[{}]", Vec::from_iter(entries).join(", "))
    }

    fn claims(&self, Transcript { calls, .. }: &Transcript) -> Vec<String> {
        let entries = calls.iter().filter_map(|(tick, act, has_succeeded)| {
            let &Act::Claim(ClaimCall { seizes, holder, slot, on, at }) = act else { return None };
            let slot = &self.game.specimen.slots[slot];
            let parts = [
                slot.name.as_deref().map(|name| format!("slot: {}", word(name))),
                on.map(|entity| format!("on: {}", entity.0)),
                at.map(|point| format!("at: {}", literal(point.into(), &[]))),
                slot.is_per_group.then(|| "group: own".to_owned()),
            ];
            let what = match (&slot.name, on) {
                (None, Some(entity)) => entity.0.to_string(),
                _ => format!("{{ {} }}", Vec::from_iter(parts.into_iter().flatten()).join(", ")),
            };
            let (verb, result) = (
                if seizes { "seize" } else { "release" },
                if *has_succeeded { "" } else { ", result: failure" },
            );
            Some(format!("- {{ tick: {tick}, holder: {}, {verb}: {what}{result} }}", holder.0))
        });
        entries.collect()
    }

    /// The entries of `host`, of `stops` and of `answers`.
    fn replies(&self, exchanges: &[Exchange]) -> [Vec<String>; 3] {
        let (mut by_subject, mut sections) =
            (BTreeMap::<Subject, Vec<&Exchange>>::new(), <[Vec<String>; 3]>::default());
        exchanges.iter().for_each(|exchange| by_subject.entry(exchange.subject).or_default().push(exchange));
        by_subject.retain(|_, own| own.iter().any(|exchange| exchange.reply.is_some()));
        for (subject, own) in by_subject {
            let (section, name) = match subject {
                Subject::Start(action) => (0, self.library.action_name(action)),
                Subject::Stop(action) => (1, self.library.action_name(action)),
                Subject::Query(key) => (2, self.library.key_name(key)),
            };
            let round = (1..=own.len()).find_map(|length| self.round_of(&own, length)).unwrap_or_default();
            let replies = round.into_iter().map(|reply| match (reply, subject) {
                (None, _) => "never".to_owned(),
                (Some((after, Content::Result(Outcome::Success))), _) => {
                    format!("{{ after: {after}, result: success }}")
                }
                (Some((after, Content::Result(_))), _) => format!("{{ after: {after}, result: failure }}"),
                (Some((after, Content::Answer(value))), Subject::Query(key)) => {
                    format!("{{ after: {after}, value: {} }}", self.value(key, value))
                }
                (Some((after, _)), _) => format!("{{ after: {after} }}"),
            });
            sections[section].push(format!("{}: [{}]", word(name), Vec::from_iter(replies).join(", ")));
        }
        sections
    }

    /// That many replies which, used round and round, come to the same as those that were made, if there are any.
    fn round_of(&self, exchanges: &[&Exchange], length: usize) -> Option<Vec<Option<Timed>>> {
        let timed = |exchange: &Exchange| Some((exchange.closed? - exchange.tick, exchange.reply?));
        let for_place = |place: usize| {
            let mut served = exchanges[place..].iter().step_by(length);
            let reply = served.clone().find_map(|exchange| timed(exchange));
            let is_too_late = |exchange: &Exchange, after| {
                exchange.tick + after > exchange.closed.unwrap_or(self.ticks - 1)
            };
            let fits = served.all(|exchange| match (timed(exchange), reply) {
                (None, Some((after, _))) => is_too_late(exchange, after),
                (own, _) => own == reply,
            });
            fits.then_some(reply)
        };
        (0..length).map(for_place).collect()
    }
}

fn literal(value: Value, enum_values: &[String]) -> String {
    let text = spell(value, enum_values);
    if matches!(value, Value::Enum(_)) { word(&text) } else { text }
}

/// A name, in quotes if YAML would take it for something else.
fn word(name: &str) -> String {
    let is_special = ["true", "false", "null"].iter().any(|special| name.eq_ignore_ascii_case(special));
    if is_special { format!("\"{name}\"") } else { name.to_owned() }
}
