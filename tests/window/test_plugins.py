"""The example Plugin from its ZIP to an artifact and a full continuation buffer, and the card of a richer one."""

import pytest
from playwright.sync_api import expect

from LiveSmith.music.smf import read_midi
from tests.extensions.plugins.packing import CLAUDE, card, example, uninstall, zipped


@pytest.fixture(autouse=True)
def _uninstalled(live):
    yield
    live.request("stop")
    uninstall(live)


def choose(window, files):
    window.field("Plugin ZIP").set_input_files(
        {"name": "a.zip", "mimeType": "application/zip", "buffer": zipped(files, "a/")}
    )


def notes(live, ref):
    path = live.request("artifacts/open", ref=ref)["version"]["path"]
    [part] = read_midi((live.data_dir / path).read_bytes()).parts
    return [(note.pitch, note.start, note.velocity) for note in part.notes()]


def test_the_example_turns_midi_into_a_new_artifact_and_fills_a_continuation_buffer(window, live):
    live.request("call", tool="save_artifact", arguments={"name": "Tune", "notes": "1| C3/8"})
    window.open_tab("Extensions", "Plugins")
    choose(window, example())
    plugin = window.page.get_by_role("group", name="Echoes")
    expect(plugin.get_by_label("Enabled")).not_to_be_checked()
    plugin.get_by_text("Parameters").click()
    window.field("Fade").fill("50")
    window.button("Save").click()
    expect(window.button("Save")).to_be_disabled()
    plugin.get_by_label("Enabled").check()
    expect(window.button("1 MCP server")).to_be_visible()
    window.expect_accessible()
    window.button("1 MCP server").click()
    plugin.get_by_role("button", name="Connect").click()
    window.field("May read MIDI and audio").check()
    window.field("May save MIDI and audio").check()
    window.button("Save").click()
    window.button("Enable").click()
    expect(plugin.get_by_role("status")).to_contain_text("3 tools")

    window.open_tab("Tools")
    window.field("Tool or action").select_option("echoes__add_echoes")
    window.field("Source").select_option(label="Tune v1 (a1.v1)")
    window.field("Delay").fill("1")
    window.button("Run").click()
    result = window.page.get_by_role("region", name="Result")
    result.get_by_role("group", name="Tune v2").scroll_into_view_if_needed()
    expect(result.get_by_role("img", name="Piano roll, 3 notes")).to_be_visible()
    assert notes(live, "a1.v2") == [(60, 0, 100), (60, 1, 50), (60, 2, 25)]
    expect(window.field("Source")).to_contain_text("Tune v2")
    expect(window.field("Delay")).to_have_value("1")
    window.expect_accessible()

    live.user("select", track="Bass", slot=1)
    window.button("Set up").click()
    window.field("Generator").select_option(label="Echoes: Sequence")
    window.field("Semitones").fill("3")
    window.expect_accessible()
    window.button("Save setup").click()
    window.button("Fill buffer").click()
    expect(window.page.get_by_role("region", name="MIDI continuation").get_by_role("status")).to_have_text(
        "2 of 2 ready"
    )
    window.expect_accessible()
    assert notes(live, "a3") == [(pitch + 3, start, velocity) for pitch, start, velocity in notes(live, "a2")]
    assert notes(live, "a2")[0][0] == live.notes("Bass", slot=1)[0]["pitch"] + 3


def test_a_card_keeps_secrets_and_drafts_and_asks_before_an_update_or_removal(window, live):
    page, manifest = window.page, ".claude-plugin/plugin.json"
    files = CLAUDE | {manifest: CLAUDE[manifest] | {"description": "<b>Beats</b> and fills for any kit."}}
    window.open_tab("Extensions", "Plugins")
    choose(window, files | {"../x": ""})
    expect(window.alert).to_contain_text("leaves the Plugin's folder")
    choose(window, files)
    plugin = page.get_by_role("group", name="beat-kit")
    expect(plugin).to_contain_text("<b>Beats</b>")
    expect(window.field("Enabled")).to_be_disabled()
    window.field("Token").fill("tok-0123456789")
    window.field("Swing").fill("60")
    window.field("folders").fill("/a\n/b")
    assert "tok-" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.reload()
    window.open_tab("Extensions", "Plugins")
    expect(window.field("Swing")).to_have_value("60")
    window.field("Token").fill("tok-0123456789")
    window.button("Save").click()
    expect(window.button("Clear Token")).to_be_visible()
    expect(window.field("Token")).to_have_value("")
    window.field("loud").check()
    window.button("Save").click()
    window.field("Enabled").check()
    expect(window.button("3 MCP servers")).to_be_visible()
    assert [each["value"] for each in card(live, "beat-kit")["parameters"]] == [None, 60, "late", ["/a", "/b"], True]
    plugin.get_by_text("6 parts not used").click()
    expect(plugin).to_contain_text("Commands, Agents, Hooks, LSP servers, channels")
    window.expect_accessible()

    choose(window, files | {manifest: files[manifest] | {"version": "3"}})
    expect(page.get_by_role("dialog")).to_contain_text("3 replaces 2.1")
    window.button("Update").click()
    expect(window.text("Updated beat-kit.")).to_be_visible()
    window.button("Clear Token").click()
    expect(window.field("Enabled")).not_to_be_checked()
    window.button("Remove beat-kit").click()
    window.button("Remove").click()
    expect(plugin).to_have_count(0)
    expect(window.button("Install from ZIP")).to_be_focused()
