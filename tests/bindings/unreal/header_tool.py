"""Stands in for Unreal Header Tool: header_tool.py PUBLIC_FOLDER OUTPUT_FOLDER.

It refuses the mistakes that the real one is known to refuse, and writes the generated code that the stand-in engine
needs. It also writes a header at each of the engine's paths that a file of engine/ says it stands for.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BLUEPRINT_TYPES = {"bool", "uint8", "int32", "int64", "float", "double", "FString", "FName", "FVector"}
OTHER_TYPES = {"uint32", "uint64"}
SPECIFIERS = r"\(((?:[^()]|\([^()]*\))*)\)\s*"
DECLARATION = re.compile(
    rf"\bU(?:CLASS|STRUCT|ENUM){SPECIFIERS}(class|struct|enum class) (?:WILY_API )?(\w+)([^{{]*)(.*?)\n}};", re.DOTALL
)
PROPERTY = re.compile(rf"UPROPERTY{SPECIFIERS}([^;=]+?) (\w+)( = [^;]+)?;")
FUNCTION = re.compile(rf"UFUNCTION{SPECIFIERS}(?:static |virtual )?([^(]+) (\w+)\(([^)]*)\)")
DELEGATE = re.compile(r"DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam\((\w+), ([^,]+),")


@dataclass
class Declaration:
    """A reflected class, struct or enum."""

    header: Path
    specifiers: str
    kind: str
    name: str
    base: str
    body: str
    line_of_body: int


def declarations_in(header: Path) -> Iterator[Declaration]:
    text = header.read_text()
    for found in DECLARATION.finditer(text):
        specifiers, kind, name, bases, body = found.groups()
        base = re.sub(r"^\W*(public )?", "", bases).split(",")[0].strip()
        line = text.count("\n", 0, text.find("GENERATED_BODY()", found.start())) + 1
        yield Declaration(header, specifiers, kind, name, base, body, line)


def parameters_of(text: str) -> list[tuple[str, str]]:
    """Each type and name."""
    parts = [each.split(" = ")[0].strip().rpartition(" ") for each in text.split(",") if each]
    return [(kind, name) for kind, _, name in parts]


class Checker:
    def __init__(self, headers: list[Path]) -> None:
        self.declared = {each.name: each for header in headers for each in declarations_in(header)}
        self.delegates = dict(each for header in headers for each in DELEGATE.findall(header.read_text()))

    def allows(self, kind: str, in_blueprint: bool) -> bool:
        kind = kind.removeprefix("const ").removesuffix("&")
        if array := re.fullmatch(r"TArray<(?!TArray)(.+)>", kind):
            return self.allows(array[1], in_blueprint)
        if kind in self.delegates:
            return self.allows(self.delegates[kind], True)
        if kind in self.declared and self.declared[kind].kind != "class":
            return not in_blueprint or "BlueprintType" in self.declared[kind].specifiers
        is_object = re.fullmatch(r"[UA]\w+\*|(TObjectPtr|TSubclassOf)<[UA]\w+>", kind) is not None
        return is_object or kind in BLUEPRINT_TYPES or (kind in OTHER_TYPES and not in_blueprint)

    def properties_of(self, name: str) -> list[str]:
        """Inherited ones too, in lower case, since names are compared as FNames."""
        if name not in self.declared:
            return []
        own = [each[2].lower() for each in PROPERTY.findall(self.declared[name].body)]
        return own + self.properties_of(self.declared[name].base)

    def mistakes_of_properties(self, owner: Declaration) -> Iterator[str]:
        for specifiers, kind, name, initial in PROPERTY.findall(owner.body):
            if not self.allows(kind, "Blueprint" in specifiers):
                yield f"{name} cannot be of type {kind}"
            if re.search("Blueprint|Edit", specifiers) and "Category" not in specifiers:
                yield f"{name} needs a category"
            if owner.kind == "struct" and not initial and re.match(r"bool|u?int|float|double|E|FVector", kind):
                yield f"{name} needs an initial value"
        if "Blueprint" in "".join(each[0] for each in PROPERTY.findall(owner.body.partition("\nprivate:")[2])):
            yield "Blueprint cannot reach a private property"

    def mistakes_of_functions(self, owner: Declaration) -> Iterator[str]:
        taken = self.properties_of(owner.name)
        names: list[str] = []
        for specifiers, returned, name, listed in FUNCTION.findall(owner.body):
            parameters = parameters_of(listed)
            for kind in [kind for kind, _ in parameters] + [returned] * (returned != "void"):
                if not self.allows(kind, True) or "TObjectPtr" in kind:
                    yield f"{name} cannot pass a {kind}"
            yield from (f"{name}'s {each} hides a property" for _, each in parameters if each.lower() in taken)
            for each in re.findall(r'(?:WorldContext|DefaultToSelf) = "(\w+)"', specifiers):
                if each not in [known for _, known in parameters]:
                    yield f"{name} has no parameter {each}"
            if "Category" not in specifiers:
                yield f"{name} needs a category"
            if "BlueprintPure" in specifiers and returned == "void":
                yield f"{name} is pure, and so must return something"
            if name.lower() in names + taken:
                yield f"{name} is declared twice"
            names.append(name.lower())

    def mistakes_of(self, owner: Declaration) -> Iterator[str]:
        if owner.kind == "enum class" and owner.base != "uint8":
            yield "it must be based on uint8"
        if sum(other[1:] == owner.name[1:] for other in self.declared) > 1:
            yield "another type has its name, but for the prefix"
        if re.findall(r"#include (.*)", owner.header.read_text())[-1] != f'"{owner.header.stem}.generated.h"':
            yield "the generated header must be the last that is included"
        members = PROPERTY.findall(owner.body) + FUNCTION.findall(owner.body)
        if len(re.findall("UPROPERTY|UFUNCTION", owner.body)) != len(members):
            yield "a member cannot be read"
        yield from self.mistakes_of_properties(owner)
        yield from self.mistakes_of_functions(owner)


def generate(header: Path, output: Path) -> None:
    """An event only calls its C++ implementation, which is what a scenario overrides."""
    macros = ['#include "object.h"', "#undef CURRENT_FILE_ID", f"#define CURRENT_FILE_ID {header.stem}"]
    code = [f'#include "{header.name}"']
    for owner in declarations_in(header):
        members = ""
        for specifiers, returned, name, listed in FUNCTION.findall(owner.body):
            if "BlueprintNativeEvent" in specifiers:
                arguments = ", ".join(each for _, each in parameters_of(listed))
                members += f"virtual {returned} {name}_Implementation({listed}); "
                call = f"{name}_Implementation({arguments})"
                code.append(f"{returned} {owner.name}::{name}({listed}) {{ return {call}; }}")
        if owner.kind != "enum class":
            body = f"REFLECTED({owner.name}, {owner.base}) {members}private:" if owner.kind == "class" else ""
            macros.append(f"#define {header.stem}_{owner.line_of_body} {body}")
    (output / f"{header.stem}.generated.h").write_text("\n".join(macros) + "\n")
    with (output / "events.cpp").open("a") as events:
        events.write("\n".join(code) + "\n")


def main(public: Path, output: Path) -> int:
    headers = sorted(public.glob("*.h"))
    checker = Checker(headers)
    declared = checker.declared.values()
    mistakes = [f"{each.header}: {each.name}: {why}" for each in declared for why in checker.mistakes_of(each)]
    if mistakes:
        print("\n".join(mistakes), file=sys.stderr)
        return 1
    for stand_in in (Path(__file__).parent / "engine").glob("*.h"):
        for path in " ".join(re.findall(r"// Stands for: (.*)", stand_in.read_text())).split():
            (output / path).parent.mkdir(parents=True, exist_ok=True)
            (output / path).write_text(f'#include "{stand_in.name}"\n')
    (output / "events.cpp").write_text("")
    for header in headers:
        generate(header, output)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
