"""One attempt at a reply: sends a turn's request and feeds it the answer, within limits of size and time."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from time import perf_counter

from ..host.tasks import breathe
from ..net.call import Call, Fault, Head, NetError
from ..net.http import MEGABYTE, Http, Response, json_body
from ..net.sse import EventStream
from .failures import Refusal, garbled
from .media import Source, spliced
from .messages import AssistantMessage, Event, Media
from .turn import Turn

LARGEST_STREAM = 64 * MEGABYTE
LONGEST_STREAM = 3600
"""Seconds."""
KEEP_ALIVE_GRACE = 3
"""Idle limits for which a server may send nothing but signs of life."""
LARGEST_ERROR = 64 * 1024
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
"""What reading JSON of the wrong shape can raise."""
_BYTES_A_TOKEN = 8
"""Text averages half of this, so a server that counts fewer tokens has not read all that it was sent."""


async def attempt(
    http: Http, turn: Turn, files: Mapping[Media, Source], on_event: Callable[[Event], None]
) -> AssistantMessage:
    profile = turn.profile
    body = await spliced(await json_body(turn.body()), files)
    headers = turn.headers(profile) | {"Content-Type": "application/json", "Accept": "text/event-stream"}
    with http.open(Call(profile.base_url + turn.path, headers, body, profile.patience, length=body.size)) as response:
        head = await accepted(response)
        try:
            await _read(response, turn, on_event)
            message = _finished(turn)
        except (Refusal, NetError) as error:
            error.head = head
            raise
        await response.linger()
    if profile.quirks.cuts_prompts and 0 < message.usage.input < body.text_size / _BYTES_A_TOKEN:
        warning = f"{profile.name} seems to have read only part of this conversation. Raise its context length."
        return replace(message, warning=warning)
    return message


async def accepted(response: Response) -> Head:
    """The head of a successful answer. Any other raises Refusal."""
    head = await response.head()
    if head.status == 200:
        return head
    body = b""
    with suppress(NetError):  # The status is a better cause than a body that then fails.
        body = await response.read_up_to(LARGEST_ERROR)
    raise Refusal(body, head)


async def _read(response: Response, turn: Turn, on_event: Callable[[Event], None]) -> None:
    stream = EventStream()
    opening = b""
    size = events = 0
    began = heard = perf_counter()
    while True:
        piece = await response.read()
        size += len(piece)
        opening += piece[: LARGEST_ERROR - len(opening)]
        for data in stream.feed(piece) if piece else stream.flush():
            events += 1
            if _deliver(turn, data, on_event):
                heard = perf_counter()
            if turn.finished:
                return
            await breathe()
        if not piece:
            break
        if size > LARGEST_STREAM:
            raise NetError(Fault.OVERSIZED, f"{LARGEST_STREAM // MEGABYTE} MB")
        if perf_counter() - began > LONGEST_STREAM:
            raise NetError(Fault.OVERSIZED, f"{LONGEST_STREAM // 60} minutes of output")
        if perf_counter() - heard > (grace := turn.profile.patience * KEEP_ALIVE_GRACE):
            raise NetError(Fault.STALLED, f"{grace:g}")
        await breathe()
    # Content types are unreliable, so a page or an error with status 200 shows itself by having no events.
    if not events and opening.strip() and not opening.lstrip().startswith((b":", b"event:", b"data:")):
        raise Refusal(opening)


def _finished(turn: Turn) -> AssistantMessage:
    try:
        return turn.message()
    except UNREADABLE:
        raise garbled(turn.profile) from None


def _deliver(turn: Turn, data: str, on_event: Callable[[Event], None]) -> bool:
    """Says whether the event was more than a sign of life."""
    if data.strip() == "[DONE]":
        turn.close()
        return True
    try:
        event = json.loads(data)
        # Gemini wraps an error in an array.
        event = event[0] if isinstance(event, list) else event
        news = list(turn.feed(event))
    except UNREADABLE:
        raise garbled(turn.profile) from None
    for each in news:
        on_event(each)
    return event.get("type") not in ("ping", "keepalive")
