"""The C# bindings: what reflection finds in the compiled assembly."""

import tempfile

from . import ROOT, Listing, run


def listings():
    with tempfile.TemporaryDirectory() as folder:
        library, lister = f"{folder}/Wily.dll", f"{folder}/ListApi.exe"
        run("mcs", "-unsafe", "-target:library", f"-out:{library}", *(ROOT / "bindings/csharp/Wily").rglob("*.cs"))
        run("mcs", "-warn:4", "-warnaserror", f"-out:{lister}", "compatibility/surfaces/ListApi.cs")
        yield Listing("csharp", set(run("mono", lister, library).splitlines()))
