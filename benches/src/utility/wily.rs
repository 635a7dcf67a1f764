//! Wily, with the set of `assets/chooser.yaml`.

use ai_core::CommandKind;
use anyhow::Result;

use super::{Choosers, KEYS, Picks};
use crate::crowd::{Asset, Crowd};
use crate::writes::Frame;

const ASSET: Asset<KEYS> = Asset {
    brain: "chooser",
    text: include_str!("../../assets/chooser.yaml"),
    keys: ["key_0", "key_1", "key_2", "key_3", "key_4", "key_5", "key_6", "key_7"],
};

impl Choosers for Crowd<KEYS> {
    fn load() -> Result<Self> {
        Crowd::load(ASSET)
    }

    fn spawn(&mut self, keys: &Frame<KEYS>) -> Result<()> {
        Crowd::spawn(self, keys)
    }

    fn play_frame(&mut self, writes: &Frame<KEYS>, picks: &mut Picks) -> Result<()> {
        self.write(writes)?;
        for command in self.step(1.0 / 60.0)? {
            if command.kind() == CommandKind::Start {
                picks[command.agent().index()] = command.action().index() as u8;
            }
        }
        Ok(())
    }
}
