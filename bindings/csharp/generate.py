#!/usr/bin/env python3
"""Writes Wily/Generated, the raw C# layer, from include/wily.h. With --check, fails if it is stale.

It reads the few forms that cbindgen emits, and stops at any other.
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape

HERE = Path(__file__).resolve().parent

PRIMITIVES = {
    "void": "void", "char": "byte", "float": "float", "double": "double", "size_t": "UIntPtr",
    "uint8_t": "byte", "uint16_t": "ushort", "uint32_t": "uint", "uint64_t": "ulong",
    "int8_t": "sbyte", "int16_t": "short", "int32_t": "int", "int64_t": "long",
}  # fmt: skip
KEYWORDS = {"base", "checked", "default", "event", "fixed", "in", "object", "operator", "out", "params", "ref", "string"}
# Values.cs gives it conversions to and from `bool`, which no enum can have.
WRITTEN_BY_HAND = {"WilyBool"}


@dataclass
class Header:
    """Each declaration by name, as its comment and what else there is to know of it."""

    constants: dict = field(default_factory=dict)
    scalars: dict = field(default_factory=dict)
    owners: dict = field(default_factory=dict)
    callbacks: dict = field(default_factory=dict)
    structs: dict = field(default_factory=dict)
    functions: dict = field(default_factory=dict)


def parse(text):
    header, comment, fields = Header(), [], None
    body = text.split("#pragma pack(push, 8)")[1].split("#pragma pack(pop)")[0]
    for line in map(str.strip, body.replace("struct Wily", "Wily").replace("WILY_CALL ", "").splitlines()):
        if line.startswith("///"):
            comment.append(line[3:].strip())
            continue
        if found := re.fullmatch(r"#define (\w+) (.+)", line):
            header.constants[found[1]] = comment, found[2]
        elif found := re.fullmatch(r"typedef (\w+) \1;", line):
            header.owners[found[1]] = comment
        elif found := re.fullmatch(r"typedef (\w+) \{", line):
            fields = []
            header.structs[found[1]] = comment, fields
        elif found := re.fullmatch(r"typedef (\w+) (\w+);", line):
            header.scalars[found[2]] = comment, found[1]
        elif found := re.fullmatch(r"typedef (.+)\(\*(\w+)\)\((.*)\);", line):
            header.callbacks[found[2]] = comment, found[1], found[3]
        elif found := re.fullmatch(r"(.+[ *])(wily_\w+)\((.*)\);", line):
            header.functions[found[2]] = comment, found[1], found[3]
        elif line.startswith("}"):
            fields = None
        elif fields is not None and (found := re.fullmatch(r"(.+[ *])(\w+)(?:\[(\d+)\])?;", line)):
            fields.append((comment, *found.groups()))
        elif line and not line.startswith(("#ifdef", "#endif", 'extern "C"')):
            sys.exit(f"generate.py does not understand this line of wily.h: {line}")
        comment = []
    return header


def pascal(name):
    return "".join(word.capitalize() for word in name.split("_"))


def summary(comment):
    lines = [f"/// {escape(line)}".rstrip() for line in comment]
    return ["/// <summary>", *lines, "/// </summary>"] if len(lines) > 1 else [
        f"/// <summary>{escape(line)}</summary>" for line in comment
    ]


def block(opening, lines):
    return [opening, "{", *(f"    {line}".rstrip() for line in lines), "}"]


def spaced(items):
    return [line for item in items for line in ["", *item]][1:]


class Generator:
    def __init__(self, header):
        self.header = header
        self.loose_constants = dict(header.constants)
        self.enums = {name: self.members(name, comment) for name, (comment, _) in header.scalars.items()}

    def members(self, name, comment):
        """A typedef whose comment names WILY_X_* is an enum of those constants."""
        prefixes = re.findall(r"(WILY_\w+_)\*", " ".join(comment))
        members = {"Ok": self.loose_constants.pop("WILY_OK")} if name == "WilyStatus" else {}
        for constant in list(self.loose_constants):
            for prefix in prefixes:
                if constant.startswith(prefix):
                    members[pascal(constant.removeprefix(prefix))] = self.loose_constants.pop(constant)
        return members

    def is_distinct(self, name):
        """Enums and ids get types of their own. An entity is the game's number, and stays one."""
        is_id = self.header.scalars[name][1] == "uint64_t" and name != "WilyEntity"
        return bool(self.enums[name]) or is_id

    def type(self, c_type):
        name, stars = c_type.replace("const ", "").strip(" *"), "*" * c_type.count("*")
        if name in self.header.owners or name in self.header.callbacks:
            return "IntPtr"
        if name in self.header.scalars and not self.is_distinct(name) and name not in WRITTEN_BY_HAND:
            return self.type(self.header.scalars[name][1]) + stars
        return PRIMITIVES.get(name, name) + stars

    def parameter(self, declaration, with_handles):
        c_type, name = re.fullmatch(r"(.+[ *])(\w+)", declaration).groups()
        pointee, is_const = c_type.replace("const ", "").strip(" *"), c_type.startswith("const ")
        if pointee in self.header.owners and with_handles:
            if c_type.count("*") == 1:
                kind = f"{pointee}Handle"
            else:
                kind = "out IntPtr" if is_const else f"out {pointee}Handle"
        elif name.startswith(("out_", "optional_")) and c_type.endswith("*") and not is_const and pointee != "void":
            kind = f"out {self.type(c_type[:-1])}"
        else:
            kind = self.type(c_type)
        return f"{kind} {'@' * (name in KEYWORDS)}{name}"

    def signature(self, name, result, parameters):
        listed = [] if parameters == "void" else parameters.split(", ")
        converted = (self.parameter(each, not name.endswith("_destroy")) for each in listed)
        return f"{self.type(result)} {name}({', '.join(converted)});"

    def scalars(self):
        for name, (comment, base) in self.header.scalars.items():
            if self.is_distinct(name):
                members = self.enums[name] or {"None": ([], "0")}
                lines = [line for key, (doc, value) in members.items() for line in [*summary(doc), f"{key} = {value},"]]
                flags = ["[Flags]"] if comment and comment[0].startswith("Any of") else []
                yield summary(comment) + flags + block(f"public enum {name} : {self.type(base)}", lines)

    def structs(self):
        for name, (comment, fields) in self.header.structs.items():
            lines = []
            for doc, c_type, member, length in fields:
                declared = f"{self.type(c_type)} {pascal(member)}"
                lines += [*summary(doc), f"public fixed {declared}[{length}];" if length else f"public {declared};"]
            layout = "[StructLayout(LayoutKind.Sequential)]"
            yield [*summary(comment), layout, *block(f"public unsafe partial struct {name}", lines)]

    def handles(self):
        for name, comment in self.header.owners.items():
            destroy = re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower() + "_destroy"
            line = f"protected override void Destroy() => Native.{destroy}(handle);"
            yield summary(comment) + block(f"public sealed class {name}Handle : WilyHandle", [line])

    def functions(self):
        for name, (comment, *rest) in self.header.callbacks.items():
            convention = "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
            yield [*summary(comment), convention, f"public unsafe delegate {self.signature(name, *rest)}"]
        members = [
            [*summary(comment), f"public const {'ulong' if int(value) >> 32 else 'uint'} {name} = {value};"]
            for name, (comment, value) in self.loose_constants.items()
        ]
        for name, (comment, *rest) in self.header.functions.items():
            dll_import = "[DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl)]"
            members.append([*summary(comment), dll_import, f"public static extern {self.signature(name, *rest)}"])
        yield block("public static unsafe partial class Native", spaced(members))


def main():
    generator = Generator(parse((HERE / "../../include/wily.h").read_text(encoding="utf-8")))
    files = {
        "Enums": generator.scalars(),
        "Structs": generator.structs(),
        "Handles": generator.handles(),
        "Functions": generator.functions(),
    }
    for name, items in files.items():
        opening = ["// <auto-generated>By generate.py, from wily.h. Do not edit.</auto-generated>", ""]
        usings = ["using System;", "using System.Runtime.InteropServices;", ""]
        text = "\n".join(opening + usings + block("namespace Wily", spaced(items))) + "\n"
        path = HERE / "Wily/Generated" / f"{name}.g.cs"
        if sys.argv[1:] != ["--check"]:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is stale; run bindings/csharp/generate.py")


if __name__ == "__main__":
    main()
