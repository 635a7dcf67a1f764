"""Time, in whole microseconds."""

from fractions import Fraction

from .values import Value, number

FOREVER = 1e30  # seconds


def microseconds(seconds: Value) -> int:
    """An unset or negative time is zero."""
    return max(0, round((number(seconds) or 0) * 1_000_000))


class Clock:
    """The exact sum of the steps, rounded only when it is read."""

    def __init__(self) -> None:
        self.elapsed = Fraction()
        self.tick = -1
        self.now = 0

    def step(self, dt: float) -> None:
        self.elapsed += Fraction(dt)
        self.tick += 1
        self.now = round(self.elapsed * 1_000_000)

    def after(self, interval: int) -> int:
        """The time after an interval. Zero means the next tick."""
        return self.now + max(interval, 1)

    def next_multiple(self, interval: int, since: int) -> int:
        """The first time after now that is a whole number of intervals from `since`."""
        interval = max(interval, 1)
        return self.now + interval - (self.now - since) % interval
