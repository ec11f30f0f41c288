"""Tracks, the mixer, tempo, MIDI clips, notes and the transport."""

import pytest

from tests.shared_data import shared
from tests.studio import step


def shown(parameter):
    return parameter.str_for_value(parameter.value)


def test_one_plan_builds_on_the_tracks_that_it_creates(studio):
    studio.round_trip(
        step("add_track", name="Sub", after="Bass", volume="-12 dB", color="red"),
        step("add_track", name="Hall", kind="return"),
        step("set", ["Sub", "Keys"], **{"send Hall": "-9 dB"}),
        step("add_clip", "Sub/slot 2", notes="1-2| A0/1", name="Low"),
        step("edit_notes", "Sub/Low", script="transpose +12"),
    )
    sub = studio.song.tracks[2]
    assert (sub.name, sub.color, shown(sub.mixer_device.volume)) == ("Sub", 0xFF3636, "-12.0 dB")
    assert studio.song.return_tracks[2].name == "C-Hall"
    assert {shown(track.mixer_device.sends[2]) for track in (sub, studio.track("Keys"))} == {"-9.0 dB"}
    assert studio.notes(sub.clip_slots[1].clip) == [(45, 0, 4), (45, 4, 4)]


@pytest.mark.parametrize(("given", "name"), [("Plate", "A-Plate"), ("A-Plate", "A-Plate"), ("B-Side", "A-B-Side")])
def test_a_return_gets_its_letter_once(studio, given, name):
    studio.round_trip(step("set", "A", name=given))
    assert studio.song.return_tracks[0].name == name


def test_reverting_a_rename_gives_back_a_name_that_still_follows_the_tracks_number(open_studio):
    studio = open_studio(None)
    studio.apply(step("set", "2-MIDI", name="Lead"))
    studio.revert()
    studio.song.delete_track(0)
    assert studio.song.tracks[0].name == "1-MIDI"


def test_an_editions_limit_is_explained_and_leaves_nothing_behind(open_studio):
    studio = open_studio(edition="lite")
    assert "edition of Live" in studio.refused(*[step("add_track", name=f"T{n}") for n in range(3)])


@pytest.mark.parametrize(
    ("key", "value", "readout"),
    [
        ("volume", "-6 dB", "-6.0 dB"),
        ("volume", -40, "-40.0 dB"),
        ("volume", "\u22123,5dB", "-3.5 dB"),
        ("volume", "+3 dB", "3.0 dB"),
        ("volume", "-inf", "-inf dB"),
        ("volume", "up 2.5 dB", "-4.5 dB"),
        ("pan", "25L", "25L"),
        ("pan", "r 10", "10R"),
        ("pan", -50, "50L"),
    ],
)
def test_a_fader_reads_back_as_asked(studio, key, value, readout):
    text = studio.round_trip(step("set", "Bass", **{key: value}))
    mixer = studio.track("Bass").mixer_device
    assert shown(mixer.volume if key == "volume" else mixer.panning) == readout
    assert text.endswith(f"→ {readout}")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("set", "Bass", volume="+12 dB"), "out of range: it takes -inf dB..6.0 dB"),
        (step("set", "Bass", volume="3 kHz"), "wrong unit"),
        (step("set", "Bass", volume="nan"), "not a value"),
        (step("set", "Bass", mute="perhaps"), "true or false"),
        (step("set", "Bass", loudness=1), "no such property"),
        (step("set", "Main", mute=True), "Main has no mute"),
        (step("set", "Synths", arm=True), "cannot be armed"),
        (step("set", "song", tempo=5), "from 20 to 999"),
        (step("delete", "Main"), "cannot be deleted"),
        (step("delete", "*"), "at least one track"),
        (step("add_clip", "Vocal", notes="1| C3/4"), "audio track"),
        (step("add_clip", "Synths", notes="1| C3/4"), "cannot hold clips"),
        (step("add_clip", "Bass/slot 2", notes="1| C3/4"), "in the way"),
        (step("add_clip", "Bass/@40", notes="40| C3/4"), "count from 1"),
        (step("add_clip", "Drums", notes="1| Cowbell: x... x... x... x..."), "The pads are Kick"),
    ],
)
def test_a_bad_step_says_how_to_repair_it(studio, edit, cause):
    assert cause in studio.refused(edit)


def test_bass_down_3_db_in_broom_bap_flags_its_automation(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    text = studio.round_trip(step("set", "Beat That Bass", volume="down 3 dB"))
    volume = studio.track("14-Beat That Bass").mixer_device.volume
    assert "-19.7 dB → -22.7 dB" in text
    assert ("overrides the automation" in text) == (volume.automation_state == 2)


def test_a_write_over_automation_warns_and_revert_hands_the_fader_back(studio):
    studio.apply(step("set", "Pad", volume="-3 dB"))
    assert "overrides the automation" in studio.changes[0]["warning"]
    studio.revert()
    studio.tick()
    assert studio.track("Pad").mixer_device.volume.automation_state == 1


def test_drums_land_on_the_pads_with_those_names(studio):
    lanes = "1-4| kick: x... x... x... x...\n1-4| clap: 2 4\n1-4| open hat: /8 .x .x .x .x"
    studio.round_trip(step("add_clip", "Drums", notes=lanes))
    notes = studio.notes(studio.track("Drums").clip_slots[2].clip)
    starts = {pitch: [start for each, start, _ in notes if each == pitch] for pitch, _, _ in notes}
    assert starts == {36: list(range(16)), 40: list(range(1, 16, 2)), 38: [beat + 0.5 for beat in range(16)]}
    assert studio.changes[-1]["roll"]["lanes"] == {"36": "Kick", "38": "Open Hat", "40": "Clap"}


def test_a_track_with_no_free_slot_gets_a_new_scene(studio):
    studio.round_trip(*[step("add_clip", "Lead", notes="1| C3/4")] * 8)
    assert len(studio.song.scenes) == 9
    assert all(slot.has_clip for slot in studio.track("Lead").clip_slots)


def test_a_note_that_runs_into_the_next_of_its_pitch_is_previewed_as_live_will_keep_it(studio):
    studio.apply(step("add_clip", "Bass", notes="1| C3:2\n1|2 C3:1"))
    assert [note[:3] for note in studio.changes[-1]["roll"]["notes"]] == [[60, 0, 1], [60, 1, 1]]
    assert studio.notes(studio.track("Bass").clip_slots[0].clip) == [(60, 0, 1), (60, 1, 1)]


def test_editing_keeps_ids_hidden_expression_and_notes_outside_the_loop(studio):
    studio.apply(step("add_clip", "Bass", notes="0|4 G2/4v80-110p50%off30\n1| C3/4", length=1))
    studio.apply(step("write_notes", "Bass/slot 1", notes="3| E3/4"))
    assert "outside the part of the clip that plays" in studio.changes[0]["warning"]
    clip = studio.track("Bass").clip_slots[0].clip
    assert "0|" in studio.look("Bass/slot 1")

    def kept():
        notes = clip.get_all_notes_extended()
        return [(n.note_id, n.start_time, n.probability, n.velocity_deviation, n.release_velocity) for n in notes]

    before = kept()
    studio.world.api_calls.clear()
    studio.round_trip(step("edit_notes", "Bass/slot 1", script="transpose +2"))
    assert kept() == before
    assert [pitch for pitch, _, _ in studio.notes(clip)] == [57, 62, 66]
    assert not [call for call in studio.world.api_calls if "remove_notes" in call or "add_new_notes" in call]


def test_replacing_notes_is_marked_as_having_no_inverse_but_adding_is_not(studio):
    studio.round_trip(step("write_notes", "Bass/slot 2", notes="1| A1/8"))
    studio.apply(step("write_notes", "Bass/slot 2", notes="2| F1/1", replace="2-3"))
    assert studio.changes[0]["irreversible"]
    notes = studio.notes(studio.track("Bass").clip_slots[1].clip)
    assert [note for note in notes if 4 <= note[1] < 8] == [(41, 4, 4)]
    assert len(notes) == 14


def test_quantising_what_is_on_the_grid_says_that_nothing_changed(studio):
    assert "nothing changed" in studio.apply(step("edit_notes", "Drums/slot 2", script="quantise 1/16"))


def test_ten_thousand_notes_round_trip_and_are_read_in_pages(studio):
    studio.apply(step("add_clip", "Bass", notes="1-625| /16 C3*16"))
    clip = studio.track("Bass").clip_slots[0].clip
    assert studio.notes(clip) == [(60, index / 4, 0.25) for index in range(10_000)]
    assert studio.changes[-1]["roll"]["omitted"] > 0
    text = studio.look("Bass/slot 1")
    assert "10000 notes" in text
    assert '9600 more notes: look again with bars "26|1-' in text
    assert "more notes" not in studio.look("Bass/slot 1", bars="620-626")


def test_play_and_stop_are_confirmed_from_live(studio):
    studio.apply(step("play", start=5))
    assert studio.song.is_playing
    assert 16 <= studio.song.current_song_time < 20
    studio.apply(step("stop"))
    assert not studio.song.is_playing
    assert "nothing changed" in studio.apply(step("stop"))


def test_a_clip_and_a_scene_launch_and_a_track_stops(studio):
    studio.apply(step("play", "scene Verse"))
    studio.until(lambda: studio.track("Bass").playing_slot_index == 1)
    studio.apply(step("play", "Bass/slot 4"), step("stop", "Drums"))
    studio.until(lambda: studio.track("Bass").playing_slot_index == 3 and studio.track("Drums").playing_slot_index < 0)
    assert studio.track("Keys").playing_slot_index == 1


def test_the_transport_asks_while_live_is_recording(studio):
    studio.permit(approval="low_risk")
    studio.song.record_mode = True
    studio.until(lambda: studio.song.is_playing)
    with studio.proposing(step("stop")) as answer:
        assert (studio.card["state"], studio.changes[0]["warning"]) == ("pending", "Live is recording.")
        studio.approve()
        answer()
