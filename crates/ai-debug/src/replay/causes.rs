//! What the host does after a step has that step's tick in the records. These tell it apart from what agents decided.

use ai_core::internal::Input;
use ai_diagnosis::{Event, Record, StopReason};

/// Whether the first record still to come may be the work of the host's inputs before the next step.
pub(super) fn may_be_caused_by<'a>(event: &Event, mut inputs: impl Iterator<Item = &'a Input>) -> bool {
    !is_decided(event) && inputs.any(|input| can_make(input, event))
}

/// How many of a tick's records come before those of the host's inputs for the next step.
pub(super) fn count_before<'a>(records: &[Record], inputs: impl Iterator<Item = &'a Input>) -> usize {
    let inputs: Vec<&Input> = inputs.filter(|input| makes_records(input) || takes_claims(input)).collect();
    let decided = match inputs.iter().any(|input| matches!(input, Input::Restore { .. })) {
        // The agents of a save arrive with records of starts.
        true => 0,
        false => records.iter().rposition(|record| is_decided(&record.event)).unwrap_or(0),
    };
    let is_theirs = |event| is_directed(event) && inputs.iter().any(|input| can_make(input, event));
    records[decided..]
        .iter()
        .position(|record| is_theirs(&record.event))
        .map_or(records.len(), |place| decided + place)
}

/// Whether only a think makes it.
fn is_decided(event: &Event) -> bool {
    use Event::{
        Chose, ChosePoint, Delivered, Expired, Marker, Missed, Planned, Searched, SightExpired, Started,
        Stopped,
    };
    matches!(
        event,
        Chose { .. }
            | ChosePoint { .. }
            | Started { .. }
            | Stopped { .. }
            | Planned { .. }
            | Searched { .. }
            | Marker { .. }
            | Delivered { .. }
            | Missed { .. }
            | Expired { .. }
            | SightExpired
    ) && !is_directed(event)
}

/// Whether only the host does that to an agent that is there.
fn is_directed(event: &Event) -> bool {
    use StopReason::{BrainChanged, ClaimLost, Despawned, Reloaded};
    matches!(
        event,
        Event::Stopped { reason: BrainChanged | ClaimLost | Despawned | Reloaded, .. }
            | Event::Despawned
            | Event::BrainChanged { .. }
            | Event::Paused
            | Event::Unpaused
            | Event::Resumed
    )
}

fn can_make(input: &Input, event: &Event) -> bool {
    match event {
        Event::Stopped { reason: StopReason::ClaimLost, .. } => takes_claims(input),
        // A node that loses its claim takes up a result that has been reported.
        Event::Finished { .. } | Event::WaitEnded { .. } => takes_claims(input) || makes_records(input),
        _ => makes_records(input),
    }
}

fn takes_claims(input: &Input) -> bool {
    matches!(input, Input::Seize(_) | Input::SetGroup { .. } | Input::RemoveGroup { .. })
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
