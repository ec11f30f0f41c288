"""Duplicating tracks and groups."""

import pytest

from tests.edits.faults import fail_each_write
from tests.shared_data import shared
from tests.studio import step


def names(studio):
    return [track.name for track in studio.song.tracks]


def test_later_steps_reach_the_copy_and_what_is_in_it_and_spare_the_original(studio):
    bass = studio.track("Bass")
    original = studio.notes(bass.clip_slots[1].clip)
    studio.round_trip(
        step("copy", "Bass", name="Top", volume="-20 dB"),
        step("edit_notes", "Top/slot 2", script="transpose +12"),
        step("set", "Top/Round Bass", **{"LP Freq": "500 Hz"}),
        step("delete", "Top/@5"),
        step("add_clip", "Top", notes="1| C3/1"),
    )
    top = studio.song.tracks[2]
    assert top.name == "Top"
    assert studio.notes(top.clip_slots[1].clip) == [(pitch + 12, *rest) for pitch, *rest in original]
    assert studio.notes(bass.clip_slots[1].clip) == original
    assert len(top.arrangement_clips) == len(bass.arrangement_clips) - 1
    assert (top.clip_slots[0].has_clip, bass.clip_slots[0].has_clip) == (True, False)
    assert ["LP Freq = 500 Hz" in studio.look(f"{name}/Round Bass") for name in ("Top", "Bass")] == [True, False]
    assert studio.card["steps"][1]["changes"][0]["roll"]


def test_a_pad_inside_the_copys_rack_is_reached(studio):
    studio.round_trip(step("copy", "Drums", name="Tops"), step("set", "Tops/Kick", mute=True))
    assert [track.devices[0].drum_pads[36].mute for track in list(studio.song.tracks)[:2]] == [False, True]


def test_a_group_is_copied_with_its_tracks(studio):
    studio.round_trip(step("copy", "Synths", name="Layers"), step("set", "Pad#2", name="Air"), step("delete", "Lead#2"))
    assert names(studio)[2:] == ["Synths", "Keys", "Pad", "Lead", "Layers", "Keys", "Air", "Vocal"]
    assert studio.track("Air").group_track == studio.track("Layers")


def test_a_folded_group_stays_folded(studio):
    studio.track("Synths").fold_state = True
    studio.round_trip(step("copy", "Pad"))
    assert (names(studio).count("Pad"), studio.track("Synths").fold_state) == (2, True)


def test_a_track_made_earlier_in_the_plan_is_copied(studio):
    studio.round_trip(
        step("add_track", name="Left", instrument="Drift"),
        step("add_clip", "Left", notes="1| C3/1"),
        step("copy", "Left", name="Right", pan="50R"),
        step("edit_notes", "Right/slot 1", script="transpose +7"),
    )
    assert [studio.notes(studio.track(name).clip_slots[0].clip) for name in ("Left", "Right")] == [
        [(60, 0, 4)],
        [(67, 0, 4)],
    ]


def test_a_real_sets_track_with_take_lanes_is_copied_and_reverted(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    studio.round_trip(step("copy", "track 3", name="Double"))
    assert len(studio.track("Double").arrangement_clips) == len(studio.song.tracks[2].arrangement_clips)


def test_a_copy_needs_the_scopes_of_what_the_track_holds(studio):
    studio.permit(scopes=["structure", "mixer"])
    assert "leaves out Devices and MIDI" in studio.refused(step("copy", "Synths"))


@pytest.mark.parametrize(
    ("edit", "cause"), [(step("copy", "A"), "Ctrl+D"), (step("copy", "Bass", to="Lead"), "next to")]
)
def test_what_live_cannot_copy_is_explained(studio, edit, cause):
    assert cause in studio.refused(edit)


def test_a_refused_write_leaves_no_copy(studio):
    fail_each_write(studio, step("copy", "Synths", name="Layers", mute=True))
    assert studio.track("Layers").mute
