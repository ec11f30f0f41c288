"""At 120 BPM a second is two beats."""

import struct
import wave
from pathlib import Path

import pytest

from fake_live.lom.audio_files import read_audio


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("current_song_time", 8),
        *((name, True) for name in ("is_playing", "loop", "punch_in", "record_mode", "overdub")),
    ],
)
def test_transport_values_are_stale_until_the_next_tick(song, tick, name, value):
    setattr(song, name, value)
    assert getattr(song, name) != value
    tick(0)
    assert getattr(song, name) == value


def test_the_loop_and_start_marker_are_immediate_and_stay_inside_the_song(song):
    song.loop_start, song.loop_length, song.start_time = 4, 8, 2
    assert (song.loop_start, song.loop_length, song.start_time, song.song_length) == (4, 8, 2, 44)
    for name, value in (("current_song_time", 45), ("start_time", 45), ("loop_start", 40), ("loop_length", 41)):
        with pytest.raises(RuntimeError, match="behind the Songlength"):
            setattr(song, name, value)


def test_playback_starts_at_the_start_marker_and_follows_the_loop(song, tick):
    song.start_time, song.current_song_time, song.loop, song.loop_length = 9, 20, True, 4
    tick()
    song.start_playing()
    tick(1)
    assert (song.current_song_time, str(song.get_current_beats_song_time())) == (11, "003.04.01.001")
    tick(1)
    assert song.current_song_time == 9


@pytest.mark.parametrize(("world", "time"), [({}, 2), ({"continue_from_seek": True}, 16)], indirect=["world"])
def test_continuing_may_ignore_a_seek_made_while_stopped(song, tick, time):
    song.start_playing()
    tick(1)
    song.stop_playing()
    song.current_song_time = 16
    tick()
    song.continue_playing()
    tick(0)
    assert song.current_song_time == time


def test_a_locator_toggles_at_the_committed_playhead_and_keeps_creation_order(song, tick):
    song.current_song_time = 16
    song.set_or_delete_cue()
    for time in (16, 8.4, 0):
        song.current_song_time = time
        tick()
        song.set_or_delete_cue()
    assert [cue.time for cue in song.cue_points] == [16, 8]
    song.jump_to_next_cue()
    tick()
    assert (song.current_song_time, song.is_cue_point_selected()) == (8, True)


@pytest.mark.parametrize(
    ("world", "time"), [({"cue_grid": 0}, 8.25), ({"cue_at_insert_marker": True}, 0)], indirect=["world"]
)
def test_a_locator_may_land_elsewhere(song, tick, time):
    song.current_song_time = 8.25
    tick()
    song.set_or_delete_cue()
    assert song.cue_points[0].time == time


def test_the_first_launch_starts_playback_and_the_next_waits_for_the_bar(song, midi, clip, tick):
    second = midi.clip_slots[1].create_clip(4)
    clip.fire()
    assert (clip.is_playing, clip.is_triggered) == (False, False)
    tick(0.5)
    assert (song.is_playing, midi.playing_slot_index, clip.playing_position) == (True, 0, 1)
    second.fire()
    tick(1)
    assert (clip.is_playing, second.is_triggered, midi.fired_slot_index) == (True, True, 1)
    tick(1)
    assert (clip.is_playing, second.playing_position, second.start_time) == (False, 1, 4)


@pytest.mark.parametrize(
    ("stop", "waits"),
    [(lambda track: track.clip_slots[0].stop(), True), (lambda track: track.stop_all_clips(False), False)],
)
def test_only_an_unquantised_stop_is_prompt(midi, clip, tick, stop, waits):
    clip.fire()
    tick(0.5)
    stop(midi)
    tick()
    assert clip.is_playing == waits
    tick(2)
    assert not clip.is_playing


def test_a_launch_can_skip_quantisation_and_an_unlooped_clip_ends(song, midi, clip, tick, live):
    clip.looping = False
    song.start_playing()
    tick(0.5)
    midi.clip_slots[0].fire(launch_quantization=live.Song.Quantization.q_no_q)
    tick(1.9)
    assert clip.is_playing
    tick(0.2)
    assert not clip.is_playing


def test_back_to_arranger_can_only_be_switched_off(song, clip, tick):
    song.back_to_arranger = True
    tick()
    assert not song.back_to_arranger
    clip.fire()
    tick()
    assert song.back_to_arranger
    song.back_to_arranger = False
    tick()
    assert (song.back_to_arranger, clip.is_playing, song.is_playing) == (False, False, True)


def test_meters_are_linear_in_decibels_and_hold_peaks_for_a_second(song, audio, sample, tick):
    audio.mixer_device.volume.value = 0.7
    sample.fire()
    tick()
    assert 76 * song.master_track.output_meter_left - 70 == pytest.approx(-26, abs=0.01)
    song.stop_playing()
    tick()
    assert (audio.output_meter_left, round(76 * audio.output_meter_level - 70)) == (0, -26)
    tick(1.1)
    assert audio.output_meter_level == 0


@pytest.fixture
def recorder(song, tick):
    track = song.tracks[3]
    track.input_routing_type = next(t for t in track.available_input_routing_types if t.display_name == "Resampling")
    track.arm = True
    tick()
    return track


@pytest.mark.parametrize("world", [{"records_wav": True}], indirect=True)
def test_recording_into_a_slot_leaves_a_file_of_what_played(song, sample, recorder, tick):
    sample.looping = True
    sample.fire()
    recorder.clip_slots[0].fire(record_length=2)
    tick(0.5)
    take = recorder.clip_slots[0].clip
    assert take.is_recording
    for attempt in (lambda: song.delete_track(3), lambda: recorder.duplicate_clip_to_arrangement(sample, 0)):
        with pytest.raises(RuntimeError, match="being recorded"):
            attempt()
    tick(0.7)
    assert (take.is_recording, take.is_playing, take.start_marker, take.length) == (False, True, 0, 2)
    with wave.open(take.file_path) as file:
        assert file.getnframes() == take.sample_length == 44100
        assert max(struct.unpack("<400h", file.readframes(200))) / 32767 == pytest.approx(0.1, abs=0.001)


def test_record_mode_starts_playback_prints_session_clips_and_has_pre_roll(song, midi, clip, recorder, tick):
    clip.fire()
    song.record_mode = True
    tick(1)
    song.stop_playing()
    tick()
    (printed,), (take,) = midi.arrangement_clips, recorder.arrangement_clips
    assert (printed.end_time, take.end_time, midi.arm, song.record_mode) == (2, 2, False, False)
    assert take.beat_to_sample_time(take.start_marker) == pytest.approx(0.2 * 44100)
    assert (Path(take.file_path).suffix, read_audio(take.file_path).seconds) == (".aif", 1.2)


def test_session_record_takes_every_armed_track_even_an_implicit_one(song, midi, recorder, tick):
    midi.implicit_arm = song.session_record = True
    assert not song.session_record
    tick(1)
    assert [track.clip_slots[0].is_recording for track in song.tracks] == [True, False, False, True]
    song.session_record = False
    tick(1.5)
    assert (song.session_record, midi.clip_slots[0].clip.length) == (False, 4)


@pytest.mark.parametrize(("legato", "position"), [(False, 0), (True, 2)])
def test_a_legato_launch_carries_on_from_the_clip_before(midi, clip, tick, legato, position):
    slot = midi.clip_slots[1]
    slot.create_clip(4)
    clip.fire()
    tick(1)
    slot.fire(launch_quantization=0, force_legato=legato)
    tick(0.001)
    assert slot.clip.playing_position == pytest.approx(position, abs=0.01)


def test_capturing_copies_what_plays_into_a_new_scene(song, midi, clip, tick):
    clip.name = "Riff"
    clip.fire()
    tick()
    song.capture_and_insert_scene()
    tick()
    assert (len(song.scenes), midi.playing_slot_index, midi.clip_slots[1].clip.name) == (4, 1, "Riff")
