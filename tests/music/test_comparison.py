import random

import pytest

from LiveSmith.music.comparison import compare
from LiveSmith.music.notes import MusicError
from LiveSmith.music.smf import read_midi
from tests.midi_bytes import line, smf, track

TUNE = [(60, 0, 1, 90), (64, 1, 1, 90), (67, 2, 0.5, 90), (72, 3, 1, 90)]


def compared(before, after):
    return compare(read_midi(smf(*before)), read_midi(smf(*after)))


def changes(before, after):
    (part,) = compared([track(before)], [track(after)])
    found = part.counts | {"transposed": part.transposed, "shifted": part.shifted}
    return {kind: n for kind, n in found.items() if n}


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (TUNE, {"kept": 4}),
        ([(p + 2, s, d, v) for p, s, d, v in TUNE], {"transposed": 2}),
        ([(p - 12, s, d, 70) for p, s, d, _ in TUNE], {"transposed": -12, "velocity": 4}),
        ([(p, s + 4, d, v) for p, s, d, v in TUNE], {"shifted": 4}),
        ([(p + 2, s, d, v) for p, s, d, v in TUNE[:3]] + TUNE[3:], {"pitch": 3, "kept": 1}),
        ([(60, 0.05, 1, 80), *TUNE[1:]], {"timing": 1, "velocity": 1, "kept": 3}),
        ([*TUNE[:2], (67, 2.5, 0.5, 90), TUNE[3]], {"timing": 1, "kept": 3}),
        ([(60, 0, 0.5, 90), *TUNE[1:]], {"length": 1, "kept": 3}),
        ([*TUNE[1:], (50, 9, 1, 90)], {"added": 1, "removed": 1, "kept": 3}),
        ([(59, 0, 1, 90), (62, 0, 1, 90), *TUNE[1:]], {"added": 2, "removed": 1, "kept": 3}),
    ],
)
def test_each_kind_of_change_is_told_apart(after, expected):
    assert changes(TUNE, after) == expected


def test_resolution_is_no_change():
    (part,) = compare(read_midi(smf(track(TUNE))), read_midi(smf(track(TUNE, resolution=96), resolution=96)))
    assert len(part.kept) == 4


def test_parts_pair_by_name_then_by_a_unique_channel_and_otherwise_not_at_all():
    def pairs(before, after):
        found = compared(*([track(TUNE, *part) for part in side] for side in (before, after)))
        return [(part.before and part.before.label, part.after and part.after.label) for part in found]

    assert pairs([("A", 1), ("B", 2)], [("B", 1), ("A", 2)]) == [("B", "B"), ("A", "A")]
    assert pairs([("A", 1), ("B", 2)], [("Sub", 2), ("A", 1)]) == [("B", "Sub"), ("A", "A")]
    assert pairs([("A", 1), ("B", 1)], [("A", 1), ("C", 1)]) == [("A", "A"), (None, "C"), ("B", None)]
    assert pairs([(None, 1), (None, 1)], [(None, 1), (None, 1)]) == [("Part 1", "Part 1"), ("Part 2", "Part 2")]


def test_every_note_is_accounted_for_once():
    chance = random.Random(2)
    for _ in range(100):
        before, after = (
            [(chance.randint(60, 63), chance.randrange(16) / 8, 0.1) for _ in range(chance.randint(1, 20))]
            for _ in range(2)
        )
        (part,) = compared([track(before)], [track(after)])
        for notes, side, alone in ((before, 0, part.removed), (after, 1, part.added)):
            found = [*part.kept, *alone, *(pair[side] for pair in part.changed)]
            assert sorted((n.pitch, n.start / 960) for n in found) == sorted(note[:2] for note in notes)


def test_too_many_notes_are_refused():
    with pytest.raises(MusicError, match="20,000 notes"):
        compared([track(TUNE)], [track(line(20_001))])
