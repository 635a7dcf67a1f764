//! What to plan from.

use std::mem::MaybeUninit;

use ai_core::{Candidate, Library, Situation, Value};

use crate::boundary::{Poison, WilyStatus, WilyText, choose, create, destroy, enter, guard, owner, required};
use crate::ids::WilyKey;
use crate::library::WilyLibrary;
use crate::value::{WilyCandidate, WilyValue, WilyVec3, candidate_list, value_list};
use crate::world::settings::{WilyAxis, up_axis_of};

/// What one agent knows: a value for each key, whatever its scope.
pub struct WilySituation {
    pub(super) core: Situation,
    library: Library,
    /// Room to convert a list in.
    candidates: Vec<Candidate>,
    values: Vec<Value>,
    poison: Poison,
}
owner!(WilySituation, "the situation");

/// One of WILY_ASSUME_*.
pub type WilyAssumption = u32;

/// The belief is false, whatever its keys say.
pub const WILY_ASSUME_FALSE: WilyAssumption = 0;
/// The belief is true, whatever its keys say.
pub const WILY_ASSUME_TRUE: WilyAssumption = 1;
/// Its keys decide.
pub const WILY_ASSUME_NOTHING: WilyAssumption = 2;

/// Makes a situation in which every key has its default, lists are empty and `self` is unset.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_create(
    library: Option<&WilyLibrary>,
    out_situation: Option<&mut MaybeUninit<*mut WilySituation>>,
) -> WilyStatus {
    create(out_situation, || {
        let library = enter(library)?.core.clone();
        Ok(WilySituation {
            core: Situation::new(&library),
            library,
            candidates: Vec::new(),
            values: Vec::new(),
            poison: Poison::default(),
        })
    })
}

/// Frees a situation.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_destroy(situation: Option<Box<WilySituation>>) {
    destroy(situation);
}

/// Goes back to the defaults, but keeps its units.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_reset(situation: Option<&mut WilySituation>) -> WilyStatus {
    guard(|| enter(situation).map(|mut situation| situation.core.reset()))
}

/// Writes a key of any type but a list. A question has that answer whatever its arguments.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_set(
    situation: Option<&mut WilySituation>,
    key: WilyKey,
    value: Option<&WilyValue>,
) -> WilyStatus {
    guard(|| Ok(enter(situation)?.core.set_value(key.get()?, required(value, "`value`")?.get()?)?))
}

/// Replaces the candidates of a list, over which `for_each` actions are costed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_situation_set_list(
    situation: Option<&mut WilySituation>,
    key: WilyKey,
    candidates: *const WilyCandidate,
    count: usize,
) -> WilyStatus {
    guard(|| {
        let situation = &mut *enter(situation)?;
        // SAFETY: the header requires an array of that length.
        unsafe { candidate_list(candidates, count, &mut situation.candidates) }?;
        Ok(situation.core.set_list(key.get()?, &situation.candidates)?)
    })
}

/// As wily_situation_set_list, with `values` as wily_key_set_list_with_fields takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_situation_set_list_with_fields(
    situation: Option<&mut WilySituation>,
    key: WilyKey,
    candidates: *const WilyCandidate,
    count: usize,
    values: *const WilyValue,
    value_count: usize,
) -> WilyStatus {
    guard(|| {
        let situation = &mut *enter(situation)?;
        // SAFETY: the header requires arrays of those lengths.
        unsafe {
            candidate_list(candidates, count, &mut situation.candidates)?;
            value_list(values, value_count, &mut situation.values)?;
        }
        Ok(situation.core.set_list_with_fields(key.get()?, &situation.candidates, &situation.values)?)
    })
}

/// Sets `self`.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_set_position(
    situation: Option<&mut WilySituation>,
    position: WilyVec3,
) -> WilyStatus {
    guard(|| Ok(enter(situation)?.core.set_position(position)?))
}

/// Says how many of the host's units make a metre. The default is 1.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_set_units_per_metre(
    situation: Option<&mut WilySituation>,
    units: f32,
) -> WilyStatus {
    guard(|| Ok(enter(situation)?.core.set_units_per_metre(units)?))
}

/// Says which way is up, which a `ring` and a `disc` lie level across. The default is Y.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_set_up_axis(
    situation: Option<&mut WilySituation>,
    up_axis: WilyAxis,
) -> WilyStatus {
    guard(|| {
        enter(situation)?.core.set_up_axis(up_axis_of(up_axis)?);
        Ok(())
    })
}

/// Makes the belief of that name true or false wherever it is read, or lets its keys decide again.
#[unsafe(no_mangle)]
pub extern "C" fn wily_situation_assume(
    situation: Option<&mut WilySituation>,
    belief: WilyText,
    assumption: WilyAssumption,
) -> WilyStatus {
    guard(|| {
        let situation = &mut *enter(situation)?;
        let truths =
            [(WILY_ASSUME_FALSE, Some(false)), (WILY_ASSUME_TRUE, Some(true)), (WILY_ASSUME_NOTHING, None)];
        let belief = situation.library.belief(belief.get("`belief`")?)?;
        Ok(situation.core.assume(belief, choose(assumption, "`assumption`", &truths)?)?)
    })
}
