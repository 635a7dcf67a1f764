"""A forward search that tries every plan, cheapest first."""

import heapq
import math
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from ..spec import CloseCallError
from ..values import Value, Values
from .facts import Effect, Fact, met

Step = TypeVar("Step")
MOST_PATHS = 300


class Move(NamedTuple, Generic[Step]):
    """An available step, with its cost already read."""

    step: Step
    needs: list[Fact]
    gives: list[Effect]
    cost: float
    first_only: bool = False

    def after(self, state: Values) -> Values:
        changed = dict(state)
        for effect in self.gives:
            changed[effect.name] = effect.result(changed[effect.name])
        return changed


def reaches(start: Values, want: list[Fact], moves: Sequence[Move[Step]]) -> bool:
    state = start
    for move in moves:
        if not met(move.needs, state):
            return False
        state = move.after(state)
    return met(want, state)


def has_spare_step(start: Values, want: list[Fact], moves: list[Move[Step]]) -> bool:
    return any(reaches(start, want, moves[:index] + moves[index + 1 :]) for index in range(len(moves)))


def cheapest_plans(start: Values, want: list[Fact], moves: list[Move[Step]]) -> list[list[Step]]:
    """Every cheapest plan that has no step to spare."""
    plans: list[list[Step]] = []
    plan_cost = math.inf
    cheapest: dict[tuple[Value, ...], float] = {}
    frontier: list[tuple[float, tuple[int, ...], list[Values]]] = [(0, (), [start])]
    for _ in range(MOST_PATHS):
        if not frontier or frontier[0][0] > plan_cost:
            return plans
        cost, path, states = heapq.heappop(frontier)
        state = states[-1]
        if cost > cheapest.setdefault(tuple(state.values()), cost):
            continue
        if met(want, state):
            plan_cost, taken = cost, [moves[index] for index in path]
            if (plan := [move.step for move in taken]) not in plans and not has_spare_step(start, want, taken):
                plans.append(plan)
            continue
        for index, move in enumerate(moves):
            if met(move.needs, state) and not (move.first_only and path) and (after := move.after(state)) not in states:
                heapq.heappush(frontier, (cost + move.cost, (*path, index), [*states, after]))
    raise CloseCallError("a search is so long that an executor may give up")
