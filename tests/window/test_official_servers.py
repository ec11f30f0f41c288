"""The reference server, and one written with the Python SDK, from the window and from a model's call."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.child_live import ROOT
from tests.extensions.mcp.serving import connect, disconnect
from tests.node import node_program
from tests.providers import Call, Reply

pytestmark = pytest.mark.outside

EVERYTHING = "@modelcontextprotocol/server-everything@2026.8.31"


@contextmanager
def served(kind, transport):
    is_sdk = kind == "sdk"
    command = [sys.executable, str(ROOT / "tests/extensions/mcp/sdk_server.py")] if is_sdk else node_program(EVERYTHING)
    if transport == "stdio":
        yield {"command": command}
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with subprocess.Popen([*command, port if is_sdk else "streamableHttp"], env=os.environ | {"PORT": port}) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.1)
            yield {"url": f"http://127.0.0.1:{port}/mcp"}
        finally:
            process.kill()


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize("kind", ["everything", "sdk"])
def test_it_works_by_hand_and_for_a_model(window, live, provider, request, kind, transport):
    request.addfinalizer(lambda: disconnect(live))
    with served(kind, transport) as target:
        server = connect(live, "Theirs", **target)
        assert (server["error"], server["hidden"]) == ("", 0)
        window.open_tab("Tools")
        result, chooser = window.page.get_by_role("region", name="Result"), window.field("Tool or action")
        chooser.select_option("theirs__echo")
        window.field("Message").and_(window.page.locator(".roomy")).fill("你好")
        window.button("Run").click()
        expect(result).to_contain_text("Echo: 你好")
        window.expect_accessible()

        if kind == "everything":
            assert (
                "2"
                in live.request(
                    "call", tool="theirs__trigger-long-running-operation", arguments={"duration": 1, "steps": 2}
                )["text"]
            )
            assert (
                live.request("call", tool="theirs__get-tiny-image")["outside"]["files"][0]["media_type"] == "image/png"
            )
            chooser.select_option("theirs__trigger-elicitation-request")
            expect(window.page.locator("smith-form textarea")).to_have_count(0)
            window.button("Run").click()
            result.get_by_role("textbox").first.fill("Ada")
            window.expect_accessible()
            window.button("Answer").click()
            expect(result.locator("pre")).to_contain_text("Ada")

        window.page.keyboard.press("Escape")
        provider.script(Reply(calls=[Call("theirs__echo", {"message": "again"})]), "It answered.")
        live.request("send", text="Echo it")
        expect(window.log).to_contain_text("It answered.")
        assert provider.requests[1]["body"]["messages"][-1]["content"] == "Echo: again"
