"""Decoding and the meters, against the figures that the standards give."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soundfile

from LiveSmith.helper.audio import Audio
from LiveSmith.helper.jobs import JobError, run_job
from tests.bench.loudness import errors
from tests.helper.signals import music, tone, varied_files, write

SUFFIXES = ("wav", "aiff", "flac", "mp3", "ogg")


def job(name, path, **arguments):
    return run_job(name, {"path": str(path), **arguments}, lambda _: None)


@pytest.fixture
def measured(tmp_path):
    return lambda samples, rate=48000: job("measure", write(tmp_path / "a.wav", samples, rate, "FLOAT"))


@pytest.fixture(scope="module")
def songs(tmp_path_factory):
    folder, samples = tmp_path_factory.mktemp("鼓 é"), music(4, 44100, 2, seed=5)
    return {suffix: write(folder / f"song.{suffix}", samples, 44100) for suffix in SUFFIXES}


@pytest.mark.parametrize("rate", [11025, 44100, 48000, 192000])
def test_the_calibration_tone_of_ebu_3341_reads_minus_23(measured, rate):
    found = measured(tone(-23, 4, rate), rate)
    assert found["lufs"] == pytest.approx(-23, abs=0.1)
    assert (found["peak_db"], found["rms_db"]) == pytest.approx((-23, -26.01), abs=0.02)
    assert (found["lra"], found["correlation"], found["seconds"]) == (0, 1, 4)
    assert found["octaves_db"][5] == pytest.approx(-26.01, abs=0.05)
    assert max(found["octaves_db"][:4] + found["octaves_db"][7:]) < -60


def test_gating_and_range_follow_the_cases_of_ebu_3341_and_3342(measured):
    def steps(*parts):
        return measured(np.concatenate([tone(level, seconds, 16000) for level, seconds in parts]), 16000)

    assert steps((-72, 10), (-36, 10), (-23, 60), (-36, 10), (-72, 10))["lufs"] == pytest.approx(-23, abs=0.1)
    found = steps((-50, 20), (-35, 20), (-20, 20), (-35, 20), (-50, 20))
    assert found["lra"] == pytest.approx(15, abs=0.1)
    assert 40 <= found["loudest_at"] <= 57
    assert len(found["curve"]["lufs"]) == 160


def test_true_peak_is_found_between_samples(measured):
    found = measured(tone(-6, 1, hertz=12000, phase=np.pi / 4))
    assert (found["peak_db"], found["true_peak_db"]) == pytest.approx((-9.01, -6), abs=0.05)


def test_correlation_tells_bass_from_the_rest(measured):
    found = measured(tone(-30, 2, hertz=60) * [1, -1] + tone(-10, 2))
    assert (found["correlation"], found["bass_correlation"]) == (0.98, -1)
    assert measured(tone(-10, 1) * [1, 0])["correlation"] is None


@pytest.mark.parametrize("frames", [1, 40, 4000, 19199])
def test_a_one_shot_has_levels_but_no_loudness(measured, frames):
    samples = np.random.default_rng(frames).uniform(-0.5, 0.5, (frames, 1))
    found = measured(samples)
    assert (found["lufs"], found["lra"], found["curve"]["lufs"]) == (None, 0, [])
    assert found["rms_db"] == pytest.approx(10 * np.log10(np.mean(samples**2)), abs=0.02)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_spans_are_the_same_samples_as_in_the_whole_file(songs, suffix):
    whole, rate = soundfile.read(songs[suffix], dtype="float32")
    spans = [(2.5, 3.0), (0.1, 0.7), (0.1, 0.7), (0.7, 0.9), (1.1, 1.3), (3.9, 99), (1, 1.2)]
    with Audio(str(songs[suffix]), spans) as audio:
        blocks = list(audio.blocks(5000))
    assert {len(block) for block in blocks[:-1]} == {5000}
    expected = np.concatenate([whole[round(start * rate) : round(end * rate)] for start, end in spans])
    np.testing.assert_allclose(np.concatenate(blocks), expected, atol=1e-5)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_half_a_file_is_called_cut_short(songs, suffix, tmp_path):
    whole = songs[suffix].read_bytes()
    (half := tmp_path / f"half.{suffix}").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(JobError, match="cut short"):
        job("measure", half)


def test_each_other_fault_has_its_own_message(tmp_path):
    def saved(content):
        (tmp_path / "x.wav").write_bytes(content)
        return tmp_path / "x.wav"

    for make, message in (
        (lambda: tmp_path / "gone.wav", "is missing"),
        (lambda: saved(b""), "is empty"),
        (lambda: saved(b"Dear diary" * 100), "not WAV, AIFF"),
        (lambda: saved(b"\0\0\0\x20ftypM4A " + bytes(500)), "AAC"),
        (lambda: write(tmp_path / "y.wav", np.zeros((0, 2))), "holds no audio"),
        (lambda: write(tmp_path / "y.wav", np.zeros((48000, 2))), "is silent"),
        (lambda: write(tmp_path / "y.wav", np.full((99, 1), np.nan), subtype="FLOAT"), "not numbers"),
        (lambda: write(tmp_path / "y.wav", tone(-6, 1, 4000), 4000), "The limits are"),
    ):
        with pytest.raises(JobError, match=message):
            job("measure", make())
    with pytest.raises(JobError, match=r"outside y\.wav, which lasts 1\.0 s"):
        job("measure", write(tmp_path / "y.wav", tone(-6, 1)), spans=[(2, 3)])


def test_a_file_that_was_written_to_a_pipe_or_misnamed_is_whole(songs, tmp_path):
    content = bytearray(songs["wav"].read_bytes())
    content[4:8] = content[40:44] = b"\xff" * 4
    (tmp_path / "piped.mp3").write_bytes(content)
    assert job("measure", tmp_path / "piped.mp3") == job("measure", songs["wav"])
    content = bytearray(songs["flac"].read_bytes())
    content[22:26] = bytes(4)
    (tmp_path / "piped.flac").write_bytes(content)
    assert job("wav", tmp_path / "piped.flac", to=str(tmp_path / "out.wav"))["seconds"] == 4


@pytest.mark.parametrize(("rate", "channels"), [(44100, 2), (48000, 1), (22050, 2), (11025, 1)])
def test_an_mp3_of_varying_bit_rate_that_states_no_length_is_read_to_its_end(tmp_path, rate, channels):
    noise = np.random.default_rng(1).uniform(-0.1, 0.1, (rate // 2, channels))
    samples = np.concatenate([noise, np.zeros((3 * rate, channels)), tone(-6, 0.5, rate, channels=channels)])
    content = write(tmp_path / "a.mp3", samples, rate).read_bytes()
    (tmp_path / "b.mp3").write_bytes(content[content.index(content[:2], 100) :])
    assert b"Xing" not in (tmp_path / "b.mp3").read_bytes()
    found = job("measure", tmp_path / "b.mp3")
    assert (found["seconds"], found["peak_db"]) == pytest.approx((4.1, -6), abs=0.9)
    assert found["seconds"] > 4


def test_memory_does_not_grow_with_length(songs):
    def most(passes):
        tracemalloc.start()
        job("measure", songs["wav"], spans=[(0, 4)] * passes)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert most(30) < 1.1 * most(4)


def test_a_range_is_written_as_wav_in_the_form_asked_for(songs, tmp_path):
    target = tmp_path / "out.wav"
    made = job("wav", songs["flac"], to=str(target), spans=[(1, 2), (0, 0.5)])
    source = soundfile.read(songs["flac"])[0]
    np.testing.assert_allclose(soundfile.read(target)[0], np.r_[source[44100:88200], source[:22050]], atol=4e-5)
    assert (made["seconds"], made["size"]) == (1.5, target.stat().st_size)

    mixed = write(tmp_path / "two.wav", tone(-6, 3, 44100) + tone(-12, 3, 44100, 9000), 44100, "FLOAT")
    job("wav", mixed, to=str(target), rate=16000, mono=True, bits=24)
    samples, rate = soundfile.read(target, always_2d=True)
    assert (rate, samples.shape) == (16000, (48000, 1))
    np.testing.assert_allclose(samples[800:-800], tone(-6, 3, 16000, channels=1)[800:-800], atol=1e-4)

    job("wav", write(tmp_path / "hot.wav", tone(6, 1), subtype="FLOAT"), to=str(target))
    np.testing.assert_allclose(soundfile.read(target)[0], tone(6, 1).clip(-1, 1), atol=1e-4)

    target.unlink()
    with pytest.raises(JobError, match=r"at most 0\.6 s fit"):
        job("wav", songs["wav"], to=str(target), most_bytes=100_000)
    with pytest.raises(JobError, match="is silent"):
        job("wav", write(tmp_path / "none.wav", np.zeros((999, 1))), to=str(target))
    assert not target.exists()


def test_a_cancelled_job_stops_and_leaves_nothing(loop, helper, songs, tmp_path):
    target, heard = tmp_path / "out.wav", []
    hours = {"path": str(songs["ogg"]), "spans": [(0, 4)] * 5000, "to": str(target), "mono": True, "rate": 8000}
    task = loop.scheduler.spawn(helper.call("wav", hours, heard.append))
    loop.until(lambda: heard)
    assert 0 <= heard[0] < 0.5
    assert target.exists()
    task.cancel()
    loop.until(lambda: not target.exists(), 5)
    assert loop.run(helper.call("measure", {"path": str(songs["mp3"])}))["seconds"] == 4


def test_the_command_prints_json_or_the_reason(songs):
    def run(path):
        command = [sys.executable, "-m", "LiveSmith.helper", "measure", path]
        return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)

    assert json.loads(run(songs["aiff"]).stdout) == job("measure", songs["aiff"])
    failed = run("gone.wav")
    assert (failed.returncode, failed.stdout, b"is missing" in failed.stderr) == (1, b"", True)


@pytest.mark.outside
def test_ffmpeg_agrees_on_varied_material(tmp_path):
    for path in varied_files(tmp_path):
        error = errors(path)
        assert abs(error["lufs"]) <= 0.1 and abs(error["lra"]) <= 1 and abs(error["true_peak_db"]) <= 0.2, path.name
