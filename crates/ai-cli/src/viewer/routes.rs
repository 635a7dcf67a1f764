//! The requests under `api/`.

use anyhow::{Result, bail};
use serde::Serialize;
use serde_urlencoded::from_str as parse;

use super::request::OutlineRequest;
use super::{LiveGame, ViewedLog};

/// What the page shows.
pub enum Source {
    Log(Box<ViewedLog>),
    Live(Box<LiveGame>),
}

impl Source {
    /// A question's answer in JSON, or `None` if there is no such question. It changes nothing.
    pub(super) fn get(&self, name: &str, query: &str) -> Result<Option<String>> {
        match (name, self) {
            ("session", Self::Log(log)) => json(log.session()),
            ("session", Self::Live(game)) => json(game.session()),
            ("findings", Self::Log(log)) => json(log.shown().findings().page(&parse(query)?, &parse(query)?)),
            ("findings", Self::Live(game)) => json(game.findings().page(&parse(query)?, &parse(query)?)),
            ("groups", Self::Log(log)) => json(log.shown().findings().groups(&parse(query)?)),
            ("groups", Self::Live(game)) => json(game.findings().groups(&parse(query)?)),
            ("stats", Self::Log(log)) => json(log.stats().summary()?),
            ("nodes", Self::Log(log)) => json(log.stats().nodes(&parse(query)?, &parse(query)?)?),
            ("roster", Self::Log(log)) => json(log.shown().roster(&parse(query)?, &parse(query)?)?),
            ("roster", Self::Live(game)) => json(game.roster(parse(query)?, &parse(query)?)?),
            ("frame", Self::Log(log)) => json(log.shown().frame(&parse(query)?)?),
            ("frame", Self::Live(game)) => json(game.frame(&parse(query)?)?),
            ("outline", Self::Log(log)) => json(log.shown().outline(&parse::<OutlineRequest>(query)?.key)?),
            ("outline", Self::Live(game)) => json(game.outline(&parse::<OutlineRequest>(query)?.key)?),
            ("timeline", Self::Log(log)) => json(log.shown().timeline(&parse(query)?)?),
            ("timeline", Self::Live(game)) => json(game.timeline(&parse(query)?)?),
            ("scores", Self::Log(log)) => json(log.shown().scores(&parse(query)?)),
            ("decision", Self::Log(log)) => json(log.shown().decision(&parse(query)?)?),
            _ => Ok(None),
        }
    }

    /// Likewise for a command.
    pub(super) fn post(&self, name: &str, query: &str) -> Result<Option<String>> {
        match (name, self) {
            ("reopen", Self::Log(log)) => log.reopen()?,
            (_, Self::Log(_)) => bail!("a log cannot be changed"),
            ("breakpoint", Self::Live(game)) => game.toggle_breakpoint(parse(query)?)?,
            ("resume", Self::Live(game)) => game.resume(parse(query)?)?,
            ("key", Self::Live(game)) => game.write_key(parse(query)?)?,
            _ => return Ok(None),
        }
        json(())
    }
}

fn json(reply: impl Serialize) -> Result<Option<String>> {
    Ok(Some(serde_json::to_string(&reply)?))
}
