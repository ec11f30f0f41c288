"""The user's settings, with their keys and the window's secret."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from ..host.tasks import Lock
from ..net.proxy import Route
from .disk import Disk, StoreError, check_format

FILE = "settings.json"
FORMAT = 1
_RETIRED = ("instructions",)
"""Keys that earlier files of this format have. Any other unknown key is damage."""
SHORTCUTS = ("context", "brief", "artifacts", "skills", "tools")
CHOICES = {
    "theme": ("system", "dark", "light"),
    "language": ("system", "en", "zh"),
    "follow_up": ("steer", "queue"),
    "proxy": ("none", "system", "manual"),
}


def new_secret() -> str:
    return os.urandom(24).hex()


@dataclass(frozen=True)
class Settings:
    token: str = field(default_factory=new_secret, repr=False)
    port: int = 47120
    open_at_start: bool = True
    theme: str = "system"
    language: str = "system"
    follow_up: str = "queue"
    """What a message does that is sent during a response."""
    shortcuts: list[str] = field(default_factory=lambda: ["context", "brief", "artifacts"])
    meter: bool = True
    proxy: str = "none"
    proxy_url: str = ""
    profiles: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """The active one first."""
    connections: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """To outside services other than models."""
    mcp: bool = False
    mcp_clients: list[dict[str, str]] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        for each in fields(self):
            if not isinstance(getattr(self, each.name), getattr(each.type, "__origin__", each.type)):  # type: ignore[arg-type]
                raise ValueError(f"{each.name} has the wrong type")
            if each.name in CHOICES and getattr(self, each.name) not in CHOICES[each.name]:
                raise ValueError(f"the {each.name} is one of {', '.join(CHOICES[each.name])}")
        if len(self.token) < 32 or not 0 <= self.port < 65536 or not all(isinstance(p, dict) for p in self.profiles):
            raise ValueError("the token, port or profiles are not valid")
        if len(self.shortcuts) > len(SHORTCUTS) or not all(each in SHORTCUTS for each in self.shortcuts):
            raise ValueError(f"the shortcuts are some of {', '.join(SHORTCUTS)}")
        if not all(map(_is_client, self.mcp_clients)):
            raise ValueError("an MCP client is not valid")
        if not all(isinstance(connection, dict) for connection in self.connections):
            raise ValueError("the connections are not valid")

    @property
    def route(self) -> Route:
        return Route(self.proxy, self.proxy_url)

    @property
    def secrets(self) -> list[str]:
        keys = [str(each["api_key"]) for each in self.profiles + self.connections if each.get("api_key")]
        return [self.token, *keys, *(client["token"] for client in self.mcp_clients)]


def _is_client(stored: object) -> bool:
    match stored:
        case {"id": str(), "name": str(name), "token": str(token), **rest}:
            return bool(name) and len(token) >= 32 and not rest
    return False


def read_settings(folder: Path, if_missing: Settings | None = None) -> Settings:
    """Raises ValueError if the file is damaged, and StoreError if it must be left alone."""
    try:
        stored = json.loads((folder / FILE).read_bytes())
        check_format(stored.pop("format", None), FORMAT, FILE)
        return Settings(**{name: value for name, value in stored.items() if name not in _RETIRED})
    except FileNotFoundError:
        return if_missing or Settings()
    except OSError as error:
        raise StoreError(f"Could not read {FILE}: {error.strerror}.") from error
    except (TypeError, AttributeError) as error:
        raise ValueError("it does not hold settings") from error


class SettingsFile:
    def __init__(self, disk: Disk) -> None:
        self.current = Settings()
        self._disk = disk
        self._refusal = ""
        self._saving, self._revising = Lock(), Lock()

    async def load(self) -> str:
        """Returns what to tell the user, if anything. A file that cannot be used is never overwritten."""
        folder = self._disk.folder
        try:
            self.current = await self._disk.workers.run(lambda: read_settings(folder), "disk")
        except StoreError as error:
            self._refusal = str(error)
        except ValueError as error:
            kept = f"settings.damaged-{int(time.time())}.json"
            await self._disk.workers.run(lambda: (folder / FILE).rename(folder / kept), "disk")
            return f"The settings could not be read ({error}). They are kept as {kept}; connect your model again."
        return self._refusal

    async def change(self, **changes: Any) -> None:
        if self._refusal:
            raise StoreError(self._refusal)
        before, self.current = self.current, replace(self.current, **changes)
        wanted = {name: getattr(self.current, name) for name in ("token", *changes)}
        try:
            async with self._saving:
                stored = {"format": FORMAT, **asdict(await self._stored()), **wanted}
                await self._disk.write(FILE, [json.dumps(stored, indent=1)])
        except StoreError:
            self.current = replace(self.current, **{name: getattr(before, name) for name in changes})
            raise

    async def revise(self, name: str, edit: Callable[[list[dict[str, Any]]], list[dict[str, Any]]]) -> None:
        """For a list. `edit` is given it as the file has it now, with whatever a second Live has added or removed."""
        async with self._revising:
            await self.change(**{name: edit(getattr(await self._stored(), name))})

    async def _stored(self) -> Settings:
        """A second Live shares the file, so what this one does not change is left as it is there."""
        try:
            return await self._disk.workers.run(lambda: read_settings(self._disk.folder, self.current), "disk")
        except ValueError:
            return self.current
