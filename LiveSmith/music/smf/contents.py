"""What a MIDI file holds. Events lie packed in columns: a million objects would stall the garbage collector."""

import math
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..notes import EPSILON, MusicError, Note, quote
from ..time import Meter, bar_length
from .names import instrument

SUSTAIN = 64
BEND, PRESSURE, KEY_PRESSURE, PROGRAM = range(128, 132)
"""Kept beside the controllers, under numbers that none of those has."""
DRUM_CHANNEL = 10
PEDAL_DOWN = 64
NUMBER = struct.Struct("q")
"""How columns hold them. Live's Python is not known to have the `array` module."""


def _numbers(packed: bytearray) -> Sequence[int]:
    return memoryview(packed).cast("q")


@dataclass(frozen=True)
class Control:
    packed_ticks: bytearray = field(default_factory=bytearray)
    packed_values: bytearray = field(default_factory=bytearray)

    @property
    def ticks(self) -> Sequence[int]:
        return _numbers(self.packed_ticks)

    @property
    def values(self) -> Sequence[int]:
        return _numbers(self.packed_values)


@dataclass(eq=False)
class Part:
    """The notes of one track on one channel, in the order of their starts. Tracks and channels count from 1."""

    track: int
    channel: int
    resolution: int
    number: int = 0
    """Its place among the file's parts, from 1."""
    name: str = ""
    """The track's, which may be empty."""
    label: str = ""
    """A name that no other part of the file has."""
    controls: dict[int, Control] = field(default_factory=dict)
    last_tick: int = 0
    """Where its track ends."""
    packed_starts: bytearray = field(default_factory=bytearray)
    packed_ends: bytearray = field(default_factory=bytearray)
    pitches: bytearray = field(default_factory=bytearray)
    velocities: bytearray = field(default_factory=bytearray)
    releases: bytearray = field(default_factory=bytearray)

    @property
    def starts(self) -> Sequence[int]:
        return _numbers(self.packed_starts)

    @property
    def ends(self) -> Sequence[int]:
        return _numbers(self.packed_ends)

    @property
    def count(self) -> int:
        return len(self.pitches)

    @property
    def is_drums(self) -> bool:
        return self.channel == DRUM_CHANNEL

    @property
    def program(self) -> int | None:
        """The one in force at its first note, or else its first."""
        changes = self.controls.get(PROGRAM)
        return changes.values[max(0, bisect_right(changes.ticks, self.starts[0]) - 1)] if changes else None

    @property
    def instrument(self) -> str:
        return "Drums" if self.is_drums else "" if self.program is None else instrument(self.program)

    @property
    def has_pedal(self) -> bool:
        return SUSTAIN in self.controls and any(value >= PEDAL_DOWN for value in self.controls[SUSTAIN].values)

    def lanes(self) -> dict[int, list[tuple[float, int]]]:
        """Its controls in beats, for a `Track`. Key aftertouch is left out, since its keys are not kept."""
        return {
            number: list(map(self._in_beats, control.ticks, control.values))
            for number, control in self.controls.items()
            if number != KEY_PRESSURE
        }

    def _in_beats(self, tick: int, value: int) -> tuple[float, int]:
        return tick / self.resolution, value

    def within(self, ticks: Sequence[int], start: float, end: float) -> range:
        """The indices of the events from `start` up to `end`, which are in beats."""
        first, last = (bisect_left(ticks, (beat - EPSILON) * self.resolution) for beat in (start, end))
        return range(first, last)

    def notes(self, start: float = 0, end: float = math.inf) -> list[Note]:
        """Those that begin in the range. Look at `count` first: a file can hold over a million."""
        return list(self.each(self.within(self.starts, start, end)))

    def each(self, indices: range) -> Iterator[Note]:
        starts, ends = self.starts, self.ends
        for index in indices:
            yield Note(
                self.pitches[index],
                starts[index] / self.resolution,
                (ends[index] - starts[index]) / self.resolution,
                self.velocities[index],
                release_velocity=self.releases[index],
            )


@dataclass(frozen=True)
class Midi:
    """Times are in quarter notes. In format 2 each track is a sequence of its own, and starts at zero."""

    format: int
    resolution: int
    tracks: int
    length: float
    parts: list[Part]
    tempos: list[tuple[float, float]]
    meters: list[tuple[float, Meter]]
    keys: list[tuple[float, str]]
    markers: list[tuple[float, str]]
    lyrics: str

    @property
    def count(self) -> int:
        return sum(part.count for part in self.parts)

    @property
    def tempo(self) -> float:
        return self.tempos[0][1] if self.tempos else 120

    @property
    def meter(self) -> Meter:
        return self.meters[0][1] if self.meters else (4, 4)

    @property
    def bars(self) -> int:
        return max(1, math.ceil(self.length / bar_length(self.meter) - EPSILON))

    def part(self, text: str) -> Part:
        """By its number or its label."""
        word = text.strip().casefold().removeprefix("part ")
        found = [part for part in self.parts if word == str(part.number)]
        found = found or [part for part in self.parts if word == part.label.casefold()]
        if not found:
            known = ", ".join(f"{part.number} {part.label}" for part in self.parts[:24]) or "none"
            raise MusicError(f"The file has no part {quote(text)}. Its parts are: {known}.")
        return found[0]
