"""Images, PDFs and audio in a request: which of them go, and how their bytes get from the disk into its body."""

from __future__ import annotations

import hashlib
import re
from binascii import b2a_base64
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..host.tasks import breathe
from ..net.http import MEGABYTE
from .evidence import FORMATS
from .messages import AssistantMessage, ErrorKind, Media, Message, ModelError, ToolResult, ToolResults, UserMessage
from .profile import Profile

INLINE_BUDGET = 128 * MEGABYTE
"""Bytes of files in one request, history included."""
PIECE = 3 * 64 * 1024
"""A multiple of three, so that pieces can be encoded one by one."""
_MARK = re.compile(rb"@file:[0-9a-f]{32}@")
_MARK_SIZE = len("@file:@") + 32


@dataclass(frozen=True)
class Source:
    path: Path
    size: int


@dataclass(frozen=True)
class Fitted:
    messages: tuple[Message, ...]
    sent: tuple[Media, ...] = ()
    fresh: tuple[Media, ...] = ()
    """Those of `sent` that this model has not yet answered."""
    withheld: tuple[Media, ...] = ()
    """Left out, although this model has not yet answered their message."""


def media_in(message: Message) -> Sequence[Media]:
    if isinstance(message, ToolResults):
        return [each for result in message.results for each in result.media]
    return message.media if isinstance(message, UserMessage) else ()


def fit(
    messages: Sequence[Message], profile: Profile, sources: Mapping[str, Source], refused: Collection[str]
) -> Fitted:
    """Each file that cannot go becomes a line that says so. The newest have first call on the budget.

    Audio that a tool fetched leaves the computer only until the user writes again.
    """
    room, answered, latest, asked_since = INLINE_BUDGET, False, True, False
    sent: list[Media] = []
    fresh: list[Media] = []
    withheld: list[Media] = []

    def obstacle(media: Media) -> str:
        if media.media_type not in FORMATS.get(media.kind, ()) or not profile.accepts(media.kind):
            return "this model cannot take it"
        if media.path in refused:
            return "the provider refused it"
        if media.path not in sources:
            return "the file is gone"
        return "the request has no room for it" if sources[media.path].size > room else ""

    def sifted(holder: UserMessage | ToolResult) -> tuple[str, tuple[Media, ...]]:
        nonlocal room
        lines, kept = [holder.text], []
        for media in holder.media:
            if asked_since and media.kind == "audio" and isinstance(holder, ToolResult):
                lines.append(f"[{media.name} is left out: it was for an earlier request.]")
            elif why := obstacle(media):
                lines.append(f"[{media.name} is left out: {why}.]")
                withheld.extend([media] * (not answered))
            else:
                room -= sources[media.path].size
                kept.append(media)
        sent.extend(kept)
        fresh.extend(() if answered else kept)
        return "\n".join(lines), tuple(kept)

    fitted = list(messages)
    for index in reversed(range(len(fitted))):
        match message := fitted[index]:
            case AssistantMessage(raw=raw):
                latest, answered = False, answered or raw is None or raw.source == profile.source
            case UserMessage():
                asked_since = True
                if latest and sum(each.size for each in message.media) > INLINE_BUDGET:
                    raise _too_large()
                fitted[index] = UserMessage(*sifted(message)) if message.media else message
            case ToolResults(results) if media_in(message):
                pairs = ((result, *sifted(result)) for result in results)
                fitted[index] = ToolResults(tuple(replace(old, text=text, media=kept) for old, text, kept in pairs))
    return Fitted(tuple(fitted), tuple(sent), tuple(fresh), tuple(withheld))


def _too_large() -> ModelError:
    message = f"A request can carry {INLINE_BUDGET // MEGABYTE} MB of files. Send a shorter excerpt or fewer files."
    return ModelError(message, ErrorKind.MEDIA)


def data(media: Media) -> str:
    """Stands for the file's base64 until the body is being sent. It is the same in every request."""
    return f"@file:{hashlib.sha256(media.path.encode('utf-8')).hexdigest()[:32]}@"


def data_url(media: Media) -> str:
    return f"data:{media.media_type};base64,{data(media)}"


class Body:
    """A request's body. Its files are read and encoded a piece at a time, by the worker that sends it."""

    def __init__(self, parts: Sequence[bytes | Source]) -> None:
        self._parts = parts
        self.text_size = sum(len(part) for part in parts if isinstance(part, bytes))
        self.size = self.text_size + sum((part.size + 2) // 3 * 4 for part in parts if isinstance(part, Source))

    def __iter__(self) -> Iterator[bytes]:
        for part in self._parts:
            if isinstance(part, Source):
                with part.path.open("rb") as file:
                    while piece := file.read(PIECE):
                        yield b2a_base64(piece, newline=False)
            elif part:
                yield part


async def spliced(pieces: Sequence[bytes], files: Mapping[Media, Source]) -> Body:
    """`pieces` is JSON in which `data` stands for each file."""
    if not files:
        return Body(pieces)
    marks = {data(media).encode("ascii"): source for media, source in files.items()}
    parts: list[bytes | Source] = []
    rest = b""
    for piece in pieces:
        text, start = rest + piece, 0
        for found in _MARK.finditer(text):
            parts += text[start : found.start()], marks.get(found[0], found[0])
            start = found.end()
        # A mark may lie across two pieces.
        end = max(start, len(text) - _MARK_SIZE)
        parts.append(text[start:end])
        rest = text[end:]
        await breathe()
    return Body([*parts, rest])
