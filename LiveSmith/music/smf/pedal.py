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
    lifts: dict[int, int] = {}

    def lift(index: int) -> int:
        """The tick at which the pedal next comes up. Half-pedalling makes long runs, so each is walked once."""
        run = index
        while run not in lifts and _is_down(pedal.values, run):
            run += 1
        tick = lifts.get(run, pedal.ticks[run] if run < len(pedal.ticks) else part.last_tick)
        lifts[index] = tick
        return tick

    struck: dict[int, float] = {}
    result = []
    for note in reversed(notes):
        # A pedal that goes down on the very tick at which a note ends is the next chord's.
        index = bisect_right(pedal.ticks, round(note.end * part.resolution) - 1) - 1
        end = note.end
        if _is_down(pedal.values, index):
            end = max(end, min(lift(index) / part.resolution, struck.get(note.pitch, float("inf"))))
        result.append(note if end == note.end else replace(note, duration=end - note.start))
        struck[note.pitch] = note.start
    return result[::-1]


def _is_down(values: Sequence[int], index: int) -> bool:
    return 0 <= index < len(values) and values[index] >= PEDAL_DOWN
