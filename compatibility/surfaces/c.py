"""wily.h: its declarations, and the layout that a C compiler gives each struct where pointers have 64 bits."""

import re
import sys
import tempfile
from pathlib import Path

from . import ROOT, Listing, run

sys.path.append(str(ROOT / "bindings/csharp"))
from generate import parse  # noqa: E402


def signature(result, parameters):
    kinds = re.sub(r" ?(?<=[ *])\w+(?=,|$)", "", parameters)
    return f"({kinds}) -> {result.strip()}"


def layouts(structs):
    """A struct that begins with its size may grow, so only its fields are promised."""
    prints = []
    for name, (_, fields) in structs.items():
        if fields[0][2] != "size":
            prints.append((f"struct {name} has {len(fields)} fields in %zu bytes", f"sizeof({name})"))
        for _, kind, field, length in fields:
            kind = kind.strip() + (f"[{length}]" if length else "")
            prints.append((f"field {name}.{field}: {kind} at %zu", f"offsetof({name}, {field})"))
    body = "".join(f'printf("{text}\\n", {number});\n' for text, number in prints)
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "layout.c"), Path(folder, "layout")
        source.write_text(f"#include <stdio.h>\n#include <wily.h>\nint main(void) {{\n{body}}}\n")
        run("cc", "-Iinclude", source, "-o", program)
        return run(program).splitlines()


def listings():
    text = (ROOT / "include/wily.h").read_text(encoding="utf-8")
    header = parse(text)
    del header.constants["WILY_VERSION"]
    lines = [
        *(f"constant {name} = {value}" for name, (_, value) in header.constants.items()),
        *(f"typedef {name} = {kind}" for name, (_, kind) in header.scalars.items()),
        *(f"owner {name}" for name in header.owners),
        *(f"callback {name}{signature(*rest)}" for name, (_, *rest) in header.callbacks.items()),
        *(f"function {name}{signature(*rest)}" for name, (_, *rest) in header.functions.items()),
        *(f"macro {macro}" for macro in re.findall(r"^#define (?!WILY_ASSERT_SIZE)(\w+\(.*)", text, re.M)),
        *layouts(header.structs),
    ]
    yield Listing("c", set(lines))
