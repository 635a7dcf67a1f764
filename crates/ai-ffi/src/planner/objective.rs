//! What to plan for.

use std::mem::MaybeUninit;

use ai_core::Objective;

use crate::boundary::{Poison, WilyStatus, WilyText, array, create, destroy, enter, owner};
use crate::library::WilyLibrary;

/// Facts to make true with the actions of one GOAP domain. Making one builds the search's tables, so make it
/// once. Any number of threads may plan for it at a time.
pub struct WilyObjective {
    pub(super) core: Objective,
    poison: Poison,
}
owner!(WilyObjective, "the objective");

/// Makes an objective of what one of the domain's goals wants.
#[unsafe(no_mangle)]
pub extern "C" fn wily_objective_create_for_goal(
    library: Option<&WilyLibrary>,
    domain: WilyText,
    goal: WilyText,
    out_objective: Option<&mut MaybeUninit<*mut WilyObjective>>,
) -> WilyStatus {
    create(out_objective, || {
        let core = Objective::for_goal(&enter(library)?.core, domain.get("`domain`")?, goal.get("`goal`")?)?;
        Ok(WilyObjective { core, poison: Poison::default() })
    })
}

/// Makes an objective of facts written as in `want`, about any of the library's keys and beliefs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_objective_create_for_facts(
    library: Option<&WilyLibrary>,
    domain: WilyText,
    facts: *const WilyText,
    count: usize,
    out_objective: Option<&mut MaybeUninit<*mut WilyObjective>>,
) -> WilyStatus {
    create(out_objective, || {
        // SAFETY: the header requires an array of that length.
        let facts = WilyText::get_all(unsafe { array(facts, count, "`facts`") }?, "a fact")?;
        let core = Objective::for_facts(&enter(library)?.core, domain.get("`domain`")?, facts)?;
        Ok(WilyObjective { core, poison: Poison::default() })
    })
}

/// Frees an objective.
#[unsafe(no_mangle)]
pub extern "C" fn wily_objective_destroy(objective: Option<Box<WilyObjective>>) {
    destroy(objective);
}
