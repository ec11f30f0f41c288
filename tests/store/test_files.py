import errno
import json
import os

import pytest

import fake_live
from LiveSmith.store.settings import read_settings
from tests.providers import Reply
from tests.shared_data import shared
from tests.studio import plan, step


def connect(live, model):
    live.use_model("anthropic", model.base_url, model.model, model.key)


def test_a_conversation_comes_back_with_its_set_and_goes_on(launch, model, tmp_path):
    song = shared("sets/Max Test.als")
    model.script(Reply("Noted.", thinking="Hm."), plan(step("set", "song", tempo=99)), "Still here.")
    with launch(song, data_dir=tmp_path) as live:
        connect(live, model)
        live.request("conversation/settings", scopes=["structure"], approval="low_risk")
        live.chat("Remember 低音 \ud83c")
        live.chat("Slower")
        before, token = live.state(), live.token
    with launch(song, data_dir=tmp_path) as live:
        after = live.state()
        assert (after["conversation"], live.token) == (before["conversation"], token)
        assert [item.get("text") for item in after["items"]] == [item.get("text") for item in before["items"]]
        assert [item["can_revert"] for item in after["items"] if item["kind"] == "plan"] == [False]
        assert live.chat("And now?") == "Still here."
        assert "Remember 低音" in json.dumps(model.requests[-1]["body"], ensure_ascii=False)
        live.open_set("demo", gap=0)
        live.until(lambda: live.state()["live"]["ready"])
        assert live.state()["items"] == []
        assert [each["set"] for each in live.request("conversation/list")["conversations"]] == ["Max Test"]


def test_a_plan_that_waited_when_live_quit_can_never_land(launch, model, tmp_path):
    model.script(plan(step("delete", "Bass")))
    with launch("demo", data_dir=tmp_path) as live:
        connect(live, model)
        live.request("send", text="Delete it")
        card = live.until(lambda: next((item for item in live.state()["items"] if item["kind"] == "plan"), None))
        conversation = live.state()["conversation"]["id"]
    with launch("demo", data_dir=tmp_path) as live:
        live.request("conversation/open", id=conversation)
        assert [item["state"] for item in live.state()["items"] if item["kind"] == "plan"] == ["cancelled"]
        with pytest.raises(fake_live.ApiError, match="no longer waiting"):
            live.request("plan/apply", id=card["id"])


def test_a_full_disk_refuses_the_message_and_harms_no_file(launch, model, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*") if path.suffix != ".log"}

    model.script("One.", "Two.")
    with launch(data_dir=tmp_path) as live:
        connect(live, model)
        live.chat("First")
        before, items = files(), live.state()["items"]
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            for command, body in (("send", {"text": "Second"}), ("settings", {"theme": "dark"})):
                with pytest.raises(fake_live.ApiError, match="No space left"):
                    live.request(command, **body)
        assert (files(), live.state()["items"], live.state()["settings"]["theme"]) == (before, items, "system")
        assert live.chat("Third") == "Two."
        assert "Second" not in json.dumps(model.requests[-1]["body"])
    assert json.loads((tmp_path / "settings.json").read_bytes())["theme"] == "system"


@pytest.mark.parametrize("content", [b'{"format": 1, "theme": ', b"[]", b"\xff\x00\x01", b'{"format": 1, "port": "x"}'])
def test_damaged_settings_are_kept_aside_and_reported(launch, tmp_path, content):
    (tmp_path / "settings.json").write_bytes(content)
    with launch(data_dir=tmp_path) as live:
        assert "could not be read" in live.state()["notices"][0]
    assert [path.read_bytes() for path in tmp_path.glob("settings.damaged-*")] == [content]


def test_settings_from_a_newer_version_are_never_overwritten(launch, tmp_path):
    (tmp_path / "settings.json").write_text('{"format": 99}')
    with launch(data_dir=tmp_path) as live:
        assert "newer Live Smith" in live.state()["notices"][0]
        with pytest.raises(fake_live.ApiError, match="newer Live Smith"):
            live.request("settings", theme="dark")
    assert (tmp_path / "settings.json").read_text() == '{"format": 99}'


def test_a_damaged_conversation_is_kept_and_the_others_still_open(launch, tmp_path):
    heading = '{"format": 1, "updated": 5, "title": "%s"}\n'
    item = '{"id": "1", "kind": "user", "text": "Hi"}\n'
    contents = {
        "good": heading % "Good" + item,
        "cut": heading % "Cut" + item[:9],
        "noise": "\0\0",
        "new": '{"format": 99}',
    }
    (tmp_path / "conversations").mkdir()
    for name, text in contents.items():
        (tmp_path / "conversations" / f"{name}.jsonl").write_text(text)
    with launch(data_dir=tmp_path) as live:
        assert len(live.request("conversation/list")["conversations"]) == 4
        for name, cause in (("cut", "damaged"), ("noise", "damaged"), ("new", "newer"), ("../settings", "no such")):
            with pytest.raises(fake_live.ApiError, match=cause):
                live.request("conversation/open", id=name)
        live.request("conversation/open", id="good")
        assert live.state()["items"][0]["text"] == "Hi"
    assert {path.stem: path.read_text() for path in (tmp_path / "conversations").iterdir()} == contents


def test_a_conversation_begun_before_the_first_save_belongs_to_the_saved_set(launch, model):
    song = shared("sets/Max Test.als")
    model.script("Hello.")
    with launch("demo") as live:
        connect(live, model)
        live.chat("Before saving")
        live.world.set.file_path = str(song)
        for set_file in (None, song):
            live.open_set(set_file, gap=0)
            live.until(lambda: live.state()["live"]["ready"])
        assert live.state()["items"][0]["text"] == "Before saving"


def test_saving_one_setting_keeps_what_a_second_live_has_saved(launch, tmp_path):
    path, theirs = tmp_path / "settings.json", [{"api_key": "theirs"}]
    with launch(data_dir=tmp_path) as live:
        live.state()
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"profiles": theirs}))
        live.request("settings", theme="dark")
    stored = json.loads(path.read_bytes())
    assert (stored["profiles"], stored["theme"]) == (theirs, "dark")


def test_changing_a_list_keeps_what_a_second_live_has_added_to_it_and_revoked(launch, tmp_path):
    path, client = tmp_path / "settings.json", {"id": "c1", "name": "Theirs", "token": "t" * 32}
    service = {"id": "s1", "provider": "mureka", "name": "Theirs", "api_key": "their-paid-key"}
    with launch(data_dir=tmp_path) as live:
        live.request("settings", mcp=True)
        live.request("mcp/add", name="Revoked over there")
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"connections": [service], "mcp_clients": [client]}))
        live.request("service/save", provider="lalal", name="Ours", api_key="our-own-key")
        live.request("mcp/add", name="Ours")
    stored = json.loads(path.read_bytes())
    for name in ("connections", "mcp_clients"):
        assert [each["name"] for each in stored[name]] == ["Theirs", "Ours"]


def test_the_settings_of_the_first_format_still_open_with_their_keys(tmp_path):
    written = {"format": 1, "token": "t" * 48, "port": 47120, "open_at_start": True, "theme": "dark"}
    written |= {"language": "system", "follow_up": "queue", "shortcuts": ["brief"], "meter": True, "instructions": ""}
    written |= {"proxy": "none", "proxy_url": "", "connections": [], "mcp": False, "mcp_clients": []}
    (tmp_path / "settings.json").write_text(json.dumps(written | {"profiles": [{"api_key": "sk-kept"}]}))
    assert read_settings(tmp_path).secrets == ["t" * 48, "sk-kept"]


@pytest.mark.parametrize("skills", [[], {"dub": None}, {"dub": {"description": "", "body": 7}}])
def test_skills_of_the_wrong_shape_are_kept_aside_and_the_built_in_ones_still_work(launch, tmp_path, skills):
    (tmp_path / "skills.json").write_text(json.dumps({"format": 1, "skills": skills}))
    with launch(data_dir=tmp_path) as live:
        assert {each["source"] for each in live.request("skill/list")["skills"]} == {"built_in"}
    assert len(list(tmp_path.glob("skills.damaged-*.json"))) == 1
