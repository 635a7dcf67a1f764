"""Turns an asset into one agent's nodes. Each `run` gets a copy of its own."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from .agent import Agent
from .blackboard import Blackboard
from .clock import microseconds
from .expressions import Scope, constant
from .failures import Failures, FailuresNow
from .goap.actions import Action
from .goap.domain import Domain, Goal
from .goap.facts import Vocabulary
from .nodes.decorators import Finally, Loop, Result, Service, Timeout
from .nodes.gate import Cooldown, Gate
from .nodes.leaves import Check, Do, Until, Wait, Write
from .nodes.node import Node
from .nodes.parallel import Parallel
from .nodes.series import Priority, Series
from .spec import RESULTS, AssetError, Spec, allow, declaration, lookup
from .targets import ForEach, Targets
from .utility.curves import Consideration, make_curve
from .utility.options import Option
from .utility.utility_set import UtilitySet
from .values import Expression, Values, convert

LEAVES = ("do", "wait", "until", "check", "set", "clear", "log", "finish", "run")
COMPOSITES = ("sequence", "selector", "priority", "parallel")
GATE_FIELDS = ("name", "uninterruptible", "if", "while", "cooldown")
INNER_FIELDS = ("finally", "timeout", "result", "repeat", "retry", "services", "with", "track", "retry_after")
NEW_RESULTS = {"invert": (False, True), "success": (True, True), "failure": (False, False)}


def build(asset: Spec, brain: str) -> Node:
    """A brain of the asset, for a new agent."""
    allow(asset, ("wily", "keys", "beliefs", "actions", "trees", "utility", "goap"))
    blackboard, failures = Blackboard(asset.get("keys", {})), Failures()
    scope = Scope(blackboard, asset.get("beliefs", {}))
    return Builder(asset, Agent(blackboard), scope, lambda: failures).brain(brain)


def retry_after(spec: Spec) -> int:
    return microseconds(spec.get("retry_after", 0.5))


@dataclass(frozen=True)
class Builder:
    """Builds the nodes at one place in a brain."""

    asset: Spec
    agent: Agent
    scope: Scope
    failures: FailuresNow

    def brain(self, name: str) -> Node:
        inside = replace(self, scope=replace(self.scope, local_names={}))
        if name in self.asset.get("utility", {}):
            return inside.utility_set(self.asset["utility"][name])
        if name in self.asset.get("goap", {}):
            return inside.domain(self.asset["goap"][name])
        return inside.node(lookup(self.asset.get("trees", {}), name, "brain"))

    def field(self, spec: Spec, name: str, default: Any) -> Expression:
        return self.scope.compile(spec.get(name, default))

    def time(self, source: Any) -> Expression:
        if isinstance(source, list):
            raise AssetError("random times are not supported")
        return self.scope.compile(source)

    def writer(self, assignments: Spec) -> Callable[[], None]:
        """Every expression is read before any key is written."""
        expressions = {key: self.scope.compile(source) for key, source in assignments.items()}

        def write() -> None:
            for key, value in {key: read() for key, read in expressions.items()}.items():
                self.agent.blackboard.write(key, value)

        return write

    def node(self, spec: Spec, parents_fields: tuple[str, ...] = (), default_action: str | None = None) -> Gate:
        allow(spec, (*LEAVES, *COMPOSITES, *GATE_FIELDS, *INNER_FIELDS, *parents_fields))
        match [kind for kind in (*LEAVES, *COMPOSITES) if kind in spec]:
            case [kind]:
                node = self.leaf(kind, spec) if kind in LEAVES else self.composite(kind, spec)
            case [] if default_action:
                node = self.do(default_action, spec)
            case _:
                raise AssetError(f"a node needs exactly one kind: {spec}")
        return Gate(
            self.agent,
            self.decorate(node, spec),
            to_enter=self.field(spec, "if", True),
            to_stay=self.field(spec, "while", True),
            cooldown=self.cooldown(spec.get("cooldown", 0)),
            uninterruptible=spec.get("uninterruptible", False),
            failures=self.failures,
        )

    def cooldown(self, source: Any) -> Cooldown:
        spec = source if isinstance(source, dict) else {"seconds": source}
        allow(spec, ("seconds", "from"))
        return Cooldown(self.time(spec["seconds"]), spec.get("from", "end"))

    def decorate(self, node: Node, spec: Spec) -> Node:
        agent = self.agent
        for service in reversed(spec.get("services", [])):
            node = Service(agent, node, microseconds(service["every"]), self.writer(service["set"]))
        for loop, again_on in (("retry", False), ("repeat", True)):
            if loop in spec:
                node = Loop(agent, node, (again_on,), math.inf if spec[loop] == "forever" else spec[loop])
        if "result" in spec:
            node = Result(agent, node, *lookup(NEW_RESULTS, spec["result"], "result"))
        if "timeout" in spec:
            node = Timeout(agent, node, self.time(spec["timeout"]))
        if "finally" in spec:
            node = Finally(agent, node, self.writer(spec["finally"]))
        return node

    def leaf(self, kind: str, spec: Spec) -> Node:
        agent, body = self.agent, spec[kind]
        match kind:
            case "do":
                return self.do(body, spec)
            case "wait":
                return Wait(agent, self.time(body))
            case "until":
                return Until(agent, self.scope.compile(body))
            case "check":
                return Check(agent, self.scope.compile(body))
            case "set":
                return Write(agent, self.writer(body))
            case "clear":
                return Write(agent, self.writer({body: None}))
            case "log":
                return Check(agent, constant(True))
            case "finish":
                return Check(agent, constant(lookup(RESULTS, body, "result")))
        return self.brain(body)

    def do(self, action: str, spec: Spec) -> Do:
        declared: Spec = lookup(self.asset["actions"], action, "action")
        if "slow_stop" in declared:
            raise AssetError("slow stops are not supported")
        parameters = {name: declaration(source) for name, source in declared.items()}
        given = {name: self.field(spec.get("with", {}), name, each.get("default")) for name, each in parameters.items()}

        def arguments() -> Values | None:
            values = {name: convert(read(), parameters[name]) for name, read in given.items()}
            return None if None in values.values() else values

        return Do(self.agent, action, arguments, spec.get("track", False), self.failures)

    def composite(self, kind: str, spec: Spec) -> Node:
        if kind == "parallel":
            main, *sides = spec[kind]
            return Parallel(self.agent, self.node(main), [self.side_branch(side) for side in sides])
        children = [self.node(child) for child in spec[kind]]
        if kind == "priority":
            return Priority(self.agent, children, False, retry_after(spec))
        return Series(self.agent, children, continues_on=kind == "sequence")

    def side_branch(self, spec: Spec) -> Node:
        node = self.node(spec, ("loop",))
        return Loop.endless(node) if spec.get("loop") else node

    def targets(self, spec: Spec) -> tuple[Targets, "Builder"]:
        """What an option or a GOAP action is about, and the builder for all that is inside it."""
        if "for_each" not in spec:
            return Targets(), self
        each = ForEach(self.agent.blackboard, spec["for_each"])
        scope = replace(self.scope, local_names=each.names())
        return each, replace(self, scope=scope, failures=each.current_failures)

    def utility_set(self, spec: Spec) -> UtilitySet:
        allow(spec, ("options", "every", "commitment", "retry_after"))
        return UtilitySet(
            self.agent,
            [self.option(name, option) for name, option in spec["options"].items()],
            every=microseconds(spec.get("every", 0.2)),
            commitment=spec.get("commitment", 0.15),
            retry_after=retry_after(spec),
        )

    def option(self, name: str, spec: Spec) -> Option:
        targets, inside = self.targets(spec)
        return Option(
            inside.node(spec, ("for_each", "consider", "weight", "tier", "hold"), name),
            targets,
            [inside.consideration(each) for each in spec.get("consider", {}).values()],
            weight=spec.get("weight", 1),
            tier=spec.get("tier", 0),
            hold=spec.get("hold", False),
        )

    def consideration(self, spec: Spec) -> Consideration:
        allow(spec, ("input", "range", "curve"))
        low, high = spec.get("range", (0, 1))
        return Consideration(
            self.scope.compile(spec["input"]), low, high, make_curve(spec.get("curve", {"linear": {}}))
        )

    def domain(self, spec: Spec) -> Domain:
        allow(spec, ("goals", "actions", "exclusive", "replan_on", "retry_after", "margin"))
        vocabulary, exclusive = Vocabulary(self.scope), spec.get("exclusive", [])
        return Domain(
            self.agent,
            vocabulary,
            [self.goal(goal, vocabulary) for goal in spec["goals"].values()],
            [self.goap_action(name, action, vocabulary, exclusive) for name, action in spec["actions"].items()],
            replan_on=[self.scope.compile(name) for name in spec.get("replan_on", [])],
            retry_after=retry_after(spec),
            margin=spec.get("margin", 0),
        )

    def goal(self, spec: Spec, vocabulary: Vocabulary) -> Goal:
        allow(spec, ("want", "priority", "if", "while"))
        return Goal(
            vocabulary.facts(spec["want"]),
            priority=self.field(spec, "priority", 1),
            to_enter=self.field(spec, "if", True),
            to_stay=self.field(spec, "while", True),
        )

    def goap_action(self, name: str, spec: Spec, vocabulary: Vocabulary, exclusive: list[list[str]]) -> Action:
        targets, inside = self.targets(spec)
        return Action(
            inside.node(spec, ("for_each", "needs", "gives", "cost", "apply"), name),
            targets,
            needs=vocabulary.facts(spec.get("needs", [])),
            gives=vocabulary.effects(spec.get("gives", []), exclusive),
            cost=inside.field(spec, "cost", 1),
            apply=spec.get("apply", False),
        )
