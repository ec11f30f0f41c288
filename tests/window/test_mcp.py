import json
import re
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import expect


def call(server, tool, **arguments):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    request = Request(server["url"], json.dumps(body).encode(), server["headers"])
    with build_opener(ProxyHandler({})).open(request, timeout=60) as answer:
        return json.load(answer)["result"]["content"][0]["text"]


def test_an_app_is_added_asks_from_out_of_sight_and_is_revoked(window, live):
    window.open_tab("Extensions", "Other apps (MCP)")
    expect(window.button("Add")).to_be_hidden()
    window.field("Let other apps use Live Smith").check()
    window.field("App to add").select_option("Cursor")
    window.button("Add").click()
    window.field("Classic tools").check()
    configuration = window.page.get_by_role("region", name="Configuration")
    expect(configuration).to_contain_text("tools=classic")
    server = json.loads(configuration.text_content())["mcpServers"]["live-smith"]

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(call, server, "set_tempo", tempo=133)
        expect(window.text("Approval needed: Cursor")).to_be_visible()
        expect(window.page).to_have_title(re.compile("^Approval needed"))
        window.button("Review").click()
        expect(window.text("Requests here come from Cursor")).to_be_visible()
        expect(window.composer).to_be_hidden()
        expect(window.button("Review")).to_be_hidden()
        window.button("Apply").click()
        assert (answer.result(), live.set()["tempo"]) == ("Set tempo to 133.0 BPM", 133)

    window.open_tab("Extensions", "Other apps (MCP)")
    window.button("Revoke").click()
    window.page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    expect(window.button("Set up")).to_be_hidden()
    assert live.request("mcp/list") == {"clients": []}
    window.field("Let other apps use Live Smith").uncheck()
    expect(window.button("Add")).to_be_hidden()
