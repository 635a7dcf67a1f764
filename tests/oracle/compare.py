#!/usr/bin/env python3
"""Plays random scripts through `wily test` and through the interpreter, and compares the commands."""

import argparse
import difflib
import json
import sys
from functools import partial
from pathlib import Path

import transcripts
from generator.scripts import random_script
from interpreter.agent import Agent
from interpreter.host import play
from interpreter.spec import CloseCallError, Spec
from shrink import shrink
from usage import Usage


def difference(program: Path, script: Spec, agent: Agent) -> str:
    """How the program's commands differ from the interpreter's. Empty if they do not."""
    expected = transcripts.of_interpreter(agent)
    try:
        actual = transcripts.of_program(program, script)
    except transcripts.ProgramError as error:
        return f"the program failed: {error}"
    return "\n".join(difflib.unified_diff(expected, actual, "interpreter", "program", n=10, lineterm=""))


def still_differs(program: Path, script: Spec) -> bool:
    """Whether a script that has lost a part is valid, has no close call, and gives different commands."""
    try:
        return transcripts.of_program(program, script) != transcripts.of_interpreter(play(script))
    except (transcripts.ProgramError, CloseCallError, LookupError, StopIteration, ValueError):
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the wily executable")
    parser.add_argument("--seeds", type=int, default=200, help="how many scripts to play")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--shrink", action="store_true", help="cut down the script that is shown")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    program = options.program.resolve()

    seeds = range(options.first, options.first + options.seeds)
    usage, differing = Usage(), {}
    for seed in seeds:
        script = random_script(seed, usage.redraws)
        usage.add(script, (agent := play(script)).events)
        if difference(program, script, agent):
            differing[seed] = script
    print(*usage.lines(), sep="\n")
    if differing:
        seed, script = min(differing.items(), key=lambda item: len(json.dumps(item[1])))
        if options.shrink:
            script = shrink(script, partial(still_differs, program))
        print(f"seed {seed}:\n{json.dumps(script)}\n{difference(program, script, play(script))}")
        print(f"differing seeds: {list(differing)}")
    print(f"{len(seeds) - len(differing)} passed, {len(differing)} failed")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
