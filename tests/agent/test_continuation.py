import pytest

import fake_live
from LiveSmith.music.continuation import Order, check_section
from LiveSmith.music.notes import MusicError, Note
from LiveSmith.music.score import Score, Voice
from LiveSmith.music.smf import Track, read_midi, write_midi
from tests.providers import Reply


def section(pitch):
    return f"part Bass\n1| {pitch}/1\npart Drums\n1| Snare: 2 4"


def state(studio):
    return studio.request("continuation/state")


def queued(studio):
    return [each["ref"] for each in state(studio)["sections"]]


def fill(studio, model, *replies):
    model.script(*replies)
    studio.request("continuation/fill")
    studio.settle()


def set_up(studio, **changes):
    studio.request(
        "continuation/setup", **{"clips": ["Bass/slot 2", "Drums/slot 2"], "bars": 1, "capacity": 2} | changes
    )


def propose(studio, **choices):
    now = state(studio)
    studio.request("continuation/import", ref=now["sections"][0]["ref"], start=now["start"], **choices)


@pytest.fixture
def ready(studio, model):
    studio.connect(model)
    set_up(studio, direction="Get darker")
    return studio


def asked(model, index):
    return model.requests[index]["body"]["messages"][-1]["content"]


def test_each_section_follows_the_sources_and_the_one_before_and_only_an_import_advances(ready, model):
    fill(ready, model, section("C1"), f"Here it is:\n```\n{section('D1')}\n2| Kick: 1\n```")
    assert queued(ready) == ["a1.v1", "a2.v1"]
    assert all(text in asked(model, 1) for text in ("part Bass", "Get darker", "Section 1, which", "1| C1", "Snare:"))
    assert [each["overview"]["notes"] for each in state(ready)["sections"]] == [3, 3]
    ready.call("save_artifact", source="a1", script="transpose +1")

    propose(ready)
    ready.request("plan/cancel", id=ready.card["id"])
    ready.settle()
    assert queued(ready) == ["a1.v1", "a2.v1"]
    start = int(state(ready)["start"])
    propose(ready, parts={"1": "", "2": "Drums"})
    ready.approve()
    ready.settle()
    now = state(ready)
    assert (queued(ready), now["outdated"], now["start"]) == (["a2.v1"], "", str(start + 1))
    assert (now["tracks"]["Bass"], now["tracks"]["Drums"]) == ("Bass#2", "Drums")
    assert ready.notes(ready.track("Drums").arrangement_clips[-1]) == [(39, 1, 0.25), (39, 3, 0.25)]
    with pytest.raises(fake_live.ApiError, match="no longer the next"):
        ready.request("continuation/import", ref="a1.v1")


def test_stop_keeps_what_is_finished_and_fill_goes_on_from_there(ready, model):
    model.script(section("C1"), Reply(section("D1"), fault="stall"))
    ready.request("continuation/fill")
    ready.until(lambda: len(model.requests) == 2)
    ready.request("stop")
    ready.settle()
    assert (queued(ready), state(ready)["filling"]) == (["a1.v1"], False)
    fill(ready, model, section("E1"))
    assert (queued(ready), len(model.requests), "1| C1" in asked(model, 2)) == (["a1.v1", "a2.v1"], 3, True)


def test_unreadable_text_goes_back_with_its_error_and_then_ends_the_fill(ready, model):
    fill(ready, model, section("H1"), section("C1"), "No.", "No.", "No.")
    assert "That failed" in asked(model, 1)
    assert (queued(ready), "could not be read" in state(ready)["trouble"]) == (["a1.v1"], True)


def test_changed_sources_tempo_or_model_need_a_new_setup_and_a_rename_does_not(ready, model):
    clip = ready.track("Bass").clip_slots[1].clip
    for owner, name, value, message in [
        (ready.song, "tempo", 100, "tempo"),
        (ready.song, "signature_numerator", 3, "meter"),
        (clip, "loop_end", 8, "has changed"),
    ]:
        before = getattr(owner, name)
        setattr(owner, name, value)
        with pytest.raises(fake_live.ApiError, match=message):
            ready.request("continuation/fill")
        setattr(owner, name, before)
    ready.track("Bass").name = "Sub"
    assert state(ready)["setup"]["sources"][0]["address"] == "Sub/slot 2"
    ready.track("Sub").clip_slots[1].delete_clip()
    assert "is gone" in state(ready)["outdated"]
    ready.request("profile/save", protocol="chat", base_url=model.base_url, model="another", api_key=model.key)
    assert ("generator" in state(ready)["outdated"], model.requests) == (True, [])


def test_a_source_that_changes_during_the_preview_fails_the_import(ready, model):
    fill(ready, model, section("C1"), section("D1"))
    propose(ready)
    ready.track("Bass").clip_slots[1].clip.remove_notes_extended(0, 128, 0, 1)
    before = ready.snapshot()
    ready.approve()
    ready.settle()
    assert (ready.card["state"], "has changed" in ready.card["message"]) == ("failed", True)
    assert (ready.snapshot(), queued(ready)) == (before, ["a1.v1", "a2.v1"])


def test_a_setup_beyond_the_limits_is_refused_and_leaves_the_old_one(ready):
    ready.apply({"do": "add_clip", "at": "Lead/slot 1", "notes": "1-257| /16 C3*16"})
    for changes, message in [
        ({"capacity": 5}, "1 to 4 sections"),
        ({"bars": 0}, "1 to 64 bars"),
        ({"clips": []}, "1 to 16"),
        ({"clips": ["Vocal/slot 3"]}, "audio clip"),
        ({"clips": ["Lead/slot 1"]}, "limit is 4,096"),
        ({"generator": "other"}, "not available"),
    ]:
        with pytest.raises(fake_live.ApiError, match=message):
            set_up(ready, **changes)
    assert state(ready)["setup"]["direction"] == "Get darker"


def test_the_buffer_and_the_library_outlast_a_restart(open_studio, model, tmp_path):
    studio = open_studio(data_dir=tmp_path)
    studio.connect(model)
    set_up(studio, clips=["Bass/@5", "Drums/@5"], capacity=1)
    fill(studio, model, section("C1"))
    home = studio.state()["conversation"]["id"]
    # Other options start another Live.
    studio = open_studio(data_dir=tmp_path, mcp=False)
    studio.request("conversation/open", id=home)
    assert (queued(studio), state(studio)["outdated"], state(studio)["start"]) == (["a1.v1"], "", "13")
    assert "a1.v2" in studio.call("save_artifact", source="a1", script="part Drums\nSnare: delete")


@pytest.mark.parametrize(
    ("notes", "resolution", "message"),
    [
        ([Note(60, 0, 2), Note(60, 1, 2)], 960, "overlaps"),
        ([Note(60, 0, 1 / 960)], 9600, "too short"),
        ([Note(60, 4, 1)], 960, "after its end"),
        ([], 960, "no notes"),
    ],
)
def test_a_generators_file_must_fit_the_conditioning_format(notes, resolution, message):
    data = write_midi([Track("Lead", notes)])
    with pytest.raises(MusicError, match=message):
        check_section(read_midi(data[:12] + resolution.to_bytes(2) + data[14:]), 4, (4, 4))


def test_conditioning_holds_the_sources_and_then_the_previous_section_on_tracks_of_its_own():
    context, previous = (Score([Voice("Bass", [Note(pitch, 1, 1)])], beats=8) for pitch in (36, 38))
    midi = read_midi(Order(context, previous, 2, 8).conditioning())
    assert [(part.label, part.notes()[0].start) for part in midi.parts] == [("Bass", 1), ("Bass (previous)", 9)]
    assert (midi.resolution, midi.length) == (960, 16)
