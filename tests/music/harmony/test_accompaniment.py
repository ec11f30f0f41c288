import pytest

from LiveSmith.music.harmony import parse_key
from LiveSmith.music.harmony.accompaniment import harmonise
from LiveSmith.music.notes import Note


def chords(pitches, key, meter=(4, 4), each=1):
    notes = [Note(pitch, index * each, each, 100) for index, pitch in enumerate(pitches) if pitch]
    spans = harmonise(notes, parse_key(key), len(pitches) * each, meter)
    return [(span.start, span.end, span.chord.symbol) for span in spans]


def test_broken_chords_get_their_own():
    found = chords([60, 64, 67, 64, 65, 69, 72, 69, 67, 71, 74, 71, 72, 67, 64, 60], "C")
    assert found == [(0, 4, "C"), (4, 8, "F"), (8, 12, "G"), (12, 16, "C")]


def test_a_leading_note_in_minor_brings_the_major_dominant():
    assert chords([69, 72, 76, 68, 71, 76, 69, 69, 69], "A minor", (3, 4)) == [(0, 3, "Am"), (3, 6, "E"), (6, 9, "Am")]


def test_a_bar_is_split_only_where_one_chord_cannot_do_and_an_empty_bar_stays_empty():
    found = chords([65, 69, 67, 71, 0, 0, 0, 0, 60, 62, 64, 60], "C")
    assert found == [(0, 2, "F"), (2, 4, "G"), (8, 12, "C")]


@pytest.mark.parametrize("key", ["D dorian", "E minor pentatonic", "F# major"])
def test_every_chord_is_of_the_key(key):
    scale = sorted(parse_key(key).pitch_classes)
    found = harmonise(
        [Note(60 + pitch, 4 * i, 4, 100) for i, pitch in enumerate(scale)], parse_key(key), 4 * len(scale)
    )
    assert [pitch in span.pitch_classes for pitch, span in zip(scale, found, strict=True)] == [True] * len(scale)
