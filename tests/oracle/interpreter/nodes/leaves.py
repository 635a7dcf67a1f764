"""Nodes with no children."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..agent import Ticket
from ..clock import microseconds
from ..failures import FailuresNow, Streak
from ..values import Condition, Expression, Values, number
from .node import Node, Outlook, Status


@dataclass(eq=False)
class Write(Node):
    """`set` and `clear`."""

    write: Callable[[], None]

    def enter(self) -> Status:
        self.write()
        return True


@dataclass(eq=False)
class Check(Node):
    """`check`, `finish` and `log`."""

    condition: Condition

    def outlook(self) -> Outlook:
        return Outlook.of(self.condition())

    def passes(self) -> bool:
        if (passed := self.condition()) and self.agent.triggers.act_on(self.condition.triggers):
            self.agent.count("triggers: acted on by a check or an until")
        return passed

    def enter(self) -> Status:
        return self.passes()


@dataclass(eq=False)
class Until(Check):
    def outlook(self) -> Outlook:
        return Outlook.PASS if self.condition() else Outlook.START

    def enter(self) -> Status:
        return self.results()

    def results(self) -> Status:
        return True if self.passes() else None


@dataclass(eq=False)
class Wait(Node):
    seconds: Expression
    deadline: int = field(init=False)

    def instant_result(self) -> Status:
        """An unset time fails, and zero or less succeeds."""
        seconds = number(self.seconds())
        if seconds is None:
            return False
        return True if seconds <= 0 else None

    def outlook(self) -> Outlook:
        result = self.instant_result()
        return Outlook.START if result is None else Outlook.of(result)

    def enter(self) -> Status:
        self.deadline = self.agent.clock.after(microseconds(self.seconds()))
        return self.instant_result()

    def results(self) -> Status:
        return True if self.agent.clock.now >= self.deadline else None


@dataclass(eq=False)
class Do(Node):
    """A host action. `arguments` gives None if any of them is unset."""

    action: str
    arguments: Callable[[], Values | None]
    track: bool
    failures: FailuresNow
    ticket: Ticket = field(init=False)
    sent: Values = field(init=False)

    @property
    def streak(self) -> Streak:
        return self.failures().streaks[self]

    def outlook(self) -> Outlook:
        return Outlook.FAIL if self.arguments() is None else Outlook.START

    def enter(self) -> Status:
        if (arguments := self.arguments()) is None:
            return False
        self.ticket, self.sent = Ticket(self.action), arguments
        self.agent.started.append(self.streak)
        if self.track and self.owes_update not in self.agent.tracked:
            self.agent.tracked.append(self.owes_update)
        self.agent.send("start", self.ticket, arguments)
        return None

    def results(self) -> Status:
        if self.ticket.result is not None:
            self.streak.length = 0 if self.ticket.result else self.streak.length + 1
        return self.ticket.result

    def aborts(self) -> Status:
        if self.track and self.agent.watching and self.arguments() is None:
            self.stop()
            return False
        return None

    def owes_update(self) -> bool:
        running = self.ticket.result is None and not self.ticket.stopped
        return self.track and running and self.arguments() not in (None, self.sent)

    def advance(self) -> Status:
        if self.owes_update() and (arguments := self.arguments()):
            self.sent = arguments
            self.agent.send("update", self.ticket, arguments)
        return None

    def stop(self) -> None:
        self.ticket.stopped = True
        self.streak.length = 0
        self.agent.send("stop", self.ticket, {})
