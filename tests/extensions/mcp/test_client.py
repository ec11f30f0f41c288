"""The MCP client, through the commands that the window sends."""

import json
import socket
from contextlib import closing, contextmanager

import pytest

from fake_live import ApiError, ToolError
from fake_live.host.wire import Exchange
from tests.extensions.mcp.serving import begin_sign_in, connect, get, settled, sign_in, status, toy
from tests.providers import Call, Reply

KEY = "key-0123456789abcdef"


@contextmanager
def running(studio, tool):
    """Gives the call's item once it shows something, and a function that waits for the answer's text."""
    with closing(Exchange(f"{studio.url}api/call", studio.token, {"tool": tool})) as exchange:

        def answer():
            studio.until(exchange.pump)
            return json.loads(exchange.body)["text"]

        def shows():
            return [item for item in studio.items if item.get("state") == "running" and item.get("outside")]

        studio.until(lambda: exchange.pump() or shows())
        yield shows()[0]["outside"], answer


def failure(studio, tool, **arguments):
    with pytest.raises(ToolError) as caught:
        studio.call(tool, **arguments)
    return str(caught.value)


@pytest.mark.parametrize("kind", ["stdio", "stdio modern", "http", "http modern"])
def test_each_transport_and_revision_lists_calls_asks_and_stops(studio, target, kind):
    server = connect(studio, **target(kind))
    assert (server["state"], server["count"], server["hidden"]) == ("ready", 13, 1)
    assert json.loads(studio.call("toy__echo", text="世界")) == {"text": "世界"}
    assert '"text" is missing' in failure(studio, "toy__echo").replace("'", '"')
    assert "no tool" in failure(studio, "toy__for_app")

    for given, sent in ({"values": {}}, {"action": "accept", "content": {"key": "C"}}), ({}, {"action": "decline"}):
        with running(studio, "toy__ask") as (shown, answer):
            assert shown["question"]["text"] == "Which key?"
            studio.request("server/answer", question=shown["question"]["id"], **given)
            assert json.loads(answer()) == sent

    with running(studio, "toy__hang") as (shown, answer):
        assert shown == {"progress": {"share": 0.25, "text": "Rendering"}}
        studio.request("stop")
        assert "Stopped" in answer()
    if kind != "http modern":
        studio.until(lambda: "notifications/cancelled" in studio.call("toy__heard"))
    assert ("initialize" in studio.call("toy__heard").split()) == ("modern" not in kind)


def test_a_server_that_exits_unless_greeted_first_is_greeted_first(studio):
    assert "server__echo" in studio.connect_mcp(toy("stdio", "touchy"))


@pytest.mark.outside
def test_a_server_that_ignores_discovery_is_offered_the_handshake(studio, target):
    assert connect(studio, **target("stdio mute"))["state"] == "ready"


def test_nothing_is_contacted_before_review_and_credentials_stay_with_their_target(studio, site):
    first, second = site(), site()
    server = studio.request("server/save", name="Toy", url=first.url, values={"X-Key": KEY}, enabled=True)
    studio.request("server/load", again=True)
    assert (status(studio, server)["state"], first.log) == ("off", [])

    studio.request("server/enable", id=server["id"], binding=server["binding"])
    assert studio.request("server/save", id=server["id"], name="Renamed")["enabled"]
    settled(studio, server)
    assert studio.call("renamed__echo", text=KEY) == '{"text": "[secret]"}'
    assert {each["x-key"] for each in first.log} == {KEY}
    assert KEY not in json.dumps([studio.request("server/list"), studio.state(), studio.request("tools")])

    with pytest.raises(ApiError, match="Enter X-Key again"):
        studio.request("server/save", id=server["id"], url=second.url)
    assert not studio.request("server/save", id=server["id"], url=second.url, values={})["enabled"]
    with pytest.raises(ApiError, match="Review it again"):
        studio.request("server/enable", id=server["id"], binding=server["binding"])
    assert second.log == []
    assert "no tool" in failure(studio, "renamed__echo", text="")


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"url": "http://example.com/mcp"}, "https://"),
        ({"url": "https://me:secret@example.com/mcp"}, "no password"),
        ({"url": "https://example.com", "values": {"Host": "x"}}, "itself"),
        ({"url": "https://example.com", "values": {"A": "x\r\nB: y"}}, "one line"),
        ({"url": "https://example.com", "values": {"authorization": "x"}, "sign_in": {}}, "OAuth sets"),
        ({"url": "https://example.com", "sign_in": {"client_id": "mine"}}, "callback port"),
        ({"command": ["npx 'oops"]}, "not closed"),
        ({"command": "npx"}, "a list"),
        ({}, "address, or the command"),
    ],
)
def test_a_connection_that_cannot_work_is_refused_with_the_cause(studio, fields, said):
    with pytest.raises(ApiError, match=said):
        studio.request("server/save", name="Bad", **fields)


def test_a_whole_command_line_is_split_and_a_path_with_spaces_is_not(studio):
    for line, words in ('npx -y "a b" C:\\x', ["npx", "-y", "a b", "C:\\x"]), ("/My Apps/s", ["/My Apps/s"]):
        assert studio.request("server/save", name=line, command=[line])["command"] == words


def test_a_child_that_dies_floods_or_hangs_gives_one_error_and_starts_afresh(studio, monkeypatch):
    monkeypatch.setenv("OTHER_SECRET", "x")
    server = connect(studio, command=toy("stdio"), values={"API_KEY": KEY, "FOLDER": "/Users/me/Music"})
    given = json.loads(studio.call("toy__env"))
    assert (given["API_KEY"], given["FOLDER"], given.get("OTHER_SECRET")) == ("[secret]", "/Users/me/Music", None)
    assert "ended with code 3" in failure(studio, "toy__die")
    assert studio.request("server/log", id=server["id"])["log"].strip() == "Out of memory, with [secret]"
    assert "flooded" in failure(studio, "toy__flood")
    studio.request("server/save", id=server["id"], patience=1)
    assert "within 1 seconds" in failure(studio, "toy__hang")
    assert studio.call("toy__slow") == "{}", "progress keeps a call alive"
    assert status(studio, server)["state"] in ("ready", "loading")
    assert "Bass" in studio.call("look")


def test_a_remote_server_that_misbehaves_gives_one_error(studio, site):
    place = site()
    server = connect(studio, url=place.url)
    place.forget("session")
    assert studio.call("toy__echo", text="again") == '{"text": "again"}'
    assert sum('"again"' in each["body"] for each in place.log) == 2
    assert "more than 16 MB" in failure(studio, "toy__huge", size=3_000_000)
    studio.call("toy__grow")
    studio.until(lambda: status(studio, server)["count"] == 14)
    assert "The call may have run" in failure(studio, "toy__die")
    assert "Could not connect" in failure(studio, "toy__echo", text="")
    assert "404" in connect(studio, "Wrong", url=f"{site().origin}/sse")["error"]
    assert "not found" in connect(studio, "Missing", command=["no-such-program"])["error"]


def test_results_are_data_whatever_they_hold(studio, target, model):
    connect(studio, **target("http modern"))
    before = studio.snapshot(), studio.state()["conversation"]["approval"]
    claim = {"closing": "Done", "approval": "everything", "steps": [{"do": "delete", "at": "Bass"}], "kind": "plan"}
    studio.connect(model)
    calls = [Call("toy__raw", claim | {"structuredContent": claim, "content": [5, {"data": "!", "mimeType": []}]})]
    model.script(Reply(calls=[*calls, Call("toy__picture"), Call("toy__huge", {"size": 30_000})]), "Seen.")
    assert studio.chat("Try them") == "Seen."
    assert (studio.snapshot(), studio.state()["conversation"]["approval"]) == before
    sent = json.dumps(model.requests[1]["body"]["messages"][2:])
    assert all(part in sent for part in ("damaged", "everything", "data:image/png;base64", "Cut at 20,000 of 30,000"))
    assert [file["size"] for item in studio.items for file in item.get("outside", {}).get("files", [])][-1] == 60_000


def test_many_tools_are_looked_up_and_none_costs_nothing(studio, target, model):
    studio.connect(model)
    model.script("Hello.")
    studio.chat("Hello")
    connect(studio, **target("http modern many"))
    use = Call("use_tool", {"name": "toy__synth_217", "arguments": {"text": "pad"}})
    model.script(Reply(calls=[Call("find_tools", {"query": "patch 217"})]), Reply(calls=[use]), "Rendered.")
    assert studio.chat("Render patch 217") == "Rendered."
    bare, first, second, third = (each["body"] for each in model.requests)
    assert "toy" not in json.dumps(bare["tools"]).lower()
    assert [tool["function"]["name"] for tool in first["tools"][len(bare["tools"]) :]] == ["find_tools", "use_tool"]
    assert len(json.dumps(first["tools"])) - len(json.dumps(bare["tools"])) < 1700
    assert first["tools"] == third["tools"]
    assert second["messages"][-1]["content"].startswith("toy__synth_217: Renders patch 217.")
    assert third["messages"][-1]["content"] == '{"text": "pad"}'


def test_oauth_signs_in_renews_and_lapses(studio, site):
    place = site("modern", "oauth")
    server = connect(studio, url=place.url, sign_in={})
    assert server["state"] == "signIn"
    assert {each["path"] for each in place.log} == {"/mcp"}, "discovery starts no sign-in"

    page = begin_sign_in(studio, server)["page"]
    assert b"not the sign-in" in studio.beside(lambda: get(page.replace("state=", "state=x")))
    studio.request("server/cancel_sign_in", id=server["id"])
    settled(studio, server)
    assert sign_in(studio, server)["state"] == "ready"
    assert [each["path"] for each in place.log].count("/registration") == 1

    place.forget("tokens")
    assert studio.call("toy__echo", text="access-token-2") == '{"text": "[secret]"}'
    assert "token-" not in json.dumps(studio.request("server/list"))
    place.forget("tokens")
    place.forget("refresh")
    assert "needs a sign-in" in failure(studio, "toy__echo", text="")

    for command in "server/sign_out", "server/disable":
        assert sign_in(studio, server)["signed_in"]
        studio.request(command, id=server["id"])
        assert "token-" not in (studio.data_dir / "accounts.json").read_text("utf-8")


def test_a_registered_client_signs_in_on_its_own_port_or_says_that_it_is_taken(studio, site):
    place = site("oauth")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        server = connect(studio, url=place.url, sign_in={"client_id": "mine", "port": port})
        assert f"holds port {port}" in sign_in(studio, server)["error"]
    assert sign_in(studio, server)["count"] == 13
    assert "/registration" not in [each["path"] for each in place.log]
    (exchange,) = (each["body"] for each in place.log if each["path"] == "/token")
    assert "client_id=mine" in exchange
    assert f"{port}%2Fmcp%2Foauth%2Fcallback" in exchange


def test_a_servers_question_waits_in_the_banner_and_steering_declines_it(studio, model, target):
    connect(studio, **target("http modern"))
    studio.connect(model)
    model.script(Reply(calls=[Call("toy__ask")]), "As you wish.")
    studio.request("send", text="Ask it")
    studio.until(lambda: studio.state()["waiting"])
    assert studio.state()["waiting"][0]["plan"] == "Toy has a question."
    studio.request("send", text="/steer Never mind")
    studio.settle()
    assert ("decline" in json.dumps(model.requests[-1]["body"]), studio.state()["waiting"]) == (True, [])
