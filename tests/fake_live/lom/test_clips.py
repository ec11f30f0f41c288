"""Session clips, audio and envelopes."""

import pytest

from fake_live.lom import ArgumentError, NotSimulated
from fake_live.lom.audio_files import read_audio, write_silence
from fake_live.lom.notes import Note


def test_a_new_clip_is_unnamed_and_loops(clip):
    assert (clip.name, clip.looping, clip.loop_start, clip.loop_end, clip.is_session_clip) == ("", True, 0, 4, True)


def test_a_slot_refuses_what_does_not_fit(midi, audio, clip, wav):
    first, empty = midi.clip_slots[:2]
    for attempt, message in [
        (lambda: first.create_clip(4), "already has a clip"),
        (lambda: empty.create_clip(0), "greater than 0"),
        (lambda: audio.clip_slots[0].create_clip(4), "only be created on MIDI tracks"),
        (empty.delete_clip, "no clip"),
        (lambda: empty.create_audio_clip(wav), "Audio clips can only be created on audio tracks"),
        (lambda: audio.clip_slots[0].create_audio_clip("loop.wav"), "absolute"),
        (lambda: audio.clip_slots[0].create_audio_clip(__file__), "valid audio file"),
        (lambda: first.duplicate_clip_to(audio.clip_slots[0]), "Incompatible track types for clip duplication"),
        (lambda: empty.duplicate_clip_to(first), "Cannot duplicate from empty clip slot"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            attempt()


def test_duplicating_to_a_slot_overwrites_with_an_independent_copy(midi, clip, add):
    old = midi.clip_slots[1].create_clip(8)
    midi.clip_slots[0].duplicate_clip_to(midi.clip_slots[1])
    add(clip, (60, 0, 1))
    copy = midi.clip_slots[1].clip
    assert (old, copy.length, len(copy.get_all_notes_extended())) == (None, 4, 0)


def test_duplicate_clip_slot_takes_the_next_free_one_and_may_add_a_scene(song, midi, clip):
    midi.clip_slots[1].create_clip(8)
    assert [midi.duplicate_clip_slot(0), midi.duplicate_clip_slot(0), len(song.scenes)] == [2, 3, 4]


def test_with_looping_off_the_loop_is_the_bounds_and_start_marker_is_ignored(clip):
    clip.looping = False
    clip.loop_end, clip.loop_start, clip.start_marker = 8, 1, 2
    assert (clip.start_marker, clip.end_marker, clip.length) == (1, 8, 7)
    clip.looping = True
    assert (clip.loop_start, clip.loop_end, clip.start_marker) == (0, 4, 1)


@pytest.mark.parametrize(
    ("name", "time"), [("loop_start", 4), ("loop_end", 0), ("start_marker", 5), ("end_marker", -1)]
)
def test_a_start_never_passes_its_end(clip, name, time):
    with pytest.raises(RuntimeError, match="Cannot set"):
        setattr(clip, name, time)


def test_a_groove_cannot_be_set_to_none(clip):
    with pytest.raises(RuntimeError, match="groove"):
        clip.groove = None


def test_members_of_the_other_kind_of_clip_raise_even_through_hasattr(clip, sample):
    for attempt in (lambda: hasattr(clip, "gain"), lambda: clip.file_path, sample.get_all_notes_extended):
        with pytest.raises(RuntimeError, match="Only available"):
            attempt()


@pytest.mark.parametrize(("world", "length"), [({}, 2), ({"imports_warped": True}, 4)], indirect=["world"])
def test_a_file_may_arrive_warped_or_measured_in_seconds(audio, wav, length):
    clip = audio.clip_slots[0].create_audio_clip(wav)
    assert (clip.name, clip.file_path, clip.length, clip.warping) == ("loop", wav, length, length == 4)
    assert (clip.sample_length, clip.sample_rate) == (88200, 44100)


def test_warping_settles_late_and_is_tied_to_looping(sample, tick):
    sample.looping = True
    sample.warping = False
    assert sample.warping
    tick()
    assert (sample.warping, sample.looping, sample.loop_end) == (False, False, 2)
    sample.looping = True
    assert (sample.warping, sample.loop_end) == (True, 4)


@pytest.mark.parametrize(("gain", "text"), [(0.4, "0.0 dB"), (1, "24.0 dB"), (0.03, "-42.9 dB"), (0, "-inf dB")])
def test_gain_has_lives_curve(sample, gain, text):
    sample.gain = gain
    assert sample.gain_display_string == text
    with pytest.raises(RuntimeError, match="Gain is out of range"):
        sample.gain = 1.1


def test_warp_markers_map_beats_to_frames(live, sample):
    sample.add_warp_marker(live.Clip.WarpMarker(1, 1))
    assert (sample.beat_to_sample_time(2.5), sample.sample_to_beat_time(22050)) == (66150, 0.5)
    sample.move_warp_marker(1, 2)
    sample.remove_warp_marker(4)
    assert [(marker.sample_time, marker.beat_time) for marker in sample.warp_markers] == [(0, 0), (1, 3)]


def test_bad_warp_markers_are_refused(live, sample, tick):
    with pytest.raises(ArgumentError):
        sample.add_warp_marker({"sample_time": 1, "beat_time": 1})
    for times, message in (((0.01, 3), "Segment length out of range"), ((3, 6), "sample time is out of range")):
        with pytest.raises(RuntimeError, match=message):
            sample.add_warp_marker(live.Clip.WarpMarker(*times))
    sample.warping = False
    tick()
    with pytest.raises(RuntimeError, match="not warped"):
        sample.add_warp_marker(live.Clip.WarpMarker(1, 1))


def test_the_length_of_a_file_is_read_and_never_guessed(tmp_path):
    assert read_audio(write_silence(tmp_path / "a.aif", 0.5).path)[1:] == (22050, 44100)
    (tmp_path / "a.flac").write_bytes(b"fLaC" + bytes(14) + (48000 << 44 | 96000).to_bytes(8))
    assert read_audio(str(tmp_path / "a.flac")).seconds == 2
    (tmp_path / "cut.wav").write_bytes(b"RIFF\0\0\0\0WAVE")
    with pytest.raises(RuntimeError, match="valid audio file"):
        read_audio(str(tmp_path / "cut.wav"))
    (tmp_path / "a.mp3").write_bytes(b"ID3")
    with pytest.raises(NotSimulated):
        read_audio(str(tmp_path / "a.mp3"))


@pytest.fixture
def volume(midi):
    return midi.mixer_device.volume


def test_envelopes_are_only_for_session_clips_and_their_own_track(midi, audio, clip, volume):
    assert clip.automation_envelope(volume) is None
    for owner, parameter in ((clip, audio.mixer_device.volume), (midi.create_midi_clip(0, 4), volume)):
        with pytest.raises(RuntimeError, match="Not a session clip or parameter belongs to another track"):
            owner.create_automation_envelope(parameter)
    envelope = clip.create_automation_envelope(volume)
    assert [envelope] == list(clip.automation_envelopes)
    clip.clear_envelope(volume)
    assert (envelope, clip.has_envelopes) == (None, False)


def test_a_step_starts_just_after_its_time_and_its_events_are_in_other_units(clip, volume):
    envelope = clip.create_automation_envelope(volume)
    envelope.insert_step(1, 1, 0.7)
    assert [envelope.value_at_time(time) for time in (1, 1.001, 2, 2.001)] == pytest.approx([0.85, 0.7, 0.7, 0.85])
    assert [event.value for event in envelope.events_in_range(0, 1)] == pytest.approx([1, 0.501], abs=0.001)
    with pytest.raises(RuntimeError, match="Range out of bounds"):
        envelope.events_in_range(0, 1576801)


@pytest.mark.parametrize(("order", "x1"), [(1, 0.5), (-1, 0.25)])
def test_events_make_ramps_and_a_curve_needs_its_far_end_first(live, clip, volume, order, x1):
    envelope, event = clip.create_automation_envelope(volume), live.Envelope.EnvelopeEvent
    curve = live.Envelope.EnvelopeEventControlCoefficients(0.25, 0, 1, 1)
    for point in [event(0, 0, curve), event(2, 0.5), event(4, 1)][::order]:
        envelope.create_event(point)
    assert envelope.value_at_time(3) == 0.75
    assert envelope.events_in_range(0, 0)[0].control_coefficients.x1 == x1


def test_a_copy_in_the_arrangement_prints_automation_that_outlasts_it(world, midi, clip, volume):
    clip.create_automation_envelope(volume).insert_step(0, 1, 0.5)
    before = world.snapshot()
    copy = midi.duplicate_clip_to_arrangement(clip, 0)
    assert (copy.has_envelopes, copy.automation_envelope(volume)) == (False, None)
    midi.delete_clip(copy)
    assert volume.automation_state == 1
    assert world.snapshot() != before


@pytest.mark.parametrize("world", [{"envelope_on_copy": True}], indirect=True)
def test_the_envelope_may_stay_on_the_copy_instead(midi, clip, volume):
    clip.create_automation_envelope(volume).insert_step(0, 1, 0.5)
    assert (midi.duplicate_clip_to_arrangement(clip, 0).has_envelopes, volume.automation_state) == (True, 0)


def test_overridden_automation_is_enabled_again_a_tick_late(world, song, volume, tick):
    world.node(volume).automated = True
    volume.value = 0.5
    song.re_enable_automation()
    assert (volume.automation_state, song.re_enable_automation_enabled) == (2, True)
    tick()
    assert (volume.automation_state, song.re_enable_automation_enabled) == (1, False)


def test_a_duplicated_tracks_envelopes_follow_its_own_parameters(song, clip, volume):
    clip.create_automation_envelope(volume).insert_step(0, 1, 0.5)
    song.duplicate_track(0)
    twin = song.tracks[1]
    assert twin.clip_slots[0].clip.automation_envelope(twin.mixer_device.volume).value_at_time(0.5) == 0.5


def test_a_conversion_adds_its_track_later_in_a_step_of_its_own(world, live, song, clip, sample, tick):
    convert = live.Conversions.audio_to_midi_clip
    for attempt, message in [
        (lambda: convert(song, clip, 1), "Cannot convert MIDI clip"),
        (lambda: convert(song, sample, 3), "Invalid algorithm"),
        (lambda: live.Conversions.is_convertible_to_midi(song, clip), "MIDI clip"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            attempt()
    song.begin_undo_step()
    song.tempo = 90
    assert convert(song, sample, 1) is None
    tick(1)
    assert len(song.tracks) == 4
    world.heard_notes = [Note(62, 0, 1)]
    tick(4)
    assert [note.pitch for note in song.tracks[3].clip_slots[0].clip.get_all_notes_extended()] == [62]
    song.undo()
    assert (len(song.tracks), song.tempo) == (4, 90)


@pytest.mark.parametrize("world", [{"version": "12.1"}], indirect=True)
def test_an_envelope_of_12_1_has_only_steps(live, clip, volume):
    envelope = clip.create_automation_envelope(volume)
    envelope.insert_step(0, 1, 0.5)
    assert envelope.value_at_time(0.5) == 0.5
    assert (hasattr(envelope, "events_in_range"), hasattr(live, "Envelope")) == (False, False)


def test_a_clip_whose_file_was_never_found_refuses_edits_in_lives_way(world, sample):
    world.node(sample).file = world.node(sample).file._replace(frames=0, rate=0)
    with pytest.raises(RuntimeError, match="sample time is out of range"):
        sample.add_warp_marker(world.module.Clip.WarpMarker(1, 2))
