"""Turns an asset into one agent's nodes. Each `run` gets a copy of its own."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from .agent import Agent
from .blackboard import Blackboard
from .clock import FOREVER, Clock, microseconds
from .expressions import Scope
from .failures import Failures, FailuresNow
from .goap.actions import Action
from .goap.domain import Domain, Goal
from .goap.facts import Vocabulary
from .mentions import triggers_in_choice, triggers_in_sight, triggers_named
from .nodes.decorators import Finally, Loop, Result, Service, Timeout
from .nodes.gate import Cooldown, Gate
from .nodes.leaves import Check, Do, Until, Wait, Write
from .nodes.let import Let
from .nodes.node import Node
from .nodes.parallel import Parallel
from .nodes.resume import Resume
from .nodes.rounds import Rounds
from .nodes.series import Priority, Series
from .spec import RESULTS, AssetError, Spec, allow, declaration, lookup
from .states.machine import Machine
from .states.transitions import ENDINGS, State, Transition
from .targets import ForEach, Target, Targets
from .triggers import Names, Triggers
from .utility.curves import Consideration, make_curve
from .utility.options import Option
from .utility.utility_set import UtilitySet
from .values import Condition, Expression, Values, convert

LEAVES = ("do", "wait", "until", "check", "set", "clear", "log", "finish", "run")
COMPOSITES = ("sequence", "selector", "priority", "parallel", "states")
KIND_FIELDS = ("with", "track", "retry_after", "resume", "ends", "from_any", "key")
GATE_FIELDS = ("name", "let", "uninterruptible", "if", "while", "cooldown")
INNER_FIELDS = ("finally", "timeout", "result", "repeat", "retry", "services")
NEW_RESULTS = {"invert": (False, True), "success": (True, True), "failure": (False, False)}


def build(asset: Spec, brain: str) -> Node:
    """A brain of the asset, for a new agent. It starts again whenever it ends."""
    allow(asset, ("wily", "keys", "beliefs", "actions", "trees", "utility", "goap"))
    clock, triggers, failures = Clock(), Triggers(), Failures()
    blackboard = Blackboard(asset.get("keys", {}), clock, triggers)
    scope = Scope(blackboard, asset.get("beliefs", {}))
    builder = Builder(asset, Agent(blackboard, clock, triggers), scope, lambda: failures, lambda: None)
    return Loop.endless(builder.brain(brain), builder.named({"run": brain}))


def retry_after(spec: Spec) -> int:
    return microseconds(spec.get("retry_after", 0.5))


@dataclass(frozen=True)
class Builder:
    """Builds the nodes at one place in a brain."""

    asset: Spec
    agent: Agent
    scope: Scope
    failures: FailuresNow
    target: Callable[[], Target]  # of the nearest `for_each`

    def named(self, part: Any) -> Names:
        return triggers_named(self.asset, part)

    def condition(self, source: Any) -> Condition:
        return Condition(self.scope.compile(source), self.named(source))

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
        return self.scope.compile(FOREVER if source == "forever" else source)

    def writer(self, assignments: Spec) -> Callable[[], None]:
        """Every expression is read before any key is written."""
        expressions = {key: self.scope.compile(source) for key, source in assignments.items()}

        def write() -> None:
            for key, value in {key: read() for key, read in expressions.items()}.items():
                self.agent.blackboard.write(key, value)

        return write

    def node(self, spec: Spec, parents_fields: tuple[str, ...] = (), default_action: str | None = None) -> Gate:
        allow(spec, (*LEAVES, *COMPOSITES, *GATE_FIELDS, *INNER_FIELDS, *KIND_FIELDS, *parents_fields))
        let = Let({name: self.scope.compile(source) for name, source in spec.get("let", {}).items()})
        scope = replace(self.scope, local_names=self.scope.local_names | let.names())
        return replace(self, scope=scope).gate(spec, let, default_action)

    def gate(self, spec: Spec, let: Let, default_action: str | None) -> Gate:
        resume = Resume(self.agent, self.time(spec["resume"]) if "resume" in spec else None, self.target)
        match [kind for kind in (*LEAVES, *COMPOSITES) if kind in spec]:
            case [kind]:
                node = self.leaf(kind, spec) if kind in LEAVES else self.composite(kind, spec, resume)
            case [] if default_action:
                node = self.do(default_action, spec)
            case _:
                raise AssetError(f"a node needs exactly one kind: {spec}")
        return Gate(
            self.agent,
            self.decorate(node, spec),
            let=let,
            to_enter=self.condition(spec.get("if", True)),
            to_stay=self.condition(spec.get("while", True)),
            cooldown=self.cooldown(spec.get("cooldown", 0)),
            uninterruptible=spec.get("uninterruptible", False),
            resume=resume,
            plain=not any(name in spec for name in GATE_FIELDS),
            triggers=self.named({name: part for name, part in spec.items() if name != "go"}),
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
                count = (lambda: math.inf) if spec[loop] == "forever" else self.scope.compile(spec[loop])
                inside = {name: spec.get(name) for name in (*LEAVES, *COMPOSITES, *KIND_FIELDS, "services")}
                if spec[loop] == "forever":
                    node.note_endless_loop({again_on})
                node = Loop(agent, node, (again_on,), count, Rounds(agent, self.named(inside)))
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
                return Until(agent, self.condition(body))
            case "check":
                return Check(agent, self.condition(body))
            case "set":
                return Write(agent, self.writer(body))
            case "clear":
                return Write(agent, self.writer({body: None}))
            case "log":
                return Check(agent, self.condition(True))
            case "finish":
                return Check(agent, self.condition(lookup(RESULTS, body, "result")))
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

    def composite(self, kind: str, spec: Spec, resume: Resume) -> Node:
        if kind == "parallel":
            return self.parallel(spec[kind], spec.get("ends", "main"))
        if kind == "states":
            return self.machine(spec, resume)
        children = [self.node(child) for child in spec[kind]]
        if kind == "priority":
            return Priority(self.agent, children, False, resume, retry_after(spec))
        return Series(self.agent, children, kind == "sequence", resume)

    def parallel(self, specs: list[Spec], ends: str) -> Parallel:
        branches = [self.branch(spec) for spec in specs]
        once = [branch for branch, spec in zip(branches, specs, strict=True) if not spec.get("loop")]
        return Parallel(self.agent, branches, branches[:1] if ends == "main" else once, ends)

    def branch(self, spec: Spec) -> Node:
        node = self.node(spec, ("loop",))
        return Loop.endless(node, node.triggers) if spec.get("loop") else node

    def machine(self, spec: Spec, resume: Resume) -> Machine:
        states = {name: State(name, self.node(state, ("go",), name)) for name, state in spec["states"].items()}
        for name, state in states.items():
            state.go = [self.transition(each, states) for each in spec["states"][name].get("go", [])]
        from_any = [self.transition(each, states) for each in spec.get("from_any", [])]
        rounds = Rounds(self.agent, self.named([spec["states"], spec.get("from_any")]))
        return Machine(self.agent, list(states.values()), from_any, spec.get("key"), resume, rounds)

    def transition(self, spec: Spec, states: dict[str, State]) -> Transition:
        allow(spec, ("if", "on", "after", "to", "finish"))
        return Transition(
            self.condition(spec.get("if", True)),
            on=lookup(ENDINGS, spec["on"], "ending") if "on" in spec else (None,),
            after=self.time(spec.get("after", 0)),
            target=lookup(states, spec["to"], "state") if "to" in spec else lookup(RESULTS, spec["finish"], "result"),
        )

    def targets(self, spec: Spec) -> tuple[Targets, "Builder"]:
        """What an option or a GOAP action is about, and the builder for all that is inside it."""
        if "for_each" not in spec:
            return Targets(), self
        each = ForEach(self.agent.blackboard, spec["for_each"])
        scope = replace(self.scope, local_names=each.names())
        return each, replace(self, scope=scope, failures=each.current_failures, target=lambda: each.current)

    def utility_set(self, spec: Spec) -> UtilitySet:
        allow(spec, ("options", "every", "commitment", "retry_after", "no_repeat"))
        return UtilitySet(
            self.agent,
            [self.option(name, option) for name, option in spec["options"].items()],
            every=microseconds(spec.get("every", 0.2)),
            commitment=spec.get("commitment", 0.15),
            retry_after=retry_after(spec),
            no_repeat=spec.get("no_repeat", 0),
        )

    def option(self, name: str, spec: Spec) -> Option:
        targets, inside = self.targets(spec)
        return Option(
            inside.node(spec, ("for_each", "consider", "weight", "tier", "hold"), name),
            targets,
            [inside.consideration(each) for each in spec.get("consider", {}).values()],
            weight=inside.field(spec, "weight", 1),
            tier=spec.get("tier", 0),
            hold=spec.get("hold", False),
            triggers=triggers_in_sight(self.asset, spec),
        )

    def consideration(self, spec: Spec) -> Consideration:
        allow(spec, ("input", "range", "curve"))
        low, high = map(self.scope.compile, spec.get("range", (0, 1)))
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
            rounds=Rounds(self.agent, self.named(spec)),
            in_choice=triggers_in_choice(self.asset, spec),
        )

    def goal(self, spec: Spec, vocabulary: Vocabulary) -> Goal:
        allow(spec, ("want", "priority", "if", "while"))
        return Goal(
            vocabulary.facts(spec["want"]),
            priority=self.field(spec, "priority", 1),
            to_enter=self.condition(spec.get("if", True)),
            to_stay=self.condition(spec.get("while", True)),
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
            in_sight=triggers_in_sight(self.asset, spec),
        )
