//! Writes the first inputs of each target into `corpus/`, from the repository's own files and from random games.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use ai_core::{Library, World};
use ai_debug::{DebugMessage, Recorder, RecorderSettings};
use ai_diagnosis::internal::{CappedWriter, Compression, LogWriter};
use ai_diagnosis::{ChunkKind, IndexedLog};
use serde_json::json;
use wily_fuzz::mutate::varint_width;
use wily_fuzz::{channel, expression, host, save};
use wily_tests::{Dice, Habits, Host, RandomAsset};

const FUZZ: &str = env!("CARGO_MANIFEST_DIR");

fn main() {
    let expressions = (0..).zip(expression::PLACES).map(|(place, (_, text))| {
        Library::load(&[expression::asset(place, text)]).unwrap_or_else(|error| panic!("{error}"));
        [&[place], text.as_bytes()].concat()
    });
    write("expression", expressions.collect());
    write("asset", assets());
    write("save", saves());
    write("log", logs());
    write("channel", requests());
    let noise = |seed| std::iter::repeat_n((), 600).scan(Dice::new(seed), |dice, ()| Some(dice.bits() as u8));
    write("c_calls", (0..200).map(|seed| noise(seed).collect()).collect());
}

fn write(target: &str, seeds: Vec<Vec<u8>>) {
    let folder = Path::new(FUZZ).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).unwrap();
    }
    println!("{target}: {} seeds", seeds.len());
}

/// The contents of the repository's files with one of those extensions.
fn files(extensions: &[&str]) -> Vec<Vec<u8>> {
    let (mut folders, mut found) = (vec![Path::new(FUZZ).join("..")], Vec::<PathBuf>::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir()
                && !["target", "node_modules", "corpus", ".git"].iter().any(|it| path.ends_with(it))
            {
                folders.push(path);
            } else if path.extension().is_some_and(|its| extensions.iter().any(|wanted| its == *wanted)) {
                found.push(path);
            }
        }
    }
    found.sort();
    found.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Those that are files, and those that the manual shows.
fn written_assets() -> Vec<String> {
    let mut texts = Vec::from_iter(files(&["yaml", "json"]).into_iter().flat_map(String::from_utf8));
    for page in files(&["md"]).into_iter().flat_map(String::from_utf8) {
        texts.extend(page.split("```").filter_map(|block| block.strip_prefix("yaml\n")).map(str::to_owned));
    }
    texts.retain(|text| text.contains("wily: 1") || text.contains(r#""wily":"#));
    texts
}

fn assets() -> Vec<Vec<u8>> {
    let mut texts = written_assets();
    texts.extend((0..4).map(|seed| RandomAsset::new(&mut Dice::new(seed)).source().text().to_owned()));
    let (keys, brain) = ("wily: 1\r\nkeys: { é: &a bool, b: *a }\r\n", "wily: 1\ntrees: { t: { until: é } }");
    texts.push(format!("{keys}\x0c{brain}"));
    let utf16 = format!("\u{feff}{keys}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([utf16]).collect()
}

fn saves() -> Vec<Vec<u8>> {
    let mut seeds = Vec::from_iter(files(&["save"]).iter().map(|save| [&[0, 0], &save[..]].concat()));
    for (number, game) in (0..).zip(save::games()) {
        let ways = [0, 1, 2, 8, 4, 2, 7, 10, 0];
        seeds
            .extend(ways.into_iter().zip(game.saves).map(|(way, save)| [&[number, way], &save[..]].concat()));
    }
    seeds
}

fn record(mut world: World, keyframe_bytes: Option<u64>, play: impl FnOnce(&mut World)) -> Vec<u8> {
    let mut settings = RecorderSettings::default();
    settings.keyframe_bytes = keyframe_bytes;
    let (mut recorder, mut log) = (Recorder::new(settings), Vec::new());
    recorder.start_ring(&mut world, usize::MAX).unwrap();
    play(&mut world);
    recorder.dump(&mut world, &mut log).unwrap();
    log
}

/// A log with no compression, and with the chunks that `edit` keeps.
fn unpack(log: &[u8], edit: impl Fn(ChunkKind, &mut [u8]) -> bool) -> Vec<u8> {
    let (mut log, mut copy) =
        (IndexedLog::open(Cursor::new(log)).unwrap(), LogWriter::new(Vec::new()).unwrap());
    copy.set_compression(Compression::None);
    for (index, chunk) in log.chunks().to_vec().into_iter().enumerate() {
        let mut payload = log.payload(index).unwrap().unwrap();
        if edit(chunk.kind, &mut payload) {
            copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
        }
    }
    copy.into_sink()
}

/// The same chunks in a capped file, after `lead` bytes that it has given up.
fn capped(log: &[u8], lead: usize) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = CappedWriter::new(&mut file, log.len() as u64 + 200);
    writer.append(0, &mut vec![0; lead]).unwrap();
    writer.append(lead as u64, &mut log[12..].to_vec()).unwrap();
    file.into_inner()
}

/// A log with no compression, whose keyframes each have their save in one piece.
fn in_pieces(log: &[u8]) -> Vec<u8> {
    let (mut log, mut copy) =
        (IndexedLog::open(Cursor::new(log)).unwrap(), LogWriter::new(Vec::new()).unwrap());
    copy.set_compression(Compression::None);
    for (index, chunk) in log.chunks().to_vec().into_iter().enumerate() {
        let payload = log.payload(index).unwrap().unwrap();
        if chunk.kind != ChunkKind::Keyframe {
            copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
            continue;
        }
        let after = |numbers| (0..numbers).fold(0, |start, _| start + varint_width(payload[start]));
        copy.write_chunk(chunk.kind, chunk.span, &[&payload[..after(3)], &[0]].concat()).unwrap();
        let piece = [&payload[after(1)..after(2)], &[0, 0, 1], &payload[after(3)..]].concat();
        copy.write_chunk(ChunkKind::KeyframePiece, chunk.span, &piece).unwrap();
    }
    copy.into_sink()
}

/// Moving agents who are written in bulk and think alike, so that its log has each of the short forms.
fn crowd_log() -> Vec<u8> {
    let text = "{ wily: 1, keys: { on: bool }, actions: { a: {}, b: {} }, trees: { t: { priority: [{ while: on, do: a }, { do: b }] } } }";
    let library = Library::from_yaml(text).unwrap();
    let (brain, key) = (library.brain("t").unwrap(), library.key::<bool>("on").unwrap());
    let mut world = World::new(library, Default::default()).unwrap();
    let agents = Vec::from_iter((0..10u64).map(|entity| world.spawn(brain, entity).unwrap()));
    record(world, None, |world| {
        for tick in 0..6u8 {
            let along = f32::from(tick);
            world
                .set_poses((0..3u64).map(|entity| (entity, [along, 0.0, along * along], [1.0, 0.0, along])))
                .unwrap();
            world.set_many(key, agents.iter().map(|&agent| (agent, tick % 2 == 0))).unwrap();
            world.step(0.1).unwrap();
        }
    })
}

fn logs() -> Vec<Vec<u8>> {
    let mut logs = files(&["wlog"]);
    logs.push(crowd_log());
    for seed in 0..6 {
        let (mut host, world) = Host::new(seed, Habits { reloads: seed == 0, ..Habits::ALL });
        logs.push(record(world, None, |world| (0..150).for_each(|_| drop(host.play(world)))));
    }
    let small = written_assets().into_iter().filter(|text| text.len() < 1200);
    for (number, library) in small.flat_map(|text| Library::from_yaml(&text)).enumerate() {
        let keyframe_bytes = (number % 4 == 0).then_some(100);
        logs.push(record(host::populate(&library), keyframe_bytes, |world| host::play(world, &[0.3; 6])));
    }
    let edits: [fn(ChunkKind, &mut [u8]) -> bool; 3] = [
        |_, _| true,
        |kind, _| !matches!(kind, ChunkKind::Assets | ChunkKind::Keyframe | ChunkKind::Inputs),
        // Under another behaviour version, replay skips the hashes and takes its plans from the log.
        |kind, payload| {
            if kind == ChunkKind::Keyframe {
                payload[0] = 0;
            }
            true
        },
    ];
    let forms = logs.iter().flat_map(|log| edits.map(|edit| unpack(log, edit)));
    let crowd = in_pieces(&crowd_log());
    forms.chain(files(&["wlog"])).chain([capped(&crowd, 0), capped(&crowd, crowd.len() / 2), crowd]).collect()
}

fn requests() -> Vec<Vec<u8>> {
    let (mut world, mut debugger) = channel::game(&channel::library());
    debugger.channel.grants_control = true;
    let agent = world.agents().next().unwrap();
    let mut view = debugger.view;
    (view.selected, view.style.categories) = (Some(agent), ai_debug::DebugCategories::all());
    let node = &world.library().outline(world.brain(agent).unwrap()).unwrap().nodes[1].path;
    let mut messages = vec![
        json!("status"),
        json!("breakpoints"),
        json!({ "roster": { "search": "1", "brain": "guard", "action": "eat", "symptom": "stuck", "limit": 5 } }),
        json!({ "roster": { "offset": 1 } }),
        json!({ "positions": { "within": [[0, -1, 0], [5, 1, 5]], "limit": 2 } }),
        json!({ "outline": { "brain": "villager" } }),
        json!({ "snapshot": { "agent": agent } }),
        json!({ "draw": view }),
        json!({ "records": { "since": 1, "skip": 2, "agent": agent, "limit": 9 } }),
        json!({ "findings": { "agent": agent, "offset": 0, "limit": 9 } }),
        json!({ "set_breakpoint": { "brain": "guard", "node": node, "agent": agent, "condition": "coins < 9" } }),
        json!({ "clear_breakpoint": { "id": 1 } }),
        json!({ "resume": { "agent": null } }),
    ];
    let writes =
        [("hunger", "2.5"), ("coins", "3"), ("hurt", "true"), ("enemy", "1"), ("last_seen", "[1, 0, 2]")];
    messages.extend(
        writes.map(|(key, value)| json!({ "write_key": { "agent": agent, "key": key, "value": value } })),
    );
    let mut seeds = Vec::new();
    for (place, message) in messages.iter().enumerate() {
        let request =
            serde_json::from_value::<DebugMessage>(message.clone()).unwrap().encode(channel::TOKEN).unwrap();
        let mut reply = Vec::new();
        debugger.handle(&mut world, &request, &mut reply);
        let together =
            messages[place..].iter().take(4).map(|message| format!("{message}\n")).collect::<String>();
        let forms = [message.to_string().into_bytes(), together.into_bytes(), request, reply];
        seeds.extend(forms.map(|form| [&[1], &form[..]].concat()));
    }
    seeds
}
