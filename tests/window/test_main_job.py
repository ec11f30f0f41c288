"""From first run to notes in a real Set, with the folder that users install."""

import json
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.child_live import child_live
from tests.providers import PROTOCOLS
from tests.shared_data import shared
from tests.studio import plan

BASS = "14-Beat That Bass"
LINE = "1| C1/4 C1/8 r/8 G1/4 Bb1/4 | F1/2 Eb1/2"
NOTES = [(36, 0, 1), (36, 1, 0.5), (43, 2, 1), (46, 3, 1), (41, 4, 2), (39, 6, 2)]


USUAL = (("chat", "full"), ("responses", "full"), ("anthropic", "lean"))
CASES = [
    pytest.param(*case, marks=() if case in USUAL else pytest.mark.outside)
    for case in product(PROTOCOLS, ("full", "lean"))
]


@pytest.mark.parametrize(("protocol", "host"), CASES)
def test_a_bass_line_takes_one_model_call_one_approval_and_one_undo(dist, provider, open_window, protocol, host):
    arguments = shared("sets/Broom Bap.als"), "--script", dist, "--host", host
    with child_live(*arguments, env={"SSL_CERT_FILE": provider.ca_file}) as live:
        window = open_window(live.window_url)
        window.enter_server(provider.base_url, protocol, provider.key)
        window.field("Model").select_option(provider.model)
        window.button("Connect").click()

        slot = live.track(BASS)["slots"].index(None)
        live.user("select", track=BASS, slot=slot)
        expect(window.context).to_contain_text(BASS)
        before = live.set()["tracks"]
        provider.script(plan({"do": "add_clip", "at": f"{BASS}/slot {slot + 1}", "notes": LINE}))
        window.ask("Write a bass line on this track")

        window.expect_plan("Waiting for you")
        expect(window.card.locator("smith-roll figcaption")).to_have_text(f"{len(NOTES)} new")
        assert live.set()["tracks"] == before
        window.button("Apply").click()
        window.expect_plan("Applied")
        expect(window.log).to_contain_text("Done.")
        window.expect_idle()
        assert [(n["pitch"], n["start"], n["duration"]) for n in live.notes(BASS, slot=slot)] == NOTES

        live.user("undo")
        assert live.set()["tracks"] == before
        (request,) = provider.requests
        assert (request["protocol"], request["refusal"]) == (protocol, "")
        assert f"track {BASS}, slot {slot + 1} (empty)" in json.dumps(request["body"])
        assert provider.key not in window.page.content()
