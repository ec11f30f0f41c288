"""Prints the accuracy and speed of chord and key detection: python -m tests.bench.harmony."""

import gc
from dataclasses import replace
from statistics import median
from time import thread_time

from LiveSmith.music.harmony import detect_chords_steps, rank_keys_steps
from tests.bench.harmony_songs import HELD_OUT, TUNING, chord_accuracy, read_songs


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


def report(title, songs):
    analyses, chord_times = zip(*(timed(detect_chords_steps(song.piano, song.meter)) for song in songs), strict=True)
    rankings, key_times = zip(*(timed(rank_keys_steps(song.piano)) for song in songs), strict=True)
    named = [replace(song, labels=[label for label in song.labels if label.quality is not None]) for song in songs]
    print(f"{title}: {len(songs)} songs")
    for which, group in (("every label", songs), ("labels that are chords", named)):
        print("  {}: root {:.1%}, root and chord tones {:.1%}".format(which, *chord_accuracy(group, analyses)))
    places = [[r.key for r in ranks].index(song.key) for song, ranks in zip(songs, rankings, strict=True) if song.key]
    first, two = places.count(0), places.count(0) + places.count(1)
    print(f"  key: first in {first} of {len(places)} ({first / len(places):.1%}), first or second in {two}")
    for job, times in (("chords", chord_times), ("key", key_times)):
        totals, longest = list(map(sum, times)), max(map(max, times))
        print(f"  {job}: median {median(totals):.0f} ms, slowest {max(totals):.0f} ms, longest step {longest:.1f} ms")


if __name__ == "__main__":
    gc.disable()  # Otherwise the collector's walks over all these songs are timed as part of one analysis.
    report("Tuning", read_songs(TUNING))
    report("Held out", read_songs(HELD_OUT))
