"""Tracks, scenes, routing, scale, views and stored data."""

import pytest

from fake_live.lom import Crash
from fake_live.lom.track import Kind


def names(things):
    return [thing.name for thing in things]


def shown(choices):
    return [choice.display_name for choice in choices]


def choose(choices, name):
    return next(choice for choice in choices if choice.display_name == name)


def test_a_new_track_follows_the_selection_and_is_selected(song):
    song.view.selected_track = song.tracks[1]
    assert song.create_audio_track() == song.tracks[2] == song.view.selected_track
    assert song.create_midi_track(-1) == song.tracks[5]
    assert (len(song.tracks[5].clip_slots), len(song.tracks[5].mixer_device.sends)) == (3, 1)


@pytest.mark.parametrize(("world", "most"), [({"edition": "lite"}, 8), ({"edition": "intro"}, 16)], indirect=["world"])
def test_limits_and_bad_indexes_raise_an_error_that_is_no_runtime_error(live, song, most):
    assert not issubclass(live.Base.LimitationError, RuntimeError)
    for attempt in (lambda: song.create_midi_track(5), lambda: song.create_scene(-2)):
        with pytest.raises(live.Base.LimitationError):
            attempt()
    for _ in range(most - 4):
        song.create_audio_track(-1)
    for attempt in (song.create_midi_track, lambda: song.duplicate_track(0)):
        with pytest.raises(live.Base.LimitationError):
            attempt()


def test_returns_end_at_twelve_and_each_has_a_send_everywhere(song, midi):
    for _ in range(11):
        song.create_return_track()
    with pytest.raises(RuntimeError, match="maximum"):
        song.create_return_track()
    first, second = midi.mixer_device.sends[:2]
    song.delete_return_track(0)
    assert (first, midi.mixer_device.sends[0]) == (None, second)
    assert {len(track.mixer_device.sends) for track in (*song.tracks, *song.return_tracks)} == {11}


def test_the_last_track_and_scene_stay(song):
    for delete, count in ((song.delete_track, 3), (song.delete_scene, 2)):
        for _ in range(count):
            delete(0)
        with pytest.raises(RuntimeError, match="needs one"):
            delete(0)


def test_a_duplicate_lands_after_its_source(song, midi, clip):
    midi.name = "Bass"
    assert song.duplicate_track(0) is None
    assert names(song.tracks) == ["Bass", "Bass", "3-MIDI", "4-Audio", "5-Audio"]
    assert song.tracks[1].clip_slots[0].clip not in (clip, None)
    with pytest.raises(IndexError):
        song.duplicate_track(5)


def test_names_follow_the_track_number_the_instrument_and_the_returns_letter(song, midi, audio):
    audio.name = "# Vox"
    midi.insert_device("Operator")
    song.create_audio_track(0)
    song.return_tracks[0].name = song.return_tracks[0].name
    assert names((midi, audio, *song.return_tracks, song.master_track)) == ["2-Operator", "4 Vox", "A-A-Reverb", "Main"]


def test_groups_are_flat_fold_duplicate_and_take_their_children_along(world):
    def build(world):
        group = world.set.add_track(Kind.GROUP)
        world.set.add_track(Kind.MIDI, group_track=group)
        world.set.add_track(Kind.AUDIO)

    world.open(build)
    song = world.song
    group, child, outsider = song.tracks
    group.fold_state = True
    assert (child.group_track, outsider.group_track, list(song.visible_tracks)) == (group, None, [group, outsider])
    assert song.create_audio_track(1).output_routing_type.display_name == ""
    song.duplicate_track(0)
    assert song.tracks[5].group_track == song.tracks[3]
    song.delete_track(0)
    assert (child, names(song.tracks)) == (None, ["1-Group", "2-Audio", "3-MIDI", "4-Audio"])


def test_members_that_do_not_apply_to_a_track_raise(song, midi):
    main, send = song.master_track, song.return_tracks[0]
    cases = [(main, "mute solo arm playing_slot_index"), (send, "arm playing_slot_index current_monitoring_state")]
    cases += [(midi, "fold_state output_meter_left"), (midi.mixer_device, "crossfader song_tempo cue_volume")]
    for thing, members in (*cases, (main.mixer_device, "crossfade_assign")):
        for name in members.split():
            with pytest.raises(RuntimeError):
                getattr(thing, name, None)
    assert (main.can_be_armed, send.can_be_armed, midi.can_be_armed) == (False, False, True)


def test_a_new_instrument_track_disarms_the_others_but_a_script_can_arm_many(song, midi, audio, tick):
    midi.arm = audio.arm = True
    tick()
    assert [track.arm for track in song.tracks] == [True, False, True, False]
    song.create_midi_track(-1)
    assert [track.arm for track in song.tracks] == [False] * 4 + [True]


@pytest.mark.parametrize(("world", "prompt"), [({}, False), ({"prompt_arming": True}, True)], indirect=["world"])
def test_arming_monitoring_and_muting_by_solo_read_back_late(midi, audio, tick, prompt):
    midi.arm, midi.current_monitoring_state, midi.solo = True, 0, True
    assert (midi.arm, midi.current_monitoring_state == 0, midi.solo, audio.muted_via_solo) == (
        prompt,
        prompt,
        True,
        False,
    )
    tick()
    assert (midi.arm, midi.current_monitoring_state, audio.muted_via_solo, midi.muted_via_solo) == (
        True,
        0,
        True,
        False,
    )
    with pytest.raises(RuntimeError, match="Invalid monitoring state!"):
        midi.current_monitoring_state = 3


def test_a_scenes_tempo_and_meter_read_minus_one_until_set_and_apply_on_launch(song, tick):
    scene = song.scenes[1]
    assert (scene.name, scene.color_index, scene.tempo, scene.time_signature_numerator) == ("", None, -1, -1)
    scene.tempo, scene.time_signature_numerator = 90, 3
    assert (scene.tempo_enabled, scene.time_signature_denominator) == (True, 4)
    scene.fire()
    tick()
    assert (song.tempo, song.signature_numerator, song.view.selected_scene) == (90, 3, scene)


def test_scenes_carry_their_slots(song, midi, clip):
    song.create_scene(0)
    song.duplicate_scene(1)
    assert [slot.has_clip for slot in midi.clip_slots] == [False, True, True, False, False]
    song.delete_scene(1)
    assert (clip, song.scenes[1].is_empty) == (None, False)


def test_routing_lists_what_can_be_a_source(song, midi, audio):
    expected = ["Ext. In", "Resampling", "4-Audio", "A-Reverb", "Main", "No Input"]
    assert shown(audio.available_input_routing_types) == expected
    assert shown(audio.available_output_routing_types) == ["Ext. Out", "Main", "4-Audio", "Sends Only"]
    assert midi.output_routing_type.display_name == "No Output"
    midi.insert_device("Operator")
    assert midi.output_routing_type.display_name == "Main"
    source = choose(audio.available_input_routing_types, "1-Operator")
    audio.input_routing_type = source
    assert (audio.input_routing_type, source.attached_object) == (source, midi)
    audio.input_routing_channel = choose(audio.available_input_routing_channels, "Post FX")
    assert audio.input_routing_channel.display_name == "Post FX"
    with pytest.raises(TypeError):
        audio.input_routing_type = "Resampling"
    song.delete_track(0)
    assert audio.input_routing_type.display_name == "No Input"


@pytest.mark.parametrize(("world", "wait"), [({}, 0), ({"routing_delay": 5}, 5)], indirect=["world"])
def test_a_new_tracks_routing_is_unknown_until_later(song, audio, tick, wait):
    track = song.create_audio_track(-1)
    for _ in range(wait + 1):
        assert shown(track.available_input_routing_types) == [""]
        assert "5-Audio" not in shown(audio.available_input_routing_types)
        tick(0.99)
    assert "5-Audio" in shown(audio.available_input_routing_types)


@pytest.mark.parametrize("world", [{"audio_device": False}], indirect=True)
def test_there_is_no_external_input_without_an_audio_device(audio):
    assert "Ext. In" not in shown(audio.available_input_routing_types)


def test_main_as_an_input_crashes(audio):
    with pytest.raises(Crash):
        audio.input_routing_type = choose(audio.available_input_routing_types, "Main")


def test_an_unknown_scale_is_ignored_and_other_bad_values_raise(live, song):
    song.scale_name = "Dorian"
    song.scale_name = "Aeolian"
    assert (song.scale_name, tuple(song.scale_intervals)) == live.Song.get_all_scales_ordered()[2]
    for name, value in (("root_note", 12), ("tempo", 19), ("signature_denominator", 3), ("signature_numerator", 0)):
        with pytest.raises(RuntimeError):
            setattr(song, name, value)


def test_the_selection_has_a_slot_only_on_tracks_with_slots(live, song, audio, clip):
    view, windows = song.view, live.Application.get_application().view
    view.highlighted_clip_slot = audio.clip_slots[2]
    assert (view.selected_track, view.selected_scene) == (audio, song.scenes[2])
    view.selected_track, view.detail_clip = song.master_track, clip
    assert view.highlighted_clip_slot is None
    assert (windows.is_view_visible("Detail/Clip"), windows.is_view_visible("Detail/DeviceChain")) == (True, False)
    song.delete_track(0)
    assert view.detail_clip is None


def test_views_switch_except_during_initialisation(world, live):
    windows = live.Application.get_application().view
    windows.show_view("Arranger")
    assert (windows.focused_document_view, windows.is_view_visible("Session")) == ("Arranger", False)
    world.initialising = True
    with pytest.raises(RuntimeError, match="initialising"):
        windows.show_view("Session")


def test_the_insert_mode_takes_an_int_and_reads_as_a_bool(world, midi):
    assert midi.view.device_insert_mode is True
    midi.view.device_insert_mode = 2
    assert (midi.view.device_insert_mode, world.node(midi.view).insert_mode) == (False, 2)


def test_stored_data_round_trips_as_a_copy_and_none_hides_the_default(song, midi, clip):
    value = {"takes": [1, 2.5, "x" * 100_000]}
    midi.set_data("key", value)
    song.set_data("key", None)
    midi.get_data("key", None)["takes"].clear()
    assert (midi.get_data("key", 0), song.get_data("key", 0), song.get_data("other", 0)) == (value, None, 0)
    assert not hasattr(clip, "set_data")


@pytest.mark.parametrize(
    ("world", "name"), [({}, "F1 Bass"), ({"only_leading_hash": True}, "F# Bass")], indirect=["world"]
)
def test_a_sharp_in_a_name_may_become_the_track_number(midi, name):
    midi.name = "F# Bass"
    assert midi.name == name


def test_writing_a_numbered_name_back_loses_the_numbering(world, midi):
    before = world.snapshot()
    midi.name = midi.name
    assert world.snapshot() != before
    midi.name = "#-MIDI"
    assert world.snapshot() == before


def test_routing_choices_are_values(song, audio):
    source = choose(audio.available_input_routing_types, "4-Audio")
    assert source in set(audio.available_input_routing_types)
    song.delete_track(3)
    assert (source.display_name, source.attached_object) == ("4-Audio", None)
    with pytest.raises(RuntimeError, match="not available"):
        audio.input_routing_type = source


def test_a_message_box_answers_with_a_button_and_show_message_needs_a_text(live):
    app = live.Application.get_application()
    assert app.show_on_the_fly_message("Hello") == 0
    with pytest.raises(TypeError):
        app.show_message("Hello")


@pytest.mark.parametrize("world", [{"default_track_effect": "Utility"}], indirect=True)
def test_a_new_track_may_hold_the_users_default_device(song):
    assert [device.name for device in song.create_audio_track(-1).devices] == ["Utility"]


def test_a_dialog_has_unnamed_buttons_and_a_script_can_press_one(world, live):
    application = live.Application.get_application()
    world.application.open_dialog("Save changes?", 3)
    assert (application.open_dialog_count, application.current_dialog_button_count) == (1, 3)
    application.press_current_dialog_button(1)
    assert (application.open_dialog_count, world.application.pressed) == (0, (("Save changes?", 1),))
