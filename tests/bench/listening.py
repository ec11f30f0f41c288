"""What recording and a large import cost Live's thread: python -m tests.bench.listening"""

import contextlib
import statistics
import tempfile
from pathlib import Path
from time import perf_counter

import fake_live
from fake_live.lom.audio_files import write_tone
from fake_live.sets.huge import huge_set


@contextlib.contextmanager
def measured(live, name):
    live.tick_times.clear()
    start = perf_counter()
    yield
    ticks = sorted(1000 * each for each in live.tick_times)
    spread = f"median {statistics.median(ticks):.2f}, p99 {ticks[len(ticks) * 99 // 100]:.2f}, worst {ticks[-1]:.1f}"
    print(f"{name}: {perf_counter() - start:.2f} s; ticks in ms: {spread}")


def main():
    for name, set_file in ("the demo Set", "demo"), ("the huge Set", huge_set()):
        with fake_live.launch(set_file) as live:
            live.until(lambda: live.state()["live"]["ready"])
            live.song.tempo = 120
            live.call("record", bars="1-1|2")
            with measured(live, f"Record and measure 4 s of {name}"):
                live.call("record", bars="1-3")
    with fake_live.launch() as live, tempfile.TemporaryDirectory() as folder:
        live.until(lambda: live.state()["live"]["ready"])
        live.attach(write_tone(Path(folder, "Song.wav"), [(600, 0.5)]).path)
        for name in "Place 101 MB as a clip", "Place it again":
            with measured(live, name):
                live.call("add_clip", at="3-Audio", file="f1")


if __name__ == "__main__":
    main()
