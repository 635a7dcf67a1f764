"""The commands that a script gives, from the interpreter and from the program, as lines that can be compared."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from interpreter.agent import Agent
from interpreter.spec import Spec
from interpreter.values import to_float

HANG_SECONDS = 60


class ProgramError(Exception):
    """The program refused a script, crashed or hung."""


def show(value: Any) -> str:
    """Nine digits tell any two 32-bit floats apart. -0 shows as 0."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(show, value))}]"
    return f"{to_float(value) or 0:.9g}" if isinstance(value, float) else str(value)


def line(tick: int, kind: str, action: str, arguments: Spec) -> str:
    return " ".join([str(tick), kind, action, *(f"{name}={show(arguments[name])}" for name in sorted(arguments))])


def of_interpreter(agent: Agent) -> list[str]:
    return [line(each.tick, each.kind, each.ticket.action, each.arguments) for each in agent.commands]


def of_program(program: Path, script: Spec) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "script.json")
        path.write_text(json.dumps(script), encoding="utf-8")
        try:
            done = subprocess.run(
                [program, "test", path, "--json"], capture_output=True, text=True, timeout=HANG_SECONDS, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise ProgramError(str(error)) from None
    if done.returncode:
        raise ProgramError(f"exit status {done.returncode}\n{done.stderr}")
    commands = map(json.loads, done.stdout.splitlines())
    return [line(each["tick"], each["command"], each["action"], each.get("with", {})) for each in commands]
