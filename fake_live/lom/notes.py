"""Notes as a clip keeps them, the copies that scripts get, and what happens when two collide."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from math import isfinite
from typing import Any, NamedTuple

from .arguments import checked
from .collector import hide
from .errors import require, within
from .values import f32, provides

_TOUCHING = 1e-6


class Note(NamedTuple):
    pitch: int
    start: float
    duration: float
    velocity: float = 100.0
    mute: bool = False
    probability: float = 1.0
    velocity_deviation: float = 0.0
    release_velocity: float = 64.0
    expression: Any = None
    """Per-note pitch bend, slide and pressure, which no call can read."""
    id: int = 0

    @property
    def end(self) -> float:
        return self.start + self.duration


def stored(note: Note, note_id: int) -> Note:
    """Times lose their last digits, so that a script which compares without a tolerance fails here too."""
    pitch, start, duration, velocity, mute, probability, deviation, release, expression, _ = note
    start, duration = round(float(start), 9), round(float(duration), 9)
    extras = f32(probability), f32(deviation), f32(release), expression
    return hide(Note(pitch, start, duration, f32(velocity), mute, *extras, note_id))


def numbered(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(stored(note, index) for index, note in enumerate(sorted(notes, key=lambda note: note[:2]), 1))


def validate(note: Note) -> None:
    within(note.pitch, 0, 127, "Invalid note pitch")
    require(isfinite(note.end) and note.duration > 0, "Invalid note duration")
    require(0 < note.velocity <= 127, "Invalid note velocity")
    within(note.probability, 0, 1, "Invalid note probability")
    within(note.velocity_deviation, -127, 127, "Invalid note velocity deviation")
    within(note.release_velocity, 0, 127, "Invalid note release velocity")


def merged(old: Iterable[Note], new: list[Note]) -> tuple[Note, ...]:
    """A new note replaces one with its pitch and start. Of two that overlap, the earlier is shortened."""
    notes = sorted({note[:2]: note for note in (*old, *new)}.values(), key=lambda note: note[:2])
    ids = {note.id for note in new}
    for index, (note, following) in enumerate(pairwise(notes)):
        if note.pitch == following.pitch and note.end > following.start + _TOUCHING and ids & {note.id, following.id}:
            notes[index] = note._replace(duration=round(following.start - note.start, 9))
    return hide(tuple(notes))


@provides("Clip.MidiNoteSpecification")
class MidiNoteSpecification:
    __slots__ = ("_note",)

    def __init__(
        self,
        pitch: int,
        start_time: float,
        duration: float,
        velocity: float = 100.0,
        mute: bool = False,
        probability: float = 1.0,
        velocity_deviation: float = 0.0,
        release_velocity: float = 64.0,
    ) -> None:
        values = (pitch, start_time, duration, velocity, mute, probability, velocity_deviation, release_velocity)
        kinds = "int float float float bool float float float"
        self._note = Note(*checked("MidiNoteSpecification.__init__", kinds, *values))


def _field(name: str, kind: str) -> property:
    index = Note._fields.index(name)

    def write(copy: MidiNote, value: Any) -> None:
        copy._note = copy._note._replace(**{name: checked("None.None", kind, value)[0]})

    return property(lambda copy: copy._note[index], write if kind else None)


@provides("Clip.MidiNote")
class MidiNote:
    __slots__ = ("_note",)
    _note: Note

    pitch = _field("pitch", "int")
    start_time = _field("start", "float")
    duration = _field("duration", "float")
    velocity = _field("velocity", "float")
    mute = _field("mute", "bool")
    probability = _field("probability", "float")
    velocity_deviation = _field("velocity_deviation", "float")
    release_velocity = _field("release_velocity", "float")
    note_id = _field("id", "")

    def __init__(self) -> None:
        raise RuntimeError("This class cannot be instantiated from Python")


def copies(notes: Iterable[Note]) -> list[MidiNote]:
    made = []
    for note in notes:
        copy = object.__new__(MidiNote)
        copy._note = note
        made.append(copy)
    return made
