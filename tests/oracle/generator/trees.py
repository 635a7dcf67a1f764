"""Draws nodes, with a host action for each `do`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from interpreter.spec import Spec

from .dice import CANDIDATE, MODE_TYPE, MODES, TRIGGERS, Dice
from .machines import Machines


@dataclass
class Trees:
    """`other_brain` draws a brain for a `run` and gives its name."""

    dice: Dice
    other_brain: Callable[[], str] | None = None
    in_for_each: bool = False
    lets: tuple[str, ...] = ()  # the names that can be read here, all numbers
    actions: Spec = field(default_factory=dict)
    replies: Spec = field(default_factory=dict)

    def condition(self) -> str:
        if self.lets and self.dice.odds(0.2):
            return f"{self.dice.choice(self.lets)} {self.dice.choice(('<=', '!=', '>='))} n"
        return self.dice.condition(self.in_for_each)

    def do(self, failure_odds: float = 0.33) -> Spec:
        dice, name = self.dice, f"act{len(self.actions)}"
        arguments: list[tuple[str, Any, str]] = [("count", "int", "runs")] * dice.odds(0.3)
        arguments += [("amount", "float", dice.number())] * dice.odds(0.1)
        arguments += [(name, "float", name) for name in self.lets if dice.odds(0.6)]
        arguments += [("state", MODE_TYPE, dice.choice(MODES))] * dice.uses("states", 0.3)
        arguments += [("age", "float", dice.since())] * dice.uses("since", 0.15)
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
        if dice.uses("forever", 0.04):
            return {"wait": "forever"}
        if dice.uses("triggers", 0.05) or dice.uses("since", 0.03):
            return dice.maybe(0.6, "until", self.condition) or {"set": dice.assignments()}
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
        if dice.uses("states", 0.4):
            kind = "states"
        elif dice.uses("ends", 0.15):
            kind = "parallel"
        elif dice.uses("resume", 0.25):
            kind = "sequence"
        cuts = sorted(dice.sample(range(1, size - 1), min(size - 2, dice.randint(1, 3))))
        gate_odds = 0.3 if kind == "priority" else 0.1
        children = [self.node(high - low, gate_odds) for low, high in pairwise([0, *cuts, size - 1])]
        match kind:
            case "parallel":
                return self.parallel(children)
            case "states":
                return Machines(dice, self.condition).machine(children) | self.resume()
            case "sequence":
                return {kind: children} | self.resume()
        return {kind: children} | dice.maybe(0.3 if kind == "priority" else 0, "retry_after", dice.seconds)

    def parallel(self, branches: list[Spec]) -> Spec:
        dice = self.dice
        ends = {"ends": dice.choice(("all", "any"))} if dice.uses("ends", 0.8) else {}
        if ends and dice.odds(0.3):  # one that ends at once, for a look-ahead to weigh
            branches.insert(dice.randint(0, len(branches)), {"check": self.condition()})
        once = dice.choice(branches) if ends else branches[0]
        for branch in branches:
            branch.update(dice.maybe(0 if branch is once else 0.3, "loop", [True]))
        return {"parallel": branches} | ends

    def resume(self) -> Spec:
        dice = self.dice
        times = ("forever", "forever", dice.time(), round(dice.seconds() * 4, 6))
        return {"resume": dice.choice(times)} if dice.uses("resume", 0.7) else {}

    def node(self, size: int, gate_odds: float) -> Spec:
        """A tree of exactly `size` nodes."""
        let, inside = self.let(0.05 if size == 1 else 0.35)
        body = inside.leaf() if size == 1 else inside.composite(size)
        if "resume" in body:
            gate_odds = max(gate_odds, 0.2)
        return let | body | inside.gate(gate_odds) | inside.decorators()

    def interrupted(self, node: Spec) -> Spec:
        """The node below a branch that takes over now and then."""
        dice = self.dice
        cause = dice.choice(TRIGGERS) if dice.uses("triggers", 0.8) else self.condition()
        return {"priority": [self.do() | {"if": cause, "cooldown": dice.seconds()}, node]}

    def let(self, odds: float) -> tuple[Spec, "Trees"]:
        """Perhaps a `let`, and what draws the rest of its node."""
        dice, name = self.dice, f"v{len(self.lets)}"
        if not dice.uses("let", odds):
            return {}, self
        source = dice.choice(("n", "n", "runs", dice.number(), *self.lets))
        return {"let": {name: source}}, replace(self, lets=(*self.lets, name))

    def gate(self, odds: float) -> Spec:
        dice = self.dice
        return (
            dice.maybe(odds, "if", self.condition)
            | dice.maybe(odds, "while", self.condition)
            | dice.maybe(odds * 0.7, "cooldown", self.cooldown)
            | dice.maybe(
                0.15 if self.in_for_each or dice.features & {"triggers", "states"} else 0.05, "uninterruptible", [True]
            )
        )

    def cooldown(self) -> Spec | str:
        if self.dice.uses("forever", 0.25):
            return "forever"
        return {"seconds": self.dice.time()} | self.dice.maybe(0.4, "from", ["start", "success"])

    def decorators(self) -> Spec:
        dice = self.dice
        return (
            dice.maybe(0.04, "finally", dice.assignments)
            | dice.maybe(0.12, "timeout", dice.time)
            | dice.maybe(0.12, "result", ["invert", "success", "failure"])
            | dice.maybe(0.2, dice.choice(("repeat", "retry")), dice.passes)
            | dice.maybe(0.08, "services", lambda: [{"every": dice.seconds(), "set": dice.assignments()}])
        )
