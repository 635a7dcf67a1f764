//! A list of steps being taken, and the steps that take time.

use ai_core::{Progress, TeamId, WorldError};
use glam::Vec2;

use super::effects::Claim;
use super::stage::Stage;
use super::turn::Turn;
use crate::scene::steps::{Activity, Heading, Span, Step, Steps, Target};

/// How many points a wanderer draws in search of one that it can get to.
const WANDER_DRAWS: usize = 16;

/// Seconds: less than any tick, and more than the rounding of a sum of them.
const INSTANT: f64 = 1e-5;

#[derive(Default)]
pub(super) struct Run {
    steps: Steps,
    next: usize,
    is_over: bool,
    state: StepState,
    claims: Vec<Claim>,
}

/// What the current step has settled so far.
#[derive(Default)]
struct StepState {
    elapsed: f64,
    duration: Option<f32>,
    goal: Option<Vec2>,
    /// Those still to pass on the way to the goal, last first.
    corners: Vec<Vec2>,
}

impl Run {
    pub fn new(steps: Steps) -> Self {
        Self { steps, ..Self::default() }
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn rewind(&mut self) {
        *self = Self::new(self.steps.clone());
    }

    /// Gives the current step `dt` seconds, and then takes as many more as need no time.
    pub fn advance(&mut self, turn: &mut Turn, dt: f64) -> Result<Progress, WorldError> {
        let progress = self.take_steps(turn, dt)?;
        if progress != Progress::Running {
            self.end(turn.stage);
        }
        turn.stage.publish_lists(turn.world)?;
        Ok(progress)
    }

    /// Gives up its claims.
    pub fn end(&mut self, stage: &mut Stage) {
        self.is_over = true;
        for (prop, field) in self.claims.drain(..) {
            stage.replace_field(prop, &field, false.into());
        }
    }

    fn take_steps(&mut self, turn: &mut Turn, mut dt: f64) -> Result<Progress, WorldError> {
        while let Some(step) = self.steps.get(self.next) {
            let progress = match step {
                _ if !turn.own().is_present => Progress::Failure,
                Step::Instant(effect) if turn.apply(effect, &mut self.claims)? => Progress::Success,
                Step::Instant(_) => Progress::Failure,
                Step::Timed(activity, rates) => {
                    let dt = std::mem::take(&mut dt);
                    rates
                        .iter()
                        .try_for_each(|&(key, rate)| turn.add(turn.thing, key, (rate * dt as f32).into()))?;
                    self.state.pursue(*activity, turn, dt)?
                }
            };
            if progress != Progress::Success {
                return Ok(progress);
            }
            (self.next, self.state) = (self.next + 1, StepState::default());
        }
        Ok(Progress::Success)
    }
}

impl StepState {
    fn pursue(&mut self, activity: Activity, turn: &mut Turn, dt: f64) -> Result<Progress, WorldError> {
        let before = self.elapsed;
        self.elapsed += dt;
        let has_lasted = |elapsed: f64, seconds: f32| elapsed + INSTANT >= f64::from(seconds);
        Ok(match activity {
            Activity::Wait(None) => Progress::Running,
            Activity::Wait(Some(span)) => {
                let seconds = *self.duration.get_or_insert_with(|| turn.own().draw(span));
                Progress::success_if(has_lasted(self.elapsed, seconds))
            }
            Activity::Turn { radians, seconds } => {
                let is_done = has_lasted(self.elapsed, seconds);
                let share = |elapsed: f64| if elapsed == 0.0 { 0.0 } else { elapsed as f32 / seconds };
                let turned = if is_done { 1.0 } else { share(self.elapsed) } - share(before);
                turn.own().facing =
                    direction(radians * turned).rotate(turn.own().facing).normalize_or(Vec2::X);
                turn.publish_pose()?;
                Progress::success_if(is_done)
            }
            Activity::Await { team, within } => Progress::success_if(is_near(turn, team, within)),
            Activity::Move { heading, speed } => {
                if self.aim(heading, turn).is_none() {
                    return Ok(Progress::Failure);
                }
                let within = if let Heading::To { within, .. } = heading { within } else { 0.0 };
                let stride = speed.unwrap_or(turn.own().speed) * dt as f32;
                let has_arrived = self.walk(turn, stride, within);
                turn.publish_pose()?;
                Progress::success_if(has_arrived)
            }
        })
    }

    /// Finds the goal and the way to it. `None` if there is no goal or no way.
    fn aim(&mut self, heading: Heading, turn: &mut Turn) -> Option<()> {
        let follows = matches!(heading, Heading::To { target, .. } if !matches!(target, Target::Area(..)));
        if self.goal.is_some() && !follows {
            return Some(());
        }
        let (here, home, facing) = (turn.own().position, turn.own().home, turn.own().facing);
        match heading {
            Heading::To { target, .. } => self.head_for(turn.locate(target)?, turn),
            Heading::Away { from, distance } => {
                self.head_for(here + (here - turn.locate(from)?).normalize_or(facing) * distance, turn)
            }
            Heading::Wander { radius } => (0..WANDER_DRAWS).find_map(|_| {
                let bearing = direction(turn.own().draw(Span(0.0, std::f32::consts::TAU)));
                self.head_for(home + bearing * radius * turn.own().draw(Span(0.0, 1.0)).sqrt(), turn)
            }),
        }
    }

    fn head_for(&mut self, goal: Vec2, turn: &mut Turn) -> Option<()> {
        let here = turn.own().position;
        let walls = &turn.stage.plan.walls;
        // A teleport can put a wall across a route that was good.
        if self.goal != Some(goal) || !walls.is_clear(here, self.corners.last().copied().unwrap_or(goal)) {
            self.corners = walls.route(here, goal)?;
            self.goal = Some(goal);
        }
        Some(())
    }

    /// Returns whether it is now `within` that many metres of the goal, with no corner left to pass.
    fn walk(&mut self, turn: &mut Turn, mut stride: f32, within: f32) -> bool {
        let own = turn.own();
        while let Some(next) = self.corners.last().copied().or(self.goal) {
            let short_by = if self.corners.is_empty() { within } else { 0.0 };
            let remaining = own.position.distance(next) - short_by;
            if remaining > 0.0 && stride > 0.0 {
                own.facing = (next - own.position).normalize_or(own.facing);
                own.position = own.position.move_towards(next, stride.min(remaining));
            }
            if stride < remaining {
                return false;
            }
            stride -= remaining;
            if self.corners.pop().is_none() {
                break;
            }
        }
        true
    }
}

fn direction(radians: f32) -> Vec2 {
    Vec2::new(libm::cosf(radians), libm::sinf(radians))
}

/// Whether another member of the team is within that many metres, with no wall between.
fn is_near(turn: &Turn, team: TeamId, within: f32) -> bool {
    let Stage { plan, things, .. } = &*turn.stage;
    let here = things[turn.thing].position;
    let members =
        plan.casts.iter().filter(|cast| cast.team == Some(team)).flat_map(|cast| cast.things.clone());
    members.filter(|member| *member != turn.thing).map(|member| &things[member]).any(|member| {
        member.is_present
            && here.distance(member.position) <= within
            && plan.walls.is_clear(here, member.position)
    })
}
