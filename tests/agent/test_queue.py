import errno
import json
import os
import tempfile

import pytest

import fake_live
from tests.documents.making import beats, pcm, wav
from tests.providers import PROTOCOLS, Call, Provider, Reply
from tests.studio import plan, step

SLOW = Reply("word " * 40, fault="stall")


def begin(chat, text="First"):
    chat.request("send", text=text)
    chat.until(lambda: chat.items[-1].get("html"))


def said(chat):
    return [item["text"] for item in chat.items if item["kind"] == "user"]


def waiting(chat):
    return [(each["turn"], each["text"]) for each in chat.state()["queue"]]


def sent(model, index=-1):
    return json.dumps(model.requests[index]["body"])


def test_queued_messages_go_in_order_as_last_edited_while_another_conversation_is_shown(chat, model):
    model.script(SLOW, "Two.", "Three.")
    begin(chat)
    for text in ("Second", "Never mind", "/queue Third"):
        chat.request("send", text=text)
    second, unwanted, _ = chat.state()["queue"]
    chat.request("queue/edit", id=second["id"], text="Second, but better")
    chat.request("queue/remove", id=unwanted["id"])
    assert said(chat) == ["First"]
    first = chat.state()["conversation"]["id"]
    chat.request("send", text="/clear")
    assert (chat.items, chat.state()["working"]) == ([], [first])
    model.release()
    chat.until(lambda: not chat.state()["working"])
    chat.request("conversation/open", id=first)
    assert (said(chat), waiting(chat)) == (["First", "Second, but better", "Third"], [])
    assert "Third" not in sent(model, 1)
    with pytest.raises(fake_live.ApiError, match="no longer waiting"):
        chat.request("queue/send", id=second["id"])


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_steering_holds_back_a_plan_that_was_written_before_it(studio, model, protocol):
    studio.connect(model, protocol)
    studio.permit(approval="everything")
    calls = [Call("look", {"at": "Keys"}), *plan(step("delete", "Bass")).calls]
    model.script(Reply("word " * 80, calls=calls, fault="stall", at=0.3), "Kept.")
    begin(studio)
    studio.request("send", text="/steer Keep the bass")
    model.release()
    studio.settle()
    assert studio.track("Bass")
    assert [item["kind"] for item in studio.items] == ["user", "assistant", "tool", "user", "assistant"]
    assert studio.items[3]["steered"]
    assert sent(model).index("the user has written again") < sent(model).index("Keep the bass")


def test_steering_cancels_a_plan_that_waits_and_queueing_does_not(chat, model):
    model.script(plan(step("delete", "Bass")), "Muted instead.")
    chat.request("send", text="Remove the bass")
    chat.until(lambda: chat.card)
    chat.request("send", text="Only mute it")
    assert chat.card["state"] == "pending"
    chat.request("queue/send", id=chat.state()["queue"][0]["id"])
    chat.settle()
    assert (chat.card["state"], chat.items[-1]["text"]) == ("cancelled", "Muted instead.")


def test_stop_pauses_what_waits_until_the_user_sends_it(chat, model):
    model.script(SLOW, "Other.", "Later.")
    begin(chat)
    chat.request("send", text="Then this")
    chat.request("stop")
    chat.settle()
    assert chat.chat("/steer Something else") == "Other."
    assert waiting(chat) == [("paused", "Then this")]
    chat.request("queue/send", id=chat.state()["queue"][0]["id"])
    chat.settle()
    assert (said(chat), waiting(chat)) == (["First", "Something else", "Then this"], [])


def test_commands_count_only_at_the_start_and_say_what_is_wrong(chat, model):
    for text, cause in (("/steer", "after /steer"), ("/clear all", "no text"), ("/compact", "nothing to compact")):
        with pytest.raises(fake_live.ApiError, match=cause):
            chat.request("send", text=text)
    model.script("One.", "Two.", SLOW)
    chat.chat("/clearly not /clear")
    chat.chat("/Users/me/kick.wav")
    begin(chat, "Go")
    with pytest.raises(fake_live.ApiError, match="before you compact"):
        chat.request("send", text="/compact")
    for number in range(20):
        chat.request("send", text=f"No. {number}")
    with pytest.raises(fake_live.ApiError, match="At most 20"):
        chat.request("send", text="One too many")
    assert said(chat) == ["/clearly not /clear", "/Users/me/kick.wav", "Go"]


def test_a_message_waits_for_compaction_and_then_goes_with_the_checkpoint(chat, model):
    model.script("A long answer.", Reply("We chose D minor. " * 9, fault="stall"), "Yes.")
    chat.chat("Pick a key")
    chat.request("send", text="/compact keep the key")
    chat.until(lambda: len(model.requests) == 2)
    chat.request("send", text="Still there?")
    model.release()
    chat.settle()
    assert "keep the key" in sent(model, 1)
    assert ("We chose D minor" in sent(model), "A long answer" in sent(model)) == (True, False)
    assert chat.items[-1]["text"] == "Yes."


def fail(chat, text):
    with pytest.raises(fake_live.ChatError):
        chat.chat(text)
    return chat.items[-1]["id"]


def test_a_resent_message_takes_the_place_of_the_one_that_failed(chat, model):
    model.script(Reply(error="key"), "Done.")
    chat.request("send", text="New words", replaces=fail(chat, "Old words"))
    chat.settle()
    assert [item["text"] for item in chat.items] == ["New words", "Done."]
    assert chat.state()["conversation"]["title"] == "New words"
    assert ("Old words" in sent(model), sent(model).count("122 BPM")) == (False, 1)
    assert (
        "Old words" not in (chat.data_dir / "conversations" / f"{chat.state()['conversation']['id']}.jsonl").read_text()
    )


def test_words_that_the_model_has_acted_on_stay_in_its_history(chat, model):
    model.script(Reply(calls=[Call("look", {"at": "Bass"})]), Reply(error="key"), "Done.")
    chat.request("send", text="New words", replaces=fail(chat, "Old words"))
    chat.settle()
    assert said(chat) == ["Old words", "New words"]
    assert "replaces my last request" in sent(model)


def test_a_waiting_message_takes_its_files_and_later_ones_stay_with_the_draft(chat, model, tmp_path):
    model.script(SLOW, "Read.")
    begin(chat)
    for name in ("verse", "chorus"):
        (tmp_path / f"{name}.txt").write_text(f"Words of the {name}")
    chat.attach(tmp_path / "verse.txt")
    chat.request("send", text="Read this")
    chat.attach(tmp_path / "chorus.txt")
    model.release()
    chat.settle()
    assert [file["name"] for file in chat.items[-2]["files"]] == ["verse.txt"]
    assert ("Words of the verse" in sent(model), "Words of the chorus" in sent(model)) == (True, False)
    assert [each["name"] for each in chat.request("attachments/list")["pending"]] == ["chorus.txt"]


def test_a_full_disk_refuses_a_follow_up_a_resend_and_a_title_and_changes_nothing(chat, model, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def refused(command, **body):
        before = [chat.state()[key] for key in ("queue", "conversation")], said(chat)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            with pytest.raises(fake_live.ApiError, match="No space left"):
                chat.request(command, **body)
        assert ([chat.state()[key] for key in ("queue", "conversation")], said(chat)) == before

    model.script(Reply(error="key"), SLOW)
    notice = fail(chat, "Old words")
    chat.tick(5)
    refused("send", text="New words", replaces=notice)
    refused("conversation/rename", id=chat.state()["conversation"]["id"], title="Lost")
    chat.request("retry")
    chat.until(lambda: chat.items[-1].get("html"))
    refused("send", text="Later")
    chat.request("send", text="Unwanted")
    with monkeypatch.context() as patch, pytest.raises(fake_live.ApiError, match="No space left"):
        patch.setattr(os, "fsync", full)
        chat.request("queue/remove", id=chat.state()["queue"][0]["id"])
    assert waiting(chat) == [("paused", "Unwanted")]
    assert ("Old words" in sent(model), "New words" in sent(model)) == (True, False)


def attach(chat, folder, *names):
    for name in names:
        (folder / name).write_text(f"Words of {name}")
        chat.attach(folder / name)


def tray(chat):
    return [each["name"] for each in chat.request("attachments/list")["pending"]]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_files_alone_are_a_message_also_when_they_steer_and_a_failure_can_be_retried(studio, model, protocol, tmp_path):
    studio.connect(model, protocol)
    with pytest.raises(fake_live.ApiError, match="Write a message, or attach a file"):
        studio.request("send", text=" ")
    looking = Reply(SLOW.text, calls=[Call("look", {"at": "Bass"})], fault="stall")
    model.script(looking, Reply(error="key"), "Both read.")
    attach(studio, tmp_path, "verse.txt")
    begin(studio, "")
    attach(studio, tmp_path, "chorus.txt")
    studio.request("send", text="/steer")
    model.release()
    studio.settle()
    studio.request("retry")
    studio.settle()
    assert (studio.state()["conversation"]["title"], said(studio), tray(studio)) == ("verse.txt", ["", ""], [])
    assert [sent(model).count(f"Words of {name}") for name in ("verse", "chorus")] == [1, 1]
    assert studio.items[-1]["text"] == "Both read."


def test_a_waiting_message_keeps_its_files_from_the_model_and_gives_all_back_when_removed(chat, model, tmp_path):
    chat.request("call", tool="save_artifact", arguments={"notes": "1| C3/1"})
    peek = [Call("look", {"at": "file f1"})]
    waits = plan(step("set", "Bass", mute=True), reply="")
    model.script(Reply(SLOW.text, calls=peek + waits.calls + peek, fault="stall"), "Nothing there.")
    begin(chat)
    chat.request("artifacts/choose", ref="a1")
    attach(chat, tmp_path, "a.txt", "b.txt")
    chat.request("send", text="Private")
    model.release()
    chat.until(lambda: chat.state()["waiting"])
    attach(chat, tmp_path, "c.txt", "d.txt", "e.txt")
    chat.request("queue/remove", id=chat.state()["queue"][0]["id"])
    assert tray(chat) == ["c.txt", "d.txt", "e.txt", "a.txt"]
    assert chat.state()["notices"][-1].endswith(": b.txt")
    chat.approve()
    chat.settle()
    assert (sent(model).count("There is no attachment f1"), "Words of" in sent(model)) == (2, False)
    assert not any(b"Words of b.txt" in path.read_bytes() for path in chat.data_dir.rglob("*.txt"))
    model.script("Next.")
    chat.chat("Now")
    assert chat.items[-2]["source"] == "a1.v1"


def test_a_waiting_message_goes_with_the_skills_of_its_last_words_and_steers_with_its_source(chat, model):
    for pitch in "C3", "D3":
        chat.request("call", tool="save_artifact", arguments={"notes": f"1| {pitch}/1"})
    model.script(SLOW, Reply(calls=[Call("save_artifact", {"script": "transpose +2", "reply": "Saved."})]))
    begin(chat)
    chat.request("artifacts/choose", ref="a2")
    chat.request("send", text="Use $variation")
    entry = chat.state()["queue"][0]["id"]
    chat.request("queue/edit", id=entry, text="Use $section-energy")
    chat.request("queue/send", id=entry)
    model.release()
    chat.settle()
    assert ("section-energy, chosen" in sent(model), "variation, chosen" in sent(model)) == (True, False)
    assert chat.items[-2]["artifacts"][0]["ref"] == "a2.v2"


def test_a_message_is_answered_although_the_disk_fills_right_after_it(chat, model, tmp_path, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    model.script("Read.")
    attach(chat, tmp_path, "verse.txt")
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "mkstemp", full)
        assert chat.chat("Read this") == "Read."
    assert "No space left" in chat.state()["notices"][-1]


def test_steering_goes_to_the_provider_that_was_chosen_in_the_middle_of_a_tool_call(chat, model, tmp_path):
    with Provider() as other:
        for old, new in zip(PROTOCOLS, PROTOCOLS[1:] + PROTOCOLS[:1], strict=True):
            chat.connect(model, old)
            model.script(Reply(SLOW.text, "Hm.", [Call("look", {"at": "Bass"})], fault="stall"))
            other.script(f"From {new}.")
            begin(chat)
            chat.connect(other, new)
            attach(chat, tmp_path, f"{new}.txt")
            chat.request("send", text="/steer Use this")
            model.release()
            chat.settle()
            assert chat.items[-1]["text"] == f"From {new}."
            assert (f"Words of {new}" in sent(model), f"Words of {new}" in sent(other)) == (False, True)
            model.reset()
        assert other.refusals == []


def test_removing_its_profile_pauses_a_message_instead_of_sending_it_to_another(chat, model):
    chat.connect(model, id="")
    model.script(SLOW)
    begin(chat)
    chat.request("send", text="Private")
    chat.request("profile/delete")
    model.release()
    chat.settle()
    assert (waiting(chat), len(model.requests)) == ([("paused", "Private")], 1)


def test_the_user_can_add_an_unsent_file_to_live_during_a_reply(chat, model, tmp_path):
    model.script(SLOW)
    begin(chat)
    (tmp_path / "Take.wav").write_bytes(wav(pcm(beats(1))))
    chat.request("audio/import", ref=chat.attach(tmp_path / "Take.wav")["id"])
    assert (chat.card["title"], chat.card["state"]) == ("Add Take to Live", "pending")
    chat.request("stop")
    chat.settle()


def test_edit_and_resend_keeps_all_of_a_file_that_has_a_skill_block_in_it(chat, model, tmp_path):
    model.script(Reply(error="key"), "Read.")
    (tmp_path / "notes.txt").write_text("<skill>\nMy own notes\n</skill>\nMore")
    chat.attach(tmp_path / "notes.txt")
    chat.request("send", text="Raed it")
    chat.settle()
    chat.request("send", text="Read it", replaces=chat.items[-1]["id"])
    chat.settle()
    assert "My own notes" in sent(model) and "Raed" not in sent(model)
