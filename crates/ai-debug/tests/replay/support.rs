use std::io::Cursor;

use ai_core::{AgentId, Commands, KeyId, Library, Queries, Source, Value, World, WorldSettings};
use ai_debug::{Recorder, RecorderSettings, Replay};
use ai_diagnosis::internal::LogWriter;
use ai_diagnosis::{ChunkKind, IndexedLog};

pub const TICKS: u64 = 40;

/// One agent of the brain `brain`, on entity 1, and what its world issued in the last tick.
pub struct Game {
    pub world: World,
    pub agent: AgentId,
    pub commands: Commands,
    pub queries: Queries,
}

impl Game {
    pub fn new(asset: &str) -> Self {
        let library = Library::from_yaml(asset).unwrap();
        let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
        let agent = world.spawn_named(library.brain("brain").unwrap(), 1u64, "ann").unwrap();
        Self { world, agent, commands: Commands::new(), queries: Queries::new() }
    }

    pub fn key(&self, name: &str) -> KeyId {
        self.world.library().key_id(name).unwrap()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.world.set_value(self.agent, self.key(key), value.into()).unwrap();
    }

    pub fn set_enum(&mut self, key: &str, value: &str) {
        self.set(key, self.world.library().enum_value(self.key(key), value).unwrap());
    }

    pub fn step(&mut self) {
        self.world.step(0.25).unwrap();
        self.world.take_commands(&mut self.commands);
        self.world.take_queries(&mut self.queries);
    }

    /// Records up to [`TICKS`], with a keyframe every few. `host` acts before each.
    pub fn record(mut self, mut host: impl FnMut(u64, &mut Self)) -> Log {
        let mut recorder = Recorder::new(RecorderSettings::default().with_keyframe_bytes(Some(800)));
        recorder.start_ring(&mut self.world, usize::MAX).unwrap();
        for tick in self.world.steps()..TICKS {
            host(tick, &mut self);
            self.step();
            recorder.update(&mut self.world).unwrap();
        }
        let mut bytes = Vec::new();
        recorder.dump(&mut self.world, &mut bytes).unwrap();
        Log { bytes, asset: self.world.library().sources()[0].text().to_owned() }
    }
}

pub struct Log {
    pub bytes: Vec<u8>,
    /// As it was at the end.
    pub asset: String,
}

impl Log {
    pub fn open(&self) -> Replay<Cursor<&[u8]>> {
        Replay::open(Cursor::new(&self.bytes[..])).unwrap()
    }

    /// "identical", "differs at 4: ..." or "cannot tell from 4: ...".
    pub fn under(&self, asset: &str) -> String {
        let verdict = self.open().compare(&[Source::new("edited.yaml", asset)], |_| {}).unwrap();
        verdict.divergence.map_or("identical".into(), |it| match it.cannot_tell {
            Some(reason) => format!("cannot tell from {}: {reason}", it.at.tick),
            None => format!("differs at {}: {}", it.at.tick, it.replayed),
        })
    }

    /// The verdict on an edit that replaces each first text with its second.
    #[track_caller]
    pub fn edited(&self, changes: &[(&str, &str)]) -> String {
        let mut asset = self.asset.clone();
        for (old, new) in changes {
            assert!(asset.contains(old), "no `{old}` in {asset}");
            asset = asset.replace(old, new);
        }
        self.under(&asset)
    }

    /// A copy in which `change` has had each chunk's payload.
    pub fn rewritten(&self, mut change: impl FnMut(ChunkKind, &mut Vec<u8>)) -> Self {
        let mut log = IndexedLog::open(Cursor::new(&self.bytes)).unwrap();
        let mut copy = LogWriter::new(Vec::new()).unwrap();
        for (index, chunk) in log.chunks().to_vec().into_iter().enumerate() {
            let mut payload = log.payload(index).unwrap().unwrap();
            change(chunk.kind, &mut payload);
            copy.write_chunk(chunk.kind, chunk.span, &payload).unwrap();
        }
        Self { bytes: copy.into_sink(), asset: self.asset.clone() }
    }
}

#[track_caller]
pub fn assert_cannot_tell(verdict: &str, tick: u64, cause: &str) {
    assert!(
        verdict.starts_with(&format!("cannot tell from {tick}: ")) && verdict.contains(cause),
        "{verdict}"
    );
}
