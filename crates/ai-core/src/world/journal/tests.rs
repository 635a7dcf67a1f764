use glam::Vec3;
use proptest::prelude::*;

use super::{InputDecoder, InputEncoder};
use crate::value::{AgentId, EntityId, KeyId, Ticket, Value};
use crate::world::{Input, Outcome};

/// Numbers on both sides of what the short forms can hold.
fn number() -> impl Strategy<Value = u32> {
    prop_oneof![0..3u32, 250..260u32, 65_530..65_540u32, any::<u32>()]
}

fn input() -> impl Strategy<Value = Input> {
    let point = || [-1e3f32..1e3, 0.0..1e-3, 1.0..1.0001].prop_map(Vec3::from);
    let value = prop_oneof![
        Just(Value::Unset),
        any::<bool>().prop_map(Value::Bool),
        any::<i32>().prop_map(Value::Int),
        (-1e9f32..1e9).prop_map(Value::Float),
        point().prop_map(Value::Vec3),
    ];
    prop_oneof![
        (number(), number(), number(), value).prop_map(|(slot, count, key, value)| {
            Input::Set { owner: AgentId { slot, count }.into(), key: KeyId(key), value }
        }),
        (number(), number(), prop_oneof![Just(Outcome::Success), Just(Outcome::Failure)])
            .prop_map(|(slot, count, outcome)| Input::Finish { ticket: Ticket { slot, count }, outcome }),
        (number(), point(), point()).prop_map(|(entity, position, facing)| {
            Input::SetPose { entity: EntityId(entity.into()), position, facing }
        }),
        (number(), number(), prop_oneof![any::<u64>(), (0..64).prop_map(|bit| 1u64 << bit)], 1..3u32)
            .prop_map(|(key, tile, members, tiles)| Input::UnchangedForAgents {
                key: KeyId(key),
                first: tile.wrapping_mul(64),
                members,
                tiles
            }),
        any::<u64>().prop_map(|micros| Input::Step { micros }),
    ]
}

proptest! {
    #[test]
    fn inputs_read_back_as_written(inputs in prop::collection::vec(input(), 0..40)) {
        let (mut encoder, mut decoder, mut bytes) = (InputEncoder::default(), InputDecoder::default(), Vec::new());
        inputs.iter().for_each(|input| encoder.encode(input, &mut bytes));
        let mut rest = &bytes[..];
        for input in inputs {
            prop_assert_eq!(decoder.decode(&mut rest), Ok(input));
        }
        prop_assert!(rest.is_empty());
    }

    #[test]
    fn any_bytes_are_an_input_or_refused(tag in any::<u8>(), tail in prop::collection::vec(any::<u8>(), 0..40)) {
        let bytes = [&[tag][..], &tail].concat();
        let mut rest = &bytes[..];
        prop_assert!(InputDecoder::default().decode(&mut rest).is_err() || rest.len() < bytes.len());
    }
}

#[test]
fn a_small_move_costs_a_quarter_of_a_whole_pose() {
    let pose =
        |x| Input::SetPose { entity: EntityId(7), position: Vec3::new(x, 2.0, 300.0), facing: Vec3::X };
    let (mut encoder, mut bytes) = (InputEncoder::default(), Vec::new());
    encoder.encode(&pose(100.0), &mut Vec::new());
    encoder.encode(&pose(100.05), &mut bytes);
    assert_eq!(bytes.len(), 24 / 4);
}
