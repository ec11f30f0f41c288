"""Prints how far the songs' labels agree with themselves: python -m tests.bench.harmony_labels."""

from collections import Counter, defaultdict
from itertools import combinations

from tests.bench.harmony_songs import RICHLY_LABELLED, read_songs


def notes_under(song, label):
    return [note for note in song.piano if note.end > label.start + 0.1 and note.start < label.end - 0.1]


def sevenths_named(songs):
    """For minor chords whose seventh sounds for a quarter to a half of their length, whether the label names it."""
    for song in songs:
        for label in song.labels:
            if label.quality in ("m", "m7"):
                sevenths = [note for note in notes_under(song, label) if (note.pitch - label.root) % 12 == 10]
                moments = [label.start + (label.end - label.start) * (step + 0.5) / 32 for step in range(32)]
                if 8 <= sum(any(note.start <= at < note.end for note in sevenths) for at in moments) <= 16:
                    yield label.quality == "m7"


def repeats_agreeing(songs):
    """For pairs of chords in a song with the same pitches on the same sixteenths, whether their labels agree."""
    for song in songs:
        passages = defaultdict(list)
        for label in song.labels:
            played = frozenset((note.pitch, round((note.start - label.start) * 4)) for note in notes_under(song, label))
            if played:
                passages[played, round(label.end - label.start)].append((label.root, label.pitch_classes))
        for names in passages.values():
            yield from (one == other for one, other in combinations(names, 2))


def keys_contradicted(songs):
    """Whether the labelled chords both end on the relative key's tonic and spend longer on it than on the key's."""
    for song in songs:
        if song.key:
            relative = (song.key.tonic + (3 if song.key.is_minor else 9)) % 12
            time = Counter()
            for label in song.labels:
                time[label.root] += label.end - label.start
            yield song.labels[-1].root == relative and time[relative] > time[song.key.tonic]


def report(title, answers):
    answers = list(answers)
    print(f"{title}: {sum(answers)} of {len(answers)} ({sum(answers) / len(answers):.1%})")


if __name__ == "__main__":
    everything = read_songs()
    for habit, is_rich in (("plain", False), ("rich", True)):
        group = [song for song in everything if (song.number in RICHLY_LABELLED) == is_rich]
        report(f"Sevenths named, {habit}", sevenths_named(group))
        report(f"Repeats labelled alike, {habit}", repeats_agreeing(group))
    report("Keys whose own chord labels point to the relative key", keys_contradicted(everything))
