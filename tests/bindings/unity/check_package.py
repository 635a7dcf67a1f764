#!/usr/bin/env python3
"""`check_package.py FOLDER` holds a package to the layout in Unity's manual, and prints where each plug-in runs."""

import json
import re
import sys
from pathlib import Path

import yaml


def check_manifest(package: Path) -> None:
    manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
    assert re.fullmatch(r"[a-z]+(\.[a-z0-9_-]+){2,}", manifest["name"]), manifest
    assert re.fullmatch(r"\d+\.\d+\.\d+", manifest["version"]), manifest
    assert re.fullmatch(r"\d{4}\.\d", manifest["unity"]), manifest


def check_metas(package: Path) -> None:
    metas = set(package.rglob("*.meta"))
    assets = set(package.rglob("*")) - metas
    assert metas == {Path(f"{asset}.meta") for asset in assets}, "each file and folder needs a .meta, and no other does"
    guids = set()
    for asset in assets:
        meta = yaml.load(Path(f"{asset}.meta").read_text(encoding="utf-8"), yaml.BaseLoader)
        assert meta["fileFormatVersion"] == "2" and re.fullmatch("[0-9a-f]{32}", meta["guid"]), asset
        assert (meta.get("folderAsset") == "yes") == asset.is_dir(), asset
        guids.add(meta["guid"])
    assert len(guids) == len(assets), "two assets have one GUID"


def check_assembly(package: Path) -> None:
    (definition,) = package.rglob("*.asmdef")
    assert all(definition.parent in script.parents for script in package.rglob("*.cs")), "a script is in no assembly"
    assembly = json.loads(definition.read_text(encoding="utf-8"))
    assert assembly["name"].lower() != "wily", "on Windows the assembly would be the native library's file"
    assert assembly["allowUnsafeCode"] and not assembly.get("noEngineReferences"), assembly


def print_plugins(package: Path) -> None:
    for library in sorted(path for path in package.rglob("*") if path.suffix in {".a", ".dll", ".dylib", ".so"}):
        meta = yaml.safe_load(Path(f"{library}.meta").read_text(encoding="utf-8"))
        places = []
        for entry in meta["PluginImporter"]["platformData"]:
            if entry["second"]["enabled"]:
                (platform,), settings = entry["first"].values(), entry["second"]["settings"]
                places.append(" ".join(filter(None, [platform, settings.get("OS"), settings["CPU"]])))
        print(f"{library.relative_to(package)}: {', '.join(places)}")


if __name__ == "__main__":
    for step in check_manifest, check_metas, check_assembly, print_plugins:
        step(Path(sys.argv[1]))
