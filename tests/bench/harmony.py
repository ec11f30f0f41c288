"""Prints the shipped weights' speed, and their accuracy in sample: python -m tests.bench.harmony."""

import gc
from statistics import median
from time import thread_time

from LiveSmith.music.harmony import detect_chords_steps, rank_keys_steps
from tests.bench.harmony_songs import read_songs, report_accuracy


def timed(steps):
    """The result, and the CPU milliseconds of each step."""
    times = []
    while True:
        began = thread_time()
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value, [*times, (thread_time() - began) * 1000]
        times.append((thread_time() - began) * 1000)


def main():
    songs = read_songs()
    analyses, chord_times = zip(*(timed(detect_chords_steps(song.piano, song.meter)) for song in songs), strict=True)
    rankings, key_times = zip(*(timed(rank_keys_steps(song.piano, song.meter)) for song in songs), strict=True)
    report_accuracy("Songs fitted on", list(zip(songs, analyses, rankings, strict=True)))
    for job, times in (("Chords", chord_times), ("Key", key_times)):
        totals, longest = list(map(sum, times)), max(map(max, times))
        print(f"{job}: median {median(totals):.0f} ms, slowest {max(totals):.0f} ms, longest step {longest:.1f} ms")


if __name__ == "__main__":
    gc.disable()  # Otherwise the collector's walks over all these songs are timed as part of one analysis.
    main()
