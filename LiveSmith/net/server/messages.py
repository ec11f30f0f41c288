"""What a handler is given and what it returns."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    head: int = 32 * 1024
    """Bytes in a request's line and headers."""
    body: int = 16 * MB
    connections: int = 64
    idle: float = 60.0
    """Seconds that a client may keep us waiting. A handler or a quiet stream may take any time."""
    backlog: int = 8 * MB
    """Bytes that a stream may hold for a client that is not reading."""


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    """As sent, without the query. Escapes are not decoded."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By lower-case name."""
    body: bytes = field(default=b"", repr=False)
    query: str = ""
    client_left: Callable[[], bool] = field(default=lambda: False, repr=False)


@dataclass(frozen=True)
class Response:
    status: int = 200
    body: bytes = b""
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, value: object, status: int = 200) -> Response:
        return cls(status, json.dumps(value).encode("ascii"))

    @classmethod
    def error(cls, status: int, sentence: str) -> Response:
        return cls.json({"error": sentence}, status)


class Stream:
    """A response whose body is sent as it comes. It may be written to before the handler returns it."""

    def __init__(self, content_type: str = "text/event-stream", headers: Mapping[str, str] | None = None) -> None:
        self.head = Response(200, b"", content_type, headers or {})
        self.closed = False
        """True once either side has ended it."""
        self._pieces: list[bytes] = []

    def send(self, data: bytes) -> None:
        """Never blocks, and does nothing once closed."""
        if not self.closed:
            self._pieces.append(data)

    def close(self) -> None:
        """What was already sent still arrives."""
        self.closed = True

    def take(self) -> list[bytes]:
        pieces, self._pieces = self._pieces, []
        return pieces


Handler = Callable[[Request], Awaitable[Response | Stream]]
HeadCheck = Callable[[Request], Response | None]
