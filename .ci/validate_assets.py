"""Validates the repository's assets against the JSON Schema, and the schema against the loader.

Its argument is the `wily` program.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import yaml
from compare_schema import disagreements

MISTAKES = [
    {"keys": {}},
    {"wily": 2},
    {"wily": 1, "keys": {"health": "flaot"}},
    {"wily": 1, "trees": {"guard": {"sequence": [{"wiat": 1}]}}},
]


class Loader(yaml.SafeLoader):
    """Reads plain scalars by the core schema of YAML 1.2, in place of PyYAML's 1.1."""

    yaml_implicit_resolvers = {}

    def integer(self, node):
        return int(node.value, 0 if node.value.startswith(("0x", "0o")) else 10)


CORE_SCHEMA = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
}
for tag, pattern in CORE_SCHEMA.items():
    Loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"({pattern})$"), None)
Loader.add_constructor("tag:yaml.org,2002:int", Loader.integer)


def documents(name):
    text = Path(name).read_text(encoding="utf-8")
    if name.endswith(".json"):
        return [json.loads(text)] if '"wily"' in text else []
    texts = [text]
    if name.endswith(".md"):
        texts = re.findall(r"^```yaml\n(.*?)^```", text, re.M | re.S) + re.findall(r'from_yaml\("(.*?)"\)', text, re.S)
    return [yaml.load(text, Loader) for text in texts]


def assets():
    """Files, blocks of the manual, and the assets inside scenes and scripts."""
    listed = subprocess.check_output(["git", "ls-files", "-z", "*.yaml", "*.yml", "*.json", "*.md"], text=True)
    for name in filter(None, listed.split("\0")):
        for document in documents(name):
            inline = document.get("assets")
            for asset in [document, *(inline if isinstance(inline, list) else [inline])]:
                if isinstance(asset, dict) and "wily" in asset:
                    yield name, asset


def main():
    wily = sys.argv[1]
    schema = json.loads(subprocess.check_output([wily, "schema"]))
    jsonschema_rs.meta.validate(schema)
    validator = jsonschema_rs.Draft7Validator(schema)
    found = list(assets())
    faults = [f"{name}: {error.message}" for name, asset in found for error in validator.iter_errors(asset)]
    faults += [f"the schema accepts {mistake}" for mistake in MISTAKES if validator.is_valid(mistake)]
    tried, differences = disagreements(wily, schema, validator, documents(".ci/every-field.yaml")[0])
    faults += differences
    print("\n".join(faults) or f"{len(found)} assets match the schema, which agrees with the loader on {tried} changes")
    return 1 if faults or not found else 0


if __name__ == "__main__":
    sys.exit(main())
