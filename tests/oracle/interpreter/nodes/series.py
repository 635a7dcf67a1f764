"""Composites that run one child at a time."""

from dataclasses import dataclass, field

from .gate import Gate
from .node import Abort, Outlook, Parent, Status


@dataclass(eq=False)
class Series(Parent):
    """A sequence, which continues on success, or a selector, which continues on failure."""

    children: list[Gate]
    continues_on: bool
    index: int = field(init=False)
    upcoming: int = field(init=False)

    def outlook(self) -> Outlook:
        continuing = (Outlook.PASS, Outlook.GOALS_MET) if self.continues_on else (Outlook.FAIL,)
        goals_met = False
        for child in self.children:
            if (outlook := child.outlook()) not in continuing:
                break
            goals_met |= outlook is Outlook.GOALS_MET
        return Outlook.GOALS_MET if goals_met and outlook is Outlook.PASS else outlook

    def enter(self) -> Status:
        self.upcoming = 0
        return super().enter()

    def go_on(self) -> Status:
        status = None
        while status is None and not self.running:
            self.index = self.upcoming
            status = self.try_child()
        return status

    def try_child(self) -> Status:
        return self.launch(self.children[self.index])

    def ended(self, result: bool) -> Status:
        self.upcoming = self.index + 1
        return None if result is self.continues_on and self.upcoming < len(self.children) else result


@dataclass(eq=False)
class Priority(Series):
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
        return super().ended(result)

    def due_abort(self) -> Abort | None:
        first = next((index for index in range(self.index) if self.children[index].is_ready()), None)
        return None if first is None else lambda: self.take_over(first)

    def take_over(self, index: int) -> Status:
        self.index = self.upcoming = index
        return None
