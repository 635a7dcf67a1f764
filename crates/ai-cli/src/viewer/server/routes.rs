//! The requests under `api/`.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_urlencoded::from_str as parse;

use super::body::Body;
use crate::viewer::Source;
use crate::viewer::api::{AttachmentRequest, ClearRequest, MomentRequest, RunRequest};
use crate::viewer::history::Stretch;

pub enum Answer {
    Json(String),
    /// A file to save, after its name.
    Download(String, Body),
    NoSuchRoute,
}

/// It changes nothing.
pub fn get(source: &Source, name: &str, query: &str) -> Result<Answer> {
    let key = || parse::<AttachmentRequest>(query).map(|request| request.key);
    match name {
        "session" => json(source.session()?),
        "frame" => json(source.frame(&parse(query)?)?),
        "outline" => json(&*source.attachments.outlines.get(&key()?)?),
        "level" => json(&*source.attachments.levels.get(&key()?)?),
        "findings" => json(source.history()?.findings().page(&parse(query)?, &parse(query)?)),
        "groups" => json(source.history()?.findings().groups(&parse(query)?)),
        "roster" => json(source.history()?.roster(&parse(query)?, &parse(query)?)?),
        "timeline" => json(source.history()?.timeline(&parse(query)?)?),
        "scores" => json(source.history()?.scores(&parse(query)?)?),
        "decision" => json(source.history()?.decision(&parse(query)?)?),
        "moment" => json(source.history()?.moment(parse::<MomentRequest>(query)?.micros)?),
        "stats" => json(source.stats()?.summary()),
        "nodes" => json(source.stats()?.nodes(&parse(query)?, &parse(query)?)?),
        "log" if source.game().is_ok() => download(source.history()?.stretch()?),
        "earlier-log" => {
            let run = source.game()?.earlier(parse::<RunRequest>(query)?.number);
            download(run.context("that run is not kept")?)
        }
        _ => Ok(Answer::NoSuchRoute),
    }
}

pub fn post(source: &Source, name: &str, query: &str) -> Result<Answer> {
    match name {
        "reopen" => source.reopen()?,
        "recount" => source.forget_stats(),
        "set-breakpoint" => source.game()?.set_breakpoint(parse(query)?)?,
        "clear-breakpoint" => source.game()?.clear_breakpoint(parse::<ClearRequest>(query)?.id)?,
        "restore-breakpoints" => source.game()?.restore_breakpoints()?,
        "resume" => source.game()?.resume(parse(query)?)?,
        "step" => source.game()?.step(parse(query)?)?,
        "key" => source.game()?.write_key(&parse(query)?)?,
        _ => return Ok(Answer::NoSuchRoute),
    }
    json(())
}

fn json(reply: impl Serialize) -> Result<Answer> {
    Ok(Answer::Json(serde_json::to_string(&reply)?))
}

fn download(stretch: Stretch) -> Result<Answer> {
    let (name, (bytes, length)) = (stretch.file_name(), stretch.closed()?);
    Ok(Answer::Download(name, Body::new(bytes, length)))
}
