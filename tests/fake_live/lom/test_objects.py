"""Wrappers, types, listeners, threads, timers and the hooks for tests."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fake_live.lom import ArgumentError, Crash


def test_each_access_gives_a_fresh_but_equal_wrapper(song):
    first, second = song.tracks[0], song.tracks[0]
    assert first is not second
    assert first == second != song.tracks[1]
    assert first._live_ptr == second._live_ptr != song.tracks[1]._live_ptr


def test_a_deleted_object_and_all_it_holds_equal_none_and_cannot_be_read(song, midi, clip):
    volume, view = midi.mixer_device.volume, midi.view
    song.delete_track(0)
    assert [midi, clip, volume, view] == [None] * 4
    with pytest.raises(TypeError) as error:
        getattr(midi, "name", "")
    assert (error.type.__module__, error.type.__name__) == ("Boost.Python", "ArgumentError")
    with pytest.raises(ArgumentError):
        song.view.selected_track = midi


def test_a_deleted_objects_address_is_used_again(song):
    address = song.scenes[0]._live_ptr
    song.delete_scene(0)
    assert song.create_scene(-1)._live_ptr == address


def test_opening_a_set_kills_the_old_one_and_its_history(world, song, midi, clip, tick):
    world.open(lambda world: world.set.add_scene())
    tick()
    assert [song, midi, clip] == [None] * 3
    assert (len(world.song.scenes), world.song.can_undo) == (1, False)


def test_a_set_that_fails_to_load_leaves_the_old_one_open(world, song):
    with pytest.raises(ZeroDivisionError):
        world.open(lambda _: 1 / 0)
    assert world.song == song
    assert len(song.tracks) == 4


def test_vectors_are_not_lists(song, live):
    tracks = song.tracks
    assert isinstance(tracks, live.Base.Vector)
    assert not isinstance(tracks, list | tuple)
    assert not hasattr(tracks, "index")
    assert tracks[-1] in tracks[2:]
    with pytest.raises(IndexError, match="Index out of range"):
        tracks[4]
    for cls in (live.Base.Vector, live.Clip.MidiNoteVector, live.Track.Track, live.Base.Text):
        with pytest.raises(RuntimeError, match="cannot be instantiated"):
            cls()
    names = live.Base.StringVector()
    names.append("Kick")
    assert list(names) == ["Kick"]


def test_a_vector_shifts_under_a_loop_that_changes_the_set(song):
    seen = []
    for track in song.tracks:
        seen.append(track.has_midi_input)
        song.delete_track(0)
    assert seen == [True, False]


@pytest.mark.parametrize(
    "attempt",
    [
        lambda song: setattr(song.scenes[0], "color_index", 3.0),
        lambda song: setattr(song, "tempo", "120"),
        lambda song: setattr(song.tracks[0], "name", None),
        lambda song: setattr(song.view, "selected_track", song.scenes[0]),
        lambda song: song.create_scene(1.0),
        lambda song: song.create_scene(),
        lambda song: song.create_scene(0, 0),
        lambda song: song.create_midi_track(index=0),
    ],
)
def test_arguments_are_positional_and_strictly_typed(song, attempt):
    with pytest.raises(ArgumentError, match="did not match C"):
        attempt(song)


def test_a_property_without_a_setter_cannot_be_written(song, clip):
    for thing, name in ((song, "song_length"), (song, "file_path"), (clip, "start_time"), (clip, "end_time")):
        with pytest.raises(AttributeError):
            setattr(thing, name, 1)


def test_values_are_float32_colours_snap_and_enums_have_names(song, midi, live):
    song.tempo, midi.color = 120.1, 0xFF0000
    assert (song.tempo, midi.mixer_device.volume.value) == (120.0999984741211, 0.8500000238418579)
    assert (midi.color, midi.color_index) == (0xFF3636, 14)
    assert song.clip_trigger_quantization is live.Song.Quantization.q_bar
    assert str(song.clip_trigger_quantization) == "q_bar"
    with pytest.raises(RuntimeError):
        midi.color_index = 70


def test_a_listener_hears_changes_until_it_is_removed(world, song):
    heard = []

    def listener():
        heard.append(song.tempo)

    song.add_tempo_listener(listener)
    song.tempo = 90
    song.tempo = 90
    song.undo()
    assert (heard, song.tempo_has_listener(listener), world.listener_count) == ([90, 120], True, 1)
    with pytest.raises(RuntimeError, match="already connected"):
        song.add_tempo_listener(listener)
    song.remove_tempo_listener(listener)
    song.tempo = 80
    assert (heard, world.listener_count) == ([90, 120], 0)


def test_a_listener_cannot_write(world, song, midi):
    song.add_tempo_listener(lambda: setattr(midi, "mute", True))
    song.tempo = 90
    assert not midi.mute
    assert "Changes cannot be triggered by notifications" in str(world.listeners.errors[0])


@pytest.mark.parametrize(("world", "at_once"), [({}, 0), ({"prompt_rename_listeners": True}, 1)], indirect=["world"])
def test_a_rename_notifies_late(midi, tick, at_once):
    heard = []
    midi.add_name_listener(lambda: heard.append(midi.name))
    midi.name = "Bass"
    assert len(heard) == at_once
    tick()
    assert heard == ["Bass"]


def test_notes_notify_and_listeners_die_with_their_object(world, midi, clip, add):
    heard = []
    clip.add_notes_listener(lambda: heard.append(len(clip.get_all_notes_extended())))
    add(clip, (60, 0, 1))
    midi.delete_clip(clip)
    assert (heard, world.listener_count) == ([1], 0)


def test_another_thread_is_refused_unless_allowed(world, song, make_world):
    tracks, lenient = song.tracks, make_world(any_thread=True).song
    with ThreadPoolExecutor(1) as pool:
        for attempt in (lambda: song.tempo, lambda: len(tracks), lambda: song.create_scene(0)):
            with pytest.raises(RuntimeError, match="off Live's thread"):
                pool.submit(attempt).result()
        assert pool.submit(lambda: lenient.tempo).result() == 120
    assert len(world.off_thread) == 3


def test_an_exception_stops_a_timer(world, live):
    timer = live.Base.Timer(callback=lambda: 1 / 0, interval=10, repeat=True, start=True)
    with pytest.raises(ZeroDivisionError):
        world.timers[0].fire()
    assert (timer.running, world.timers) == (False, [])
    timer.restart()
    assert timer.running


def test_a_timer_fires_once_unless_it_repeats_and_ends_with_its_object(world, live):
    fired = []
    timers = [live.Base.Timer(lambda repeat=repeat: fired.append(repeat), 10, repeat, True) for repeat in (False, True)]
    for alarm in world.timers * 2:
        alarm.fire()
    assert fired == [False, True, True]
    timers.clear()
    assert world.timers == []


def test_a_crash_outlives_a_bare_except(world, song):
    with pytest.raises(Crash), world.callback():
        try:
            world.crash("for a test")
        except BaseException as error:
            caught = error
    assert not isinstance(caught, Exception)
    with pytest.raises(Crash):
        song.create_scene(0)


def test_calls_are_counted_and_can_be_given_a_cost(world, song):
    world.costs["Song.create_scene"] = 0.005
    world.api_calls.clear()
    song.create_scene(0)
    song.tempo = song.tempo + song.tempo
    assert world.api_calls == {"Song.create_scene": 1, "Song.tempo": 2, "Song.tempo=": 1}
    assert world.api_seconds >= 0.005


@pytest.mark.parametrize("call", [None, "Song.tempo"])
def test_an_injected_failure_strikes_one_write_and_changes_nothing(world, song, call):
    world.fail(call, after=1)
    song.begin_undo_step()
    song.tempo = 100
    with pytest.raises(RuntimeError, match="Injected"):
        song.tempo = 101
    assert (song.tempo, world.failure_pending) == (100, False)


def test_a_snapshot_sees_saved_and_hidden_state_but_no_selection_or_ids(world, song, clip, add, tick):
    add(clip, (60, 0, 1))
    before = world.snapshot()
    clip.remove_notes_extended(0, 128, 0, 4)
    add(clip, (60, 0, 1))
    song.view.selected_track, song.current_song_time = song.tracks[3], 8
    tick()
    assert world.snapshot() == before
    world.node(clip).hidden_envelopes = "pitch bend"
    assert world.snapshot() != before
