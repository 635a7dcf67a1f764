//! What a world asks the host to do, and what the host says of it.

use std::mem::MaybeUninit;

use ai_core::{AgentId, Command, CommandKind, Commands, Outcome, RunningAction, StopReason};

use super::WilyWorld;
use crate::boundary::{Arena, Result, WilyBool, WilyStatus, array, choose, enter, fetch, guard, report};
use crate::ids::{WilyAction, WilyAgent, WilyTicket};
use crate::value::WilyValue;

/// One of WILY_COMMAND_*.
pub type WilyCommandKind = u8;

/// Begin the action, and report with its ticket how it ends.
pub const WILY_COMMAND_START: WilyCommandKind = 0;
/// A running action with `track: true` has new arguments.
pub const WILY_COMMAND_UPDATE: WilyCommandKind = 1;
/// Abandon the action. Only one that stops slowly expects a reply.
pub const WILY_COMMAND_STOP: WilyCommandKind = 2;

/// One of WILY_STOP_*. Later versions may add more.
pub type WilyStopReason = u8;

/// The command is not a Stop.
pub const WILY_STOP_NONE: WilyStopReason = 0;
/// A `while` above the action turned false.
pub const WILY_STOP_WHILE: WilyStopReason = 1;
/// A `timeout` above it expired.
pub const WILY_STOP_TIMEOUT: WilyStopReason = 2;
/// An earlier child of a `priority` became ready.
pub const WILY_STOP_TAKEOVER: WilyStopReason = 3;
/// Another option of its utility set won.
pub const WILY_STOP_OUTSCORED: WilyStopReason = 4;
/// Every option of its utility set is vetoed.
pub const WILY_STOP_VETOED: WilyStopReason = 5;
/// The `while` of its goal turned false.
pub const WILY_STOP_GOAL_DROPPED: WilyStopReason = 6;
/// A new plan begins with something else.
pub const WILY_STOP_NEW_PLAN: WilyStopReason = 7;
/// Planning again found no plan.
pub const WILY_STOP_NO_PLAN: WilyStopReason = 8;
/// Planning again found its goal met.
pub const WILY_STOP_GOAL_MET: WilyStopReason = 9;
/// An argument that it tracks became unset.
pub const WILY_STOP_UNSET_ARGUMENT: WilyStopReason = 10;
/// It was a side branch, and the main one ended.
pub const WILY_STOP_MAIN_ENDED: WilyStopReason = 11;
/// The host disabled the action.
pub const WILY_STOP_DISABLED: WilyStopReason = 12;
/// The host gave the agent another brain, or began or ended an override.
pub const WILY_STOP_BRAIN_CHANGED: WilyStopReason = 13;
/// A reload removed or changed its node.
pub const WILY_STOP_RELOADED: WilyStopReason = 14;
/// The host despawned the agent.
pub const WILY_STOP_DESPAWNED: WilyStopReason = 15;
/// The host took a claim above it, or its agent left the slot's group, or could not take the claim again.
pub const WILY_STOP_CLAIM_LOST: WilyStopReason = 16;
/// A state machine above it took a transition.
pub const WILY_STOP_TRANSITION: WilyStopReason = 17;
/// Another branch ended its `parallel`, which has `ends: all` or `ends: any`.
pub const WILY_STOP_PARALLEL_ENDED: WilyStopReason = 18;

/// Each number is one more than the reason's own, so the conversion is an addition.
const _: () = {
    use StopReason::*;
    let numbers = [
        (While, WILY_STOP_WHILE),
        (Timeout, WILY_STOP_TIMEOUT),
        (Takeover, WILY_STOP_TAKEOVER),
        (Outscored, WILY_STOP_OUTSCORED),
        (Vetoed, WILY_STOP_VETOED),
        (GoalDropped, WILY_STOP_GOAL_DROPPED),
        (NewPlan, WILY_STOP_NEW_PLAN),
        (NoPlan, WILY_STOP_NO_PLAN),
        (GoalMet, WILY_STOP_GOAL_MET),
        (UnsetArgument, WILY_STOP_UNSET_ARGUMENT),
        (MainEnded, WILY_STOP_MAIN_ENDED),
        (Disabled, WILY_STOP_DISABLED),
        (BrainChanged, WILY_STOP_BRAIN_CHANGED),
        (Reloaded, WILY_STOP_RELOADED),
        (Despawned, WILY_STOP_DESPAWNED),
        (ClaimLost, WILY_STOP_CLAIM_LOST),
        (Transition, WILY_STOP_TRANSITION),
        (ParallelEnded, WILY_STOP_PARALLEL_ENDED),
    ];
    assert!(numbers.len() == StopReason::ALL.len());
    let mut place = 0;
    while place < numbers.len() {
        assert!(numbers[place].0 as u8 + 1 == numbers[place].1);
        place += 1;
    }
};

/// One of WILY_OUTCOME_*.
pub type WilyOutcome = u32;

/// The action did what it was for.
pub const WILY_OUTCOME_SUCCESS: WilyOutcome = 0;
/// It could not.
pub const WILY_OUTCOME_FAILURE: WilyOutcome = 1;

#[inline]
fn outcome_of(number: WilyOutcome) -> Result<Outcome> {
    choose(
        number,
        "an outcome",
        &[(WILY_OUTCOME_SUCCESS, Outcome::Success), (WILY_OUTCOME_FAILURE, Outcome::Failure)],
    )
}

/// One thing for the host to do.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyCommand {
    /// Whose action it is. After a despawn the id is stale, but still says whose it was.
    agent: WilyAgent,
    /// The same in a Start and in its Updates and Stop.
    ticket: WilyTicket,
    action: WilyAction,
    /// An index into WilyCommands.arguments.
    first_argument: u32,
    /// One for each of the action's parameters, as the world's library lists them. A Stop has none.
    argument_count: u16,
    kind: WilyCommandKind,
    stop_reason: WilyStopReason,
}

impl WilyCommand {
    #[inline]
    pub(super) fn new(command: Command, first_argument: usize) -> Self {
        // Starts and Stops come in an order that cannot be predicted.
        let stop_reason =
            if let CommandKind::Stop(reason) = command.kind() { reason as u8 + 1 } else { WILY_STOP_NONE };
        let unless_stop =
            if command.kind() == CommandKind::Start { WILY_COMMAND_START } else { WILY_COMMAND_UPDATE };
        let kind =
            std::hint::select_unpredictable(stop_reason == WILY_STOP_NONE, unless_stop, WILY_COMMAND_STOP);
        Self {
            agent: command.agent().into(),
            ticket: command.ticket().into(),
            action: command.action().into(),
            first_argument: first_argument as u32,
            argument_count: command.arguments().len() as u16,
            kind,
            stop_reason,
        }
    }
}

/// Commands, in the order in which to carry them out.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyCommands {
    items: *const WilyCommand,
    count: usize,
    /// Those of all the commands. None is unset, but for a parameter that a reload has removed.
    arguments: *const WilyValue,
    argument_count: usize,
}

/// The commands last taken, laid out for C. It is refilled in place.
#[derive(Default)]
pub(super) struct CommandBatch {
    taken: Commands,
    items: Vec<WilyCommand>,
    arguments: Vec<WilyValue>,
}

impl CommandBatch {
    fn lay_out(&mut self) -> WilyCommands {
        let Self { taken, items, arguments } = self;
        items.clear();
        arguments.clear();
        let mut argument_count = 0;
        items.extend(taken.iter().map(|command| {
            let first_argument = argument_count;
            argument_count += command.arguments().len();
            WilyCommand::new(command, first_argument)
        }));
        if argument_count > 0 {
            arguments.extend(
                taken.iter().flat_map(|command| command.arguments()).map(|&value| WilyValue::from(value)),
            );
        }
        WilyCommands {
            items: items.as_ptr(),
            count: items.len(),
            arguments: arguments.as_ptr(),
            argument_count,
        }
    }
}

/// Takes the commands issued since the last call. Once 1,048,576 commands and arguments are waiting, and 64 more
/// for each agent, a step or a settle gives WILY_ERROR_REFUSED until they are taken.
/// Valid until the next wily_world_take_commands on this world, whatever else is called, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_world_take_commands(
    world: Option<&mut WilyWorld>,
    out_commands: Option<&mut MaybeUninit<WilyCommands>>,
) -> WilyStatus {
    fetch(out_commands, || {
        let world = &mut *enter(world)?;
        world.core.take_commands(&mut world.commands.taken);
        let CommandBatch { taken, items, arguments } = &mut world.commands;
        if world.core.is_left_from_backlog(items.capacity(), taken.len()) {
            (*items, *arguments) = Default::default();
        }
        Ok(world.commands.lay_out())
    })
}

/// Reports how an action ended. The agent goes on in the next step or settle. A stale ticket is no error, since
/// a report can cross a Stop: `optional_was_running` then receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_ticket_finish(
    world: Option<&mut WilyWorld>,
    ticket: WilyTicket,
    outcome: WilyOutcome,
    optional_was_running: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_running, || Ok(enter(world)?.core.finish(ticket.get()?, outcome_of(outcome)?).into()))
}

/// Reports that many actions ended in the same way. If any id is not a ticket, none is reported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wily_ticket_finish_many(
    world: Option<&mut WilyWorld>,
    tickets: *const WilyTicket,
    count: usize,
    outcome: WilyOutcome,
) -> WilyStatus {
    guard(|| {
        // SAFETY: the header requires an array of that length.
        let tickets = unsafe { array(tickets, count, "`tickets`") }?;
        let (world, outcome) = (&mut enter(world)?.core, outcome_of(outcome)?);
        tickets.iter().try_for_each(|ticket| ticket.get().map(drop))?;
        for ticket in tickets.iter().filter_map(|ticket| ticket.decode()) {
            world.finish(ticket, outcome);
        }
        Ok(())
    })
}

/// Says that an action with a `slow_stop` has now stopped, so that its successor may start. For any other
/// ticket `optional_was_awaited` receives 0.
#[unsafe(no_mangle)]
pub extern "C" fn wily_ticket_acknowledge_stop(
    world: Option<&mut WilyWorld>,
    ticket: WilyTicket,
    optional_was_awaited: Option<&mut MaybeUninit<WilyBool>>,
) -> WilyStatus {
    report(optional_was_awaited, || Ok(enter(world)?.core.acknowledge_stop(ticket.get()?).into()))
}

/// An action that has been started, and has been neither finished nor stopped.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WilyRunningAction {
    agent: WilyAgent,
    /// That of its Start.
    ticket: WilyTicket,
    action: WilyAction,
    /// Those of its Start, or of its last Update.
    arguments: *const WilyValue,
    argument_count: usize,
    /// The `do` that started it.
    node: u32,
    padding: u32,
}

impl WilyRunningAction {
    pub(super) fn new(agent: AgentId, running: &RunningAction, arena: &Arena) -> Self {
        let (arguments, argument_count) = arena.array(running.arguments.iter().map(|&value| value.into()));
        let (agent, ticket, action) = (agent.into(), running.ticket.into(), running.action.into());
        Self {
            agent,
            ticket,
            action,
            arguments,
            argument_count,
            node: running.node.index() as u32,
            padding: 0,
        }
    }
}

/// An agent's running actions: one at most, but for the branches of a `parallel`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WilyRunningActions {
    items: *const WilyRunningAction,
    count: usize,
}

/// What the agent is doing. Valid until the next wily_agent_get_running_actions on this world, or until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wily_agent_get_running_actions(
    world: Option<&mut WilyWorld>,
    agent: WilyAgent,
    out_actions: Option<&mut MaybeUninit<WilyRunningActions>>,
) -> WilyStatus {
    fetch(out_actions, || {
        let (world, agent) = (&mut *enter(world)?, agent.get()?);
        let running = world.core.running_actions(agent)?;
        let arena = world.running_actions.emptied();
        let (items, count) =
            arena.array(running.iter().map(|running| WilyRunningAction::new(agent, running, arena)));
        Ok(WilyRunningActions { items, count })
    })
}
