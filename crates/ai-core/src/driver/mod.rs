//! Callbacks for hosts that prefer them to reading commands. Built on the world's public API alone.

mod action;
mod error;
mod frame;
mod observers;
mod performers;

use std::fmt;

pub use action::{Action, Call, CallbackError, Context, Ending, Progress};
pub use error::DriverError;

use self::action::TickOnly;
use self::frame::HostFrame;
use self::observers::{Observers, Sensor};
use self::performers::Performers;
use crate::value::micros;
use crate::{
    ActionId, AskId, CommandKind, Commands, Key, KeyId, Library, Queries, Restored, SightQuery, Value, World,
    WorldError,
};

/// How often one frame settles. What is left of a longer chain of instant actions waits for the next frame.
const MAX_SETTLES: usize = 64;

/// Runs a [`World`]'s frame, and calls the game back for its actions and for what agents know.
///
/// `Host` is the game's own state, which every callback can reach. A driver serves one world, which it
/// borrows for each [`update`](Self::update). Once each agent has done each of its actions, it allocates nothing.
///
/// ```
/// use ai_core::{Driver, Library, Progress, World, WorldSettings};
///
/// let library = Library::from_json(
///     r#"{"wily": 1, "keys": {"dark": "bool"}, "actions": {"light_lamp": {}},
///         "trees": {"keeper": {"if": "dark", "do": "light_lamp"}}}"#,
/// )?;
/// let mut world = World::new(library.clone(), WorldSettings::default())?;
/// world.spawn(library.brain("keeper")?, 1)?;
///
/// struct Game { lamp_is_lit: bool }
/// let mut driver = Driver::<Game>::new();
/// driver.belief(library.key("dark")?, |context| !context.host.lamp_is_lit);
/// driver.action_fn(library.action("light_lamp")?, |context, call| {
///     context.host.lamp_is_lit = call.elapsed() >= 0.5;
///     Ok(Progress::success_if(context.host.lamp_is_lit))
/// });
/// driver.validate(&library)?;
///
/// let mut game = Game { lamp_is_lit: false };
/// for _ in 0..10 {
///     driver.update(&mut world, &mut game, 0.1)?;
/// }
/// assert!(game.lamp_is_lit);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Driver<Host> {
    performers: Performers<Host>,
    observers: Observers<Host>,
    commands: Commands,
    queries: Queries,
}

impl<Host> Driver<Host> {
    /// A driver with no callbacks.
    pub fn new() -> Self {
        Self {
            performers: Performers::new(),
            observers: Observers::new(),
            commands: Commands::new(),
            queries: Queries::new(),
        }
    }

    /// Says how an action is performed. `make` is called for each agent, when it first does the action.
    pub fn action<A: Action<Host> + 'static>(
        &mut self,
        action: ActionId,
        mut make: impl FnMut() -> A + Send + 'static,
    ) -> &mut Self {
        self.performers.factories.insert(action, Box::new(move || Box::new(make())));
        self
    }

    /// As [`Self::action`], for one that needs only [`Action::tick`]. Each agent gets a clone of the closure.
    pub fn action_fn<F>(&mut self, action: ActionId, tick: F) -> &mut Self
    where
        F: FnMut(&mut Context<'_, Host>, &Call) -> Result<Progress, CallbackError> + Clone + Send + 'static,
    {
        self.action(action, move || TickOnly(tick.clone()))
    }

    /// Says how every action without a handler of its own is performed. [`Call::action`] tells them apart.
    pub fn other_actions<A: Action<Host> + 'static>(
        &mut self,
        mut make: impl FnMut() -> A + Send + 'static,
    ) -> &mut Self {
        self.performers.fallback = Some(Box::new(move || Box::new(make())));
        self
    }

    /// Keeps a `bool` key of every agent equal to a closure. It is read before each step, and again when
    /// an action ends in its `start`, so that a plan sees the effect.
    pub fn belief(
        &mut self,
        key: Key<bool>,
        holds: impl FnMut(&Context<'_, Host>) -> bool + Send + 'static,
    ) -> &mut Self {
        self.observers.beliefs.push((key, Box::new(holds)));
        self
    }

    /// Calls a closure for each agent in its first frame, and then once in that many seconds, to write
    /// whatever keys it likes. Agents take turns, so the cost is spread over the frames. Zero is every frame.
    ///
    /// # Errors
    /// If the interval is negative or not finite.
    pub fn sensor(
        &mut self,
        interval: f64,
        sense: impl FnMut(&mut Context<'_, Host>) -> Result<(), CallbackError> + Send + 'static,
    ) -> Result<&mut Self, WorldError> {
        WorldError::check_seconds("a sensor's interval", interval)?;
        self.observers.sensors.push(Sensor { interval: micros(interval), sense: Box::new(sense) });
        Ok(self)
    }

    /// Answers an asked key with a closure, in the frame that asks. `None` answers "unset".
    pub fn answer<V: Into<Value>>(
        &mut self,
        key: impl Into<KeyId>,
        mut answer: impl FnMut(&mut Context<'_, Host>) -> V + Send + 'static,
    ) -> &mut Self {
        self.answer_question(key, move |context, _| answer(context))
    }

    /// As [`Self::answer`], for a question. The closure gets a value for each of the key's
    /// [parameters](crate::KeyInfo::parameters).
    pub fn answer_question<V: Into<Value>>(
        &mut self,
        key: impl Into<KeyId>,
        mut answer: impl FnMut(&mut Context<'_, Host>, &[Value]) -> V + Send + 'static,
    ) -> &mut Self {
        self.observers.answers.insert(
            key.into(),
            Box::new(move |context, _, arguments| Some(answer(context, arguments).into())),
        );
        self
    }

    /// Hands each query of an asked key or a question to a closure, with its arguments. The game calls
    /// [`World::answer`] when it knows, in that frame or a later one.
    ///
    /// After a restore, drop the queries that the game still has: [`Self::resume`] hands over those of the save.
    pub fn answer_later(
        &mut self,
        key: impl Into<KeyId>,
        mut begin: impl FnMut(&mut Context<'_, Host>, AskId, &[Value]) + Send + 'static,
    ) -> &mut Self {
        self.observers.answers.insert(
            key.into(),
            Box::new(move |context, query, arguments| {
                begin(context, query, arguments);
                None
            }),
        );
        self
    }

    /// Answers sight queries with a closure, in the frame that asks: true if nothing is in the way.
    pub fn line_of_sight(
        &mut self,
        is_clear: impl FnMut(&mut Host, &SightQuery) -> bool + Send + 'static,
    ) -> &mut Self {
        self.observers.line_of_sight = Some(Box::new(is_clear));
        self
    }

    /// Finds at start-up what [`update`](Self::update) would find only when an agent got there.
    ///
    /// # Errors
    /// The first action with no handler, or asked key or question with no closure.
    pub fn validate(&self, library: &Library) -> Result<(), DriverError> {
        if let Some(action) = library.actions().find(|action| !self.performers.handles(action.id())) {
            return Err(DriverError::NoHandler { action: action.name().into() });
        }
        let unanswered =
            library.keys().find(|key| key.is_asked() && !self.observers.answers.contains_key(&key.id()));
        unanswered.map_or(Ok(()), |key| Err(DriverError::NoAnswer { key: key.name().into() }))
    }

    /// Runs one frame: ticks the running actions, runs sensors and beliefs, steps the world by `dt` seconds,
    /// and then starts and stops actions, answers queries and settles until the world is quiet.
    ///
    /// # Errors
    /// A negative or non-finite `dt` is refused, and nothing is done. After any other error the frame is still
    /// run to its end, and the first is returned: an action with no handler has failed, and a query with no
    /// closure is left to expire.
    pub fn update(&mut self, world: &mut World, host: &mut Host, dt: f64) -> Result<(), DriverError> {
        WorldError::check_seconds("`dt`", dt)?;
        let mut frame = HostFrame { host, world, dt, error: None };
        // What the host has caused since the last frame, such as the Stops of a despawn.
        self.carry_out_commands(&mut frame);
        self.performers.tick(&mut frame);
        self.observers.observe(&mut frame);
        let stepped = frame.world.step(dt);
        frame.note(stepped);
        for _ in 0..MAX_SETTLES {
            let has_news = self.carry_out_commands(&mut frame) | self.answer_queries(&mut frame);
            if !has_news {
                break;
            }
            frame.world.settle();
        }
        frame.error.map_or(Ok(()), Err)
    }

    /// Falls in with a world that has just been [restored](World::restore): stops the actions that were running,
    /// starts those of the save from their beginning, and answers its open queries.
    ///
    /// # Errors
    /// As for [`Self::update`].
    pub fn resume(
        &mut self,
        world: &mut World,
        host: &mut Host,
        restored: &Restored,
    ) -> Result<(), DriverError> {
        let mut frame = HostFrame { host, world, dt: 0.0, error: None };
        self.performers.abandon_all(&mut frame);
        for (agent, running) in &restored.resume {
            self.performers.start(&mut frame, *agent, running.ticket, running.action, &running.arguments);
        }
        self.observers.answer_all(&mut frame, &restored.queries, &restored.questions);
        frame.error.map_or(Ok(()), Err)
    }

    /// Returns whether the world was told something that lets an agent go on.
    fn carry_out_commands(&mut self, frame: &mut HostFrame<'_, Host>) -> bool {
        frame.world.take_commands(&mut self.commands);
        let mut has_news = false;
        for command in &self.commands {
            match command.kind() {
                CommandKind::Start => {
                    let (agent, ticket) = (command.agent(), command.ticket());
                    if self.performers.start(frame, agent, ticket, command.action(), command.arguments()) {
                        self.observers.refresh_beliefs(frame, agent);
                        has_news = true;
                    }
                }
                CommandKind::Update => self.performers.update(command),
                CommandKind::Stop(reason) => has_news |= self.performers.stop(frame, command, reason),
            }
        }
        has_news
    }

    /// Returns whether there were any.
    fn answer_queries(&mut self, frame: &mut HostFrame<'_, Host>) -> bool {
        frame.world.take_queries(&mut self.queries);
        self.observers.answer_all(frame, self.queries.keys(), self.queries.questions());
        for query in self.queries.sights() {
            self.observers.answer_sight(frame, query);
        }
        !self.queries.is_empty()
    }
}

impl<Host> Default for Driver<Host> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Host> fmt::Debug for Driver<Host> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Driver").finish_non_exhaustive()
    }
}
