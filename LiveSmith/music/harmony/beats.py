"""A part cut into beats, with what sounds in each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..notes import MusicError, Note
from ..time import Meter, beat_length
from .steps import Steps, batches

MAX_BEATS = 10_000
SLACK = 0.1  # of a beat: how far from it a player may land and still mean it
NO_PITCH = 128
_PHASES = 24


@dataclass(slots=True)
class Tone:
    """One pitch class within a beat. Times are shares of the beat."""

    held: float = 0
    inner: float = 0  # held by notes under the top voice, which is often a melody
    longest: float = 0  # held by any one note
    doubled: float = 0  # summed over its octaves
    lowest: int = NO_PITCH
    on_beat: float = 0  # the length of a note struck on the beat itself
    off_beat: float = 0  # and of one struck later
    velocity: float = 0  # of the softest note struck


@dataclass(slots=True)
class Beat:
    start: float
    end: float
    tones: dict[int, Tone] = field(default_factory=dict)
    bass: int = NO_PITCH
    attack: int = NO_PITCH  # the lowest note struck on the beat itself
    top: int = NO_PITCH  # and the highest
    late_bass: int = NO_PITCH  # the lowest note of the second half
    accent: float = 0
    tied: int = 0


def pulse(meter: Meter) -> float:
    """The beat that a player feels: 6/8 has two to a bar."""
    compound = meter[1] >= 8 and meter[0] % 3 == 0
    return beat_length(meter) * (3 if compound else 1)


def cut_into_beats(notes: Sequence[Note], meter: Meter) -> Steps[list[Beat]]:
    unit, phase = yield from _grid(notes, meter)
    end = notes[0].end
    for batch in batches(notes, 2000):
        end = max(end, *(note.end for note in batch))
        yield
    origin = (math.floor(notes[0].start / unit - phase + SLACK) + phase) * unit
    count = max(math.ceil((end - origin) / unit - SLACK), int((notes[-1].start - origin) / unit + SLACK) + 1)
    if count > MAX_BEATS:
        raise MusicError(f"These notes span more than {MAX_BEATS:,} beats. Choose a shorter passage.")
    beats: list[Beat] = []
    for indices in batches(range(count), 1000):
        beats += [Beat(origin + index * unit, origin + (index + 1) * unit) for index in indices]
        yield
    work = 0
    for note, is_top in _with_top_voice(notes):
        start, end = (note.start - origin) / unit, (note.end - origin) / unit
        first = max(0, int(start + SLACK))
        for index in range(first, max(first + 1, math.ceil(end - SLACK))):
            held = max(min(end, index + 1) - max(start, index), SLACK)
            beat = beats[index]
            _hear(beat, note, held, is_top, start - index if index == first else None)
            if end > index + 0.5 + SLACK and note.pitch < beat.late_bass:
                beat.late_bass = note.pitch
            if (work := work + 1) % 200 == 0:
                yield
    return beats


def _hear(beat: Beat, note: Note, held: float, is_top: bool, struck_at: float | None) -> None:
    pitch = note.pitch
    tone = beat.tones.get(pitch % 12) or beat.tones.setdefault(pitch % 12, Tone())
    tone.held = min(1, tone.held + held)
    tone.longest = max(tone.longest, held)
    tone.doubled += held
    if not is_top:
        tone.inner = min(1, tone.inner + held)
    if pitch < tone.lowest:
        tone.lowest = pitch
        beat.bass = min(beat.bass, pitch)
    if struck_at is None:
        beat.tied += held > 0.3
        return
    tone.velocity = min(tone.velocity or note.velocity, note.velocity)
    length = note.duration / (beat.end - beat.start)
    if struck_at < 2 * SLACK:
        tone.on_beat = max(tone.on_beat, length)
        if is_top:
            beat.top = pitch
        beat.attack = min(beat.attack, pitch)
        beat.accent += _weight(note)
    else:
        tone.off_beat = max(tone.off_beat, length)


def _weight(note: Note) -> float:
    """Long, low notes mark the beat and the bar."""
    return min(note.duration, 2) * 2 ** ((48 - max(note.pitch, 36)) / 8)


def _grid(notes: Sequence[Note], meter: Meter) -> Steps[tuple[float, float]]:
    """The beat's length and phase, since a take recorded without a click may lie anywhere against the ruler."""
    grids = []
    for unit in {pulse(meter), 1.0} if pulse(meter) == 1.5 else {pulse(meter)}:  # Much 6/8 moves as 3/4 does.
        weights = [0.0] * _PHASES
        for batch in batches(notes, 400):
            for note in batch:
                weights[round(note.start / unit % 1 * _PHASES) % _PHASES] += _weight(note)
            yield
        for place in range(_PHASES):
            near = weights[place] + (weights[place - 1] + weights[(place + 1) % _PHASES]) * 0.7
            # The ruler is right unless many notes clearly say otherwise.
            grids.append((near * unit * (1 if place else 1.5 + 300 / len(notes)), unit, place / _PHASES))
    return max(grids)[1:]


def _with_top_voice(notes: Sequence[Note]) -> Iterator[tuple[Note, bool]]:
    ends: dict[int, float] = {}
    ahead = 0
    for note in notes:
        moment = note.start + SLACK
        while ahead < len(notes) and notes[ahead].start <= moment:
            ends[notes[ahead].pitch] = notes[ahead].end
            ahead += 1
        while ends and ends[top := max(ends)] <= note.start + SLACK / 2:
            del ends[top]
        yield note, not ends or note.pitch >= top
