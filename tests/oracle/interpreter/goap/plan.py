"""A plan that is being carried out."""

from dataclasses import dataclass

from ..values import Value, Values
from .actions import Action
from .facts import Effect, met


@dataclass
class Plan:
    steps: list[Action]
    watched: list[Value]  # what `replan_on` read as it was made
    begun: int = 0  # how many of the steps

    @property
    def rest(self) -> list[Action]:
        return self.steps[self.begun :]

    def take_step(self) -> Action:
        self.begun += 1
        return self.steps[self.begun - 1]

    def abandon(self) -> None:
        self.begun = len(self.steps)

    def lets_down_next(self, action: Action, state: Values) -> bool:
        """Whether the next step is without a need that this one gives."""
        needs = [need for following in self.rest[:1] for need in following.needs]
        return not met(filter(action.works_towards, needs), state)

    def lets_down_later(self, absent: list[Effect], state: Values) -> bool:
        """Whether a later step is without a need that one of the absent effects works towards."""
        lacking = [need for later in self.rest for need in later.needs if not met([need], state)]
        return any(effect.works_towards(need) for effect in absent for need in lacking)
