"""One urllib3 connection, direct or through a proxy, that can be cut from outside at any stage."""

from __future__ import annotations

import re
import selectors
import socket
import ssl
from contextlib import suppress
from functools import cache
from http.client import HTTPException
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit

from .._vendor import certifi, socks
from .._vendor.urllib3.connection import HTTPConnection, HTTPSConnection, ProxyConfig
from .._vendor.urllib3.exceptions import HTTPError
from .._vendor.urllib3.util import parse_url
from ..host.workers import Job
from .call import CONNECT_LIMIT, Fault, NetError, Piece, extra_roots
from .proxy import Proxy

KEPT_FOR = 90
"""Seconds that an unused connection is trusted. A router forgets one without a word, and a call on it would stall."""
_GLANCE = 0.01
"""Seconds between looks at the job while connecting, which `shutdown` does not interrupt on every system."""


class Link:
    """It holds a duplicate of its socket: closing a response can block for seconds, and `shutdown` cannot."""

    def __init__(self, url: str, proxy: Proxy | None, job: Job[Piece]) -> None:
        parts = urlsplit(url)
        secure = parts.scheme == "https"
        server = parts.hostname or "", parts.port or (443 if secure else 80)
        web_proxy = proxy if proxy and proxy.scheme != "socks5" else None
        self.forwards = bool(web_proxy) and not secure
        """A proxy reads each request, which must therefore name its whole URL."""
        self.connection = _connection(server, secure, web_proxy)
        self.used_at = perf_counter()
        try:
            sock = self.connection.sock = _dial((proxy.host, proxy.port) if proxy else server, job)
        except NetError:
            if proxy:
                raise NetError(Fault.NO_PROXY, str(proxy)) from None
            raise
        self._duplicate = sock.dup()
        self.connection._new_conn = lambda: sock  # type: ignore[method-assign]
        job.on_cancel(self.cut)
        try:
            if proxy and not web_proxy:
                _ask_socks(sock, server, proxy)
            self.connection.connect()
        except BaseException as error:
            self.close()
            if isinstance(error, ssl.SSLCertVerificationError):
                raise NetError(Fault.CERTIFICATE, error.verify_message.rstrip(".")) from None
            if not isinstance(error, OSError | HTTPError | HTTPException | ValueError):
                raise
            if status := re.match(r"Tunnel connection failed: (\d+)", str(error)):
                raise NetError(Fault.PROXY_REFUSED, f"{proxy} (HTTP {status[1]})") from None
            raise NetError(Fault.PROXY_REFUSED, str(proxy)) if proxy else NetError(Fault.HANDSHAKE) from None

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


def _connection(server: tuple[str, int], secure: bool, web_proxy: Proxy | None) -> HTTPConnection:
    if web_proxy is None:
        return HTTPSConnection(*server, ssl_context=_tls(extra_roots())) if secure else HTTPConnection(*server)
    if not secure:
        return _connection((web_proxy.host, web_proxy.port), web_proxy.scheme == "https", None)
    context = _tls(extra_roots())
    connection = HTTPSConnection(
        web_proxy.host,
        web_proxy.port,
        ssl_context=context,
        proxy=parse_url(str(web_proxy)),
        proxy_config=ProxyConfig(context, False, None, None),
    )
    connection.set_tunnel(*server, scheme=web_proxy.scheme)
    return connection


def _ask_socks(sock: socket.socket, server: tuple[str, int], proxy: Proxy) -> None:
    """The proxy looks the name up. PySocks' own `connect` could not be cancelled, so it is lent a connected socket."""
    untyped: Any = socks
    with untyped.socksocket(sock.family, fileno=sock.dup().detach()) as lent:
        lent.set_proxy(socks.SOCKS5, proxy.host, proxy.port, rdns=True)
        lent.settimeout(CONNECT_LIMIT)
        lent._negotiate_SOCKS5(*server)


def _dial(server: tuple[str, int], job: Job[Piece]) -> socket.socket:
    host, port = server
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
