import base64
import json
import sys

import pytest

import fake_live
from tests.agent.test_guidance import reopen, say, write
from tests.documents.making import png
from tests.providers import PROTOCOLS, Call, Reply
from tests.studio import plan, step

FULL = (9500, 0, 10)
TOO_LONG = Reply(error="context")


def connect(studio, model, protocol="chat", **limits):
    studio.connect(model, protocol, models=[{"model": model.model, **limits}])


@pytest.fixture
def chat(studio, model):
    connect(studio, model, window=10_000)
    return studio


def sent(model, index=-1):
    body = [each["body"] for each in model.requests if each["body"]][index]
    return json.dumps(body.get("input") or [each for each in body["messages"] if each["role"] != "system"])


def compact(studio, text="/compact"):
    studio.request("send", text=text)
    studio.settle()


def reading(studio):
    return studio.state()["guidance"]["context"]


def test_after_a_checkpoint_the_model_is_told_the_set_the_brief_and_the_skills_again(chat, model):
    write(chat, "brief", "Dub at dawn")
    chat.request("skill/switch", id="variation", on=True)
    model.script(Reply("OLD ANSWER", usage=(8000, 0, 50)), "SUMMARY")
    chat.chat("OLD QUESTION")
    assert reading(chat) == {"used": 8050, "estimated": False, "compacted": 0}
    compact(chat, "/compact the bass line")
    before, asking = (each["body"] for each in model.requests)
    assert asking | {"messages": asking["messages"][:2]} == before
    assert asking["messages"][-1]["content"].endswith("preserve: the bass line")
    assert (reading(chat)["used"] < 4000, reading(chat)["estimated"]) == (True, True)
    assert chat.state()["conversation"]["usage"]["calls"] == 2
    compact(chat)
    assert chat.items[-1]["text"] == "There is nothing new to compact."

    for _ in range(2):
        say(chat, model)
        assert [sent(model).count(each) for each in ("SUMMARY", "Dub at dawn", "A A' A B", "OLD")] == [1, 1, 1, 0]
        assert "Round Bass" in sent(model)
        reopen(chat)
    assert chat.items[0]["text"] == "OLD QUESTION"


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_full_context_is_compacted_before_the_next_message_which_is_kept_whole(chat, model, protocol):
    connect(chat, model, protocol, window=100_000, threshold=9000)
    model.script(Reply("OLD ANSWER", thinking="Hm.", usage=FULL), "SUMMARY", "Fine.", "Yes.")
    chat.chat("OLD QUESTION")
    assert chat.chat("NEW QUESTION") == "Fine."
    assert "NEW QUESTION" not in sent(model, -2)
    assert [sent(model).count(each) for each in ("SUMMARY", "Night Kit", "NEW QUESTION", "OLD")] == [1, 1, 1, 0]
    chat.chat("More")
    assert sent(model).count("Night Kit") == 1


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_checkpoint_in_mid_request_repeats_the_request_its_skill_and_the_set_as_it_is_now(chat, model, protocol):
    connect(chat, model, protocol, window=10_000)
    edit = Call("apply", {"steps": [step("set", "Bass", name="Sub")]})
    model.script(Reply(thinking="Hm.", calls=[edit], usage=FULL), "SUMMARY", "Done.")
    assert chat.chat("Rename it $variation") == "Done."
    for expected in ("SUMMARY", "Rename it $variation", "A A' A B", "Sub: midi", "apply"):
        assert expected in sent(model)
    assert "Bass: midi" not in sent(model)


def test_a_threshold_below_what_every_request_needs_does_not_compact_before_every_call(chat, model):
    model.script(Reply("One.", usage=FULL), "SUMMARY", Reply("Fine.", usage=FULL, times=3))
    assert [chat.chat("Go") for _ in range(4)] == ["One.", "Fine.", "Fine.", "Fine."]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_an_overflow_is_recovered_from_by_summarising_in_parts_that_fit(studio, model, protocol):
    studio.connect(model, protocol)
    model.script("OLD ANSWER", TOO_LONG, TOO_LONG, "FIRST HALF", "WHOLE", "Fine.")
    studio.chat("BEGINNING " + "la " * 3000 + "END")
    assert studio.chat("NEW QUESTION") == "Fine."
    assert ("BEGINNING" in sent(model, -3), "END" in sent(model, -3)) == (True, False)
    assert all(each in sent(model, -2) for each in ("FIRST HALF", "END", "OLD ANSWER"))
    assert [sent(model).count(each) for each in ("WHOLE", "Night Kit", "NEW QUESTION", "la la")] == [1, 1, 1, 0]


def test_a_message_that_can_never_fit_fails_once_and_does_not_block_the_next(chat, model):
    model.script(TOO_LONG)
    with pytest.raises(fake_live.ChatError, match="too long"):
        chat.chat("la " * 100)
    model.script(TOO_LONG, "SUMMARY", "Fine.")
    assert chat.chat("Shorter") == "Fine."
    model.script(TOO_LONG, "SUMMARY", TOO_LONG)
    with pytest.raises(fake_live.ChatError, match="too long"):
        chat.chat("Again")


def test_a_summary_that_fails_or_is_stopped_loses_nothing(chat, model):
    model.script(Reply("OLD ANSWER", usage=FULL), Reply("Half a", fault="stall"))
    chat.chat("OLD QUESTION")
    chat.request("send", text="/compact")
    chat.until(lambda: len(model.requests) == 2)
    chat.request("stop")
    chat.settle()
    assert [item["state"] for item in chat.items if item["kind"] == "tool"] == ["failed"]

    # Asked for a summary, the model proposes an edit, and then runs out of room.
    model.script(plan(step("delete", "Bass")), Reply("Half a", stop="length"), "Fine.")
    assert chat.chat("Next") == "Fine."
    assert ("OLD ANSWER" in sent(model), "Half a" in sent(model), chat.card) == (True, False, None)


def test_a_damaged_checkpoint_is_reported_and_the_whole_history_is_sent(chat, model):
    model.script("OLD ANSWER", "SUMMARY")
    chat.chat("OLD QUESTION")
    compact(chat)
    first = chat.state()["conversation"]["id"]
    (chat.data_dir / "conversations" / first / "context.json").write_text('{"format": 1, "checkp')
    reopen(chat)
    say(chat, model)
    assert "OLD ANSWER" in sent(model)
    assert "context.json is damaged" in chat.state()["notices"][-1]


def test_a_checkpoint_that_is_being_saved_outlasts_stop(chat, model, monkeypatch):
    recollection = sys.modules["LiveSmith.agent.briefing.recollection"].Recollection
    mark = recollection.mark

    async def stopped_meanwhile(self, *arguments):
        self._conversation.stop()
        await mark(self, *arguments)

    monkeypatch.setattr(recollection, "mark", stopped_meanwhile)
    model.script("OLD ANSWER", "SUMMARY")
    chat.chat("OLD QUESTION")
    compact(chat)
    assert (chat.items[-1]["state"], chat.items[-1]["text"]) == ("done", "SUMMARY")
    say(chat, model)
    assert "OLD" not in sent(model)


def test_the_tokens_of_a_providers_own_search_rounds_do_not_fill_the_meter(chat, model):
    connect(chat, model, "anthropic", window=10_000)
    model.script(Reply("Found.", search="dub", usage=(60_000, 0, 10)), "Fine.")
    chat.chat("Search")
    assert (reading(chat)["used"] < 5000, reading(chat)["estimated"]) == (True, True)
    assert chat.chat("Next") == "Fine."


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_checkpoint_names_the_sent_files_and_an_image_can_be_seen_once_more(studio, model, protocol, tmp_path):
    studio.connect(model, protocol)
    look = Reply(calls=[Call("look", {"at": "file f1"})])
    model.script("Seen.", "A summary that forgets it.", look, look, "Blue.")
    for name, data in ("cover.png", png()), ("draft.txt", b"Not sent"):
        (tmp_path / name).write_bytes(data)
    studio.attach(tmp_path / "cover.png")
    studio.chat("Look")
    draft = studio.attach(tmp_path / "draft.txt")
    compact(studio)
    studio.request("attachments/remove", id=draft["id"])
    studio.chat("Which colour was it?")
    after = [json.dumps(each["body"]) for each in model.requests[2:]]
    assert ("cover.png" in after[0], "draft.txt" in after[0]) == (True, False)
    assert [each.count(base64.b64encode(png()).decode()) for each in after] == [0, 1, 1]
