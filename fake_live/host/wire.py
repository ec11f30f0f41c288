"""HTTP that never blocks, because the server that answers it runs on the same thread."""

from __future__ import annotations

import json
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit


class Exchange:
    """One request to a loopback server. It speaks HTTP/1.0, so the answer is never chunked."""

    def __init__(self, url: str, token: str, body: dict[str, Any] | bytes | None = None) -> None:
        address = urlsplit(url)
        payload = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        target = f"{address.path}?{address.query}" if address.query else address.path
        head = (
            f"{'GET' if body is None else 'POST'} {target} HTTP/1.0\r\nHost: {address.netloc}\r\n"
            f"Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {len(payload)}\r\n\r\n"
        )
        self.status = 0
        self.body = bytearray()
        self._length: int | None = None
        self._hung_up = False
        self._unsent = memoryview(head.encode() + payload)
        # The system completes a loopback connection without the server's help.
        self._socket = socket.create_connection((address.hostname, address.port or 80), timeout=5)
        self._socket.setblocking(False)

    def close(self) -> None:
        self._socket.close()

    def pump(self) -> bool:
        """Move what can be moved, and say whether the answer is over."""
        # A server may refuse a request and close before it has read it all.
        with suppress(BlockingIOError, ConnectionError):
            while self._unsent:
                self._unsent = self._unsent[self._socket.send(self._unsent) :]
        with suppress(BlockingIOError):
            with suppress(ConnectionError):
                while data := self._socket.recv(1 << 18):
                    self.body += data
            self._hung_up = True
        if not self.status and b"\r\n\r\n" in self.body:
            self._read_head()
        return self._hung_up or (self._length is not None and len(self.body) >= self._length)

    def _read_head(self) -> None:
        head, _, self.body = self.body.partition(b"\r\n\r\n")
        status, *lines = head.decode("latin-1").lower().split("\r\n")
        self.status = int(status.split()[1])
        for line in lines:
            if line.startswith("content-length:"):
                self._length = int(line.partition(":")[2])

    def take_events(self) -> list[dict[str, Any]]:
        """The server-sent events that have arrived whole since the last call."""
        if self.status != 200:
            return []
        whole, _, self.body = self.body.rpartition(b"\n\n")
        return [json.loads(line[5:]) for line in whole.split(b"\n") if line.startswith(b"data:")]
