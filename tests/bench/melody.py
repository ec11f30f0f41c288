"""Note F on melodies joined from recorded notes, and the time taken beside librosa's pYIN."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from LiveSmith.helper.jobs import run_job
from tests.helper.melodies import MANNERS, RATE, melody, note_f
from tests.judges import judge

SEEDS = range(100, 110)
"""None of these was used in tuning."""
VOICES = {
    "sax": ("sax", {}),
    "voice, notes cut from after their attack": ("voice", {"settled": True}),
    "voice, with its attacks": ("voice", {"quickest": 0.35}),
}
PYIN = """
import sys, time, librosa
def run():
    sound, rate = librosa.load(sys.argv[1])
    librosa.pyin(sound, fmin=65, fmax=1050, sr=rate)
run()
started = time.perf_counter()
run()
print(time.perf_counter() - started)
"""


def transcribe(path):
    return [(note["start"], note["pitch"]) for note in run_job("melody", {"path": str(path)}, lambda _: None)]


def main(path):
    print(f"{'':42}" + "".join(f"{name:>9}" for name in (*MANNERS, "mean")))
    for label, (instrument, changes) in VOICES.items():
        means = []
        for manner in MANNERS.values():
            scores = []
            for seed in SEEDS:
                sound, truth = melody(instrument, replace(manner, **changes), seed)
                soundfile.write(path, sound, RATE)
                scores.append(note_f(transcribe(path), truth))
            means.append(np.mean(scores))
        print(f"{label:42}" + "".join(f"{mean:9.2f}" for mean in (*means, np.mean(means))))
    soundfile.write(path, melody("voice", MANNERS["all"], 0, count=90)[0][: 33 * RATE], RATE)
    started = time.perf_counter()
    transcribe(path)
    ours = time.perf_counter() - started
    subprocess.run([sys.executable, "-m", "LiveSmith.helper", "melody", path], check=True, capture_output=True)
    whole = time.perf_counter() - started - ours
    theirs = float(subprocess.check_output([judge("librosa==0.11.0"), "-c", PYIN, path]))
    print(f"33 s: {ours:.2f} s ({whole:.2f} s as a command); pYIN: {theirs:.2f} s, {theirs / ours:.0f} times as long")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "melody.wav"))
