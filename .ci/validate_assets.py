"""Validates the repository's assets against the JSON Schema on standard input."""

import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import yaml

MISTAKES = [
    {"keys": {}},
    {"wily": 2},
    {"wily": 1, "keys": {"health": "flaot"}},
    {"wily": 1, "trees": {"guard": {"sequence": [{"wiat": 1}]}}},
]


class Loader(yaml.SafeLoader):
    """Reads `on` and `no` as words, as YAML 1.2 does."""

    bool_values = {"true": True, "false": False}

    def boolean(self, node):
        return self.bool_values.get(node.value.lower(), node.value)


Loader.add_constructor("tag:yaml.org,2002:bool", Loader.boolean)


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
    schema = json.load(sys.stdin)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    found = list(assets())
    faults = [f"{name}: {error.message}" for name, asset in found for error in validator.iter_errors(asset)]
    faults += [f"the schema accepts {mistake}" for mistake in MISTAKES if validator.is_valid(mistake)]
    print("\n".join(faults) or f"{len(found)} assets match the schema")
    return 1 if faults or not found else 0


if __name__ == "__main__":
    sys.exit(main())
