"""Live's names and signatures, distilled from ableton-live-stubs (MIT, PhotonicVelocity/LiveAPI).

The simulator runs from surface.json, so it needs no package. `python -m fake_live.lom.surface` writes the file anew.
"""

import ast
import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from .versions import AMENDMENTS

Entry = dict[str, Any]
_FILE = Path(__file__).with_suffix(".json")


@cache
def surface() -> dict[str, Entry]:
    """Every module and class by its path, such as "Song" and "Song.Song.View"."""
    entries: dict[str, Entry] = json.loads(_FILE.read_text(encoding="utf-8"))
    for path, methods in AMENDMENTS.items():
        entries[path]["methods"].update(methods)
    # The stubs give it the type that it reads as, but it is written as a DeviceInsertMode.
    entries["Track.Track.View"]["writes"]["device_insert_mode"] = "int"
    return entries


def distil() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for file in sorted(Path(str(distribution("ableton-live-stubs").locate_file("Live-stubs"))).glob("[A-Z]*.pyi")):
        _collect(file.stem, "", ast.parse(file.read_text(encoding="utf-8")).body, entries)
    return entries


def _collect(path: str, base: str, body: list[ast.stmt], entries: dict[str, Entry]) -> None:
    entry = entries[path] = {"base": base, "reads": {}, "writes": {}, "methods": {}, "listeners": [], "constants": {}}
    for item in body:
        match item:
            case ast.ClassDef(name=name, bases=bases):
                _collect(f"{path}.{name}", ast.unparse(bases[0]) if bases else "", item.body, entries)
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                entry["constants"][name] = ast.literal_eval(value)
            case ast.FunctionDef(name=name) if not name.startswith("_"):
                _collect_function(item, entry)


def _collect_function(item: ast.FunctionDef, entry: Entry) -> None:
    decorators = "".join(map(ast.unparse, item.decorator_list))
    returns = ast.unparse(item.returns) if item.returns else "None"
    arguments: list[list[Any]] = [
        [argument.arg, ast.unparse(argument.annotation)]
        for argument in item.args.posonlyargs + item.args.args
        if argument.annotation
    ]
    for argument, default in zip(reversed(arguments), reversed(item.args.defaults), strict=False):
        # Every default that the stubs give by name is the first member of its enum.
        argument.append(0 if isinstance(default, ast.Attribute) else ast.literal_eval(default))
    if decorators == "property":
        entry["reads"][item.name] = returns
    elif decorators.endswith(".setter"):
        entry["writes"][item.name] = arguments[0][1]
    elif not item.name.endswith("_listener"):
        entry["methods"][item.name] = [arguments, returns]
    elif item.name.startswith("add_"):
        entry["listeners"].append(item.name.removeprefix("add_").removesuffix("_listener"))


if __name__ == "__main__":
    lines = (f"{json.dumps(path)}: {json.dumps(entry)}" for path, entry in distil().items())
    _FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
