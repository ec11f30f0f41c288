"""Where features meet: files, steering, audio, compaction, pins and Save As in one conversation."""

import base64
import json
import re

from playwright.sync_api import expect

from tests.documents.making import beats, pcm, png, wav
from tests.providers import Reply
from tests.window.test_attachments import choose

SLOW = Reply("The first words. " * 20, fault="stall")
TAKE = wav(pcm(beats(1)))


def test_files_alone_steer_are_heard_on_the_users_word_and_are_compacted(window, live, provider):
    tray = window.page.get_by_role("group", name="Attached files")
    provider.script(SLOW, "Heard.", "They sent a cover and a take.", "Going on.")
    expect(window.button("Send")).to_be_disabled()
    choose(window, {"cover.png": png()})
    window.button("Send").click()
    expect(window.log).to_contain_text("first words")
    expect(window.log.locator(".bubble")).to_be_hidden()

    choose(window, {"take.wav": TAKE})
    window.button("Let it listen…").click()
    window.expect_accessible()
    window.button("Yes, send it audio").click()
    expect(tray).to_contain_text("The model will hear this.")
    expect(window.button("Let it listen…")).to_be_hidden()
    window.button("Queue").click()
    expect(window.page.get_by_role("list", name="Waiting messages")).to_contain_text("Queuedtake.wav")
    expect(tray).to_be_hidden()
    window.button("Remove the waiting message").click()
    expect(tray).to_contain_text("take.wav")
    window.ask("/steer Like this")
    expect(window.text("Steering")).to_be_visible()
    provider.release()
    expect(window.log).to_contain_text("Heard.")
    assert base64.b64encode(TAKE).decode() in json.dumps(provider.requests[1]["body"])

    window.expect_idle()
    window.ask("/compact the cover")
    window.log.get_by_text("Compact the conversation").click()
    expect(window.text("They sent a cover and a take.")).to_be_visible()
    window.ask("Go on")
    expect(window.log).to_contain_text("Going on.")
    *_, summarising, after = (json.dumps(each["body"]) for each in provider.requests)
    assert "preserve: the cover" in summarising
    assert ("They sent a cover" in after, "base64" in after, "input_audio" in after) == (True, False, False)
    live.request("profile/delete")


def test_a_conversation_follows_save_as_and_its_lost_pin_leads_back(window, live, provider, tmp_path):
    provider.script("Noted.")
    live.user("select", track="Keys")
    window.button("Pin the track “Keys”").click()
    window.ask("Remember this")
    expect(window.log).to_contain_text("Noted.")
    live.user("save_as", path=str(tmp_path / "First.als"))
    expect(window.page).to_have_title(re.compile("^First"))
    live.user("save_as", path=str(tmp_path / "Second.als"))
    expect(window.text("Carry 1 conversation over from “First”")).to_be_visible()
    window.button("Carry over").click()
    expect(window.button("Carry over")).to_be_hidden()

    live.user("reopen", gap=0)
    expect(window.text("What are we making?")).to_be_visible()
    window.button("History").click()
    window.field("Search conversations").fill("Remember this")
    window.text("Remember this").click()
    expect(window.text("This conversation is from “Second”")).to_be_visible()
    live.user("select", track="Keys")
    window.context.get_by_text("Pin again").click()
    window.page.get_by_role("region", name="Inspector").get_by_role("button", name="Pin the track “Keys”").click()
    expect(window.context).to_contain_text("Pinned track")
