import re

from playwright.sync_api import expect

from tests.providers import Call, Reply

MARKUP = '<img src="//example.invalid/x"><b>bold</b>'


def last_told(provider):
    return provider.requests[-1]["body"]["messages"][-1]["content"]


def save_elsewhere(live, what, text):
    live.request(f"{what}/save", text=text, base=live.request(f"{what}/get")["revision"])


def test_the_brief_from_a_suggestion_through_drafts_and_conflicts_to_the_model(window, live, provider):
    provider.script(Reply(calls=[Call("suggest_brief", {"text": f"Garage {MARKUP}"})]), "Have a look.", "Noted.")
    first = live.request("state")["conversation"]["id"]
    window.ask("It should be garage")
    expect(window.page.get_by_role("group", name="Suggested brief")).to_contain_text(MARKUP)
    window.expect_idle()
    window.expect_accessible()
    window.button("Edit suggestion").click()
    brief = window.page.get_by_role("textbox", name="Creative brief")
    expect(brief).to_have_value(f"Garage {MARKUP}")
    assert live.request("brief/get")["text"] == ""

    brief.fill("My draft")
    live.request("conversation/new")
    expect(brief).to_have_value("")
    live.request("conversation/open", id=first)
    window.page.reload()
    expect(brief).to_have_value("My draft")

    conflict = window.page.get_by_role("group", name="The saved text has changed")
    save_elsewhere(live, "brief", MARKUP)
    expect(conflict).to_contain_text(MARKUP)
    expect(window.button("Save brief")).to_be_disabled()
    window.expect_accessible()
    window.button("Keep my draft").click()
    window.button("Save brief").click()
    expect(window.text("8 / 8,000 · Saved")).to_be_visible()
    brief.fill("x" * 8001)
    expect(window.text("Too long")).to_be_visible()
    save_elsewhere(live, "brief", "Theirs")
    window.button("Use the saved text").click()
    expect(brief).to_have_value("Theirs")

    window.open_tab("Agent")
    instructions = window.page.get_by_role("textbox", name="Custom Instructions")
    instructions.fill("Work on copies")
    window.button("Save instructions").click()
    expect(window.text("14 / 8,000 · Saved")).to_be_visible()
    window.expect_accessible()
    live.request("send", text="Go")
    window.keyboard.press("Escape")
    expect(window.log).to_contain_text("Noted.")
    window.open_tab("Agent")
    expect(instructions).to_have_value("Work on copies")
    save_elsewhere(live, "instructions", "")
    expect(instructions).to_have_value("")
    assert re.search(r"Work on copies.*Theirs.*Go$", last_told(provider), re.DOTALL)


def test_skills_are_imported_viewed_enabled_named_and_removed(window, live, provider):
    def file(name, body, encoding="utf-8"):
        text = f"---\r\nname: {name}\r\ndescription: >\r\n  {MARKUP}\r\n---\r\n{body}"
        return {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": text.encode(encoding)}

    window.open_tab("Extensions", "Skill library")
    picker, own = window.field("Skill files"), window.page.get_by_role("group", name="Yours")
    picker.set_input_files([file("dub", "OLD"), file("empty", ""), file("garage", "SHUFFLE", "utf-16")])
    expect(window.alert).to_contain_text("SKILL.md: The Skill has no instructions")
    expect(own).to_contain_text(f"garage{MARKUP}")
    picker.set_input_files([file("dub", f"ECHO {MARKUP}")])
    window.button("Replace").click()
    expect(window.text(re.compile("Imported dub$"))).to_be_visible()
    window.expect_accessible()

    window.open_tab("Skills")
    window.button("View variation").click()
    expect(window.page.get_by_role("heading", name="Techniques")).to_be_visible()
    window.expect_accessible()
    window.keyboard.press("Escape")
    window.button("View dub").click()
    expect(window.page.get_by_role("dialog")).to_contain_text(f"ECHO {MARKUP}")
    window.expect_accessible()
    window.keyboard.press("Escape")
    for count, name in enumerate(("instrument-roles", "section-energy", "variation", "dub"), 1):
        window.field(name).check()
        expect(window.text(f"{count} enabled")).to_be_visible()
    expect(window.field("garage")).to_be_disabled()
    window.expect_accessible()

    window.keyboard.press("Escape")
    provider.script("Shuffled.")
    offers = window.page.get_by_role("listbox", name="Skills").get_by_role("option")
    window.composer.fill("Try $")
    expect(offers).to_have_count(5)
    window.expect_accessible()
    window.keyboard.press("Escape")
    expect(offers).to_have_count(0)
    window.composer.fill("Try $en")
    offers.filter(has_text="section-energy").click()
    window.keyboard.type("$")
    expect(offers).to_have_count(5)
    window.keyboard.press("ArrowUp")
    window.keyboard.press("Enter")
    expect(window.composer).to_have_value("Try $section-energy $garage ")
    window.keyboard.press("Enter")
    expect(window.log).to_contain_text("Shuffled.")
    assert (last_told(provider).count("<skill>"), "SHUFFLE" in last_told(provider)) == (5, True)

    window.open_tab("Extensions", "Skill library")
    for name in ("garage", "dub"):
        window.button(f"Remove {name}").click()
        window.button("Remove").click()
        expect(window.button(f"Remove {name}")).to_have_count(0)
    window.open_tab("Skills")
    expect(window.text("No longer in the library")).to_be_visible()
    window.field("dub").uncheck()
    expect(window.field("variation")).to_be_enabled()
    expect(window.text("3 enabled")).to_be_visible()


def test_the_meter_leads_to_the_usage_and_compaction_can_be_stopped(window, live, provider):
    connection = {"protocol": "chat", "base_url": provider.base_url, "model": provider.model}
    live.request("profile/save", **connection, models=[{"model": provider.model, "window": 20_000}])
    provider.script(Reply("Hello.", usage=(16_900, 4000, 100)), Reply(fault="silence"), f"Notes {MARKUP}")
    window.ask()
    window.button("Context usage: 17K / 20K").click()
    usage = window.page.get_by_role("region", name="Context usage")
    expect(usage).to_contain_text("17,000 of 20,000 tokens (85%)")
    expect(usage).to_contain_text(re.compile("At 18,000 tokens.*cached4,000"))
    window.expect_accessible()
    window.button("Compact now").click()
    expect(window.log).to_contain_text("Compact the conversation")
    while len(provider.requests) < 2:
        window.page.wait_for_timeout(20)
    window.button("Stop").click()
    window.expect_idle()
    expect(window.button("Context usage: 17K / 20K")).to_be_visible()

    window.ask("/compact the hook")
    expect(window.page.get_by_role("button", name=re.compile(r"Context usage: \d(\.\d)?K"))).to_be_visible()
    window.expect_idle()
    window.log.get_by_text("Compact the conversation").last.click()
    expect(window.text(f"Notes {MARKUP}")).to_be_visible()
