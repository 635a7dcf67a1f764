"""What a `priority`, a utility set and a domain have in common."""

from abc import abstractmethod
from dataclasses import dataclass, field

from ..triggers import Names
from .node import Parent, Status


@dataclass(eq=False)
class Chooser(Parent):
    """A firing outlasts the child that it was to displace."""

    put_off: Status = field(default=None, init=False)  # its result, while it waits for the step that sees a firing
    restarts: bool = field(default=False, init=False)  # it is all that an endless loop runs

    @abstractmethod
    def answers(self, unseen: Names) -> bool:
        """With its child ended, turn to the branch that one of the firings calls for, if there is any."""

    def conclude(self, result: bool) -> Status:
        """End with a child's result, unless a firing outlasts that child."""
        listened_to = Names() if self.restarts else self.listens_to()
        if (unseen := self.unseen() & listened_to) and self.answers(unseen):
            self.agent.count(f"triggers: outlasted the child of a {type(self).__name__}")
            return None
        if self.agent.triggers.coming & listened_to:
            self.put_off = result
            return None
        return result

    def enter(self) -> Status:
        self.put_off = None
        return super().enter()

    def results(self) -> Status:
        if self.put_off is None:
            return super().results()
        result, self.put_off = self.put_off, None
        return self.conclude(result)

    def aborts(self) -> Status:
        return super().aborts() if self.put_off is None else None

    def is_between_children(self) -> bool:
        return self.put_off is None and not self.running
