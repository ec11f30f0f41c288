"""Streamable HTTP at /mcp, for both revisions."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ... import __version__
from ...agent import toolbox
from ...agent.conversation import new_id
from ...agent.desk import Desk
from ...agent.toolbox import Answer, Caller
from ...extensions.mcp import headers, revisions
from ...extensions.mcp.rpc import Call, Code, Id, Json, Reply, RpcError, as_id, decode_long, encode
from ...host.tasks import Future, Scheduler, next_tick
from ...net.server import Request, Response, Stream
from ...store.disk import StoreError
from ...store.settings import SettingsFile
from . import classic, methods
from .clients import Client, Clients, untold_reverts
from .errand import WAITING, Errand
from .methods import Offer
from .terms import CLASSIC, Choices

LARGEST_MESSAGE = 2 * 1024 * 1024
MOST_CALLS = 24
"""At once, over all clients. Each holds a connection, and the window needs some too."""
MOST_CALLS_EACH = 20
"""So that one client's waiting plans do not shut out another."""
_REMEMBERED = 256
_CANCELLED = "its client cancelled it"
_ACCEPTED = Response(202)
_STRANGER = replace(
    Response.error(401, "This token is unknown or revoked. Copy a client's configuration from Live Smith's Settings."),
    headers={"www-authenticate": 'Bearer realm="Live Smith"'},
)


@dataclass(frozen=True)
class Visit:
    request: Request
    client: Client
    choices: Choices

    @property
    def session(self) -> tuple[str, str]:
        """It only keeps apart the request ids of programs that share a token, so one from before a restart is good."""
        return self.client.id, self.request.headers.get(headers.SESSION, "")


class Endpoint:
    def __init__(
        self,
        scheduler: Scheduler,
        desk: Desk,
        settings: SettingsFile,
        clients: Clients,
        offers: dict[str, Offer],
        summon: Callable[[str], None],
    ) -> None:
        """`summon` gets the user's attention."""
        self._scheduler, self._desk, self._settings = scheduler, desk, settings
        self._clients, self._offers, self._summon = clients, offers, summon
        self._errands: dict[Errand, tuple[tuple[str, str], Id | None]] = {}
        self._ended: deque[tuple[str, str]] = deque(maxlen=_REMEMBERED)
        self._cancelled: deque[tuple[tuple[str, str], Id | None]] = deque(maxlen=_REMEMBERED)

    async def handle(self, request: Request) -> Response | Stream:
        if (client := self._clients.bearing(request.headers.get("authorization", ""))) is None:
            return _STRANGER
        if (version := request.headers.get("x-live-smith-version", __version__)) != __version__:
            advice = "Install the same version of both, then restart Live and this client."
            return Response.error(
                409, f"The bridge is Live Smith {version[:20]}, and Live runs {__version__}. {advice}"
            )
        try:
            visit = Visit(request, client, Choices.read(request.query))
        except ValueError as error:
            return Response.error(400, str(error))
        if visit.session in self._ended:
            return Response.error(404, "That session has been ended. Send initialize again, without its id.")
        if request.method == "DELETE" and visit.session[1]:
            self._ended.append(visit.session)
            return Response.json({})
        if request.method != "POST":
            return replace(Response.error(405, "Send each message with POST."), headers={"allow": "POST"})
        if len(request.body) > LARGEST_MESSAGE:
            return Response.error(413, f"A message may have at most {LARGEST_MESSAGE:,} bytes. Send it in parts.")
        return await self._receive(visit)

    async def _receive(self, visit: Visit) -> Response | Stream:
        request, call = visit.request, None
        try:
            call = await decode_long(request.body)
            if isinstance(call, Reply) or call.id is None:
                return self._hear(visit, call)
            if modern := revisions.is_modern(call, request.headers.get(headers.PROTOCOL)):
                revisions.check_envelope(call)
                headers.check_routing(call, request.headers)
                revisions.check_version(call)
        except RpcError as error:
            return Response(400, encode(Reply(call.id if call else None, error)))
        offer = self._offers[visit.choices.tools]
        try:
            if call.method == methods.CALL_TOOL:
                return await self._serve(visit, call, modern, *methods.chosen_tool(call, offer))
            result = methods.answer(call, offer, modern)
        except RpcError as error:
            return Response(404 if modern and error.code == Code.NO_SUCH_METHOD else 200, encode(Reply(call.id, error)))
        opened = {headers.SESSION: new_id()} if call.method == "initialize" else {}
        return Response(200, encode(Reply(call.id, result)), headers=opened)

    def _hear(self, visit: Visit, message: Call | Reply) -> Response:
        if isinstance(message, Call) and message.method == methods.CANCELLED:
            key = visit.session, as_id(message.params.get("requestId"))
            for errand in (errand for errand, its in self._errands.items() if its == key):
                errand.withdrawn = _CANCELLED
            # It can overtake its request. Only within a session is an id never used again.
            if visit.session[1]:
                self._cancelled.append(key)
        return _ACCEPTED

    def _lapse(self, visit: Visit, call: Call) -> str:
        if not self._settings.current.mcp:
            return "the user turned MCP off"
        if visit.client not in self._clients.all:
            return "the user revoked its client's token"
        if (visit.session, call.id) in self._cancelled:
            return _CANCELLED
        return "its client has gone" if visit.request.client_left() or visit.session in self._ended else ""

    async def _serve(self, visit: Visit, call: Call, modern: bool, name: str, given: Json) -> Response | Stream:
        """Plain JSON, unless there is progress to report before the answer."""
        streams = headers.EVENT_STREAM in visit.request.headers.get("accept", "")
        token = methods.progress_token(call) if streams else None
        stream, first_word = Stream(), Future[None]()

        def report(seconds: float, state: str) -> None:
            if token is not None:
                stream.send(_event(encode(methods.progress(token, seconds, state))))
                first_word.resolve(None)

        def reply() -> bytes:
            try:
                answer = work.result()
            except Exception:
                return encode(Reply(call.id, RpcError(Code.INTERNAL, "Live Smith failed. Doctor has the details.")))
            text = visit.choices.error(answer.text) if answer.is_error else answer.text
            return encode(Reply(call.id, methods.tool_result(text, answer.is_error, modern)))

        def finish() -> None:
            stream.send(_event(reply()))
            stream.close()

        work = self._scheduler.spawn(self._run(visit, call, name, given, token is not None, report), f"MCP {name}")
        work.when_done(lambda: first_word.resolve(None))
        await first_word
        if work.done:
            return Response(200, reply())
        work.when_done(finish)
        return stream

    async def _run(
        self, visit: Visit, call: Call, name: str, given: Json, informed: bool, report: Callable[[float, str], None]
    ) -> Answer:
        try:
            conversation = await self._clients.conversation(visit.client)
        except StoreError as error:
            return Answer(f"{error} The user can revoke this client in Settings, and add it again.", is_error=True)
        earlier = {errand for errand, (session, _) in self._errands.items() if session[0] == visit.client.id}
        if len(self._errands) >= MOST_CALLS or len(earlier) >= MOST_CALLS_EACH:
            return Answer(f"Not run, because {len(self._errands)} calls are waiting. Let them finish.", is_error=True)
        errand = Errand(self._desk, conversation, visit.choices.patience(informed), lambda: self._lapse(visit, call))
        summoned = False

        def tell(seconds: float, state: str) -> None:
            nonlocal summoned
            if state == WAITING and not summoned:
                summoned = True
                self._summon(f"{visit.client.name} is waiting for your approval.")
            report(seconds, state)

        async def in_turn(caller: Caller, tool: str, arguments: Mapping[str, Any]) -> Answer:
            """The old servers took one call at a time, so an index means what the calls before have made of it."""
            while earlier & self._errands.keys():
                await next_tick()
            return await classic.call(caller, tool, arguments)

        is_classic = visit.choices.tools == CLASSIC
        self._errands[errand] = visit.session, call.id
        watching = self._scheduler.spawn(errand.watch(tell), "watch an MCP call")
        try:
            answer = await errand.run(in_turn if is_classic else toolbox.call, name, given)
        finally:
            watching.cancel()
            del self._errands[errand]
        if is_classic and classic.TOOLS[name].read_only:
            return answer  # It may be JSON, and has to stay so.
        return replace(answer, text="\n".join([answer.text, *untold_reverts(conversation)]))


def _event(message: bytes) -> bytes:
    return b"event: message\ndata: " + message + b"\n\n"
