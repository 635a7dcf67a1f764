use ai_debug::{
    AgentStatus, AreaQuery, Breakpoint, ChannelOrigin, DebugErrorKind, DebugMessage, DebugOrigin, DebugReply,
    Debugger, FindingQuery, GameplayDebugger, LocalOrigin, MAX_REQUEST_BYTES, RecordQuery, RosterQuery,
    RowKind,
};

use crate::support::{FICKLE, Stage, VILLAGE, flap};

const TOKEN: &str = "sesame";

fn open() -> Debugger {
    let mut debugger = Debugger::default();
    (debugger.channel.enabled, debugger.channel.grants_control) = (true, true);
    debugger.channel.set_token(TOKEN).unwrap();
    debugger
}

fn write_health(stage: &Stage) -> DebugMessage {
    DebugMessage::WriteKey { agent: stage.agent, key: "health".into(), value: "1".into() }
}

/// The reply's bytes, from a channel that must leave the world as it is.
fn harmless(debugger: &mut Debugger, stage: &mut Stage, request: &[u8]) -> Vec<u8> {
    let (before, mut reply) = (stage.world.state_hash(), vec![0xAA]);
    debugger.handle(&mut stage.world, request, &mut reply);
    assert_eq!((stage.world.state_hash(), stage.world.traps().count()), (before, 0));
    reply
}

fn refusal(debugger: &mut Debugger, stage: &mut Stage, request: &[u8]) -> DebugErrorKind {
    let reply = harmless(debugger, stage, request);
    assert!(reply.capacity() < 1024);
    DebugReply::decode(&reply).unwrap_err().kind
}

#[test]
fn a_disabled_channel_answers_garbage_and_a_valid_request_alike() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), Debugger::default());
    debugger.channel.grants_control = true;
    for request in [
        write_health(&stage).encode("").unwrap(),
        DebugMessage::Status.encode("").unwrap(),
        b"garbage".into(),
        vec![],
    ] {
        assert_eq!(harmless(&mut debugger, &mut stage, &request), [0_u8; 0]);
    }
    debugger.update(&mut stage.world).unwrap();
    assert!(!stage.world.is_journaling() && debugger.address().is_none());
}

#[test]
fn truncated_oversized_wrong_version_and_wrong_token_requests_are_refused() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), open());
    let message = write_health(&stage);
    let (good, mut refusal) =
        (message.encode(TOKEN).unwrap(), |request: &[u8]| refusal(&mut debugger, &mut stage, request));
    for length in 0..good.len() {
        assert_eq!(refusal(&good[..length]), DebugErrorKind::Truncated);
    }
    let patched = |place: usize, bytes: &[u8]| [&good[..place], bytes, &good[place + bytes.len()..]].concat();
    assert_eq!(refusal(&patched(0, b"HTTP")), DebugErrorKind::Malformed);
    assert_eq!(refusal(&patched(4, &[2, 0])), DebugErrorKind::WrongVersion);
    assert_eq!(refusal(&patched(6, &[0xFF; 6])), DebugErrorKind::Oversized);
    assert_eq!(refusal(&patched(8, &60_000_u32.to_le_bytes())), DebugErrorKind::Truncated);
    assert_eq!(refusal(&[&good[..], &vec![b' '; MAX_REQUEST_BYTES]].concat()), DebugErrorKind::Oversized);
    assert_eq!(refusal(&[&good[..], b" "].concat()), DebugErrorKind::Malformed);
    for token in ["", "sesam", "sesamE", "sesame!"] {
        assert_eq!(refusal(&message.encode(token).unwrap()), DebugErrorKind::WrongToken);
    }
}

#[test]
fn a_request_at_the_limit_is_read_and_its_refusal_is_short() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), open());
    let agent = stage.agent;
    let request = |length| {
        DebugMessage::WriteKey { agent, key: "health".into(), value: "x".repeat(length) }.encode(TOKEN)
    };
    let room = MAX_REQUEST_BYTES - request(0).unwrap().len();
    assert_eq!(request(room + 1).unwrap_err().kind, DebugErrorKind::Oversized);
    let error =
        DebugReply::decode(&harmless(&mut debugger, &mut stage, &request(room).unwrap())).unwrap_err();
    assert_eq!(error.kind, DebugErrorKind::Invalid);
    assert!(error.message.starts_with("the key `health` takes") && error.message.len() < 20_000);
}

#[test]
fn a_reply_that_claims_more_than_the_limit_is_refused() {
    let claiming = |length: usize| {
        let header = [&b"WILY"[..], &[1, 0, 0, 0], &(length as u32 - 12).to_le_bytes()].concat();
        DebugReply::decode(&header).unwrap_err().kind
    };
    assert_eq!(claiming(32 << 20), DebugErrorKind::Truncated);
    assert_eq!(claiming((32 << 20) + 1), DebugErrorKind::Oversized);
}

#[test]
fn no_damage_to_a_request_panics_or_gets_past_a_read_only_channel() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), open());
    debugger.channel.grants_control = false;
    stage.watch_intruder([1.0, 0.0, 0.0]);
    let messages = [
        write_health(&stage),
        DebugMessage::Snapshot { agent: stage.agent },
        DebugMessage::Draw(GameplayDebugger::default()),
        DebugMessage::Positions(AreaQuery::default()),
    ];
    for good in messages.map(|message| message.encode(TOKEN).unwrap()) {
        for (place, byte) in
            (0..good.len()).flat_map(|place| [0, b'0', b'9', b'-', b'[', 0xFF].map(|byte| (place, byte)))
        {
            let mut request = good.clone();
            request[place] = byte;
            assert!(!harmless(&mut debugger, &mut stage, &request).is_empty());
        }
    }
}

#[test]
fn it_is_read_only_unless_the_host_grants_control() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), open());
    debugger.channel.grants_control = false;
    let changes = [
        write_health(&stage),
        DebugMessage::SetBreakpoint(Breakpoint::new("guard", "hunt")),
        DebugMessage::ClearBreakpoint { id: ai_debug::BreakpointId(1) },
        DebugMessage::Resume { agent: None },
    ];
    for message in changes {
        assert_eq!(
            refusal(&mut debugger, &mut stage, &message.encode(TOKEN).unwrap()),
            DebugErrorKind::ReadOnly
        );
    }
}

#[test]
fn a_request_is_a_header_a_token_and_json() {
    let request = DebugMessage::Outline { brain: "guard".into() }.encode("key").unwrap();
    assert_eq!(request, b"WILY\x01\x00\x03\x00\x1d\x00\x00\x00key{\"outline\":{\"brain\":\"guard\"}}");
}

#[test]
fn every_answer_over_the_channel_equals_the_local_one() {
    let (mut stage, mut debugger) = (Stage::new(VILLAGE, "guard"), open());
    debugger.update(&mut stage.world).unwrap();
    stage.watch_intruder([7.7, 0.1, 0.3]);
    stage.set("hunger", 77.7).step();
    debugger.update(&mut stage.world).unwrap();
    let mut view = GameplayDebugger::default();
    (view.style.categories, view.selected) = (ai_debug::DebugCategories::all(), Some(stage.agent));
    for message in [
        DebugMessage::Status,
        DebugMessage::Roster(RosterQuery::default()),
        DebugMessage::Positions(AreaQuery::default()),
        DebugMessage::Outline { brain: "guard".into() },
        DebugMessage::Snapshot { agent: stage.agent },
        DebugMessage::Draw(view),
        DebugMessage::Records(RecordQuery::default()),
        DebugMessage::Findings(FindingQuery::default()),
        DebugMessage::SetBreakpoint(Breakpoint::new("guard", "hunt").when("hurt")),
        DebugMessage::Breakpoints,
        DebugMessage::Resume { agent: None },
    ] {
        let local = debugger.origin(&mut stage.world).ask(&message).unwrap();
        let mut remote = ChannelOrigin::new(TOKEN, |request: &[u8]| {
            let mut reply = Vec::new();
            debugger.handle(&mut stage.world, request, &mut reply);
            Ok(reply)
        });
        assert_eq!(remote.ask(&message), Ok(local));
    }
}

#[test]
fn a_key_of_each_type_is_written_from_the_text_that_its_row_shows() {
    let mut stage = Stage::new(VILLAGE, "guard");
    let writes = [
        ("health", "2.5"),
        ("coins", "-3"),
        ("has_food", "true"),
        ("target", "18446744073709551615"),
        ("last_seen", "[1, 0.5, -2]"),
        ("stance", "alert"),
        ("hunger", "unset"),
    ];
    for (key, text) in writes {
        LocalOrigin::with_control(&mut stage.world).write_key(stage.agent, key, text).unwrap();
        assert_eq!(stage.row(RowKind::Key, key).value, text);
    }
    let (before, mut origin) = (stage.snapshot(), LocalOrigin::with_control(&mut stage.world));
    let mut refusal = |key, text| origin.write_key(stage.agent, key, text).unwrap_err().message;
    assert_eq!(refusal("stance", "angry"), "the key `stance` takes calm, alert or unset, not `angry`");
    assert_eq!(refusal("health", "NaN"), "the key `health` must be finite, not NaN");
    assert!(refusal("helth", "1").contains("did you mean `health`"));
    assert_eq!(stage.snapshot(), before);
}

#[test]
fn the_roster_is_paged_and_filtered() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), open());
    let steady = stage.world.library().brain("steady").unwrap();
    let crowd: Vec<_> = (0..1500)
        .map(|place| stage.world.spawn_named(steady, 10_000 + place, &format!("Extra {place}")).unwrap())
        .collect();
    flap(&mut stage, &mut debugger);
    stage.world.set_paused(crowd[7], true).unwrap();
    let mut origin = debugger.origin(&mut stage.world);
    let mut roster = |change: fn(&mut RosterQuery)| {
        let mut query = RosterQuery::default();
        change(&mut query);
        let page = origin.roster(&query).unwrap();
        (page.total, page.items.len(), page.items[0].id)
    };
    assert_eq!(roster(|_| {}), (1501, 100, stage.agent));
    assert_eq!(roster(|query| (query.offset, query.limit) = (3, u32::MAX)), (1501, 1000, crowd[2]));
    assert_eq!(roster(|query| query.search = "TRA 149".into()), (11, 11, crowd[149]));
    assert_eq!(roster(|query| query.search = "10005".into()), (1, 1, crowd[5]));
    assert_eq!(roster(|query| query.search = "9v1".into()), (1, 1, crowd[8]));
    assert_eq!(roster(|query| query.brain = Some("steady".into())), (1500, 100, crowd[0]));
    assert_eq!(roster(|query| query.action = Some("left".into())), (1, 1, stage.agent));
    assert_eq!(roster(|query| query.symptom = Some("flapping".into())), (1, 1, stage.agent));
    assert_eq!(roster(|query| query.status = Some(AgentStatus::Paused)), (1, 1, crowd[7]));
}

#[test]
fn positions_are_those_in_a_box_and_are_sampled_evenly() {
    let mut stage = Stage::new(FICKLE, "steady");
    (0..100_u8).for_each(|metres| _ = stage.spawn(10 + u64::from(metres), [f32::from(metres), 0.0, 0.0]));
    let mut query = AreaQuery::default();
    (query.within, query.limit) = (Some([[10.0, -1.0, -1.0], [49.0, 1.0, 1.0]]), 4);
    let page = LocalOrigin::read_only(&stage.world).positions(query).unwrap();
    assert_eq!(
        (page.total, page.items.iter().map(|agent| agent.position[0]).collect()),
        (40, vec![10.0, 20.0, 30.0, 40.0])
    );
}

#[test]
fn a_position_says_which_action_is_running() {
    let mut stage = Stage::new(FICKLE, "steady");
    let agent = stage.spawn(10, [1.0, 0.0, 0.0]);
    stage.step();
    let mut origin = LocalOrigin::read_only(&stage.world);
    let (actions, placed) =
        (origin.status().unwrap().actions, origin.positions(AreaQuery::default()).unwrap());
    let action = placed.items.iter().find(|placed| placed.id == agent).unwrap().action.unwrap();
    assert_eq!(Some(actions[action as usize].clone()), origin.snapshot(agent).unwrap().agent.action);
}

#[test]
fn records_since_a_tick_can_be_followed_page_by_page_with_none_lost_or_repeated() {
    let (mut stage, mut debugger) = (Stage::new(FICKLE, "fickle"), open());
    stage.spawn(2, [0.0; 3]);
    flap(&mut stage, &mut debugger);
    let (mut origin, mut query) = (debugger.origin(&mut stage.world), RecordQuery::default());
    (query.since, query.agent) = (10, Some(stage.agent));
    let whole = origin.records(query).unwrap().records;
    let starts = whole.iter().filter(|record| record.fields.event == "started");
    let starts: Vec<_> =
        starts.map(|record| (record.tick, record.fields.action.as_deref().unwrap())).collect();
    assert_eq!(starts, [(10, "right"), (11, "left")]);
    query.limit = 2;
    let mut followed = Vec::new();
    for _ in 0..whole.len() {
        let page = origin.records(query).unwrap();
        followed.extend(page.records);
        query = page.next;
    }
    assert_eq!(followed, whole);
    let findings = origin.findings(FindingQuery::default()).unwrap().items;
    assert_eq!(
        (&*findings[0].symptom, findings[0].agent, findings[0].ticks),
        ("flapping", stage.agent, [2, 11])
    );
}
