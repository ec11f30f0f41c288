"""Opens the window."""

from time import monotonic

from ..host.browser import open_window
from ..workshop import Refusal, Workshop
from .feed import Feed
from .gate import Gate

LAUNCHER = "Open Live Smith.html"
WINDOW_OPENING = 15.0


class Opener:
    def __init__(self, shop: Workshop) -> None:
        self._shop = shop
        self._due = 0.0

    async def open(self) -> None:
        url = f"{self._shop.url}#ticket={self._shop.part(Gate).issue_ticket()}"
        try:
            await self._shop.workers.run(lambda: open_window(url), "browser")
        except OSError as error:
            raise Refusal(str(error)) from error

    async def offer(self) -> None:
        try:
            await self.open()
        except Refusal as error:
            self._shop.notice(f'{error} Open "{LAUNCHER}" in {self._shop.disk.folder}.')

    def summon(self, text: str) -> None:
        """The user is at work in Live or in another program, perhaps with no window open."""
        self._shop.announce(f"Live Smith: {text}")
        if not self._shop.part(Feed).watched and monotonic() > self._due:
            self._due = monotonic() + WINDOW_OPENING
            self._shop.scheduler.spawn(self.offer())
