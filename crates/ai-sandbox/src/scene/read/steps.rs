//! Reads steps.

use ai_core::ValueType;
use ai_core::internal::document::{Fields, Item};

use super::SceneReader;
use super::values::{ANY, METRES, Performer, SECONDS, SPEED};
use crate::scene::steps::{Activity, Effect, Heading, Step, Steps, Target};

/// Each kind of step, and the fields that may stand beside it.
const KINDS: &[(&str, &[&str])] = &[
    ("move", &["within", "speed", "drift"]),
    ("wander", &["speed", "drift"]),
    ("flee", &["distance", "speed", "drift"]),
    ("wait", &["drift"]),
    ("turn", &["seconds", "drift"]),
    ("await", &["within", "drift"]),
    ("set", &["on"]),
    ("add", &["on"]),
    ("fail", &[]),
    ("reach", &["within"]),
    ("face", &[]),
    ("teleport", &[]),
    ("visible", &[]),
    ("noise", &["loudness"]),
    ("damage", &["amount"]),
    ("claim", &["field"]),
    ("change", &["fields"]),
    ("pick_up", &["within"]),
    ("put_down", &["at"]),
    ("remove", &[]),
];

/// The kinds that an event can do with no `who`.
const BODILESS: &[&str] = &["set", "add", "fail", "change", "remove"];

impl SceneReader<'_> {
    /// One step, or a list of them.
    pub(super) fn steps(&mut self, item: &Item, performer: Performer) -> Steps {
        let items =
            if item.as_mapping().is_some() { std::slice::from_ref(item) } else { self.reader.list(item) };
        items.iter().filter_map(|item| self.step(item, performer)).collect()
    }

    fn step(&mut self, item: &Item, performer: Performer) -> Option<Step> {
        let Some(first) = item.as_mapping().and_then(<[_]>::first) else {
            self.reader.expected(item, "a step, such as `wait: 1`");
            return None;
        };
        let mut kinds = KINDS.iter().filter_map(|(kind, others)| Some((item.entry(kind)?, *others)));
        let Some((entry, others)) = kinds.next() else {
            self.reader.unknown(&first.key, "step", KINDS.iter().map(|(kind, _)| *kind));
            return None;
        };
        let kind = entry.name();
        if let Some((second, _)) = kinds.next() {
            let message = format!("`{kind}` and `{}` are two steps; write them as a list", second.name());
            self.reader.error(item, message);
            return None;
        }
        if performer == Performer::Nobody && !BODILESS.contains(&kind) {
            self.reader.error(&entry.key, format!("somebody must `{kind}`; name them under `who`"));
            return None;
        }
        let fields = self.reader.fields(item, &[&[kind], others].concat());
        if !others.contains(&"drift") {
            return self.effect(kind, &entry.value, fields, performer).map(Step::Instant);
        }
        let rates = self.entries(fields, "drift").iter().filter_map(|entry| {
            let key = self.key_of(entry, performer, &[ValueType::Float])?;
            Some((key.id(), self.number(&entry.value, ANY)? as f32))
        });
        let rates = rates.collect();
        Some(Step::Timed(self.activity(kind, &entry.value, fields, performer)?, rates))
    }

    fn metres_or(&mut self, fields: Fields, name: &str, default: f64) -> f32 {
        self.number_or(fields, name, METRES, default) as f32
    }

    fn activity(
        &mut self,
        kind: &str,
        value: &Item,
        fields: Fields,
        performer: Performer,
    ) -> Option<Activity> {
        Some(match kind {
            "wait" if value.as_text() == Some("forever") => Activity::Wait(None),
            "wait" => Activity::Wait(Some(self.span(value, SECONDS)?)),
            "turn" => Activity::Turn {
                seconds: self.number_or(fields, "seconds", SECONDS, 1.0) as f32,
                radians: (self.number(value, -3600.0..=3600.0)? as f32).to_radians(),
            },
            "await" => Activity::Await {
                within: self.metres_or(fields, "within", 5.0),
                team: self.library.read_team(self.reader, value)?,
            },
            _ => Activity::Move {
                speed: fields
                    .get("speed")
                    .and_then(|item| self.number(item, SPEED))
                    .map(|speed| speed as f32),
                heading: self.heading(kind, value, fields, performer)?,
            },
        })
    }

    fn heading(&mut self, kind: &str, value: &Item, fields: Fields, performer: Performer) -> Option<Heading> {
        Some(match kind {
            "wander" => Heading::Wander { radius: self.number(value, METRES)? as f32 },
            "flee" => Heading::Away {
                distance: self.metres_or(fields, "distance", 10.0),
                from: self.target(value, performer)?,
            },
            _ => Heading::To {
                within: self.metres_or(fields, "within", 0.0),
                target: self.target(value, performer)?,
            },
        })
    }

    fn effect(&mut self, kind: &str, value: &Item, fields: Fields, performer: Performer) -> Option<Effect> {
        Some(match kind {
            "set" | "add" => {
                let (on, holder) = match fields.get("on") {
                    Some(item) => (self.thing(item, performer)?, Performer::Agent(None)),
                    None => (Target::Own, performer),
                };
                if kind == "set" {
                    return Some(Effect::Set { on, writes: self.writes_on(value, performer, holder, &[]) });
                }
                let numbers = [ValueType::Int, ValueType::Float];
                Effect::Add { on, amounts: self.writes_on(value, performer, holder, &numbers) }
            }
            "fail" => Effect::Fail { chance: self.number(value, 0.0..=1.0)? as f32 },
            "reach" => Effect::Reach {
                within: self.metres_or(fields, "within", 1.0),
                target: self.target(value, performer)?,
            },
            "face" => Effect::Face(self.target(value, performer)?),
            "teleport" => Effect::Teleport(self.target(value, performer)?),
            "visible" => Effect::Visible(self.reader.boolean(value)?),
            "noise" => Effect::Noise {
                loudness: self.number_or(fields, "loudness", 0.0..=1e9, 1.0) as f32,
                range: self.number(value, METRES)? as f32,
            },
            "damage" => Effect::Damage {
                amount: self.number_or(fields, "amount", 0.0..=1e9, 1.0) as f32,
                victim: self.thing(value, performer)?,
            },
            "claim" => {
                let field = self.reader.required(fields, "field")?;
                if self.list_field(field)?.kind != ValueType::Bool {
                    self.reader.error(field, "a claim needs a `bool` field");
                }
                Effect::Claim { prop: self.thing(value, performer)?, field: field.as_text()?.to_owned() }
            }
            "change" => {
                self.reader.required(fields, "fields")?;
                let changes = self.entries(fields, "fields").iter().filter_map(|entry| {
                    let field = self.list_field(&entry.key)?;
                    Some((
                        entry.name().to_owned(),
                        self.given(&entry.value, field.kind, field.values, performer)?,
                    ))
                });
                let changes = changes.collect();
                Effect::Change { prop: self.thing(value, performer)?, fields: changes }
            }
            "pick_up" => Effect::PickUp {
                within: self.metres_or(fields, "within", 1.0),
                prop: self.prop(value, performer)?,
            },
            "put_down" => {
                let at = fields.get("at").map_or(Some(Target::Own), |item| self.target(item, performer));
                Effect::PutDown { prop: self.prop(value, performer)?, at: at? }
            }
            _ => Effect::Remove(self.thing(value, performer)?),
        })
    }
}
