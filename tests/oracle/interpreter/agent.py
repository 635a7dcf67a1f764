"""The state that all of an agent's nodes share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from .blackboard import Blackboard
from .clock import Clock
from .failures import Streak
from .triggers import Triggers
from .values import Values


@dataclass
class Ticket:
    """One start of a host action. The host fills in `result`."""

    action: str
    result: bool | None = None
    stopped: bool = False


@dataclass(frozen=True)
class Command:
    """A `start`, an `update` or a `stop`."""

    tick: int
    kind: str
    ticket: Ticket
    arguments: Values


@dataclass
class Agent:
    """A blackboard, a clock and the commands so far."""

    blackboard: Blackboard
    clock: Clock
    triggers: Triggers
    commands: list[Command] = field(default_factory=list)
    started: list[Streak] = field(default_factory=list)  # that of the `do` behind each start
    tracked: list[Callable[[], bool]] = field(default_factory=list)  # whether each tracked `do` owes an Update
    watching: bool = False  # phase 2 tests every abort, and not only those that are held up
    released: bool = False  # an uninterruptible node has ended since phase 1
    before_aborts: bool = False  # no abort has seen this step's firings yet
    events: Counter[str] = field(default_factory=Counter)

    def count(self, event: str) -> None:
        """Note what a script has exercised."""
        self.events[event] += 1

    def send(self, kind: str, ticket: Ticket, arguments: Values) -> None:
        self.commands.append(Command(self.clock.tick, kind, ticket, arguments))
