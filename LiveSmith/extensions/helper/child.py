"""A program that the helper runs for us, and that speaks in lines on stdin and stdout."""

from collections import deque
from collections.abc import Callable

from ...host.tasks import Future
from . import wire
from .environment import HelperError


class Child:
    def __init__(self, number: int, send: Callable[[bytes], None]) -> None:
        self.pid: int | None = None
        self.stderr = ""
        """The end of what it has written there. It may hold the child's own secrets."""
        self.ending: str | None = None
        """Why it is no longer running, as a sentence."""
        self._number, self._send = number, send
        self._lines: deque[bytes] = deque()
        self._news: Future[None] = Future()

    def send(self, line: bytes) -> None:
        """One line, without its end. It never waits."""
        if self.ending:
            raise HelperError(self.ending)
        if b"\n" in line:
            raise ValueError("A message to a child is one line.")
        self._send(wire.encode("line", line, id=self._number))

    async def receive(self) -> bytes:
        """The next line. Once the child has ended and all are read, raises HelperError with the reason."""
        while not self._lines:
            if self.ending:
                raise HelperError(self.ending)
            self._news = Future() if self._news.done else self._news
            await self._news
        line = self._lines.popleft()
        if not self.ending:
            self._send(wire.encode("taken", id=self._number, weight=wire.weight(line)))
        return line

    def close(self) -> None:
        """Its stdin is closed, and if that does not end it soon, it is ended with all that it started."""
        if not self.ending:
            self._send(wire.encode("close", id=self._number))
        self._lines.clear()
        self.end("The program was closed.")

    def hear(self, line: bytes) -> None:
        if not self.ending:
            self._lines.append(line)
            self._news.resolve(None)

    def end(self, reason: str) -> None:
        self.ending = self.ending or reason
        self._news.resolve(None)
