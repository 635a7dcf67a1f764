"""Compiles an expression to a function that evaluates it."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from .blackboard import Blackboard
from .spec import AssetError, Spec, lookup
from .values import COMPARISONS, Expression, Value, compare, to_float

Arithmetic = Callable[..., float | None]

SUMS: dict[str, Arithmetic] = {"+": operator.add, "-": operator.sub}
PRODUCTS: dict[str, Arithmetic] = {
    "*": operator.mul,
    "/": lambda a, b: a / b if b else None,
    "%": lambda a, b: a % b if b else None,
}
FUNCTIONS: dict[str, Arithmetic] = {
    "min": min,
    "max": max,
    "abs": abs,
    "distance": math.dist,
    "clamp": lambda x, low, high: max(low, min(high, x)),
}
TOKEN = re.compile(r"\d+\.?\d*(?:[eE][-+]?\d+)?|\.\d+|\w+(?:\.\w+)?|[=!<>]=|\S")
END = ""


def constant(value: Any) -> Expression:
    held: Value = to_float(value) if isinstance(value, float) else value
    return lambda: held


def arithmetic(function: Arithmetic, *operands: Expression) -> Expression:
    """Apply `function`. The result is unset if an operand is, or if it is too large for a `float`."""

    def evaluate() -> Value:
        arguments = [operand() for operand in operands]
        result = None if None in arguments else function(*arguments)
        return to_float(result) if isinstance(result, float) else result

    return evaluate


@dataclass(frozen=True)
class Scope:
    """The names that an expression may read."""

    blackboard: Blackboard
    beliefs: Spec
    local_names: dict[str, Expression] = field(default_factory=dict)

    def compile(self, source: Any) -> Expression:
        """Compile an expression's text, or a literal."""
        if not isinstance(source, str):
            return constant(source)
        parser = Parser(self, source)
        expression = parser.disjunction()
        parser.expect(END)
        return expression

    def resolve(self, name: str) -> Expression:
        if name in ("true", "false"):
            return constant(name == "true")
        if name in self.local_names:
            return self.local_names[name]
        if name in self.blackboard.values:
            return lambda: self.blackboard.values[name]
        if self.blackboard.is_trigger(name):
            return partial(self.blackboard.triggers.is_true, name)
        if self.blackboard.is_enum_value(name):
            return constant(name)
        others = {other: source for other, source in self.beliefs.items() if other != name}
        belief = replace(self, beliefs=others, local_names={}).compile(lookup(self.beliefs, name, "name"))
        return lambda: bool(belief())


class Parser:
    """Recursive descent, with one method for each level of precedence, loosest first."""

    def __init__(self, scope: Scope, text: str) -> None:
        self.scope, self.text = scope, text
        self.tokens: list[str] = [*TOKEN.findall(text), END]

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop(0) if self.tokens[0] in wanted else None

    def expect(self, wanted: str) -> None:
        if self.take(wanted) is None:
            raise AssetError(f"unexpected {self.tokens[0]!r} in {self.text!r}")

    def separated(self, separator: str, term: Callable[[], Expression]) -> list[Expression]:
        terms = [term()]
        while self.take(separator):
            terms.append(term())
        return terms

    def disjunction(self) -> Expression:
        terms = self.separated("or", self.conjunction)
        return terms[0] if len(terms) == 1 else lambda: any(term() for term in terms)

    def conjunction(self) -> Expression:
        terms = self.separated("and", self.negation)
        return terms[0] if len(terms) == 1 else lambda: all(term() for term in terms)

    def negation(self) -> Expression:
        if not self.take("not"):
            return self.comparison()
        inner = self.negation()
        return lambda: not inner()

    def comparison(self) -> Expression:
        left = self.sum()
        if self.take("is"):
            negated = bool(self.take("not"))
            self.expect("set")
            return lambda: (left() is None) == negated
        if symbol := self.take(*COMPARISONS):
            holds, right = partial(compare, symbol), self.sum()
            return lambda: holds(left(), right())
        return left

    def sum(self) -> Expression:
        left = self.product()
        while symbol := self.take(*SUMS):
            left = arithmetic(SUMS[symbol], left, self.product())
        return left

    def product(self) -> Expression:
        left = self.operand()
        while symbol := self.take(*PRODUCTS):
            left = arithmetic(PRODUCTS[symbol], left, self.operand())
        return left

    def operand(self) -> Expression:
        token = self.tokens.pop(0)
        if token == END:
            raise AssetError(f"{self.text!r} ends too soon")
        if token == "-":
            return arithmetic(operator.neg, self.operand())
        if token == "(":
            inner = self.disjunction()
            self.expect(")")
            return inner
        if token[0] in "0123456789.":
            return constant(int(token) if token.isdigit() else float(token))
        return self.call(token) if self.take("(") else self.scope.resolve(token)

    def call(self, function: str) -> Expression:
        if function == "count":
            lists, name = self.scope.blackboard.lists, self.tokens.pop(0)
            lookup(lists, name, "list")
            self.expect(")")
            return lambda: len(lists[name])
        if function == "since":
            blackboard, name = self.scope.blackboard, self.tokens.pop(0)
            lookup(blackboard.declared, name, "key")
            self.expect(")")
            return partial(blackboard.changes.since, name)
        arguments = self.separated(",", self.disjunction)
        self.expect(")")
        if function == "if":
            condition, then, otherwise = arguments
            return lambda: then() if condition() else otherwise()
        return arithmetic(lookup(FUNCTIONS, function, "function"), *arguments)
