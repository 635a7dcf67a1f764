//! All that a host holds to debug one world.

use std::net::{Ipv4Addr, SocketAddr};
use std::{fmt, io};

use ai_core::World;
use ai_diagnosis::DiagnosisSettings;

use crate::channel::Server;
use crate::{
    DebugCategory, DebugChannel, DebugDraw, DebugError, GameplayDebugger, History, LocalOrigin,
    OverlaySystem, RecordError, Recorder,
};

/// The overlay, the channel, its TCP transport and the recorder of one world. All begin off, and then
/// [`update`](Self::update) does next to nothing. Breakpoints live in the world: see [`Breakpoint`](crate::Breakpoint).
///
/// ```no_run
/// # fn play(world: &mut ai_core::World, camera: [f32; 3]) -> Result<(), Box<dyn std::error::Error>> {
/// let mut debugger = ai_debug::Debugger::default();
/// let address = debugger.listen(7455)?;
/// println!("{address} {}", debugger.channel.token().unwrap_or_default());
/// loop {
///     world.step(1.0 / 60.0)?;
///     debugger.update(world)?;
///     debugger.view.viewpoint = camera;
///     for line in &debugger.draw(world).lines {
///         // Hand `line.from`, `line.to` and `line.color` to the renderer.
///     }
/// }
/// # }
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Debugger {
    /// What clients and the overlay's legend call the world.
    pub name: String,
    /// The viewpoint, the selected agent and the categories for [`draw`](Self::draw).
    pub view: GameplayDebugger,
    /// Where the game adds its own categories.
    pub overlay: OverlaySystem,
    /// The switch, the token and the grant of control.
    pub channel: DebugChannel,
    /// Start and stop recordings here. [`update`](Self::update) updates it.
    pub recorder: Recorder,
    /// For the live diagnosis, which runs while the channel or the Findings category is on.
    pub diagnosis: DiagnosisSettings,
    /// The cause of the last refusal, after the count of the world's reloads by then.
    refused_reload: Option<(u64, String)>,
    server: Option<Server>,
    draw: DebugDraw,
}

impl Debugger {
    /// Listens on a loopback port, or with 0 on any free one, and returns the address. It turns the channel on,
    /// and draws a token for it unless it has one.
    pub fn listen(&mut self, port: u16) -> io::Result<SocketAddr> {
        self.listen_on((Ipv4Addr::LOCALHOST, port).into())
    }

    /// As [`Self::listen`], on any interface. Nothing is encrypted, the token included.
    ///
    /// It takes the place of any other address; on an error, that one stays open.
    pub fn listen_on(&mut self, address: SocketAddr) -> io::Result<SocketAddr> {
        let server = (self.address() != Some(address)).then(|| Server::bind(address)).transpose()?;
        self.channel.require_token()?;
        self.channel.enabled = true;
        Ok(server.map_or(address, |server| self.server.insert(server).address))
    }

    /// Closes every socket and turns the channel off. Held agents stay held.
    pub fn stop_listening(&mut self) {
        (self.server, self.channel.enabled) = (None, false);
        self.recorder.drop_implied(self.needs_live_log());
    }

    /// Where it is listening.
    pub fn address(&self) -> Option<SocketAddr> {
        self.server.as_ref().map(|server| server.address)
    }

    /// Call it once a frame, also while the game is paused. It takes the world's journal for the recorder and
    /// the live diagnosis, and answers TCP clients without ever waiting for one.
    ///
    /// If only the channel or the Findings category needs it and the calls stop, the world soon drops its journal.
    ///
    /// An error is the recorder's, and ends only the recording.
    pub fn update(&mut self, world: &mut World) -> Result<(), RecordError> {
        self.recorder.imply_live_log(world, self.needs_live_log().then_some(&self.diagnosis));
        if self.channel.enabled && self.recorder.feed().is_some() {
            self.recorder.serve_feed(world, self.server.as_ref().is_some_and(Server::has_clients));
        } else {
            self.recorder.end_feed();
        }
        let recorded = self.recorder.update(world);
        if let Some(mut server) = self.server.take() {
            let (channel, mut origin) = self.lend(world);
            server.poll(channel, &mut origin);
            self.server = Some(server);
        }
        recorded
    }

    /// Tells clients why an edit of the assets was not taken up, until the world's next [reload](World::reload).
    pub fn report_refused_reload(&mut self, world: &World, cause: impl fmt::Display) {
        self.refused_reload = Some((reloads(world), DebugError::invalid(cause.to_string()).message));
    }

    /// The overlay's lists for this frame.
    pub fn draw(&mut self, world: &World) -> &DebugDraw {
        self.overlay.draw(&self.view, world, history(&self.recorder), &mut self.draw);
        if let Some(legend) = self.draw.screen.first_mut().filter(|_| !self.name.is_empty()) {
            legend.text = format!("{} in {}", legend.text, self.name);
        }
        &self.draw
    }

    /// Answers one request that came over the game's own transport; see [`DebugChannel::handle`].
    pub fn handle(&mut self, world: &mut World, request: &[u8], reply: &mut Vec<u8>) {
        let (channel, mut origin) = self.lend(world);
        channel.handle(request, &mut origin, reply);
    }

    /// The world for a panel in this process, with control, whether or not the channel is on.
    pub fn origin<'a>(&'a mut self, world: &'a mut World) -> LocalOrigin<'a> {
        self.lend(world).1
    }

    fn lend<'a>(&'a mut self, world: &'a mut World) -> (&'a DebugChannel, LocalOrigin<'a>) {
        let refused = self.refused_reload.as_ref().filter(|(count, _)| *count == reloads(world));
        let mut origin = LocalOrigin::with_control(world).named(&self.name).history(history(&self.recorder));
        origin.refused_reload = refused.map(|(_, cause)| cause.as_str());
        origin.feed = self.recorder.feed().filter(|_| self.channel.enabled);
        (&self.channel, origin.overlay(&mut self.overlay))
    }

    fn needs_live_log(&self) -> bool {
        self.channel.enabled || self.view.shows(DebugCategory::Findings)
    }
}

fn history(recorder: &Recorder) -> Option<&dyn History> {
    recorder.live().map(|live| live as &dyn History)
}

fn reloads(world: &World) -> u64 {
    world.last_reload().map_or(0, |(count, _)| count)
}
