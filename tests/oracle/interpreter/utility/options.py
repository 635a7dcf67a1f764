"""Options, and the bids that they make."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..failures import LONGEST_BACKOFF
from ..nodes.gate import Gate
from ..spec import CloseCallError
from ..targets import Target, Targets
from ..triggers import Names
from ..values import Expression, number
from .curves import Consideration

CLOSE = 0.001  # the fraction by which two scores must differ for rounding not to matter


class Choice(NamedTuple):
    option: "Option"
    target: Target


class Bid(NamedTuple):
    """A choice that is not vetoed."""

    choice: Choice
    running: bool
    has_failed: bool
    weight: float  # with the commitment, if it is running
    factors: list[float]

    def score(self) -> float:
        return self.weight * math.pow(math.prod(self.factors), 1 / max(1, len(self.factors)))

    def rank(self) -> tuple[int, float, bool]:
        return self.choice.option.tier, self.score(), self.running

    def is_close_to(self, other: "Bid") -> bool:
        """Whether rounding could decide between two bids. Equal terms make a true tie, which the manual settles."""
        same_terms = (self.weight, self.factors) == (other.weight, other.factors)
        same_tier = self.choice.option.tier == other.choice.option.tier
        return same_tier and not same_terms and math.isclose(self.score(), other.score(), rel_tol=CLOSE)


def highest(bids: list[Bid]) -> Bid | None:
    best = max(bids, key=Bid.rank, default=None)
    if best and any(best.is_close_to(other) for other in bids):
        raise CloseCallError("rounding could decide between two scores")
    return best


@dataclass(eq=False)
class Option:
    """A node and what scores it."""

    node: Gate
    targets: Targets
    considerations: list[Consideration]
    weight: Expression
    tier: int
    hold: bool
    triggers: Names  # those that scoring it or looking ahead into it could come to

    def bids(self, running: Choice | None, commitment: float) -> list[Bid]:
        """A bid for each target that is not vetoed."""
        if running and running.option is self and self.hold:
            return [Bid(running, running=True, has_failed=False, weight=math.inf, factors=[])]
        choices = (Choice(self, target) for target in self.targets.listed())
        return [bid for choice in choices if (bid := self.bid(choice, choice == running, commitment))]

    def bid(self, choice: Choice, running: bool, commitment: float) -> Bid | None:
        with self.targets.trying(choice.target):
            factors = [consideration.factor() for consideration in self.considerations]
            weight = number(self.weight())
            if weight is None or 0 in factors or not (running or self.node.is_ready()):
                return None
        return Bid(
            choice, running, self.has_failed(choice.target), max(0, weight) * (1 + commitment * running), factors
        )

    def has_failed(self, target: Target) -> bool:
        return target is not None and self.node.agent.clock.now < self.targets.failures[target].passed_over_until

    def fail(self, retry_after: int) -> None:
        """Leave out the current target: only for this tick, if it is no longer ready."""
        if not self.node.is_ready():
            self.node.leave_out(0)
            return
        self.node.leave_out(retry_after)
        until = self.node.agent.clock.now + LONGEST_BACKOFF * retry_after
        self.targets.failures[self.targets.current].passed_over_until = until
