"""wily.hpp: the public declarations outside `detail`, as Universal Ctags reads them."""

import json

from . import ROOT, Listing, run

# What the public classes inherit.
PROMISED_DETAIL = "wily::detail::Owner"


def listings():
    options = ["--output-format=json", "--kinds-c++=+p-dn", "--fields=+aiSt", "--fields-c++=+{properties}{template}"]
    headers = sorted((ROOT / "bindings/cpp").rglob("*.hpp"))
    tags = [json.loads(line) for line in run("ctags", "--sort=no", *options, "-f-", *headers).splitlines()]
    # A lambda is no promise, and its name is a hash of where the repository lies.
    tags = [tag for tag in tags if tag["scopeKind"] != "function"]
    for tag in tags:
        tag["path"] = f"{tag['scope']}::{tag['name']}"
    private = [tag["path"] + "::" for tag in tags if tag.get("access", "public") != "public"]
    lines = set()
    for tag in tags:
        is_detail = tag["path"].startswith("wily::detail::") and not tag["path"].startswith(PROMISED_DETAIL)
        if is_detail or tag.get("access", "public") != "public" or tag["path"].startswith(tuple(private)):
            continue
        kind = tag.get("typeref", "").removeprefix("typename:") or tag.get("inherits", "")
        # A subclass must implement every pure function, so one more is a change.
        pure = [each["name"] for each in tags if each["scope"] == tag["path"] and "pure" in each.get("properties", "")]
        kind += "".join(f" requires {name}" for name in pure)
        notes = ",".join(filter(None, [tag.get("template"), tag.get("properties")]))
        lines.add(f"{tag['path']}{tag.get('signature', '')}: {' '.join(filter(None, [tag['kind'], kind, notes]))}")
    yield Listing("cpp", lines)
