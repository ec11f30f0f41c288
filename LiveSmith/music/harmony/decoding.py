"""The likeliest chords under a part with melody and passing notes: a semi-Markov model over runs of beats."""

from collections.abc import Sequence
from functools import cache
from operator import mul
from struct import Struct

from ..time import Meter
from . import weights
from .beats import Beat
from .chords import parse_chord
from .clues import CLUES, change_cues, context_clues, run_clues
from .steps import Steps

QUALITIES = ("", "m", "7", "maj7", "m7", "sus2", "sus4", "dim", "m7b5", "aug")
CONTEXT_BEATS = 16
_CHORD_TONES = ((1, 0), (2, 2), (3, 3), (3, 4), (4, 5), (5, 6), (5, 7), (5, 8), (7, 10), (7, 11))
ROLE_COUNT = len(_CHORD_TONES) + 11
_LANES = Struct(f"<{12 * len(QUALITIES)}I")
_LIFT = 1000  # Keeps every packed weight above zero, so that none borrows from its neighbour.


@cache
def roles(quality: str) -> tuple[int, ...]:
    """What each semitone above the root is to the chord. Weights go by role, so rare chords learn from common ones."""
    tones = {tone[1]: _CHORD_TONES.index(tone) for tone in parse_chord("C" + quality).tones}
    return tuple(tones.get(interval, len(_CHORD_TONES) + interval - 1) for interval in range(12))


@cache
def _packed(clue: int) -> list[int]:
    """A clue's weight for all 120 chords as one long integer, for each pitch class that it may be about.

    One addition then scores every chord, where a loop would take 120.
    """
    row = weights.CHORD_CLUES[CLUES[clue]]
    if CLUES[clue].startswith("length"):
        scores = list(row) * 12
    else:
        scores = [row[roles(quality)[-root]] for root in range(12) for quality in QUALITIES]
    lanes = [score + _LIFT for score in scores]
    cuts = (-len(QUALITIES) * pitch_class for pitch_class in range(12))
    return [int.from_bytes(_LANES.pack(*lanes[cut:], *lanes[:cut]), "little") for cut in cuts]


def decode(beats: Sequence[Beat], meter: Meter) -> Steps[list[tuple[int, str]]]:
    """A root and a quality for each beat."""
    table: list[int] = []
    for clue in range(len(CLUES)):
        table += _packed(clue)
        yield
    cues = yield from change_cues(beats, meter)
    best = [0.0] + [float("-inf")] * len(beats)
    last_run = [(0, 0)] * (len(beats) + 1)
    for first in range(len(beats)):
        if first % CONTEXT_BEATS == 0:
            around = context_clues(beats, first)
            context = sum(map(table.__getitem__, around))
        for length, clues in enumerate(run_clues(beats, first), 1):
            packed = sum(map(table.__getitem__, clues), context)
            scores = _LANES.unpack(packed.to_bytes(_LANES.size, "little"))
            top = max(scores)
            opening = sum(map(mul, weights.CHANGE_CUES[length - 1], cues[first]))
            total = best[first] + opening + top - _LIFT * (len(clues) + len(around))
            if total > best[first + length]:
                best[first + length], last_run[first + length] = total, (length, scores.index(top))
        if first % 4 == 0:
            yield
    chords: list[tuple[int, str]] = []
    while len(chords) < len(beats):
        length, chord = last_run[len(beats) - len(chords)]
        chords += [(chord // len(QUALITIES), QUALITIES[chord % len(QUALITIES)])] * length
    return chords[::-1]
