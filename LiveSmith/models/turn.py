"""What the three protocols share. A turn makes one request and reads its reply; it has no socket and no clock."""

from __future__ import annotations

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from ..net.call import Fault, NetError
from .history import settled
from .messages import (
    AssistantMessage,
    CallStarted,
    ErrorKind,
    Event,
    Json,
    Message,
    ModelError,
    Page,
    RawTurn,
    Request,
    Stop,
    TextDelta,
    ThinkingDelta,
    ToolCall,
    Usage,
)
from .profile import Profile
from .schemas import simplify, wire_name

CACHE_MARK = {"cache_control": {"type": "ephemeral"}}
MOST_TOOLS = 128
MOST_PAGES = 30
LONGEST_TITLE = 200
LONGEST_REPLY = 1_000_000
"""Characters of text, reasoning and arguments: about twice what the largest output limit allows."""


class Turn(ABC):
    path: ClassVar[str]

    def __init__(self, profile: Profile, request: Request, abilities: Json | None = None) -> None:
        if len(request.tools) > MOST_TOOLS:
            message = f"A model can be given at most {MOST_TOOLS} tools, and there are {len(request.tools)}."
            raise ModelError(f"{message} Turn some off.", ErrorKind.REJECTED)
        self.profile = profile
        self.request = request
        self.abilities = abilities or {}
        """The server's own entry for the model, where the request depends on it."""
        self.finished = False
        """The terminal event has come."""
        self.usage = Usage()
        self._names = {wire_name(tool.name): tool.name for tool in request.tools}
        self._text: list[str] = []
        self._size = 0

    @staticmethod
    def headers(profile: Profile) -> dict[str, str]:
        return {"Authorization": f"Bearer {profile.api_key}"} if profile.api_key else {}

    @abstractmethod
    def body(self) -> Json:
        """Long arrays are iterators, so that they can be made and serialised a little at a time."""

    @abstractmethod
    def feed(self, event: Json) -> Iterator[Event]:
        """Raises Refusal if the event reports an error. Unknown events are ignored."""

    @abstractmethod
    def message(self) -> AssistantMessage:
        """The reply, once the stream has ended. Raises NetError if it ended too soon."""

    def close(self) -> None:  # noqa: B027
        """The stream said [DONE]. That ends only Chat Completions: a gateway may add it even to a cut stream."""

    def _history(self) -> Iterator[Message]:
        return settled(self.request.messages, self.profile.source)

    def _tools(self, schema_key: str) -> Iterator[Json]:
        for tool in self.request.tools:
            schema = simplify(tool.schema, self.profile.quirks.narrow_schemas)
            yield {"name": wire_name(tool.name), "description": tool.description, schema_key: schema}

    @property
    def _searches(self) -> bool:
        """A request that has no tools, such as one for a summary, gets no search either."""
        return self.profile.searches and bool(self.request.tools)

    def _counted(self, fragment: str) -> str:
        if not isinstance(fragment, str):
            raise TypeError("text was expected")
        self._size += len(fragment)
        if self._size > LONGEST_REPLY:
            raise NetError(Fault.OVERSIZED, f"{LONGEST_REPLY:,} characters")
        return fragment

    def _say(self, text: str | None) -> Iterator[Event]:
        if text:
            self._text.append(self._counted(text))
            yield TextDelta(text)

    def _new_paragraph(self) -> Iterator[Event]:
        if self._text and not self._text[-1].endswith("\n\n"):
            yield from self._say("\n\n")

    def _think(self, text: str | None) -> Iterator[Event]:
        if text:
            yield ThinkingDelta(self._counted(text))

    def _started(self, name: str) -> CallStarted:
        return CallStarted(self._names.get(self._counted(name), name))

    def _reply(
        self, stop: Stop, calls: Sequence[ToolCall], items: Sequence[Json], prefix: str = ""
    ) -> AssistantMessage:
        text = "".join(self._text)
        if stop in (Stop.LENGTH, Stop.REFUSED):
            # Its calls may be truncated and its reasoning unsigned, so neither is run or replayed.
            return AssistantMessage(text, (), stop, self.usage)
        named = tuple(
            ToolCall(call.id, self._names.get(call.name, call.name), call.arguments if call.arguments.strip() else "{}")
            for call in calls
        )
        raw = RawTurn(self.profile.source, tuple(items), prefix)
        return AssistantMessage(text, named, Stop.CALLS if calls else stop, self.usage, raw)


def call_id(given: str | None, taken: Sequence[ToolCall]) -> str:
    """Some servers give no id, or the same one to every call of a turn."""
    usable = isinstance(given, str) and given and all(call.id != given for call in taken)
    return str(given) if usable else f"call_{os.urandom(9).hex()}"


def pages(entries: Iterable[Json]) -> tuple[Page, ...]:
    """Those that are safe to link to: on the web, and with no user name to pass for the host."""
    safe = (
        Page(each["url"], " ".join(str(each.get("title") or "").split())[:LONGEST_TITLE])
        for each in entries
        if re.fullmatch(r"https?://[^\s/\\@?#]{1,255}([/?#]\S{0,2000})?", str(each.get("url")))
    )
    return tuple(safe)[:MOST_PAGES]


def without_unset(document: Json) -> Json:
    """Servers refuse null and empty values for parameters that they would let be absent."""
    return {name: value for name, value in document.items() if value or value is False}


def tokens(usage: Json | None, name: str) -> int:
    return int((usage or {}).get(name) or 0)
