"""The decorators inside the gate."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from ..clock import microseconds
from ..triggers import Names
from ..values import Expression, number
from .node import Abort, Decorator, Node, Outlook, Status
from .rounds import Rounds


@dataclass(eq=False)
class Finally(Decorator):
    write: Callable[[], None]

    def ended(self, result: bool) -> Status:
        self.write()
        return result

    def stop(self) -> None:
        super().stop()
        self.write()


@dataclass(eq=False)
class Timeout(Decorator):
    seconds: Expression
    deadline: int = field(init=False)

    def enter(self) -> Status:
        self.deadline = self.agent.clock.now + microseconds(self.seconds())
        return super().enter()

    def due_abort(self) -> Abort | None:
        return (lambda: False) if self.agent.clock.now >= self.deadline else None


@dataclass(eq=False)
class Result(Decorator):
    on_success: bool
    on_failure: bool

    def note_endless_loop(self, again_on: set[bool]) -> None:
        self.child.note_endless_loop({result for result in (True, False) if self.ended(result) in again_on})

    def outlook(self) -> Outlook:
        inner = super().outlook()
        if inner is Outlook.START or (inner is Outlook.GOALS_MET and self.on_success):
            return inner
        return Outlook.of(self.ended(inner is not Outlook.FAIL))

    def ended(self, result: bool) -> bool:
        return self.on_success if result else self.on_failure


@dataclass(eq=False)
class Loop(Decorator):
    """`repeat` and `retry`. It goes round on the results in `again_on`, at most once a tick."""

    again_on: tuple[bool, ...]
    count: Expression
    rounds: Rounds
    most_passes: float = field(default=math.inf, init=False)
    passes: int = field(default=0, init=False)
    pass_began: int | None = field(default=None, init=False)  # a tick

    @staticmethod
    def endless(child: Node, triggers: Names) -> "Loop":
        """What an agent does with its brain, and a `parallel` with a looping side branch."""
        child.note_endless_loop({True, False})
        return Loop(child.agent, child, (True, False), lambda: math.inf, Rounds(child.agent, triggers))

    def allowed_passes(self) -> float:
        count = number(self.count()) or 0
        return count if count == math.inf else int(count)

    def outlook(self) -> Outlook:
        if (most_passes := self.allowed_passes()) < 1:
            return Outlook.of(True in self.again_on)
        inner = super().outlook()
        result = inner is not Outlook.FAIL
        goes_round = inner is not Outlook.GOALS_MET and result in self.again_on and most_passes > 1
        return Outlook.START if goes_round else inner

    def enter(self) -> Status:
        self.passes, self.pass_began, self.most_passes = 0, None, self.allowed_passes()
        self.rounds.reset()
        return super().enter() if self.most_passes >= 1 else True in self.again_on

    def results(self) -> Status:
        self.rounds.begin_think()
        return super().results()

    def go_on(self) -> Status:
        status = None
        while status is None and not self.running:
            if not self.rounds.may_go_round(began_in_this_tick=self.pass_began == self.agent.clock.tick):
                return None
            self.passes, self.pass_began = self.passes + 1, self.agent.clock.tick
            status = super().go_on()
        return status

    def ended(self, result: bool) -> Status:
        if result not in self.again_on or self.passes >= self.most_passes:
            return result
        self.rounds.end_pass()
        return None


@dataclass(eq=False)
class Service(Decorator):
    """It writes on entry, and in phase 3 before its child moves on."""

    every: int
    write: Callable[[], None]
    due: int = field(init=False)

    def outlook(self) -> Outlook:
        return Outlook.START

    def run_if_due(self) -> None:
        if self.agent.clock.now >= self.due:
            self.write()
            self.due = self.agent.clock.next_multiple(self.every, since=self.due)

    def enter(self) -> Status:
        self.due = self.agent.clock.now
        self.run_if_due()
        return super().enter()

    def advance(self) -> Status:
        self.run_if_due()
        return super().advance()
