"""The names of a `let`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from ..values import Expression, Value, Values


@dataclass
class Let:
    expressions: dict[str, Expression]
    values: Values = field(default_factory=dict, init=False)

    def read(self, name: str) -> Value:
        return self.values[name]

    def names(self) -> dict[str, Expression]:
        return {name: partial(self.read, name) for name in self.expressions}

    def bind(self) -> None:
        self.values = {name: read() for name, read in self.expressions.items()}

    @contextmanager
    def trying(self, afresh: bool) -> Iterator[None]:
        """Have the values that an entry would give, for a moment."""
        held = self.values
        if afresh:
            self.bind()
        yield
        self.values = held
