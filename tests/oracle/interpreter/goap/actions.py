"""A domain's actions, and what each costs."""

from dataclasses import dataclass
from typing import NamedTuple

from ..nodes.gate import Gate
from ..targets import ForEach, Target, Targets
from ..triggers import Names
from ..values import Expression, Values, number
from .facts import Addition, Effect, Fact


class Step(NamedTuple):
    """An action with its target."""

    action: "Action"
    target: Target


class Offer(NamedTuple):
    step: Step
    cost: float


@dataclass(eq=False)
class Action:
    """A node and what the planner knows of it."""

    node: Gate
    targets: Targets
    needs: list[Fact]
    gives: list[Effect]
    cost: Expression
    apply: bool
    in_sight: Names  # the triggers that looking ahead into it could come to

    def works_towards(self, need: Fact) -> bool:
        return any(effect.works_towards(need) for effect in self.gives)

    def lasting_needs(self) -> list[Fact]:
        """The needs that must still hold while it runs: those that its own effects cannot break."""
        return [need for need in self.needs if not any(effect.can_break(need) for effect in self.gives)]

    def absent_effects(self, before: Values, after: Values, all_needs: list[Fact]) -> list[Effect]:
        """The effects that have not come at all. A change in any key that it usefully adds to counts for each sum."""
        sums = [effect for effect in self.gives if isinstance(effect, Addition)]
        useful = [effect.name for effect in sums if any(map(effect.works_towards, all_needs))]
        added = any(before[key] != after[key] for key in useful)
        return [each for each in self.gives if not (added if isinstance(each, Addition) else each.has_come(after))]

    def price(self, target: Target, gated: bool) -> float | None:
        """The cost for a target, or None if it is not available."""
        with self.targets.trying(target):
            available = not gated or (self.node.is_open() and not self.node.is_left_out())
            cost = number(self.cost()) if available else None
        return None if cost is None else max(0, cost)

    def cheapest(self, avoided: set[Step]) -> Offer | None:
        """The first of the cheapest targets."""
        offers = [
            Offer(step, cost)
            for step in (Step(self, target) for target in self.targets.listed())
            if step not in avoided and (cost := self.price(step.target, gated=True)) is not None
        ]
        return min(offers, key=lambda offer: offer.cost, default=None)

    def step_to_start(self, failed: set[Step]) -> Step | None:
        """A `for_each` takes its candidate now, going around those that have failed where it can."""
        if not isinstance(self.targets, ForEach):
            return Step(self, None)
        offer = self.cheapest(failed) or self.cheapest(set())
        return offer.step if offer else None
