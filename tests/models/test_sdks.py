"""Holds the test server and our requests to the vendors' SDKs.

Each SDK holds the same two-turn conversation as our client, building its second request from its own reading of the
first reply. Every event must pass its models strictly, and both clients must have sent the same.
"""

import json

import anthropic
import openai
import pytest
from openai.lib.streaming.chat import ChatCompletionStreamState
from openai.types.chat import ChatCompletionChunk
from openai.types.responses import ResponseErrorEvent
from pydantic import BaseModel

from LiveSmith.models.messages import ToolResult, ToolResults
from tests.providers import Call, Reply
from tests.providers.client import TOOLS, profile_of, request_of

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
