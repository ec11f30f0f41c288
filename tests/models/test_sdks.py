"""Holds the test server and our requests to the vendors' SDKs.

Each SDK holds the same two-turn conversation as our client, building its second request from its own reading of the
first reply. Every event must pass its models strictly, and both clients must have sent the same.
"""

import json
from base64 import b64encode

import anthropic
import openai
import pytest
from anthropic.types import DocumentBlockParam, ImageBlockParam, WebSearchTool20250305Param
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk, ChatCompletionContentPartParam
from openai.types.responses import ResponseErrorEvent, WebSearchToolParam
from openai.types.responses.response_function_call_output_item_param import ResponseFunctionCallOutputItemParam
from pydantic import BaseModel, TypeAdapter

from LiveSmith.models.messages import Cited, ToolResult, ToolResults, UserMessage
from tests.providers import Call, Reply
from tests.providers.client import TOOLS, media_of, profile_of, request_of

SYSTEM = request_of().system
MARK = {"cache_control": {"type": "ephemeral"}}
FIRST = Reply("Let me see.", "They want bass.", [Call("look", {"at": "Bäss"})], usage=(900, 600, 40))


@pytest.fixture
def sdk(provider, protocol):
    vendor = anthropic if protocol == "anthropic" else openai
    options = {"api_key": provider.key, "max_retries": 0, "http_client": vendor.DefaultHttpxClient(trust_env=False)}
    if protocol == "anthropic":
        made = anthropic.Anthropic(base_url=provider.base_url.removesuffix("/v1"), **options)
    else:
        made = openai.OpenAI(base_url=provider.base_url, **options)
    with made:
        yield made


def unknown_fields(value):
    if isinstance(value, BaseModel):
        return set(value.model_extra or ()) | unknown_fields(list(vars(value).values()))
    return set().union(*map(unknown_fields, value)) if isinstance(value, list) else set()


def strictly(stream):
    """The SDKs build their objects without checking them, so each is validated here."""
    for event in stream:
        checked = type(event).model_validate(event.to_dict(warnings=False), strict=True)
        assert unknown_fields(checked) <= {"reasoning_content"}
        yield checked


def chat_by_sdk(sdk, model):
    tools = [{"name": each.name, "description": each.description, "parameters": each.schema} for each in TOOLS]
    fixed = {"model": model, "stream": True, "stream_options": {"include_usage": True}}
    fixed["tools"] = [{"type": "function", "function": tool} for tool in tools]
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": "Go"}]
    state = ChatCompletionStreamState()
    for chunk in strictly(sdk.chat.completions.create(messages=messages, **fixed)):
        assert isinstance(chunk, ChatCompletionChunk)
        state.handle_chunk(chunk)
    completion = state.get_final_completion()
    message = completion.choices[0].message.to_dict(exclude_none=True)
    del message["tool_calls"][0]["index"]
    messages += [message, {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "Seen"}]
    list(strictly(sdk.chat.completions.create(messages=messages, **fixed)))
    usage = completion.usage
    return usage.prompt_tokens, usage.prompt_tokens_details.cached_tokens, usage.completion_tokens


def responses_by_sdk(sdk, model):
    tools = [{"name": each.name, "description": each.description, "parameters": each.schema} for each in TOOLS]
    fixed = {"model": model, "instructions": SYSTEM, "stream": True, "store": False}
    fixed |= {"include": ["reasoning.encrypted_content"], "prompt_cache_key": "conversation-1"}
    fixed["tools"] = [tool | {"type": "function", "strict": False} for tool in tools]
    items = [{"role": "user", "content": "Go"}]
    response = list(strictly(sdk.responses.create(input=items, **fixed)))[-1].response
    items += [
        *response.output,
        {"type": "function_call_output", "call_id": response.output[-1].call_id, "output": "Seen"},
    ]
    list(strictly(sdk.responses.create(input=items, **fixed)))
    return response.usage.input_tokens, response.usage.input_tokens_details.cached_tokens, response.usage.output_tokens


def anthropic_by_sdk(sdk, model):
    fixed = {"model": model, "max_tokens": 32_000, "system": [{"type": "text", "text": SYSTEM, **MARK}]}
    fixed["tools"] = [
        {"name": each.name, "description": each.description, "input_schema": each.schema} for each in TOOLS
    ]
    messages = [{"role": "user", "content": [{"type": "text", "text": "Go", **MARK}]}]
    with sdk.messages.stream(messages=messages, **fixed) as stream:
        message = stream.get_final_message()
    result = {"type": "tool_result", "tool_use_id": message.content[-1].id, "content": "Seen", "is_error": False}
    content = [block.to_dict(exclude_none=True) for block in message.content]
    messages += [{"role": "assistant", "content": content}, {"role": "user", "content": [result | MARK]}]
    list(strictly(sdk.messages.create(messages=messages, stream=True, **fixed)))
    usage = message.usage
    read = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
    return read, usage.cache_read_input_tokens, usage.output_tokens


BY_SDK = {"chat": chat_by_sdk, "responses": responses_by_sdk, "anthropic": anthropic_by_sdk}
HEADERS = ("authorization", "content-type")
"""Not anthropic-version: the SDK names a later one than ours, and no longer sends x-api-key."""


def comparable(requests):
    return [(each["path"], [each["headers"].get(name) for name in HEADERS], each["body"]) for each in requests]


def test_our_requests_are_the_sdks_and_the_sdk_reads_the_replies_as_we_do(provider, client, sdk, protocol):
    provider.reset([FIRST, FIRST])
    usage = BY_SDK[protocol](sdk, provider.model)
    theirs = provider.requests
    provider.reset([FIRST, FIRST])
    first = client.reply(profile_of(provider, protocol), "Go")
    client.reply(profile_of(provider, protocol), "Go", first, ToolResults((ToolResult(first.calls[0].id, "Seen"),)))
    assert comparable(provider.requests) == comparable(theirs)
    assert (first.usage.input, first.usage.cached, first.usage.output) == usage == FIRST.usage


def typed(kind, parts):
    """The SDKs send whatever they are given, so each part is held to their type for it. That drops unknown keys."""
    return [TypeAdapter(kind).validate_python(part, strict=True) for part in parts]


def files_by_sdk(protocol, data):
    image, pdf = f"data:image/png;base64,{data}", f"data:application/pdf;base64,{data}"
    if protocol == "chat":
        parts = [
            {"type": "image_url", "image_url": {"url": image}},
            {"type": "file", "file": {"filename": "b.pdf", "file_data": pdf}},
            {"type": "input_audio", "input_audio": {"data": data, "format": "mp3"}},
        ]
        return typed(ChatCompletionContentPartParam, parts)
    if protocol == "responses":
        parts = [
            {"type": "input_image", "image_url": image, "detail": "auto"},
            {"type": "input_file", "filename": "b.pdf", "file_data": pdf},
            {"type": "input_audio", "audio_url": f"data:audio/mpeg;base64,{data}"},
        ]
        return typed(ResponseFunctionCallOutputItemParam, parts)
    parts = [
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}},
        {
            "type": "document",
            "source": {"type": "base64", "media_type": "application/pdf", "data": data},
            "title": "b.pdf",
        },
    ]
    return typed(ImageBlockParam | DocumentBlockParam, parts)


def test_files_travel_as_the_sdk_sends_them(provider, client, sdk, protocol, tmp_path):
    content = bytes(range(256)) * 4
    parts = files_by_sdk(protocol, b64encode(content).decode())
    said = {"type": "input_text" if protocol == "responses" else "text", "text": "Go"}
    messages = [{"role": "user", "content": [*parts, said | (MARK if protocol == "anthropic" else {})]}]
    fixed = {"model": provider.model, "stream": True}
    provider.script("Seen", "Seen")
    if protocol == "chat":
        list(sdk.chat.completions.create(messages=messages, stream_options={"include_usage": True}, **fixed))
    elif protocol == "responses":
        fixed |= {"include": ["reasoning.encrypted_content"], "prompt_cache_key": "conversation-1", "store": False}
        list(sdk.responses.create(input=messages, **fixed))
    else:
        list(sdk.messages.create(messages=messages, max_tokens=32_000, **fixed))
    media = tuple(media_of(tmp_path, name, content) for name in ("a.png", "b.pdf", "c.mp3")[: len(parts)])
    client.reply(profile_of(provider, protocol, inputs={"audio": True}), UserMessage("Go", media), system="", tools=())
    theirs, ours = comparable(provider.requests)
    assert ours == theirs


@pytest.mark.parametrize("protocol", ["responses", "anthropic"])
def test_a_search_is_asked_for_and_replayed_as_the_sdk_does_it(provider, client, sdk, protocol):
    found = Reply("About 120.", search="dub techno tempo", pages=[("https://example.com/dub", "Dub")])
    look = {"name": TOOLS[1].name, "description": TOOLS[1].description}
    provider.reset([found, "Yes."])
    if protocol == "responses":
        tools = [look | {"type": "function", "parameters": TOOLS[1].schema, "strict": False}]
        fixed = {"model": provider.model, "stream": True, "store": False, "prompt_cache_key": "conversation-1"}
        fixed["tools"] = tools + typed(WebSearchToolParam, [{"type": "web_search"}])
        fixed["include"] = ["reasoning.encrypted_content", "web_search_call.action.sources"]
        items = [{"role": "user", "content": "Go"}]
        output = list(strictly(sdk.responses.create(input=items, **fixed)))[-1].response.output
        list(sdk.responses.create(input=[*items, *output, {"role": "user", "content": "Sure?"}], **fixed))
        cited = output[-1].content[0].annotations
    else:
        search = typed(
            WebSearchTool20250305Param, [{"type": "web_search_20250305", "name": "web_search", "max_uses": 5}]
        )
        fixed = {
            "model": provider.model,
            "max_tokens": 32_000,
            "tools": [look | {"input_schema": TOOLS[1].schema}, *search],
        }
        first, second = (
            {"role": "user", "content": [{"type": "text", "text": text, **MARK}]} for text in ("Go", "Sure?")
        )
        with sdk.messages.stream(messages=[first], **fixed) as stream:
            content = stream.get_final_message().content
        said = {"role": "assistant", "content": [block.to_dict(exclude_none=True) for block in content]}
        list(sdk.messages.create(messages=[first, said, second], stream=True, **fixed))
        cited = content[-1].citations
    theirs = provider.requests
    provider.reset([found, "Yes."])
    profile, parts = profile_of(provider, protocol, search=True), {"system": "", "tools": TOOLS[1:]}
    reply = client.reply(profile, "Go", **parts)
    ours = [(event.page.url, event.page.title) for event in client.events if isinstance(event, Cited)]
    client.reply(profile, "Go", reply, "Sure?", **parts)
    assert comparable(provider.requests) == comparable(theirs)
    assert ours == [(each.url, each.title) for each in cited] == found.pages


def ask(sdk, protocol, model):
    messages = [{"role": "user", "content": "Go"}]
    if protocol == "responses":
        return sdk.responses.create(model=model, input=messages, store=False, stream=True)
    door = sdk.messages if protocol == "anthropic" else sdk.chat.completions
    return door.create(model=model, messages=messages, max_tokens=9, stream=True)


@pytest.mark.parametrize("stop", ["length", "refused", "pause"])
def test_the_sdk_reads_every_ending(provider, sdk, protocol, stop):
    provider.script(Reply("Some words", stop=stop))
    assert "Some words" in json.dumps([event.to_dict() for event in strictly(ask(sdk, protocol, provider.model))])


@pytest.mark.parametrize(
    ("error", "name"),
    [
        ("key", "AuthenticationError"),
        ("model", "NotFoundError"),
        ("context", "BadRequestError"),
        ("rate", "RateLimitError"),
    ],
)
def test_the_sdk_knows_each_error(provider, sdk, protocol, error, name):
    provider.script(Reply(error=error))
    with pytest.raises(getattr(anthropic if protocol == "anthropic" else openai, name)):
        ask(sdk, protocol, provider.model)


def test_the_sdk_knows_an_error_in_the_stream(provider, sdk, protocol):
    provider.script(Reply("Some words", fault="error"))
    events = strictly(ask(sdk, protocol, provider.model))
    if protocol == "responses":
        assert isinstance(list(events)[-1], ResponseErrorEvent)
    else:
        with pytest.raises((openai.APIError, anthropic.APIError), match=r"(?i)overloaded"):
            list(events)


def test_the_sdk_lists_every_model(provider, sdk):
    provider.reset(models=["a", "b", "c"])
    assert [model.id for model in strictly(sdk.models.list())] == ["a", "b", "c"]
