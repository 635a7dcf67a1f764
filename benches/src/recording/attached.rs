//! The game with a viewer attached: what that costs its frames and its memory.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ai_debug::{DebugMessage, DebugReply, Debugger, FindingQuery, LogQuery};
use anyhow::{Context, Result, ensure};

use super::HEAP_MEGABYTES;
use crate::game::{Game, OPENING};
use crate::harness::{
    FrameTimes, HeapMark, Length, Runner, Sample, Stopwatch, Target, WORST_OVER_MEDIAN, Workload,
};

const TOKEN: &str = "the-token-of-this-benchmark";
const FRAME: Duration = Duration::from_micros(16_667);
/// The viewer comes in mid-game, and after the frames that are left out.
const ARRIVAL: usize = 2 * OPENING;

#[derive(Clone, Copy)]
struct Size {
    agents: usize,
    frames: usize,
}

pub fn workload(length: Length) -> Result<Workload> {
    let size = match length {
        Length::Full => Size { agents: 2000, frames: 3600 },
        _ => Size { agents: 500, frames: 420 },
    };
    let [mut unasked, mut asked] = [(); 2].map(|()| FrameTimes::default());
    let runners = vec![
        Runner::new("listening", move || size.scripted(false, &mut unasked)).with_most_rounds(3),
        Runner::new("scripted", move || size.scripted(true, &mut asked)).with_most_rounds(3),
        Runner::new("viewer", move || size.with_viewer()).with_most_rounds(1),
    ];
    let targets = ["scripted", "viewer"].into_iter().flat_map(|runner| {
        [Target::at_most(runner, 5.0, WORST_OVER_MEDIAN), Target::at_most(runner, 40.0, HEAP_MEGABYTES)]
    });
    Ok(Workload { runners, targets: targets.collect() })
}

/// The game with its channel on. Its heap is measured from the viewer's arrival.
struct Host {
    game: Game,
    debugger: Debugger,
    frames: Vec<Stopwatch>,
    mark: HeapMark,
    most_heap: f64,
}

impl Host {
    fn new(size: Size) -> Result<Self> {
        let (game, mut debugger) = (Game::new(size.agents)?, Debugger::default());
        debugger.channel.set_token(TOKEN)?;
        debugger.channel.enabled = true;
        Ok(Self {
            game,
            debugger,
            frames: Vec::with_capacity(size.frames),
            mark: HeapMark::now(),
            most_heap: 0.0,
        })
    }

    /// Plays a frame, and answers the request in it.
    fn play(&mut self, request: Option<&[u8]>, reply: &mut Vec<u8>) -> Result<()> {
        if self.frames.len() == ARRIVAL {
            (self.mark, self.most_heap) = (HeapMark::now(), 0.0);
        }
        let (mut frame, world) = (self.game.play_frame()?, &mut self.game.world);
        frame.time(|| self.debugger.update(world))?;
        frame.time(|| request.map(|request| self.debugger.handle(world, request, reply)));
        self.frames.push(frame);
        self.most_heap = self.most_heap.max(self.mark.bytes_for_each(1_000_000));
        Ok(())
    }

    fn sample(self, times: &mut FrameTimes) -> Result<Sample> {
        times.add_round(self.frames)?;
        Ok(times.sample(OPENING, self.game.world.agent_count()).with(HEAP_MEGABYTES, self.most_heap))
    }
}

impl Size {
    /// A viewer's requests, one in every frame and in the same frames of each round.
    fn scripted(self, is_attached: bool, times: &mut FrameTimes) -> Result<Sample> {
        let (mut host, mut query, mut reply, mut fetched) =
            (Host::new(self)?, LogQuery::default(), Vec::new(), 0);
        for frame in 0..self.frames {
            query.flush = frame % 5 == 2;
            let message = match frame % 5 {
                0 => DebugMessage::Status,
                1 => DebugMessage::Breakpoints,
                4 if frame % 60 == 4 => DebugMessage::Findings(FindingQuery::default()),
                _ => DebugMessage::Log(query),
            };
            let request = (is_attached && frame >= ARRIVAL).then(|| message.encode(TOKEN)).transpose()?;
            host.play(request.as_deref(), &mut reply)?;
            if let Some(DebugReply::Log(piece)) = request.map(|_| DebugReply::decode(&reply)).transpose()? {
                ensure!(query.from.is_none() || query.from == piece.from, "the log has a gap");
                (query.from, fetched) = (piece.next(), fetched + piece.bytes.len());
            }
        }
        ensure!(is_attached == (fetched > 0), "{fetched} bytes of log were fetched");
        Ok(host.sample(times)?.with("fetched_mb", fetched as f64 / 1e6))
    }

    /// In real time, with `wily view` attached, while another thread has that jump about in the game's past.
    fn with_viewer(self) -> Result<Sample> {
        let mut host = Host::new(self)?;
        let (address, began) = (host.debugger.listen(0)?, Instant::now());
        let (present, is_over) = (AtomicU64::new(0), AtomicBool::new(false));
        let scrubs = std::thread::scope(|scope| {
            let mut scrubber = None;
            let played = (0..self.frames).try_for_each(|frame| {
                if frame == ARRIVAL {
                    scrubber = Some(scope.spawn(|| Viewer::attach(address)?.scrub(&present, &is_over)));
                }
                std::thread::sleep((FRAME * frame as u32).saturating_sub(began.elapsed()));
                present.store(frame as u64, Ordering::Relaxed);
                host.play(None, &mut Vec::new())
            });
            is_over.store(true, Ordering::Relaxed);
            played?;
            scrubber.and_then(|thread| thread.join().ok()).context("the viewer was not scrubbed")?
        })?;
        ensure!(scrubs > 0, "the viewer showed no moment of the game's past");
        Ok(host.sample(&mut FrameTimes::default())?.with("scrubs", scrubs.into()))
    }
}

struct Viewer {
    child: Child,
    /// Its host, and its page's path.
    url: (String, String),
}

impl Viewer {
    fn attach(address: SocketAddr) -> Result<Self> {
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/release/wily");
        let program = std::env::var_os("WILY").map_or(built, PathBuf::from);
        let mut command = Command::new(&program);
        command.args(["view", "--attach", &address.to_string(), "--token", TOKEN]);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let child = child
            .with_context(|| format!("cannot run {}: build it, or name it in WILY", program.display()))?;
        let (mut viewer, mut line) = (Self { child, url: Default::default() }, String::new());
        BufReader::new(viewer.child.stdout.take().context("it has no output")?).read_line(&mut line)?;
        let url =
            line.trim().trim_start_matches("http://").split_once('/').context("it printed no address")?;
        viewer.url = (url.0.to_owned(), url.1.to_owned());
        Ok(viewer)
    }

    /// Returns how many moments it was shown, of those that it asked for ten times a second.
    fn scrub(&self, present: &AtomicU64, is_over: &AtomicBool) -> Result<u32> {
        let (mut shown, mut share) = (0, 0.0_f64);
        while !is_over.load(Ordering::Relaxed) {
            std::thread::sleep(6 * FRAME);
            share = (share + 0.618).fract();
            let tick = ARRIVAL as u64
                + (present.load(Ordering::Relaxed).saturating_sub(ARRIVAL as u64) as f64 * share) as u64;
            let ((host, path), mut reply) = (&self.url, String::new());
            let mut stream = TcpStream::connect(host)?;
            let request = format!("/{path}api/frame?agent=0v1&categories=16&tick={tick}");
            stream.write_all(
                format!("GET {request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").as_bytes(),
            )?;
            stream.read_to_string(&mut reply)?;
            shown += u32::from(reply.contains(r#""snapshot":{"#));
        }
        Ok(shown)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
