"""Runs a long pure function a millisecond at a time, without its having to know.

The function gets a thread of its own and a trace hook, which parks it at the first Python call past its stint. Live's
thread waits meanwhile, so the two take turns. The hook about doubles the cost, so small inputs go without it.
"""

import _imp
import sys
import threading
from collections.abc import Callable, Generator
from time import perf_counter
from typing import TypeVar

from .tasks import Cancelled, Future, breathe

T = TypeVar("T")

SMALL = 300
"""Notes, or things of about their cost, that can be handled within a slice."""
STINT = 0.001
PATIENCE = 0.003
"""Seconds that Live's thread waits for a stint to end. The function may be waiting for the disk."""
UNPARK = 0.25
"""Seconds after which a parked function goes on unasked, in case Live's thread needs a lock that it holds."""


async def crunch(function: Callable[[], T], size: int = SMALL + 1, *, must_finish: bool = False) -> T:
    """`function` must not touch Live, nor anything that a task may change."""
    if size <= SMALL:
        return function()
    go, parked = threading.Event(), threading.Event()
    outcome: Future[T] = Future()
    deadline, abandoned = 0.0, False

    def park(*_: object) -> None:
        nonlocal deadline
        # Any import, by any script, would wait for the import lock.
        if perf_counter() > deadline and not _imp.lock_held():
            parked.set()
            asked = abandoned or go.wait(UNPARK)
            go.clear()
            if abandoned and not must_finish:
                raise Cancelled
            deadline = perf_counter() + (STINT if asked else UNPARK)

    def run() -> None:
        try:
            sys.settrace(park)
            result = function()
            sys.settrace(None)
            outcome.resolve(result)
        except BaseException as error:  # Raised again in the task.
            sys.settrace(None)
            outcome.fail(error)
        parked.set()

    threading.Thread(target=run, name="LiveSmith crunch", daemon=True).start()
    try:
        parked.wait(PATIENCE)
        while not outcome.done:
            await breathe()
            deadline = min(deadline, perf_counter() + STINT)
            if parked.is_set():
                parked.clear()
                go.set()
            if not outcome.done:
                parked.wait(PATIENCE)
    finally:
        abandoned = True
        go.set()
    return outcome.result()


async def paced(steps: Generator[None, None, T]) -> T:
    """The same for a computation that is written to pause, which needs no thread and runs at full speed."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result
        await breathe()
