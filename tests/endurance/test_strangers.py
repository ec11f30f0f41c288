"""Nobody but the window gets anything from the server, and no path leads out of the data folder."""

import json

import pytest

from fake_live import ApiError
from tests.endurance.inside import registers
from tests.guest import Guest, Post


def answer(studio, path, method="POST", **headers):
    post = Post(studio, f"{studio.url}{path}", {"content-type": "application/json", **headers}, {}, method)
    studio.until(post.pump)
    post.close()
    return post


def test_no_command_runs_for_another_origin_a_wrong_host_or_without_the_secret(studio, monkeypatch):
    guest, ran = Guest(studio), []
    port = studio.url.strip("/").rpartition(":")[2]
    signed = {"authorization": f"Bearer {studio.token}"}
    names = [name for register in registers(studio) for name in register]
    for register in registers(studio):
        for name in register:
            monkeypatch.setitem(register, name, lambda shop, body, name=name: ran.append(name))
    origins = ["https://page.example", "null", "http://127.0.0.1:1", f"http://127.0.0.1:{port}.page.example"]
    hosts = [f"page.example:{port}", "127.0.0.1", f"localhost.page.example:{port}", None]
    secrets = [None, "Bearer ", f"Bearer {studio.token[:-1]}", studio.token, f"Bearer {guest.token}"]
    for number, (method, name) in enumerate([("GET", "events"), *(("POST", name) for name in names)]):
        # The ticket is the one way to get the secret, so it cannot ask for it.
        strangers = [(401, {"authorization": secrets[number % len(secrets)]})] * (name != "ticket")
        strangers += [(403, signed | {"origin": origins[number % 4]}), (403, signed | {"host": hosts[number % 4]})]
        for status, headers in strangers:
            post = answer(studio, f"api/{name}", method, **headers)
            assert (name, post.status, list(json.loads(post.body))) == (name, status, ["error"])
    assert ran == []
    for path in "/api/state", "API/state", "%61pi/state", "x/../api/state", "api/ticket/../state", "api/ticket?/state":
        assert studio.token.encode() not in answer(studio, path).body
    assert ran == ["ticket"]
    assert (answer(studio, "api/state", **signed).status, ran[-1]) == (200, "state")


def test_the_mcp_endpoint_wants_a_clients_own_token_from_no_page(studio):
    guest = Guest(studio, "Another")
    for headers in {"authorization": None}, {"authorization": f"Bearer {studio.token}"}, {"origin": "null"}:
        post = guest.send("tools/list", **headers)
        assert list(post.messages()[0]) == ["error"]
        assert post.status in (401, 403)


def test_no_path_or_id_leads_to_a_file_that_was_not_stored(studio, tmp_path):
    (tmp_path / "note.txt").write_text("Kept")
    stored = studio.attach(tmp_path / "note.txt")["path"]
    folder, _, name = stored.rpartition("/")
    (planted := tmp_path / name).write_text("Private")
    (tmp_path / "secret.jsonl").write_bytes(heading := (b'{"format": 1, "id": "secret", "title": "Private"}\n'))
    up = "../" * len(studio.data_dir.parts) + tmp_path.as_posix().lstrip("/")
    paths = [str(planted), f"{up}/{name}", f"{folder}/../../{up}/{name}", f"conversations/../{name}", f"{stored}\n"]
    paths += [
        "settings.json",
        f"{folder}/../../settings.json",
        f"{folder}\\..\\..\\{name}",
        f"{stored}:x",
        f"/{stored}",
    ]
    for path in paths:
        for command in "file/get", "midi/read", "midi/compare", "midi/destinations", "midi/import":
            with pytest.raises(ApiError, match=r"409: There is no such file"):
                studio.request(command, path=path, before=path, after=path)
        with pytest.raises(ApiError, match=r"409: There is no such upload"):
            studio.request("attachments/add", upload=path, name="a.txt")
        with pytest.raises(ApiError, match=r"409: There is no such upload"):
            studio.request("attachments/cancel", upload=path)
    for conversation in f"../{up}/secret", str(tmp_path / "secret"), "..", ".", "":
        for command in "open", "export", "rename", "delete":
            with pytest.raises(ApiError, match="409"):
                studio.request(f"conversation/{command}", id=conversation, title="Mine")
    assert answer(studio, f"api/file/put?{up}/{name},7", authorization=f"Bearer {studio.token}").status == 409
    assert (planted.read_text(), (tmp_path / "secret.jsonl").read_bytes()) == ("Private", heading)
    assert (studio.data_dir / stored).read_text() == "Kept"
