"""The meters beside ffmpeg's ebur128 and pyloudnorm: agreement, speed, and memory on an hour of audio."""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from LiveSmith.helper.jobs import run_job
from LiveSmith.helper.meters.loudness import Loudness
from tests.helper.signals import music, varied_files, write

JUDGES = ("pyloudnorm==0.2.0", "scipy==1.17.1")
CACHE = Path(tempfile.gettempdir()) / "livesmith-pyloudnorm"
PEAK_MEMORY = """
import re, sys
from LiveSmith.helper.jobs import run_job
run_job("measure", {"path": sys.argv[1]}, lambda _: None)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def ebur128(path):
    command = [
        "ffmpeg",
        "-nostats",
        "-i",
        path,
        "-af",
        "ebur128=peak=true:metadata=1,ametadata=print",
        "-f",
        "null",
        "-",
    ]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    summary = said.rpartition("Summary:")[2]
    lufs, lra = (float(re.findall(rf"lavfi\.r128\.{name}=(\S+)", said)[-1]) for name in ("I", "LRA"))
    return {"lufs": lufs, "lra": lra, "true_peak_db": float(re.search(r"Peak:\s+(\S+)", summary)[1])}


def errors(path):
    ours, theirs = run_job("measure", {"path": str(path)}, lambda _: None), ebur128(path)
    return {key: round(ours[key] - theirs[key], 2) for key in theirs}


def integrated(samples, rate):
    meter = Loudness(rate, samples.shape[1])
    for start in range(0, len(samples), meter.block_size):
        meter.feed(samples[start : start + meter.block_size])
    return meter.integrated()


def best(work):
    times = []
    for _ in range(5):
        started = time.thread_time()
        work()
        times.append(time.thread_time() - started)
    return min(times)


def speed(folder):
    if not CACHE.exists():
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", CACHE, *JUDGES], check=True)
    sys.path.append(str(CACHE))
    import pyloudnorm

    for seconds in 10, 180:
        samples, path = music(seconds, 44100, 2, seed=1), folder / "song.wav"
        write(path, samples, 44100, "PCM_24")
        doubles = samples.astype(float)
        ours = best(lambda samples=samples: integrated(samples, 44100))
        theirs = best(lambda doubles=doubles: pyloudnorm.Meter(44100).integrated_loudness(doubles))
        whole = best(lambda path=path: run_job("measure", {"path": str(path)}, lambda _: None))
        print(
            f"{seconds} s of stereo: integrated loudness {ours * 1000:.0f} ms, pyloudnorm {theirs * 1000:.0f} ms, "
            f"ratio {ours / theirs:.2f}; decoding and every figure {whole * 1000:.0f} ms"
        )


def memory(folder):
    import soundfile  # Not at the top: the helper must be the first to import numpy, as in its own process.

    minute = music(60, 44100, 2, seed=2)
    for minutes in 1, 60:
        with soundfile.SoundFile(folder / "long.wav", "w", 44100, 2) as file:
            for _ in range(minutes):
                file.write(minute)
        started = time.perf_counter()
        kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, folder / "long.wav"]))
        print(f"{minutes} min: {kilobytes / 1024:.0f} MB at most, {time.perf_counter() - started:.1f} s")


def agreement(folder):
    found = {path.name: errors(path) for path in varied_files(folder)}
    for name, error in found.items():
        print(f"{name:34}{json.dumps(error)}")
    worst = {key: max(abs(error[key]) for error in found.values()) for key in ("lufs", "lra", "true_peak_db")}
    print(f"Worst of {len(found)} files against ffmpeg: {worst}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for part in agreement, speed, memory:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(name))
