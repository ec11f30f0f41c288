"""One run of the helper, and the loopback socket to it.

A pipe would need a worker that waits on it, and every tick would lend that worker a millisecond. A socket is looked
at in microseconds, and its closing tells the helper that Live has gone, however that happened.
"""

import hmac
import os
import socket
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ...host.paths import make_private
from ...host.programs import APART, end_tree, plain_environment
from . import wire
from .environment import SOURCE, HelperError, find_environment, home

PIECE = 128 * 1024
_LONGEST_GREETING = 1024


class Process:
    def __init__(self, data: Path) -> None:
        """Blocks, so it belongs on a worker. Nothing else here does."""
        python = find_environment(data).required()
        self.version: str | None = None
        """The helper's, once it has greeted."""
        self.log = home(data) / "helper.log"
        self._key = os.urandom(16).hex()
        self._callers: dict[socket.socket, bytes] = {}
        self._socket: socket.socket | None = None
        self._unsent: deque[memoryview] = deque()
        self._unfinished: list[bytes] = []
        try:
            self._door = socket.create_server(("127.0.0.1", 0))
            self._door.setblocking(False)
            make_private(self.log.parent)
            self.log.touch(0o600)
            with self.log.open("wb") as log:
                self._process = subprocess.Popen(
                    [python, "-I", "-X", "utf8", str(SOURCE / "start.py"), str(self._door.getsockname()[1])],
                    cwd=self.log.parent,
                    env=plain_environment() | {wire.KEY_VARIABLE: self._key},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    **APART,
                )
        except OSError as error:
            raise HelperError(f"The helper could not be started: {error.strerror or error}.") from error

    @property
    def ended(self) -> bool:
        return self._process.poll() is not None

    def greeted(self) -> bool:
        """Any program may connect to the port, so callers are heard out until one has the key."""
        with suppress(OSError):
            caller = self._door.accept()[0]
            caller.setblocking(False)
            self._callers[caller] = b""
        for caller in self._callers:
            with suppress(OSError):
                self._callers[caller] += caller.recv(_LONGEST_GREETING - len(self._callers[caller]))
            key, _, version = self._callers[caller].partition(b" ")
            if version.endswith(b"\n") and hmac.compare_digest(key, self._key.encode()):
                self._socket, self.version = caller, version.decode().strip()
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                del self._callers[caller]
                self._shut_door()
                return True
        return False

    def send(self, message: bytes) -> None:
        self._unsent.append(memoryview(message))
        self.flush()

    def flush(self) -> None:
        """A broken socket shows when it is read."""
        with suppress(OSError):
            room = 8 * PIECE
            while self._socket and self._unsent and room > 0:
                sent = self._socket.send(self._unsent[0][:PIECE])
                room -= sent
                if rest := self._unsent.popleft()[sent:]:
                    self._unsent.appendleft(rest)

    def read(self) -> Iterator[bytes] | None:
        """The lines that the next piece completes, or None if nothing has come. Raises OSError at the end."""
        if self._socket is None:
            raise ConnectionError
        try:
            piece = self._socket.recv(PIECE)
        except BlockingIOError:
            return None
        if not piece:
            raise ConnectionError
        *lines, rest = piece.split(b"\n")
        if lines:
            lines[0], self._unfinished = b"".join([*self._unfinished, lines[0]]), []
        self._unfinished.append(rest)
        return iter(lines)

    def close(self, orphans: Iterable[int] = ()) -> None:
        """The helper then ends its children, and itself. Name those that it may be in no state to end."""
        if os.name != "nt":  # There they end with the helper, and their ids may already be other programs'.
            for pid in orphans:
                end_tree(pid)
        self._shut_door()
        if self._socket:
            self._socket.close()
            self._socket = None

    def kill(self) -> None:
        self.close()
        if not self.ended:
            end_tree(self._process.pid)

    def last_words(self) -> str:
        """The end of what it printed. Blocks."""
        try:
            with self.log.open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - 2000))
                return file.read().decode("utf-8", "replace").strip()
        except OSError:
            return ""

    def _shut_door(self) -> None:
        for each in self._door, *self._callers:
            each.close()
        self._callers = {}
