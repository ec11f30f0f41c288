"""Adding, copying, moving and deleting devices, and setting their parameters."""

import pytest

import fake_live
from fake_live.devices.library import folder_on_disk
from fake_live.lom.audio_files import write_tone
from tests.edits.faults import fail_each_write
from tests.shared_data import shared
from tests.studio import step


def names(holder):
    return [device.name for device in holder.devices]


def shown(device, name):
    parameter = next(each for each in device.parameters if each.name == name)
    return parameter.str_for_value(parameter.value)


def add(at, name, **values):
    return step("add_device", at, name=name, **values)


def pad(studio, note):
    return studio.track("Drums").devices[0].drum_pads[note]


def test_devices_take_their_place_in_the_signal(studio):
    studio.round_trip(
        step("add_track", name="Arp"),
        add("Arp", "reverb"),
        add("Arp", "Analog"),
        add("Arp", "arp"),
        add("before Arp/Reverb", "eq"),
        add("Arp/Analog", "glue"),
        add("before Arp/Arpeggiator", "Utility"),
        add("Arp", "LFO"),
    )
    expected = ["Arpeggiator", "Analog", "Utility", "Glue Compressor", "EQ Eight", "Reverb", "LFO"]
    assert names(studio.track("Arp")) == expected


@pytest.mark.parametrize("name", ["Saturator", "long hall", "Plate Verb", "my vocal chain", "Shaper"])
@pytest.mark.parametrize("at", ["Main", "A", "Vocal", "Synths", "Bass", "Drums/Snare"])
def test_an_effect_of_any_origin_goes_anywhere(studio, at, name):
    before = studio.snapshot()
    studio.apply(add(at, name))
    assert f"{name.lower()}" in studio.look(f"{at}/{name}").splitlines()[0].lower()
    studio.revert()
    assert studio.snapshot() == before


def test_selection_arming_and_hot_swap_are_as_they_were(studio):
    song, browser = studio.song, studio.world.module.Application.get_application().browser
    studio.track("Keys").arm = True
    browser.hotswap_target = target = studio.track("Lead").devices[0]
    studio.apply(step("add_track", name="New", instrument="Nebula Synth"), add("Drums/C3", "Kick 808"))
    studio.tick(2)
    assert (song.view.selected_track.name, browser.hotswap_target) == ("Bass", target)
    assert [track.name for track in song.tracks if track.can_be_armed and track.arm] == ["Keys"]
    assert names(studio.track("New")) == ["Nebula Synth"]


def test_revert_gives_an_unnamed_track_its_name_back(open_studio):
    studio = open_studio(None)
    studio.round_trip(add("1-MIDI", "Drift"))
    assert names(studio.song.tracks[0]) == ["Drift"]


@pytest.mark.parametrize("name", ["Operator", "Acid Saw Bass", "808 kit", "Kick 808"])
def test_replacing_an_instrument_is_marked_and_keeps_the_effects(studio, name):
    effects = names(studio.track("Bass"))[1:]
    studio.apply(add("Bass", name))
    assert names(studio.track("Bass")) == [name.replace("kit", "Core Kit"), *effects]
    assert (studio.changes[0]["irreversible"], studio.card["can_revert"]) == (True, False)


def test_a_plug_in_never_replaces_an_instrument_unannounced(studio):
    assert "delete it in an earlier step" in studio.refused(add("Bass", "Nebula Synth"))
    studio.apply(step("delete", "Bass/Drift"), add("Bass", "Nebula Synth"))
    assert names(studio.track("Bass"))[0] == "Nebula Synth"


def test_the_track_that_live_makes_for_a_misplaced_instrument_is_removed(studio):
    assert "needs MIDI" in studio.refused(add("Vocal", "Nebula Synth"))
    assert "needs MIDI" in studio.refused(add("Main", "Operator"))


def test_a_load_that_outlasts_the_wait_is_asked_for_once_and_reported(studio, monkeypatch):
    monkeypatch.setattr("LiveSmith.edits.devices.loading.LONGEST_LOAD", 0)
    with pytest.raises(fake_live.ToolError, match=r"Look before loading it again.*Still in the Set"):
        studio.apply(add("Vocal", "Plate Verb"))
    studio.until(lambda: "Plate Verb" in names(studio.track("Vocal")))
    studio.tick(200)
    assert names(studio.track("Vocal")).count("Plate Verb") == 1


def test_a_frozen_track_is_refused(studio):
    studio.world.node(studio.track("Bass")).is_frozen = True
    assert "frozen" in studio.refused(add("Bass", "Small Room"))


def test_a_new_track_with_a_909_kit_plays_lanes_by_name(studio):
    studio.round_trip(
        step("add_track", name="Beat", instrument="909 kit"), step("add_clip", "Beat", notes="Kick: x...x...x...x...")
    )
    track = studio.track("Beat")
    assert track.devices[0].drum_pads[36].name == "Kick 909"
    assert [note[:2] for note in studio.notes(track.clip_slots[0].clip)] == [(36, beat) for beat in range(4)]


@pytest.mark.parametrize(
    ("words", "name"),
    [("drums", "808 Core Kit"), ("lead synth", "Hollow Square Lead"), ("piano", "Soft Electric Piano")],
)
def test_loose_words_give_something_that_sounds(studio, words, name):
    studio.apply(step("add_track", name="New", instrument=words))
    assert names(studio.track("New")) == [name]


def test_a_missing_kit_makes_no_track_and_offers_the_others(open_studio):
    studio = open_studio(installation=1)
    studio.call("find", query="909 kit")
    studio.world.application.browser.uninstall("909 Core Kit.adg")
    calls = studio.world.api_calls["Song.create_midi_track"]
    assert "808 Core Kit" in studio.refused(step("add_track", name="Beat"), add("Beat", "909 kit"))
    assert studio.world.api_calls["Song.create_midi_track"] == calls


@pytest.mark.parametrize(
    "values",
    [
        {"Decay Time": "2.5 s", "Dry/Wet": "100%"},
        {"decay": "2500 ms", "mix": 100},
        {"DecayTime": "2.5s", "dry_wet": "max"},
    ],
)
def test_a_reverb_return_is_one_plan(studio, values):
    studio.round_trip(
        step("add_track", name="Hall", kind="return"),
        add("Hall", "Reverb", **values),
        step("set", "Vocal", **{"send Hall": "-12 dB"}),
    )
    reverb, send = studio.song.return_tracks[2].devices[0], studio.track("Vocal").mixer_device.sends[2]
    assert (shown(reverb, "Decay Time"), shown(reverb, "Dry/Wet")) == ("2.50 s", "100 %")
    assert send.str_for_value(send.value) == "-12.0 dB"


def low_cuts(track):
    return [
        shown(eq, f"{band} Frequency A")
        for eq in track.devices
        if eq.class_name == "Eq8" and eq.is_active
        for band in range(1, 9)
        if shown(eq, f"{band} Filter On A") == "On" and "High Pass" in shown(eq, f"{band} Filter Type A")
    ]


@pytest.mark.parametrize(
    "values",
    [
        {"low cut": "120 Hz"},
        {"1 Filter Type A": "Low Cut 48", "1 Frequency A": "120 Hz", "1 Filter On A": True},
        {"Band 1 Type": "high-pass", "Band 1 Freq": 120, "Band 1 On": 1},
    ],
)
def test_high_passing_twice_adds_no_device(studio, values):
    tracks = ["Keys", "Pad", "Lead", "Vocal"]
    studio.round_trip(add(tracks, "EQ Eight", reuse=True, **values))
    assert all(low_cuts(studio.track(name)) == ["120 Hz"] for name in tracks)
    once = studio.snapshot()
    studio.apply(add(tracks, "EQ Eight", reuse=True, **values))
    assert studio.snapshot() == once


def test_a_low_cut_leaves_the_bands_that_are_at_work(studio):
    studio.apply(add("Vocal", "EQ Eight", rename="Mine", **{"1 Gain": "3 dB"}))
    studio.round_trip(add("Vocal", "EQ Eight", reuse=True, low_cut="90 Hz", high_cut="9 kHz"))
    eq = next(device for device in studio.track("Vocal").devices if device.class_name == "Eq8")
    assert (shown(eq, "1 Filter Type A"), low_cuts(studio.track("Vocal"))) == ("Low Shelf", ["90.0 Hz"])
    assert (shown(eq, "8 Frequency A"), shown(eq, "8 Filter On A")) == ("9.00 kHz", "On")


@pytest.mark.parametrize(
    ("device", "key", "value", "said"),
    [
        ("Drift", "cutoff", "1.5 kHz", "LP Freq: 20.0 kHz → 1.50 kHz"),
        ("Drift", "attack", "65 ms", "Env 1 Attack: 1.00 ms → 65.0 ms"),
        ("Analog", "Filter Cutoff", "4.3 kHz", "F1 Freq: 22.0k → 4.3k"),
        ("Wavetable", "Filter 1 Frequency", "72 Hz", "1 Freq: 20.0 kHz → 72.0 Hz"),
        ("Utility", "Gain", "-inf", "0.0 dB → -inf dB"),
        ("Utility", "Output", "down 6 dB", "0.0 dB → -6.0 dB"),
        ("Compressor", "threshold", "-40 dB", "Threshold: 0.0 dB → -40.0 dB"),
        ("Compressor", "ratio", "3:1", "→ 3.00 : 1"),
        ("Compressor", "Sidechain On", True, "S/C On: Off → On"),
        ("Glue Compressor", "Attack", "0.3 ms", "Attack: 1 → .3"),
        ("Glue Compressor", "Release", "400 ms", "Release: .6 → .4"),
        ("EQ Eight", "3 Q", 2, "→ 2.00"),
        ("EQ Three", "Low Gain", "-6 dB", "GainLo: 0.0 dB → -6.0 dB"),
        ("Auto Filter", "high pass", "200 Hz", "→ 200 Hz"),
        ("Arpeggiator", "rate", "1/16", "Synced Rate: 1/8 → 1/16"),
        ("Drift", "enabled", False, "Device On: On → Off"),
        ("Meld", "on", False, "On → Off"),
    ],
)
def test_parameters_answer_to_what_producers_call_them(studio, device, key, value, said):
    assert said in studio.apply(step("add_track", name="New"), add("New", device, **{key: value}))


def test_a_wrong_parameter_teaches_the_names_and_leaves_nothing(studio):
    error = studio.refused(step("add_track", name="Hall", kind="return"), add("Hall", "Reverb", Length="2 s"))
    assert all(name in error for name in ("Decay Time", "Predelay", "Dry/Wet"))
    assert "ambiguous" in studio.refused(add("Vocal", "EQ Eight", Frequency="100 Hz"))


def test_devices_are_reached_on_main_and_inside_racks(studio):
    studio.apply(add("Main", "My Vocal Chain"))
    studio.round_trip(step("set", "Main/Compressor", Threshold="-6 dB"), step("set", "Main/Limiter", on=False))
    limiter, rack = studio.song.master_track.devices
    assert (limiter.is_active, shown(rack.chains[0].devices[1], "Threshold")) == (False, "-6.0 dB")
    studio.apply(add("Main", "Compressor"))
    error = studio.refused(step("set", "Main/Compressor", Threshold="-9 dB"))
    assert "Main/My Vocal Chain/Chain/Compressor" in error
    assert "Main/Compressor#1" in error


def test_a_copy_has_the_settings_and_leaves_the_original(studio):
    studio.apply(step("set", "Drums/Compressor", Attack="12 ms"))
    studio.round_trip(
        step("copy", "Drums/Compressor", to=["Vocal", "before Main/Limiter"], Release="80 ms"),
        step("add_track", name="Twin"),
        step("copy", "Drums/Night Kit", to="Twin"),
    )
    copy, original = studio.song.master_track.devices[0], studio.track("Drums").devices[1]
    assert (shown(copy, "Attack"), shown(copy, "Release")) == ("12.0 ms", "80.0 ms")
    assert shown(original, "Release") != "80.0 ms"
    assert studio.track("Twin").devices[0].drum_pads[36].name == "Kick"
    assert "room for one instrument" in studio.refused(step("copy", "Bass/Drift", to="Keys"))


def test_a_device_moves_along_its_track_and_to_another(studio):
    studio.apply(add("Drums", "Reverb"), add("Drums", "Delay"))
    studio.round_trip(step("move", "Drums/Compressor", to="after Drums/Reverb"))
    assert names(studio.track("Drums")) == ["Night Kit", "Reverb", "Compressor", "Delay"]
    studio.round_trip(
        step("add_track", name="Bus", kind="audio"),
        step("move", "Drums/Delay", to="Bus"),
        step("set", "Bus/Delay", Feedback="10%"),
    )
    assert (names(studio.track("Bus")), len(studio.track("Drums").devices)) == (["Delay"], 3)


def test_moving_a_device_away_from_its_envelopes_is_marked(studio):
    studio.apply(step("add_track", name="New"), step("move", "Pad/Drift", to="New"))
    assert (studio.changes[1]["irreversible"], studio.card["can_revert"]) == (True, False)


def test_pads_are_filled_copied_and_choked(studio):
    studio.round_trip(
        add("Drums/C2", "ride 909", Transpose="-2 st"),
        add("Drums/D2", "Operator"),
        add("Drums/E2", "DS Kick"),
        step("copy", "Drums/Clap", to="Drums/F2"),
        step("set", ["Drums/Closed Hat", "Drums/Open Hat", "Drums/C2"], choke=3, volume="-4 dB"),
    )
    assert [pad(studio, note).name for note in (48, 50, 52, 53)] == ["Ride 909", "Operator", "DS Kick", "Clap"]
    assert [pad(studio, note).chains[0].choke_group for note in (36, 37, 38, 48)] == [0, 3, 3, 3]
    assert shown(pad(studio, 48).chains[0].devices[0], "Transpose") == "-2 st"


def test_a_kit_is_built_and_played_in_one_plan(studio):
    studio.round_trip(
        step("add_track", name="Kit", instrument="Drum Rack"),
        add("Kit/C1", "808 kick"),
        add("Kit/D1", "attic snare"),
        add("Kit/D1", "Reverb"),
        step("add_clip", "Kit", notes="Snare: ....x..........."),
    )
    track = studio.track("Kit")
    assert [names(chain) for chain in track.devices[0].chains] == [["Kick 808"], ["Attic Snare", "Reverb"]]
    assert studio.notes(track.clip_slots[0].clip)[0][:2] == (38, 1)


def test_clearing_a_pad_leaves_its_neighbours(studio):
    studio.apply(step("delete", "Drums/Snare"))
    assert [len(pad(studio, note).chains) for note in (38, 39, 40)] == [1, 0, 1]
    assert studio.changes[0]["irreversible"]


def test_clearing_a_pad_of_a_nested_drum_rack_empties_it(studio):
    studio.apply(add("Drums/C3", "707 kit"))
    result = studio.apply(step("delete", "Drums/Snare 707"))
    chains = pad(studio, 60).chains[0].devices[0].chains
    assert [len(chain.devices) for chain in chains] == [1, 1, 0, *[1] * 8]
    assert "empty chain stays" in result


def test_a_new_sample_keeps_the_simplers_settings(studio):
    studio.apply(step("set", "Drums/Kick/Simpler", Transpose=3))
    studio.apply(add("Drums/Kick", "Kick 707"))
    simpler = pad(studio, 36).chains[0].devices[0]
    assert (simpler.sample.file_path.endswith("Kick 707.wav"), shown(simpler, "Transpose")) == (True, "3 st")
    assert studio.changes[0]["irreversible"]
    assert "Name a pad" in studio.refused(add("Drums", "Kick 707"))


def test_a_file_loads_by_its_path(open_studio, tmp_path):
    studio = open_studio(installation=2)
    path = write_tone(tmp_path / "Höhe 1.wav", [(0.1, 0.5)]).path
    if studio.world.version < (12, 4):
        studio.round_trip(add("Drums/E2", path))
        assert pad(studio, 52).chains[0].devices[0].sample.file_path == path
        studio.world.application.browser.install("user_folders", folder_on_disk(tmp_path))
    studio.round_trip(add("Drums/C2", path), add("Vocal/slot 8", path))
    assert pad(studio, 48).chains[0].devices[0].sample.file_path == path
    assert "no file" in studio.refused(add("Drums/D2", str(tmp_path / "gone.wav")))


def test_a_sample_becomes_a_clip_and_the_view_comes_back(studio):
    view = studio.world.module.Application.get_application().view
    view.show_view("Arranger")
    studio.round_trip(add("Vocal/slot 7", "vinyl crackle"), step("copy", "Vocal/slot 7", to="Vocal/@65"))
    assert list(studio.track("Vocal").arrangement_clips)[-1].name == "Vinyl Crackle"
    assert studio.track("Vocal").clip_slots[6].clip.file_path.endswith("Vinyl Crackle.wav")
    assert (view.focused_document_view, studio.song.view.selected_track.name) == ("Arranger", "Bass")
    view.show_view("Session")


def test_a_rack_is_built_with_chains_and_their_mixers(studio):
    studio.apply(add("Vocal", "Audio Effect Rack", macros=4))
    chain = step("add_chain", "Vocal/Audio Effect Rack", name="Wet", devices=["Long Hall", "EQ Three"], volume="-9 dB")
    if studio.world.version < (12, 3):
        assert "12.3" in studio.refused(chain)
        return
    studio.apply(chain)
    rack = studio.track("Vocal").devices[len(studio.track("Vocal").devices) - 1]
    volume = rack.chains[0].mixer_device.volume
    assert (names(rack.chains[0]), volume.str_for_value(volume.value)) == (["Long Hall", "EQ Three"], "-9.0 dB")
    assert (rack.visible_macro_count, studio.changes[0]["irreversible"]) == (4, True)
    assert "cannot delete a chain" in studio.refused(step("delete", "Vocal/Wet"))


def test_variations_are_stored_recalled_and_deleted(studio):
    studio.apply(step("add_track", name="Dusk", instrument="Layered Dusk Pad"))
    at, rack = "Dusk/Layered Dusk Pad", studio.track("Dusk").devices[0]
    studio.apply(step("set", at, Brightness=30))
    studio.round_trip(step("set", at, variation="store"), step("set", at, Brightness=90, macros=16))
    studio.round_trip(step("set", at, variation=1))
    assert shown(rack, "Brightness") == "30"
    studio.apply(step("set", at, variation="delete 1"))
    assert (rack.variation_count, studio.card["can_revert"]) == (0, False)


def test_devices_need_their_scope_and_ask_only_to_replace(studio):
    studio.permit(scopes=["mixer", "structure"], approval="low_risk")
    assert "Devices" in studio.refused(step("add_track", name="New", instrument="Drift"))
    studio.permit(scopes=["devices"], approval="low_risk")
    with studio.proposing(add("Bass", "Small Room")) as answer:
        answer()
    assert studio.card["state"] == "applied"
    with studio.proposing(add("Bass", "808 kit")) as answer:
        assert studio.card["state"] == "pending"
        studio.approve()
        answer()
    assert names(studio.track("Bass"))[0] == "808 Core Kit"


@pytest.mark.parametrize(
    "steps",
    [
        [step("add_track", name="New", instrument="909 kit"), add("New", "Plate Verb"), add("A", "Gate", Hold="20 ms")],
        [add("Drums/C2", "Drift"), add("Drums/D2", "Rim 808"), add("Drums/Kick", "Shaper"), add("Vocal", "Ooh")],
        [step("add_track", name="New"), step("copy", "Bass/Drift", to="New"), step("move", "Main/Limiter", to="New")],
    ],
)
def test_a_failure_at_any_write_leaves_the_set_as_it_was(studio, steps):
    fail_each_write(studio, *steps)


def test_a_failure_after_a_replacement_keeps_the_new_instrument_and_says_so(studio):
    studio.world.fail("DeviceParameter.value")
    with pytest.raises(fake_live.ToolError, match=r"Still in the Set: Replace the instrument on Bass"):
        studio.apply(add("Bass", "Operator", Transpose=12))
    assert names(studio.track("Bass"))[0] == "Operator"


@pytest.mark.parametrize(
    "steps",
    [[add("Bass", "Operator", Wobble=1)], [add("Bass", "Operator"), step("set", "Bass/Operator", Wobble=1)]],
)
def test_a_wrong_parameter_name_is_found_before_the_old_instrument_goes(studio, steps):
    assert 'Bass/Operator has no "Wobble". It has: Device On, Algorithm' in studio.refused(*steps)


def test_notes_name_the_pads_of_a_kit_that_replaces_another(studio):
    studio.apply(add("Drums", "808 kit"), step("add_clip", "Drums/slot 8", notes="1| Ride: 1"))
    assert studio.notes(studio.track("Drums").clip_slots[7].clip)[0][0] == 51


def test_one_undo_takes_back_devices_from_the_browser_and_their_settings(studio):
    studio.needs("12.4")
    before = studio.snapshot()
    studio.apply(
        add("Lead", "Long Hall"),
        step("set", "Lead/Long Hall", mix="100%"),
        add("Drums/C2", "Warm Tape Pad"),
    )
    studio.song.undo()
    assert studio.snapshot() == before


def test_a_device_that_the_user_adds_meanwhile_is_not_replaced_unseen(open_studio):
    studio = open_studio(None)
    with studio.proposing(add("track 1", "Acid Saw Bass")) as answer:
        studio.apply(add("track 1", "Drift"))
        waiting = next(item for item in studio.items if item["kind"] == "plan")
        studio.request("plan/apply", id=waiting["id"], skip=[])
        assert "The Set changed" in str(answer())
    assert names(studio.song.tracks[0]) == ["Drift"]


def test_a_macro_with_the_name_of_a_property_is_set_as_a_macro(studio):
    studio.apply(add("Main", "Audio Effect Rack"))
    rack = studio.song.master_track.devices[1]
    studio.world.node(rack.parameters[1]).title = "Low Cut"
    studio.apply(step("set", "Main/Audio Effect Rack", **{"low cut": 64}))
    assert shown(rack, "Low Cut") == "64"


def test_a_real_set_takes_a_low_cut_on_every_track(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    studio.round_trip(add("*", "EQ Eight", reuse=True, low_cut="120 Hz"))
    assert all("120 Hz" in low_cuts(track) for track in studio.song.tracks)


def test_undo_brings_a_deleted_track_back_armed_though_a_new_instrument_took_the_arming(open_studio):
    studio = open_studio(renames_join_undo=True)
    studio.apply(step("set", "Vocal", arm=True))
    studio.apply(step("add_track", name="New", instrument="Drift"), step("delete", "Vocal"))
    studio.song.undo()
    assert studio.track("Vocal").arm


def test_a_sample_goes_on_a_pad_of_a_kit_that_the_same_plan_loads(studio):
    kit = step("add_track", name="Beat", instrument="909 kit")
    assert "Step 2" in studio.refused(kit, add("Beat/C4", "zzzz"))
    studio.round_trip(kit, add("Beat/C4", "snare sample"))
    assert "Snare" in studio.track("Beat").devices[0].drum_pads[72].name


def test_a_swapped_sample_is_reported_though_live_refuses_to_end_the_hot_swap_at_first(studio):
    studio.world.fail("Browser.hotswap_target", after=1)
    assert "Snare" in studio.apply(add("Drums/Kick", "snare sample"))
    assert not studio.world.failure_pending
    assert studio.world.application.browser.hotswap_target is None
