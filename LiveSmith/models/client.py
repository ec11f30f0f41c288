"""The one door to every model: replies with retries, lists of models, local servers, and connection checks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from math import ceil
from urllib.parse import quote

from ..host.tasks import sleep
from ..net.address import is_loopback, server_of
from ..net.call import Call, Fault, NetError
from ..net.http import LARGEST_DOCUMENT, MEGABYTE, Http, Response
from ..workshop import Workshop
from .anthropic import AnthropicTurn
from .catalogue import Catalogue, catalogue
from .chat import ChatTurn
from .failures import Refusal, explain, garbled
from .messages import AssistantMessage, ErrorKind, Event, Json, ModelError, Request, Retrying, Stop, TextDelta
from .presets import Protocol
from .profile import Profile
from .responses import ResponsesTurn
from .stream import LARGEST_ERROR, UNREADABLE, accepted, attempt
from .turn import Turn

WAITS = (0.5, 1.5, 4.0)
"""Seconds before each retry, unless the server names a time."""
LONGEST_WAIT = 60
"""Seconds that the retries of one request may wait in all."""
MOST_PAUSES = 5
MOST_PAGES = 20
LIST_LIMIT = 20
DISCOVERY_LIMIT = 2
"""This and LIST_LIMIT are seconds of silence."""

_TURNS: dict[Protocol, type[Turn]] = {
    Protocol.CHAT: ChatTurn,
    Protocol.RESPONSES: ResponsesTurn,
    Protocol.ANTHROPIC: AnthropicTurn,
}


@dataclass(frozen=True)
class LocalServer:
    name: str
    protocol: Protocol
    base_url: str
    models: tuple[str, ...]


class Models:
    """Failures are ModelErrors. To stop a call, cancel its task."""

    def __init__(self, http: Http, waits: tuple[float, ...] = WAITS) -> None:
        self._http = http
        self._waits = waits
        self._abilities: dict[str, Json] = {}

    async def reply(self, profile: Profile, request: Request, on_event: Callable[[Event], None]) -> AssistantMessage:
        if not profile.model:
            raise ModelError(f"No model is chosen for {profile.name}. Choose one from its list.", ErrorKind.MODEL)
        message = await self._persist(profile, request, on_event, "")
        for _ in range(MOST_PAUSES):
            if message.stop is Stop.PAUSED:
                resumed = replace(request, messages=(*request.messages, message))
                message = _joined(message, await self._persist(profile, resumed, on_event, message.text))
        if message.stop is Stop.PAUSED:
            raise ModelError(f"{profile.name} kept pausing, and never finished its reply.", ErrorKind.OVERSIZED)
        return message

    async def list_models(self, profile: Profile) -> Catalogue:
        """Also proves the key."""
        if profile.quirks.key_check:
            await self._fetch(profile, profile.quirks.key_check)
        page = await self._fetch(profile, "/models")
        try:
            entries = list(page["data"] or ())
            for _ in range(MOST_PAGES):
                if page.get("has_more"):
                    page = await self._fetch(profile, f"/models?after_id={quote(page['last_id'], safe='')}")
                    entries += page["data"]
            return catalogue(entries, profile.preset)
        except UNREADABLE:
            raise garbled(profile) from None

    async def discover(self, servers: Mapping[str, str]) -> list[LocalServer]:
        """Those of `servers`, base URLs by name, that list models. All are asked at once, and only on this computer."""
        asked, found = [], []
        with ExitStack() as calls:
            for name, url in servers.items():
                with suppress(ModelError):
                    profile = Profile.checked(Protocol.CHAT, url, name=name, idle_limit=DISCOVERY_LIMIT)
                    if is_loopback(profile.base_url):
                        asked.append((profile, calls.enter_context(self._get(profile, "/models"))))
            for profile, response in asked:
                with suppress(ModelError, *UNREADABLE):
                    models = catalogue((await _document(profile, response))["data"] or (), profile.preset).models
                    found.append(LocalServer(profile.name, profile.protocol, profile.base_url, models))
        return found

    async def warm(self, profile: Profile) -> None:
        """Connect ahead of a request. It sends nothing and never fails."""
        await self._http.warm(profile.base_url)

    async def check_tls(self, profile: Profile) -> str:
        """A sentence about a new connection to the provider, made without the key."""
        try:
            await self._http.reach(profile.base_url)
        except NetError as error:
            raise explain(profile, error).error from None
        through = f"{server_of(profile.base_url)} through {self._http.transport}"
        if profile.base_url.startswith("https:"):
            return f"Verified the certificate of {through}."
        return f"Reached {through}. The address is plain http, so there is no certificate to verify."

    async def _persist(
        self, profile: Profile, request: Request, on_event: Callable[[Event], None], shown: str
    ) -> AssistantMessage:
        """`shown` is the text from before a pause, which a retry would otherwise wipe from view."""
        abilities = await self._abilities_of(profile)
        waits, waited = iter(self._waits), 0.0
        while True:
            try:
                return await attempt(self._http, _TURNS[profile.protocol](profile, request, abilities), on_event)
            except (Refusal, NetError) as error:
                failure = explain(profile, error)
            usual = next(waits, None)
            if usual is None or not failure.transient:
                raise failure.error
            wait = usual if failure.wait is None else failure.wait
            if (waited := waited + wait) > LONGEST_WAIT:
                raise ModelError(f"{failure.error} It asks for a wait of {ceil(wait)} seconds.", failure.error.kind)
            on_event(Retrying(wait, failure.error.message))
            if shown:
                on_event(TextDelta(shown))
            await sleep(wait)

    async def _abilities_of(self, profile: Profile) -> Json | None:
        """How Anthropic is asked to think depends on the model, and only its own entry says."""
        if profile.protocol is Protocol.ANTHROPIC and profile.effort and profile.source not in self._abilities:
            try:
                self._abilities[profile.source] = await self._fetch(profile, f"/models/{quote(profile.model, safe='')}")
            except ModelError as error:
                # A server without such entries is not asked again. Other failures, the request itself will report.
                if error.kind in (ErrorKind.PROFILE, ErrorKind.GARBLED):
                    self._abilities[profile.source] = {}
        return self._abilities.get(profile.source)

    async def _fetch(self, profile: Profile, path: str) -> Json:
        with self._get(profile, path) as response:
            return await _document(profile, response)

    def _get(self, profile: Profile, path: str) -> Response:
        headers = _TURNS[profile.protocol].headers(profile) | {"Accept": "application/json"}
        return self._http.open(Call(profile.base_url + path, headers, None, min(LIST_LIMIT, profile.patience)))


async def _document(profile: Profile, response: Response) -> Json:
    try:
        head = await accepted(response)
        body = await response.read_up_to(LARGEST_DOCUMENT + 1)
        if len(body) > LARGEST_DOCUMENT:
            raise NetError(Fault.OVERSIZED, f"{LARGEST_DOCUMENT // MEGABYTE} MB")
        with suppress(ValueError, RecursionError):
            document = await response.parse(body)
            if isinstance(document, dict) and not document.get("error"):
                return document
        raise Refusal(body[:LARGEST_ERROR], head)
    except (Refusal, NetError) as error:
        raise explain(profile, error).error from None


def _joined(paused: AssistantMessage, rest: AssistantMessage) -> AssistantMessage:
    raw = paused.raw and rest.raw and replace(paused.raw, items=paused.raw.items + rest.raw.items)
    return replace(rest, text=paused.text + rest.text, usage=paused.usage + rest.usage, raw=raw)


def models_of(shop: Workshop) -> Models:
    return Models(shop.http)
