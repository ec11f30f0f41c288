"""The official suite's client scenarios. It starts each server; the product, in the simulator, is the client."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from fake_live.host.wire import Exchange
from tests.extensions.mcp.serving import connect, sign_in, status
from tests.node import CONFORMANCE, node_program

pytestmark = pytest.mark.outside

AUTH = """metadata-default metadata-var1 metadata-var2 metadata-var3 scope-from-www-authenticate
scope-from-scopes-supported scope-omitted-when-undefined scope-step-up scope-retry-limit token-endpoint-auth-basic
token-endpoint-auth-post token-endpoint-auth-none"""
MODERN_AUTH = """resource-mismatch offline-access-scope offline-access-not-supported authorization-server-migration
iss-supported iss-not-advertised iss-supported-missing iss-wrong-issuer iss-unexpected iss-normalized
metadata-issuer-mismatch"""
# Left out: auth/basic-cimd needs a page that we host, and auth/pre-registration a confidential client.
# So is 2025-03-26's guessing of endpoints, where nothing says that the service has PKCE.
IN_BOTH = ["tools_call", "json-schema-2020-12-preservation", *(f"auth/{each}" for each in AUTH.split())]
SCENARIOS = {
    "2025-03-26": ["auth/2025-03-26-oauth-metadata-backcompat"],
    "2025-11-25": [*IN_BOTH, "initialize", "elicitation-sep1034-client-defaults", "sse-retry"],
    "2026-07-28": [
        *IN_BOTH,
        *(f"auth/{each}" for each in MODERN_AUTH.split()),
        *("request-metadata", "sep-2322-client-request-state", "json-schema-ref-no-deref"),
        *("http-standard-headers", "http-custom-headers", "http-invalid-tool-headers"),
    ],
}
# The suite wants a command, so this one hands over the server's address and waits until the product is done.
GO_BETWEEN = """
import json, os, pathlib, sys, time
folder = pathlib.Path(__file__).parent
(folder / "part").write_text(json.dumps([sys.argv[-1], json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))]))
(folder / "part").rename(folder / "given")
while not (folder / "done").exists():
    time.sleep(0.02)
"""
EXAMPLES = {"number": 2, "integer": 2, "string": "text", "boolean": True, "object": {}, "array": []}


def call(studio, tool, arguments):
    """As a user who accepts each question's defaults."""
    with closing(Exchange(f"{studio.url}api/call", studio.token, {"tool": tool, "arguments": arguments})) as exchange:
        while not exchange.pump():
            for item in studio.items:
                if question := (item.get("outside") or {}).get("question"):
                    studio.request("server/answer", question=question["id"], values={})


def use_every_tool(studio, server, context):
    calls = [(f"toy__{each['name']}", each["arguments"]) for each in context.get("toolCalls", [])]
    if not calls:
        remembered = studio.data_dir / "mcp" / f"{server['id']}.json"
        for tool in studio.request("tools")["servers"][0]["tools"]:
            schema = studio.request("tool/form", tool=tool["name"])["schema"]
            fields = schema["properties"]
            arguments = {name: EXAMPLES[fields[name].get("type", "string")] for name in schema.get("required", ())}
            if "schema" in arguments:
                arguments["schema"] = json.loads(remembered.read_bytes())["tools"][0]["inputSchema"]
            calls.append((tool["name"], arguments))
    for tool, arguments in calls:
        call(studio, tool, arguments)


@pytest.mark.parametrize(("revision", "scenario"), [(key, each) for key, all_ in SCENARIOS.items() for each in all_])
def test_a_scenario_passes(studio, tmp_path, revision, scenario):
    (tmp_path / "go.py").write_text(GO_BETWEEN)
    options = ["--scenario", scenario, "--spec-version", revision, "-o", tmp_path, "--timeout", "60000"]
    command = [*node_program(CONFORMANCE), "client", "--command", f"{sys.executable} {tmp_path / 'go.py'}", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as suite:
        try:
            studio.until((tmp_path / "given").exists, 60)
            url, context = json.loads((tmp_path / "given").read_bytes())
            server = connect(studio, url=url, sign_in={} if scenario.startswith("auth/") else None)
            for _ in range(3):
                if status(studio, server)["state"] == "signIn":
                    sign_in(studio, server)
                use_every_tool(studio, server, context)
                if (ended := status(studio, server))["state"] != "signIn":
                    break
            studio.request("server/delete", id=server["id"])
        finally:
            (tmp_path / "done").touch()
            studio.until(lambda: suite.poll() is not None, 60)
    checks = json.loads(next(tmp_path.rglob("checks.json")).read_bytes())
    faults = [
        (each["id"], each.get("errorMessage", each["description"]))
        for each in checks
        if each["status"] in ("FAILURE", "WARNING")
    ]
    assert faults == [], ended["error"]
    assert any(check["status"] == "SUCCESS" for check in checks)
