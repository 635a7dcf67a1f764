"""Draws utility sets and GOAP domains."""

from dataclasses import dataclass, field, replace

from interpreter.spec import Spec

from .dice import CANDIDATE, FLAGS, LIST, TRIGGERS, Dice
from .trees import Trees

CURVES = (
    {"linear": {"slope": -0.75, "offset": 1}},
    {"power": {"exponent": 2}},
    {"logistic": {"steepness": 6, "midpoint": 0.5}},
    {"logit": {"steepness": 5, "midpoint": 0.5}},
    {"gaussian": {"center": 0.5, "width": 0.4}},
    {"points": [[0, 0.25], [0.5, 1], [1, 0.5]]},
)
FOR_EACH = {"for_each": f"{CANDIDATE} in {LIST}"}


@dataclass
class Rung:
    """A flag to raise, or a counter to fill."""

    key: str
    fact: str
    gain: str
    loss: str
    bounds: list[str]  # needs that keep a counter, and so every search, finite


@dataclass
class Planners:
    dice: Dice
    trees: Trees
    sections: dict[str, Spec] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)  # those that the domains' facts are about

    def brain(self) -> str:
        section, draw = self.dice.choice((("utility", self.utility_set), ("goap", self.domain)))
        brains = self.sections.setdefault(section, {})
        name = f"{section}{len(brains)}"
        brains[name] = draw()
        return name

    def choice(self, for_each: bool, failure_odds: float) -> Spec:
        """The node of an option or of a GOAP action."""
        trees = replace(self.trees, other_brain=None, in_for_each=for_each)
        let, trees = trees.let(0.15)
        nested = self.dice.odds(0.4 if self.dice.features & {"states", "resume", "ends"} else 0.2)
        body = trees.composite(self.dice.randint(3, 4)) if nested else trees.do(failure_odds)
        return (FOR_EACH if for_each else {}) | let | body | trees.gate(0.2 if self.dice.triggers else 0.12)

    def on_trigger(self, odds: float) -> Spec:
        return {"if": self.dice.choice(TRIGGERS)} if self.dice.uses("triggers", odds) else {}

    def utility_set(self) -> Spec:
        dice = self.dice
        weights = dice.sample(range(3, 17), dice.randint(2, 4))
        return (
            {"options": {f"option{weight}": self.option(weight / 16) for weight in weights}}
            | dice.maybe(0.7, "every", [0, dice.seconds(), dice.seconds()])
            | dice.maybe(0.7, "retry_after", [dice.time_unit, dice.seconds()])
            | dice.maybe(0.5, "commitment", [0, 0.25, 1])
            | ({"no_repeat": dice.randint(1, 3)} if dice.uses("no_repeat", 0.6) else {})
        )

    def option(self, weight: float) -> Spec:
        dice = self.dice
        for_each = dice.odds(0.4)
        weights = [f"{weight} * {factor}" for factor in ("n", "(n - 1)", "if(a, 2, 1)", "min(x, 3)")]
        weights += [f"{weight} * {CANDIDATE}.worth"] * for_each
        considerations = {f"c{index}": self.consideration(for_each) for index in range(dice.randint(0, 2))}
        return (
            self.choice(for_each, failure_odds=0.6 if for_each else 0.33)
            | {"weight": dice.choice(weights) if dice.uses("expressions", 0.3) else weight}
            | ({"consider": considerations} if considerations else {})
            | dice.maybe(0.15, "tier", [1])
            | dice.maybe(0.25, "hold", [True])
            | self.on_trigger(0.25)
        )

    def consideration(self, for_each: bool) -> Spec:
        dice = self.dice
        sources: list[Spec] = [{"input": "n", "range": [0, 4]}] * 3 + [{"input": dice.choice(FLAGS)}] * 2
        sources += [{"input": dice.number(), "range": [-1, 4]}]
        if dice.uses("triggers", 0.15):
            sources = [{"input": dice.choice(TRIGGERS)}, {"input": f"not {dice.choice(TRIGGERS)}"}]
        elif dice.uses("since", 0.3):
            sources = [{"input": dice.since(), "range": dice.sample((0, dice.seconds() * 2), 2)}]
        elif dice.uses("expressions", 0.3):
            sources = [{"input": "n", "range": dice.sample((0, 4, "4 - n", "min(x, 5)", "if(c, 1, 3)"), 2)}]
        elif for_each:
            sources += [{"input": f"{CANDIDATE}.worth", "range": [-2, 4]}] * 5
            sources += [{"input": f"distance(self, {CANDIDATE}.position)", "range": [6, 0]}] * 5
        return dice.choice(sources) | dice.maybe(0.6, "curve", CURVES)

    def domain(self) -> Spec:
        """A ladder of facts with one or two ways to each rung, so that most plans have one order."""
        dice = self.dice
        height = dice.randint(2, 3)
        rungs = [self.rung(counted=dice.odds(0.35)) for _ in range(height)]
        costs = dice.sample((1, 3, 9, 27, 81, 243), 6)
        actions = {}
        for level, rung in enumerate(rungs):
            for way in range(dice.randint(1, 2)):
                below = rungs[level - 1] if level and (way == 0 or dice.odds(0.5)) else None
                apply = dice.odds(0.4 if rung is rungs[-1] else 0.7)
                actions[f"to_{rung.key}_{way}"] = self.action(rung, below, costs.pop()) | {"apply": apply}
        wanted = [rungs[-1], *dice.sample(rungs[:-1], dice.randint(0, 1))]
        watchable = [*FLAGS, *dice.triggers, *(rung.key for rung in rungs)]
        goals = {f"get_{rung.key}": self.goal(rung) for rung in wanted}
        if dice.uses("triggers", 0.5):
            goals["react"], actions["react"] = self.reflex()
        return (
            {"goals": goals, "actions": actions}
            | dice.maybe(0.5, "replan_on", lambda: dice.sample(watchable, dice.randint(1, 3)))
            | dice.maybe(0.6, "retry_after", dice.seconds)
            | dice.maybe(0.15, "margin", [1])
        )

    def reflex(self) -> tuple[Spec, Spec]:
        """An urgent goal, and the one action that meets it. A trigger opens one or the other."""
        dice, rung = self.dice, self.rung(counted=False)
        goal, action = {"want": [rung.fact], "priority": 4}, self.trees.do() | {"gives": [rung.gain]}
        dice.choice((goal, goal, action))["if"] = dice.choice(TRIGGERS)
        return goal, action

    def rung(self, counted: bool) -> Rung:
        key = f"f{len(self.keys)}"
        self.keys[key] = "int" if counted else "bool"
        if counted:
            return Rung(key, f"{key} >= {self.dice.randint(2, 3)}", f"{key} += 1", f"{key} -= 2", [f"{key} < 4"])
        return Rung(key, key, key, f"not {key}", [])

    def action(self, rung: Rung, below: Rung | None, cost: int) -> Spec:
        dice = self.dice
        needs, gives = rung.bounds + [dice.choice(FLAGS)] * dice.odds(0.25), [rung.gain]
        needs += [dice.choice(TRIGGERS)] * dice.uses("triggers", 0.05)
        if below:
            needs, gives = [*needs, below.fact], gives + [below.loss] * dice.odds(0.4)
        for_each = dice.odds(0.25)
        prices: list[int | str] = [cost] * 8 + [f"{cost} * (n - 1)"] + [f"{cost} * {CANDIDATE}.worth"] * 20 * for_each
        return self.choice(for_each, 0.25) | {"needs": needs, "gives": gives, "cost": dice.choice(prices)}

    def goal(self, rung: Rung) -> Spec:
        dice = self.dice
        return (
            {"want": [rung.fact], "priority": dice.choice((1, 1, 2, 2, "n"))}
            | dice.maybe(0.2, "if", dice.condition)
            | dice.maybe(0.3, "while", dice.condition)
            | self.on_trigger(0.15)
        )
