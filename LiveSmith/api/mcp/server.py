"""Joins the server's parts, and carries out the window's commands about it."""

import json
from collections.abc import Callable
from dataclasses import asdict

from ...agent.desk import Desk
from ...extensions.mcp.rpc import Json
from ...host.tasks import Scheduler
from ...store.disk import Disk
from ...store.settings import SettingsFile
from .clients import Client, Clients
from .endpoint import Endpoint
from .offers import offers
from .snippets import snippets
from .terms import CLASSIC, OFFERS_FILE, STANDARD, Choices

_OFFERS = offers()


class McpServer:
    def __init__(
        self, scheduler: Scheduler, desk: Desk, settings: SettingsFile, disk: Disk, summon: Callable[[str], None]
    ) -> None:
        self.clients = Clients(settings, desk)
        self.endpoint = Endpoint(scheduler, desk, settings, self.clients, _OFFERS, summon)
        self._disk = disk

    async def publish(self) -> None:
        await self._disk.write(OFFERS_FILE, [json.dumps({name: vars(offer) for name, offer in _OFFERS.items()})])

    def roll(self) -> Json:
        return {"clients": [{"id": client.id, "name": client.name} for client in self.clients.all]}

    async def add(self, name: str) -> Json:
        client = await self.clients.add(name)
        return {"id": client.id, "name": client.name}

    async def setup(self, client: Client, site: str, classic: bool) -> Json:
        choices = Choices(CLASSIC if classic else STANDARD)
        found = await self._disk.workers.run(lambda: snippets(site, client.token, choices), "find Python")
        url = site.removesuffix("/") + choices.path
        return {"url": url, "token": client.token, "snippets": [asdict(snippet) for snippet in found]}
