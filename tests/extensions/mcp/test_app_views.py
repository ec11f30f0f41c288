"""MCP Apps without a browser: the policy that a page's declarations give, and a view's limits."""

import base64
import json

import pytest

from fake_live.harness import ApiError
from LiveSmith.extensions.mcp.apps import LARGEST_PAGE, MEDIA_TYPE, Reach, page_in
from LiveSmith.extensions.mcp.servers import McpError
from tests.extensions.mcp.serving import connect

KINDS = ("connectDomains", "resourceDomains", "frameDomains", "baseUriDomains")
UNSAFE = [
    *("*", "https:", "https://*", "https://*.com", "'self'", "data:", "http://example.invalid", "ws://example.invalid"),
    *(
        "http://127.0.0.1:47120",
        "https://127.0.0.1",
        "127.0.0.1:*",
        "https://[::1]",
        "https://0x7f.1",
        "localhost:47120",
    ),
    *("https://a.LOCALHOST", "https://localhost.", "https://nas.local", "https://example.invalid:*"),
    *("https://a.invalid 'self'", "https://a.invalid; sandbox allow-same-origin", "https://a.invalid,b", "a.invalid\n"),
    *("https://\u212a.invalid", "https://me@a.invalid", "a." * 200 + "invalid", "", None, 7, ["a.invalid"]),
]


@pytest.mark.parametrize("declared", UNSAFE, ids=lambda each: ascii(each)[:30])
def test_only_a_public_https_site_widens_the_policy(declared):
    reach = Reach.of({"csp": {kind: [declared] for kind in KINDS}})
    assert (reach.policy, len(reach.refused)) == (Reach.of({}).policy, 1)


def test_each_site_is_allowed_for_its_own_purpose_only():
    sites = ["wss://a.invalid:8443", "*.b.invalid", "https://c.invalid/embed/", "https://d.invalid"]
    policy = Reach.of({"csp": {kind: [site] for kind, site in zip(KINDS, sites, strict=True)}}).policy
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert (rules["default-src"], rules["sandbox"]) == ("'none'", "allow-scripts allow-forms")
    assert rules["connect-src"] == "data: blob: wss://a.invalid:8443"
    assert rules["img-src"] == "data: blob: https://*.b.invalid"
    assert (rules["frame-src"], rules["base-uri"]) == (sites[2], sites[3])
    with pytest.raises(McpError, match="at most 32 sites"):
        Reach.of({"csp": {"frameDomains": ["a.invalid"] * 33}})


def test_a_page_is_text_or_base64_and_a_bad_one_says_why():
    def read(**fields):
        return page_in({"contents": [None, {"mimeType": MEDIA_TYPE, **fields}]})[0]

    assert read(blob=base64.b64encode("\ufeff<p>鼓".encode()).decode()) == "<p>鼓"
    for fields in {}, {"text": 3}, {"blob": "/w=="}, {"blob": None}:
        with pytest.raises(McpError, match="empty or damaged"):
            read(**fields)
    with pytest.raises(McpError, match="at most 10 MB"):
        read(text="x" * (LARGEST_PAGE + 1))


def test_views_are_limited_whatever_the_window_does(studio, site):
    server = connect(studio, url=site("apps").url)["id"]
    for tool, why in ("echo", "no longer has an interface"), ("broken", "no page of type"):
        with pytest.raises(ApiError, match=why):
            studio.request("app/open", server=server, tool=tool)
    views = [studio.request("app/open", server=server, tool="pads")["id"] for _ in range(4)]
    with pytest.raises(ApiError, match="At most 4"):
        studio.request("app/open", server=server, tool="pads")

    def send(view, number, method, **params):
        studio.request(f"app/send?{view}", jsonrpc="2.0", id=number, method=method, params=params)

    send(views[0], 1, "tools/list")
    tools = {each["name"] for each in studio.request(f"app/answers?{views[0]}")["answers"][0]["result"]["tools"]}
    assert ("for_app" in tools, "for_model" in tools) == (True, False)
    for number in range(8):
        send(views[0], number, "ping")
    with pytest.raises(ApiError, match="8 requests"):
        send(views[0], 8, "ping")
    with pytest.raises(ApiError, match="at most 1 MB"):
        send(views[1], 1, "tools/call", name="x" * 2**20)

    given = {"text": '鼓"🥁' * 30_000, "mix": {"": [[], {}, "", None, True, -1.5, {"a\n": [1, 2]}]}}
    kept = studio.request("app/run", id=views[1], arguments=given)["app"]["call"]["path"]
    assert json.loads((studio.data_dir / kept).read_text("utf-8"))["arguments"] == given
    studio.request("conversation/delete", id=studio.state()["conversation"]["id"])
    with pytest.raises(ApiError, match="was closed"):
        send(views[1], 1, "tools/list")
