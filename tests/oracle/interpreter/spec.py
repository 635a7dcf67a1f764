"""Assets and scripts as JSON gives them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

Spec = dict[str, Any]
Item = TypeVar("Item")

RESULTS = {"success": True, "failure": False}


class AssetError(ValueError):
    """An asset or script that is invalid, or uses something that the interpreter leaves out."""


class CloseCallError(Exception):
    """A script has a decision that the manual lets an executor make either way."""


def lookup(table: Mapping[str, Item], name: str, what: str) -> Item:
    """Return `table[name]`, or say which kind of name is unknown."""
    if name not in table:
        raise AssetError(f"unknown {what} {name!r}")
    return table[name]


def allow(spec: Spec, fields: Iterable[str]) -> None:
    """Refuse any field of `spec` outside `fields`."""
    if unknown := set(spec) - set(fields):
        raise AssetError(f"unknown or unsupported fields {sorted(unknown)}")


def declaration(source: str | Spec) -> Spec:
    """The long form of a key's or a parameter's type."""
    return {"type": source} if isinstance(source, str) else source
