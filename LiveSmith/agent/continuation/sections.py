"""What a generator's file must be like to enter the buffer, where it conditions the next section."""

from ...music.notes import EPSILON, TICKS, MusicError, pitch_name, quote
from ...music.score import check_size
from ...music.smf import Midi, Part
from ...music.time import Meter, format_position
from .generators import MOST_NOTES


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
