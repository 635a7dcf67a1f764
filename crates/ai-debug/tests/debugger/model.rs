use ai_core::Library;
use ai_debug::{ChannelOrigin, DebugErrorKind, DebugModel, DebugOrigin, Debugger, LocalOrigin};

use crate::support::{Stage, VILLAGE};

/// Lends the world to a panel's call, directly or through a channel's bytes.
fn through<T>(stage: &mut Stage, is_remote: bool, call: impl FnOnce(&mut dyn DebugOrigin) -> T) -> T {
    let mut debugger = Debugger::default();
    (debugger.channel.enabled, debugger.channel.grants_control) = (true, true);
    if !is_remote {
        return call(&mut debugger.origin(&mut stage.world));
    }
    call(&mut ChannelOrigin::new("", |request: &[u8]| {
        let mut reply = Vec::new();
        debugger.handle(&mut stage.world, request, &mut reply);
        Ok(reply)
    }))
}

/// The model after each thing that a person does.
fn session(is_remote: bool) -> Vec<DebugModel> {
    let (mut stage, mut model, mut seen) = (Stage::new(VILLAGE, "guard"), DebugModel::default(), Vec::new());
    let (agent, flee) = (stage.agent, 1);
    stage.spawn(2, [0.0; 3]);
    stage.step();
    through(&mut stage, is_remote, |origin| model.select(origin, Some(agent))).unwrap();
    assert_eq!((model.roster().total, &*model.outline().unwrap().nodes[flee as usize].label), (2, "flee"));
    seen.push(model.clone());

    through(&mut stage, is_remote, |origin| model.toggle_breakpoint(origin, "guard", flee)).unwrap();
    through(&mut stage, is_remote, |origin| model.write_key(origin, "health", "10")).unwrap();
    assert_eq!(stage.step(), ["0 stop rest"]);
    through(&mut stage, is_remote, |origin| model.refresh(origin)).unwrap();
    assert_eq!((model.breakpoints().hits[0].agent, model.breakpoints().hits[0].node_id), (agent, flee));
    seen.push(model.clone());

    through(&mut stage, is_remote, |origin| model.resume(origin, Some(agent))).unwrap();
    assert_eq!((stage.step(), model.breakpoints().set.len()), (vec!["0 start flee".to_owned()], 1));
    through(&mut stage, is_remote, |origin| model.toggle_breakpoint(origin, "guard", flee)).unwrap();
    assert!(model.breakpoints().set.is_empty());
    seen.push(model.clone());

    stage.world.despawn(agent).unwrap();
    through(&mut stage, is_remote, |origin| model.refresh(origin)).unwrap();
    assert_eq!((model.view.selected, model.snapshot(), model.roster().total), (None, None, 1));
    seen.push(model);
    seen
}

#[test]
fn the_model_is_the_same_over_a_local_world_and_over_a_channel() {
    assert_eq!(session(true), session(false));
}

#[test]
fn it_marks_the_rows_that_have_just_changed() {
    let (mut stage, mut model) = (Stage::new(VILLAGE, "guard"), DebugModel::default());
    model.select(&mut LocalOrigin::read_only(&stage.world), Some(stage.agent)).unwrap();
    stage.set("coins", 4);
    (0..2).for_each(|_| model.refresh(&mut LocalOrigin::read_only(&stage.world)).unwrap());
    let changed = model.snapshot().unwrap().rows.iter().filter(|row| model.has_changed(row));
    assert_eq!(changed.map(|row| &*row.name).collect::<Vec<_>>(), ["coins"]);
}

#[test]
fn a_reload_fetches_the_outline_again() {
    let (mut stage, mut model) = (Stage::new(VILLAGE, "guard"), DebugModel::default());
    model.select(&mut LocalOrigin::read_only(&stage.world), Some(stage.agent)).unwrap();
    stage.world.reload(&Library::from_yaml(&VILLAGE.replace("name: hunt", "name: chase")).unwrap()).unwrap();
    model.refresh(&mut LocalOrigin::read_only(&stage.world)).unwrap();
    assert_eq!(model.outline().unwrap().nodes[2].label, "chase");
}

#[test]
fn a_lost_connection_leaves_the_last_picture() {
    let (stage, mut model) = (Stage::new(VILLAGE, "guard"), DebugModel::default());
    model.select(&mut LocalOrigin::read_only(&stage.world), Some(stage.agent)).unwrap();
    let (before, mut lost) =
        (model.clone(), ChannelOrigin::new("", |_: &[u8]| Err(std::io::ErrorKind::BrokenPipe.into())));
    assert_eq!(model.select(&mut lost, None).unwrap_err().kind, DebugErrorKind::Unreachable);
    assert_eq!(model, before);
}
