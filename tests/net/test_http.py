"""The client's promises, on both transports."""

import json
import socket
import stat
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import pytest

from LiveSmith.net import curl
from LiveSmith.net.call import Call, Fault, Head, NetError
from LiveSmith.net.http import SEND_SIZE, json_body
from tests.providers import Reply
from tests.providers.client import Client, profile_of, request_of
from tests.providers.fixtures import *  # noqa: F403

LONG = "A reply that is long enough to come in several pieces."


async def fetch(http, call):
    with http.open(call) as response:
        return await response.head(), await response.read_up_to(1 << 20)


def start(client, provider):
    return client.scheduler.spawn(client.models.reply(profile_of(provider), request_of(), client.events.append))


def stop(client, task):
    task.cancel()
    # Every wait that this could be confused with is ten seconds or more.
    client.until(lambda: task.done and not client.workers.busy, timeout=3)


@pytest.fixture
def by_curl(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Client("curl") as client:
        yield client


@pytest.mark.parametrize("fault", ["silence", "stall"])
def test_stop_frees_the_worker_and_hangs_up(secure, either, fault):
    secure.script(Reply(LONG, fault=fault), "Next")
    task = start(either, secure)
    either.until(lambda: secure.requests and (either.events or fault == "silence"))
    stop(either, task)
    either.until(lambda: secure.connections == (1, 0))
    assert either.reply(profile_of(secure)).text == "Next"


@pytest.mark.parametrize(
    ("scheme", "body"), [("https", None), ("http", [bytes(SEND_SIZE)] * 64)], ids=["handshake", "upload"]
)
def test_stop_frees_a_worker_whose_server_reads_nothing(either, scheme, body):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        task = either.scheduler.spawn(
            fetch(either.http, Call(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}", body=body))
        )
        either.tick()
        listener.settimeout(10)
        with listener.accept()[0] as peer:
            assert peer.recv(1)
            stop(either, task)


def test_stop_frees_a_worker_that_is_still_connecting(either):
    with socket.create_server(("127.0.0.1", 0), backlog=0) as listener, ExitStack() as waiting:
        for _ in range(3):  # With its queue full, a listener answers no more.
            sock = waiting.enter_context(socket.socket())
            sock.setblocking(False)
            sock.connect_ex(listener.getsockname())
        task = either.scheduler.spawn(fetch(either.http, Call(f"http://127.0.0.1:{listener.getsockname()[1]}")))
        for _ in range(30):
            either.tick()
        assert either.workers.busy
        stop(either, task)


def test_close_ends_calls_and_kept_connections(secure, client):
    secure.script(Reply(LONG, fault="stall"), "Kept")
    start(client, secure)
    client.until(lambda: client.events)
    client.reply(profile_of(secure))
    assert secure.connections == (2, 2)
    client.http.close()
    client.until(lambda: secure.connections == (2, 0) and not client.workers.busy)


def test_a_kept_connection_that_the_server_closed_is_replaced(provider, client):
    provider.script(Reply(LONG, fault="hangup"), "Again")
    client.reply(profile_of(provider))
    client.until(lambda: provider.connections == (1, 0))
    assert client.reply(profile_of(provider)).text == "Again"
    assert len(client.events) == 1


def test_a_body_that_ends_with_its_connection_is_read(either):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        task = either.scheduler.spawn(fetch(either.http, Call(f"http://127.0.0.1:{listener.getsockname()[1]}")))
        either.tick()
        listener.settimeout(10)
        with listener.accept()[0] as peer:
            peer.settimeout(10)
            peer.recv(4096)
            peer.sendall(b"HTTP/1.0 200 OK\r\nX-Name: a\r\n\r\nall of it")
            peer.shutdown(socket.SHUT_WR)
            either.until(lambda: task.done)
            assert peer.recv(1) == b""
    assert task.result() == (Head(200, {"x-name": "a"}), b"all of it")


def test_a_large_history_arrives_whole(secure, either):
    secure.script("Read")
    texts = [f'{number} "é\\ ' * 2000 for number in range(150)]
    either.reply(profile_of(secure), *texts)
    assert secure.requests[0]["body"]["messages"][1]["content"] == "\n\n".join(texts)


def test_a_body_is_made_an_item_at_a_time_and_sent_in_pieces(client):
    made = []

    def items():
        for number in range(40):
            made.append(number)
            yield "x" * 20_000

    task = client.scheduler.spawn(json_body({"a": 1, "items": items(), "none": iter(())}))
    for _ in range(4):
        client.scheduler.run(deadline=0)
    assert 0 < len(made) < 10
    client.until(lambda: task.done)
    assert json.loads(b"".join(task.result())) == {"a": 1, "items": ["x" * 20_000] * 40, "none": []}
    assert max(map(len, task.result())) == SEND_SIZE


def test_the_environment_cannot_divert_or_weaken_a_call(provider, secure, either, monkeypatch, tmp_path):
    for name in ("https_proxy", "HTTPS_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{provider.port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / ".curlrc").write_text('header = "X-Rc: 1"\n', encoding="utf-8")
    monkeypatch.setenv("CURL_HOME", str(tmp_path))
    monkeypatch.setenv("SSLKEYLOGFILE", str(tmp_path / "keys"))
    secure.script("Direct")
    assert either.reply(profile_of(secure)).text == "Direct"
    assert (provider.connections, (tmp_path / "keys").exists()) == ((0, 0), False)
    assert "x-rc" not in secure.log[0]["headers"]


def test_a_file_of_roots_that_holds_none_is_named(secure, either, monkeypatch, tmp_path):
    (tmp_path / "roots").write_bytes(b"\x30\x82 not PEM")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "roots"))
    assert "must be in PEM format" in either.failure(profile_of(secure)).message


def test_quotes_and_braces_in_a_header_or_url_stay_text(provider, either):
    value, path = '@a\\" -o out \\n # "', '/x{a,b}[1-2]"\\n?q=%20'
    either.run(fetch(either.http, Call(provider.base_url + path, {"X-Test": value})))
    assert [(each["path"], each["headers"]["x-test"]) for each in provider.log] == [(f"/v1{path}", value)]


@pytest.mark.parametrize(
    ("url", "headers"),
    [("http://a/\nurl = b", {}), ("file:///a", {}), ("http://a", {"A": "b\nurl = c"}), ("http://a", {"@file": "b"})],
)
def test_a_line_break_or_another_scheme_cannot_be_put_in_a_call(url, headers):
    with pytest.raises(ValueError, match="must be"):
        Call(url, headers)


def test_curl_gets_no_secret_in_its_arguments_even_on_a_bare_path(provider, by_curl, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)

    def record(arguments, creationflags, **options):
        started.append((arguments[1:], creationflags))
        return popen(arguments, **options)

    monkeypatch.setattr(subprocess, "Popen", record)
    monkeypatch.setenv("PATH", "")
    provider.script("Hi")
    assert by_curl.reply(profile_of(provider)).text == "Hi"
    assert started == [(["-q", "-K", "-"], 0x08000000)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_curls_body_is_private_and_removed_on_stop(provider, by_curl, tmp_path):
    provider.script(Reply(fault="silence"))
    task = start(by_curl, provider)
    by_curl.until(lambda: provider.requests)
    assert [stat.S_IMODE(path.stat().st_mode) for path in sorted(tmp_path.rglob("*"))] == [0o700, 0o600]
    stop(by_curl, task)
    assert list(tmp_path.iterdir()) == []


def test_curls_body_is_removed_as_soon_as_the_reply_begins(provider, by_curl, tmp_path):
    provider.script(Reply(LONG, fault="stall"))
    task = start(by_curl, provider)
    by_curl.until(lambda: by_curl.events)
    assert list(tmp_path.rglob("body")) == []
    provider.release()
    by_curl.until(lambda: task.done and not by_curl.workers.busy)
    assert (task.result().text, list(tmp_path.iterdir())) == (LONG, [])


def test_a_missing_curl_is_named_and_leaves_nothing(provider, by_curl, tmp_path, monkeypatch):
    monkeypatch.setattr(curl, "_program", lambda: str(tmp_path / "curl"))
    with pytest.raises(NetError) as caught:
        by_curl.run(fetch(by_curl.http, Call(provider.base_url, body=[b"private"])))
    assert (caught.value.fault, list(tmp_path.iterdir())) == (Fault.NO_CURL, [])
