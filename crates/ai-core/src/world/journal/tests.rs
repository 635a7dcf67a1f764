use glam::Vec3;
use proptest::prelude::*;

use super::{InputDecoder, InputEncoder, Journaling};
use crate::value::{AgentId, EntityId, KeyId, Ticket, Value, ValueType, cell};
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

fn encoded(encoder: &mut InputEncoder, mut inputs: &[Input]) -> Vec<u8> {
    let mut bytes = Vec::new();
    while !inputs.is_empty() {
        inputs = &inputs[encoder.encode(inputs, &mut bytes).0..];
    }
    bytes
}

/// Debug output tells -0 from 0, which equality does not. Returns the size.
fn assert_reads_back(inputs: &[Input]) -> usize {
    let (bytes, mut read) = (encoded(&mut InputEncoder::default(), inputs), Vec::new());
    InputDecoder::default().decode(&bytes, |input| read.push(input)).unwrap();
    assert_eq!(format!("{read:?}"), format!("{inputs:?}"));
    bytes.len()
}

proptest! {
    #[test]
    fn inputs_read_back_as_written(inputs in prop::collection::vec(input(), 0..40)) {
        assert_reads_back(&inputs);
    }

    #[test]
    fn poses_of_any_numbers_read_back_as_written(
        poses in prop::collection::vec((0..3u64, prop::array::uniform6(any::<f32>())), 0..60),
    ) {
        let pose = |&(entity, [x, y, z, facing @ ..]): &(u64, [f32; 6])| Input::SetPose {
            entity: EntityId(entity.wrapping_neg()),
            position: Vec3::new(x, y, z),
            facing: facing.into(),
        };
        assert_reads_back(&Vec::from_iter(poses.iter().map(pose)));
    }

    #[test]
    fn packed_writes_read_back_as_written(writes in prop::collection::vec((number(), number(), any::<i16>()), 0..30)) {
        let (key, mut journaling) = (KeyId(300), Journaling { is_on: true, ..Journaling::default() });
        let writes = writes.iter().map(|&(slot, count, value)| (AgentId { slot, count }, Value::Int(value.into())));
        journaling.writes(key, ValueType::Int, writes.clone().map(|(agent, value)| (agent, cell::encode(value)[0])));
        let (bytes, mut read) = (encoded(&mut InputEncoder::default(), &journaling.journal.inputs), Vec::new());
        InputDecoder::default().decode(&bytes, |input| read.push(input)).unwrap();
        prop_assert_eq!(read, Vec::from_iter(writes.map(|(agent, value)| Input::Set { owner: agent.into(), key, value })));
    }

    #[test]
    fn any_bytes_give_few_inputs_or_are_refused(
        tag in prop_oneof![any::<u8>(), 0xf0..=0xfau8],
        tail in prop::collection::vec(prop_oneof![any::<u8>(), 0..12u8], 0..60),
    ) {
        let mut count = 0;
        _ = InputDecoder::default().decode(&[&[tag][..], &tail].concat(), |_| count += 1);
        prop_assert!(count <= 3 * (tail.len() + 1));
    }
}

/// The mean size of a pose, for 20 entities over five seconds. `advance` is given the frame and a random number.
fn bytes_a_pose(advance: impl Fn(&mut Vec3, &mut Vec3, u32, f32) -> bool) -> f32 {
    let start = |number: u64| {
        let angle = number as f32 + 0.5;
        (
            Vec3::new(40.0 + 13.7 * angle, 2.0, -70.3 * angle),
            Vec3::new(libm::cosf(angle), 0.0, libm::sinf(angle)),
        )
    };
    let (mut bodies, mut inputs) = (Vec::from_iter((0..20).map(start)), Vec::new());
    for frame in 0..300 {
        for (entity, (position, facing)) in (0..).zip(&mut bodies) {
            let random = (crate::value::mix(entity, frame.into()) >> 40) as f32 / (1 << 24) as f32;
            if advance(position, facing, frame, random) {
                inputs.push(Input::SetPose {
                    entity: EntityId(entity * 1000),
                    position: *position,
                    facing: *facing,
                });
            }
        }
    }
    assert_reads_back(&inputs) as f32 / inputs.len() as f32
}

#[test]
fn a_pose_of_24_bytes_takes_a_few_however_it_moves() {
    let turn = |facing: &mut Vec3, by: f32| *facing = (*facing + facing.cross(Vec3::Y) * by).normalize();
    let walk = |position: &mut Vec3, facing: &Vec3, speed: f32| {
        *position += *facing * speed / 60.0;
        true
    };
    let sizes = [
        ("in a line", 1.2, bytes_a_pose(|position, facing, _, _| walk(position, facing, 3.0))),
        (
            "faster and faster",
            1.5,
            bytes_a_pose(|position, facing, frame, _| walk(position, facing, frame as f32)),
        ),
        (
            "by fits and starts",
            2.0,
            bytes_a_pose(|position, facing, _, random| random < 0.7 && walk(position, facing, 3.0)),
        ),
        (
            "in frames of uneven length",
            3.0,
            bytes_a_pose(|position, facing, _, random| walk(position, facing, 3.0 + random / 3.0)),
        ),
        (
            "from corner to corner",
            2.0,
            bytes_a_pose(|position, facing, _, random| {
                if random < 0.02 {
                    turn(facing, 1.0);
                }
                walk(position, facing, 3.0)
            }),
        ),
        (
            "towards a point",
            3.0,
            bytes_a_pose(|position, facing, _, _| {
                *facing = (Vec3::new(100.0, 2.0, -300.0) - *position).normalize();
                walk(position, facing, 3.0)
            }),
        ),
        (
            "in a circle",
            3.0,
            bytes_a_pose(|position, facing, _, _| {
                turn(facing, 0.02);
                walk(position, facing, 3.0)
            }),
        ),
        (
            "at random",
            8.0,
            bytes_a_pose(|position, facing, _, random| {
                turn(facing, (random - 0.5) / 5.0);
                walk(position, facing, 3.0)
            }),
        ),
    ];
    assert!(sizes.iter().all(|(_, most, size)| size <= most), "{sizes:#?}");
}
