//! Feeds one agent's events to the symptoms, and holds the rules between them.

use super::attempts::Attempts;
use super::finding::{Detail, Episode, Finding};
use super::flapping::Flapping;
use super::hung::{Close, Norms, Runs};
use super::idle::Idleness;
use super::letdowns::Letdowns;
use super::returns::{End, History};
use super::settings::Thresholds;
use super::stuck::Streak;
use super::thrashing::Thrashing;
use super::window::Window;
use crate::{Activity, AgentRef, Event, Identity, Moment, Names, RosterEntry, RunningAction, StopReason};

/// What all agents share while they are watched.
pub(super) struct Context {
    pub limits: Thresholds,
    pub now: Moment,
    pub window: Window,
    pub norms: Norms,
    /// Episodes that the agent in hand has just ended.
    pub ended: Vec<Episode>,
}

/// What each start and end touches comes first, to share cache lines.
#[repr(C)]
pub(super) struct Watched {
    pub agent: AgentRef,
    /// That of its identity, where each end of an action can read it cheaply. No brain has the number while that is unknown.
    brain: u32,
    activity: Activity,
    held: bool,
    paused: bool,
    attempts: Attempts,
    streak: Option<Box<Streak>>,
    runs: Runs,
    history: History,
    thrashing: Thrashing,
    idleness: Idleness,
    flapping: Flapping,
    /// `None` if damage hid its spawn, until the next roster.
    identity: Option<Box<Identity>>,
    letdowns: Letdowns,
}

impl Watched {
    pub fn new(agent: AgentRef) -> Self {
        Self {
            agent,
            identity: None,
            brain: u32::MAX,
            activity: Activity::Excused,
            held: false,
            paused: false,
            attempts: Attempts::default(),
            history: History::default(),
            flapping: Flapping::default(),
            streak: None,
            idleness: Idleness::default(),
            thrashing: Thrashing::default(),
            runs: Runs::default(),
            letdowns: Letdowns::default(),
        }
    }

    #[inline(always)]
    pub fn observe(&mut self, event: &Event, context: &mut Context) {
        match *event {
            Event::Chose { candidate } => self.attempts.choose(candidate),
            Event::ChosePoint { index, .. } => self.attempts.choose(index.into()),
            Event::Started { node, action } => {
                let attempt = self.attempts.start(node, |attempt| self.history.forget(attempt));
                self.restart_idleness(context);
                self.end_streak_if(context, |streak, _| streak.attempt != attempt);
                if self.history.start(attempt) {
                    let action = RunningAction { node, action };
                    self.flapping.count_return(action, context.now, &context.limits, &mut context.ended);
                }
                self.thrashing.note_start(node, action, context.now, &context.limits);
                self.runs.start(node, Some(action), context.now);
            }
            Event::Finished { node, action, success } => {
                let attempt = self.attempts.last(node);
                self.history.end(attempt, if success { End::Succeeded } else { End::Failed });
                self.end_run(node, Close::ByItself, context);
                self.restart_idleness(context);
                if success {
                    self.end_streak_if(context, |_, _| true);
                } else {
                    self.count_failure(attempt, RunningAction { node, action }, context);
                }
            }
            Event::Stopped { node, reason, .. } => {
                let attempt = self.attempts.last(node);
                self.end_run(node, Close::Stopped, context);
                let is_with_parallel = matches!(reason, StopReason::MainEnded | StopReason::ParallelEnded);
                self.history.end(attempt, if is_with_parallel { End::WithParallel } else { End::Aborted });
                self.end_streak_if(context, |streak, limits| {
                    streak.attempt == attempt && !streak.is_stuck(limits)
                });
            }
            Event::Entered { nodes } => {
                let Context { limits, now, window, ended, .. } = context;
                self.thrashing.enter(nodes, *now, window, limits, ended);
            }
            _ => self.observe_rare(event, context),
        }
    }

    fn observe_rare(&mut self, event: &Event, context: &mut Context) {
        let Context { limits, now, ended, .. } = context;
        match *event {
            Event::Waiting { node } => self.runs.start(node, None, *now),
            Event::WaitEnded { node, is_met } => {
                self.end_run(node, if is_met { Close::ByItself } else { Close::Stopped }, context);
            }
            Event::Delivered { node } => self.letdowns.deliver(node, limits, ended),
            Event::Missed { node, is_given_up: true } => self.letdowns.give_up(node, *now, limits, ended),
            Event::Expired { key, node } => self.letdowns.expire(Detail::Key(key), node, *now, limits, ended),
            Event::SightExpired => self.letdowns.expire(Detail::Sight, None, *now, limits, ended),
            Event::Activity(activity) => self.set_status(activity, self.held, self.paused, context),
            Event::Held { .. } => self.set_status(self.activity, true, self.paused, context),
            Event::Resumed => self.set_status(self.activity, false, self.paused, context),
            Event::Paused => self.set_status(self.activity, self.held, true, context),
            Event::Unpaused => self.set_status(self.activity, self.held, false, context),
            _ => {}
        }
    }

    pub fn adopt(&mut self, entry: &RosterEntry, context: &mut Context) {
        if self.identity.as_deref() != Some(&entry.identity) {
            self.identify(&entry.identity);
        }
        self.set_status(entry.activity, entry.held, entry.paused, context);
        self.runs.adopt(entry, context.now);
    }

    pub fn identify(&mut self, identity: &Identity) {
        (self.identity, self.brain) = (Some(Box::new(identity.clone())), identity.brain);
    }

    pub fn set_brain(&mut self, brain: u32) {
        self.identity.iter_mut().for_each(|identity| identity.brain = brain);
        self.brain = brain;
    }

    /// The agent leaves the world.
    pub fn leave(&mut self, context: &mut Context) {
        context.ended.extend(self.runs.leave(self.brain, context.now, &context.norms, &context.limits));
        self.forget_all(context);
    }

    /// Ends the episodes that rest on node numbers, which are about to mean something else.
    pub fn forget_nodes(&mut self, context: &mut Context) {
        if self.streak.as_ref().is_some_and(|streak| streak.is_stuck(&context.limits)) {
            self.restart_idleness(context);
        }
        self.end_streak_if(context, |_, _| true);
        (self.attempts, self.history) = Default::default();
        context.ended.extend(std::mem::take(&mut self.flapping).episode);
        context.ended.extend(self.thrashing.forget(&mut context.window));
        self.letdowns.end(|_| true, &context.limits, &mut context.ended);
        self.runs.forget();
    }

    /// Ends every episode, and assumes nothing about what the agent does next.
    pub fn forget_all(&mut self, context: &mut Context) {
        (self.activity, self.held, self.paused) = (Activity::Excused, false, false);
        self.runs.set_frozen(false, context.now);
        self.restart_idleness(context);
        self.forget_nodes(context);
    }

    /// The episodes that have not been ended, each with whether it can still grow.
    pub fn open_episodes(&self, context: &Context) -> impl Iterator<Item = (Episode, bool)> {
        let Context { limits, now, norms, .. } = context;
        let stuck = self.streak.as_ref().is_some_and(|streak| streak.is_stuck(limits));
        let flapping = self.flapping.episode.iter().map(|it| (it, Flapping::reaches(it, *now, limits)));
        let thrashing = self.thrashing.episode.iter().map(|it| (&**it, Thrashing::reaches(it, *now, limits)));
        let failing =
            self.streak.iter().flat_map(|streak| streak.episodes(limits)).map(move |it| (it, stuck));
        let idle = self.idleness.episode(*now, limits).filter(|_| !stuck);
        (flapping.chain(thrashing).chain(failing).chain(self.letdowns.episodes(*now, limits)))
            .map(|(episode, ongoing)| (episode.clone(), ongoing))
            .chain(idle.map(|episode| (episode, self.idleness.is_counting())))
            .chain(self.runs.episodes(self.brain, *now, norms, limits).map(|episode| (episode, true)))
    }

    pub fn finding(&self, episode: Episode, ongoing: bool, names: &Names) -> Finding {
        episode.named(self.agent, self.identity.as_deref(), ongoing, names)
    }

    #[inline(always)]
    fn end_run(&mut self, node: u32, close: Close, context: &mut Context) {
        self.runs.end((self.brain, node), close, context.now, &mut context.norms, &context.limits);
    }

    fn count_failure(
        &mut self,
        attempt: u32,
        RunningAction { node, action }: RunningAction,
        context: &mut Context,
    ) {
        self.end_streak_if(context, |streak, limits| streak.attempt != attempt && !streak.is_stuck(limits));
        let streak =
            self.streak.get_or_insert_with(|| Box::new(Streak::new(attempt, node, action, context.now)));
        if streak.attempt == attempt {
            streak.count_failure(context.now);
        }
    }

    #[inline]
    fn end_streak_if(&mut self, context: &mut Context, ends: impl Fn(&Streak, &Thresholds) -> bool) {
        if let Some(streak) = self.streak.take_if(|streak| ends(streak, &context.limits)) {
            context.ended.extend_from_slice(streak.episodes(&context.limits));
        }
    }

    fn set_status(&mut self, activity: Activity, held: bool, paused: bool, context: &mut Context) {
        (self.activity, self.held, self.paused) = (activity, held, paused);
        self.runs.set_frozen(held || paused, context.now);
        if activity == Activity::Busy {
            self.restart_idleness(context);
        } else {
            self.idleness.set_counting(self.is_idle(), context.now);
        }
    }

    fn is_idle(&self) -> bool {
        self.activity == Activity::Idle && !self.held && !self.paused
    }

    /// Something ran, if only within one tick.
    #[inline]
    fn restart_idleness(&mut self, context: &mut Context) {
        if self.idleness.is_clear() {
            return;
        }
        let spell = std::mem::take(&mut self.idleness).episode(context.now, &context.limits);
        match &mut self.streak {
            Some(streak) if streak.is_stuck(&context.limits) => {}
            Some(streak) => streak.hold_back(spell, &mut context.ended),
            None => context.ended.extend(spell),
        }
        self.idleness.set_counting(self.is_idle(), context.now);
    }
}
