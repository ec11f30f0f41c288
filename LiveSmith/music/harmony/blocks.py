"""Parts that spell their chords out, read straight from the notes: block chords and plain arpeggios."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..notes import PITCHES, Note
from ..time import Meter, bar_length
from .beats import SLACK
from .chords import parse_chord
from .spelled import Name, name_chord
from .steps import Steps

MOSTLY = 0.85  # the share of a part that must have a texture for the part to be read as having it
_STRUM = 0.13  # beats from note to note within one chord
_LONGEST_STRUM = 0.45
_LONGEST_PICKUP = 3
_DENSEST_BAR = 256  # notes; no arpeggio has more, and a bar is read in one step


@dataclass(frozen=True)
class Heard:
    """A chord found in the notes, before a key has spelled it."""

    start: float
    end: float
    name: Name
    bass: int
    played: frozenset[int]

    @property
    def outline(self) -> tuple[int, int | None]:
        """The root and third: halves of a bar that agree on these are one chord that took a bar to spell."""
        return self.name[0], parse_chord("C" + self.name[1]).interval(3)


def block_chords(notes: Sequence[Note]) -> Steps[list[Heard] | None]:
    """Chords at their exact times, if nearly every attack strikes several notes that, with those held, spell one."""
    heard: list[Heard] = []
    held: dict[int, Note] = {}
    missed = 0
    for struck in _attacks(notes):
        # Legato playing overlaps the next chord a little.
        held = {pitch: note for pitch, note in held.items() if note.end > struck[-1].start + 2 * _STRUM}
        held |= {note.pitch: note for note in struck}
        classes, bass = frozenset(pitch % 12 for pitch in held), min(held) % 12
        if len(struck) > 1 and (name := name_chord(classes, bass)):
            heard.append(Heard(struck[0].start, max(note.end for note in held.values()), name, bass, classes))
        elif heard or struck[0].start >= notes[0].start + _LONGEST_PICKUP:
            missed += 1
        if missed > len(notes) * (1 - MOSTLY) / 2:
            return None
        yield
    return heard if heard and len(heard) >= MOSTLY * (len(heard) + missed) and _is_pickup(notes, heard[0]) else None


def broken_chords(notes: Sequence[Note], meter: Meter) -> Steps[list[Heard] | None]:
    """A chord for each bar or half bar, if every one after a pickup spells its chord a note or two at a time."""
    bar = bar_length(meter)
    heard: list[Heard] = []
    for index, group in groupby(notes, key=lambda note: (note.start + SLACK) // bar):
        start, middle, inside = index * bar, (index + 0.5) * bar, list(group)
        if len(inside) > _DENSEST_BAR:
            return None
        first = _broken([note for note in inside if note.start + SLACK < middle], start, middle)
        second = _broken([note for note in inside if note.start + SLACK >= middle], middle, start + bar)
        if first and second and meter[0] % 2 == 0 and first.outline != second.outline:
            heard += [first, second]
        elif whole := _broken(inside, start, start + bar):
            heard.append(whole)
        elif inside[0] is not notes[0] or inside[0].start < middle:
            return None
        yield
    return heard


def name_evenly_held(held: Mapping[int, float], bass: int) -> Name | None:
    """The chord that these pitch classes spell, unless one is so brief beside the rest that it must be passing."""
    times = sorted(held.values())
    even = 3 <= len(times) <= 5 and times[0] >= 0.3 * times[(len(times) - 1) // 2]
    return name_chord(frozenset(held), bass) if even else None


def _broken(notes: Sequence[Note], start: float, end: float) -> Heard | None:
    if not notes or any(len(struck) > 2 or struck[0].end > end + 1 for struck in _attacks(notes)):
        return None
    held: dict[int, float] = defaultdict(float)
    for note in notes:
        held[note.pitch % 12] += note.duration
    bass = min(note.pitch for note in notes) % 12
    name = name_evenly_held(held, bass)
    # Five neighbouring notes of a scale are a melody, though they spell a ninth chord too.
    pitches = {note.pitch for note in notes}
    steps = sum(pitch + 1 in pitches or pitch + 2 in pitches for pitch in pitches)
    return Heard(start, end, name, bass, frozenset(held)) if name and steps <= len(pitches) // 3 else None


def _is_pickup(notes: Sequence[Note], first: Heard) -> bool:
    """Lone notes lead in to the first chord unless they lie under it, as the bass of an oom-pah does."""
    early = [note.pitch for note in notes[:32] if note.start < first.start]
    return not early or min(early) >= min(note.pitch for note in notes[len(early) :][:3]) - 5


def _attacks(notes: Sequence[Note]) -> Iterator[list[Note]]:
    struck: list[Note] = []
    for note in notes:
        if struck:
            first, last = struck[0], struck[-1]
            # A fast arpeggio differs from a strum in letting go of its first note.
            together = note.start - last.start <= _STRUM and note.start < min(first.end, first.start + _LONGEST_STRUM)
            if not together or len(struck) == len(PITCHES):
                yield struck
                struck = []
        struck.append(note)
    yield struck
