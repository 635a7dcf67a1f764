"""When each key last changed, for `since`."""

from collections.abc import Iterable

from .clock import FOREVER, Clock
from .values import Value, Values, to_float


class Changes:
    def __init__(self, clock: Clock, values: Values) -> None:
        self.clock, self.values = clock, values
        self.found = dict(values)
        self.changed_at: dict[str, int] = {}

    def look(self, fired: Iterable[str] = ()) -> None:
        """Find the new values. This is done before and after each think, so a value that is put back is missed."""
        self.changed_at |= dict.fromkeys(fired, self.clock.now)
        for name, value in self.values.items():
            if value != self.found[name]:
                self.found[name], self.changed_at[name] = value, self.clock.now

    def since(self, name: str) -> Value:
        if self.values.get(name) != self.found.get(name):
            return 0.0
        return to_float((self.clock.now - self.changed_at[name]) / 1_000_000 if name in self.changed_at else FOREVER)
