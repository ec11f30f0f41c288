"""Open MCP Apps. A view passes its page's requests to its own server, and lasts only while a window listens."""

from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any

from ...extensions.mcp.apps import Reach, page_in, resource_of, ui_of
from ...extensions.mcp.hub import Hub
from ...extensions.mcp.rpc import Call, Code, Id, Reply, RpcError, as_id, encode
from ...extensions.mcp.servers import McpError
from ...extensions.mcp.tools import Tool
from ...host.crunch import crunch
from ...host.tasks import Cancelled, Task, next_tick, until
from ...models.messages import Json
from ...workshop import Refusal, Workshop
from .. import toolbox
from ..conversation import Conversation, new_id
from ..deletion import before_delete
from ..desk import Desk
from ..toolbox import USER_ERRORS, Answer, Caller
from .calling import Invocation, invoke, shaped
from .replay import for_app
from .results import answer_of
from .shelf import Shelved, Use

if TYPE_CHECKING:
    from ...extensions.mcp.link import Link

MOST_VIEWS = 4
MOST_CALLS = 8
"""Under way, or answered and not yet fetched."""
UNHEARD = 60.0
"""Seconds that a view outlives a window which stopped asking for its answers."""
_RESOURCES = {"resources/read": "uri", "resources/list": "cursor", "resources/templates/list": "cursor"}
"""Each with the one parameter that is passed on."""
_CLOSED = "The interface was closed. Open it again."


class View:
    def __init__(self, conversation: Conversation, link: "Link", tool: Tool, page: bytes, reach: Reach) -> None:
        self.id = new_id() + new_id()
        self.conversation, self.link, self.tool, self.page, self.reach = conversation, link, tool, page, reach
        self.ending = ""
        self._shop = conversation.shop
        self._calls: dict[Id, Task[None]] = {}
        self._running: Task[Answer] | None = None
        self._answers: list[bytes] = []
        self._saved = False
        self._heard = monotonic()

    def hear(self, call: Call) -> None:
        if call.id is None:
            if (number := as_id(call.params.get("requestId"))) in self._calls:
                self._calls.pop(number).cancel()
        elif call.id in self._calls or len(self._calls) + len(self._answers) >= MOST_CALLS:
            raise Refusal(f"An interface can have {MOST_CALLS} requests under way, each with its own id.")
        else:
            self._calls[call.id] = self._shop.scheduler.spawn(self._answer(call, call.id), "answer an MCP App")

    async def answers(self, window_left: Callable[[], bool]) -> bytes:
        """Waits for some. One such request serves all calls, since a browser has only six connections to us."""
        while not (self._answers or self.ending):
            self._heard = monotonic()
            if window_left():
                self.close()
            await next_tick()
        if self.ending:
            raise Refusal(self.ending)
        ready, saved = self._answers, self._saved
        self._answers, self._saved, self._heard = [], False, monotonic()
        return b'{"saved":%d,"answers":[%b]}' % (saved, b",".join(ready))

    async def run(self, arguments: Json) -> Answer:
        """Its own tool, at the user's word, with an item in the conversation."""
        caller = self._caller(by_user=True)
        if self.conversation.busy:
            raise Refusal("Wait for the work in this conversation to finish, or stop it.")
        use = Use(Shelved(self.tool.name, self.link, self.tool), arguments)
        self._running = self.conversation.begin(toolbox.use(caller, self.tool.name, lambda: use))
        try:
            return await self._running
        except Cancelled:
            raise Refusal("Stopped.") from None

    async def last(self) -> None:
        """Returns once it has closed."""
        links = self._shop.part(Hub).links
        while not self.ending:
            if links.get(self.link.server.id) is not self.link:
                self.close(f"The connection to {self.link.server.name} was closed.")
            elif monotonic() > self._heard + UNHEARD and not await until(self._is_heard, 1):
                self.close()
            await next_tick()

    def close(self, why: str = _CLOSED) -> None:
        self.ending = self.ending or why
        for task in *self._calls.values(), self._running:
            if task:
                task.cancel()

    def _is_heard(self) -> bool:
        return monotonic() <= self._heard + UNHEARD

    async def _answer(self, call: Call, number: Id) -> None:
        try:
            answer = await for_app(self.link, {"jsonrpc": "2.0", "id": number, "result": await self._result(call)})
        except (RpcError, *USER_ERRORS) as error:
            answer = encode(Reply(number, RpcError(getattr(error, "code", Code.INTERNAL), self.link.scrub(str(error)))))
        if self._calls.pop(number, None):
            self._answers.append(answer)

    async def _result(self, call: Call) -> Json:
        if key := _RESOURCES.get(call.method):
            given = call.params.get(key)
            return await self.link.request(call.method, {key: given} if isinstance(given, str) else {})
        if call.method == "tools/list":
            tools = filter(None, map(self._callable, self.link.tools))
            return {"tools": [tool.listed | {"inputSchema": tool.schema} for tool in tools]}
        if call.method != "tools/call":
            raise RpcError(Code.NO_SUCH_METHOD, "Live Smith does not offer this method.")
        name, arguments = call.params.get("name"), call.params.get("arguments") or {}
        if not (tool := self._callable(name)):
            raise RpcError(Code.INVALID_PARAMS, "The server has no such tool for its interface.")
        if not isinstance(arguments, dict):
            raise RpcError(Code.INVALID_PARAMS, "The arguments should be a JSON object.")
        invocation = Invocation(self._caller(), self.link, tool, arguments)
        result = await invoke(invocation)
        # An interface may poll, so only a call that leaves something behind enters the conversation.
        if invocation.shown:
            answer = await answer_of(invocation, result)
            title = Use(Shelved(tool.name, self.link, tool), arguments).activity
            self.conversation.show("tool", title=title, state="done", text=answer.text, **answer.shown)
            self._saved = True
            await self.conversation.keep()
        return result

    def _callable(self, name: Any) -> Tool | None:
        tool = self.link.tools.get(name) if isinstance(name, str) else None
        return shaped(self.link.server, tool) if tool and tool.visible_to("app") else None

    def _caller(self, by_user: bool = False) -> Caller:
        desk = self._shop.part(Desk)
        if desk.get(self.conversation.id) is not self.conversation:
            raise Refusal(_CLOSED)
        return Caller(self.conversation, desk.editor, by_user=by_user)


class Views:
    def __init__(self, shop: Workshop) -> None:
        self.all: dict[str, View] = {}
        self._shop = shop

    def get(self, view_id: str) -> View:
        if (view := self.all.get(view_id)) is None or view.ending:
            raise Refusal(view.ending if view else _CLOSED)
        return view

    async def open(self, conversation: Conversation, server_id: str, name: str) -> View:
        """It reads the page, and runs no tool."""
        link = self._shop.part(Hub).link(server_id)
        listed = link.tools.get(name)
        if not (listed and (uri := resource_of(listed)) and (tool := shaped(link.server, listed))):
            raise Refusal("That tool no longer has an interface. Reload the tools.")
        read = await link.request("resources/read", {"uri": uri})
        html, ui = await crunch(lambda: page_in(read))
        reach = Reach.of(ui or await _listed_ui(link, uri))
        page = await crunch(lambda: link.scrub(html).encode("utf-8", "replace"))
        if sum(not view.ending for view in self.all.values()) >= MOST_VIEWS:
            raise Refusal(f"At most {MOST_VIEWS} interfaces can be open. Close one in another window.")
        view = View(conversation, link, tool, page, reach)
        self.all[view.id] = view
        self._shop.scheduler.spawn(self._hold(view), "keep an MCP App open")
        return view

    async def _hold(self, view: View) -> None:
        await view.last()
        del self.all[view.id]


async def _listed_ui(link: "Link", uri: str) -> Json:
    """A server may declare a page's needs in its list of resources instead."""
    with suppress(McpError):
        listed = (await link.request("resources/list", {})).get("resources")
        for each in listed if isinstance(listed, list) else ():
            if isinstance(each, dict) and each.get("uri") == uri:
                return ui_of(each)
    return {}


@before_delete
async def _close_views(conversation: Conversation) -> None:
    for view in conversation.shop.part(Views).all.values():
        if view.conversation is conversation:
            view.close()
