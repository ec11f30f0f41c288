import json
import shutil

from playwright.sync_api import expect

from tests.child_live import child_live
from tests.providers import Call, Reply
from tests.shared_data import shared
from tests.studio import plan, step
from tests.window.window import Window

MARKUP = '<img src="missing.png"><b>bold</b>'
RENAMED = MARKUP.replace("bold", "renamed")
SLOW = Reply("The first words. " + "And more. " * 30, fault="stall")


def row(window, title):
    found = window.page.locator(".past").filter(has=window.page.locator("strong", has_text=title))
    found.hover()
    return found


def test_conversations_keep_their_drafts_and_are_searched_renamed_exported_and_deleted(window, provider):
    provider.script(plan(step("set", "Bass", mute=True), reply="Try a **Neapolitan** sixth."), "Swing it.")
    window.ask("Something <i>darker</i>\n# now")
    window.button("Apply").click()
    window.expect_idle()
    window.composer.fill("Unsent thought")
    window.button("New conversation").click()
    expect(window.composer).to_be_empty()
    window.ask("Looser hats")
    expect(window.log).to_contain_text("Swing it.")
    window.composer.fill("/cl")
    expect(window.page.get_by_role("group", name="Commands")).to_contain_text("Start a new conversation")
    window.expect_accessible()
    window.keyboard.press("Tab")
    window.keyboard.press("Enter")
    expect(window.text("What are we making?")).to_be_visible()
    expect(window.composer).to_be_empty()

    window.button("History").click()
    expect(row(window, "darker")).to_contain_text("Draft")
    expect(row(window, "Looser hats")).not_to_contain_text("Draft")
    window.expect_accessible()
    row(window, "darker").get_by_role("button", name="Rename").click()
    with window.page.expect_request("**/conversation/rename") as renaming:
        window.field("Title").fill("yin")
        # Safari's Enter that only confirms an input method's choice.
        window.field("Title").dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
        window.field("Title").fill(RENAMED)
        window.keyboard.press("Enter")
    assert renaming.value.post_data_json["title"] == RENAMED
    with window.page.expect_download() as download:
        row(window, "<b>renamed").get_by_role("button", name="Export").click()
    exported = download.value.path().read_text("utf-8")
    assert exported.startswith(r'# \<img src="missing.png"\>')
    for expected in (r"> Something \<i\>darker", r"> \# now", "- Bass mute: off → on", "Try a **Neapolitan** sixth."):
        assert expected in exported
    expect(window.page.locator("main b, .history img")).to_have_count(0)

    row(window, "Looser hats").get_by_role("button", name="Delete").click()
    window.button("Delete").click()
    expect(window.text("Looser hats")).to_have_count(0)
    window.field("Search conversations").fill("neapolitan")
    window.text("Try a **Neapolitan**").click()
    expect(window.log.locator(".found")).to_contain_text("Neapolitan")
    window.page.reload()
    expect(window.composer).to_have_value("Unsent thought")


def test_two_windows_follow_a_queue_a_steer_and_a_pin(window, live, provider, request):
    request.addfinalizer(lambda: live.request("settings", follow_up="queue"))
    with window.page.context.browser.new_page() as page:
        other = Window(page, live.window_url)
        provider.script(SLOW, "Steered.", "Queued.")
        window.ask("First")
        expect(other.log).to_contain_text("The first words")
        window.composer.fill("Second")
        window.button("Queue").click()
        waiting = other.page.get_by_role("list", name="Waiting messages")
        expect(waiting).to_contain_text("QueuedSecond")
        other.button("Edit the waiting message").click()
        other.field("Text").fill("Second, reworded")
        other.button("Save").click()
        window.open_tab("App")
        window.field("A message sent during a reply").select_option("steer")
        window.button("Back").click()
        other.composer.fill("Faster")
        other.button("Steer").click()
        expect(window.text("Steering")).to_be_visible()
        window.expect_accessible()
        provider.release()
        for each in window, other:
            expect(each.log).to_contain_text("FasterSent during the replySteered. Second, rewordedQueued.")

        live.user("select", track="Keys")
        window.button("Pin the track “Keys”").click()
        expect(other.context).to_contain_text("Pinned track")
        live.user("select", track="Drums")
        live.user("rename", track="Keys", name=MARKUP)
        expect(other.context).to_contain_text(MARKUP)
        assert other.faults == []
    live.request("call", tool="apply", arguments={"steps": [step("delete", "track 3")]}, approve=True)
    window.context.get_by_text("Unavailable").click()
    expect(window.text("Another of the same name is never taken")).to_be_visible()
    window.expect_accessible()
    window.button("Unpin").click()
    expect(window.context).to_contain_text("Drums")


def test_work_goes_on_with_no_window_and_a_long_run_folds(window, live, provider):
    looks = [Reply(calls=[Call("look", {"at": at})]) for at in ("Bass", "Nobody", "Keys", "Pad", "Drums")]
    provider.script(
        Reply("Looking round. " * 9, calls=looks[0].calls, fault="stall"), *looks[1:], "All **seen**.", "Yes."
    )
    window.ask("Look round")
    expect(window.log).to_contain_text("Looking")
    window.ask("Anything else?")
    expect(window.text("Queued")).to_be_visible()
    window.page.goto("about:blank")
    provider.release()
    while live.request("state")["conversation"]["busy"]:
        pass
    window.page.goto(live.window_url)
    expect(window.log).to_contain_text("Yes.")
    expect(window.text("Look at Keys")).to_have_count(0)
    window.button("5 steps 1 failed").click()
    expect(window.text("Look at Keys")).to_be_visible()
    window.expect_accessible()

    window.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    window.log.locator(".reply", has_text="seen").get_by_role("button", name="Copy").click()
    expect(window.button("Copied")).to_be_visible()
    assert window.page.evaluate("navigator.clipboard.readText()") == "All **seen**."
    window.composer.fill("Mine")
    for answer, left in ("Cancel", "Mine"), ("Replace", "Look round"):
        window.button("Use as draft").first.click()
        window.button(answer).click()
        expect(window.composer).to_have_value(left)


def test_edit_and_resend_replaces_the_failed_request(window, provider):
    provider.script(Reply(error="key"), "Better.")
    window.ask("Make it swnig")
    expect(window.text("This replaces the request that failed")).to_be_visible()
    window.expect_accessible()
    window.button("Send as a new message instead").click()
    window.composer.fill("")
    window.button("Edit and resend").click()
    expect(window.composer).to_have_value("Make it swnig")
    window.ask("Make it swing")
    expect(window.log).to_have_text("Make it swingBetter.")
    expect(window.composer).to_be_empty()
    assert "swnig" not in json.dumps(provider.requests[-1]["body"])


def test_a_moved_set_gets_its_long_conversation_back_beside_a_damaged_one(open_window, provider, tmp_path):
    song, folder = shutil.copy(shared("sets/Max Test.als"), tmp_path), tmp_path / "data" / "conversations"
    heading = {"format": 1, "updated": 5, "title": "Long", "set_name": "Max Test"}
    heading["set_path"] = str(tmp_path / "gone" / "Max Test.als")
    items = [{"id": str(n), "kind": "user", "text": f"Message {n}."} for n in range(200)]
    folder.mkdir(parents=True)
    (folder / "long.jsonl").write_text("".join(json.dumps(line) + "\n" for line in [heading, *items]))
    (folder / "broken.jsonl").write_text("\0\0")
    with child_live(song, data_dir=folder.parent) as live:
        live.use_model("chat", provider.base_url, provider.model, provider.key)
        window = open_window(live.window_url)
        expect(window.text("Carry 1 conversation over from “Max Test”")).to_be_visible()
        window.expect_accessible()
        window.button("Carry over").click()
        expect(window.text("Live closed before this was answered.")).to_be_in_viewport()
        expect(window.log.locator(".user")).to_have_count(59)
        window.page.locator(".scroller").evaluate("scroller => scroller.scrollTop = 0")
        expect(window.log.locator(".user")).to_have_count(119)
        expect(window.text("Message 141.")).to_be_in_viewport()
        window.button("History").click()
        expect(row(window, "broken")).to_contain_text("broken.jsonl is damaged")
        window.field("Search conversations").fill("message 100.")
        window.text("Message 100.").click()
        expect(window.log.get_by_text("Message 100.")).to_be_in_viewport()
    assert (folder / "broken.jsonl").read_text() == "\0\0"
