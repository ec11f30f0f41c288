"""Streamable HTTP: each message is a POST, and its answer is JSON or a stream of events."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from ...host.tasks import Task, breathe, next_tick, sleep, until
from ...net.address import server_of
from ...net.call import Call as HttpCall
from ...net.call import Fault, Head, NetError
from ...net.http import Response
from ...net.sse import EventStream
from ...workshop import Workshop
from .authorization import Authorization
from .headers import EVENT_STREAM, PROTOCOL, SESSION
from .rpc import Call, Reply, RpcError, decode, encode_long
from .servers import McpError, Server
from .transport import LARGEST_MESSAGE, Ear

LISTENING = 5.0
"""Seconds after a call for which a legacy server's own stream stays open. An open stream costs Live's thread time."""
FIRST_WORD = 2.0
_BRIEF = 10.0
_REFUSAL = 64 * 1024


class Rejected(McpError):
    """A status with no JSON-RPC error in it."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class SessionOver(McpError):
    """The request was not run, so it is safe to send again."""


class Streamable:
    log = ""

    def __init__(self, shop: Workshop, server: Server, authorization: Authorization) -> None:
        self.version = ""
        self._shop, self._server, self._authorization = shop, server, authorization
        self._session = ""
        self._listener: Task[None] | None = None
        self._can_listen = True
        self._listening = False
        self._calls, self._called_at = 0, 0.0

    async def open(self, ear: Ear) -> None:
        self._ear = ear

    async def send(self, message: Call | Reply, headers: Mapping[str, str]) -> None:
        is_tool = isinstance(message, Call) and message.method == "tools/call"
        self._calls += is_tool
        try:
            if is_tool and self._session:
                await self._start_listening()
            await self._post(message, headers)
        except NetError as error:
            raise McpError(error.describe(server_of(self._server.target.url))) from None
        finally:
            self._calls -= is_tool
            self._called_at = monotonic()

    def close(self) -> None:
        if self._listener:
            self._listener.cancel()
        if self._session:
            call = HttpCall(self._server.target.url, self._headers(self._authorization.known), None, _BRIEF, "DELETE")
            self._shop.scheduler.spawn(self._take_leave(call), "end an MCP session")
        self._session = ""

    async def _take_leave(self, call: HttpCall) -> None:
        with suppress(NetError), self._shop.http.open(call) as response:
            await response.head()

    async def _post(self, message: Call | Reply, headers: Mapping[str, str]) -> None:
        events = EventStream(LARGEST_MESSAGE)
        asked = {"Content-Type": "application/json", "Accept": f"application/json, {EVENT_STREAM}", **headers}
        try:
            await self._exchange(message, asked, [await encode_long(message)], events)
        except NetError as error:
            if error.fault is not Fault.CUT or not (self.version and events.last_id):
                raise
        while self._ear.awaits(message):
            if not (self.version and re.fullmatch(r"[ -~]+", events.last_id)):
                raise McpError(f"{self._server.name} ended its reply without an answer. The call may have run.")
            await sleep(max(events.retry, 0.1))
            events = events.resumed()
            await self._exchange(message, {"Accept": EVENT_STREAM, "Last-Event-ID": events.last_id}, None, events)

    async def _exchange(
        self, message: Call | Reply, headers: Mapping[str, str], body: list[bytes] | None, events: EventStream
    ) -> None:
        token = await self._authorization.token()
        for may_renew in True, False:
            # The client keeps a request's time limit, since only it knows of progress and questions.
            limit = math.inf if self._ear.awaits(message) else _BRIEF
            call = HttpCall(self._server.target.url, {**self._headers(token), **headers}, body, limit)
            with self._shop.http.open(call) as response:
                head = await response.head()
                if head.status == 401 and token and may_renew:
                    token = await self._authorization.token(rejected=token, head=head)
                elif 200 <= head.status < 300:
                    await self._receive(message, head, response, events)
                    return
                else:
                    raise self._refusal(head, await response.read_up_to(_REFUSAL), ran=body is None)

    async def _receive(self, message: Call | Reply, head: Head, response: Response, events: EventStream) -> None:
        session = head.headers.get(SESSION, "")
        if isinstance(message, Call) and message.method == "initialize" and re.fullmatch(r"[!-~]+", session):
            self._session = session
        if not self._ear.awaits(message):
            await response.linger()
        elif EVENT_STREAM in head.headers.get("content-type", ""):
            while self._ear.awaits(message) and await self._read_events(response, events):
                pass
            await response.linger()
        else:
            data = await response.read_up_to(LARGEST_MESSAGE + 1)
            if len(data) > LARGEST_MESSAGE:
                raise NetError(Fault.OVERSIZED, f"{LARGEST_MESSAGE >> 20} MB")
            await self._ear.hear(data)
            if self._ear.awaits(message):
                raise Rejected(f"{self._server.name} did not answer as an MCP server does. Check its address.", 400)

    async def _read_events(self, response: Response, events: EventStream) -> bool:
        piece = await response.read()
        for data in events.feed(piece) if piece else events.flush():
            await self._ear.hear(data)
        await breathe()
        return bool(piece)

    def _refusal(self, head: Head, body: bytes, ran: bool) -> Exception:
        name, status = self._server.name, head.status
        if status in (401, 403):
            return self._authorization.refusal(head)
        if status == 404 and self._session and not ran:
            self._session = ""
            return SessionOver(f"{name} keeps ending its session.")
        with suppress(RpcError):
            if isinstance(reply := decode(body), Reply) and isinstance(reply.outcome, RpcError):
                return reply.outcome
        if 300 <= status < 400:
            return Rejected(f"{name} redirects elsewhere. Enter its exact address, which may end in a slash.", status)
        if status in (404, 405):
            return Rejected(
                f"{name} answered {status}. Check its address. The old SSE transport is not supported.", status
            )
        return Rejected(f"{name} answered {status}.", status)

    def _headers(self, token: str) -> dict[str, str]:
        ours = {SESSION: self._session, PROTOCOL: self.version, "Authorization": token and f"Bearer {token}"}
        return {name: value for each in (self._server.sent, ours) for name, value in each.items() if value}

    async def _start_listening(self) -> None:
        """A legacy server may put its questions on a stream of its own, which must be open before the call."""
        if self._can_listen and (self._listener is None or self._listener.done):
            self._listening = False
            listener = self._listener = self._shop.scheduler.spawn(self._listen(), "listen to an MCP server")
            if not await until(lambda: self._listening or listener.done, FIRST_WORD):
                self._can_listen = False

    async def _listen(self) -> None:
        headers = self._headers(self._authorization.known) | {"Accept": EVENT_STREAM}
        events = EventStream(LARGEST_MESSAGE)
        with (
            suppress(NetError),
            self._shop.http.open(HttpCall(self._server.target.url, headers, None, math.inf)) as response,
        ):
            while self._calls or monotonic() < self._called_at + LISTENING:
                if not response.job.has_news():
                    await next_tick()
                elif self._listening:
                    if not await self._read_events(response, events):
                        return
                else:
                    status = (await response.head()).status
                    self._can_listen, self._listening = self._can_listen and status != 405, status == 200
                    if status != 200:
                        return
