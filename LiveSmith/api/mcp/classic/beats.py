"""The classic tools' quarter notes as our positions, lengths and note text, with nothing rounded away."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....edits import arguments
from ....edits.arguments import Json
from ....liveset.nodes import SetError
from ....music.notes import EPSILON, PITCHES, TICKS, Note, pitch_name, settle
from ....music.time import MAX_BARS, Meter, bar_length, beat_length

MOST_NOTES = 15_000
"""In one call. Each takes up to 65 of the characters that a text may have."""


@dataclass(frozen=True)
class ClassicNote:
    pitch: int = 60
    start_time: float = 0.0
    duration: float = 0.25
    velocity: float = 100
    mute: bool = False


def _within(name: str, beats: float, low: float, meter: Meter) -> float:
    high = (MAX_BARS - 1) * bar_length(meter)
    if not low <= beats < high:
        raise SetError(f"{name} is {beats:g} beats. It should be at least {round(low, 4):g} and under {high:,.0f}.")
    return beats


def position(name: str, beats: float, meter: Meter, earliest: float = 0) -> str:
    # A sum of triplets can fall a hair short of the bar line that it means.
    bar = int((_within(name, beats, earliest, meter) + 2 * EPSILON) // bar_length(meter))
    return f"{bar + 1}|{1 + max(0, beats - bar * bar_length(meter)) / beat_length(meter):.12f}"


def length(name: str, beats: float, meter: Meter) -> str:
    """In the meter's own beats."""
    return f"{_within(name, beats, 1 / TICKS, meter) / beat_length(meter):.12f}"


def notation(notes: Sequence[Json], meter: Meter) -> tuple[str, int]:
    """The text, and how many of its notes Live can hold together."""
    if len(notes) > MOST_NOTES:
        raise SetError(f"There are {len(notes):,} notes, and one call takes {MOST_NOTES:,}. Send them in parts.")
    lines, parsed = [], []
    for index, given in enumerate(notes):
        try:
            note = arguments.parse(ClassicNote, given) if isinstance(given, dict) else None
            if not (note and note.pitch in PITCHES and 1 <= note.velocity <= 127):
                raise SetError("It should be an object with pitch 0-127 and velocity 1-127.")
            start = position("start_time", note.start_time, meter, earliest=-MAX_BARS * bar_length(meter))
            marks = f":{length('duration', note.duration, meter)}v{note.velocity:g}{'mute' * note.mute}"
        except SetError as error:
            raise SetError(f"notes[{index}]: {error}") from error
        lines.append(f"{start} [{pitch_name(note.pitch)}]{marks}")
        parsed.append(Note(note.pitch, note.start_time, note.duration))
    return "\n".join(lines), len(settle(parsed))
