"""The likeliest chords under a part with melody and passing notes: the best path through the network's scores."""

from collections.abc import Sequence
from math import log
from struct import Struct

from ..time import Meter
from .beats import Beat
from .clues import clues
from .network import QUALITIES, run_network
from .spelled import Name
from .steps import Steps

_ROW = Struct("<12H")
_ZERO = 1 << 15
_CHORDS = 12 * len(QUALITIES)
_CONSISTENCY = 0.15 * 16  # the network scores in sixteenths


def decode(beats: Sequence[Beat], meter: Meter) -> Steps[list[Name]]:
    """A root and a quality for each beat.

    A song tends to keep one quality for each root, so a second pass leans towards those that the first found most.
    """
    planes = yield from run_network((yield from clues(beats, meter)))
    counts = [1] * _CHORDS
    for chord in (yield from _best_path(planes, [0] * _CHORDS)):
        counts[chord] += 1
    leanings = [_CONSISTENCY * log(count / sum(counts[chord % 12 :: 12])) for chord, count in enumerate(counts)]
    return [(chord % 12, QUALITIES[chord // 12]) for chord in (yield from _best_path(planes, leanings))]


def _best_path(planes: Sequence[bytearray], leanings: Sequence[float]) -> Steps[list[int]]:
    *qualities, changes = planes
    totals = [0.0] * _CHORDS
    choices = []
    for at in range(0, len(changes), _ROW.size):
        best = max(totals)
        changed = best + sum(_ROW.unpack_from(changes, at)) // 12 - _ZERO
        choices.append((totals.index(best), bytes([total < changed for total in totals])))
        scores = [score for plane in qualities for score in _ROW.unpack_from(plane, at)]
        totals = [
            score + leaning + (changed if total < changed else total)
            for score, leaning, total in zip(scores, leanings, totals, strict=True)
        ]
        if len(choices) % 25 == 0:
            yield
    chord = totals.index(max(totals))
    path = []
    while choices:
        leader, is_new = choices.pop()
        path.append(chord)
        if is_new[chord]:
            chord = leader
        if len(choices) % 500 == 0:
            yield
    return path[::-1]
