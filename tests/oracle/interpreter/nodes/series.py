"""Composites that run one child at a time."""

from dataclasses import dataclass, field

from ..triggers import Names
from .chooser import Chooser
from .gate import Gate
from .node import Abort, Outlook, Parent, Status
from .resume import Resume


@dataclass(eq=False)
class Series(Parent):
    """A sequence, which continues on success, or a selector, which continues on failure."""

    children: list[Gate]
    continues_on: bool
    resume: Resume
    index: int = field(init=False)
    upcoming: int = field(init=False)

    def note_endless_loop(self, again_on: set[bool]) -> None:
        if len(self.children) == 1:
            self.children[0].note_endless_loop(again_on)

    def outlook(self) -> Outlook:
        continuing = (Outlook.PASS, Outlook.GOALS_MET) if self.continues_on else (Outlook.FAIL,)
        outlook, goals_met = Outlook.PASS, False
        for child in self.children[self.resume.first_child() :]:
            if (outlook := child.outlook()) not in continuing:
                break
            goals_met |= outlook is Outlook.GOALS_MET
        return Outlook.GOALS_MET if goals_met and outlook is Outlook.PASS else outlook

    def enter(self) -> Status:
        self.upcoming = self.resume.use()
        return super().enter()

    def go_on(self) -> Status:
        status = None
        while status is None and self.is_between_children():
            self.index = self.upcoming
            status = self.try_child()
        return status

    def try_child(self) -> Status:
        return self.launch(self.children[self.index])

    def ended(self, result: bool) -> Status:
        self.upcoming = self.index + 1
        return None if result is self.continues_on and self.upcoming < len(self.children) else result

    def stop(self) -> None:
        super().stop()
        self.resume.keep(self.upcoming)


@dataclass(eq=False)
class Priority(Chooser, Series):
    """A selector over the children that are ready, in which an earlier one takes over."""

    retry_after: int

    def outlook(self) -> Outlook:
        return next((child.outlook() for child in self.children if child.is_ready()), Outlook.FAIL)

    def try_child(self) -> Status:
        return super().try_child() if self.children[self.index].is_ready() else super().ended(False)

    def ended(self, result: bool) -> Status:
        child = self.children[self.index]
        if not result and child.is_ready():
            child.leave_out(self.retry_after)
        status = super().ended(result)
        return None if status is None else self.conclude_or_wait(status)

    def conclude(self, result: bool) -> Status:
        with self.aborts_turn():
            first = self.first_ready() if self.unseen() else None
        if first is not None and self.children[first].triggers & self.unseen():
            self.outlasted("a priority's child")
            return self.take_over(first)
        return result

    def first_ready(self) -> int | None:
        """Of the children before the present one."""
        return next((index for index in range(self.index) if self.children[index].is_ready()), None)

    def listens_to(self) -> Names:
        return Names().union(*(child.triggers for child in self.children[: self.index]))

    def due_abort(self) -> Abort | None:
        first = self.first_ready()
        return None if first is None else lambda: self.take_over(first)

    def take_over(self, index: int) -> Status:
        self.index = self.upcoming = index
        return None
