"""From no connection to stems on new tracks, and a generation from its form."""

import pytest
from playwright.sync_api import expect

from tests.extensions.audio.fake_services import DROP, KEY, connect, disconnect, fake_services, splitting, tone
from tests.providers import Call, Reply
from tests.studio import plan, step


@pytest.fixture
def fake(live):
    with fake_services() as fake:
        yield fake
        disconnect(live)


def test_a_clip_is_separated_and_its_stems_go_on_new_tracks(window, live, provider, fake, tmp_path):
    (song := tmp_path / "<b>mix.wav").write_bytes(tone("mix"))
    steps = [step("add_track", name="Mix", kind="audio"), step("add_clip", "Mix/@5", file=str(song))]
    made = live.request("call", tool="apply", arguments={"steps": steps}, approve=True)
    assert not made["is_error"], made
    live.user("select", track="Mix", clip=0)
    live.request("conversation/new")

    services = window.open_tab("Extensions", "Audio and theory services")
    window.field("Service").select_option("LALAL.AI")
    window.button("Add connection").click()
    expect(window.field("Switched on")).not_to_be_checked()
    window.field("Server URL").fill(fake.url)
    window.field("API key").fill(KEY)
    window.field("Switched on").check()
    window.page.reload()
    window.open_tab("Extensions", "Audio and theory services")
    expect(window.field("Server URL")).to_have_value(fake.url)
    expect(window.field("API key")).to_have_value("")
    window.field("API key").fill(KEY)
    window.expect_accessible()
    window.button("Save").click()
    window.button("Check").click()
    expect(services).to_contain_text("The key works · minutes left: 42.5")
    window.keyboard.press("Escape")

    fake.instead["check/"] = splitting(40)
    tracks = {"Lead Stem": "a1.s1", "Drum Stem": "a1.s2"}
    placing = [
        each
        for name, ref in tracks.items()
        for each in (step("add_track", name=name, kind="audio"), step("add_clip", f"{name}/@5", file=ref))
    ]
    provider.script(Reply(calls=[Call("separate_stems", {"stems": ["vocals", "drums"]})]), plan(*placing))
    window.ask("Separate this clip into vocals and drums, then put them on new tracks")
    question = window.page.get_by_role("group", name="Upload audio to LALAL.AI?")
    expect(question).to_contain_text("vocals, drums")
    window.expect_accessible()
    assert not fake.seen("upload/")
    window.button("Allow once").click()
    expect(window.log.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    fake.instead.clear()

    window.expect_plan("Waiting for you")
    expect(window.log.locator(".artifact")).to_have_count(3)
    expect(window.card.get_by_text("Collect All and Save")).to_have_count(1)
    assert "from bar 5" in str(provider.requests[-1])
    window.button("Apply").click()
    window.expect_plan("Applied")
    window.expect_accessible()
    for name, stem in zip(tracks, ("vocals", "drums"), strict=True):
        assert [(clip["start"], stem in clip["name"]) for clip in live.track(name)["arrangement"]] == [(16, True)]
    assert (len(fake.orders), len(provider.requests)) == (1, 2)

    panel = window.open_tab("Tools")
    panel.get_by_role("combobox").first.select_option("separate_stems (LALAL.AI)")
    expect(panel.get_by_label("Audio", exact=True).locator("option", has_text="Mix/@5")).to_have_count(1)
    panel.get_by_label("Audio", exact=True).select_option("a1.s1")
    panel.get_by_label("Bass", exact=True).check()
    window.button("Run").click()
    expect(panel).to_contain_text("a1.s4")
    assert live.request("audio/destinations", ref="a1.s4")["start"] == "5"


def test_a_form_orders_with_no_model_and_unfinished_jobs_are_listed(window, live, provider, fake):
    connect(live, fake, "mureka", name="Studio", model="mureka-9")
    window.open_tab("Extensions", "Audio and theory services")
    window.button("Edit").click()
    expect(window.button("Save")).to_be_disabled()
    window.field("Use it without asking").check()
    window.button("Save").click()
    expect(window.text("On · Does not ask")).to_be_visible()
    fake.instead = {"generate": [DROP], "query/": (200, {"status": "running"})}
    panel = window.open_tab("Tools")
    panel.get_by_role("combobox").first.select_option("generate_music (Studio)")
    window.field("Description").fill("Synthwave <i>")
    window.field("Instrumental").check()
    window.button("Run").click()
    expect(panel).to_contain_text("Outcome unknown")
    window.button("Run").click()
    expect(panel).to_contain_text("Studio · Working")

    window.open_tab("Artifacts")
    expect(panel.get_by_role("group", name="Job: Synthwave <i>")).to_have_count(2)
    panel.get_by_role("button", name="Dismiss").click()
    panel.get_by_role("button", name="Stop waiting").click()
    expect(panel).to_contain_text("Studio goes on with the job")
    window.expect_accessible()
    fake.instead.clear()
    panel.get_by_role("button", name="Resume").click()
    expect(panel.locator(".works")).to_contain_text("Synthwave <i>")
    expect(panel.locator("smith-job")).to_have_count(0)
    assert ([each.body["model"] for each in fake.orders], provider.requests) == (["mureka-9"] * 2, [])
