"""The way to the MCP server, which is loaded only once it is wanted."""

from typing import TYPE_CHECKING

from ..agent import toolbox
from ..agent.desk import Desk, Runner
from ..edits.action import ACTIONS
from ..host.tasks import Task
from ..models.messages import Json
from ..net.server import Request, Response, Stream
from ..store.disk import StoreError
from ..workshop import Workshop
from .opener import Opener

if TYPE_CHECKING:
    from .mcp.server import McpServer

_OFF = Response.error(403, "Live Smith's MCP server is off. The user can turn it on in Live Smith's Settings.")


class McpDoor:
    def __init__(self, shop: Workshop) -> None:
        self._shop, self._desk, self._settings = shop, shop.part(Desk), shop.settings
        self._summon = shop.part(Opener).summon
        self._loading: Task[McpServer] | None = None

    async def handle(self, request: Request) -> Response | Stream:
        return await (await self.server()).endpoint.handle(request) if self._settings.current.mcp else _OFF

    async def command(self, name: str, text: str = "", classic: bool = False) -> Json | None:
        """`text` is the name for a new client, or the id of one that exists."""
        server = await self.server()
        match name:
            case "list":
                return server.roll()
            case "add":
                return await server.add(text)
            case "setup":
                return await server.setup(server.clients.with_id(text), self._shop.url, classic)
            case "open":
                await self._desk.open((await server.clients.conversation(server.clients.with_id(text))).id)
            case "revoke":
                await server.clients.revoke(text)
        return None

    async def runner_for(self, tool: str) -> Runner:
        """The window can call the classic tools too, with the server on or off."""
        if tool in toolbox.entries(self._desk.current) or tool in ACTIONS:
            return toolbox.call
        classic = await self._shop.load(".mcp.classic", __package__)
        runner: Runner = classic.call if tool in classic.TOOLS else toolbox.call
        return runner

    async def server(self) -> "McpServer":
        self._loading = self._loading or self._shop.scheduler.spawn(self._load(), "load the MCP server")
        return await self._loading

    async def _load(self) -> "McpServer":
        module = await self._shop.load(".mcp.server", __package__)
        server: McpServer = module.McpServer(
            self._shop.scheduler, self._desk, self._settings, self._shop.disk, self._summon
        )
        try:
            await server.publish()
        except StoreError as error:
            self._summon(str(error))
        return server
