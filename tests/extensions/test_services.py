"""Named connections, and THIRI as the first service behind them."""

import json
import sys
from dataclasses import replace

import pytest

import fake_live
from fake_live.harness import ApiError
from tests.extensions.fake_thiri import KEY, fake_thiri
from tests.guest import Guest

CHORDS = {"chords": "Dm7 G7", "key": "C", "service": "thiri"}


@pytest.fixture
def thiri(studio):
    with fake_thiri() as server:
        studio.request("service/save", provider="thiri", base_url=server.url, api_key=KEY, enabled=True)
        yield server
    for connection in connections(studio):
        studio.request("service/delete", id=connection["id"])


def connections(studio):
    return studio.request("service/list")["connections"]


def change(studio, **values):
    studio.request("service/save", id=connections(studio)[0]["id"], **values)


def failure(studio, **arguments):
    with pytest.raises(fake_live.ToolError) as caught:
        studio.call("analyze", **CHORDS | arguments)
    return str(caught.value)


def test_it_is_used_only_when_asked_for_and_switched_on(studio, thiri):
    assert "THIRI" not in studio.call("analyze", what="chords", at="Keys/slot 1")
    change(studio, enabled=False)
    assert "No THIRI connection is switched on" in failure(studio)
    assert thiri.requests == []


def test_a_clips_analysis_sends_each_symbol_once_with_the_key_and_nothing_else(studio, thiri):
    for _ in range(2):
        text = studio.call("analyze", what="chords", bars="5-13", service="THIRI", key="Am")
    symbols = "Am7", "Fmaj7", "Cmaj7", "G6"
    assert thiri.requests == [("/v2/analyze", {"chord": symbol, "key": "A minor"}) for symbol in symbols]
    assert "Am7: a chord; tonic; scales: dorian, aeolian" in text
    assert text.endswith("From THIRI. Monthly quota: used 7, limit 1000.")


def test_voicing_passes_back_its_own_note_names_and_takes_pitches_from_the_numbers(studio, thiri):
    thiri.extra_headers = {}
    text = studio.call("analyze", what="voicings", style="Bill Evans", **CHORDS)
    first = {"chord": "Dm7", "style": "bill_evans", "octave": 3, "keyContext": "C major"}
    assert [body for _, body in thiri.requests] == [first, first | {"chord": "G7", "previousNotes": ["F3", "A3", "C4"]}]
    assert "F2-A2-C3" in text
    assert text.endswith("From THIRI.")


def test_reharmonising_takes_only_its_own_techniques(studio, thiri):
    assert "not a THIRI technique" in failure(studio, what="reharmonise", style="My secret song")
    assert "backdoor: Fm7 Bb7 C (From below)" in studio.call("analyze", what="reharmonise", style="backdoor", **CHORDS)
    assert thiri.requests == [
        ("/v2/reharmonize", {"progression": ["Dm7", "G7"], "technique": "backdoor", "key": "C major"})
    ]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {"error": "parse", "message": "No such chord"}), 'answered 404, saying "No such chord"'),
        ((429, b"slow down"), "limit is reached"),
        ((302, b""), "answered 302"),
        ((200, b"<html>"), "JSON object"),
        ((200, [1]), "JSON object"),
        ((200, {"midi": ["C3"]}), "not THIRI's"),
        ((200, {"midi": 60}), "not THIRI's"),
        ((200, b" " * (2 * 1024 * 1024 + 1)), "more than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_explained_and_not_remembered(studio, thiri, answer, cause):
    thiri.answer = answer
    assert cause in failure(studio, what="voicings")
    thiri.answer = None
    assert "F2-A2-C3" in studio.call("analyze", what="voicings", **CHORDS)


def test_the_time_limit_covers_a_reply_that_keeps_trickling(studio, thiri, monkeypatch):
    module = sys.modules["LiveSmith.extensions.thiri"]
    assert module.LIMITS.seconds == 8
    monkeypatch.setattr(module, "LIMITS", replace(module.LIMITS, seconds=0.3))
    thiri.drips = True
    assert "did not answer within 0.3 seconds" in failure(studio)


def test_a_key_is_stored_in_the_settings_and_shown_nowhere(studio, thiri):
    thiri.answer = 200, {"name": f"echo {KEY}"}
    assert "echo [secret]" in studio.call("analyze", **CHORDS)
    change(studio, api_key=f' "Bearer {KEY}-wrong" ')
    assert 'saying "Bearer [secret] is unknown". Check its key' in failure(studio)
    assert KEY not in json.dumps([studio.state(), connections(studio)])
    kept = [path for path in studio.data_dir.rglob("*") if path.suffix in (".json", ".jsonl", ".log")]
    assert [path.name for path in kept if KEY.encode() in path.read_bytes()] == ["settings.json"]


def test_a_saved_key_never_follows_a_new_address(studio, thiri):
    with fake_thiri() as other:
        with pytest.raises(ApiError, match="Paste the key again"):
            change(studio, base_url=other.url)
        change(studio, name="Theory", base_url=thiri.url.removeprefix("http://") + "/")
        assert "From Theory" in studio.call("analyze", **CHORDS)
        assert other.requests == []


def test_a_second_connection_starts_off_and_is_then_chosen_by_name(studio, thiri):
    with fake_thiri() as other:
        studio.request("service/save", provider="thiri", name="Work", base_url=other.url, api_key=KEY)
        assert [each["enabled"] for each in connections(studio)] == [True, False]
        change(studio, name="Home")
        studio.request("service/save", id=connections(studio)[1]["id"], enabled=True)
        assert "Name one of the THIRI connections: Home, Work" in failure(studio)
        studio.call("analyze", **CHORDS | {"service": "work"})
        assert (len(thiri.requests), len(other.requests)) == (0, 2)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"base_url": "http://thiri.invalid"}, "must start with https"),
        ({"base_url": "https://me:pw@thiri.invalid"}, "not a service's address"),
        ({"base_url": "https://[thiri"}, "not a service's address"),
        ({"api_key": "two\nlines of key"}, "whole of your THIRI key"),
        ({"name": KEY}, "only in its own field"),
        ({"name": "thiri"}, "Another connection has that name"),
        ({"provider": "other"}, "one of: .*thiri"),
        ({"id": "gone"}, "has been removed"),
    ],
)
def test_a_connection_that_would_be_unsafe_or_unusable_is_not_saved(studio, thiri, values, cause):
    """Saving makes no call, and these stay switched off, so no address here is ever contacted."""
    given = {"provider": "thiri", "name": "New", "base_url": thiri.url, "api_key": KEY} | values
    with pytest.raises(ApiError, match=cause):
        studio.request("service/save", **given)
    assert len(connections(studio)) == 1


def test_an_mcp_client_reaches_a_service_only_once_the_user_lets_it(studio, thiri):
    guest = Guest(studio, approval="everything")
    change(studio, name="Private name")
    text, is_error = guest.start("analyze", CHORDS).outcome()
    assert (is_error, "has not let other apps" in text, "Private" in text, thiri.requests) == (True, True, False, [])
    change(studio, for_clients=True)
    assert "From Private name" in guest.start("analyze", CHORDS).outcome()[0]
    change(studio, enabled=False)
    assert guest.start("analyze", CHORDS | {"chords": "E7"}).outcome()[1]
    assert len(thiri.requests) == 2
