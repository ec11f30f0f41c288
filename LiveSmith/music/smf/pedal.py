"""Turns the sustain pedal into the lengths of notes."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ..notes import Note
from .contents import PEDAL_DOWN, SUSTAIN, Part


def sustained(notes: Sequence[Note], part: Part) -> list[Note]:
    """A note that is let go under the pedal lasts until the pedal comes up, or until its key is struck again.

    `notes` are the part's, in their order.
    """
    pedal = part.controls.get(SUSTAIN)
    if pedal is None:
        return list(notes)
    ticks, values = pedal.ticks, pedal.values
    struck: dict[int, float] = {}
    lifts = [tick for index, tick in enumerate(ticks) if _is_down(values, index - 1) and not _is_down(values, index)]
    result = []
    for note in reversed(notes):
        end, last = note.end, round(note.end * part.resolution) - 1
        # A pedal that goes down on the very tick at which a note ends is the next chord's.
        if _is_down(values, bisect_right(ticks, last) - 1):
            lift = lifts[at] if (at := bisect_right(lifts, last)) < len(lifts) else part.last_tick
            end = max(end, min(lift / part.resolution, struck.get(note.pitch, float("inf"))))
        result.append(note if end == note.end else replace(note, duration=end - note.start))
        struck[note.pitch] = note.start
    return result[::-1]


def _is_down(values: Sequence[int], index: int) -> bool:
    return 0 <= index < len(values) and values[index] >= PEDAL_DOWN
