"""Chat Completions, as OpenAI and the many servers that resemble it speak it."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from ..net.call import Fault, NetError
from .failures import Refusal
from .history import labelled, parsed, replayable, settled, with_text_results
from .media import data, data_url
from .messages import (
    AssistantMessage,
    Event,
    Json,
    Media,
    Request,
    Stop,
    ThinkingStarted,
    ToolCall,
    ToolResults,
    Usage,
    UserMessage,
)
from .profile import Profile
from .schemas import wire_name
from .turn import CACHE_MARK, Turn, call_id, tokens, without_unset

_REASONING_FIELDS = ("reasoning", "reasoning_content")
_STOPS = {
    "length|max_tokens": Stop.LENGTH,
    "content_filter|safety|recitation|prohibited|blocklist|refusal": Stop.REFUSED,
}
_FAILED = "error|malformed|insufficient_system_resource"
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""What Gemini takes in place of a signature, for a call that it did not write."""


@dataclass
class _Draft:
    """A call whose deltas are still arriving."""

    index: int | None
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Json = field(default_factory=dict)

    def is_whole(self) -> bool:
        return parsed("".join(self.arguments)) is not None


class ChatTurn(Turn):
    path = "/chat/completions"

    def __init__(self, profile: Profile, request: Request, abilities: Json | None = None) -> None:
        super().__init__(profile, request, abilities)
        self._drafts: list[_Draft] = []
        self._reasoning: defaultdict[str, list[str]] = defaultdict(list)
        self._details: list[Json] = []
        self._shown = ""
        """The one field of reasoning that is shown; servers repeat it in up to three."""
        self._reason = ""

    def body(self) -> Json:
        profile, request, quirks = self.profile, self.request, self.profile.quirks
        messages = self._messages()
        if quirks.cache_marked and profile.model.startswith(quirks.cache_marked):
            messages = _marked(messages)
        tools = ({"type": "function", "function": tool} for tool in self._tools("parameters"))
        return without_unset(
            {
                "model": profile.model,
                "tools": request.tools and tools,
                "messages": messages,
                "stream": True,
                "stream_options": {"include_usage": True} if quirks.stream_usage else None,
                "prompt_cache_key": request.cache_key[:64] if quirks.cache_key else None,
                profile.max_tokens_field or quirks.max_tokens_field: profile.max_output,
                "reasoning_effort": profile.effort,
            }
        )

    def _messages(self) -> Iterator[Json]:
        if self.request.system:
            yield {"role": "system", "content": self.request.system}
        for message in settled(tuple(with_text_results(self.request.messages)), self.profile.source):
            match message:
                case UserMessage(text, media):
                    said = [{"type": "text", "text": text}] if text else []
                    yield {"role": "user", "content": [*map(_part, media), *said] if media else text}
                case ToolResults(results):
                    for result in results:
                        yield {"role": "tool", "tool_call_id": result.call_id, "content": labelled(result)}
                case AssistantMessage(text, calls, raw=raw):
                    yield self._completed(raw.items[0] if raw else _assistant(text, list(map(_call_item, calls))))

    def _completed(self, message: Json) -> Json:
        quirks = self.profile.quirks
        if quirks.needs_reasoning:
            message = {"reasoning_content": ""} | message
        if quirks.needs_signature and (calls := message.get("tool_calls")):
            message = message | {"tool_calls": [{"extra_content": _UNSIGNED} | calls[0], *calls[1:]]}
        return message

    def feed(self, event: Json) -> Iterator[Event]:
        if event.get("error"):
            raise Refusal(event)
        if usage := event.get("usage"):
            cached = tokens(usage.get("prompt_tokens_details"), "cached_tokens")
            cached = cached or tokens(usage, "prompt_cache_hit_tokens")
            self.usage = Usage(tokens(usage, "prompt_tokens"), cached, tokens(usage, "completion_tokens"))
        for choice in (event.get("choices") or [])[:1]:
            delta = choice.get("delta") or {}
            yield from self._read_reasoning(delta)
            yield from self._say(delta.get("content") or delta.get("refusal"))
            for part in delta.get("tool_calls") or ():
                yield from self._read_call(part)
            if self._reason != "refusal":
                self._reason = "refusal" if delta.get("refusal") else choice.get("finish_reason") or self._reason
            if choice.get("error") or re.search(_FAILED, self._reason, re.IGNORECASE):
                raise Refusal(choice.get("error") or {"message": f"The reply ended with {self._reason}."})

    def close(self) -> None:
        self.finished = True

    def _read_reasoning(self, delta: Json) -> Iterator[Event]:
        texts = {"details": "".join(map(self._read_detail, delta.get("reasoning_details") or ()))}
        for name in _REASONING_FIELDS:
            if isinstance(delta.get(name), str):
                texts[name] = delta[name]
                self._reasoning[name].append(delta[name])
        self._shown = self._shown or next((name for name, text in texts.items() if text), "")
        if delta.get("reasoning_details") and not (self._shown or self._text):
            yield ThinkingStarted()
        yield from self._think(texts.get(self._shown))

    def _read_detail(self, detail: Json) -> str:
        """Joins the fragments of one block, since its signature covers the whole text."""
        key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(detail.get("type", ""), "")
        text: str = detail.get(key) or ""
        last = self._details[-1] if self._details else {}
        if key and not last.get("signature") and all(last.get(name) == detail.get(name) for name in ("type", "index")):
            last.update(without_unset(detail), **{key: (last.get(key) or "") + text})
        else:
            self._details.append(dict(detail))
        return text

    def _read_call(self, part: Json) -> Iterator[Event]:
        function = part.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        draft = self._draft_for(part.get("index"), part.get("id") or "")
        if draft is None or (name and draft.name and arguments.startswith("{") and draft.is_whole()):
            draft = _Draft(part.get("index"))
            self._drafts.append(draft)
        draft.id = draft.id or part.get("id") or ""
        draft.arguments.append(self._counted(arguments))
        draft.extra |= part.get("extra_content") or {}
        if name and not draft.name:
            draft.name = name
            yield self._started(name)

    def _draft_for(self, index: int | None, given_id: str) -> _Draft | None:
        candidates = [draft for draft in reversed(self._drafts) if index is None or draft.index == index]
        if given_id:
            same = [draft for draft in candidates if draft.id == given_id]
            candidates = same or [draft for draft in candidates[:1] if not draft.id]
        return candidates[0] if candidates else None

    def message(self) -> AssistantMessage:
        drafts = [draft for draft in self._drafts if draft.name]
        # Servers leave out the reason or the closing line, but only the reason vouches for an unfinished call.
        if not self._reason and not (self.finished and all(draft.is_whole() for draft in drafts)):
            raise NetError(Fault.CUT)
        calls: list[ToolCall] = []
        items = []
        for draft in drafts:
            calls.append(ToolCall(call_id(draft.id, calls), draft.name, "".join(draft.arguments)))
            items.append(_call_item(calls[-1]) | without_unset({"extra_content": draft.extra}))
        reasoning: Json = {name: "".join(parts) for name, parts in self._reasoning.items()}
        if self._details:
            reasoning = {"reasoning_details": self._details}
        stop = next((stop for words, stop in _STOPS.items() if re.search(words, self._reason.lower())), Stop.END)
        return self._reply(stop, calls, [_assistant("".join(self._text), items) | reasoning])


def _part(media: Media) -> Json:
    if media.kind == "image":
        return {"type": "image_url", "image_url": {"url": data_url(media)}}
    if media.kind == "pdf":
        return {"type": "file", "file": {"filename": media.name, "file_data": data_url(media)}}
    container = "mp3" if media.media_type == "audio/mpeg" else "wav"
    return {"type": "input_audio", "input_audio": {"data": data(media), "format": container}}


def _assistant(text: str, calls: list[Json]) -> Json:
    return without_unset({"role": "assistant", "content": text, "tool_calls": calls})


def _call_item(call: ToolCall) -> Json:
    function = {"name": wire_name(call.name), "arguments": replayable(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


def _marked(messages: Iterator[Json]) -> Iterator[Json]:
    """Marks the system prompt and the last message as the ends of what is worth caching."""
    for message, following in pairwise(chain(messages, [{}])):
        if message["role"] == "system" or not following:
            content = message["content"]
            *before, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
            yield message | {"content": [*before, last | CACHE_MARK]}
        else:
            yield message
