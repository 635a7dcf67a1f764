//! Listeners that stand still and look, every frame, at as many sources that walk in straight lines.

mod brute;
mod wily;

use std::f32::consts::{PI, TAU};
use std::rc::Rc;
use std::time::Duration;

use ai_core::Vec3;
use anyhow::Result;

use crate::harness::{BYTES_PER_AGENT, HeapMark, Length, Runner, Sample, Target, Workload, timed};
use crate::hash::{Checksum, hash, unit};

const DT: f32 = 1.0 / 60.0;
const SPEED: f32 = 3.0;
const RADIUS: f32 = 10.0;
const SOURCES_IN_RANGE: f32 = 15.0;

#[derive(Clone, Copy)]
struct Pose {
    position: Vec3,
    facing: Vec3,
}

/// Something that works out what each listener sees.
trait Lookouts: Sized {
    fn new(listeners: &[Pose], sources: &[Pose]) -> Result<Self>;

    fn play_frame(&mut self, sources: &[Pose]) -> Result<()>;

    /// The sources that a listener sees now, in any order.
    fn seen(&self, listener: usize) -> Result<Vec<u32>>;
}

struct Scene {
    listeners: Vec<Pose>,
    sources: Vec<Pose>,
    frames: u32,
    /// How many of the listeners have their sightings checked, and what testing every pair gives for those.
    checked: usize,
    expected: Checksum,
}

pub fn small(length: Length) -> Result<Workload> {
    let scene = Scene::new(5_000, 5_000, length)?;
    let runners = vec![runner::<wily::Wily>("wily", &scene), runner::<brute::Brute>("brute", &scene)];
    Ok(Workload { runners, targets: vec![Target::faster("wily", 10.0, "brute")] })
}

/// The small scene runs here too, so that the two sizes take turns.
pub fn large(length: Length) -> Result<Workload> {
    let (large, small) = (Scene::new(50_000, 250, length)?, Scene::new(5_000, 250, length)?);
    let runners = vec![runner::<wily::Wily>("wily", &large), runner::<wily::Wily>("wily-5k", &small)];
    Ok(Workload { runners, targets: vec![Target::within("wily", 1.5, "wily-5k")] })
}

fn runner<L: Lookouts>(name: &'static str, scene: &Rc<Scene>) -> Runner {
    let scene = Rc::clone(scene);
    Runner::new(name, move || {
        let (sample, checksum) = scene.play::<L>(&scene.listeners)?;
        checksum.verify(scene.expected)?;
        Ok(sample)
    })
}

impl Scene {
    fn new(count: u32, checked: usize, length: Length) -> Result<Rc<Self>> {
        let side = (count as f32 * PI * RADIUS * RADIUS / SOURCES_IN_RANGE).sqrt();
        let poses = |stream: u32| {
            let pose = |index| {
                let [x, z, turn] = [0, 1, 2].map(|draw| unit(hash(index, stream, draw)));
                let (sine, cosine) = (turn * TAU).sin_cos();
                Pose { position: Vec3::new(x, 0.0, z) * side, facing: Vec3::new(cosine, 0.0, sine) }
            };
            (0..count).map(pose).collect()
        };
        let frames = if length == Length::Full { 120 } else { 12 };
        let expected = Checksum::default();
        let mut scene = Self { listeners: poses(300), sources: poses(301), frames, checked, expected };
        (_, scene.expected) = scene.play::<brute::Brute>(&scene.listeners[..checked])?;
        Ok(Rc::new(scene))
    }

    fn play<L: Lookouts>(&self, listeners: &[Pose]) -> Result<(Sample, Checksum)> {
        let mut sources = self.sources.clone();
        let heap = HeapMark::now();
        let mut lookouts = L::new(listeners, &sources)?;
        let (mut time, mut checksum) = (Duration::ZERO, Checksum::default());
        for frame in 0..self.frames {
            sources.iter_mut().for_each(|source| source.position += source.facing * (SPEED * DT));
            timed(&mut time, || lookouts.play_frame(&sources))?;
            for listener in 0..self.checked {
                for source in lookouts.seen(listener)? {
                    checksum.mark(listener as u32, source, frame);
                }
            }
        }
        let sample = Sample::new(time, listeners.len() * self.frames as usize);
        Ok((sample.with(BYTES_PER_AGENT, heap.bytes_for_each(listeners.len())), checksum))
    }
}
