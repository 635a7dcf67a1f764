//! What a world asks the host to do.

use super::StopReason;
use crate::value::{ActionId, AgentId, Run, Ticket, Value, list_runs, reorder, sort_runs};

/// What a [`Command`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CommandKind {
    /// Begin the action, and report with its ticket how it ends.
    Start,
    /// A running action with `track: true` has new arguments.
    Update,
    /// Abandon the action. No report is expected.
    Stop(StopReason),
}

/// The part of a command that is the same whoever it is for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(4))]
pub(crate) struct Order {
    action: u16,
    kind: CommandKind,
    arguments: u8,
}

impl Order {
    /// With no arguments.
    pub(crate) const fn new(kind: CommandKind, action: ActionId) -> Self {
        Self { action: action.0 as u16, kind, arguments: 0 }
    }

    pub(crate) fn kind(self) -> CommandKind {
        self.kind
    }

    pub(crate) fn action(self) -> ActionId {
        ActionId(u32::from(self.action))
    }
}

/// A command as it is stored. Its arguments follow those of the commands before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Packed {
    pub agent: AgentId,
    pub serial: u32,
    pub order: Order,
}

/// A batch of commands, in the order in which to carry them out.
///
/// The host owns it, so it stays valid whatever is done to the world while it is read. Keep one and
/// refill it with [`World::take_commands`](crate::World::take_commands), and nothing is allocated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Commands {
    packed: Vec<Packed>,
    arguments: Vec<Value>,
}

impl Commands {
    /// An empty batch.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many commands it holds.
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.packed.is_empty()
    }

    /// The commands, in order.
    #[inline]
    pub fn iter(&self) -> CommandIter<'_> {
        CommandIter { packed: self.packed.iter(), arguments: &self.arguments }
    }

    /// Its commands and their arguments, counted together.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.packed.len() + self.arguments.len()
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.packed.capacity()
    }

    /// Those after the first `count`.
    pub(crate) fn after(&self, count: usize) -> &[Packed] {
        &self.packed[count..]
    }

    pub(crate) fn append(&mut self, other: &mut Self) {
        self.packed.append(&mut other.packed);
        self.arguments.append(&mut other.arguments);
    }

    /// Puts those after the first `count` in the order of their agents. `runs` and `spare` are room to work in.
    pub(crate) fn sort_after(&mut self, count: usize, runs: &mut Vec<Run>, spare: &mut Self) {
        let packed = &mut self.packed[count..];
        list_runs(packed.iter().map(|it| (it.agent.slot, it.order.arguments.into())), runs);
        let first = self.arguments.len() - runs.iter().map(|(.., count)| count).sum::<usize>();
        reorder(&mut self.arguments[first..], runs, &mut spare.arguments);
        sort_runs(packed, |it| it.agent.slot, runs, &mut spare.packed);
    }

    /// Adds commands that have no arguments.
    #[inline(always)]
    pub(crate) fn extend(&mut self, commands: &[Packed]) {
        crate::value::reserve_gently(&mut self.packed, commands.len());
        self.packed.extend_from_slice(commands);
    }

    /// Each command's action and arguments.
    pub(crate) fn arguments_mut(&mut self) -> impl Iterator<Item = (ActionId, &mut [Value])> {
        let mut rest = self.arguments.as_mut_slice();
        self.packed.iter().map(move |Packed { order, .. }| {
            (order.action(), rest.split_off_mut(..usize::from(order.arguments)).unwrap_or_default())
        })
    }

    /// It takes only the room that it needs, since the other's may be left from a backlog.
    pub(crate) fn copy_from(&mut self, Self { packed, arguments }: &Self) {
        self.packed.clone_from(packed);
        self.arguments.clone_from(arguments);
    }

    pub(crate) fn clear(&mut self) {
        self.packed.clear();
        self.arguments.clear();
    }

    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        kind: CommandKind,
        agent: AgentId,
        serial: u32,
        action: ActionId,
        arguments: &[Value],
    ) {
        crate::value::reserve_gently(&mut self.packed, 1);
        let order = Order { arguments: arguments.len() as u8, ..Order::new(kind, action) };
        self.packed.push(Packed { agent, serial, order });
        if !arguments.is_empty() {
            self.arguments.extend_from_slice(arguments);
        }
    }
}

impl<'a> IntoIterator for &'a Commands {
    type Item = Command<'a>;
    type IntoIter = CommandIter<'a>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Walks a batch of [`Commands`].
#[derive(Clone, Debug)]
pub struct CommandIter<'a> {
    packed: std::slice::Iter<'a, Packed>,
    arguments: &'a [Value],
}

impl<'a> Iterator for CommandIter<'a> {
    type Item = Command<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let packed = *self.packed.next()?;
        let arguments = self.arguments.split_off(..usize::from(packed.order.arguments)).unwrap_or_default();
        Some(Command { packed, arguments })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.packed.size_hint()
    }
}

impl ExactSizeIterator for CommandIter<'_> {}

/// One thing for the host to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command<'a> {
    packed: Packed,
    arguments: &'a [Value],
}

impl<'a> Command<'a> {
    /// Start, Update or Stop.
    #[inline]
    pub fn kind(&self) -> CommandKind {
        self.packed.order.kind
    }

    /// Whose action it is. After a despawn the id is stale, but still says whose it was.
    #[inline]
    pub fn agent(&self) -> AgentId {
        self.packed.agent
    }

    /// The same in a Start and in its Updates and Stop.
    #[inline]
    pub fn ticket(&self) -> Ticket {
        Ticket { slot: self.packed.agent.slot, count: self.packed.serial }
    }

    /// Which action.
    #[inline]
    pub fn action(&self) -> ActionId {
        self.packed.order.action()
    }

    /// One value for each of the action's parameters, as the world's library lists them. A Stop has none.
    /// None is unset, but for a parameter that a reload has removed.
    #[inline]
    pub fn arguments(&self) -> &'a [Value] {
        self.arguments
    }
}
