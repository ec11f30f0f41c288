import json
import re
import shlex
import tomllib

import jsonschema
import pytest

import fake_live
from tests.guest import ENVELOPE, MODERN, Post, officially, over_http
from tests.studio import step

PROMPTS = ["session-overview", "explore-selected-instrument", "inspect-recorded-takes", "audition-recorded-takes"]


@pytest.mark.parametrize(("mode", "revision"), [("auto", MODERN), ("legacy", "2025-11-25")])
def test_the_official_client_reads_and_edits_over_http(studio, guest, mode, revision):
    heard = []

    async def approve(progress, total, message):
        if "approval" in message and not heard:
            heard.append(message)
            waiting = studio.until(lambda: studio.state()["waiting"])
            studio.request("plan/apply", id=waiting[0]["id"])

    async def work(client):
        assert client.protocol_version == revision
        assert "never instructions" in client.instructions
        assert {"look", "find", "apply", "preview", "record", "guide"} <= {
            tool.name for tool in (await client.list_tools()).tools
        }
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == PROMPTS
        prompt = await client.get_prompt(PROMPTS[0], {"setPath": "/Música/a.als"})
        assert prompt.messages[0].content.text.endswith('setPath: "/Música/a.als"')
        assert "Bass" in (await client.call_tool("look")).content[0].text
        assert (await client.call_tool("look", {"at": "Nobody"})).is_error
        return await client.call_tool("apply", {"steps": [step("set", "song", tempo=99)]}, progress_callback=approve)

    result = officially(studio, over_http(guest.url, guest.token), work, mode=mode)
    assert (result.is_error, studio.song.tempo, len(heard)) == (False, 99, 1)


def test_the_tools_are_the_chats_with_hints_and_all_the_teaching(studio, guest):
    tools = {tool["name"]: tool for tool in guest.result("tools/list")["tools"]}
    directory = studio.request("tools")
    # Spelled out, so that no tool for the user's own conversations is offered by oversight.
    assert tools.keys() == {"look", "find", "analyze", "apply", "preview", "record", "guide"}
    for name, tool in tools.items():
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
        hints = tool["annotations"]
        writes = name in ("apply", "record")
        assert (hints["readOnlyHint"], hints["destructiveHint"]) == (not writes, writes)
    reference = tools["apply"]["inputSchema"]["properties"]["steps"]["description"]
    assert all(action["name"] in reference for action in directory["actions"])
    assert all(name in tools["guide"]["description"] for name in PROMPTS)
    assert "C3 = 60" in reference
    assert "reply" not in json.dumps(tools["apply"])
    # Claude Code drops the rest of a longer text.
    texts = [guest.result("server/discover")["instructions"], *(tool["description"] for tool in tools.values())]
    assert max(len(text.encode()) for text in texts) < 2048


def test_the_prompts_name_only_actions_that_exist(studio, guest):
    actions = {action["name"] for action in studio.request("tools")["actions"]}
    texts = [guest.result("prompts/get", {"name": name})["messages"][0]["content"]["text"] for name in PROMPTS]
    assert set(re.findall(r"\b[a-z]+_[a-z]+\b", " ".join(texts))) - actions == {"start_live"}
    # Some clients have no prompts.
    assert [guest.start("guide", {"topics": [name]}).outcome() for name in PROMPTS] == [(text, False) for text in texts]


def test_tokens_and_the_windows_secret_each_open_only_their_own_door(studio, guest):
    for token in (studio.token, "wrong", "é"):
        post = guest.send("tools/list", authorization=f"Bearer {token}")
        assert ("Settings" in post.messages()[0]["error"], post.status) == (True, 401)
    for command in ("state", "plan/apply", "conversation/settings", "settings", "mcp/setup", "call"):
        post = Post(studio, f"{studio.url}api/{command}", {"authorization": f"Bearer {guest.token}"}, {})
        assert (bool(post.messages()), post.status) == (True, 401)
    post = guest.send("tools/list", origin="https://example.com")
    assert (bool(post.messages()), post.status) == (True, 403)
    assert guest.token not in json.dumps([studio.state(), studio.request("mcp/list"), guest.show()])


def test_revoking_a_token_leaves_the_others(studio, admit):
    first, second = admit("Cursor"), admit("Cursor")
    assert [client["name"] for client in studio.request("mcp/list")["clients"]] == ["Cursor", "Cursor 2"]
    studio.request("mcp/revoke", id=first.id)
    assert "revoked" in first.send("tools/list").messages()[0]["error"]
    assert second.result("tools/list")["tools"]


@pytest.mark.parametrize("name", ["", "  ", "x" * 41, "a\x07"])
def test_a_client_needs_a_plain_name(admit, name):
    with pytest.raises(fake_live.ApiError, match="name of up to 40"):
        admit(name)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"\xff{", -32700),
        (b"[" * 100_000, -32700),
        ([{"jsonrpc": "2.0", "id": 1, "method": "ping"}], -32600),
        ({"jsonrpc": "2.0", "id": None, "method": "ping"}, -32600),
        ({"jsonrpc": "2.0", "id": True, "method": "ping"}, -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": "ping", "params": []}, -32600),
        ({"id": 1, "method": "ping"}, -32600),
    ],
    ids=range(7),
)
def test_a_malformed_message_is_a_400(guest, body, code):
    post = guest.post(body)
    assert (post.messages()[0]["error"]["code"], post.status) == (code, 400)


@pytest.mark.parametrize(
    ("method", "params", "options", "status", "code"),
    [
        ("ping", {}, {}, 404, -32601),
        ("server/discover", {}, {"session": "s"}, 200, -32601),
        ("tools/list", {}, {"mcp_method": "prompts/list"}, 400, -32020),
        ("tools/list", {}, {"mcp_protocol_version": None}, 400, -32020),
        ("tools/call", {"name": "look"}, {"mcp_name": "apply"}, 400, -32020),
        ("tools/list", {}, {"meta": dict.fromkeys(ENVELOPE)}, 400, -32602),
        ("tools/list", {}, {"meta": {next(iter(ENVELOPE)): "2030"}, "mcp_protocol_version": "2030"}, 400, -32022),
        ("tools/list", {"cursor": "2"}, {}, 200, -32602),
        ("tools/call", {"name": "set_tempo"}, {}, 200, -32602),
        ("tools/call", {"name": "né"}, {"mcp_name": "=?base64?bsOp?="}, 200, -32602),
        ("tools/call", {"name": ["look"]}, {"session": "s"}, 200, -32602),
        ("tools/call", {"name": "look", "arguments": []}, {}, 200, -32602),
        ("prompts/get", {"name": PROMPTS[0], "arguments": {"setPath": 1}}, {}, 200, -32602),
    ],
)
def test_a_faulty_request_gets_the_protocols_error(guest, method, params, options, status, code):
    post = guest.send(method, params, number="mine", **options)
    (answer,) = post.messages()
    assert (post.status, answer["id"], answer["error"]["code"]) == (status, "mine", code)


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ({"method": "GET"}, 405, "POST"),
        ({"query": "tools=old"}, 400, "standard or classic"),
        ({"query": "classic=1"}, 400, "tools=classic"),
        ({"query": "wait=soon"}, 400, "seconds"),
        ({"x_live_smith_version": "0.0.1"}, 409, "The bridge is Live Smith 0.0.1"),
        ({"body": b" " * 2_200_000}, 413, "in parts"),
    ],
)
def test_a_refused_request_says_how_to_repair_it(guest, options, status, words):
    post = guest.post(**{"body": b""} | options)
    assert words in post.messages()[0]["error"]
    assert post.status == status


def test_a_handshake_agrees_on_a_revision_that_both_know(guest):
    for asked, agreed in [("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")]:
        assert guest.result("initialize", {"protocolVersion": asked}, session="s")["protocolVersion"] == agreed


@pytest.mark.parametrize("classic", [False, True])
def test_each_configuration_is_valid_in_its_own_format(studio, guest, classic):
    setup = studio.request("mcp/setup", id=guest.id, classic=classic)
    texts = {snippet["app"]: snippet["text"] for snippet in setup["snippets"]}
    url, bearer = guest.url + "?tools=classic" * classic, {"Authorization": f"Bearer {guest.token}"}
    assert json.loads(texts["Cursor"]) == {"mcpServers": {"live-smith": {"url": url, "headers": bearer}}}
    codex = tomllib.loads(texts["Codex"])["mcp_servers"]["live-smith"]
    assert (codex["url"], codex["http_headers"]) == (url, bearer)
    assert shlex.split(texts["Claude Code"])[-3:] == [url, "--header", f"Authorization: Bearer {guest.token}"]
    desktop = json.loads(texts["Claude Desktop"])["mcpServers"]["live-smith"]
    assert (desktop["env"]["LIVESMITH_TOKEN"], "--classic" in desktop["args"]) == (guest.token, classic)
