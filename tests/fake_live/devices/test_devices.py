import pytest

from fake_live.lom import Crash, NotSimulated
from fake_live.lom.audio_files import write_silence
from fake_live.lom.track import Kind
from tests.fake_live.devices.lookup import named, names


@pytest.fixture
def wav(tmp_path):
    path = tmp_path / "Clap.wav"
    write_silence(path, 0.5)
    return str(path)


@pytest.mark.parametrize(
    ("name", "class_name"),
    [
        ("Simpler", "OriginalSimpler"),
        ("Wavetable", "InstrumentVector"),
        ("EQ Eight", "Eq8"),
        ("Utility", "StereoGain"),
        ("Drum Rack", "DrumGroupDevice"),
        ("DrumSampler", "DrumCell"),
    ],
)
def test_an_inserted_device_has_a_class_name_of_its_own_and_is_selected(midi, name, class_name):
    device = midi.insert_device(name)
    assert (device.class_name, device.parameters[0].name) == (class_name, "Device On")
    assert midi.view.selected_device == device


@pytest.mark.parametrize("name", ["eq eight", "Drum Sampler", "LFO", "Shaper", "DS Kick", "Nebula Synth", "Small Room"])
def test_only_exact_native_names_insert(midi, name):
    with pytest.raises(ValueError, match=f"Device {name} not found."):
        midi.insert_device(name)


def test_a_real_device_outside_the_catalogue_is_not_simulated(midi):
    with pytest.raises(NotSimulated):
        midi.insert_device("Vocoder")


def test_smaller_editions_lack_devices(start):
    with pytest.raises(ValueError, match="not found"):
        start(edition="standard").song.tracks[0].insert_device("Operator")


def test_inserting_and_duplicating_need_12_3(start):
    track = start("12.2").song.tracks[0]
    assert not hasattr(track, "insert_device") and not hasattr(track, "duplicate_device")


def test_one_instrument_and_only_on_a_midi_track(midi, audio):
    with pytest.raises(RuntimeError, match="Can not insert device 'Operator': Only audio effects can be inserted"):
        audio.insert_device("Operator")
    midi.insert_device("Operator")
    with pytest.raises(RuntimeError, match="cannot have more than one instrument each"):
        midi.insert_device("Drift")
    with pytest.raises(RuntimeError, match=r"Can not duplicate instrument\."):
        midi.duplicate_device(0)


def test_inserting_out_of_signal_order_is_refused(midi):
    midi.insert_device("Drift")
    with pytest.raises(RuntimeError, match="valid index would be 0"):
        midi.insert_device("Arpeggiator")
    midi.insert_device("Arpeggiator", 0)
    assert names(midi.devices) == ["Arpeggiator", "Drift"]


def test_a_duplicate_starts_equal_and_is_independent(audio):
    named(audio.insert_device("Reverb").parameters, "Dry/Wet").value = 0.25
    audio.duplicate_device(0)
    first, second = (named(device.parameters, "Dry/Wet") for device in audio.devices)
    first.value = 1
    assert second.value == 0.25


def test_deleting_kills_the_device_and_undo_makes_a_new_one(world, audio):
    device = audio.insert_device("Reverb")
    parameter = device.parameters[1]
    with pytest.raises(TypeError):
        audio.delete_device(device)
    with pytest.raises(RuntimeError):
        audio.delete_device(-1)
    before = world.snapshot()
    with world.as_user():
        audio.delete_device(0)
    world.song.undo()
    assert device == None and parameter == None  # noqa: E711
    assert world.snapshot() == before


def test_moving_takes_the_nearest_legal_position(world, midi, audio):
    synth, reverb, delay = (midi.insert_device(name) for name in ("Drift", "Reverb", "Delay"))
    assert world.song.move_device(delay, midi, 0) == 1
    assert names(midi.devices) == ["Drift", "Delay", "Reverb"]
    assert world.song.move_device(reverb, audio, 0) == 0
    assert reverb.canonical_parent == audio
    assert world.song.find_device_position(synth, audio, 0) == -1
    with pytest.raises(RuntimeError, match="target_index out of range"):
        world.song.move_device(delay, audio, 5)


def test_a_device_is_switched_through_its_first_parameter(audio):
    device = audio.insert_device("Utility")
    with pytest.raises(AttributeError):
        device.is_active = False
    device.parameters[0].value = 0
    assert not device.is_active


def test_melds_switch_has_another_original_name(midi):
    switch = midi.insert_device("Meld").parameters[0]
    assert (switch.name, switch.original_name) == ("Device On", "On")


def test_a_compressor_takes_its_sidechain_from_another_track(world, midi, audio):
    compressor = audio.insert_device("Compressor")
    midi.insert_device("Drift")
    world.advance(0.1)
    assert compressor.input_routing_type.display_name == "No Input"
    choices = compressor.available_input_routing_types
    assert "2-MIDI" not in [choice.display_name for choice in choices]
    compressor.input_routing_type = next(choice for choice in choices if choice.attached_object == midi)
    assert compressor.input_routing_channel.display_name == "Post FX"
    compressor.input_routing_channel = compressor.available_input_routing_channels[0]
    assert (compressor.input_routing_type.display_name, compressor.input_routing_channel.display_name) == (
        midi.name,
        "Pre FX",
    )
    world.song.delete_track(0)
    assert compressor.input_routing_type.display_name == "No Input"


def test_an_empty_simpler_refuses_sample_operations(midi):
    simpler = midi.insert_device("Simpler")
    assert simpler.sample is None
    with pytest.raises(RuntimeError, match="no sample"):
        simpler.crop()


def test_only_simpler_in_12_4_loads_a_sample_by_path(start, world, midi, wav):
    simpler = midi.insert_device("Simpler")
    simpler.replace_sample(wav)
    sample = simpler.sample
    assert (simpler.name, sample.file_path, sample.length / sample.sample_rate) == ("Clap", wav, 0.5)
    assert not hasattr(world.song.tracks[1].insert_device("DrumSampler"), "replace_sample")
    assert not hasattr(start("12.3").song.tracks[0].insert_device("Simpler"), "replace_sample")


def test_a_sliced_simpler_becomes_a_kit_but_not_in_the_callback_that_loaded_it(world, midi, wav):
    convert = world.module.Conversions.sliced_simpler_to_drum_rack
    simpler = midi.insert_device("Simpler")
    simpler.replace_sample(wav)
    world.advance(0.1)
    with pytest.raises(RuntimeError, match="Can only convert to drum rack if sliced"):
        convert(world.song, simpler)
    simpler.playback_mode, simpler.sample.slicing_style = 2, 2
    convert(world.song, simpler)
    assert names(midi.devices[0].chains) == [f"Slice {n}" for n in range(1, 9)]
    other = world.song.tracks[1].insert_device("Simpler")
    other.playback_mode = 2
    other.replace_sample(wav)
    with pytest.raises(Crash):
        convert(world.song, other)


def test_conversions_make_tracks_from_clips_and_pads(world, audio, wav):
    conversions, song = world.module.Conversions, world.song
    audio.clip_slots[0].create_audio_clip(wav)
    conversions.create_midi_track_with_simpler(song, audio.clip_slots[0].clip)
    conversions.create_drum_rack_from_audio_clip(song, audio.clip_slots[0].clip)
    conversions.create_midi_track_from_drum_pad(song, song.tracks[5].devices[0].drum_pads[36])
    assert [song.tracks[n].devices[0].sample.file_path for n in (4, 6)] == [wav, wav]
    song.undo()
    assert len(song.tracks) == 6


def test_moving_a_groups_only_clipless_track_to_a_pad_crashes(world, midi):
    move = world.module.Conversions.move_devices_on_track_to_new_drum_rack_pad
    midi.insert_device("Drift")
    assert names(move(world.song, 0).chains[0].devices) == ["Drift"]
    world.open(lambda w: w.set.add_track(Kind.MIDI, group_track=w.set.add_track(Kind.GROUP)))
    with pytest.raises(Crash):
        move(world.song, 1)
