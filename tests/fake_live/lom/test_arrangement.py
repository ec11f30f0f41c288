import pytest

from fake_live.lom import Crash


def spans(lane):
    return [(clip.start_time, clip.end_time) for clip in lane.arrangement_clips]


def test_a_new_clip_overwrites_like_a_paste_and_moves_the_playhead(song, midi):
    last, covered, _ = (midi.create_midi_clip(start, 4) for start in (8, 4, 0))
    new = midi.create_midi_clip(3, 6)
    assert spans(midi) == [(0, 3), (3, 9), (9, 12)]
    assert (covered, last.start_marker, new.looping, song.current_song_time) == (None, 1, True, 3)


@pytest.mark.parametrize(("world", "tail"), [({}, []), ({"split_keeps_tail": True}, [(8, 16)])], indirect=["world"])
def test_landing_inside_a_longer_clip_may_discard_its_tail(midi, tail):
    midi.create_midi_clip(0, 16)
    midi.create_midi_clip(4, 4)
    assert spans(midi) == [(0, 4), (4, 8), *tail]


def test_a_sliver_stays_as_a_clip_that_cannot_be_deleted(midi):
    first = midi.create_midi_clip(0, 4)
    midi.create_midi_clip(0.0005, 8)
    midi.delete_clip(first)
    assert spans(midi)[0] == (0, 0)


def test_clips_need_the_right_thawed_track_and_a_time_in_range(world, song, midi, audio, clip, wav):
    frozen = song.tracks[1]
    kept = frozen.create_midi_clip(0, 4)
    world.node(frozen).is_frozen = True
    for attempt, message in [
        (lambda: audio.create_midi_clip(0, 4), "MIDI tracks"),
        (lambda: song.master_track.create_audio_clip(wav, 0), "audio tracks"),
        (lambda: midi.create_midi_clip(-1, 4), "out of range"),
        (lambda: midi.create_midi_clip(1576801, 4), "out of range"),
        (lambda: frozen.create_midi_clip(8, 4), "frozen"),
        (lambda: frozen.duplicate_clip_to_arrangement(clip, 8), "frozen"),
        (lambda: audio.duplicate_clip_to_arrangement(clip, 0), "Incompatible"),
        (lambda: midi.delete_clip(kept), "another track"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            attempt()
    frozen.delete_clip(kept)
    assert spans(frozen) == spans(song.master_track) == []


@pytest.mark.parametrize("world", [{"version": "12.1"}], indirect=True)
def test_create_audio_clip_returns_nothing_before_12_2(audio, wav):
    assert audio.create_audio_clip(wav, 4) is None
    assert spans(audio) == [(4, 8)]


def test_only_an_arrangement_source_crashes_on_an_overlap(midi, clip):
    midi.duplicate_clip_to_arrangement(clip, 0)
    source = midi.duplicate_clip_to_arrangement(clip, 2)
    assert midi.duplicate_clip_to_arrangement(source, 6) != source
    assert spans(midi) == [(0, 2), (2, 6), (6, 10)]
    with pytest.raises(Crash):
        midi.duplicate_clip_to_arrangement(source, 3)


def test_a_looped_clip_is_resized_only_with_looping_off_and_up_to_the_next(midi):
    clip = midi.create_midi_clip(0, 4)
    midi.create_midi_clip(16, 4)
    clip.end_marker, clip.loop_end = 9, 2
    assert clip.end_time == 4
    clip.looping = False
    clip.loop_end, clip.end_marker = 12, 6
    clip.looping = True
    assert (clip.end_time, clip.loop_end) == (12, 2)
    clip.looping = False
    clip.loop_end = 32
    assert spans(midi) == [(0, 16), (16, 20)]


def test_unwarped_audio_resizes_late_and_only_to_the_end_of_its_file(audio, wav, tick):
    clip = audio.create_audio_clip(wav, 0)
    clip.loop_end = 1
    assert clip.end_time == 4
    tick()
    assert clip.end_time == 2
    clip.loop_end = 60
    clip.warping = True
    tick()
    assert clip.end_time == 4
    clip.loop_end = 60
    assert clip.end_time == 60


def test_an_arrangement_clip_cannot_be_fired(song, midi, tick):
    clip = midi.create_midi_clip(0, 4)
    clip.fire()
    tick()
    assert (clip.is_playing, song.is_playing) == (False, False)


def test_take_lanes_append_keep_their_own_clips_and_lose_none(midi):
    first, second = midi.create_take_lane(), midi.create_take_lane()
    second.name = "Take 2"
    take = second.create_midi_clip(0, 4)
    assert list(midi.take_lanes) == [first, second]
    assert (spans(midi), spans(second), take.is_take_lane_clip, second.name) == ([], [(0, 4)], True, "Take 2")
    with pytest.raises(RuntimeError, match="cannot be deleted"):
        midi.delete_clip(take)
