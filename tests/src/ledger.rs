use std::collections::{BTreeMap, BTreeSet};

use ai_core::{ActionId, AgentId, CommandKind, Commands, Ticket, World};

/// The host's own account of its actions. It panics unless every Start ends exactly once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub running: BTreeMap<Ticket, (AgentId, ActionId)>,
    finished: BTreeSet<Ticket>,
    /// The latest last.
    pub stopped: Vec<Ticket>,
}

impl Ledger {
    /// `was_running` is what the world said of the report. If it was not, a Stop must be on its way.
    pub(crate) fn finish(&mut self, ticket: Ticket, was_running: bool) {
        if was_running {
            assert!(self.running.remove(&ticket).is_some(), "{ticket:?} was accepted after its end");
            self.finished.insert(ticket);
        }
    }

    pub(crate) fn read(&mut self, commands: &Commands, allows_overlap: bool) {
        for command in commands {
            let (ticket, owner) = (command.ticket(), (command.agent(), command.action()));
            match command.kind() {
                CommandKind::Start => {
                    let overlaps = self.running.values().any(|(agent, _)| agent.index() == owner.0.index());
                    assert!(allows_overlap || !overlaps, "{command:?} came before the Stop that it replaces");
                    let is_used = self.finished.contains(&ticket) || self.stopped.contains(&ticket);
                    assert!(
                        self.running.insert(ticket, owner).is_none() && !is_used,
                        "{command:?} reuses a ticket"
                    );
                }
                CommandKind::Update => {
                    let is_known =
                        self.running.get(&ticket) == Some(&owner) || self.finished.contains(&ticket);
                    assert!(is_known, "{command:?} is for nothing that runs");
                }
                CommandKind::Stop(_) => {
                    assert_eq!(
                        self.running.remove(&ticket),
                        Some(owner),
                        "{command:?} is for nothing that runs"
                    );
                    self.stopped.push(ticket);
                }
            }
        }
    }

    /// Once the commands are read, the world is running just what the host is.
    pub(crate) fn check_against(&self, world: &World) {
        let running = world.agents().flat_map(|agent| {
            let actions = world.running_actions(agent).unwrap();
            actions.into_iter().map(move |running| (running.ticket, (agent, running.action)))
        });
        assert_eq!(running.collect::<BTreeMap<_, _>>(), self.running, "an action was dropped without a Stop");
    }
}
