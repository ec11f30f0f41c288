"""The transport for a Live that has ssl: urllib3's connections, kept for reuse and cut from outside to cancel."""

from __future__ import annotations

import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import BadStatusLine, HTTPException, RemoteDisconnected
from time import perf_counter
from urllib.parse import urlsplit

from .._vendor.urllib3.exceptions import HTTPError
from ..host.workers import Job
from .call import READ_SIZE, USER_AGENT, Call, Fault, Head, NetError, Piece
from .link import Link
from .proxy import Proxy


class Pool:
    """Keeps one idle connection for each server and route."""

    name = "urllib3"

    def __init__(self) -> None:
        self._idle: dict[tuple[str, str, Proxy | None], Link] = {}
        self._lock = threading.Lock()
        self._closed = False

    def exchange(self, call: Call, proxy: Proxy | None, job: Job[Piece]) -> None:
        with self._borrow(call.url, proxy, job) as link:
            try:
                _send(link, call, job)
                with link.connection.getresponse() as response:
                    job.emit(Head(response.status, {name.lower(): value for name, value in response.headers.items()}))
                    while piece := response.read1(READ_SIZE):
                        job.emit(piece)
            except (OSError, HTTPException, HTTPError, ValueError) as error:
                garbled = isinstance(error, BadStatusLine) and not isinstance(error, RemoteDisconnected)
                raise NetError(Fault.NOT_HTTP if garbled else Fault.CUT) from None

    def warm(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        # Without a handshake there is nothing to gain, and a small local server may serve one connection at a time.
        if url.startswith("https:"):
            with self._borrow(url, proxy, job):
                pass

    def reach(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        Link(url, proxy, job).close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.popitem()[1].close()

    @contextmanager
    def _borrow(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> Iterator[Link]:
        origin = (*urlsplit(url)[:2], proxy)
        with self._lock:
            link = self._idle.pop(origin, None)
        if link is not None and not link.is_usable():
            link.close()
            link = None
        link = link or Link(url, proxy, job)
        spare: Link | None = link
        try:
            job.on_cancel(link.cut)
            yield link
            # From here a late cancel must not cut a connection that another call may have taken.
            job.on_cancel(lambda: None)
            job.park()
            link.used_at = perf_counter()
            with self._lock:
                if link.connection.sock is not None and not self._closed:
                    spare, self._idle[origin] = self._idle.get(origin), link
        finally:
            if spare is not None:
                spare.close()


def _send(link: Link, call: Call, job: Job[Piece]) -> None:
    def pieces() -> Iterator[bytes]:
        for piece in call.body or ():
            yield piece
            job.emit(b"")

    parts = urlsplit(call.url)._replace(fragment="")
    target = (parts if link.forwards else parts._replace(scheme="", netloc="")).geturl() or "/"
    headers = {"User-Agent": USER_AGENT, **call.headers}
    if call.body is not None:
        headers["Content-Length"] = str(call.length or sum(map(len, call.body)))
    body = None if call.body is None else pieces()
    link.connection.timeout = None
    # A server that refuses a request may hang up before reading it all, and its answer says why.
    with suppress(ConnectionError, ssl.SSLEOFError):
        link.connection.request(call.verb, target, body, headers, preload_content=False, decode_content=False)
