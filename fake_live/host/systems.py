"""The two computers that a simulated Live can run on."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Host:
    name: str
    period: float
    """Seconds between two firings of the fastest Timer."""
    encoding: str
    """What a text file is opened with when the script names nothing."""
    missing: frozenset[str]
    """Standard modules that the script cannot import."""


_NEVER_IN_LIVE = frozenset(
    {"sqlite3", "_sqlite3", "tkinter", "_tkinter", "turtle", "audioop", "multiprocessing", "_multiprocessing"}
)
_DOUBTFUL_ON_WINDOWS = frozenset(
    {"ssl", "_ssl", "asyncio", "_asyncio", "ctypes", "_ctypes", "pyexpat", "_elementtree"},
)

HOSTS = {
    "full": Host("full", 0.010, "utf-8", _NEVER_IN_LIVE),
    "lean": Host("lean", 0.034, "cp1252", _NEVER_IN_LIVE | _DOUBTFUL_ON_WINDOWS),
}
