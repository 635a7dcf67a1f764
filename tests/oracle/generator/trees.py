"""Draws nodes, with a host action for each `do`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from interpreter.spec import Spec

from .dice import CANDIDATE, Dice


@dataclass
class Trees:
    """`other_brain` draws a brain for a `run` and gives its name."""

    dice: Dice
    other_brain: Callable[[], str] | None = None
    in_for_each: bool = False
    actions: Spec = field(default_factory=dict)
    replies: Spec = field(default_factory=dict)

    def condition(self) -> str:
        return self.dice.condition(self.in_for_each)

    def do(self, failure_odds: float = 0.33) -> Spec:
        dice, name = self.dice, f"act{len(self.actions)}"
        arguments = [("count", "int", "runs")] * dice.odds(0.3) + [("amount", "float", dice.number())] * dice.odds(0.1)
        if self.in_for_each:
            arguments += [("target", "entity", CANDIDATE)] * dice.odds(0.9)
            arguments += [("worth", "float", f"{CANDIDATE}.worth")] * dice.odds(0.3)
            arguments += [("place", "vec3", f"{CANDIDATE}.position")] * dice.odds(0.1)
        self.actions[name] = {parameter: kind for parameter, kind, _ in arguments}
        self.replies[name] = [
            {"after": dice.choice((0, 1, 2, 3, 4, 9)), "result": "failure" if dice.odds(failure_odds) else "success"}
            for _ in range(dice.randint(1, 3))
        ]
        if not arguments:
            return {"do": name}
        given = {parameter: source for parameter, _, source in arguments}
        return {"do": name, "with": given} | dice.maybe(0.4, "track", [True])

    def leaf(self) -> Spec:
        dice = self.dice
        if self.other_brain and dice.odds(0.25):
            return {"run": self.other_brain()}
        return (
            dice.maybe(0.08, "wait", dice.time)
            or dice.maybe(0.04, "until", self.condition)
            or dice.maybe(0.1, "check", self.condition)
            or dice.maybe(0.06, "set", dice.assignments)
            or dice.maybe(0.01, "clear", ["a", "n", "x"])
            or dice.maybe(0.01, "finish", ["success", "failure"])
            or dice.maybe(0.01, "log", ["here"])
            or self.do()
        )

    def composite(self, size: int) -> Spec:
        """A priority's children are gated more often than others."""
        dice = self.dice
        kind = dice.choice(("sequence", "sequence", "selector", "priority", "priority", "parallel"))
        cuts = sorted(dice.sample(range(1, size - 1), min(size - 2, dice.randint(1, 3))))
        gate_odds = 0.3 if kind == "priority" else 0.1
        children = [self.node(high - low, gate_odds) for low, high in pairwise([0, *cuts, size - 1])]
        if kind == "parallel":
            for side in children[1:]:
                side.update(dice.maybe(0.3, "loop", [True]))
        return {kind: children} | dice.maybe(0.3 if kind == "priority" else 0, "retry_after", dice.seconds)

    def node(self, size: int, gate_odds: float) -> Spec:
        """A tree of exactly `size` nodes."""
        return (self.leaf() if size == 1 else self.composite(size)) | self.gate(gate_odds) | self.decorators()

    def gate(self, odds: float) -> Spec:
        dice = self.dice
        return (
            dice.maybe(odds, "if", self.condition)
            | dice.maybe(odds, "while", self.condition)
            | dice.maybe(odds * 0.7, "cooldown", self.cooldown)
            | dice.maybe(0.15 if self.in_for_each else 0.05, "uninterruptible", [True])
        )

    def cooldown(self) -> Spec:
        return {"seconds": self.dice.time()} | self.dice.maybe(0.4, "from", ["start", "success"])

    def decorators(self) -> Spec:
        dice = self.dice
        return (
            dice.maybe(0.04, "finally", dice.assignments)
            | dice.maybe(0.12, "timeout", dice.time)
            | dice.maybe(0.12, "result", ["invert", "success", "failure"])
            | dice.maybe(0.2, dice.choice(("repeat", "retry")), [1, 2, 3, "forever"])
            | dice.maybe(0.08, "services", lambda: [{"every": dice.seconds(), "set": dice.assignments()}])
        )
