"""Naming notes that spell a chord outright, as block chords and plain arpeggios do."""

from collections import defaultdict
from functools import cache, lru_cache

from .chords import parse_chord
from .steps import Steps

# Commonest first: where two qualities have the same notes and the bass does not decide, the earlier wins.
_QUALITIES = (
    ("", "m", "7", "m7", "maj7", "m7b5", "dim", "dim7", "aug", "sus4", "sus2", "5"),
    ("6", "m6", "7sus4", "9", "m9", "maj9", "add9", "madd9", "mmaj7", "7b9", "7#9", "13", "69", "m11", "9sus4"),
    ("7#5", "7b5", "maj7#11", "maj9#11", "maj13", "m69", "m13", "7#11", "9#11", "13b9", "13#11", "7b13", "13sus4"),
    ("7b9b13", "7#9b13", "7b9#11", "7#9#11", "7alt", "9#5", "maj7#5", "mmaj9", "m9b5", "7sus4b9", "m11b5", "add11"),
)
_RARITY = 0.5  # the cost of each row of _QUALITIES
_OMISSION = 0.6
_INVERSION = 1.7
_FOREIGN_BASS = 2.6

Name = tuple[int, str]  # a root and a quality


@lru_cache(maxsize=1024)
def name_chord(classes: frozenset[int], bass: int) -> Name | None:
    """The simplest chord that has exactly these pitch classes, perhaps without its fifth or over a foreign bass."""
    names = []
    for root in range(12):
        above = frozenset((pitch_class - root) % 12 for pitch_class in classes)
        under = (bass - root) % 12
        for row in range(len(_QUALITIES)):
            shapes = _shapes(row)
            for cost, quality in shapes.get(above, ()):
                placing = 0 if under == 0 else _INVERSION if under in (3, 4, 6, 7, 8, 10, 11) else _FOREIGN_BASS + 1
                names.append((cost + placing, root, quality))
            if row == 0 and len(classes) > 3 and under:
                names += [(cost + _FOREIGN_BASS, root, quality) for cost, quality in shapes.get(above - {under}, ())]
    return min(names)[1:] if names else None


def prepare() -> Steps[None]:
    """Builds the table a row at a time, so that the first call does not hold Live's thread for all of it."""
    for row, qualities in enumerate(_QUALITIES):
        for quality in qualities:
            parse_chord("C" + quality)
            yield
        _shapes(row)


@cache
def _shapes(row: int) -> dict[frozenset[int], list[tuple[float, str]]]:
    shapes = defaultdict(list)
    for place, quality in enumerate(_QUALITIES[row]):
        chord = parse_chord("C" + quality)
        forms = {chord.pitch_classes: row * _RARITY + place / 100}
        # Players leave out a plain fifth beside a third and a seventh, and the ninth under a higher extension.
        optional = [7] if chord.interval(3) and (chord.interval(7) or len(chord.tones) > 4) else []
        for interval in optional + ([2] if chord.interval(11, 13) else []):
            forms = {form - {interval}: total + _OMISSION for form, total in forms.items()} | forms
        for form, total in forms.items():
            shapes[form].append((total, quality))
    return dict(shapes)
