"""Keys and lists."""

from typing import Any

from .changes import Changes
from .clock import Clock
from .spec import Spec, declaration, lookup
from .triggers import Triggers
from .values import Value, Values, convert

STARTS: Values = {"bool": False, "int": 0, "float": 0.0, "entity": None, "vec3": None, "trigger": False}
Candidates = dict[int, Values]  # by entity, in the list's order


class Blackboard:
    """One agent's keys, with its position as the key `self`."""

    def __init__(self, keys: Spec, clock: Clock, triggers: Triggers) -> None:
        self.triggers = triggers
        self.declared = {name: declaration(source) for name, source in (keys | {"self": "vec3"}).items()}
        self.values: Values = {}
        self.lists: dict[str, Candidates] = {}
        for name, key in self.declared.items():
            self.write(name, key.get("default", first_value(key)))
        self.changes = Changes(clock, self.values)

    def write(self, name: str, value: Any) -> None:
        key = lookup(self.declared, name, "key")
        if key["type"] == "list":
            self.lists[name] = {entry["entity"]: self.candidate(name, entry) for entry in value or ()}
        elif key["type"] == "trigger":
            if value:
                self.triggers.fired.add(name)
        else:
            self.values[name] = convert(value, key)

    def fields(self, list_name: str) -> dict[str, str]:
        """The type of all that a list holds about a candidate."""
        return {"position": "vec3", **self.declared[list_name].get("fields", {})}

    def candidate(self, list_name: str, entry: Spec) -> Values:
        return {"entity": entry["entity"]} | {
            field: convert(entry.get(field, (0, 0, 0) if kind == "vec3" else 0), declaration(kind))
            for field, kind in self.fields(list_name).items()
        }

    def is_trigger(self, name: str) -> bool:
        return name in self.declared and self.declared[name]["type"] == "trigger"

    def is_enum_value(self, name: str) -> bool:
        return any(name in key.get("values", ()) for key in self.declared.values())


def first_value(key: Spec) -> Value:
    """What a key with no default starts as."""
    if key["type"] == "enum":
        return str(key["values"][0])
    return None if key["type"] == "list" else lookup(STARTS, key["type"], "type")
