//! The viewer's server, attached to a game in this process.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ai_core::{Library, World, WorldSettings};
use ai_debug::{Debugger, Recorder, RecorderSettings};
use serde_json::{Value, json};

use crate::support::Folder;
use crate::view::Viewer;

/// It plays until it is dropped, a frame each millisecond.
struct Game {
    thread: Option<JoinHandle<()>>,
    is_over: Arc<AtomicBool>,
}

/// `frame` plays one.
fn attach(
    agents: u64,
    options: &[&str],
    mut frame: impl FnMut(&mut World) + Send + 'static,
) -> (Game, Viewer) {
    let library = Library::from_yaml("{ wily: 1, trees: { idler: { finish: failure } } }").unwrap();
    let (brain, mut debugger) = (library.brain("idler").unwrap(), Debugger::default());
    let mut world = World::new(library, WorldSettings::default()).unwrap();
    (0..agents).for_each(|entity| _ = world.spawn(brain, entity).unwrap());
    debugger.recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(400 * agents)));
    let (address, token) =
        (debugger.listen(0).unwrap().to_string(), debugger.channel.token().unwrap().to_owned());
    let is_over = Arc::new(AtomicBool::new(false));
    let has_ended = is_over.clone();
    let thread = std::thread::spawn(move || {
        while !has_ended.load(Ordering::Relaxed) {
            debugger.update(&mut world).unwrap();
            frame(&mut world);
            std::thread::sleep(Duration::from_millis(1));
        }
    });
    let viewer = Viewer::of(&Folder::new(), &[&["--attach", &address, "--token", &token], options].concat());
    (Game { thread: Some(thread), is_over }, viewer)
}

impl Drop for Game {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        self.thread.take().unwrap().join().unwrap();
    }
}

#[track_caller]
fn session_where(viewer: &Viewer, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let began = Instant::now();
    loop {
        match viewer.get("session") {
            session if is_wanted(&session) => return session,
            session => assert!(began.elapsed() < Duration::from_secs(120), "{session}"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The first and the last.
fn ticks(session: &Value) -> Option<[u64; 2]> {
    let clock = session["clock"].as_array()?;
    Some([clock.first()?["tick"].as_u64()?, clock.last()?["tick"].as_u64()?])
}

#[test]
fn only_the_latest_findings_are_fetched_and_the_page_is_told_how_many_there_are() {
    let mut frames = [0.0, 6.0, 0.0].into_iter();
    let (_game, viewer) =
        attach(1500, &[], move |world| frames.next().into_iter().for_each(|dt| world.step(dt).unwrap()));
    let session = session_where(&viewer, |session| session["notices"] != json!([]));
    assert_eq!(session["notices"], json!([{ "kind": "findings_left_out", "shown": 1000, "total": 1500 }]));
    assert_eq!(viewer.get("findings")["total"], 1000);
}

#[test]
fn the_oldest_past_is_dropped_but_not_what_is_to_be_kept_or_is_being_looked_at() {
    let (_game, viewer) = attach(1, &["--keep", "10"], |world| world.step(0.1).unwrap());
    let [first, _] = ticks(&session_where(&viewer, |session| ticks(session).is_some())).unwrap();
    let cut = session_where(&viewer, |session| ticks(session).is_some_and(|[from, _]| from > first));
    let [from, to] = ticks(&cut).unwrap();
    assert!(to - from >= 100 && cut["opening"] == 0 && cut["notices"] == json!([]), "{cut}");

    let in_view = viewer.get("frame")["at"]["tick"].as_u64().unwrap();
    let question = format!("frame?agent=0v1&tick={in_view}");
    let answer = viewer.get(&question);
    session_where(&viewer, |session| ticks(session).is_some_and(|[_, to]| to > in_view + 1500));
    assert_eq!(viewer.get(&question)["snapshot"]["micros"], answer["at"]["micros"]);
    viewer.get("frame");
    session_where(&viewer, |session| ticks(session).is_some_and(|[from, _]| from > in_view));
}
