"""Counts what the scripts have in them, and what happened as they were played."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from interpreter.mentions import BRAIN_SECTIONS, triggers_named
from interpreter.spec import Spec

FIELDS = ("states", "from_any", "key", "resume", "let", "ends", "no_repeat")
TEXTS = {"since(": "since", "if(": "if()", "%": "%"}
COMPUTED = ("repeat", "retry", "weight")


def constructs_in(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield from (construct for text, construct in TEXTS.items() if text in part)
    elif isinstance(part, list):
        for item in part:
            yield from constructs_in(item)
    elif isinstance(part, dict):
        for name, item in part.items():
            if name in FIELDS:
                yield name
            elif name in ("wait", "cooldown") and item == "forever":
                yield f"{name}: forever"
            elif (name in COMPUTED and isinstance(item, str) and item != "forever") or (
                name == "range" and any(isinstance(end, str) for end in item)
            ):
                yield f"an expression for {name}"
            yield from constructs_in(item)


@dataclass
class Usage:
    constructs: Counter[str] = field(default_factory=Counter)  # in how many scripts
    events: Counter[str] = field(default_factory=Counter)
    scripts_with_event: Counter[str] = field(default_factory=Counter)
    redraws: Counter[str] = field(default_factory=Counter)

    def add(self, script: Spec, events: Counter[str]) -> None:
        asset = script["assets"]
        brains = [asset.get(section) for section in BRAIN_SECTIONS]
        constructs = set(constructs_in(brains)) | ({"triggers"} if triggers_named(asset, brains) else set())
        self.constructs.update(constructs)
        self.constructs["(any of these)" if constructs else "(none of these)"] += 1
        self.events += events
        self.scripts_with_event.update(set(events))

    def lines(self) -> Iterator[str]:
        yield "scripts  that have"
        yield from (f"{count:7}  {name}" for name, count in sorted(self.constructs.items()))
        yield "scripts    times  in which"
        for name, count in sorted(self.events.items()):
            yield f"{self.scripts_with_event[name]:7} {count:8}  {name}"
        yield "redraws  because"
        yield from (f"{count:7}  {reason}" for reason, count in self.redraws.most_common())
