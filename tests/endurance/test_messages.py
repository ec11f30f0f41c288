"""What models, MCP clients and MCP servers send, damaged, through the running product."""

import json
import re
from contextlib import suppress
from itertools import chain
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from fake_live import ChatError, ToolError
from fake_live.lom.audio_files import write_silence
from tests.edits.random_plans import Planner
from tests.endurance import mutation
from tests.endurance.inside import retry_at_once
from tests.extensions.mcp.serving import connect, disconnect, toy_site
from tests.guest import ENVELOPE, MODERN, Guest
from tests.providers import PROTOCOLS, Call, Reply
from tests.studio import step

ADDRESSES = (
    *("Bass/slot 2", "Bass/@9", "Bass/@9-17", "track #3", "Bass#1/Drift/LP Freq", "Drums/Kick/Simpler", "Drums/C1"),
    *("scene 2", "locator Verse", "*", "Bass/clips", "Bass/lane 1/@9", "selected clip", "A/Reverb", "Keys/send A"),
)
READS = (
    ("look", {"at": "Bass/slot 2", "bars": "1-3"}),
    ("find", {"query": "909 kit"}),
    ("guide", {"topic": "notation"}),
    ("analyze", {"what": "chords", "at": ["Keys/@1-9"], "bars": "1-5", "key": "A minor"}),
    ("analyze", {"what": "voicings", "chords": "Am7 | G7", "style": "drop-2"}),
    ("analyze", {"what": "reharmonise", "chords": "Dm7 G7 | Cmaj7", "key": "C major"}),
    ("save_artifact", {"name": "Idea", "notes": "tempo 90\n1| C3/4", "script": "transpose +2", "replace": "1-2"}),
)


def test_addresses(fuzz, studio):
    for _ in fuzz.rounds(60):
        with fuzz.trying(address := mutation.text(fuzz, fuzz.choice(ADDRESSES), ADDRESSES), ToolError):
            studio.look(address)
        fuzz.read_log(studio, address)
    fuzz.verdict()


def test_arguments_of_the_tools_that_read(fuzz, studio):
    for _ in fuzz.rounds(40):
        tool, arguments = fuzz.choice(READS)
        with fuzz.trying(given := (tool, mutation.document(fuzz, arguments, wording=0.7)), ToolError):
            studio.call(tool, **given[1])
        fuzz.read_log(studio, given)
    fuzz.verdict()


def test_steps_of_plans(fuzz, open_studio, tmp_path):
    wav = write_silence(tmp_path / "Take.wav", 4).path
    for number in fuzz.rounds(40):
        if number % 40 == 0:
            studio = open_studio()
            plans = [Planner(studio.song, fuzz.random(), wav).plan() for _ in range(40)]
        steps = mutation.document(fuzz, plans.pop(), wording=0.8)
        with fuzz.trying(steps, ToolError):
            studio.apply(*steps)
            studio.request("conversation/new")
        fuzz.read_log(studio, steps)
    fuzz.verdict()


def test_one_text_aimed_at_many_clips_counts_for_each(studio, monkeypatch):
    monkeypatch.setattr(studio.script.edits.notes, "MOST_NEW_NOTES", 100)
    assert "more than 100 notes" in studio.refused(step("write_notes", "Keys/clips", notes="1| C6/64*64"))
    studio.apply(
        step("write_notes", "Keys/slot 1", notes="1| C6/64*64"), step("edit_notes", "Keys/clips", script="mute")
    )


def recorded(model, protocol, studio):
    """The events of a reply with all that one can hold, as the test server sends them to the product."""
    model.script("Hello")
    studio.chat("Hello")
    asked = model.requests[-1]
    search = {} if protocol == "chat" else {"search": "keys", "pages": [("https://page.example/a", "A")]}
    model.script(Reply("Two bars", "Hm", [Call("look", {"at": "Bass"})], piece=99, **search))
    request = Request(model.origin + asked["path"], json.dumps(asked["body"]).encode(), asked["headers"])
    request.remove_header("Content-length")
    with build_opener(ProxyHandler({})).open(request) as answer:
        return [json.loads(line[5:]) for line in answer if line.startswith(b"data: {")]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_models_stream(fuzz, studio, model, protocol):
    retry_at_once(studio)
    studio.connect(model, protocol, search=protocol != "chat")
    events = recorded(model, protocol, studio)
    some = [mutation.document(fuzz, events) for _ in fuzz.rounds(3)]
    # A search's id is a key wherever it is used.
    some.append(json.loads(re.sub(r'(id": )"(srvtoolu|ws)_\w+"', r"\1[]", json.dumps(events))))
    for damaged in chain(some, mutation.each_type(events) if fuzz.scale > 1 else ()):
        body = "".join(f"data: {json.dumps(event)}\n\n" for event in damaged) + "data: [DONE]\n\n"
        model.reset([Reply(body=body, headers={"Content-Type": "text/event-stream"}), "Done"])
        studio.request("conversation/new")
        with fuzz.trying(given := json.dumps([event for event in damaged if event not in events])):
            with suppress(ChatError):
                studio.chat("Go")
            json.dumps(state := studio.state(), allow_nan=False)
            # What the server sent must not spoil the conversation for the next request, or for another protocol.
            model.reset([Reply(body="", status=402)])
            with suppress(ChatError):
                studio.chat("Again")
            assert model.requests, "The conversation cannot go on"
            assert state["conversation"]["saved"]
        fuzz.read_log(studio, given)
    model.reset()
    fuzz.verdict()


def test_an_mcp_clients_messages(fuzz, studio):
    guest = Guest(studio, f"Guest {fuzz.scale}", approval="everything")
    calls = [
        ("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "A"}}),
        ("tools/call", {"name": "look", "arguments": {"at": "Bass"}}),
        ("tools/call", {"name": "get_track_info", "arguments": {"track_index": 0}}),
        ("tools/call", {"name": "create_clip", "arguments": {"track_index": 0, "clip_index": 6, "length": 4.0}}),
        ("tools/list", {"cursor": ""}),
        ("notifications/cancelled", {"requestId": 1}),
        *(
            ("prompts/get", {"name": each["name"], "arguments": {}})
            for each in guest.result("prompts/list")["prompts"][:1]
        ),
    ]
    for _ in fuzz.rounds(60):
        (method, params), modern = fuzz.choice(calls), fuzz.random() < 0.5
        params = params | {"_meta": {"progressToken": 1, **(ENVELOPE if modern else {})}}
        message = mutation.document(fuzz, {"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        routing = {"mcp_protocol_version": MODERN, "mcp_method": method, "mcp_name": params.get("name")}
        with fuzz.trying(json.dumps(message)):
            post = guest.post(message, "tools=classic" * ("_" in params.get("name", "")), **(routing if modern else {}))
            answers = post.messages()
            assert post.status < 500 and all(each.get("error", {}).get("code") != -32603 for each in answers)
        fuzz.read_log(studio, json.dumps(message))
    fuzz.verdict()


def test_an_mcp_servers_results(fuzz, studio):
    content = [
        {"type": "text", "text": "Done"},
        {"type": "image", "data": "aGk=", "mimeType": "image/png"},
        {"type": "resource_link", "uri": "toy://a", "name": "A"},
        {"type": "resource", "resource": {"uri": "toy://b", "blob": "aGk=", "mimeType": "audio/midi"}},
    ]
    with toy_site("modern") as site:
        connect(studio, url=site.url)
        for _ in fuzz.rounds(12):
            result = {"content": fuzz.sample(content, 2), "structuredContent": {"a": 1}, "isError": False, "_meta": {}}
            with fuzz.trying(result := mutation.document(fuzz, result)), suppress(ToolError):
                studio.call("toy__raw", **result)
            json.dumps(studio.items[-1], allow_nan=False)
            studio.request("conversation/new")
            fuzz.read_log(studio, result)
        disconnect(studio)
    fuzz.verdict()
