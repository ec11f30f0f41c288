"""A melody, or chords for it, from audio; and Live's own conversions."""

import pytest
import soundfile

import fake_live
from fake_live.lom.notes import Note
from fake_live.sets.demo import sung_demo_set
from tests.edits.faults import fail_each_write
from tests.extensions.fake_thiri import KEY, fake_thiri
from tests.guest import Guest
from tests.helper.melodies import tones
from tests.studio import step

TUNE = [60, 64, 67, 64, 65, 69, 72, 69, 67, 71, 74, 71, 72, 67, 64, 60]


@pytest.fixture
def hum(open_studio, tmp_path):
    """Four bars at 120, in the Arrangement from bar 5 and in the second slot."""
    studio = open_studio(None)
    soundfile.write(tmp_path / "Hum.wav", tones(TUNE, 16000, 0.5), 16000)
    places = ("3-Audio/@5", "3-Audio/slot 2")
    studio.apply(
        step("set", "3-Audio", name="Vox"),
        *(step("add_clip", at.replace("3-Audio", "Vox"), file=str(tmp_path / "Hum.wav"), warp=True) for at in places),
    )
    return studio


def line(studio, clip):
    return [(round(start, 1), pitch) for pitch, start, _ in sorted(studio.notes(clip), key=lambda note: note[1])]


def test_the_sung_notes_land_on_a_new_track_under_the_audio(hum):
    hum.round_trip(step("transcribe", "Vox/@5"))
    track = hum.song.tracks[3]
    (clip,) = track.arrangement_clips
    assert (track.name, clip.start_time, clip.end_time) == ("Vox melody", 16, 32)
    assert line(hum, clip) == list(enumerate(TUNE))


def test_a_voice_memo_is_transcribed_without_becoming_a_clip(hum, tmp_path):
    hum.attach(tmp_path / "Hum.wav")
    hum.round_trip(step("transcribe", "f1", grid="1/8"))
    clip = hum.track("Melody").clip_slots[0].clip
    assert (clip.name, clip.length, line(hum, clip)) == ("Hum melody", 16, list(enumerate(TUNE)))
    hum.apply(step("transcribe", "f1@0:02-0:04", grid="1/8", to="1-MIDI/@9"))
    (clip,) = hum.song.tracks[0].arrangement_clips
    assert (clip.start_time, line(hum, clip)) == (32, list(enumerate(TUNE[4:8])))
    assert "in C major: C, F, G, C" in hum.apply(step("transcribe", "f1", part="chords"))
    assert hum.track("Chords").clip_slots[0].clip.length == 16
    hum.apply(step("set", "Vox", name="A1"))
    hum.apply(step("transcribe", "A1/@5-7"))
    assert len(hum.track("A1 melody").arrangement_clips) == 1


def test_the_demos_vocal_can_be_heard(open_studio, tmp_path):
    studio = open_studio(sung_demo_set(tmp_path))
    studio.apply(step("transcribe", "Vocal/slot 4", grid="1/8"))
    sung, hook = (studio.track(name).clip_slots[3].clip for name in ("Vocal melody", "Lead"))
    assert line(studio, sung) == [(start, pitch - 12) for start, pitch in line(studio, hook)]


def test_a_range_follows_the_warp_markers_and_the_transposition_and_not_the_tempo(hum):
    hum.apply(step("set", "song", tempo=87), step("set", "Vox/@5", pitch=-2))
    hum.apply(step("transcribe", "Vox/@6-8", grid="1/8", to="1-MIDI", name="Line"))
    (clip,) = hum.song.tracks[0].arrangement_clips
    assert (clip.name, clip.start_time, clip.end_time) == ("Line", 20, 28)
    assert sorted(hum.notes(clip)) == sorted((pitch - 2, beat, 1) for beat, pitch in enumerate(TUNE[4:12]))


def test_chords_for_a_session_clip_play_in_its_scene(hum):
    fail_each_write(hum, step("transcribe", "Vox/slot 2", part="chords"), stride=2)
    assert "in C major: C, F, G, C" in hum.changes[-1]["text"]
    notes = hum.notes(hum.track("Vox chords").clip_slots[1].clip)
    assert {pitch % 12 for pitch, start, _ in notes if start == 4} == {5, 9, 0}


def test_a_client_puts_chords_under_the_loop_or_the_displayed_clip(hum):
    guest, transcribe = Guest(hum, approval="everything"), {"do": "transcribe", "part": "chords", "key": "C"}

    def apply(**more):
        return guest.start("apply", {"steps": [transcribe | more]}).outcome()

    hum.apply(step("set", "song", loop="6-8"), step("set", "song", loop="off"), step("show", "Vox/slot 5"))
    assert "loop off, its brace at 6-8" in guest.start("analyze").outcome()[0]
    assert "No clip is selected in Live" in apply(at="selected clip")[0]
    assert "in C major: F, G" in apply(at="Vox/@Loop", to="1-MIDI")[0]
    hum.apply(step("show", "Vox/@5"))
    assert "in C major: C, F, G, C" in apply(at="selected clip", to="2-MIDI")[0]
    spans = [(clip.start_time, clip.end_time) for track in hum.song.tracks[:2] for clip in track.arrangement_clips]
    assert spans == [(20, 28), (16, 32)]
    hum.apply(step("set", "song", loop="1-3"))
    assert "does not play in those bars" in apply(at="selected clip/@loop")[0]
    hum.apply(step("set", "song", loop="7-9"), step("clear", "2-MIDI", range="loop"))
    assert [clip.end_time for clip in hum.song.tracks[1].arrangement_clips] == [24]
    assert "Vox/@5" in hum.look("Vox/@loop")


def test_chords_are_fitted_to_audio_but_never_said_to_be_heard_in_it(hum):
    with pytest.raises(fake_live.ToolError, match="chords are not recognised"):
        hum.call("analyze", what="chords", at="Vox/@5")
    for where, chart, first in (
        ({"at": "Vox/@6-8"}, "F | G", "bar 6"),
        ({"at": "Vox", "bars": "6-8"}, "F | G", "bar 6"),
        ({"at": "Vox/@5"}, "C | F | G | C", "bar 5"),
        ({"at": "Vox/@5", "bars": "2-4"}, "F | G", "own bars 2-4"),
        ({"at": "Vox/slot 2"}, "C | F | G | C", "own bars 1-5"),
    ):
        text = hum.call("analyze", what="reharmonise", key="C", **where)
        assert (f"Chords: {chart}\n" in text, first in text, "were not heard in it" in text) == (True,) * 3, text
    with fake_thiri() as thiri:
        hum.request("service/save", provider="thiri", base_url=thiri.url, api_key=KEY, enabled=True)
        assert "From THIRI" in hum.call("analyze", what="voicings", at="Vox/@6-8", key="C", service="thiri")
    sent = {"style": "pad", "octave": 3, "keyContext": "C major"}
    assert [body for _, body in thiri.requests] == [
        sent | {"chord": "F"},
        sent | {"chord": "G", "previousNotes": ["F3", "A3", "C4"]},
    ]


def test_what_stands_in_the_way_is_named(hum, tmp_path):
    hum.apply(step("add_clip", "1-MIDI/@8"), step("add_clip", "1-MIDI/slot 1"))
    assert "never overwrites" in hum.refused(step("transcribe", "Vox/@5", part="chords", to="1-MIDI"))
    assert "is in the way" in hum.refused(step("transcribe", "Vox/@5", to="1-MIDI/slot 1"))
    assert "in no bars of the song" in hum.refused(step("transcribe", "Vox/slot 2/@2-4"))
    assert "are for chords" in hum.refused(step("transcribe", "Vox/@5", style="shell"))
    assert "is a MIDI clip" in hum.refused(step("transcribe", "1-MIDI/@8"))
    hum.apply(step("set", "Vox/@5", warp_mode="re-pitch"), step("set", "Vox/slot 2", warp=False))
    assert "Re-Pitch" in hum.refused(step("transcribe", "Vox/@5"))
    assert "not warped" in hum.refused(step("transcribe", "Vox/slot 2", part="chords"))
    hum.apply(step("transcribe", "Vox/slot 2"))
    assert line(hum, hum.track("Vox melody").clip_slots[1].clip) == list(enumerate(TUNE))
    (tmp_path / "Hum.wav").unlink()
    assert "is missing" in hum.refused(step("transcribe", "Vox/slot 2"))


def test_more_than_five_minutes_is_refused(hum):
    hum.apply(step("set", "Vox/@5", looping=True, length=160))
    assert "more than 300 seconds" in hum.refused(step("transcribe", "Vox/@5"))


def test_lives_conversion_is_waited_for_and_can_be_taken_back(hum):
    hum.world.heard_notes = [Note(36, 0, 1, 100)]
    assert "1 note on Beat" in hum.round_trip(step("convert", "Vox/@5", kind="drums", name="Beat"))
    assert hum.song.tracks[3].name == "Beat"
    assert "MIDI already" in hum.refused(step("convert", "Beat/@5"))


def test_a_stopped_conversion_leaves_no_track(hum):
    before = hum.snapshot()
    with hum.proposing(step("convert", "Vox/slot 2")) as answer:
        hum.approve()
        hum.tick(3)
        hum.request("stop")
        answer()
    hum.world.advance(10)
    assert hum.snapshot() == before
