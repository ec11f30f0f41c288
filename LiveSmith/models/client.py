"""The one door to every model: replies with retries, lists of models, local servers, and connection checks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar
from urllib.parse import quote

from ..host import long_json
from ..host.crunch import crunch
from ..host.tasks import sleep
from ..net.address import is_loopback, server_of
from ..net.call import Call, Fault, NetError
from ..net.http import LARGEST_DOCUMENT, MEGABYTE, Http, Response, json_body
from ..store.disk import StoreError
from ..workshop import Workshop
from .anthropic import AnthropicTurn
from .catalogue import Catalogue, catalogue
from .chat import ChatTurn
from .failures import Refusal, explain, garbled
from .media import Source, fit, media_in
from .messages import AssistantMessage, ErrorKind, Event, Json, Media, ModelError, Request, Retrying, Stop, TextDelta
from .native import native_entries
from .presets import Protocol
from .profile import Profile
from .responses import ResponsesTurn
from .stream import LARGEST_ERROR, UNREADABLE, accepted, attempt
from .turn import Turn

T = TypeVar("T")
Finder = Callable[[Iterable[str]], Awaitable[Mapping[str, Source]]]
"""Takes stored paths, and gives those whose files are there."""

WAITS = (0.5, 1.5, 4.0)
"""Seconds before each retry, unless the server names a time."""
LONGEST_WAIT = 60
"""Seconds that the retries of one request may wait in all."""
MOST_PAUSES = 5
MOST_PAGES = 20
LIST_LIMIT = 20
DISCOVERY_LIMIT = 2
"""This and LIST_LIMIT are seconds of silence."""
_NOTES_AN_ENTRY = 10
"""What reading a model's entry costs, in `crunch`'s unit."""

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

    def __init__(self, http: Http, waits: tuple[float, ...] = WAITS, find: Finder | None = None) -> None:
        self._http = http
        self._waits = waits
        self._find = find
        self.refused: defaultdict[str, set[str]] = defaultdict(set)
        """The files that each source would not take. History is never edited, so they would fail every request."""
        self._abilities: dict[str, Json] = {}

    async def reply(self, profile: Profile, request: Request, on_event: Callable[[Event], None]) -> AssistantMessage:
        if not profile.model:
            raise ModelError(f"No model is chosen for {profile.name}. Choose one from its list.", ErrorKind.MODEL)
        paths = {each.path for message in request.messages for each in media_in(message)}
        sources = await self._find(paths) if paths and self._find else {}
        fitted = fit(request.messages, profile, sources, self.refused[profile.source])
        request, files = replace(request, messages=fitted.messages), {each: sources[each.path] for each in fitted.sent}
        try:
            message = await _signed(profile, lambda signed: self._through_pauses(signed, request, files, on_event))
        except ModelError as error:
            if error.kind is ErrorKind.MEDIA:
                self.refused[profile.source].update(each.path for each in fitted.fresh or fitted.sent)
            raise
        if names := ", ".join(dict.fromkeys(each.name for each in fitted.withheld)):
            return replace(message, warning=f"{profile.model} was not sent these files: {names}")
        return message

    async def list_models(self, profile: Profile) -> Catalogue:
        """Also proves the key."""
        return await _signed(profile, self._list)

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

    async def _list(self, profile: Profile) -> Catalogue:
        if profile.quirks.key_check:
            await self._fetch(profile, profile.quirks.key_check)
        page = await self._fetch(profile, "/models")
        try:
            if profile.quirks.subscription:
                page = {"data": [each | {"id": each["slug"]} for each in page["models"]]}
            entries = list(page["data"] or ())
            for _ in range(MOST_PAGES):
                if page.get("has_more"):
                    page = await self._fetch(profile, f"/models?after_id={quote(page['last_id'], safe='')}")
                    entries += page["data"]
            more = await self._native(profile, [each["id"] for each in entries])
            entries = [each | more.get(each["id"], {}) for each in entries]
            return await crunch(lambda: catalogue(entries, profile.preset), len(entries) * _NOTES_AN_ENTRY)
        except UNREADABLE:
            raise garbled(profile) from None

    async def _native(self, profile: Profile, models: list[str]) -> dict[str, Json]:
        """A gateway or an older server has no such API, and its models stay unverified."""
        root = profile.base_url.removesuffix("/v1").removesuffix("/v1beta/openai")
        name = profile.quirks.native_key
        headers = {name: profile.api_key} if name and profile.api_key else Turn.headers(profile)

        async def fetch(path: str, body: Json | None) -> Json:
            pieces = await json_body(body) if body else None
            call = Call(root + path, headers | {"Content-Type": "application/json"}, pieces, LIST_LIMIT)
            with self._http.open(call) as response:
                return await _document(profile, response)

        try:
            return await native_entries(profile, fetch, models)
        except (ModelError, *UNREADABLE):
            return {}

    async def _through_pauses(
        self, profile: Profile, request: Request, files: Mapping[Media, Source], on_event: Callable[[Event], None]
    ) -> AssistantMessage:
        message = await self._persist(profile, request, files, on_event, "")
        for _ in range(MOST_PAUSES):
            if message.stop is Stop.PAUSED:
                resumed = replace(request, messages=(*request.messages, message))
                message = _joined(message, await self._persist(profile, resumed, files, on_event, message.text))
        if message.stop is Stop.PAUSED:
            raise ModelError(f"{profile.name} kept pausing, and never finished its reply.", ErrorKind.OVERSIZED)
        return message

    async def _persist(
        self,
        profile: Profile,
        request: Request,
        files: Mapping[Media, Source],
        on_event: Callable[[Event], None],
        shown: str,
    ) -> AssistantMessage:
        """`shown` is the text from before a pause, which a retry would otherwise wipe from view."""
        abilities = await self._abilities_of(profile)
        waits, waited = iter(self._waits), 0.0
        while True:
            try:
                return await attempt(self._http, _TURNS[profile.protocol](profile, request, abilities), files, on_event)
            except (Refusal, NetError) as error:
                failure = explain(profile, error, bool(files))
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


async def _signed(profile: Profile, work: Callable[[Profile], Awaitable[T]]) -> T:
    """An account's token goes where a key would. If it is refused, a new one gets one try."""
    if profile.account is None:
        return await work(profile)
    token = await profile.account.token()
    try:
        return await work(replace(profile, api_key=token))
    except ModelError as error:
        if error.kind is not ErrorKind.SIGN_IN:
            raise
    return await work(replace(profile, api_key=await profile.account.token(token)))


async def _document(profile: Profile, response: Response) -> Json:
    try:
        head = await accepted(response)
        body = await response.read_up_to(LARGEST_DOCUMENT + 1)
        if len(body) > LARGEST_DOCUMENT:
            raise NetError(Fault.OVERSIZED, f"{LARGEST_DOCUMENT // MEGABYTE} MB")
        with suppress(ValueError):
            document = await long_json.load(body)
            if isinstance(document, dict) and not document.get("error"):
                return document
        raise Refusal(body[:LARGEST_ERROR], head)
    except (Refusal, NetError) as error:
        raise explain(profile, error).error from None


def _joined(paused: AssistantMessage, rest: AssistantMessage) -> AssistantMessage:
    raw = paused.raw and rest.raw and replace(paused.raw, items=paused.raw.items + rest.raw.items)
    return replace(rest, text=paused.text + rest.text, usage=paused.usage + rest.usage, raw=raw)


def models_of(shop: Workshop) -> Models:
    def measure(paths: Iterable[str]) -> dict[str, Source]:
        found = {}
        for path in paths:
            with suppress(OSError, StoreError):
                file = shop.files.locate(path)
                found[path] = Source(file, file.stat().st_size)
        return found

    return Models(shop.http, find=lambda paths: shop.workers.run(lambda: measure(paths), "disk"))
