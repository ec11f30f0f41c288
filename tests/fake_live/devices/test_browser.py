import math

import pytest

from fake_live.devices.library import folder_on_disk
from fake_live.lom import Crash
from fake_live.lom.audio_files import write_silence
from tests.fake_live.devices.lookup import browse, browser_of, load, names

KICK = ("samples", "Kick 808.wav")
PLUGINS = ("plugins", "VST3", "Example Audio")
ROOTS = "sounds drums instruments audio_effects midi_effects max_for_live plugins clips samples packs user_library"


def loadable(item):
    if item.is_loadable:
        yield item
    for child in item.children:
        yield from loadable(child)


def test_roots_are_not_folders_and_devices_hold_their_presets(world):
    root, reverb = browse(world, "audio_effects"), browse(world, "audio_effects", "Reverb")
    assert (root.is_folder, reverb.is_device, reverb.is_loadable) == (False, True, True)
    assert names(reverb.children) == names(reverb.iter_children) == ["Small Room.adv", "Long Hall.adv"]
    assert not hasattr(reverb, "_live_ptr")
    assert (len(browser_of(world).user_folders), browser_of(world).colors[0].name) == (0, "Favorites")


@pytest.mark.parametrize("version", ["12.1", "12.4"])
def test_everything_listed_loads(start, version):
    world = start(version, browser_reads=math.inf, sounds_listable=True)
    for item in [item for root in ROOTS.split() for item in loadable(browse(world, root))]:
        world.song.view.selected_track = world.song.tracks[0]
        browser_of(world).load_item(item)
        world.advance(1)
        track = world.song.view.selected_track
        assert len(track.devices) == 1, item.name
        track.delete_device(0)


def test_too_many_reads_in_one_callback_crash(world):
    root = browse(world, "drums")
    for _ in range(3):
        with world.callback():
            assert {root.name for _ in range(449)} == {"Drums"}
    with pytest.raises(Crash), world.callback():
        _ = [root.name for _ in range(450)]


def test_listing_sounds_crashes_12_4(start):
    assert "Bass" in names(browse(start("12.3"), "sounds").children)
    with pytest.raises(Crash):
        _ = browse(start(), "sounds").children


def test_opening_an_item_whose_parent_was_let_go_crashes(world):
    with pytest.raises(Crash):
        _ = browse(world, *PLUGINS).children


def test_uris_and_folder_names_differ_between_installations(start):
    here, there = start(), start(installation=1, browser_language="de")
    uris = [browse(world, "drums", "808 Core Kit.adg").uri for world in (here, there)]
    assert uris[0] != uris[1] and all(uri.startswith("query:Drums#FileId_") for uri in uris)
    assert names(browse(there, "drums").children)[:2] == ["Drum Rack", "Einzelschläge"]


def test_an_instrument_replaces_the_whole_rack_on_the_selected_track(world, midi):
    load(world, midi, "audio_effects", "Reverb")
    assert load(world, midi, "instruments", "Instrument Rack", "Layered Dusk Pad.adg") is None
    midi.devices[0].view.selected_chain = midi.devices[0].chains[1]
    load(world, midi, "instruments", "Analog")
    assert names(midi.devices) == ["Analog", "Reverb"]


def test_an_instrument_on_an_audio_track_and_a_live_clip_each_make_a_track(world, audio):
    load(world, audio, "instruments", "Drift")
    load(world, audio, "clips", "Four on the Floor 124 bpm.alc")
    assert [names(track.devices) for track in world.song.tracks[2:]] == [[], [], ["Drift"], ["909 Core Kit"]]
    assert len(world.song.tracks[5].clip_slots[0].clip.get_all_notes_extended()) == 4


def test_an_effect_follows_the_tracks_insert_mode(world, audio):
    audio.insert_device("Reverb")
    audio.view.device_insert_mode = 1
    load(world, audio, "audio_effects", "Gate")
    assert names(audio.devices) == ["Gate", "Reverb"]


def test_a_sample_becomes_a_simpler_or_fills_the_selected_pad(world, midi):
    load(world, midi, *KICK)
    assert (midi.devices[0].class_name, midi.devices[0].name) == ("OriginalSimpler", "Kick 808")
    load(world, midi, "drums", "Drum Rack")
    rack = midi.devices[0]
    rack.view.selected_drum_pad = rack.drum_pads[40]
    load(world, midi, *KICK)
    assert [(pad.note, pad.name) for pad in rack.drum_pads if pad.chains] == [(40, "Kick 808")]


@pytest.mark.parametrize(("view", "lands"), [("Session", True), ("Arranger", False)])
def test_a_sample_reaches_the_highlighted_slot_only_in_session_view(world, audio, view, lands):
    world.module.Application.get_application().view.focus_view(view)
    world.song.view.highlighted_clip_slot = audio.clip_slots[3]
    load(world, audio, *KICK)
    assert audio.clip_slots[3].has_clip == lands


def test_a_plugin_arrives_late_and_hides_its_parameters(world, midi):
    load(world, midi, *PLUGINS, "Nebula Synth")
    world.advance(0.1)
    assert not midi.devices
    world.advance(1)
    assert names(midi.devices[0].parameters) == ["Device On"]
    assert "Cutoff" in list(midi.devices[0].get_parameter_names())


def test_hot_swap_redirects_a_load_and_ignores_a_mismatch(world, midi, audio):
    browser_of(world).hotswap_target = audio.insert_device("Reverb")
    load(world, midi, "instruments", "Drift")
    assert (names(midi.devices), names(audio.devices)) == ([], ["Reverb"])
    load(world, midi, "audio_effects", "Delay")
    assert (names(midi.devices), names(audio.devices)) == ([], ["Delay"])


def test_hot_swapping_a_midi_effect_crashes(world, midi):
    browser_of(world).hotswap_target = midi.insert_device("Chord")
    with pytest.raises(Crash):
        load(world, midi, "midi_effects", "Scale")


def test_a_slow_load_holds_lives_thread(world, midi):
    spent = []
    world.costs["Browser.load_item"], world.spend = 60, spent.append
    load(world, midi, *KICK)
    assert spent == [60]


def test_a_test_can_change_what_is_installed(world, midi, tmp_path):
    write_silence(tmp_path / "Hum.wav", 1)
    browser = world.node(browser_of(world))
    browser.uninstall("909 Core Kit.adg")
    browser.install("user_library", folder_on_disk(tmp_path))
    assert "909 Core Kit.adg" not in names(browse(world, "drums").children)
    load(world, midi, "user_library", tmp_path.name, "Hum.wav")
    assert midi.devices[0].sample.file_path == str(tmp_path / "Hum.wav")
