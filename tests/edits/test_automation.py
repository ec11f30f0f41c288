"""The envelopes of Session clips."""

from itertools import pairwise

import pytest

from fake_live.lom.envelopes import Envelope
from tests.edits.faults import fail_each_write
from tests.studio import step

SWEEP = step("automate", "Pad/slot 4", parameter="LP Freq", values=["200 Hz", "8 kHz"])


def cutoff(track):
    return next(each for each in track.devices[0].parameters if each.name == "LP Freq")


def readouts(clip, parameter, *beats):
    envelope = clip.automation_envelope(parameter)
    return [parameter.str_for_value(envelope.value_at_time(beat)) for beat in beats]


def test_the_pads_filter_opens_from_200_hz_to_8_khz_across_an_8_bar_clip(studio):
    studio.apply(step("add_clip", "Pad/slot 6", notes="1-8| A2/1"))
    studio.round_trip(SWEEP | {"at": "Pad/slot 6"})
    pad = studio.track("Pad")
    clip = pad.clip_slots[5].clip
    assert readouts(clip, cutoff(pad), 0.001, 31.999) == ["200 Hz", "8.00 kHz"]
    course = [clip.automation_envelope(cutoff(pad)).value_at_time(0.01 + index / 4) for index in range(128)]
    assert all(earlier < later for earlier, later in pairwise(course))
    assert "Envelope Warm Pad/LP Freq: 200 Hz @1, 8.00 kHz @9" in studio.look("Pad/slot 6")
    curve = studio.changes[0]["curve"]
    assert (curve["low"], curve["high"], curve["before"]) == ("20.0 Hz", "20.0 kHz", [])
    assert curve["after"] == [[0, pytest.approx(0.333, abs=0.01)], [32, pytest.approx(0.867, abs=0.01)]]


def test_a_ramp_is_two_breakpoints_from_live_12_4(studio):
    studio.needs("12.4")
    studio.apply(SWEEP)
    envelope = studio.track("Pad").clip_slots[3].clip.automation_envelopes[0]
    assert [event.time for event in envelope.events_in_range(-99, 99)] == [0, 16]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"values": ["-12 dB", "0 dB"], "shape": "steps"}, "-12.0 -12.0 0.0 0.0"),
        ({"values": "-12 dB, down 6 dB @4", "shape": "steps"}, "-12.0 -12.0 -12.0 -18.0"),
        ({"values": "-inf", "bars": "2-4"}, "-7.0 -inf -inf -7.0"),
        ({"values": ["-3 dB @2", "-3 dB @3", "-20 dB @3"]}, "-3.0 -3.0 -20.0 -20.0"),
    ],
)
def test_steps_jumps_and_ranges_land_on_their_bars(studio, arguments, expected):
    studio.round_trip(step("automate", "Bass/slot 2", parameter="volume", **arguments))
    bass = studio.track("Bass")
    for offset in (0.01, 3.99):
        found = readouts(bass.clip_slots[1].clip, bass.mixer_device.volume, *(bar * 4 + offset for bar in range(4)))
        assert " ".join(found).replace(" dB", "") == expected


def test_a_switch_is_stepped_and_read_back_by_name(studio):
    studio.round_trip(step("automate", "Keys/slot 1", parameter="Keys/Chorus-Ensemble/Device On", values=["off", "on"]))
    assert "Chorus-Ensemble/Device On: Off @1, Off @3, On @3, On @5" in studio.look("Keys/slot 1")


def test_two_steps_share_one_new_envelope_and_revert_together(studio):
    studio.round_trip(SWEEP | {"bars": "1-3"}, SWEEP | {"bars": "3-5", "values": ["8 kHz", "100 Hz"]})
    pad = studio.track("Pad")
    assert readouts(pad.clip_slots[3].clip, cutoff(pad), 1e-3, 7.999, 15.999) == ["200 Hz", "8.00 kHz", "100 Hz"]


def test_writing_into_an_envelope_keeps_the_rest_and_reverts_exactly_or_is_marked(studio):
    pad, edit = studio.track("Pad"), SWEEP | {"at": "Pad/slot 3", "bars": "2-3"}
    clip = pad.clip_slots[2].clip
    outside = readouts(clip, cutoff(pad), 1, 3.9, 8.1, 15)
    exact = studio.world.version >= (12, 4)
    (studio.round_trip if exact else studio.apply)(edit)
    assert readouts(clip, cutoff(pad), 1, 3.9, 8.1, 15) == outside
    assert readouts(clip, cutoff(pad), 4.0001) == ["200 Hz"]
    change = studio.changes[0]
    assert (change["overwrites"], change["irreversible"], studio.card["can_revert"]) == (True, not exact, exact)
    assert change["curve"]["before"]


def test_clearing_is_marked_and_a_repeat_changes_nothing(studio):
    edit = step("automate", "Pad/slot 3", parameter="*", shape="clear")
    studio.apply(edit)
    assert studio.changes[0]["irreversible"]
    assert not studio.track("Pad").clip_slots[2].clip.has_envelopes
    assert "nothing to change" in studio.apply(edit)


def test_a_clip_and_a_device_made_earlier_in_the_plan_are_automated(studio):
    studio.round_trip(
        step("add_track", name="Riser", instrument="Drift"),
        step("add_clip", "Riser", notes="1-2| A2/1"),
        SWEEP | {"at": "Riser/slot 1", "parameter": "Drift/LP Freq"},
        step("automate", "Riser/slot 1", parameter="LP Res", values=["0", "0.5"]),
        step("add_device", "Riser", name="Reverb"),
        step("automate", "Riser/slot 1", parameter="send A", values=["-inf", "-6 dB"]),
        step("add_device", "Bass", name="Utility"),
        step("automate", "Bass/slot 2", parameter="Utility/Mute", values=["off", "on"]),
    )
    text = studio.look(["Riser/slot 1", "Bass/slot 2"])
    assert "Drift/LP Freq: 200 Hz @1, 8.00 kHz @3" in text
    assert "send A: -inf dB @1, -6.0 dB @3" in text
    assert "Utility/Mute: Off @1" in text


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"at": "Pad/@13"}, "in the Arrangement"),
        ({"parameter": "Wobble Freq"}, "and: Warm Pad/LP Freq"),
        ({"parameter": "Bass/volume"}, "only its own track"),
        ({"values": ["200 Hz", "90 kHz"]}, "out of range"),
        ({"values": ["200 Hz @3", "1 kHz @2"]}, "in order"),
        ({"values": ["200 Hz"] * 300}, "at most 256"),
        ({"values": []}, "either values"),
        ({"bars": "17-21"}, "its own bars 1|1-5|1"),
    ],
)
def test_a_bad_envelope_is_refused_with_the_reason(studio, edit, cause):
    assert cause in studio.refused(SWEEP | edit)


def test_unwarped_audio_is_refused_and_warped_audio_is_not(studio):
    fade = step("automate", "Vocal/slot 3", parameter="volume", values=["0 dB", "-inf"])
    studio.round_trip(fade)
    studio.track("Vocal").clip_slots[2].clip.warping = False
    assert "unwarped" in studio.refused(fade)


@pytest.mark.parametrize(("scopes", "missing"), [(["midi"], "Devices"), (["devices"], "MIDI")])
def test_it_needs_the_scopes_of_the_clip_and_of_the_parameter(studio, scopes, missing):
    studio.permit(scopes=scopes)
    assert f"leaves out {missing}" in studio.refused(SWEEP)


def test_an_envelope_that_live_accepts_and_does_not_keep_is_a_failure(studio, monkeypatch):
    monkeypatch.setattr(Envelope, "_raw", lambda envelope, value: envelope.parameter.value)
    assert "where it should read" in studio.refused(SWEEP)


def test_a_refused_write_leaves_no_envelope(studio):
    fail_each_write(studio, SWEEP, stride=1 if studio.world.version >= (12, 4) else 43)
    assert studio.track("Pad").clip_slots[3].clip.has_envelopes


def test_revert_keeps_a_new_clip_whose_envelope_the_user_has_edited(studio):
    studio.apply(step("add_clip", "Pad/slot 6", notes="1| A2/1"), SWEEP | {"at": "Pad/slot 6"})
    pad = studio.track("Pad")
    pad.clip_slots[5].clip.automation_envelope(cutoff(pad)).insert_step(1.0, 1.0, cutoff(pad).max)
    with pytest.raises(Exception, match="changed or undone since"):
        studio.revert()


def test_copying_a_freshly_automated_clip_to_the_arrangement_is_marked(studio):
    studio.apply(SWEEP, step("copy", "Pad/slot 4", to="Pad/@41"))
    assert studio.changes[-1]["irreversible"]


def test_one_undo_takes_an_envelope_back(studio):
    before = studio.snapshot()
    studio.apply(SWEEP)
    studio.song.undo()
    assert studio.snapshot() == before
