"""What the HTTP client and its two transports say to each other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Literal, Protocol

from ..host.workers import Job
from .proxy import Proxy

CONNECT_LIMIT = 10
"""Seconds in which a server must accept a connection."""
READ_SIZE = 32 * 1024
USER_AGENT = "LiveSmith"


class Fault(Enum):
    """Why a call failed, as a sentence about `{server}`."""

    NO_NAME = "The name {server} could not be found. Check the address and your internet connection."
    REFUSED = "Could not connect to {server}. Check that the server is running and that the address is right."
    STALLED = "{server} stalled: it sent nothing for {detail} seconds."
    CERTIFICATE = (
        "The certificate of {server} is not trusted ({detail}), so nothing was sent. "
        "If your network has its own authority, name its file in SSL_CERT_FILE."
    )
    ROOTS = "The file that SSL_CERT_FILE names holds no certificates that can be read. It must be in PEM format."
    HANDSHAKE = "No secure connection could be made to {server}. If it is a local server, its address may need http://."
    CUT = "The connection to {server} was cut before the reply was complete."
    NOT_HTTP = "{server} did not answer as a web server does. Check the port, and whether it needs https://."
    OVERSIZED = "{server} sent more than {detail}, so its reply was stopped."
    NO_PROXY = "The proxy {detail} could not be reached. Start it, or change the proxy under Settings, App."
    PROXY_REFUSED = (
        "The proxy {detail} did not connect to {server}. Check its kind and its rules, "
        "or change the proxy under Settings, App."
    )
    PROXY_SETTING = "Nothing was sent to {server}. {detail} The proxy is set under Settings, App."
    NO_CURL = "This Live cannot make secure connections itself, and the system's curl could not be run: {detail}."


class NetError(Exception):
    """Never quotes what was sent or received, since either may hold a secret."""

    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(fault.name)
        self.fault = fault
        self.detail = detail
        self.head: Head | None = None
        """Set by whoever had read it when the body failed."""

    def describe(self, server: str) -> str:
        return self.fault.value.format(server=server, detail=self.detail)


@dataclass(frozen=True)
class Call:
    """One request, by default a POST if it has a body. Redirects are never followed, so its headers go nowhere else."""

    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: Iterable[bytes] | None = field(default=None, repr=False)
    idle_limit: float = 20
    method: Literal["PUT", "PATCH", "DELETE"] | None = None
    length: int | None = None
    """Of a body that is made as the worker sends it, and so should not be gone through twice."""

    @property
    def verb(self) -> str:
        return self.method or ("GET" if self.body is None else "POST")

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://[!-~]+", self.url):
            raise ValueError("A URL must be http or https, in ASCII, with no spaces.")
        for name, value in self.headers.items():
            if not (re.fullmatch(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+", name) and re.fullmatch(r"[ -~]+", value)):
                raise ValueError("A header must be one line of ASCII.")


@dataclass(frozen=True)
class Head:
    status: int
    headers: Mapping[str, str]
    """Names are in lower case."""


Piece = Head | bytes
"""A transport emits the head and then the body. Empty bytes are a sign of life."""


class Transport(Protocol):
    """Everything but `close` runs on a worker, and must give way when its job is cancelled."""

    name: str

    def exchange(self, call: Call, proxy: Proxy | None, job: Job[Piece]) -> None: ...

    def warm(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None: ...

    def reach(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        """Make a new connection, verified if it is https, and send nothing private."""

    def close(self) -> None: ...


def extra_roots() -> Path | None:
    """A variable left pointing at a file that is gone must not stop every connection."""
    path = Path(os.environ.get("SSL_CERT_FILE", ""))
    return path if path.is_file() else None
