//! What the host does after a step has that step's tick in the records. These tell it apart from what agents decided.

use ai_core::internal::Input;
use ai_diagnosis::{Event, Record, StopReason};

/// Whether the first record still to come may be the work of the host's inputs before the next step.
pub(super) fn may_be_caused_by<'a>(event: &Event, mut inputs: impl Iterator<Item = &'a Input>) -> bool {
    !is_decided(event) && inputs.any(makes_records)
}

/// How many of a tick's records come before those of the host's inputs for the next step.
pub(super) fn count_before<'a>(records: &[Record], inputs: impl Iterator<Item = &'a Input>) -> usize {
    let inputs: Vec<&Input> = inputs.filter(|input| makes_records(input)).collect();
    let decided = match inputs.iter().any(|input| matches!(input, Input::Restore { .. })) {
        // The agents of a save arrive with records of starts.
        true => 0,
        false => records.iter().rposition(|record| is_decided(&record.event)).unwrap_or(0),
    };
    let directed = records[decided..].iter().position(|record| is_directed(&record.event));
    directed.filter(|_| !inputs.is_empty()).map_or(records.len(), |place| decided + place)
}

/// Whether only a think makes it.
fn is_decided(event: &Event) -> bool {
    use Event::{Chose, Marker, Planned, Searched, Started, Stopped};
    matches!(
        event,
        Chose { .. } | Started { .. } | Stopped { .. } | Planned { .. } | Searched { .. } | Marker { .. }
    ) && !is_directed(event)
}

/// Whether only the host does that to an agent that is there.
fn is_directed(event: &Event) -> bool {
    use StopReason::{BrainChanged, Despawned, Reloaded};
    matches!(
        event,
        Event::Stopped { reason: BrainChanged | Despawned | Reloaded, .. }
            | Event::Despawned
            | Event::BrainChanged { .. }
            | Event::Paused
            | Event::Unpaused
            | Event::Resumed
    )
}

fn makes_records(input: &Input) -> bool {
    matches!(
        input,
        Input::Spawn { .. }
            | Input::Despawn { .. }
            | Input::SetBrain { .. }
            | Input::OverrideBrain { .. }
            | Input::EndOverride { .. }
            | Input::SetPaused { .. }
            | Input::Resume { .. }
            | Input::Reload { .. }
            | Input::Restore { .. }
    )
}
