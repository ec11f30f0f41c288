"""OpenAI Responses, with nothing stored at the provider."""

from __future__ import annotations

from collections.abc import Iterator

from ..net.call import Fault, NetError
from .failures import Refusal
from .history import labelled, replayable
from .messages import AssistantMessage, Event, Json, Request, Stop, ToolCall, ToolResults, Usage, UserMessage
from .profile import Profile
from .schemas import wire_name
from .turn import Turn, call_id, tokens, without_unset


class ResponsesTurn(Turn):
    path = "/responses"

    def __init__(self, profile: Profile, request: Request, abilities: Json | None = None) -> None:
        super().__init__(profile, request, abilities)
        self._items: list[Json] = []
        self._stop = Stop.END
        self._streamed = False
        """Whether the current message has had deltas; some servers send only the finished item."""
        self._reasoned = False

    def body(self) -> Json:
        profile, request = self.profile, self.request
        # Left unsaid, `strict` is assumed, and it forbids optional properties and open objects.
        tools = ({"type": "function", **tool, "strict": False} for tool in self._tools("parameters"))
        summary = None if profile.effort == "none" else "auto"
        return without_unset(
            {
                "model": profile.model,
                "instructions": request.system,
                "tools": request.tools and tools,
                "input": self._input(),
                "stream": True,
                "store": False,
                "include": ["reasoning.encrypted_content"],
                "prompt_cache_key": request.cache_key[:64],
                "max_output_tokens": profile.max_output,
                "reasoning": profile.effort and without_unset({"effort": profile.effort, "summary": summary}),
            }
        )

    def _input(self) -> Iterator[Json]:
        for message in self._history():
            match message:
                case UserMessage(text):
                    yield {"role": "user", "content": text}
                case ToolResults(results):
                    for result in results:
                        yield {"type": "function_call_output", "call_id": result.call_id, "output": labelled(result)}
                case AssistantMessage(raw=raw) if raw:
                    yield from raw.items
                case AssistantMessage(text, calls):
                    if text.strip():
                        yield {"type": "message", "role": "assistant", "content": text}
                    yield from map(_call_item, calls)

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
            self._streamed = False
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
        spent = self.profile.max_output and self.usage.output >= self.profile.max_output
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


def _call_item(call: ToolCall) -> Json:
    arguments = replayable(call.arguments)
    return {"type": "function_call", "call_id": call.id, "name": wire_name(call.name), "arguments": arguments}
