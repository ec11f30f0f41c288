from playwright.sync_api import expect


def test_the_tools_panel_reads_and_edits_with_no_model(window, live, provider):
    window.open_tab("Tools")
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
    window.open_tab("Tools")
    directory = live.request("tools")
    for tool in directory["tools"] + directory["actions"]:
        window.field("Tool or action").select_option(tool["name"])
        fields = window.page.locator("smith-form :is(input, select, textarea)")
        expect(fields).to_have_count(len(tool["schema"]["properties"]))
