"""Each module lists one of Wily's public surfaces, with a `listings` function."""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")


@dataclass
class Listing:
    """What one baseline should hold."""

    name: str
    lines: set
    # Lines that have moved to another baseline, which promises more.
    also_kept: set = field(default_factory=set)


def run(*command, **environment):
    """The command's output. If it fails, so does the check."""
    try:
        done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, check=True)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed; docs/compatibility.md lists what the check needs")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout.decode()}{command[0]} failed")
    return done.stdout.decode()
