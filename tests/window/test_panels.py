from playwright.sync_api import expect


def test_doctor_copies_a_report_without_the_key_and_probes_ask_first(window, live, provider):
    window.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    window.open_tab("App")
    window.button("Doctor").click()
    check = window.page.get_by_role("listitem").filter(has_text="Provider")
    expect(check.get_by_role("img", name="Passed")).to_be_visible()
    window.button("Copy report").click()
    expect(window.text("Copied.")).to_be_visible()
    report = window.page.evaluate("navigator.clipboard.readText()")
    assert "Provider" in report
    assert provider.key not in report

    before, asked = live.set(), []
    window.page.on("request", lambda request: asked.append(request.url))
    for answer in "Cancel", "Run probes":
        assert asked == []
        window.button("Run probes").click()
        window.page.get_by_role("dialog").get_by_role("button", name=answer).click()
    expect(window.alert).to_contain_text("empty")
    assert (asked, live.set()) == ([f"{live.url}api/probes"], before)


def test_the_theme_follows_the_system_until_one_is_chosen(window, live):
    page = window.page.locator("html")
    for scheme in "dark", "light":
        window.page.emulate_media(color_scheme=scheme)
        expect(page).to_have_css("color-scheme", scheme)
    window.open_tab("App")
    window.field("Open when Live starts").uncheck()
    window.field("Theme").select_option("dark")
    expect(page).to_have_css("color-scheme", "dark")
    assert live.request("state")["settings"].items() >= {"open_at_start": False, "theme": "dark"}.items()
    live.request("settings", open_at_start=True, theme="system")


def test_a_change_of_language_keeps_the_draft_and_the_place(window, live):
    window.composer.fill("Half a thought")
    window.open_tab("App")
    window.expect_accessible()
    window.field("Language").select_option("zh")
    expect(window.page.locator("html")).to_have_attribute("lang", "zh-Hans")
    window.field("语言").select_option("system")
    window.button("Back").click()
    expect(window.composer).to_have_value("Half a thought")


def test_shortcuts_are_chosen_in_settings_and_a_wide_window_keeps_the_chat_beside_them(window, live):
    shortcuts = window.page.locator("smith-composer").get_by_role("group", name="Chat shortcuts").get_by_role("button")
    expect(shortcuts).to_have_text(["Context", "Brief", "Artifacts"])
    window.page.set_viewport_size({"width": 1100, "height": 640})
    try:
        window.open_tab("App")
        window.field("Brief").uncheck()
        window.field("Tools").check()
        expect(shortcuts).to_have_text(["Context", "Artifacts", "Tools"])
        shortcuts.last.click()
        expect(window.page.locator(".tab[aria-current]")).to_have_text("Tools")
    finally:
        window.page.set_viewport_size({"width": 420, "height": 640})
        live.request("settings", shortcuts=["context", "brief", "artifacts"])
