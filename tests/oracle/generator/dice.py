"""Draws of times, conditions and other small parts of an asset."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from interpreter.spec import Spec

FLAGS = ("a", "b", "c")
TRIGGERS = ("t", "u")
MODES = ("mode", "phase")  # enum keys, for machines to write
STATES = ("s0", "s1", "s2", "s3")
LIST = "things"
CANDIDATE = "thing"
KEYS: Spec = {
    **dict.fromkeys(FLAGS, "bool"),
    "n": "int",
    "x": "float",
    "runs": "int",  # counts the brain's own writes, and shows them as an argument
    LIST: {"type": "list", "fields": {"worth": "float", "taken": "bool"}},
}
BELIEFS = {"plenty": "n >= 2 and not a"}
MODE_TYPE = {"type": "enum", "values": list(STATES)}

# A script draws which of these it may use. Each then comes often enough to meet the others.
FEATURES = ("triggers", "states", "resume", "let", "ends", "since", "forever", "expressions", "no_repeat")

# A step, and the unit of the asset's times. Only the first pair divide each other.
PACES = ((0.25, 0.25), (0.1, 0.15), (1 / 30, 0.05), (1 / 120, 0.0125), (1 / 144, 0.0125))


class Dice(random.Random):
    """The source of one script's draws."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.dt, self.time_unit = self.choice(PACES)
        share = self.choice((0, 0.3, 0.3, 0.5, 0.5, 0.7, 0.7, 1))
        self.features = {feature for feature in FEATURES if self.odds(share)}
        self.triggers = TRIGGERS if "triggers" in self.features else ()
        self.modes = MODES if "states" in self.features else ()

    def keys(self) -> Spec:
        return KEYS | dict.fromkeys(self.triggers, "trigger") | dict.fromkeys(self.modes, MODE_TYPE)

    def beliefs(self) -> Spec:
        return BELIEFS | ({"startled": "u and not c"} if self.triggers else {})

    def uses(self, feature: str, probability: float) -> bool:
        return feature in self.features and self.odds(probability)

    def odds(self, probability: float) -> bool:
        return self.random() < probability

    def maybe(self, probability: float, name: str, draw: Callable[[], Any] | Sequence[Any]) -> Spec:
        """A field that is there with that probability. Its value is drawn by a function, or from a sequence."""
        if not self.odds(probability):
            return {}
        return {name: draw() if callable(draw) else self.choice(draw)}

    def seconds(self) -> float:
        return round(self.randint(1, 8) * self.time_unit, 6)

    def time(self) -> float | str:
        """A time that is now and then an expression, and so may be zero or unset."""
        return self.choice((f"n * {self.time_unit}", "x * x / 8")) if self.odds(0.1) else self.seconds()

    def number(self) -> str:
        """An expression that overflows when `x` is huge."""
        if self.uses("expressions", 0.3):
            return self.choice(("if(a, x, n)", "if(x > 1, 2, x * x)", "x % 2", "x % -1.5", "(n - 3) % 3", "5 % n"))
        return self.choice(("x", "x * x", "x * x / x", "x + x", "min(x * x, 4)", "x * n", "x / n", "-x - x"))

    def passes(self) -> int | str:
        """For `repeat` and `retry`."""
        if self.uses("expressions", 0.5):
            return self.choice(("n", "n - 1", "n * 0.75", "4 / n", "min(x, 3)", "if(b, 1, 3)"))
        return self.choice((1, 2, 3, "forever"))

    def since(self) -> str:
        return f"since({self.choice((*FLAGS, 'n', 'x', 'runs', *self.modes, *self.triggers, *self.triggers))})"

    def since_test(self) -> str:
        """Mostly the forms that let an agent sleep."""
        since, symbol = self.since(), self.choice(("<", "<=", ">", ">", ">="))
        forms = [f"{since} {symbol} {self.time()}"] * 6 + [f"{self.time()} {symbol} {since}"] * 2
        forms += [f"{since} {symbol} {self.since()}", f"{since} * 2 {symbol} {self.seconds()}"]
        return self.choice([*forms, f"{since} {self.choice(('==', '!='))} {self.choice((0, self.seconds()))}"])

    def condition(self, in_for_each: bool = False) -> str:
        if self.odds(0.25):
            return f"{self.test(in_for_each)} {self.choice(('and', 'or'))} {self.test(in_for_each)}"
        return self.test(in_for_each)

    def test(self, in_for_each: bool) -> str:
        if self.uses("triggers", 0.3):
            return self.choice(("", "", "not ")) + self.choice((*TRIGGERS, *TRIGGERS, "startled"))
        if self.uses("since", 0.3):
            return self.since_test()
        if self.uses("states", 0.08):
            return f"{self.choice(MODES)} {self.choice(('==', '!='))} {self.choice(STATES)}"
        if in_for_each and self.odds(0.5):
            return self.choice((f"not {CANDIDATE}.taken", f"{CANDIDATE}.worth > 0", f"{CANDIDATE} is set"))
        if self.odds(0.3):
            left = self.choice(("n", "n", "n", f"count({LIST})", self.number()))
            return f"{left} {self.choice(('<', '<=', '>', '>=', '==', '!='))} {self.randint(1, 3)}"
        if self.odds(0.05):
            return f"{self.number()} {self.choice(('is set', 'is not set'))}"
        return self.choice(("", "not ")) + self.choice((*FLAGS, *FLAGS, *BELIEFS))

    def assignments(self) -> Spec:
        if self.uses("triggers", 0.35):
            return {self.choice(TRIGGERS): True if self.odds(0.8) else self.condition()}
        if self.odds(0.6):
            return {"runs": "runs + 1"}
        key, value = self.choice(((self.choice(FLAGS), self.condition()), ("x", self.number()), ("n", "4 - n")))
        return {key: value}

    def host_value(self, key: str) -> Any:
        """What the host writes to a key."""
        if key in MODES:
            return self.choice(STATES)
        if key == LIST:
            return [self.candidate(entity) for entity in self.sample(range(1, 5), self.choice((0, 1, 2, 3, 3, 4, 4)))]
        if key == "x":
            return self.choice((0, 0.5, 1.5, 2, -3, 1e19, 1e30, 3e38, None))
        return self.randint(0, 4) if key == "n" else self.odds(0.5)

    def candidate(self, entity: int) -> Spec:
        return {
            "entity": entity,
            "position": [entity, 0, self.randint(0, 2)],
            "worth": self.choice((-5, -1, 0.5, 1, 2, 3, 4)),
            "taken": self.odds(0.2),
        }
