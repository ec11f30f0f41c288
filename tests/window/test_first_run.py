import pytest
from playwright.sync_api import expect

from tests.child_live import child_live
from tests.providers import Provider
from tests.studio import plan


@pytest.fixture
def first_run(live, open_window):
    live.request("profile/delete")
    window = open_window(live.window_url)
    expect(window.field("Provider")).to_have_value("openai")
    return window


def test_a_key_suggests_its_provider_but_never_overrules_a_choice(first_run):
    for key, host in ("sk-ant-x", "api.anthropic.com"), ("  sk-or-x ", "openrouter.ai"), ("sk-x", "api.openai.com"):
        first_run.field("API key").fill(key)
        expect(first_run.text(f"Your messages go to {host},")).to_be_visible()
    first_run.field("Provider").select_option(label="DeepSeek")
    first_run.field("API key").fill("sk-y")
    expect(first_run.field("Provider")).to_have_value("deepseek")


def test_a_wrong_key_shows_its_cause_and_the_right_one_connects_a_typed_model(first_run, live, provider):
    first_run.enter_server(provider.base_url, "anthropic", "sk-not-the-right-one")
    expect(first_run.alert).to_contain_text("did not accept the API key")
    assert live.request("state")["profile"] is None

    first_run.field("API key").fill(f" {provider.key} ")
    first_run.button("Continue").click()
    first_run.field("Model").select_option(label="Another model…")
    first_run.field("Model name").fill("unlisted-model")
    first_run.button("Connect").click()
    expect(first_run.button("Model for this conversation: unlisted-model")).to_be_visible()


def test_a_local_server_is_found_needs_no_key_and_starts_in_small_model_mode(open_window):
    with (
        Provider(["Hello from here."], key="", models=("qwen3:8b",)) as server,
        child_live(env={"LIVESMITH_LOCAL_SERVERS": f"Studio Mac={server.base_url}"}) as live,
    ):
        window = open_window(live.window_url)
        window.button("Studio Mac 1 model").click()
        expect(window.page.get_by_role("checkbox", name="Small model")).to_be_checked()
        window.button("Connect").click()
        window.ask("Hello")
        expect(window.log).to_contain_text("Hello from here.")
        assert server.requests[0]["body"]["model"] == "qwen3:8b"
        assert live.request("state")["profile"]["small"]


def test_the_keyboard_alone_connects_asks_unticks_applies_and_reverts(first_run, live, provider):
    window, keyboard = first_run, first_run.keyboard
    expect(window.field("API key")).to_be_focused()
    keyboard.type(provider.key)
    window.tab_to(window.field("Provider"))
    keyboard.press("End")
    window.tab_to(window.field("Server URL"))
    keyboard.type(f"{provider.base_url}\n")
    expect(window.button("Connect")).to_be_focused()
    keyboard.press("Enter")

    expect(window.composer).to_be_focused()
    window.tab_to(window.button("Scope: All scopes"))
    keyboard.press("Enter")
    window.tab_to(window.field("Audio"))
    keyboard.press("Space")
    keyboard.press("Escape")
    expect(window.button("Scope: 4 scopes")).to_be_focused()

    provider.script(plan(*({"do": "set", "at": name, "mute": True} for name in ("Bass", "Drums"))), "Noted.")
    window.tab_to(window.composer, "Shift+Tab")
    keyboard.type("Mute both\n")
    window.tab_to(window.card.get_by_role("checkbox").last, "Shift+Tab")
    keyboard.press("Space")
    window.tab_to(window.button("Apply 1 of 2"))
    keyboard.press("Enter")
    expect(window.log).to_contain_text("Noted.")
    expect(window.composer).to_be_focused()
    assert (live.track("Bass")["mute"], live.track("Drums")["mute"]) == (True, False)

    window.tab_to(window.button("Revert"), "Shift+Tab")
    keyboard.press("Enter")
    window.expect_plan("Reverted")
    expect(window.card.locator("summary")).to_be_focused()
    assert not live.track("Bass")["mute"]
