"""One run of talk with a server, in either revision: requests, their time limits, progress, questions and Stop."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import monotonic

from ... import __version__
from ...host.tasks import Future, Scheduler, Task, breathe, next_tick, sleep, until
from . import headers, revisions
from .revisions import LEGACY, MODERN
from .rpc import Call, Code, Id, Json, Reply, RpcError, as_id, decode_long, object_at
from .servers import EXTENSIONS, FAILURES, PATIENCE, McpError, Server, detached
from .streamable import Rejected
from .transport import Transport
from .watch import Watch

FIRST_WORD = 3.0
"""Seconds after which a child that has not answered `server/discover` is offered the handshake too."""
START = 60.0
"""Seconds for a first answer, which may wait for npx to fetch the server. A limit above the usual one extends it."""
LONGEST_CALL = 3600.0
MOST_ROUNDS = 20
_OPENING = ("initialize", "server/discover")
MOST_CHATTER = 20_000
"""Messages that answer nothing, in a minute. A large one counts once for each 4 kB."""
_LONGEST_TICK = 0.5
"""A longer gap is Live's or a sleeping computer's, and is not held against the server."""
_US = {"name": "live-smith", "title": "Live Smith", "version": __version__}


class Hung(McpError):
    pass


@dataclass
class _Pending:
    watch: Watch
    answer: Future[Json] = field(default_factory=Future)
    silence: float = 0
    questions: list[Call] = field(default_factory=list)


class Client:
    def __init__(self, scheduler: Scheduler, server: Server, transport: Transport, changed: Callable[[], None]) -> None:
        """`changed` hears that the server's tools have changed."""
        self.transport = transport
        self.modern = False
        self.capabilities: Json = {}
        self.ending: McpError | None = None
        self._scheduler, self._server, self._changed = scheduler, server, changed
        self._numbers = count(1)
        self._pending: dict[Id, _Pending] = {}
        self._chatter, self._chatter_since = 0, monotonic()

    async def open(self, probe: bool = True) -> None:
        await self.transport.open(self)
        if not probe:
            return await self._shake_hands()
        probing = self._scheduler.spawn(self._discover(), "discover an MCP server")
        try:
            if self._server.target.url or await until(lambda: probing.done, FIRST_WORD):
                if isinstance(found := await probing, Exception):
                    raise found
                if found is None:
                    return await self._shake_hands()
            else:
                # It is slow to start, or a legacy server that ignores what it does not know.
                try:
                    return await self._shake_hands()
                except RpcError:
                    if not isinstance(found := await probing, dict):
                        raise
            self.modern, self.capabilities = True, object_at(found, "capabilities")
        finally:
            probing.cancel()

    async def request(
        self, method: str, params: Json, watch: Watch | None = None, mirrored: Mapping[str, str] | None = None
    ) -> Json:
        """Raises RpcError for the server's refusal, and McpError for all else."""
        watch = watch or Watch()
        more: Json = {}
        for _ in range(MOST_ROUNDS):
            result = await self._round(method, params | more, self.modern, watch, mirrored or {})
            if not self.modern or result.get("resultType") != "input_required":
                return result
            questions = object_at(result, "inputRequests")
            answers = {}
            for key in questions:
                question = object_at(questions, key)
                if question.get("method") != "elicitation/create":
                    raise McpError(f"{self._server.name} asked for something that Live Smith does not offer.")
                answers[key] = await _elicit(watch, object_at(question, "params"))
            more = {"inputResponses": answers} if answers else {}
            more |= {"requestState": result["requestState"]} if "requestState" in result else {}
            await sleep(0 if answers else 0.25)
        raise McpError(f"{self._server.name} kept asking for more, so the call was stopped.")

    def close(self, reason: McpError) -> None:
        if self.ending is None:
            self.ending = detached(reason)
            for pending in self._pending.values():
                pending.answer.fail(reason)
            self.transport.close()

    def awaits(self, request: Call | Reply) -> bool:
        pending = self._pending.get(request.id) if isinstance(request, Call) and request.id is not None else None
        return pending is not None and not pending.answer.done

    async def hear(self, data: bytes | str) -> None:
        message = None
        with suppress(RpcError):  # Some servers print a greeting.
            message = await decode_long(data)
        if isinstance(message, Reply) and message.id is not None and message.id in self._pending:
            answer, outcome = self._pending[message.id].answer, message.outcome
            answer.fail(outcome) if isinstance(outcome, RpcError) else answer.resolve(outcome)
            self._chatter = 0
            return
        if monotonic() > self._chatter_since + 60:
            self._chatter, self._chatter_since = 0, monotonic()
        self._chatter += 1 + len(data) // 4096 + (100 if isinstance(message, Call) and message.id is not None else 0)
        if self._chatter > MOST_CHATTER:
            self.close(McpError(f"{self._server.name} flooded Live Smith with messages, so it was disconnected."))
        elif isinstance(message, Call):
            self._attend(message)
        await breathe()

    def _attend(self, call: Call) -> None:
        if call.id is not None:
            # A legacy question does not say which request it belongs to, so it goes to the latest.
            asker = next((each for each in reversed(self._pending.values()) if each.watch.ask), None)
            if asker and call.method == "elicitation/create":
                asker.questions.append(call)
            else:
                known: dict[str, Json] = {"ping": {}, "elicitation/create": {"action": "cancel"}}
                self._tell(Reply(call.id, known.get(call.method, RpcError(Code.NO_SUCH_METHOD, "Not offered."))))
        elif call.method == "notifications/tools/list_changed":
            self._changed()
        elif call.method == "notifications/progress" and (
            pending := self._pending.get(as_id(call.params.get("progressToken")) or 0)
        ):
            pending.silence = 0
            if pending.watch.progress:
                pending.watch.progress(_share(call.params), str(call.params.get("message") or "")[:200])

    async def _discover(self) -> Json | Exception | None:
        """None for a legacy server. Nobody may be waiting any more, so a failure is its result."""
        for _ in range(2):
            try:
                found = await self._round("server/discover", {}, True, Watch(), {})
            except RpcError as error:
                supported = error.data.get("supported") if isinstance(error.data, dict) else None
                if error.code == Code.UNSUPPORTED_VERSION and isinstance(supported, list) and MODERN in supported:
                    continue
                return None
            except Rejected as error:
                return None if error.status in (400, 404, 405, 422, 500) else error
            except FAILURES as error:
                return error
            return (
                found if isinstance(versions := found.get("supportedVersions"), list) and MODERN in versions else None
            )
        return None

    async def _shake_hands(self) -> None:
        ours = {"protocolVersion": LEGACY[0], "capabilities": _capabilities(), "clientInfo": _US}
        theirs = await self._round("initialize", ours, False, Watch(), {})
        if theirs.get("protocolVersion") not in LEGACY:
            raise McpError(f"{self._server.name} speaks a revision of MCP that Live Smith does not know.")
        self.transport.version, self.capabilities = theirs["protocolVersion"], object_at(theirs, "capabilities")
        await self.transport.send(Call("notifications/initialized", {}), {})

    async def _round(self, method: str, params: Json, modern: bool, watch: Watch, mirrored: Mapping[str, str]) -> Json:
        if self.ending:
            raise detached(self.ending)
        number = next(self._numbers)
        meta: Json = {"progressToken": number} if method == "tools/call" else {}
        if modern:
            meta |= revisions.envelope() | {revisions.CAPABILITIES: _capabilities(), revisions.CLIENT_INFO: _US}
        call = Call(method, params | ({"_meta": object_at(params, "_meta") | meta} if meta else {}), number)
        pending = self._pending[number] = _Pending(watch)
        routing = {**headers.routing(call), **mirrored} if modern else {}
        sending = self._scheduler.spawn(self._send(call, routing, pending.answer), f"MCP {method}")
        answered = False
        try:
            patience = self._server.patience
            await self._wait(pending, START if method in _OPENING and patience <= PATIENCE else patience)
            answered = self.ending is None
            return pending.answer.result()
        finally:
            del self._pending[number]
            if answered and not sending.done:
                self._scheduler.spawn(_release(sending), "end an MCP request")
            elif not answered:
                sending.cancel()
                # On modern HTTP, closing the response is what cancels.
                if method not in _OPENING and not (modern and self._server.target.url):
                    self._tell(Call("notifications/cancelled", {"requestId": number}))

    async def _wait(self, pending: _Pending, patience: float) -> None:
        name, waited = self._server.name, 0.0
        while not pending.answer.done:
            if pending.questions:
                await self._put_question(pending, pending.questions.pop(0))
            before = monotonic()
            await next_tick()
            passed = min(monotonic() - before, _LONGEST_TICK)
            pending.silence, waited = pending.silence + passed, waited + passed
            if pending.silence > patience and not pending.answer.done:
                raise Hung(f"{name} did not answer within {patience:g} seconds. What it was asked may still have run.")
            if waited > LONGEST_CALL:
                raise Hung(f"{name} was still at work after an hour, so the call was stopped.")

    async def _put_question(self, pending: _Pending, question: Call) -> None:
        """The server may give up, or die, while the user thinks."""
        asking = self._scheduler.spawn(_elicit(pending.watch, question.params), "ask the user")
        try:
            while not (asking.done or pending.answer.done):
                await next_tick()
        finally:
            self._tell(Reply(question.id, asking.result() if asking.done else {"action": "cancel"}))
            asking.cancel()
            pending.silence = 0

    async def _send(self, message: Call | Reply, routing: Mapping[str, str], outcome: Future[Json]) -> None:
        try:
            await self.transport.send(message, routing)
        except (RpcError, *FAILURES) as error:
            outcome.fail(error)

    def _tell(self, message: Call | Reply) -> None:
        if self.ending is None:
            self._scheduler.spawn(self._send(message, {}, Future()), "tell an MCP server")


async def _release(sending: Task[None]) -> None:
    """A response that ends by itself leaves its connection fit for the next. The answer may have come on another."""
    await until(lambda: sending.done, 0.5)
    sending.cancel()


def _capabilities() -> Json:
    return {"elicitation": {"form": {}}} | ({"extensions": EXTENSIONS} if EXTENSIONS else {})


async def _elicit(watch: Watch, params: Json) -> Json:
    if watch.ask is None or params.get("mode", "form") != "form":
        return {"action": "decline"}
    schema = object_at(params, "requestedSchema")
    if (given := await watch.ask(str(params.get("message", ""))[:2000], schema)) is None:
        return {"action": "decline"}
    fields = object_at(schema, "properties")
    defaults = {name: each["default"] for name in fields if "default" in (each := object_at(fields, name))}
    return {"action": "accept", "content": defaults | given}


def _share(params: Json) -> float | None:
    done, total = params.get("progress"), params.get("total")
    known = isinstance(done, int | float) and isinstance(total, int | float) and 0 <= done <= total < 1e18
    return done / total if known and done is not None and total else None
