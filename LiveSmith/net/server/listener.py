"""The server's sockets: binding, accepting, reading and writing, each within the tick's slice."""

from __future__ import annotations

import selectors
import socket
import sys
from contextlib import suppress
from time import perf_counter

from ...host.tasks import Scheduler
from .connection import PIECE, Connection, Phase, Site
from .messages import Handler, HeadCheck, Limits, Response

ADDRESS = "127.0.0.1"

IN_USE_FOR = 2.0
"""Seconds after a client's last bytes in which every tick looks at the sockets."""
QUIET_POLL = 0.04
"""Seconds between looks after that."""

_NEIGHBOURS = 10
"""Ports tried from the preferred one up. The system's own choice comes last: it is the likeliest to be taken later."""


class Server:
    def __init__(
        self, scheduler: Scheduler, handler: Handler, check: HeadCheck | None = None, limits: Limits | None = None
    ) -> None:
        """`check` sees each request before its body is read, and refuses it by returning a Response."""
        self._scheduler, self._handler, self._check, self._limits = scheduler, handler, check, limits or Limits()
        self._open: _Port | None = None

    def listen(self, preferred_port: int) -> int:
        """Returns the port it got, which is another if that one is taken. 0 prefers none."""
        self.close()
        listener = _bind_near(preferred_port)
        port: int = listener.getsockname()[1]
        self._open = _Port(listener, Site(self._scheduler, self._handler, self._check, self._limits, port))
        return port

    def pump(self, deadline: float) -> None:
        """Call before the tick's tasks. `deadline` is on `perf_counter`; one piece moves however late it is."""
        if self._open:
            self._open.pump(deadline)

    def flush(self, deadline: float) -> None:
        """Call after the tick's tasks, so that what they produced leaves in the same tick."""
        if self._open:
            self._open.flush(deadline)

    def close(self) -> None:
        if self._open:
            self._open.close()
            self._open = None


class _Port:
    def __init__(self, listener: socket.socket, site: Site) -> None:
        self._listener, self._site = listener, site
        self._clients: dict[socket.socket, Connection] = {}
        self._half_closed: set[socket.socket] = set()
        # Not select.select: Live holds many samples open, and on macOS that fails past descriptor 1023.
        self._selector = selectors.DefaultSelector()
        self._selector.register(listener, selectors.EVENT_READ, listener)
        self._in_use_until = self._next_poll = 0.0

    def pump(self, deadline: float) -> None:
        now = perf_counter()
        if now > self._in_use_until and now < self._next_poll:
            return
        self._next_poll = now + QUIET_POLL
        while ready := self._selector.select(0):
            self._in_use_until = now + IN_USE_FOR
            for key, _ in ready:
                if key.data is self._listener:
                    self._accept()
                elif key.data in self._clients:
                    self._read(key.data)
            if perf_counter() >= deadline:
                break
        else:
            # Only with nothing left to read: after Live has stalled, a client that did send is not idle.
            for connection in self._clients.values():
                connection.expire(now)
        self.flush(deadline)

    def flush(self, deadline: float) -> None:
        for client, connection in list(self._clients.items()):
            try:
                self._write(client, connection, deadline)
            except BlockingIOError:
                pass
            except OSError:
                connection.drop()
            if connection.phase is Phase.GONE:
                self._forget(client)

    def close(self) -> None:
        self.flush(0.0)
        for client in list(self._clients):
            self._forget(client)
        self._selector.close()
        self._listener.close()

    def _accept(self) -> None:
        try:
            client, _ = self._listener.accept()
        except OSError:
            return
        client.setblocking(False)
        with suppress(OSError):  # macOS refuses this if the client has already left.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = Connection(self._site)
        if not self._make_room():
            limit = self._site.limits.connections
            connection.refuse(Response.error(503, f"Live Smith serves {limit} connections at most. Close a window."))
        self._clients[client] = connection
        self._selector.register(client, selectors.EVENT_READ, client)

    def _make_room(self) -> bool:
        """Browsers keep spare connections open, so the longest unused one gives way."""
        limit = self._site.limits.connections
        if len(self._clients) >= limit:
            spare = [client for client, each in self._clients.items() if each.phase in (Phase.HEAD, Phase.CLOSING)]
            if spare:
                self._forget(min(spare, key=lambda client: self._clients[client].last_progress))
        return len(self._clients) < limit

    def _read(self, client: socket.socket) -> None:
        try:
            data = client.recv(PIECE)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self._clients[client].receive(data)
        if not data or self._clients[client].phase is Phase.GONE:
            self._forget(client)

    def _write(self, client: socket.socket, connection: Connection, deadline: float) -> None:
        while data := connection.output():
            connection.wrote(client.send(data))
            if perf_counter() >= deadline:
                return
        if connection.phase is Phase.CLOSING and client not in self._half_closed:
            self._half_closed.add(client)
            client.shutdown(socket.SHUT_WR)

    def _forget(self, client: socket.socket) -> None:
        self._clients.pop(client).drop()
        self._half_closed.discard(client)
        self._selector.unregister(client)
        client.close()


def _bind_near(preferred: int) -> socket.socket:
    for port in range(preferred, preferred + _NEIGHBOURS) if preferred else ():
        with suppress(OSError, OverflowError):
            return _bind(port)
    return _bind(0)


def _bind(port: int) -> socket.socket:
    listener = socket.socket()
    try:
        if sys.platform == "win32":
            # There SO_REUSEADDR would let two programs share the port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((ADDRESS, port))
        listener.listen()
    except BaseException:
        listener.close()
        raise
    listener.setblocking(False)
    return listener
