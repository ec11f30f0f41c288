"""Runs a long pure function a millisecond at a time, without its having to know.

The function gets a thread of its own and a trace hook, which parks it at the first Python call past its stint. Live's
thread waits meanwhile, so the two take turns. The hook about doubles the cost, so small inputs go without it.
"""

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
UNPARK = 0.25
"""Seconds after which a parked function goes on unasked, in case Live's thread needs a lock that it holds."""


async def crunch(function: Callable[[], T], size: int = SMALL + 1) -> T:
    """`function` must not touch Live, nor anything that a task may change."""
    if size <= SMALL:
        return function()
    go, parked = threading.Event(), threading.Event()
    outcome: Future[T] = Future()
    deadline, abandoned = 0.0, False

    def park(*_: object) -> None:
        nonlocal deadline
        if perf_counter() > deadline:
            parked.set()
            go.wait(UNPARK)
            go.clear()
            if abandoned:
                raise Cancelled
            deadline = perf_counter() + STINT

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
        parked.wait(UNPARK)
        while not outcome.done:
            await breathe()
            parked.clear()
            go.set()
            if not outcome.done:
                parked.wait(UNPARK)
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
