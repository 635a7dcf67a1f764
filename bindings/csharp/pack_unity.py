#!/usr/bin/env python3
"""Writes a package for Unity's package manager: the C# sources, and the native libraries that Cargo has built."""

import argparse
import json
import os
import re
import subprocess
import sys
import uuid
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
NAME = "com.wily.runtime"


@dataclass(frozen=True)
class Plugin:
    """A native library's place in the package, and Unity's names for where it runs."""

    path: str
    player: str
    cpu: str
    editor_os: str = ""


PLUGINS = {
    "x86_64-pc-windows-msvc": Plugin("Windows/x86_64/wily.dll", "Standalone: Win64", "x86_64", "Windows"),
    "x86_64-pc-windows-gnu": Plugin("Windows/x86_64/wily.dll", "Standalone: Win64", "x86_64", "Windows"),
    "i686-pc-windows-msvc": Plugin("Windows/x86/wily.dll", "Standalone: Win", "x86"),
    "x86_64-apple-darwin": Plugin("macOS/x86_64/libwily.dylib", "Standalone: OSXUniversal", "x86_64", "OSX"),
    "aarch64-apple-darwin": Plugin("macOS/arm64/libwily.dylib", "Standalone: OSXUniversal", "ARM64", "OSX"),
    "x86_64-unknown-linux-gnu": Plugin("Linux/x86_64/libwily.so", "Standalone: Linux64", "x86_64", "Linux"),
    "aarch64-linux-android": Plugin("Android/arm64-v8a/libwily.so", "Android: Android", "ARM64"),
    "armv7-linux-androideabi": Plugin("Android/armeabi-v7a/libwily.so", "Android: Android", "ARMv7"),
    "x86_64-linux-android": Plugin("Android/x86_64/libwily.so", "Android: Android", "X86_64"),
    "aarch64-apple-ios": Plugin("iOS/libwily.a", "iPhone: iOS", "ARM64"),
}


@dataclass(frozen=True)
class Asset:
    """A file, and what its .meta says after the GUID. With nothing there, Unity imports it by its extension."""

    contents: bytes
    importer: str = ""


def manifest() -> Asset:
    version = re.findall(r'(?m)^version = "(.+)"', (REPOSITORY / "Cargo.toml").read_text(encoding="utf-8"))[0]
    fields = {
        "name": NAME,
        "version": version,
        "displayName": "Wily",
        "description": "Behaviour trees, utility sets and GOAP for games.",
        "unity": "2021.3",
        "license": "MIT OR Apache-2.0",
    }
    return Asset(f"{json.dumps(fields, indent=2)}\n".encode())


def sources() -> dict[str, Asset]:
    folder = HERE / "Wily"
    files = [*folder.rglob("*.cs"), folder / "Wily.asmdef"]
    return {f"Runtime/{file.relative_to(folder).as_posix()}": Asset(file.read_bytes()) for file in files}


def platform_entry(platform: str, *, is_enabled: bool, settings: dict[str, str]) -> str:
    listed = "".join(f"\n        {name}: {value}" for name, value in settings.items()) or " {}"
    return f"  - first:\n      {platform}\n    second:\n      enabled: {is_enabled:d}\n      settings:{listed}\n"


def plugin_importer(plugin: Plugin) -> str:
    """Left to itself, Unity may offer a library to every platform, where those of one name collide."""
    editor = {"CPU": plugin.cpu, "DefaultValueInitialized": "true", "OS": plugin.editor_os or "AnyOS"}
    return (
        "PluginImporter:\n  serializedVersion: 2\n  platformData:\n"
        + platform_entry("Any: ", is_enabled=False, settings={})
        + platform_entry("Editor: Editor", is_enabled=bool(plugin.editor_os), settings=editor)
        + platform_entry(plugin.player, is_enabled=True, settings={"CPU": plugin.cpu})
    )


def host_target() -> str:
    try:
        return subprocess.check_output(["rustc", "--print=host-tuple"], text=True).strip()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Cannot ask rustc for this machine's target: {error}")


def native_library(target: str | None) -> tuple[str, Asset]:
    """What `cargo build --release` made, with that `--target` or with none."""
    triple = target or host_target()
    if triple not in PLUGINS:
        sys.exit(f"The package has no place for {triple}. It can hold {', '.join(PLUGINS)}.")
    plugin = PLUGINS[triple]
    cargo_output = Path(os.environ.get("CARGO_TARGET_DIR") or REPOSITORY / "target")
    built = cargo_output / (target or "") / "release" / PurePosixPath(plugin.path).name
    if not built.is_file():
        flag = f" --target {target}" if target else ""
        sys.exit(f"There is no {built}. Run `cargo build --release -p ai-ffi{flag}` first.")
    return f"Runtime/Plugins/{plugin.path}", Asset(built.read_bytes(), plugin_importer(plugin))


def write(package: Path, assets: dict[str, Asset]) -> None:
    """Unity ignores whatever has no .meta in a package that it cannot write to, such as one from Git or a tarball."""

    def write_meta(path: str, importer: str) -> None:
        guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{NAME}/{path}").hex  # The same in each version, as references need.
        (package / f"{path}.meta").write_bytes(f"fileFormatVersion: 2\nguid: {guid}\n{importer}".encode())

    for path, asset in assets.items():
        (package / path).parent.mkdir(parents=True, exist_ok=True)
        (package / path).write_bytes(asset.contents)
        write_meta(path, asset.importer)
    for folder in {parent for path in assets for parent in PurePosixPath(path).parents if parent.name}:
        write_meta(str(folder), "folderAsset: yes\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write it: a new or an empty folder")
    parser.add_argument("--target", action="append", help="a Rust target to include; by default, this machine's")
    arguments = parser.parse_args()
    package: Path = arguments.folder
    assets = {"package.json": manifest(), **sources()}
    assets |= {file.name: Asset(file.read_bytes()) for file in REPOSITORY.glob("LICENSE-*")}
    for target in arguments.target or [None]:
        path, library = native_library(target)
        if path in assets:
            sys.exit(f"Two targets would both be {path}. Name only one of them.")
        assets[path] = library
    try:
        if package.exists() and any(package.iterdir()):
            sys.exit(f"{package} is not empty. Remove it, or name another folder.")
        write(package, assets)
    except OSError as error:
        sys.exit(f"Cannot write {package}: {error}")


if __name__ == "__main__":
    main()
