//! The driver, over a host that writes down every call.

use ai_core::{
    Action, AgentId, AskId, Call, CallbackError, Claim, Context, Driver, DriverError, Ending, Library,
    Progress, Value, Vec3, World, WorldSettings,
};

const ASSET: &str = "
wily: 1
keys:
  scared: bool
  lit: bool
  pace: float
  clear: { type: bool, ask: { max_age: 1 } }
  safe_pace: { type: float, ask: { params: { load: int, uphill: bool }, max_age: 1, timeout: 2 } }
slots: { bench: {} }
actions: { work: {}, flee: {}, strike: {}, walk: { pace: float }, climb: { slow_stop: 1 } }
senses: { eyes: { sight: { radius: 10 }, bind: { anyone: { visible: scared } } } }
trees:
  worker: { priority: [{ while: scared, do: flee }, { do: work }] }
  walker: { do: walk, with: { pace: pace }, track: true }
  juggler: { parallel: [{ do: work }, { do: work }] }
  climber: { priority: [{ while: scared, do: flee }, { do: climb }] }
  scout: { priority: [{ while: clear, do: flee }, { do: work }] }
  porter: { do: walk, with: { pace: 'safe_pace(3, true)' } }
  joiner: { selector: [{ claim: { slot: bench }, do: work }, { do: flee }] }
  hasty: { sequence: [{ do: strike }, { do: strike }, { do: work }] }
goap:
  reader:
    goals: { read: { want: [scared] } }
    actions:
      strike: { gives: [lit] }
      work: { needs: [lit], gives: [scared] }
";

#[derive(Default)]
struct Game {
    calls: Vec<String>,
    is_blocked: bool,
    is_lit: bool,
    /// Seconds that an action takes, and that a wind-down does. `None` is for ever.
    duration: Option<f64>,
    wind_down: Option<f64>,
    unanswered: Vec<(AskId, Vec<Value>)>,
}

#[derive(Default)]
struct Logged {
    runs: u32,
}

fn note(context: &mut Context<'_, Game>, call: &Call, what: impl std::fmt::Display) {
    let action = context.world.library().action_name(call.action());
    context.host.calls.push(format!("{} {action} {what}", context.entity.0));
}

impl Action<Game> for Logged {
    fn can_perform(&self, context: &Context<'_, Game>, _: &Call) -> bool {
        !context.host.is_blocked
    }

    fn start(&mut self, context: &mut Context<'_, Game>, call: &Call) -> Result<Progress, CallbackError> {
        self.runs += 1;
        note(context, call, format!("start {}", self.runs));
        let is_instant = context.world.library().action_name(call.action()) == "strike";
        context.host.is_lit |= is_instant;
        Ok(Progress::success_if(is_instant))
    }

    fn tick(&mut self, context: &mut Context<'_, Game>, call: &Call) -> Result<Progress, CallbackError> {
        if let Ok(pace) = call.argument::<f32>(0) {
            note(context, call, format!("at {pace}"));
        }
        Ok(Progress::success_if(context.host.duration.is_some_and(|time| call.elapsed() >= time)))
    }

    fn stop(&mut self, context: &mut Context<'_, Game>, call: &Call, ending: Ending) {
        note(context, call, format!("{ending:?}"));
    }

    fn wind_down(&mut self, context: &mut Context<'_, Game>, call: &Call) -> bool {
        context.host.wind_down.is_some_and(|time| call.elapsed() >= time)
    }
}

struct Rig {
    library: Library,
    world: World,
    driver: Driver<Game>,
    game: Game,
    agent: AgentId,
}

impl Rig {
    fn bare(brain: &str) -> Self {
        let library = Library::from_yaml(ASSET).unwrap();
        let mut world = World::new(library.clone(), WorldSettings::default()).unwrap();
        let agent = world.spawn(library.brain(brain).unwrap(), 1).unwrap();
        Self { library, world, driver: Driver::new(), game: Game::default(), agent }
    }

    fn new(brain: &str) -> Self {
        let mut rig = Self::bare(brain);
        rig.driver.other_actions(Logged::default);
        rig
    }

    fn spawn(&mut self, entity: u64) {
        self.world.spawn(self.library.brain("worker").unwrap(), entity).unwrap();
    }

    fn scare(&mut self) {
        self.world.set(self.agent, self.library.key::<bool>("scared").unwrap(), true).unwrap();
    }

    fn answer_later(&mut self, key: &str) {
        self.driver.answer_later(self.library.key_id(key).unwrap(), |context, query, arguments| {
            context.host.unanswered.push((query, arguments.to_vec()));
        });
    }

    fn update(&mut self) -> Result<(), DriverError> {
        self.driver.update(&mut self.world, &mut self.game, 0.1)
    }

    /// The calls made in that many frames.
    fn run(&mut self, frames: usize) -> Vec<String> {
        (0..frames).for_each(|_| self.update().unwrap());
        std::mem::take(&mut self.game.calls)
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn an_action_is_ticked_until_it_succeeds_and_keeps_its_state_for_the_next_run() {
    let mut rig = Rig::new("worker");
    rig.game.duration = Some(1.0);
    assert_eq!(rig.run(10), ["1 work start 1"]);
    rig.spawn(2);
    assert_eq!(rig.run(1), ["1 work Finished(Success)", "1 work start 2", "2 work start 1"]);
}

#[test]
fn an_actions_time_keeps_to_the_worlds_when_a_frame_ends_on_half_a_microsecond() {
    let mut rig = Rig::new("worker");
    rig.game.duration = Some(1000.0 / 128.0);
    while rig.game.calls.len() < 2 {
        rig.driver.update(&mut rig.world, &mut rig.game, 1.0 / 128.0).unwrap();
    }
    assert_eq!(rig.world.time_micros(), 7_820_313, "1,001 frames of 7,812.5 microseconds");
}

#[test]
fn a_stop_comes_before_the_start_that_replaces_it() {
    let mut rig = Rig::new("worker");
    rig.run(1);
    rig.scare();
    assert_eq!(rig.run(5), ["1 work Stopped(Takeover)", "1 flee start 1"]);
}

#[test]
fn an_action_that_cannot_be_performed_fails_and_is_stopped_only_if_it_started() {
    let mut rig = Rig::new("worker");
    rig.run(1);
    rig.game.is_blocked = true;
    assert_eq!(rig.run(20), ["1 work Finished(Failure)"]);
    rig.game.is_blocked = false;
    assert_eq!(rig.run(100), ["1 work start 2"]);
}

#[test]
fn tracked_arguments_reach_the_running_action() {
    let mut rig = Rig::new("walker");
    assert_eq!(rig.run(2), ["1 walk start 1", "1 walk at 0"]);
    rig.world.set(rig.agent, rig.library.key::<f32>("pace").unwrap(), 3.0).unwrap();
    assert_eq!(rig.run(2), ["1 walk at 0", "1 walk at 3"]);
}

#[test]
fn two_runs_of_one_action_at_once_have_separate_state() {
    assert_eq!(Rig::new("juggler").run(3), ["1 work start 1", "1 work start 1"]);
}

#[test]
fn instant_actions_follow_each_other_in_one_frame() {
    let calls = Rig::new("hasty").run(1);
    assert_eq!((calls.len(), calls[4].as_str()), (5, "1 work start 1"));
}

#[test]
fn a_despawn_stops_the_action_and_the_newcomer_in_its_slot_inherits_nothing() {
    let mut rig = Rig::new("worker");
    rig.run(1);
    rig.world.despawn(rig.agent).unwrap();
    rig.spawn(2);
    assert_eq!(rig.run(2), ["1 work Stopped(Despawned)", "2 work start 1"]);
}

#[test]
fn an_action_may_despawn_an_agent_that_has_not_been_ticked_yet() {
    let mut rig = Rig::new("walker");
    rig.spawn(2);
    rig.game.duration = Some(0.1);
    rig.driver.action_fn(rig.library.action("walk").unwrap(), |context, _| {
        context.world.agent_of(2).map(|victim| context.world.despawn(victim)).transpose()?;
        Ok(Progress::Running)
    });
    assert_eq!(rig.run(3), ["2 work start 1", "2 work Stopped(Despawned)"]);
}

#[test]
fn a_successor_waits_for_the_wind_down_or_else_the_time_out() {
    for (wind_down, frames) in [(Some(0.0), 0), (Some(0.3), 3), (None, 10)] {
        let mut rig = Rig::new("climber");
        rig.game.wind_down = wind_down;
        rig.run(1);
        rig.scare();
        let frames_of_calls: Vec<Vec<String>> = (0..15).map(|_| rig.run(1)).collect();
        assert_eq!(frames_of_calls.concat(), ["1 climb Stopped(Takeover)", "1 flee start 1"]);
        assert_eq!(frames_of_calls.iter().rposition(|calls| !calls.is_empty()), Some(frames));
    }
}

#[test]
fn a_belief_shows_the_effect_of_an_instant_action_to_the_next_step_of_a_plan() {
    let mut rig = Rig::new("reader");
    rig.driver.belief(rig.library.key("lit").unwrap(), |context| context.host.is_lit);
    assert_eq!(rig.run(1), ["1 strike start 1", "1 strike Finished(Success)", "1 work start 1"]);
}

#[test]
fn an_asked_key_is_answered_in_the_frame_that_asks_and_only_when_it_is_too_old() {
    let mut rig = Rig::new("scout");
    rig.driver.answer(rig.library.key_id("clear").unwrap(), |context| {
        context.host.calls.push("asked".into());
        true
    });
    assert_eq!(rig.run(1), ["asked", "1 flee start 1"]);
    assert_eq!(rig.run(8), NOTHING);
    assert_eq!(rig.run(4), ["asked"]);
}

#[test]
fn a_sensor_runs_at_once_and_then_on_its_interval_with_agents_taking_turns() {
    let mut rig = Rig::new("worker");
    (2..=100).for_each(|entity| rig.spawn(entity));
    let sense = |context: &mut Context<'_, Game>| {
        context.host.calls.push(format!("sensed {}", context.entity.0));
        Ok(())
    };
    rig.driver.sensor(1.0, sense).unwrap();
    assert_eq!(rig.run(1).iter().filter(|call| call.starts_with("sensed")).count(), 100);

    let frames: Vec<Vec<String>> = (0..30).map(|_| rig.run(1)).collect();
    assert!(frames.iter().all(|calls| (8..=12).contains(&calls.len())));
    assert_eq!(frames.concat().iter().filter(|call| *call == "sensed 7").count(), 3);

    rig.driver.update(&mut rig.world, &mut rig.game, 60.0).unwrap();
    assert_eq!(rig.run(0).len(), 100, "intervals missed in one long frame fire once");
}

#[test]
fn an_action_with_no_handler_is_an_error_that_names_it_and_the_others_go_on() {
    let mut rig = Rig::bare("walker");
    rig.spawn(2);
    rig.driver.action(rig.library.action("work").unwrap(), Logged::default);
    assert!(rig.driver.validate(&rig.library).unwrap_err().to_string().contains("`flee`"));
    assert!(rig.update().unwrap_err().to_string().starts_with("nothing performs the action `walk`"));
    assert_eq!(rig.game.calls, ["2 work start 1"]);
    assert_eq!(rig.world.running_actions(rig.agent).unwrap(), []);
}

#[test]
fn an_asked_key_with_no_closure_is_an_error_that_names_it() {
    let mut rig = Rig::new("scout");
    for error in [rig.driver.validate(&rig.library), rig.update()] {
        assert!(error.unwrap_err().to_string().starts_with("nothing answers the asked key `clear`"));
    }
}

#[test]
fn a_question_is_answered_with_its_arguments_in_the_frame_that_asks() {
    let mut rig = Rig::new("porter");
    rig.driver.answer_question(rig.library.key_id("safe_pace").unwrap(), |context, arguments| {
        context.host.calls.push(format!("{} asked {arguments:?}", context.entity.0));
        1.5
    });
    assert_eq!(rig.run(1), ["1 asked [Int(3), Bool(true)]", "1 walk start 1"]);
    assert_eq!(rig.run(1), ["1 walk at 1.5"]);
}

#[test]
fn a_question_with_no_closure_or_with_an_answer_of_another_type_is_an_error_that_names_it() {
    let mut rig = Rig::new("porter");
    rig.answer_later("clear");
    for error in [rig.driver.validate(&rig.library), rig.update()] {
        assert!(error.unwrap_err().to_string().starts_with("nothing answers the asked key `safe_pace`"));
    }

    let mut rig = Rig::new("porter");
    rig.driver.answer_question(rig.library.key_id("safe_pace").unwrap(), |_, _| Vec3::X);
    assert_eq!(rig.update().unwrap_err().to_string(), "the key `safe_pace` is of type float, not vec3");
    assert_eq!(rig.game.calls, NOTHING);
}

#[test]
fn a_question_or_an_asked_key_is_handed_over_once_and_answered_frames_later() {
    let cases = [
        ("porter", "safe_pace", vec![Value::Int(3), Value::Bool(true)], Value::Float(2.0), "1 walk start 1"),
        ("scout", "clear", vec![], Value::Bool(true), "1 flee start 1"),
    ];
    for (brain, key, arguments, answer, start) in cases {
        let mut rig = Rig::new(brain);
        rig.answer_later(key);
        assert_eq!(rig.run(4), NOTHING);
        let (query, given) = rig.game.unanswered.pop().unwrap();
        assert_eq!((given, rig.game.unanswered.len()), (arguments, 0));
        assert!(rig.world.answer(query, answer).unwrap());
        assert_eq!(rig.run(1), [start]);
    }
}

#[test]
fn after_a_restore_the_questions_that_were_open_are_handed_over_again() {
    let mut rig = Rig::new("porter");
    rig.answer_later("safe_pace");
    rig.run(1);
    let (save, before) = (rig.world.save(), std::mem::take(&mut rig.game.unanswered));
    rig.world.answer(before[0].0, Value::Float(2.0)).unwrap();
    rig.run(1);

    let restored = rig.world.restore(&save).unwrap();
    rig.driver.resume(&mut rig.world, &mut rig.game, &restored).unwrap();
    assert_eq!(rig.game.unanswered, before);
    assert!(rig.world.answer(before[0].0, Value::Float(4.0)).unwrap());
    assert_eq!(rig.run(2), ["1 walk Stopped(Reloaded)", "1 walk start 1", "1 walk at 4"]);
}

#[test]
fn answering_questions_allocates_nothing() {
    let mut rig = Rig::bare("porter");
    rig.driver.action_fn(rig.library.action("walk").unwrap(), |_, _| Ok(Progress::Success));
    rig.driver.answer_question(rig.library.key_id("safe_pace").unwrap(), |context, _| {
        context.host.is_lit = true;
        1.5
    });
    rig.run(50);
    rig.game.is_lit = false;
    let allocations = allocation_counter::measure(|| _ = rig.run(50));
    assert_eq!((allocations.count_total, rig.game.is_lit), (0, true));
}

#[test]
fn an_action_whose_place_the_game_seizes_is_stopped_with_that_reason() {
    let mut rig = Rig::new("joiner");
    assert_eq!(rig.run(1), ["1 work start 1"]);
    assert!(rig.world.seize(9, Claim::slot("bench")).unwrap());
    assert_eq!(rig.run(1), ["1 work Stopped(ClaimLost)", "1 flee start 1"]);
}

#[test]
fn sight_needs_a_closure_and_follows_what_it_says() {
    let watching = || {
        let mut rig = Rig::new("worker");
        rig.world.set_senses(rig.agent, rig.library.senses("eyes").unwrap()).unwrap();
        rig.world.set_poses([(1, Vec3::ZERO, Vec3::X), (2, Vec3::X, Vec3::X)]).unwrap();
        rig
    };
    assert!(matches!(watching().update(), Err(DriverError::NoLineOfSight)));

    let mut rig = watching();
    rig.driver.line_of_sight(|game, query| game.is_lit && query.to == Vec3::X);
    assert_eq!(rig.run(10), ["1 work start 1"]);
    rig.game.is_lit = true;
    assert_eq!(rig.run(4), ["1 work Stopped(Takeover)", "1 flee start 1"]);
}

#[test]
fn an_error_in_a_callback_fails_the_action_and_is_returned() {
    let mut rig = Rig::bare("walker");
    rig.driver.action_fn(rig.library.action("walk").unwrap(), |_, call| {
        Ok(Progress::success_if(call.argument::<bool>(0)?))
    });
    rig.run(1);
    assert_eq!(
        rig.update().unwrap_err().to_string(),
        format!(
            "the action `walk` failed for agent {}: it has no parameter of type bool in place 0",
            rig.agent
        )
    );
}

#[test]
fn a_bad_time_is_refused_before_anything_is_ticked() {
    let mut rig = Rig::new("walker");
    rig.run(1);
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(rig.driver.update(&mut rig.world, &mut rig.game, seconds).is_err());
        assert!(rig.driver.sensor(seconds, |_| Ok(())).is_err());
    }
    assert_eq!((rig.run(0).len(), rig.world.steps()), (0, 1));
}

#[test]
fn after_a_restore_the_old_runs_are_stopped_and_the_saved_ones_go_on_under_their_tickets() {
    let mut rig = Rig::new("worker");
    rig.run(1);
    let save = rig.world.save();
    rig.scare();
    rig.run(1);
    let restored = rig.world.restore(&save).unwrap();
    rig.driver.resume(&mut rig.world, &mut rig.game, &restored).unwrap();
    assert_eq!(rig.run(1), ["1 flee Stopped(Reloaded)", "1 work start 1"]);
    rig.scare();
    assert_eq!(rig.run(1), ["1 work Stopped(Takeover)", "1 flee start 1"]);
}

#[test]
fn at_thirty_frames_a_second_an_action_of_a_second_takes_thirty() {
    let mut rig = Rig::new("worker");
    rig.game.duration = Some(1.0);
    while rig.game.calls.len() < 2 {
        rig.driver.update(&mut rig.world, &mut rig.game, 1.0 / 30.0).unwrap();
    }
    assert_eq!(rig.world.steps(), 31);
}
