import json

from playwright.sync_api import expect

from tests.providers import Call, Reply
from tests.studio import step

LONG = "The first words arrive early. " + "Then the reply goes on. " * 20 + "The last words come late."
MARKUP = '<img src="missing.png"><b>bold</b>'


def test_a_reply_streams_as_markdown_after_its_thinking_and_tools(window, provider):
    provider.script(
        Reply(thinking="Which key?", calls=[Call("look", {"at": ["Bass"]})], usage=(1000, 0, 20)),
        Reply(f"It is in **A minor**.\n\n{LONG}\n\na | b\n--|--:\n1 | 2", fault="stall", usage=(1400, 0, 80)),
    )
    window.ask("What key?")
    expect(window.log.locator("strong")).to_have_text("A minor")
    expect(window.composer).to_be_empty()
    expect(window.log).not_to_contain_text("last words")
    provider.release()
    expect(window.log.get_by_role("cell", name="2")).to_have_css("text-align", "right")
    expect(window.page.get_by_role("status").filter(has_text="come late")).to_be_attached()
    expect(window.text("1.5K tokens")).to_be_visible()

    for summary, hidden in ("Thinking", "Which key?"), ("Look at Bass", "Round Bass"):
        expect(window.text(hidden)).to_have_count(0)
        window.text(summary).click()
        expect(window.text(hidden)).to_be_visible()


def test_escape_and_the_button_stop_a_reply_and_what_was_typed_meanwhile_stays(window, provider):
    provider.script(Reply(LONG, fault="stall", times=2))
    for turn, stop in enumerate((lambda: window.keyboard.press("Escape"), window.button("Stop").click), 1):
        window.ask()
        expect(window.log.get_by_text("The first words")).to_have_count(turn)
        window.composer.fill("And another thing")
        stop()
        window.expect_idle()
        expect(window.composer).to_have_value("And another thing")
        expect(window.composer).to_be_focused()
    expect(window.log).not_to_contain_text("last words")
    assert len(provider.requests) == 2


def test_a_cut_stream_gives_the_text_back_and_retry_finishes_the_request(window, provider):
    provider.script(Reply(LONG, fault="cut", headers={"x-should-retry": "false"}), "Whole this time.")
    window.ask("Make it swing")
    expect(window.log.locator(".notice.error")).to_contain_text("connection")
    expect(window.composer).to_have_value("Make it swing")
    window.button("Retry").click()
    expect(window.log).to_contain_text("Whole this time.")
    expect(window.composer).to_be_empty()
    expect(window.button("Retry")).to_have_count(0)
    assert json.dumps(provider.requests[-1]["body"]).count("Make it swing") == 1


def test_the_composer_breaks_lines_waits_for_an_input_method_and_keeps_its_draft(window, provider):
    window.button("Turn this track down 3 dB").click()
    one_line = window.composer.bounding_box()["height"]
    window.keyboard.press("Shift+Enter")
    window.keyboard.insert_text("低音")
    window.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    window.composer.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    assert window.composer.bounding_box()["height"] > one_line

    window.page.reload()
    expect(window.composer).to_have_value("Turn this track down 3 dB\n低音")
    assert provider.requests == []


def test_a_message_that_is_refused_stays_in_the_composer(window):
    window.ask("la " * 40_000)
    expect(window.alert).to_contain_text("100,000")
    assert window.composer.input_value() == "la " * 40_000


def test_markup_in_a_name_a_message_or_a_reply_stays_text(window, live, provider):
    live.user("rename", track="Bass", name=MARKUP)
    live.user("select", track=MARKUP)
    expect(window.context).to_contain_text(MARKUP)
    proposal = Call("apply", {"title": MARKUP, "reply": MARKUP, "steps": [step("set", "track 2", mute=True)]})
    provider.script(Reply(f"{MARKUP} ![cover]({provider.base_url}/cover.png)", calls=[proposal]))
    window.ask(MARKUP)
    window.button("Apply").click()
    window.expect_idle()
    for part in ".user", ".assistant", "smith-plan summary":
        expect(window.log.locator(part).first).to_contain_text(MARKUP)
    expect(window.page.locator("header b, header img, .log b, .log img")).to_have_count(0)
    assert not any("cover" in request["path"] for request in provider.log)


def test_history_brings_back_an_earlier_conversation(window, provider):
    provider.script("Try a flat seventh.")
    window.ask("Something bluesier")
    expect(window.log).to_contain_text("flat seventh")
    window.button("New conversation").click()
    expect(window.text("What are we making?")).to_be_visible()
    window.button("History").click()
    window.text("Something bluesier").click()
    expect(window.log).to_contain_text("flat seventh")


def test_the_newest_text_stays_in_view_until_the_reader_scrolls_away(window, provider):
    provider.script(Reply("\n\n".join(f"Line {n}." for n in range(120)), fault="stall"))
    window.ask()
    expect(window.text("Line 50.")).to_be_in_viewport()
    window.page.mouse.move(200, 200)
    window.page.mouse.wheel(0, -5000)
    expect(window.button("Jump to latest")).to_be_visible()
    provider.release()
    window.expect_idle()
    expect(window.text("Line 0.")).to_be_in_viewport()
    window.button("Jump to latest").click()
    expect(window.log.get_by_text("Line 119.")).to_be_in_viewport()
