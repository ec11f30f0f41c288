"""The likeliest chords under a part with melody and passing notes: the best path through the network's scores."""

from collections.abc import Sequence
from struct import Struct

from ..time import Meter
from .beats import Beat
from .clues import clues
from .network import QUALITIES, run_network
from .spelled import Name
from .steps import Steps

_ROW = Struct("<12H")
_ZERO = 1 << 15


def decode(beats: Sequence[Beat], meter: Meter) -> Steps[list[Name]]:
    """A root and a quality for each beat."""
    *qualities, changes = yield from run_network((yield from clues(beats, meter)))
    totals = [0] * 12 * len(QUALITIES)
    choices = []
    for at in range(0, len(changes), _ROW.size):
        best = max(totals)
        changed = best + sum(_ROW.unpack_from(changes, at)) // 12 - _ZERO
        choices.append((totals.index(best), bytes([total < changed for total in totals])))
        scores = [score for plane in qualities for score in _ROW.unpack_from(plane, at)]
        totals = [score + (changed if total < changed else total) for score, total in zip(scores, totals, strict=True)]
        if len(choices) % 25 == 0:
            yield
    chord = totals.index(max(totals))
    names = []
    while choices:
        leader, is_new = choices.pop()
        names.append((chord % 12, QUALITIES[chord // 12]))
        if is_new[chord]:
            chord = leader
        if len(choices) % 500 == 0:
            yield
    return names[::-1]
