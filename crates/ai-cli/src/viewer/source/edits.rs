//! Watches an edit of a key in the game's log, to say so if the game writes over it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ai_core::internal::Input;
use ai_core::{AgentId, KeyId, Value, World};
use ai_debug::internal::{key_edit, value_text};
use ai_debug::{AgentSummary, Replay};

use crate::viewer::api::{KeyRequest, Moment, Notice, clipped};
use crate::viewer::history::{History, Spool};

/// A write that comes later than this, in game time, is taken to be news and not an undoing.
const WATCHED_MICROS: u64 = 10_000_000;
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The watch ends when this is dropped.
pub(super) struct EditWatch {
    agent: AgentId,
    key: String,
    undone: Arc<OnceLock<Notice>>,
}

struct Edit {
    agent: AgentId,
    key: KeyId,
    value: Value,
    stage: Stage,
}

#[derive(PartialEq)]
enum Stage {
    Sent,
    /// The last input may have been the edit.
    Arriving,
    /// The key has had the value so far. With whether the last input was a think.
    Standing {
        is_after_think: bool,
    },
    /// With what the game wrote, unless it was a brain that changed the key.
    Over(Option<Value>),
}

impl EditWatch {
    /// Before the edit is sent. `None` if the log cannot tell what becomes of it.
    pub fn prepare(
        history: &History,
        request: &KeyRequest,
    ) -> Option<impl FnOnce() -> std::io::Result<Self> + use<>> {
        let (mut replay, agent, name) = (history.replay().ok()?, request.agent, request.key.clone());
        let (key, value) =
            key_edit(replay.recall_present().ok()?.world(), agent, &name, &request.value).ok()?;
        Some(move || {
            let undone = Arc::new(OnceLock::new());
            let watch = Self { agent, key: name, undone: undone.clone() };
            let edit = Edit { agent, key, value, stage: Stage::Sent };
            std::thread::Builder::new().spawn(move || edit.watch(replay, &undone))?;
            Ok(watch)
        })
    }

    pub fn is_of(&self, request: &KeyRequest) -> bool {
        (self.agent, &self.key) == (request.agent, &request.key)
    }

    pub fn notice(&self) -> Option<Notice> {
        self.undone.get().cloned()
    }
}

impl Edit {
    fn watch(mut self, mut replay: Replay<Spool>, undone: &Arc<OnceLock<Notice>>) -> Option<()> {
        let until = replay.log().span().last.micros.saturating_add(WATCHED_MICROS);
        while Arc::strong_count(undone) > 1 && replay.log().span().last.micros < until {
            std::thread::sleep(LOOK_EVERY);
            replay.grow().ok()?;
            let world = replay.play_on(|world, input| self.meet(world, input)).ok()?;
            self.look(world);
            if let Stage::Over(written) = self.stage {
                let (key, agent) =
                    (world.library().key_info(self.key)?, AgentSummary::of(world, self.agent).ok()?);
                let [edit, value] = [self.value, written?].map(|value| value_text(value, key.values()));
                let (name, key) = (clipped(&agent.name), key.name().to_owned());
                let at = Moment::from(replay.log().span().last);
                return undone.set(Notice::EditUndone { name, key, edit, value, at }).ok();
            }
        }
        None
    }

    /// The world is as the input before left it.
    fn meet(&mut self, world: &World, input: &Input) {
        self.look(world);
        match (&mut self.stage, input) {
            (Stage::Sent, &Input::Set { key, value, .. }) if (key, value) == (self.key, self.value) => {
                self.stage = Stage::Arriving;
            }
            (Stage::Standing { is_after_think }, _) => {
                *is_after_think = matches!(input, Input::Step { .. } | Input::Settle);
            }
            _ => {}
        }
    }

    fn look(&mut self, world: &World) {
        let now = || world.get_value(self.agent, self.key).ok();
        self.stage = match self.stage {
            Stage::Arriving if now() == Some(self.value) => Stage::Standing { is_after_think: false },
            Stage::Arriving => Stage::Sent,
            Stage::Standing { is_after_think } if now() != Some(self.value) => {
                Stage::Over(now().filter(|_| !is_after_think))
            }
            _ => return,
        };
    }
}
