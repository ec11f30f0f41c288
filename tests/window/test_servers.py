"""MCP connections and their tools, in the browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.extensions.mcp.serving import disconnect, get, toy, toy_site

KEY = "key-0123456789abcdef"


@pytest.fixture(autouse=True)
def _disconnected(live):
    yield
    live.request("stop")
    disconnect(live)


def test_a_local_server_is_added_reviewed_and_run_by_hand(window, live, provider):
    page, (program, *arguments) = window.page, toy("stdio")
    panel = window.open_tab("Extensions", "MCP servers")
    window.button("Add connection").click()
    pasted = json.dumps({"mcpServers": {"<i>Toy": {"command": program, "args": arguments, "env": {"API_KEY": KEY}}}})
    window.field("Address").evaluate(
        """(input, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            input.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
        }""",
        pasted,
    )
    window.expect_accessible()
    assert KEY not in page.evaluate("JSON.stringify(sessionStorage)")
    window.open_tab("App")
    window.open_tab("Extensions", "MCP servers")
    expect(window.field("Command")).to_have_value(program)
    window.button("Save").click()
    expect(window.alert).to_have_text("Enter a value for API_KEY.")
    window.field("Value").fill(KEY)
    window.button("Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("toy.py")
    window.expect_accessible()
    assert live.request("server/list")["servers"][0]["state"] == "off"
    window.button("Enable").click()
    expect(panel.get_by_role("status")).to_contain_text("13 tools")
    window.button("Edit").click()
    expect(window.button("Save")).to_be_disabled()
    expect(window.field("API_KEY")).to_have_value("")
    panel.get_by_role("button", name="Close").click()

    window.open_tab("Tools")
    result, chooser = page.get_by_role("region", name="Result"), window.field("Tool or action")
    chooser.select_option("i_toy__echo")
    window.field("Text").fill("one\n<b>two</b>")
    window.field("Feel").select_option("swung")
    window.field("snare").check()
    window.field("Bars").fill("17")
    window.button("Run").click()
    assert window.field("Bars").evaluate("input => input.validity.rangeOverflow")
    window.field("Bars").fill("8")
    page.reload()
    window.button("Run").click()
    given = {"text": "one\n<b>two</b>", "bars": 8, "feel": "swung", "parts": ["snare"]}
    expect(result.locator("pre")).to_have_text(json.dumps(given))
    window.expect_accessible()
    result.get_by_role("button", name="Use in chat").click()
    provider.script("Seen.")
    window.composer.press("Enter")
    expect(window.log).to_contain_text("Seen.")
    (request,) = provider.requests
    assert json.dumps(given) in request["body"]["messages"][-1]["content"]

    window.open_tab("Tools")
    for tool, shown in ("ask", "Which key?"), ("hang", "Rendering"), ("picture", "picture-1.png"), ("die", "code 3"):
        chooser.select_option(f"i_toy__{tool}")
        expect(page.locator("smith-form textarea")).to_have_count(0)
        window.button("Run").click()
        expect(result).to_contain_text(shown)
        if tool == "ask":
            result.get_by_label("Key").fill("F")
            result.get_by_role("button", name="Answer").click()
            expect(result).to_contain_text('{"key": "F"}')
        elif tool == "hang":
            expect(window.button("Run")).to_be_disabled()
            window.button("Stop tool").click()
            expect(result).to_contain_text("Stopped")
        elif tool == "picture":
            expect(result.get_by_role("img")).to_have_js_property("naturalWidth", 1)
    window.button("Retry").click()
    expect(page.locator(".sources")).to_be_empty()


def test_a_remote_server_is_signed_in_to_and_removed(window, live):
    with toy_site("modern", "oauth") as site:
        panel = window.open_tab("Extensions", "MCP servers")
        window.button("Add connection").click()
        window.field("Name").fill("Toy")
        window.field("Address").fill(site.url)
        window.field("Authentication").select_option("oauth")
        window.button("Save").click()
        expect(window.button("Connect and sign in")).to_be_visible()
        assert site.log == []
        window.button("Connect and sign in").click()
        assert b"close this tab" in get(panel.get_by_role("link").get_attribute("href"))
        expect(panel.get_by_role("status")).to_contain_text("13 tools")
        window.expect_accessible()
        window.button("Sign out").click()
        expect(window.button("Sign in")).to_be_visible()
        window.button("Edit").click()
        window.button("Remove").click()
        window.page.get_by_role("dialog").get_by_role("button", name="Remove").click()
        expect(panel).to_contain_text("Give Live Smith the tools")
