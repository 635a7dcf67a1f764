//! Where the log comes from: a file or a running game.

mod commands;
mod edits;
mod fetching;
mod file;
mod game;
mod runs;
mod trimming;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
pub use file::ViewedFile;
pub use game::LiveGame;

use super::api::{Frame, FrameRequest, Session};
use super::history::{Attachments, History, ViewedStats};
use super::lock;

/// What the page shows.
pub struct Source {
    origin: Origin,
    pub(super) attachments: Attachments,
    /// With the opening that they are of.
    stats: Mutex<Option<(u64, Arc<ViewedStats>)>>,
}

enum Origin {
    File(Arc<ViewedFile>),
    Game(Arc<LiveGame>),
}

impl From<Arc<ViewedFile>> for Source {
    fn from(file: Arc<ViewedFile>) -> Self {
        Self::new(Origin::File(file))
    }
}

impl From<Arc<LiveGame>> for Source {
    fn from(game: Arc<LiveGame>) -> Self {
        Self::new(Origin::Game(game))
    }
}

impl Source {
    fn new(origin: Origin) -> Self {
        Self { origin, attachments: Attachments::default(), stats: Mutex::default() }
    }

    /// The run that is shown, after how many came before it.
    fn shown(&self) -> Result<(u64, Arc<History>)> {
        match &self.origin {
            Origin::File(file) => Ok(file.shown()),
            Origin::Game(game) => game.shown().context("the game has not given any of its log yet"),
        }
    }

    pub(super) fn history(&self) -> Result<Arc<History>> {
        Ok(self.shown()?.1)
    }

    pub(super) fn game(&self) -> Result<&Arc<LiveGame>> {
        match &self.origin {
            Origin::File(_) => anyhow::bail!("a log cannot be changed"),
            Origin::Game(game) => Ok(game),
        }
    }

    pub(super) fn session(&self) -> Result<Session> {
        let session = match &self.origin {
            Origin::File(file) => file.session()?,
            Origin::Game(game) => game.session()?,
        };
        let stats = lock(&self.stats).clone().filter(|(opening, _)| *opening == session.opening);
        Ok(Session { counted: stats.map_or(0.0, |(_, stats)| stats.counted()), ..session })
    }

    pub(super) fn frame(&self, request: &FrameRequest) -> Result<Frame> {
        let game = self.game().ok().filter(|_| request.tick.is_none());
        self.history()?.frame(request, &self.attachments, &|view| game?.draw(view))
    }

    /// The first call begins the count.
    pub(super) fn stats(&self) -> Result<Arc<ViewedStats>> {
        let ((opening, history), kept) = (self.shown()?, &mut *lock(&self.stats));
        if let Some((_, stats)) = kept.as_ref().filter(|(known, _)| *known == opening) {
            return Ok(stats.clone());
        }
        let stats = match &self.origin {
            Origin::File(file) => ViewedStats::count(&file.path, history.spool(), file.good_logs()?),
            Origin::Game(_) => ViewedStats::count("the game's log".as_ref(), history.spool(), Vec::new()),
        };
        Ok(kept.insert((opening, stats?.into())).1.clone())
    }

    pub(super) fn forget_stats(&self) {
        *lock(&self.stats) = None;
    }

    /// Shows the newer run in place of this one.
    pub(super) fn reopen(&self) -> Result<()> {
        match &self.origin {
            Origin::File(file) => file.reopen(),
            Origin::Game(game) => {
                game.show_newest();
                Ok(())
            }
        }
    }
}
