//! GOAP problems with known costs, each planned once by a planner that has not seen it.

mod dogoap;
mod heist;
mod suite;
mod wily;

use std::rc::Rc;

use anyhow::{Context, Result};

pub use self::dogoap::serve_if_asked;
use self::suite::Suite;
use crate::harness::{Length, Runner, Target, Workload};

macro_rules! corpus {
    ($name:literal) => {
        Suite::parse(
            include_str!(concat!("../../../tests/data/goap/", $name, ".json")),
            include_str!(concat!("../../../tests/data/goap/", $name, ".jsonl")),
        )
    };
}

/// By name, so that the peer's process can load it too.
fn suite(name: &str) -> Result<Suite> {
    let suite = match name {
        "shooter" => corpus!("shooter"),
        "settler" => corpus!("settler"),
        "trader" => corpus!("trader"),
        _ => heist::suite(),
    };
    suite.with_context(|| format!("cannot read the problems of {name}"))
}

pub fn shooter(length: Length) -> Result<Workload> {
    workload("shooter", 1, Some(3000.0), length)
}

pub fn settler(length: Length) -> Result<Workload> {
    workload("settler", 10, Some(1500.0), length)
}

pub fn trader(length: Length) -> Result<Workload> {
    workload("trader", 10, Some(100.0), length)
}

pub fn heist(length: Length) -> Result<Workload> {
    workload("heist", 2, None, length)
}

/// Both runners' `ns` is over every `stride`th problem. Wily answers the others too.
fn workload(
    name: &'static str,
    stride: usize,
    times_as_fast: Option<f64>,
    length: Length,
) -> Result<Workload> {
    let mut suite = suite(name)?;
    if name == "heist" {
        heist::find_costs(&mut suite);
    }
    let stride = if length == Length::Short { suite.problems.len() / 4 } else { stride };
    let suite = Rc::new(suite);
    let shared = Rc::clone(&suite);
    Ok(Workload {
        runners: vec![
            Runner::new("wily", move || wily::run(&shared, stride)),
            Runner::new("dogoap", move || dogoap::run(name, &suite, stride)),
        ],
        targets: times_as_fast.map(|times| Target::faster("wily", times, "dogoap")).into_iter().collect(),
    })
}
