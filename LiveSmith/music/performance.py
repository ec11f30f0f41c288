"""What stored notes tell of a performance. These are facts to compare, and no ranking."""

from collections.abc import Sequence

from .notes import Note, pitch_name

GRIDS = {"1/16": 1 / 4, "1/8 triplet": 1 / 3}


def nearest_grid(notes: Sequence[Note]) -> str:
    """Distances count as shares of a step, or the finer grid would always win."""
    return min(GRIDS, key=lambda name: sum(abs(_offset(note, GRIDS[name])) for note in notes) / GRIDS[name])


def describe_performance(notes: Sequence[Note], grid: str, tempo: float) -> str:
    if not notes:
        return "no notes sound"
    pitches, velocities = [note.pitch for note in notes], [note.velocity for note in notes]
    offsets = [_offset(note, GRIDS[grid]) * 60_000 / tempo for note in notes]
    distances = [abs(offset) for offset in offsets]
    timing = f"on the {grid} grid"
    if round(max(distances)):
        lean = round(sum(offsets) / len(notes))
        timing = f"{sum(distances) / len(notes):.0f} ms from the {grid} grid on average, at most {max(distances):.0f}"
        timing += f", leaning {abs(lean)} ms {'late' if lean > 0 else 'early'}" if lean else ""
    return (
        f"{len(notes)} note{'s' * (len(notes) > 1)}, {pitch_name(min(pitches))} to {pitch_name(max(pitches))}, "
        f"velocity {min(velocities):.0f}-{max(velocities):.0f} (mean {sum(velocities) / len(notes):.0f}), {timing}"
    )


def _offset(note: Note, step: float) -> float:
    return note.start - round(note.start / step) * step
