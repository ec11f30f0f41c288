import json
import socket
import subprocess
import sys
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import fake_live
from LiveSmith import __version__
from LiveSmith.cli import doctor as command
from LiveSmith.host import doctor
from LiveSmith.host.doctor import Check
from tests.loopback import serving
from tests.providers import Provider

TOKEN = "t0ken-of-this-install"


def note_start(computer, port, version=__version__):
    noted = {"version": version, "url": f"http://127.0.0.1:{port}/", "token": TOKEN}
    (computer.data / "server.json").write_text(json.dumps(noted), encoding="utf-8")


@pytest.fixture
def script():
    """Stands in for a script of any version, or for another program on its port."""

    class Answer(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked = (self.path, self.headers["Authorization"], self.rfile.read(2))
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + server.answer)

    with serving(HTTPServer(("127.0.0.1", 0), Answer)) as server:
        server.answer = b'{"checks": [{"name": "Tick rate", "ok": true, "detail": "Fine."}]}'
        yield server


def test_a_good_install_passes_with_live_closed(computer):
    computer.live()
    computer.run("install")
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        note_start(computer, bound_but_deaf.getsockname()[1])
        status, said = computer.run("doctor")
    assert status == 0
    assert "is in ~/Music/Ableton/User Library/Remote Scripts/LiveSmith" in said.replace("\\", "/")
    assert "ok   Live: Live 12.4.1" in said
    assert "note Running script: None answered" in said


@pytest.mark.parametrize(
    ("place", "complaint"),
    [
        ("Elsewhere", "is not in"),
        ("SSD/User Library/Remote Scripts/LiveSmith", "Version 0.0.1 is in"),
        ("SSD/User Library/Remote Scripts/LiveSmith/LiveSmith", "nested too deep"),
        ("SSD/User Library/Remote Scripts/LiveSmith 2", "Move it to"),
        ("SSD/User Library/Remote Scripts/live-smith-main/LiveSmith", "Move it to"),
        ("SSD/User Library/MIDI Remote Scripts/LiveSmith", "Move it to"),
        ("SSD/User Library/LiveSmith", "Move it to"),
        ("SSD/Remote Scripts/LiveSmith", "Move it to"),
        ("Music/Ableton/User Library/Remote Scripts/LiveSmith", "Move it to"),
        ("Library/Preferences/Ableton/Live 12.4.1/User Remote Scripts/LiveSmith", "Move it to"),
    ],
)
def test_it_names_what_is_wrong_with_the_folder(computer, place, complaint):
    computer.live(parent="SSD")
    computer.copy(computer.home / place)
    status, said = computer.run("doctor")
    (line,) = (line for line in said.splitlines() if line.startswith("FAIL"))
    assert (status, complaint in line) == (1, True)


def test_it_names_a_file_that_did_not_arrive(computer):
    target = computer.live()
    computer.run("install")
    (target / "_vendor/h11/_state.py").unlink()
    assert "FAIL Files: 1 missing, such as _vendor/h11/_state.py" in computer.run("doctor")[1]


def test_inside_live_an_update_on_disk_asks_for_a_restart(computer):
    target = computer.copy(computer.live(), __version__)
    assert doctor.check_running_folder(target).ok is True
    computer.copy(target, "99.0")
    check = doctor.check_running_folder(target)
    assert (check.ok, check.detail.endswith("Restart Live.")) == (False, True)
    other = computer.copy(computer.home / "MIDI Remote Scripts/LiveSmith", __version__)
    assert f"Remove {other}" in doctor.check_running_folder(other).detail
    assert doctor.check_running_folder(computer.copy(computer.home / "clone/LiveSmith", __version__)).ok is True


@pytest.mark.parametrize(("host", "modules"), [("full", "All there"), ("lean", "This Live has no ssl")])
def test_the_command_examines_the_installed_script_in_live_and_notices_an_update(computer, host, modules):
    target = computer.live()
    computer.run("install")

    def examine(live):
        ask = [sys.executable, "-Xutf8", "-c", "from LiveSmith.cli.main import main; main(['doctor'])"]
        with subprocess.Popen(ask, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, encoding="utf-8") as asking:
            while asking.poll() is None:
                live.tick()
            return asking.stdout.read()

    with fake_live.launch(host=host, data_dir=computer.data, script=target) as live:
        token, before = live.token, examine(live)
        computer.copy(target, "99.0")
        after = examine(live)
    assert f"ok   Running script: Version {__version__} answered" in before
    assert f"ok   Modules: {modules}" in before
    assert (token in before, computer.home.name in before) == (False, False)
    assert f"FAIL Folder: Version {__version__} is running, but 99.0 is in" in after


@pytest.mark.parametrize(
    ("version", "verdict"), [(__version__, "ok   Running script"), ("0.0.1", "restart Live"), ("99.0", "Update this")]
)
def test_it_asks_the_running_script_and_compares_versions(computer, script, version, verdict):
    note_start(computer, script.server_port, version)
    said = computer.run("doctor")[1]
    assert script.asked == ("/api/doctor", f"Bearer {TOKEN}", b"{}")
    assert "ok   Tick rate: Fine." in said
    assert verdict in next(line for line in said.splitlines() if "Running script" in line)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [(b"<html>", "Another program"), (b"[]", "Another program"), (b'{"error": "No such command."}', "Restart Live")],
)
def test_a_strange_answer_is_explained_and_the_local_checks_go_on(computer, script, answer, verdict):
    script.answer = answer
    note_start(computer, script.server_port)
    said = computer.run("doctor")[1]
    assert (verdict in said, "Live's log" in said) == (True, True)


def test_it_does_not_wait_for_ever_on_a_stalled_live(computer, monkeypatch):
    monkeypatch.setattr(command, "PATIENCE", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as stalled:
        note_start(computer, stalled.getsockname()[1])
        assert "FAIL Running script: No answer in 0.05 s" in computer.run("doctor")[1]


def test_with_live_closed_it_verifies_the_provider_and_keeps_the_key_to_itself(computer, monkeypatch):
    key = "a-key-of-no-known-shape"
    (computer.data / "livesmith.log").write_text(f"2020-01-01T00:00:00 ERROR sent {key}", encoding="utf-8")
    with Provider([], tls=True, key=key) as provider:
        profile = {"protocol": "chat", "base_url": provider.base_url, "model": provider.model, "api_key": key}
        (computer.data / "settings.json").write_text(json.dumps({"format": 1, "profiles": [profile]}), encoding="utf-8")
        untrusted = computer.run("doctor")[1]
        monkeypatch.setenv("SSL_CERT_FILE", str(provider.ca_file))
        trusted = computer.run("doctor")[1]
        assert key not in untrusted + trusted + repr(provider.requests)
    assert "certificate" in untrusted.partition("FAIL Provider:")[2]
    assert "ok   Provider: Verified the certificate" in trusted


@pytest.mark.parametrize(
    ("stored", "verdict"),
    [(b"{", "FAIL Settings"), (b'{"format": 99}', "newer"), (b'{"format": 1, "profiles": [{}]}', "FAIL Provider")],
)
def test_settings_that_cannot_be_used_are_named_and_left_as_they_are(computer, stored, verdict):
    (computer.data / "settings.json").write_bytes(stored)
    assert verdict in computer.run("doctor")[1]
    assert (computer.data / "settings.json").read_bytes() == stored


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"version": 1, "url": "http://x:y/", "token": 2}'])
def test_a_damaged_server_file_counts_as_not_running(computer, damage):
    (computer.data / "server.json").write_bytes(damage)
    assert "None answered" in computer.run("doctor")[1]


@pytest.mark.parametrize(("version", "ok"), [("11.3.43", False), ("12.0.25", False), ("12.1", True), ("12.10b2", True)])
def test_live_must_be_new_enough(version, ok):
    assert doctor.check_live_version(version).ok is ok


@pytest.mark.parametrize("module", ["selectors", "LiveSmith._vendor.urllib3"])
def test_a_missing_module_is_named(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    check = doctor.check_modules()
    assert (check.ok, module.rpartition(".")[2] in check.detail) == (False, True)


@pytest.mark.parametrize(("intervals", "ok"), [([], None), ([0.034] * 9 + [3.0], True), ([0.1] * 10, False)])
def test_a_stopped_timer_fails_the_tick_rate_and_one_stall_does_not(intervals, ok):
    assert doctor.check_tick_rate(intervals).ok is ok


@pytest.mark.parametrize(("days_ago", "ok"), [(0, False), (3, None)])
def test_the_last_error_of_our_log_is_shown_with_its_cause(tmp_path, days_ago, ok):
    when = (datetime.now() - timedelta(days_ago)).isoformat()
    log = tmp_path / "log"
    lines = [
        f"{when} ERROR first",
        f"{when} ERROR send failed",
        "Traceback:",
        "KeyError: 'é'",
        f"{when} INFO an ERROR no",
    ]
    log.write_text("\r\n".join(lines), encoding="utf-8")
    assert doctor.check_own_log(log) == Check("Log", ok, f"{when} send failed\nTraceback:\nKeyError: 'é'")


def test_lives_log_gives_our_import_error_from_its_last_run_only(computer):
    def failure(folder, error):
        lines = ["Traceback (most recent call last):", f'  File "Remote Scripts/{folder}/__init__.py", line 3', error]
        return "".join(f"2026-11-02T23:31:00.000001: error: RemoteScriptError: {line}\r\n\r\n" for line in lines)

    log, start = computer.preferences() / "Log.txt", "2026-11-02T23:30:00.000001: info: Started: Live 12.4.1\r\n"
    text = start + failure("LiveSmith", "ImportError: no zlib") + failure("Push", "ValueError")
    log.write_bytes(b"\xff" + text.encode())
    check = doctor.check_live_log()
    assert (check.ok, check.detail.splitlines()[-1]) == (False, "ImportError: no zlib")
    log.write_bytes((text + start + failure("Push", "ValueError")).encode())
    assert doctor.check_live_log().ok is True


def test_a_script_that_could_not_start_is_explained_from_lives_log(computer):
    target = computer.live()
    computer.run("install")
    (target / "app.py").unlink()
    with fake_live.launch(script=target) as live:
        live.until(lambda: live.log)
        (computer.preferences() / "Log.txt").write_text("\n".join(live.log), encoding="utf-8")
    assert "No module named 'LiveSmith.app'" in computer.run("doctor")[1].partition("FAIL Live's log")[2]


@pytest.mark.parametrize(
    ("detail", "shown"),
    [
        ("key (a+b)/c= refused", "key [hidden] refused"),
        ("Bearer former-key, /#token=abc-1 sk-ant-0123456789", "Bearer [hidden] /#token=[hidden] [hidden]"),
        ("via http://zoe:pa@ss@proxy.test/x", "via http://[hidden]@proxy.test/x"),
        (r"C:\Users\Zoë\a 'c:\\users\\Zoë\\b' C:/Users/Zoë C:/Users/Zoëy", r"~\a '~\\b' ~ C:/Users/Zoëy"),
        ("." * 1495 + "(a+b)/c=", "." * 1495 + "[hidd"),
    ],
    ids=["named", "unnamed", "proxy", "home", "cut"],
)
def test_the_report_has_no_secret_and_no_home_folder(monkeypatch, detail, shown):
    monkeypatch.setattr(Path, "home", lambda: Path(r"C:\Users\Zoë"))
    assert doctor.report([Check("Log", False, detail)], ["", "x", "(a+b)/c="]).splitlines()[1] == f"FAIL Log: {shown}"
