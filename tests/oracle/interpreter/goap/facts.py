"""Facts and effects."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..expressions import Scope
from ..spec import AssetError
from ..values import Expression, Value, Values, compare, number

FLAG = re.compile(r"(not\s+)?(\w+)")
IS_SET = re.compile(r"(\w+)\s+is\s+(not\s+)?set")
OPERATION = re.compile(r"(\w+)\s*([=!<>+-]=|[=<>])\s*(\S+)")


@dataclass(frozen=True)
class Fact:
    """A comparison with a literal, or with the symbol `is`, the truth of a flag."""

    name: str
    symbol: str
    literal: Value

    def accepts(self, value: Value) -> bool:
        return bool(value) == self.literal if self.symbol == "is" else compare(self.symbol, value, self.literal)

    def is_helped_by_adding(self, amount: float) -> bool:
        return self.symbol in ("==", "!=") or (amount > 0) == (self.symbol in (">", ">="))


@dataclass(frozen=True)
class Assignment:
    name: str
    value: Value

    def result(self, old: Value) -> Value:
        return self.value

    def works_towards(self, fact: Fact) -> bool:
        return fact.name == self.name and fact.accepts(self.value)

    def can_break(self, fact: Fact) -> bool:
        return fact.name == self.name and not fact.accepts(self.value)

    def has_come(self, state: Values) -> bool:
        now = state[self.name]
        return self.value == (bool(now) if isinstance(self.value, bool) else now)


@dataclass(frozen=True)
class Addition:
    name: str
    amount: float

    def result(self, old: Value) -> Value:
        count = number(old)
        return None if count is None else count + self.amount

    def works_towards(self, fact: Fact) -> bool:
        return fact.name == self.name and fact.is_helped_by_adding(self.amount)

    def can_break(self, fact: Fact) -> bool:
        return fact.name == self.name and fact.is_helped_by_adding(-self.amount)


Effect = Assignment | Addition


def met(facts: Iterable[Fact], state: Values) -> bool:
    return all(fact.accepts(state[fact.name]) for fact in facts)


class Vocabulary:
    """Reads a domain's facts and effects. Each key, belief and `is set` that they name is a part of its state."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.parts: dict[str, Expression] = {}

    def state(self) -> Values:
        return {name: read() for name, read in self.parts.items()}

    def parse(self, text: str) -> tuple[str, str, Value]:
        literal: Value
        if match := IS_SET.fullmatch(text):
            name, symbol, literal = f"{match[1]} is set", "is", not match[2]
        elif match := FLAG.fullmatch(text):
            name, symbol, literal = match[2], "is", not match[1]
        elif match := OPERATION.fullmatch(text):
            name, symbol, literal = match[1], match[2], self.scope.compile(match[3])()
        else:
            raise AssetError(f"{text!r} is neither a fact nor an effect")
        self.parts[name] = self.scope.compile(name)
        return name, symbol, literal

    def facts(self, texts: list[str]) -> list[Fact]:
        return [Fact(*self.parse(text)) for text in texts]

    def effect(self, text: str) -> Effect:
        name, symbol, literal = self.parse(text)
        if symbol in ("is", "="):
            return Assignment(name, literal)
        return Addition(name, (number(literal) or 0) * {"+=": 1, "-=": -1}[symbol])

    def effects(self, texts: list[str], exclusive: list[list[str]]) -> list[Effect]:
        """Giving one of an exclusive group takes the others away."""
        given = [self.effect(text) for text in texts]
        rivals = [
            self.effect(f"not {other}")
            for group in exclusive
            for name in group
            if Assignment(name, True) in given
            for other in group
            if other != name
        ]
        return rivals + given
