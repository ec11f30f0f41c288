"""From a request to versions, their comparison, export and import; and through a whole continuation."""

import wave
from pathlib import Path

from playwright.sync_api import expect

from tests.providers import Call, Reply


def saving(**arguments):
    return Reply(calls=[Call("save_artifact", {"reply": "Saved.", **arguments})])


def section(pitch):
    return f"part Bass\n1| {pitch}/2 G1/2 | {pitch}/1"


def pitches(live, track):
    """Of its last Arrangement clip."""
    place = len(live.track(track)["arrangement"]) - 1
    return [note["pitch"] for note in live.notes(track, clip=place)]


def test_a_request_becomes_two_versions_that_are_compared_exported_and_imported(live, provider, window):
    provider.script(
        saving(name="Sketch", notes="part Tune\n1| C3/4 E3 G3/2 | A3/1\npart Low\n1| C2/1 | F1/1"),
        saving(script="part Tune\ntranspose +2"),
    )
    window.ask("Save a short idea")
    first = window.log.get_by_role("group", name="Sketch v1")
    expect(first.get_by_role("img", name="Piano roll, 6 notes")).to_be_visible()
    window.expect_idle()
    window.expect_accessible()

    first.get_by_role("button", name="Open artifact").click()
    window.button("Create next version").click()
    expect(window.composer).to_have_value("Make a new version of Sketch v1: ")
    window.page.reload()
    expect(window.button("Clear the source")).to_be_visible()
    window.ask("Make a new version of Sketch v1: the tune a tone higher")
    expect(window.log.get_by_role("group", name="Sketch v2")).to_be_visible()
    expect(window.button("Clear the source")).to_be_hidden()
    expect(window.log).to_contain_text("Source: Sketch v1")
    window.expect_idle()
    assert len(provider.requests) == 2

    live.user("select", track="Lead", slot=3)
    panel = window.open_tab("Artifacts")
    window.button("Save selected clip").click()
    expect(panel.get_by_role("heading", name="Hook")).to_be_focused()
    window.button("All artifacts").click()
    work = panel.get_by_role("button", name="Sketch")
    expect(work).to_contain_text("2 versions")
    window.expect_accessible()
    work.click()
    comparison = panel.get_by_role("region", name="Version comparison")
    comparison.scroll_into_view_if_needed()
    expect(comparison).to_contain_text("Transposed up 2 semitones")
    expect(window.field("Compare with")).to_have_value("a1.v1")
    window.expect_accessible()

    window.field("Version").select_option("a1.v1")
    expect(window.field("Compare with")).to_have_value("a1.v2")
    window.button("Make primary").click()
    expect(window.button("Clear primary")).to_be_visible()
    window.button("All artifacts").click()
    work.click()
    expect(window.field("Version")).to_have_value("a1.v1")
    window.field("Version").select_option("a1.v2")
    expect(window.button("Make primary")).to_be_visible()
    with window.page.expect_download() as download:
        panel.get_by_role("button", name="Export MIDI").click()
    stored = live.data_dir / live.request("artifacts/open", ref="a1.v2")["version"]["path"]
    assert download.value.suggested_filename == "Sketch v2.mid"
    assert Path(download.value.path()).read_bytes() == stored.read_bytes()

    panel.get_by_label("Preview part").first.select_option("1")
    panel.get_by_role("button", name="Add to Live").click()
    expect(window.field("Low")).not_to_be_checked()
    window.field("Track for Tune").select_option("")
    window.button("Preview").click()
    window.button("Apply").click()
    window.expect_plan("Applied")
    assert pitches(live, "Tune") == [62, 66, 69, 71]

    first.get_by_role("button", name="Open artifact").click()
    window.button("Attach to message").click()
    expect(window.text("Sketch v1.mid")).to_be_visible()


def test_an_audio_artifact_plays_on_through_a_refresh_and_pauses_for_the_chat(live, window, tmp_path):
    sample = tmp_path / "Hum.wav"
    with wave.open(str(sample), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(256)) * 3750)
    step = {"do": "add_clip", "at": "Vocal/slot 1", "file": str(sample)}
    live.request("call", tool="apply", arguments={"steps": [step]}, approve=True)
    live.user("select", track="Vocal", slot=0)
    panel = window.open_tab("Artifacts")
    window.button("Save selected clip").click()
    expect(panel).to_contain_text("Audio · 1:00")
    panel.get_by_role("button", name="Play").click()
    expect(panel.get_by_role("button", name="Pause")).to_be_visible()
    audio = panel.locator("audio").element_handle()
    live.request("call", tool="save_artifact", arguments={"notes": "1| C3/1"})
    with window.page.expect_download() as download:
        panel.get_by_role("button", name="Export").click()
    assert Path(download.value.path()).read_bytes() == sample.read_bytes()
    assert audio.evaluate("audio => audio.isConnected && !audio.paused")
    window.expect_accessible()

    panel.get_by_role("button", name="Add to Live").click()
    window.button("Cancel").click()
    panel.get_by_role("button", name="Continue in chat").click()
    expect(window.composer).to_have_value("Starting from Hum v1: ")
    assert audio.evaluate("audio => audio.paused")
    window.button("Clear the source").click()
    expect(window.button("Clear the source")).to_be_hidden()


def test_a_continuation_is_filled_stopped_imported_and_outdated_by_a_source_that_changes(live, provider, window):
    live.user("select", track="Bass", slot=1)
    panel = window.open_tab("Tools").get_by_role("region", name="MIDI continuation")
    window.button("Set up").click()
    expect(window.field("Bass: Offbeats · slot 2")).to_be_checked()
    window.field("Bars in a section").fill("2")
    window.page.reload()
    expect(window.field("Bars in a section")).to_have_value("2")
    window.expect_accessible()
    window.button("Save setup").click()

    provider.script(section("C1"), Reply(section("D1"), fault="stall"))
    window.button("Fill buffer").click()
    expect(panel.get_by_role("status")).to_have_text("1 of 2 ready")
    expect(panel).to_contain_text("Writing…")
    panel.get_by_text("Section 1").click()
    expect(panel.get_by_role("img", name="Piano roll")).to_be_visible()
    window.expect_accessible()
    window.button("Stop filling").click()
    expect(panel).to_contain_text("Vacant")
    provider.reset()
    provider.script(section("E1"))
    window.button("Fill buffer").click()
    expect(panel.get_by_role("status")).to_have_text("2 of 2 ready")

    for answer, outcome, left in [("Cancel", "Cancelled", 2), ("Apply", "Applied", 1)]:
        window.button("Import next section").click()
        expect(window.field("Track for Bass")).to_have_value("Bass")
        window.button("Preview").click()
        window.expect_plan("Waiting for you")
        window.card.get_by_role("button", name=answer, exact=True).click()
        window.expect_plan(outcome)
        window.open_tab("Tools")
        expect(panel.get_by_role("status")).to_have_text(f"{left} of 2 ready")
    assert pitches(live, "Bass") == [36, 43, 36]
    window.button("Inspector").click()
    window.log.get_by_text("Offbeats · 2", exact=True).click()
    window.button("Open the buffer").click()

    provider.script(Reply(section("F1"), fault="stall"))
    window.button("Fill buffer").click()
    expect(panel).to_contain_text("Writing…")
    live.request("conversation/settings", approval="everything")
    step = {"do": "edit_notes", "at": "Bass/slot 2", "script": "transpose +1"}
    live.request("call", tool="apply", arguments={"steps": [step]})
    provider.release()
    expect(panel).to_contain_text('The source Bass/slot 2 "Offbeats" has changed')
    expect(window.button("Import next section")).to_be_disabled()
    expect(window.button("Fill buffer")).to_be_disabled()
    window.expect_accessible()

    window.button("Set up again").click()
    window.button("Save setup").click()
    expect(panel.get_by_role("status")).to_have_text("0 of 2 ready")
    assert live.request("artifacts/list")["total"] == 3
