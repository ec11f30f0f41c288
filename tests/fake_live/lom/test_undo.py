import random
from contextlib import contextmanager, suppress

import pytest

from fake_live.lom.notes import Note


@contextmanager
def step(song):
    song.begin_undo_step()
    yield
    song.end_undo_step()


def steps(song):
    """Undoes everything, and counts."""
    return len(list(iter(song.undo, "")))


def test_bare_edits_pile_into_one_step_however_long_they_take(song, tick):
    song.tempo = 90
    tick(60)
    song.create_scene(-1)
    assert song.undo() == "Undo Custom Action"
    assert (song.tempo, len(song.scenes)) == (120, 3)
    song.redo()
    assert (song.tempo, len(song.scenes)) == (90, 4)


def test_begin_closes_the_pending_step_but_a_balanced_end_does_not(song):
    song.tempo = 90
    with step(song):
        song.tempo = 91
    song.tempo = 92
    song.end_undo_step()
    song.end_undo_step()
    song.tempo = 93
    assert [song.undo() and song.tempo for _ in range(3)] == [92, 90, 120]


@pytest.mark.parametrize(("world", "count"), [({}, 2), ({"undo_pairs_stay_apart": True}, 4)], indirect=["world"])
def test_pairs_in_one_callback_merge(world, song, count):
    for _ in range(2):
        with world.callback():
            for _ in range(2):
                with step(song):
                    song.tempo += 1
    assert steps(song) == count


def test_an_unmatched_begin_swallows_later_steps(song, tick):
    song.begin_undo_step()
    for _ in range(3):
        with step(song):
            song.tempo += 1
        tick()
    assert steps(song) == 1


def test_a_users_edit_splits_a_step_that_spans_ticks(world, song, tick):
    with step(song):
        song.tempo = 90
        tick()
        song.tempo = 91
        with world.as_user():
            song.tempo = 92
        song.tempo = 93
    assert [song.undo() and song.tempo for _ in range(3)] == [92, 91, 120]


@pytest.mark.parametrize(("sync", "count"), [(False, 3), (True, 1)])
def test_parameter_writes_are_extra_steps_unless_synced(song, midi, tick, sync, count):
    with step(song):
        song.tempo = 90
        midi.mixer_device.volume.value = midi.mixer_device.panning.value = 0.5
        if sync:
            song.sync_parameter_changes()
    tick()
    assert steps(song) == count


@pytest.mark.parametrize(("world", "count"), [({}, 2), ({"parameters_join_open_undo": True}, 1)], indirect=["world"])
def test_waiting_a_tick_does_not_keep_a_parameter_write_inside(song, midi, tick, count):
    with step(song):
        song.tempo = 90
        midi.mixer_device.volume.value = 0.5
        tick()
    assert steps(song) == count


@pytest.mark.parametrize(("world", "count"), [({}, 2), ({"renames_join_undo": True}, 1)], indirect=["world"])
def test_a_tracks_rename_is_a_step_of_its_own(song, midi, tick, count):
    with step(song):
        song.scenes[0].name = midi.name = "Bass"
    tick()
    assert (steps(song), midi.name) == (count, "1-MIDI")


def test_undo_after_an_empty_step_takes_the_users_edit(world, song):
    with world.as_user():
        song.tempo = 90
    with step(song), pytest.raises(RuntimeError):
        song.tempo = 5
    song.undo()
    assert song.tempo == 120


def test_can_undo_lags_and_an_edit_ends_redo(song, tick):
    song.tempo = 90
    assert not song.can_undo
    tick()
    assert song.can_undo
    song.undo()
    song.tempo = 80
    assert (song.redo(), song.tempo) == ("", 80)


def test_undoing_a_deletion_makes_a_new_object_with_its_hidden_state(world, song, midi, clip):
    world.node(clip).notes = (Note(60, 0.0, 1.0, expression="slide", id=1),)
    before = world.snapshot()
    with step(song):
        song.delete_track(0)
    song.undo()
    assert world.snapshot() == before
    assert [midi, clip] == [None, None]
    assert song.tracks[0].clip_slots[0].clip.length == 4


def test_undoing_a_warping_change_makes_a_new_object(song, audio, sample, tick):
    with step(song):
        sample.warping = False
    tick()
    song.undo()
    assert [sample] == [None]
    assert audio.clip_slots[0].clip.warping


def test_undo_restores_neither_selection_nor_arming_nor_playhead(song, audio, tick):
    song.tempo, song.view.selected_track, audio.arm, song.current_song_time = 90, audio, True, 8
    tick()
    song.undo()
    assert (song.tempo, song.view.selected_track, audio.arm, song.current_song_time) == (120, audio, True, 8)


@pytest.mark.parametrize("world", [{"auto_arm": False, "split_keeps_tail": True}], indirect=True)
@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_edits_undoes_and_redoes_exactly(world, song, add, tick, wav, seed):
    chance = random.Random(seed)

    def pick(items):
        return chance.choice(list(items))

    def any_clip():
        return pick(
            clip for track in song.tracks for clip in (*track.arrangement_clips, track.clip_slots[0].clip) if clip
        )

    edits = [
        lambda: song.create_midi_track(chance.randrange(3)),
        lambda: song.duplicate_track(chance.randrange(3)),
        lambda: song.delete_track(chance.randrange(6)),
        song.create_return_track,
        lambda: song.delete_return_track(0),
        lambda: song.duplicate_scene(0),
        lambda: song.delete_scene(chance.randrange(3)),
        lambda: pick(song.tracks).clip_slots[0].create_clip(4),
        lambda: pick(song.tracks).create_midi_clip(chance.randrange(8), chance.randrange(1, 9)),
        lambda: pick(song.tracks).create_audio_clip(wav, chance.randrange(8)),
        lambda: pick(song.tracks).create_take_lane(),
        lambda: pick(song.tracks).insert_device("Reverb"),
        lambda: song.move_device(pick(pick(song.tracks).devices), pick(song.tracks), 0),
        lambda: add(any_clip(), (60, chance.randrange(4), 2)),
        lambda: any_clip().duplicate_loop(),
        lambda: setattr(any_clip(), "looping", False),
    ]
    states = [world.snapshot()]
    for _ in range(30):
        with step(song), suppress(RuntimeError, IndexError):
            pick(edits)()
        tick()
        if len(world.history.done) + bool(world.history._pending) == len(states):
            states.append(world.snapshot())
        assert world.snapshot() == states[-1]
    assert len(states) > 8
    assert [song.undo() and world.snapshot() for _ in states[1:]] == states[-2::-1]
    assert [song.redo() and world.snapshot() for _ in states[1:]] == states[1:]
