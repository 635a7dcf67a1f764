"""Draws whole scripts."""

import itertools
from collections import Counter

from interpreter.host import play
from interpreter.spec import CloseCallError, Spec

from .dice import FLAGS, LIST, Dice
from .planners import Planners
from .trees import Trees

TICKS = 80


def random_script(seed: int, redraws: Counter[str]) -> Spec:
    """A valid script, the same for the same seed, in which the manual settles every decision."""
    scripts = (draw_script(Dice(f"{seed}/{attempt}")) for attempt in itertools.count())
    return next(script for script in scripts if is_clear_cut(script, redraws))


def is_clear_cut(script: Spec, redraws: Counter[str]) -> bool:
    try:
        play(script)
    except CloseCallError as error:
        redraws[str(error)] += 1
        return False
    return True


def draw_script(dice: Dice) -> Spec:
    """A plain tree, a tree that runs sets and domains, or a set or a domain alone."""
    trees = Trees(dice)
    planners = Planners(dice, trees)
    if dice.odds(0.25 if dice.features else 0.35):
        root: Spec = {"run": planners.brain()}
        if dice.uses("triggers", 0.6):
            root = {"sequence": [root, trees.do()]}  # shows whether it ends
    else:
        trees.other_brain = dice.choice((None, planners.brain))
        root = trees.node(dice.randint(5, 25), gate_odds=0.03)
    if dice.uses("resume", 0.6) or dice.uses("triggers", 0.2):
        root = trees.interrupted(root)
    asset = {"wily": 1, "keys": dice.keys() | planners.keys, "beliefs": dice.beliefs(), "actions": trees.actions}
    return {
        "assets": asset | {"trees": {"main": root}} | planners.sections,
        "brain": "main",
        "dt": dice.dt,
        "ticks": TICKS,
        "host": trees.replies,
        "set": draw_writes(dice, planners.keys),
    }


def draw_writes(dice: Dice, domain_keys: dict[str, str]) -> list[Spec]:
    writes: list[Spec] = [{"tick": 0, "keys": {"self": [0, 0, 0], LIST: dice.host_value(LIST)}}]
    for tick in sorted(dice.sample(range(1, TICKS), dice.randint(10, 40))):
        keys = {key: dice.host_value(key) for key in dice.sample((*FLAGS, "n", "x", LIST), dice.randint(1, 2))}
        for key, kind in domain_keys.items():
            keys |= dice.maybe(0.2, key, [0, 0, 0, 1, 2, 3] if kind == "int" else [False, False, False, True])
        for key in dice.modes:
            keys |= dice.maybe(0.05, key, [dice.host_value(key)])
        writes.append({"tick": tick, "keys": keys})
    for trigger in dice.triggers:
        writes += [{"tick": tick, "keys": {trigger: True}} for tick in dice.sample(range(TICKS), dice.randint(4, 30))]
    return sorted(writes, key=lambda write: write["tick"])
