"""`livesmith mcp`, as a child process started from the configuration that Settings shows."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from queue import Queue
from urllib.parse import urlsplit

import pytest

from LiveSmith.cli.main import main
from tests.guest import MODERN, Guest, officially
from tests.studio import step

FASTER = {"steps": [step("set", "song", tempo=150)]}


def configuration(live, guest, classic=False):
    snippets = live.request("mcp/setup", id=guest.id, classic=classic)["snippets"]
    return json.loads(snippets[0]["text"])["mcpServers"]["live-smith"]


class Bridge:
    def __init__(self, process):
        self.process, self.messages = process, Queue()
        threading.Thread(target=lambda: [self.messages.put(json.loads(m)) for m in process.stdout], daemon=True).start()

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, method, number=1, **params):
        identity = {"id": number} if number else {}
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **identity}).encode())

    def read(self, live=None):
        if live:
            live.until(lambda: not self.messages.empty())
        return self.messages.get(timeout=20)

    def call(self, tool, arguments=(), live=None):
        self.send("tools/call", name=tool, arguments=dict(arguments))
        return self.outcome(live)

    def outcome(self, live=None):
        result = self.read(live)["result"]
        return result["content"][0]["text"], result["isError"]


@contextmanager
def bridged(entry, *flags, **variables):
    command, environment = [entry["command"], *entry["args"], *flags], os.environ | entry["env"] | variables
    with subprocess.Popen(command, env=environment, cwd="/", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Bridge(process)
            process.stdin.close()
            assert process.wait(10) == 0
        finally:
            process.kill()


@contextmanager
def free_of(url):
    """Holds a port that Live has left, so that the bridge's call can reach nothing else there."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        with suppress(OSError):
            holder.bind(("127.0.0.1", urlsplit(url).port))
        yield holder


def test_the_official_client_works_over_stdio_in_both_revisions(launch):
    from mcp import StdioServerParameters

    with launch() as live:
        guest = Guest(live, approval="everything")

        async def modern(client):
            assert client.protocol_version == MODERN
            assert len((await client.list_prompts()).prompts) == 4
            await client.call_tool("apply", {"steps": [step("set", "track 1", name="Größe")]})
            return (await client.call_tool("look")).content[0].text

        async def legacy(client):
            assert client.protocol_version == "2025-11-25"
            assert len((await client.list_tools()).tools) == 23 + 1
            assert (await client.call_tool("get_track_info", {"track_index": 9})).is_error
            return (await client.call_tool("get_track_info", {"track_index": 0})).content[0].text

        for work, mode in [(modern, "auto"), (legacy, "legacy")]:
            server = StdioServerParameters(**configuration(live, guest, classic=work is legacy))
            assert "Größe" in officially(live, lambda server=server: server, work, mode=mode)


def test_it_passes_on_progress_cancellation_and_refusals(launch, monkeypatch):
    with launch() as live:
        guest = Guest(live)
        entry = configuration(live, guest)
        with bridged(entry) as bridge:
            bridge.send("tools/call", 5, name="apply", arguments=FASTER, _meta={"progressToken": "mine"})
            progress = bridge.read(live)["params"]
            assert (progress["progressToken"], "approval" in progress["message"]) == ("mine", True)
            assert not bridge.call("look", live=live)[1]
            bridge.send("notifications/cancelled", None, requestId=5)
            live.until(lambda: not live.state()["waiting"])
            bridge.send("tools/call", 6, name="apply", arguments=FASTER)
            live.until(lambda: live.state()["waiting"])
        live.until(lambda: not live.state()["waiting"])
        assert [item["state"] for item in guest.show()["items"] if item["kind"] == "plan"] == ["cancelled"] * 2
        with bridged(entry, "--wait", "0.2") as bridge:
            assert "within 0.2 s" in bridge.call("apply", FASTER, live)[0]
            monkeypatch.setattr(sys.modules["LiveSmith.api.mcp.endpoint"], "__version__", "9.9.9")
            assert "and Live runs 9.9.9. Install the same version" in bridge.call("look", live=live)[0]
            live.request("mcp/revoke", id=guest.id)
            assert "revoked" in bridge.call("look", live=live)[0]
        assert live.song.tempo == 120


def test_it_outlasts_live_starts_it_when_asked_and_finds_its_new_port(launch, tmp_path):
    with launch(data_dir=tmp_path / "data") as live:
        entry, old_url = configuration(live, Guest(live)), live.url
    song, opened, running = tmp_path / "My Song.als", tmp_path / "opened", tmp_path / "running"
    song.touch()
    for name, script in {"xdg-open": f'echo "$1" > "{opened}"', "pgrep": f'test -e "{running}"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (tmp_path / name).chmod(0o755)
    with free_of(old_url), bridged(entry, PATH=str(tmp_path)) as bridge:
        bridge.write(b"{oops")
        assert bridge.read()["error"]["code"] == -32700
        bridge.send("tools/list")
        assert {"look", "apply", "start_live"} <= {tool["name"] for tool in bridge.read()["result"]["tools"]}
        assert bridge.call("look")[0].startswith("Live is closed")
        assert "full path" in bridge.call("start_live", {"path": "My Song.als"})[0]
        if sys.platform != "linux":
            pytest.skip("Elsewhere the system's opener cannot be replaced.")
        with bridged(entry, PATH=str(tmp_path), LIVESMITH_TOKEN="unknown") as stranger:
            assert "revoked" in stranger.call("start_live", {"path": str(song)})[0]
        running.touch()
        assert "Live is running, but" in bridge.call("start_live", {"path": str(song)})[0]
        assert not opened.exists()
        running.unlink()
        bridge.send("tools/call", name="start_live", arguments={"path": str(song)})
        with launch(script=None) as system:
            system.until(opened.exists)
        with launch("demo", data_dir=tmp_path / "data") as live:
            text, is_error = bridge.outcome(live)
            assert (is_error, "Bass" in text, live.url != old_url) == (False, True, True)
            assert opened.read_text(encoding="utf-8") == f"{song}\n"
            assert "running already" in bridge.call("start_live", {"path": str(song)}, live)[0]


def test_without_a_token_it_says_where_to_get_one(monkeypatch, capsys):
    monkeypatch.delenv("LIVESMITH_TOKEN", raising=False)
    assert main(["mcp"]) == 2
    assert "Settings" in capsys.readouterr().err
