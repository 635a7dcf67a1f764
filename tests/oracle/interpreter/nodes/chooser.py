"""What a `priority`, a set, a domain and a machine share: a firing outlasts the child that it was to displace."""

from abc import abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from ..spec import CloseCallError
from ..triggers import Names
from .node import Abort, Parent, Status


@dataclass(eq=False)
class Chooser(Parent):
    put_off: Status = field(default=None, init=False)  # a child's result, until the step that sees a firing
    restarts_on: set[bool] = field(default_factory=set, init=False)  # the results on which a loop goes round to it
    heeded: Names = field(init=False)  # the triggers that can outlast the child that has ended

    @abstractmethod
    def conclude(self, result: bool) -> Status:
        """Take a child's result, unless a firing calls for something else."""

    def note_endless_loop(self, again_on: set[bool]) -> None:
        self.restarts_on = again_on

    def can_be_outlasted(self, result: bool) -> bool:
        return result not in self.restarts_on or bool(self.agent.triggers.branch.acted_on)

    def awaits_step(self) -> bool:
        return self.put_off is not None or super().awaits_step()

    def unseen(self) -> Names:
        """The heeded triggers with a firing that its abort has yet to have its turn with."""
        return self.heeded & {*self.kept, *(self.agent.triggers.fresh if self.agent.before_aborts else ())}

    def aborts_turn(self) -> AbstractContextManager[None]:
        return self.agent.triggers.seeing(self.kept)

    def outlasted(self, child: str) -> None:
        """That counts as its abort landing."""
        self.agent.count(f"triggers: outlasted {child}")
        self.agent.triggers.owe(self.kept)
        self.agent.triggers.note_landing()
        self.kept = {}

    def conclude_or_wait(self, result: bool) -> Status:
        self.heeded = self.listens_to() if self.can_be_outlasted(result) else Names()
        if not self.agent.triggers.coming & self.heeded:
            if self.agent.triggers.unsure & self.heeded:
                raise CloseCallError("after a search, a settle may wait for a firing of its own")
            return self.conclude(result)
        self.put_off = result
        return None

    def land(self, abort: Abort) -> Status:
        """What the displaced child was about to see is over."""
        self.agent.triggers.branch.owed = {}
        return super().land(abort)

    def enter(self) -> Status:
        self.put_off = None
        return super().enter()

    def results(self) -> Status:
        if self.put_off is None:
            return super().results()
        if not self.agent.before_aborts:
            return None
        self.agent.count("triggers: an end in a settle waited for the step")
        result, self.put_off = self.put_off, None
        status = self.conclude(result)
        self.agent.triggers.release(self.kept)
        return status

    def aborts(self) -> Status:
        return super().aborts() if self.put_off is None else None

    def is_between_children(self) -> bool:
        return self.put_off is None and not self.running
