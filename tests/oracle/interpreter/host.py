"""The scripted host of `wily test`."""

import itertools
from collections import defaultdict

from .agent import Agent, Ticket
from .builder import build
from .spec import RESULTS, CloseCallError, Spec, allow


def play(script: Spec) -> Agent:
    """The agent at the end of a script, which must hold its one asset."""
    host = Host(script)
    for _ in range(script["ticks"]):
        host.play_tick()
    return host.agent


class Host:
    def __init__(self, script: Spec) -> None:
        allow(script, ("assets", "brain", "dt", "ticks", "host", "set"))
        self.script = script
        self.brain = build(script["assets"], script["brain"])
        self.agent = self.brain.agent
        self.replies = {action: itertools.cycle(replies) for action, replies in script.get("host", {}).items()}
        self.due: defaultdict[int, list[tuple[Ticket, bool]]] = defaultdict(list)

    def play_tick(self) -> None:
        """Write, report and step. Then report and settle until nothing more is due."""
        self.agent.clock.step(self.script["dt"])
        for entry in self.script.get("set", []):
            if entry["tick"] == self.agent.clock.tick:
                for key, value in entry["keys"].items():
                    self.agent.blackboard.write(key, value)
        self.report()
        self.think(settling=False)
        while self.report():
            self.think(settling=True)

    def report(self) -> bool:
        """Finish the actions that are due and were not stopped. True if there were any."""
        due = [(ticket, result) for ticket, result in self.due.pop(self.agent.clock.tick, []) if not ticket.stopped]
        for ticket, result in due:
            ticket.result = result
        return bool(due)

    def think(self, settling: bool) -> None:
        """Step or settle. Each start uses up a reply, even if it is then stopped."""
        known = len(self.agent.commands)
        self.agent.triggers.begin_think(self.agent.clock.tick, settling)
        self.agent.blackboard.changes.look(self.agent.triggers.fresh)
        self.run_phases(settling)
        self.agent.blackboard.changes.look()
        if any(owes_update() for owes_update in self.agent.tracked):
            raise CloseCallError("the Update for a brain's own write may come in this step or the next")
        for command in self.agent.commands[known:]:
            if command.kind == "start" and command.ticket.action in self.replies:
                reply = next(self.replies[command.ticket.action])
                self.due[command.tick + reply["after"]].append((command.ticket, RESULTS[reply["result"]]))

    def run_phases(self, settling: bool) -> None:
        """A settle tests only the aborts that are held up, as does each round after a step's first."""
        agent = self.agent
        agent.watching = agent.before_aborts = not settling
        while True:
            agent.released = False
            self.brain.results()
            agent.before_aborts = False
            self.brain.aborts()
            if not agent.released:
                agent.triggers.moving_on = True
                self.brain.advance()
            if not agent.released:
                return
            agent.watching = False
