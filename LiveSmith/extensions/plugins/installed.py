"""`shop.part(Plugins)`: what is installed. Nothing here runs any part of a package."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING

from ...host.crunch import crunch
from ...host.tasks import Lock, sleep
from ...store.disk import StoreError
from ...workshop import Workshop
from ..mcp.hub import Hub
from ..mcp.rpc import Json
from ..mcp.servers import Offer, offer_source
from .contents import Folder, PluginError
from .manifest import Package, read_package
from .plugin import DATA, Plugin

if TYPE_CHECKING:
    from .unpacking import Upload

MOST_PLUGINS = 32
SECONDS_TO_END = 5


class Plugins:
    def __init__(self, shop: Workshop) -> None:
        self._shop, self._document = shop, shop.document("plugins.json")
        self._folder = shop.disk.folder / "plugins"
        self._known: dict[str, Plugin] = {}
        self._followed: Json | None = None
        self._reading, self._moving = Lock(), False
        shop.secret_sources.append(lambda: [each for plugin in self._known.values() for each in plugin.secrets])

    async def all(self) -> dict[str, Plugin]:
        """A new dictionary whenever anything has changed."""
        await self._document.load()
        async with self._reading:
            if (value := self._document.value) is not self._followed:
                self._known = {name: await self._read(name, stored) for name, stored in _records(value).items()}
                self._followed = value
        return self._known

    async def get(self, name: str) -> Plugin:
        if not (plugin := (await self.all()).get(name)):
            raise PluginError("That Plugin has been removed.")
        return plugin

    async def install(self, path: Path, file_name: str, update: bool) -> tuple[Package, bool]:
        """False if one of its name is installed, and `update` is not set."""
        unpacking = await self._shop.load(".unpacking", __package__)
        with self._one_move(), await self._shop.workers.run(lambda: _opened(path), "disk") as file:
            upload: Upload = await unpacking.Upload.read(self._shop, file, file_name)
            name, known = upload.package.name, await self.all()
            if name in known and not update:
                return upload.package, False
            if name not in known and len(known) >= MOST_PLUGINS:
                raise PluginError(f"There can be {MOST_PLUGINS} Plugins. Remove one first.")
            try:
                digest = await upload.unpack(self._home(name))
                await self._change(
                    name, lambda old: (old or {"enabled": False}) | {"digest": digest, "installed": time.time()}
                )
            finally:
                await self._tidy(name)
            return upload.package, True

    async def switch(self, name: str, on: bool) -> None:
        plugin = await self.get(name)
        if on and plugin.damage:
            raise PluginError(plugin.damage)
        if on and plugin.missing:
            raise PluginError(f"Enter a value for {plugin.missing[0]} first.")
        await self._change(name, lambda old: old and old | {"enabled": on})

    async def set_values(self, name: str, given: Json) -> None:
        plugin = await self.get(name)
        if plugin.damage:
            raise PluginError(plugin.damage)
        await self._change(name, lambda old: old and replace(plugin, stored=old).with_values(given))

    async def remove(self, name: str) -> None:
        """With its connections, parameters and data. Artifacts belong to their conversations, and stay."""
        await self.get(name)
        with self._one_move():
            hub = self._shop.part(Hub)
            await hub.load()
            for connection in hub.roster.packaged(f"{name}/"):
                await hub.delete(connection)
            await self._change(name, lambda _: None)
            await self._tidy(name)

    async def _change(self, name: str, edit: Callable[[Json | None], Json | None]) -> None:
        def change(value: Json) -> Json:
            records = _records(value)
            return {"plugins": {key: each for key, each in (records | {name: edit(records.get(name))}).items() if each}}

        await self._document.change(change)
        await self._shop.part(Hub).refresh()
        self._shop.tell("plugins")
        self._shop.tell("skills")

    async def _read(self, name: str, stored: Json) -> Plugin:
        known = self._known.get(name)
        if known and known.digest == stored["digest"] and not known.damage:
            return known if known.stored == stored else replace(known, stored=stored)
        plugin = Plugin(Package(name, name), self._home(name), stored)

        def read() -> Plugin:
            try:
                if plugin.root.is_dir():
                    return replace(plugin, package=replace(read_package(Folder(plugin.root), name), name=name))
            except (PluginError, OSError):
                pass
            return replace(plugin, damage="This Plugin's files are missing or damaged. Install its ZIP again.")

        return await crunch(read)

    async def _tidy(self, name: str) -> None:
        """Move aside all that its record does not name, to be deleted in the background."""
        home, record = self._home(name), _records(self._document.value).get(name)
        aside = await self._shop.files.scratch()

        def move() -> bool:
            unwanted = (
                [each for each in home.glob("*") if each.name not in (record["digest"], DATA)] if record else [home]
            )
            for each in unwanted:
                with suppress(OSError):
                    aside.mkdir(exist_ok=True)
                    each.rename(aside / each.name)
            return not any(each.exists() for each in unwanted)

        # Windows holds on to a server's folder until the server has ended.
        for _ in range(SECONDS_TO_END):
            if await self._shop.workers.run(move, "disk"):
                break
            await sleep(1)
        self._shop.workers.start(lambda _: shutil.rmtree(aside, ignore_errors=True), "disk")

    def _home(self, name: str) -> Path:
        """Windows has no folder called "con" or "aux", and a Plugin may be."""
        return self._folder / f"plugin-{name}"

    @contextmanager
    def _one_move(self) -> Iterator[None]:
        if self._moving:
            raise PluginError("Another Plugin is being installed or removed. Try again when that has ended.")
        self._moving = True
        try:
            yield
        finally:
            self._moving = False


def _opened(path: Path) -> BufferedReader:
    try:
        return path.open("rb")
    except OSError:
        raise PluginError("The ZIP did not arrive. Choose it again.") from None


def _records(value: Json) -> dict[str, Json]:
    """Names and digests become paths that are deleted, so they are checked."""
    try:
        records = dict(sorted(value.get("plugins", {}).items()))
        for name, each in records.items():
            plain = name.replace("-", "").replace(".", "").isalnum() and each["digest"].isalnum()
            if not plain or not all(isinstance(each.get(key, {}), dict) for key in ("values", "secrets")):
                raise TypeError
    except (AttributeError, KeyError, TypeError):
        raise StoreError("plugins.json is damaged, and is left as it is.") from None
    return records


async def readable(shop: Workshop) -> dict[str, Plugin]:
    """For Skills and servers, of which the others must go on working when plugins.json cannot be read."""
    try:
        return await shop.part(Plugins).all()
    except StoreError as error:
        shop.notice(str(error))
        return {}


@offer_source
async def _offers(shop: Workshop) -> list[Offer]:
    return [offer for plugin in (await readable(shop)).values() if plugin.enabled for offer in plugin.servers[0]]
