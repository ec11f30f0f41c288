"""What the agent and every protocol say to each other. Messages take a provider's form only when they are sent."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text as the model wrote it, so perhaps malformed. Never empty."""


@dataclass(frozen=True)
class Media:
    """An image, a PDF or audio. Its bytes stay on disk until a request is sent."""

    media_type: str
    name: str
    path: str
    """From the data folder."""
    size: int

    @property
    def kind(self) -> str:
        return "pdf" if self.media_type == "application/pdf" else self.media_type.partition("/")[0]


@dataclass(frozen=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool = False
    media: tuple[Media, ...] = ()


@dataclass(frozen=True)
class Usage:
    """Tokens. `input` includes `cached`."""

    input: int = 0
    cached: int = 0
    output: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(self.input + other.input, self.cached + other.cached, self.output + other.output)


class Stop(StrEnum):
    END = auto()
    CALLS = auto()
    LENGTH = auto()
    """Cut off by a token limit. Such a message has no calls, since the last may be incomplete."""
    REFUSED = auto()
    PAUSED = auto()
    """The provider wants to be asked again. `Models.reply` does that, and never returns this."""


@dataclass(frozen=True)
class RawTurn:
    """A reply in its provider's own form, opaque reasoning included, to be replayed untouched."""

    source: str
    """The protocol, server and model that wrote it. Any other gets only the text and the calls."""
    items: tuple[Json, ...]
    prefix: str = ""
    """A digest of all that preceded it, where the provider binds reasoning to that."""


@dataclass(frozen=True)
class UserMessage:
    text: str
    media: tuple[Media, ...] = ()


@dataclass(frozen=True)
class ToolResults:
    results: tuple[ToolResult, ...]


@dataclass(frozen=True)
class AssistantMessage:
    text: str
    calls: tuple[ToolCall, ...] = ()
    stop: Stop = Stop.END
    usage: Usage = Usage()
    raw: RawTurn | None = None
    warning: str = ""
    """Something about this reply that the user should be told. It is not stored."""


Message = UserMessage | ToolResults | AssistantMessage


@dataclass(frozen=True)
class Request:
    system: str
    tools: tuple[ToolSpec, ...]
    messages: tuple[Message, ...]
    cache_key: str = ""
    """The same for every request of a conversation, so that they reach the same cache."""


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class ThinkingDelta:
    text: str


@dataclass(frozen=True)
class ThinkingStarted:
    """There may be no text to show for it."""


@dataclass(frozen=True)
class Page:
    url: str
    title: str = ""


@dataclass(frozen=True)
class Search:
    """The provider's own web search: once as it begins, and again with the same id as it ends."""

    id: str
    state: str = "running"
    """Then done or failed."""
    query: str = ""
    pages: tuple[Page, ...] = ()
    error: str = ""


@dataclass(frozen=True)
class Cited:
    """The text that is being written draws on this page."""

    page: Page


@dataclass(frozen=True)
class CallStarted:
    name: str


@dataclass(frozen=True)
class Retrying:
    """The reply starts again after a wait, so what was shown of it is to be discarded."""

    seconds: float
    reason: str


Event = TextDelta | ThinkingDelta | ThinkingStarted | Search | Cited | CallStarted | Retrying


class ErrorKind(StrEnum):
    PROFILE = auto()
    KEY = auto()
    SIGN_IN = auto()
    MODEL = auto()
    CREDIT = auto()
    CONTEXT = auto()
    """The conversation has outgrown the model's context, so compacting it would help."""
    MEDIA = auto()
    BUSY = auto()
    SERVER = auto()
    REJECTED = auto()
    UNREACHABLE = auto()
    STALLED = auto()
    CERTIFICATE = auto()
    CUT = auto()
    OVERSIZED = auto()
    GARBLED = auto()


class ModelError(Exception):
    """A failure in words for the user. It never holds the key."""

    def __init__(self, message: str, kind: ErrorKind) -> None:
        super().__init__(message)
        self.message = message
        self.kind = kind


def dump(message: Message) -> Json:
    """A form for JSON storage. It shares the raw turn's items with the message, so it is not to be changed."""
    match message:
        case UserMessage():
            return {"role": "user", **asdict(message)}
        case ToolResults(results):
            return {"role": "tool", "results": [asdict(result) for result in results]}
        case AssistantMessage(text, calls, stop, usage, raw):
            return {
                "role": "assistant",
                "text": text,
                "calls": [asdict(call) for call in calls],
                "stop": stop.value,
                "usage": asdict(usage),
                "raw": raw and {"source": raw.source, "items": list(raw.items), "prefix": raw.prefix},
            }


def load(data: Json) -> Message:
    """The inverse of `dump`. Raises ValueError for anything that `dump` cannot have written."""
    try:
        match data:
            case {"role": "user", "text": str(text)}:
                return UserMessage(text, _media(data))
            case {"role": "tool", "results": list(results)}:
                return ToolResults(tuple(ToolResult(**result | {"media": _media(result)}) for result in results))
            case {"role": "assistant", "text": str(text), "calls": list(calls), "raw": raw}:
                turn = RawTurn(raw["source"], tuple(raw["items"]), raw["prefix"]) if raw else None
                made = tuple(ToolCall(**call) for call in calls)
                return AssistantMessage(text, made, Stop(data["stop"]), Usage(**data["usage"]), turn)
    except (KeyError, TypeError) as error:
        raise ValueError(f"A stored message is damaged: {error}") from error
    raise ValueError("A stored message is damaged: it has no known role or lacks a field.")


def _media(data: Json) -> tuple[Media, ...]:
    return tuple(Media(**each) for each in data.get("media", ()))
