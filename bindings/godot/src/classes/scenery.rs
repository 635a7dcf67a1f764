use ai_core::limits::{MAX_LEVEL_LINES, MAX_NAME_LENGTH};
use ai_core::{EntityId, ValueType, WorldError};
use anyhow::{Result, ensure};
use godot::global::push_warning;
use godot::prelude::*;

use super::runtime::WilyRuntime;
use super::succeeds;

#[godot_api(secondary)]
impl WilyRuntime {
    /// A part for which there is no room is left out, and only the first such is warned of.
    #[func]
    fn set_level_lines(&self, part: String, ends: VarArray) -> bool {
        let mut fits = true;
        let is_sound = succeeds(&self.name, || {
            let length = part.chars().count();
            ensure!(length <= MAX_NAME_LENGTH, "a part's name has at most {MAX_NAME_LENGTH} characters");
            let ends: Vec<_> =
                ends.iter_shared().map(|end| self.host.space.point(&end)).collect::<Result<_>>()?;
            let (lines, rest) = ends.as_chunks();
            ensure!(rest.is_empty(), "each line has two ends, and `{part}` has {} in all", ends.len());
            let mut world = self.host.world.borrow_mut();
            let set = world.set_level_lines(&part, lines);
            fits = !matches!(set, Err(WorldError::TooMany { .. }));
            Ok(if fits { set } else { world.set_level_lines(&part, &[]) }?)
        });
        if !fits && !self.has_warned_of_level.replace(true) {
            let fault = format!(
                "the level has more than {MAX_LEVEL_LINES} lines, so the viewer's map lacks parts of it"
            );
            let advice = "turn off the world's Maps Level, and give fewer with `set_level_lines`";
            push_warning(&[format!("{}: {fault}; {advice}", self.name).to_variant()]);
        }
        is_sound && fits
    }

    #[func]
    fn get_level_lines(&self) -> VarArray {
        self.host.world.borrow().level_lines().flatten().map(|end| self.host.space.to_variant(end)).collect()
    }

    /// By the number that the debugger's rows have for it. Empty if it has none.
    #[func]
    fn get_entity_name(&self, entity: i64) -> String {
        self.host.world.borrow().entity_name(EntityId(entity as u64)).unwrap_or_default().to_owned()
    }

    /// Whether it is an entity key or a list.
    #[func]
    fn holds_entities(&self, key: String) -> bool {
        let holds =
            self.host.with_key(&key, |key| Ok(matches!(key.kind(), ValueType::Entity | ValueType::List)));
        holds.unwrap_or(false)
    }
}
