"""OpenAI Responses, with nothing stored at the provider."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from ..net.call import Fault, NetError
from .failures import Refusal
from .history import labelled, replayable
from .media import data_url
from .messages import (
    AssistantMessage,
    Cited,
    Event,
    Json,
    Media,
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
from .turn import Turn, call_id, pages, tokens, without_unset

_NAMESPACE = {"type": "namespace", "name": "live_smith", "description": "Tools for the user's Ableton Live Set."}


class ResponsesTurn(Turn):
    path = "/responses"

    def __init__(self, profile: Profile, request: Request, abilities: Json | None = None) -> None:
        super().__init__(profile, request, abilities)
        self._items: list[Json] = []
        self._stop = Stop.END
        self._streamed = False
        """Whether the current message has had deltas; some servers send only the finished item."""
        self._reasoned = False
        self._limit = None if profile.quirks.subscription else profile.max_output

    def body(self) -> Json:
        profile, request = self.profile, self.request
        # Left unsaid, `strict` is assumed, and it forbids optional properties and open objects.
        tools: Iterator[Json] = ({"type": "function", **tool, "strict": False} for tool in self._tools("parameters"))
        if profile.quirks.subscription:
            tools = iter([{**_NAMESPACE, "tools": list(tools)}])
        summary = None if profile.effort == "none" else "auto"
        return without_unset(
            {
                "model": profile.model,
                "instructions": request.system,
                "tools": request.tools and chain(tools, [{"type": "web_search"}] * self._searches),
                "input": self._input(),
                "stream": True,
                "store": False,
                "include": ["reasoning.encrypted_content", *["web_search_call.action.sources"] * self._searches],
                "prompt_cache_key": request.cache_key[:64],
                "max_output_tokens": self._limit,
                "reasoning": profile.effort and without_unset({"effort": profile.effort, "summary": summary}),
            }
        )

    def _input(self) -> Iterator[Json]:
        for message in self._history():
            match message:
                case UserMessage(text, media):
                    yield {"role": "user", "content": _content(text, media)}
                case ToolResults(results):
                    for result in results:
                        output = _content(labelled(result), result.media)
                        yield {"type": "function_call_output", "call_id": result.call_id, "output": output}
                case AssistantMessage(raw=raw) if raw:
                    yield from raw.items
                case AssistantMessage(text, calls):
                    if text.strip():
                        yield {"type": "message", "role": "assistant", "content": text}
                    home = {"namespace": _NAMESPACE["name"]} if self.profile.quirks.subscription else {}
                    yield from (_call_item(call) | home for call in calls)

    def feed(self, event: Json) -> Iterator[Event]:
        match event.get("type"):
            case "response.output_text.delta" | "response.refusal.delta":
                self._streamed = True
                yield from self._say(event["delta"])
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                self._reasoned = True
                yield from self._think(event["delta"])
            case "response.reasoning_summary_part.added" if self._reasoned:
                yield from self._think("\n\n")
            case "response.function_call_arguments.delta":
                self._counted(event["delta"])
            case "response.output_item.added" if event["item"]["type"] == "function_call":
                yield self._started(event["item"].get("name") or "")
            case "response.output_item.added" if event["item"]["type"] == "message":
                yield from self._new_paragraph()
            case "response.output_item.added" if event["item"]["type"] == "reasoning":
                yield ThinkingStarted()
            case "response.output_item.added" if event["item"]["type"] == "web_search_call":
                yield Search(str(event["item"].get("id")))
            case "response.output_item.done":
                yield from self._keep(event["item"])
            case "response.completed" | "response.incomplete":
                yield from self._finish(event["response"], event["type"] == "response.completed")
            case "response.failed":
                raise Refusal(event["response"].get("error") or {})
            case kind if kind == "error" or event.get("error"):
                raise Refusal(event)

    def _keep(self, item: Json) -> Iterator[Event]:
        self._items.append(item)
        if item["type"] == "message":
            for part in item.get("content") or ():
                if part.get("type") == "refusal":
                    self._stop = Stop.REFUSED
                if not self._streamed:
                    yield from self._say(part.get("text") or part.get("refusal"))
                yield from map(Cited, pages(part.get("annotations") or ()))
            self._streamed = False
        elif item["type"] == "web_search_call":
            yield _search(item)
        elif item["type"] == "function_call" and item.get("status") == "incomplete":
            self._stop = Stop.LENGTH

    def _finish(self, response: Json, completed: bool) -> Iterator[Event]:
        if not self._items:
            for item in response.get("output") or ():
                yield from self._keep(item)
        usage = response.get("usage") or {}
        cached = tokens(usage.get("input_tokens_details"), "cached_tokens")
        self.usage = Usage(tokens(usage, "input_tokens"), cached, tokens(usage, "output_tokens"))
        # llama.cpp calls a response completed even when the limit ended it.
        spent = self._limit and self.usage.output >= self._limit
        if spent or not completed or response.get("status") == "incomplete":
            filtered = (response.get("incomplete_details") or {}).get("reason") == "content_filter"
            self._stop = Stop.REFUSED if filtered else Stop.LENGTH
        self.finished = True

    def message(self) -> AssistantMessage:
        if not self.finished:
            raise NetError(Fault.CUT)
        calls: list[ToolCall] = []
        items: list[Json] = []
        for item in self._items:
            if item["type"] == "function_call":
                calls.append(ToolCall(call_id(item.get("call_id"), calls), item["name"], item.get("arguments") or ""))
                items.append(item | _call_item(calls[-1]))
            # Reasoning with no content is only a reference to something that the provider was told not to store.
            elif item["type"] != "reasoning" or item.get("encrypted_content") or item.get("content"):
                items.append(item)
        while items and items[-1]["type"] == "reasoning":  # Refused unless what it led to follows it.
            items.pop()
        return self._reply(self._stop, calls, items)


def _content(text: str, media: Sequence[Media]) -> str | list[Json]:
    said = [{"type": "input_text", "text": text}] if text else []
    return [*map(_part, media), *said] if media else text


def _part(media: Media) -> Json:
    if media.kind == "image":
        return {"type": "input_image", "image_url": data_url(media), "detail": "auto"}
    if media.kind == "pdf":
        return {"type": "input_file", "filename": media.name, "file_data": data_url(media)}
    return {"type": "input_audio", "audio_url": data_url(media)}


def _search(item: Json) -> Search:
    """It may also be the opening of a page, or a search within one."""
    action = item.get("action") or {}
    query = "; ".join(action.get("queries") or ()) or action.get("query") or action.get("pattern") or action.get("url")
    state = "failed" if item.get("status") in ("failed", "incomplete") else "done"
    return Search(str(item.get("id")), state, str(query or ""), pages(action.get("sources") or [action]))


def _call_item(call: ToolCall) -> Json:
    arguments = replayable(call.arguments)
    return {"type": "function_call", "call_id": call.id, "name": wire_name(call.name), "arguments": arguments}
