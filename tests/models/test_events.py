"""Odd but real streams, fed to each protocol with no network."""

import pytest

from LiveSmith.models.anthropic import AnthropicTurn
from LiveSmith.models.chat import ChatTurn
from LiveSmith.models.failures import Refusal
from LiveSmith.models.messages import Stop, TextDelta, ThinkingDelta, ThinkingStarted, Usage
from LiveSmith.models.profile import Profile
from LiveSmith.models.responses import ResponsesTurn
from LiveSmith.net.call import NetError
from tests.providers.client import request_of

DONE = "[DONE]"


def read(kind, *events):
    turn, news = kind(Profile.checked("chat", "https://models.example", "any"), request_of()), []
    for event in events:
        if event == DONE:
            turn.close()
        else:
            news += turn.feed(event)
    return turn.message(), news


def delta(finish=None, **fields):
    return {"choices": [{"delta": fields, "finish_reason": finish}]}


def part(name=None, arguments=None, **more):
    return delta(tool_calls=[{"function": {"name": name, "arguments": arguments}, **more}])


@pytest.mark.parametrize(
    "parts",
    [
        [part("a", '{"x"', index=0), part("b", "{", index=1), part(None, ":1}", index=0), part(None, "}", index=1)],
        [part("a", '{"x":1}', index=0, id="1"), part("b", "", index=0, id="2")],
        [part("a", '{"x"', id="1"), part(None, ":1}"), part("b", id="2")],
        [part("a", '{"x"', id="1"), part("b", "{}", id="2"), part("a", ":1}", id="1")],
        [part("a", '{"x":1}', id=""), part("b", "{}", id="")],
        [part("a", '{"x":1}', index=0, id="same"), part("b", {}, index=1, id="same")],
    ],
    ids=["interleaved", "one index", "no index", "by id", "neither", "one id"],
)
def test_chat_calls_are_assembled_however_they_arrive(parts):
    message, _ = read(ChatTurn, *parts, delta("stop"), DONE)
    assert [(call.name, call.arguments) for call in message.calls] == [("a", '{"x":1}'), ("b", "{}")]
    assert (len({call.id for call in message.calls} - {""}), message.stop) == (2, Stop.CALLS)


def test_a_signature_that_comes_before_its_call_stays_with_it():
    message, _ = read(ChatTurn, part(extra_content={"google": "s"}), part("a", "{}", id="1"), delta("stop"))
    assert [call["extra_content"] for call in message.raw.items[0]["tool_calls"]] == [{"google": "s"}]


def test_reasoning_given_twice_is_shown_once():
    _, news = read(ChatTurn, delta(reasoning="Hm", reasoning_content="Hm"), delta("stop"))
    assert news == [ThinkingDelta("Hm")]


@pytest.mark.parametrize(
    ("ending", "stop"),
    [
        ([delta("eos")], Stop.END),
        ([DONE], Stop.END),
        ([delta("MAX_TOKENS"), DONE], Stop.LENGTH),
        ([delta("content_filter: PROHIBITED_CONTENT")], Stop.REFUSED),
        ([delta(refusal="No."), delta("stop")], Stop.REFUSED),
    ],
)
def test_chat_endings_are_understood_with_no_usage(ending, stop):
    message, _ = read(ChatTurn, {"choices": None}, delta(content="Hi"), *ending)
    assert (message.stop, message.usage) == (stop, Usage())


def test_deepseeks_cached_tokens_are_counted():
    usage = {"prompt_tokens": 9, "prompt_cache_hit_tokens": 4, "completion_tokens": 2, "prompt_tokens_details": None}
    assert read(ChatTurn, delta("stop"), {"choices": [], "usage": usage})[0].usage == Usage(9, 4, 2)


@pytest.mark.parametrize(
    ("kind", "events"),
    [
        (ChatTurn, [part("a", '{"x', id="1"), DONE]),
        (ResponsesTurn, [{"type": "response.output_text.delta", "delta": "Hi"}, DONE]),
        (AnthropicTurn, [{"type": "message_delta", "delta": {"stop_reason": "end_turn"}}, DONE]),
    ],
)
def test_a_closing_line_does_not_make_an_unfinished_reply_whole(kind, events):
    with pytest.raises(NetError, match="CUT"):
        read(kind, *events)


@pytest.mark.parametrize(
    ("kind", "events"),
    [
        (ChatTurn, [delta("error")]),
        (ChatTurn, [delta("function_call_filter: MALFORMED_FUNCTION_CALL")]),
        (ResponsesTurn, [{"type": "response.failed", "response": {"error": {"code": "server_error"}}}]),
        (ResponsesTurn, [{"type": "error", "error": {"message": "Nested"}}]),
        (
            AnthropicTurn,
            [
                {"type": "message_delta", "delta": {"stop_reason": "schema_enforcement_failed"}},
                {"type": "message_stop"},
            ],
        ),
    ],
)
def test_a_failure_after_a_good_start_is_a_failure(kind, events):
    with pytest.raises(Refusal):
        read(kind, *events)


def said(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def test_responses_keeps_unknown_items_and_drops_reasoning_that_cannot_be_replayed():
    output = [{"type": "reasoning", "id": "rs_1", "summary": []}, {"type": "web_search_call", "id": "ws_1"}, said("Hi")]
    message, _ = read(
        ResponsesTurn, {"type": "response.novel"}, {"type": "response.completed", "response": {"output": output}}
    )
    assert (message.text, list(message.raw.items)) == ("Hi", output[1:])


def test_two_messages_in_one_response_are_two_paragraphs():
    events = [
        {"type": f"response.output_item.{step}", "item": said(text)} for text in "AB" for step in ("added", "done")
    ]
    assert read(ResponsesTurn, *events, {"type": "response.completed", "response": {}})[0].text == "A\n\nB"


def test_anthropic_keeps_every_block_whole_but_empty_text():
    blocks = [
        {"type": "thinking", "thinking": "", "signature": ""},
        {"type": "redacted_thinking", "data": "opaque"},
        {"type": "text", "text": ""},
        {"type": "novel", "payload": [1]},
        {"type": "text", "text": "Cited"},
    ]
    message, _ = read(
        AnthropicTurn,
        *({"type": "content_block_start", "index": n, "content_block": each} for n, each in enumerate(blocks)),
        {"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "sig"}},
        {"type": "content_block_delta", "index": 4, "delta": {"type": "citations_delta", "citation": {"url": "u"}}},
        {"type": "content_block_delta", "index": 3, "delta": {"type": "novel_delta"}},
        {"type": "novel_event"},
        {"type": "message_stop"},
    )
    kept = [blocks[0] | {"signature": "sig"}, blocks[1], blocks[3], blocks[4] | {"citations": [{"url": "u"}]}]
    assert (message.text, list(message.raw.items)) == ("Cited", kept)


def test_anthropic_usage_is_overwritten_and_a_full_context_is_a_limit():
    message, _ = read(
        AnthropicTurn,
        {"type": "message_start", "message": {"usage": {"input_tokens": 5, "cache_read_input_tokens": 90}}},
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 3, "input_tokens": None}},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "model_context_window_exceeded"},
            "usage": {"output_tokens": 7},
        },
        {"type": "message_stop"},
    )
    assert (message.usage, message.stop) == (Usage(95, 90, 7), Stop.LENGTH)


def test_encrypted_reasoning_is_a_stage_without_text_but_never_splits_a_reply():
    hidden = delta(reasoning_details=[{"type": "reasoning.encrypted", "data": "x", "index": 0}])
    _, news = read(ChatTurn, hidden, delta(content="Yes"), hidden, delta("stop"))
    assert news == [ThinkingStarted(), TextDelta("Yes")]
