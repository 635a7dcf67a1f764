"""Which triggers a part of an asset names."""

import re
from typing import Any

from .spec import Spec, declaration
from .triggers import Names

SINCE = re.compile(r"since\(\w+\)")
BRAIN_SECTIONS = ("trees", "utility", "goap")


def triggers_named(asset: Spec, part: Any) -> Names:
    """Those in any expression of `part`, and in the beliefs and brains that it uses. `since` reads no trigger."""
    if isinstance(part, str):
        words = set(re.findall(r"\w+", SINCE.sub("", part)))
        keys, beliefs = asset.get("keys", {}), asset.get("beliefs", {})
        named = {word for word in words if word in keys and declaration(keys[word])["type"] == "trigger"}
        return triggers_named(asset, [beliefs[word] for word in words if word in beliefs]) | named
    if isinstance(part, dict):
        brains = [asset.get(section, {}).get(part.get("run")) for section in BRAIN_SECTIONS]
        return triggers_named(asset, [*part.values(), *brains])
    if isinstance(part, list):
        return Names().union(*(triggers_named(asset, item) for item in part))
    return Names()


def children(asset: Spec, node: Spec) -> list[Spec]:
    """The nodes directly inside one. Side branches and a domain's actions are left out."""
    if "run" in node:
        if tree := asset.get("trees", {}).get(node["run"]):
            return [tree]
        return list(asset.get("utility", {}).get(node["run"], {}).get("options", {}).values())
    if "parallel" in node:
        once = [branch for branch in node["parallel"] if not branch.get("loop")]
        return once[:1] if node.get("ends", "main") == "main" else once
    return [
        *node.get("sequence", ()),
        *node.get("selector", ()),
        *node.get("priority", ()),
        *node.get("states", {}).values(),
    ]


def may_pass(asset: Spec, node: Spec) -> bool:
    """Whether a look-ahead could find that the node succeeds at once. Any node is taken to be able to fail."""
    if "result" in node:
        return bool(node["result"] != "failure")
    if "wait" in node:
        return isinstance(node["wait"], str) and node["wait"] != "forever"
    if inside := [may_pass(asset, child) for child in children(asset, node)]:
        return all(inside) if "sequence" in node else any(inside)
    return any(kind in node for kind in ("check", "until", "log", "finish"))


def triggers_in_sight(asset: Spec, node: Spec) -> Names:
    """Those that scoring an option, or looking ahead into a node, could come to."""
    named = triggers_named(asset, [node.get(field) for field in ("consider", "weight", "let", "if", "while")])
    transitions = [node.get("from_any"), [state.get("go") for state in node.get("states", {}).values()]]
    named |= triggers_named(asset, [node.get("check"), node.get("until"), transitions])
    for child in children(asset, node):
        named |= triggers_in_sight(asset, child)
        if "sequence" in node and "resume" not in node and not may_pass(asset, child):
            break
    return named


def triggers_in_choice(asset: Spec, domain: Spec) -> Names:
    """Those in a domain's goals, and in its actions' needs, costs and gates."""
    fields = ("needs", "cost", "if", "while")
    actions = [action.get(field) for action in domain["actions"].values() for field in fields]
    return triggers_named(asset, [domain["goals"], actions])
