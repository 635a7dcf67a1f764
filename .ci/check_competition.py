"""check_competition.py WILY FOLDER: plans each task in FOLDER, and checks the answers by forward simulation.

A task is an asset NAME.json whose keys are all bools, and one problem with its cheapest cost in NAME.jsonl.
The verdict rests on a budget of work, so it is the same on any machine. Times are only printed.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path

BUDGET = 50_000_000
LEAST_SOLVED = 50


def holds(facts, state):
    return all((fact.removeprefix("not ") in state) != fact.startswith("not ") for fact in facts)


def simulate(actions, problem, steps):
    """The cost of the steps, or None unless they can be taken and reach the goal."""
    state, cost = {key for key, value in problem["set"].items() if value}, 0
    for action in map(actions.__getitem__, steps):
        if not holds(action.get("needs", []), state):
            return None
        for effect in action.get("gives", []):
            (state.discard if effect.startswith("not ") else state.add)(effect.removeprefix("not "))
        cost += action.get("cost", 1)
    return cost if holds(problem["want"], state) else None


def judge(asset, problem, answer):
    if answer["plan"] is None:
        return "gave up" if answer["failure"] == "budget" else "WRONG"
    (domain,) = asset["goap"].values()
    is_right = simulate(domain["actions"], problem, answer["plan"]) == answer["cost"] == problem["cost"]
    return "solved" if is_right else "WRONG"


def seconds_in_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(wily, folder):
    verdicts = []
    for asset in sorted(Path(folder).glob("*.json")):
        batch, before = asset.with_suffix(".jsonl"), seconds_in_children()
        command = [wily, "plan", asset, "--batch", batch, "--budget", str(BUDGET), "--json"]
        answer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        verdicts.append(judge(json.loads(asset.read_text()), json.loads(batch.read_text()), answer))
        print(f"{asset.stem:40} {verdicts[-1]:8} {seconds_in_children() - before:6.3f} s {answer['work']:>12,} work")
    solved, wrong = verdicts.count("solved"), verdicts.count("WRONG")
    print(f"{solved} of {len(verdicts)} solved (at least {LEAST_SOLVED}), {wrong} wrong")
    return 1 if wrong or solved < LEAST_SOLVED else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
