"""One client's requests and responses. Bytes go in and come out; the listener owns the socket."""

from __future__ import annotations

import io
from collections import deque
from dataclasses import dataclass, replace
from enum import Enum, auto
from http import HTTPStatus
from time import perf_counter
from typing import NoReturn

from ..._vendor import h11
from ...host.tasks import Scheduler
from .messages import Handler, HeadCheck, Limits, Request, Response, Stream

PIECE = 256 * 1024
"""Bytes moved by one system call."""

_LAST_WORDS = 2.0
"""Seconds for a refused client to finish sending. Closing on unread bytes would reset it and lose the refusal."""

_REASONS = {status.value: status.phrase for status in HTTPStatus}
_FAILED = Response.error(500, "Live Smith failed to answer. Its log has the details.")


@dataclass(frozen=True)
class Site:
    """What every connection of one server shares."""

    scheduler: Scheduler
    handler: Handler
    check: HeadCheck | None
    limits: Limits
    port: int


class Phase(Enum):
    HEAD = auto()
    BODY = auto()
    HANDLING = auto()
    STREAMING = auto()
    ANSWERED = auto()
    """The next request waits until this answer has been written."""
    CLOSING = auto()
    GONE = auto()


class Connection:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=site.limits.head)
        self._request: Request | None = None
        self._body = io.BytesIO()
        self._stream: Stream | None = None
        self._output: deque[memoryview] = deque()
        self._backlog = 0
        self.phase = Phase.HEAD
        self.last_progress = perf_counter()

    def receive(self, data: bytes) -> None:
        if self.phase is Phase.CLOSING:
            return
        self._http.receive_data(data)
        if self.phase is Phase.BODY:
            self.last_progress = perf_counter()
        if self.phase in (Phase.HEAD, Phase.BODY):
            self._parse()
        elif len(self._http.trailing_data[0]) > self._site.limits.head:
            self.drop()

    def output(self) -> memoryview | None:
        """The next bytes to write; `wrote` must hear how many of them went."""
        if self._stream is not None:
            self._drain(self._stream)
        if not self._output and self.phase is Phase.ANSWERED:
            self._next_request()
        return self._output[0][:PIECE] if self._output else None

    def wrote(self, count: int) -> None:
        self.last_progress = perf_counter()
        self._backlog -= count
        if rest := self._output.popleft()[count:]:
            self._output.appendleft(rest)

    def expire(self, now: float) -> None:
        waited = now - self.last_progress
        if self.phase is Phase.CLOSING and not self._output:
            if waited > _LAST_WORDS:
                self.drop()
        elif waited > self._site.limits.idle:
            if self.phase is Phase.BODY:
                self.refuse(Response.error(408, "The request stopped before its end."))
            elif self.phase is Phase.HEAD or self._output:
                self.drop()

    def refuse(self, response: Response) -> None:
        self._answer(replace(response, headers={**response.headers, "connection": "close"}))
        self.phase = Phase.CLOSING

    def drop(self) -> None:
        self.phase = Phase.GONE
        self._output.clear()
        if self._stream is not None:
            self._stream.close()
            self._stream = None

    def _parse(self) -> None:
        while self.phase in (Phase.HEAD, Phase.BODY):
            try:
                event = self._http.next_event()
            except h11.RemoteProtocolError as error:
                # h11's own message may quote a header, and so a secret.
                too_long = error.error_status_hint == 431
                self.refuse(self._head_too_long() if too_long else Response.error(400, "That is not valid HTTP/1.1."))
                return
            if isinstance(event, h11.Request):
                self._begin(event)
            elif isinstance(event, h11.Data):
                self._body.write(event.data)
                if self._body.tell() > self._site.limits.body:
                    self.refuse(self._body_too_long())
            elif isinstance(event, h11.EndOfMessage) and self._request is not None:
                request = replace(self._request, body=self._body.getvalue())
                self._body, self.phase = io.BytesIO(), Phase.HANDLING
                self._site.scheduler.spawn(self._handle(request), f"{request.method} {request.path}")
            else:
                return

    def _begin(self, head: h11.Request) -> None:
        path, _, query = head.target.decode("latin-1").partition("?")
        headers = {name.decode("ascii"): value.decode("latin-1") for name, value in head.headers}
        self._request = Request(head.method.decode("ascii"), path, headers, b"", query, self._client_left)
        self.phase, self.last_progress = Phase.BODY, perf_counter()
        size = len(head.target) + sum(len(name) + len(value) for name, value in head.headers)
        if refusal := self._head_too_long() if size > self._site.limits.head else self._vet(self._request):
            self.refuse(refusal)
        elif self._http.they_are_waiting_for_100_continue:
            self._send(h11.InformationalResponse(status_code=100, headers=[]))

    def _vet(self, request: Request) -> Response | None:
        site, host = self._site, request.headers.get("host", "").lower()
        # Any web page can make the browser call this port, by its address or by a name that resolves to it.
        if host not in (f"127.0.0.1:{site.port}", f"localhost:{site.port}"):
            return Response.error(403, f"Live Smith answers only at http://127.0.0.1:{site.port}/.")
        if request.headers.get("origin") not in (None, f"http://{host}"):
            return Response.error(403, "Live Smith answers only its own window, not other web pages.")
        try:
            if site.check and (refusal := site.check(request)):
                return refusal
        except Exception as error:
            site.scheduler.spawn(_report(error), f"check of {request.path}")
            return _FAILED
        return self._body_too_long() if int(request.headers.get("content-length", 0)) > site.limits.body else None

    def _head_too_long(self) -> Response:
        return Response.error(431, f"A request's headers may have at most {self._site.limits.head:,} bytes.")

    def _body_too_long(self) -> Response:
        return Response.error(413, f"A request may have at most {self._site.limits.body:,} bytes.")

    def _client_left(self) -> bool:
        return self.phase is Phase.GONE

    async def _handle(self, request: Request) -> None:
        try:
            answer = await self._site.handler(request)
            if isinstance(answer, Stream):
                self._open(answer)
            elif not self._client_left():
                self._answer(answer)
        finally:
            if self.phase is Phase.HANDLING:
                self._answer(_FAILED)

    def _answer(self, response: Response) -> None:
        self._send_head(response, {"content-length": str(len(response.body))})
        if self._wants_body():
            self._send(h11.Data(data=response.body))
        self._end()

    def _open(self, stream: Stream) -> None:
        if self._client_left():
            stream.close()
            return
        self._send_head(stream.head, {"cache-control": "no-store"})
        if self._wants_body():
            self._stream, self.phase = stream, Phase.STREAMING
        else:
            stream.close()
            self._end()

    def _drain(self, stream: Stream) -> None:
        if pieces := stream.take():
            # Judged before adding, so that one large event is never too much for a client that keeps up.
            if self._backlog > self._site.limits.backlog:
                self.drop()
                return
            self._send(h11.Data(data=b"".join(pieces)))
        if stream.closed:
            self._stream = None
            self._end()

    def _wants_body(self) -> bool:
        return self._request is None or self._request.method != "HEAD"

    def _end(self) -> None:
        self._send(h11.EndOfMessage())
        self.phase = Phase.ANSWERED

    def _next_request(self) -> None:
        if self._http.our_state is h11.DONE and self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
            self._request, self.phase = None, Phase.HEAD
            self._parse()
        else:
            self.phase = Phase.CLOSING

    def _send_head(self, response: Response, defaults: dict[str, str]) -> None:
        chosen = {name.lower(): value for name, value in response.headers.items()}
        headers = {"content-type": response.content_type, "x-content-type-options": "nosniff", **defaults, **chosen}
        reason = _REASONS.get(response.status, "")
        self._send(h11.Response(status_code=response.status, headers=list(headers.items()), reason=reason))

    def _send(self, event: h11.Event) -> None:
        if not self._output:
            self.last_progress = perf_counter()
        for data in filter(None, self._http.send_with_data_passthrough(event) or ()):
            self._backlog += len(data)
            # Small pieces leave together: each system call may cost the GIL.
            if self._output and len(self._output[-1]) + len(data) <= PIECE:
                self._output[-1] = memoryview(b"".join((self._output[-1], data)))
            else:
                self._output.append(memoryview(data))


async def _report(error: Exception) -> NoReturn:
    """As a task that nobody awaits, this reaches the scheduler's error hook."""
    raise error
