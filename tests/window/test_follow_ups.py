from playwright.sync_api import expect

from tests.extensions.fake_thiri import KEY, fake_thiri
from tests.studio import plan, step


def test_instruments_are_switched_and_discarded_from_the_card(window, live, provider):
    provider.script(plan(step("try_instruments", "Bass", instruments=["Operator", "Wavetable"])))
    window.ask()
    window.button("Apply").click()
    window.button("Wavetable").click()
    expect(window.button("Wavetable")).to_have_attribute("aria-pressed", "true")
    expect(window.button("Wavetable")).to_be_focused()
    expect(window.button("Keep Wavetable")).to_be_visible()
    assert [live.track(name)["mute"] for name in ("Bass", "Bass (Operator)", "Bass (Wavetable)")] == [True, True, False]

    window.button("Discard all").click()
    window.expect_plan("Waiting for you")
    window.button("Apply").click()
    window.expect_plan("Applied")
    expect(window.button("Wavetable")).to_have_count(0)
    assert (live.track("Bass")["mute"], len(provider.requests)) == (False, 1)


def test_a_service_is_added_switched_on_and_removed_without_its_key_coming_back(window, live):
    with fake_thiri() as thiri:
        services = window.open_tab("Extensions", "Audio and theory services")
        window.field("Service").select_option("THIRI")
        window.button("Add connection").click()
        window.field("API key").fill(KEY)
        window.field("Server URL").fill(thiri.url)
        window.button("Save").click()
        expect(services).to_contain_text(f"Off · {thiri.url}")
        window.button("Edit").click()
        expect(window.field("API key")).to_have_value("")
        window.field("Switched on").check()
        window.button("Save").click()
        expect(services).to_contain_text("On · ")
        assert KEY not in window.page.content()
        answer = live.request("call", tool="analyze", arguments={"chords": "C", "service": "THIRI"})
        assert "From THIRI" in answer["text"]
    window.button("Edit").click()
    services.get_by_role("button", name="Remove").click()
    window.page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(services).not_to_contain_text("On · ")
