"""The outermost layer of every authored node: `let`, `uninterruptible`, `if`, `while` and `cooldown`."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..clock import microseconds
from ..failures import FailuresNow, Streak
from ..triggers import Names
from ..values import Condition, Expression
from .let import Let
from .node import Abort, Decorator, Outlook, Status
from .resume import Resume


@dataclass
class Cooldown:
    seconds: Expression
    starts_at: str  # `start`, `end` or `success`
    over_at: int = 0

    def reach(self, moment: str, now: int) -> None:
        if moment == self.starts_at:
            self.over_at = max(self.over_at, now + microseconds(self.seconds()))


@dataclass(eq=False)
class Gate(Decorator):
    """It also answers a parent that asks whether the node is ready, or that leaves it out."""

    let: Let
    to_enter: Condition
    to_stay: Condition
    cooldown: Cooldown
    uninterruptible: bool
    resume: Resume
    plain: bool  # it has none of this layer's decorators
    triggers: Names  # those named anywhere in the node
    failures: FailuresNow
    streak: Streak = field(init=False)  # of the last `do` that it started since its entry
    deferred: Status = field(default=None, init=False)

    def note_endless_loop(self, again_on: set[bool]) -> None:
        if self.plain:
            self.child.note_endless_loop(again_on)

    def is_open(self) -> bool:
        if self.resume.applies():
            return self.to_stay()
        with self.let.trying(afresh=True):
            return self.to_enter() and self.to_stay() and self.agent.clock.now >= self.cooldown.over_at

    def is_left_out(self) -> bool:
        return self.agent.clock.now < self.failures().left_out_until[self]

    def is_ready(self) -> bool:
        return not self.is_left_out() and self.outlook() in (Outlook.START, Outlook.PASS)

    def leave_out(self, retry_after: int) -> None:
        self.failures().left_out_until[self] = self.agent.clock.after(self.streak.backoff(retry_after))

    def outlook(self) -> Outlook:
        if not self.is_open():
            return Outlook.FAIL
        with self.let.trying(afresh=not self.resume.applies()):
            return super().outlook()

    def is_shielded(self) -> bool:
        return self.uninterruptible or super().is_shielded()

    def defer(self, status: Status) -> Status:
        """Ending in phase 2 or 3, an uninterruptible node asks for another round, so that a held-up abort lands."""
        if status is None or not self.uninterruptible:
            return status
        self.deferred, self.agent.released = status, True
        return None

    def noting_starts(self, phase: Callable[[], Status]) -> Status:
        before = len(self.agent.started)
        status = phase()
        if len(self.agent.started) > before:
            self.streak = self.agent.started[-1]
        return status

    def act_on(self, condition: Condition) -> None:
        if self.agent.triggers.act_on(condition.triggers):
            self.agent.count("triggers: acted on by a gate")

    def enter(self) -> Status:
        self.streak, self.deferred = Streak(), None
        if not self.is_open():
            return False
        self.act_on(self.to_stay)
        if not self.resume.applies():
            self.let.bind()
            self.act_on(self.to_enter)
            self.cooldown.reach("start", self.agent.clock.now)
        elif self.let.values:
            self.agent.count("resume: let kept")
        return self.noting_starts(super().enter)

    def results(self) -> Status:
        return super().results() if self.deferred is None else self.deferred

    def aborts(self) -> Status:
        return self.defer(super().aborts())

    def advance(self) -> Status:
        return self.defer(self.noting_starts(super().advance))

    def listens_to(self) -> Names:
        return self.to_stay.triggers

    def due_abort(self) -> Abort | None:
        return None if self.to_stay() else lambda: self.ended(False)

    def ended(self, result: bool) -> Status:
        self.resume.ended()
        self.cooldown.reach("end", self.agent.clock.now)
        if result:
            self.cooldown.reach("success", self.agent.clock.now)
        return result

    def stop(self) -> None:
        super().stop()
        self.resume.stopped_from_above()
        self.cooldown.reach("end", self.agent.clock.now)
