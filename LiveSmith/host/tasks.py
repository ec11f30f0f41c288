"""Native coroutines run from Live's tick. asyncio may be missing there, so this is all the machinery there is."""

from __future__ import annotations

import types
from collections import deque
from collections.abc import Callable, Coroutine, Generator
from enum import Enum, auto
from time import perf_counter
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")

SLICE = 0.004
"""Seconds of one tick that tasks share."""


class Cancelled(BaseException):
    """Raised where a cancelled task was waiting. Clean-up code may still await."""


class _Turn(Enum):
    IF_SLICE_IS_SPENT = auto()
    NEXT_TICK = auto()


class Future(Generic[T]):
    """A result that arrives later. Only Live's thread may touch it."""

    def __init__(self) -> None:
        self.done = False
        self._awaited = False
        self._value: T | None = None
        self._error: BaseException | None = None
        self._callbacks: list[Callable[[], None]] = []

    def resolve(self, value: T) -> None:
        """The first outcome stands; later ones are ignored."""
        self._settle(value, None)

    def fail(self, error: BaseException) -> None:
        self._settle(None, error)

    def result(self) -> T:
        if self._error is not None:
            raise self._error
        return cast(T, self._value)

    def when_done(self, callback: Callable[[], None]) -> None:
        if self.done:
            callback()
        else:
            self._callbacks.append(callback)

    def _settle(self, value: T | None, error: BaseException | None) -> None:
        if not self.done:
            self.done, self._value, self._error = True, value, error
            while self._callbacks:
                self._callbacks.pop(0)()

    def __await__(self) -> Generator[Any, None, T]:
        self._awaited = True
        while not self.done:
            yield self
        return self.result()


class Task(Future[T]):
    """A running coroutine. Awaiting it gives its result; cancelling the waiter does not cancel it."""

    def __init__(self, scheduler: Scheduler, coroutine: Coroutine[Any, Any, T], name: str) -> None:
        super().__init__()
        self.name = name
        self._scheduler = scheduler
        self._coroutine = coroutine
        self._queued = self._started = self._cancelled = False

    def cancel(self) -> None:
        """Raise Cancelled at the task's current await, or at its first if it has not started."""
        self._cancelled = True
        self._wake()

    def _wake(self) -> None:
        if not self._queued and not self.done:
            self._queued = True
            self._scheduler._ready.append(self)

    def _advance(self) -> object:
        """Run to the next await and return what the coroutine waits for, or None once it has ended."""
        self._queued = False
        try:
            if self._cancelled and self._started:
                self._cancelled = False
                return self._coroutine.throw(Cancelled())
            self._started = True
            return self._coroutine.send(None)
        except StopIteration as stop:
            self.resolve(stop.value)
        except Cancelled as cancelled:
            self.fail(cancelled)
        except Exception as error:
            if not self._awaited:
                self._scheduler._on_error(self.name, error)
            self.fail(error)
        return None


class Scheduler:
    """Runs tasks in turn until the tick's slice is spent. `on_error` hears of failures that nobody awaits."""

    def __init__(self, on_error: Callable[[str, Exception], None]) -> None:
        self._on_error = on_error
        self._ready: deque[Task[Any]] = deque()
        self._next_tick: list[Task[Any]] = []

    def spawn(self, coroutine: Coroutine[Any, Any, T], name: str = "") -> Task[T]:
        task = Task(self, coroutine, name or getattr(coroutine, "__qualname__", "task"))
        task._wake()
        return task

    def begin_tick(self) -> None:
        """Wake the tasks that waited for Live to move on."""
        self._ready.extend(self._next_tick)
        self._next_tick.clear()

    def run(self, deadline: float) -> None:
        """Run ready tasks until `deadline` on `perf_counter`. One always gets a step, however late it is."""
        while self._ready:
            task = self._ready.popleft()
            if task.done:  # It cancelled itself, which queued it once more.
                continue
            awaited = task._advance()
            if awaited is _Turn.NEXT_TICK and not task._queued:
                task._queued = True
                self._next_tick.append(task)
            elif awaited is _Turn.IF_SLICE_IS_SPENT or task._cancelled:
                task._wake()
            elif isinstance(awaited, Future):
                awaited.when_done(task._wake)
            if perf_counter() >= deadline:
                return


@types.coroutine
def breathe() -> Generator[Any, None, None]:
    """Let other tasks run, and Live too if the slice is spent. Await it about every millisecond of long work."""
    yield _Turn.IF_SLICE_IS_SPENT


@types.coroutine
def next_tick() -> Generator[Any, None, None]:
    """Return to Live and go on in its next callback, by when late values have settled."""
    yield _Turn.NEXT_TICK


class Lock:
    """`async with` it, and no other task is inside meanwhile."""

    def __init__(self) -> None:
        self.held = False

    async def __aenter__(self) -> None:
        while self.held:
            await next_tick()
        self.held = True

    async def __aexit__(self, *_: object) -> None:
        self.held = False


async def outlast(task: Task[Any]) -> bool:
    """Wait for its end even if the waiter is cancelled, and say whether it was. The task's own error is raised."""
    cancelled = False
    while not task.done:
        try:
            await task
        except Cancelled:
            cancelled = True
    task.result()
    return cancelled


async def until(condition: Callable[[], object], timeout: float) -> bool:
    """Wait for `condition`, looked at once a tick, and say whether it came true within `timeout` seconds."""
    deadline = perf_counter() + timeout
    while not condition():
        late = perf_counter() >= deadline
        await next_tick()
        # Live can stall for seconds, so the condition always gets one more tick after the deadline.
        if late:
            return bool(condition())
    return True


async def sleep(seconds: float) -> None:
    deadline = perf_counter() + seconds
    while perf_counter() < deadline:
        await next_tick()
