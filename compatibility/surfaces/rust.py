"""The promised crates, from rustdoc's JSON. What is `#[doc(hidden)]` is not in that."""

import json
import re
import sys

from . import TARGET, Listing, run

CRATES = ["ai-core", "ai-debug", "ai-diagnosis"]
# The crates whose items are re-exported, and so listed by name alone.
REEXPORTED = ["ai_core", "glam"]
# A folder of its own, since RUSTC_BOOTSTRAP makes Cargo build some dependencies again.
BUILD = TARGET / "compatibility"
# Negative, unstable or incidental, or there only to generate the schema.
UNPROMISED = re.compile(r"!|\b(Freeze|Unpin|UnsafeUnpin|UnwindSafe|RefUnwindSafe|StructuralPartialEq|JsonSchema|TS) for ")


def cargo(*arguments, **environment):
    return run("cargo", *arguments, "--quiet", "--locked", "--target-dir", BUILD, RUSTC_BOOTSTRAP="1", **environment)


def has_default(member):
    return member.get("function", {}).get("has_body") or member.get("assoc_const", {}).get("value")


def trait_of(item):
    return item["inner"].get("impl", {}).get("trait")


def closed_members(item, index):
    """The members of a type to which nothing can be added without breaking its users, or else None."""
    inner = item["inner"]
    if "non_exhaustive" in item["attrs"]:
        return None
    if "enum" in inner:
        members = inner["enum"]["variants"]
    elif "trait" in inner:
        members = [id for id in inner["trait"]["items"] if not has_default(index[str(id)]["inner"])]
    elif isinstance(shape := (inner.get("struct") or inner.get("variant") or {}).get("kind"), dict):
        named = shape.get("plain") or shape.get("struct")
        if not named or named["has_stripped_fields"]:
            return None
        members = named["fields"]
    else:
        return None
    return sorted(index[str(id)]["name"] for id in members)


def lines_of(crate):
    name = crate.replace("-", "_")
    path = BUILD / "doc" / f"{name}.json"
    index, lines = json.loads(path.read_text(encoding="utf-8"))["index"], set()
    for row in run(BUILD / "debug/list-api", path).splitlines():
        id, parent, line = row.split("\t")
        item = index[id]
        if (use := item["inner"].get("use")) and use["source"].split("::")[0] not in REEXPORTED:
            sys.exit(f"rustdoc has nothing on `{use['source']}`; is it exported from a hidden module?")
        is_inherent_impl = "impl" in item["inner"] and not trait_of(item)
        follows_from_trait = "function" in item["inner"] and trait_of(index[parent])
        if follows_from_trait or (trait_of(item) and UNPROMISED.search(line)):
            continue
        if is_inherent_impl and "<" not in line:
            continue
        # Another crate's types are spelled by their private modules, which may move.
        line = re.sub(rf"\b(?!{name}\b)(?<!::)(\w+::)(?:[a-z_0-9]+::)+(?=[A-Z])", r"\1", line)
        if (members := closed_members(item, index)) is not None:
            line += f" {{ exactly: {', '.join(members)} }}"
        lines.add(line)
    return lines


def document(*options):
    cargo("doc", "--no-deps", *options, RUSTDOCFLAGS="-Z unstable-options --output-format json --cap-lints allow")


def listings():
    cargo("build", "--manifest-path", "compatibility/list-api/Cargo.toml")
    document("--no-default-features", "-p", "ai-core")
    bare = lines_of("ai-core")
    yield Listing("ai-core", bare)
    document("--all-features", *(f"-p{crate}" for crate in CRATES))
    yield Listing("ai-core-features", lines_of("ai-core") - bare, also_kept=bare)
    for crate in CRATES[1:]:
        yield Listing(crate, lines_of(crate))
