"""What is remembered of failures."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

LONGEST_BACKOFF = 16  # times `retry_after`


@dataclass
class Streak:
    """How many times in a row a `do` has failed."""

    length: int = 0

    def backoff(self, retry_after: int) -> int:
        return retry_after * min(1 << max(0, self.length - 1), LONGEST_BACKOFF)


@dataclass
class Failures:
    """The failures of one candidate of a `for_each`, or of all that is under none."""

    streaks: defaultdict[object, Streak] = field(default_factory=lambda: defaultdict(Streak))  # by `do` node
    left_out_until: Counter[object] = field(default_factory=Counter)  # by node
    passed_over_until: int = 0


FailuresNow = Callable[[], Failures]  # those of the candidate that a node is about at the moment
