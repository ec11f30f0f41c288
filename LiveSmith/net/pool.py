"""The transport for a Live that has ssl: urllib3's connections, kept for reuse and cut from outside to cancel."""

from __future__ import annotations

import selectors
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.client import BadStatusLine, HTTPException, RemoteDisconnected
from pathlib import Path
from time import perf_counter
from urllib.parse import urlsplit

from .._vendor import certifi
from .._vendor.urllib3.connection import HTTPConnection, HTTPSConnection
from .._vendor.urllib3.exceptions import HTTPError
from ..host.workers import Job
from .call import CONNECT_LIMIT, READ_SIZE, USER_AGENT, Call, Fault, Head, NetError, Piece, extra_roots

KEPT_FOR = 90
"""Seconds that an unused connection is trusted. A router forgets one without a word, and a call on it would stall."""
_GLANCE = 0.01
"""Seconds between looks at the job while connecting, which `shutdown` does not interrupt on every system."""


class _Link:
    """A connection, and a duplicate of its socket. Closing a response can block for seconds; `shutdown` cannot."""

    def __init__(self, url: str, job: Job[Piece]) -> None:
        parts = urlsplit(url)
        host = parts.hostname or ""
        self.connection = (
            HTTPSConnection(host, parts.port, ssl_context=_tls(extra_roots()))
            if parts.scheme == "https"
            else HTTPConnection(host, parts.port)
        )
        self.used_at = perf_counter()
        sock = self.connection.sock = _dial(host, self.connection.port, job)
        self._duplicate = sock.dup()
        self.connection._new_conn = lambda: sock  # type: ignore[method-assign]
        job.on_cancel(self.cut)
        try:
            self.connection.connect()
        except BaseException as error:
            self.close()
            if isinstance(error, ssl.SSLCertVerificationError):
                raise NetError(Fault.CERTIFICATE, error.verify_message.rstrip(".")) from None
            if isinstance(error, OSError | HTTPError | ValueError):
                raise NetError(Fault.HANDSHAKE) from None
            raise

    def is_usable(self) -> bool:
        """urllib3 takes any readable socket for a dropped one, but TLS 1.3 sends tickets after its handshake."""
        sock = self.connection.sock
        if sock is None or perf_counter() - self.used_at > KEPT_FOR:
            return False
        try:
            sock.settimeout(0)
            sock.recv(1)
        except OSError as error:
            return isinstance(error, BlockingIOError | ssl.SSLWantReadError)
        return False

    def cut(self) -> None:
        with suppress(OSError):
            self._duplicate.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.connection.close()
        self._duplicate.close()


class Pool:
    """Keeps one idle connection for each server."""

    name = "urllib3"

    def __init__(self) -> None:
        self._idle: dict[tuple[str, str], _Link] = {}
        self._lock = threading.Lock()
        self._closed = False

    def exchange(self, call: Call, job: Job[Piece]) -> None:
        with self._borrow(call.url, job) as connection:
            try:
                _send(connection, call, job)
                with connection.getresponse() as response:
                    job.emit(Head(response.status, {name.lower(): value for name, value in response.headers.items()}))
                    while piece := response.read1(READ_SIZE):
                        job.emit(piece)
            except (OSError, HTTPException, HTTPError, ValueError) as error:
                garbled = isinstance(error, BadStatusLine) and not isinstance(error, RemoteDisconnected)
                raise NetError(Fault.NOT_HTTP if garbled else Fault.CUT) from None

    def warm(self, url: str, job: Job[Piece]) -> None:
        # Without a handshake there is nothing to gain, and a small local server may serve one connection at a time.
        if url.startswith("https:"):
            with self._borrow(url, job):
                pass

    def reach(self, url: str, job: Job[Piece]) -> None:
        _Link(url, job).close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.popitem()[1].close()

    @contextmanager
    def _borrow(self, url: str, job: Job[Piece]) -> Iterator[HTTPConnection]:
        origin = urlsplit(url)[:2]
        with self._lock:
            link = self._idle.pop(origin, None)
        if link is not None and not link.is_usable():
            link.close()
            link = None
        link = link or _Link(url, job)
        spare: _Link | None = link
        try:
            job.on_cancel(link.cut)
            yield link.connection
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


def _send(connection: HTTPConnection, call: Call, job: Job[Piece]) -> None:
    def pieces() -> Iterator[bytes]:
        for piece in call.body or ():
            yield piece
            job.emit(b"")

    parts = urlsplit(call.url)
    target = parts._replace(scheme="", netloc="", fragment="").geturl() or "/"
    headers = {"User-Agent": USER_AGENT, **call.headers}
    if call.body is not None:
        headers["Content-Length"] = str(sum(map(len, call.body)))
    method, body = ("GET", None) if call.body is None else ("POST", pieces())
    connection.timeout = None
    # A server that refuses a request may hang up before reading it all, and its answer says why.
    with suppress(ConnectionError, ssl.SSLEOFError):
        connection.request(method, target, body, headers, preload_content=False, decode_content=False)


def _dial(host: str, port: int, job: Job[Piece]) -> socket.socket:
    try:
        addresses = socket.getaddrinfo(host.encode("ascii"), port, type=socket.SOCK_STREAM)
    except OSError:
        raise NetError(Fault.NO_NAME) from None
    # Families take turns, so that broken IPv6 costs one share of the time and not all of it.
    first = [each for each in addresses if each[0] == addresses[0][0]]
    other = [each for each in addresses if each not in first]
    tried = (first[:1] + other[:1] + first[1:] + other[1:])[:3]
    for family, kind, _, _, address in tried:
        with suppress(OSError), socket.socket(family, kind) as sock, selectors.DefaultSelector() as selector:
            sock.setblocking(False)
            with suppress(BlockingIOError):
                sock.connect(address)
            selector.register(sock, selectors.EVENT_WRITE)
            deadline = perf_counter() + CONNECT_LIMIT / len(tried)
            while not (ready := selector.select(_GLANCE)) and perf_counter() < deadline:
                job.park()
            if ready and not sock.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                sock.settimeout(CONNECT_LIMIT)
                return sock.dup()
    raise NetError(Fault.REFUSED)


@cache
def _tls(extra: Path | None) -> ssl.SSLContext:
    # Not `create_default_context`, which would write session keys to wherever SSLKEYLOGFILE points.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    with suppress(ssl.SSLError):  # One malformed certificate in Windows' store raises this.
        context.load_default_certs()
    if extra is not None:
        try:
            context.load_verify_locations(extra)
        except OSError:
            raise NetError(Fault.ROOTS) from None
    return context
