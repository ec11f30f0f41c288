import json
import re

import pytest
from playwright.sync_api import expect

from tests.providers import Reply

MENU = re.compile("^Model for this conversation")
SEER = {
    "id": "a<b>seer",
    "context_window": 200_000,
    "input_modalities": ["text", "image", "video"],
    "supported_reasoning_levels": ["low", "high"],
}


@pytest.fixture(autouse=True)
def _no_profile_is_left(live):
    yield
    for profile in live.request("profile/list")["profiles"]:
        live.request("profile/delete", id=profile["id"])


def choose(window, model):
    window.page.get_by_role("button", name=MENU).click()
    window.page.get_by_role("radio", name=model).last.check()
    expect(window.page.get_by_role("button", name=MENU)).to_contain_text(model)


def test_a_profile_gains_a_model_and_a_conversation_moves_between_models_and_providers(window, live, provider):
    page = window.page
    provider.reset(["One.", "Two.", "Three."], models=["fake-model", SEER, "other-model"])
    window.ask("First")
    expect(window.log).to_contain_text("One.")
    window.open_tab("Agent").get_by_role("button", name=re.compile("^Edit ")).click()
    window.field("Profile name").fill("Studio <i>")
    window.button("Load Models").click()
    expect(window.text("The provider lists 3 models")).to_be_visible()
    window.field("Add a model").fill(SEER["id"])
    window.keyboard.press("Enter")
    seer = page.get_by_role("group", name=SEER["id"])
    for mark in "Images: Supported", "PDF: Unverified", "Audio: Unsupported", "Web Search: Unsupported":
        expect(seer.get_by_role("img", name=mark)).to_be_visible()
    seer.locator("summary").first.click()
    expect(seer.get_by_label("Compact at")).to_have_attribute("placeholder", "180,000")
    seer.get_by_role("combobox", name="Audio").select_option(label="Yes")
    expect(seer.get_by_role("img", name="Audio: Supported")).to_be_visible()
    seer.get_by_text("What the provider says").click()
    expect(seer).to_contain_text('input_modalities: ["text","image","video"]')
    window.expect_accessible()
    seer.get_by_label("Compact at").fill("250000")
    window.button("Save & Use").click()
    expect(window.alert).to_contain_text("must compact below its context window of 200,000")
    seer.get_by_label("Compact at").fill("150000")

    window.field("API key").fill("sk-typed-and-never-kept")
    page.reload()
    expect(window.field("Profile name")).to_have_value("Studio <i>")
    assert "sk-" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    window.button("Save & Use").click()
    expect(window.text("In use · fake-model and 1 more")).to_be_visible()

    window.button("Add a Profile").click()
    window.enter_server(provider.base_url, "anthropic", provider.key)
    window.field("Model").select_option("other-model")
    window.expect_accessible()
    window.button("Connect").click()
    window.ask("Second")
    expect(window.log).to_contain_text("Two.")
    choose(window, SEER["id"])
    expect(window.field("Reasoning").locator("option")).to_have_text(["Default", "Low", "High"])
    window.field("Reasoning").select_option("high")
    expect(page.get_by_role("button", name=MENU)).to_have_text("a<b>seer · High")
    window.expect_accessible()
    window.keyboard.press("Escape")
    window.ask("Third")
    expect(window.log).to_contain_text("Three.")
    asked = [
        (each["protocol"], each["body"]["model"], each["body"].get("reasoning_effort")) for each in provider.requests
    ]
    assert asked == [("chat", "fake-model", None), ("anthropic", "other-model", None), ("chat", SEER["id"], "high")]
    assert re.search(r"First.*One\..*Second.*Two\..*Third", json.dumps(provider.requests[2]["body"]))
    assert live.request("state")["profile"]["compact_at"] == 150_000

    window.open_tab("Agent")
    window.button("Use Studio <i>").click()
    expect(window.text("In use · fake-model")).to_be_visible()
    window.expect_accessible()
    for _ in range(2):
        page.get_by_role("button", name=re.compile("^Edit ")).first.click()
        window.button("Remove").click()
        page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(window.text("No model is connected.")).to_be_visible()
    assert provider.key not in (live.data_dir / "settings.json").read_text("utf-8")


def test_a_search_shows_its_activity_and_its_sources_as_text_and_safe_links(window, live, provider):
    live.use_model("anthropic", provider.base_url, provider.model, provider.key)
    window.open_tab("Agent").get_by_role("button", name=re.compile("^Edit ")).click()
    window.page.get_by_role("group", name=provider.model).locator("summary").first.click()
    window.page.get_by_role("checkbox", name="Web Search").check()
    window.button("Save & Use").click()
    expect(window.button("Add a Profile")).to_be_visible()
    window.keyboard.press("Escape")
    title = '<img src="https://example.com/x.png"> Dub'
    pages = [
        ("https://www.example.com/dub", title),
        ("javascript:alert(1)", "Bad"),
        ("https://www.example.com/dub", "Twice"),
    ]
    provider.script(Reply("About 120 BPM.", search="dub <b>tempo", pages=pages), Reply("No luck.", search="more"))
    window.ask("How fast is dub techno?")
    sources = window.page.get_by_role("list", name="Sources")
    expect(sources.get_by_role("listitem")).to_have_text([f"{title}example.com"])
    expect(sources.get_by_role("link")).to_have_attribute("href", pages[0][0])
    expect(sources.get_by_role("link")).to_have_attribute("rel", "noopener noreferrer")
    expect(window.log).to_contain_text("Web search: dub <b>tempo")
    window.expect_accessible()
    window.expect_idle()
    window.ask("More")
    expect(window.log).to_contain_text("No luck.")
    searches = [(item["state"], item["text"]) for item in live.request("state")["items"] if item["kind"] == "tool"]
    assert searches[1:] == [("failed", "The search failed: unavailable")]


def test_signing_in_makes_a_profile_that_can_sign_out_and_in_again(window, live, provider):
    def agree():
        link = window.page.get_by_role("link", name="Open the sign-in page")
        assert "go back to Live Smith" in provider.browse(link.get_attribute("href"))

    provider.reset(["Hello from the plan."], models=["gpt-plan", "gpt-mini"], flavour="chatgpt")
    provider.sign_in("declines")
    window.open_tab("Agent")
    window.button("Add a Profile").click()
    window.button("Sign in with OpenRouter").click()
    expect(window.text("Finish in your browser")).to_be_visible()
    window.expect_accessible()
    window.button("Cancel").click()
    window.button("Continue with ChatGPT").click()
    agree()
    expect(window.alert).to_contain_text("declined")
    provider.sign_in()
    window.button("Continue with ChatGPT").click()
    agree()
    window.ask("Hello")
    expect(window.log).to_contain_text("Hello from the plan.")

    window.open_tab("Agent")
    window.button("Edit ChatGPT").click()
    expect(window.text("kim@example.com")).to_be_visible()
    expect(window.page.get_by_role("link", name="Manage usage")).to_have_attribute(
        "href", "https://chatgpt.com/settings/usage"
    )
    window.expect_accessible()
    window.button("Sign out").click()
    window.button("Continue with ChatGPT").click()
    agree()
    expect(window.button("Sign out")).to_be_visible()
    window.button("Save & Use").click()
    expect(window.text("In use · gpt-plan and 1 more")).to_be_visible()
    assert provider.refusals == []
