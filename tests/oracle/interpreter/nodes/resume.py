"""The place that a `sequence` or a machine keeps when it is stopped from above."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..agent import Agent
from ..clock import microseconds
from ..targets import Target
from ..values import Expression


class Place(NamedTuple):
    child: int
    until: int
    target: Target


@dataclass
class Resume:
    """A node's gate and its composite share one. A node with no `resume` has no `seconds`."""

    agent: Agent
    seconds: Expression | None
    target: Callable[[], Target]
    place: Place | None = field(default=None, init=False)
    stopped_at: Place | None = field(default=None, init=False)  # until it is known who stopped the composite

    def applies(self) -> bool:
        place = self.place
        return place is not None and self.agent.clock.now <= place.until and place.target == self.target()

    def first_child(self) -> int:
        return self.place.child if self.place and self.applies() else 0

    def use(self) -> int:
        """The child to begin with. Any place is then gone."""
        first = self.first_child()
        if self.applies():
            self.agent.count("resume: went on from a later child" if first else "resume: went on from the first child")
        elif self.place:
            expired = self.place.target == self.target()
            self.agent.count("resume: place expired" if expired else "resume: place was another candidate's")
        self.place = None
        return first

    def keep(self, child: int) -> None:
        if self.seconds:
            self.stopped_at = Place(child, self.agent.clock.now + microseconds(self.seconds()), self.target())

    def stopped_from_above(self) -> None:
        self.place, self.stopped_at = self.stopped_at, None

    def ended(self) -> None:
        if self.stopped_at:
            self.agent.count("resume: place lost to its own while or timeout")
        self.place = self.stopped_at = None
