import http.client
import json

import pytest

import fake_live
from tests.providers import Provider


def fetch(live, path, method="POST", body=b"{}", **headers):
    def send():
        connection = http.client.HTTPConnection(address, timeout=20)
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        try:
            return response.status, response.read().decode(), response.headers
        finally:
            connection.close()

    address = live.url.removeprefix("http://").strip("/")
    return live.beside(send)


def test_only_the_windows_files_are_served_without_the_secret(studio):
    status, page, headers = fetch(studio, "/", "GET", None)
    assert (status, "default-src 'self'" in headers["Content-Security-Policy"]) == (200, True)
    assert studio.token not in page
    assert fetch(studio, "/../app.py", "GET", None)[0] == 404
    assert fetch(studio, "/api/events", "GET", None)[0] == 401
    assert fetch(studio, "/api/state", Authorization="Bearer wrong")[0] == 401
    assert fetch(studio, "/state")[0] == 404
    signed = {"Authorization": f"Bearer {studio.token}"}
    assert fetch(studio, "/api/state", **signed)[0] == 200
    assert fetch(studio, "/api/state", Origin="https://example.com", **signed)[0] == 403
    assert fetch(studio, "/api/state", Host="example.com", **signed)[0] in (400, 403, 421)


def test_a_window_from_another_version_is_told_to_reload(studio):
    status, text, _ = fetch(studio, "/api/state", Authorization=f"Bearer {studio.token}", X_Live_Smith_Version="0.0.1")
    assert status == 409
    assert "Reload the window" in json.loads(text)["error"]


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("send", b"[]"),
        ("send", b"\xff{"),
        ("send", b'{"text": 5}'),
        ("plan/apply", b'{"id": "x", "skip": [[]]}'),
        ("conversation/settings", b'{"scopes": ["everything"]}'),
        ("conversation/settings", b'{"approval": {}}'),
        ("settings", b'{"theme": "pink"}'),
        ("call", b'{"tool": "look", "arguments": []}'),
    ],
)
def test_a_malformed_command_is_a_400_with_a_reason(studio, command, body):
    status, text, _ = fetch(studio, f"/api/{command}", body=body, Authorization=f"Bearer {studio.token}")
    assert status == 400
    assert json.loads(text)["error"]


def test_a_saved_key_is_reused_for_its_own_server_only(studio, model):
    studio.connect(model)
    assert studio.request("models/list", protocol="chat", base_url=model.base_url + "/")["models"] == [model.model]
    with Provider() as other:
        with pytest.raises(fake_live.ApiError, match="key"):
            studio.request("models/list", protocol="chat", base_url=other.base_url)
        assert model.key not in json.dumps(other.log)


def test_doctor_checks_the_configured_provider(studio, model):
    studio.connect(model)
    answer = studio.request("doctor")
    assert [check["ok"] for check in answer["checks"] if check["name"] == "Provider"] == [True]
    assert studio.token not in answer["report"]


def test_the_probes_run_only_in_an_empty_unsaved_set(open_studio):
    with pytest.raises(fake_live.ApiError, match="409"):
        open_studio().request("probes")
    results = open_studio(None).request("probes")["results"]
    assert len(results) > 10
    assert [result for result in results if result["ok"] is False] == []


def test_every_action_has_a_form_and_runs_by_its_name(studio):
    forms = {action["name"]: action["schema"] for action in studio.request("tools")["actions"]}
    assert forms["add_track"]["required"] == ["name"]
    studio.call("add_track", name="By hand", kind="audio")
    assert studio.song.tracks[-1].name == "By hand"
