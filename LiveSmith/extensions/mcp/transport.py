"""What the client asks of a way to reach a server, and the way through a child process."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from ...host.tasks import Task
from ...workshop import Workshop
from ..helper.link import Child, Helper, HelperError
from .rpc import Call, Reply, encode_long
from .servers import McpError, Server

LARGEST_MESSAGE = 16 * 1024 * 1024


class Ended(McpError):
    """The process is gone."""


class Ear(Protocol):
    async def hear(self, data: bytes | str) -> None: ...

    def awaits(self, request: Call | Reply) -> bool: ...

    def close(self, reason: McpError) -> None: ...


class Transport(Protocol):
    version: str
    """The legacy revision that was agreed."""

    @property
    def log(self) -> str: ...

    async def open(self, ear: Ear) -> None: ...

    async def send(self, message: Call | Reply, headers: Mapping[str, str]) -> None:
        """It may go on until a request's answer has been heard."""

    def close(self) -> None: ...


class Stdio:
    def __init__(self, shop: Workshop, server: Server) -> None:
        self.version = ""
        self._shop, self._server = shop, server
        self._child: Child | None = None
        self._reading: Task[None] | None = None

    @property
    def log(self) -> str:
        return self._child.stderr if self._child else ""

    async def open(self, ear: Ear) -> None:
        target = self._server.target
        self._child = await self._shop.part(Helper).spawn(target.command, self._server.sent, target.cwd or None)
        self._reading = self._shop.scheduler.spawn(self._read(self._child, ear), "read an MCP server")

    async def send(self, message: Call | Reply, headers: Mapping[str, str]) -> None:
        assert self._child
        with suppress(HelperError):  # The reader reports why it has ended.
            self._child.send(await encode_long(message))

    def close(self) -> None:
        if self._child and self._reading:
            self._reading.cancel()
            self._child.close()

    async def _read(self, child: Child, ear: Ear) -> None:
        try:
            while True:
                await ear.hear(await child.receive())
        except HelperError as error:
            ear.close(Ended(f"{self._server.name} stopped. {error} Its log is in Settings, under MCP servers."))
