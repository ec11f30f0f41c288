"""The official conformance suite, in each revision."""

import http.client
import json
import subprocess
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.loopback import serving
from tests.node import CONFORMANCE, node_program

pytestmark = pytest.mark.outside

IN_BOTH = ["tools-list", "prompts-list", "dns-rebinding-protection", "server-sse-multiple-streams"]
SCENARIOS = {
    "2025-11-25": [*IN_BOTH, "server-initialize", "server-session-lifecycle", "ping"],
    "2026-07-28": [*IN_BOTH, "server-stateless", "http-header-validation", "caching"],
}
NOT_APPLICABLE = {
    # These need the suite's own test tools.
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
    # These need resources.
    "sep-2549-resources-list-caching-hints",
    "sep-2549-resources-templates-list-caching-hints",
}


@contextmanager
def signing(url, token):
    """The suite cannot send a token, so it goes through a relay that adds one and changes only the port."""
    target = urlsplit(url).port

    class Relay(BaseHTTPRequestHandler):
        def relay(self):
            ours = f":{self.server.server_port}"
            headers = {name: value.replace(ours, f":{target}") for name, value in self.headers.items()}
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            with closing(http.client.HTTPConnection("127.0.0.1", target, timeout=30)) as connection:
                connection.request(self.command, self.path, body, headers | {"Authorization": f"Bearer {token}"})
                response = connection.getresponse()
                self.send_response_only(response.status)
                for name, value in response.getheaders():
                    if name.lower() != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.read())

        do_GET = do_POST = do_DELETE = relay

    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Relay)) as server:
        yield f"{server.url}/mcp"


@pytest.mark.parametrize(("revision", "scenario"), [(key, each) for key, all_ in SCENARIOS.items() for each in all_])
def test_a_scenario_that_applies_passes(studio, guest, tmp_path, revision, scenario):
    with signing(guest.url, guest.token) as url:
        command = [
            *node_program(CONFORMANCE),
            "server",
            "--url",
            url,
            "--scenario",
            scenario,
            "--spec-version",
            revision,
            "-o",
            tmp_path,
        ]
        studio.beside(lambda: subprocess.run(command, check=False))
    checks = json.loads(next(tmp_path.rglob("checks.json")).read_bytes())
    assert any(check["status"] == "SUCCESS" for check in checks)
    faults = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
    assert [check for check in faults if check["id"] not in NOT_APPLICABLE] == []
