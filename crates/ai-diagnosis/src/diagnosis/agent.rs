//! Feeds one agent's events to the four symptoms, and holds the rules between them.

use super::attempts::Attempts;
use super::finding::{Episode, Finding};
use super::flapping::Flapping;
use super::idle::Idleness;
use super::returns::{End, History};
use super::settings::Thresholds;
use super::stuck::Streak;
use super::thrashing::Thrashing;
use super::window::Window;
use crate::{Activity, AgentRef, Event, Identity, Moment, Names, RosterEntry, StopReason};

/// What all agents share while they are watched.
pub(super) struct Context {
    pub limits: Thresholds,
    pub now: Moment,
    pub window: Window,
    /// Episodes that the agent in hand has just ended.
    pub ended: Vec<Episode>,
}

pub(super) struct Watched {
    pub agent: AgentRef,
    /// `None` if damage hid its spawn, until the next roster.
    pub identity: Option<Box<Identity>>,
    activity: Activity,
    held: bool,
    paused: bool,
    attempts: Attempts,
    history: History,
    flapping: Flapping,
    streak: Option<Box<Streak>>,
    idleness: Idleness,
    thrashing: Thrashing,
}

impl Watched {
    pub fn new(agent: AgentRef) -> Self {
        Self {
            agent,
            identity: None,
            activity: Activity::Excused,
            held: false,
            paused: false,
            attempts: Attempts::default(),
            history: History::default(),
            flapping: Flapping::default(),
            streak: None,
            idleness: Idleness::default(),
            thrashing: Thrashing::default(),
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
                    self.flapping.count_return(action, context.now, &context.limits, &mut context.ended);
                }
                self.thrashing.note_start(action, context.now, &context.limits);
            }
            Event::Finished { node, action, success } => {
                let attempt = self.attempts.last(node);
                self.history.end(attempt, if success { End::Succeeded } else { End::Failed });
                self.restart_idleness(context);
                if success {
                    self.end_streak_if(context, |_, _| true);
                } else {
                    self.count_failure(attempt, action, context);
                }
            }
            Event::Stopped { node, reason, .. } => {
                let attempt = self.attempts.last(node);
                let is_with_parallel = matches!(reason, StopReason::MainEnded | StopReason::ParallelEnded);
                self.history.end(attempt, if is_with_parallel { End::WithParallel } else { End::Aborted });
                self.end_streak_if(context, |streak, limits| {
                    streak.attempt == attempt && !streak.is_stuck(limits)
                });
            }
            Event::Entered { nodes } => {
                let Context { limits, now, window, ended } = context;
                self.thrashing.enter(nodes, *now, window, limits, ended);
            }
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
            self.identity = Some(Box::new(entry.identity.clone()));
        }
        self.set_status(entry.activity, entry.held, entry.paused, context);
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
    }

    /// Ends every episode, and assumes nothing about what the agent does next.
    pub fn forget_all(&mut self, context: &mut Context) {
        (self.activity, self.held, self.paused) = (Activity::Excused, false, false);
        self.restart_idleness(context);
        self.forget_nodes(context);
    }

    /// The episodes that have not been ended, each with whether it can still grow.
    pub fn open_episodes(&self, context: &Context) -> impl Iterator<Item = (Episode, bool)> {
        let Context { limits, now, .. } = context;
        let stuck = self.streak.as_ref().is_some_and(|streak| streak.is_stuck(limits));
        let flapping = self.flapping.episode.iter().map(|it| (it, Flapping::reaches(it, *now, limits)));
        let thrashing = self.thrashing.episode.iter().map(|it| (&**it, Thrashing::reaches(it, *now, limits)));
        let failing =
            self.streak.iter().flat_map(|streak| streak.episodes(limits)).map(move |it| (it, stuck));
        let idle = self.idleness.episode(*now, limits).filter(|_| !stuck);
        (flapping.chain(thrashing).chain(failing))
            .map(|(episode, ongoing)| (episode.clone(), ongoing))
            .chain(idle.map(|episode| (episode, self.idleness.is_counting())))
    }

    pub fn finding(&self, episode: Episode, ongoing: bool, names: &Names) -> Finding {
        let identity = self.identity.as_deref();
        Finding {
            symptom: episode.symptom,
            agent: self.agent,
            name: identity.map_or_else(|| self.agent.to_string(), |identity| identity.label(self.agent)),
            entity: identity.map(|identity| identity.entity),
            brain: identity.map(|identity| names.brain(identity.brain).into()).unwrap_or_default(),
            count: episode.count,
            first: episode.first,
            last: episode.last,
            actions: episode.actions.iter().map(|&action| names.action(action).into()).collect(),
            ongoing,
        }
    }

    fn count_failure(&mut self, attempt: u32, action: u32, context: &mut Context) {
        self.end_streak_if(context, |streak, limits| streak.attempt != attempt && !streak.is_stuck(limits));
        let streak = self.streak.get_or_insert_with(|| Box::new(Streak::new(attempt, action, context.now)));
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
