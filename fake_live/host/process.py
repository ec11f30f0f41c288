"""What a running Live does to the whole Python process. Each change is undone when Live quits."""

from __future__ import annotations

import ctypes
import operator
import os
import sys
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")

# PyDLL, unlike CDLL and time.sleep, keeps the GIL for the length of the call.
if sys.platform == "win32":
    _sleep, _UNITS = ctypes.PyDLL("kernel32").Sleep, 1_000
else:
    _sleep, _UNITS = ctypes.PyDLL(None).usleep, 1_000_000
_LONGEST_SLEEP = 0.5


def hold_gil(seconds: float) -> float:
    """Wait as Live does, with no other thread running. Returns the seconds that starved threads then took."""
    whole, rest = divmod(seconds, _LONGEST_SLEEP)
    sleeps = [partial(_sleep, round(part * _UNITS)) for part in [*[_LONGEST_SLEEP] * int(whole), rest]]
    # A starved thread takes the GIL at the next bytecode, so the sleeps and the clock are chained in C.
    steps: list[Callable[[], float]] = [*sleeps, perf_counter]
    woke: float = list(map(operator.call, steps))[-1]
    return perf_counter() - woke


@contextmanager
def overlaid(mapping: MutableMapping[str, T], changes: Mapping[str, T | None]) -> Iterator[None]:
    """Set some entries for a while. None removes one."""

    def assign(values: Mapping[str, T | None]) -> None:
        for key, value in values.items():
            if value is None:
                mapping.pop(key, None)
            else:
                mapping[key] = value

    before = {key: mapping.get(key) for key in changes}
    try:
        assign(changes)
        yield
    finally:
        assign(before)


def quiet_environment() -> dict[str, str | None]:
    """Settings under which Live Smith takes any free port, looks for no local server and opens no window.

    Its helper runs on this Python, so that nothing has to be set up.
    """
    return {
        "LIVESMITH_PORT": "0",
        "LIVESMITH_LOCAL_SERVERS": "",
        "LIVESMITH_HELPER_PYTHON": sys.executable,
        "BROWSER": "cmd /c rem" if os.name == "nt" else "true",
    }
