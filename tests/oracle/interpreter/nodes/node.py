"""What every node can do. The three phases of a step are three walks: `results`, `aborts` and `advance`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from ..agent import Agent
from ..triggers import Firings, Names

Status = bool | None  # success, failure, or None while running
Abort = Callable[[], Status]  # what follows once the running child is stopped


class Outlook(Enum):
    """What entering a node now would do."""

    START = auto()
    PASS = auto()
    FAIL = auto()
    GOALS_MET = auto()  # the success of a domain that has nothing to do

    @staticmethod
    def of(result: bool) -> "Outlook":
        return Outlook.PASS if result else Outlook.FAIL


@dataclass(eq=False)
class Node(ABC):
    """Every method but `outlook` and `enter` is only for a node that is running."""

    agent: Agent

    def outlook(self) -> Outlook:
        return Outlook.START

    @abstractmethod
    def enter(self) -> Status: ...

    def results(self) -> Status:
        return None

    def aborts(self) -> Status:
        return None

    def advance(self) -> Status:
        return None

    def stop(self) -> None:
        return None

    def is_shielded(self) -> bool:
        """Whether something uninterruptible is running here."""
        return False

    def awaits_step(self) -> bool:
        """Whether something here has put its end off until the next step."""
        return False

    def note_endless_loop(self, again_on: set[bool]) -> None:
        """Learn, as the brain is built, on which of its results an endless loop goes straight round to it."""
        return


@dataclass(eq=False)
class Parent(Node):
    """A node with one running child, or with none while it is between children."""

    running: Node | None = field(default=None, init=False)
    held_up: bool = field(default=False, init=False)  # its abort waits for something uninterruptible
    kept: Firings = field(default_factory=dict, init=False)  # for that abort

    @abstractmethod
    def go_on(self) -> Status:
        """With no child running, enter whatever comes next."""

    def ended(self, result: bool) -> Status:
        """Take a child's result. None if there is more to do."""
        return result

    def due_abort(self) -> Abort | None:
        return None

    def is_between_children(self) -> bool:
        return not self.running

    def listens_to(self) -> Names:
        """The triggers whose firings its abort keeps while it is held up."""
        return Names()

    def take(self, status: Status) -> Status:
        if status is None:
            return None
        self.running = None
        status = self.ended(status)
        self.agent.triggers.release(self.kept)
        return status

    def launch(self, child: Node) -> Status:
        self.running = child
        return self.take(child.enter())

    def stop_child(self) -> None:
        if self.running:
            self.running.stop()
        self.running = None
        self.release_firings()

    def release_firings(self) -> None:
        self.agent.triggers.release(self.kept)
        self.kept = {}

    def enter(self) -> Status:
        self.running, self.held_up, self.kept = None, False, {}
        return self.go_on()

    def results(self) -> Status:
        return self.take(self.running.results()) if self.running else None

    def aborts(self) -> Status:
        triggers, abort = self.agent.triggers, None
        if self.agent.watching or self.held_up:
            with triggers.seeing(self.kept):
                abort = self.due_abort()
                kept = triggers.visible(self.listens_to()) if abort else {}
            self.held_up = bool(abort and self.running and self.running.is_shielded())
            if self.held_up and kept and not self.kept:
                self.agent.count("triggers: kept by a held-up abort")
            self.kept = kept
        if abort and not self.held_up:
            return self.land(abort)
        return self.take(self.running.aborts()) if self.running else None

    def land(self, abort: Abort) -> Status:
        self.stop_child()
        self.agent.triggers.note_landing()
        return abort()

    def advance(self) -> Status:
        status = self.take(self.running.advance()) if self.running else None
        return self.go_on() if status is None and self.is_between_children() else status

    def stop(self) -> None:
        self.stop_child()

    def is_shielded(self) -> bool:
        return self.running is not None and self.running.is_shielded()

    def awaits_step(self) -> bool:
        return self.running is not None and self.running.awaits_step()


@dataclass(eq=False)
class Decorator(Parent):
    """A parent of one child, which by itself changes nothing."""

    child: Node

    def outlook(self) -> Outlook:
        return self.child.outlook()

    def go_on(self) -> Status:
        return self.launch(self.child)
