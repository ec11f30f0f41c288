"""Threads for calls that block. Live keeps the GIL between ticks, so they run only while the tick lends it."""

from __future__ import annotations

import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from .tasks import Cancelled, Future

T = TypeVar("T")
R = TypeVar("R")

LOAN = 0.001
"""Seconds of a tick for which workers may have the GIL."""
STINT = 0.003
"""Seconds that a computing worker may run before it parks."""
BACKLOG = 256
"""Items that a worker may emit ahead of its reader."""


class Job(Generic[T]):
    """One call on its own thread, which may emit items. Read them with `async for`, inside `with job:`.

    `emit`, `park`, `parking` and `on_cancel` belong to the worker; everything else belongs to Live's thread.
    """

    def __init__(self, work: Callable[[Job[T]], None], name: str) -> None:
        self._items: deque[T] = deque()
        self._error: BaseException | None = None
        self._ended = False
        self._cancelled = False
        self._interrupt: Callable[[], None] | None = None
        self._news: Future[None] | None = None
        self._parked_at = time.perf_counter()
        self._thread = threading.Thread(target=self._run, args=(work,), name=f"LiveSmith {name}", daemon=True)

    def _run(self, work: Callable[[Job[T]], None]) -> None:
        try:
            work(self)
        except BaseException as error:  # Raised again in the task that reads the job.
            self._error = error
        self._ended = True

    def emit(self, item: T) -> None:
        self._items.append(item)
        while len(self._items) > BACKLOG and not self._cancelled:
            time.sleep(LOAN)
        self.park()

    def park(self) -> None:
        """Call often while computing: gives the GIL back after a stint, and raises Cancelled when told to stop."""
        self._rest()
        if self._cancelled:
            raise Cancelled

    def parking(self, call: Callable[[], R]) -> R:
        """For a call that cannot `park` by itself, such as an import. It is not cancelled."""
        sys.settrace(self._rest)
        try:
            return call()
        finally:
            sys.settrace(None)

    def _rest(self, *_: object) -> None:
        if time.perf_counter() - self._parked_at > STINT:
            time.sleep(LOAN / 10)
            self._parked_at = time.perf_counter()

    def on_cancel(self, interrupt: Callable[[], None]) -> None:
        """Name a quick call that frees this worker from its wait. It runs on Live's thread, perhaps twice."""
        self._interrupt = interrupt
        if self._cancelled:
            interrupt()

    def cancel(self) -> None:
        self._cancelled = True
        if self._interrupt is not None and not self._ended:
            self._interrupt()

    def __enter__(self) -> Job[T]:
        return self

    def __exit__(self, *_: object) -> None:
        self.cancel()

    def __aiter__(self) -> Job[T]:
        return self

    async def __anext__(self) -> T:
        while not self.has_news():
            self._news = Future()
            await self._news
        if self._items:
            return self._items.popleft()
        raise self._error or StopAsyncIteration

    def has_news(self) -> bool:
        return self._ended or bool(self._items)


class Workers:
    """Starts jobs, and on each tick lends them the GIL and wakes their readers."""

    def __init__(self) -> None:
        self._jobs: list[Job[Any]] = []
        self.has_fresh = False
        """A job has been started that has not been lent the GIL yet."""

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def start(self, work: Callable[[Job[T]], None], name: str = "worker") -> Job[T]:
        job = Job(work, name)
        job._thread.start()
        self._jobs.append(job)
        self.has_fresh = True
        return job

    async def run(self, call: Callable[[], T], name: str = "worker") -> T:
        """The result of one blocking call. If the waiter is cancelled, the call still runs to its end."""
        job: Job[T] = self.start(lambda job: job._items.append(call()), name)
        return await anext(job)

    def poll(self) -> None:
        self.has_fresh = False
        deadline = time.perf_counter() + LOAN
        while any(not job._ended for job in self._jobs) and time.perf_counter() < deadline:
            time.sleep(LOAN / 4)
        # A job can end at any moment, so those to drop are chosen before their readers are woken.
        jobs, self._jobs = self._jobs, [job for job in self._jobs if not job._ended]
        for job in jobs:
            if job._news is not None and job.has_news():
                job._news.resolve(None)

    def cancel_all(self) -> None:
        for job in self._jobs:
            job.cancel()
