"""Holds the loader and the JSON Schema to each other, over every small change to one asset that has every field.

Whatever loads must pass the schema. Whatever passes the schema must load, unless its fault is one that takes
more than one value to see: a name that is not declared, an expression's type, two numbers out of order, a claim
that does not suit its slot, or a missing `for_each`.
"""

import copy
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

VALUES = [None, True, 0, 1, -1, 0.5, 2000, 1e10, 1e39, "flag", [], [1, 2], [1, 2, 3], ["flag"], {}]

BEYOND_A_SCHEMA = re.compile(
    r"unknown (key|belief|name|action|brain|cooldown|slot|team|attitude|sense|list|parameter|enum value|state)"
    r"|type mismatch|needs the argument|cannot be bound|a cycle of|is not a list|listed twice"
    r"|cannot be less than `radius`|low is above its high"
    r"|claimed `at` a point|needs a `for_each`|`key` is an enum|for this state|cannot replace|cannot be written"
)

# Under these, the names are the author's, and what a value may be depends on how its name was declared.
TYPED_BY_NAME = {"set", "finally", "with"}


def places(value, path=()):
    yield path, value
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, child in children:
        yield from places(child, (*path, name))


def changed(asset, path, *value):
    """A copy with that value at that place, or without the place."""
    owner = asset = copy.deepcopy(asset)
    for name in path[:-1]:
        owner = owner[name]
    if value:
        owner[path[-1]] = value[0]
    else:
        del owner[path[-1]]
    return asset


def changes(asset, schema):
    """Each value removed or replaced, and each field added to each mapping that has some other of its kind."""
    examples = {path[-1]: value for path, value in places(asset) if len(path) > 2}
    kinds = [set(it["properties"]) for it in schema["definitions"].values() if it.get("additionalProperties") is False]
    for path, value in list(places(asset))[1:]:
        yield path, "removed", changed(asset, path)
        for other in VALUES:
            yield path, other, changed(asset, path, other)
        if isinstance(value, dict) and value and path[-1] not in TYPED_BY_NAME:
            fields = set().union(*(kind for kind in kinds if kind >= value.keys())) - value.keys()
            for field in sorted(fields & examples.keys()):
                yield (*path, field), examples[field], changed(asset, (*path, field), examples[field])


def load_errors(wily, asset):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "asset.json")
        file.write_text(json.dumps(asset))
        run = subprocess.run([wily, "check", "--json", file], capture_output=True, text=True, check=False)
    found = [json.loads(line) for line in run.stdout.splitlines()]
    errors = [it["message"] for it in found if it["severity"] == "error"]
    return errors or ([run.stderr] if run.returncode else [])


def disagreements(wily, schema, validator, asset):
    """How many changes were tried, and those on which the two differ."""

    def compare(change):
        path, value, asset = change
        errors = load_errors(wily, asset)
        what = f"{'.'.join(map(str, path))}: {json.dumps(value)}"
        if not errors:
            return None if validator.is_valid(asset) else f"{what} loads, and fails the schema"
        plain = [error for error in errors if not BEYOND_A_SCHEMA.search(error)]
        if TYPED_BY_NAME & set(path[-2:-1]):
            plain = [error for error in plain if "expected an expression, found a list" not in error]
        return f"{what} passes the schema, and does not load: {plain[0]}" if plain and validator.is_valid(asset) else None

    if errors := load_errors(wily, asset):
        return 0, errors
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(compare, changes(asset, schema)))
    return len(results), list(filter(None, results))
