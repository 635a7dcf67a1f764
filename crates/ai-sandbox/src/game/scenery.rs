//! What the debugger is told of a scene: its walls, and the names of its actors and props.

use ai_core::limits::MAX_NAME_LENGTH;
use ai_core::{World, WorldError};

use super::stage::entity;
use crate::scene::{Plan, Role};

/// A prop with no name of its own goes by its list and its number there, as in `beds #3`.
pub(super) fn describe(plan: &Plan, world: &mut World) -> Result<(), WorldError> {
    let walls = plan.walls.iter().map(|wall| [wall.from, wall.to].map(|end| plan.space.position(end)));
    world.set_level_lines("walls", &Vec::from_iter(walls))?;
    let actors = plan.casts.iter().filter(|cast| matches!(cast.role, Role::Actor { .. }));
    for thing in actors.flat_map(|cast| cast.things.clone()) {
        world.set_entity_name(entity(thing), &plan.names[thing])?;
    }
    for list in &plan.lists {
        for (number, thing) in (1..).zip(list.props.iter().flat_map(|props| props.things.clone())) {
            let name = match plan.names[thing].as_str() {
                "" => format!("{} #{number}", plan.library.key_name(list.key)),
                name => name.to_owned(),
            };
            world.set_entity_name(entity(thing), &String::from_iter(name.chars().take(MAX_NAME_LENGTH)))?;
        }
    }
    Ok(())
}
