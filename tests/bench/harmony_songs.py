"""POP909-CL (Yao, Chen, Dubnov and Berg-Kirkpatrick, MIT), and how an analysis is scored against it."""

from collections import defaultdict
from dataclasses import dataclass, replace

import mido

from LiveSmith.music.harmony.chords import parse_chord
from LiveSmith.music.harmony.scales import Key, parse_key
from LiveSmith.music.notes import Note
from tests.shared_data import shared

NUMBERS = range(1, 301)
# The labels name sevenths and suspensions far more readily in one stretch of the songs than in the rest.
RICHLY_LABELLED = range(177, 265)
_SYMBOLS = "C Cm Cdim Caug Csus2 Csus4 C7 Cmaj7 Cm7 Cm7b5 Cdim7 Cmmaj7 Caug7"
SHAPES = {parse_chord(symbol).pitch_classes: symbol for symbol in _SYMBOLS.split()}


@dataclass(frozen=True)
class Label:
    start: float
    end: float
    root: int
    pitch_classes: frozenset[int]
    quality: str | None  # None for a lone note, a dyad or a cluster


@dataclass(frozen=True)
class Song:
    number: int
    piano: list[Note]
    meter: tuple[int, int]
    labels: list[Label]
    key: Key | None  # None when the song changes key


def read_songs(numbers=NUMBERS):
    return [_read(path) for path in sorted(shared("chords").glob("*.mid")) if int(path.stem) in numbers]


def excerpt(song, place, beats=32):
    """About this many beats as a clip of their own, from the chord that is that far (0 to 1) through the song."""
    start = song.labels[int(place * len(song.labels))].start
    labels = [label for label in song.labels if start <= label.start < start + beats]
    notes = [note for note in song.piano if start - 0.05 <= note.start < labels[-1].end - 0.05]
    return replace(
        song,
        piano=[replace(note, start=note.start - start) for note in notes],
        labels=[replace(label, start=label.start - start, end=label.end - start) for label in labels],
    )


def _read(path):
    file = mido.MidiFile(path)
    meta = [message for track in file.tracks for message in track if message.is_meta]
    meters = [(message.numerator, message.denominator) for message in meta if message.type == "time_signature"]
    keys = {parse_key(message.key) for message in meta if message.type == "key_signature"}
    piano, chord_notes = (_notes(track, file.ticks_per_beat) for track in (file.tracks[1], file.tracks[-1]))
    stacks = defaultdict(list)
    for note in chord_notes:
        stacks[note.start].append(note)
    labels = [_label(stack) for stack in stacks.values()]
    return Song(int(path.stem), piano, meters[0] if meters else (4, 4), labels, keys.pop() if len(keys) == 1 else None)


def _label(stack):
    """The root is the lowest note on which the stack is a chord: the chord track has inversions too."""
    classes = frozenset(note.pitch % 12 for note in stack)
    for note in stack:
        if quality := SHAPES.get(frozenset((pitch - note.pitch) % 12 for pitch in classes)):
            return Label(stack[0].start, stack[0].end, note.pitch % 12, classes, quality[1:])
    return Label(stack[0].start, stack[0].end, stack[0].pitch % 12, classes, None)


def _notes(track, ticks_per_beat):
    now, held, notes = 0, defaultdict(list), []
    for message in track:
        now += message.time
        if message.type == "note_on" and message.velocity:
            held[message.note].append((now, message.velocity))
        elif message.type in ("note_on", "note_off") and held[message.note]:
            start, velocity = held[message.note].pop(0)
            notes.append(Note(message.note, start / ticks_per_beat, (now - start) / ticks_per_beat, velocity))
    return sorted(notes, key=lambda note: (note.start, note.pitch))


def chord_accuracy(songs, analyses):
    """The shares of labelled time with the right root, and with the right root and exactly the right notes."""
    total = root = whole = 0
    for song, spans in zip(songs, analyses, strict=True):
        for label in song.labels:
            total += label.end - label.start
            for span in spans:
                if span.start < label.end and span.end > label.start and span.root == label.root:
                    overlap = min(span.end, label.end) - max(span.start, label.start)
                    root += overlap
                    whole += overlap * (span.pitch_classes == label.pitch_classes)
    return root / total, whole / total


def report_accuracy(title, rows):
    """Each row is a song, its detected chords and its ranked keys."""
    songs, analyses, _ = zip(*rows, strict=True)
    root, whole = chord_accuracy(songs, analyses)
    places = [[rank.key for rank in ranks].index(song.key) for song, _, ranks in rows if song.key and ranks]
    keyed, first = sum(bool(song.key) for song in songs), places.count(0)
    print(
        f"{title} ({len(rows)}): root {root:.2%}, root and chord tones {whole:.2%},",
        f"key {first} of {keyed} ({first / keyed:.1%}), in the first two {first + places.count(1)}",
    )
