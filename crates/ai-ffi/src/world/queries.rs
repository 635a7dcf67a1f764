//! What a world asks the host, and the host's answers.

use std::mem::MaybeUninit;

use ai_core::{KeyQuery, Queries, Question};

use super::WilyWorld;
use crate::boundary::{Arena, WilyBool, WilyStatus, array, enter, fetch, guard, report, required};
use crate::ids::{WilyAgent, WilyAsk, WilyEntity, WilyKey, WilySight};
use crate::value::{WilyValue, WilyVec3};

/// A request for the value of an asked key. Reply with wily_query_answer_key, now or some frames later.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyKeyQuery {
    /// What to answer.
    id: WilyAsk,
    /// Who needs it.
    agent: WilyAgent,
    key: WilyKey,
}

impl From<&KeyQuery> for WilyKeyQuery {
    fn from(query: &KeyQuery) -> Self {
        Self { id: query.id.into(), agent: query.agent.into(), key: query.key.into() }
    }
}

/// A call of an asked key that has parameters. Reply with wily_query_answer_key, now or some frames later.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyQuestion {
    /// What to answer.
    id: WilyAsk,
    /// Who needs it.
    agent: WilyAgent,
    key: WilyKey,
    /// One for each of wily_library_get_parameters. None is unset.
    arguments: *const WilyValue,
    argument_count: usize,
}

/// Questions, with each agent's best candidates first.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyQuestions {
    items: *const WilyQuestion,
    count: usize,
}

impl WilyQuestions {
    pub(super) fn new(questions: &[Question], arena: &Arena) -> Self {
        let (items, count) = arena.array(questions.iter().map(|question| {
            let (arguments, argument_count) =
                arena.array(question.arguments().iter().map(|&value| value.into()));
            let (id, agent, key) = (question.id.into(), question.agent.into(), question.key.into());
            WilyQuestion { id, agent, key, arguments, argument_count }
        }));
        Self { items, count }
    }
}

/// A request to test whether anything blocks a line of sight. Reply with wily_query_answer_sight, now or some
/// frames later.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilySightQuery {
    /// What to answer.
    id: WilySight,
    /// Who is looking.
    agent: WilyAgent,
    /// That agent's entity.
    viewer: WilyEntity,
    /// What it is looking at.
    target: WilyEntity,
    /// The viewer's position.
    from: WilyVec3,
    /// The target's position.
    to: WilyVec3,
}

/// The queries of asked keys and of lines of sight.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyQueries {
    keys: *const WilyKeyQuery,
    key_count: usize,
    sights: *const WilySightQuery,
    sight_count: usize,
}

/// The queries last taken. It is refilled in place.
#[derive(Default)]
pub(super) struct QueryBatch {
    taken: Queries,
    arena: Arena,
    /// They lie in `arena`.
    questions: WilyQuestions,
}

/// Takes the queries issued since the last call, but for those that have closed in the meantime.
/// wily_world_get_questions then gives the questions among them.
/// Valid until the next wily_world_take_queries on this world, whatever else is called, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_take_queries(
    world: Option<&mut WilyWorld>,
    out_queries: Option<&mut MaybeUninit<WilyQueries>>,
) -> WilyStatus {
    fetch(out_queries, || {
        let WilyWorld { core, queries: QueryBatch { taken, arena, questions }, .. } = &mut *enter(world)?;
        core.take_queries(taken);
        let arena = arena.emptied();
        *questions = WilyQuestions::new(taken.questions(), arena);
        let (keys, key_count) = arena.array(taken.keys().iter().map(WilyKeyQuery::from));
        let (sights, sight_count) = arena.array(taken.sights().iter().map(|query| WilySightQuery {
            id: query.id.into(),
            agent: query.agent.into(),
            viewer: query.viewer.0,
            target: query.target.0,
            from: query.from.into(),
            to: query.to.into(),
        }));
        Ok(WilyQueries { keys, key_count, sights, sight_count })
    })
}

/// The questions that the last wily_world_take_queries took. They are valid for as long as its other queries.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_get_questions(
    world: Option<&WilyWorld>,
    out_questions: Option<&mut MaybeUninit<WilyQuestions>>,
) -> WilyStatus {
    fetch(out_questions, || Ok(enter(world)?.queries.questions))
}

/// Gives an asked key its value, or a question its answer. The agent goes on in the next step or settle. A query that
/// has expired, or whose agent is gone, is no error: `optional_was_open` then receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_query_answer_key(
    world: Option<&mut WilyWorld>,
    query: WilyAsk,
    value: Option<&WilyValue>,
    optional_was_open: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_open, || {
        Ok(enter(world)?.core.answer(query.get()?, required(value, "`value`")?.get()?)?.into())
    })
}

/// Says whether a line of sight is clear. The agent's keys follow in the next step or settle. A query that has
/// closed is no error: `optional_was_open` then receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_query_answer_sight(
    world: Option<&mut WilyWorld>,
    query: WilySight,
    is_clear: WilyBool,
    optional_was_open: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_open, || {
        Ok(enter(world)?.core.answer_sight(query.get()?, is_clear.get("`is_clear`")?).into())
    })
}

/// Answers `queries[i]` with `are_clear[i]`. If any answer would be refused, none is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_query_answer_sights(
    world: Option<&mut WilyWorld>,
    queries: *const WilySight,
    are_clear: *const WilyBool,
    count: usize,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires arrays of that length.
        let (queries, are_clear) =
            unsafe { (array(queries, count, "`queries`")?, array(are_clear, count, "`are_clear`")?) };
        let world = &mut enter(world)?.core;
        let answers = queries
            .iter()
            .zip(are_clear)
            .map(|(query, is_clear)| query.get().and_then(|query| Ok((query, is_clear.get("an answer")?))));
        answers.clone().try_for_each(|answer| answer.map(drop))?;
        for (query, is_clear) in answers.flatten() {
            world.answer_sight(query, is_clear);
        }
        Ok(())
    })
}
