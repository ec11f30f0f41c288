"""The harness against Live Smith itself, with the relay as its model."""

import json
import shlex
import sys
import time

import pytest

import fake_live
from tests.child_live import child_live


@pytest.fixture
def live():
    with fake_live.launch(pace="fast") as live:
        yield live


def reply(folder, number, **content):
    (folder / f"{number:03}.reply.json").write_text(json.dumps(content), encoding="utf-8")


def test_a_refused_command_raises_with_its_status_and_text(live):
    with pytest.raises(fake_live.ApiError) as refused:
        live.request("send", text="Hello")
    assert refused.value.status == 409
    assert "model" in refused.value.text


def test_a_tool_gives_its_text_or_raises(live):
    assert "1-MIDI" in live.call("look")
    with pytest.raises(fake_live.ToolError, match="juggle"):
        live.call("juggle")


def test_commands_work_from_beside_live_too(live):
    assert live.beside(live.state)["live"]["version"].startswith("12.4")


def test_a_data_folder_used_before_gives_the_new_address(tmp_path):
    (tmp_path / "server.json").write_text('{"url": "stale", "token": "stale"}', encoding="utf-8")
    with fake_live.launch(data_dir=tmp_path, pace="fast") as live:
        assert live.state()["conversation"]["busy"] is False


@pytest.mark.parametrize("host", ["full", "lean"])
def test_a_chat_through_the_relay_approves_its_plan(tmp_path, host):
    with fake_live.Relay(tmp_path) as relay, fake_live.launch(host=host) as live:
        reply(
            tmp_path,
            1,
            tool_calls=[{"name": "apply", "arguments": {"steps": [{"do": "set", "at": "song", "tempo": 96}]}}],
        )
        reply(tmp_path, 2, text="Slower now.")
        live.use_model("chat", relay.url, "relay")
        assert live.chat("Slow it down") == "Slower now."
        assert live.song.tempo == 96
    assert "Slow it down" in (tmp_path / "001.request.md").read_text(encoding="utf-8")


def test_a_chat_that_fails_raises_its_notice(live, tmp_path):
    with fake_live.Relay(tmp_path) as relay:
        live.use_model("responses", relay.url, "relay")
        with pytest.raises(fake_live.ChatError, match="speaks Chat Completions"):
            live.chat("Hello")


def test_the_command_line_saves_the_relay_and_opens_both_pages(tmp_path):
    opened = tmp_path / "opened"
    opened.touch()
    browser = shlex.join([sys.executable, "-c", f"import sys; print(sys.argv[1], file=open({str(opened)!r}, 'a'))"])
    with child_live("--relay", tmp_path / "relay", env={"BROWSER": f"{browser} %s"}) as live:
        assert live.request("state")["profile"]["model"] == "relay"
        deadline = time.monotonic() + 10
        while len(urls := opened.read_text(encoding="utf-8").split()) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
    assert sorted(url.split("#")[0] for url in urls) == sorted([live.url, live.page_url.split("#")[0]])
