"""The script's life inside Live."""

import ast
import json
import os
import shutil
import socket
import stat
import sys
import threading

import pytest

import fake_live
from tests.shared_data import ROOT
from tests.studio import VERSIONS, Studio, plan, step


@pytest.mark.parametrize("host", ["full", "lean"])
@pytest.mark.parametrize("version", VERSIONS)
def test_a_request_becomes_notes_in_one_model_call_and_one_undo_removes_them(launch, model, version, host):
    with launch(version=version, host=host) as live:
        studio = Studio(live, "demo")
        before = studio.snapshot()
        model.script(plan(step("add_clip", "Bass/@33", notes="1| A0/2 C1/2"), reply="A bass line."))
        studio.connect(model)
        assert studio.chat("A bass line at the end").startswith("A bass line.")
        assert studio.notes(list(studio.track("Bass").arrangement_clips)[-1]) == [(33, 0, 2), (36, 2, 2)]
        assert len(model.requests) == 1
        live.song.undo()
        assert studio.snapshot() == before
        assert studio.faults == []


@pytest.mark.parametrize("version", ["11.3", "12.0"])
def test_an_old_live_gets_one_message_and_nothing_else(launch, version):
    with launch(version=version) as live:
        live.tick(30)
        assert live.messages == [f"Live Smith needs Live 12.1 or later, and this is Live {version}."]
        assert not list(live.data_dir.iterdir())
        assert live.errors == []


@pytest.mark.parametrize("name", ["__init__.py", "host/__init__.py", "host/surface.py"])
def test_what_an_old_live_loads_is_python_3_7(name):
    assert ast.parse((ROOT / "LiveSmith" / name).read_text(encoding="utf-8"), feature_version=(3, 7)).body


def test_a_folder_without_its_vendored_packages_says_so(launch, tmp_path):
    shutil.copytree(ROOT / "LiveSmith", tmp_path / "LiveSmith", ignore=shutil.ignore_patterns("_vendor"))
    with launch(script=tmp_path / "LiveSmith") as live:
        assert "Install it again" in live.until(lambda: live.messages)[0]


def test_the_window_keeps_its_address_across_a_set_change_and_a_pending_plan_is_dropped(launch):
    with launch() as live:
        studio, address = Studio(live, "demo"), (live.url, live.token)
        with studio.proposing(step("set", "Bass", mute=True)) as answer:
            card = studio.card
            live.open_set(None, gap=0)
            assert answer() == {"text": "Stopped.", "is_error": True, "item": ""}
        live.until(lambda: live.state()["live"]["ready"])
        with pytest.raises(fake_live.ApiError):
            live.request("plan/apply", id=card["id"])
        assert (live.url, live.token) == address
        assert "1-MIDI" in live.call("look")
        assert studio.faults == []


def test_a_set_change_stops_a_running_plan_and_leaves_the_new_set_alone(launch):
    with launch() as live:
        studio = Studio(live, "demo")
        with studio.proposing(*[step("add_track", name=f"T{n}") for n in range(120)]) as answer:
            conversation = studio.state()["conversation"]["id"]
            studio.approve()
            live.until(lambda: len(live.song.tracks) > 10)
            live.open_set(None, gap=0)
            fresh = live.world.snapshot()
            assert answer()["is_error"]
        assert studio.snapshot() == fresh
        live.request("conversation/open", id=conversation)
        assert studio.card["state"] == "partial"
        assert "The Set was closed while the plan ran" in studio.card["message"]


def test_a_second_slot_shares_the_one_app(launch):
    with launch("demo") as live:
        url = live.url
        live.add_slot()
        assert "already running" in live.messages[-1]
        assert len(live.world.timers) == 1
        live.remove_slot(live.slots[0])
        assert "Bass" in live.call("look")
        assert live.url == url


def test_a_dead_timer_is_restarted(launch):
    with launch("demo") as live:
        live.call("look")
        live.kill_timer()
        assert "Bass" in live.call("look")
        assert len(live.world.timers) == 1


def test_a_taken_port_is_left_for_another_and_the_user_is_told(launch):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with launch(env={"LIVESMITH_PORT": str(port)}) as live:
            assert f":{port}/" not in live.url
            assert f"Another program holds port {port}" in live.state()["notices"][0]
            assert "moved to port" in live.messages[-1]
            assert live.url in (live.data_dir / "Open Live Smith.html").read_text(encoding="utf-8")


def test_a_fault_in_a_task_is_logged_without_secrets_and_the_next_request_works(launch, model, monkeypatch):
    with launch() as live:
        studio = Studio(live, "demo")
        studio.connect(model)

        async def broken(*_):
            raise KeyError(model.key + live.token)

        with monkeypatch.context() as patch:
            patch.setattr("LiveSmith.agent.chat.requests.converse", broken)
            with pytest.raises(fake_live.ChatError, match="fault of its own"):
                live.chat("Hello")
        log = live.until(lambda: studio.faults)[0]
        assert "KeyError: '[secret][secret]'" in log
        model.script("Hello again.")
        assert live.chat("Hello") == "Hello again."
        assert any("KeyError" in check["detail"] for check in live.request("doctor")["checks"])


def recorder(tmp_path):
    """A BROWSER that notes the address that it was given."""
    code = f"import sys; open({str(tmp_path / 'opened')!r}, 'a').write(sys.argv[1])"
    (tmp_path / "browser.py").write_text(code, encoding="utf-8")
    return {"BROWSER": f'"{sys.executable}" "{tmp_path / "browser.py"}"'}


def test_the_window_opens_by_itself_with_a_ticket_that_works_once(launch, tmp_path):
    opened = tmp_path / "opened"
    with launch(env=recorder(tmp_path)) as live:
        url = live.until(lambda: opened.exists() and opened.read_text())
        assert live.token not in url
        ticket = url.removeprefix(f"{live.url}#ticket=")
        assert live.request("ticket", ticket=ticket) == {"token": live.token}
        with pytest.raises(fake_live.ApiError, match="401"):
            live.request("ticket", ticket=ticket)


def test_a_setting_keeps_the_window_shut(launch, tmp_path):
    with launch(data_dir=tmp_path / "data") as live:
        live.request("settings", open_at_start=False)
    with launch(data_dir=tmp_path / "data", env=recorder(tmp_path), pace="real") as live:
        assert live.state()["settings"]["open_at_start"] is False
        live.tick(40)
    assert not (tmp_path / "opened").exists()


def test_nothing_is_contacted_but_the_provider_that_the_user_connected(launch, model):
    contacted, children = set(), []
    watching = [True]

    def audit(event, arguments):
        if watching and event == "socket.connect":
            contacted.add(arguments[1][:2])
        elif watching and event == "socket.getaddrinfo":
            contacted.add((os.fsdecode(arguments[0]), arguments[1]))
        elif watching and event == "subprocess.Popen":
            children.append(arguments[1])

    sys.addaudithook(audit)
    try:
        with launch(host="full") as live:
            studio = Studio(live, "demo")
            own = ("127.0.0.1", int(live.url.rsplit(":", 1)[1].strip("/")))
            live.tick(100)
            assert contacted == {own}
            studio.connect(model)
            model.script(plan(step("set", "Bass", mute=True)))
            live.chat("Mute the bass")
            live.request("doctor")
    finally:
        watching.clear()
    assert contacted == {own, ("127.0.0.1", model.port)}
    others = [command for command in children if str(ROOT / "LiveSmith" / "helper" / "start.py") not in command]
    assert len(others) <= 1  # The stand-in for a browser.


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps %APPDATA% private by its own means")
def test_every_file_is_its_owners_alone_and_only_the_settings_hold_the_key(launch, model, tmp_path):
    data = tmp_path / "new" / "data"
    with launch("demo", data_dir=data) as live:
        live.use_model("chat", model.base_url, model.model, model.key)
        model.script(plan(step("set", "Bass", mute=True)))
        (tmp_path / "lyrics.txt").write_text("Unreleased")
        live.attach(tmp_path / "lyrics.txt")
        live.chat("Mute the bass")
        shown = json.dumps([live.state(), live.request("doctor"), live.log, live.messages, repr(live.world.snapshot())])
    files = [path for path in data.rglob("*") if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}
    assert {stat.S_IMODE(path.stat().st_mode) for path in (data, data / "conversations")} == {0o700}
    assert [path.name for path in files if model.key in path.read_text(encoding="utf-8")] == ["settings.json"]
    assert model.key not in shown


def test_quitting_leaves_no_listener_thread_or_open_port(launch):
    with launch("demo") as live:
        live.call("look")
        port = int(live.url.rsplit(":", 1)[1].strip("/"))
        assert live.listener_count == 0
    for thread in threading.enumerate():
        if thread.name.startswith("LiveSmith"):
            thread.join(10)
            assert not thread.is_alive()
    with socket.create_server(("127.0.0.1", port)):
        pass


def test_the_script_imports_no_standard_module_with_a_native_part_that_live_is_not_known_to_have():
    unknown = {"array", "bz2", "csv", "decimal", "fractions", "lzma", "secrets", "statistics", "webbrowser"}
    inside_live = [
        path for path in (ROOT / "LiveSmith").rglob("*.py") if not {"_vendor", "cli", "helper"} & set(path.parts)
    ]
    imported = {
        name.partition(".")[0]
        for path in inside_live
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)
        for name in ([alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module])
    }
    assert "json" in imported
    assert imported & unknown == set()
