"""What a preview draws, in the form that the window takes. All times are in beats."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from ..music.notes import Note

MOST_NOTES = 1024


class Mark(IntEnum):
    REMOVED = -1
    KEPT = 0
    ADDED = 1


@dataclass(frozen=True)
class Roll:
    start: float
    end: float
    bar: float
    lanes: dict[int, str]
    omitted: int
    notes: list[tuple[int, float, float, int, int]]
    """The last is a Mark's value: a tuple of plain numbers costs the garbage collector nothing."""


@dataclass(frozen=True)
class Row:
    name: str
    color: str | None
    spans: list[tuple[float, float, Mark, str]]


@dataclass(frozen=True)
class Timeline:
    start: float
    end: float
    bar: float
    rows: list[Row]


@dataclass(frozen=True)
class Curve:
    start: float
    end: float
    bar: float
    low: str
    high: str
    before: list[tuple[float, float]]
    after: list[tuple[float, float]]


def roll(marked: Iterable[tuple[Note, Mark]], extent: tuple[float, float], bar: float, pads: Mapping[int, str]) -> Roll:
    """A long clip is shown from the bar of its first change."""
    notes = sorted(marked, key=lambda pair: pair[0].start)
    shown = notes
    start, end = extent
    if len(notes) > MOST_NOTES:
        start = next((note.start for note, mark in notes if mark), notes[0][0].start) // bar * bar
        shown, end = [pair for pair in notes if pair[0].start >= start][:MOST_NOTES], start
    pitches = {note.pitch for note, _ in shown}
    return Roll(
        min([start, *(note.start for note, _ in shown[:1])]),
        max([end, *(note.end for note, _ in shown)]),
        bar,
        {pitch: name for pitch, name in pads.items() if pitch in pitches},
        len(notes) - len(shown),
        [
            (note.pitch, round(note.start, 3), round(note.duration, 3), round(note.velocity), mark.value)
            for note, mark in shown
        ],
    )
