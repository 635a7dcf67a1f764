"""Draws the transitions of a state machine."""

from collections.abc import Callable
from dataclasses import dataclass

from interpreter.spec import Spec

from .dice import MODES, STATES, TRIGGERS, Dice


@dataclass
class Machines:
    dice: Dice
    condition: Callable[[], str]

    def machine(self, children: list[Spec]) -> Spec:
        """Some states cannot fail, so that a machine lasts."""
        dice = self.dice
        names = dice.sample(STATES, len(children))
        states = {
            name: dice.maybe(0.25, "result", ["success"])
            | child
            | dice.maybe(0.9, "go", lambda: self.transitions(names, dice.choice((1, 1, 2, 2, 3))))
            for name, child in zip(names, children, strict=True)
        }
        return (
            {"states": states}
            | dice.maybe(0.5, "from_any", lambda: self.transitions(names, dice.choice((1, 1, 2, 3))))
            | dice.maybe(0.5, "key", MODES)
        )

    def transitions(self, names: list[str], count: int) -> list[Spec]:
        dice = self.dice
        return [
            self.cause() | (dice.maybe(0.12, "finish", ["success", "failure"]) or {"to": dice.choice(names)})
            for _ in range(count)
        ]

    def cause(self) -> Spec:
        dice = self.dice
        ending = dice.maybe(0.35, "on", ["success", "failure", "end"])
        cause = ending | dice.maybe(0.15 if ending else 0.3, "after", dice.time)
        return cause | dice.maybe(0.35 if cause else 1, "if", self.test)

    def test(self) -> str:
        dice = self.dice
        return dice.choice(TRIGGERS) if dice.uses("triggers", 0.25) else self.condition()
