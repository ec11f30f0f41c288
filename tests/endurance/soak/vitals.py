"""What the product holds of the process."""

import gc
import sys
import threading
from collections import Counter, deque
from dataclasses import dataclass, field
from pathlib import Path
from types import CoroutineType, FunctionType, ModuleType

from tests.endurance.inside import app_of

DRIFT = {"memory": 512 * 1024, "listeners": 0, "threads": 0, "descriptors": 8, "tasks": 5}
"""Kept connections, and the helper with its two children, may all be absent at one reading and there at the next."""


@dataclass(frozen=True)
class Reading:
    memory: int
    """Bytes that the running app can reach. The process's own figure would be mostly the simulator's."""
    listeners: int
    threads: int
    descriptors: int
    """Sockets, pipes and files."""
    tasks: int
    stale: str
    """What holds an object of a closed Set, if anything does."""
    kinds: Counter = field(repr=False)


def read(live):
    live.until(lambda: not any(job._thread.name.endswith("disk") for job in app_of(live)._workers._jobs))
    kinds, tasks, stale = Counter(), 0, ""
    for each, way in _reachable(app_of(live)):
        kinds[type(each).__name__] += sys.getsizeof(each)
        tasks += isinstance(each, live.script.host.tasks.Task) and not each.done
        if not stale and _is_lives(each) and each == None:  # noqa: E711  # Live's way to say that an object is gone.
            stale = _describe(way)
    # The audio services' stand-in runs in this process, with a thread for each connection.
    threads = sum("process_request" not in thread.name for thread in threading.enumerate())
    descriptors = len(list(Path("/dev/fd").iterdir()))
    return Reading(kinds.total(), live.listener_count, threads, descriptors, tasks, stale, kinds)


def _is_lives(thing):
    return any(base.__module__.startswith("fake_live") for base in type(thing).__mro__)


def _reachable(root):
    """Code is left out, apart from what a closure holds, and so is the inside of Live's objects."""
    seen, waiting = {id(root): root}, deque([(root, None)])
    while waiting:
        thing = (way := waiting.popleft())[0]
        yield thing, way
        if not _is_lives(thing):
            for each in (thing.__closure__ or ()) if isinstance(thing, FunctionType) else gc.get_referents(thing):
                if id(each) not in seen and not isinstance(each, type | ModuleType) and not _is_globals(each):
                    seen[id(each)] = each
                    waiting.append((each, way))


def _describe(way):
    thing, holder = way
    name = thing.__qualname__ if isinstance(thing, FunctionType | CoroutineType) else type(thing).__name__
    return f"{_describe(holder)} > {name}" if holder else name


def _is_globals(thing):
    return type(thing) is dict and "__name__" in thing and "__spec__" in thing


def growth(readings):
    first, last = readings[0], readings[-1]
    faults = [
        f"{name} grew from {getattr(first, name)} to {getattr(last, name)}"
        + (f": {(last.kinds - first.kinds).most_common(5)}" if name == "memory" else "")
        for name, drift in DRIFT.items()
        if getattr(last, name) - getattr(first, name) > drift
    ]
    return faults + [f"A closed Set is held by {each.stale}" for each in readings if each.stale][:1]
