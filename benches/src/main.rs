//! Wily's benchmarks. `docs/performance.md` has the method and the figures.

#[cfg(unix)]
mod c;
#[cfg(unix)]
mod candidates;
mod cover;
mod crowd;
#[cfg(feature = "debug")]
mod exploring;
mod game;
mod guard;
mod harness;
mod hash;
#[cfg(feature = "debug")]
mod log_file;
#[cfg(feature = "debug")]
mod overlay;
mod planning;
#[cfg(feature = "debug")]
mod recording;
mod saving;
mod scale;
mod sensing;
mod shapes;
#[cfg(unix)]
mod skirmish;
mod timers;
mod utility;
mod village;
mod writes;

use std::process::ExitCode;

use harness::Entry;

const WORKLOADS: &[Entry] = &[
    Entry { name: "game", unit: "agent and frame", prepare: game::small },
    Entry { name: "game-20k", unit: "agent and frame", prepare: game::large },
    #[cfg(unix)]
    Entry { name: "skirmish", unit: "agent and frame", prepare: skirmish::workload },
    #[cfg(unix)]
    Entry { name: "choose-utility", unit: "agent and frame", prepare: candidates::by_utility },
    #[cfg(unix)]
    Entry { name: "choose-goap", unit: "agent and frame", prepare: candidates::by_goap },
    Entry { name: "guard-calm", unit: "agent and frame", prepare: guard::calm },
    Entry { name: "guard-busy", unit: "agent and frame", prepare: guard::busy },
    Entry { name: "utility", unit: "decision", prepare: utility::workload },
    Entry { name: "sense-5k", unit: "listener and frame", prepare: sensing::small },
    Entry { name: "sense-50k", unit: "listener and frame", prepare: sensing::large },
    Entry { name: "soldier", unit: "agent and frame", prepare: shapes::soldier },
    Entry { name: "villager", unit: "agent and frame", prepare: shapes::villager },
    Entry { name: "village", unit: "agent and frame", prepare: village::workload },
    Entry { name: "cover", unit: "decision", prepare: cover::workload },
    Entry { name: "plan-shooter", unit: "plan", prepare: planning::shooter },
    Entry { name: "plan-settler", unit: "plan", prepare: planning::settler },
    Entry { name: "plan-trader", unit: "plan", prepare: planning::trader },
    Entry { name: "plan-heist", unit: "plan", prepare: planning::heist },
    Entry { name: "million", unit: "woken agent", prepare: scale::million },
    Entry { name: "workers", unit: "plan", prepare: scale::workers },
    Entry { name: "storm", unit: "typical step", prepare: scale::storm },
    Entry { name: "short-search", unit: "frame", prepare: scale::short_search },
    Entry { name: "shared-keys", unit: "agent and frame", prepare: scale::shared_keys },
    Entry { name: "many-keys", unit: "spawn", prepare: scale::many_keys },
    Entry { name: "many-facts", unit: "agent and frame", prepare: scale::many_facts },
    Entry { name: "saving", unit: "agent", prepare: saving::workload },
    Entry { name: "rollback", unit: "agent and frame", prepare: saving::rollback::workload },
    #[cfg(feature = "debug")]
    Entry { name: "recording", unit: "agent and frame", prepare: recording::workload },
    #[cfg(feature = "debug")]
    Entry { name: "recording-calm", unit: "agent and frame", prepare: recording::calm },
    #[cfg(feature = "debug")]
    Entry { name: "recording-kept", unit: "agent and frame", prepare: recording::kept::workload },
    #[cfg(feature = "debug")]
    Entry { name: "attached", unit: "agent and frame", prepare: recording::attached::workload },
    #[cfg(feature = "debug")]
    Entry { name: "why", unit: "question", prepare: recording::why },
    #[cfg(feature = "debug")]
    Entry { name: "overlay", unit: "frame", prepare: overlay::workload },
    #[cfg(feature = "debug")]
    Entry { name: "explore", unit: "rule", prepare: exploring::workload },
];

fn main() -> ExitCode {
    planning::serve_if_asked().unwrap_or_else(|| harness::main(WORKLOADS))
}
