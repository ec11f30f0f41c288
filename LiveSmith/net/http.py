"""The HTTP client. A worker does the waiting, and the tick keeps the time limits, so both transports share them."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from ..host import long_json
from ..host.tasks import breathe, until
from ..host.workers import Job, Workers
from .call import Call, Fault, Head, NetError, Piece, Transport
from .proxy import Proxy, Route

MEGABYTE = 1024 * 1024
LARGEST_DOCUMENT = 16 * MEGABYTE
SEND_SIZE = 256 * 1024
LINGER = 0.1
"""Seconds to wait for the end of a body that has said all it has to, so that its connection can be used again."""
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Response:
    """A call in progress. Leaving its `with` block, as a cancelled task does, frees the worker at once."""

    def __init__(self, workers: Workers, work: Callable[[Job[Piece]], None], idle_limit: float) -> None:
        self._workers = workers
        self._idle_limit = idle_limit
        self.job = workers.start(work, "http")

    def __enter__(self) -> Response:
        return self

    def __exit__(self, *_: object) -> None:
        self.job.cancel()

    async def head(self) -> Head:
        while (piece := await self._next()) is not None:
            if isinstance(piece, Head):
                return piece
        raise NetError(Fault.CUT)

    async def read(self) -> bytes:
        """The next part of the body, or nothing at its end."""
        piece = await self._next()
        return piece if isinstance(piece, bytes) else b""

    async def read_up_to(self, limit: int) -> bytes:
        body = bytearray()
        while len(body) < limit and (piece := await self.read()):
            body += piece
            await breathe()
        del body[limit:]
        return bytes(body)

    async def linger(self) -> None:
        self._idle_limit = LINGER
        with suppress(NetError):
            for _ in range(4):
                if not await self.read():
                    return

    async def _next(self) -> Piece | None:
        if not await until(self.job.has_news, self._idle_limit):
            raise NetError(Fault.STALLED, f"{self._idle_limit:g}")
        return await anext(self.job, None)


class Http:
    """Certificates are always verified, redirects are never followed, and proxy variables are ignored."""

    def __init__(self, workers: Workers, route: Callable[[], Route] = Route) -> None:
        self._workers = workers
        self.route = route
        self._transport: Transport | None = None
        self._choosing = threading.Lock()
        self._jobs: WeakSet[Job[Piece]] = WeakSet()

    @property
    def transport(self) -> str:
        """Its name, which is empty before the first call."""
        return self._transport.name if self._transport else ""

    def open(self, call: Call) -> Response:
        return self._start(lambda by, *rest: by.exchange(call, *rest), call)

    async def warm(self, url: str) -> None:
        """Have a connection ready for the next call. If that fails, the call itself will say why."""
        with suppress(NetError), self._start(lambda by, *rest: by.warm(url, *rest), Call(url)) as response:
            await response.read()

    async def reach(self, url: str) -> None:
        """Raises NetError unless a new connection can be made and, for https, verified."""
        with self._start(lambda by, *rest: by.reach(url, *rest), Call(url)) as response:
            await response.read()

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._transport is not None:
            self._transport.close()

    def _start(self, use: Callable[[Transport, Proxy | None, Job[Piece]], None], call: Call) -> Response:
        route = self.route()

        def work(job: Job[Piece]) -> None:
            try:
                proxy = route.proxy_for(call.url)
            except ValueError as error:
                raise NetError(Fault.PROXY_SETTING, str(error)) from None
            use(job.parking(self._chosen), proxy, job)

        response = Response(self._workers, work, call.idle_limit)
        self._jobs.add(response.job)
        return response

    def _chosen(self) -> Transport:
        """Runs on a worker, because these imports take longer than a tick may."""
        with self._choosing:
            if self._transport is None:
                try:
                    import ssl  # noqa: F401
                except ImportError:
                    from .curl import Curl

                    self._transport = Curl()
                else:
                    from .pool import Pool

                    self._transport = Pool()
            return self._transport


async def json_body(document: Mapping[str, Any]) -> list[bytes]:
    return await long_json.dump_pieces(dict(document), _COMPACT, size=SEND_SIZE)
