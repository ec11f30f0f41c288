from playwright.sync_api import expect


def test_a_model_is_changed_without_its_key_and_forgotten_with_it(window, live, provider):
    window.button("Settings").click()
    window.button("Change").click()
    expect(window.field("Server URL")).to_have_value(provider.base_url)
    window.button("Continue").click()
    window.field("Model").select_option("other-model")
    window.button("Connect").click()
    window.button("other-model").click()
    assert live.request("state")["profile"]["has_key"]

    window.button("Forget").click()
    window.page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(window.text("No model is connected.")).to_be_visible()
    assert provider.key not in (live.data_dir / "settings.json").read_text("utf-8")
    window.keyboard.press("Escape")
    expect(window.page.get_by_role("heading", name="Connect a model")).to_be_visible()
