"""The running product behind its port: starting it, and following Live from Set to Set."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .. import __version__
from ..agent.history.belonging import Belonging
from ..host.browser import launcher_html
from ..host.log import Log
from ..host.tasks import Scheduler, until
from ..host.ticker import Ticker
from ..host.workers import Workers
from ..liveset.library import library_of
from ..net.server import Server
from ..store.disk import StoreError
from ..workshop import STARTERS, Starter, Workshop
from .door import McpDoor
from .examination import Examiner
from .feed import Feed
from .gate import Gate
from .opener import LAUNCHER, Opener
from .routes import handle

RECONNECTING = 3.0
"""Seconds in which a window left open from last time finds us, so that no second one is needed."""


class Service:
    def __init__(self, folder: Path, scheduler: Scheduler, workers: Workers, ticker: Ticker, log: Log) -> None:
        self.shop = shop = Workshop(folder, scheduler, workers, log)
        self.feed = shop.part(Feed)
        self.server = Server(scheduler, partial(handle, shop), shop.part(Gate).check)
        shop.closers.append(self.server.close)
        shop.part(Examiner).gaps = ticker.gaps

    async def start(self, announce: Callable[[str], None]) -> None:
        self.shop.announce = announce
        if problem := await self.shop.settings.load():
            self.shop.notice(problem)
        await self.shop.part(Gate).load_files()

    async def open_set(self, song: Any) -> None:
        await self.shop.part(Belonging).open_set(song)
        self.feed.refresh()
        if not self.shop.url:
            self.shop.scheduler.spawn(self._serve(), "serve")

    def close_set(self) -> None:
        self.shop.part(Belonging).close_set()
        self.shop.part(library_of).leave_set()
        self.feed.follow()

    def close(self) -> None:
        self.shop.close()

    async def _serve(self) -> None:
        shop, settings = self.shop, self.shop.settings.current
        chosen = os.environ.get("LIVESMITH_PORT", "")
        wanted = int(chosen) if chosen.isdecimal() and int(chosen) < 65536 else settings.port
        port = self.server.listen(wanted)
        shop.url = f"http://127.0.0.1:{port}/"
        shop.log.info(f"Live Smith {__version__} in Live {self.feed.live_version}, at {shop.url}")
        if wanted not in (0, port):
            shop.notice(f"Another program holds port {wanted}, so Live Smith has moved to port {port}.")
        for starter in STARTERS:
            shop.scheduler.spawn(self._begin(starter), "start")
        address = {"version": __version__, "url": shop.url, "token": settings.token}
        try:
            await shop.disk.write(LAUNCHER, [launcher_html(f"{shop.url}#token={settings.token}")])
            await self._begin(lambda shop: shop.settings.change(port=port))
            await shop.disk.write("server.json", [json.dumps(address)])
        except StoreError as error:
            shop.notice(str(error))
        if settings.mcp:
            await shop.part(McpDoor).server()
        if settings.open_at_start and not (settings.profiles and await until(lambda: self.feed.watched, RECONNECTING)):
            await shop.part(Opener).offer()

    async def _begin(self, starter: Starter) -> None:
        try:
            await starter(self.shop)
        except StoreError as error:
            self.shop.notice(str(error))
