"""Routing, sidechains and the mixer's switches."""

import pytest

from LiveSmith.liveset.routing import match
from tests.edits.faults import fail_each_write
from tests.shared_data import shared
from tests.studio import step


def route(owner, side):
    return tuple(getattr(owner, f"{side}_routing_{menu}").display_name for menu in ("type", "channel"))


def listens(compressor):
    return next(each for each in compressor.parameters if each.name == "S/C On").value == 1


@pytest.mark.parametrize(
    ("track", "side", "value", "result"),
    [
        ("Vocal", "input", "drums", ("Drums", "Post Mixer")),
        ("Vocal", "input", "Drums>pre fx", ("Drums", "Pre FX")),
        ("Vocal", "input", "ext in > 2", ("Ext. In", "2")),
        ("Vocal", "input", "Resampling", ("Resampling", "")),
        ("Vocal", "input", "A", ("A-Reverb", "Post Mixer")),
        ("Vocal", "input", "none", ("No Input", "")),
        ("Lead", "input", "All Ins > channel 10", ("All Ins", "Ch. 10")),
        ("Lead", "input", "Keys", ("Keys", "Post FX")),
        ("Lead", "output", "master", ("Main", "")),
        ("Bass", "output", "Vocal", ("Vocal", "Track In")),
        ("A-Reverb", "output", "sends only", ("Sends Only", "")),
    ],
)
def test_a_routing_is_chosen_by_its_plain_name(studio, track, side, value, result):
    studio.round_trip(step("set", track, **{side: value}))
    assert route(studio.track(track), side) == result
    assert "nothing changed" in studio.apply(step("set", track, **{side: value}))


def test_a_track_goes_back_into_its_group(studio):
    studio.apply(step("set", "Lead", output="Main"))
    studio.round_trip(step("set", "Lead", output="Synths"))
    assert route(studio.track("Lead"), "output")[0] == "Synths"


def test_of_two_tracks_with_one_name_the_right_one_is_chosen(studio):
    studio.song.tracks[0].name = "Bass"
    assert "Bass#1, Bass#2" in studio.refused(step("set", "Vocal", input="Bass"))
    studio.round_trip(step("set", "Vocal", input="Bass#2"))
    assert studio.track("Vocal").input_routing_type.attached_object == studio.song.tracks[1]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (step("set", "Vocal", input="Main"), "Resampling"),
        (step("set", "Vocal", input="Master > Post FX"), "Resampling"),
        (step("set", "Vocal", input="Guitar"), "its choices: Ext. In, Resampling, Drums, Bass"),
        (step("set", "Vocal", input="Drums > Snare"), "Its channels: Pre FX, Post FX, Post Mixer"),
        (step("set", "Vocal", input="Drums/Kick"), 'Or give just "Drums"'),
        (step("set", "Vocal", input=""), "Name a track"),
        (step("set", "Vocal", output="Vocal"), "itself"),
        (step("set", "Synths", input="Drums"), "group track has no input"),
        (step("set", "Main", output="Vocal"), "no output"),
        (step("set", "Synths", monitor="in"), "Only MIDI and audio"),
        (step("set", "Vocal", monitor="loud"), "in, auto, off"),
        (step("set", "Main", crossfade="A"), "neither side"),
        (step("set", "Vocal/Channel EQ", sidechain="Drums"), "only Compressor"),
    ],
)
def test_a_bad_routing_says_what_there_is(studio, edit, cause):
    assert cause in studio.refused(edit)


def test_a_midi_track_with_no_instrument_is_no_audio_source(open_studio):
    assert "once it has an instrument" in open_studio(None).refused(step("set", "3-Audio", input="1-MIDI"))


def test_a_bus_and_a_print_track_are_routed_in_the_plan_that_makes_them(open_studio):
    studio = open_studio(routing_delay=5.0, prompt_arming=True, audio_device=False)
    studio.round_trip(
        step("add_track", name="Bus", kind="audio", input="none", monitor="in"),
        step("add_track", name="Print", kind="audio", input="Bus > Post FX", arm=True, crossfade="b"),
        step("set", ["Drums", "Bass"], output="Bus"),
    )
    printer = studio.track("Print")
    assert (route(printer, "input"), printer.arm, printer.mixer_device.crossfade_assign) == (
        ("Bus", "Post FX"),
        True,
        2,
    )
    assert {route(studio.track(name), "output")[0] for name in ("Drums", "Bass")} == {"Bus"}
    assert studio.track("Bus").current_monitoring_state == 0


def test_look_lists_the_choices_when_asked_and_never_main_as_an_input(studio):
    inputs, outputs = studio.look("Vocal", routing_choices=True).splitlines()[1:]
    assert "Resampling, Drums" in inputs
    assert "1/2, 1, 2" in inputs
    assert ("Main" in inputs, "Main" in outputs) == (False, True)


@pytest.mark.parametrize(("wanted", "index"), [("post fx", 1), ("Kick", 3), ("kick>pre fx", 2), ("Hat", None)])
def test_a_tap_inside_a_rack_answers_to_its_pad(wanted, index):
    assert match(["Pre FX", "Post FX", "Kit | Kick | Pre FX", "Kit | Kick | Post FX"], wanted) == index


def test_the_bass_is_ducked_from_the_kick_in_one_plan(open_studio):
    studio = open_studio()
    studio.song.tracks[0].name = "Kick"
    studio.round_trip(step("add_device", "Bass", name="Compressor", sidechain="Kick", Threshold="-24 dB"))
    compressor = studio.track("Bass").devices[1]
    assert (compressor.input_routing_type.attached_object, listens(compressor)) == (studio.track("Kick"), True)


def test_a_sidechain_is_one_change_to_the_mixer_that_asks(studio):
    studio.permit(approval="low_risk", scopes=["mixer"])
    with studio.proposing(step("set", "Drums/Compressor", sidechain="Bass > Pre FX")) as answer:
        assert (studio.card["state"], len(studio.changes)) == ("pending", 1)
        studio.approve()
        answer()
    compressor = studio.track("Drums").devices[1]
    assert (route(compressor, "input"), listens(compressor)) == (("Bass", "Pre FX"), True)
    studio.round_trip(step("set", "Drums/Compressor", sidechain="off"))
    assert not listens(compressor)


def test_a_sidechain_finds_a_pad_by_its_name_alone(studio):
    studio.apply(step("add_device", "Pad", name="Compressor"))
    with studio.proposing(step("set", "Pad/Compressor", sidechain="Kick")) as answer:
        assert studio.changes[0]["after"] == "Drums > Kick, switched on"
        studio.approve()
        # The simulator lists no taps inside racks.
        assert 'Or give just "Drums"' in str(answer())
    studio.apply(step("copy", "Drums", name="Fills"))
    assert "Drums/Kick, Fills/Kick" in studio.refused(step("set", "Pad/Compressor", sidechain="Kick"))


def test_a_real_sets_routing_is_changed_and_restored(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    studio.round_trip(step("set", ["2 Drum Buss", "A"], output="22 Out"))
    assert route(studio.track("2 Drum Buss"), "output")[0] == "22 Out"


def test_arming_survives_lives_arming_of_a_new_track_and_is_reverted(studio):
    studio.track("Bass").arm = True
    studio.round_trip(step("set", "Vocal", arm=True), step("add_track", name="New"), step("set", "Bass", arm=False))
    assert [track.name for track in studio.song.tracks if track.can_be_armed and track.arm] == ["Vocal"]


@pytest.mark.parametrize("at", ["song", "Pad", "Pad/volume"])
def test_automation_is_re_enabled_and_revert_overrides_it_again(studio, at):
    volume = studio.track("Pad").mixer_device.volume
    volume.value = 0.5
    studio.apply(step("set", at, automation=True))
    assert volume.automation_state == 1
    studio.revert()
    assert (volume.automation_state, volume.value) == (2, 0.5)


def test_a_refused_write_leaves_the_mixer_as_it_was(studio):
    fail_each_write(
        studio,
        step("set", "Vocal", input="Drums > Pre FX", monitoring="auto", arm=True, crossfade="A"),
        step("set", "Drums/Compressor", sidechain="Bass > Pre FX"),
    )
    assert "input Drums > Pre FX, monitor auto, output Main, crossfade A" in studio.look("Vocal")


def test_broom_baps_bass_goes_down_3_db_and_nothing_else_moves(open_studio):
    studio = open_studio(shared("sets/Broom Bap.als"))
    before = studio.call("look")
    studio.apply(step("set", "Beat That Bass", volume="down 3 dB"))
    assert studio.call("look") == before.replace("Bass: midi -19.7dB", "Bass: midi -22.7dB") != before


def test_an_input_that_the_user_set_to_main_is_never_chosen_back(studio):
    studio.world.set.tracks[6].input_target = "Main"
    studio.apply(step("set", "Vocal", input="Drums"))
    assert (studio.changes[0]["irreversible"], studio.card["can_revert"]) == (True, False)


@pytest.mark.parametrize(
    ("kind", "routing", "reason"),
    [
        ("midi", {"input": "Vocal"}, "takes MIDI, and Vocal gives none"),
        ("midi", {"input": "Resampling"}, "not one of its choices"),
        ("audio", {"input": "Silent"}, "Silent gives no audio"),
        ("audio", {"output": "Silent"}, "Silent cannot take the output"),
        ("audio", {"output": "Bass"}, "Bass cannot take the output"),
        ("audio", {"output": "Nowhere"}, "not one of its choices"),
    ],
)
def test_a_routing_that_a_new_track_cannot_have_is_rejected_before_anything_runs(studio, kind, routing, reason):
    steps = [step("add_track", name="Silent"), step("add_track", name="New", kind=kind, **routing)]
    assert reason in studio.refused(*steps)
    assert studio.card is None


def test_arming_is_taken_back_wherever_a_plan_that_adds_an_instrument_fails(studio):
    fail_each_write(studio, step("set", "Vocal", arm=True), step("add_track", name="New", instrument="Drift"))
