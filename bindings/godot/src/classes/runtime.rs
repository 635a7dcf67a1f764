use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;

use ai_core::{AskId, Budget, Commands, Losses, Outcome, Queries, SightId, Ticket, World, WorldSettings};
use anyhow::{Context, Result};
use godot::global::push_warning;
use godot::prelude::*;

use super::keys::{Holder, WilyKeys};
use super::library::WilyLibrary;
use super::member::WilyMember;
use super::{attempt, group_of, succeeds, whole};
use crate::host::{Declared, Host, Space, name_of};

/// A world, as data going in and data coming out. It is `WilyWorld`'s own, which documents these calls.
#[derive(GodotClass)]
#[class(no_init)]
pub struct WilyRuntime {
    pub host: Rc<Host>,
    pub name: String,
    pub has_warned_of_level: Cell<bool>,
    commands: Commands,
    queries: Queries,
}

#[godot_api]
impl WilyRuntime {
    #[func]
    fn create(
        name: String,
        library: Gd<WilyLibrary>,
        is_2d: bool,
        units_per_metre: f32,
        seed: i64,
    ) -> Option<Gd<Self>> {
        let space = if is_2d { Space::Flat } else { Space::Solid };
        let settings =
            WorldSettings::default().with_up_axis(space.up()).with_units_per_metre(units_per_metre);
        attempt(&name, || {
            let library = library.bind().library()?;
            let host = Rc::new(Host::new(World::new(library, settings.with_seed(seed as u64))?, space));
            host.debugger.borrow_mut().name.clone_from(&name);
            let (has_warned_of_level, commands, queries) = Default::default();
            Ok(Some(Gd::from_object(Self {
                host,
                name: name.clone(),
                has_warned_of_level,
                commands,
                queries,
            })))
        })
    }

    /// The debugger is told of a refusal. The library's own errors are the caller's to push.
    #[func]
    fn reload(&self, library: Gd<WilyLibrary>) -> bool {
        let refuse = |cause: &dyn Display| {
            self.host.debugger.borrow_mut().report_refused_reload(&self.host.world.borrow(), cause);
        };
        if let Some(fault) = library.bind().fault() {
            refuse(&fault);
            return false;
        }
        succeeds(&self.name, || {
            let library = library.bind().library()?;
            let reloaded = self.host.world.borrow_mut().reload(&library);
            self.warn_of(&reloaded.inspect_err(|error| refuse(error))?);
            Ok(())
        })
    }

    #[func]
    fn admit(&self, body: Gd<Node>) -> Gd<WilyMember> {
        let (host, name) = (self.host.clone(), name_of(&body));
        Gd::from_object(WilyMember { entity: host.entities.of_node(&body), host, name })
    }

    /// Group zero is the world.
    #[func]
    fn attach(&self, mut keys: Gd<WilyKeys>, group: i64) {
        succeeds(&self.name, || {
            let holder = group_of(group)?.map_or(Holder::World, Holder::Group);
            keys.bind_mut().attach(self.host.clone(), holder, self.name.clone());
            Ok(())
        });
    }

    #[func]
    fn step(&mut self, seconds: f64) -> Array<VarDictionary> {
        attempt(&self.name, || self.host.step(seconds));
        self.host.take_requests(&mut self.commands, &mut self.queries)
    }

    #[func]
    fn settle(&mut self) -> Array<VarDictionary> {
        self.host.refresh_names();
        self.host.world.borrow_mut().settle();
        self.host.take_requests(&mut self.commands, &mut self.queries)
    }

    #[func]
    fn finish(&self, id: i64, succeeded: bool) {
        let outcome = if succeeded { Outcome::Success } else { Outcome::Failure };
        Ticket::from_bits(id as u64).map(|ticket| self.host.world.borrow_mut().finish(ticket, outcome));
    }

    #[func]
    fn acknowledge_stop(&self, id: i64) {
        Ticket::from_bits(id as u64).map(|ticket| self.host.world.borrow_mut().acknowledge_stop(ticket));
    }

    #[func]
    fn answer(&self, id: i64, key: String, answer: Variant) {
        succeeds(&self.name, || {
            let value = self.host.with_key(&key, |key| self.host.value(Declared::key(key), &answer))?;
            let id = AskId::from_bits(id as u64).context("that is no query")?;
            Ok(self.host.world.borrow_mut().answer(id, value).map(drop)?)
        });
    }

    #[func]
    fn answer_sight(&self, id: i64, is_clear: bool) {
        SightId::from_bits(id as u64).map(|id| self.host.world.borrow_mut().answer_sight(id, is_clear));
    }

    /// Without a position, it is made where the source is.
    #[func]
    fn make_noise(&self, source: Gd<Node>, position: Variant, loudness: f32, metres: f32) {
        succeeds(&self.name, || {
            let space = self.host.space;
            let position =
                if position.is_nil() { space.pose_of(&source)?.0 } else { space.point(&position)? };
            let source = self.host.place(&source)?;
            Ok(self.host.world.borrow_mut().make_noise(source, position, loudness, metres)?)
        });
    }

    #[func]
    fn report_damage(&self, source: Gd<Node>, victim: Gd<Node>, amount: f32) {
        succeeds(&self.name, || {
            let (source, victim) = (self.host.place(&source)?, self.host.entities.of_node(&victim));
            Ok(self.host.world.borrow_mut().report_damage(source, victim, amount)?)
        });
    }

    #[func]
    fn set_focus(&self, points: AnyArray) {
        succeeds(&self.name, || {
            let points: Result<Vec<_>> = points.iter_shared().map(|it| self.host.space.point(&it)).collect();
            Ok(self.host.world.borrow_mut().set_focus(&points?)?)
        });
    }

    #[func]
    fn shift_origin(&self, offset: Variant) -> Array<VarDictionary> {
        attempt(&self.name, || self.host.shift_origin(self.host.space.point(&offset)?))
    }

    /// Zero leaves a cap at its default.
    #[func]
    fn set_budget(&self, agents: i64, search_work: i64, key_queries: i64, sight_queries: i64) {
        succeeds(&self.name, || {
            let mut budget = Budget::default();
            let given = |cap: i64| (cap != 0).then(|| whole::<u32>("a budget", cap)).transpose();
            budget.agents = given(agents)?.unwrap_or(budget.agents);
            budget.search_work = given(search_work)?.map_or(budget.search_work, u64::from);
            budget.key_queries = given(key_queries)?.unwrap_or(budget.key_queries);
            budget.sight_queries = given(sight_queries)?.unwrap_or(budget.sight_queries);
            Ok(self.host.world.borrow_mut().set_budget(budget)?)
        });
    }

    #[func]
    fn get_stats(&self) -> VarDictionary {
        let world = self.host.world.borrow();
        let stats = world.stats();
        vdict! {
            "agents" => world.agent_count() as i64,
            "agents_woken" => stats.agents_woken as i64,
            "agents_waiting" => stats.agents_waiting as i64,
            "searches_waiting" => stats.searches_waiting as i64,
            "queries_waiting" => stats.queries_waiting as i64,
        }
    }

    #[func]
    fn get_state_hash(&self) -> i64 {
        self.host.world.borrow().state_hash() as i64
    }

    #[func]
    fn save(&self, root: Gd<Node>) -> VarDictionary {
        self.host.save(&root)
    }

    /// The requests with which to go on, or null if the save is refused.
    #[func]
    fn restore(&self, saved: AnyDictionary, root: Gd<Node>) -> Variant {
        attempt(&self.name, || {
            let (requests, losses) = self.host.restore(&saved, &root)?;
            self.warn_of(&losses);
            Ok(requests.to_variant())
        })
    }

    fn warn_of(&self, losses: &Losses) {
        let keys = losses.keys.iter().map(|key| format!("the key `{key}` has lost its values"));
        let agents = losses.agents.iter().map(|lost| format!("an agent has lost its brain `{}`", lost.brain));
        for loss in keys.chain(agents) {
            push_warning(&[format!("{}: {loss} to an edit", self.name).to_variant()]);
        }
    }
}
