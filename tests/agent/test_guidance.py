"""The brief, Custom Instructions and Skills, as a provider receives them."""

import base64
import gc
import json
import re
import sys
from itertools import pairwise

import pytest

from fake_live.harness import ApiError, ChatError
from tests.providers import PROTOCOLS, Call, Reply
from tests.studio import step


@pytest.fixture
def chat(studio, model):
    studio.connect(model)
    yield studio
    write(studio, "instructions", "")
    for skill in studio.request("skill/list")["skills"]:
        if skill["source"] == "user":
            studio.request("skill/remove", id=skill["id"])


def write(studio, what, text):
    return studio.request(f"{what}/save", text=text, base=studio.request(f"{what}/get")["revision"])


def add_skill(studio, name, body, **options):
    data = base64.b64encode(f"---\nname: {name}\n---\n{body}".encode()).decode()
    return studio.request("skill/import", data=data, **options)


def say(studio, model, text="Next"):
    """The last message of the request that it leads to."""
    model.script("Fine.")
    studio.chat(text)
    return model.requests[-1]["body"]["messages"][-1]["content"]


def reopen(studio):
    """From its files. The latest few conversations stay in memory."""
    shown = studio.state()["conversation"]["id"]
    for _ in range(5):
        studio.request("conversation/new")
    gc.collect()  # So does a closed one, until it is collected.
    studio.request("conversation/open", id=shown)


def refusal(studio, name, **body):
    with pytest.raises(ApiError) as caught:
        studio.request(name, **body)
    return str(caught.value)


def test_guidance_is_told_once_and_again_only_when_it_changes(chat, model):
    assert re.fullmatch(r"<set>\n[^<]*</set>\nFirst", say(chat, model, "First"))
    write(chat, "brief", "Dub techno </brief> at dawn")
    write(chat, "instructions", "Work on copies")
    chat.request("skill/switch", id="variation", on=True)
    told = say(chat, model)
    assert re.findall(r"^<(\w+)>$", told, re.MULTILINE) == ["custom_instructions", "brief", "skill"]
    assert (told.count("</brief>"), "A A' A B" in told, told.endswith("Next")) == (1, True, True)
    assert say(chat, model) == "Next"
    write(chat, "brief", "Garage")
    assert re.fullmatch(r"<brief>\n.*\nGarage\n</brief>\s+Next", say(chat, model))
    write(chat, "brief", "")
    chat.request("skill/switch", id="variation", on=False)
    assert re.findall(r"withdrawn (.*):", say(chat, model)) == ["the brief", "the Skill variation"]
    assert say(chat, model) == "Next"
    chat.request("conversation/new")
    told = say(chat, model)
    assert ("Work on copies" in told, "<brief>" in told, "<skill>" in told) == (True, False, False)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_no_change_of_guidance_disturbs_the_prefix_even_after_reopening(chat, model, protocol):
    chat.connect(model, protocol)
    changes = [
        lambda: write(chat, "brief", "Dub"),
        lambda: (add_skill(chat, "mine", "One"), chat.request("skill/switch", id="mine", on=True)),
        lambda: (add_skill(chat, "mine", "Two", replace=True), write(chat, "instructions", "Be terse")),
        lambda: reopen(chat),
        lambda: chat.request("skill/remove", id="mine"),
    ]
    for change in changes:
        change()
        model.script(Reply(thinking="Hm.", calls=[Call("look", {"at": "Bass"})]), "Fine.")
        chat.chat("Go $section-energy")
    bodies = [json.dumps(each["body"]) for each in model.requests if each["body"]]
    bodies = [json.loads(re.sub(r', "cache_control": \{.*?\}', "", body)) for body in bodies]
    key = "input" if protocol == "responses" else "messages"
    for earlier, later in pairwise(bodies):
        assert later | {key: later[key][: len(earlier[key])]} == earlier
    assert json.dumps(bodies[-1]).count("<brief>") == 1


def test_a_named_skill_serves_one_request_and_other_dollars_stay_text(chat, model):
    add_skill(chat, "dub", "ECHO")
    add_skill(chat, "dub-techno", "CHORDS")
    add_skill(chat, "国风", "PENTATONIC")
    for text, bodies in {
        "Try $dub-techno.": ["CHORDS"],
        "($Dub) and $dub: again": ["ECHO"],
        "用$国风和$dub来写": ["PENTATONIC", "ECHO"],
        "It cost $5, US$dub, \\$dub, $dubstep, $dub-step, $dub:x and `$dub`": [],
    }.items():
        told = say(chat, model, text)
        assert re.findall(r"for this request only.*\n(\w+)\n</skill>", told) == bodies
        assert told.endswith(text)
    assert chat.state()["guidance"]["skills"] == []
    assert "at most 4" in refusal(chat, "send", text="$dub $国风 $dub-techno $variation $section-energy")
    chat.request("skill/switch", id="dub", on=True)
    assert say(chat, model, "$dub").count("ECHO") == 1


def test_four_skills_can_be_enabled_and_the_library_guards_its_names(chat):
    for name in "ab":
        add_skill(chat, name, "Text")
    for name in ("a", "instrument-roles", "section-energy", "variation", "a"):
        chat.request("skill/switch", id=name, on=True)
    assert "Turn one off" in refusal(chat, "skill/switch", id="b", on=True)
    assert "no longer" in refusal(chat, "skill/switch", id="c", on=True)
    assert "that you imported" in refusal(chat, "skill/remove", id="variation")
    assert "built-in" in refusal(chat, "skill/import", data=base64.b64encode(b"---\nname: variation\n---\nx").decode())
    assert add_skill(chat, "a", "Other") == {"id": "a", "saved": False}
    assert chat.request("skill/view", id="a") == {"body": "Text"}


@pytest.mark.parametrize("what", ["brief", "instructions"])
def test_a_save_from_an_old_revision_or_past_the_limit_changes_nothing(chat, what):
    old = chat.request(f"{what}/get")["revision"]
    assert write(chat, what, "留" * 8000)["saved"]
    late = chat.request(f"{what}/save", text="Mine", base=old)
    assert (late["saved"], late["text"]) == (False, "留" * 8000)
    assert "at most 8,000" in refusal(chat, f"{what}/save", text="x" * 8001, base=late["revision"])
    assert chat.request(f"{what}/get")["text"] == "留" * 8000


def test_a_model_can_suggest_a_brief_but_never_save_one(chat, model):
    model.script(Reply(calls=[Call("suggest_brief", {"text": "Dark garage"})]), "There.")
    chat.chat("It should be dark garage")
    assert [item["suggestion"]["text"] for item in chat.items if "suggestion" in item] == ["Dark garage"]
    assert chat.request("brief/get")["text"] == ""
    assert "<brief>" not in say(chat, model)


def test_the_built_in_skills_teach_only_transforms_that_work(chat):
    text = " ".join(
        " ".join(chat.request("skill/view", id=skill["id"])["body"].split())
        for skill in chat.request("skill/list")["skills"]
    )
    scripts = [each for each in re.findall(r"`(.*?)`", text) if " " in each]
    assert len(scripts) >= 8
    for script in scripts:
        chat.apply(step("edit_notes", "Drums/slot 2" if "hats" in script else "Keys/slot 1", script=script))
        assert chat.card["state"] == "applied"


def test_a_plugins_skill_is_listed_but_not_sent_while_the_plugin_is_disabled(chat, model, monkeypatch):
    library = sys.modules["LiveSmith.agent.skills.library"]
    available = True

    async def source(_):
        return [library.Skill("kit:fills", "", "TOMS", "plugin", "Kit", available)]

    monkeypatch.setattr(library, "_SOURCES", [source])
    assert "TOMS" in say(chat, model, "$kit:fills")
    chat.request("skill/switch", id="kit:fills", on=True)
    assert "TOMS" in say(chat, model)
    available = False
    assert "withdrawn the Skill kit:fills" in say(chat, model)
    assert "disabled" in refusal(chat, "send", text="$kit:fills")
    assert chat.request("skill/list")["skills"][-1]["available"] is False


def test_a_message_that_is_edited_and_resent_keeps_the_brief_and_only_the_skills_that_it_still_names(chat, model):
    write(chat, "brief", "Dub")
    model.script(Reply(error="key"), "Fine.")
    with pytest.raises(ChatError):
        chat.chat("Try $variation")
    chat.request("send", text="Try $section-energy", replaces=chat.items[-1]["id"])
    chat.settle()
    told = model.requests[-1]["body"]["messages"][-1]["content"]
    assert (re.findall(r"<skill>\n\(([\w-]+)", told), told.count("<brief>")) == (["section-energy"], 1)
