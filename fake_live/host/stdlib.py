"""What each standard module cannot be imported without. This process has them all loaded, so the source is asked."""

import re
import sysconfig
from functools import cache
from pathlib import Path

_HOME = Path(sysconfig.get_path("stdlib"))
# An import at the left margin is outside any `try`, `if` or function.
_IMPORT = re.compile(rb"\n(?:import ([\w., ]+)|from (\.*)([\w.]*) import ([\w, ]*))")


@cache
def _imports(name: str) -> frozenset[str]:
    """With its own package, and with names in a from-list that may turn out not to be modules."""
    parts = name.split(".")
    found = {name.rpartition(".")[0]}
    for path in [*parts, "__init__"], parts:
        if not (file := _HOME.joinpath(*path[:-1], f"{path[-1]}.py")).is_file():
            continue
        for match in _IMPORT.finditer(b"\n" + file.read_bytes()):
            plain, dots, source, members = (group.decode() for group in match.groups(b""))
            source = ".".join(filter(None, [*path[: -len(dots)], source]))
            found |= {source, *_names(plain)}
            if (_HOME / source.replace(".", "/")).is_dir():
                found |= {f"{source}.{member}" for member in _names(members)}
    return frozenset(found - {""})


def _names(listed: str) -> list[str]:
    return [entry.split()[0] for entry in listed.split(",") if entry.strip()]


@cache
def needs(name: str) -> frozenset[str]:
    """The top-level names of this module and of all that it brings in."""
    seen, waiting = {name}, [name]
    while waiting:
        fresh = _imports(waiting.pop()) - seen
        seen |= fresh
        waiting += fresh
    return frozenset(each.partition(".")[0] for each in seen)
