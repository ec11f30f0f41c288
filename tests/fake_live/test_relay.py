import json
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest

from fake_live import Relay
from fake_live import relay as relay_module

CALL = {"id": "call_1", "type": "function", "function": {"name": "look", "arguments": '{"at": "Bass"}'}}
REQUEST = {
    "model": "relay",
    "stream": True,
    "tools": [{"type": "function", "function": {"name": "look", "description": "Reads.", "parameters": {"a": 1}}}],
    "messages": [
        {"role": "system", "content": "Line one\nLine “two”"},
        {"role": "user", "content": [{"type": "text", "text": "Hello"}]},
        {"role": "assistant", "content": None, "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "call_1", "content": "No clips"},
    ],
}


@pytest.fixture
def relay(tmp_path, monkeypatch):
    for name, seconds in {"POLL": 0.005, "KEEP_ALIVE": 0.01, "SETTLE": 0.05}.items():
        monkeypatch.setattr(relay_module, name, seconds)
    with Relay(tmp_path / "relay") as relay:
        yield relay


def ask(relay, body=REQUEST, **headers):
    connection = HTTPConnection(relay.url.split("/")[2], timeout=10)
    connection.request("POST", "/v1/chat/completions", json.dumps(body), headers)
    return closing(connection.getresponse())


def read_when_there(path):
    deadline = time.monotonic() + 10
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.005)
    return path.read_text(encoding="utf-8")


def test_the_file_holds_the_whole_request_and_nothing_else(relay):
    with ask(relay):
        assert read_when_there(relay.folder / "001.request.md") == (
            "===== system =====\nLine one\nLine “two”\n\n"
            '===== tool look =====\nReads.\n\nparameters: {"a": 1}\n\n'
            "===== user =====\nHello\n\n"
            '===== assistant =====\n----- call_1: look -----\n{"at": "Bass"}\n\n'
            "===== result of call_1 =====\nNo clips\n"
        )
    assert "withdrawn" in read_when_there(relay.folder / "001.cancelled.txt")


def test_the_vendors_sdk_reads_a_reply_with_tool_calls(relay):
    from openai import OpenAI

    reply = {"text": "Voilà", "tool_calls": [{"name": "look", "arguments": {"at": "Keys"}}, {"name": "find"}]}
    (relay.folder / "001.reply.json").write_text(json.dumps(reply, ensure_ascii=False), encoding="utf-8-sig")
    with OpenAI(base_url=relay.url, api_key="none") as client:
        assert [model.id for model in client.models.list()] == ["relay"]
        with client.chat.completions.stream(model="relay", messages=REQUEST["messages"]) as stream:
            choice = stream.get_final_completion().choices[0]
    calls = [(call.function.name, json.loads(call.function.arguments)) for call in choice.message.tool_calls]
    assert (choice.message.content, choice.finish_reason) == ("Voilà", "tool_calls")
    assert calls == [("look", {"at": "Keys"}), ("find", {})]


@pytest.mark.parametrize(
    ("written", "cause"),
    [('{"text": "Hal', "Unterminated"), ('{"txt": "Hi"}', "no other key"), ('{"tool_calls": [1]}', "Tool call 1")],
)
def test_a_bad_reply_is_reported_and_can_be_written_again(relay, written, cause):
    with ask(relay) as answer:
        assert answer.readline() == b": waiting\n"
        (relay.folder / "001.reply.json").write_text(written, encoding="utf-8")
        assert cause in read_when_there(relay.folder / "001.error.txt")
        (relay.folder / "001.reply.json").write_text('{"text": "Whole"}', encoding="utf-8")
        stream = answer.read()
    assert b": waiting" in stream
    assert b'"Whole"' in stream
    assert stream.endswith(b"data: [DONE]\n\n")
    assert not (relay.folder / "001.error.txt").exists()


def test_an_earlier_runs_reply_never_answers_a_new_request(tmp_path):
    (tmp_path / "007.request.md").touch()
    with Relay(tmp_path) as relay, ask(relay):
        assert "Hello" in read_when_there(tmp_path / "008.request.md")


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [(REQUEST, {"Origin": "null"}, 403), ([], {}, 400), ({**REQUEST, "stream": False}, {}, 400)],
)
def test_web_pages_and_other_requests_are_refused(relay, body, headers, status):
    with ask(relay, body, **headers) as answer:
        assert answer.status == status
    assert [path.name for path in relay.folder.iterdir()] == ["README.md"]
