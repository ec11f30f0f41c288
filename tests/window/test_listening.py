"""Audio into Live, out of it as a recording, and to a model."""

from playwright.sync_api import expect

from tests.helper.melodies import tones
from tests.helper.signals import write
from tests.providers import Call, Reply
from tests.studio import plan, step

TUNE = [60, 64, 67, 64, 65, 69, 67, 60]


def approve(window):
    window.expect_plan("Waiting for you")
    window.card.get_by_role("button", name="Apply").click()
    window.expect_plan("Applied")


def test_turn_my_humming_into_midi(window, live, provider, tmp_path):
    hum = write(tmp_path / "Hum.wav", tones(TUNE, 16000, 0.5)[:, None], 16000)
    window.page.locator("input[type=file]").first.set_input_files([hum])
    window.button("Add to Live").click()
    dialog = window.page.get_by_role("dialog", name="Add to Live")
    dialog.get_by_label("Add as").select_option(label="Drum pad")
    expect(dialog.get_by_label("Start")).to_be_hidden()
    dialog.get_by_label("Add as").select_option(label="Arrangement clip")
    dialog.get_by_label("Start").fill("soon")
    window.button("Preview").click()
    expect(dialog.get_by_role("alert")).to_contain_text("soon")
    window.expect_accessible()
    dialog.get_by_label("Start").fill("5")
    window.button("Preview").click()
    expect(window.card).to_contain_text("stays there if this conversation is deleted")
    approve(window)

    provider.script(plan(step("transcribe", "Hum/@5"), reply="Your melody is on the track below."))
    window.ask("Turn my humming into MIDI.")
    expect(window.card).to_contain_text("Hum melody")
    approve(window)
    expect(window.log).to_contain_text("Your melody is on the track below.")
    names = [track["name"] for track in live.set()["tracks"]]
    assert names[names.index("Hum") + 1] == "Hum melody"
    assert [note["pitch"] for note in sorted(live.notes("Hum melody", clip=0), key=lambda note: note["start"])] == TUNE
    assert len(provider.requests) == 1
    live.user("undo")
    assert "Hum melody" not in [track["name"] for track in live.set()["tracks"]]


def test_the_mix_is_recorded_measured_heard_and_made_a_sample(window, live, provider):
    settings = {"base_url": provider.base_url, "model": provider.model, "api_key": provider.key}
    live.request("profile/save", protocol="chat", inputs={"audio": True}, **settings)
    before = [track["name"] for track in live.set()["tracks"]]
    provider.script(Reply(calls=[Call("record", {"bars": "9-10"})]), "It is quiet.")
    window.ask("How loud is my mix?")
    expect(window.card).to_contain_text("Record Main, bars 9-10")
    approve(window)
    expect(window.page.get_by_role("group", name="Measurement")).to_contain_text("a1.v1 (Main, bars 9-10)")
    expect(window.log).to_contain_text("It is quiet.")
    assert [track["name"] for track in live.set()["tracks"]] == before

    provider.script(Reply(calls=[Call("listen", {"at": ["a1"]})]), "A steady tone.")
    window.ask("Listen to it")
    sent = window.page.get_by_role("group", name=f"Audio sent to {provider.model}")
    expect(sent.get_by_role("slider")).to_be_visible()
    window.expect_idle()
    window.expect_accessible()

    window.page.get_by_role("group", name="Main, bars 9-10 v1").locator("summary").click()
    window.button("Add to Live").click()
    window.field("Add as").select_option(label="Simpler sample")
    window.button("Preview").click()
    approve(window)
    assert len(live.set()["tracks"]) == len(before) + 1
