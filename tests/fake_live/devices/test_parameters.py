import math

import pytest

from fake_live.devices.catalogue import MODELS
from tests.fake_live.devices.lookup import named, names, readout


@pytest.mark.parametrize(
    ("raw", "text"),
    [(1, "6.0 dB"), (0.85, "0.0 dB"), (0.7, "-6.0 dB"), (0.25, "-28.8 dB"), (0.2, "-34.4 dB"), (0, "-inf dB")],
)
def test_volume_follows_the_fader_law(midi, raw, text):
    assert midi.mixer_device.volume.str_for_value(raw) == text


def test_values_are_float32(midi):
    assert midi.mixer_device.volume.value == 0.8500000238418579


def test_pan_reads_in_fiftieths(midi):
    pan = midi.mixer_device.panning
    assert [pan.str_for_value(raw) for raw in (pan.min, -0.5, 0, pan.max)] == ["50L", "25L", "C", "50R"]
    pan.display_value = -25
    assert pan.value == -0.5


def test_a_send_tops_out_at_unity_and_is_named_after_its_return(midi):
    send = midi.mixer_device.sends[0]
    assert (send.name, send.str_for_value(1), send.str_for_value(0.7)) == ("A-Reverb", "0.0 dB", "-12.0 dB")


@pytest.mark.parametrize("value", [-0.01, 1.01, math.nan, math.inf, 1e300])
def test_a_value_out_of_range_is_refused_not_clamped(midi, value):
    with pytest.raises(RuntimeError, match="Check the parameters range with min/max"):
        midi.mixer_device.volume.value = value
    assert readout(midi.mixer_device.volume) == "0.0 dB"


def test_display_value_clamps_and_minus_infinity_is_the_maximum(midi):
    volume = midi.mixer_device.volume
    volume.display_value = -500
    assert (volume.value, volume.display_value) == (0, -70)
    volume.display_value = -math.inf
    assert volume.value == 1
    with pytest.raises(TypeError):
        volume.display_value = "-6 dB"


def test_display_value_is_missing_before_12_2(start):
    assert not hasattr(start("12.1").song.tracks[0].mixer_device.volume, "display_value")


@pytest.mark.parametrize(
    ("device", "name", "shown", "text"),
    [
        ("EQ Eight", "1 Frequency A", 159, "159 Hz"),
        ("EQ Eight", "1 Frequency A", 20000, "20.0 kHz"),
        ("Reverb", "Decay Time", 2500, "2.50 s"),
        ("Compressor", "Release", 65, "65.0 ms"),
        ("Compressor", "Ratio", 4, "4.00 : 1"),
        ("Reverb", "Dry/Wet", 100, "100 %"),
    ],
)
def test_readouts_change_unit_but_display_values_do_not(audio, device, name, shown, text):
    parameter = named(audio.insert_device(device).parameters, name)
    parameter.display_value = shown
    assert (readout(parameter), parameter.display_value) == (text, pytest.approx(shown, rel=1e-5))


@pytest.mark.parametrize(
    ("device", "name", "raw", "text"),
    [
        ("EQ Eight", "1 Frequency A", 0.323, "120 Hz"),
        ("Compressor", "Threshold", 0.4, "-18.0 dB"),
        ("Simpler", "Filter Freq", 0.75, "4.23 kHz"),
        ("Drift", "Env 1 Decay", 0.25, "63.6 ms"),
        ("Wavetable", "Amp Attack", 0.75, "6.33 s"),
    ],
)
def test_curves_agree_with_published_readings(midi, device, name, raw, text):
    assert named(midi.insert_device(device).parameters, name).str_for_value(raw) == text


def test_quantised_and_continuous_parameters_each_lack_something(audio):
    parameters = audio.insert_device("EQ Eight").parameters
    shape, frequency = named(parameters, "1 Filter Type A"), named(parameters, "1 Frequency A")
    assert shape.value_items[1] == "High Pass 12dB"
    assert frequency.default_value == frequency.value
    with pytest.raises(RuntimeError, match="no default value"):
        _ = shape.default_value
    with pytest.raises(RuntimeError):
        _ = frequency.value_items


def test_a_stepped_parameter_need_not_be_flagged_and_rounds_down(audio):
    attack = named(audio.insert_device("Glue Compressor").parameters, "Attack")
    attack.value = 4.9998
    assert (attack.is_quantized, attack.value, readout(attack)) == (False, 4, "3")


def test_writing_an_automated_parameter_overrides_it_until_a_tick_after_re_enabling(world, midi):
    volume = midi.mixer_device.volume
    world.node(volume).automated = True
    assert volume.automation_state == 1
    volume.value = 0.5
    volume.re_enable_automation()
    assert volume.automation_state == 2
    world.advance(0.1)
    assert volume.automation_state == 1


def test_activator_and_tempo_parameters_are_the_track_and_song_properties(world, midi):
    midi.mixer_device.track_activator.value = 0
    world.song.master_track.mixer_device.song_tempo.value = 90
    assert (midi.mute, world.song.tempo) == (True, 90)


def test_parameter_names_follow_the_version(start):
    old, new = (names(start(v).song.tracks[2].insert_device("EQ Eight").parameters) for v in ("12.3", "12.4"))
    assert ("1 Resonance A" in old, "1 Q A" in new, len(old), len(new)) == (True, True, 84, 84)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.class_name)
def test_every_curve_rises_inverts_and_holds_its_default(model):
    assert len({control.names for control in model.controls}) == len(model.controls)
    for control in model.controls:
        curve = control.curve
        raws = [curve.snap(curve.low + (curve.high - curve.low) * step / 8) for step in range(9)]
        shown = [curve.shown(raw) for raw in raws]
        assert shown == sorted(shown) and all(map(curve.label, raws)), control.names
        assert [curve.raw(each) for each in shown] == pytest.approx(raws, abs=1e-4), control.names
        assert curve.shown(curve.raw(control.default)) == pytest.approx(control.default, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("device", "name", "raw", "text"),
    [
        ("Roar", "Tone Freq", 0.251930, "180 Hz"),
        ("Roar", "Flt 1 Freq", 0.967697, "16.0 kHz"),
        ("Roar", "Output", 0.8, "0.0 dB"),
        ("Overdrive", "Filter Freq", 0.537244, "1.25 kHz"),
        ("Overdrive", "Dry/Wet", 50, "50 %"),
        ("Phaser-Flanger", "Flange Time", 0.607528, "2.50 ms"),
        ("Phaser-Flanger", "Center Freq", 0.476824, "1.00 kHz"),
        ("Multiband Dynamics", "Low-Mid Crossover", 2.079181, "120 Hz"),
        ("Multiband Dynamics", "Release Time (Mid)", 2.301030, "200 ms"),
        ("Dynamic Tube", "Release", 0.486154, "35.0 ms"),
        ("Erosion", "Frequency", 0.708194, "5.45 kHz"),
        ("Redux", "Bit Depth", 16, "16"),
        ("Gate", "Attack", 3.5, "3.50 ms"),
    ],
)
def test_a_new_device_has_the_raw_values_of_a_dump_of_live(audio, device, name, raw, text):
    parameter = named(audio.insert_device(device).parameters, name)
    assert (parameter.value, readout(parameter)) == (pytest.approx(raw, abs=1e-3), text)
