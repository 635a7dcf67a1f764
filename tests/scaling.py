#!/usr/bin/env python3
"""Checks that ten times the input costs about ten times the instructions, along each dimension of each kind of file.

usage: scaling.py WILY [--small] [DIMENSION...]

WILY is a release build of the program, and valgrind counts. Each dimension is run at a tenth of its size, at its
size, and at size 1, whose cost is taken off both. The sizes are near the limits; --small divides them by ten.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

MOST = 14
DIMENSIONS = {}


def dimension(size, status=0):
    """Registers a function from a size to the program's arguments and its files."""
    return lambda make: DIMENSIONS.setdefault(make.__name__, (size, status, make))


def each(count, prefix, value):
    return {f"{prefix}{index}": value(index) if callable(value) else value for index in range(count)}


def asset(**sections):
    return {"wily": 1, **sections}


def check(**sections):
    return ["check", "a.json"], {"a.json": json.dumps(asset(**sections))}


def script(assets, **fields):
    assets = asset(**{"trees": {"t": {"wait": 1}}, **assets})
    return ["test", "s.json"], {"s.json": json.dumps({"assets": assets, "brain": "t", "dt": 1, "ticks": 1, **fields})}


def scene(assets, **fields):
    assets = asset(**{"trees": {"t": {"wait": 1}}, **assets})
    fields = {"assets": assets, "duration": 0.2, "agents": {"one": {"brain": "t"}}, **fields}
    return ["run", "s.json"], {"s.json": json.dumps(fields)}


def batch(problems, **sections):
    domain = {"d": {"actions": {"a": {"wait": 1, "gives": ["k0 = 1"]}}}}
    files = {"a.json": json.dumps(asset(goap=domain, **sections)), "b.jsonl": "\n".join(map(json.dumps, problems))}
    return ["plan", "a.json", "--batch", "b.jsonl", "--json"], files


@dimension(30000)
def keys(n):
    return check(keys=each(n, "k", "int"), trees={"t": {"set": each(n, "k", 1)}})


@dimension(30000)
def yaml_lines(n):
    lines = "".join(f"  ключ{i}: {{ type: int }}\n" for i in range(n))
    return ["check", "a.yaml"], {"a.yaml": f"wily: 1\nkeys:\n{lines}"}


@dimension(30000)
def beliefs(n):
    return check(keys={"k": "int"}, beliefs=each(n, "b", lambda i: f"k > {i}"))


@dimension(30000)
def actions(n):
    return check(actions=each(n, "a", {}), trees={"t": {"sequence": [{"do": f"a{i}"} for i in range(n)]}})


@dimension(30000)
def priority_nodes(n):
    return check(keys={"k": "int"}, trees={"t": {"priority": [{"while": f"k > {i}", "wait": 1} for i in range(n)]}})


@dimension(30000)
def parallel_nodes(n):
    return check(trees={"t": {"parallel": [{"name": f"n{i}", "timeout": 2, "wait": 1} for i in range(n)]}})


@dimension(15000)
def runs(n):
    return check(trees={"t": {"sequence": [{"run": "u"}] * n}, "u": {"wait": 1}})


@dimension(30000)
def brains(n):
    return check(keys=each(n, "k", "bool"), trees=each(n, "t", lambda i: {"until": f"k0 or k{i}"}))


@dimension(15000)
def options(n):
    option = {"wait": 1, "consider": {"c": {"input": "k"}}}
    return check(keys={"k": "float"}, utility={"u": {"options": each(n, "o", option)}})


@dimension(15000)
def option_inputs(n):
    option = lambda i: {"wait": 1, "consider": {"c": {"input": f"k + {i}", "range": [0, i + 1]}}}
    return check(keys={"k": "float"}, utility={"u": {"options": each(n, "o", option)}})


@dimension(15000)
def claims(n):
    child = lambda i: {"let": {"it": "k"}, "claim": {"slot": f"s{i}", "on": "it"}, "wait": 1}
    trees = {"t": {"priority": [child(index) for index in range(n)]}}
    return check(keys={"k": "entity"}, slots=each(n, "s", {}), trees=trees)


@dimension(10000)
def machines(n):
    state = lambda i: {"wait": 1, "go": [{"if": f"hit and since(k) > {i}", "after": 1, "to": "s"}]}
    children = [{"resume": 1, "states": {"s": state(index)}} for index in range(n)]
    return check(keys={"k": "float", "hit": "trigger"}, trees={"t": {"parallel": children}})


@dimension(30000)
def transitions(n):
    go = [{"if": f"k > {index}", "after": 1, "to": "s"} for index in range(n)]
    return check(keys={"k": "float"}, trees={"t": {"states": {"s": {"wait": 1, "go": go}}}})


@dimension(10000)
def questions(n):
    key = {"type": "bool", "ask": {"params": {"at": "vec3"}}}
    option = lambda i: {"for_each": f"spot in ring(self, {i + 1}, 8)", "if": "k(spot.position)", "wait": 1}
    return check(keys={"k": key}, utility={"u": {"options": each(n, "o", option)}})


@dimension(1000)
def goals(n):
    domain = {
        "goals": each(n, "g", lambda i: {"want": [f"k{i}"]}),
        "actions": each(n, "a", lambda i: {"wait": 1, "gives": [f"k{i}"]}),
    }
    return check(keys=each(n, "k", "bool"), goap={"d": domain})


@dimension(4000)
def domain_actions(n):
    action = lambda i: {"wait": 1, "needs": [f"k{i + 1}"], "gives": [f"k{i}"]}
    domain = {"goals": {"g": {"want": ["k0"]}}, "actions": each(n, "a", action)}
    return check(keys=each(n + 1, "k", "bool"), goap={"d": domain})


@dimension(10000)
def domains(n):
    domain = lambda i: {"goals": {"g": {"want": [f"k{i}"]}}, "actions": {"a": {"wait": 1, "gives": [f"k{i}"]}}}
    return check(keys=each(n, "k", "bool"), goap=each(n, "d", domain))


@dimension(1000)
def enum_values(n):
    values = [f"v{i}" for i in range(n)]
    tests = [{"check": f"k == {value}"} for value in values]
    return check(keys={"k": {"type": "enum", "values": values}}, trees={"t": {"sequence": tests}})


@dimension(1000)
def expression_terms(n):
    return check(keys=each(n, "k", "bool"), trees={"t": {"until": " or ".join(each(n, "k", 0))}})


@dimension(10000)
def sense_profiles(n):
    profile = lambda i: {"sight": {"radius": 5}, "bind": {"b": {"visible": f"k{i}"}}}
    return check(keys=each(n, "k", "bool"), senses=each(n, "s", profile))


@dimension(30000, status=2)
def asset_errors(n):
    return check(keys=each(n, "k", "int"), trees=each(n, "t", lambda i: {"until": f"x{i} > 0"}))


@dimension(30000)
def script_lines(n):
    writes = [{"tick": i, "keys": {f"k{i}": 1}} for i in range(n)]
    assets = {"keys": each(n, "k", "int"), "actions": {"a": {}}, "trees": {"t": {"do": "a"}}}
    host = {"a": [{"after": 1, "result": "success"}]}
    return script(assets, ticks=n, host=host, set=writes, expect=[f"{i} start a" for i in range(n)])


@dimension(30000)
def script_entities(n):
    return script({}, entities=[{"tick": 0, "entity": i + 1, "position": [i, 0, 0]} for i in range(n)])


@dimension(30000, status=2)
def script_errors(n):
    return script({"keys": each(n, "k", "int")}, set=[{"tick": 0, "keys": each(n, "x", 1)}])


@dimension(30000)
def scene_agents(n):
    agent = lambda i: {"brain": "t", "group": f"g{i}", "keys": {"home": f"p{i}"}}
    return scene({"keys": {"home": "vec3"}}, places=each(n, "p", [1, 2]), agents=each(n, "a", agent))


@dimension(30000)
def scene_props(n):
    props = [{"name": f"p{i}", "at": [1, 2]} for i in range(n)]
    return scene({"keys": {"beds": {"type": "list", "scope": "world"}}}, props={"beds": props})


@dimension(30000)
def scene_actions(n):
    assets = {"keys": each(n, "k", "vec3"), "actions": each(n, "a", {})}
    return scene(assets, actions=each(n, "a", lambda i: {"move": f"k{i}"}))


@dimension(30000)
def scene_stats(n):
    agent = {"brain": "t", "stats": each(n, "k", {"drift": 1})}
    return scene({"keys": each(n, "k", "float")}, agents={"one": agent})


@dimension(30000, status=2)
def scene_errors(n):
    agent = lambda i: {"brain": f"x{i}", "senses": f"y{i}", "keys": {"home": f"z{i}"}}
    assets = {"keys": {"home": "vec3"}, "trees": each(n, "t", {"wait": 1}), "senses": each(n, "s", {"hearing": {}})}
    return scene(assets, agents=each(n, "a", agent))


@dimension(10000)
def batch_lines(n):
    return batch([{"set": {"k0": 0}, "want": ["k0 > 0"]}] * n, keys={"k0": "int"})


@dimension(30000)
def batch_keys(n):
    problem = {"set": {**each(n, "k", 0), **each(n, "b", True)}, "want": ["k0 > 0"]}
    return batch([problem], keys=each(n, "k", "int"), beliefs=each(n, "b", "k0 > 0"))


@dimension(30000, status=2)
def batch_errors(n):
    return batch([{"set": {f"x{i}": 0}, "want": ["k0 > 0"]} for i in range(n)], keys={"k0": "int"})


def instructions(wily, name, size):
    _, status, make = DIMENSIONS[name]
    arguments, files = make(size)
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            Path(folder, file).write_text(text, encoding="utf-8")
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts", "--log-file=log"]
        run = subprocess.run([*counter, wily, *arguments], cwd=folder, capture_output=True, text=True)
        if run.returncode != status:
            sys.exit(f"{name} at {size} ended with status {run.returncode}:\n{run.stderr[:2000]}")
        return int(re.search(r"^summary: (\d+)", Path(folder, "counts").read_text(), re.MULTILINE)[1])


def main():
    arguments = [argument for argument in sys.argv[1:] if argument != "--small"]
    if not arguments or set(arguments[1:]) - set(DIMENSIONS):
        sys.exit(f"{__doc__}\nThe dimensions are {', '.join(DIMENSIONS)}.")
    wily, too_steep = Path(arguments[0]).resolve(), []
    for name in arguments[1:] or DIMENSIONS:
        size = DIMENSIONS[name][0] // (10 if "--small" in sys.argv else 1)
        base, small, large = (instructions(wily, name, each) for each in (1, size // 10, size))
        ratio = (large - base) / (small - base)
        print(f"{name:<18} {size // 10:>5} to {size:>6}: {ratio:5.1f} times, {large // size:>7} each", flush=True)
        too_steep += [name] * (ratio > MOST)
    if too_steep:
        sys.exit(f"more than {MOST} times: {', '.join(too_steep)}")


if __name__ == "__main__":
    main()
