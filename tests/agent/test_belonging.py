"""Conversations and their Set: History, moves, and pins."""

import shutil

import pytest

import fake_live
from tests.providers import Reply
from tests.shared_data import shared
from tests.studio import plan, step


@pytest.fixture
def song(tmp_path):
    (tmp_path / "Project").mkdir()
    return shutil.copy(shared("sets/Max Test.als"), tmp_path / "Project" / f"{tmp_path.name}.als")


def reopen(chat, set_file):
    chat.open_set(set_file, gap=0)
    chat.until(lambda: chat.state()["live"]["ready"])


def here(chat):
    return [each["title"] for each in chat.request("conversation/list")["conversations"] if each["here"]]


def offer(chat):
    return chat.state()["belonging"]["offer"]


def talk(chat, model, *texts):
    for text in texts:
        chat.request("conversation/new")
        model.script("Noted.")
        chat.chat(text)
    return chat.state()["conversation"]["id"]


def test_a_moved_set_is_offered_its_conversations_and_a_namesake_is_not(chat, model, song, tmp_path):
    reopen(chat, song)
    before = chat.snapshot()
    talk(chat, model, "Drums", "Mix")
    assert chat.snapshot() == before
    reopen(chat, shutil.copy(song, tmp_path))
    assert (here(chat), chat.tick(30), offer(chat)) == ([], None, None)

    moved = song.parent.rename(tmp_path / "Moved") / song.name
    reopen(chat, moved)
    assert chat.until(lambda: offer(chat))["count"] == 2
    chat.request("conversation/carry", carry=True)
    assert (here(chat), offer(chat), chat.items[0]["text"]) == (["Mix", "Drums"], None, "Mix")
    reopen(chat, None)
    reopen(chat, moved)
    assert chat.items[0]["text"] == "Mix"


def test_the_offer_after_save_as_waits_for_an_answer_and_is_made_once(chat, model, song):
    reopen(chat, song)
    talk(chat, model, "Verse")
    for name in ("Second.als", "Third.als"):
        copy = shutil.copy(song, song.with_name(name))
        chat.world.set.file_path = str(copy)
        chat.tick(12)
        chat.until(lambda: offer(chat))
    reopen(chat, None)
    reopen(chat, copy)
    assert chat.until(lambda: offer(chat))["path"] == str(song)
    chat.request("conversation/carry", carry=False)
    reopen(chat, copy)
    assert (here(chat), chat.tick(30), offer(chat)) == ([], None, None)
    reopen(chat, song)
    assert here(chat) == ["Verse"]


def test_a_first_save_takes_every_conversation_of_the_unsaved_set_and_no_other(chat, model, song):
    talk(chat, model, "Another sketch")
    reopen(chat, None)
    titles = [f"Idea {n}" for n in range(6)]
    talk(chat, model, *titles)
    chat.world.set.file_path = str(song)
    chat.until(lambda: all(each["set"] for each in chat.request("conversation/list")["conversations"][:6]))
    reopen(chat, None)
    reopen(chat, song)
    assert (here(chat), offer(chat)) == (titles[::-1], None)


def test_search_finds_words_however_they_are_spelled_and_renaming_keeps_the_order(chat, model):
    model.script(plan(step("set", "Bass", mute=True), reply="Try **Café** 低音."))
    chat.chat("<b>Quiet</b>\n# please")
    wanted = chat.state()["conversation"]["id"]
    talk(chat, model, "Something else")

    def found(query):
        return [
            (each["id"], each["excerpt"]) for each in chat.request("conversation/list", query=query)["conversations"]
        ]

    assert found("低音 CAFE\u0301") == [(wanted, "Try **Café** 低音. - Bass mute: off → on")]
    assert found("低音 nowhere") == found('"kind"') == []
    for title in (" ", "x" * 121):
        with pytest.raises(fake_live.ApiError, match="from 1 to 120"):
            chat.request("conversation/rename", id=wanted, title=title)
    chat.request("conversation/rename", id=wanted, title=" Low\nend ")
    assert (found("low end"), here(chat)) == ([(wanted, "")], ["Something else", "Low end"])


def test_deleting_stops_the_work_and_leaves_nothing(chat, model):
    model.script(Reply("word " * 40, fault="stall"))
    chat.request("send", text="Go")
    chat.request("send", text="And on")
    doomed = chat.state()["conversation"]["id"]
    folder = chat.data_dir / "conversations"
    (folder / doomed).mkdir(exist_ok=True)
    (folder / doomed / "take.wav").write_bytes(b"RIFF")
    chat.request("conversation/delete", id=doomed)
    chat.tick(30)
    assert (chat.items, chat.state()["working"], list(folder.glob(f"{doomed}*"))) == ([], [], [])
    for name in (doomed, "..", "../settings"):
        with pytest.raises(fake_live.ApiError, match="no such"):
            chat.request("conversation/delete", id=name)
    assert not (folder / f"{chat.state()['conversation']['id']}.jsonl").exists()


def test_a_pin_follows_its_object_and_never_a_name(chat, model):
    def told():
        model.script("Yes.")
        chat.chat("This?")
        return model.requests[-1]["body"]["messages"][-1]["content"]

    chat.song.view.selected_track = chat.track("Keys")
    chat.request("pin", kind="track")
    chat.song.view.selected_track = chat.track("Drums")
    chat.track("Keys").name = "Rhodes"
    assert 'what "this" means: track Rhodes' in told()
    chat.song.delete_track(list(chat.song.tracks).index(chat.track("Rhodes")))
    chat.song.create_midi_track(2).name = "Rhodes"
    assert chat.state()["context"]["pin"].items() >= {"name": "Rhodes", "gone": True}.items()
    assert 'The pinned track "Rhodes" is unavailable' in told()
    chat.request("unpin")
    assert "Selected, in" in told()

    chat.song.view.detail_clip = chat.track("Drums").clip_slots[1].clip
    chat.request("pin", kind="clip")
    chat.song.view.detail_clip = chat.track("Bass").arrangement_clips[0]
    assert "Kick:" in told()
    pinned = chat.state()["conversation"]["id"]
    reopen(chat, "demo")
    chat.request("conversation/open", id=pinned)
    assert chat.state()["context"]["pin"].items() >= {"name": "Groove", "gone": True}.items()


def test_a_damaged_latest_conversation_is_reported_and_the_one_before_it_opens(chat, model, song):
    reopen(chat, song)
    latest = talk(chat, model, "Earlier", "Latest")
    chat.tick(10)
    whole = (chat.data_dir / "conversations" / f"{latest}.jsonl").read_bytes()
    chat.request("conversation/delete", id=latest)
    path = chat.data_dir / "conversations" / "hurt.jsonl"
    path.write_bytes(damaged := whole.replace(b'"role": "user"', b"\0"))
    reopen(chat, None)
    reopen(chat, song)
    assert (chat.items[0]["text"], path.read_bytes()) == ("Earlier", damaged)
    assert "hurt.jsonl is damaged" in chat.state()["notices"][-1]
    chat.request("conversation/delete", id="hurt")
    assert not path.exists()
