//! Every agent writes or fires, in every frame, one key that all of them watch: with some agents, and ten times as many.

use ai_core::{CommandKind, Commands, GroupId, Library, Outcome, Ticket, World, WorldSettings};
use anyhow::{Result, ensure};

use crate::harness::{FrameTimes, Length, Runner, Stopwatch, Target, Workload};

const FRAMES: usize = 8;
/// The first has no write from a brain, and begins everybody's actions.
const OPENING: usize = 1;
const GROWTH: &str = "time_over_a_tenth";

#[derive(Clone, Copy)]
struct Case {
    /// If it only watches, the host writes or fires for each agent.
    brain: &'static str,
    /// A group has all the agents.
    scope: &'static str,
}

const CASES: [(&str, Case); 8] = [
    ("brains-write", Case { brain: "write_level", scope: "world" }),
    ("brains-fire", Case { brain: "fire_alarm", scope: "world" }),
    ("host-writes", Case { brain: "watch_level", scope: "world" }),
    ("host-fires", Case { brain: "watch_alarm", scope: "world" }),
    ("brains-write-group", Case { brain: "write_level", scope: "group" }),
    ("brains-fire-group", Case { brain: "fire_alarm", scope: "group" }),
    ("host-writes-group", Case { brain: "watch_level", scope: "group" }),
    ("host-fires-group", Case { brain: "watch_alarm", scope: "group" }),
];

pub fn workload(length: Length) -> Result<Workload> {
    let many = if length == Length::Full { 5000 } else { 500 };
    let runner = |(name, case): (_, Case)| {
        let (mut few_times, mut many_times) = (FrameTimes::default(), FrameTimes::default());
        Runner::new(name, move || {
            few_times.add_round(case.play(many / 10)?)?;
            many_times.add_round(case.play(many)?)?;
            let growth = many_times.mean(OPENING, 1).ns() / few_times.mean(OPENING, 1).ns();
            Ok(many_times.mean(OPENING, many).with(GROWTH, growth))
        })
        .with_most_rounds(3)
    };
    Ok(Workload {
        runners: CASES.map(runner).into(),
        targets: CASES.map(|(name, _)| Target::at_most(name, 15.0, GROWTH)).into(),
    })
}

impl Case {
    fn play(self, count: usize) -> Result<Vec<Stopwatch>> {
        let text = include_str!("../../assets/watchers.yaml");
        let library = Library::from_yaml(&text.replace("scope: world", &format!("scope: {}", self.scope)))?;
        let (level, alarm) = (library.key::<f32>("level")?, library.key_id("alarm")?);
        let (work, react) = (library.action("work")?, library.action("react")?);
        let (mut world, mut agents) = (World::new(library.clone(), WorldSettings::default())?, Vec::new());
        for number in 1..=count {
            let agent = world.spawn(library.brain(self.brain)?, number as u64)?;
            world.set_group(agent, (self.scope == "group").then_some(GroupId(0)))?;
            world.set(agent, library.key::<f32>("own_level")?, number as f32)?;
            agents.push((agent, number as f32));
        }

        let (is_trigger, is_from_brains) = (self.brain.ends_with("alarm"), !self.brain.starts_with("watch"));
        let (mut commands, mut ended, mut frames) = (Commands::new(), Vec::<Ticket>::new(), Vec::new());
        let (mut works, mut reactions) = (0, vec![0; count]);
        for _ in 0..FRAMES {
            let mut frame = Stopwatch::default();
            frame.time(|| {
                for ticket in ended.drain(..) {
                    world.finish(ticket, Outcome::Success);
                }
                for &(agent, own_level) in agents.iter().filter(|_| !is_from_brains) {
                    if is_trigger { world.fire(agent, alarm)? } else { world.set(agent, level, own_level)? }
                }
                world.step(1.0 / 60.0)?;
                world.take_commands(&mut commands);
                anyhow::Ok(())
            })?;
            frames.push(frame);
            for start in commands.iter().filter(|command| command.kind() == CommandKind::Start) {
                works += usize::from(start.action() == work);
                reactions[start.agent().index()] += usize::from(start.action() == react);
                if start.action() == work || (start.action() == react && is_trigger) {
                    ended.push(start.ticket());
                }
            }
        }

        // A level stays over everybody's limit, and a brain's first firing is seen in the third frame.
        let expected = if is_trigger { FRAMES - 2 * usize::from(is_from_brains) } else { 1 };
        ensure!(reactions.iter().all(|seen| *seen == expected), "not everybody has reacted {expected} times");
        ensure!(!is_from_brains || works == count * FRAMES, "the brains have not written in every frame");
        ensure!(
            is_trigger || world.get(agents[0].0, level)? == Some(count as f32),
            "the last write does not stand"
        );
        Ok(frames)
    }
}
