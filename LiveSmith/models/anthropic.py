"""Anthropic Messages."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any

from ..net.call import Fault, NetError
from .failures import Refusal
from .history import parsed
from .media import data
from .messages import (
    AssistantMessage,
    Cited,
    Event,
    Json,
    Media,
    Message,
    Request,
    Search,
    Stop,
    ThinkingStarted,
    ToolCall,
    ToolResults,
    Usage,
    UserMessage,
)
from .profile import Profile
from .schemas import wire_name
from .turn import CACHE_MARK, Turn, call_id, pages, tokens, without_unset

VERSION = "2023-06-01"
"""Anthropic's SDK names a later one, but this is the version that compatible servers and gateways know."""
MAX_TOKENS = 32_000
"""Sent when the profile sets no limit, since the protocol requires one."""
MOST_SEARCHES = 5
"""In one request. Each is billed."""
_SEARCH = {"type": "web_search_20250305", "name": "web_search", "max_uses": MOST_SEARCHES}
_BUDGETS = {"minimal": 1024, "low": 2048, "medium": 8192, "high": 16_384, "xhigh": 24_576, "max": 30_000}
_THINKING = ("thinking", "redacted_thinking")
_STOPS = {
    "max_tokens": Stop.LENGTH,
    "model_context_window_exceeded": Stop.LENGTH,
    "refusal": Stop.REFUSED,
    "pause_turn": Stop.PAUSED,
}
_FRAGMENTS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class AnthropicTurn(Turn):
    path = "/messages"

    def __init__(self, profile: Profile, request: Request, abilities: Json | None = None) -> None:
        super().__init__(profile, request, abilities)
        self._prefix = hashlib.sha256(request.system.encode("utf-8", "replace"))
        """A digest of what has been put into the request so far, cache marks aside."""
        self._blocks: dict[int, Json] = {}
        self._fragments: defaultdict[int, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._counts: Json = {}
        self._reason = ""

    @staticmethod
    def headers(profile: Profile) -> dict[str, str]:
        # Anthropic's SDK now sends the key as a bearer token, and servers modelled on the older one want x-api-key.
        return Turn.headers(profile) | without_unset({"x-api-key": profile.api_key, "anthropic-version": VERSION})

    def body(self) -> Json:
        request = self.request
        limit = self.profile.max_output or min(MAX_TOKENS, self.abilities.get("max_tokens") or MAX_TOKENS)
        tools = chain(self._tools("input_schema"), [_SEARCH] * self._searches)
        return without_unset(
            {
                "model": self.profile.model,
                "max_tokens": limit,
                "system": request.system.strip() and [{"type": "text", "text": request.system, **CACHE_MARK}],
                # The tools are digested as they are serialised, so they must come before the messages.
                "tools": request.tools and map(self._digested, tools),
                "messages": self._messages(),
                "stream": True,
                **self._thinking(limit),
            }
        )

    def _thinking(self, limit: int) -> Json:
        effort = self.profile.effort
        if not effort:
            return {}
        if effort == "none":
            return {"thinking": {"type": "disabled"}} if self._can("thinking", "types", "disabled") else {}
        if self._can("thinking", "types", "adaptive"):
            level = "low" if effort == "minimal" else effort
            config = {"effort": level if self._can("effort", level) else "high"} if self._can("effort") else None
            return {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": config}
        budget = min(_BUDGETS[effort], limit * 3 // 4)
        if self._can("thinking", "types", "enabled") and budget >= _BUDGETS["minimal"]:
            return {"thinking": {"type": "enabled", "budget_tokens": budget, "display": "summarized"}}
        return {}

    def _can(self, *path: str) -> bool:
        """A server that lists no capabilities is given the benefit of the doubt."""
        node: Any = self.abilities.get("capabilities")
        if not node:
            return True
        for name in path:
            node = node.get(name) or {}
        return bool(node.get("supported"))

    def _messages(self) -> Iterator[Json]:
        sides = groupby(self._history(), lambda each: "assistant" if isinstance(each, AssistantMessage) else "user")
        recent: deque[Json] = deque()
        for role, messages in sides:
            content = [self._digested(block) for message in messages for block in self._content(message)]
            recent.append({"role": role, "content": content})
            if len(recent) > 3:
                yield recent.popleft()
        # The last request ended two turns back. A mark there finds its cache however many blocks have come since.
        for turn in recent:
            if turn["role"] == "user":
                turn["content"][-1] = turn["content"][-1] | CACHE_MARK
            yield turn

    def _content(self, message: Message) -> list[Json]:
        match message:
            case UserMessage(text, media):
                return _blocks(text, media)
            case ToolResults(results):
                return [
                    {
                        "type": "tool_result",
                        "tool_use_id": each.call_id,
                        "content": _blocks(each.text, each.media) if each.media else each.text,
                        "is_error": each.is_error,
                    }
                    for each in results
                ]
            case AssistantMessage(raw=raw) if raw:
                # Thinking is signed together with all that preceded it, and refused once any of that has changed.
                bound = raw.prefix == self._prefix.hexdigest()
                return [block for block in raw.items if bound or block["type"] not in _THINKING]
        return [*_blocks(message.text), *map(_call_block, message.calls)]

    def _digested(self, part: Json) -> Json:
        self._prefix.update(json.dumps(part, sort_keys=True).encode("ascii"))
        return part

    def feed(self, event: Json) -> Iterator[Event]:
        match event.get("type"):
            case "message_start":
                self._count(event["message"].get("usage"))
            case "content_block_start":
                yield from self._start(event["index"], event["content_block"])
            case "content_block_delta":
                yield from self._extend(event["index"], event["delta"])
            case "content_block_stop" if self._blocks.get(event["index"], {}).get("type") == "server_tool_use":
                block = self._blocks[event["index"]]
                asked = parsed("".join(self._fragments[event["index"]]["partial_json"])) or block.get("input") or {}
                yield Search(str(block["id"]), query=str(asked.get("query") or ""))
            case "message_delta":
                self._reason = event["delta"].get("stop_reason") or self._reason
                self._count(event.get("usage"))
            case "message_stop":
                self.finished = True
            case kind if kind == "error" or event.get("error"):
                raise Refusal(event)

    def _start(self, index: int, block: Json) -> Iterator[Event]:
        # Citations split one paragraph into several text blocks, so only another kind of block ends it.
        if block["type"] == "text" and self._blocks.get(index - 1, block)["type"] != "text":
            yield from self._new_paragraph()
        self._blocks[index] = dict(block)
        if block["type"] == "tool_use":
            yield self._started(block["name"])
        elif block["type"] == "text":
            yield from self._say(block.get("text"))
            yield from map(Cited, pages(block.get("citations") or ()))
        elif block["type"] in _THINKING:
            yield ThinkingStarted()
            yield from self._think(block.get("thinking"))
        elif block["type"] == "web_search_tool_result":
            # A search that fails is still a 200, with an object in place of the list.
            if isinstance(found := block["content"], dict):
                yield Search(str(block["tool_use_id"]), "failed", error=str(found.get("error_code") or ""))
            else:
                yield Search(str(block["tool_use_id"]), "done", pages=pages(found))

    def _extend(self, index: int, delta: Json) -> Iterator[Event]:
        block = self._blocks[index]
        if delta["type"] == "citations_delta":
            block["citations"] = [*(block.get("citations") or ()), delta["citation"]]
            yield from map(Cited, pages([delta["citation"]]))
        elif key := _FRAGMENTS.get(delta["type"]):
            self._fragments[index][key].append(delta[key])
            if key == "text":
                yield from self._say(delta[key])
            elif key == "thinking":
                yield from self._think(delta[key])
            else:
                self._counted(delta[key])

    def _count(self, usage: Json | None) -> None:
        """Counts are cumulative, and the input leaves out what was read from the cache or written to it."""
        self._counts |= without_unset(usage or {})
        cached = tokens(self._counts, "cache_read_input_tokens")
        fresh = tokens(self._counts, "input_tokens") + tokens(self._counts, "cache_creation_input_tokens")
        self.usage = Usage(fresh + cached, cached, tokens(self._counts, "output_tokens"))

    def message(self) -> AssistantMessage:
        if not self.finished:
            raise NetError(Fault.CUT)
        if self._reason == "schema_enforcement_failed":
            raise Refusal({"message": "The model could not write a call that fits its tool."})
        calls: list[ToolCall] = []
        items = []
        for index, started in sorted(self._blocks.items()):
            joined = {key: "".join(parts) for key, parts in self._fragments[index].items()}
            arguments = joined.pop("partial_json", "")
            block = started | {key: (started.get(key) or "") + text for key, text in joined.items()}
            if block["type"] == "tool_use":
                arguments = arguments or json.dumps(block.get("input") or {})
                calls.append(ToolCall(call_id(block.get("id"), calls), block["name"], arguments))
                block |= _call_block(calls[-1])
            elif arguments:
                block["input"] = parsed(arguments) or {}
            if block["type"] != "text" or block.get("text", "").strip():
                items.append(block)
        return self._reply(_STOPS.get(self._reason, Stop.END), calls, items, self._prefix.hexdigest())


def _blocks(text: str, media: Sequence[Media] = ()) -> list[Json]:
    return [*map(_file_block, media), *[{"type": "text", "text": text}] * bool(text.strip())]


def _file_block(media: Media) -> Json:
    source = {"type": "base64", "media_type": media.media_type, "data": data(media)}
    if media.kind == "pdf":
        return {"type": "document", "source": source, "title": media.name}
    return {"type": "image", "source": source}


def _call_block(call: ToolCall) -> Json:
    return {"type": "tool_use", "id": call.id, "name": wire_name(call.name), "input": parsed(call.arguments) or {}}
