"""The library, as the model and the window's commands use it."""

import io
import json
from dataclasses import replace

import mido
import pytest

import fake_live
from LiveSmith.music.notes import Note
from LiveSmith.music.smf import Track, write_midi
from tests.providers import Call, Reply

TUNE = "1| C3/4 E3 G3/2 | A3/1"


def saving(**arguments):
    return Reply(calls=[Call("save_artifact", {"reply": "Saved.", **arguments})])


def opened(studio, ref):
    return studio.request("artifacts/open", ref=ref)


def file_of(studio, ref):
    return studio.data_dir / opened(studio, ref)["version"]["path"]


def parts(studio, ref):
    """For each track's name, the pitches and beats at which notes begin."""
    found, file = {}, mido.MidiFile(file=io.BytesIO(file_of(studio, ref).read_bytes()))
    for track in file.tracks[1:]:
        now = 0
        for message in track:
            now += message.time
            if message.type == "note_on":
                found.setdefault(track.name, []).append((message.note, now / file.ticks_per_beat))
    return found


def last_message(model):
    return model.requests[-1]["body"]["messages"][-1]["content"]


@pytest.fixture
def save(studio):
    return lambda **arguments: studio.call("save_artifact", **arguments)


def test_a_save_takes_one_request_and_neither_approval_nor_scope(chat, model):
    chat.permit(scopes=[])
    before = chat.snapshot()
    model.script(saving(name="Hook", notes=TUNE))
    assert chat.chat("An idea, as a file") == "Saved."
    assert (len(model.requests), chat.card, chat.snapshot()) == (1, None, before)
    assert parts(chat, "a1") == {"Hook": [(60, 0), (64, 1), (67, 2), (69, 4)]}
    found = opened(chat, "a1.v1")
    assert (found["version"]["made_by"], found["parameters"]) == (model.model, {"notes": TUNE})


def test_a_version_from_an_older_one_keeps_every_file_and_names_its_source(studio, save):
    save(name="Hook", notes=TUNE)
    first = file_of(studio, "a1.v1").read_bytes()
    save(source="a1", script="transpose +2")
    assert "a1.v3" in save(source="a1.v1", notes="2| B3/1", replace="2-3")
    assert [pitch for pitch, _ in parts(studio, "a1.v2")["Hook"]] == [62, 66, 69, 71]
    assert [pitch for pitch, _ in parts(studio, "a1.v3")["Hook"]] == [60, 64, 67, 71]
    assert file_of(studio, "a1.v1").read_bytes() == first
    assert [each["parent"] for each in opened(studio, "a1")["others"]] == ["", "a1.v1", "a1.v1"]
    assert "midi, 1 bar, 1 note" in save(source="a1", notes="1| D3/4")


def test_the_default_is_the_primary_or_else_the_latest_whose_file_is_there(studio, save):
    save(notes=TUNE)
    save(source="a1", script="transpose +1")
    save(source="a1", script="transpose +1")
    studio.request("artifacts/primary", ref="a1.v1")
    assert [opened(studio, ref)["version"]["ref"] for ref in ("a1", "a1.v2")] == ["a1.v1", "a1.v2"]
    studio.request("artifacts/primary", ref="a1.v1", primary=False)
    assert opened(studio, "a1")["version"]["ref"] == "a1.v3"
    file_of(studio, "a1.v3").unlink()
    assert (opened(studio, "a1")["version"]["ref"], opened(studio, "a1.v3")["missing"]) == ("a1.v2", True)


def test_parts_change_alone_and_drums_keep_their_kits_pads(studio, save):
    save(name="Loop", notes="tempo 90\nmeter 3/4\npart Drums\n1| Snare: 2\npart Low\n1| C1/2.\npart Top\n1| C4/2.")
    save(source="a1", script="transpose +2\npart Top\ntranspose +12")
    save(source="a1", notes="part Drums\n1| Clap: 3\npart Low", replace="none")
    save(source="a1", notes="part Low")
    assert parts(studio, "a1.v3") == {"Drums": [(39, 1), (40, 2)], "Low": [(38, 0)], "Top": [(86, 0)]}
    assert list(parts(studio, "a1.v4")) == ["Drums", "Top"]
    told = studio.look("a1")
    assert ("3/4, 90 BPM" in told, "Snare:" in told, "Electric Snare" in told) == (True, True, False)
    assert studio.look("artifacts") == 'a1.v4 "Loop": midi, 1 bar, 3 notes, from a1.v3; v1 to v4'


def test_clips_are_saved_as_they_play(studio, save):
    groove = studio.track("Drums").clip_slots[1].clip
    save(source=["Drums/slot 2", "Bass/slot 2"])
    saved = parts(studio, "a1")
    assert (len(saved["Drums"]), len(saved["Bass"])) == (4 * len(studio.notes(groove)), 16)
    bass = studio.track("Bass").clip_slots[1].clip
    bass.loop_start, bass.loop_end, bass.start_marker = 4, 6, 3
    studio.song.view.detail_clip = bass
    assert studio.request("artifacts/save-clip") == {"ref": "a2.v1"}
    assert parts(studio, "a2") == {"Bass": [(33, 0.5), (29, 1.5), (29, 2.5)]}


def test_tracks_are_saved_as_one_file_with_a_part_for_each(studio, save):
    assert '"Arrangement": midi, 32 bars' in save(source=["*"])
    saved = parts(studio, "a1")
    assert list(saved) == ["Drums", "Bass", "Keys", "Pad", "Lead"]
    assert (min(start for _, start in saved["Bass"]), max(start for _, start in saved["Bass"])) == (16.5, 111.5)
    studio.track("Bass").arrangement_clips[0].muted = True
    assert '"Bass": midi, 12 bars' in save(source="Bass")


def test_the_chosen_source_goes_with_one_request_and_not_with_a_call_by_hand(chat, model, save):
    save(name="Hook", notes=TUNE)
    save(source="a1", script="transpose +1")
    chat.request("artifacts/choose", ref="a1.v1")
    assert "a2.v1" in save(notes="1| D3/1")
    model.script(saving(script="transpose -12"), saving(notes="1| F3/1"))
    chat.chat("Lower")
    told = last_message(model)
    assert ("works from a1.v1" in told, "1| C3" in told, '<artifacts>\na1.v2 "Hook"' in told) == (True, True, True)
    assert (opened(chat, "a1.v3")["version"]["parent"], parts(chat, "a1.v3")["Hook"][0]) == ("a1.v1", (48, 0))
    assert chat.request("artifacts/source") == {"source": None}
    chat.chat("Another")
    assert (last_message(model), opened(chat, "a3")["version"]["parent"]) == ("Another", "")


def test_attaching_twice_gives_one_attachment_which_can_be_a_source(studio, save):
    save(name="A/B: mix?", notes=TUNE)
    for _ in range(2):
        studio.request("artifacts/attach", ref="a1")
    assert "from f1" in save(source="f1")
    assert file_of(studio, "a2").read_bytes() == file_of(studio, "a1").read_bytes()
    assert opened(studio, "a1")["version"]["file_name"] == "A_B_ mix_ v1.mid"
    with pytest.raises(fake_live.ToolError, match="no attachment f2"):
        save(source="f2")


def test_an_export_that_is_dropped_in_and_removed_leaves_the_artifact(studio, save, tmp_path):
    save(notes=TUNE)
    (tmp_path / "Back.mid").write_bytes(file_of(studio, "a1").read_bytes())
    studio.request("attachments/remove", id=studio.attach(tmp_path / "Back.mid")["id"])
    assert not opened(studio, "a1")["missing"]


def test_a_next_version_keeps_the_pedal_unless_its_notes_move_away_from_it(studio, save, tmp_path):
    played = Track("Piano", [Note(60, 0, 1)], controls={64: [(0, 127), (2, 0)]})
    (tmp_path / "Played.mid").write_bytes(write_midi([played]))
    studio.attach(tmp_path / "Played.mid")
    save(source="f1", script="transpose +2")
    save(source="a1", script="stretch x2")
    assert ["CC64" in studio.look(ref) for ref in ("a1.v1", "a1.v2")] == [True, False]


def test_a_steered_message_leaves_the_source_and_a_queued_one_keeps_its_own(chat, model, save):
    save(name="One", notes=TUNE)
    save(name="Two", notes=TUNE)
    higher = saving(script="transpose +1", reply="")
    model.script(replace(higher, fault="stall"), "Done.", higher, "Done.")
    chat.request("artifacts/choose", ref="a1")
    chat.request("send", text="Higher")
    chat.until(lambda: model.requests)
    chat.request("artifacts/choose", ref="a2")
    chat.request("send", text="/steer A little")
    assert chat.request("artifacts/source")["source"]["ref"] == "a2.v1"
    chat.request("send", text="/queue This too")
    model.release()
    chat.until(lambda: len(model.requests) == 4)
    chat.settle()
    assert [opened(chat, ref)["version"]["parent"] for ref in ("a1", "a2")] == ["a1.v1", "a2.v1"]


def test_a_bad_call_says_how_to_repair_it_and_saves_nothing(studio, save):
    save(notes="part A\n1| C3/1\npart B\n1| D3/1")
    for arguments, message in [
        ({}, "Give notes, or a source"),
        ({"notes": "part A\n1| C3/1\npart B\n1| H3/1"}, 'In part "B": Line 4'),
        ({"notes": "tempo fast\n1| C3/1"}, "not a tempo"),
        ({"notes": "meter 5/7\n1| C3/1"}, "not a meter"),
        ({"notes": "0|4 C3/4"}, "before bar 1"),
        ({"notes": "\n".join(f"part P{n}\n1| C3/1" for n in range(33))}, "limit is 32"),
        ({"source": "a1.v7", "script": "legato"}, "There are: a1.v1"),
        ({"source": "a1"}, "saved already"),
        ({"source": "a1", "notes": "1| E3/1"}, "The parts are: A, B"),
        ({"source": "a1", "script": "part C\nlegato"}, 'no part "C"'),
        ({"source": "a1", "script": "delete"}, "no notes to save"),
        ({"source": ["Vocal/slot 3", "Bass/slot 2"]}, "audio clip"),
    ]:
        with pytest.raises(fake_live.ToolError, match=message):
            save(**arguments)
    assert len(opened(studio, "a1")["others"]) == studio.request("artifacts/list")["total"] == 1


def test_a_library_from_a_newer_version_is_left_alone(studio, save):
    save(name="Hook", notes=TUNE)
    index = file_of(studio, "a1").with_name("artifacts.json")
    index.write_text(newer := json.dumps({"format": 99}))
    with pytest.raises(fake_live.ToolError, match="newer Live Smith"):
        save(notes=TUNE)
    assert index.read_text() == newer
