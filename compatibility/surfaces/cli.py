"""The `wily` program's commands, arguments and flags, from its help. `WILY` names a program that is already built."""

import os
import re

from . import TARGET, Listing, run


def section(help_text, heading):
    found = re.search(rf"^{heading}:\n(.*?)(?=^\S|\Z)", help_text, re.M | re.S)
    return found[1] if found else ""


def lines_of(program, words):
    help_text, command = run(program, *words, "--help", NO_COLOR="1"), " ".join(["wily", *words])
    # Whatever must be given is in the command's own line, so one more of that is a change.
    usage = re.search(rf"^Usage: {command}(.*)", help_text, re.M)[1]
    required = re.findall(r"(?:--\S+ )?<(?:<[^>]*>|[^<>])*>", re.sub(r"\[[^]]*\]", "", usage))
    yield f"{command}: requires {len(required)}"
    for place, more in enumerate(re.findall(r"^  [<[]\w+[]>](\.\.\.)?", section(help_text, "Arguments"), re.M), 1):
        yield f"{command}: argument {place}"
        if more:
            yield f"{command}: argument {place} repeats"
    for short, long, value in re.findall(r"^  (?:(-\w), |    )(--[\w-]+)( <)?", help_text, re.M):
        yield from (f"{command}: {flag}{' VALUE' * bool(value)}" for flag in (short, long) if flag)
    for name in re.findall(r"^  (\w[\w-]*)", section(help_text, "Commands"), re.M):
        if name != "help":
            yield from lines_of(program, [*words, name])


def listings():
    program = os.environ.get("WILY")
    if not program:
        run("cargo", "build", "--quiet", "--workspace", "--bins")
        program = TARGET / "debug/wily"
    yield Listing("cli", set(lines_of(program, [])))
