"""`analyze` on audio in the Set. The file gets 6 dB louder each second, so a level tells which seconds were read."""

import re

import numpy as np
import pytest

import fake_live
from tests.helper.signals import tone, write


@pytest.fixture
def clip(studio, tmp_path):
    """At 120 BPM it would be a second to two beats. Its markers say 4 beats for the first, then a second a beat."""
    path = write(
        tmp_path / "Stairs.wav", np.concatenate([tone(-42 + 6 * step, 1) for step in range(7)]), subtype="FLOAT"
    )
    studio.song.tempo = 120
    studio.song.create_audio_track(-1).name = "Take"
    slot = studio.track("Take").clip_slots[0]
    slot.create_audio_clip(str(path))
    clip = slot.clip
    clip.warping = True
    studio.tick(2)
    import Live

    clip.move_warp_marker(14, -4)
    clip.add_warp_marker(Live.Clip.WarpMarker(1, 4))
    clip.looping = True
    clip.loop_end = 10
    return clip


def heard(studio, at, **arguments):
    text = studio.call("analyze", what="loudness", at=at, **arguments)
    return re.search(r": ([\d:.]+), stereo", text)[1], float(re.search(r", peak (\S+) dB", text)[1])


def test_a_range_goes_through_warp_markers_and_the_loop_and_never_the_tempo(studio, clip):
    for tempo in 120, 77:
        studio.song.tempo = tempo
        assert heard(studio, "Take/slot 1") == ("0:07", -6)
        assert heard(studio, "Take/slot 1", bars="1-2") == ("0:01", -42)
        assert heard(studio, "Take/slot 1", bars="1|3-2|3") == ("0:02.5", -30)
        assert heard(studio, "Take/slot 1", bars="3-9") == ("0:02", -6)
        assert heard(studio, "Take/slot 1@0:02-0:04") == heard(studio, "Take/slot 1", bars="2-4 s") == ("0:02", -24)

    clip.loop_start, clip.loop_end, clip.start_marker = 4, 6, 0
    placed = studio.track("Take").duplicate_clip_to_arrangement(clip, 32)
    placed.looping = False
    placed.loop_end = placed.loop_start + 12
    placed.looping = True
    assert (placed.start_time, placed.end_time, placed.loop_start, placed.start_marker) == (32, 44, 4, 0)
    assert heard(studio, "Take/@9") == ("0:09", -30)
    assert heard(studio, "Take/@1-10") == ("0:01", -42)
    assert heard(studio, "Take", bars="11|3-11|4") == ("0:01", -36)
    assert heard(studio, "Take/@11|4-20") == ("0:01", -30)
    text = studio.call("analyze", what="loudness", at="Take/@10-12")
    assert text.startswith("Take/@10-12: 0:08, stereo, 48 kHz\n-32.0 LUFS, range")
    assert re.search(r"loudest 3 s \S+ from 1[01]\|", text)


def test_an_unwarped_clip_is_read_in_seconds(studio, clip):
    clip.warping = False
    studio.tick(2)
    clip.loop_start, clip.loop_end = 1, 5
    assert heard(studio, "Take/slot 1") == ("0:04", -18)
    with pytest.raises(fake_live.ToolError, match="not warped"):
        heard(studio, "Take/slot 1", bars="1-2")
    studio.track("Take").duplicate_clip_to_arrangement(clip, 0)
    assert heard(studio, "Take/@1-2") == heard(studio, "*", bars="1-2") == ("0:02", -30)


def test_a_reference_is_compared_at_equal_loudness_and_faults_are_named(studio, clip, tmp_path):
    clip.gain = 0.5
    text = studio.call("analyze", what="loudness", at=["Take/slot 1@0:01-0:02", "Vocal/slot 4", "Take/slot 1@3-4s"])
    assert "clip gain 4.0 dB" in text
    assert re.search(r"0:02 against Take/slot 1@0:03-0:04: -12\.0 dB; those bands at equal loudness: .*\+0", text)
    assert "is missing" in text
    assert [sound.get("louder") for sound in studio.items[-1]["measurement"]["sounds"]] == [pytest.approx(-12), None]

    for at, bars, message in (
        ("Bass/slot 4", "", "MIDI clip"),
        ("Take", "", "no audio clips"),
        ("Take/slot 1", "20-21", "silent there"),
        ("Take/slot 1", "0:20-0:10", "does not end after"),
        ("f7", "", "f7"),
    ):
        with pytest.raises(fake_live.ToolError, match=message):
            heard(studio, at, bars=bars)
    (tmp_path / "Stairs.wav").unlink()
    with pytest.raises(fake_live.ToolError, match="The file of Take/slot 1 is missing"):
        heard(studio, "Take/slot 1")
