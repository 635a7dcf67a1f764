"""Cuts a script down while it still shows something."""

from collections.abc import Callable, Iterator
from typing import Any

from interpreter.spec import Spec

COMPOSITES = ("sequence", "selector", "priority", "parallel")


def cuts(value: Any) -> Iterator[Any]:
    """Copies of a JSON value that each lack one part, large parts first. Many are not valid."""
    if isinstance(value, list):
        if len(value) > 3:
            yield from (value[: len(value) // 2], value[len(value) // 2 :])
        for index in range(len(value)):
            yield value[:index] + value[index + 1 :]
        for index, item in enumerate(value):
            yield from ([*value[:index], cut, *value[index + 1 :]] for cut in cuts(item))
    elif isinstance(value, dict):
        for kind in COMPOSITES:
            if isinstance(children := value.get(kind), list):
                rest = {name: item for name, item in value.items() if name != kind}
                yield from children
                yield from (rest | child for child in children)
        if isinstance(states := value.get("states"), dict):
            yield from ({name: item for name, item in state.items() if name != "go"} for state in states.values())
        for name in value:
            yield {other: item for other, item in value.items() if other != name}
        for name, item in value.items():
            yield from (value | {name: cut} for cut in cuts(item))


def shrink(script: Spec, still_shows: Callable[[Spec], bool]) -> Spec:
    """A script from which no one part can be cut."""
    while True:
        before, tried = script, 0
        while script["ticks"] > 1 and still_shows(shorter := script | {"ticks": script["ticks"] - 1}):
            script = shorter
        # After a cut, the search goes on from the same place and not from the top.
        while found := next(
            ((index, cut) for index, cut in enumerate(cuts(script)) if index >= tried and still_shows(cut)), None
        ):
            tried, script = found
        if script is before:
            return script
