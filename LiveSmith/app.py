"""Builds the objects and joins them. One app serves every Set and every Control Surface slot."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING, Any

from .host.log import Log
from .host.modules import load
from .host.paths import data_dir
from .host.surface import Surface, start_failure
from .host.tasks import SLICE, Scheduler, Task
from .host.ticker import Ticker
from .host.workers import LOAN, Workers

if TYPE_CHECKING:
    from .api.service import Service

FAREWELL = 6000
"""Ticks with no surface after which the user has evidently switched Live Smith off, rather than opened a Set."""
LAST_TICKS = 20


class App:
    def __init__(self) -> None:
        self.closed = False
        self._folder = data_dir()
        self._log = Log(self._folder, lambda: self._service.shop.secrets if self._service else ())
        self._scheduler = Scheduler(self._log.error)
        self._workers = Workers()
        self._ticker = Ticker(self._tick, self._log.error)
        self._surfaces: list[Surface] = []
        self._service: Service | None = None
        self._starting = self._scheduler.spawn(self._start(), "start")
        self._opening: Task[None] | None = None
        self._unattended = 0

    def attach(self, c_instance: Any) -> Surface:
        surface = Surface(c_instance, self._display, self._detach)
        self._surfaces.append(surface)
        if len(self._surfaces) == 1:
            self._ticker.start()
            self._opening = self._scheduler.spawn(self._open_set(surface.song()), "open the Set")
        else:
            surface.announce("Live Smith is already running in another Control Surface slot. One is enough.")
        return surface

    def close(self) -> None:
        """Calls nothing of Live's, which may be tearing down."""
        if self.closed:
            return
        self.closed = True
        self._starting.cancel()
        self._leave_set()
        if self._service:
            self._service.close()
        self._workers.cancel_all()

    async def _start(self) -> None:
        try:
            # Live waits for create_instance, so the bulk of the code is loaded afterwards, a little at a time.
            module = await load(".api.service", __package__)
            self._service = service = module.Service(
                self._folder, self._scheduler, self._workers, self._ticker, self._log
            )
            await service.start(self._announce)
        except Exception as error:
            self._log.error("start", error)
            self._announce(start_failure(error))

    async def _open_set(self, song: Any) -> None:
        await self._starting
        if self._service:
            await self._service.open_set(song)

    def _announce(self, text: str) -> None:
        for surface in self._surfaces[:1]:
            surface.announce(text)

    def _detach(self, surface: Surface) -> None:
        if surface in self._surfaces:
            self._surfaces.remove(surface)
            if not self._surfaces and not self.closed:
                self._ticker.guarded(self._leave_set)

    def _leave_set(self) -> None:
        """Live may be quitting, so stopped work gets to record its end, and that is written, before we return."""
        if self._opening:
            self._opening.cancel()
        if self._service:
            self._service.close_set()
            for _ in range(LAST_TICKS):
                self._scheduler.begin_tick()
                self._scheduler.run(perf_counter() + SLICE)
            self._service.server.flush(perf_counter() + SLICE)
            self._service.shop.disk.flush()

    def _display(self) -> None:
        self._ticker.watch()
        if self._service:
            self._ticker.guarded(self._service.feed.follow)

    def _tick(self) -> None:
        if self.closed:
            return
        if self._workers.busy:
            self._workers.poll()
        deadline = perf_counter() + SLICE
        server = self._service and self._service.server
        if server:
            server.pump(deadline)
        self._scheduler.begin_tick()
        self._scheduler.run(deadline)
        # What is left of the slice saves a new job the wait for the next tick.
        while self._workers.has_fresh and perf_counter() + LOAN < deadline:
            self._workers.poll()
            self._scheduler.run(deadline)
        if server:
            server.flush(deadline + SLICE / 4)
        self._unattended = 0 if self._surfaces else self._unattended + 1
        if self._unattended > FAREWELL:
            self._ticker.stop()
            self.close()
