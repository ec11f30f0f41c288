"""The user acts between any two steps of the product's work."""

import json
from contextlib import closing, contextmanager, suppress

import pytest

from fake_live.host.wire import Exchange
from fake_live.lom.audio_files import write_silence
from tests.edits.random_plans import Planner
from tests.endurance.inside import shop_of
from tests.endurance.soak.window import Window
from tests.studio import step

READS = [
    *(("look", {"at": at}) for at in ("", "*", "Drums", "Keys/Drift", "Bass/clips", "scene 2", "Drums/Night Kit", "A")),
    *(("analyze", {"what": what, "at": [at]}) for what in ("key", "chords") for at in ("*", "scene 2", "Keys/@1-17")),
    ("analyze", {}),
    ("find", {"query": "drift"}),
    ("save_artifact", {"source": ["Bass/slot 2", "Drums/slot 2"]}),
]
COMMANDS = [
    ("send", {"text": "Hello"}),
    ("continuation/offer", {}),
    ("artifacts/save-clip", {}),
    ("pin", {"kind": "track"}),
]


@contextmanager
def slowly(studio):
    """A tick runs one step of one task, as on a very large Set."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(studio.script.app, "SLICE", 0)
        yield


def meddle(chance, studio):
    song = studio.song
    track = chance.choice(list(song.tracks))
    acts = {
        "delete a scene": lambda: song.delete_scene(chance.randrange(5)),
        "add a scene": lambda: song.create_scene(0),
        "delete a track": lambda: song.delete_track(list(song.tracks).index(track)),
        "add a track": lambda: song.create_midi_track(0),
        "delete a return": lambda: song.delete_return_track(0),
        "add a return": song.create_return_track,
        "delete devices": lambda: [each.delete_device(0) for each in song.tracks if each.devices],
        "delete clips": lambda: [
            slot.delete_clip() for each in song.tracks for slot in each.clip_slots if slot.has_clip
        ],
        "clear the Arrangement": lambda: [
            each.delete_clip(clip) for each in song.tracks if not each.is_foldable for clip in each.arrangement_clips
        ],
        "undo": song.undo,
    }
    others = {
        "open another Set": lambda: studio.open_set(None, gap=chance.choice((0, 3))),
        "press Stop": lambda: studio.request("stop"),
        "delete the conversation": lambda: studio.request(
            "conversation/delete", id=studio.state()["conversation"]["id"]
        ),
    }
    if (name := chance.choice([*acts, *others])) in others:
        others[name]()
    else:
        with studio.world.as_user(), suppress(RuntimeError):
            acts[name]()
    return name


def test_whatever_is_deleted_or_added_meanwhile_is_no_fault(fuzz, open_studio, model, tmp_path):
    wav = write_silence(tmp_path / "Take.wav", 4).path
    open_studio().connect(model)
    for _ in fuzz.rounds(15):
        studio = open_studio()
        model.reset(["Hello"])
        tool, arguments = fuzz.choice(
            [fuzz.choice(READS), ("apply", {"steps": Planner(studio.song, fuzz.random(), wav).plan()})]
        )
        name, body = fuzz.choice([("call", {"tool": tool, "arguments": arguments, "approve": True})] * 16 + COMMANDS)
        with slowly(studio), closing(Exchange(f"{studio.url}api/{name}", studio.token, body)) as exchange:
            exchange.pump()
            studio.tick(ticks := 3 + int(fuzz.expovariate(1 / 10)))
            given = meddle(fuzz, studio), ticks, json.dumps(body)
        with fuzz.trying(given):
            studio.settle()
        fuzz.read_log(studio, given)
    fuzz.verdict()


def test_a_locator_that_is_removed_before_it_has_its_name_fails_the_plan_plainly(studio, monkeypatch):
    monkeypatch.setattr(studio.script.edits.change.confirm, "__defaults__", (0.2,))
    body = {"tool": "add_locator", "arguments": {"at": 14, "name": "Here"}, "approve": True}
    count = len(studio.song.cue_points)
    with closing(Exchange(f"{studio.url}api/call", studio.token, body)) as exchange:
        studio.until(lambda: exchange.pump() or len(studio.song.cue_points) > count)
        with studio.world.as_user():
            studio.song.undo()
        studio.until(exchange.pump, 60)
    assert "read back differently" in studio.card["message"]


def test_an_undo_at_any_moment_of_writing_an_envelope_is_no_fault(open_studio):
    body = {"tool": "automate", "arguments": {"at": "Drums/slot 5", "parameter": "volume", "values": ["-9 dB", "0 dB"]}}
    for ticks in range(6, 16):
        studio = open_studio()
        with closing(Exchange(f"{studio.url}api/call", studio.token, body | {"approve": True})) as exchange:
            with slowly(studio):
                exchange.pump()
                studio.tick(ticks)
            with studio.world.as_user(), suppress(RuntimeError):
                studio.song.undo()
            studio.until(exchange.pump)
        assert (exchange.status, studio.faults) == (200, [])


def test_the_card_tells_the_truth_wherever_the_set_closes_during_a_revert(open_studio):
    states = set()
    for ticks in range(1, 40):
        studio = open_studio()
        studio.apply(step("add_scene", name="One"), step("add_scene", name="Two"), step("set", "Bass", mute=True))
        card, conversation = studio.card["id"], studio.state()["conversation"]["id"]
        with closing(Exchange(f"{studio.url}api/plan/revert", studio.token, {"id": card})) as exchange:
            with slowly(studio):
                exchange.pump()
                studio.tick(ticks)
            left = sum(scene.name in ("One", "Two") for scene in studio.song.scenes) + studio.track("Bass").mute
            studio.open_set(None, gap=0)
            studio.until(exchange.pump)
        studio.request("conversation/open", id=conversation)
        states.add(state := studio.card["state"])
        assert (exchange.status in (200, 409), studio.faults) == (True, [])
        assert state == "partial" or (state, left) in (("applied", 3), ("reverted", 0))
        if state == "reverted":
            break
    assert {"partial", "reverted"} <= states


def test_work_that_ends_between_two_polls_does_not_stay_on_show(studio):
    shop = shop_of(studio)
    conversation = shop.part(studio.script.agent.desk.Desk).current
    with closing(Window(studio)) as window:
        studio.request("conversation/new")
        studio.tick(20)
        conversation.calls.append(studio.script.host.tasks.Future())
        shop.changed()
        conversation.calls.clear()
        studio.tick(20)
        window.pump()
        assert window.state["working"] == []


def test_a_file_that_arrives_while_its_conversation_is_deleted_is_not_left_behind(studio):
    shop, here = shop_of(studio), studio.state()["conversation"]["id"]
    studio.call("save_artifact", notes="1| C3/1")
    studio.request("conversation/delete", id=here)

    async def late():
        await shop.disk.write(f"conversations/{here}/artifacts.json", ["{}"])
        with pytest.raises(studio.script.store.disk.StoreError, match="has been deleted"):
            await shop.files.keep(here, b"An unreleased song", ".wav")

    task = shop.scheduler.spawn(late())
    studio.until(lambda: task.done)
    assert not (studio.data_dir / "conversations" / here).exists()


def test_a_message_that_stop_meets_is_sent_with_its_file_or_not_at_all(studio, model, tmp_path):
    studio.connect(model)
    (tmp_path / "Words.txt").write_text("La la")
    outcomes, shop = set(), shop_of(studio)
    for saves in range(4):
        model.reset(["Hello"])
        studio.request("conversation/new")
        studio.attach(tmp_path / "Words.txt")
        conversation, seen = shop.part(studio.script.agent.desk.Desk).current, set()
        with closing(Exchange(f"{studio.url}api/send", studio.token, {"text": "Sing"})) as exchange:
            with slowly(studio):
                while not exchange.pump() and not (conversation.busy and len(seen) >= saves):
                    studio.tick()
                    seen.update(shop.workers._jobs)
            conversation.stop()
            studio.until(exchange.pump)
        studio.settle()
        outcomes.add(sent := exchange.status == 200)
        on_disk = (studio.data_dir / f"conversations/{conversation.id}.jsonl").read_text()
        waiting = studio.request("attachments/list")["pending"]
        assert ("Sing" in on_disk, any(item["kind"] == "user" for item in studio.items), not waiting) == (sent,) * 3
    assert outcomes == {True, False}


def test_what_is_shown_while_a_message_is_saved_keeps_its_place_after_a_reload(studio, model):
    studio.connect(model)
    model.script("Hello")
    studio.apply(step("set", "Bass", mute=True))
    conversation = shop_of(studio).part(studio.script.agent.desk.Desk).current
    with closing(Window(studio)) as window:
        with slowly(studio), closing(Exchange(f"{studio.url}api/send", studio.token, {"text": "Sing"})) as exchange:
            studio.until(lambda: exchange.pump() or conversation.messages)
            conversation.notify("Meanwhile")
        studio.settle()
        window.pump()
        assert window.differences(studio.state()) == []
