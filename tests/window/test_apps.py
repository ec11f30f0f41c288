"""MCP Apps in the browser: a test App of our own, and an official example."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from tests.extensions.mcp.serving import connect, disconnect, toy, toy_site
from tests.extensions.plugins.packing import install, uninstall
from tests.node import node_program
from tests.providers import Call, Reply

EXAMPLE = "@modelcontextprotocol/server-basic-vanillajs@2.0.3"
KEY = "key-0123456789abcdef"


@pytest.fixture
def site(live):
    with toy_site("apps") as site:
        site.server = connect(live, url=site.url, values={"X-Api-Key": KEY})
        yield site
        disconnect(live)


class App:
    """The one on show, once it has its input."""

    def __init__(self, window):
        self.sheet = window.page.get_by_role("dialog")
        self.body = self.sheet.locator("iframe").content_frame.locator("body")
        expect(self.body.locator("#input")).to_contain_text("{")
        self.frame = self.sheet.locator("iframe").element_handle().content_frame()

    def ask(self, method, **params):
        return self.frame.evaluate("([method, params]) => ask(method, params)", [method, params])

    def begin(self, method, **params):
        self.frame.evaluate("([method, params]) => { window.later = ask(method, params) }", [method, params])

    def close(self):
        self.sheet.get_by_role("button", name="Close").click()
        expect(self.sheet.page.locator("dialog")).to_have_count(0)


def open_from_tools(window, tool):
    window.open_tab("Tools")
    window.field("Tool or action").select_option(f"toy__{tool}")
    window.field("Text").fill("kick")
    window.page.locator("form").get_by_role("button", name="Open interface").click()


def sent(site, method):
    return [body["params"] for each in site.log if (body := json.loads(each["body"] or "{}")).get("method") == method]


def wait_for(window, condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        window.page.wait_for_timeout(20)


def test_an_app_works_with_its_server_and_asks_the_user_for_the_rest(window, live, provider, site):
    page = window.page
    assert "io.modelcontextprotocol/ui" in sent(site, "initialize")[0]["capabilities"]["extensions"]
    open_from_tools(window, "pads")
    app = App(window)
    expect(app.body).to_contain_text('"text":"kick"')
    assert sent(site, "tools/call") == []
    window.button("Run tool").click()
    expect(app.body).to_contain_text('Result: {"text": "kick"')
    context = app.frame.evaluate("context")
    assert (context["locale"], context["containerDimensions"]["width"]) == ("en", app.frame.evaluate("innerWidth"))
    for theme in "dark", "light", "system":
        live.request("settings", theme=theme)
        expect(app.body).to_have_css("color-scheme", theme.replace("system", "light"))
    app.ask("ui/notifications/size-changed", height=200)
    expect(app.sheet.locator("iframe")).to_have_css("height", "200px")
    assert app.ask("ui/request-display-mode", mode="fullscreen") == {"mode": "fullscreen"}
    assert app.sheet.locator("iframe").bounding_box()["height"] > 450

    said = app.ask("tools/call", name="for_app", arguments={"key": KEY})
    assert said["content"][0]["text"] == '{"key": "[secret]"}'
    assert app.ask("resources/list")["resources"][0]["name"] == "Online"
    many = "Promise.all([...Array(20)].map((_, n) => ask('tools/call', {name: 'raw', arguments: {n}})))"
    assert app.frame.evaluate(many) == [{"n": n} for n in range(20)]

    page.evaluate("window.opened = []; window.open = (url) => opened.push(url); null")
    assert app.ask("ui/open-link", url="javascript:alert(1)") == {"isError": True}
    assert app.ask("ui/open-link", url=window.origin) == {"isError": True}
    for choice in "Cancel", "Open link":
        app.begin("ui/open-link", url="https://example.invalid/manual")
        expect(window.alert).to_contain_text("Open a page on example.invalid?")
        assert page.evaluate("opened") == []
        window.button(choice).click()
        assert app.frame.evaluate("later") == {"isError": choice == "Cancel"}
    assert page.evaluate("opened") == ["https://example.invalid/manual"]
    app.begin("ui/download-file", contents=[{"type": "resource", "resource": {"uri": "file:///a.txt", "text": "hi"}}])
    expect(window.button("Save")).to_be_enabled()
    window.expect_accessible()
    with page.expect_download() as saving:
        window.button("Save").click()
    assert (saving.value.suggested_filename, saving.value.path().read_text("utf-8")) == ("a.txt", "hi")

    assert app.ask("ui/message", role="user", content=[{"type": "text", "text": "Use this groove"}]) == {}
    app.ask("ui/update-model-context", structuredContent={"swing": 60})
    expect(window.composer).to_have_value(re.compile(r"^Use this groove\s*$"))
    app.sheet.get_by_role("button", name="Use in chat").click()
    app.close()
    expect(window.composer).to_have_value(re.compile(r'Use this groove\s*\{"swing":60\}'))
    assert provider.requests == []

    provider.script(Reply(calls=[Call("toy__pads", {"text": "snare"})]), "Have a look.")
    window.composer.press("Enter")
    expect(window.log).to_contain_text("Have a look.")
    calls = len(sent(site, "tools/call"))
    for state in None, {"closed": True}:
        page.reload()
        window.log.get_by_role("button", name="Open interface").nth(1).click()
        app = App(window)
        expect(app.body).to_contain_text('Result: {"text": "snare"}')
        assert app.frame.evaluate("context.viewState") == state
        app.close()
    assert len(sent(site, "tools/call")) == calls


def test_an_app_reaches_nothing_of_ours_and_ends_cleanly(window, live, provider, site):
    page = window.page
    open_from_tools(window, "online")
    expect(page.get_by_role("dialog")).to_contain_text("https://api.example.invalid")
    expect(page.locator("iframe")).to_have_count(0)
    window.expect_accessible()
    window.button("Allow and open").click()
    app = App(window)
    app.sheet.get_by_text("Can reach 1 site").click()
    expect(app.sheet.get_by_role("listitem")).to_have_text(["https://api.example.invalid", "http://127.0.0.1:*", "*"])
    assert window.faults == []

    answered = []
    page.on("response", note := lambda response: response.frame == app.frame and answered.append(response.url))
    tries = {
        "parent.localStorage.token": "SecurityError",
        "parent.document.title": "SecurityError",
        "localStorage.token": "SecurityError",
        "document.cookie": "SecurityError",
        "top.location = ours": "SecurityError",
        "open(ours).origin": "TypeError",
        "fetch(ours + 'api/conversation/new', {method: 'POST', mode: 'no-cors'})": "TypeError",
        "fetch(ours + 'api/events', {headers: {Authorization: 'Bearer ' + token}})": "TypeError",
        "import(ours + 'live.js')": "TypeError",
        "fetch(undeclared, {mode: 'no-cors'})": "TypeError",
    }
    token = page.evaluate("localStorage.token")
    outcome = "async ([ours, undeclared, token]) => { try { await (%s) } catch (error) { return error.name } }"
    places = [window.origin, f"{site.origin}/undeclared", token]
    assert {code: app.frame.evaluate(outcome % code, places) for code in tries} == tries
    page.remove_listener("response", note)
    assert (answered, app.frame.evaluate("origin")) == ([], "null")
    assert {each["path"] for each in site.log} == {"/mcp"}
    assert token not in app.frame.evaluate("JSON.stringify([context, location.href, document.referrer, name])")
    for name in "for_model", "apply", "look", "toy__echo", ["echo"]:
        assert app.ask("tools/call", name=name)["error"]["code"] == -32602
    for method in "conversation/new", "sampling/createMessage", "constructor":
        assert app.ask(method)["error"]["code"] == -32601
    assert "too large" in app.frame.evaluate("ask('tools/call', {name: 'x'.repeat(2 ** 20)})")["error"]["message"]

    # More calls that never end than a browser has connections.
    app.frame.evaluate("for (let n = 0; n < 12; n++) void ask('tools/call', {name: 'hang'})")
    wait_for(window, lambda: len(sent(site, "tools/call")) == 8)
    app.close()
    wait_for(window, lambda: len(sent(site, "notifications/cancelled")) == 8)

    open_from_tools(window, "online")
    App(window).begin("tools/call", name="hang")
    wait_for(window, lambda: len(sent(site, "tools/call")) == 9)
    page.reload()
    wait_for(window, lambda: len(sent(site, "notifications/cancelled")) == 9)

    endings = {
        "for (let n = 0; n < 5000; n++) tell('tools/call', {name: 'raw'}, n + 10)": "flooded Live Smith",
        f"location = '{site.origin}/undeclared'": "tried to load another page",
    }
    for code, message in endings.items():
        open_from_tools(window, "pads")
        app = App(window)
        app.frame.evaluate(f"void setTimeout(() => {{ {code} }}, 50)")
        expect(window.alert).to_contain_text(message)
        expect(page.locator("iframe")).to_have_count(0)
        app.close()
    assert {each["path"] for each in site.log} == {"/mcp"}
    assert len(sent(site, "tools/call")) < 100

    open_from_tools(window, "pads")
    app = App(window)
    live.request("server/disable", id=site.server["id"])
    expect(window.alert).to_have_text("The connection to Toy was closed.")
    app.close()
    window.keyboard.press("Escape")
    provider.script("Still here.")
    window.ask()
    expect(window.log).to_contain_text("Still here.")
    blocked = re.compile("Content Security Policy|sandboxed|A request left for .*/undeclared")
    window.faults[:] = [fault for fault in window.faults if not blocked.search(fault)]


def test_a_plugins_app_opens_from_its_card_and_saves_an_artifact(window, live, request):
    request.addfinalizer(lambda: (disconnect(live), uninstall(live)))
    program, *arguments = toy("stdio", "apps")
    servers = {"toy": {"command": program, "args": arguments}}
    install(live, {".claude-plugin/plugin.json": {"name": "kit", "mcpServers": servers}})
    live.request("plugin/switch", name="kit", on=True)
    live.request("call", tool="save_artifact", arguments={"name": "Tune", "notes": "1| C3/8"})
    listed = window.open_tab("Extensions", "Plugins").get_by_role("group", name="Interfaces")
    connect(live, offer="kit/toy", grants=["input", "output"])
    listed.locator(".entry", has_text="meter").get_by_role("button", name="Open interface").click()
    app = App(window)
    expect(app.body).to_contain_text('Result: {"bars": 4}')
    assert (
        "artifact or attachment"
        in app.ask("tools/call", name="copy", arguments={"source": "a.mid"})["error"]["message"]
    )
    app.ask("tools/call", name="copy", arguments={"source": "a1"})
    expect(app.sheet).to_contain_text("Saved in the conversation.")
    app.close()
    window.keyboard.press("Escape")
    expect(window.log.get_by_role("group", name="Tune v2")).to_be_visible()

    window.log.get_by_role("button", name="Open interface").click()
    App(window)
    live.request("conversation/new")
    expect(window.page.locator("dialog")).to_have_count(0)


@pytest.mark.outside
def test_the_official_example_runs(window, live, request):
    request.addfinalizer(lambda: disconnect(live))
    assert connect(live, "Clock", command=[*node_program(EXAMPLE), "--stdio"])["error"] == ""
    window.open_tab("Tools")
    window.field("Tool or action").select_option("clock__get-time")
    window.button("Open interface").click()
    app = window.page.locator("iframe").content_frame
    window.button("Run tool").click()
    clock = app.locator("#server-time")
    expect(clock).to_have_text(re.compile(r"\d{4}-\d\d-\d\dT"))
    first = clock.inner_text()
    app.get_by_role("button", name="Get Server Time").click()
    expect(clock).not_to_have_text(first)
    expect(clock).to_have_text(re.compile(r"\d{4}-\d\d-\d\dT"))
    app.get_by_role("button", name="Send Message").click()
    expect(window.composer).to_have_value(re.compile("message"))
    app.get_by_role("button", name="Open Link").click()
    expect(window.alert).to_contain_text("modelcontextprotocol.io")
    window.expect_accessible()
    window.button("Cancel").click()
    window.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(window.page.locator("dialog")).to_have_count(0)
