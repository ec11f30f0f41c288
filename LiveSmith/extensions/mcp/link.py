"""An enabled connection: its client, started when wanted and again after a failure, and the tools that it lists."""

import json
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from time import monotonic
from typing import Any

from ...host import long_json
from ...host.tasks import Task, breathe, next_tick, sleep
from ...net.oauth import OAuthError
from ...workshop import Workshop
from . import headers
from .authorization import Authorization, NeedsSignIn, NotSignedIn
from .client import Client, Hung
from .rpc import Json, RpcError
from .servers import FAILURES, McpError, Server, detached, memory_of
from .streamable import SessionOver, Streamable
from .tools import Tool, read_tool
from .transport import LARGEST_MESSAGE, Ended, Stdio
from .watch import Watch

MOST_TOOLS = 1000
MOST_PAGES = 200
LARGEST_LIST = 4 * 1024 * 1024
FRESH_FOR = 300.0
"""Seconds, for a list that does not say."""
CALM = 2.0
"""Seconds between listings, for a server that keeps saying that its tools have changed."""


class Refused(McpError):
    """The server's own answer, so the connection is sound."""

    def __init__(self, message: str, code: int) -> None:
        super().__init__(message)
        self.code = code


class Link:
    def __init__(self, shop: Workshop, server: Server, changed: Callable[[], None]) -> None:
        self.server = server
        self.tools: dict[str, Tool] = {}
        """A new dictionary whenever they change."""
        self.listed = False
        """The server has listed them since Live started."""
        self.hidden = 0
        """How many listed tools cannot be used."""
        self.trouble: Exception | None = None
        self.page = ""
        """Where the user is signing in."""
        self.authorization = Authorization(shop, server)
        self._shop, self._changed = shop, changed
        self._memory = shop.document(memory_of(server.id))
        self._client: Client | None = None
        self._opening: Task[Client | Exception] | None = None
        self._listing: Task[None] | None = None
        self._signing: Task[None] | None = None
        self._fresh_until = 0.0
        self._outdated = self._closed = False

    @property
    def state(self) -> str:
        if self._signing and not self._signing.done:
            return "signing"
        if self._listing and not self._listing.done:
            return "loading"
        if isinstance(self.trouble, NeedsSignIn):
            return "signIn"
        return "failed" if self.trouble else "ready"

    @property
    def error(self) -> str:
        return "" if isinstance(self.trouble, NotSignedIn | None) else self.scrub(str(self.trouble))

    @property
    def log(self) -> str:
        return self.scrub(self._client.transport.log) if self._client else ""

    def scrub(self, text: str) -> str:
        """For whatever the server says, which may quote a credential."""
        for secret in filter(None, (*self.server.secrets, self.authorization.known)):
            text = text.replace(secret, "[secret]")
        return text

    async def recall(self) -> None:
        """The tools as last listed, so that a request need not wait for the server, nor start it."""
        stored = await self._memory.load()
        if stored.get("binding") == self.server.account_binding and isinstance(stored.get("tools"), list):
            await self._adopt(stored["tools"])

    def load(self, again: bool = False) -> None:
        """List the tools in the background, unless that was done lately. A failure is not retried unasked."""
        due = again or (self.trouble is None and monotonic() >= self._fresh_until)
        if due and self.state not in ("loading", "signing") and not self._closed:
            self._listing = self._begin(self._list)

    def sign_in(self) -> None:
        if not self.server.sign_in:
            raise McpError("This connection does not use OAuth.")
        if self.state != "signing":
            if self._listing:
                self._listing.cancel()
            self._signing = self._begin(self._sign_in)

    def cancel_sign_in(self) -> None:
        if self._signing:
            self._signing.cancel()

    async def call(self, tool: Tool, arguments: Json, watch: Watch | None = None, meta: Json | None = None) -> Json:
        """The whole result, as the server gave it."""
        params = {"name": tool.name, "arguments": arguments} | ({"_meta": meta} if meta else {})
        if sum(map(len, await long_json.dump_pieces(params))) > LARGEST_MESSAGE // 4:
            raise McpError(f"A tool's arguments can have at most {LARGEST_MESSAGE >> 22} MB.")
        mirrored = headers.parameters(tool.listed["inputSchema"], arguments) if self.server.target.url else {}
        return await self.request("tools/call", params, watch, mirrored)

    async def request(
        self, method: str, params: Json, watch: Watch | None = None, mirrored: Mapping[str, str] | None = None
    ) -> Json:
        """Any request, such as resources/read. Cancelling the caller cancels it at the server."""
        try:
            try:
                result = await self._attempt(method, params, watch, mirrored)
            except SessionOver:
                result = await self._attempt(method, params, watch, mirrored)
        except RpcError as error:
            raise Refused(self._words_of(error), error.code) from None
        except FAILURES as error:
            self._note(error)
            raise
        self._note(None)
        return result

    def close(self) -> None:
        self._closed = True
        self._hang_up()
        for task in self._opening, self._listing, self._signing:
            if task:
                task.cancel()

    async def _attempt(
        self, method: str, params: Json, watch: Watch | None, mirrored: Mapping[str, str] | None
    ) -> Json:
        client = await self._connected()
        try:
            return await client.request(method, params, watch, mirrored)
        except (SessionOver, Hung) as error:
            # A child that hangs would hang on the next call too.
            if isinstance(error, SessionOver) or not self.server.target.url:
                client.close(self._closing())
            raise

    async def _connected(self) -> Client:
        if self._closed:
            raise self._closing()
        opening = self._opening
        if opening is None or (opening.done and (self._client is None or self._client.ending)):
            opening = self._opening = self._shop.scheduler.spawn(self._open(), "connect to an MCP server")
        # Not awaited: `close` cancels it, and its callers must get an error rather than be cancelled too.
        while not opening.done:
            await next_tick()
        if self._closed:
            raise self._closing()
        if isinstance(outcome := opening.result(), Exception):
            raise detached(outcome)
        return outcome

    async def _open(self, probe: bool = True) -> Client | Exception:
        shop, server = self._shop, self.server
        transport = Streamable(shop, server, self.authorization) if server.target.url else Stdio(shop, server)
        client = self._client = Client(shop.scheduler, server, transport, self._outdate)
        try:
            await client.open(probe)
        except (RpcError, *FAILURES) as error:
            failure = McpError(self._words_of(error)) if isinstance(error, RpcError) else error
            client.close(McpError(str(failure)))
            # Some legacy servers exit at a first message that is not the handshake.
            return await self._open(probe=False) if probe and isinstance(error, Ended) else failure
        return client

    def _closing(self) -> McpError:
        return McpError(f"The connection to {self.server.name} was closed.")

    def _hang_up(self) -> None:
        if self._client:
            self._client.close(self._closing())

    def _outdate(self) -> None:
        self._outdated = True
        self.load(again=True)

    async def _list(self) -> None:
        for _ in range(3):
            self._outdated = False
            client = await self._connected()
            self._fresh_until = monotonic() + FRESH_FOR
            listed = await self._pages() if "tools" in client.capabilities or not client.capabilities else []
            await self._adopt(listed)
            self.listed = True
            await self._remember(listed)
            if not self._outdated:
                return
            await sleep(CALM)

    async def _remember(self, listed: list[Any]) -> None:
        await self._memory.change(lambda _: {"binding": self.server.account_binding, "tools": listed})

    async def _pages(self) -> list[Any]:
        listed: list[Any] = []
        cursor, size = None, 0
        for _ in range(MOST_PAGES):
            page = await self.request("tools/list", {} if cursor is None else {"cursor": cursor})
            for each in page["tools"] if isinstance(page.get("tools"), list) else ():
                listed.append(each)
                size += len(json.dumps(each))
                if len(listed) > MOST_TOOLS or size > LARGEST_LIST:
                    raise McpError(
                        f"{self.server.name} lists more than {MOST_TOOLS:,} tools or {LARGEST_LIST >> 20} MB."
                    )
                await breathe()
            if not isinstance(cursor := page.get("nextCursor"), str) or not cursor:
                if type(life := page.get("ttlMs")) is int:
                    self._fresh_until = monotonic() + min(max(life, CALM * 1000), 1e9) / 1000
                return listed
        raise McpError(f"The list of the tools of {self.server.name} does not end.")

    async def _adopt(self, listed: list[Any]) -> None:
        tools: dict[str, Tool] = {}
        for each in listed:
            if tool := read_tool(each, bool(self.server.target.url)):
                tools.setdefault(tool.name, tool)
            await breathe()
        self.hidden = len(listed) - len(tools)
        # In one order whatever the server's, so that requests keep their cached prefix.
        self.tools = dict(sorted(tools.items()))

    async def _sign_in(self) -> None:
        def show(page: str) -> None:
            self.page = page
            self._changed()

        try:
            if not self.authorization.challenge:
                with suppress(NeedsSignIn, Refused):
                    await self.request("tools/list", {})
            await self.authorization.sign_in(show)
        except OAuthError as error:
            raise NeedsSignIn(str(error)) from None
        finally:
            self.page = ""
        self._hang_up()
        await self._list()

    def _begin(self, work: Callable[[], Awaitable[None]]) -> Task[None]:
        async def run() -> None:
            try:
                await work()
                self._note(None)
            except FAILURES as error:
                self._note(error)

        task = self._shop.scheduler.spawn(run(), "use an MCP server")
        task.when_done(self._changed)
        self._changed()
        return task

    def _note(self, trouble: Exception | None) -> None:
        before, self.trouble = self.trouble, trouble and detached(trouble)
        if str(before) != str(trouble):
            self._changed()

    def _words_of(self, error: RpcError) -> str:
        said = " ".join(self.scrub(str(error)).split())[:1000]
        return f'{self.server.name} refused, saying "{said}"'
