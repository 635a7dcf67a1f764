"""What keys and expressions hold. `None` stands for unset."""

import ctypes
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .spec import Spec

Vec3 = tuple[float, ...]
Value = bool | int | float | str | Vec3 | None
Values = dict[str, Value]
Expression = Callable[[], Value]

LARGEST_INT = 2**31 - 1
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    """An expression that is true or false, with the triggers that it names."""

    read: Expression
    triggers: frozenset[str]

    def __call__(self) -> bool:
        return bool(self.read())


def to_float(exact: float) -> float | None:
    """Round to 32 bits. A result that is too large is unset."""
    rounded = ctypes.c_float(exact).value
    return rounded if math.isfinite(rounded) else None


def number(value: Value) -> float | None:
    """A value that the language's types promise to be a number, a `bool` or unset."""
    assert not isinstance(value, str | tuple), f"{value!r} is not a number"
    return value


def compare(symbol: str, left: Value, right: Value) -> bool:
    """A comparison with an unset side is false, even `!=`."""
    return left is not None and right is not None and COMPARISONS[symbol](left, right)


def convert(value: Any, declared: Spec) -> Value:
    """A value as a key or a parameter of that type holds it."""
    if value is None:
        return None
    match declared["type"]:
        case "bool":
            return bool(value)
        case "int":
            return max(-LARGEST_INT, min(LARGEST_INT, int(value)))
        case "float":
            return to_float(value)
        case "vec3":
            return tuple(ctypes.c_float(part).value for part in value)
        case "entity":
            return int(value)
    return str(value)
