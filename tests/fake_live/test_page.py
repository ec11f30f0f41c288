import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from fake_live import ApiError
from tests.child_live import ROOT, child_live
from tests.chromium import launch
from tests.scripts import write_script


@pytest.fixture(scope="module")
def running():
    with child_live("--no-script") as live:
        yield live


@pytest.fixture
def live(running):
    running.user("reopen", gap=0)
    return running


def first_midi_clip(live):
    tracks = enumerate(live.set()["tracks"])
    return next((n, slot) for n, track in tracks for slot, clip in enumerate(track["slots"]) if clip and clip["midi"])


def test_selecting_a_clip_shows_its_notes(live):
    track, slot = first_midi_clip(live)
    live.user("select", track=live.set()["tracks"][track]["name"], slot=slot)
    assert live.set()["selection"] == {"track": track, "scene": slot}
    assert live.set()["clip"]["notes"] == live.notes(track, slot=slot) != []


def test_the_users_rename_is_undone_and_redone(live):
    def name():
        return live.set()["tracks"][0]["name"]

    before = name()
    live.user("rename", track=0, name="Mine")
    live.user("undo")
    assert name() == before
    live.user("redo")
    assert name() == "Mine"


def test_the_set_is_sent_only_when_it_has_changed(live):
    live.user("play")
    while not (news := live.user("set"))["transport"]["position"]:
        pass
    assert live.user("set", revision=news["revision"])["set"] is None
    live.user("rename", track=0, name="Mine")
    assert live.user("set", revision=news["revision"])["set"]["tracks"][0]["name"] == "Mine"


@pytest.mark.parametrize(
    ("command", "body", "cause"),
    [
        ("select", {"track": -1}, "no track -1"),
        ("select", {"track": "Nobody"}, "0 tracks are called"),
        ("clip", {"track": 0, "slot": 99}, "no slot 99"),
        ("rename", {"track": 0}, "name"),
        ("_track", {"track": 0}, "no command"),
    ],
)
def test_a_bad_command_names_its_cause(running, command, body, cause):
    with pytest.raises(ApiError, match=cause):
        running.user(command, **body)


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/set", {}, 200),
        ("/api/set", {"Authorization": "Bearer wröng"}, 401),
        ("/api/set", {"Origin": "https://example.com"}, 403),
        ("/api/set", {"Host": "example.com"}, 403),
        ("/api/set", {"Content-Length": "99999999"}, 413),
        ("/../server.py", {}, 404),
    ],
)
def test_only_the_page_itself_is_answered(running, path, headers, status):
    address = urlsplit(running.page_url)
    headers = {"Authorization": f"Bearer {address.fragment.removeprefix('token=')}", **headers}
    with socket.create_connection((address.hostname, address.port)), closing(HTTPConnection(address.netloc)) as client:
        client.request("POST" if "api" in path else "GET", path, headers=headers)
        assert client.getresponse().status == status


def test_a_visitor_clicks_in_the_set_and_sees_it_change(live):
    track, slot = first_midi_clip(live)
    with sync_playwright() as playwright:
        page, errors = launch(playwright).new_page(), []
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(live.page_url)
        page.locator(f"""[data-place='{{"track":{track},"slot":{slot}}}']""").click()
        expect(page.locator("#clip .note")).to_have_count(len(live.notes(track, slot=slot)))
        assert "token" not in page.url

        live.user("rename", track=track, name="<b>Bold</b>")
        renamed = page.locator("#session .title", has_text="<b>Bold</b>")
        expect(renamed).to_be_visible()
        expect(page.locator("#session .clip:focus")).to_have_count(1)
        page.get_by_role("button", name="Undo").click()
        expect(renamed).to_have_count(0)

        page.locator("#arrangement .clip").last.click()
        expect(page.locator("#arrangement .clip").last).to_have_attribute("aria-pressed", "true")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(page.locator("#position")).not_to_have_text("1. 1")
        assert errors == []


def test_ctrl_c_disconnects_another_persons_script(tmp_path, capfd):
    source = """
        from _Framework.ControlSurface import ControlSurface

        class create_instance(ControlSurface):
            def disconnect(self):
                self.log_message("Goodbye")
    """
    with child_live("--script", write_script(tmp_path, source=source), "--live", "12.1", "--host", "lean") as live:
        assert (live.window_url, live.user("set")["live"][:4]) == ("", "12.1")
        live.process.send_signal(signal.SIGINT)
        assert live.process.wait(10) == 0
    assert capfd.readouterr().err == "(create_instance) Goodbye\n"


def test_a_bad_set_gets_one_line(tmp_path):
    (tmp_path / "Song.als").write_text("not a Set", encoding="utf-8")
    command = [sys.executable, "-m", "fake_live", tmp_path / "Song.als", "--no-browser", "--data", tmp_path]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=False)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (1, "", 1)
    assert "Song.als" in ended.stderr


def test_the_command_line_hosts_a_plain_class_with_a_quirk(tmp_path, capfd):
    source = """
        import Live

        class create_instance:
            def __init__(self, c_instance):
                clip = c_instance.song().create_midi_track(-1).clip_slots[0].create_clip(4.0)
                c_instance.log_message(str(list(clip.add_new_notes([Live.Clip.MidiNoteSpecification(60, 0, 1)]))))

            def __getattr__(self, name):
                return lambda *_: None
    """
    quirks = "--quirk", "note_lists", "--quirk", "browser_reads=inf"
    with child_live("--script", write_script(tmp_path, source=source), *quirks) as live:
        live.process.send_signal(signal.SIGINT)
        assert live.process.wait(10) == 0
    assert capfd.readouterr().err == "[1]\n"
