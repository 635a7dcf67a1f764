"""What an option or a GOAP action is about: nothing in particular, or each candidate of a list."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .blackboard import Blackboard
from .failures import Failures
from .nodes.node import Activation
from .values import Expression, Value, Values

Target = int | None  # a candidate's entity, or None where there is no `for_each`


class Targets:
    """The one choice of a node that has no `for_each`."""

    def __init__(self) -> None:
        self.current: Target = None
        self.keepers: list[Activation] = []
        self.failures: defaultdict[Target, Failures] = defaultdict(Failures)

    def listed(self) -> list[Target]:
        return [None]

    def choose(self, target: Target) -> None:
        self.current, self.keepers = target, []

    @contextmanager
    def trying(self, target: Target) -> Iterator[None]:
        """Let expressions read another target for a moment."""
        chosen, self.current = self.current, target
        yield
        self.current = chosen

    @contextmanager
    def as_kept(self) -> Iterator[None]:
        """Let expressions read what was kept for a node that has only just ended."""
        keepers, self.keepers = self.keepers, [Activation()] if self.keepers else []
        yield
        self.keepers = keepers

    def keep_during(self, keepers: list[Activation]) -> None:
        """Keep the chosen target's values, should it leave its list, while any of these nodes runs."""

    def forgive(self) -> None:
        """End the counts of failures, and let no target give way."""
        for failures in self.failures.values():
            for streak in failures.streaks.values():
                streak.length = 0
            failures.gives_way_until = 0


class ForEach(Targets):
    """`for_each: NAME in LIST`."""

    def __init__(self, blackboard: Blackboard, text: str) -> None:
        super().__init__()
        self.blackboard = blackboard
        self.name, self.list_name = text.split(" in ")
        self.last_known: Values = {}

    def listed(self) -> list[Target]:
        return list(self.blackboard.lists[self.list_name])

    def keep_during(self, keepers: list[Activation]) -> None:
        if self.current in self.listed():
            self.last_known, self.keepers = self.candidate(), keepers
        else:
            self.keepers = [keeper for keeper in self.keepers if not keeper.over]

    def candidate(self) -> Values:
        candidates = self.blackboard.lists[self.list_name]
        if self.current in candidates:
            return candidates[self.current]
        return {} if all(keeper.over for keeper in self.keepers) else self.last_known

    def read(self, field: str) -> Value:
        return self.candidate().get(field)

    def names(self) -> dict[str, Expression]:
        """What the expressions inside may read."""
        fields = {f"{self.name}.{field}": field for field in self.blackboard.fields(self.list_name)}
        return {name: partial(self.read, field) for name, field in (fields | {self.name: "entity"}).items()}

    def current_failures(self) -> Failures:
        return self.failures[self.current]
