#!/usr/bin/env python3
"""Builds Wily's extension for this machine, and puts the addon in a Godot project."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def build(profile: str, target: str | None) -> Path:
    """Gives the shared library, wherever Cargo has put it."""
    command = ["cargo", "build", "--locked", f"--profile={profile}", "--message-format=json-render-diagnostics"]
    command += [f"--target={target}"] if target else []
    messages = map(json.loads, subprocess.check_output(command, cwd=HERE).splitlines())
    built = [each for each in messages if each.get("target", {}).get("name") == "wily_godot"]
    return next(file for file in map(Path, built[-1]["filenames"]) if file.suffix in {".so", ".dylib", ".dll"})


def install(library: Path, addon: Path) -> None:
    shutil.copytree(HERE / "addons" / "wily", addon, dirs_exist_ok=True)
    for licence in HERE.parent.parent.glob("LICENSE-*"):
        shutil.copy(licence, addon)
    placed = addon / "bin" / library.name
    placed.parent.mkdir(exist_ok=True)
    # An editor that has the old one loaded would crash if it were written over.
    placed.unlink(missing_ok=True)
    shutil.copy(library, placed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="the folder that has project.godot")
    parser.add_argument("--profile", default="release", help="Cargo's profile; by default, release")
    parser.add_argument("--target", help="a Rust target, to add the library for another system")
    arguments = parser.parse_args()
    project: Path = arguments.project
    if not (project / "project.godot").is_file():
        sys.exit(f"{project} has no project.godot. Create the project in Godot first.")
    try:
        install(build(arguments.profile, arguments.target), project / "addons" / "wily")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot install the addon: {error}")


if __name__ == "__main__":
    main()
