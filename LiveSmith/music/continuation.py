"""What a generator is asked to continue, and what its section must be like to condition the next."""

from dataclasses import dataclass, field, replace
from typing import Any

from .notes import EPSILON, TICKS, MusicError, pitch_name, quote
from .score import Score, check_size
from .smf import Midi, Part
from .time import Meter, format_position

MOST_NOTES = 4096


@dataclass(frozen=True)
class Order:
    """What one section is to follow."""

    context: Score
    """A part for each source clip, with the tempo and meter."""
    previous: Score | None
    """The section before, which starts at its own 0."""
    number: int
    """The section's, from 1."""
    beats: float
    """Its length in quarter notes. Its own notes start at 0."""
    direction: str = ""
    """What the user asked of every section."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """The values of the generator's `form`."""

    def conditioning(self) -> bytes:
        """A MIDI file at 960 PPQ: a track for each source, and after their end one for each part of `previous`.

        On Live's thread, `crunch` it.
        """
        context, previous = self.context, self.previous or Score()
        later = [
            replace(v, name=f"{v.name} (previous)", notes=[replace(n, start=n.start + context.beats) for n in v.notes])
            for v in previous.voices
        ]
        whole = replace(context, voices=[*context.voices, *later], beats=context.beats + previous.beats)
        check_size(len(whole.voices), whole.count, MOST_NOTES)
        return whole.file()


def check_section(midi: Midi, beats: float, meter: Meter) -> None:
    if not midi.count:
        raise MusicError("The section has no notes.")
    check_size(len(midi.parts), midi.count, MOST_NOTES)
    for part in midi.parts:
        _check_part(part, beats, meter)


def _check_part(part: Part, beats: float, meter: Meter) -> None:
    sounding_until: dict[int, int] = {}
    for note in part.each(range(part.count)):
        start, end = round(note.start * TICKS), round(note.end * TICKS)
        if start < end and start >= sounding_until.get(note.pitch, 0) and note.start < beats - EPSILON:
            sounding_until[note.pitch] = end
            continue
        which = f"{pitch_name(note.pitch)} at {format_position(note.start, meter)} in {quote(part.label)}"
        if start == end:
            raise MusicError(f"The section cannot be used: {which} is too short for {TICKS} ticks to a beat.")
        if note.start < beats - EPSILON:
            raise MusicError(f"The section cannot be used: {which} overlaps another note of its pitch.")
        raise MusicError(f"The section cannot be used: {which} begins after its end.")
