"""The song's settings, the transport, and showing things."""

import pytest

from tests.edits.faults import fail_each_write
from tests.studio import step


def test_later_steps_count_in_the_meter_that_an_earlier_one_set(open_studio):
    studio = open_studio(None)
    studio.round_trip(
        step("set", "song", meter="6/8", loop="3-5"), step("add_clip", "1-MIDI/@3", notes="2| C3/8", length=2)
    )
    song, clip = studio.song, studio.song.tracks[0].arrangement_clips[0]
    assert (song.signature_numerator, song.signature_denominator) == (6, 8)
    assert (song.loop, song.loop_start, song.loop_length) == (True, 6, 6)
    assert (clip.start_time, clip.end_time, studio.notes(clip)) == (6, 12, [(60, 3, 0.5)])


@pytest.mark.parametrize(
    ("key", "value", "state"),
    [
        ("scale", "F# dorian", {"root_note": 6, "scale_name": "Dorian", "scale_mode": True}),
        ("scale", "B flat Major", {"root_note": 10, "scale_name": "Major"}),
        ("key", "Ebm", {"root_note": 3, "scale_name": "Minor"}),
        ("scale", "bhairav", {"root_note": 9, "scale_name": "Bhairav"}),
        ("scale", "half whole dim", {"scale_name": "Half-whole Dim."}),
        ("scale", "off", {"scale_mode": False, "scale_name": "Minor"}),
        ("root", "Bb", {"root_note": 10}),
        ("loop", "bars 5 to 13", {"loop": True, "loop_start": 16, "loop_length": 32}),
        ("loop", "101-165", {"loop_start": 400, "loop_length": 256}),
        ("loop", True, {"loop": True}),
        ("metronome", "on", {"metronome": True}),
        ("launch quantisation", "1/8T", {"clip_trigger_quantization": 10}),
        ("swing", "25%", {"swing_amount": 0.25}),
        ("groove", 50, {"groove_amount": 0.5}),
    ],
)
def test_a_setting_reads_back_as_asked(studio, key, value, state):
    studio.round_trip(step("set", "song", **{key: value}))
    assert {name: getattr(studio.song, name) for name in state} == state
    assert "nothing changed" in studio.apply(step("set", "song", **{key: value}))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("set", "song", scale="A mystic"), "It has: Major, Minor, Dorian"),
        (step("set", "song", root="H"), "not a root"),
        (step("set", "song", meter="4/3"), "3/4 or 6/8"),
        (step("set", "song", loop="9-5"), "not a range"),
        (step("set", "song", loop="9000-9004"), "past the song's end"),
        (step("set", "song", swing=0.5), "fraction or a percentage"),
        (step("set", "song", back_to_arrangement=False), "only takes true"),
        (step("play", "Bass/slot 2", start=5), "either"),
        (step("play", start=500), "song ends at bar"),
        (step("stop", "Bass/@5"), "plays no Session clip"),
        (step("show"), "what to show"),
        (step("show", "Bass/@5", view="session"), "not in Session View"),
        (step("group", ["Bass", "Drums"]), "Cmd+G"),
        (step("freeze_track", "Bass"), "Cmd+Alt+Shift+F"),
        (step("export"), "Cmd+Shift+R"),
        (step("reorder"), "drag them"),
    ],
)
def test_a_bad_step_says_what_to_do_instead(studio, edit, cause):
    assert cause in studio.refused(edit)


def test_a_refused_write_leaves_the_song_as_it_was(studio):
    fail_each_write(studio, step("set", "song", meter="7/8", scale="D lydian", loop="9-11"))
    assert "7/8, scale setting D Lydian, loop 9-11" in studio.call("look")


def test_playing_from_a_bar_leaves_the_start_marker_where_it_was(studio):
    studio.song.start_time = 8.0
    studio.apply(step("play", start=17))
    assert (studio.song.current_song_time // 4, studio.song.start_time) == (16, 8)
    studio.apply(step("seek", to=5))
    assert (studio.song.current_song_time // 4, studio.song.start_time) == (4, 8)


def test_play_starts_from_a_seek_made_while_stopped(studio):
    studio.apply(step("seek", to=9), step("play"))
    assert studio.song.current_song_time // 4 == 8


def test_a_scene_launches_without_being_selected_and_a_group_stops_its_tracks(studio):
    studio.apply(step("play", "scene Drop"))
    assert studio.song.view.selected_scene == studio.song.scenes[0]
    studio.apply(step("stop", "Synths"))
    studio.until(lambda: all(studio.track(name).playing_slot_index < 0 for name in ("Keys", "Pad", "Lead")))
    assert studio.track("Bass").playing_slot_index == 3


def test_an_empty_scene_is_no_failure(studio):
    assert "it is empty" in studio.apply(step("play", "scene 8"))


def test_back_to_arrangement_ends_the_session_clips(studio):
    studio.apply(step("play", "scene Drop"), step("stop"))
    assert "overriding the Arrangement" in studio.apply(step("play"))
    studio.apply(step("set", "Bass", back_to_arrangement=True))
    assert (studio.track("Bass").playing_slot_index, studio.song.back_to_arranger) == (-1, True)
    studio.apply(step("set", "song", back_to_arrangement=True))
    assert not studio.song.back_to_arranger


def visible(studio, *panes):
    return all(studio.world.application.view.is_view_visible(pane) for pane in panes)


def test_showing_a_clip_unfolds_its_group_even_under_read_only(studio):
    studio.track("Synths").fold_state = True
    studio.permit(scopes=[])
    studio.apply(step("show", "Pad/@13"))
    view, pad = studio.song.view, studio.track("Pad")
    assert (view.selected_track, view.detail_clip, pad.is_visible) == (pad, pad.arrangement_clips[0], True)
    assert visible(studio, "Arranger", "Detail/Clip")
    studio.apply(step("show", "Pad/Swell#1"))
    assert (view.highlighted_clip_slot, view.detail_clip) == (pad.clip_slots[2], pad.clip_slots[2].clip)
    assert visible(studio, "Session", "Detail/Clip")
    assert "nothing changed" in studio.apply(step("show", "Pad/slot 3"))
    assert "Read only" in studio.refused(step("play"))


def test_showing_an_empty_slot_or_main_changes_nothing_in_the_set(studio):
    before = studio.snapshot()
    studio.apply(step("show", "Lead/slot 7"))
    assert studio.song.view.highlighted_clip_slot == studio.track("Lead").clip_slots[6]
    studio.apply(step("show", "Main"), step("show", view="arrangement"))
    assert studio.song.view.selected_track == studio.song.master_track
    assert visible(studio, "Arranger")
    assert studio.snapshot() == before


def test_showing_a_nested_device_opens_the_way_to_it(studio):
    rack = studio.track("Drums").devices[0]
    chain = rack.drum_pads[39].chains[0]
    rack.view.is_collapsed = chain.devices[0].view.is_collapsed = True
    rack.view.is_showing_chain_devices, rack.view.drum_pads_scroll_position = False, 20
    studio.apply(step("show", "Drums/Snare/Simpler"))
    assert studio.song.view.selected_track.view.selected_device == chain.devices[0]
    assert (rack.view.selected_chain, rack.view.selected_drum_pad.note) == (chain, 39)
    assert (rack.view.is_showing_chain_devices, rack.view.drum_pads_scroll_position) == (True, 9)
    assert not rack.view.is_collapsed
    assert not chain.devices[0].view.is_collapsed
    assert visible(studio, "Detail/DeviceChain")


def test_showing_a_new_clip_leaves_the_playhead_alone(studio):
    studio.apply(step("add_clip", "Bass/@40", notes="1| C2/1"), step("show", "Bass/@40"))
    assert (studio.song.view.detail_clip.start_time, studio.song.current_song_time) == (156, 0)


def test_show_is_refused_while_recording(studio):
    studio.song.record_mode = True
    studio.until(lambda: studio.song.is_playing)
    assert "Stop recording first" in studio.refused(step("show", "Lead"))


def test_a_scene_takes_a_meter_and_gives_it_up_again(studio):
    scene = studio.song.scenes[1]
    fail_each_write(studio, step("set", "scene 2", meter="6/8"))
    assert (scene.time_signature_numerator, scene.time_signature_denominator) == (6, 8)
    assert "meter cannot be written" in studio.apply(step("arrange", sections=["scene 2 4"], start=40))
    assert "6/8 → off" in studio.round_trip(step("set", "scene 2", meter="off"))
    assert not scene.time_signature_enabled


def test_the_playhead_goes_to_a_locator_by_its_name(studio):
    studio.apply(step("seek", to="Drop"))
    assert studio.song.current_song_time == 64


def test_notes_follow_a_scale_that_the_same_plan_sets(studio):
    clip = step("add_clip", "Bass/slot 1", notes="1| D3/4")
    studio.apply(
        clip, step("set", "song", scale="D major"), step("edit_notes", "Bass/slot 1", script="transpose +2 degrees")
    )
    assert studio.notes(studio.track("Bass").clip_slots[0].clip) == [(66, 0, 1)]


def test_asking_to_freeze_as_a_property_gives_the_shortcut(studio):
    assert "Cmd+Alt+Shift+F" in studio.refused(step("set", "Bass", freeze=True))
