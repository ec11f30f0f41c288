"""Named connections to outside services. A key goes in, and to the address that it was saved for, and nowhere else."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import urlsplit

from ..liveset.names import fold, listing, tidy
from ..models.messages import Json
from ..net.address import is_loopback
from ..store.settings import SettingsFile

MOST_CONNECTIONS = 32
LONGEST_NAME = 60


class ServiceError(Exception):
    """The message is for the user or the model, and never holds a key."""


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    base_url: str
    audio: bool = True
    """It charges for each job, and so asks first."""
    models: tuple[str, ...] = ()
    """Suggestions, the usual one first. Any other is accepted, since these lists age within months."""
    calls_back: bool = False


THIRI = Provider("thiri", "THIRI", "https://chords.thiri.ai", audio=False)
_ALL = (
    Provider("elevenlabs", "ElevenLabs", "https://api.elevenlabs.io", models=("music_v2", "music_v2_5", "music_v1")),
    Provider(
        "mureka",
        "Mureka",
        "https://api.mureka.ai",
        models=("auto", "mureka-9.5", "mureka-9", "mureka-8", "mureka-7.6", "mureka-o2"),
    ),
    Provider(
        "lyria",
        "Google Lyria",
        "https://generativelanguage.googleapis.com",
        models=("lyria-3.5", "lyria-4", "lyria-3-clip-preview"),
    ),
    Provider("suno", "Suno Platform", "https://api.suno.com"),
    Provider(
        "sunoapi",
        "SunoAPI.org",
        "https://api.sunoapi.org",
        models=("V6", "V6_WILD", "V6_MINI", "V5_5", "V5", "V4_5PLUS", "V4_5ALL", "V4_5", "V4"),
        calls_back=True,
    ),
    Provider("lalal", "LALAL.AI", "https://www.lalal.ai"),
    THIRI,
)
PROVIDERS = {provider.id: provider for provider in _ALL}


@dataclass(frozen=True)
class Connection:
    id: str
    provider: str
    name: str
    base_url: str
    api_key: str = field(repr=False)
    enabled: bool = False
    for_clients: bool = False
    """MCP clients may use it too."""
    allowed: bool = False
    """The model may spend its credit, and send it audio, without asking."""
    model: str = ""
    callback_url: str = ""

    @property
    def summary(self) -> Json:
        return {name: value for name, value in asdict(self).items() if name != "api_key"}

    def scrub(self, text: str) -> str:
        """For whatever the service says, which may quote the key."""
        return text.replace(self.api_key, "[secret]")


class Connections:
    def __init__(self, settings: SettingsFile) -> None:
        self._settings = settings
        self._read: tuple[object, list[Connection]] = None, []

    @property
    def all(self) -> list[Connection]:
        """One that cannot be used, such as a newer version's, is passed over and stays in the file."""
        if self._read[0] is not (saved := self._settings.current.connections):
            self._read = saved, []
            for stored in saved:
                with suppress(ServiceError):
                    self._read[1].append(_checked(stored))
        return self._read[1]

    def working(self, connection_id: str) -> Connection:
        found = self._known(connection_id)
        if not found.enabled:
            raise ServiceError(f"{found.name} is switched off. Switch it on in Settings, under Extensions.")
        return found

    def choose(self, provider: Provider, name: str, for_client: bool) -> Connection:
        """By its own name, or by the provider's if only one is switched on."""
        on = [each for each in self.all if each.provider == provider.id and each.enabled]
        if for_client and not (on := [each for each in on if each.for_clients]):
            raise ServiceError(
                f"The user has not let other apps use {provider.name}, which they can do in Live Smith's Settings, "
                "under Services. Leave out service for the local answer."
            )
        if not on:
            raise ServiceError(
                f"No {provider.name} connection is switched on. The user can add one in Settings, under Services."
            )
        named = [each for each in on if fold(each.name) == fold(name)]
        if not named and (len(on) > 1 or fold(name) != fold(provider.name)):
            raise ServiceError(f"Name one of the {provider.name} connections: {listing(each.name for each in on)}.")
        return (named or on)[0]

    async def save(self, given: Mapping[str, Any]) -> None:
        """With an id it changes that connection, whose key is kept only for the same address."""
        old = self._known(given["id"]) if given.get("id") else None
        values = {**asdict(old), **given, "provider": old.provider} if old else {**given, "id": os.urandom(8).hex()}
        if old and not given.get("api_key"):
            if _address(values["base_url"] or PROVIDERS[old.provider].base_url) != old.base_url:
                raise ServiceError("A saved key goes only to the address that it was saved for. Paste the key again.")
            values["api_key"] = old.api_key
        new = _checked(values)
        if any(each.id != new.id and fold(each.name) == fold(new.name) for each in self.all):
            raise ServiceError("Another connection has that name. Give this one its own.")

        def put(stored: list[Json]) -> list[Json]:
            if old:
                return [asdict(new) if each.get("id") == new.id else each for each in stored]
            if len(stored) >= MOST_CONNECTIONS:
                raise ServiceError(f"There can be {MOST_CONNECTIONS} connections. Remove one first.")
            return [*stored, asdict(new)]

        await self._settings.revise("connections", put)

    async def delete(self, connection_id: object) -> None:
        gone = self._known(connection_id)
        await self._settings.revise("connections", lambda now: [each for each in now if each.get("id") != gone.id])

    def directory(self) -> Json:
        return {
            "providers": [asdict(provider) for provider in PROVIDERS.values()],
            "connections": [each.summary for each in self.all],
        }

    def _known(self, connection_id: object) -> Connection:
        found = next((each for each in self.all if each.id == connection_id), None)
        if found is None:
            raise ServiceError("That connection has been removed.")
        return found


def checked_name(given: object) -> str:
    name = tidy(str(given or ""))
    if len(name) > LONGEST_NAME or not name.isprintable():
        raise ServiceError(f"A name has at most {LONGEST_NAME} characters, all printable.")
    return name


def _checked(values: Mapping[str, Any]) -> Connection:
    """No message quotes a value, since a key may have been pasted into any field."""
    provider = PROVIDERS.get(str(values.get("provider")))
    if provider is None:
        raise ServiceError(f"The provider is one of: {', '.join(PROVIDERS)}.")
    name = checked_name(values.get("name")) or provider.name
    key = re.sub(r"(?i)^bearer\s+", "", str(values.get("api_key") or "").strip().strip("\"'"))
    if not re.fullmatch(r"[!-~]{8,1000}", key):
        raise ServiceError(f"Paste the whole of your {provider.name} key. It has no spaces.")
    address = _address(values.get("base_url") or provider.base_url)
    model = checked_name(values.get("model")) if provider.models else ""
    callback = _callback(values.get("callback_url")) if provider.calls_back else ""
    if any(key in shown for shown in (name, address, model, callback)):
        raise ServiceError("The key belongs only in its own field, since the name and the address are shown.")
    enabled, for_clients, allowed = (values.get(switch) is True for switch in ("enabled", "for_clients", "allowed"))
    switches = enabled, for_clients and not provider.audio, allowed and provider.audio
    return Connection(str(values.get("id")), provider.id, name, address, key, *switches, model, callback)


def _callback(given: object) -> str:
    address, mark, query = str(given or "").strip().partition("?")
    if not address or not re.fullmatch(r"[!-~]{0,500}", query):
        raise ServiceError("This service needs a callback address of your own, to which it sends the songs' links.")
    return _address(address) + "/" * address.endswith("/") + mark + query


def _address(given: object) -> str:
    text = str(given).strip().rstrip("/")
    try:
        if "://" not in text:
            text = f"{'http' if is_loopback(f'//{text}') else 'https'}://{text}"
        parts = urlsplit(text)
        plain = parts.hostname and parts.port != 0 and re.fullmatch(r"[!-~]{1,500}", text)
    except ValueError:
        plain = None
    if not plain or re.search(r"[?#@\\]", text):
        raise ServiceError("That is not a service's address. It looks like https://example.com, with no ? or password.")
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(text)):
        raise ServiceError("The address must start with https://, unless the service runs on this computer.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path}"
