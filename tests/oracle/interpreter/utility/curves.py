"""Considerations and their curves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ..spec import Spec, lookup
from ..values import Expression, number

Curve = Callable[[float], float]


def linear(x: float, slope: float = 1, offset: float = 0) -> float:
    return slope * x + offset


def power(x: float, exponent: float, slope: float = 1, offset: float = 0) -> float:
    return linear(math.inf if x == 0 and exponent < 0 else x**exponent, slope, offset)


def logistic(x: float, steepness: float, midpoint: float) -> float:
    exponent = steepness * (x - midpoint)
    small = math.exp(-abs(exponent))  # cannot overflow
    return (1 if exponent >= 0 else small) / (1 + small)


def logit(x: float, steepness: float, midpoint: float) -> float:
    odds = -math.inf if x == 0 else math.inf if x == 1 else math.log(x / (1 - x))
    return midpoint + odds / steepness


def gaussian(x: float, center: float, width: float) -> float:
    return math.exp(-((x - center) ** 2) / (2 * width**2))


def points(x: float, knots: list[list[float]]) -> float:
    """Straight lines between the knots, and level beyond them."""
    if x <= knots[0][0]:
        return knots[0][1]
    for (x0, y0), (x1, y1) in pairwise(knots):
        if x <= x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return knots[-1][1]


FORMULAS: dict[str, Callable[..., float]] = {
    formula.__name__: formula for formula in (linear, power, logistic, logit, gaussian)
}


def make_curve(spec: Spec) -> Curve:
    [(name, shape)] = spec.items()
    return partial(points, knots=shape) if name == "points" else partial(lookup(FORMULAS, name, "curve"), **shape)


def clamp_to_unit(x: float) -> float:
    return max(0.0, min(1.0, x))


@dataclass
class Consideration:
    """One input, mapped to a factor. An unset input gives zero."""

    input: Expression
    low: Expression
    high: Expression
    curve: Curve

    def factor(self) -> float:
        raw, low, high = number(self.input()), number(self.low()), number(self.high())
        if raw is None or low is None or high is None or low == high:
            return 0
        return clamp_to_unit(self.curve(clamp_to_unit((raw - low) / (high - low))))
