"""The provider's own web search."""

import json

import pytest

from LiveSmith.models.messages import Cited, Page, Search
from LiveSmith.models.turn import pages
from tests.providers import Reply
from tests.providers.client import profile_of

FOUND = Reply("About 120.", search="dub tempo", pages=[("https://example.com/dub", "Dub")])
hosted = pytest.mark.parametrize("protocol", ["responses", "anthropic"])


def test_search_is_off_by_default_and_in_a_request_without_tools(provider, client, protocol):
    provider.script("a", "b", "c")
    client.reply(profile_of(provider, protocol))
    client.reply(profile_of(provider, protocol, search=True), tools=())
    client.reply(profile_of(provider, protocol, search=True))
    assert ["web_search" in json.dumps(each["body"]) for each in provider.requests] == [
        False,
        False,
        protocol != "chat",
    ]


@hosted
def test_a_search_begins_and_ends_or_fails(provider, client, protocol):
    provider.script(FOUND, Reply("No luck.", search="dub tempo"))
    for ending, cited in ("done", [Cited(Page("https://example.com/dub", "Dub"))]), ("failed", []):
        client.reply(profile_of(provider, protocol, search=True))
        began, ended = (event for event in client.events if isinstance(event, Search))
        assert (began.id, began.state, ended.state) == (ended.id, "running", ending)
        assert (began.query or ended.query, len(ended.pages)) == ("dub tempo", len(cited))
        assert [event for event in client.events if isinstance(event, Cited)] == cited


@hosted
def test_with_search_turned_off_only_the_text_of_a_search_is_replayed(provider, client, protocol):
    provider.script(FOUND, "Yes.")
    first = client.reply(profile_of(provider, protocol, search=True))
    client.reply(profile_of(provider, protocol), "Hello", first, "Sure?")
    body = json.dumps(provider.requests[1]["body"])
    assert ("About 120." in body, "web_search" in body) == (True, False)


def test_only_plain_web_addresses_become_links():
    bad = [
        "javascript:alert(1)",
        "file:///x",
        "//a.example",
        "https://a.example@b.example/",
        "https://a.example\\@b",
        None,
    ]
    good = ["https://a.example", "http://a.example:81/x?y=@z#w"]
    assert pages({"url": url, "title": "A\n b"} for url in bad + good) == tuple(Page(url, "A b") for url in good)
