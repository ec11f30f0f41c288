"""Each failure names its cause, is retried only where that can help, and never shows the key."""

import json
import socket
import time
import traceback
from email.utils import formatdate

import pytest

from LiveSmith.models import stream, turn
from LiveSmith.models.failures import Refusal, explain
from LiveSmith.models.messages import ErrorKind, Retrying, TextDelta
from LiveSmith.models.profile import Profile
from LiveSmith.net.call import Head
from tests.providers import Call, Provider, Reply
from tests.providers.client import profile_of, request_of

KEY = "sk-live-0123456789abcdefXYZ"
PROFILE = Profile.checked("chat", "https://models.example/v1", "big", KEY, "Acme")
LONG = "A reply that is long enough to come in several pieces."


@pytest.mark.parametrize(
    ("error", "kind", "words", "tries"),
    [
        ("key", ErrorKind.KEY, "did not accept the API key", 1),
        ("model", ErrorKind.MODEL, "no model called fake-model", 1),
        ("credit", ErrorKind.CREDIT, "out of credit", 1),
        ("context", ErrorKind.CONTEXT, "too long for fake-model", 1),
        ("rate", ErrorKind.BUSY, "limiting how fast", 4),
        ("overloaded", ErrorKind.BUSY, "is busy", 4),
        ("server", ErrorKind.SERVER, "fault of its own", 4),
    ],
)
@pytest.mark.parametrize("fault", ["", "error"], ids=["as a status", "in the stream"])
def test_a_vendors_error_names_its_cause(provider, client, protocol, fault, error, kind, words, tries):
    provider.script(Reply(LONG, error=error, fault=fault, times=9))
    failure = client.failure(profile_of(provider, protocol))
    assert (failure.kind, len(provider.requests)) == (kind, tries)
    assert words in failure.message


def test_a_server_that_wants_a_key_says_that_none_is_set(provider, client):
    assert "needs an API key" in client.failure(profile_of(provider, api_key="")).message


def said(message="", **more):
    return {"error": {"message": message, **more}}


@pytest.mark.parametrize(
    ("status", "body", "kind", "transient"),
    [
        (400, [said("Please pass a valid API key", code=400)], ErrorKind.KEY, False),
        (400, [said("The input token count (9) exceeds the maximum")], ErrorKind.CONTEXT, False),
        (404, [said("models/big is not found for API version v1main")], ErrorKind.MODEL, False),
        (429, [said("You exceeded your current quota, check your billing details")], ErrorKind.BUSY, True),
        (
            429,
            said(type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
            ErrorKind.CREDIT,
            False,
        ),
        (
            429,
            said("Request too large for big on tokens per min (TPM): Limit 30000", code="rate_limit_exceeded"),
            ErrorKind.CONTEXT,
            False,
        ),
        (402, said("Insufficient Balance"), ErrorKind.CREDIT, False),
        (400, said("Model Not Exist"), ErrorKind.MODEL, False),
        (400, said("big is not a valid model ID", code=400), ErrorKind.MODEL, False),
        (400, said("Provider returned error", metadata={"raw": "prompt is too long"}), ErrorKind.CONTEXT, False),
        (404, said("model 'big' not found"), ErrorKind.MODEL, False),
        (400, said("library/big does not support tools"), ErrorKind.MODEL, False),
        (400, {"error": "The model is loaded with context length of only 4096 tokens"}, ErrorKind.CONTEXT, False),
        (400, said(type="exceed_context_size_error"), ErrorKind.CONTEXT, False),
        (500, said("tools param requires --jinja flag"), ErrorKind.MODEL, False),
        (503, said("Loading model", type="unavailable_error"), ErrorKind.SERVER, True),
        (400, said("Function tools with reasoning_effort are not supported"), ErrorKind.PROFILE, False),
        (403, said("Country not supported"), ErrorKind.KEY, False),
        (404, "404 page not found", ErrorKind.PROFILE, False),
        (422, {"detail": [{"msg": "field required"}]}, ErrorKind.REJECTED, False),
        (408, "", ErrorKind.SERVER, True),
        (409, "", ErrorKind.SERVER, True),
        (413, "<html>Too large</html>", ErrorKind.CONTEXT, False),
        (502, "<html>Bad gateway</html>", ErrorKind.SERVER, True),
        (200, said("No credits", code=402), ErrorKind.CREDIT, False),
        (200, {"error": "Unexpected endpoint or method. (POST /chat/completions)"}, ErrorKind.PROFILE, False),
        (200, {"choices": []}, ErrorKind.GARBLED, False),
    ],
)
def test_other_servers_errors_are_understood(status, body, kind, transient):
    failure = explain(
        PROFILE, Refusal((body if isinstance(body, str) else json.dumps(body)).encode(), Head(status, {}))
    )
    assert (failure.error.kind, failure.transient) == (kind, transient)


@pytest.mark.parametrize("echo", [KEY, f"'Bearer {KEY}'", KEY[:14] + "...", "sk-l****fXYZ", "x" * 285 + " " + KEY])
def test_an_echoed_key_is_left_out_in_any_form(echo):
    message = explain(PROFILE, Refusal(said(f"Bad: {echo}", code=400))).error.message
    assert "Bad: " in message
    assert "sk-l" not in message


@pytest.mark.parametrize("status", [200, 400, 401, 500])
@pytest.mark.parametrize(
    "body", ['{"error": {"message": "no: KEY", "code": "KEY"}}', "KEY", "<p>KEY</p>", "data: KEY\n\n"]
)
def test_the_key_is_in_no_error_or_its_traceback(provider, client, status, body):
    provider.script(Reply(status=status, body=body, times=4))
    profile = profile_of(provider)
    failure = client.failure(profile)
    assert provider.key not in "".join((*traceback.format_exception(failure), repr(client.events), repr(profile)))


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after-ms": "1500", "retry-after": "9"}, 1.5),
        ({"retry-after": "9"}, 9),
        ({"retry-after": "Thu, 01 Jan 1998 00:00:00 GMT"}, 0),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "-1"}, None),
    ],
)
def test_the_servers_wait_is_read(headers, wait):
    assert explain(PROFILE, Refusal(b"", Head(429, headers))).wait == wait


def test_a_wait_may_be_a_date():
    head = Head(429, {"retry-after": formatdate(time.time() + 30, usegmt=True)})
    assert explain(PROFILE, Refusal(b"", head)).wait == pytest.approx(30, abs=5)


def test_a_passing_failure_is_retried_after_the_wait_asked_for(provider, either):
    provider.script(Reply(error="rate", headers={"Retry-After-Ms": "20"}), "Done")
    assert either.reply(profile_of(provider)).text == "Done"
    assert either.events[0].seconds == 0.02
    assert provider.requests[0]["body"] == provider.requests[1]["body"]


def test_a_long_wait_is_reported_and_not_sat_through(provider, client):
    provider.script(Reply(error="rate", headers={"retry-after": "600"}))
    assert "600 seconds" in client.failure(profile_of(provider)).message
    assert client.events == []


@pytest.mark.parametrize(
    ("reply", "tries"),
    [
        (Reply(error="server", headers={"x-should-retry": "false"}, times=9), 1),
        (Reply(LONG, fault="cut", headers={"x-should-retry": "false"}, times=9), 1),
        (Reply(error="context", headers={"x-should-retry": "true"}, times=9), 4),
    ],
)
def test_the_server_has_the_last_word_on_retrying(provider, client, reply, tries):
    provider.script(reply)
    client.failure(profile_of(provider))
    assert len(provider.requests) == tries


@pytest.mark.parametrize("fault", ["cut", "end"])
def test_a_cut_stream_starts_again_and_its_call_is_never_returned(provider, either, protocol, fault):
    provider.script(Reply(LONG, calls=[Call("apply", {"steps": [LONG]})], fault=fault, at=0.7), "Second try")
    message = either.reply(profile_of(provider, protocol))
    assert (message.text, message.calls) == ("Second try", ())
    assert [type(event) for event in either.events][-2:] == [Retrying, TextDelta]


def test_a_stream_that_is_always_cut_says_so(provider, client, protocol):
    provider.script(Reply(LONG, fault="cut", times=9))
    failure = client.failure(profile_of(provider, protocol))
    assert (failure.kind, len(provider.requests)) == (ErrorKind.CUT, 4)
    assert "cut before the reply was complete" in failure.message


@pytest.mark.parametrize("fault", ["silence", "stall"])
def test_a_stalled_server_is_given_up_at_the_profiles_limit(provider, either, fault):
    provider.script(Reply(LONG, fault=fault))
    failure = either.failure(profile_of(provider, idle_limit=0.15))
    assert (failure.kind, either.shown(Retrying)) == (ErrorKind.STALLED, "")
    assert "nothing for 0.15 seconds" in failure.message


def test_signs_of_life_alone_do_not_keep_a_request_for_ever(provider, client, protocol):
    provider.script(Reply(LONG, fault="pings"))
    assert client.failure(profile_of(provider, protocol, idle_limit=0.1)).kind is ErrorKind.STALLED


@pytest.mark.parametrize(
    ("module", "limit", "value", "words"),
    [
        (turn, "LONGEST_REPLY", 20_000, "20,000 characters"),
        (stream, "LARGEST_STREAM", 1 << 20, "1 MB"),
        (stream, "LONGEST_STREAM", 0.05, "minutes"),
    ],
)
def test_an_endless_reply_is_stopped(provider, client, protocol, monkeypatch, module, limit, value, words):
    monkeypatch.setattr(module, limit, value)
    provider.script(Reply(LONG * 200, piece=500, fault="repeat", delay=0.01 if value < 1 else 0))
    failure = client.failure(profile_of(provider, protocol))
    assert (failure.kind, len(provider.requests)) == (ErrorKind.OVERSIZED, 1)
    assert words in failure.message


def test_an_endless_line_is_stopped(provider, either):
    provider.script(Reply(LONG, fault="line"))
    assert "4 MB in one event" in either.failure(profile_of(provider)).message


@pytest.mark.parametrize("status", [200, 403, 404])
def test_a_web_page_is_called_one_and_not_quoted(provider, client, status):
    provider.script(Reply(status=status, body="\n<!DOCTYPE html><title>Hotel Wi-Fi</title>"))
    message = client.failure(profile_of(provider)).message
    assert "web page" in message
    assert "Hotel" not in message


@pytest.mark.parametrize("data", ["{oops", "7", "[]", '{"choices": [{"delta": {"content": 5}}]}'])
def test_an_unreadable_event_is_reported(provider, client, data):
    provider.script(Reply(body=f"data: {data}\n\n"))
    assert client.failure(profile_of(provider)).kind is ErrorKind.GARBLED


def test_a_server_that_does_not_speak_http_is_named(provider, either):
    provider.script(Reply(fault="noise"))
    assert "did not answer as a web server" in either.failure(profile_of(provider)).message


def test_a_dead_server_fails_at_once(either):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{reserved.getsockname()[1]}"
        failure = either.failure(Profile.checked("chat", server, "any"))
    assert (failure.kind, either.events) == (ErrorKind.UNREACHABLE, [])
    assert f"Could not connect to {server}" in failure.message


def test_an_untrusted_certificate_is_named_and_nothing_is_sent(secure, either, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    failure = either.failure(profile_of(secure))
    assert (failure.kind, secure.log, either.events) == (ErrorKind.CERTIFICATE, [], [])
    assert "unable to get local issuer" in failure.message


def test_a_certificate_for_another_host_is_refused(secure, either):
    with Provider(tls=True, name="elsewhere.example") as impostor:
        assert (either.failure(profile_of(impostor)).kind, impostor.log) == (ErrorKind.CERTIFICATE, [])


def test_https_to_a_plain_server_suggests_http(provider, either):
    profile = Profile.checked("chat", provider.base_url.replace("http:", "https:"), "any")
    assert "may need http://" in either.failure(profile).message


def test_the_key_never_follows_a_redirect(provider, secure, either):
    secure.script(Reply(status=307, headers={"Location": f"{provider.base_url}/chat/completions"}, body=""))
    assert "redirects" in either.failure(profile_of(secure)).message
    assert provider.connections == (0, 0)


def test_stop_during_the_wait_sends_nothing_more(provider, client):
    provider.script(Reply(error="rate", headers={"retry-after": "30"}), "Never")
    task = client.scheduler.spawn(client.models.reply(profile_of(provider), request_of(), client.events.append))
    client.until(lambda: client.events)
    task.cancel()
    client.tick()
    assert (task.done, len(provider.requests)) == (True, 1)
