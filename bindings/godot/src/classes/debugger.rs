use std::rc::Rc;

use ai_core::{AgentId, World};
use ai_debug::{Debugger, LogFile};
use anyhow::{Context, Result, ensure};
use godot::prelude::*;

use super::runtime::WilyRuntime;
use super::{attempt, succeeds, whole};
use crate::host::Host;

/// One world's recorder, channel and overlay, as `WilyWorld.debugger` has them.
#[derive(GodotClass)]
#[class(no_init)]
pub struct WilyDebugger {
    host: Rc<Host>,
    name: String,
}

#[godot_api]
impl WilyDebugger {
    #[func]
    fn of(runtime: Gd<WilyRuntime>) -> Gd<Self> {
        let runtime = runtime.bind();
        Gd::from_object(Self { host: runtime.host.clone(), name: runtime.name.clone() })
    }

    /// Feeds the recorder and the diagnosis, and answers the channel. The world calls it in each frame.
    /// Returns whether the channel or a recording is on.
    #[func]
    fn update(&self) -> bool {
        self.host.refresh_names();
        self.with(|debugger, world| Ok(debugger.update(world)?));
        self.host.is_watched()
    }

    /// Begins a log at a path of the system's own. Its oldest part gives way once it has that many megabytes.
    #[func]
    fn record(&self, path: String, megabytes: i64) -> bool {
        self.host.show_names();
        self.with(|debugger, world| {
            ensure!(!debugger.recorder.is_recording(), "it is being recorded already");
            let megabytes: u32 = whole("megabytes", megabytes)?;
            let file = LogFile::create(&path).with_context(|| format!("cannot record to {path}"))?;
            debugger.recorder.start_capped(world, file, u64::from(megabytes) << 20)?;
            Ok(true)
        })
    }

    #[func]
    fn stop_recording(&self) {
        self.with(|debugger, world| Ok(debugger.recorder.stop(world)?))
    }

    #[func]
    fn is_recording(&self) -> bool {
        self.host.debugger.borrow().recorder.is_recording()
    }

    /// Opens the channel on loopback, with 0 on any free port. Returns its `port` and `token`, or nothing if it failed.
    #[func]
    fn listen(&self, port: i64, grants_control: bool) -> VarDictionary {
        self.with(|debugger, _| {
            let port = whole("a port", port)?;
            let address = debugger.listen(port).with_context(|| format!("cannot listen on port {port}"))?;
            debugger.channel.grants_control = grants_control;
            Ok(vdict! { "port" => address.port(), "token" => debugger.channel.token().unwrap_or_default() })
        })
    }

    /// Looks for findings from now on.
    #[func]
    fn start_diagnosis(&self) {
        self.host.debugger.borrow_mut().channel.enabled = true;
    }

    /// Takes any of the channel's requests as JSON, and gives its reply. Breakpoints are set with it.
    #[func]
    fn ask(&self, request: String) -> String {
        self.host.show_names();
        self.with(|debugger, world| {
            let request = serde_json::from_str(&request).context("that is not a request")?;
            Ok(serde_json::to_string(&ai_debug::DebugOrigin::ask(&mut debugger.origin(world), &request))?)
        })
    }

    /// Shows or hides one of the overlay's categories.
    #[func]
    fn toggle(&self, digit: i64) -> bool {
        self.with(|debugger, _| Ok(debugger.view.toggle(whole("a category", digit)?)))
    }

    /// Selects an agent by its id in the channel's replies, or with an empty id nobody.
    #[func]
    fn select(&self, id: String) {
        succeeds(&self.name, || {
            let agent: Option<AgentId> = serde_json::from_value((!id.is_empty()).then_some(id).into())?;
            self.host.debugger.borrow_mut().view.selected = agent;
            Ok(())
        });
    }

    /// Selects the next of the agents that were last drawn, and after the last of them nobody.
    #[func]
    fn select_next(&self) {
        self.with(|debugger, world| {
            let after = debugger.view.selected;
            let shown = debugger.draw(world).agents.iter().copied();
            debugger.view.selected = shown.filter(|&agent| Some(agent) > after).min();
            Ok(())
        })
    }

    /// The overlay's `lines`, `labels` and `screen`, each an Array of Dictionaries.
    #[func]
    fn draw(&self, viewpoint: Variant) -> VarDictionary {
        self.host.show_names();
        let space = self.host.space;
        let color = |ai_debug::Color([r, g, b, a])| Color::from_rgba8(r, g, b, a);
        self.with(|debugger, world| {
            debugger.view.viewpoint = space.point(&viewpoint)?.into();
            let draw = debugger.draw(world);
            let lines = draw.lines.iter().map(|it| {
                let (from, to) = (space.to_variant(it.from), space.to_variant(it.to));
                vdict! { "from" => &from, "to" => &to, "color" => color(it.color) }
            });
            let labels = draw.labels.iter().map(|it| {
                let at = space.to_variant(it.position);
                vdict! { "position" => &at, "row" => it.row, "text" => it.text.as_str(), "color" => color(it.color) }
            });
            let screen = draw.screen.iter().map(|it| vdict! { "text" => it.text.as_str(), "color" => color(it.color) });
            Ok(vdict! {
                "lines" => &Array::from_iter(lines),
                "labels" => &Array::from_iter(labels),
                "screen" => &Array::from_iter(screen),
            })
        })
    }

    fn with<T: Default>(&self, call: impl FnOnce(&mut Debugger, &mut World) -> Result<T>) -> T {
        attempt(&self.name, || call(&mut self.host.debugger.borrow_mut(), &mut self.host.world.borrow_mut()))
    }
}
