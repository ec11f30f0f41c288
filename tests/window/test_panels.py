from playwright.sync_api import expect


def test_the_tools_panel_reads_and_edits_with_no_model(window, live, provider):
    window.button("Tools").click()
    result = window.page.get_by_role("region", name="Result")
    window.field("Tool or action").select_option("look")
    for address, answer in ("Bass\n\n Keys ", "Soft Keys"), ("Tuba", "Tuba"):
        window.field("Where").fill(address)
        window.button("Run").click()
        expect(result).to_contain_text(answer)

    window.field("Tool or action").select_option("set")
    window.field("Where").fill("Bass")
    for name, value in ("volume", "down 3 dB"), ("volume", "20L"):
        window.button("Add a value").click()
        window.keyboard.insert_text(name)
        window.field("Value").last.fill(value)
    window.button("Run").click()
    expect(window.alert).to_contain_text("given twice")
    window.field("Name").last.fill("pan")
    window.button("Run").click()
    window.button("Apply").click()
    window.expect_plan("Applied")
    assert [live.track("Bass")[control]["text"] for control in ("volume", "pan")] == ["-10.0 dB", "20L"]
    assert provider.requests == []


def test_every_tool_and_action_has_a_field_for_each_argument(window, live):
    window.button("Tools").click()
    directory = live.request("tools")
    for tool in directory["tools"] + directory["actions"]:
        window.field("Tool or action").select_option(tool["name"])
        fields = window.page.locator("smith-form :is(input, select, textarea)")
        expect(fields).to_have_count(len(tool["schema"]["properties"]))


def test_doctor_copies_a_report_without_the_key_and_probes_ask_first(window, live, provider):
    window.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    window.button("Settings").click()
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
    window.button("Settings").click()
    window.field("Open when Live starts").uncheck()
    window.field("Theme").select_option("dark")
    expect(page).to_have_css("color-scheme", "dark")
    assert live.request("state")["settings"] == {"open_at_start": False, "theme": "dark", "mcp": False}
    live.request("settings", open_at_start=True, theme="system")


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
