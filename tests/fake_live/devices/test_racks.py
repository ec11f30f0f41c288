from contextlib import suppress
from random import Random

import pytest

from tests.fake_live.devices.lookup import load, named, names, readout


@pytest.fixture
def kit(world, midi):
    load(world, midi, "drums", "909 Core Kit.adg")
    return midi.devices[0]


@pytest.fixture
def layered(world, midi):
    load(world, midi, "instruments", "Instrument Rack", "Layered Dusk Pad.adg")
    return midi.devices[0]


def test_a_rack_starts_with_no_chains_and_sixteen_macros(audio):
    rack = audio.insert_device("Audio Effect Rack")
    assert (len(rack.chains), rack.visible_macro_count) == (0, 8)
    assert [(p.name, p.max) for p in rack.parameters[1:17]] == [(f"Macro {n}", 127) for n in range(1, 17)]
    for shown in (10, 12, 14, 16):
        rack.add_macro()
        assert rack.visible_macro_count == shown
    with pytest.raises(RuntimeError, match="maximum number of macro controls"):
        rack.add_macro()
    with pytest.raises(AttributeError):
        rack.parameters[1].name = "Tone"
    with pytest.raises(RuntimeError, match="Only drum racks can have pads!"):
        _ = rack.has_drum_pads


def test_chains_take_only_what_their_rack_can_play(midi, audio):
    with pytest.raises(RuntimeError, match="Only audio effects"):
        audio.insert_device("Audio Effect Rack").insert_chain().insert_device("Drift")
    with pytest.raises(RuntimeError, match="Only MIDI effects"):
        midi.insert_device("MIDI Effect Rack").insert_chain().insert_device("Reverb")


def test_a_device_in_a_rack_that_is_off_is_not_active(layered):
    layered.parameters[0].value = 0
    assert not layered.chains[0].devices[0].is_active


def test_a_rack_cannot_move_into_itself(world, audio):
    rack = audio.insert_device("Audio Effect Rack")
    with pytest.raises(RuntimeError, match="Couldn't move device"):
        world.song.move_device(rack, rack.insert_chain(), 0)


def test_a_mapped_parameter_obeys_only_its_macro(layered):
    macro, cutoff = layered.parameters[1], named(layered.chains[1].devices[0].parameters, "LP Freq")
    assert (macro.name, macro.original_name, cutoff.is_enabled) == ("Brightness", "Macro 1", False)
    assert list(layered.macros_mapped) == [True] + [False] * 15
    with pytest.raises(RuntimeError):
        cutoff.value = 0.5
    macro.value = 127
    assert readout(cutoff) == "20.0 kHz"


def test_a_stored_variation_does_nothing_until_it_is_selected(layered):
    macro = layered.parameters[1]
    macro.value = 10
    layered.store_variation()
    macro.value = 90
    layered.recall_selected_variation()
    layered.delete_selected_variation()
    assert (layered.selected_variation_index, layered.variation_count, macro.value) == (-1, 1, 90)
    layered.selected_variation_index = 0
    layered.recall_selected_variation()
    layered.delete_selected_variation()
    assert (layered.variation_count, macro.value) == (0, 10)


def test_a_chain_has_a_mixer_and_hears_of_a_solo_a_tick_late(world, layered):
    first, second = layered.chains
    first.mixer_device.volume.display_value = -6
    first.mixer_device.chain_activator.value = 0
    first.solo = True
    assert (readout(first.mixer_device.volume), first.mute, second.muted_via_solo) == ("-6.0 dB", True, False)
    world.advance(0.1)
    assert second.muted_via_solo


def test_inserted_drum_chains_pile_up_on_note_36(midi):
    rack = midi.insert_device("Drum Rack")
    first, second = rack.insert_chain(), rack.insert_chain()
    assert (len(rack.drum_pads), list(rack.drum_pads[36].chains)) == (128, [first, second])
    second.in_note, second.name = 40, "Clap"
    assert (rack.drum_pads[40].name, len(rack.drum_pads[36].chains), len(rack.chains)) == ("Clap", 1, 2)


def test_a_nested_drum_rack_has_chains_but_no_pads(midi):
    inner = midi.insert_device("Drum Rack").insert_chain().insert_device("Drum Rack")
    inner.insert_chain()
    assert (inner.has_drum_pads, len(inner.drum_pads), len(inner.chains)) == (False, 0, 1)


def test_an_empty_pad_ignores_mute_and_solo(kit):
    for pad in (kit.drum_pads[0], kit.drum_pads[36]):
        pad.mute = pad.solo = True
    assert [(pad.mute, pad.solo) for pad in (kit.drum_pads[0], kit.drum_pads[36])] == [(False, False), (True, True)]


def test_pads_are_copied_and_cleared_without_touching_their_neighbours(world, kit):
    before = world.snapshot()
    with world.as_user():
        kit.copy_pad(36, 38)
        kit.drum_pads[36].delete_all_chains()
    assert names(kit.visible_drum_pads[:4]) == ["C1", "Rim 909", "Kick 909", "Clap 909"]
    world.song.undo()
    assert world.snapshot() == before


def containers(owner):
    yield owner
    for device in owner.devices:
        for chain in device.chains if device.can_have_chains else ():
            yield from containers(chain)


@pytest.mark.parametrize("seed", range(4))
def test_undo_and_redo_retrace_random_device_edits(world, layered, seed):
    chance, song = Random(seed), world.song
    kinds = ("Audio Effect Rack", "Drum Rack", "Drift", "Compressor", "Chord")
    states = [world.snapshot()]

    def edit(here, there):
        device = chance.choice([*here.devices] or [None])
        if device is None or chance.random() < 0.3:
            return here.insert_device(chance.choice(kinds))
        parameter = device.parameters[1]
        return chance.choice((
            lambda: song.move_device(device, there, len(there.devices)),
            lambda: here.duplicate_device(len(here.devices) - 1),
            lambda: device.insert_chain() if device.can_have_chains else here.delete_device(0),
            lambda: setattr(parameter, "value", parameter.max),
        ))()  # fmt: skip

    world.advance(0.1)
    for _ in range(40):
        places = [place for track in song.tracks[::2] for place in containers(track)]
        with suppress(RuntimeError), world.as_user():
            edit(chance.choice(places), chance.choice(places))
        if (state := world.snapshot()) != states[-1]:
            states.append(state)
    assert len(states) > 10
    for state in reversed(states[:-1]):
        song.undo()
        assert world.snapshot() == state
    for state in states[1:]:
        song.redo()
        assert world.snapshot() == state
