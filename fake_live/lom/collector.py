"""Hides single objects from the garbage collector. Live's own are C++, and cost a script no pause."""

import ctypes
import gc
from typing import TypeVar

T = TypeVar("T")

# Freezing would hide the script's new objects too, and only the C API takes one object at a time.
_track, _untrack = (
    ctypes.PYFUNCTYPE(None, ctypes.py_object)((name, ctypes.pythonapi))
    for name in ("PyObject_GC_Track", "PyObject_GC_UnTrack")
)


def hide(container: T) -> T:
    """A cycle through a hidden object is never freed, so one that can be in a cycle must be shown again."""
    if gc.is_tracked(container):
        _untrack(container)
    return container


def show(container: object) -> None:
    if not gc.is_tracked(container):
        _track(container)
