"""What an option or a GOAP action is about: nothing in particular, or each candidate of a list."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .blackboard import Blackboard
from .failures import Failures
from .values import Expression, Value, Values

Target = int | None  # a candidate's entity, or None where there is no `for_each`


class Targets:
    """The one choice of a node that has no `for_each`."""

    def __init__(self) -> None:
        self.current: Target = None
        self.failures: defaultdict[Target, Failures] = defaultdict(Failures)

    def listed(self) -> list[Target]:
        return [None]

    def choose(self, target: Target) -> None:
        self.current = target

    @contextmanager
    def trying(self, target: Target) -> Iterator[None]:
        """Let expressions read another target for a moment."""
        chosen, self.current = self.current, target
        yield
        self.current = chosen

    def end_think(self, keep: bool) -> None:
        """Say whether the chosen target's values are to be kept, should it leave its list before the next think."""

    def forgive(self) -> None:
        """End the counts of failures, and pass no target over."""
        for failures in self.failures.values():
            for streak in failures.streaks.values():
                streak.length = 0
            failures.passed_over_until = 0


class ForEach(Targets):
    """`for_each: NAME in LIST`."""

    def __init__(self, blackboard: Blackboard, text: str) -> None:
        super().__init__()
        self.blackboard = blackboard
        self.name, self.list_name = text.split(" in ")
        self.kept: Values = {}

    def listed(self) -> list[Target]:
        return list(self.blackboard.lists[self.list_name])

    def choose(self, target: Target) -> None:
        super().choose(target)
        self.kept = {}

    def end_think(self, keep: bool) -> None:
        if self.current in self.listed():
            self.kept = self.candidate() if keep else {}

    def candidate(self) -> Values:
        candidates = self.blackboard.lists[self.list_name]
        return {} if self.current is None else candidates.get(self.current, self.kept)

    def read(self, field: str) -> Value:
        return self.candidate().get(field)

    def names(self) -> dict[str, Expression]:
        """What the expressions inside may read."""
        fields = {f"{self.name}.{field}": field for field in self.blackboard.fields(self.list_name)}
        return {name: partial(self.read, field) for name, field in (fields | {self.name: "entity"}).items()}

    def current_failures(self) -> Failures:
        return self.failures[self.current]
