"""The running product behind its port: starting it, opening its window, and following Live from Set to Set."""

import importlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from .. import __version__
from ..agent.desk import Desk, Refusal
from ..agent.narration import Markdown
from ..edits.draft import Facilities
from ..edits.editor import Editor
from ..extensions.connections import Connections
from ..extensions.services import Services
from ..host.browser import launcher_html, open_window
from ..host.log import Log
from ..host.tasks import Scheduler, Task, until
from ..host.ticker import Ticker
from ..host.workers import Workers
from ..liveset.library import Library
from ..models.client import Models
from ..net.http import Http
from ..net.server import Server
from ..store.conversations import Conversations
from ..store.disk import Disk, StoreError
from ..store.settings import SettingsFile
from .door import McpDoor
from .examination import examine
from .feed import Feed
from .gate import Gate
from .profiles import Profiles
from .routes import Routes

LAUNCHER = "Open Live Smith.html"
RECONNECTING = 3.0
"""Seconds in which a window left open from last time finds us, so that no second one is needed."""
WINDOW_OPENING = 15.0


class Service:
    def __init__(self, folder: Path, scheduler: Scheduler, workers: Workers, ticker: Ticker, log: Log) -> None:
        self.disk = Disk(folder, workers)
        self.settings = SettingsFile(self.disk)
        self._scheduler, self._workers, self._log = scheduler, workers, log
        self._http = Http(workers)
        models, profiles = Models(self._http), Profiles(self.settings)
        self._library = Library(self.disk, scheduler)
        editor = Editor(Facilities(workers, self._library))
        services = Services(Connections(self.settings), self._http)
        self._desk = Desk(scheduler, editor, models, services, Conversations(self.disk), self._markdown)
        self.feed = Feed(self._desk, profiles)
        self._gate = Gate(self.settings, workers)
        self._mcp = McpDoor(scheduler, self._desk, self.settings, self.disk, self._summon)
        routes = Routes(scheduler, self._desk, models, profiles, self.feed, self._gate, self._mcp)
        routes.commands["window/open"] = lambda _: self._open_window()
        routes.commands["doctor"] = lambda _: examine(
            workers, models, profiles, self.feed.live_version, list(ticker.gaps), log.path
        )
        self.server = Server(scheduler, routes.handle, self._gate.check)
        self._announce: Callable[[str], None] = log.info
        self._url = ""
        self._window_due = 0.0
        self._loading_markdown: Task[Any] | None = None

    async def start(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        if problem := await self.settings.load():
            self._notice(problem)
        await self._gate.load_files()

    async def open_set(self, song: Any) -> None:
        await self._desk.open_set(song)
        self.feed.refresh()
        if not self._url:
            self._scheduler.spawn(self._serve(), "serve")

    def close_set(self) -> None:
        self._desk.close_set()
        self._library.leave_set()
        self.feed.follow()

    def close(self) -> None:
        self.server.close()
        self._http.close()

    async def _serve(self) -> None:
        settings = self.settings.current
        chosen = os.environ.get("LIVESMITH_PORT", "")
        wanted = int(chosen) if chosen.isdecimal() and int(chosen) < 65536 else settings.port
        port = self.server.listen(wanted)
        self._url = self._mcp.site = f"http://127.0.0.1:{port}/"
        self._log.info(f"Live Smith {__version__} in Live {self.feed.live_version}, at {self._url}")
        if wanted not in (0, port):
            self._notice(f"Another program holds port {wanted}, so Live Smith has moved to port {port}.")
        address = {"version": __version__, "url": self._url, "token": settings.token}
        try:
            await self.disk.write(LAUNCHER, [launcher_html(f"{self._url}#token={settings.token}")])
            await self._remember(port)
            await self.disk.write("server.json", [json.dumps(address)])
        except StoreError as error:
            self._notice(str(error))
        if settings.mcp:
            await self._mcp.server()
        await self._markdown()
        if settings.open_at_start and not (settings.profiles and await until(lambda: self.feed.watched, RECONNECTING)):
            await self._offer_window()

    async def _offer_window(self) -> None:
        try:
            await self._open_window()
        except Refusal as error:
            self._notice(f'{error} Open "{LAUNCHER}" in {self.disk.folder}.')

    def _summon(self, text: str) -> None:
        """The user is at work in Live or in another program, perhaps with no window open."""
        self._announce(f"Live Smith: {text}")
        if not self.feed.watched and monotonic() > self._window_due:
            self._window_due = monotonic() + WINDOW_OPENING
            self._scheduler.spawn(self._offer_window())

    async def _remember(self, port: int) -> None:
        try:
            await self.settings.change(port=port)
        except StoreError as error:
            self._notice(str(error))

    async def _open_window(self) -> None:
        url = f"{self._url}#ticket={self._gate.issue_ticket()}"
        try:
            await self._workers.run(lambda: open_window(url), "browser")
        except OSError as error:
            raise Refusal(str(error)) from error

    def _notice(self, text: str) -> None:
        if text not in self.feed.notices:
            self.feed.notices.append(text)
            self._announce(f"Live Smith: {text}")
            self.feed.refresh()

    async def _markdown(self) -> Callable[[], Markdown]:
        """The renderer takes long to import, so that happens once the window is being served."""
        if self._loading_markdown is None:
            loading = self._workers.run(lambda: importlib.import_module(".markdown", __package__), "load")
            self._loading_markdown = self._scheduler.spawn(loading)
        blocks: Callable[[], Markdown] = (await self._loading_markdown).Blocks
        return blocks
