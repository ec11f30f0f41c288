"""The window's commands. Each takes a JSON object and answers with one."""

import json
import os
from collections.abc import Awaitable, Callable
from dataclasses import asdict, replace
from typing import Any, TypeVar

from ..agent.desk import Desk, Refusal
from ..agent.toolbox import Caller
from ..edits.change import settled
from ..edits.permissions import Approval, Scope
from ..extensions.connections import ServiceError
from ..host.tasks import Scheduler
from ..liveset.nodes import SetError
from ..models.client import Models
from ..models.messages import Json, ModelError
from ..models.profile import LOCAL_SERVERS, PRESETS
from ..net.server import Request, Response, Stream
from ..store.disk import StoreError
from .directory import directory
from .door import McpDoor
from .examination import probe
from .feed import Feed
from .gate import Gate
from .profiles import Profiles

T = TypeVar("T")
Command = Callable[[Json], Any]
_PRESET_FIELDS = ("id", "name", "protocol", "base_url", "key_prefix", "key_url", "needs_key")


class BadRequest(Exception):
    pass


def need(body: Json, name: str, kind: type[T], default: T | None = None) -> T:
    value = body.get(name, default)
    if not isinstance(value, kind):
        raise BadRequest(f'"{name}" should be a {kind.__name__}.')
    return value


class Routes:
    def __init__(
        self,
        scheduler: Scheduler,
        desk: Desk,
        models: Models,
        profiles: Profiles,
        feed: Feed,
        gate: Gate,
        mcp: McpDoor,
    ) -> None:
        self._scheduler, self._desk, self._models = scheduler, desk, models
        self._profiles, self._feed, self._gate, self._mcp = profiles, feed, gate, mcp
        self.commands: dict[str, Command] = {
            "ticket": self._ticket,
            "state": lambda _: Response(body=feed.state().encode()),
            "send": lambda body: desk.send(need(body, "text", str), profiles.required()),
            "retry": lambda _: desk.retry(profiles.required()),
            "typing": self._typing,
            "stop": lambda _: desk.current.stop(),
            "plan/apply": self._approve,
            "plan/cancel": lambda body: desk.decide(need(body, "id", str), None),
            "plan/revert": lambda body: desk.revert(need(body, "id", str)),
            "plan/follow": lambda body: desk.follow(*(need(body, name, str) for name in ("id", "title", "label"))),
            "conversation/new": lambda _: desk.start_new(),
            "conversation/list": self._conversations,
            "conversation/open": lambda body: desk.open(need(body, "id", str)),
            "conversation/settings": self._permit,
            "settings": self._configure,
            "models/presets": lambda _: {"presets": [{n: getattr(p, n) for n in _PRESET_FIELDS} for p in PRESETS]},
            "models/discover": self._discover,
            "models/list": self._list_models,
            "profile/save": lambda body: self._then_refresh(profiles.save(body)),
            "profile/delete": lambda _: self._then_refresh(profiles.delete()),
            "mcp/list": lambda _: mcp.command("list"),
            "mcp/add": lambda body: mcp.command("add", need(body, "name", str)),
            "mcp/setup": lambda body: mcp.command("setup", need(body, "id", str), need(body, "classic", bool, False)),
            "mcp/open": lambda body: mcp.command("open", need(body, "id", str)),
            "mcp/revoke": lambda body: mcp.command("revoke", need(body, "id", str)),
            "service/list": lambda _: desk.services.connections.directory(),
            "service/save": desk.services.connections.save,
            "service/delete": lambda body: desk.services.connections.delete(need(body, "id", str)),
            "tools": lambda _: directory(),
            "call": self._call,
            "probes": lambda _: probe(desk.editor, feed.live_version),
        }

    async def handle(self, request: Request) -> Response | Stream:
        if request.path.removesuffix("/") == "/mcp":
            return await self._mcp.handle(request)
        name = request.path.removeprefix("/api/")
        if request.method in ("GET", "HEAD"):
            return self._feed.subscribe() if request.path == "/api/events" else self._gate.file(request.path)
        if request.method != "POST" or name == request.path or name not in self.commands:
            return Response.error(404, "There is no such command.")
        try:
            result = await settled(self.commands[name](_body(request)))
        except BadRequest as error:
            return Response.error(400, str(error))
        except (Refusal, SetError, ModelError, ServiceError, StoreError) as error:
            return Response.error(409, str(error))
        return result if isinstance(result, Response) else Response.json(result or {})

    def _ticket(self, body: Json) -> Response:
        token = self._gate.redeem(need(body, "ticket", str))
        return (
            Response.json({"token": token}) if token else Response.error(401, "That link has been used or is too old.")
        )

    def _typing(self, _: Json) -> None:
        if profile := self._profiles.active:
            self._scheduler.spawn(self._models.warm(profile))

    def _approve(self, body: Json) -> None:
        skip = need(body, "skip", list, [])
        if not all(type(index) is int for index in skip):
            raise BadRequest('"skip" should list the numbers of steps.')
        self._desk.decide(need(body, "id", str), set(skip))

    async def _conversations(self, _: Json) -> Json:
        headings = await self._desk.store.headings()
        return {
            "conversations": [{"id": h.id, "title": h.title, "updated": h.updated, "set": h.set_name} for h in headings]
        }

    async def _permit(self, body: Json) -> None:
        conversation = self._desk.current
        now = conversation.permissions
        try:
            scopes = frozenset(map(Scope, need(body, "scopes", list, list(now.scopes))))
            conversation.permit(replace(now, scopes=scopes, approval=Approval(body.get("approval", now.approval))))
        except ValueError as error:
            raise BadRequest(f"{error}.") from None
        await conversation.save()

    async def _configure(self, body: Json) -> None:
        changes = {name: body[name] for name in ("open_at_start", "theme", "mcp") if name in body}
        try:
            await self._then_refresh(self._profiles.settings.change(**changes))
        except ValueError as error:
            raise BadRequest(f"Not saved: {error}.") from None

    async def _then_refresh(self, saving: Awaitable[None]) -> None:
        await saving
        self._feed.refresh()

    async def _discover(self, _: Json) -> Json:
        chosen = os.environ.get("LIVESMITH_LOCAL_SERVERS")
        servers = (
            LOCAL_SERVERS if chosen is None else dict(each.split("=", 1) for each in chosen.split(",") if "=" in each)
        )
        return {"servers": [asdict(server) for server in await self._models.discover(servers)]}

    async def _list_models(self, body: Json) -> Json:
        return asdict(await self._models.list_models(self._profiles.draft(body)))

    async def _call(self, body: Json) -> Json:
        name, given = need(body, "tool", str), need(body, "arguments", dict, {})
        caller = Caller(self._desk.current, self._desk.editor, self._desk.services, need(body, "approve", bool, False))
        answer = await self._desk.call(caller, name, given, await self._mcp.runner_for(name))
        return {"text": answer.text, "is_error": answer.is_error}


def _body(request: Request) -> Json:
    try:
        body = json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BadRequest("The body should be a JSON object.")
    return body
