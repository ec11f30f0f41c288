"""What every feature works with, and the one place where features find each other."""

import json
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from .host.log import Log
from .host.modules import load
from .host.tasks import Scheduler, Task
from .host.workers import Workers
from .net.http import Http
from .store.disk import Disk
from .store.document import Document
from .store.files import Files
from .store.settings import SettingsFile

T = TypeVar("T")
Starter = Callable[["Workshop"], Awaitable[None]]
STARTERS: list[Starter] = []
MOST_NOTICES = 20


class Refusal(Exception):
    """The request does not fit the moment. The message is for the user."""


def at_start(starter: Starter) -> Starter:
    """Register work that begins once the window is being served."""
    STARTERS.append(starter)
    return starter


class Workshop:
    def __init__(self, folder: Path, scheduler: Scheduler, workers: Workers, log: Log) -> None:
        self.scheduler, self.workers, self.log = scheduler, workers, log
        self.disk = Disk(folder, workers)
        self.files = Files(self.disk)
        self.settings = SettingsFile(self.disk)
        self.http = Http(workers, lambda: self.settings.current.route)
        self.url = ""
        """The window's address, once there is one."""
        self.notices: list[str] = []
        self.announce: Callable[[str], None] = log.info
        """Writes in Live's status bar."""
        self.on_change: Callable[[], None] = lambda: None
        self.on_news: Callable[[str], None] = lambda _: None
        self.secret_sources: list[Callable[[], Iterable[str]]] = [lambda: self.settings.current.secrets]
        self.closers: list[Callable[[], None]] = [self.http.close]
        """Called as the app closes. None may block, or call Live."""
        self._parts: dict[object, Any] = {}
        self._modules: dict[tuple[str, str | None], Task[Any]] = {}

    def part(self, make: Callable[["Workshop"], T]) -> T:
        """The one object that `make` gives. It is made when first wanted, so an unused feature costs nothing."""
        if make not in self._parts:
            self._parts[make] = make(self)
        part: T = self._parts[make]
        return part

    async def load(self, module: str, package: str | None) -> Any:
        """Import without holding Live up."""
        if (module, package) not in self._modules:
            self._modules[module, package] = self.scheduler.spawn(load(module, package), f"load {module}")
        return await self._modules[module, package]

    def document(self, name: str, version: int = 1) -> Document:
        return Document(self.disk, name, version, self.notice)

    @property
    def secrets(self) -> list[str]:
        """All that must never reach the log or a report."""
        return [secret for source in self.secret_sources for secret in source() if secret]

    def changed(self) -> None:
        """Have the windows' state read again."""
        self.on_change()

    def tell(self, topic: str, **details: Any) -> None:
        """For what is no part of the state, such as progress, or that a panel's list is out of date."""
        self.on_news(json.dumps({"type": "news", "topic": topic, **details}))

    def notice(self, text: str) -> None:
        """A banner in every window, once."""
        if text not in self.notices:
            self.notices = [*self.notices[1 - MOST_NOTICES :], text]
            self.announce(f"Live Smith: {text}")
            self.changed()

    def close(self) -> None:
        for close in reversed(self.closers):
            close()
