"""Makes any history one that every provider accepts. The same history always gives the same result, so caches hit."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from .messages import AssistantMessage, Json, Message, Stop, ToolCall, ToolResult, ToolResults, UserMessage
from .schemas import wire_name

UNANSWERED = "This call was interrupted, and has no result."
NO_OUTPUT = "(no output)"
GO_ON = UserMessage("Continue.")


def settled(messages: Sequence[Message], source: str) -> Iterator[Message]:
    """The user speaks first and last, turns alternate, each call has one result, and only `source` has raw turns."""
    used: set[str] = set()
    asked: dict[str, str] = {}
    last: Message | None = None
    for is_model, group in groupby(filter(_says_something, messages), lambda each: isinstance(each, AssistantMessage)):
        if not is_model:
            yield from (side := _user_side(tuple(group), asked))
            last, asked = side[-1] if side else last, {}
            continue
        for message in group:
            assert isinstance(message, AssistantMessage)
            if last is None or isinstance(last, AssistantMessage):
                yield from _user_side((), asked) or [GO_ON]
            last = message if message.raw and message.raw.source == source else _foreign(message, used)
            asked = {old.id: new.id for old, new in zip(message.calls, last.calls, strict=True)}
            used.update(asked.values())
            yield last
    if last is None or (isinstance(last, AssistantMessage) and last.stop is not Stop.PAUSED):
        yield from _user_side((), asked) or [GO_ON]


def with_text_results(messages: Sequence[Message]) -> Iterator[Message]:
    """For a protocol whose results are only text: their files follow as if from the user."""
    for message in messages:
        yield message
        if isinstance(message, ToolResults):
            for result in message.results:
                if result.media:
                    names = ", ".join(each.name for each in result.media)
                    yield UserMessage(f"[From the tool, not the user: {names}]", result.media)


def parsed(arguments: str) -> Json | None:
    """The object that a call's arguments hold, unless they are malformed."""
    try:
        value = json.loads(arguments)
        # Python reads NaN and half a surrogate pair, and servers do not.
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode("utf-8")
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def replayable(arguments: str) -> str:
    """Servers parse the arguments of past calls, and refuse the whole request over one that is malformed."""
    return arguments if parsed(arguments) is not None else "{}"


def labelled(result: ToolResult) -> str:
    """For protocols that have no flag for an error."""
    return f"Error: {result.text}" if result.is_error and not result.text.startswith("Error") else result.text


def _says_something(message: Message) -> bool:
    if isinstance(message, AssistantMessage):
        return bool(message.text.strip() or message.calls or message.stop is Stop.PAUSED)
    return isinstance(message, ToolResults) or bool(message.text.strip() or message.media)


def _user_side(messages: Sequence[Message], asked: dict[str, str]) -> list[Message]:
    """`asked` maps the id of each open call to the id that it was sent with."""
    given = {each.call_id: each for message in messages if isinstance(message, ToolResults) for each in message.results}
    results = []
    for stored, sent in asked.items():
        result = given.get(stored) or ToolResult(sent, UNANSWERED, is_error=True)
        results.append(replace(result, call_id=sent, text=result.text if result.text.strip() else NO_OUTPUT))
    side: list[Message] = [ToolResults(tuple(results))] if results else []
    if said := [message for message in messages if isinstance(message, UserMessage)]:
        text = "\n\n".join(message.text for message in said if message.text.strip())
        side.append(UserMessage(text, tuple(each for message in said for each in message.media)))
    return side


def _foreign(message: AssistantMessage, used: set[str]) -> AssistantMessage:
    """Another server's ids may repeat from turn to turn, or have characters or a length that this one refuses."""
    calls = []
    for call in message.calls:
        fits = re.fullmatch(r"[A-Za-z0-9_-]{1,40}", call.id) and call.id not in used
        calls.append(ToolCall(call.id if fits else f"call_moved_{len(used)}", wire_name(call.name), call.arguments))
        used.add(calls[-1].id)
    return replace(message, calls=tuple(calls), raw=None)
