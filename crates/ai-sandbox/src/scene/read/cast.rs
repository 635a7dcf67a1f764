//! Reads agents and actors.

use std::collections::BTreeMap;

use ai_core::internal::document::{Entry, Fields};
use ai_core::{GroupId, KeyScope, ValueType};
use glam::Vec2;

use super::SceneReader;
use super::names::{Declared, Numbered};
use super::values::{ANY, Performer, SECONDS, SPEED};
use crate::assets;
use crate::scene::steps::{Span, Target};
use crate::scene::{Cast, Mind, Role, Stat};

const BODY: &[&str] = &["count", "at", "facing", "speed", "team"];
const AGENT: &[&str] = &["brain", "senses", "group", "think_every", "keys", "stats"];
const ACTOR: &[&str] = &["script", "loop"];

/// Metres a second.
const WALKING_SPEED: f32 = 1.5;

impl SceneReader<'_> {
    pub(super) fn casts(&mut self, declared: &Declared) -> Vec<Cast> {
        let (mut casts, mut groups) = (Vec::new(), BTreeMap::new());
        for agents in &declared.agents {
            casts.extend(
                self.cast(agents, AGENT, |this, fields| this.mind(fields, &mut groups).map(Role::Agent)),
            );
        }
        for actors in &declared.actors {
            casts.extend(self.cast(actors, ACTOR, |this, fields| {
                let script = fields.get("script").map(|item| this.steps(item, Performer::Actor));
                let loops = fields.get("loop").and_then(|item| this.reader.boolean(item));
                Some(Role::Actor { script: script.unwrap_or_default(), loops: loops.unwrap_or(false) })
            }));
        }
        casts
    }

    fn cast(
        &mut self,
        (item, things): &Numbered,
        own_fields: &[&str],
        role: impl FnOnce(&mut Self, Fields) -> Option<Role>,
    ) -> Option<Cast> {
        let fields = self.reader.fields(item, &[BODY, own_fields].concat());
        let facing = fields.get("facing").and_then(|item| {
            let facing = self.point(item)?.try_normalize();
            facing.ok_or_else(|| self.reader.error(item, "a facing cannot be `[0, 0]`")).ok()
        });
        let speed = fields.get("speed").and_then(|item| self.span(item, SPEED));
        Some(Cast {
            things: things.clone(),
            at: fields.get("at").and_then(|item| self.place(item)).unwrap_or(Target::Point(Vec2::ZERO)),
            facing: facing.unwrap_or(Vec2::X),
            speed: speed.unwrap_or(Span(WALKING_SPEED, WALKING_SPEED)),
            team: fields.get("team").and_then(|item| self.library.read_team(self.reader, item)),
            role: role(self, fields)?,
        })
    }

    /// `groups` holds those met so far, which are numbered in that order.
    fn mind(&mut self, fields: Fields, groups: &mut BTreeMap<String, GroupId>) -> Option<Mind> {
        let group = fields.get("group").and_then(|item| self.reader.text(item)).map(|name| {
            let next = GroupId(groups.len() as u32);
            *groups.entry(name.to_owned()).or_insert(next)
        });
        let keys = fields.get("keys").map(|item| self.writes(item, Performer::Agent(None)));
        let brain = self.reader.required(fields, "brain");
        let mut stats: Vec<_> =
            self.entries(fields, "stats").iter().filter_map(|entry| self.stat(entry)).collect();
        stats.sort_by_key(|stat| stat.key);
        Some(Mind {
            senses: fields.get("senses").and_then(|item| self.library.read_senses(self.reader, item)),
            group,
            think_every: self.number_or(fields, "think_every", SECONDS, 0.0),
            keys: keys.unwrap_or_default(),
            stats,
            brain: self.library.read_brain(self.reader, brain?)?,
        })
    }

    fn stat(&mut self, entry: &Entry) -> Option<Stat> {
        let fields = self.reader.fields(&entry.value, &["drift", "range"]);
        let drift = self.number_or(fields, "drift", ANY, 0.0) as f32;
        let range = fields.get("range").and_then(|item| self.pair(item, ANY));
        let key = assets::stored_key(self.reader, self.library, entry)?;
        if (key.kind(), key.scope()) != (ValueType::Float, KeyScope::Agent) {
            self.reader.error(&entry.key, "a stat must be a `float` key of `agent` scope");
        }
        Some(Stat { key: key.id(), drift, range: range.unwrap_or(Span(f32::MIN, f32::MAX)) })
    }
}
