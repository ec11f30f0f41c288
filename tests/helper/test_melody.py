import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from LiveSmith.helper.jobs import JobError, run_job
from LiveSmith.helper.melody import transcribe
from tests.helper.melodies import MANNERS, RATE, melody, note_f, tones
from tests.shared_data import ROOT


def run(tmp_path, sound, rate=RATE):
    soundfile.write(tmp_path / "a.wav", sound, rate)
    return run_job("melody", {"path": str(tmp_path / "a.wav")}, lambda _: None)


@pytest.mark.parametrize("manner", ["all", "quick"])
def test_recorded_notes_are_found(manner):
    made = [melody(each, replace(MANNERS[manner], settled=each == "voice"), 20) for each in ("sax", "voice")]
    scores = [note_f([(note.start, note.pitch) for note in transcribe(sound, RATE)], truth) for sound, truth in made]
    assert scores[0] >= 0.95
    assert scores[1] >= 0.75


@pytest.mark.parametrize("rate", [8000, 22051, 96000])
def test_every_register_is_heard_at_any_rate(tmp_path, rate):
    pitches = [28, 33, 40, 45, 52, 60, 61, 72, 84, 91]
    found = run(tmp_path, tones(pitches, rate, harmonics=(1, 0.5)), rate)
    assert (
        note_f([(each["start"], each["pitch"]) for each in found], [(0.4 * i, p) for i, p in enumerate(pitches)]) == 1
    )


def test_a_tune_that_is_half_a_semitone_flat_keeps_its_intervals(tmp_path):
    tune = np.array([60, 62, 64, 65, 67, 69, 71, 72])
    found = run(tmp_path, tones(tune - 0.47 + np.resize([0.07, -0.07], 8)))
    assert [each["pitch"] for each in found] == list(tune)


def test_a_held_note_is_one_note_across_the_chunks(tmp_path):
    assert [each["pitch"] for each in run(tmp_path, tones([45], 8000, 30), 8000)] == [45]


@pytest.mark.parametrize("length", [1, 100, RATE])
def test_noise_has_no_notes(tmp_path, length):
    assert run(tmp_path, np.random.default_rng(1).uniform(0.1, 0.5, length) - 0.3) == []


def test_silence_and_too_much_are_named(tmp_path):
    with pytest.raises(JobError, match="is silent"):
        run(tmp_path, np.zeros(RATE))
    with pytest.raises(JobError, match="300 seconds at most"):
        run(tmp_path, np.zeros(8000 * 301), 8000)


def test_the_command_prints_seconds_and_midi_numbers(tmp_path):
    soundfile.write(tmp_path / "a.aiff", np.column_stack([tones([69])] * 2), RATE)
    printed = subprocess.check_output(
        [sys.executable, "-m", "LiveSmith.helper", "melody", tmp_path / "a.aiff"], cwd=ROOT
    )
    assert json.loads(printed) == [
        {"start": pytest.approx(0, abs=0.02), "end": pytest.approx(0.4, abs=0.02), "pitch": 69}
    ]
