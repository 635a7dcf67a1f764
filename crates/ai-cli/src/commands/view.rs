//! `wily view`

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ai_debug::DebugErrorKind;
use anyhow::{Context, Result, bail};
use serde_json::json;

use super::run::address;
use crate::output::Output;
use crate::stats::GoodLogs;
use crate::status::Status;
use crate::viewer::{LiveGame, Server, Source, ViewedFile};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("source").required(true)))]
pub struct Arguments {
    /// A .wlog file, which may still be being written
    #[arg(group = "source")]
    log: Option<PathBuf>,
    /// A game that is listening, as a loopback port or HOST:PORT
    #[arg(long, group = "source", value_name = "ADDR", value_parser = address, conflicts_with = "paths")]
    attach: Option<SocketAddr>,
    /// That game's token
    #[arg(long, env = "WILY_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// How much of that game's past to keep, at the least
    #[arg(long, value_name = "TIME", value_parser = crate::time::span, default_value = "30:00", conflicts_with = "log")]
    keep: Duration,
    /// The page's port on 127.0.0.1 [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// The token in the page's address. With --port, it keeps bookmarks working [default: a new one]
    #[arg(long, env = "WILY_PAGE_TOKEN", hide_env_values = true, value_name = "TOKEN")]
    page_token: Option<String>,
    #[command(flatten)]
    good: GoodLogs,
}

pub fn run(
    Arguments { log, attach, token, keep, port, page_token, good }: Arguments,
    output: &mut Output,
) -> Result<Status> {
    let source = match attach {
        Some(address) => {
            let game = connect(address, &token.unwrap_or_default(), output)?;
            game.follow(keep)?;
            Source::from(game)
        }
        None => Source::from(ViewedFile::open(&log.unwrap_or_default(), good.paths)?),
    };
    let server = Server::bind(port.unwrap_or(0), page_token)?;
    match output.is_json() {
        true => output.json(&json!({ "url": server.url() }))?,
        false => output.line(server.url())?,
    }
    output.note("Open that address in a browser. Ctrl+C stops the viewer.");
    match server.serve(source)? {}
}

/// A game that is not there yet may come. One that refuses will go on refusing.
fn connect(address: SocketAddr, token: &str, output: &mut Output) -> Result<Arc<LiveGame>> {
    let game = LiveGame::new(address, token);
    match game.refresh() {
        Err(error) if error.kind == DebugErrorKind::Unreachable => {
            output.warning(format_args!("{error}; the page will keep trying"));
        }
        Err(error) if error.kind == DebugErrorKind::WrongToken && token.is_empty() => {
            bail!("the game at {address} wants a token: give it with --token or WILY_TOKEN");
        }
        result => result.with_context(|| format!("cannot attach to {address}"))?,
    }
    Ok(game)
}
