"""The way to the MCP server, which is loaded only once it is wanted."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..agent import toolbox
from ..agent.desk import Desk, Runner
from ..edits.action import ACTIONS
from ..host.tasks import Scheduler, Task
from ..models.messages import Json
from ..net.server import Request, Response, Stream
from ..store.disk import Disk, StoreError
from ..store.settings import SettingsFile

if TYPE_CHECKING:
    from .mcp.server import McpServer

_OFF = Response.error(403, "Live Smith's MCP server is off. The user can turn it on in Live Smith's Settings.")


class McpDoor:
    def __init__(
        self, scheduler: Scheduler, desk: Desk, settings: SettingsFile, disk: Disk, summon: Callable[[str], None]
    ) -> None:
        self.site = ""
        """The window's address, once there is one."""
        self._scheduler, self._desk, self._settings, self._disk = scheduler, desk, settings, disk
        self._summon = summon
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
                return await server.setup(server.clients.with_id(text), self.site, classic)
            case "open":
                await self._desk.open((await server.clients.conversation(server.clients.with_id(text))).id)
            case "revoke":
                await server.clients.revoke(text)
        return None

    async def runner_for(self, tool: str) -> Runner:
        """The window can call the classic tools too, with the server on or off."""
        if tool in toolbox.TOOLS or tool in ACTIONS:
            return toolbox.call
        classic = await self._import("classic")
        runner: Runner = classic.call if tool in classic.TOOLS else toolbox.call
        return runner

    async def server(self) -> "McpServer":
        self._loading = self._loading or self._scheduler.spawn(self._load(), "load the MCP server")
        return await self._loading

    async def _load(self) -> "McpServer":
        module = await self._import("server")
        server: McpServer = module.McpServer(self._scheduler, self._desk, self._settings, self._disk, self._summon)
        try:
            await server.publish()
        except StoreError as error:
            self._summon(str(error))
        return server

    async def _import(self, name: str) -> Any:
        return await self._disk.workers.run(lambda: importlib.import_module(f".mcp.{name}", __package__), "load")
