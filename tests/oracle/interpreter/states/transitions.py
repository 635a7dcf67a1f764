"""Transitions, and which of them is due."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..agent import Agent
from ..clock import microseconds
from ..nodes.gate import Gate
from ..triggers import Names
from ..values import Condition, Expression

ENDINGS = {"success": (True,), "failure": (False,), "end": (True, False)}


@dataclass(eq=False)
class State:
    name: str
    node: Gate
    go: list["Transition"] = field(default_factory=list)


@dataclass(eq=False)
class Transition:
    """A live one is tested with the result None."""

    condition: Condition
    on: tuple[bool | None, ...]
    after: Expression
    target: State | bool  # or the result that it finishes with


@dataclass
class Position:
    """Where a machine is, or where a look-ahead supposes it to be."""

    agent: Agent
    from_any: list[Transition]
    state: State
    spent: set[tuple[str, int]] = field(default_factory=set)  # firings
    visited_in: dict[State, int] = field(default_factory=dict)  # a tick
    not_before: dict[Transition, int] = field(default_factory=dict)

    def transitions(self) -> list[Transition]:
        return [*self.from_any, *self.state.go]

    def live_triggers(self) -> Names:
        """Those that the live transitions and their targets' gates name."""
        live = [each for each in self.transitions() if None in each.on]
        gates = [each.target.node for each in live if isinstance(each.target, State)]
        conditions = [each.condition for each in live] + [
            part for gate in gates for part in (gate.to_enter, gate.to_stay)
        ]
        return Names().union(*(condition.triggers for condition in conditions))

    def has_visited(self, target: State | bool) -> bool:
        return isinstance(target, State) and self.visited_in.get(target) == self.agent.clock.tick

    def visit(self) -> None:
        self.visited_in[self.state] = self.agent.clock.tick

    def arrive(self) -> None:
        self.visit()
        self.not_before = {each: self.agent.clock.now + microseconds(each.after()) for each in self.transitions()}

    def firings(self, transition: Transition) -> set[tuple[str, int]]:
        return set(self.agent.triggers.visible(transition.condition.triggers).items())

    def follow(self, transition: Transition) -> bool | None:
        """Take a transition. The machine's result, if it finishes."""
        self.spent |= self.firings(transition)
        if isinstance(transition.target, bool):
            return transition.target
        self.state = transition.target
        return None

    def holds(self, transition: Transition, result: bool | None) -> bool:
        in_time = self.agent.clock.now >= self.not_before[transition]
        return result in transition.on and in_time and transition.condition()

    def due(self, result: bool | None, count: Callable[[str], None]) -> Transition | None:
        """Test the live transitions, or with a result the ending ones."""
        for group in (self.from_any, self.state.go):
            for transition in (each for each in group if self.holds(each, result)):
                if group is self.from_any and transition.target is self.state:
                    count("states: from_any led to the present state")
                    break
                if self.firings(transition) & self.spent:
                    count("states: passed over for a spent firing")
                elif isinstance(transition.target, State) and not transition.target.node.is_open():
                    count("states: passed over for a closed gate")
                else:
                    return transition
        return None

    def due_now(self, count: Callable[[str], None]) -> Transition | None:
        """The live transition that is due, unless its target has been visited in this tick."""
        transition = self.due(None, count)
        if transition and self.has_visited(transition.target):
            count("states: not taken, as its target was visited")
            return None
        return transition
