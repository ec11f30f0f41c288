"""Chords to put under a melody: the key's triads that hold its weightiest notes, in an order that songs use."""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import mul

from ..notes import Note
from ..time import Meter, bar_length
from .beats import pulse
from .chords import Chord, spell_chord
from .progression import Span
from .scales import Key
from .steps import Steps, at_once, audible, check_count

_QUALITIES = {(4, 7): "", (3, 7): "m"}
_FAVOUR = {0: 0.15, 5: 0.08, 7: 0.08}
"""By semitones above the tonic."""
_MOVES = {5: 0.1, 2: 0.06, 7: 0.03, 8: 0.03, 9: 0.03, 0: -0.03}
"""By semitones from one root up to the next."""
CLASH, PASSING = -0.8, -0.25
"""For a note a semitone above one of the chord's, and for any other outside it. One in it earns 1."""
MID_BAR = 0.45
"""The cost of a change inside a bar."""
HOME = 0.3


def harmonise_steps(melody: Sequence[Note], key: Key, length: float, meter: Meter = (4, 4)) -> Steps[list[Span]]:
    """From beat 0, which is a bar line. A bar in which nothing sounds gets no chord."""
    chords, bar = _triads(key), bar_length(meter)
    parts = 2 if round(bar / pulse(meter)) % 2 == 0 and bar > 2 else 1
    size = bar / parts
    check_count(count := math.ceil(length / bar) * parts)
    weights = [[0.0] * 12 for _ in range(count)]
    for note in (yield from audible(melody)):
        for index in range(max(0, int(note.start // size)), min(count, math.ceil(note.end / size))):
            start, end = max(note.start, index * size), min(note.end, (index + 1) * size)
            # What sounds on the change itself is heard against the chord most.
            on_change = max(0, min(end, index * size + pulse(meter)) - start)
            weights[index][note.pitch % 12] += (end - start + on_change) / (size + pulse(meter))
        yield
    cells = [
        index for index in range(count) if any(map(sum, weights[index - index % parts : index - index % parts + parts]))
    ]
    fits = [[_fit(chord, pitch) for pitch in range(12)] for chord in chords]
    home = [HOME * (chord.root == key.tonic) for chord in chords]
    totals, steps = home, []
    for index in cells:
        best = [
            max(
                (total + _move(before, chord, index % parts), -at)
                for at, (before, total) in enumerate(zip(chords, totals, strict=True))
            )
            for chord in chords
        ]
        steps.append([-at for _, at in best])
        totals = [
            total + sum(map(mul, fit, weights[index])) + _FAVOUR.get((chord.root - key.tonic) % 12, 0) / parts
            for (total, _), fit, chord in zip(best, fits, chords, strict=True)
        ]
        yield
    at = max(range(len(chords)), key=lambda each: totals[each] + home[each] / 2)
    spans: list[Span] = []
    for index, came_from in zip(reversed(cells), reversed(steps), strict=True):
        if spans and spans[-1].chord == chords[at] and (index + 1) % parts:
            spans[-1] = replace(spans[-1], start=index * size)
        else:
            spans.append(Span(index * size, (index + 1) * size, chords[at]))
        at = came_from[at]
    return spans[::-1]


harmonise = at_once(harmonise_steps)


def _triads(key: Key) -> list[Chord]:
    scale = (
        key.pitch_classes
        if len(key.pitch_classes) == 7
        else Key(key.tonic, "minor" if key.is_minor else "major").pitch_classes
    )
    found = [
        spell_chord(root, quality, key)
        for root in ((key.tonic + step) % 12 for step in range(12))
        for shape, quality in _QUALITIES.items()
        if {(root + interval) % 12 for interval in (0, *shape)} <= scale
    ]
    return [*found, spell_chord((key.tonic + 7) % 12, "", key)] if key.mode == "minor" else found


def _fit(chord: Chord, pitch: int) -> float:
    return 1 if pitch in chord.pitch_classes else CLASH if (pitch - 1) % 12 in chord.pitch_classes else PASSING


def _move(before: Chord, after: Chord, inside_bar: int) -> float:
    if inside_bar and before == after:
        return 0
    return _MOVES.get((after.root - before.root) % 12, 0) - MID_BAR * inside_bar
